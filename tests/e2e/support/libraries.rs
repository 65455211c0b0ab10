//! Adds library packages to a [`TestWorkspace`].

use super::workspace::TestWorkspace;

impl TestWorkspace {
    /// Like [`Self::with_program`], with a dependency `algo` of edition 2021 whose source is `library`.
    pub fn with_library(main: &str, library: &str) -> Self {
        let workspace = Self::with_program(main);
        workspace.write_library("algo", "edition = '2021'", library);
        workspace.add_dependencies("p", "algo.path = '../algo'");
        workspace
    }

    /// Writes version 1.2.3 of the library `name`. Its `[package]` table continues with `manifest_tail`.
    pub fn write_library(&self, name: &str, manifest_tail: &str, source: &str) {
        let manifest = format!("[package]\nname = '{name}'\nversion = '1.2.3'\n{manifest_tail}\n");
        self.write_file(&format!("{name}/Cargo.toml"), manifest);
        self.write_file(&format!("{name}/src/lib.rs"), source);
    }
}

//! A temporary workspace for unit tests.

use super::problem::Problem;
use super::root::Workspace;
use crate::util::files;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// A workspace in a temporary directory, which is deleted on drop.
pub struct TestWorkspace {
    pub root: PathBuf,
    _directory: TempDir,
}

impl TestWorkspace {
    /// Creates a workspace whose root manifest is `[workspace]` followed by `manifest_body`.
    pub fn new(manifest_body: &str) -> Self {
        let directory = TempDir::with_prefix("workspace").unwrap();
        let root = dunce::canonicalize(directory.path()).unwrap();
        let fixture = Self { root, _directory: directory };
        fixture.write_file("Cargo.toml", &format!("[workspace]\n{manifest_body}"));
        fixture
    }

    /// Writes `text` to `relative_path`, creating its directory.
    pub fn write_file(&self, relative_path: &str, text: &str) {
        let path = self.root.join(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Creates a minimal problem with `package_name` in `directory`.
    pub fn add_problem(&self, directory: &str, package_name: &str) {
        let manifest = format!(
            "[package]\nname = '{package_name}'\nedition = '2021'\n[package.metadata.judge]\n"
        );
        self.write_file(&format!("{directory}/Cargo.toml"), &manifest);
        self.write_file(&format!("{directory}/src/main.rs"), "fn main() {}\n");
    }

    /// Opens the workspace without preparing it.
    pub fn open_workspace(&self) -> Workspace {
        Workspace::open(self.root.clone()).unwrap()
    }

    /// Returns the text of every file, including hidden ones, by its relative path.
    pub fn read_all_files(&self) -> BTreeMap<String, String> {
        let mut contents = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&self.root).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let relative_path = files::format_relative_path(&self.root, entry.path());
                contents.insert(relative_path, fs::read_to_string(entry.path()).unwrap());
            }
        }
        contents
    }
}

/// Loads the problem in `directory`, which is relative to the root of `workspace`.
pub fn load_problem<'a>(workspace: &'a Workspace, directory: &str) -> anyhow::Result<Problem<'a>> {
    Problem::load(workspace, &workspace.create_entry(workspace.root.join(directory)))
}

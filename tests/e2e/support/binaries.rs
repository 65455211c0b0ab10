//! Locates the repository and the programs that the tests run.

use super::command::{create_command, run_command};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The solved problems in the repository.
pub const PROBLEMS: [&str; 3] = ["robot", "maze_escape", "key_lock"];

/// Returns the root directory of the repository.
pub fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Returns the path of the executable `name`: `judge`, a problem's release build, or `PROBLEM_tools`.
///
/// Cargo builds no other package's binaries for a test, so the first call builds them.
pub fn get_binary(name: &str) -> &'static Path {
    static BINARIES: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
        let mut binaries = HashMap::from([
            ("robot_tools".to_owned(), env!("CARGO_BIN_EXE_robot_tools").into()),
            ("maze_escape_tools".to_owned(), env!("CARGO_BIN_EXE_maze_escape_tools").into()),
            ("key_lock_tools".to_owned(), env!("CARGO_BIN_EXE_key_lock_tools").into()),
        ]);
        binaries.extend(build_executables(&["--package", "scripts"]));
        let mut arguments = vec!["--release", "--bins"];
        arguments.extend(PROBLEMS.iter().flat_map(|name| ["--package", name]));
        binaries.extend(build_executables(&arguments));
        binaries
    });
    &BINARIES[name]
}

/// Runs `cargo build` with `arguments` in the repository, and returns each executable's name and path.
fn build_executables(arguments: &[&str]) -> Vec<(String, PathBuf)> {
    let mut cargo = create_command(env!("CARGO"));
    cargo.current_dir(get_repository_root());
    cargo.args(["build", "--message-format=json-render-diagnostics"]).args(arguments);
    let mut executables = Vec::new();
    for line in run_command(&mut cargo).assert_status(0).stdout.lines() {
        let message: serde_json::Value = serde_json::from_str(line).unwrap();
        if let Some(path) = message["executable"].as_str() {
            executables.push((message["target"]["name"].as_str().unwrap().to_owned(), path.into()));
        }
    }
    executables
}

/// Returns the compiler under test: `RUSTC_UNDER_TEST`, or else the default. The path bypasses the rustup proxy.
pub fn get_real_rustc() -> &'static Path {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
        let rustc = std::env::var_os("RUSTC_UNDER_TEST").unwrap_or("rustc".into());
        let output = run_command(create_command(rustc).args(["--print", "sysroot"]));
        Path::new(output.assert_status(0).stdout.trim()).join("bin/rustc")
    });
    &PATH
}

/// Returns the path of a program that `.ci/run` installs, from the environment variable `variable`.
pub fn get_installed_tool(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable}, as .ci/run does"))
}

//! A scriptable program that stands in for a solution, a reference or a checker, and saves a build.

use super::command::{create_command, run_command};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The program's source, which documents its script language.
pub const FAKE_PROGRAM_SOURCE: &str =
    include_str!("../../../scripts/tests/fixtures/grading/fake_program/main.rs");

/// Returns the command line that makes the program execute `script`. The first call compiles it.
pub fn format_fake_command(script: &str) -> String {
    static EXECUTABLE: LazyLock<PathBuf> = LazyLock::new(|| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("e2e_fake_program.exe");
        let mut rustc = create_command("rustc");
        rustc.args(["--edition=2021", "-", "-o"]).arg(&path).write_stdin(FAKE_PROGRAM_SOURCE);
        run_command(&mut rustc).assert_status(0);
        path
    });
    format!("\"{}\" \"{script}\"", EXECUTABLE.display())
}

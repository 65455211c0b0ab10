//! Tests of the grader. One fake program acts as the solution, the checker and the interactor.
//!
//! `fixtures/grading/fake_program/main.rs` defines the scripts that control it.

mod checkers;
#[cfg(target_os = "linux")]
mod interactors;
mod verdicts;

use anyhow::Result;
use scripts::grading::{Grader, TestResult};
use scripts::process::Program;
use scripts::util::error::Error;
use scripts::workspace::{Problem, Workspace};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::TempDir;

/// The path of the fake program, which is compiled on first use.
static FAKE_PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let source =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/grading/fake_program/main.rs");
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fake_program.exe");
    let mut rustc = Command::new("rustc");
    assert!(rustc
        .args(["--edition=2021", source, "-o"])
        .arg(&executable)
        .status()
        .unwrap()
        .success());
    executable
});

/// A temporary problem and its grader. Its one test case has the input `1` and the answer `ok`.
struct TestProblem {
    directory: TempDir,
    grader: Grader,
}

impl TestProblem {
    /// Creates a problem whose `[package.metadata.judge]` table contains `settings`.
    fn new(settings: &str) -> Self {
        #[cfg(unix)]
        scripts::process::supervisor::EXECUTABLE.get_or_init(|| env!("CARGO_BIN_EXE_judge").into());
        let directory = TempDir::with_prefix("grading").unwrap();
        let root = dunce::canonicalize(directory.path()).unwrap();
        let package = "[package]\nname = 'p'\nedition = '2021'\n[package.metadata.judge]";
        fs::create_dir_all(root.join("p/src")).unwrap();
        for (path, text) in [
            ("Cargo.toml", "[workspace]\nmembers = ['p']\nresolver = '2'"),
            ("p/Cargo.toml", &format!("{package}\n{settings}")),
            ("p/src/main.rs", "fn main() {}"),
            ("p/input", "1\n"),
            ("p/answer", "ok\r\n\r\n"),
        ] {
            fs::write(root.join(path), text).unwrap();
        }
        let workspace = Workspace::open(root.clone()).unwrap();
        let problem = Problem::load(&workspace, &workspace.create_entry(root.join("p"))).unwrap();
        let grader = Grader::new(&problem, &problem.load_profile().unwrap()).unwrap();
        Self { directory, grader }
    }

    /// Returns the absolute path of `file_name` in the problem's directory, where all programs run.
    fn get_path(&self, file_name: &str) -> PathBuf {
        self.directory.path().join("p").join(file_name)
    }

    /// Grades a solution that executes `script`.
    fn try_grade(&self, script: &str) -> Result<TestResult> {
        let mut solution = Program::new(&*FAKE_PROGRAM).with_arguments([script]);
        solution.directory = Some(self.get_path(""));
        self.grader.grade_input(&solution, &self.get_path("input"), &self.get_path("answer"))
    }

    /// Asserts that a solution that executes `script` gets the verdict code `expected`.
    #[track_caller]
    fn assert_verdict(&self, script: &str, expected: &str) -> TestResult {
        let result = self.try_grade(script).unwrap();
        assert_eq!(result.verdict.code(), expected, "{script}\n{}", result.detail);
        result
    }

    /// Asserts that grading a solution that executes `script` is a setup error, and returns its message.
    #[track_caller]
    fn assert_setup_error(&self, script: &str) -> String {
        let error = self.try_grade(script).err().expect("expected an error, not a verdict");
        let Error::Setup(message) = Error::from_anyhow(&error) else { panic!("{error:?}") };
        message
    }

    /// Whether the process whose ID is in the file `pid` still runs.
    #[cfg(target_os = "linux")]
    fn is_child_alive(&self) -> bool {
        let pid = fs::read_to_string(self.get_path("pid")).unwrap();
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    }
}

/// Formats the setting that makes the fake program, executing `script`, the checker or interactor (`role`).
fn format_tool_setting(role: &str, script: &str) -> String {
    format!("{role} = '\"{}\" \"{script}\"'\n", FAKE_PROGRAM.display())
}

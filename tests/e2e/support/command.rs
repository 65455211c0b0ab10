//! Runs commands and asserts on their output.

use assert_cmd::Command;
use regex_lite::Regex;
use snapbox::IntoData;
use std::process::{Child, Output};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// Serializes the tests that use the clipboard, because they share one X server.
pub static CLIPBOARD: Mutex<()> = Mutex::new(());

// These timeouts only turn a hang into a failure.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
const WAIT_TIMEOUT: Duration = Duration::from_secs(120);

/// Patterns for the text that varies between runs or machines, each with its placeholder in snapshots.
const REDACTIONS: [(&str, &str); 6] = [
    (r" +\d+\.\d ms +\d+\.\d MB", " [USAGE]"),
    (r"rustc \d+\.\d+\.\d+", "rustc [VERSION]"),
    (r"\d+ bytes, ", "[SIZE] bytes, "),
    (r"--seed \d{3,}", "--seed [SEED]"),
    (r#""?[^\s`"]*/debug/judge\b"?"#, "judge"),
    (r"/[^\s`]*judge 시험 \w+", "[ROOT]"),
];

/// Returns a command for `program` that has a timeout, downloads no toolchain and does not look like an SSH session.
pub fn create_command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.timeout(COMMAND_TIMEOUT).env("CARGO_NET_RETRY", "0").env("RUSTUP_AUTO_INSTALL", "0");
    for variable in ["CLICOLOR_FORCE", "RUST_BACKTRACE", "SSH_CONNECTION", "SSH_TTY"] {
        command.env_remove(variable);
    }
    command
}

/// Runs `command` to completion and captures its output.
pub fn run_command(command: &mut Command) -> CommandOutput {
    let Output { status, stdout, stderr } = command.output().unwrap();
    CommandOutput {
        status: status.code(),
        stdout: String::from_utf8_lossy(&stdout).into_owned(),
        stderr: String::from_utf8_lossy(&stderr).into_owned(),
    }
}

/// Polls `condition` until it holds. Panics with `description` after a timeout.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start_time = Instant::now();
    while !condition() {
        assert!(start_time.elapsed() < WAIT_TIMEOUT, "timed out waiting until {description}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Asserts that `actual` matches the snapshot `expected`, after replacing times, sizes and paths by placeholders.
///
/// `SNAPSHOTS=overwrite cargo test` updates the snapshots.
#[track_caller]
pub fn assert_snapshot(actual: &str, expected: impl IntoData) {
    static PATTERNS: LazyLock<[(Regex, &str); REDACTIONS.len()]> = LazyLock::new(|| {
        REDACTIONS.map(|(pattern, placeholder)| (Regex::new(pattern).unwrap(), placeholder))
    });
    let mut redacted = actual.to_owned();
    for (pattern, placeholder) in PATTERNS.iter() {
        redacted = pattern.replace_all(&redacted, *placeholder).into_owned();
    }
    snapbox::assert_data_eq!(redacted, expected);
}

/// The exit status and output of a finished command. Its assertions can be chained.
#[derive(Debug)]
pub struct CommandOutput {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Asserts that the command exited with status `expected`.
    #[track_caller]
    pub fn assert_status(self, expected: i32) -> Self {
        assert_eq!(self.status, Some(expected), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout matches the snapshot `expected`.
    #[track_caller]
    pub fn assert_stdout(self, expected: impl IntoData) -> Self {
        assert_snapshot(&self.stdout, expected);
        self
    }

    /// Asserts that stderr matches the snapshot `expected`.
    #[track_caller]
    pub fn assert_stderr(self, expected: impl IntoData) -> Self {
        assert_snapshot(&self.stderr, expected);
        self
    }

    /// Asserts that stdout or stderr contains `text`.
    #[track_caller]
    pub fn assert_contains(self, text: &str) -> Self {
        assert!(self.contains(text), "no {text:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that neither stdout nor stderr contains `text`.
    #[track_caller]
    pub fn assert_lacks(self, text: &str) -> Self {
        assert!(!self.contains(text), "{text:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Whether stdout or stderr contains `text`.
    fn contains(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

/// A child process that is killed when this value is dropped.
pub struct BackgroundProcess(pub Child);

impl Drop for BackgroundProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

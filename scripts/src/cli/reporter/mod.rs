//! Formats and prints results, diagnostics and progress, and maps an outcome to an exit status.
//!
//! This file has the parts that all commands share. `suite` reports the tests of `check` and `bundle`,
//! and `probe` reports boundary cases. Styles are removed from a stream that is not a terminal.

mod probe;
mod suite;

use crate::grading::TestResult;
use crate::util::diagnostics::Diagnostic;
use crate::util::error::Error;
use anstream::{eprint, eprintln};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use probe::ProbeTable;
use std::io::{self, IsTerminal, Write};
pub use suite::{OutputStream, SuiteReporter};

pub const SUCCESS_STYLE: Style = AnsiColor::Green.on_default().bold();
pub const FAILURE_STYLE: Style = AnsiColor::Red.on_default().bold();
const WARNING_STYLE: Style = AnsiColor::Yellow.on_default().bold();

/// Prints `diagnostic` on stderr.
pub fn print_diagnostic(diagnostic: Diagnostic) {
    match diagnostic {
        Diagnostic::Note(message) => eprintln!("note: {message}"),
        Diagnostic::Warning(message) => {
            eprintln!("{WARNING_STYLE}warning{WARNING_STYLE:#}: {message}")
        }
        Diagnostic::OverriddenError(message) => print_error(&message),
        Diagnostic::CompilerOutput(text) => eprint!("{text}"),
    }
}

/// Prints `message` on stderr, after `error:`.
fn print_error(message: &str) {
    eprintln!("{FAILURE_STYLE}error{FAILURE_STYLE:#}: {message}");
}

/// Prints `message` on stderr as a banner, and rings the terminal bell in case the user is in an editor.
pub fn print_alarm(message: &str) {
    let style = FAILURE_STYLE.invert();
    let bell = if io::stderr().is_terminal() { "\x07" } else { "" };
    eprintln!("{style} !!! {message} !!! {style:#}{bell}");
}

/// Writes `bytes` to stdout unchanged. A closed pipe, as after `| head`, is not an error.
pub fn write_stdout(bytes: &[u8]) -> Result<()> {
    match io::stdout().write_all(bytes) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to stdout"),
    }
}

/// Prints the error of `outcome`, unless it is a cancellation or was printed before, and returns the exit status.
pub fn report_outcome(outcome: Result<()>) -> u8 {
    let Err(error) = outcome else { return 0 };
    let error = Error::from_anyhow(&error);
    if let Error::CheckFailed(message) | Error::Setup(message) = &error {
        print_error(message);
    }
    error.exit_status()
}

/// Calls `process_item` on each of `items` and prints each error, so that one failure does not stop
/// the other items. Fails with the highest exit status among the errors.
pub fn run_and_report_each<T>(
    items: impl IntoIterator<Item = T>,
    process_item: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    match items.into_iter().map(process_item).map(report_outcome).max() {
        None | Some(0) => Ok(()),
        Some(exit_status) => Err(Error::Reported(exit_status).into()),
    }
}

/// Creates a progress bar on stderr with `step_count` steps, which clears itself when dropped.
/// It is hidden if `step_count` is zero or stderr is not a terminal.
pub fn create_progress_bar(step_count: usize) -> ProgressBar {
    match ProgressStyle::with_template("{bar:40} {pos}/{len}") {
        Ok(style) if step_count > 0 => ProgressBar::new(step_count as u64)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear),
        _ => ProgressBar::hidden(),
    }
}

/// Formats one line with the verdict of `result`, then `label`, then its time and memory.
fn format_verdict_line(label: &str, result: &TestResult) -> String {
    let style = if result.verdict.is_failure() { FAILURE_STYLE } else { SUCCESS_STYLE };
    let code = result.verdict.code();
    format!("{style}{code:3}{style:#}  {label}  {}\n", result.format_resource_usage())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn run_all_continues_after_failure_and_keeps_highest_status() {
        let mut visited = Vec::new();
        let outcome = run_and_report_each([1, 2, 1], |exit_status| {
            visited.push(exit_status);
            Err(Error::Reported(exit_status).into())
        });
        assert_eq!(Error::from_anyhow(&outcome.unwrap_err()), Error::Reported(2));
        assert_eq!(visited, [1, 2, 1]);
    }

    #[test]
    fn cancellation_has_exit_status_zero() {
        assert_eq!(report_outcome(Err(Error::Cancelled.into())), 0);
    }
}

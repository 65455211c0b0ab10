//! The outcome of one test case: its verdict, its resource usage and the text that explains it.
//!
//! The inputs are the solution's [`RunResult`] and, if its output was validated, a [`CheckerResult`].

use super::checker::{CheckerResult, CheckerVerdict};
use crate::process::{Limit, Program, RunResult, Termination, MEGABYTE};
use crate::util::files;
use crate::util::text::{format_section, ExcerptSize};
use std::path::Path;

/// The classification of one run of a solution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    /// The solution exited with status 0, but nothing determined whether its output is correct.
    Ran,
    WrongAnswer,
    Exceeded(Limit),
    RuntimeError,
}

impl Verdict {
    /// Whether this verdict fails the test case. Only `Accepted` and `Ran` do not.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Ran)
    }

    /// Returns the abbreviation that reports print, such as `AC` or `TLE`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::Ran => "ran",
            Self::WrongAnswer => "WA",
            Self::Exceeded(Limit::Time) => "TLE",
            Self::Exceeded(Limit::Memory) => "MLE",
            Self::Exceeded(Limit::Output) => "OLE",
            Self::RuntimeError => "RE",
        }
    }
}

/// A graded run of a solution on one test case.
pub struct TestResult {
    pub verdict: Verdict,
    /// The explanation of the verdict, such as a diff or the checker's message. It may be empty.
    pub detail: String,
    pub run: RunResult,
    /// The score from the checker or the interactor, if it reported one.
    pub points: Option<f64>,
    /// The last lines exchanged with the interactor. Empty if the problem is not interactive.
    pub interaction_log: String,
}

impl TestResult {
    /// Grades `run` by `checker_result` or, if that is `None`, by how the process terminated.
    pub(super) fn new(run: RunResult, checker_result: Option<CheckerResult>) -> Self {
        let Some(CheckerResult { verdict, detail, points }) = checker_result else {
            let verdict = match run.termination {
                Termination::Success => Verdict::Ran,
                Termination::Exceeded(limit) => Verdict::Exceeded(limit),
                Termination::Failure(_) => Verdict::RuntimeError,
            };
            let detail = run.describe_failure().unwrap_or_default();
            return Self { verdict, detail, run, points: None, interaction_log: String::new() };
        };
        let verdict = match verdict {
            CheckerVerdict::Accepted => Verdict::Accepted,
            CheckerVerdict::Scored => Verdict::Ran,
            CheckerVerdict::Rejected => Verdict::WrongAnswer,
        };
        Self { verdict, detail, run, points, interaction_log: String::new() }
    }

    /// Appends the `timeout_hint` of `solution` to the detail if the time limit was exceeded.
    pub(super) fn with_timeout_hint(mut self, solution: &Program) -> Self {
        if self.verdict == Verdict::Exceeded(Limit::Time)
            && let Some(hint) = &solution.timeout_hint
        {
            self.detail += &format!("\n{hint}\nunbuffered I/O can cost a second per million lines");
        }
        self
    }

    /// Formats the run's time and peak memory as two fixed-width columns.
    pub fn format_resource_usage(&self) -> String {
        let milliseconds = self.run.time.as_secs_f64() * 1000.0;
        let megabytes = self.run.memory as f64 / MEGABYTE as f64;
        format!("{milliseconds:6.1} ms  {megabytes:6.1} MB")
    }

    /// Formats an excerpt of the run's stderr under a heading. Returns `""` if stderr is empty.
    pub fn format_stderr(&self, size: ExcerptSize) -> String {
        if self.run.stderr.is_empty() {
            return String::new();
        }
        let heading = if self.run.used_answer_file { "debug output" } else { "stderr" };
        let stderr = String::from_utf8_lossy(&self.run.stderr);
        let stderr = files::rewrite_source_paths(&stderr, Path::new(""));
        format_section(heading, stderr.as_bytes(), size)
    }
}

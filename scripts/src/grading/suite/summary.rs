//! The verdicts and measurements of a suite's run, without the programs' outputs.

use crate::grading::{TestResult, Verdict};
use crate::util::error::fail;
use crate::util::text::format_count;
use crate::workspace::test_cases::store::TestCase;
use anyhow::Result;
use std::time::Duration;

/// The verdict and measurements of one test.
pub struct TestRecord {
    pub test: TestCase,
    /// `None` if the test is invalid and did not run.
    pub verdict: Option<Verdict>,
    pub time: Duration,
    /// Peak memory, in bytes.
    pub memory: u64,
    points: Option<f64>,
    wrote_to_stderr: bool,
}

impl TestRecord {
    /// Records the `result` of running `test`.
    pub(super) fn from_result(test: &TestCase, result: &TestResult) -> Self {
        Self {
            test: test.clone(),
            verdict: Some(result.verdict),
            time: result.run.time,
            memory: result.run.memory,
            points: result.points,
            wrote_to_stderr: result.run.wrote_to_stderr,
        }
    }

    /// Records that `test` could not be run.
    pub(super) fn from_invalid_test(test: &TestCase) -> Self {
        Self {
            test: test.clone(),
            verdict: None,
            time: Duration::ZERO,
            memory: 0,
            points: None,
            wrote_to_stderr: false,
        }
    }

    /// Whether the test is invalid or has a failing verdict.
    fn is_failure(&self) -> bool {
        self.verdict.is_none_or(Verdict::is_failure)
    }
}

/// The records of all tests, in order. It is empty for an interactive problem with no interactor.
#[derive(Default)]
pub struct TestSummary {
    pub records: Vec<TestRecord>,
}

impl TestSummary {
    /// Returns the number of tests that have an answer.
    pub fn count_samples(&self) -> usize {
        self.records.len() - self.count_inputs()
    }

    /// Returns the number of tests that have no answer.
    pub fn count_inputs(&self) -> usize {
        self.records.iter().filter(|record| record.test.is_input_only).count()
    }

    /// Returns the number of tests that failed or are invalid.
    pub fn count_failures(&self) -> usize {
        self.records.iter().filter(|record| record.is_failure()).count()
    }

    /// Whether a test that has an answer got the verdict `WA`.
    pub fn has_wrong_answer(&self) -> bool {
        self.records.iter().any(|record| {
            !record.test.is_input_only && record.verdict == Some(Verdict::WrongAnswer)
        })
    }

    /// Whether a test that `probe` or `stress` saved has failed.
    pub fn has_failed_counterexample(&self) -> bool {
        self.records.iter().any(|record| record.test.is_counterexample() && record.is_failure())
    }

    /// Returns the first test on which the solution wrote to stderr.
    pub fn find_test_with_stderr(&self) -> Option<&TestCase> {
        self.records.iter().find(|record| record.wrote_to_stderr).map(|record| &record.test)
    }

    /// Formats the total score as a suffix for a summary line. It is empty if no test has a score.
    pub fn format_total_points(&self) -> String {
        let points = self.records.iter().filter_map(|record| record.points);
        match points.reduce(|total, points| total + points) {
            // Rounding hides the binary floating-point error in a sum of decimal fractions.
            Some(total) => format!("; {} points in total", (total * 1e9).round() / 1e9),
            None => String::new(),
        }
    }

    /// Fails with the number of failed tests of the problem `problem_name`, unless that is zero.
    pub fn require_success(&self, problem_name: &str) -> Result<()> {
        let failure_count = self.count_failures();
        if failure_count == 0 {
            return Ok(());
        }
        let test_count = match (self.count_samples(), self.count_inputs()) {
            (sample_count, 0) => format_count(sample_count, "sample"),
            (0, input_count) => format_count(input_count, "input"),
            _ => format!("{} samples and inputs", self.records.len()),
        };
        let total_points = self.format_total_points();
        fail!("{problem_name}: {failure_count} of {test_count} failed{total_points}")
    }
}

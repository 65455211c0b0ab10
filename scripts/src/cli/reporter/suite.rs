//! Prints the events of a test suite: a verdict line per test, failure details, and the summary.

use super::{create_progress_bar, format_verdict_line, FAILURE_STYLE};
use crate::grading::suite::{SuiteEvent, SuiteObserver, TestOutcome, TestSuite, TestSummary};
use crate::grading::TestResult;
use crate::process::{Termination, MEGABYTE};
use crate::util::files;
use crate::util::text::{format_count, format_section, indent_details, ExcerptSize};
use crate::workspace::test_cases::store::TestCase;
use crate::workspace::{CompareMode, Problem};
use anstream::{eprintln, println};
use anyhow::Result;
use indicatif::ProgressBar;
use std::cell::{Cell, RefCell};

/// With at least this many tests, a terminal shows a progress bar instead of the passing tests, and
/// the summary names the slowest test and the one with the highest memory use.
const LARGE_SUITE_SIZE: usize = 20;

/// The standard stream that a report is printed on.
#[derive(Clone, Copy)]
pub enum OutputStream {
    Stdout,
    Stderr,
}

/// The [`SuiteObserver`] that prints to the user. It can observe several runs in sequence.
pub struct SuiteReporter {
    stream: OutputStream,
    /// The number of characters in the longest test name of the current run.
    name_width: Cell<usize>,
    progress_bar: RefCell<ProgressBar>,
}

impl SuiteReporter {
    /// Creates a reporter that prints on `stream`.
    pub fn new(stream: OutputStream) -> Self {
        Self { stream, name_width: Cell::new(0), progress_bar: ProgressBar::hidden().into() }
    }

    /// Prints each line of `text`, with locations in the bundle of `suite` mapped to source files.
    fn print_lines(&self, suite: &TestSuite, text: &str) {
        for line in text.lines() {
            let line = match suite.bundle_source {
                Some(source) => source.remap_locations(line, "bundle.rs"),
                None => line.to_owned(),
            };
            match self.stream {
                OutputStream::Stdout => println!("{line}"),
                OutputStream::Stderr => eprintln!("{line}"),
            }
        }
    }

    /// Prints the `outcome` of `test`, unless it passed and a progress bar is visible. Advances the
    /// progress bar in either case.
    fn print_outcome(
        &self,
        suite: &TestSuite,
        problem: &Problem,
        test: &TestCase,
        outcome: &TestOutcome,
    ) -> Result<()> {
        let progress_bar = self.progress_bar.borrow();
        if outcome.is_failure() || progress_bar.is_hidden() {
            let width = self.name_width.get();
            let label = format!("{}/{:width$}", problem.name, test.name);
            let text = match outcome {
                TestOutcome::Graded(result) => {
                    let details = format_details(test, result, suite.selected_test.is_some())?;
                    format_verdict_line(&label, result) + &indent_details(&details)
                }
                TestOutcome::Invalid(defect) => {
                    format!("{FAILURE_STYLE}--{FAILURE_STYLE:#}   {label}  not run: {defect}")
                }
            };
            progress_bar.suspend(|| self.print_lines(suite, &text));
        }
        progress_bar.inc(1);
        Ok(())
    }

    /// Prints the slowest test and the one with the highest memory use, for a large suite or a
    /// `--tests` directory. If no test failed, also prints the test counts and any total score.
    fn print_summary(&self, suite: &TestSuite, problem: &Problem, summary: &TestSummary) {
        let slowest = summary.records.iter().max_by_key(|record| record.time);
        let largest = summary.records.iter().max_by_key(|record| record.memory);
        let (Some(slowest), Some(largest)) = (slowest, largest) else { return };
        if summary.records.len() >= LARGE_SUITE_SIZE || suite.tests_directory.is_some() {
            let line = format!(
                "{}: slowest {} ({:.1} ms), largest {} ({:.1} MB)",
                problem.name,
                slowest.test.name,
                slowest.time.as_secs_f64() * 1000.0,
                largest.test.name,
                largest.memory as f64 / MEGABYTE as f64
            );
            self.print_lines(suite, &line);
        }
        if summary.count_failures() == 0 {
            let is_compared = problem.settings.compare != Some(CompareMode::None);
            let counts =
                format_passed_counts(summary.count_samples(), summary.count_inputs(), is_compared);
            let total_points = summary.format_total_points();
            self.print_lines(suite, &format!("{}: {counts}{total_points}", problem.name));
        }
    }
}

impl SuiteObserver for SuiteReporter {
    fn handle_event(&self, suite: &TestSuite, problem: &Problem, event: SuiteEvent) -> Result<()> {
        let name = &problem.name;
        match event {
            SuiteEvent::InteractorMissing => {
                self.print_lines(
                    suite,
                    &format!("{name}: interactive, so its samples were not run"),
                );
            }
            SuiteEvent::Started(tests) => {
                let name_widths = tests.iter().map(|test| test.name.chars().count());
                self.name_width.set(name_widths.max().unwrap_or(0));
                if tests.len() >= LARGE_SUITE_SIZE {
                    self.progress_bar.replace(create_progress_bar(tests.len()));
                }
            }
            SuiteEvent::TestFinished { test, outcome } => {
                self.print_outcome(suite, problem, test, outcome)?;
            }
            SuiteEvent::Stopped => drop(self.progress_bar.replace(ProgressBar::hidden())),
            SuiteEvent::OutputsSaved(directory) => {
                let directory = files::display_path(directory);
                self.print_lines(suite, &format!("{name}: the outputs are in {directory}/"));
            }
            SuiteEvent::OverflowFound { test, overflow } => {
                let heading = format!("{FAILURE_STYLE}overflow{FAILURE_STYLE:#} on {}", test.name);
                self.print_lines(suite, &format!("{heading}: {overflow}"));
            }
            SuiteEvent::Summarized(summary) => self.print_summary(suite, problem, summary),
        }
        Ok(())
    }
}

/// Formats the text under the verdict line of `test`. For a failure it includes excerpts of the
/// input and of what the program wrote; with `is_verbose` it always does, and they are longer.
fn format_details(test: &TestCase, result: &TestResult, is_verbose: bool) -> Result<String> {
    let mut text: String = result.detail.lines().flat_map(|line| [line, "\n"]).collect();
    if !result.verdict.is_failure() && !is_verbose {
        return Ok(text);
    }
    let input_size = if is_verbose { ExcerptSize::LARGE } else { ExcerptSize::BRIEF };
    let output_size = if is_verbose { ExcerptSize::LARGE } else { ExcerptSize::DEFAULT };
    text += &format_section("input", &files::read_bytes(&test.input)?, input_size);
    let run = &result.run;
    let has_partial_output = run.termination != Termination::Success && !run.output.is_empty();
    if !result.interaction_log.is_empty() {
        text += &format!("{}\n", result.interaction_log);
    } else if is_verbose || has_partial_output {
        text += &format_section("output", &run.output, output_size);
    }
    text += &result.format_stderr(output_size);
    Ok(text)
}

/// Describes a run without failures of `sample_count` samples and `input_count` input-only tests.
/// `is_compared` is false if the outputs were not compared with the answers.
fn format_passed_counts(sample_count: usize, input_count: usize, is_compared: bool) -> String {
    let mut clauses = Vec::new();
    if sample_count > 0 {
        let outcome = if is_compared { "passed" } else { "ran, and the outputs were not compared" };
        clauses.push(format!("{} {outcome}", format_count(sample_count, "sample")));
    }
    if input_count > 0 {
        clauses.push(format!("{} with no answer ran", format_count(input_count, "input")));
    }
    clauses.join(", and ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summary_mentions_only_kinds_of_test_that_ran() {
        for (sample_count, input_count, is_compared, expected) in [
            (2, 0, true, "2 samples passed"),
            (0, 1, true, "1 input with no answer ran"),
            (1, 2, true, "1 sample passed, and 2 inputs with no answer ran"),
            (1, 0, false, "1 sample ran, and the outputs were not compared"),
        ] {
            assert_eq!(format_passed_counts(sample_count, input_count, is_compared), expected);
        }
    }
}

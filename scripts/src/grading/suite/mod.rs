//! Runs a solution on a problem's tests: its samples and saved inputs, or a `--tests` directory.
//!
//! `selection` lists the tests. A [`TestSuite`] grades them, sends each result to its
//! [`SuiteObserver`] in test order, and returns a [`TestSummary`]. A failing test is part of that
//! summary; only a fault in the tests, the checker or the environment is an error.

mod selection;
mod summary;

use super::overflow::{OverflowChecker, Panic};
use super::solution_builds::SolutionBuilds;
use super::{TestResult, Verdict};
use crate::syntax::MappedSource;
use crate::util::diagnostics::emit_note;
use crate::util::error::Error;
use crate::util::{files, threads, TOOL};
use crate::workspace::test_cases::store::TestCase;
use crate::workspace::Problem;
use anyhow::Result;
use std::path::{Path, PathBuf};
pub use summary::{TestRecord, TestSummary};

/// The maximum number of failed samples that are rerun with overflow checks.
const MAX_OVERFLOW_RERUNS: usize = 3;
/// A sample that timed out is rerun with the time limit divided by this.
const TIMEOUT_RERUN_DIVISOR: u32 = 6;

/// Which tests to run, and where to report their results.
#[derive(Clone, Copy)]
pub struct TestSuite<'a> {
    /// A directory of tests to run instead of the samples and the saved inputs.
    pub tests_directory: Option<&'a Path>,
    /// The name of the only test to run.
    pub selected_test: Option<&'a str>,
    /// The number of tests that run concurrently.
    pub job_count: usize,
    /// The bundle that the solution was compiled from, which maps `bundle.rs` lines to source files.
    pub bundle_source: Option<&'a MappedSource>,
    pub observer: &'a dyn SuiteObserver,
}

/// Receives the progress of a [`TestSuite`], on the thread that runs the suite.
pub trait SuiteObserver {
    /// Handles `event` from the run of `suite` on `problem`. An error stops the run.
    fn handle_event(&self, suite: &TestSuite, problem: &Problem, event: SuiteEvent) -> Result<()>;
}

/// A step of a suite's run. The variants are in chronological order.
pub enum SuiteEvent<'a> {
    /// No test runs, because the problem is interactive and has no interactor.
    InteractorMissing,
    /// These tests are about to run.
    Started(&'a [TestCase]),
    TestFinished {
        test: &'a TestCase,
        outcome: &'a TestOutcome,
    },
    /// No more tests run. It follows `Started` even after an error.
    Stopped,
    /// The solution's outputs have been written to this directory.
    OutputsSaved(&'a Path),
    /// The failed sample `test` overflows in a build with overflow checks.
    OverflowFound {
        test: &'a TestCase,
        overflow: &'a Panic,
    },
    Summarized(&'a TestSummary),
}

/// What happened to one test.
pub enum TestOutcome {
    /// The solution ran. Its output is retained only for a failure or for the selected test.
    Graded(Box<TestResult>),
    /// The test's files are invalid, for this reason. It counts as a failure.
    Invalid(String),
}

impl TestOutcome {
    /// Whether the test is invalid or has a failing verdict.
    pub fn is_failure(&self) -> bool {
        match self {
            Self::Graded(result) => result.verdict.is_failure(),
            Self::Invalid(_) => true,
        }
    }
}

impl TestSuite<'_> {
    /// Runs the tests on `builds`, and then checks whether an overflow explains a failed sample.
    /// The observer receives each result, any such overflow and the summary. An input without an
    /// answer also runs with overflow checks, unless it is from `tests_directory`. If the search for
    /// the overflow fails, that is only a note.
    pub fn run_with_overflow_checks(&self, builds: &SolutionBuilds) -> Result<TestSummary> {
        let has_tests_directory = self.tests_directory.is_some();
        let summary = self.run(builds.context.problem, |test| {
            // Each input of a heuristic contest takes the full time limit, so it runs only once.
            if has_tests_directory && test.is_input_only {
                builds.grader.grade_test_case(&builds.solution, test)
            } else {
                builds.grade_test_case(test)
            }
        })?;
        match find_overflow(builds, &summary) {
            Ok(Some((test, overflow))) => {
                let event = SuiteEvent::OverflowFound { test, overflow: &overflow };
                self.send_event(builds.context.problem, event)?;
            }
            Ok(None) => {}
            Err(error) if Error::from_anyhow(&error) == Error::Cancelled => return Err(error),
            Err(error) => emit_note(format_args!("could not check for overflows: {error:#}")),
        }
        self.send_event(builds.context.problem, SuiteEvent::Summarized(&summary))?;
        Ok(summary)
    }

    /// Runs the tests of `problem` through `grade_test`, with no overflow checks. The observer
    /// receives each result and the summary.
    pub fn run_without_overflow_checks(
        &self,
        problem: &Problem,
        grade_test: impl Fn(&TestCase) -> Result<TestResult> + Sync,
    ) -> Result<TestSummary> {
        let summary = self.run(problem, grade_test)?;
        self.send_event(problem, SuiteEvent::Summarized(&summary))?;
        Ok(summary)
    }

    /// Selects the tests of `problem`, grades each with `grade_test`, and reports each outcome. If
    /// they come from a directory with no answers, each output is also saved to a file. An
    /// interactive problem without an interactor runs nothing, and gets an empty summary.
    fn run(
        &self,
        problem: &Problem,
        grade_test: impl Fn(&TestCase) -> Result<TestResult> + Sync,
    ) -> Result<TestSummary> {
        let mut summary = TestSummary::default();
        if problem.settings.lacks_interactor() {
            self.send_event(problem, SuiteEvent::InteractorMissing)?;
            if problem.standalone.is_none() {
                let name = &problem.name;
                emit_note(format_args!(
                    "to test it, add an interactor: `{TOOL} add {name} --interactor`"
                ));
            }
            return Ok(summary);
        }
        let tests = selection::select_tests(problem, self.tests_directory, self.selected_test)?;
        let output_directory = self.prepare_output_directory(problem, &tests)?;
        let has_selected_test = self.selected_test.is_some();
        let run_test = |test: &TestCase| {
            if let Some(defect) = test.find_defect() {
                return Ok(TestOutcome::Invalid(defect));
            }
            let mut result = grade_test(test)?;
            if let Some(directory) = &output_directory {
                let path = directory.join(format!("{}.txt", test.name));
                files::write_atomically(&path, &result.run.output)?;
            }
            // Results queue up behind a slow test, and an output may be large.
            if !result.verdict.is_failure() && !has_selected_test {
                result.run.output = Vec::new();
            }
            Ok(TestOutcome::Graded(Box::new(result)))
        };

        self.send_event(problem, SuiteEvent::Started(&tests))?;
        let completion =
            threads::map_in_order(&tests, self.job_count, run_test, |test, outcome| {
                summary.records.push(match &outcome {
                    TestOutcome::Graded(result) => TestRecord::from_result(test, result),
                    TestOutcome::Invalid(_) => TestRecord::from_invalid_test(test),
                });
                self.send_event(problem, SuiteEvent::TestFinished { test, outcome: &outcome })
            });
        self.send_event(problem, SuiteEvent::Stopped)?;
        completion?;
        if let Some(directory) = &output_directory {
            self.send_event(problem, SuiteEvent::OutputsSaved(directory))?;
        }
        Ok(summary)
    }

    /// Returns the directory that receives the solution's outputs, if `tests` come from a directory
    /// with no answers. Removes its old files, unless a single test is selected.
    fn prepare_output_directory(
        &self,
        problem: &Problem,
        tests: &[TestCase],
    ) -> Result<Option<PathBuf>> {
        if self.tests_directory.is_none() || !tests.iter().all(|test| test.is_input_only) {
            return Ok(None);
        }
        // Many standalone files are named `main.rs`, but each has a unique package directory.
        let name = match problem.standalone {
            Some(_) => files::get_file_name(&problem.directory),
            None => problem.name.clone(),
        };
        let directory = problem.workspace.target_directory.join("judge/out").join(name);
        if self.selected_test.is_none() {
            for old_output in files::walk_files(&directory) {
                files::remove_if_exists(&old_output?)?;
            }
        }
        Ok(Some(directory))
    }

    /// Passes `event` to the observer.
    fn send_event(&self, problem: &Problem, event: SuiteEvent) -> Result<()> {
        self.observer.handle_event(self, problem, event)
    }
}

/// Reruns up to `MAX_OVERFLOW_RERUNS` failed samples of `summary` with overflow checks, and returns
/// the first that overflows. If all failures are timeouts, only the first is rerun, with a shorter
/// time limit.
fn find_overflow<'s>(
    builds: &SolutionBuilds,
    summary: &'s TestSummary,
) -> Result<Option<(&'s TestCase, Panic)>> {
    let is_failed_sample = |record: &&TestRecord| {
        !record.test.is_input_only && record.verdict.is_some_and(Verdict::is_failure)
    };
    let (mut reruns, timeouts): (Vec<&TestRecord>, Vec<&TestRecord>) = summary
        .records
        .iter()
        .filter(is_failed_sample)
        .partition(|record| record.time < builds.grader.limits.time);
    reruns.truncate(MAX_OVERFLOW_RERUNS);
    let mut grader = builds.grader.clone();
    if reruns.is_empty() {
        // A timeout would take as long again, so one is rerun briefly, and only if nothing else failed.
        let Some(first_timeout) = timeouts.first() else { return Ok(None) };
        reruns.push(first_timeout);
        grader.limits.time /= TIMEOUT_RERUN_DIVISOR;
    }
    let checker = OverflowChecker::build(builds.context, &grader)?;
    for record in reruns {
        if let Some(overflow) = checker.find_overflow(&builds.solution, &record.test.input)? {
            return Ok(Some((&record.test, overflow)));
        }
    }
    Ok(None)
}

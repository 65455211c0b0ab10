//! The test stage: runs a compiled bundle on the problem's tests.

use super::options::BundleOptions;
use super::overridable_errors::OverridableErrors;
use crate::grading::solution_builds::SolutionBuilds;
use crate::grading::suite::{TestSuite, TestSummary};
use crate::syntax::MappedSource;
use crate::util::diagnostics::emit_warning;
use crate::util::error::fail;
use crate::util::TOOL;
use crate::workspace::Problem;
use anyhow::Result;

/// The result of a test stage that did not reject the bundle.
#[derive(Default)]
pub struct TestReport {
    pub has_passed_sample: bool,
    /// The summary clauses on what the tests did not check.
    pub summary: Vec<String>,
}

/// Calls `run_suite` with the test suite of `options`, if there is one, and returns its report. If
/// no sample passed, as without a suite, "no sample was run" is appended to the summary. Any error
/// from `run_suite` is raised through `errors`; if it is overridden, the report is empty.
pub fn run_test_stage(
    options: &BundleOptions,
    errors: &mut OverridableErrors,
    run_suite: impl FnOnce(TestSuite) -> Result<TestReport>,
) -> Result<TestReport> {
    let mut report = match options.test_suite.map(run_suite) {
        None => TestReport::default(),
        Some(Ok(report)) => report,
        Some(Err(error)) => {
            errors.raise_error(error)?;
            return Ok(TestReport::default());
        }
    };
    if !report.has_passed_sample {
        report.summary.push("no sample was run".to_owned());
    }
    Ok(report)
}

/// Runs `suite` on `builds`, whose solution was compiled from `source`, and fails if a test fails,
/// suggesting a remedy if one applies. Otherwise warns if the solution wrote to stderr, and returns
/// a report that notes unchecked overflows and uncompared outputs.
pub fn test_bundle(
    options: &BundleOptions,
    suite: TestSuite,
    builds: &SolutionBuilds,
    source: &MappedSource,
) -> Result<TestReport> {
    let problem = builds.context.problem;
    let suite = TestSuite { bundle_source: Some(source), ..suite };
    // A debug build has overflow checks of its own.
    let results = if options.debug {
        suite.run_without_overflow_checks(problem, |test| {
            builds.grader.grade_test_case(&builds.solution, test)
        })?
    } else {
        suite.run_with_overflow_checks(builds)?
    };
    if let Err(error) = results.require_success(&problem.name) {
        match suggest_remedy(problem, &results) {
            Some(remedy) => fail!("{error}\n{remedy}"),
            None => return Err(error),
        }
    }
    if let Some(test) = results.find_test_with_stderr() {
        emit_warning(format_args!(
            "{} wrote to stderr on {}; a leftover `dbg!` or `eprintln!` can cause a timeout on large input",
            problem.name, test.name
        ));
    }
    let mut summary = Vec::new();
    if let Some(gap) = builds.find_overflow_check_gap() {
        summary.push(gap.to_string());
    }
    if builds.grader.is_comparison_disabled() {
        summary.push("no output was compared".to_owned());
    }
    Ok(TestReport { has_passed_sample: results.count_samples() > 0, summary })
}

/// Returns advice for failed `results` that a correct solution could also have: the problem may
/// have several correct answers, or a generated input may be invalid.
fn suggest_remedy(problem: &Problem, results: &TestSummary) -> Option<String> {
    let name = &problem.name;
    let compares_outputs =
        problem.settings.checker.is_none() && problem.settings.interactor.is_none();
    if results.has_wrong_answer() && compares_outputs && problem.standalone.is_none() {
        let manifest = problem.display_path("Cargo.toml");
        return Some(format!(
            "if several answers are correct, set `compare = \"none\"` in {manifest}, or create a checker with `{TOOL} add {name} --checker`"
        ));
    }
    if results.has_failed_counterexample() {
        return Some(format!(
            "if the statement excludes a generated input, add the constraint with `{TOOL} constraints {name}`"
        ));
    }
    None
}

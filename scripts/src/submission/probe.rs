//! The pre-submission probe: runs the boundary cases on a problem whose bundle passed its tests.
//!
//! It differs from the `probe` command in that it must not delay or block a correct submission. It
//! doubles the time limit, shrinks only briefly, and treats a failure to start as a warning.

use super::javascript::NodeRunner;
use crate::constraints::CONSTRAINTS_FILE;
use crate::grading::context::BuildContext;
use crate::grading::solution_builds::JavaScriptRunner;
use crate::stress::probe::{Probe, ProbeEvent, ProbeObserver, ProbeSummary};
use crate::stress::InputChecks;
use crate::toolchain::Rustc;
use crate::util::cancellation;
use crate::util::diagnostics::emit_warning;
use crate::util::error::Error;
use crate::workspace::{Language, Problem};
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

/// Only a run that takes this many times the time limit is certain to time out on the judge too.
const TIME_LIMIT_FACTOR: u32 = 2;
/// The maximum time spent on shrinking each failure, while the user waits to submit.
const SHRINK_TIMEOUT: Duration = Duration::from_secs(3);

/// The conclusion of the pre-submission probe.
pub enum ProbeOutcome {
    /// The problem cannot be probed, or the probe was cancelled.
    Skipped,
    Passed,
    /// No case failed, but the case `case_name` took `time`, which exceeds the problem's time limit.
    Slow {
        case_name: &'static str,
        time: Duration,
    },
    /// The solution fails on a valid input, so the bundle must be rejected.
    Failed,
    /// The solution fails on an input that may violate the constraints in `unparsed_warnings`.
    Inconclusive {
        unparsed_warnings: String,
    },
}

/// Whether `problem` has constraints to generate inputs from, and an interactor if it needs one.
pub fn can_probe(problem: &Problem) -> bool {
    !problem.settings.lacks_interactor() && problem.directory.join(CONSTRAINTS_FILE).exists()
}

/// Probes the problem of `context`, and reports each step to `observer`.
///
/// `bundle_text` is its bundle, built with the compiler at `rustc_path` or else the judge's; a
/// JavaScript bundle is probed too. An error is returned only if it follows a confirmed failure.
/// Any other error gives `Skipped`, with a warning unless it is a cancellation.
pub fn run_pre_submission_probe(
    context: &BuildContext,
    bundle_text: &str,
    rustc_path: Option<&Path>,
    observer: ProbeObserver,
) -> Result<ProbeOutcome> {
    let problem = context.problem;
    if !can_probe(problem) {
        return Ok(ProbeOutcome::Skipped);
    }
    let mut is_failure_confirmed = false;
    let result = run_probe(context, bundle_text, rustc_path, &mut |event| {
        is_failure_confirmed |= matches!(event, ProbeEvent::FailureConfirmed);
        observer(event)
    });
    match result {
        Ok(summary) => {
            let time_limit = context.profile().get_limits(&problem.settings).time;
            Ok(classify_summary(summary, time_limit))
        }
        Err(error) if is_failure_confirmed => Err(error),
        Err(error) => {
            if Error::from_anyhow(&error) != Error::Cancelled {
                emit_warning(format_args!("{} was not probed: {error:#}", problem.name));
            }
            Ok(ProbeOutcome::Skipped)
        }
    }
}

/// Builds and runs the probe with the relaxed time limit. The parameters are those of
/// [`run_pre_submission_probe`].
fn run_probe(
    context: &BuildContext,
    bundle_text: &str,
    rustc_path: Option<&Path>,
    observer: ProbeObserver,
) -> Result<ProbeSummary> {
    let checks = InputChecks::from_problem(context.problem)?;
    let node = match context.profile().language {
        Language::JavaScript => {
            let rustc = Rustc::for_judge(context.profile(), rustc_path)?;
            Some(NodeRunner::new(context, bundle_text, &rustc)?)
        }
        Language::Rust => None,
    };
    let javascript = node.as_ref().map(|node| node as &dyn JavaScriptRunner);
    let mut grader = context.get_grader()?.clone();
    grader.limits.time *= TIME_LIMIT_FACTOR;
    let mut probe = Probe::new(context, &grader, javascript, checks)?;
    probe.shrink_timeout = SHRINK_TIMEOUT;
    let summary = probe.run(observer)?;
    cancellation::check_cancelled()?;
    Ok(summary)
}

/// Derives the probe's conclusion from its `summary` and the problem's own `time_limit`.
fn classify_summary(summary: ProbeSummary, time_limit: Duration) -> ProbeOutcome {
    let ProbeSummary { failure_count, slowest_case, slowest_time, unparsed_warnings } = summary;
    match failure_count {
        0 if slowest_time > time_limit => {
            ProbeOutcome::Slow { case_name: slowest_case, time: slowest_time }
        }
        0 => ProbeOutcome::Passed,
        _ if unparsed_warnings.is_empty() => ProbeOutcome::Failed,
        _ => ProbeOutcome::Inconclusive { unparsed_warnings },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Classifies a probe of a problem whose time limit is two seconds.
    fn classify_probe(failure_count: usize, seconds: u64, warnings: &str) -> ProbeOutcome {
        let summary = ProbeSummary {
            failure_count,
            slowest_case: "largest",
            slowest_time: Duration::from_secs(seconds),
            unparsed_warnings: warnings.to_owned(),
        };
        classify_summary(summary, Duration::from_secs(2))
    }

    #[test]
    fn failure_is_conclusive_only_if_all_constraints_are_parsed() {
        assert!(matches!(classify_probe(1, 0, ""), ProbeOutcome::Failed));
        assert!(matches!(classify_probe(1, 0, "\nx"), ProbeOutcome::Inconclusive { .. }));
    }

    #[test]
    fn run_is_slow_only_above_time_limit() {
        assert!(matches!(classify_probe(0, 2, ""), ProbeOutcome::Passed));
        assert!(matches!(classify_probe(0, 3, ""), ProbeOutcome::Slow { .. }));
    }
}

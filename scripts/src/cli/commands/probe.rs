//! `judge probe`: runs a solution on generated boundary cases, and prints a table of verdicts.

use super::arguments::LimitOverrides;
use crate::cli::reporter::ProbeTable;
use crate::grading::context::BuildContext;
use crate::grading::overflow::OverflowCheckGap;
use crate::grading::solution_builds::JavaScriptRunner;
use crate::stress::probe::Probe;
use crate::stress::{counterexamples, InputChecks};
use crate::submission::NodeRunner;
use crate::toolchain::Rustc;
use crate::util::diagnostics::emit_note;
use crate::util::error::fail;
use crate::util::text::format_count;
use crate::workspace::{JudgeProfile, Language, Problem, Workspace};
use anstream::{print, println};
use anyhow::Result;

/// Find crashes, overflows and timeouts on the smallest and largest inputs, with no reference solution
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
    #[command(flatten)]
    limits: LimitOverrides,
}

impl Options {
    /// Revalidates the saved counterexamples of the selected problem, runs it on generated boundary
    /// cases, and prints a row for each. Fails if a case fails; its input is then saved.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let mut problem = Problem::load_selected(workspace, self.problem.as_ref())?;
        super::require_interactor(&problem)?;
        counterexamples::revalidate_counterexamples(&problem)?;
        self.limits.apply_to_problem(&mut problem)?;
        let context = BuildContext::new(&problem)?;
        context.refresh_sources()?;
        let grader = context.get_grader()?;
        let node = create_node_runner(&context);
        let javascript = node.as_ref().map(|node| node as &dyn JavaScriptRunner);
        let probe = Probe::new(&context, grader, javascript, InputChecks::from_problem(&problem)?)?;
        let mut table = ProbeTable::default();
        let summary = probe.run(&mut |event| {
            print!("{}", table.format_event(&event));
            Ok(())
        })?;

        if let Some(OverflowCheckGap::IntentionalOverflow(location)) =
            probe.builds.find_overflow_check_gap()
        {
            emit_note(format_args!(
                "{location} overflows intentionally, so overflows after it are unchecked"
            ));
        }
        let name = &problem.name;
        if summary.failure_count > 0 {
            let failures = format_count(summary.failure_count, "boundary case");
            fail!("{name}: {failures} failed{}", summary.unparsed_warnings);
        }
        if grader.has_checked_without_answer() {
            println!("{name}: no crash and no timeout, and the checker accepted every output");
        } else {
            println!("{name}: no crash and no timeout; the outputs were not checked");
        }
        Ok(())
    }
}

/// Builds the JavaScript runner for the problem of `context`, if its site runs JavaScript. If that
/// fails, emits a note and returns `None`, so that the native build is still probed.
fn create_node_runner(context: &BuildContext) -> Option<NodeRunner> {
    let problem = context.problem;
    let profile = JudgeProfile::from_name(problem.workspace, &problem.settings.site).ok()?;
    if profile.language != Language::JavaScript {
        return None;
    }
    Rustc::find_default()
        .and_then(|rustc| NodeRunner::from_source(context, &profile, &rustc))
        .inspect_err(|error| emit_note(format_args!("the JavaScript is not probed: {error:#}")))
        .ok()
}

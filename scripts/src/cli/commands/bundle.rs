//! `judge bundle`: builds a problem's bundle, probes the solution, and delivers the bundle.
//!
//! In watch mode the bundle is delivered as soon as it passes its tests. The verify stage and the
//! probe follow, and withdraw it if they fail.

use super::arguments::ProblemSelector;
use crate::cli::clipboard_state;
use crate::cli::destination::Destination;
use crate::cli::reporter::{self, OutputStream, ProbeTable, SuiteReporter};
use crate::cli::watch::{self, Iteration, WatchableCommand};
use crate::grading::context::{BuildContext, BuildState};
use crate::grading::suite::TestSuite;
use crate::stress::counterexamples;
use crate::stress::probe::ProbeEvent;
use crate::submission::dist::BundleFiles;
use crate::submission::probe::{self, ProbeOutcome};
use crate::submission::{
    self, Bundle, BundleOptions, EarlyDelivery, ForceMode, LibraryFormat, OverridableErrors,
};
use crate::util::diagnostics::{emit_note, emit_warning};
use crate::util::error::fail;
use crate::util::{cancellation, TOOL};
use crate::workspace::test_cases::store;
use crate::workspace::{format_labels, Language, Problem, ProblemEntry, Workspace};
use anstream::{eprint, eprintln};
use anyhow::{ensure, Context, Result};
use std::path::PathBuf;

/// Write a single file to submit to a judge, after it compiles and passes the samples
#[derive(clap::Args)]
pub struct Options {
    /// The problems to bundle into dist/, or a .rs file to bundle to stdout [default: the problem in the current directory, else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Use the language, compiler, edition and size limit of this judge's profile [default: the problem's site]
    #[arg(long = "for", value_name = "JUDGE")]
    judge: Option<String>,
    /// Build with this compiler
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
    /// Print the bundle instead of writing it
    #[arg(long)]
    stdout: bool,
    /// Write the bundle to this file
    #[arg(short, long, value_name = "PATH", conflicts_with = "stdout")]
    output: Option<PathBuf>,
    /// Run the tests in this directory instead of the samples
    #[arg(long, value_name = "DIR", conflicts_with_all = ["no_verify", "skip_samples"])]
    tests: Option<PathBuf>,
    /// Also copy the bundle to the clipboard
    #[arg(long)]
    copy: bool,
    /// Report each failure, but deliver the bundle if it compiles and fits the size limit
    #[arg(short, long, conflicts_with = "deny_warnings")]
    force: bool,
    /// Skip the build and the samples
    #[arg(long)]
    no_verify: bool,
    /// Compile the bundle as the judge does, but run no tests
    #[arg(long, conflicts_with = "no_verify")]
    skip_samples: bool,
    /// Remove optional whitespace from library code
    #[arg(long, conflicts_with = "unpruned")]
    minify: bool,
    /// Keep all library code, with its comments
    #[arg(long = "whole")]
    unpruned: bool,
    /// Treat compiler warnings as errors
    #[arg(long, conflicts_with = "no_verify")]
    deny_warnings: bool,
    /// Bundle again after each save. In a contest's directory, select the problem that was saved last
    #[arg(long)]
    watch: bool,
}

/// A delivered bundle whose probe is deferred to the follow-up phase of watch mode.
pub struct PendingProbe {
    entry: ProblemEntry,
    build_state: BuildState,
    bundle_text: String,
    force_mode: ForceMode,
}

impl WatchableCommand for Options {
    type FollowUp = Vec<PendingProbe>;

    const CAN_BE_FORCED: bool = true;

    fn get_problem_arguments(&self) -> &[String] {
        &self.problems
    }

    /// Returns the selected problems. With no PROBLEM and a JavaScript judge, skips those from
    /// other sites if there are several. Fails if several are selected with a standalone file or
    /// with an option that takes one.
    fn select_problems(&self, workspace: &Workspace) -> Result<Vec<ProblemEntry>> {
        let selector = self.create_selector();
        let mut entries = selector.select_problems(workspace)?;
        if let Some(profile) = selector.load_requested_profile(workspace)?
            && profile.language == Language::JavaScript
            && self.problems.is_empty()
            && entries.len() > 1
        {
            entries.retain(|entry| {
                let is_from_site =
                    entry.load_settings().is_ok_and(|settings| settings.site == profile.name);
                if !is_from_site {
                    eprintln!("{}: skipped, because its site is not {}", entry.name, profile.name);
                }
                is_from_site
            });
            ensure!(!entries.is_empty(), "name a problem");
        }
        if entries.len() != 1 {
            ensure!(
                !self.stdout && !self.copy && self.output.is_none() && self.tests.is_none(),
                "--stdout, --copy, --output and --tests take one problem; name it"
            );
            ensure!(
                entries.iter().all(|entry| entry.standalone.is_none()),
                "a .rs file is bundled to stdout, so name only one"
            );
        }
        Ok(entries)
    }

    /// Bundles each problem of `iteration`, continuing after a failure, and returns the deferred
    /// probes. With `--watch --copy`, the previous bundle is withdrawn from the clipboard
    /// meanwhile.
    fn run_iteration(
        &self,
        workspace: &Workspace,
        iteration: &Iteration,
    ) -> Result<Self::FollowUp> {
        let mut pending_probes = Vec::new();
        let mut bundle_all = || {
            reporter::run_and_report_each(&iteration.entries, |entry| {
                pending_probes.extend(self.bundle_problem(workspace, entry, iteration)?);
                Ok(())
            })
        };
        if self.watch && self.copy {
            eprintln!("bundling {}", format_labels(&iteration.entries));
            clipboard_state::withdraw_while(workspace, bundle_all)?;
        } else {
            bundle_all()?;
        }
        Ok(pending_probes)
    }

    fn run_follow_up(&self, workspace: &Workspace, pending_probes: Self::FollowUp) -> Result<()> {
        reporter::run_and_report_each(pending_probes, |pending| {
            self.run_pending_probe(workspace, pending)
        })
    }

    fn handle_failure(&self, workspace: &Workspace) {
        if self.copy {
            clipboard_state::report_failed_copy(workspace);
        }
    }

    fn format_status(&self, succeeded: Option<&Iteration>) -> Option<String> {
        if !self.copy {
            return None;
        }
        let entry = succeeded.and_then(|iteration| iteration.entries.first());
        let label = entry.map_or("nothing".to_owned(), ProblemEntry::format_label);
        Some(format!("to paste: {label}"))
    }
}

impl Options {
    /// Bundles the selected problems, once or after each save.
    pub fn run(&self) -> Result<()> {
        watch::run_command(self, &self.create_selector().open_workspace()?, self.watch)
    }

    /// Returns the selector for the PROBLEM and `--for` arguments.
    fn create_selector(&self) -> ProblemSelector<'_> {
        ProblemSelector { arguments: &self.problems, judge_name: self.judge.as_deref() }
    }

    /// Whether the options allow running the solution, on its tests and in the probe.
    fn runs_solution(&self) -> bool {
        !self.no_verify && !self.skip_samples
    }

    /// Returns how `iteration` treats an overridable error.
    fn select_force_mode(&self, iteration: &Iteration) -> ForceMode {
        if self.force || iteration.is_forced {
            ForceMode::Enabled
        } else if self.watch {
            ForceMode::SuggestOptionOrEnter
        } else {
            ForceMode::SuggestOption
        }
    }

    /// Returns the outputs for the bundle of `entry`. `problem` is that problem, if it is loaded.
    /// The bundle goes to the `--output` file, or else to `dist/` unless `--stdout` is set or
    /// `entry` is a standalone file. Fails if `--output` would overwrite a file that is not a
    /// bundle.
    fn create_destination<'a>(
        &self,
        workspace: &'a Workspace,
        entry: &'a ProblemEntry,
        problem: Option<&Problem>,
    ) -> Result<Destination<'a>> {
        let files = match &self.output {
            Some(path) => Some(BundleFiles::from_output_path(workspace, path)?),
            None if self.stdout || entry.standalone.is_some() => None,
            None => Some(BundleFiles::in_dist_directory(workspace, &entry.name, problem)),
        };
        let profile = self.create_selector().load_requested_profile(workspace)?;
        Ok(Destination {
            workspace,
            problem_name: &entry.name,
            language: profile.map_or(Language::Rust, |profile| profile.language),
            uses_stdout: self.stdout || files.is_none() && !self.copy,
            uses_clipboard: self.copy,
            files,
            copied_text: None.into(),
        })
    }

    /// Removes the previous bundle file of `entry` and any stale ones, then builds the new bundle,
    /// and delivers it unless a file has been saved since. In watch mode, returns the probe that
    /// remains to be run.
    fn bundle_problem(
        &self,
        workspace: &Workspace,
        entry: &ProblemEntry,
        iteration: &Iteration,
    ) -> Result<Option<PendingProbe>> {
        let name = &entry.name;
        let problem = self.create_selector().load_problem(workspace, entry);
        let destination = self.create_destination(workspace, entry, problem.as_ref().ok())?;
        // This comes first, so that not even Ctrl-C leaves a bundle that these options would reject.
        destination.remove_bundle()?;
        destination.remove_stale_bundles()?;
        let delivery = Delivery { destination: &destination, iteration };
        let outcome = problem.and_then(|problem| {
            let context = BuildContext::new(&problem)?;
            let bundle = self.build_bundle(&context, &delivery)?;
            Ok((bundle, context.into_state()))
        });
        if outcome.is_err() {
            destination.remove_stale_bundles()?;
        }
        let (bundle, build_state) = outcome.with_context(|| format!("no bundle of {name}"))?;
        if destination.language == Language::Rust && entry.load_settings()?.site == "programmers" {
            emit_note(format_args!(
                "Programmers does not accept Rust; submit the output of `{TOOL} bundle {name} --for programmers`"
            ));
        }
        delivery.deliver_if_current(&bundle)?;
        if !self.watch || !self.runs_solution() {
            return Ok(None);
        }
        let force_mode = self.select_force_mode(iteration);
        Ok(Some(PendingProbe {
            entry: entry.clone(),
            build_state,
            bundle_text: bundle.text,
            force_mode,
        }))
    }

    /// Runs the bundling pipeline on the problem of `context` and, outside watch mode, the probe.
    /// If the solution will run, its saved counterexamples are revalidated first. In watch mode,
    /// `delivery` may receive the bundle before the verify stage.
    fn build_bundle(&self, context: &BuildContext, delivery: &Delivery) -> Result<Bundle> {
        let problem = context.problem;
        let force_mode = self.select_force_mode(delivery.iteration);
        let library_format = if self.unpruned {
            LibraryFormat::Unpruned
        } else if self.minify {
            LibraryFormat::Minified
        } else {
            LibraryFormat::Pruned
        };
        let mut options = BundleOptions {
            rustc_path: self.rustc.as_deref(),
            library_format,
            verify: !self.no_verify,
            debug: false,
            deny_warnings: self.deny_warnings,
            force_mode,
            test_suite: None,
            early_delivery: None,
        };
        let suite_reporter = SuiteReporter::new(OutputStream::Stderr);
        if !self.skip_samples && !self.is_standalone_without_tests(problem)? {
            options.test_suite = Some(TestSuite {
                tests_directory: self.tests.as_deref(),
                selected_test: None,
                job_count: 1,
                bundle_source: None,
                observer: &suite_reporter,
            });
        }
        // A bundle on stdout cannot be withdrawn.
        if self.watch && !delivery.destination.uses_stdout {
            options.early_delivery = Some(delivery);
        }

        if self.runs_solution() {
            counterexamples::revalidate_counterexamples(problem)?;
        }
        let mut bundle = submission::build_bundle(context, &options)?;
        if self.runs_solution()
            && !self.watch
            && let Err(error) = self.probe_solution(context, &bundle.text, &|| Ok(()))
        {
            OverridableErrors::new(force_mode).raise_error(error)?;
            bundle.summary.push("FORCED past the probe".to_owned());
        }
        Ok(bundle)
    }

    /// Whether `problem` is a standalone file with no tests. That is not an error, because no
    /// command adds a sample to such a file; the summary line states that none was run.
    fn is_standalone_without_tests(&self, problem: &Problem) -> Result<bool> {
        Ok(problem.standalone.is_some()
            && self.tests.is_none()
            && store::list_samples(problem)?.samples.is_empty()
            && store::list_inputs(problem)?.is_empty())
    }

    /// Probes the solution of an already delivered bundle, and withdraws that bundle on a failure.
    /// If errors are forced, the failure is only printed and the bundle is kept.
    fn run_pending_probe(&self, workspace: &Workspace, pending: PendingProbe) -> Result<()> {
        let PendingProbe { entry, build_state, bundle_text, force_mode } = pending;
        let name = &entry.name;
        let problem = self.create_selector().load_problem(workspace, &entry)?;
        if probe::can_probe(&problem) {
            eprintln!("{name}: the probe is still running");
        }
        let withdraw_bundle = || {
            // After a save, the file and the clipboard belong to the next iteration.
            cancellation::check_cancelled()?;
            if force_mode != ForceMode::Enabled {
                self.create_destination(workspace, &entry, None)?.remove_bundle()?;
                if self.copy {
                    clipboard_state::withdraw_bundle(workspace);
                }
                reporter::print_alarm(&format!(
                    "DO NOT SUBMIT that bundle: {name} failed its probe"
                ));
            }
            Ok(())
        };
        let context = BuildContext::from_state(&problem, build_state);
        self.probe_solution(&context, &bundle_text, &withdraw_bundle)
            .or_else(|error| OverridableErrors::new(force_mode).raise_error(error))
    }

    /// Runs the pre-submission probe for the bundle `bundle_text`, and prints its conclusion. Fails if
    /// the bundle must be rejected, and calls `on_failure` as soon as that is known.
    fn probe_solution(
        &self,
        context: &BuildContext,
        bundle_text: &str,
        on_failure: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        let name = &context.problem.name;
        let mut table = ProbeTable::default();
        let mut failure_report = format!("{name}: the probe, with twice the time limit:\n");
        let mut observer = |event: ProbeEvent| {
            failure_report += &table.format_event(&event);
            match event {
                ProbeEvent::FailureConfirmed => on_failure(),
                _ => Ok(()),
            }
        };
        let rustc_path = self.rustc.as_deref();
        match probe::run_pre_submission_probe(context, bundle_text, rustc_path, &mut observer)? {
            ProbeOutcome::Skipped => {}
            ProbeOutcome::Passed => eprintln!("{name}: the probe found no crash and no timeout"),
            ProbeOutcome::Slow { case_name, time } => emit_note(format_args!(
                "{name} took {:.1} s on \"{case_name}\", which is over its time limit; the judge may be faster",
                time.as_secs_f64()
            )),
            ProbeOutcome::Failed => {
                eprint!("{failure_report}");
                fail!("the probe of {name} failed\nif the statement excludes that input, add the constraint with `{TOOL} constraints {name}`");
            }
            ProbeOutcome::Inconclusive { unparsed_warnings } => {
                eprint!("{failure_report}");
                emit_warning(format_args!("the probe of {name} failed{unparsed_warnings}"));
                reporter::print_alarm(&format!("{name} failed its probe"));
            }
        }
        Ok(())
    }
}

/// A destination that accepts bundles only while their source is unchanged.
struct Delivery<'a> {
    destination: &'a Destination<'a>,
    iteration: &'a Iteration,
}

impl Delivery<'_> {
    /// Delivers `bundle`, unless a file has been saved since the iteration started.
    fn deliver_if_current(&self, bundle: &Bundle) -> Result<()> {
        if self.iteration.is_outdated() {
            return Ok(());
        }
        self.destination.deliver_bundle(bundle)
    }
}

impl EarlyDelivery for Delivery<'_> {
    fn deliver_unverified(&self, bundle: &Bundle) -> Result<()> {
        self.deliver_if_current(bundle)
    }

    fn withdraw_unverified(&self) -> Result<()> {
        self.destination.withdraw_bundle()
    }
}

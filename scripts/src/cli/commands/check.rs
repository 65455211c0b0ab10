//! `judge check`: runs problems on their tests, and prints a verdict for each test.

use super::arguments::{is_rust_file, ProblemSelector, SolutionOptions};
use crate::cli::library::{self, Library};
use crate::cli::reporter::{self, OutputStream, SuiteReporter, FAILURE_STYLE, SUCCESS_STYLE};
use crate::cli::watch::{self, Iteration, WatchableCommand};
use crate::grading::context::BuildContext;
use crate::grading::solution_builds::SolutionBuilds;
use crate::grading::suite::TestSuite;
use crate::stress::counterexamples;
use crate::submission::{self, BundleOptions, ForceMode, LibraryFormat};
use crate::util::files;
use crate::workspace::test_cases::store;
use crate::workspace::{format_labels, Language, Problem, ProblemEntry, Workspace};
use anstream::println;
use anyhow::{ensure, Result};
use std::path::PathBuf;

/// I/O buffering gives no measurable speedup on a test file of at most this size.
const MAX_TINY_TEST_BYTES: u64 = 16 << 10;
const SINGLE_PROBLEM_ERROR: &str = "--tests takes one problem; name it";

/// Run the samples, and report the verdict, time and peak memory of each
#[derive(clap::Args)]
pub struct Options {
    /// The problems or .rs files to check, or a library to check its dependents [default: the problem in the current directory, else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Use the flags, crates and output comparison of this judge's profile [default: the problem's site]
    #[arg(long = "for", value_name = "JUDGE")]
    judge: Option<String>,
    /// Bundle the problem and run that bundle, compiled by rustc without Cargo
    #[arg(long, conflicts_with = "solution")]
    bundle: bool,
    /// Run only this sample, and show its input, output and stderr
    #[arg(long, value_name = "NAME")]
    sample: Option<String>,
    /// Run the tests in this directory instead of the samples. They need not have answers
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Run this many samples in parallel, which makes their times less accurate
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// Run again after each save. In a contest's directory, select the problem that was saved last
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    solution_options: SolutionOptions,
}

impl WatchableCommand for Options {
    type FollowUp = ();

    fn get_problem_arguments(&self) -> &[String] {
        &self.problems
    }

    fn select_problems(&self, workspace: &Workspace) -> Result<Vec<ProblemEntry>> {
        match self.find_selected_library(workspace) {
            Some(library) => library.list_dependents(workspace),
            None => self.create_selector().select_problems(workspace),
        }
    }

    fn run_iteration(&self, workspace: &Workspace, iteration: &Iteration) -> Result<()> {
        match self.find_selected_library(workspace) {
            Some(library) => self.check_library(workspace, library),
            None => self.check_problems(workspace, &iteration.entries),
        }
    }
}

impl Options {
    /// Checks the selected problems, once or after each save.
    pub fn run(&self) -> Result<()> {
        watch::run_command(self, &self.create_selector().open_workspace()?, self.watch)
    }

    /// Returns the selector for the PROBLEM and `--for` arguments.
    fn create_selector(&self) -> ProblemSelector<'_> {
        ProblemSelector { arguments: &self.problems, judge_name: self.judge.as_deref() }
    }

    /// Returns the library that the only argument names or, with no arguments, the library in the
    /// current directory.
    fn find_selected_library(&self, workspace: &Workspace) -> Option<Library> {
        match &self.problems[..] {
            [] => Library::from_current_directory(workspace),
            [name] if !is_rust_file(name) && workspace.find_problems_named(name).is_empty() => {
                Library::from_name(workspace, name)
            }
            _ => None,
        }
    }

    /// Checks the problems that depend on `library`, skipping those unchanged since they last passed.
    fn check_library(&self, workspace: &Workspace, library: Library) -> Result<()> {
        ensure!(self.tests.is_none(), SINGLE_PROBLEM_ERROR);
        ensure!(self.judge.is_none(), "--for applies to problems, not to a library");
        let options_key = match self.solution_options.command {
            // A change to an external program cannot be detected, so no problem is skipped.
            Some(_) => None,
            None => Some(format!("{:?} {} {:?}", self.solution_options, self.bundle, self.sample)),
        };
        library.check_dependents(workspace, options_key, |problem| self.check_problem(problem))
    }

    /// Checks each of `entries`, and prints how many passed if there are several.
    fn check_problems(&self, workspace: &Workspace, entries: &[ProblemEntry]) -> Result<()> {
        ensure!(self.tests.is_none() || entries.len() == 1, SINGLE_PROBLEM_ERROR);
        let mut failed_entries = Vec::new();
        let outcome = reporter::run_and_report_each(entries, |entry| {
            self.create_selector()
                .load_problem(workspace, entry)
                .and_then(|problem| self.check_problem(problem))
                .inspect_err(|_| failed_entries.push(entry.clone()))
        });
        match (entries.len(), failed_entries.len()) {
            (1, _) => {}
            (count, 0) => println!("\n{SUCCESS_STYLE}all {count} problems passed{SUCCESS_STYLE:#}"),
            (count, failure_count) => println!(
                "\n{} of {count} problems passed; {FAILURE_STYLE}failed{FAILURE_STYLE:#}: {}",
                count - failure_count,
                format_labels(&failed_entries)
            ),
        }
        outcome
    }

    /// Runs the tests of `problem`. A failure invalidates the cached pass that a library check uses.
    fn check_problem(&self, problem: Problem) -> Result<()> {
        let cache = &problem.workspace.cache;
        let cache_key = library::get_pass_cache_key(&problem);
        self.run_tests(problem).inspect_err(|_| cache.invalidate_entry(&cache_key))
    }

    /// Revalidates the saved counterexamples of `problem`, builds the selected program, and runs it
    /// on the tests under the overridden limits. With `--bundle` or a JavaScript judge, the
    /// bundling pipeline builds and tests it instead. Fails if a test fails.
    fn run_tests(&self, mut problem: Problem) -> Result<()> {
        let solution_options = &self.solution_options;
        counterexamples::revalidate_counterexamples(&problem)?;
        solution_options.limits.apply_to_problem(&mut problem)?;
        let mut context = BuildContext::new(&problem)?;
        let suite = TestSuite {
            tests_directory: self.tests.as_deref(),
            selected_test: self.sample.as_deref(),
            job_count: self.jobs.into(),
            bundle_source: None,
            observer: &SuiteReporter::new(OutputStream::Stdout),
        };
        if self.bundle || context.profile().language == Language::JavaScript {
            let options = BundleOptions {
                rustc_path: None,
                library_format: LibraryFormat::Pruned,
                verify: true,
                debug: solution_options.debug,
                deny_warnings: false,
                force_mode: ForceMode::Unavailable,
                test_suite: Some(suite),
                early_delivery: None,
            };
            return submission::build_bundle(&context, &options).map(drop);
        }
        // Analyzing the I/O of a large library takes longer than the build.
        if !problem.package.dependencies.is_empty() && self.has_only_tiny_tests(&problem)? {
            context.disable_io_buffering();
        }
        let program = solution_options.build_program(&context)?;
        let summary = if solution_options.is_judge_build() {
            suite.run_with_overflow_checks(&SolutionBuilds::new(&context, program)?)?
        } else {
            let grader = solution_options.create_grader(&context)?;
            suite.run_without_overflow_checks(&problem, |test| {
                grader.grade_test_case(&program, test)
            })?
        };
        summary.require_success(&problem.name)
    }

    /// Whether `problem` will run only on samples that are too small to benefit from I/O buffering.
    /// With a checker or an interactor, the sample files do not bound the size of the output.
    fn has_only_tiny_tests(&self, problem: &Problem) -> Result<bool> {
        let is_tiny =
            |path: PathBuf| path.metadata().is_ok_and(|file| file.len() <= MAX_TINY_TEST_BYTES);
        Ok(self.tests.is_none()
            && problem.settings.checker.is_none()
            && problem.settings.interactor.is_none()
            && store::list_inputs(problem)?.is_empty()
            && files::walk_files(&problem.get_samples_directory()).flatten().all(is_tiny))
    }
}

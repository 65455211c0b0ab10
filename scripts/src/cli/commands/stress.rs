//! `judge stress`: runs a solution on random inputs, and saves the first failure after shrinking it.

use super::arguments::SolutionOptions;
use crate::cli::reporter::{self, FAILURE_STYLE};
use crate::grading::context::BuildContext;
use crate::grading::Verdict;
use crate::process::Program;
use crate::scaffold::tools::{self, CreatedTool};
use crate::stress::generator::Generator;
use crate::stress::{self, counterexamples, DifferentialTester, InputChecks, Trial};
use crate::util::diagnostics::emit_note;
use crate::util::error::fail;
use crate::util::text::{format_count, format_excerpt, ExcerptSize};
use crate::util::{files, TOOL};
use crate::workspace::test_cases::normalize;
use crate::workspace::test_cases::store::{self, AddOutcome, SampleStore};
use crate::workspace::tools::ToolRole;
use crate::workspace::{CompareMode, Problem, Workspace};
use anstream::{eprintln, print, println};
use anyhow::{bail, ensure, Context, Result};

/// If this many runs give no valid input, or only one distinct input, the generator is faulty.
const MAX_UNPRODUCTIVE_RUNS: u64 = 10;
/// A random seed is below this, so that it is short enough to type.
const MAX_RANDOM_SEED: u64 = 1_000_000;

/// Compare the solution with a reference on generated inputs; shrink and save the first failure
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
    /// The number of inputs to generate
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    /// The random seed, to reproduce the inputs of an earlier run [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The upper bound on every size in an input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_size: Option<u32>,
    /// Compare with this command instead of tools/reference.rs. It is split into arguments without a shell
    #[arg(long, value_name = "CMD")]
    reference: Option<String>,
    #[command(flatten)]
    solution_options: SolutionOptions,
}

impl Options {
    /// Stress-tests the selected problem of `workspace`. Fails if the solution fails on an input,
    /// or if a required tool is missing, in which case its template is created. It first
    /// revalidates the saved counterexamples. Settings under which no output can be judged, and
    /// `--reference` with an interactor, are errors.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let mut problem = Problem::load_selected(workspace, self.problem.as_ref())?;
        super::require_interactor(&problem)?;
        let reference =
            self.reference.as_deref().map(Program::parse).transpose().context("--reference")?;
        ensure!(
            reference.is_none() || problem.settings.interactor.is_none(),
            "--reference: an interactor judges this problem, so it takes no reference"
        );
        ensure!(
            problem.settings.compare != Some(CompareMode::None),
            "with `compare = \"none\"` no output is wrong; `{TOOL} add {0} --checker` creates a checker, and `{TOOL} probe {0}` finds crashes",
            problem.name
        );
        counterexamples::revalidate_with_reference(&problem, reference.as_ref())?;
        let checks = InputChecks::from_problem(&problem)?;
        let created_tools = self.create_missing_tools(&problem, &checks)?;
        if !created_tools.is_empty() {
            return report_created_tools(&created_tools);
        }
        let generator = Generator::new(&problem, checks)?;
        self.solution_options.limits.apply_to_problem(&mut problem)?;
        let context = BuildContext::new(&problem)?;
        let solution = self.solution_options.build_program(&context)?;
        let grader = self.solution_options.create_grader(&context)?;
        let Some(mut tester) =
            DifferentialTester::new(&problem, generator, solution, reference, grader)?
        else {
            return report_created_tools(&[tools::add_reference(&problem)?]);
        };
        tester.max_size = self.max_size;
        self.run_trials(&context, tester)
    }

    /// Creates a template for the generator and for the reference solution, if `problem` needs and
    /// lacks them. `checks` show whether its constraints can replace a generator.
    fn create_missing_tools(
        &self,
        problem: &Problem,
        checks: &InputChecks,
    ) -> Result<Vec<CreatedTool>> {
        let is_missing = |role: ToolRole| !problem.directory.join(role.default_path()).exists();
        let mut created_tools = Vec::new();
        if checks.spec.is_none() && is_missing(ToolRole::Generator) {
            if let Some(reason) = &checks.missing_spec_reason {
                emit_note(reason);
            }
            created_tools.push(tools::add_generator(problem)?);
        }
        // A checker may not need a reference, which only running it can show.
        let settings = &problem.settings;
        let needs_reference =
            settings.interactor.is_none() && settings.checker.is_none() && self.reference.is_none();
        if needs_reference && is_missing(ToolRole::Reference) {
            created_tools.push(tools::add_reference(problem)?);
        }
        Ok(created_tools)
    }

    /// Runs `tester` on `--runs` inputs. At the first failure, shrinks and reports it, and fails;
    /// otherwise prints the summary. It stops early if more than `MAX_UNPRODUCTIVE_RUNS` initial
    /// runs give no valid input.
    fn run_trials(&self, context: &BuildContext, mut tester: DifferentialTester) -> Result<()> {
        let name = &context.problem.name;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..MAX_RANDOM_SEED));
        eprintln!("{name}: {} with --seed {seed}", format_count(self.runs as usize, "run"));
        let progress_bar = reporter::create_progress_bar(self.runs as usize);
        let mut passed_count = 0;
        for run_index in 0..self.runs {
            let label = format!("run {} with --seed {seed}", run_index + 1);
            match tester.run_trial(seed, run_index).with_context(|| label.clone())? {
                Some((trial, generated)) if trial.result.verdict.is_failure() => {
                    drop(progress_bar);
                    let size = format_count(trial.input.len(), "byte");
                    eprintln!("{} on {label}; shrinking {size}", trial.result.verdict.code());
                    let (smallest, shrink_outcome) = tester.shrink_trial(trial, &generated);
                    self.report_counterexample(context, &tester, &smallest)?;
                    shrink_outcome.context("while shrinking")?;
                    fail!(
                        "{name} failed on {label}{}",
                        tester.generator.format_unparsed_warnings()
                    );
                }
                Some(_) => passed_count += 1,
                None if passed_count == 0 && run_index >= MAX_UNPRODUCTIVE_RUNS => break,
                None => {}
            }
            progress_bar.inc(1);
        }
        drop(progress_bar);
        self.report_success(name, &tester, passed_count, seed)
    }

    /// Prints the summary for the problem `name`, after `passed_count` runs with `seed` and no failure.
    /// Fails if the generator gave too few distinct valid inputs for that to be meaningful.
    fn report_success(
        &self,
        name: &str,
        tester: &DifferentialTester,
        passed_count: u64,
        seed: u64,
    ) -> Result<()> {
        let rejection = tester.last_rejection.as_deref().unwrap_or_default();
        ensure!(passed_count > 0, "there is no valid input to try: {rejection}");
        if passed_count < self.runs {
            let rejected_count = self.runs - passed_count;
            emit_note(format_args!("{rejected_count} of the runs had no valid input: {rejection}"));
        }
        if let Some(reason) = &tester.size_cap_reason {
            emit_note(format_args!(
                "the inputs were kept small, because on larger ones the reference {reason}"
            ));
            emit_note(format_args!("`{TOOL} probe {name}` tries the largest"));
        }
        let distinct_count = tester.input_digests.len();
        ensure!(
            distinct_count > 1 || passed_count < MAX_UNPRODUCTIVE_RUNS,
            "{name}: the generator gave the same input in all {passed_count} runs, so only that one was tested"
        );
        println!(
            "{name}: {} {}, on {} (--seed {seed})",
            format_count(passed_count as usize, "run"),
            tester.describe_oracle(),
            format_count(distinct_count, "different input")
        );
        Ok(())
    }

    /// Prints the failed `trial` and any overflow that explains it, and saves its input. An input
    /// that may violate an unparsed constraint is saved only under `target/`. Fails without saving
    /// if the reference is nondeterministic or disagrees with the samples.
    fn report_counterexample(
        &self,
        context: &BuildContext,
        tester: &DifferentialTester,
        trial: &Trial,
    ) -> Result<()> {
        print_trial(trial);
        if self.solution_options.is_judge_build()
            && trial.result.verdict == Verdict::WrongAnswer
            && let Some(overflow) = tester.find_overflow(context, trial)?
        {
            println!("{FAILURE_STYLE}overflow{FAILURE_STYLE:#}: {overflow}");
        }
        tester.verify_reference(trial).context("nothing was saved")?;
        if tester.generator.format_unparsed_warnings().is_empty() {
            return save_trial(context.problem, trial);
        }
        println!("{}", stress::save_to_target_directory(context.problem, &trial.input)?);
        Ok(())
    }
}

/// Prints the path of each of `created_tools`, and fails, because the user must implement them first.
fn report_created_tools(created_tools: &[CreatedTool]) -> Result<()> {
    for CreatedTool { path, instruction } in created_tools {
        println!("created {path}: {instruction}");
    }
    bail!("nothing was tested; complete the created files, and run `stress` again")
}

/// Prints the input, the outputs and the verdict of the failed `trial`.
fn print_trial(trial: &Trial) {
    let result = &trial.result;
    print!("input:\n{}", format_excerpt(&trial.input));
    if let Some(expected) = &trial.expected {
        print!("reference:\n{}", format_excerpt(expected));
    }
    if trial.expected.is_some() || result.interaction_log.is_empty() {
        print!("solution:\n{}", format_excerpt(&result.run.output));
    } else {
        println!("{}", result.interaction_log);
    }
    let code = result.verdict.code();
    println!("{FAILURE_STYLE}{code}{FAILURE_STYLE:#}: {}", result.detail.trim_end());
    print!("{}", result.format_stderr(ExcerptSize::DEFAULT));
}

/// Saves `trial` as a sample of `problem`, or as an input if it has neither an answer nor an
/// interactor. Prints the path. If a sample has that input with another answer, it only reports
/// that.
fn save_trial(problem: &Problem, trial: &Trial) -> Result<()> {
    if trial.expected.is_none() && problem.settings.interactor.is_none() {
        return super::report_added_test(store::add_input(problem, "stress", &trial.input)?);
    }
    let mut samples = SampleStore::open(problem, "stress", normalize::canonicalize_text)?;
    match samples.add_sample(&trial.input, trial.expected.as_deref())? {
        AddOutcome::Conflict(sample) => {
            let path = files::display_path(&sample.input);
            println!("not saved: {path} has this input, without the reference's answer");
            Ok(())
        }
        outcome => super::report_added_test(outcome),
    }
}

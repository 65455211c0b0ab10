//! Runs a solution on the boundary cases of its input, with no reference solution, to find crashes,
//! overflows and exceeded limits.
//!
//! The first failure with each verdict is shrunk and saved in `inputs/`. An exceeded limit ends the
//! probe, and its input is saved only under `target/`, because it is large. So is any input that may
//! violate a constraint that was not parsed.

use super::boundary_cases::{generate_boundary_cases, BoundaryCase};
use super::generator::{GenerationParams, Generator};
use super::shrinker::{shrink_input, DEFAULT_SHRINK_TIMEOUT};
use super::InputChecks;
use crate::grading::context::BuildContext;
use crate::grading::overflow::extract_panic_signature;
use crate::grading::solution_builds::{JavaScriptRunner, SolutionBuilds};
use crate::grading::{Grader, TestResult, Verdict};
use crate::process::Limits;
use crate::util::{cancellation, files, threads};
use crate::workspace::test_cases::store::{self, AddOutcome};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The shrink timeout for an input of maximum size, which seldom shrinks much.
const LARGE_INPUT_SHRINK_TIMEOUT: Duration = Duration::from_secs(5);
/// The `scale` of an input of maximum size.
const MAX_SCALE: u64 = 100;

/// A solution's builds, and the boundary cases to run them on.
pub struct Probe<'a> {
    pub builds: SolutionBuilds<'a>,
    /// The maximum time spent on shrinking each failure.
    pub shrink_timeout: Duration,
    generator: Generator,
    cases: Vec<BoundaryCase>,
}

/// Receives the progress of a probe. An error stops the probe.
pub type ProbeObserver<'a> = &'a mut dyn FnMut(ProbeEvent) -> Result<()>;

/// A step of a probe.
pub enum ProbeEvent<'a> {
    Started {
        cases: &'a [BoundaryCase],
        limits: Limits,
    },
    /// `result` is the first failure among the case's inputs, or else their slowest run.
    CaseFinished {
        name: &'a str,
        result: &'a TestResult,
    },
    /// The first failure has occurred, on an input that is certainly valid. It precedes shrinking.
    FailureConfirmed,
    CounterexampleFound(&'a Counterexample),
    /// This many cases do not run, because a limit was exceeded and each could take as long.
    CasesSkipped(usize),
}

/// An input on which the solution fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub result: TestResult,
    pub storage: CounterexampleStorage,
}

/// Where a counterexample is stored.
pub enum CounterexampleStorage {
    /// It was added to `inputs/`, at this path.
    Added(PathBuf),
    /// The file at this path in `inputs/` already causes the same panic.
    Existing(PathBuf),
    /// It is under `target/`, where `check` does not run it. Holds the message that names the file.
    TargetDirectory(String),
}

/// The result of a completed probe.
pub struct ProbeSummary {
    /// The number of boundary cases that failed.
    pub failure_count: usize,
    /// The name of the slowest case that did not fail.
    pub slowest_case: &'static str,
    pub slowest_time: Duration,
    /// The constraints that the inputs may violate, each after a newline. If it is empty, every
    /// failure is the solution's fault.
    pub unparsed_warnings: String,
}

/// One graded input of a boundary case.
struct CaseRun<'a> {
    result: TestResult,
    params: GenerationParams,
    input_path: &'a Path,
}

impl<'a> Probe<'a> {
    /// Builds the solution of `context`, and concurrently generates inputs that pass `checks`.
    /// `grader` judges the runs, and `javascript` reruns each input that the native builds pass.
    pub fn new(
        context: &'a BuildContext<'a>,
        grader: &'a Grader,
        javascript: Option<&'a dyn JavaScriptRunner>,
        checks: InputChecks,
    ) -> Result<Self> {
        // This may write snippet copies and resolve dependencies, so it must precede both threads.
        context.get_judge_buffering()?;
        let problem = context.problem;
        let generate_cases = || -> Result<(Generator, Vec<BoundaryCase>)> {
            let generator = Generator::new(problem, checks)?;
            let cases = generate_boundary_cases(problem, &generator)?;
            Ok((generator, cases))
        };
        let (builds, generated) =
            threads::run_concurrently(|| SolutionBuilds::build(context, grader), generate_cases);
        let mut builds = builds?;
        builds.javascript = javascript;
        let (generator, cases) = generated?;
        Ok(Self { builds, shrink_timeout: DEFAULT_SHRINK_TIMEOUT, generator, cases })
    }

    /// Runs each boundary case and reports each step to `observer`. The first failure with each verdict is
    /// saved as a counterexample, and an exceeded limit skips the remaining cases.
    pub fn run(&self, observer: ProbeObserver) -> Result<ProbeSummary> {
        observer(ProbeEvent::Started { cases: &self.cases, limits: self.builds.grader.limits })?;
        let mut summary = ProbeSummary {
            failure_count: 0,
            slowest_case: "",
            slowest_time: Duration::ZERO,
            unparsed_warnings: self.generator.format_unparsed_warnings(),
        };
        let mut reported_verdicts = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            let run = self.run_case(case)?;
            observer(ProbeEvent::CaseFinished { name: case.name, result: &run.result })?;
            let verdict = run.result.verdict;
            if !verdict.is_failure() {
                if run.result.run.time > summary.slowest_time {
                    summary.slowest_case = case.name;
                    summary.slowest_time = run.result.run.time;
                }
                continue;
            }
            if summary.failure_count == 0 && self.are_inputs_valid() {
                observer(ProbeEvent::FailureConfirmed)?;
            }
            summary.failure_count += 1;
            if !reported_verdicts.contains(&verdict) {
                reported_verdicts.push(verdict);
                observer(ProbeEvent::CounterexampleFound(&self.save_counterexample(run)?))?;
            }
            let remaining_count = self.cases.len() - index - 1;
            if matches!(verdict, Verdict::Exceeded(_)) && remaining_count > 0 {
                observer(ProbeEvent::CasesSkipped(remaining_count))?;
                break;
            }
        }
        Ok(summary)
    }

    /// Whether the generated inputs are certainly valid, because there is a validator or no constraint is
    /// left unparsed.
    fn are_inputs_valid(&self) -> bool {
        self.generator.format_unparsed_warnings().is_empty()
    }

    /// Grades the inputs of `case`, and returns the first failure, or else the slowest run.
    fn run_case<'c>(&self, case: &'c BoundaryCase) -> Result<CaseRun<'c>> {
        let mut slowest: Option<CaseRun> = None;
        for (params, input_path) in &case.inputs {
            let result = self.builds.grade_without_answer(input_path)?;
            let run = CaseRun { result, params: *params, input_path };
            if run.result.verdict.is_failure() {
                return Ok(run);
            }
            if slowest.as_ref().is_none_or(|other| run.result.run.time > other.result.run.time) {
                slowest = Some(run);
            }
        }
        slowest.with_context(|| format!("the boundary case {:?} has no inputs", case.name))
    }

    /// Shrinks the input of the failed `run` and adds it to `inputs/`, or returns a saved input that causes
    /// the same panic. An input that exceeded a limit is stored unshrunk under `target/` instead; one that
    /// may violate an unparsed constraint is also stored there, after shrinking.
    fn save_counterexample(&self, run: CaseRun) -> Result<Counterexample> {
        if let Verdict::Exceeded(_) = run.result.verdict {
            return self.save_to_target_directory(files::read_bytes(run.input_path)?, run.result);
        }
        let signature = self.get_panic_signature(run.input_path)?;
        if let Some(signature) = &signature
            && let Some(existing) = self.find_saved_counterexample(signature)?
        {
            return Ok(existing);
        }
        let mut input = self.shrink_failure(&run, signature)?;
        let mut result =
            self.builds.grade_without_answer(files::create_temp_file(&input)?.path())?;
        // The panic that shrinking preserved may have been an intentional overflow.
        if !result.verdict.is_failure() {
            input = files::read_bytes(run.input_path)?;
            result = run.result;
        }
        cancellation::check_cancelled()?;
        if !self.are_inputs_valid() {
            return self.save_to_target_directory(input, result);
        }
        let (AddOutcome::New(saved) | AddOutcome::Duplicate(saved) | AddOutcome::Conflict(saved)) =
            store::add_input(self.builds.context.problem, "probe", &input)?;
        Ok(Counterexample { input, result, storage: CounterexampleStorage::Added(saved.input) })
    }

    /// Stores `input`, which fails with `result`, under `target/`.
    fn save_to_target_directory(
        &self,
        input: Vec<u8>,
        result: TestResult,
    ) -> Result<Counterexample> {
        let message = super::save_to_target_directory(self.builds.context.problem, &input)?;
        Ok(Counterexample {
            input,
            result,
            storage: CounterexampleStorage::TargetDirectory(message),
        })
    }

    /// Returns the first input in `inputs/` that fails with a panic that has this `signature`.
    fn find_saved_counterexample(&self, signature: &str) -> Result<Option<Counterexample>> {
        for saved in store::list_inputs(self.builds.context.problem)? {
            if self.get_panic_signature(&saved.input)?.as_deref() != Some(signature) {
                continue;
            }
            let result = self.builds.grade_without_answer(&saved.input)?;
            if result.verdict.is_failure() {
                let input = files::read_bytes(&saved.input)?;
                let storage = CounterexampleStorage::Existing(saved.input);
                return Ok(Some(Counterexample { input, result, storage }));
            }
        }
        Ok(None)
    }

    /// Returns the smallest input found that fails like `run`: with the panic `signature` if there is one,
    /// and otherwise with the same verdict. An input of maximum scale is shrunk for at most
    /// [`LARGE_INPUT_SHRINK_TIMEOUT`].
    fn shrink_failure(&self, run: &CaseRun, signature: Option<String>) -> Result<Vec<u8>> {
        let original = self.generator.generate_input(run.params)?.into_result()?;
        let mut smallest = files::read_bytes(run.input_path)?;
        let mut timeout = self.shrink_timeout;
        if run.params.scale == MAX_SCALE {
            timeout = timeout.min(LARGE_INPUT_SHRINK_TIMEOUT);
        }
        shrink_input(&self.generator, &original, timeout, &mut |candidate| {
            let file = files::create_temp_file(candidate)?;
            let is_same_failure = match signature {
                Some(_) => self.get_panic_signature(file.path())? == signature,
                None => {
                    self.builds.grade_without_answer(file.path())?.verdict == run.result.verdict
                }
            };
            if is_same_failure {
                smallest = candidate.to_vec();
            }
            Ok(is_same_failure)
        })?;
        Ok(smallest)
    }

    /// Runs the build with overflow checks once on `input`, and returns the signature of its panic.
    fn get_panic_signature(&self, input: &Path) -> Result<Option<String>> {
        let result = self.builds.get_overflow_checker()?.run(input)?;
        Ok(extract_panic_signature(&result.run.stderr))
    }
}

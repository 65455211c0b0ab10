//! Differential testing: grades a solution against an oracle on random inputs of increasing size.
//!
//! The oracle is a reference solution, an interactor, or a checker that needs no answer file. A
//! brute-force reference cannot handle large inputs, so each time it crashes or times out, the
//! maximum scale is lowered and the run is repeated.

use super::generation_params::{GenerationParams, Shape};
use super::generator::{GeneratedInput, GenerationOutcome, Generator};
use super::shrinker::{shrink_input, DEFAULT_SHRINK_TIMEOUT};
use crate::grading::context::BuildContext;
use crate::grading::normalized_file::NormalizedFile;
use crate::grading::overflow::OverflowChecker;
use crate::grading::{self, Grader, TestResult, Verdict};
use crate::process::{Limit, Limits, Program, Termination};
use crate::toolchain::tools;
use crate::util::error::Error;
use crate::util::files;
use crate::util::text::format_excerpt;
use crate::workspace::test_cases::store;
use crate::workspace::tools::ToolRole;
use crate::workspace::Problem;
use anyhow::{anyhow, bail, ensure, Result};
use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

/// The number of initial runs that use only small inputs, which are fast.
const SMALL_RUN_COUNT: u64 = 50;
/// An input on which the reference takes longer than this is too large for it.
const REFERENCE_TIMEOUT: Duration = Duration::from_secs(1);
/// A timeout shrinks only to inputs that take this multiple of the limit, and so fail reliably.
const SHRINK_TIME_LIMIT_FACTOR: u32 = 3;
/// Bounds the repeated runs of the reference, and its run on each sample, during verification.
const VERIFICATION_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_DETERMINISM_RUNS: usize = 20;

/// The state of one `stress` session.
pub struct DifferentialTester<'a> {
    problem: &'a Problem<'a>,
    solution: Program,
    pub generator: Generator,
    /// `None` if the oracle is an interactor, or a checker that needs no answer file.
    reference: Option<Program>,
    grader: Grader,
    /// Consecutive runs cycle through these.
    shapes: Vec<CappedShape>,
    pub max_size: Option<u32>,
    /// The reference's most recent failure that lowered a maximum scale, as a verb phrase.
    pub size_cap_reason: Option<String>,
    /// The digest of each input that has been graded.
    pub input_digests: HashSet<String>,
    /// The reason for the generator's most recent failure to produce a valid input.
    pub last_rejection: Option<String>,
}

/// A shape, and the highest scale at which the reference is expected to handle it.
#[derive(Clone, Copy)]
struct CappedShape {
    shape: Shape,
    max_scale: u64,
}

/// One input, and the solution's result on it.
pub struct Trial {
    pub input: Vec<u8>,
    /// The reference's output, encoded as the contents of a `.out` file.
    pub expected: Option<Vec<u8>>,
    pub result: TestResult,
}

enum TrialOutcome {
    Graded(Box<Trial>),
    /// The reference crashed or timed out. Holds a verb phrase that describes the failure.
    ReferenceFailed(String),
}

impl<'a> DifferentialTester<'a> {
    /// Creates a tester for `solution`, building the problem's reference unless there is an interactor or a
    /// `reference_override`. If that reference is absent or crashes on a small generated input, the checker
    /// becomes the oracle, provided that it needs no answer file. Returns `None` if there is no oracle.
    pub fn new(
        problem: &'a Problem,
        generator: Generator,
        solution: Program,
        reference_override: Option<Program>,
        grader: Grader,
    ) -> Result<Option<Self>> {
        let mut reference = reference_override;
        if problem.settings.interactor.is_none() && reference.is_none() {
            reference = tools::build_tool(problem, ToolRole::Reference)?;
            let generated = generator.generate_input(GenerationParams::small(0))?.into_result()?;
            let input_file = files::create_temp_file(&generated.input)?;
            let input = input_file.path();
            let mut is_checker_the_oracle = false;
            if problem.settings.checker.is_some() && is_unimplemented(reference.as_ref(), input) {
                let output = grader.run_solution(&solution, input)?.run.output;
                is_checker_the_oracle = grader.can_check_without_answer(input, &output)?;
            }
            if is_checker_the_oracle {
                reference = None;
            } else if reference.is_none() {
                return Ok(None);
            }
        }
        let shapes = [Shape::RANDOM, Shape::SMALL_VALUES, Shape::NEAR_TOP, Shape::SMALL_VALUES];
        Ok(Some(Self {
            problem,
            solution,
            generator,
            reference,
            grader,
            shapes: shapes.map(|shape| CappedShape { shape, max_scale: 100 }).to_vec(),
            max_size: None,
            size_cap_reason: None,
            input_digests: HashSet::new(),
            last_rejection: None,
        }))
    }

    /// Returns a verb phrase for runs that passed, which names the oracle.
    pub fn describe_oracle(&self) -> &'static str {
        match (&self.reference, &self.problem.settings.interactor) {
            (Some(_), _) => "agreed with the reference",
            (None, Some(_)) => "satisfied the interactor",
            (None, None) => "satisfied the checker",
        }
    }

    /// Generates the input for `run_index` of the session with `seed`, and grades the solution on it.
    /// Returns `None` if the generator produced no valid input. If the reference crashes or times out, it
    /// lowers the maximum scale for the session and retries, and fails if that happens on a minimal input.
    pub fn run_trial(
        &mut self,
        seed: u64,
        run_index: u64,
    ) -> Result<Option<(Trial, GeneratedInput)>> {
        let seed = seed.rotate_left(32).wrapping_add(run_index);
        loop {
            let shape_index = (run_index % self.shapes.len() as u64) as usize;
            let CappedShape { shape, max_scale } = self.shapes[shape_index];
            let scale = compute_scale_percentage(run_index) * max_scale / 100;
            let params = GenerationParams { seed, scale, shape, max_size: self.max_size };
            let generated = match self.generator.generate_input(params)? {
                GenerationOutcome::Generated(generated) => generated,
                GenerationOutcome::Rejected(reason) => {
                    self.last_rejection = Some(reason);
                    return Ok(None);
                }
            };
            let is_minimal = scale == 0 && shape == Shape::SMALL_VALUES;
            let timeout = if is_minimal { Limits::HELPER.time } else { REFERENCE_TIMEOUT };
            match self.grade_input(&generated.input, &self.grader, timeout)? {
                TrialOutcome::Graded(trial) => {
                    self.input_digests.insert(files::compute_digest(&[&generated.input]));
                    return Ok(Some((*trial, generated)));
                }
                TrialOutcome::ReferenceFailed(failure) if is_minimal => {
                    let error = anyhow!("the reference failed: it {failure}");
                    return Err(append_input(error, &generated.input));
                }
                TrialOutcome::ReferenceFailed(failure) => {
                    self.size_cap_reason = Some(failure);
                    self.lower_max_scale(shape, scale);
                }
            }
        }
    }

    /// Restricts later inputs, after the reference failed on `failed_shape` at `failed_scale`: caps similar
    /// shapes at two thirds of that scale or, if it is 0, keeps only the shape with small values.
    fn lower_max_scale(&mut self, failed_shape: Shape, failed_scale: u64) {
        if failed_scale == 0 {
            // It fails even at the smallest sizes, so large values must be the cause.
            let max_scale = self.shapes[self.shapes.len() - 1].max_scale.max(50);
            self.shapes = vec![CappedShape { shape: Shape::SMALL_VALUES, max_scale }];
            return;
        }
        // Similar shapes would fail too, each at the cost of a timeout.
        let has_small_values = |shape: Shape| shape == Shape::SMALL_VALUES;
        for capped in &mut self.shapes {
            if has_small_values(capped.shape) == has_small_values(failed_shape) {
                capped.max_scale = failed_scale * 2 / 3;
            }
        }
    }

    /// Runs the reference, if there is one, on `input`, then grades the solution with `grader`. If the
    /// reference crashes or exceeds `reference_timeout`, the outcome records that and the solution does not run.
    fn grade_input(
        &self,
        input: &[u8],
        grader: &Grader,
        reference_timeout: Duration,
    ) -> Result<TrialOutcome> {
        let input_file = files::create_temp_file(input)?;
        let mut expected = None;
        let result = if let Some(reference) = &self.reference {
            let limits = Limits { time: reference_timeout, ..Limits::HELPER };
            let run = reference.run(input_file.path(), limits)?;
            if let Some(failure) = run.describe_failure_with_stderr() {
                return Ok(TrialOutcome::ReferenceFailed(failure.trim_end().to_owned()));
            }
            let answer = grading::select_answer_encoder(self.problem)(&run.output);
            let answer_file = files::create_temp_file(&answer)?;
            expected = Some(answer);
            grader.grade_input(&self.solution, input_file.path(), answer_file.path())
        } else {
            grader.grade_without_answer(&self.solution, input_file.path())
        };
        let graded = result.map_err(|error| append_input(error, input))?;
        Ok(TrialOutcome::Graded(Box::new(Trial {
            input: input.to_vec(),
            expected,
            result: graded,
        })))
    }

    /// Shrinks a failed `trial` of the input `generated` to the smallest one found with the same verdict.
    /// Candidates get [`SHRINK_TIME_LIMIT_FACTOR`] times the time limit. Also returns the error, if any,
    /// that interrupted shrinking; the trial is valid in either case.
    pub fn shrink_trial(&self, trial: Trial, generated: &GeneratedInput) -> (Trial, Result<()>) {
        let verdict = trial.result.verdict;
        let original_detail = trial.result.detail.clone();
        let mut grader = self.grader.clone();
        grader.limits.time *= SHRINK_TIME_LIMIT_FACTOR;
        let mut smallest = trial;
        let mut still_fails = |input: &[u8]| {
            if let TrialOutcome::Graded(trial) =
                self.grade_input(input, &grader, REFERENCE_TIMEOUT)?
                && trial.result.verdict == verdict
            {
                smallest = *trial;
                return Ok(true);
            }
            Ok(false)
        };
        let outcome =
            shrink_input(&self.generator, generated, DEFAULT_SHRINK_TIMEOUT, &mut still_fails);
        if verdict == Verdict::Exceeded(Limit::Time) {
            // The original detail names the problem's time limit, not the multiplied one.
            smallest.result.detail = original_detail;
        }
        (smallest, outcome)
    }

    /// Runs the input of `trial` in a build with overflow checks, and describes the overflow, if any.
    pub fn find_overflow(&self, context: &BuildContext, trial: &Trial) -> Result<Option<String>> {
        let checker = OverflowChecker::build(context, &self.grader)?;
        let input_file = files::create_temp_file(&trial.input)?;
        let overflow = checker.find_overflow(&self.solution, input_file.path())?;
        Ok(overflow.map(|overflow| overflow.to_string()))
    }

    /// Fails unless the reference reproduces its answer in `trial` and agrees with the stored samples.
    /// Passes if the oracle is not a reference.
    pub fn verify_reference(&self, trial: &Trial) -> Result<()> {
        let (Some(reference), Some(expected)) = (&self.reference, &trial.expected) else {
            return Ok(());
        };
        self.verify_determinism(reference, &trial.input, expected)?;
        self.verify_against_samples(reference)
    }

    /// Runs `reference` on `input` up to [`MAX_DETERMINISM_RUNS`] times or until [`VERIFICATION_TIMEOUT`]
    /// expires, and fails if a run crashes or does not match `expected`.
    fn verify_determinism(&self, reference: &Program, input: &[u8], expected: &[u8]) -> Result<()> {
        let input_file = files::create_temp_file(input)?;
        let answer_file = files::create_temp_file(expected)?;
        let deadline = Instant::now() + VERIFICATION_TIMEOUT;
        for _ in (0..MAX_DETERMINISM_RUNS).take_while(|_| Instant::now() < deadline) {
            let run = reference.run(input_file.path(), Limits::HELPER)?;
            let result = self.grader.grade_run(run, input_file.path(), answer_file.path())?;
            ensure!(
                !result.verdict.is_failure(),
                "the reference failed: it gave a different answer when run again\n{}",
                result.run.describe_failure_with_stderr().unwrap_or(result.detail)
            );
        }
        Ok(())
    }

    /// Runs `reference` on the stored samples, and fails if it gives a wrong answer on one. A crash or a
    /// timeout is tolerated, and the samples that remain after five times [`VERIFICATION_TIMEOUT`] are
    /// skipped.
    fn verify_against_samples(&self, reference: &Program) -> Result<()> {
        let deadline = Instant::now() + 5 * VERIFICATION_TIMEOUT;
        let limits = Limits { time: VERIFICATION_TIMEOUT, ..Limits::HELPER };
        let mut samples = store::list_samples(self.problem)?.samples;
        samples.retain(|sample| sample.find_defect().is_none());
        for sample in samples.iter().take_while(|_| Instant::now() < deadline) {
            let run = reference.run(NormalizedFile::from_path(&sample.input)?.path(), limits)?;
            let result = self.grader.grade_run(run, &sample.input, &sample.answer)?;
            // A crash or a timeout only shows that the sample is too large for the reference.
            if result.verdict == Verdict::WrongAnswer {
                bail!(
                    "the reference failed: it disagrees with {}, so one of them is wrong\n{}",
                    files::display_path(&sample.answer),
                    result.detail
                );
            }
        }
        Ok(())
    }
}

/// Returns the scale of the run with `run_index`, as a percentage of the maximum scale.
///
/// After the small runs it rises to 100 every 25 runs. It does not depend on the total number of
/// runs, so the seed alone reproduces an input.
fn compute_scale_percentage(run_index: u64) -> u64 {
    if run_index < SMALL_RUN_COUNT {
        run_index / 3
    } else {
        (run_index % 25 + 1) * 4
    }
}

/// Whether `reference` is absent or crashes on `small_input`, as a template with `todo!()` does.
fn is_unimplemented(reference: Option<&Program>, small_input: &Path) -> bool {
    let Some(reference) = reference else { return true };
    let run = reference.run(small_input, Limits { time: REFERENCE_TIMEOUT, ..Limits::HELPER });
    run.is_ok_and(|run| matches!(run.termination, Termination::Failure(_)))
}

/// Appends an excerpt of `input` to the message of `error`, unless that is a cancellation.
fn append_input(error: anyhow::Error, input: &[u8]) -> anyhow::Error {
    if Error::from_anyhow(&error) == Error::Cancelled {
        return error;
    }
    anyhow!("{error:#}\non the input\n{}", format_excerpt(input).trim_end())
}

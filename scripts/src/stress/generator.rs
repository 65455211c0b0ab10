//! Generates a problem's inputs, by sampling its constraints or by running the user's generator.
//!
//! Both sources take all their randomness from a sequence of choices, which can be recorded and
//! replayed for shrinking. A user's generator supports these subcommands:
//!
//! | subcommand | takes | prints |
//! | --- | --- | --- |
//! | `generate` | [`GenerationParams`] as arguments | the input |
//! | `record` | [`GenerationParams`] as arguments | a [`RecordedInput`] |
//! | `replay` | choices on stdin | a [`RecordedInput`] |
//! | `has-cases` | nothing | `true` or `false` |
//!
//! Invariant: every [`GeneratedInput`] has passed the [`InputChecks`].

pub use super::generation_params::GenerationParams;
use super::input_checks::InputChecks;
use crate::constraints::toolkit::Choices;
use crate::constraints::{InputSpec, SamplingPlan, CONSTRAINTS_FILE};
use crate::process::{Limits, Program};
use crate::scaffold;
use crate::toolchain::tools;
use crate::util::diagnostics::emit_warning;
use crate::util::{files, TOOL};
use crate::workspace::tools::ToolRole;
use crate::workspace::Problem;
use anyhow::{anyhow, bail, Context, Result};
use std::ops::Range;
use std::str::FromStr;
use std::sync::Once;

/// The number of seeds that are tried to get one valid input.
const MAX_ATTEMPTS: u64 = 6;
/// Small inputs get more attempts, because they are cheap and a validator may reject most of them.
const MAX_SMALL_INPUT_ATTEMPTS: u64 = 60;
const SMALL_INPUT_BYTES: usize = 10_000;

/// A valid input, and the parameters that produced it.
pub struct GeneratedInput {
    pub input: Vec<u8>,
    pub params: GenerationParams,
}

pub enum GenerationOutcome {
    Generated(GeneratedInput),
    /// No attempt gave a valid input. Holds the reason why the last one was rejected.
    Rejected(String),
}

impl GenerationOutcome {
    /// Returns the generated input, or an error that quotes the reason for the rejection.
    pub fn into_result(self) -> Result<GeneratedInput> {
        match self {
            Self::Generated(generated) => Ok(generated),
            Self::Rejected(reason) => bail!("no valid input could be generated: {reason}"),
        }
    }
}

/// An input, and the choices that the generator consumed to produce it.
pub struct RecordedInput {
    pub input: Vec<u8>,
    pub choices: Vec<u64>,
    /// For each element of a generated list, the indices of its choices.
    pub element_ranges: Vec<Range<usize>>,
}

impl RecordedInput {
    /// Parses a generator's `output`: a line of choices, a line with the start and end index of each
    /// list element, then the input. Returns `None` if it is malformed.
    pub fn parse(output: &[u8]) -> Option<Self> {
        let mut sections = output.splitn(3, |&byte| byte == b'\n');
        let choices: Vec<u64> = parse_numbers(sections.next()?)?;
        let bounds: Vec<usize> = parse_numbers(sections.next()?)?;
        let input = sections.next()?.to_vec();
        let (pairs, _) = bounds.as_chunks();
        let element_ranges: Vec<_> = pairs.iter().map(|&[start, end]| start..end).collect();
        let is_in_bounds = element_ranges.iter().all(|range| choices.get(range.clone()).is_some());
        is_in_bounds.then_some(Self { input, choices, element_ranges })
    }
}

/// Parses a `line` of whitespace-separated numbers. Returns `None` if any token is not a number.
fn parse_numbers<T: FromStr>(line: &[u8]) -> Option<Vec<T>> {
    str::from_utf8(line).ok()?.split_whitespace().map(|token| token.parse().ok()).collect()
}

/// The source of one problem's generated inputs.
pub struct Generator {
    source: Source,
    pub checks: InputChecks,
    /// Limits the warning about a user's generator that violates the constraints to one occurrence.
    violation_warning: Once,
}

enum Source {
    /// The built-in sampler, which requires `checks.spec`.
    Sampler(SamplingPlan),
    /// The user's `tools/generator.rs`.
    Program(Program),
}

/// The result of one call to the source, before validation.
enum Candidate {
    Input(Vec<u8>),
    /// The sampler could not satisfy the constraints, for this reason.
    Infeasible(String),
}

impl Generator {
    /// Creates the generator for `problem`: builds the user's program if there is one, else plans the
    /// sampler. Fails if the problem has neither a generator nor usable constraints, if the program does
    /// not build, or if the constraints are contradictory or leave a variable unbounded.
    pub fn new(problem: &Problem, checks: InputChecks) -> Result<Self> {
        let source = match &checks.spec {
            Some(spec) if !scaffold::tools::has_custom_generator(problem) => {
                let plan = SamplingPlan::new(spec).map_err(|error| {
                    anyhow!("{error:#}{}", checks.format_unparsed_warnings(None))
                })?;
                Source::Sampler(plan)
            }
            _ => {
                let program = tools::build_tool(problem, ToolRole::Generator)?;
                Source::Program(program.with_context(|| explain_missing_source(problem, &checks))?)
            }
        };
        Ok(Self { source, checks, violation_warning: Once::new() })
    }

    /// Returns the sampler's constraints and plan, or `None` if the user's program is the source.
    pub fn get_sampling_plan(&self) -> Option<(&InputSpec, &SamplingPlan)> {
        match &self.source {
            Source::Sampler(plan) => Some((self.checks.spec.as_ref()?, plan)),
            Source::Program(_) => None,
        }
    }

    /// Formats the unparsed constraints that a generated input may violate, to follow the report of
    /// a failure. The text starts with a newline, or is empty if every constraint is enforced.
    pub fn format_unparsed_warnings(&self) -> String {
        let warnings =
            self.checks.format_unparsed_warnings(self.get_sampling_plan().map(|(_, plan)| plan));
        if warnings.is_empty() {
            return warnings;
        }
        format!("\nthe input may violate one of these, so the failure is not counted:{warnings}")
    }

    /// Returns a digest that changes whenever the generated inputs may change.
    pub fn compute_digest(&self) -> String {
        // A program's path identifies its build. The cache adds the build of `judge` to the key.
        let source_id = match &self.source {
            Source::Program(program) => program.arguments[0].as_encoded_bytes(),
            Source::Sampler(_) => b"sampler",
        };
        files::compute_digest(&[source_id, self.checks.compute_digest().as_bytes()])
    }

    /// Generates a valid input for the `requested` parameters, retrying with similar ones if necessary. The
    /// outcome is `Rejected` after [`MAX_ATTEMPTS`] invalid inputs, or [`MAX_SMALL_INPUT_ATTEMPTS`] small
    /// ones. Fails if the user's generator or the validator fails.
    pub fn generate_input(&self, requested: GenerationParams) -> Result<GenerationOutcome> {
        let mut rejection_count = 0;
        loop {
            let params = requested.adjust_for_retry(rejection_count);
            let mut max_attempts = MAX_ATTEMPTS;
            let reason = match self.generate_candidate(params)? {
                Candidate::Infeasible(reason) => reason,
                Candidate::Input(input) => {
                    let Some(reason) = self.find_rejection(&input)? else {
                        return Ok(GenerationOutcome::Generated(GeneratedInput { input, params }));
                    };
                    if input.len() < SMALL_INPUT_BYTES {
                        max_attempts = MAX_SMALL_INPUT_ATTEMPTS;
                    }
                    reason
                }
            };
            rejection_count += 1;
            if rejection_count >= max_attempts {
                return Ok(GenerationOutcome::Rejected(reason));
            }
        }
    }

    /// Checks a generated `input` against the constraints and the validator. Returns why it is invalid, or
    /// `None` if it is valid. The first time that a user's generator violates the constraints, it also
    /// emits a warning.
    pub fn find_rejection(&self, input: &[u8]) -> Result<Option<String>> {
        let Some(violation) = self.checks.find_violation(input) else {
            return self.checks.find_validator_rejection(input);
        };
        let reason = format!("the generator's input {violation}");
        if let Source::Program(_) = self.source {
            self.violation_warning
                .call_once(|| emit_warning(format_args!("{reason}; such inputs are skipped")));
        }
        Ok(Some(reason))
    }

    /// Whether generating with the parameters of `generated` gives the same input again.
    pub fn is_reproducible(&self, generated: &GeneratedInput) -> Result<bool> {
        let candidate = self.generate_candidate(generated.params)?;
        Ok(matches!(candidate, Candidate::Input(input) if input == generated.input))
    }

    /// Generates the input for `params` and records its choices. Returns `None` if it is infeasible. The
    /// input is not validated.
    pub fn record_choices(&self, params: GenerationParams) -> Result<Option<RecordedInput>> {
        match &self.source {
            Source::Sampler(_) => Ok(self.sample_and_record(self.create_choices(params)?)),
            Source::Program(program) => {
                let output = run_subcommand(program, "record", params.to_arguments(), "")?;
                parse_recording(&output).map(Some)
            }
        }
    }

    /// Generates the input that `choices` determine. Returns `None` if it is infeasible. The input is not
    /// validated.
    pub fn replay_choices(&self, choices: &[u64]) -> Result<Option<RecordedInput>> {
        match &self.source {
            Source::Sampler(_) => Ok(self.sample_and_record(Choices::replay(choices.to_vec()))),
            Source::Program(program) => {
                let stdin: String = choices.iter().map(|choice| format!("{choice} ")).collect();
                let output = run_subcommand(program, "replay", Vec::new(), &stdin)?;
                parse_recording(&output).map(Some)
            }
        }
    }

    /// Whether an input holds several test cases. The sampler decides that from the input schema, and a
    /// user's generator is run with `has-cases`.
    pub fn has_test_cases(&self) -> Result<bool> {
        match &self.source {
            Source::Sampler(_) => {
                Ok(self.get_sampling_plan().is_some_and(|(spec, _)| spec.has_test_cases()))
            }
            Source::Program(program) => {
                Ok(run_subcommand(program, "has-cases", Vec::new(), "")?.starts_with(b"true"))
            }
        }
    }

    /// Calls the source once with `params`, without validating the input.
    fn generate_candidate(&self, params: GenerationParams) -> Result<Candidate> {
        match &self.source {
            Source::Sampler(_) => Ok(self.sample_candidate(&mut self.create_choices(params)?)),
            Source::Program(program) => {
                run_subcommand(program, "generate", params.to_arguments(), "").map(Candidate::Input)
            }
        }
    }

    /// Creates the sampler's choice source for `params`, as a user's generator does from its arguments.
    /// This may run the sampler, to count the choices that it consumes.
    fn create_choices(&self, params: GenerationParams) -> Result<Choices> {
        let count_choices = |mut choices: Choices| {
            self.sample_candidate(&mut choices);
            choices.choice_count()
        };
        let arguments = params.to_arguments();
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        Choices::from_arguments(&arguments, count_choices)
            .with_context(|| format!("invalid generator arguments: {}", arguments.join(" ")))
    }

    /// Runs the sampler on `choices`. The source must be the sampler.
    fn sample_candidate(&self, choices: &mut Choices) -> Candidate {
        let (spec, plan) = self.get_sampling_plan().expect("the source is the sampler");
        match spec.sample_input(plan, choices) {
            Ok(input) => Candidate::Input(input.into_bytes()),
            Err(reason) => Candidate::Infeasible(reason),
        }
    }

    /// Runs the sampler on `choices`, and returns the input with the choices that it consumed.
    fn sample_and_record(&self, mut choices: Choices) -> Option<RecordedInput> {
        let Candidate::Input(input) = self.sample_candidate(&mut choices) else { return None };
        Some(RecordedInput { input, choices: choices.into_record(), element_ranges: Vec::new() })
    }
}

/// Returns the error message for a `problem` that has neither usable constraints nor a generator.
fn explain_missing_source(problem: &Problem, checks: &InputChecks) -> String {
    let name = &problem.name;
    let reason = checks.missing_spec_reason.clone().unwrap_or_else(|| {
        format!("{name} has no {CONSTRAINTS_FILE}; `{TOOL} constraints {name}` creates it")
    });
    format!("{reason}\n`{TOOL} add {name} --generator` creates a custom generator")
}

/// Runs `subcommand` of the user's `generator` with `arguments` and `stdin`, and returns its stdout. Fails
/// if it crashes or exceeds [`Limits::HELPER`].
fn run_subcommand(
    generator: &Program,
    subcommand: &str,
    arguments: Vec<String>,
    stdin: &str,
) -> Result<Vec<u8>> {
    let stdin_file = files::create_temp_file(stdin.as_bytes())?;
    let invocation = generator.with_arguments([subcommand]).with_arguments(arguments);
    let run = invocation.run(stdin_file.path(), Limits::HELPER)?;
    if let Some(failure) = run.describe_failure_with_stderr() {
        bail!("the generator failed: it {failure}");
    }
    Ok(run.output)
}

/// Parses the `output` of a generator's `record` or `replay` subcommand. Fails if it is malformed.
fn parse_recording(output: &[u8]) -> Result<RecordedInput> {
    RecordedInput::parse(output)
        .context("the generator failed: it must return its input, and print nothing itself")
}

//! Decides whether an input is valid, by the problem's constraints and by its input validator.
//!
//! Both are optional. A problem with neither accepts every input.

use crate::constraints::{self, InputSpec, SamplingPlan, SpecOutcome, Validity, CONSTRAINTS_FILE};
use crate::grading::InputValidator;
use crate::util::files;
use crate::workspace::test_cases::store;
use crate::workspace::Problem;
use anyhow::{bail, Result};

/// The parsed constraints and the input validator of one problem.
#[derive(Default)]
pub struct InputChecks {
    pub spec: Option<InputSpec>,
    /// Why `spec` is `None` although the problem has a constraints file.
    pub missing_spec_reason: Option<String>,
    validator: Option<InputValidator>,
}

impl InputChecks {
    /// Loads the constraints and builds the validator of `problem`. Fails if they reject a sample. Without
    /// a constraints file, or if the input's format is unknown, `spec` is `None`.
    pub fn from_problem(problem: &Problem) -> Result<Self> {
        let validator = InputValidator::from_problem(problem)?;
        let mut checks = Self { validator, ..Self::default() };
        if problem.directory.join(CONSTRAINTS_FILE).exists() {
            match constraints::load_input_spec(problem)? {
                SpecOutcome::Known(spec) => checks.spec = Some(*spec),
                SpecOutcome::Unknown(reason) => checks.missing_spec_reason = Some(reason),
            }
        }
        if let Some(validator) = &checks.validator {
            validate_samples(problem, validator)?;
        }
        Ok(checks)
    }

    /// Checks `input` against the constraints. Returns the violation, if any, as a verb phrase
    /// whose subject is the input.
    pub fn find_violation(&self, input: &[u8]) -> Option<String> {
        match self.spec.as_ref()?.validate_input(input) {
            Validity::Valid => None,
            Validity::Malformed(reason) | Validity::Violation(reason) => Some(reason),
        }
    }

    /// Runs the validator, if there is one, on `input`. Returns its message if it rejects `input`.
    pub fn find_validator_rejection(&self, input: &[u8]) -> Result<Option<String>> {
        match &self.validator {
            Some(validator) => validator.find_rejection(input),
            None => Ok(None),
        }
    }

    /// Returns a warning for each constraint that was not parsed, and so is not enforced, and one if `plan`
    /// lacks a limit on a sum. Returns none if there is a validator, which is assumed to enforce every
    /// constraint.
    pub fn list_unparsed_warnings(&self, plan: Option<&SamplingPlan>) -> Vec<String> {
        match (&self.spec, &self.validator) {
            (Some(spec), None) => spec.format_warnings(plan),
            _ => Vec::new(),
        }
    }

    /// Concatenates the warnings about unparsed constraints, with a newline before each.
    pub fn format_unparsed_warnings(&self, plan: Option<&SamplingPlan>) -> String {
        self.list_unparsed_warnings(plan).iter().map(|warning| format!("\n{warning}")).collect()
    }

    /// Returns a digest that changes whenever the constraints or the validator do.
    pub fn compute_digest(&self) -> String {
        let spec_digest = self.spec.as_ref().map(InputSpec::compute_digest).unwrap_or_default();
        spec_digest + self.validator.as_ref().map_or("", |validator| &validator.digest)
    }
}

/// Fails if `validator` rejects a sample of `problem` that is not a generated counterexample.
fn validate_samples(problem: &Problem, validator: &InputValidator) -> Result<()> {
    for sample in store::list_samples(problem)?.samples {
        if sample.is_counterexample() || sample.find_defect().is_some() {
            continue;
        }
        if let Some(rejection) = validator.find_rejection(&files::read_bytes(&sample.input)?)? {
            bail!("{} should be valid, but {rejection}", files::display_path(&sample.input));
        }
    }
    Ok(())
}

//! Maintains the failing inputs that `probe` and `stress` saved.
//!
//! When the constraints, the validator or the reference change, each counterexample is validated
//! again. An invalid one moves from `samples/` or `inputs/` to the same relative path in
//! `set-aside/`, and moves back if it becomes valid.
//!
//! Invariant: nothing is deleted, so a mistake in the constraints or the reference loses no input.

use super::input_checks::InputChecks;
use crate::constraints::{Validity, CONSTRAINTS_FILE};
use crate::grading::normalized_file::NormalizedFile;
use crate::grading::{Grader, Verdict};
use crate::process::{Limits, Program};
use crate::toolchain::tools;
use crate::util::diagnostics::emit_note;
use crate::util::files;
use crate::workspace::test_cases::store::{self, TestCase};
use crate::workspace::tools::ToolRole;
use crate::workspace::Problem;
use anyhow::Result;
use std::ffi::OsString;
use std::fs;
use std::time::Duration;

/// If the reference takes longer than this on a counterexample, the stored answer is kept.
const REFERENCE_TIMEOUT: Duration = Duration::from_secs(5);

/// Saves `input` under `target/`, where no command runs it, replacing the previous such input of `problem`.
/// Returns a message that names the file.
pub fn save_to_target_directory(problem: &Problem, input: &[u8]) -> Result<String> {
    let directory = problem.workspace.target_directory.join("judge/large");
    let path = directory.join(format!("{}.in", problem.name));
    files::write_atomically(&path, input)?;
    Ok(format!("the input is kept as {}", files::display_path(&path)))
}

/// Sets aside or restores the counterexamples of `problem` if its constraints, its tools or the build of
/// `judge` have changed. This is [`revalidate_with_reference`] with the problem's own reference.
pub fn revalidate_counterexamples(problem: &Problem) -> Result<()> {
    revalidate_with_reference(problem, None)
}

/// Sets aside each counterexample of `problem` whose input may be invalid or whose answer the reference
/// contradicts, and restores each that is valid again. Does nothing if the constraints or the validator
/// fail to load, or if they, the tools and `judge` are unchanged. A `reference_override` replaces the
/// problem's reference and forces the check, because its changes cannot be detected.
pub fn revalidate_with_reference(
    problem: &Problem,
    reference_override: Option<&Program>,
) -> Result<()> {
    let mut counterexamples = store::list_counterexamples(problem)?;
    if counterexamples.is_empty() {
        return Ok(());
    }
    let cache = &problem.workspace.cache;
    let digest = compute_oracle_digest(problem);
    // This entry survives an upgrade of `judge`, so its key must not change.
    let state_key = format!("findings.{}", problem.name);
    // This one does not, because another build may parse the same constraints differently.
    let validation_key = format!("counterexample-validation.{}", problem.name);
    let has_changed =
        reference_override.is_some() || !cache.state().has_digest(&state_key, &digest);
    if !has_changed && cache.has_digest(&validation_key, &digest) {
        return Ok(());
    }
    // Errors in the constraints or the reference are reported by the commands that require them.
    let Ok(checks) = InputChecks::from_problem(problem) else { return Ok(()) };
    let mut reference = reference_override.cloned();
    if !has_changed {
        // After an upgrade, only validate the active inputs: the reference that last checked the
        // answers may have been an override.
        counterexamples.retain(|test_case| !test_case.is_set_aside());
    } else if reference.is_none() && counterexamples.iter().any(|case| case.answer.is_file()) {
        reference = tools::build_tool(problem, ToolRole::Reference).ok().flatten();
    }
    for counterexample in &counterexamples {
        let mut defect = find_input_defect(&checks, counterexample)?;
        if defect.is_none()
            && let Some(reference) = &reference
            && has_outdated_answer(problem, reference, counterexample)?
        {
            defect = Some("the reference now gives a different answer".to_owned());
        }
        if defect.is_some() != counterexample.is_set_aside() {
            move_and_report(problem, counterexample, defect)?;
        }
    }
    cache.state().record_digest(&state_key, &digest)?;
    cache.record_digest(&validation_key, &digest)
}

/// Returns a digest of what decides the validity of a counterexample of `problem`: the constraints,
/// `tools/`, the validator command and the files that it names.
fn compute_oracle_digest(problem: &Problem) -> String {
    let validator_command = problem.settings.validator.clone().unwrap_or_default();
    let mut relative_paths: Vec<OsString> = vec![CONSTRAINTS_FILE.into(), "tools".into()];
    if let Ok(validator) = Program::parse(&validator_command) {
        relative_paths.extend(validator.arguments);
    }
    let mut contents = Vec::new();
    for relative_path in relative_paths {
        for path in files::walk_files(&problem.directory.join(relative_path)).flatten() {
            contents.extend(fs::read(path).unwrap_or_default());
        }
    }
    files::compute_digest(&[validator_command.as_bytes(), &contents])
}

/// Returns why the input of `counterexample` is or may be invalid: it violates a constraint, the validator
/// rejects it, or an unparsed constraint is not enforced. A mismatch with the solution's input format is
/// not a defect.
fn find_input_defect(checks: &InputChecks, counterexample: &TestCase) -> Result<Option<String>> {
    let input = files::read_bytes(&counterexample.input)?;
    // `Malformed` is ignored: it only shows that the solution's `input!` is being edited.
    if let Some(spec) = &checks.spec
        && let Validity::Violation(violation) = spec.validate_input(&input)
    {
        return Ok(Some(format!("it {violation}")));
    }
    if let Some(rejection) = checks.find_validator_rejection(&input)? {
        return Ok(Some(rejection));
    }
    let warnings = checks.list_unparsed_warnings(None);
    Ok(warnings.first().map(|warning| format!("it may violate a constraint\n{warning}")))
}

/// Whether `counterexample` has a stored answer that the output of `reference` does not match. It is false
/// if `reference` crashes or exceeds [`REFERENCE_TIMEOUT`].
fn has_outdated_answer(
    problem: &Problem,
    reference: &Program,
    counterexample: &TestCase,
) -> Result<bool> {
    let TestCase { input, answer, .. } = counterexample;
    if !answer.is_file() {
        return Ok(false);
    }
    let limits = Limits { time: REFERENCE_TIMEOUT, ..Limits::HELPER };
    let run = reference.run(NormalizedFile::from_path(input)?.path(), limits)?;
    let grader = Grader::new(problem, &problem.load_profile()?)?;
    Ok(grader.grade_run(run, input, answer)?.verdict == Verdict::WrongAnswer)
}

/// Moves `counterexample` into or out of `set-aside/`, and emits a note that gives its `defect`.
fn move_and_report(
    problem: &Problem,
    counterexample: &TestCase,
    defect: Option<String>,
) -> Result<()> {
    let new_path = files::display_path(&store::move_counterexample(problem, counterexample)?);
    let old_path = files::display_path(&counterexample.input);
    match defect {
        Some(defect) => emit_note(format_args!("{old_path} is set aside as {new_path}: {defect}")),
        None => emit_note(format_args!("{old_path} is valid again, and is restored as {new_path}")),
    }
    Ok(())
}

//! Runs a solution on one input under the problem's limits, and validates its output.
//!
//! The output goes to the interactor or the checker if the problem has one, and otherwise to the
//! built-in comparator. A multi-pass problem repeats this for as long as its Kattis output
//! validator writes `nextpass.in`; the result is that of the last pass.

use super::checker::{Checker, CheckerFiles, CheckerResult};
use super::compare::Comparator;
use super::interactor::{run_interaction, Interaction};
use super::normalized_file::NormalizedFile;
use super::verdict::{TestResult, Verdict};
use crate::process::{Limits, NamedFiles, Program, RunResult, Termination};
use crate::util::files;
use crate::util::text::{format_section, ExcerptSize};
use crate::workspace::test_cases::normalize;
use crate::workspace::test_cases::store::{self, TestCase};
use crate::workspace::tools::ToolRole;
use crate::workspace::{CompareMode, JudgeProfile, Problem, ProblemStyle};
use anyhow::{bail, Result};
use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// An output validator that requests more passes than this is assumed never to finish.
const MAX_PASSES: usize = 100;

/// The limits and the output validation of one problem.
#[derive(Clone)]
pub struct Grader {
    pub limits: Limits,
    comparator: Comparator,
    named_files: NamedFiles,
    checker: Option<Arc<Checker>>,
    pub(super) interactor: Option<Arc<Checker>>,
    /// The sample that is used to detect whether the checker reads the answer file.
    first_sample: Option<TestCase>,
    /// The cached result of [`Self::can_check_without_answer`].
    checker_ignores_answer: OnceLock<bool>,
}

impl Grader {
    /// Creates the grader for `problem` on the judge `profile`, building its checker and interactor.
    pub fn new(problem: &Problem, profile: &JudgeProfile) -> Result<Self> {
        let settings = &problem.settings;
        let mut first_sample = None;
        if settings.checker.is_some() {
            let samples = store::list_samples(problem)?.samples;
            first_sample = samples.into_iter().find(|sample| sample.find_defect().is_none());
        }
        let build_checker = |role: ToolRole, command: &Option<String>| match command {
            Some(command) => Checker::new(problem, role, command).map(Arc::new).map(Some),
            None => Ok(None),
        };
        let to_file_name = |setting: &str| (!setting.is_empty()).then(|| setting.to_owned());
        Ok(Self {
            limits: profile.get_limits(settings),
            comparator: create_comparator(problem, profile),
            named_files: NamedFiles {
                input: to_file_name(&settings.input_file),
                output: to_file_name(&settings.output_file),
            },
            checker: build_checker(ToolRole::Checker, &settings.checker)?,
            interactor: build_checker(ToolRole::Interactor, &settings.interactor)?,
            first_sample,
            checker_ignores_answer: OnceLock::new(),
        })
    }

    /// Runs `solution` on a stored `test_case`, and grades it against the answer if there is one.
    pub fn grade_test_case(&self, solution: &Program, test_case: &TestCase) -> Result<TestResult> {
        if test_case.is_input_only {
            self.grade_without_answer(solution, &test_case.input)
        } else {
            self.grade_input(solution, &test_case.input, &test_case.answer)
        }
    }

    /// Runs `solution` on `input` and grades it against `answer`. A missing `answer` counts as empty.
    pub fn grade_input(
        &self,
        solution: &Program,
        input: &Path,
        answer: &Path,
    ) -> Result<TestResult> {
        let empty_file = files::create_temp_file(b"")?;
        let answer = if answer.exists() { answer } else { empty_file.path() };
        let checker_files = CheckerFiles::new()?;
        let first_result = self.run_pass(solution, input, answer, &checker_files)?;
        self.run_remaining_passes(first_result, solution, answer, &checker_files)
    }

    /// Runs `solution` on an `input` that has no answer file.
    ///
    /// The verdict is `Ran` or a failure. An interactor, or a checker that ignores the answer file,
    /// can still reject the output.
    pub fn grade_without_answer(&self, solution: &Program, input: &Path) -> Result<TestResult> {
        let empty_file = files::create_temp_file(b"")?;
        let answer = empty_file.path();
        let normalized_input = NormalizedFile::from_path(input)?;
        let input = normalized_input.path();
        let checker_files = CheckerFiles::new()?;
        let mut result;
        if self.interactor.is_some() {
            result = self.run_pass(solution, input, answer, &checker_files)?;
        } else {
            result = self.run_solution(solution, input)?;
            if result.verdict == Verdict::Ran
                && self.can_check_without_answer(input, &result.run.output)?
            {
                result = self.validate_output(result.run, input, answer, &checker_files)?;
            }
        }
        result = self.run_remaining_passes(result, solution, answer, &checker_files)?;
        if result.verdict == Verdict::Accepted {
            result.verdict = Verdict::Ran;
        }
        Ok(result)
    }

    /// Grades a `run` that has already finished on `input` against `answer`. If its process failed,
    /// that decides the verdict; otherwise the checker or the comparator does.
    pub fn grade_run(&self, run: RunResult, input: &Path, answer: &Path) -> Result<TestResult> {
        self.validate_output(run, input, answer, &CheckerFiles::new()?)
    }

    /// Runs `solution` on `input` without validating its output.
    ///
    /// The verdict is `WrongAnswer` only if the problem's `output-file` was not written.
    pub fn run_solution(&self, solution: &Program, input: &Path) -> Result<TestResult> {
        let program = Program { files: self.named_files.clone(), ..solution.clone() };
        let run = program.run(NormalizedFile::from_path(input)?.path(), self.limits)?;
        if let Some(file_name) = &self.named_files.output
            && run.termination == Termination::Success
            && !run.used_answer_file
        {
            let rejection = CheckerResult::rejected(format!("it did not write {file_name}"));
            return Ok(TestResult::new(run, Some(rejection)));
        }
        Ok(TestResult::new(run, None).with_timeout_hint(solution))
    }

    /// Whether the problem has a checker that works without an answer file.
    ///
    /// The first call tests the checker on the first sample or, if there is none, on `input` and
    /// `output`. Later calls return the cached result.
    pub fn can_check_without_answer(&self, input: &Path, output: &[u8]) -> Result<bool> {
        let Some(checker) = &self.checker else { return Ok(false) };
        if let Some(&ignores_answer) = self.checker_ignores_answer.get() {
            return Ok(ignores_answer);
        }
        let ignores_answer = match &self.first_sample {
            Some(sample) => {
                checker.ignores_answer(&sample.input, &files::read_bytes(&sample.answer)?)?
            }
            None => checker.ignores_answer(input, output)?,
        };
        Ok(*self.checker_ignores_answer.get_or_init(|| ignores_answer))
    }

    /// Whether the checker has been used on inputs that have no answer file.
    pub fn has_checked_without_answer(&self) -> bool {
        self.checker_ignores_answer.get() == Some(&true)
    }

    /// Whether the problem sets `compare = "none"`, so that outputs are displayed but not compared.
    pub fn is_comparison_disabled(&self) -> bool {
        self.comparator.mode == CompareMode::None
    }

    /// Runs each further pass that a Kattis output validator requests after the pass that gave
    /// `result`. Returns the first failure, or else the result of the last pass. Reaching
    /// `MAX_PASSES` is an error.
    fn run_remaining_passes(
        &self,
        mut result: TestResult,
        solution: &Program,
        answer: &Path,
        checker_files: &CheckerFiles,
    ) -> Result<TestResult> {
        for pass_number in 2..=MAX_PASSES {
            if result.verdict.is_failure() {
                return Ok(result);
            }
            let Some(input) = checker_files.take_next_pass_input()? else { return Ok(result) };
            let input_file = files::create_temp_file(&input)?;
            result = self.run_pass(solution, input_file.path(), answer, checker_files)?;
            if result.verdict.is_failure() {
                result.detail.insert_str(0, &format!("in pass {pass_number}, "));
            }
        }
        bail!("the validator failed: it requests more than {MAX_PASSES} passes")
    }

    /// Runs `solution` once on `input`, interactively if the problem has an interactor, and grades it.
    fn run_pass(
        &self,
        solution: &Program,
        input: &Path,
        answer: &Path,
        checker_files: &CheckerFiles,
    ) -> Result<TestResult> {
        if let Some(interactor) = &self.interactor {
            return self.run_interactive_pass(solution, interactor, input, answer, checker_files);
        }
        let result = self.run_solution(solution, input)?;
        if result.verdict != Verdict::Ran {
            return Ok(result);
        }
        self.validate_output(result.run, input, answer, checker_files)
    }

    /// Runs `solution` against `interactor`. Unless that rejects it, the problem's checker, if
    /// there is one, validates the interactor's output file, and its rejection or score replaces
    /// the interactor's result.
    fn run_interactive_pass(
        &self,
        solution: &Program,
        interactor: &Checker,
        input: &Path,
        answer: &Path,
        checker_files: &CheckerFiles,
    ) -> Result<TestResult> {
        let normalized_input = NormalizedFile::from_path(input)?;
        let normalized_answer = NormalizedFile::from_path(answer)?;
        let Interaction { run, mut interactor_result, log } = run_interaction(
            solution,
            self.limits,
            interactor,
            checker_files,
            normalized_input.path(),
            normalized_answer.path(),
        )?;
        if let Some(checker) = &self.checker
            && interactor_result.as_ref().is_some_and(|result| !result.is_rejection())
        {
            let output = files::read_bytes(&checker_files.output_path())?;
            let checker_result =
                checker.check_output(&CheckerFiles::new()?, input, &output, answer)?;
            // A plain acceptance has no detail, and must not discard the interactor's points.
            if !checker_result.detail.is_empty() {
                interactor_result = Some(checker_result);
            }
        }
        let result = TestResult { interaction_log: log, ..TestResult::new(run, interactor_result) };
        Ok(result.with_timeout_hint(solution))
    }

    /// Grades the output of `run` with the checker or the comparator, unless the process failed.
    /// With `compare = "none"` and no checker, the verdict is `Ran` and the detail displays both
    /// outputs.
    fn validate_output(
        &self,
        run: RunResult,
        input: &Path,
        answer: &Path,
        checker_files: &CheckerFiles,
    ) -> Result<TestResult> {
        if run.termination != Termination::Success {
            return Ok(TestResult::new(run, None));
        }
        if let Some(checker) = &self.checker {
            let result = checker.check_against_answer(checker_files, input, &run.output, answer)?;
            return Ok(TestResult::new(run, Some(result)));
        }
        let expected = files::read_bytes(answer)?;
        if self.is_comparison_disabled() {
            let detail = format_section("expected", &expected, ExcerptSize::DEFAULT)
                + &format_section("actual", &run.output, ExcerptSize::DEFAULT);
            return Ok(TestResult { detail, ..TestResult::new(run, None) });
        }
        // Stdout may have CRLF line endings, whereas the answer file holds the exact return value.
        let actual = if self.comparator.is_exact && !run.used_answer_file {
            normalize::normalize_line_endings(&run.output)
        } else {
            Cow::from(run.output.as_slice())
        };
        let result = match self.comparator.explain_difference(&expected, &actual) {
            Some(difference) => CheckerResult::rejected(difference),
            None => CheckerResult::accepted(),
        };
        Ok(TestResult::new(run, Some(result)))
    }
}

/// Creates the comparator from the settings of `problem`, with defaults from the judge `profile`.
fn create_comparator(problem: &Problem, profile: &JudgeProfile) -> Comparator {
    let settings = &problem.settings;
    let style = problem.detect_style();
    // A judge's leniency applies to printed text, not to a function's return value.
    let defaults =
        if matches!(style, ProblemStyle::Stdin) { profile } else { &JudgeProfile::default() };
    Comparator {
        float_tolerance: settings.float_tolerance,
        is_exact: style.has_exact_answers(),
        mode: settings.compare.or(defaults.compare).unwrap_or_default(),
        ignore_case: settings.ignore_case.unwrap_or(defaults.ignore_case),
    }
}

/// Returns the function that converts a correct output of `problem` to the contents of a `.out`
/// file. It is the exact-answer encoding for a function-style problem without a checker, and
/// otherwise a plain copy.
pub fn select_answer_encoder(problem: &Problem) -> fn(&[u8]) -> Vec<u8> {
    if problem.settings.checker.is_none()
        && matches!(problem.detect_style(), ProblemStyle::Function(_))
    {
        normalize::ExactAnswer::encode_for_storage
    } else {
        <[u8]>::to_vec
    }
}

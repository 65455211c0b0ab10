//! Grades an input with every build of one solution: the judge's build, the build with overflow
//! checks, and the JavaScript bundle if there is one.

use super::cached_result::CachedResult;
use super::context::BuildContext;
use super::overflow::{OverflowCheckGap, OverflowChecker};
use super::{Grader, TestResult};
use crate::process::Program;
use crate::toolchain::cargo::BuildMode;
use crate::util::threads;
use crate::workspace::test_cases::store::TestCase;
use anyhow::Result;
use std::path::Path;

/// Runs the JavaScript bundle of a solution, which must agree with the native build.
pub trait JavaScriptRunner: Sync {
    /// Grades the bundle on `input` against `answer`, or against the native output if that is `None`.
    fn grade_input(&self, input: &Path, answer: Option<&Path>) -> Result<TestResult>;
}

/// The builds of one solution, and the grader that judges their runs.
pub struct SolutionBuilds<'a> {
    pub context: &'a BuildContext<'a>,
    /// The context's grader, or a copy with other limits.
    pub grader: &'a Grader,
    /// The solution, built as the judge builds it.
    pub solution: Program,
    /// If present, it also runs each input that the native builds pass.
    pub javascript: Option<&'a dyn JavaScriptRunner>,
    overflow_checker: CachedResult<OverflowChecker<'a>>,
}

impl<'a> SolutionBuilds<'a> {
    /// Wraps `solution`, an existing judge build. The overflow checker is built on first use.
    pub fn new(context: &'a BuildContext<'a>, solution: Program) -> Result<Self> {
        let grader = context.get_grader()?;
        let overflow_checker = CachedResult::default();
        Ok(Self { context, grader, solution, javascript: None, overflow_checker })
    }

    /// Builds the solution with Cargo twice, concurrently: as the judge does, and with overflow checks.
    pub fn build(context: &'a BuildContext<'a>, grader: &'a Grader) -> Result<Self> {
        let judge_build = context.configure_judge_build(BuildMode::Release)?;
        let (solution, overflow_checker) = threads::run_concurrently(
            || judge_build.build_quietly(),
            || OverflowChecker::build(context, grader),
        );
        let overflow_checker = CachedResult::from(overflow_checker);
        Ok(Self { context, grader, solution: solution?, javascript: None, overflow_checker })
    }

    /// Returns the solution's build with overflow checks, building it if necessary.
    pub fn get_overflow_checker(&self) -> Result<&OverflowChecker<'a>> {
        self.overflow_checker.get_or_compute(|| OverflowChecker::build(self.context, self.grader))
    }

    /// Grades the solution on `test`: against its answer if it has one, and otherwise also with
    /// overflow checks. If that passes and there is a JavaScript bundle, returns the bundle's
    /// result instead.
    pub fn grade_test_case(&self, test: &TestCase) -> Result<TestResult> {
        if test.is_input_only {
            return self.grade_without_answer(&test.input);
        }
        let native_result = self.grader.grade_test_case(&self.solution, test)?;
        self.grade_javascript(native_result, &test.input, Some(&test.answer))
    }

    /// Grades the solution on `input`, which has no answer. No wrong answer can reveal an overflow
    /// there, so the build with overflow checks also runs. If both pass and there is a JavaScript
    /// bundle, returns the bundle's result instead.
    pub fn grade_without_answer(&self, input: &Path) -> Result<TestResult> {
        let checker = self.get_overflow_checker()?;
        let native_result = checker.grade_with_both_builds(&self.solution, input)?;
        self.grade_javascript(native_result, input, None)
    }

    /// Returns the reason why the runs so far may have missed an overflow, if there is one.
    pub fn find_overflow_check_gap(&self) -> Option<&OverflowCheckGap> {
        self.overflow_checker.get()?.gap()
    }

    /// Grades the JavaScript bundle on `input`. Returns `native_result` instead if that is a
    /// failure, or if there is no JavaScript bundle.
    fn grade_javascript(
        &self,
        native_result: TestResult,
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<TestResult> {
        match self.javascript {
            Some(runner) if !native_result.verdict.is_failure() => {
                runner.grade_input(input, answer)
            }
            _ => Ok(native_result),
        }
    }
}

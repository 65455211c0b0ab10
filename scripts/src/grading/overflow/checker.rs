//! Decides which panics of the build with overflow checks are reported to the user.

use super::intentional::IntentionalOverflows;
use super::panic::Panic;
use super::panic_format;
use super::runner::CheckedRunner;
use crate::grading::cached_result::CachedResult;
use crate::grading::context::BuildContext;
use crate::grading::{Grader, TestResult, Verdict};
use crate::process::Program;
use crate::util::diagnostics::emit_warning;
use anyhow::Result;
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::OnceLock;

/// Finds the panics and the unintentional overflows of one solution.
///
/// A parameter `solution` is the judge's build of that solution, which decides what samples pass.
pub struct OverflowChecker<'a> {
    /// Grades the judge's build.
    grader: &'a Grader,
    runner: CheckedRunner<'a>,
    /// Computed when an input first overflows.
    intentional_overflows: CachedResult<IntentionalOverflows>,
    /// The first reason why an input was not checked completely.
    gap: OnceLock<OverflowCheckGap>,
    /// The result of the panic-format self-test, which runs after the first crash.
    is_panic_format_known: OnceLock<bool>,
}

/// A reason why overflows may have been missed.
pub enum OverflowCheckGap {
    /// An intentional overflow at this source location stops the checked build.
    IntentionalOverflow(String),
    /// The compiler's panic messages cannot be parsed.
    UnknownPanicFormat,
}

impl Display for OverflowCheckGap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::IntentionalOverflow(location) => {
                write!(formatter, "overflows after {location} are unchecked")
            }
            Self::UnknownPanicFormat => formatter.write_str(
                "overflows are unchecked: this compiler's panic messages are not recognized",
            ),
        }
    }
}

impl<'a> OverflowChecker<'a> {
    /// Builds the solution of `context` with overflow checks. `grader` supplies the base limits.
    pub fn build(context: &'a BuildContext<'a>, grader: &'a Grader) -> Result<Self> {
        Ok(Self {
            grader,
            runner: CheckedRunner::build(context, grader)?,
            intentional_overflows: CachedResult::default(),
            gap: OnceLock::new(),
            is_panic_format_known: OnceLock::new(),
        })
    }

    /// The first reason why an input was not checked completely, if there has been one.
    pub fn gap(&self) -> Option<&OverflowCheckGap> {
        self.gap.get()
    }

    /// Runs the checked build once on `input`, without a backtrace. A crash in the result may be an
    /// intentional overflow. Once the intentional overflows are known, it runs the build in which
    /// they wrap.
    pub fn run(&self, input: &Path) -> Result<TestResult> {
        let intentional = self.intentional_overflows.get();
        self.runner.run(intentional.and_then(|overflows| overflows.wrapping_build.as_ref()), input)
    }

    /// Grades `solution` on `input`, which has no answer, and reruns `input` with overflow checks.
    /// A panic in that rerun makes the result a runtime error with the panic's location and
    /// message. The rerun is skipped if a limit was exceeded, and an intentional overflow is
    /// ignored.
    pub fn grade_with_both_builds(&self, solution: &Program, input: &Path) -> Result<TestResult> {
        let mut result = self.grader.grade_without_answer(solution, input)?;
        if !matches!(result.verdict, Verdict::Exceeded(_))
            && let Some(panic) = self.find_panic(solution, input)?
        {
            result.verdict = Verdict::RuntimeError;
            result.detail = panic.to_string();
            result.run.stderr.clear();
        }
        Ok(result)
    }

    /// Returns the unintentional overflow that `input` causes, if there is one.
    pub fn find_overflow(&self, solution: &Program, input: &Path) -> Result<Option<Panic>> {
        Ok(self.find_panic(solution, input)?.filter(Panic::is_overflow))
    }

    /// Runs the checked build on `input`, and returns its panic. The first overflow triggers a run
    /// of the samples, to find the intentional overflows. If the panic is one of those, or panic
    /// messages cannot be parsed, it records the gap and returns `None`.
    fn find_panic(&self, solution: &Program, input: &Path) -> Result<Option<Panic>> {
        if self.run(input)?.verdict != Verdict::RuntimeError || !self.check_panic_format() {
            return Ok(None);
        }
        let mut panic = self.runner.locate_panic(None, input)?;
        if !panic.as_ref().is_some_and(Panic::is_overflow) {
            return Ok(panic);
        }
        let intentional = self.intentional_overflows.get_or_compute(|| {
            IntentionalOverflows::from_samples(&self.runner, self.grader, solution)
        })?;
        if let Some(build) = &intentional.wrapping_build {
            panic = self.runner.locate_panic(Some(build), input)?;
        }
        if let Some(panic) = &panic
            && intentional.contains_panic(panic)
        {
            let location = panic.get_location().to_owned();
            self.gap.get_or_init(|| OverflowCheckGap::IntentionalOverflow(location));
            return Ok(None);
        }
        Ok(panic)
    }

    /// Returns whether the compiler's panic messages can be parsed, and warns once if they cannot.
    /// In that case any crash may be an intentional overflow, so none may be reported.
    fn check_panic_format(&self) -> bool {
        *self.is_panic_format_known.get_or_init(|| {
            let result = panic_format::run_self_test(self.runner.context.problem);
            if let Err(error) = &result {
                emit_warning(format_args!("{}\n{error:#}", OverflowCheckGap::UnknownPanicFormat));
                self.gap.get_or_init(|| OverflowCheckGap::UnknownPanicFormat);
            }
            result.is_ok()
        })
    }
}

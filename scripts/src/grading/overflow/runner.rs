//! Runs a build with overflow checks, and locates its panic in the user's source files.
//!
//! A parameter `build: Option<&SingleFileBuild>` selects the program: `None` is Cargo's build.

use super::linked_solution::{LinkedSolution, SingleFileBuild};
use super::panic::{Panic, PanicOutput};
use crate::grading::cached_result::CachedResult;
use crate::grading::context::BuildContext;
use crate::grading::{Grader, TestResult, Verdict};
use crate::process::{Limits, Program, MEGABYTE};
use crate::syntax::MappedSource;
use crate::toolchain::cargo::BuildMode;
use crate::util::files;
use crate::workspace::snippets;
use anyhow::Result;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

/// Runs the builds of one solution that have overflow checks.
pub struct CheckedRunner<'a> {
    pub context: &'a BuildContext<'a>,
    /// Its limits are relaxed to allow for the checks and for printing a backtrace.
    grader: Grader,
    cargo_program: Program,
    linked_solution: CachedResult<LinkedSolution<'a>>,
    /// The unoptimized equivalent of `cargo_program`. It holds `None` if that does not compile.
    unoptimized: OnceLock<Option<SingleFileBuild>>,
}

/// A panic, as one run with a backtrace reported it.
struct CapturedPanic {
    panic: Panic,
    /// Whether the panic has a location, and every frame inside that location has one too.
    is_location_exact: bool,
}

/// A line of a source file.
#[derive(Debug, PartialEq)]
struct SourceLine {
    file: PathBuf,
    line: String,
}

impl<'a> CheckedRunner<'a> {
    /// Builds the solution with Cargo and overflow checks. Its runs get relaxed limits of `grader`.
    pub fn build(context: &'a BuildContext<'a>, grader: &Grader) -> Result<Self> {
        let cargo_program =
            context.configure_judge_build(BuildMode::OverflowChecks)?.build_quietly()?;
        let mut grader = grader.clone();
        grader.limits = Limits {
            time: 3 * grader.limits.time,
            memory: 2 * grader.limits.memory + 256 * MEGABYTE,
            ..grader.limits.without_reservation_caps()
        };
        Ok(Self {
            context,
            grader,
            cargo_program,
            linked_solution: CachedResult::default(),
            unoptimized: OnceLock::new(),
        })
    }

    /// Returns the solution as a single file that can be rewritten and recompiled.
    pub fn get_linked_solution(&self) -> Result<&LinkedSolution<'a>> {
        self.linked_solution.get_or_compute(|| LinkedSolution::new(self.context))
    }

    /// Runs `build` on `input` without a backtrace. Its output is not checked, except by the
    /// problem's interactor.
    pub fn run(&self, build: Option<&SingleFileBuild>, input: &Path) -> Result<TestResult> {
        self.run_program(self.select_program(build), input)
    }

    /// Runs `build` on `input`, and returns its panic if it has one.
    ///
    /// The optimizer merges identical panic calls, such as those of two inlined `sum`s, and the merged
    /// call has no line in a backtrace. An unoptimized build then supplies the location.
    pub fn locate_panic(
        &self,
        build: Option<&SingleFileBuild>,
        input: &Path,
    ) -> Result<Option<Panic>> {
        let Some(CapturedPanic { panic, is_location_exact }) = self.capture_panic(build, input)?
        else {
            return Ok(None);
        };
        if !is_location_exact
            && panic.is_overflow()
            && let Some(unoptimized) = self.get_unoptimized_build(build)
            && let Some(rerun) = self.capture_panic(Some(unoptimized), input)?
            && rerun.panic.message == panic.message
            && rerun.panic.location.is_some()
        {
            return Ok(Some(rerun.panic));
        }
        Ok(Some(panic))
    }

    /// Returns the program of `build`, or Cargo's program if `build` is `None`.
    fn select_program<'b>(&'b self, build: Option<&'b SingleFileBuild>) -> &'b Program {
        build.map_or(&self.cargo_program, |build| &build.program)
    }

    /// Runs `program` on `input`, against the interactor if the problem has one.
    fn run_program(&self, program: &Program, input: &Path) -> Result<TestResult> {
        match self.context.problem.settings.interactor {
            Some(_) => self.grader.grade_without_answer(program, input),
            None => self.grader.run_solution(program, input),
        }
    }

    /// Returns the unoptimized equivalent of `build`, or `None` if it cannot be compiled.
    fn get_unoptimized_build<'b>(
        &'b self,
        build: Option<&'b SingleFileBuild>,
    ) -> Option<&'b SingleFileBuild> {
        let cell = build.map_or(&self.unoptimized, |build| &build.unoptimized);
        let unoptimized = cell.get_or_init(|| {
            let linked = self.get_linked_solution().ok()?;
            let source = build.map_or(&linked.source, |build| &build.source);
            linked.build_unoptimized(source.clone()).ok()
        });
        unoptimized.as_ref()
    }

    /// Runs `build` on `input` with a backtrace, and locates its panic at the innermost user frame.
    fn capture_panic(
        &self,
        build: Option<&SingleFileBuild>,
        input: &Path,
    ) -> Result<Option<CapturedPanic>> {
        let program = Program { backtrace: true, ..self.select_program(build).clone() };
        let result = self.run_program(&program, input)?;
        if result.verdict != Verdict::RuntimeError {
            return Ok(None);
        }
        let stderr = String::from_utf8_lossy(&result.run.stderr);
        let Some(output) = PanicOutput::parse(&stderr) else { return Ok(None) };

        let mut panic = Panic { location: None, message: output.message.to_owned() };
        let mut is_location_exact = false;
        let locations = std::iter::once(output.location).chain(output.frame_locations);
        for (index, location) in locations.enumerate() {
            let source_line = match build {
                Some(build) => resolve_bundle_location(&build.source, location),
                // A panic's own path is relative to Cargo's root, and a frame's to the current directory.
                None if index == 0 => resolve_location(&self.context.problem.cargo_root, location),
                None => resolve_location(Path::new(""), location),
            };
            if let Some(SourceLine { file, line }) = source_line
                && is_user_source(&file)
            {
                let file = dunce::canonicalize(&file).unwrap_or(file);
                panic.location = Some(format!("{}:{line}", files::display_path(&file)));
                is_location_exact = index <= output.contiguous_frame_count;
                break;
            }
        }
        Ok(Some(CapturedPanic { panic, is_location_exact }))
    }
}

/// Maps `location` in `bundle.rs` to the line that `source` took it from, with an absolute path.
/// Returns `None` if `location` is in another file.
fn resolve_bundle_location(source: &MappedSource, location: &str) -> Option<SourceLine> {
    let bundle_location = &location[location.rfind("bundle.rs:")?..];
    resolve_location(Path::new(""), &source.remap_locations(bundle_location, "bundle.rs"))
}

/// Parses `location`, whose path may be relative to `base_directory`, and makes the path absolute.
fn resolve_location(base_directory: &Path, location: &str) -> Option<SourceLine> {
    let SourceLine { file, line } = parse_location(location)?;
    Some(SourceLine { file: path::absolute(base_directory.join(file)).ok()?, line })
}

/// Parses `FILE:LINE:COLUMN` or `FILE:LINE`, where `FILE` ends with `.rs`.
fn parse_location(location: &str) -> Option<SourceLine> {
    let (stem, numbers) = location.split_once(".rs:")?;
    let line = numbers.split(':').next()?;
    Some(SourceLine { file: format!("{stem}.rs").into(), line: line.to_owned() })
}

/// Whether `file` is readable and belongs to neither the standard library, a registry nor a snippet.
fn is_user_source(file: &Path) -> bool {
    let is_external = file.iter().any(|component| component == "rustlib")
        || file.ancestors().any(|directory| directory.ends_with("registry/src"));
    !is_external && files::read_source(file).is_ok_and(|text| !text.starts_with(snippets::HEADER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn location_may_have_drive_letter_and_omit_column() {
        for (location, file, line) in
            [(r"C:\a\main.rs:12:5", r"C:\a\main.rs", "12"), ("./a.rs:7", "./a.rs", "7")]
        {
            let expected = SourceLine { file: file.into(), line: line.to_owned() };
            assert_eq!(parse_location(location), Some(expected));
        }
    }

    #[test]
    fn shared_library_is_not_a_source_location() {
        assert_eq!(parse_location("libc.so.6"), None);
    }
}

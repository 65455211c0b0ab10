//! Finds the overflows that are intentional: those that occur on samples which the solution passes.

use super::linked_solution::SingleFileBuild;
use super::panic::{Panic, PanicOutput};
use super::runner::CheckedRunner;
use super::wrapping;
use crate::grading::{Grader, Verdict};
use crate::process::Program;
use crate::syntax::MappedSource;
use crate::util::cancellation;
use crate::workspace::test_cases::store;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The maximum number of operations that are rewritten to wrap. Each costs one compilation.
const MAX_REWRITES: usize = 12;

/// The lines that overflow on accepted samples, and a build that tolerates them.
#[derive(Default)]
pub struct IntentionalOverflows {
    /// The `FILE:LINE` of each intentional overflow.
    locations: BTreeSet<String>,
    /// A checked build in which as many of those operations wrap as could be rewritten.
    pub wrapping_build: Option<SingleFileBuild>,
}

impl IntentionalOverflows {
    /// Collects the overflows of the samples on which `runner` panics, although `grader` accepts
    /// `solution`, the judge's build. It then tries to compile a build in which those operations
    /// wrap, and ignores a failure to do so.
    pub fn from_samples(
        runner: &CheckedRunner,
        grader: &Grader,
        solution: &Program,
    ) -> Result<Self> {
        let mut overflows = Self::default();
        let mut overflowing_inputs = Vec::new();
        for sample in store::list_samples(runner.context.problem)?.samples {
            if sample.find_defect().is_none()
                && runner.run(None, &sample.input)?.verdict == Verdict::RuntimeError
                && !grader.grade_test_case(solution, &sample)?.verdict.is_failure()
            {
                if let Some(panic) = runner.locate_panic(None, &sample.input)? {
                    overflows.locations.insert(panic.get_location().to_owned());
                }
                overflowing_inputs.push(sample.input);
            }
        }
        if !overflowing_inputs.is_empty() {
            // If the solution cannot be bundled or rewritten, the checker reports the resulting gap.
            let _ = overflows.rewrite_operations(runner, &overflowing_inputs);
            cancellation::check_cancelled()?;
        }
        Ok(overflows)
    }

    /// Whether `panic` is an overflow on a line that also overflows on an accepted sample.
    pub fn contains_panic(&self, panic: &Panic) -> bool {
        panic.is_overflow() && self.locations.contains(panic.get_location())
    }

    /// Rewrites one operation at a time to wrap, until no input in `inputs` overflows, and records
    /// each operation's location. After an error, `wrapping_build` is the last build that compiled.
    /// It stops rewriting after `MAX_REWRITES`, and skips an input whose operation cannot be
    /// rewritten.
    fn rewrite_operations(&mut self, runner: &CheckedRunner, inputs: &[PathBuf]) -> Result<()> {
        let linked = runner.get_linked_solution()?;
        let mut source = linked.source.clone();
        source.push_generated(wrapping::WRAPPING_MACRO);
        let mut build = &*self.wrapping_build.insert(linked.build_optimized(source)?);
        let mut rewrite_count = 0;
        for input in inputs {
            while let Some(panic) = runner.locate_panic(Some(build), input)? {
                self.locations.insert(panic.get_location().to_owned());
                if rewrite_count == MAX_REWRITES {
                    break;
                }
                let Some(source) = rewrite_overflow(runner, build, input, &panic)? else { break };
                rewrite_count += 1;
                build = self.wrapping_build.insert(linked.build_optimized(source)?);
            }
        }
        Ok(())
    }
}

/// Returns the source of `build`, rewritten so that the operation that causes `panic` on `input`
/// wraps. Returns `None` if that operation cannot be rewritten. It reruns `build` to get the
/// panic's column.
fn rewrite_overflow(
    runner: &CheckedRunner,
    build: &SingleFileBuild,
    input: &Path,
    panic: &Panic,
) -> Result<Option<MappedSource>> {
    let Some(operation) = panic.get_overflow_operation() else { return Ok(None) };
    let stderr = runner.run(Some(build), input)?.run.stderr;
    let offset = find_panic_offset(&build.source, &String::from_utf8_lossy(&stderr));
    Ok(offset.and_then(|offset| wrapping::rewrite_to_wrap(&build.source, offset, operation)))
}

/// Returns the byte offset in `source` of the panic in `stderr`, or `None` if the panic is outside
/// `source`, as in the standard library.
fn find_panic_offset(source: &MappedSource, stderr: &str) -> Option<usize> {
    let location = PanicOutput::parse(stderr)?.location;
    let mut numbers = location.strip_prefix("bundle.rs:")?.split(':');
    let line = numbers.next()?.parse().ok()?;
    let column = numbers.next()?.parse().ok()?;
    source.get_panic_offset(line, column)
}

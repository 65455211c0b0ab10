//! Compiles a solution as a single file with overflow checks, so that its source can be rewritten.

use crate::bundler::prune::{Layout, PruneLevel, PrunedSource};
use crate::grading::context::BuildContext;
use crate::process::Program;
use crate::syntax::MappedSource;
use crate::toolchain::{externs, Rustc, RustcOptions};
use anyhow::Result;
use std::sync::OnceLock;
use tempfile::TempDir;

/// The solution as a single source file, and the compiler options that enable overflow checks.
pub struct LinkedSolution<'a> {
    pub source: MappedSource,
    rustc: Rustc,
    rustc_options: RustcOptions<'a>,
}

/// An executable that a [`LinkedSolution`] compiled. Dropping it deletes the executable.
pub struct SingleFileBuild {
    pub program: Program,
    pub source: MappedSource,
    /// The unoptimized build of `source`, made on demand. It holds `None` if that does not compile.
    pub unoptimized: Box<OnceLock<Option<SingleFileBuild>>>,
    _directory: TempDir,
}

impl<'a> LinkedSolution<'a> {
    /// Prunes the linked source of `context`, and builds the judge's crates that it uses.
    pub fn new(context: &'a BuildContext<'a>) -> Result<Self> {
        let rustc = Rustc::find_default()?;
        let linked = context.get_linked_source()?;
        let mut rustc_options = RustcOptions::for_helper(context.problem);
        rustc_options.flags =
            vec!["-Coverflow-checks", "-Cdebug-assertions=no", "-Cdebuginfo=line-tables-only"];
        rustc_options.flags.extend(context.profile().flags.iter().map(String::as_str));
        rustc_options.externs = externs::build_extern_flags(
            context.problem.workspace,
            &rustc,
            &linked.supplied_crates,
        )?;
        let pruned = PrunedSource::new(linked, PruneLevel::KeepImpls)?.print_source(Layout::Spaces);
        let source = context.get_judge_buffering()?.apply_to_source(&pruned);
        Ok(Self { source, rustc, rustc_options })
    }

    /// Compiles `source`, which is `self.source` or a rewritten copy, with full optimization.
    pub fn build_optimized(&self, source: MappedSource) -> Result<SingleFileBuild> {
        self.build_with_flag(source, "-Copt-level=3")
    }

    /// Compiles `source`, which is `self.source` or a rewritten copy, without optimization.
    pub fn build_unoptimized(&self, source: MappedSource) -> Result<SingleFileBuild> {
        self.build_with_flag(source, "-Copt-level=0")
    }

    /// Compiles `source` in a temporary directory, with `flag` added to the compiler options.
    fn build_with_flag(&self, source: MappedSource, flag: &'a str) -> Result<SingleFileBuild> {
        let mut rustc_options = self.rustc_options.clone();
        rustc_options.flags.push(flag);
        let directory = rustc_options.workspace.cache.create_scratch_directory()?;
        let executable = self.rustc.compile(&source, &rustc_options, directory.path())?;
        Ok(SingleFileBuild {
            program: Program::from_solution_binary(executable, false),
            source,
            unoptimized: Box::default(),
            _directory: directory,
        })
    }
}

//! Compiles drafts as the judge does, and uses the compiler to decide whether pruning was correct.
//!
//! Pruning is correct if the pruned and the unpruned program have equivalent LLVM IR.

use super::draft::Draft;
use super::options::BundleOptions;
use crate::bundler::link::{self, LinkedSource};
use crate::bundler::prune::{stubs, PruneLevel, PrunedSource};
use crate::grading::cached_result::CachedResult;
use crate::grading::context::BuildContext;
use crate::syntax::MappedSource;
use crate::toolchain::cargo::{BuildMode, CargoBuild};
use crate::toolchain::llvm_ir::{self_test, Module};
use crate::toolchain::{externs, Rustc, RustcOptions, WarningPolicy};
use crate::util::error::{fail, Error};
use crate::util::threads;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The judge's compiler, or the closest one installed, configured for one linked source.
pub struct JudgeCompiler<'a> {
    context: &'a BuildContext<'a>,
    pub linked: &'a LinkedSource,
    pub rustc: Rustc,
    pub rustc_options: RustcOptions<'a>,
    unpruned_ir: CachedResult<Module>,
}

/// The result of comparing a pruned program with the unpruned one.
pub enum PruningCheck {
    Equivalent,
    /// The programs differ in the function with this name.
    Different(String),
    /// The IR of one program is unavailable. Unused library code may fail to compile, for example.
    Inconclusive,
    /// The compiler failed the self-test of the comparison.
    Unsupported,
}

impl<'a> JudgeCompiler<'a> {
    /// Selects the compiler and its options for `linked` in `edition`, and builds the judge's crates
    /// that `linked` uses.
    pub fn new(
        context: &'a BuildContext<'a>,
        options: &BundleOptions,
        linked: &'a LinkedSource,
        edition: &'a str,
    ) -> Result<Self> {
        let workspace = context.problem.workspace;
        let rustc = Rustc::for_judge(context.profile(), options.rustc_path)?;
        let mut flags = if options.debug {
            vec!["-g", "-Copt-level=0", "-Cdebug-assertions"]
        } else {
            vec!["-Copt-level=3"]
        };
        flags.extend(context.profile().flags.iter().map(String::as_str));
        let warnings =
            if options.deny_warnings { WarningPolicy::Deny } else { WarningPolicy::Show };
        let externs = externs::build_extern_flags(workspace, &rustc, &linked.supplied_crates)?;
        let rustc_options = RustcOptions { edition, flags, warnings, externs, workspace };
        Ok(Self { context, linked, rustc, rustc_options, unpruned_ir: CachedResult::default() })
    }

    /// Compiles `draft`, and returns the path of the executable, which is in `output_directory`.
    pub fn compile_draft(&self, draft: &Draft, output_directory: &Path) -> Result<PathBuf> {
        let name = &self.context.problem.name;
        self.rustc.compile_incrementally(&draft.source, name, &self.rustc_options, output_directory)
    }

    /// Whether this compiler passes the self-test that [`Self::check_pruning`] relies on: in small
    /// test programs, the LLVM IR comparison must ignore a removed unused function, and detect a
    /// change behind a vtable or the global allocator. The first call compiles those programs, and
    /// the result is cached per compiler.
    pub fn can_check_pruning(&self) -> bool {
        self_test::can_compare_programs(&self.rustc, self.rustc_options.workspace)
    }

    /// Whether this compiler passes both self-tests that [`Self::stub_unused_functions`] relies on:
    /// that of [`Self::can_check_pruning`], and that a test program's LLVM IR has its used
    /// functions at their source lines and omits its unused one. The results are cached per
    /// compiler.
    pub fn can_stub_functions(&self) -> bool {
        self.can_check_pruning()
            && self_test::can_locate_functions(&self.rustc, self.rustc_options.workspace)
    }

    /// Compiles `blanked_source`, a pruned program, and the unpruned program to LLVM IR, and
    /// compares them. The result is `Unsupported` if the compiler fails the self-test, and
    /// `Inconclusive` if either program does not compile.
    pub fn check_pruning(&self, blanked_source: &MappedSource) -> PruningCheck {
        if !self.can_check_pruning() {
            return PruningCheck::Unsupported;
        }
        let (unpruned_ir, pruned_ir) = threads::run_concurrently(
            || self.get_unpruned_ir(),
            || self.rustc.emit_ir(blanked_source, &self.rustc_options),
        );
        let (Ok(unpruned_ir), Ok(pruned_ir)) = (unpruned_ir, pruned_ir) else {
            return PruningCheck::Inconclusive;
        };
        match unpruned_ir.find_difference(&pruned_ir) {
            Some(function) => PruningCheck::Different(function),
            None => PruningCheck::Equivalent,
        }
    }

    /// Returns the linked source with a stub as the body of each library function that is never
    /// compiled. That is decided from the LLVM IR of two builds, with and without debug assertions;
    /// fails if either does not compile.
    pub fn stub_unused_functions(&self) -> Result<LinkedSource> {
        let Self { rustc, rustc_options, .. } = self;
        let pruned = PrunedSource::new(self.linked, PruneLevel::Reachable)?;
        let source = pruned.blank_dead_code();
        // The bundle must also work in a debug build, which may call other functions.
        let (release_ir, debug_ir) = threads::run_concurrently(
            || rustc.emit_ir_with_debug_info(&source, rustc_options, &["-Cdebug-assertions=no"]),
            || rustc.emit_ir_with_debug_info(&source, rustc_options, &["-Cdebug-assertions=yes"]),
        );
        let modules = [release_ir?, debug_ir?];
        let compiled = modules.iter().flat_map(Module::list_compiled_functions).collect();
        let cfg_set = self.context.profile().to_cfg_set();
        Ok(stubs::stub_uncompiled_functions(&pruned, &compiled, &cfg_set))
    }

    /// Succeeds if pruning caused `error`, the compile error of `draft`: that is, if the unpruned
    /// program compiles. Otherwise returns the error that the user must fix, which is an
    /// unsupported edition, code that cannot be bundled, or a compile error.
    pub fn require_pruning_as_cause(&self, draft: &Draft, error: &anyhow::Error) -> Result<()> {
        self.rustc.require_edition(self.rustc_options.edition)?;
        if draft.prune_level == PruneLevel::KeepAll || self.linked.modules.is_empty() {
            return Err(Error::from_anyhow(error).into());
        }
        let Err(unsupported_code) = link::reject_unsupported_code(&self.linked.source) else {
            return self.rustc.type_check(&self.linked.source, &self.rustc_options);
        };
        if self.get_unpruned_ir().is_ok() {
            return Ok(());
        }
        // If the crate compiles, the bundle lacks a name that the unsupported code defines.
        if self.can_compile_crate(draft) {
            fail!("{unsupported_code}\nwithout it, {error:#}");
        }
        Err(Error::from_anyhow(error).into())
    }

    /// Whether Cargo compiles the problem's crate with the judge's flags and the buffers of `draft`.
    fn can_compile_crate(&self, draft: &Draft) -> bool {
        CargoBuild::for_solution(self.context.problem, BuildMode::Release, &draft.io_buffering)
            .and_then(|build| build.with_judge_flags(self.context.profile()).build_quietly())
            .is_ok()
    }

    /// Returns the LLVM IR of the unpruned program. If that has code which cannot be bundled,
    /// returns the IR of the program that is pruned but keeps every impl. The result is cached.
    fn get_unpruned_ir(&self) -> Result<&Module> {
        self.unpruned_ir.get_or_compute(|| {
            if link::reject_unsupported_code(&self.linked.source).is_ok() {
                return self.rustc.emit_ir(&self.linked.source, &self.rustc_options);
            }
            let source = PrunedSource::new(self.linked, PruneLevel::KeepImpls)?.blank_dead_code();
            link::reject_unsupported_code(&source)?;
            self.rustc.emit_ir(&source, &self.rustc_options)
        })
    }
}

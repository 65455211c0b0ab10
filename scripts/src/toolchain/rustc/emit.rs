//! Compiles a source text to an executable, to LLVM IR or to MIR, or only type-checks it.
//!
//! Invariant: each function returns `Error::CheckFailed` if the source does not compile.

use super::compiler::Rustc;
use super::options::RustcOptions;
use crate::syntax::MappedSource;
use crate::toolchain::llvm_ir::Module;
use crate::util::diagnostics::{emit_diagnostic, Diagnostic};
use crate::util::files;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

/// Flags that emit one module and run no LLVM optimization. Even `#[inline(always)]` is not
/// applied, because the order of inlining depends on symbol hashes.
const UNOPTIMIZED_IR_FLAGS: &[&str] = &[
    "-Copt-level=0",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Cpasses=name-anon-globals",
];

impl Rustc {
    /// Compiles `source` to an executable in `directory`, emits its warnings, and returns its path.
    pub fn compile(
        &self,
        source: &MappedSource,
        options: &RustcOptions,
        directory: &Path,
    ) -> Result<PathBuf> {
        let compilation = self.invoke_checked(source, options, directory, "link")?;
        for line in compilation.format_message_lines(source) {
            emit_diagnostic(Diagnostic::CompilerOutput(line + "\n"));
        }
        Ok(compilation.output_path)
    }

    /// Compiles `source` using the incremental cache of `problem_name`, so that only changed code is
    /// recompiled. Moves the executable to `output_directory`, and returns its path.
    pub fn compile_incrementally(
        &self,
        source: &MappedSource,
        problem_name: &str,
        options: &RustcOptions,
        output_directory: &Path,
    ) -> Result<PathBuf> {
        let cache_lock = options.workspace.cache.lock_entry(&format!("bundle.{problem_name}"))?;
        let mut options = options.clone();
        options.flags.push("-Cincremental=incremental");
        let executable = output_directory.join("bundle.exe");
        fs::rename(self.compile(source, &options, &cache_lock.directory)?, &executable)?;
        Ok(executable)
    }

    /// Checks that `source` compiles, without generating code.
    pub fn type_check(&self, source: &MappedSource, options: &RustcOptions) -> Result<()> {
        let directory = options.workspace.cache.create_scratch_directory()?;
        self.invoke_checked(source, options, directory.path(), "metadata")?;
        Ok(())
    }

    /// Returns the unoptimized LLVM IR of `source`, with a release build's `cfg`s and no debug info.
    pub fn emit_ir(&self, source: &MappedSource, options: &RustcOptions) -> Result<Module> {
        let flags = [UNOPTIMIZED_IR_FLAGS, &["-Cdebug-assertions=no", "-Cdebuginfo=0"]].concat();
        Ok(Module::parse(&self.emit_text(source, options, &flags, "llvm-ir")?))
    }

    /// Returns the unoptimized LLVM IR of `source`, built with `extra_flags` and with the debug info
    /// that maps functions and calls to source lines.
    pub fn emit_ir_with_debug_info(
        &self,
        source: &MappedSource,
        options: &RustcOptions,
        extra_flags: &[&'static str],
    ) -> Result<Module> {
        let flags = [UNOPTIMIZED_IR_FLAGS, extra_flags, &["-Cdebuginfo=1"]].concat();
        Ok(Module::parse(&self.emit_text(source, options, &flags, "llvm-ir")?))
    }

    /// Returns the MIR of `source`, with no std function inlined.
    pub fn emit_mir(&self, source: &MappedSource, options: &RustcOptions) -> Result<String> {
        let flags = ["-Copt-level=0", "-Cdebug-assertions=no", "--cap-lints=allow"];
        self.emit_text(source, options, &flags, "mir")
    }

    /// Compiles `source` with `extra_flags`, and returns the contents of the textual output `emit_kind`.
    fn emit_text(
        &self,
        source: &MappedSource,
        options: &RustcOptions,
        extra_flags: &[&'static str],
        emit_kind: &str,
    ) -> Result<String> {
        let directory = options.workspace.cache.create_scratch_directory()?;
        let options = options.for_analysis(extra_flags);
        let compilation = self.invoke_checked(source, &options, directory.path(), emit_kind)?;
        Ok(String::from_utf8_lossy(&files::read_bytes(&compilation.output_path)?).into_owned())
    }
}

//! Compiles a single file with rustc and without Cargo, as a judge does.
//!
//! `compiler` selects the rustc, and `invocation` runs it once and parses its diagnostics. On top of
//! that, `emit` produces executables, LLVM IR and MIR, and `lints` reports warnings and errors.
//!
//! Invariant: an error message refers to the files from which the source was assembled.

mod compiler;
mod emit;
mod invocation;
mod lints;
mod options;

pub use compiler::Rustc;
pub use lints::{LintReport, MsrvWarning};
pub use options::{RustcOptions, WarningPolicy};

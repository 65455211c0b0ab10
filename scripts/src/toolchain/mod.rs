//! Runs Cargo, rustc and rustup.
//!
//! - `cargo` builds a crate as its user edits it, and `fingerprint` verifies that the result is not
//!   stale. `tools` builds a problem's generator, reference or checker in the same manner.
//! - `rustc` compiles a single file as a judge does, against the crates that `externs` builds.
//!   `llvm_ir` parses and compares the IR that it emits.

pub mod cargo;
pub mod externs;
mod fingerprint;
pub mod llvm_ir;
mod rustc;
pub mod rustup;
pub mod tools;
mod version;

pub use rustc::{LintReport, MsrvWarning, Rustc, RustcOptions, WarningPolicy};

/// The name under which a single file is compiled, which appears in diagnostics and panic messages.
const SOURCE_FILE_NAME: &str = "bundle.rs";

//! The input and the output of the bundling pipelines.

use super::overridable_errors::ForceMode;
use crate::grading::suite::TestSuite;
use anyhow::Result;
use std::path::Path;

/// How to build a bundle, and which checks to run on it.
pub struct BundleOptions<'a> {
    /// The compiler to use instead of the one that the judge profile selects.
    pub rustc_path: Option<&'a Path>,
    pub library_format: LibraryFormat,
    /// If false, a Rust bundle is not compiled, and no bundle is tested.
    pub verify: bool,
    /// Compile with overflow checks and backtraces.
    pub debug: bool,
    pub deny_warnings: bool,
    pub force_mode: ForceMode,
    /// The tests to run. With `None`, the bundle is only compiled.
    pub test_suite: Option<TestSuite<'a>>,
    pub early_delivery: Option<&'a dyn EarlyDelivery>,
}

/// Receives a bundle that has passed its tests, before the slower verify stage has checked it.
pub trait EarlyDelivery {
    /// Makes the unverified `bundle` available to the user.
    fn deliver_unverified(&self, bundle: &Bundle) -> Result<()>;

    /// Withdraws the bundle that was just delivered, because it behaves differently from its crate.
    fn withdraw_unverified(&self) -> Result<()>;
}

/// How library code appears in a bundle.
#[derive(Clone, Copy, PartialEq)]
pub enum LibraryFormat {
    /// All of the code, with its comments.
    Unpruned,
    /// Only reachable code. It is minified only if the judge's size limit requires that.
    Pruned,
    /// Only reachable code, without optional whitespace.
    Minified,
}

/// A single source file that is ready to submit.
#[derive(Clone)]
pub struct Bundle {
    pub text: String,
    /// The clauses of the summary line, which state what was and what was not checked.
    pub summary: Vec<String>,
}

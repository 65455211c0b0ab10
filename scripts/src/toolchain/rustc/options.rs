//! The settings of one rustc invocation.

use crate::workspace::{Problem, Workspace};

/// The edition, flags and dependencies with which to compile a file.
#[derive(Clone)]
pub struct RustcOptions<'a> {
    pub edition: &'a str,
    pub flags: Vec<&'a str>,
    pub warnings: WarningPolicy,
    /// The `--extern` and `-L` flags for the crates that the judge supplies.
    pub externs: Vec<String>,
    /// Its cache provides the build directories.
    pub workspace: &'a Workspace,
}

/// Whether compiler warnings are suppressed, displayed, or treated as errors.
#[derive(Clone, Copy, PartialEq)]
pub enum WarningPolicy {
    Hide,
    Show,
    Deny,
}

impl<'a> RustcOptions<'a> {
    /// Creates options for an optimized auxiliary program of `problem`, which is never submitted.
    pub fn for_helper(problem: &'a Problem) -> Self {
        Self {
            edition: problem.package.edition.as_str(),
            flags: vec!["-O"],
            warnings: WarningPolicy::Hide,
            externs: Vec::new(),
            workspace: problem.workspace,
        }
    }

    /// Returns a copy that hides warnings and appends `extra_flags`, for a build that is only analyzed.
    pub(super) fn for_analysis(&self, extra_flags: &[&'a str]) -> Self {
        let flags = [&self.flags, extra_flags].concat();
        Self { flags, warnings: WarningPolicy::Hide, ..self.clone() }
    }
}

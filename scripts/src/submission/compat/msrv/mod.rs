//! The MSRV check: finds uses of Rust that is newer than the judge's, without the judge's compiler.
//!
//! The input is a bundle that builds with a newer compiler. The output is the first use that the
//! judge's version lacks, and the checks that could not run.
//!
//! | module | finds | by |
//! | --- | --- | --- |
//! | `clippy` | functions, methods, constants, types, const-stability | std's stability attributes |
//! | `syntax` | language features | token patterns |
//! | `items` | imports, modules, macros and the never type | tables, confirmed by the compiler |
//! | `impls` | trait implementations | a table, matched against MIR |
//!
//! Invariant: when a detector cannot decide, it reports nothing, and the summary never claims that
//! the judge's compiler accepted the bundle.

mod clippy;
mod impls;
mod items;
mod syntax;
#[cfg(test)]
mod tests;

use crate::syntax::{Cursor, MappedSource, Tokens};
use crate::toolchain::{Rustc, RustcOptions};
use anyhow::Result;

/// The minor version of the newest release that the tables cover. docs/workspace.md explains how
/// to raise it.
const NEWEST_KNOWN_MINOR: u32 = 100;

/// A use of a language or library feature.
pub struct FeatureUse {
    /// The byte offset in the bundle.
    pub offset: usize,
    pub description: String,
    /// The minor version that stabilized the feature; `None` if clippy's message names none.
    pub since_minor: Option<u32>,
}

/// The result of [`MsrvCheck::run`].
pub struct MsrvReport {
    /// The first use of a feature that the judge's compiler lacks.
    pub violation: Option<FeatureUse>,
    /// Phrases for the summary, each of which completes "not checked …".
    pub omitted_checks: Vec<String>,
}

/// The inputs of the MSRV check of one bundle.
pub struct MsrvCheck<'a> {
    pub source: &'a MappedSource,
    pub tokens: &'a Tokens<'a>,
    pub rustc: &'a Rustc,
    pub options: &'a RustcOptions<'a>,
    /// The minor version of the judge's compiler.
    pub judge_minor: u32,
}

impl MsrvCheck<'_> {
    /// Runs the syntax, clippy, item and impl detectors, and reports the first use that they find,
    /// in that order, of a feature newer than `judge_minor`. The report also notes if clippy could
    /// not run, or if `rustc` is newer than the tables.
    pub fn run(&self) -> Result<MsrvReport> {
        let mut omitted_checks = Vec::new();
        let mut uses: Vec<FeatureUse> = syntax::find_feature_uses(self.tokens)
            .filter(|found| found.since_minor > Some(self.judge_minor))
            .collect();
        match clippy::find_feature_uses(self)? {
            Some(library_uses) => uses.extend(library_uses),
            None => omitted_checks.push("by clippy, for newer calls".to_owned()),
        }
        uses.extend(items::find_feature_uses(self)?);
        uses.extend(impls::find_feature_uses(self)?);
        if parse_minor_version(&self.rustc.version) > Some(NEWEST_KNOWN_MINOR) {
            omitted_checks.push(format!("for language features after 1.{NEWEST_KNOWN_MINOR}"));
        }
        Ok(MsrvReport { violation: uses.into_iter().next(), omitted_checks })
    }

    /// Whether the bundle still type-checks with each token in `targets` replaced by `replacement`.
    fn builds_with_replacement(&self, targets: &[Cursor], replacement: &str) -> Result<bool> {
        let edits = targets.iter().map(|token| (token.byte_range(), replacement.to_owned()));
        let mut options = self.options.clone();
        // A lint that the source denies may fire on the replacement.
        options.flags.push("--cap-lints=allow");
        let errors = self
            .rustc
            .find_error_ranges(&self.source.with_replacements(edits.collect()), &options)?;
        Ok(errors.is_empty())
    }

    /// Whether the bundle itself defines every `name` that it uses: it builds with all of them renamed.
    fn is_locally_defined(&self, name: &str) -> Result<bool> {
        let occurrences: Vec<Cursor> = self.tokens.find_sequence(&[name]).collect();
        self.builds_with_replacement(&occurrences, &format!("{name}_renamed_by_judge"))
    }
}

/// Parses the minor number of a Rust `version`, such as 89 in `1.89.0`.
pub fn parse_minor_version(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}

//! Reports where rustc's and clippy's diagnostics point, using metadata-only builds.
//!
//! Every offset and range is in bytes of the source text. A compile error is a result, not an `Err`.

use super::compiler::Rustc;
use super::invocation::list_expansion_spans;
use super::options::RustcOptions;
use crate::syntax::MappedSource;
use crate::toolchain::SOURCE_FILE_NAME;
use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::fs;
use std::ops::Range;

/// The lints with which rustc reports a requested lint that it does not have.
const MISSING_LINT_WARNINGS: [&str; 2] = ["unknown_lints", "renamed_and_removed_lints"];
const MSRV_LINT: &str = "clippy::incompatible_msrv";

/// The result of [`Rustc::run_lints`].
pub struct LintReport {
    pub is_success: bool,
    /// False if this compiler lacks a requested lint, or has renamed it.
    pub has_all_lints: bool,
    /// Each warning's lint name and offset, repeated for each enclosing macro call.
    pub warnings: Vec<(String, usize)>,
    /// Each error's offset, repeated for each enclosing macro call.
    pub error_offsets: Vec<usize>,
}

/// A warning of `clippy::incompatible_msrv`.
pub struct MsrvWarning {
    pub bytes: Range<usize>,
    pub message: String,
}

impl Rustc {
    /// Checks `source` with only `lints` enabled. No attribute in `source` can silence them.
    pub fn run_lints(
        &self,
        source: &MappedSource,
        options: &RustcOptions,
        lints: &[&str],
    ) -> Result<LintReport> {
        let directory = options.workspace.cache.create_scratch_directory()?;
        let mut options = options.for_analysis(&["-Cdebug-assertions=no", "--cap-lints=allow"]);
        for lint in MISSING_LINT_WARNINGS.iter().chain(lints) {
            options.flags.extend(["--force-warn", lint]);
        }
        let compilation = self.invoke(source, &options, directory.path(), "metadata")?;
        let mut report = LintReport {
            is_success: compilation.is_success,
            has_all_lints: !compilation.diagnostics.iter().any(is_about_missing_lint),
            warnings: Vec::new(),
            error_offsets: Vec::new(),
        };
        for diagnostic in &compilation.diagnostics {
            let spans = list_expansion_spans(diagnostic);
            for span in spans.iter().filter(|span| span.file_name == SOURCE_FILE_NAME) {
                let offset = span.byte_start as usize;
                if diagnostic.level == DiagnosticLevel::Error {
                    report.error_offsets.push(offset);
                } else if let Some(lint) = get_diagnostic_code(diagnostic) {
                    report.warnings.push((lint.to_owned(), offset));
                }
            }
        }
        Ok(report)
    }

    /// Type-checks `source`, and returns the byte range that each error points at.
    pub fn find_error_ranges(
        &self,
        source: &MappedSource,
        options: &RustcOptions,
    ) -> Result<Vec<Range<usize>>> {
        let directory = options.workspace.cache.create_scratch_directory()?;
        let options = options.for_analysis(&[]);
        let diagnostics = self.invoke(source, &options, directory.path(), "metadata")?.diagnostics;
        let is_error = |diagnostic: &&Diagnostic| diagnostic.level == DiagnosticLevel::Error;
        Ok(diagnostics.iter().filter(is_error).filter_map(find_primary_range).collect())
    }

    /// Finds the uses of std items newer than `version`. Returns `None` if clippy is missing or fails.
    pub fn run_msrv_lint(
        &self,
        version: &str,
        source: &MappedSource,
        options: &RustcOptions,
    ) -> Result<Option<Vec<MsrvWarning>>> {
        let Some(path) = self.find_toolchain_binary("clippy-driver") else { return Ok(None) };
        let clippy = Self { path, ..self.clone() };
        let directory = options.workspace.cache.create_scratch_directory()?;
        fs::write(directory.path().join("clippy.toml"), format!("msrv = {version:?}"))?;
        // The cap overrides the source's `deny` and `forbid`, and `--force-warn` its `allow`.
        let options = options.for_analysis(&["--cap-lints=allow", "--force-warn", MSRV_LINT]);
        let diagnostics = match clippy.invoke(source, &options, directory.path(), "metadata") {
            Ok(compilation) if compilation.is_success => compilation.diagnostics,
            _ => return Ok(None),
        };
        let mut warnings = Vec::new();
        for diagnostic in diagnostics {
            if get_diagnostic_code(&diagnostic) == Some(MSRV_LINT)
                && let Some(bytes) = find_primary_range(&diagnostic)
            {
                warnings.push(MsrvWarning { bytes, message: diagnostic.message });
            }
        }
        Ok(Some(warnings))
    }
}

/// Returns the error code or the lint name of `diagnostic`, if it has one.
fn get_diagnostic_code(diagnostic: &Diagnostic) -> Option<&str> {
    Some(&diagnostic.code.as_ref()?.code)
}

/// Whether `diagnostic` reports that a lint named on the command line is unknown or renamed.
fn is_about_missing_lint(diagnostic: &Diagnostic) -> bool {
    let code = get_diagnostic_code(diagnostic).unwrap_or_default();
    // A diagnostic about the command line has no span.
    diagnostic.spans.is_empty() && (code == "E0602" || MISSING_LINT_WARNINGS.contains(&code))
}

/// Returns the byte range of the first primary span of `diagnostic` that is in the compiled file.
fn find_primary_range(diagnostic: &Diagnostic) -> Option<Range<usize>> {
    let mut spans = diagnostic.spans.iter();
    let span = spans.find(|span| span.is_primary && span.file_name == SOURCE_FILE_NAME)?;
    Some(span.byte_start as usize..span.byte_end as usize)
}

//! Runs rustc once on a source text, and parses and formats its JSON diagnostics.

use super::compiler::Rustc;
use super::options::{RustcOptions, WarningPolicy};
use crate::syntax::MappedSource;
use crate::toolchain::SOURCE_FILE_NAME;
use crate::util::error::fail;
use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, iter};

/// The result of one rustc process.
pub struct Compilation {
    /// The path of the emitted file, which exists only on success.
    pub output_path: PathBuf,
    pub is_success: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// The lines of stderr that are not JSON diagnostics.
    unstructured_stderr: String,
}

impl Rustc {
    /// Writes `source` to `directory` and compiles it there. `emit_kind` is a value of `--emit`.
    /// A compile error is reported in the result, not as `Err`.
    pub(super) fn invoke(
        &self,
        source: &MappedSource,
        options: &RustcOptions,
        directory: &Path,
        emit_kind: &str,
    ) -> Result<Compilation> {
        let output_path = directory.join("bundle.exe");
        fs::write(directory.join(SOURCE_FILE_NAME), &source.text)?;
        let mut command = Command::new(&self.path);
        self.pin_toolchain(&mut command);
        // A relative source path keeps `directory` out of diagnostics and of a submitted binary.
        command.current_dir(directory).env("CLIPPY_CONF_DIR", directory);
        command.args([SOURCE_FILE_NAME, "--edition", options.edition, "--emit", emit_kind]);
        command.args(["--error-format=json", "--json=diagnostic-short", "-o"]).arg(&output_path);
        command.args(&options.flags).args(&options.externs);
        command.args(match options.warnings {
            WarningPolicy::Hide => Some("-Awarnings"),
            WarningPolicy::Show => None,
            WarningPolicy::Deny => Some("-Dwarnings"),
        });
        // The `cargo judge` alias sets variables that describe this package, and no judge has them.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"CARGO_PKG_") {
                command.env_remove(name);
            }
        }
        let output =
            command.output().with_context(|| format!("cannot run {}", self.path.display()))?;
        Ok(Compilation::from_output(output_path, &output))
    }

    /// Compiles `source` in `directory` to the output `emit_kind`, and fails with the formatted
    /// diagnostics if it does not compile.
    pub(super) fn invoke_checked(
        &self,
        source: &MappedSource,
        options: &RustcOptions,
        directory: &Path,
        emit_kind: &str,
    ) -> Result<Compilation> {
        let compilation = self.invoke(source, options, directory, emit_kind)?;
        if compilation.is_success {
            return Ok(compilation);
        }
        let qualifier = match options.warnings {
            WarningPolicy::Deny => ", counting warnings as errors",
            WarningPolicy::Hide | WarningPolicy::Show => "",
        };
        let messages = compilation.format_message_lines(source).join("\n");
        fail!("it does not build with rustc {}{qualifier}\n{messages}", self.version)
    }
}

impl Compilation {
    /// Parses the `output` of a rustc process that was told to write `output_path`.
    fn from_output(output_path: PathBuf, output: &Output) -> Self {
        let mut diagnostics = Vec::new();
        let mut unstructured_stderr = String::new();
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            match serde_json::from_str(line) {
                Ok(diagnostic) => diagnostics.push(diagnostic),
                Err(_) => unstructured_stderr += &format!("{line}\n"),
            }
        }
        Self { output_path, is_success: output.status.success(), diagnostics, unstructured_stderr }
    }

    /// Returns the lines of the rendered diagnostics, with locations mapped to the origins of `source`.
    pub fn format_message_lines(&self, source: &MappedSource) -> Vec<String> {
        // Omits rustc's final count of errors, which has no span, no code and no notes.
        let is_informative = |diagnostic: &&Diagnostic| {
            !diagnostic.spans.is_empty()
                || diagnostic.code.is_some()
                || !diagnostic.children.is_empty()
        };
        let mut text: String =
            self.diagnostics.iter().filter(is_informative).filter_map(render_diagnostic).collect();
        if text.is_empty() && !self.is_success {
            text = self.diagnostics.iter().filter_map(render_diagnostic).collect();
            text += &self.unstructured_stderr;
        }
        source.remap_locations(&text, SOURCE_FILE_NAME).lines().map(str::to_owned).collect()
    }
}

/// Returns the primary span of `diagnostic`, then the span of each macro call that it was expanded
/// from, innermost first.
pub fn list_expansion_spans(diagnostic: &Diagnostic) -> Vec<&DiagnosticSpan> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span)).collect()
}

/// Returns rustc's rendering of `diagnostic`. One inside a macro also gets the location of the
/// outermost call, where the mistake usually is.
fn render_diagnostic(diagnostic: &Diagnostic) -> Option<String> {
    let mut text = diagnostic.rendered.clone()?;
    if let [primary, .., call] = list_expansion_spans(diagnostic)[..]
        && !(call.line_start..=call.line_end).contains(&primary.line_start)
    {
        let DiagnosticSpan { file_name, line_start, column_start, .. } = call;
        text += &format!("  in the macro called at {file_name}:{line_start}:{column_start}\n");
    }
    Some(text)
}

//! Runs inputs through a JavaScript bundle under Node.js.
//!
//! Only the problem's `main.rs` can parse every format that a sample may have. So the *recorder*, a
//! native build that logs its calls to `solution`, reads the input, and Node replays those calls.

use super::wasm;
use crate::grading::context::BuildContext;
use crate::grading::solution_builds::JavaScriptRunner;
use crate::grading::{self, Grader, TestResult, Verdict};
use crate::process::{Program, MEGABYTE};
use crate::syntax::{parse_file, MappedSource};
use crate::toolchain::{Rustc, RustcOptions};
use crate::util::files;
use crate::util::template::render_template;
use crate::workspace::config::signature::{find_solution_function, Signature};
use crate::workspace::JudgeProfile;
use anyhow::{bail, Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use tempfile::TempDir;

const MIN_NODE_VERSION: u32 = 20;
/// Added to the time limit, for Node's startup.
const NODE_TIME_OVERHEAD: Duration = Duration::from_secs(1);
/// Added to the memory limit, for Node's own heap.
const NODE_MEMORY_OVERHEAD: u64 = 128 * MEGABYTE;
const RECORDER_TEMPLATE: &str = include_str!("../../../templates/javascript/recorder.rs.txt");
const HARNESS_SOURCE: &str = include_str!("../../../templates/javascript/harness.js");

/// Grades one JavaScript bundle.
pub struct NodeRunner {
    /// The output of `node --version`.
    pub(super) version: String,
    pub(super) recorder: Program,
    pub(super) recorder_source: MappedSource,
    /// The Node command that replays a call log from stdin.
    harness: Program,
    /// The file that the recorder writes. The lock restricts it to one input at a time.
    call_log_path: Mutex<PathBuf>,
    grader: Grader,
    /// Converts the recorder's output to the contents of an answer file.
    encode_answer: fn(&[u8]) -> Vec<u8>,
    _directory: TempDir,
}

impl NodeRunner {
    /// Compiles the problem of `context` to JavaScript for the judge `profile`, and creates its runner.
    pub fn from_source(
        context: &BuildContext,
        profile: &JudgeProfile,
        rustc: &Rustc,
    ) -> Result<Self> {
        Self::new(context, &wasm::compile_to_javascript(context, profile, rustc)?, rustc)
    }

    /// Creates the runner of `bundle_text`: writes it and the harness to a scratch directory,
    /// compiles the recorder with `rustc`, and adds Node's overhead to the limits. Fails without
    /// `node`.
    pub fn new(context: &BuildContext, bundle_text: &str, rustc: &Rustc) -> Result<Self> {
        let problem = context.problem;
        let version = query_node_version()?;
        let signature = Signature::from_problem(problem)?;
        let directory = problem.workspace.cache.create_scratch_directory()?;
        let bundle_path = directory.path().join("bundle.js");
        let harness_path = directory.path().join("harness.cjs");
        let call_log_path = directory.path().join("calls.txt");
        files::write_atomically(&bundle_path, bundle_text.as_bytes())?;
        files::write_atomically(&harness_path, HARNESS_SOURCE.as_bytes())?;
        files::write_atomically(&call_log_path, b"")?;

        let recorder_source = generate_recorder_source(context, &signature, &call_log_path)?;
        let recorder_path = rustc.compile(
            &recorder_source,
            &RustcOptions::for_helper(problem),
            directory.path(),
        )?;
        let harness = Program::from_solution_binary("node", false)
            .with_arguments([harness_path, bundle_path])
            .with_arguments([signature.return_type.to_string()]);
        let mut grader = context.get_grader()?.clone();
        grader.limits.time += NODE_TIME_OVERHEAD;
        grader.limits.memory += NODE_MEMORY_OVERHEAD;
        Ok(Self {
            version,
            recorder: Program::from_solution_binary(recorder_path, false),
            recorder_source,
            harness,
            call_log_path: Mutex::new(call_log_path),
            grader,
            encode_answer: grading::select_answer_encoder(problem),
            _directory: directory,
        })
    }
}

impl JavaScriptRunner for NodeRunner {
    /// Runs the recorder on `input` and, unless that fails, replays its calls under Node and grades
    /// that output against `answer` or else the recorder's output. A failure under a Node older
    /// than `MIN_NODE_VERSION` is an error instead of a verdict.
    fn grade_input(&self, input: &Path, answer: Option<&Path>) -> Result<TestResult> {
        let call_log_path = self.call_log_path.lock().unwrap_or_else(PoisonError::into_inner);
        std::fs::write(&*call_log_path, "")?;
        let native_result = self.grader.run_solution(&self.recorder, input)?;
        if native_result.verdict.is_failure() {
            return Ok(native_result);
        }
        let native_answer =
            files::create_temp_file(&(self.encode_answer)(&native_result.run.output))?;
        let run = self.harness.run(&call_log_path, self.grader.limits)?;
        let mut result =
            self.grader.grade_run(run, input, answer.unwrap_or(native_answer.path()))?;
        if !result.verdict.is_failure() {
            if answer.is_none() {
                result.verdict = Verdict::Ran;
            }
            return Ok(result);
        }
        if is_unsupported_version(&self.version) {
            bail!(
                "it passes as Rust, but Node {} is too old to run it; install Node {MIN_NODE_VERSION} or later",
                self.version
            );
        }
        result.detail += match answer {
            Some(_) => "\nIt passes as Rust.",
            None => "\nThe expected output is that of the Rust build.",
        };
        result.detail += " Under Node, arguments are exact only up to 2^53, and usize has 32 bits.";
        // WebAssembly has no stderr, so the debug output comes from the native run.
        result.run.stderr.splice(..0, native_result.run.stderr);
        Ok(result)
    }
}

/// Returns the output of `node --version`. Fails with an installation command if `node` is missing.
fn query_node_version() -> Result<String> {
    let Ok(output) = Command::new("node").arg("--version").output() else {
        let install_command = match std::env::consts::OS {
            "windows" => "winget install OpenJS.NodeJS.LTS",
            "macos" => "brew install node",
            _ => "sudo apt install nodejs",
        };
        bail!("`node` is needed to run the samples; install it with `{install_command}`");
    };
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Whether `version`, such as `v18.19.0`, is known to be older than [`MIN_NODE_VERSION`].
fn is_unsupported_version(version: &str) -> bool {
    let major = version.trim_start_matches('v').split('.').next().unwrap_or_default();
    major.parse::<u32>().is_ok_and(|major| major < MIN_NODE_VERSION)
}

/// Returns the problem's linked source, in which `solution` starts by appending its arguments to
/// the file at `call_log_path`.
fn generate_recorder_source(
    context: &BuildContext,
    signature: &Signature,
    call_log_path: &Path,
) -> Result<MappedSource> {
    let source = wasm::prepare_linked_source(context)?.source;
    let file = parse_file(&source.text, &context.problem.name)?;
    let body_offset =
        find_solution_body_offset(&file).context("src/main.rs must declare `mod solution;`")?;
    let arguments = signature.format_parameters(|name, _| format!("&{name}"));
    let statement = format!("let _call = crate::judge_recorder::record(&[{arguments}]);");
    let mut source = source.with_replacements(vec![(body_offset..body_offset, statement)]);
    let path_literal = format!("{:?}", call_log_path.to_string_lossy());
    source.push_generated(&render_template(RECORDER_TEMPLATE, &[("path", &path_literal)]));
    Ok(source)
}

/// Returns the byte offset after the opening brace of the function `solution::solution` in `file`.
fn find_solution_body_offset(file: &syn::File) -> Option<usize> {
    file.items.iter().find_map(|item| match item {
        syn::Item::Mod(module) if module.ident == "solution" => {
            let (_, items) = module.content.as_ref()?;
            let braces = find_solution_function(items)?.block.brace_token;
            Some(braces.span.open().byte_range().end)
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_old_versions_are_unsupported() {
        let versions = ["v18.19.0", "v20.0.0", "unknown"];
        assert_eq!(versions.map(is_unsupported_version), [true, false, false]);
    }
}

//! Compiles a function-style problem to WebAssembly, with glue code that decodes the arguments of
//! `solution` and encodes its return value.

use super::wrapper;
use crate::bundler::link::{self, LinkedSource};
use crate::bundler::prune::{Layout, PruneLevel, PrunedSource};
use crate::grading::context::BuildContext;
use crate::syntax::{MappedSource, Tokens};
use crate::toolchain::{Rustc, RustcOptions};
use crate::util::files;
use crate::util::template::render_template;
use crate::workspace::config::signature::{Signature, Type};
use crate::workspace::JudgeProfile;
use anyhow::{ensure, Context, Result};

const TARGET: &str = "wasm32-unknown-unknown";
/// The fastest level is first. The others are tried only to meet the judge's size limit.
const OPTIMIZATION_FLAGS: [&str; 3] = ["-Copt-level=3", "-Copt-level=s", "-Copt-level=z"];
const WASM_FLAGS: [&str; 8] = [
    "--target",
    TARGET,
    "--crate-type=cdylib",
    "-Clto",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Cstrip=symbols",
    // The stack for local variables that have addresses. Only the part in use consumes memory.
    "-Clink-arg=-zstack-size=268435456",
];
const GLUE_TEMPLATE: &str = include_str!("../../../templates/javascript/glue.rs.txt");

/// Compiles the problem of `context` with `rustc`, and returns the text of its JavaScript bundle.
///
/// The result is the fastest build within the size limit of `profile`, or else the smallest build.
/// Fails if the problem is not function-style, or if `rustc` lacks the WebAssembly target.
pub fn compile_to_javascript(
    context: &BuildContext,
    profile: &JudgeProfile,
    rustc: &Rustc,
) -> Result<String> {
    let problem = context.problem;
    let signature = Signature::from_function_problem(problem)
        .context("JavaScript needs a function-style problem")?;
    ensure!(
        rustc.has_target(TARGET),
        "rustc {} has no {TARGET} target; install it with `rustup target add {TARGET}`",
        rustc.version
    );
    let mut linked = prepare_linked_source(context)?;
    let format_argument = |parameter_type: Option<&Type>| match parameter_type {
        Some(parameter_type) => format!("<{parameter_type}>::decode()"),
        None => "Wire::decode()".to_owned(),
    };
    let call = signature.format_call("super::solution::solution", format_argument);
    linked.source.push_generated(&render_template(GLUE_TEMPLATE, &[("call", &call)]));

    let directory = problem.workspace.cache.create_scratch_directory()?;
    let mut text = String::new();
    for optimization_flag in OPTIMIZATION_FLAGS {
        let mut rustc_options = RustcOptions::for_helper(problem);
        rustc_options.flags = vec![optimization_flag];
        rustc_options.flags.extend(WASM_FLAGS);
        let module_path = rustc.compile(&linked.source, &rustc_options, directory.path())?;
        let module = files::read_bytes(&module_path)?;
        text = wrapper::render_wrapper(problem, &linked, &signature, &module)?;
        if profile.check_size(&text).is_ok() {
            break;
        }
    }
    Ok(text)
}

/// Returns a copy of the linked source of `context` with its crate-level `unsafe_code` lints
/// disabled, so that glue code can be appended. If it has code that cannot be bundled, it is pruned
/// first, and it is an error if that code remains.
pub fn prepare_linked_source(context: &BuildContext) -> Result<LinkedSource> {
    let mut linked = context.get_linked_source()?.clone();
    // The compiler drops unused code, so pruning is needed only to remove unsupported code.
    if link::reject_unsupported_code(&linked.source).is_err() {
        linked.source =
            PrunedSource::new(&linked, PruneLevel::Reachable)?.print_source(Layout::Tabs);
        link::reject_unsupported_code(&linked.source)?;
    }
    linked.source = allow_unsafe_code(&linked.source, &context.problem.name)?;
    Ok(linked)
}

/// Returns `source` with each crate-level `unsafe_code` lint disabled, because the glue code needs
/// `unsafe`. `name` identifies `source` in a lexer error.
fn allow_unsafe_code(source: &MappedSource, name: &str) -> Result<MappedSource> {
    let tokens = Tokens::new(&source.text, name)?;
    let replacements = tokens
        .iter_range(0..tokens.cursor_at(0).skip_inner_attributes().index())
        .filter(|cursor| cursor.text() == "unsafe_code")
        .map(|cursor| (cursor.byte_range(), "unknown_lints".to_owned()));
    Ok(source.with_replacements(replacements.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_crate_level_unsafe_code_lint_is_disabled() {
        let text = "#![forbid(unsafe_code)] fn unsafe_code() {}".to_owned();
        let source = allow_unsafe_code(&MappedSource::from_file_text(text, "main.rs"), "").unwrap();
        assert_eq!(source.text, "#![forbid(unknown_lints)] fn unsafe_code() {}");
    }
}

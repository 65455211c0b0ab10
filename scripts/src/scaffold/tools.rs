//! Creates tools in a problem's `tools/` directory from templates, and registers them in its manifest.
//!
//! An existing tool file is never modified.

use super::templates;
use crate::syntax::Tokens;
use crate::util::files;
use crate::util::template::render_template;
use crate::workspace::cargo::manifest;
use crate::workspace::tools::{self, ToolRole};
use crate::workspace::{
    migration, snippets, CheckerConvention, CompareMode, Problem, ProblemStyle,
};
use anyhow::{bail, ensure, Context, Result};
use toml_edit::{value, Item};

const GENERATOR: &str = include_str!("../../templates/tools/generate.rs.txt");
const REFERENCE: &str = include_str!("../../templates/tools/reference.rs.txt");
const FUNCTION_GENERATOR: &str = include_str!("../../templates/tools/generate-function.rs.txt");
const FUNCTION_REFERENCE: &str = include_str!("../../templates/tools/reference-function.rs.txt");
const CHECKER: &str = include_str!("../../templates/tools/check.rs.txt");
const INTERACTOR: &str = include_str!("../../templates/tools/interact.rs.txt");
const VALIDATOR: &str = include_str!("../../templates/tools/validate.rs.txt");

/// A tool's source file, which the user must complete.
pub struct CreatedTool {
    /// The path to display.
    pub path: String,
    /// What the user should write in the file.
    pub instruction: &'static str,
}

/// Whether `problem` has a `tools/generate.rs` that is neither generated code nor the unedited template.
pub fn has_custom_generator(problem: &Problem) -> bool {
    let path = problem.directory.join(ToolRole::Generator.default_path());
    let Ok(source) = files::read_source(&path) else { return path.symlink_metadata().is_ok() };
    let is_template = source.split_whitespace().eq(GENERATOR.split_whitespace());
    !is_template && !migration::is_generated_generator(&source)
}

/// Creates the generator of `problem` from the template for its style.
pub fn add_generator(problem: &Problem) -> Result<CreatedTool> {
    let source = match problem.detect_style() {
        ProblemStyle::Function(Some(signature)) => {
            templates::render_function_template(FUNCTION_GENERATOR, &signature)
        }
        _ => GENERATOR.to_owned(),
    };
    let instruction = "generate one valid input there, or leave it and paste the constraints";
    create_tool(problem, ToolRole::Generator, source, instruction)
}

/// Creates the reference solution of `problem`, with the solution's signature or `input!` call.
pub fn add_reference(problem: &Problem) -> Result<CreatedTool> {
    let source = match problem.detect_style() {
        ProblemStyle::Function(Some(signature)) => {
            templates::render_function_template(FUNCTION_REFERENCE, &signature)
        }
        _ => {
            let snippet =
                snippets::find_contest_snippet(problem).unwrap_or(snippets::SMALL_SNIPPET);
            render_stdin_tool(problem, REFERENCE, snippet)
        }
    };
    create_tool(problem, ToolRole::Reference, source, "write a brute-force solution")
}

/// Creates the checker of `problem`, and sets `checker` in its manifest.
pub fn add_checker(problem: &Problem) -> Result<CreatedTool> {
    add_configured_tool(problem, ToolRole::Checker, CHECKER, "make it accept every correct output")
}

/// Creates the interactor of `problem`, and sets `interactor` in its manifest.
pub fn add_interactor(problem: &Problem) -> Result<CreatedTool> {
    let instruction =
        "implement the judge's side of the protocol, then add the interactor's input as a sample";
    add_configured_tool(problem, ToolRole::Interactor, INTERACTOR, instruction)
}

/// Creates the input validator of `problem`, and sets `validator` in its manifest.
pub fn add_validator(problem: &Problem) -> Result<CreatedTool> {
    let instruction = "assert the conditions that the constraints cannot express";
    add_configured_tool(problem, ToolRole::Validator, VALIDATOR, instruction)
}

/// Creates a checker, validator or interactor from `template`, and sets its path in the manifest.
///
/// Fails before writing anything if the setting exists already or conflicts with another. It also
/// fails under Kattis's convention. Adding a checker removes `compare = "none"`.
fn add_configured_tool(
    problem: &Problem,
    role: ToolRole,
    template: &str,
    instruction: &'static str,
) -> Result<CreatedTool> {
    let mut settings = problem.settings.clone();
    let setting = match role {
        ToolRole::Checker => &mut settings.checker,
        ToolRole::Validator => &mut settings.validator,
        _ => &mut settings.interactor,
    };
    if let Some(existing) = setting.replace(role.default_path().to_owned()) {
        bail!("{} has its {} already: {existing}", problem.name, role.as_str());
    }
    ensure!(
        settings.convention == CheckerConvention::Testlib,
        "the template follows testlib's convention; remove `convention` first"
    );
    // `compare = "none"` is only a substitute for a missing checker.
    let removes_compare = role == ToolRole::Checker && settings.compare == Some(CompareMode::None);
    if removes_compare {
        settings.compare = None;
    }
    settings.validate().with_context(|| problem.display_path("Cargo.toml"))?;

    let source = render_stdin_tool(problem, template, snippets::TUNED_SNIPPET);
    let tool = create_tool(problem, role, source, instruction)?;
    manifest::edit_manifest(problem.package.manifest_path.as_std_path(), |manifest| {
        let judge = manifest::get_or_insert_table(manifest, &["package", "metadata", "judge"])?;
        judge[role.as_str()] = value(role.default_path());
        if removes_compare {
            judge["compare"] = Item::None;
        }
        Ok(())
    })?;
    Ok(tool)
}

/// Renders a tool `template` with the path of `snippet` and the solution's `input!` call.
fn render_stdin_tool(problem: &Problem, template: &str, snippet: &'static str) -> String {
    let input_call = find_input_call(problem).unwrap_or("input! {}".to_owned());
    let snippet_path = tools::format_snippet_path(problem, snippet);
    render_template(template, &[("input", &input_call), ("snippet", &snippet_path)])
}

/// Writes `source` to the default path of `role` unless that file exists, and registers it for editors.
fn create_tool(
    problem: &Problem,
    role: ToolRole,
    source: String,
    instruction: &'static str,
) -> Result<CreatedTool> {
    let path = problem.directory.join(role.default_path());
    if !path.exists() {
        files::create_new_file(
            &path,
            templates::run_rustfmt(problem.workspace, source).as_bytes(),
        )?;
    }
    register_editor_target(problem, role)?;
    Ok(CreatedTool { path: problem.display_path(role.default_path()), instruction })
}

/// Adds a Cargo target for the tool of this `role` to the manifest of `problem`, because
/// rust-analyzer ignores files that belong to none. It writes the tool's crate root if that is
/// generated. Does nothing if the tool is missing or has a stored wrapper.
pub fn register_editor_target(problem: &Problem, role: ToolRole) -> Result<()> {
    let tool_path = problem.directory.join(role.default_path());
    if !tool_path.exists() || migration::load_stored_wrapper(problem, role)?.is_some() {
        return Ok(());
    }
    let crate_root = tools::write_tool_root(problem, role, &tool_path)?;
    let target_path = if crate_root.starts_with(&problem.directory) {
        role.default_path().to_owned()
    } else {
        files::format_relative_path(&problem.directory, &crate_root)
    };
    let target_name = format!("{}_{}", problem.name, role.as_str());
    manifest::edit_manifest(problem.package.manifest_path.as_std_path(), |manifest| {
        manifest::add_editor_target(manifest, &target_name, &target_path)
    })
}

/// Returns the source text of the `input!` call that is the first statement of the solution's `solve`.
fn find_input_call(problem: &Problem) -> Option<String> {
    const SOLVE_HEADER: [&str; 5] = ["fn", "solve", "(", ")", "{"];
    let crate_root = problem.find_binary_target().ok()?.src_path.as_std_path();
    let source = files::read_source(crate_root).ok()?;
    let tokens = Tokens::new(&source, "").ok()?;
    let call = tokens
        .find_sequence(&["input", "!", "{"])
        .find(|name| name.is_preceded_by(&SOLVE_HEADER))?
        .as_macro_call()?;
    let end = call.arguments.matching_delimiter().byte_range().end;
    Some(source[call.name.byte_range().start..end].to_owned())
}

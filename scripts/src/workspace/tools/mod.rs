//! A problem's `tools/`: its generator, reference, visualizer, checker, interactor and validator.
//!
//! Each tool is one file with only the user's code. Most are complete programs. A generator and a
//! visualizer are functions, which a generated wrapper calls. Wrappers, and the snippets that tools
//! use, are written under `target/judge/` before each build.

pub(super) mod role;
mod wrapper;

pub use role::ToolRole;

use super::problem::Problem;
use super::{migration, snippets};
use crate::util::files;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use wrapper::{generate_wrapper_source, SNIPPET_DIRECTORY};

/// The directory of the wrappers, relative to the workspace root. It does not follow `CARGO_TARGET_DIR`.
const WRAPPER_DIRECTORY: &str = "target/judge/tools";

/// Whether `problem` has a tool for `role` at its default path, or a visualizer in a legacy `tools/main.rs`.
pub fn has_tool(problem: &Problem, role: ToolRole) -> Result<bool> {
    if role == ToolRole::Visualizer && migration::load_stored_wrapper(problem, role)?.is_some() {
        return Ok(true);
    }
    Ok(problem.directory.join(role.default_path()).exists())
}

/// Returns the directory for the generated files of the tool with this `role` in `problem`.
pub fn get_build_directory(problem: &Problem, role: ToolRole) -> PathBuf {
    problem.workspace.root.join(WRAPPER_DIRECTORY).join(&problem.name).join(role.as_str())
}

/// Returns the path of the generated copy of the snippet `name`, relative to the `tools/` of `problem`.
pub fn format_snippet_path(problem: &Problem, name: &str) -> String {
    let snippet_path = problem.workspace.root.join(format!("{SNIPPET_DIRECTORY}/{name}.rs"));
    files::format_relative_path(&problem.directory.join("tools"), &snippet_path)
}

/// Creates the build directory of the tool in `file`, writes the snippets and any wrapper that it
/// needs, and returns the path of its crate root: the wrapper, or else `file` itself.
pub fn write_tool_root(problem: &Problem, role: ToolRole, file: &Path) -> Result<PathBuf> {
    let build_directory = get_build_directory(problem, role);
    fs::create_dir_all(&build_directory)?;
    let Some(wrapper) =
        migration::load_stored_wrapper(problem, role)?.or(role.create_default_wrapper())
    else {
        snippets::refresh_snippets(problem, file)?;
        return Ok(file.to_owned());
    };
    let source =
        generate_wrapper_source(wrapper, problem.workspace, &problem.directory.join("tools"))?;
    let root_file = build_directory.join("main.rs");
    files::write_if_changed(&root_file, source.as_bytes())?;
    Ok(root_file)
}

/// Regenerates the tool files of `problem` that `cargo clean` deleted, which editors and `cargo fmt` need.
pub fn restore_tool_roots(problem: &Problem) -> Result<()> {
    for role in ToolRole::ALL {
        let file = problem.directory.join(role.default_path());
        let target_name = format!("{}_{}", problem.name, role.as_str());
        let has_target = problem.package.targets.iter().any(|target| target.name == target_name);
        if has_target && file.exists() && !get_build_directory(problem, role).exists() {
            write_tool_root(problem, role, &file)?;
        }
    }
    Ok(())
}

//! Generates the crate root for a tool that is only a function, and writes the snippets that it uses.

use super::role::ToolWrapper;
use crate::syntax::Tokens;
use crate::util::files;
use crate::workspace::root::Workspace;
use crate::workspace::snippets::{copy, embedded, render};
use anyhow::Result;
use std::path::Path;

/// The directory of the tools' snippet copies, relative to the workspace root. Tools' source files
/// contain this path, so it does not follow `CARGO_TARGET_DIR`.
pub const SNIPPET_DIRECTORY: &str = "target/judge/snippets";

/// Writes the snippets that `wrapper` needs, and returns the source of its crate root.
///
/// The root declares the wrapper's modules and all that they transitively refer to. A name is the user's
/// module if `tools_directory` has a file for it that is not a snippet copy, and a snippet otherwise.
pub fn generate_wrapper_source(
    mut wrapper: ToolWrapper,
    workspace: &Workspace,
    tools_directory: &Path,
) -> Result<String> {
    let mut user_declarations = String::new();
    let mut snippet_declarations = String::new();
    wrapper.add_module("toolkit");
    let mut next_index = 0;
    while let Some(name) = wrapper.modules.get(next_index).cloned() {
        next_index += 1;
        let declaration = format!("    #[macro_use]\n    pub mod {name};\n");
        let custom_path =
            wrapper.module_paths.get(&name).filter(|path| tools_directory.join(path).exists());
        let relative_paths = match custom_path {
            Some(path) => vec![path.clone()],
            None => render::list_module_files(tools_directory, &name),
        };
        let sources: Vec<String> = relative_paths
            .iter()
            .map(|path| files::read_source(&tools_directory.join(path)))
            .collect::<Result<_>>()?;
        if sources.iter().any(|source| !source.contains(render::HEADER)) {
            if let Some(path) = custom_path {
                user_declarations += &format!("    #[path = {path:?}]\n");
            }
            user_declarations += &declaration;
            for referenced_name in sources.iter().flat_map(|source| list_root_references(source)) {
                wrapper.add_module(&referenced_name);
            }
        } else if write_snippet(workspace, &name)? {
            snippet_declarations += &declaration;
        }
    }
    let ToolWrapper { extra_items, main_body, .. } = wrapper;
    Ok(format!(
        "//! The tool writes this whenever it builds.\n#![allow(dead_code, unused_imports, unused_attributes)]\n\n\
         #[macro_use]\n#[path = {snippets_path:?}]\nmod snippets {{\n{snippet_declarations}}}\n\n\
         #[macro_use]\n#[path = {tools_path:?}]\nmod tools {{\n    use super::*;\n{user_declarations}}}\n\n\
         use {{snippets::*, tools::*}};\n\n{extra_items}fn main() -> std::process::ExitCode {{\n    {main_body}\n}}\n",
        snippets_path = workspace.root.join(SNIPPET_DIRECTORY).to_string_lossy(),
        tools_path = tools_directory.to_string_lossy(),
    ))
}

/// Writes a copy of the snippet `name` to [`SNIPPET_DIRECTORY`], and returns whether that snippet exists.
fn write_snippet(workspace: &Workspace, name: &str) -> Result<bool> {
    // The toolkit must match this executable's protocol, so it never comes from a clone, which may be older.
    let copies = match name {
        "toolkit" => embedded::get_copies(name)?,
        _ => copy::render_snippet_files(workspace, name)?,
    };
    for (relative_path, text) in &copies {
        files::write_if_changed(
            &workspace.root.join(SNIPPET_DIRECTORY).join(relative_path),
            text.as_bytes(),
        )?;
    }
    Ok(!copies.is_empty())
}

/// Returns the path segments that follow `crate::` or `super::` in `source`.
///
/// Source that cannot be tokenized has none; the compiler reports that error.
fn list_root_references(source: &str) -> Vec<String> {
    let Ok(tokens) = Tokens::new(source, "") else { return Vec::new() };
    tokens
        .iter()
        .filter(|cursor| cursor.is_ident() && matches!(cursor.parent_segment(), "crate" | "super"))
        .map(|cursor| cursor.text().to_owned())
        .collect()
}

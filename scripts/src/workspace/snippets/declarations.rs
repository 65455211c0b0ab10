//! Finds the module declarations in a crate root that may request snippets.

use super::render::{SMALL_SNIPPET, TUNED_SNIPPET};
use crate::syntax::items::ItemKind;
use crate::syntax::Tokens;
use crate::util::files;
use crate::workspace::problem::Problem;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The interchangeable contest snippets. Each is declared as `mod contest;`, with a `#[path]` that selects it.
pub(super) const CONTEST_SNIPPETS: [&str; 2] = [SMALL_SNIPPET, TUNED_SNIPPET];

/// An out-of-line module that may be a snippet.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
pub struct DeclaredModule {
    /// The directory that contains the module's file.
    pub directory: PathBuf,
    /// The stem of the module's file, which is the snippet's name.
    pub name: String,
}

/// Reads the crate root `root_file`, and returns the modules in it that may be snippets.
pub(super) fn read_declared_modules(root_file: &Path) -> Result<Vec<DeclaredModule>> {
    find_declared_modules(
        &files::read_source(root_file)?,
        root_file,
        &files::display_path(root_file),
    )
}

/// Returns the modules that may be snippets in `text`, the source of the crate root at `path`.
///
/// `file_name` identifies the file in errors. Only `mod contest;` may have a `#[path]` attribute.
pub fn find_declared_modules(
    text: &str,
    path: &Path,
    file_name: &str,
) -> Result<Vec<DeclaredModule>> {
    let tokens = Tokens::new(text, file_name)?;
    let mut modules = Vec::new();
    for item in tokens.parse_items(0) {
        if item.kind != ItemKind::Module || item.body.is_some() {
            continue;
        }
        let name = tokens.cursor_at(item.name).text();
        let mut attributes = tokens.iter_item_attributes(&item).map(|attribute| attribute.name);
        let relative_path = match attributes.find(|attribute| attribute.text() == "path") {
            None if name != "lib" => format!("{name}.rs"),
            Some(attribute) if name == "contest" => {
                attribute.nth_next(2).as_string_literal().unwrap_or_default()
            }
            _ => continue,
        };
        let module_path = resolve_relative_to_file(path, Path::new(&relative_path));
        let stem = module_path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if stem == name || CONTEST_SNIPPETS.contains(&stem.as_str()) {
            modules.push(DeclaredModule { directory: module_path.with_file_name(""), name: stem });
        }
    }
    Ok(modules)
}

/// Returns the name of the contest snippet that the binary of `problem` declares, if any.
pub fn find_contest_snippet(problem: &Problem) -> Option<&'static str> {
    let modules =
        read_declared_modules(problem.find_binary_target().ok()?.src_path.as_std_path()).ok()?;
    CONTEST_SNIPPETS.into_iter().find(|&name| modules.iter().any(|module| module.name == name))
}

/// Joins `relative_path` to the directory of `file`, resolving leading `..` so that `tools/../src` equals `src`.
fn resolve_relative_to_file(file: &Path, relative_path: &Path) -> PathBuf {
    match (relative_path.strip_prefix(".."), file.parent()) {
        (Ok(rest), Some(directory)) => resolve_relative_to_file(directory, rest),
        _ => file.with_file_name(relative_path),
    }
}

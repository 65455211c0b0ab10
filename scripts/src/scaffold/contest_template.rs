//! Reads the user's contest template, the directory from which each contest problem is copied.
//!
//! The template has a `Cargo.toml`, and sources either beside it or in `src/`. A missing manifest or
//! `main.rs` is created from the built-in default.

use super::named_files;
use super::staging::{self, NewFile};
use crate::util::files;
use crate::workspace::snippets::{SMALL_SNIPPET, TUNED_SNIPPET};
use crate::workspace::{Settings, Workspace, TEMPLATE_DIRECTORY};
use anyhow::{Context, Result};
use std::path::{Component, Path, PathBuf};
use toml_edit::{value, DocumentMut};

/// The name and default text of each required file.
const DEFAULT_FILES: [(&str, &str); 2] = [
    ("Cargo.toml", include_str!("../../templates/contest/manifest.toml")),
    ("main.rs", include_str!("../../templates/contest/main.rs.txt")),
];
/// The entries of the template directory that are not sources.
const NON_SOURCE_ENTRIES: [&str; 3] = ["Cargo.toml", "Cargo.lock", "target"];

/// Returns the path of the template directory of `workspace`, which may not exist.
pub(super) fn get_template_directory(workspace: &Workspace) -> PathBuf {
    workspace.get_contests_directory().join(TEMPLATE_DIRECTORY)
}

/// Returns the name and default text of each required file that the directory `template` lacks.
pub(super) fn list_missing_files(template: &Path) -> Vec<(&'static str, &'static str)> {
    let exists =
        |name: &str| template.join(name).exists() || template.join("src").join(name).exists();
    DEFAULT_FILES.into_iter().filter(|(name, _)| !exists(name)).collect()
}

/// Creates the template's missing files, validates its settings, and returns its directory.
pub fn prepare_template(workspace: &Workspace) -> Result<PathBuf> {
    let template = get_template_directory(workspace);
    for (name, text) in list_missing_files(&template) {
        files::create_new_file(&template.join(name), text.as_bytes())?;
    }
    let settings = workspace.create_entry(template.clone()).load_settings();
    settings.with_context(|| format_invalid_template(&template))?;
    Ok(template)
}

/// Returns the error context for a `template` that does not produce a valid problem.
pub(super) fn format_invalid_template(template: &Path) -> String {
    format!("{} is not a valid template", files::display_path(template))
}

/// Whether the problem in `directory` still has the template's `main.rs`.
///
/// Whitespace and the edits that [`render_sources`] makes are ignored.
pub fn is_unedited_template(workspace: &Workspace, directory: &Path) -> bool {
    read_normalized_main(directory) == read_normalized_main(&get_template_directory(workspace))
}

/// Reads the `main.rs` under `directory` without whitespace, I/O redirection or the choice of snippet.
fn read_normalized_main(directory: &Path) -> Option<String> {
    let source = files::read_source(&directory.join("src/main.rs"))
        .or_else(|_| files::read_source(&directory.join("main.rs")))
        .ok()?;
    let lines = source.lines().filter(|line| !line.contains("named_files"));
    let compact: String = lines.flat_map(str::split_whitespace).collect();
    Some(compact.replace(SMALL_SNIPPET, TUNED_SNIPPET))
}

/// Returns the `src/` files of a new problem: the sources of `template` and the snippets that they declare.
///
/// `main.rs` is adapted to `use_tuned_snippet`, and to any I/O files that `page_settings` names.
pub(super) fn render_sources(
    workspace: &Workspace,
    template: &Path,
    use_tuned_snippet: bool,
    page_settings: Option<&Settings>,
) -> Result<Vec<NewFile>> {
    let mut sources = read_sources(template)?;
    let Some(main) = sources.iter_mut().find(|file| file.path == Path::new("src/main.rs")) else {
        return Ok(sources);
    };
    if use_tuned_snippet {
        let small_path = format!("\"{SMALL_SNIPPET}.rs\"");
        main.text = main.text.replace(&small_path, &format!("\"{TUNED_SNIPPET}.rs\""));
    }
    if let Some(settings) = page_settings {
        main.text = named_files::insert_redirect(&main.text, settings)
            .context(files::display_path(template))?;
    }
    let mut snippets = staging::render_declared_snippets(workspace, main)
        .context(files::display_path(template))?;
    snippets.retain(|snippet| sources.iter().all(|source| source.path != snippet.path));
    sources.extend(snippets);
    Ok(sources)
}

/// Reads the source files of `template`, and gives each a path under `src/`. Every file except
/// `NON_SOURCE_ENTRIES` is a source, and must be text.
fn read_sources(template: &Path) -> Result<Vec<NewFile>> {
    let mut sources = Vec::new();
    for path in files::walk_files(template) {
        let path = path?;
        let relative_path = path.strip_prefix(template)?;
        if NON_SOURCE_ENTRIES.iter().any(|name| relative_path.starts_with(name)) {
            continue;
        }
        let text = files::decode_text(files::read_bytes(&path)?, &files::display_path(&path))?;
        let path_in_src = relative_path.strip_prefix("src").unwrap_or(relative_path);
        sources.push(NewFile::new(Path::new("src").join(path_in_src), text));
    }
    Ok(sources)
}

/// Rewrites the dependency paths in `manifest` that lead out of `template` to be relative to
/// `directory`. Only a path that starts with `..` and names an existing crate is rewritten.
pub(super) fn rebase_dependency_paths(
    manifest: &mut DocumentMut,
    template: &Path,
    directory: &Path,
) {
    let tables = manifest.iter_mut().filter(|(key, _)| key.ends_with("dependencies"));
    let paths = tables
        .filter_map(|(_, table)| table.as_table_like_mut())
        .flat_map(|table| table.iter_mut())
        .filter_map(|(_, dependency)| dependency.as_table_like_mut()?.get_mut("path"));
    for path in paths {
        if let Some(old_path) = path.as_str()
            && old_path.starts_with("..")
            && template.join(old_path).join("Cargo.toml").exists()
        {
            let dependency_directory = join_lexically(template, Path::new(old_path));
            *path = value(files::format_relative_path(directory, &dependency_directory));
        }
    }
}

/// Joins `relative_path` to `base`, resolving its leading `..` components without following links.
fn join_lexically(base: &Path, relative_path: &Path) -> PathBuf {
    let components = relative_path.components();
    let parent_count = components.clone().take_while(|part| *part == Component::ParentDir).count();
    let ancestor = base.ancestors().nth(parent_count).unwrap_or(base);
    ancestor.join(components.skip(parent_count).collect::<PathBuf>())
}

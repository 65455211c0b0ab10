//! Creates a workspace in a directory that may already contain the user's files.
//!
//! Existing files are kept. Only `.gitignore` and the template's dependencies are extended.

use super::{contest_template, names};
use crate::util::diagnostics::emit_warning;
use crate::util::template::render_template;
use crate::util::{cancellation, files};
use crate::workspace::cargo::{manifest, members};
use crate::workspace::{is_clone, TEMPLATE_DIRECTORY};
use anyhow::{ensure, Context, Result};
use std::io;
use std::path::{self, Path, PathBuf};
use toml_edit::{value, InlineTable};

const ROOT_MANIFEST: &str = include_str!("../../templates/init/manifest.toml");
const LIBRARY_MANIFEST: &str = include_str!("../../templates/init/library.toml");
const LIBRARY_SOURCE: &str = include_str!("../../templates/init/lib.rs.txt");
const IGNORE_PATTERNS: [&str; 3] = ["target/", "/dist/", "*.orig"];

/// One step that [`init_workspace`] performed.
pub enum InitAction {
    CreatedFile(PathBuf),
    /// The file existed, and is unchanged.
    KeptFile(PathBuf),
    /// `patterns` were appended to the existing `.gitignore` at `path`.
    AddedIgnorePatterns {
        path: PathBuf,
        patterns: Vec<&'static str>,
    },
    /// The contest template depends on the package with this name.
    AddedDependency(String),
}

/// Creates a workspace at `root`, and returns the steps performed.
///
/// If `library` is given, the contest template depends on that crate, which is created if it is
/// missing. Existing files are kept, and `.gitignore` is extended. Fails if `root` is a file or a
/// clone of this repository.
pub fn init_workspace(root: &Path, library: Option<&str>) -> Result<Vec<InitAction>> {
    ensure!(!root.is_file(), "{} is a file", files::display_path(root));
    ensure!(
        !is_clone(root),
        "this is a clone, which is a workspace already; name another directory"
    );
    let template_directory = root.join("contests").join(TEMPLATE_DIRECTORY);
    let mut new_files = vec![(root.join("Cargo.toml"), ROOT_MANIFEST.to_owned())];
    for (name, text) in contest_template::list_missing_files(&template_directory) {
        new_files.push((template_directory.join(name), text.to_owned()));
    }
    let library_directory = library.map(|library| resolve_library_path(root, library));
    let library_directory = library_directory.transpose().context("--library")?;
    if let Some(directory) = &library_directory {
        new_files.extend(render_missing_library(root, directory)?);
    }
    let was_valid = root.join("Cargo.toml").exists() && members::query_metadata(root).is_ok();

    let mut actions = Vec::new();
    let _interrupt_guard = cancellation::defer_interrupts();
    for (path, text) in new_files {
        if path.symlink_metadata().is_ok() {
            actions.push(InitAction::KeptFile(path));
        } else {
            files::create_new_file(&path, text.as_bytes())?;
            actions.push(InitAction::CreatedFile(path));
        }
    }
    actions.extend(update_gitignore(root)?);
    if let Some(directory) = library_directory {
        let name = add_library_dependency(&template_directory, &directory)?;
        actions.push(InitAction::AddedDependency(name));
    }
    if was_valid && let Err(cause) = members::query_metadata(root) {
        emit_warning(format_args!(
            "add the new directories to `exclude` in your Cargo.toml, or Cargo will report: {cause}"
        ));
    }
    Ok(actions)
}

/// Makes `library` absolute: a bare name is relative to `root`, and a path to the current directory.
fn resolve_library_path(root: &Path, library: &str) -> io::Result<PathBuf> {
    let path = Path::new(library);
    if path.file_name() == Some(path.as_os_str()) {
        return Ok(root.join(path));
    }
    dunce::canonicalize(path).or_else(|_| path::absolute(path))
}

/// Returns the path and text of each file of a new library in `directory`, or none if it has a
/// package. Fails if `directory` has a virtual manifest, or if its name is not a valid crate name.
fn render_missing_library(root: &Path, directory: &Path) -> Result<Vec<(PathBuf, String)>> {
    if directory.join("Cargo.toml").exists() {
        ensure!(
            manifest::read_manifest(directory)?.get("package").is_some(),
            "{} is a workspace, not a package; name one of its members",
            files::display_path(directory)
        );
        return Ok(Vec::new());
    }
    let name = files::get_file_name(directory);
    names::validate_crate_name(&name)?;
    let directory = root.join(files::format_relative_path(root, directory));
    Ok(vec![
        (directory.join("Cargo.toml"), render_template(LIBRARY_MANIFEST, &[("name", &name)])),
        (directory.join("src/lib.rs"), LIBRARY_SOURCE.to_owned()),
    ])
}

/// Appends the missing [`IGNORE_PATTERNS`] to the `.gitignore` in `root`, preserving its existing bytes.
///
/// Returns `None` if no pattern was missing.
fn update_gitignore(root: &Path) -> Result<Option<InitAction>> {
    let path = root.join(".gitignore");
    let existing = if path.exists() { files::read_bytes(&path)? } else { Vec::new() };
    let text = String::from_utf8_lossy(&existing);
    let is_missing = |pattern: &&str| {
        text.lines().all(|line| line.trim().trim_end_matches('/') != pattern.trim_end_matches('/'))
    };
    let patterns: Vec<&str> = IGNORE_PATTERNS.into_iter().filter(is_missing).collect();
    if patterns.is_empty() {
        return Ok(None);
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let separator = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    let addition = format!("{separator}{}{newline}", patterns.join(newline));
    // Writing to the canonical path preserves a symbolic link.
    let target = path.canonicalize().unwrap_or(path.clone());
    files::write_atomically(&target, &[&existing, addition.as_bytes()].concat())?;
    if existing.is_empty() {
        return Ok(Some(InitAction::CreatedFile(path)));
    }
    Ok(Some(InitAction::AddedIgnorePatterns { path, patterns }))
}

/// Adds a library as a path dependency of the contest template, and returns its package name.
fn add_library_dependency(template_directory: &Path, library_directory: &Path) -> Result<String> {
    let name = manifest::read_manifest(library_directory)?["package"]["name"]
        .as_str()
        .map_or(files::get_file_name(library_directory), str::to_owned);
    let relative_path = files::format_relative_path(
        &dunce::canonicalize(template_directory)?,
        &dunce::canonicalize(library_directory)?,
    );
    manifest::edit_manifest(&template_directory.join("Cargo.toml"), |manifest| {
        manifest::get_or_insert_table(manifest, &["dependencies"])?[&name]
            .or_insert(value(InlineTable::from_iter([("path", relative_path)])));
        Ok(())
    })?;
    Ok(name)
}

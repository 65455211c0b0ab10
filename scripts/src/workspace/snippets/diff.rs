//! Compares the snippet copies on disk with their expected text, and updates those that are unedited.

use super::copy::render_snippet_files;
use super::declarations::{read_declared_modules, DeclaredModule, CONTEST_SNIPPETS};
use super::render::{
    compute_checksum, list_module_files, list_root_paths, CHECKSUM_PREFIX, HEADER,
};
use crate::util::diagnostics::emit_note;
use crate::util::{cancellation, files};
use crate::workspace::migration;
use crate::workspace::problem::Problem;
use crate::workspace::root::Workspace;
use anyhow::Result;
use cargo_metadata::Package;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A file that differs from the expected copy of a snippet.
pub struct SnippetDiff {
    pub path: PathBuf,
    pub state: CopyState,
    /// The expected text, or `None` if the file should not exist.
    pub expected: Option<String>,
}

/// The state of the file at the path of a snippet copy.
#[derive(Clone, Copy, PartialEq)]
pub enum CopyState {
    Missing,
    /// A copy whose checksum matches. It may be stale.
    Unedited,
    /// A copy that the user has modified.
    Edited,
    /// A file without a copy's header.
    Foreign,
}

impl SnippetDiff {
    /// Creates the diff between the file at `relative_path` in `directory` and its `expected` text.
    fn new(directory: &Path, relative_path: &str, expected: Option<String>) -> Self {
        Self {
            path: directory.join(relative_path),
            state: classify_copy(directory, relative_path),
            expected,
        }
    }

    /// Writes the expected text to the file, or removes the file if none is expected.
    pub fn apply_to_file(&self) -> Result<()> {
        match &self.expected {
            Some(text) => files::write_atomically(&self.path, text.as_bytes()),
            None => files::remove_if_exists(&self.path),
        }
    }
}

/// Returns the files that differ from the snippets which the solution and tools of `package`
/// declare. An unedited copy of a contest snippet that is no longer declared is listed for removal.
pub fn diff_package_snippets(workspace: &Workspace, package: &Package) -> Result<Vec<SnippetDiff>> {
    let modules = collect_package_modules(package)?;
    let mut diffs = Vec::new();
    for module in &modules {
        diffs.extend(diff_snippet(workspace, module)?);
        if !CONTEST_SNIPPETS.contains(&module.name.as_str()) {
            continue;
        }
        // Switching between the contest snippets leaves an obsolete copy of the previous one.
        for name in CONTEST_SNIPPETS {
            if modules.contains(&DeclaredModule {
                directory: module.directory.clone(),
                name: name.to_owned(),
            }) {
                continue;
            }
            let removal = SnippetDiff::new(&module.directory, &format!("{name}.rs"), None);
            if removal.state == CopyState::Unedited {
                diffs.push(removal);
            }
        }
    }
    Ok(diffs)
}

/// Returns the possible snippet modules that the binaries and tools of `package` declare.
fn collect_package_modules(package: &Package) -> Result<BTreeSet<DeclaredModule>> {
    let package_directory = package.manifest_path.with_file_name("");
    let mut modules = BTreeSet::new();
    for target in &package.targets {
        let root_file = target.src_path.as_std_path();
        // The manifest may still list a tool that the user has deleted.
        let is_tool = (target.is_example() || target.is_bench())
            && root_file.exists()
            && !migration::is_tools_main_file(root_file);
        if target.is_bin() {
            modules.extend(read_declared_modules(root_file)?);
        } else if is_tool {
            // Snippets that are generated for a tool under `target/` are not part of the package.
            let declared = read_declared_modules(root_file)?.into_iter();
            modules
                .extend(declared.filter(|module| module.directory.starts_with(&package_directory)));
        }
    }
    Ok(modules)
}

/// Returns the files of `module` that are missing, obsolete or different from the snippet with its
/// name, or none if there is no such snippet.
///
/// If the module's root file is not a copy, that file is the only result.
fn diff_snippet(workspace: &Workspace, module: &DeclaredModule) -> Result<Vec<SnippetDiff>> {
    let DeclaredModule { directory, name } = module;
    let copies = render_snippet_files(workspace, name)?;
    if copies.is_empty() {
        return Ok(Vec::new());
    }
    let root_paths = list_root_paths(name);
    for root_path in &root_paths {
        let diff = SnippetDiff::new(directory, root_path, None);
        if diff.state == CopyState::Foreign {
            return Ok(vec![diff]);
        }
    }
    let mut diffs = Vec::new();
    for relative_path in list_module_files(directory, name) {
        if copies.iter().any(|(expected_path, _)| *expected_path == relative_path) {
            continue;
        }
        // An obsolete file is removed only if it is unedited, or would be a second root of the module.
        let removal = SnippetDiff::new(directory, &relative_path, None);
        if removal.state == CopyState::Unedited || root_paths.contains(&relative_path) {
            diffs.push(removal);
        }
    }
    for (relative_path, expected) in copies {
        if !files::read_source(&directory.join(&relative_path))
            .is_ok_and(|actual| actual == expected)
        {
            diffs.push(SnippetDiff::new(directory, &relative_path, Some(expected)));
        }
    }
    Ok(diffs)
}

/// Updates the missing and stale snippet copies that the crate root `root_file` of `problem`
/// declares, and emits a note for each one in the problem's directory.
///
/// A stale copy may have a bug that has since been fixed. Edited copies, copies outside the
/// workspace and those of a standalone file are not modified.
pub fn refresh_snippets(problem: &Problem, root_file: &Path) -> Result<()> {
    let is_replaceable =
        |diff: &SnippetDiff| matches!(diff.state, CopyState::Missing | CopyState::Unedited);
    // Syntax errors are ignored, because the build that follows reports them.
    for module in read_declared_modules(root_file).unwrap_or_default() {
        let diffs = diff_snippet(problem.workspace, &module)?;
        let is_managed =
            module.directory.starts_with(&problem.workspace.root) && problem.standalone.is_none();
        if diffs.is_empty() || !is_managed || !diffs.iter().all(is_replaceable) {
            continue;
        }
        let _interrupt_guard = cancellation::defer_interrupts();
        for diff in &diffs {
            diff.apply_to_file()?;
        }
        if module.directory.starts_with(&problem.directory) {
            emit_note(format_args!("updated {}'s copy of {}", problem.name, module.name));
        }
    }
    Ok(())
}

/// Returns the state of the file at `relative_path` in `directory`, according to its header and checksum.
fn classify_copy(directory: &Path, relative_path: &str) -> CopyState {
    let path = directory.join(relative_path);
    if !path.exists() {
        return CopyState::Missing;
    }
    let bytes = files::read_bytes(&path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let Some((before_header, after_header)) = text.split_once(HEADER) else {
        return CopyState::Foreign;
    };
    let has_valid_checksum =
        match after_header.strip_prefix(CHECKSUM_PREFIX).and_then(|rest| rest.split_once('\n')) {
            Some((checksum, body)) => checksum == compute_checksum(relative_path, body),
            None => migration::is_unedited_copy(&compute_checksum(relative_path, after_header)),
        };
    if has_valid_checksum && before_header.trim_start_matches('\u{feff}').is_empty() {
        CopyState::Unedited
    } else {
        CopyState::Edited
    }
}

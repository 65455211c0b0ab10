//! Collects the files of a new problem in memory, and creates their directory atomically.

use crate::util::files;
use crate::workspace::{snippets, Workspace};
use anyhow::{bail, Context, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A file to create in a problem's directory.
pub struct NewFile {
    /// Relative to the problem's directory.
    pub path: PathBuf,
    pub text: String,
}

impl NewFile {
    /// Describes a file with the contents `text` at the relative `path`.
    pub fn new(path: impl Into<PathBuf>, text: String) -> Self {
        Self { path: path.into(), text }
    }
}

/// Returns a copy of each snippet that `crate_root` declares as a module.
pub fn render_declared_snippets(
    workspace: &Workspace,
    crate_root: &NewFile,
) -> Result<Vec<NewFile>> {
    let NewFile { path, text } = crate_root;
    let mut copies = Vec::new();
    for module in snippets::find_declared_modules(text, path, &path.to_string_lossy())? {
        for (path, text) in snippets::copy::render_snippet_files(workspace, &module.name)? {
            copies.push(NewFile::new(module.directory.join(path), text));
        }
    }
    Ok(copies)
}

/// Creates `directory` with `new_files` by renaming a staging directory.
///
/// A partially written workspace member would make every Cargo command fail.
pub fn create_directory_atomically(
    workspace: &Workspace,
    new_files: &[NewFile],
    directory: &Path,
) -> Result<()> {
    let lock = workspace.acquire_lock()?;
    // The target directory hides the leftovers of a killed run, but may be on another file system.
    for staging_directory in [lock.directory.join("new"), workspace.root.join(".new")] {
        let _ = fs::remove_dir_all(&staging_directory);
        for file in new_files {
            files::create_new_file(&staging_directory.join(&file.path), file.text.as_bytes())?;
        }
        let Err(error) = fs::rename(&staging_directory, directory) else { return Ok(()) };
        let _ = fs::remove_dir_all(&staging_directory);
        if error.kind() != io::ErrorKind::CrossesDevices {
            return Err(error).with_context(|| format!("cannot create {}", directory.display()));
        }
    }
    bail!("cannot create {}: it is not on the workspace's file system", directory.display())
}

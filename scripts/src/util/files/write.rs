//! Writes files atomically: contents go to a temporary file in the same directory, which is then renamed.
//!
//! Each write is recorded, so that the file watcher can distinguish it from a save by the user.

use super::paths::display_path;
use super::read::read_bytes;
use super::version::FileStamp;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::NamedTempFile;

/// The stamp of each file that this process has written.
static OWN_WRITES: Mutex<BTreeSet<FileStamp>> = Mutex::new(BTreeSet::new());

/// Creates or replaces the file at `path` atomically. An existing file's permissions are preserved. It
/// creates missing parent directories, and records the write so that the file watcher ignores it.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let replace_file = || -> io::Result<()> {
        let file = stage_contents(path, contents)?;
        if let Ok(old_metadata) = fs::metadata(path) {
            file.as_file().set_permissions(old_metadata.permissions())?;
        }
        record_own_write(&file.persist(path)?)
    };
    replace_file().with_context(|| format!("cannot write {}", display_path(path)))
}

/// Writes `contents` to `path` atomically unless the file already has them, which avoids a rebuild.
pub fn write_if_changed(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old_contents| old_contents == contents) {
        return Ok(());
    }
    write_atomically(path, contents)
}

/// Creates the file at `path` atomically, and fails if it already exists. It creates missing parent
/// directories, and records the write so that the file watcher ignores it.
pub fn create_new_file(path: &Path, contents: &[u8]) -> Result<()> {
    stage_contents(path, contents)
        .and_then(|file| record_own_write(&file.persist_noclobber(path)?))
        .with_context(|| format!("cannot create {}", display_path(path)))
}

/// Adds the current stamp of `file` to [`OWN_WRITES`].
fn record_own_write(file: &fs::File) -> io::Result<()> {
    let stamp = FileStamp::from_metadata(&file.metadata()?);
    OWN_WRITES.lock().unwrap_or_else(PoisonError::into_inner).insert(stamp);
    Ok(())
}

/// Whether this process wrote the version of a file that has this `stamp`.
pub fn is_own_write(stamp: &FileStamp) -> bool {
    OWN_WRITES.lock().unwrap_or_else(PoisonError::into_inner).contains(stamp)
}

/// Writes `contents` to a temporary file in the directory of `path`, creating that directory if needed.
fn stage_contents(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    // `File::create_new` applies the default permissions; `tempfile` would allow only the owner.
    let mut file =
        tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Copies the file at `path` to the first unused of `NAME.orig`, `NAME.2.orig`, …, and returns that path.
pub fn create_backup(path: &Path) -> Result<PathBuf> {
    let mut backup_path = path.with_added_extension("orig");
    let mut number = 1_u64;
    while backup_path.symlink_metadata().is_ok() {
        number += 1;
        backup_path = path.with_added_extension(format!("{number}.orig"));
    }
    create_new_file(&backup_path, &read_bytes(path)?)?;
    Ok(backup_path)
}

/// Removes the file at `path`. A missing file is not an error.
pub fn remove_if_exists(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", display_path(path))),
    }
}

/// Creates a temporary file with `contents`, positioned at its start.
pub fn create_temp_file(contents: &[u8]) -> Result<NamedTempFile> {
    let mut file = NamedTempFile::new().context("cannot create a temporary file")?;
    file.write_all(contents)?;
    file.rewind()?;
    Ok(file)
}

//! Reads files and directories. Every error names the file.

use super::paths::{display_path, get_file_name};
use anyhow::{bail, ensure, Context, Result};
use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The line length in bytes at which a terminal silently discards further input.
const TERMINAL_LINE_LIMIT: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

/// Reads the contents of the file at `path`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", display_path(path)))
}

/// Reads the file at `path` as source code, decoded by [`decode_source`].
pub fn read_source(path: &Path) -> Result<String> {
    decode_source(read_bytes(path)?, &display_path(path))
}

/// Decodes source code as rustc does: as UTF-8 without a byte-order mark, with CRLF converted to LF.
///
/// `file_name` identifies the file in errors.
pub fn decode_source(bytes: Vec<u8>, file_name: &str) -> Result<String> {
    let text = decode_text(bytes, file_name)?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}

/// Decodes `bytes` as UTF-8 and removes a byte-order mark. `file_name` identifies the file in errors.
pub fn decode_text(bytes: Vec<u8>, file_name: &str) -> Result<String> {
    ensure!(!is_utf16(&bytes), "{file_name} is UTF-16; save it as UTF-8");
    let Ok(text) = String::from_utf8(bytes) else {
        bail!("{file_name} is not UTF-8; save it as UTF-8");
    };
    Ok(text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned())
}

/// Whether `bytes` starts with a UTF-16 byte-order mark, or with two Latin-1 characters in UTF-16.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, ..]
    )
}

/// Reads the file at `path`, or stdin if `path` is `None` or `-`.
///
/// Fails if stdin is a terminal that may have truncated a line.
pub fn read_file_or_stdin(path: Option<&Path>) -> Result<Vec<u8>> {
    if let Some(path) = path.filter(|path| path.as_os_str() != "-") {
        return read_bytes(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read stdin")?;
    let is_truncated = io::stdin().is_terminal()
        && bytes.split(|&byte| byte == b'\n').any(|line| line.len() >= TERMINAL_LINE_LIMIT);
    ensure!(
        !is_truncated,
        "a terminal truncates lines at {TERMINAL_LINE_LIMIT} bytes; save the text to a file and pass that with `<`"
    );
    Ok(bytes)
}

/// Yields every file at or under `path`, sorted by name and following symbolic links.
///
/// Hidden files and editors' temporary files are skipped. A broken link is yielded, so that the
/// caller reports it as a missing file. Nothing is yielded if `path` does not exist.
pub fn walk_files(path: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| !is_ignored_entry(entry)).filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(Ok(entry.into_path())),
        Err(error)
            if error.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::NotFound) =>
        {
            let link = error.path()?;
            // Editors use hidden broken links as lock files.
            if error.depth() == 0 || get_file_name(link).starts_with('.') {
                return None;
            }
            Some(Ok(link.to_owned()))
        }
        Err(error) => Some(Err(error.into())),
    })
}

/// Whether `entry` is below the root of a walk and is hidden, an editor's backup or a Python cache.
fn is_ignored_entry(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && (name.starts_with('.') || name.ends_with(['~', '#']) || name == "__pycache__")
}

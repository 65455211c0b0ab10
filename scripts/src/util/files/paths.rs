//! Resolves paths, and formats them for messages with forward slashes on every platform.

use anyhow::{ensure, Result};
use regex_lite::{Captures, Regex};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Formats `path` relative to the directory `base`, or unchanged if no relative path exists.
pub fn format_relative_path(base: &Path, path: &Path) -> String {
    format_with_slashes(&pathdiff::diff_paths(path, base).unwrap_or(path.to_owned()))
}

/// Formats `path` for a message, so that it is valid in the current directory.
///
/// The result is relative, unless it would start with `..` and be longer than the absolute path.
pub fn display_path(path: &Path) -> String {
    static CURRENT_DIRECTORY: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    let path = dunce::simplified(path);
    let original = format_with_slashes(path);
    if path.is_relative() {
        return original;
    }
    let relative = format_relative_path(&CURRENT_DIRECTORY, path);
    if relative.is_empty() {
        ".".to_owned()
    } else if relative.starts_with("..") && relative.len() > original.len() {
        original
    } else {
        relative
    }
}

/// Reformats each source path in `text`, a compiler diagnostic or panic message, with [`display_path`].
///
/// Relative paths are resolved against `base`. A path that names no existing file is left unchanged.
pub fn rewrite_source_paths(text: &str, base: &Path) -> String {
    static SOURCE_LOCATION: LazyLock<Regex> = LazyLock::new(|| {
        // Group 1 is the prefix with any color codes. Group 2 is the path with any drive letter.
        let pattern =
            r"(?m)((?:--> |::: |panicked at |^\s+at )(?:\x1b\[[0-9;]*m)*)((?:\w:)?[^\n:]*\.rs):";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let rewrite_location = |captures: &Captures| {
        let path = base.join(&captures[2]);
        if path.is_file() {
            format!("{}{}:", &captures[1], display_path(&path))
        } else {
            captures[0].to_owned()
        }
    };
    SOURCE_LOCATION.replace_all(text, rewrite_location).into_owned()
}

/// Formats `path` with `/` as its separator.
fn format_with_slashes(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Returns the absolute path of the existing `file`, with its directory canonicalized.
///
/// If the file itself is a symbolic link, that link is not resolved.
pub fn resolve_file_path(file: &Path) -> Result<PathBuf> {
    ensure!(file.is_file(), "there is no file {}", display_path(file));
    let directory = dunce::canonicalize(std::path::absolute(file)?.with_file_name(""))?;
    Ok(directory.join(file.file_name().unwrap_or_default()))
}

/// Returns the last component of `path`, or an empty string if it has none.
pub fn get_file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

//! The directory layout of a workspace, and the package names derived from it.
//!
//! ```text
//! NAME/                      a top-level problem or a library
//! contests/CONTEST/PROBLEM/  a problem; each contest is a separate Cargo workspace
//! contests/template/         the template for new contest problems
//! shared_io/src/             the snippet sources, only in a clone of this repository
//! ```

use crate::util::files;
use std::fs;
use std::path::{Path, PathBuf};

/// The directory under the workspace root that contains the contests.
pub const CONTESTS_DIRECTORY: &str = "contests";

/// The directory in `contests/` that contains the problem template instead of a contest.
pub const TEMPLATE_DIRECTORY: &str = "template";

/// Returns the directory with the snippet sources under `root`, which only a clone has.
pub fn find_snippet_source(root: &Path) -> Option<PathBuf> {
    Some(root.join("shared_io").join("src")).filter(|directory| directory.is_dir())
}

/// Whether `root` is a clone of this repository, as opposed to a workspace that `init` created.
pub fn is_clone(root: &Path) -> bool {
    find_snippet_source(root).is_some()
}

/// Returns the package name for `problem` in `contest`. Cargo rejects a leading digit, so that gets a prefix.
pub fn format_package_name(contest: &str, problem: &str) -> String {
    let prefix =
        if contest.starts_with(|first: char| first.is_ascii_digit()) { "contest_" } else { "" };
    format!("{prefix}{contest}_{problem}")
}

/// Returns the sorted subdirectories of `directory`, except hidden ones. An unreadable directory has none.
pub fn list_subdirectories(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut directories: Vec<PathBuf> = paths
        .filter(|path| !files::get_file_name(path).starts_with('.') && path.is_dir())
        .collect();
    directories.sort();
    directories
}

//! Writes the Cargo alias that makes `cargo judge` work inside a contest of a clone.
//!
//! A contest is a separate Cargo workspace, in which the root's alias cannot find the tool's package.
//! An alias cannot name a manifest relative to its configuration file, so this one has an absolute path.

use crate::util::files;
use crate::workspace::layout::{is_clone, CONTESTS_DIRECTORY};
use anyhow::Result;
use std::path::Path;
use toml_edit::Array;

/// Writes the `cargo judge` alias to `contests/.cargo/config.toml`, replacing that file, if `root`
/// is a clone that has a `contests` directory.
pub fn write_contest_alias(root: &Path) -> Result<()> {
    let contests_directory = root.join(CONTESTS_DIRECTORY);
    if !is_clone(root) || !contests_directory.is_dir() {
        return Ok(());
    }
    let manifest_path = root.join("Cargo.toml").to_string_lossy().into_owned();
    let arguments = Array::from_iter([
        "run",
        "--quiet",
        "--package",
        "scripts",
        "--manifest-path",
        &manifest_path,
    ]);
    // A string overrides the root's alias in every Cargo version. Whether two arrays of one name
    // are concatenated depends on the version, so the array has a name of its own.
    let text = format!("# The tool writes this, so that `cargo judge` works inside a contest.\n[alias]\njudge = \"run-judge-in-contest --\"\nrun-judge-in-contest = {arguments}\n");
    files::write_if_changed(&contests_directory.join(".cargo/config.toml"), text.as_bytes())
}

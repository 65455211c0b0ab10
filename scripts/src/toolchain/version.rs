//! Queries toolchain programs for information such as their version, and compares versions.

use anyhow::{ensure, Result};
use std::ffi::OsStr;
use std::process::Command;

/// Whether `full_version`, such as `1.89.0-x86_64-…`, starts with the components of `version`, such
/// as `1.89`.
pub fn matches_version(full_version: &str, version: &str) -> bool {
    let suffix = full_version.strip_prefix(version);
    suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with(['.', '-']))
}

/// Runs `program` with `arguments` and returns its stdout. On failure, its stderr is the error.
pub fn capture_stdout(program: impl AsRef<OsStr>, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program).args(arguments).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_matches_only_at_a_component_boundary() {
        let full_versions = ["1.10", "1.10.0", "1.10-x86_64", "1.100.0"];
        let matches = full_versions.map(|full_version| matches_version(full_version, "1.10"));
        assert_eq!(matches, [true, true, true, false]);
    }
}

//! Queries and installs rustup toolchains.
//!
//! The input is a Rust version such as `1.89`; the output is a toolchain's name or the path of its
//! `rustc`. Invariant: only `install_toolchain` downloads anything.

use super::version::{capture_stdout, matches_version};
use anyhow::{ensure, Context, Result};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Returns the name of the installed toolchain for `version`. Fails if rustup cannot be run.
pub fn find_toolchain(version: &str) -> Result<Option<String>> {
    let toolchains = capture_stdout("rustup", &["toolchain", "list"])?;
    let mut names = toolchains.lines().filter_map(|line| line.split_whitespace().next());
    Ok(names.rfind(|name| matches_version(name, version)).map(str::to_owned))
}

/// Returns the path of the `rustc` that rustup has for `version`. Returns `None` if rustup or the
/// toolchain is missing, or the toolchain is still being installed.
pub fn find_rustc(version: &str) -> Option<PathBuf> {
    let name = find_toolchain(version).ok()??;
    let path = capture_stdout("rustup", &["which", "--toolchain", &name, "rustc"]).ok()?;
    Some(path.trim().into())
}

/// Downloads the toolchain for `version`. The default toolchain and rustup itself are unchanged.
pub fn install_toolchain(version: &str) -> Result<()> {
    let status = Command::new("rustup")
        .args(["toolchain", "install", version, "--profile", "minimal", "--no-self-update"])
        .stdin(Stdio::null())
        .status()
        .context("cannot run rustup")?;
    ensure!(status.success(), "rustup failed with {status}");
    Ok(())
}

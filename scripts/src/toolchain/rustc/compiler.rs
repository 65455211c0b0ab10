//! Selects a rustc, and queries its version and capabilities.
//!
//! Invariant: a [`Rustc`] always runs the same toolchain, although a rustup proxy selects one by the
//! working directory.

use crate::toolchain::rustup;
use crate::toolchain::version::{capture_stdout, matches_version};
use crate::workspace::JudgeProfile;
use anyhow::{ensure, Context, Result};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A Rust compiler.
#[derive(Clone)]
pub struct Rustc {
    pub path: PathBuf,
    /// The full version, such as `1.89.0`.
    pub version: String,
    /// The directory of the toolchain that `path` ran when `version` was read.
    pub(super) sysroot: PathBuf,
}

impl Rustc {
    /// Returns the compiler that `$RUSTC` names, or else the `rustc` in `PATH`.
    pub fn find_default() -> Result<Self> {
        Self::from_path(Path::new(&env::var_os("RUSTC").unwrap_or("rustc".into())))
    }

    /// Queries the compiler at `path`, and resolves a rustup proxy to its toolchain's executable.
    pub fn from_path(path: &Path) -> Result<Self> {
        let version_line = capture_stdout(path, &["--version"])
            .with_context(|| format!("cannot run {}", path.display()))?;
        let version = version_line
            .strip_prefix("rustc ")
            .and_then(|rest| rest.split_whitespace().next())
            .with_context(|| format!("{} is not rustc", path.display()))?;
        let sysroot = PathBuf::from(capture_stdout(path, &["--print", "sysroot"])?.trim());
        let mut rustc = Self { path: path.to_owned(), version: version.to_owned(), sysroot };
        if may_be_rustup_proxy(path)
            && let Some(executable) = rustc.find_toolchain_binary("rustc")
        {
            rustc.path = executable;
        } else if path.components().count() != 1 {
            // Builds run in another directory. Only a bare name, which `PATH` resolves, works there.
            rustc.path = std::path::absolute(path)?;
        }
        Ok(rustc)
    }

    /// Selects the compiler for the judge `profile`: `override_path` if it is given, else the judge's
    /// version if rustup has it installed, else the default compiler.
    pub fn for_judge(profile: &JudgeProfile, override_path: Option<&Path>) -> Result<Self> {
        if let Some(path) = override_path {
            return Self::from_path(path);
        }
        match profile.rustc.as_deref().and_then(rustup::find_rustc) {
            Some(path) => Self::from_path(&path),
            None => Self::find_default(),
        }
    }

    /// Whether this compiler's version is `version`, which may omit the patch number.
    pub fn is_version(&self, version: &str) -> bool {
        matches_version(&self.version, version)
    }

    /// Fails if this compiler does not support `edition`.
    pub fn require_edition(&self, edition: &str) -> Result<()> {
        let query = capture_stdout(&self.path, &["--edition", edition, "--print", "sysroot"]);
        ensure!(query.is_ok(), "rustc {} has no edition {edition}", self.version);
        Ok(())
    }

    /// Whether the standard library for the `target` triple is installed.
    pub fn has_target(&self, target: &str) -> bool {
        capture_stdout(&self.path, &["--print", "target-libdir", "--target", target])
            .is_ok_and(|directory| Path::new(directory.trim()).is_dir())
    }

    /// Makes any rustup proxy that `command` runs, such as through a `RUSTC` wrapper, select this
    /// compiler's toolchain in every working directory.
    pub(in crate::toolchain) fn pin_toolchain(&self, command: &mut Command) {
        command.env("RUSTUP_TOOLCHAIN", &self.sysroot);
    }

    /// Returns the path of the executable `name` in this compiler's toolchain, if it is installed.
    pub(in crate::toolchain) fn find_toolchain_binary(&self, name: &str) -> Option<PathBuf> {
        let path = self.sysroot.join("bin").join(format!("{name}{EXE_SUFFIX}"));
        path.is_file().then_some(path)
    }
}

/// Whether `path` is the bare name `rustc`, or a `rustc` in the same directory as rustup.
fn may_be_rustup_proxy(path: &Path) -> bool {
    let is_beside_rustup = path.with_file_name(format!("rustup{EXE_SUFFIX}")).is_file();
    path == "rustc" || (path.file_stem() == Some("rustc".as_ref()) && is_beside_rustup)
}

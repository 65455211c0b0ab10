//! Offers to install the judge's own compiler through rustup.
//!
//! The inputs are a judge's profile and one line of stdin. The answer is stored per Rust version in
//! the user's data directory, where `cargo clean` does not delete it. Invariants: nothing is
//! downloaded without a `y` typed on a terminal, and a failure is only a warning.

use crate::toolchain::{rustup, Rustc};
use crate::util::diagnostics::emit_warning;
use crate::util::files;
use crate::workspace::JudgeProfile;
use anstream::eprintln;
use anyhow::{Context, Result};
use std::io::{self, IsTerminal};

/// Offers to install the rustc version of `profile`, and returns whether it was installed.
///
/// Blocks until the user answers.
pub fn offer_toolchain(profile: &JudgeProfile) -> bool {
    let Some(version) = &profile.rustc else { return false };
    prompt_and_install(&profile.name, version).unwrap_or_else(|error| {
        emit_warning(format_args!("{error:#}; to retry, run `rustup toolchain install {version}`"));
        false
    })
}

/// Asks whether to install rustc `version`, stores the answer, and returns whether it was installed.
///
/// Does not ask if the version is available, if the user answered before, or without a terminal.
fn prompt_and_install(judge_name: &str, version: &str) -> Result<bool> {
    // `version` comes from a manifest, and becomes a file name and an argument.
    let is_release = version.split('.').all(|component| component.parse::<u32>().is_ok());
    if !is_release || !is_interactive() {
        return Ok(false);
    }
    let data_directory = dirs::data_local_dir().context("cannot find the user's data directory")?;
    let answer_path = data_directory.join("judge").join("toolchain-offers").join(version);
    if answer_path.exists()
        || !matches!(rustup::find_toolchain(version), Ok(None))
        || Rustc::find_default().is_ok_and(|rustc| rustc.is_version(version))
    {
        return Ok(false);
    }
    eprintln!(
        "{judge_name} has rustc {version}, and only that compiler checks a bundle exactly. Install it with rustup? [y/N]"
    );
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let is_accepted = matches!(answer.trim().to_lowercase().as_str(), "y" | "yes");
    files::write_atomically(&answer_path, if is_accepted { b"yes\n" } else { b"no\n" })?;
    if is_accepted {
        rustup::install_toolchain(version)?;
    }
    Ok(is_accepted)
}

/// Whether stdin and stderr are terminals, and this process is in the foreground.
fn is_interactive() -> bool {
    // A background job that reads from its terminal is stopped, which would stop the listener too.
    #[cfg(unix)]
    if rustix::termios::tcgetpgrp(io::stdin()) != Ok(rustix::process::getpgrp()) {
        return false;
    }
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

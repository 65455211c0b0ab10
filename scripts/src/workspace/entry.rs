//! A problem identified by its directory, before Cargo has loaded its package.

use super::cargo::manifest;
use super::config::settings::Settings;
use crate::util::files;
use anyhow::{bail, Result};
use std::path::{Path, PathBuf};

/// A directory that may contain a problem.
#[derive(Clone)]
pub struct ProblemEntry {
    pub directory: PathBuf,
    /// The name of the package and of its bundle. It is derived from the directory, so a copied
    /// problem has a distinct name.
    pub name: String,
    /// The contest's name and the problem's name within it, or `None` for a top-level problem.
    pub contest: Option<(String, String)>,
    /// Set for a source file outside any problem. `directory` is then a generated package.
    pub standalone: Option<StandaloneFile>,
}

/// The origin of a package that was generated for a source file outside any problem.
#[derive(Clone)]
pub struct StandaloneFile {
    /// The user's samples directory, if its files can be read without conversion.
    pub samples_directory: Option<PathBuf>,
    /// The paths that the package was generated from, and those that would affect it if they existed.
    pub source_paths: Vec<PathBuf>,
}

impl ProblemEntry {
    /// Returns the only element of `entries`, or an error that asks the user to name one problem.
    pub fn require_single(entries: &[Self]) -> Result<&Self> {
        match entries {
            [entry] => Ok(entry),
            _ => bail!("name a problem: {}", format_labels(entries)),
        }
    }

    /// Returns the problem's name as typed on the command line: `CONTEST/PROBLEM` or `NAME`.
    pub fn format_label(&self) -> String {
        match &self.contest {
            Some((contest, problem)) => format!("{contest}/{problem}"),
            None => self.name.clone(),
        }
    }

    /// Whether the directory contains a problem, which `[package.metadata.judge]` indicates.
    ///
    /// If the manifest is unreadable, the other files decide, so that commands report a broken
    /// problem instead of skipping it.
    pub fn is_problem(&self) -> bool {
        let has_path = |relative_path: &str| self.directory.join(relative_path).exists();
        match manifest::read_manifest(&self.directory) {
            Ok(manifest) => manifest["package"]["metadata"].get("judge").is_some(),
            Err(_) if self.contest.is_some() => {
                ["Cargo.toml", "src/main.rs", "samples"].into_iter().any(has_path)
            }
            Err(_) => self.directory.join("src").is_dir() && has_path("samples"),
        }
    }

    /// Whether `file`, inside this problem, defines `main` but is neither `src/main.rs` nor a tool.
    pub fn is_second_solution(&self, file: &Path) -> bool {
        let main_path = self.directory.join("src/main.rs");
        let defines_main = |text: String| text.lines().any(|line| line.starts_with("fn main("));
        main_path.exists()
            && file != main_path
            && !file.starts_with(self.directory.join("tools"))
            && files::read_source(file).is_ok_and(defines_main)
    }

    /// Reads and validates the problem's settings from its manifest, without running Cargo.
    pub fn load_settings(&self) -> Result<Settings> {
        Settings::parse(&manifest::read_manifest(&self.directory)?["package"]["metadata"]["judge"])
    }
}

/// Formats the labels of the first 20 `entries` as a comma-separated list, with a count of the rest.
pub fn format_labels(entries: &[ProblemEntry]) -> String {
    const MAX_LABELS: usize = 20;
    let labels: Vec<String> =
        entries.iter().take(MAX_LABELS).map(ProblemEntry::format_label).collect();
    match entries.len() - labels.len() {
        0 => labels.join(", "),
        omitted_count => format!("{} and {omitted_count} more", labels.join(", ")),
    }
}

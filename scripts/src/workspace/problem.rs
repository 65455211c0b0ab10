//! A problem whose package Cargo has loaded and whose settings are valid.

use super::cargo::crate_graph::DependencyGraph;
use super::cargo::metadata::Member;
use super::config::judge_profile::JudgeProfile;
use super::config::settings::Settings;
use super::entry::{ProblemEntry, StandaloneFile};
use super::root::Workspace;
use crate::util::files;
use anyhow::{ensure, Context, Result};
use cargo_metadata::{Package, Target};
use std::path::PathBuf;
use std::sync::OnceLock;

/// One problem's package, settings and location.
pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    pub package: Package,
    /// The root of the Cargo workspace that contains the package.
    pub cargo_root: PathBuf,
    pub name: String,
    pub directory: PathBuf,
    pub settings: Settings,
    pub standalone: Option<StandaloneFile>,
    /// The profile that the user selected with `--for`, which overrides that of the problem's site.
    pub(super) profile_override: Option<JudgeProfile>,
    pub(super) dependency_graph: OnceLock<DependencyGraph>,
}

impl<'a> Problem<'a> {
    /// Loads the package and settings of `entry`. No file is modified unless `workspace` is
    /// prepared. Fails if its manifest or `src` is missing, Cargo cannot load it, or a setting is
    /// invalid.
    pub fn load(workspace: &'a Workspace, entry: &ProblemEntry) -> Result<Self> {
        let label = entry.format_label();
        if workspace.members.get(&entry.directory).is_none() {
            for path in ["Cargo.toml", "src"].map(|name| entry.directory.join(name)) {
                ensure!(
                    path.exists(),
                    "{label} is broken: {} is missing",
                    files::display_path(&path)
                );
            }
        }
        let Member { package, cargo_root } = workspace
            .load_member(&entry.directory)
            .with_context(|| format!("{label} is broken"))?;
        let settings = Settings::parse(&package.metadata["judge"]).with_context(|| {
            let manifest_path = files::display_path(package.manifest_path.as_std_path());
            format!("{manifest_path}: [package.metadata.judge]")
        })?;
        Ok(Self {
            workspace,
            package,
            cargo_root,
            name: entry.name.clone(),
            directory: entry.directory.clone(),
            settings,
            standalone: entry.standalone.clone(),
            profile_override: None,
            dependency_graph: OnceLock::new(),
        })
    }

    /// Returns the judge profile that the user selected, else that of the problem's site, else the default.
    pub fn load_profile(&self) -> Result<JudgeProfile> {
        if let Some(profile) = &self.profile_override {
            return Ok(profile.clone());
        }
        Ok(JudgeProfile::from_settings(self.workspace, &self.settings)?.unwrap_or_default())
    }

    /// Returns the directory with the problem's samples: `samples/`, unless a standalone file has its own.
    pub fn get_samples_directory(&self) -> PathBuf {
        match &self.standalone {
            Some(StandaloneFile { samples_directory: Some(directory), .. }) => directory.clone(),
            _ => self.directory.join("samples"),
        }
    }

    /// Formats `relative_path`, which is relative to the problem's directory, for a message.
    pub fn display_path(&self, relative_path: &str) -> String {
        files::display_path(&self.directory.join(relative_path))
    }

    /// Returns the solution's binary target: the only one, or else the one named after the package.
    pub fn find_binary_target(&self) -> Result<&Target> {
        let binaries: Vec<&Target> =
            self.package.targets.iter().filter(|target| target.is_bin()).collect();
        if let [target] = binaries[..] {
            return Ok(target);
        }
        binaries.into_iter().find(|target| target.name == *self.package.name).with_context(|| {
            format!("{} has no program: {} is missing", self.name, self.display_path("src/main.rs"))
        })
    }

    /// Returns the path of `src/solution.rs`, which may not exist.
    pub fn get_solution_path(&self) -> PathBuf {
        self.directory.join("src").join("solution.rs")
    }
}

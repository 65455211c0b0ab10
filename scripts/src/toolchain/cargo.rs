//! Builds one binary with Cargo, so that a compile error in another problem has no effect.
//!
//! The input is a [`CargoBuild`]; the output is a [`Program`]. Invariants: the executable was built
//! from the current contents of its sources, and a later build does not overwrite it.

use super::fingerprint;
use crate::bundler::io_analysis::IoBuffering;
use crate::process::Program;
use crate::util::diagnostics::{emit_diagnostic, emit_note, Diagnostic};
use crate::util::error::fail;
use crate::util::files;
use crate::workspace::cargo::scratch_package;
use crate::workspace::{JudgeProfile, Problem};
use anyhow::{ensure, Context, Result};
use cargo_metadata::{Artifact, Message};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

#[derive(Clone, Copy, PartialEq)]
pub enum BuildMode {
    Debug,
    Release,
    /// A release build in which an overflow panics, in the libraries too.
    OverflowChecks,
}

/// The binary to build, and the settings to build it with.
#[derive(Clone, Copy)]
pub struct CargoBuild<'a> {
    pub problem: &'a Problem<'a>,
    /// The directory that contains the binary's manifest.
    pub directory: &'a Path,
    /// The root of the binary's Cargo workspace.
    pub cargo_root: &'a Path,
    pub binary_name: &'a str,
    pub mode: BuildMode,
    pub io_buffering: &'a IoBuffering,
    /// The judge's rustc flags, which also apply to dependencies.
    pub judge_flags: &'a [String],
    /// The rustc flags that apply only to the binary's own crate.
    pub crate_flags: &'a [String],
}

/// The result of one Cargo process.
struct CargoOutput {
    /// False if Cargo failed before compiling anything, as when dependency resolution fails.
    has_started_compiling: bool,
    artifacts: Vec<Artifact>,
    /// The IDs of the packages that Cargo considered fresh although their sources have changed.
    stale_packages: Vec<String>,
    /// The rendered diagnostics, with ANSI colors.
    stderr: String,
}

impl<'a> CargoBuild<'a> {
    /// Creates a build of the solution of `problem`, without the judge's flags.
    pub fn for_solution(
        problem: &'a Problem,
        mode: BuildMode,
        io_buffering: &'a IoBuffering,
    ) -> Result<Self> {
        Ok(Self {
            problem,
            directory: &problem.directory,
            cargo_root: &problem.cargo_root,
            binary_name: &problem.find_binary_target()?.name,
            mode,
            io_buffering,
            judge_flags: &[],
            crate_flags: &[],
        })
    }

    /// Returns this build with the rustc flags of the judge `profile`.
    pub fn with_judge_flags(self, profile: &'a JudgeProfile) -> Self {
        Self { judge_flags: &profile.flags, ..self }
    }

    /// Builds the binary, and emits the compiler's warnings and errors as a diagnostic.
    pub fn build(self) -> Result<Program> {
        self.build_with_reporter(|stderr| {
            emit_diagnostic(Diagnostic::CompilerOutput(stderr));
            String::new()
        })
    }

    /// Builds the binary without emitting warnings. Compile errors are part of the returned error.
    pub fn build_quietly(self) -> Result<Program> {
        self.build_with_reporter(|stderr| anstream::adapter::strip_str(&stderr).to_string())
    }

    /// Builds the binary under its profile's lock, and returns a program that runs a cached copy of
    /// the executable. `report_stderr` receives Cargo's stderr, and returns the text to include in
    /// the error if the build failed.
    fn build_with_reporter(self, report_stderr: fn(String) -> String) -> Result<Program> {
        let cache = &self.problem.workspace.cache;
        let _profile_lock = cache.lock_entry(&format!("cargo.{}", self.select_cargo_profile()))?;
        let output = self.run_cargo_with_retries()?;
        let errors = report_stderr(output.stderr);
        let executable =
            output.artifacts.into_iter().rev().find_map(|artifact| artifact.executable);
        let Some(executable) = executable else {
            let is_solution = self.directory == self.problem.directory;
            let name = if is_solution { &self.problem.name } else { self.binary_name };
            fail!("{}", format!("{name} does not compile\n{errors}").trim_end())
        };
        let cached_executable = self.cache_executable(executable.as_ref())?;
        let has_backtrace = self.mode == BuildMode::Debug;
        let program = Program::from_solution_binary(cached_executable, has_backtrace);
        Ok(Program { timeout_hint: self.io_buffering.describe_disabled_buffer(), ..program })
    }

    /// Runs Cargo, with up to two retries. If compilation never starts in a contest, it excludes
    /// the unresolvable problems in the contest's manifest and retries. If Cargo reused stale
    /// artifacts, it cleans those packages and retries, and fails if they are still stale.
    fn run_cargo_with_retries(self) -> Result<CargoOutput> {
        let mut output = self.run_cargo_rustc()?;
        // If compilation never started, the cause may be another problem's dependencies.
        if !output.has_started_compiling
            && self.problem.workspace.exclude_unresolved_members(self.cargo_root)?
        {
            emit_note("dependency resolution failed; retrying without the unresolved problems");
            output = self.run_cargo_rustc()?;
        }
        if !output.stale_packages.is_empty() {
            self.clean_packages(&output.stale_packages)?;
            output = self.run_cargo_rustc()?;
            ensure!(
                output.stale_packages.is_empty(),
                "Cargo reuses a stale build of {}; run `cargo clean`",
                self.binary_name
            );
        }
        Ok(output)
    }

    /// Runs `cargo clean` on the packages with `package_ids`, in this build's profile.
    fn clean_packages(self, package_ids: &[String]) -> Result<()> {
        let mut command = self.create_cargo_command("clean");
        for package_id in package_ids {
            command.args(["--package", package_id]);
        }
        let output = command.output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(())
    }

    /// Links or copies `executable` into the cache, and returns the new path. That file survives the
    /// next build and the cleaning of its package.
    fn cache_executable(self, executable: &Path) -> Result<PathBuf> {
        let file_name = files::get_file_name(executable);
        let profile = self.select_cargo_profile();
        let cache_key = format!("program.{}.{file_name}.{profile}", self.problem.name);
        let version_id = files::get_version_id(executable)?;
        let cache = &self.problem.workspace.cache;
        let directory = cache.get_or_create(&cache_key, &version_id, |directory| {
            let destination = directory.join(&file_name);
            // On Windows, a running program locks every hard link to its file.
            if cfg!(windows) || fs::hard_link(executable, &destination).is_err() {
                fs::copy(executable, &destination)?;
            }
            Ok(())
        })?;
        Ok(directory.join(file_name))
    }

    /// Runs `cargo rustc` once, and checks each artifact against the fingerprint of its sources.
    /// The I/O buffers are selected through environment variables. A compile error is reported in
    /// the result, not as `Err`.
    fn run_cargo_rustc(self) -> Result<CargoOutput> {
        let mut command = self.create_cargo_command("rustc");
        for (variable, is_set) in self.io_buffering.list_env_switches() {
            if is_set {
                command.env(variable, "1");
            } else {
                command.env_remove(variable);
            }
        }
        command.args(["--message-format=json-render-diagnostics", "--bin", self.binary_name]);
        // The source may test a judge's `cfg` in a build that does not declare it.
        command.args(["--color=always", "--", "-Aunexpected_cfgs"]).args(self.crate_flags);
        // Makes the source locations in panic messages absolute paths.
        command.arg(format!("--remap-path-prefix=={}", self.cargo_root.display()));
        let start_time = SystemTime::now();
        let output = command.output().context("cannot start Cargo")?;
        let cache = &self.problem.workspace.cache;
        let mut artifacts = Vec::new();
        let mut stale_packages = Vec::new();
        for message in Message::parse_stream(output.stdout.as_slice()) {
            let Message::CompilerArtifact(artifact) = message? else { continue };
            if !fingerprint::verify_artifact(cache, self.cargo_root, &artifact, start_time)? {
                stale_packages.push(artifact.package_id.repr.clone());
            }
            artifacts.push(artifact);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        Ok(CargoOutput {
            has_started_compiling: !output.stdout.is_empty(),
            artifacts,
            stale_packages,
            stderr: files::rewrite_source_paths(&stderr, self.cargo_root),
        })
    }

    /// Returns the name of this build's Cargo profile. Each profile has its own output directory, so
    /// alternating between them recompiles nothing.
    fn select_cargo_profile(self) -> &'static str {
        match self.mode {
            BuildMode::Debug => "dev",
            BuildMode::Release if self.judge_flags.is_empty() => "release",
            BuildMode::Release => "as-judged",
            BuildMode::OverflowChecks => "overflow-checks",
        }
    }

    /// Creates the command for Cargo's `subcommand`, with this build's manifest, profile and flags.
    fn create_cargo_command(self, subcommand: &str) -> Command {
        let mut command = scratch_package::create_cargo_command();
        let profile = self.select_cargo_profile();
        command.current_dir(self.cargo_root).args([subcommand, "--quiet", "--profile", profile]);
        command.arg("--manifest-path").arg(self.directory.join("Cargo.toml"));
        command.env("CARGO_TARGET_DIR", &self.problem.workspace.target_directory);
        // `fingerprint` resolves dep-info paths against this, so override the user's setting.
        command.env("CARGO_BUILD_DEP_INFO_BASEDIR", self.cargo_root);
        // After an edit, only the solution's own code is recompiled, and not the snippets.
        command.env("CARGO_PROFILE_RELEASE_INCREMENTAL", "true");
        let mut settings = Vec::new();
        if !matches!(profile, "dev" | "release") {
            settings.push("inherits='release'");
        }
        if self.mode == BuildMode::OverflowChecks {
            // Only a backtrace gives the source line of an overflow inside `sum` or `pow`.
            settings.extend(["overflow-checks=true", "debug='line-tables-only'", "strip=false"]);
        }
        for setting in settings {
            command.arg(format!("--config=profile.{profile}.{setting}"));
        }
        if !self.judge_flags.is_empty() {
            let user_flags = env::var("RUSTFLAGS").unwrap_or_default();
            let mut flags: Vec<&str> = user_flags.split_whitespace().collect();
            flags.push("-Aunexpected_cfgs");
            flags.extend(self.judge_flags.iter().map(String::as_str));
            command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        }
        command
    }
}

//! Generated packages in the target directory, which let Cargo resolve or build selected dependencies.
//!
//! Running Cargo in the user's workspace instead would unify versions and features with all its members.

use crate::util::cache::CacheLock;
use crate::util::files;
use crate::workspace::problem::Problem;
use crate::workspace::root::Workspace;
use anyhow::{Context, Result};
use cargo_metadata::{semver::Version, Dependency, DependencyKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use toml_edit::{value, Array, DocumentMut, InlineTable, Item};

/// The manifest of a generated package, and the lock file that provides its initial versions.
pub struct PackageManifest {
    pub manifest: DocumentMut,
    lock_file: Option<PathBuf>,
}

impl PackageManifest {
    /// Creates the manifest of a single-package workspace with one binary, whose root file is `main_path`.
    pub fn new(name: &str, edition: &str, main_path: &Path) -> Result<Self> {
        let mut manifest: DocumentMut = "[workspace]\n[package]\n[[bin]]\n".parse()?;
        manifest["package"]["name"] = value(name);
        manifest["package"]["edition"] = value(edition);
        manifest["bin"][0]["name"] = value(name);
        manifest["bin"][0]["path"] = value(main_path.to_string_lossy().as_ref());
        Ok(Self { manifest, lock_file: None })
    }

    /// Adds those dependencies of `problem` whose kind is in `kinds`, as normal dependencies. The
    /// lock file and `[patch]` table of its Cargo workspace are inherited too.
    pub fn inherit_dependencies(
        &mut self,
        problem: &Problem,
        kinds: &[DependencyKind],
    ) -> Result<()> {
        let dependencies = problem
            .package
            .dependencies
            .iter()
            .filter(|dependency| kinds.contains(&dependency.kind));
        self.add_dependencies(dependencies, &problem.cargo_root)
    }

    /// Adds `dependencies`, with the locked versions and `[patch]` table of the Cargo workspace at
    /// `root`. An optional or platform-specific dependency becomes unconditional.
    pub fn add_dependencies<'a>(
        &mut self,
        dependencies: impl Iterator<Item = &'a Dependency>,
        root: &Path,
    ) -> Result<()> {
        for dependency in dependencies {
            self.manifest["dependencies"][get_dependency_key(dependency)] =
                value(create_declaration(dependency));
        }
        let mut workspace: DocumentMut = files::read_source(&root.join("Cargo.toml"))?.parse()?;
        if let Some(mut patches) = workspace.remove("patch") {
            make_paths_absolute(&mut patches, root);
            self.manifest["patch"] = patches;
        }
        self.lock_file = Some(root.join("Cargo.lock")).filter(|path| path.exists());
        Ok(())
    }

    /// Writes `Cargo.toml` to `directory`, and copies the lock file there if there is one.
    pub fn write(&self, directory: &Path) -> Result<()> {
        files::write_if_changed(
            &directory.join("Cargo.toml"),
            self.manifest.to_string().as_bytes(),
        )?;
        if let Some(path) = &self.lock_file {
            fs::copy(path, directory.join("Cargo.lock"))?;
        }
        Ok(())
    }
}

/// A generated package whose binary is empty.
///
/// All scratch packages share one target directory, so each holds an exclusive lock until it is dropped.
pub struct ScratchPackage {
    directory: PathBuf,
    cache_lock: CacheLock,
}

impl ScratchPackage {
    /// Writes a scratch package to the cache directory `name`. `configure` adds the dependencies to its manifest.
    pub fn new(
        workspace: &Workspace,
        name: &str,
        configure: impl FnOnce(&mut PackageManifest) -> Result<()>,
    ) -> Result<Self> {
        let cache_lock = workspace.cache.lock_entry("side-crates")?;
        let directory = cache_lock.directory.join("crates").join(name);
        let mut manifest = PackageManifest::new("side", "2021", Path::new("main.rs"))?;
        configure(&mut manifest)?;
        manifest.write(&directory)?;
        files::write_if_changed(&directory.join("main.rs"), b"fn main() {}")?;
        Ok(Self { directory, cache_lock })
    }

    /// Writes a scratch package that has the normal dependencies of `problem`.
    pub fn with_dependencies_of(problem: &Problem) -> Result<Self> {
        Self::new(problem.workspace, &problem.name, |manifest| {
            manifest.inherit_dependencies(problem, &[DependencyKind::Normal])
        })
    }

    /// Returns a command that runs Cargo's `subcommand` on this package.
    pub fn create_cargo_command(&self, subcommand: &str) -> Command {
        self.configure_cargo(create_cargo_command(), subcommand)
    }

    /// Sets up `command`, a Cargo executable, to run `subcommand` with `--quiet` in this package's
    /// directory, with the target directory that scratch packages share.
    pub fn configure_cargo(&self, mut command: Command, subcommand: &str) -> Command {
        command
            .current_dir(&self.directory)
            .env("CARGO_TARGET_DIR", self.cache_lock.directory.join("target"));
        command.args([subcommand, "--quiet"]);
        command
    }
}

/// Returns a command for the Cargo executable that `CARGO` names, or else the one in `PATH`.
pub fn create_cargo_command() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Runs `cargo --version` and parses the version number.
pub fn query_cargo_version() -> Result<Version> {
    let output = create_cargo_command().arg("--version").output().context("cannot start Cargo")?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    let version = stdout.split_whitespace().nth(1).unwrap_or_default();
    version.parse().with_context(|| format!("`cargo --version` printed {stdout:?}"))
}

/// Returns the key of `dependency` in its manifest, which differs from the package name if it is renamed.
pub fn get_dependency_key(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}

/// Resolves each `path` in the `[patch]` table `patches` against the directory `root`.
fn make_paths_absolute(patches: &mut Item, root: &Path) {
    let sources = patches.as_table_like_mut().into_iter().flat_map(|sources| sources.iter_mut());
    let entries = sources
        .filter_map(|(_, table)| table.as_table_like_mut())
        .flat_map(|table| table.iter_mut());
    for path in entries.filter_map(|(_, entry)| entry.as_table_like_mut()?.get_mut("path")) {
        if let Some(relative) = path.as_str() {
            *path = value(root.join(relative).to_string_lossy().as_ref());
        }
    }
}

/// Returns the manifest entry that declares `dependency` with the same source, version and features.
fn create_declaration(dependency: &Dependency) -> InlineTable {
    let mut table = InlineTable::new();
    // With `package`, Cargo names the crate after the key instead of the library target.
    if dependency.rename.is_some() {
        table.insert("package", dependency.name.as_str().into());
    }
    table.insert("default-features", dependency.uses_default_features.into());
    table.insert("features", Array::from_iter(&dependency.features).into());
    let source = dependency.source.as_ref().map_or("", |source| &source.repr);
    if let Some(path) = &dependency.path {
        table.insert("path", path.as_str().into());
    } else if let Some(git_source) = source.strip_prefix("git+") {
        // The query selects the revision. It is not form-encoded: `+` in `branch=a+b` is literal.
        let (repository, query) = git_source.split_once('?').unwrap_or((git_source, ""));
        table.insert("git", repository.into());
        if let Some((key, revision)) = query.split_once('=') {
            table.insert(key, revision.replace("%2F", "/").into());
        }
    } else {
        table.insert("version", dependency.req.to_string().into());
        if let Some(index_url) = &dependency.registry {
            table.insert("registry-index", index_url.into());
        }
    }
    table
}

//! Builds the crates that a judge supplies, so that rustc alone can compile a bundle against them.
//!
//! The input is a `[dependencies]` table; the output is rustc's `--extern` and `-L` flags. The build
//! is cached per table and compiler. Invariant: every path comes from Cargo's JSON messages, because
//! its directory layout is unstable.

use super::Rustc;
use crate::util::error::fail;
use crate::util::{cache, files};
use crate::workspace::cargo::dependency_graph;
use crate::workspace::cargo::scratch_package::{self, ScratchPackage};
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::{Artifact, Message, MetadataCommand};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::env::consts::{DLL_EXTENSION, EXE_EXTENSION};
use std::fs;
use std::path::Path;
use std::process::Command;
use toml_edit::Table;

/// The file in a cache entry that holds its serialized [`BuiltCrates`].
const INDEX_FILE: &str = "files.json";

/// The files that a build of the judge's crates produced.
#[derive(Default, Deserialize, Serialize)]
struct BuiltCrates {
    /// The crate name and file of each direct dependency. A crate may have several files.
    externs: Vec<(String, Utf8PathBuf)>,
    /// The files of all crates, including transitive dependencies and procedural macros.
    crate_files: Vec<Utf8PathBuf>,
    /// The `-L` values that build scripts emitted.
    native_search_paths: Vec<Utf8PathBuf>,
}

impl BuiltCrates {
    /// Returns the `--extern` and `-L` flags that make these crates available to rustc.
    fn to_flags(&self) -> Vec<String> {
        let externs = self.externs.iter().map(|(name, file)| format!("--extern={name}={file}"));
        let directories: BTreeSet<_> =
            self.crate_files.iter().filter_map(|file| file.parent()).collect();
        externs
            .chain(directories.iter().map(|directory| format!("-Ldependency={directory}")))
            .chain(self.native_search_paths.iter().map(|path| format!("-L{path}")))
            .collect()
    }
}

/// Builds `dependencies`, a manifest's `[dependencies]` table, with `rustc` unless they are cached.
/// Returns the flags with which `rustc` finds them.
pub fn build_extern_flags(
    workspace: &Workspace,
    rustc: &Rustc,
    dependencies: &Table,
) -> Result<Vec<String>> {
    if dependencies.is_empty() {
        return Ok(Vec::new());
    }
    let digest =
        files::compute_digest(&[dependencies.to_string().as_bytes(), rustc.version.as_bytes()]);
    let cache_key = format!("supplied.{digest}");
    let compiler_id = cache::query_compiler_id(&rustc.path)?;
    let load_or_build = || -> Result<BuiltCrates> {
        let directory = workspace.cache.get_or_create(&cache_key, &compiler_id, |directory| {
            // Edition migration cleans packages out of the scratch packages' shared target directory.
            let target_lock = workspace.cache.lock_entry("supplied")?;
            let package = ScratchPackage::new(workspace, &cache_key, |package| {
                package.manifest["dependencies"] = dependencies.clone().into();
                Ok(())
            })?;
            let crates = build_dependencies(&package, rustc, &target_lock.directory)?;
            Ok(fs::write(directory.join(INDEX_FILE), serde_json::to_vec(&crates)?)?)
        })?;
        Ok(serde_json::from_slice(&files::read_bytes(&directory.join(INDEX_FILE))?)?)
    };
    let mut crates = load_or_build()?;
    // With `build.build-dir` set, the files are outside the cache and can be deleted separately.
    if !crates.crate_files.iter().all(|file| file.exists()) {
        workspace.cache.invalidate_entry(&cache_key);
        crates = load_or_build()?;
    }
    Ok(crates.to_flags())
}

/// Builds the dependencies of `package` with `rustc` in `target_directory`, and lists their files.
fn build_dependencies(
    package: &ScratchPackage,
    rustc: &Rustc,
    target_directory: &Path,
) -> Result<BuiltCrates> {
    let run_cargo = |subcommand: &str, arguments: &[&str]| -> Result<String> {
        let output = package
            .configure_cargo(create_cargo_for_rustc(rustc), subcommand)
            .args(arguments)
            .env("CARGO_TARGET_DIR", target_directory)
            // Prefer the versions of transitive dependencies that `rustc` can build.
            .env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback")
            // The optimization level distinguishes target artifacts from host artifacts below.
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "3")
            .env("CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_OPT_LEVEL", "0")
            .output()
            .context("cannot start Cargo")?;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            let version = &rustc.version;
            fail!("the judge's crates do not build with rustc {version}\n{}", stderr.trim());
        }
        Ok(String::from_utf8(output.stdout)?)
    };
    let messages = run_cargo("build", &["--release", "--message-format=json-render-diagnostics"])?;
    let mut crates = BuiltCrates::default();
    let mut artifacts: Vec<Artifact> = Vec::new();
    for message in Message::parse_stream(messages.as_bytes()) {
        match message? {
            Message::CompilerArtifact(artifact)
                if dependency_graph::is_library(&artifact.target) =>
            {
                artifacts.push(artifact);
            }
            Message::BuildScriptExecuted(script) => {
                crates.native_search_paths.extend(script.linked_paths);
            }
            _ => {}
        }
    }
    crates.crate_files = artifacts.iter().flat_map(select_crate_files).collect();
    // A crate that a build script also uses has a second, unoptimized artifact. Sort that one last.
    artifacts.sort_by_key(|artifact| artifact.profile.opt_level == "0");
    let metadata = MetadataCommand::parse(run_cargo("metadata", &["--format-version=1"])?)?;
    let resolve = metadata.resolve.context("Cargo resolved no dependencies")?;
    let root = resolve.nodes.iter().find(|node| Some(&node.id) == resolve.root.as_ref());
    for dependency in root.iter().flat_map(|root| &root.deps) {
        let artifact = artifacts.iter().find(|artifact| artifact.package_id == dependency.pkg);
        for file in artifact.into_iter().flat_map(select_crate_files) {
            crates.externs.push((dependency.name.clone(), file));
        }
    }
    Ok(crates)
}

/// Creates a Cargo command that compiles with `rustc`. It runs the Cargo of the same toolchain if
/// there is one, because a newer Cargo may pass flags that `rustc` rejects.
fn create_cargo_for_rustc(rustc: &Rustc) -> Command {
    let sibling = rustc.path.with_file_name("cargo").with_extension(EXE_EXTENSION);
    let mut command = if sibling.is_absolute() && sibling.is_file() {
        Command::new(sibling)
    } else if let Some(cargo) = rustc.find_toolchain_binary("cargo") {
        Command::new(cargo)
    } else {
        scratch_package::create_cargo_command()
    };
    command.env("RUSTC", &rustc.path);
    rustc.pin_toolchain(&mut command);
    command
}

/// Returns the files of `artifact` that `--extern` accepts. An `.rlib` may need its `.rmeta` for the
/// full metadata.
fn select_crate_files(artifact: &Artifact) -> impl Iterator<Item = Utf8PathBuf> {
    let library_extension = if artifact.target.is_proc_macro() { DLL_EXTENSION } else { "rlib" };
    let extensions = [Some(library_extension), Some("rmeta")];
    artifact.filenames.iter().filter(move |file| extensions.contains(&file.extension())).cloned()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::toolchain::version::capture_stdout;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn rustc_wrapper_under_cargo_gets_the_toolchain_of_the_bundle() {
        let real_rustc = Rustc::find_default().unwrap().path;
        let sysroot = capture_stdout(&real_rustc, &["--print", "sysroot"]).unwrap();
        let directory = tempfile::TempDir::new().unwrap();
        let root = directory.path();
        let wrapper = root.join("wrapper");
        let log = root.join("log");
        let script =
            format!("#!/bin/sh\necho \"$RUSTUP_TOOLCHAIN\" >{log:?}\nexec {real_rustc:?} \"$@\"\n");
        fs::write(&wrapper, script).unwrap();
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
        let manifest = "package = { name = 'empty' }\nlib = { path = 'lib.rs' }\n[workspace]";
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::write(root.join("lib.rs"), "").unwrap();

        let mut cargo = create_cargo_for_rustc(&Rustc::from_path(&wrapper).unwrap());
        let output = cargo.current_dir(root).args(["check", "--target-dir=target"]).output();

        assert!(output.unwrap().status.success());
        assert_eq!(fs::read_to_string(log).unwrap(), sysroot);
    }
}

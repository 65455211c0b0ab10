//! Modifies workspace manifests so that Cargo can load their packages.
//!
//! One broken member makes Cargo reject its entire workspace, and so do two members with the same name.
//! Such a directory is added to its contest's `exclude` list, where it is a separate package whose
//! errors affect only itself. It is removed from the list once it is valid again.

use super::metadata::query_metadata;
use super::{alias, manifest};
use crate::util::files;
use crate::workspace::layout::{format_package_name, list_subdirectories};
use crate::workspace::root::Workspace;
use anyhow::Result;
use cargo_metadata::{semver::Version, Dependency, Metadata, Package};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use toml_edit::{value, Array};

/// The `members` pattern of a contest. Cargo requires a manifest in every directory that matches, so
/// the suffix restricts the pattern to directories that have a `src`.
const MEMBER_PATTERN: &str = "[!.]*/src/..";
/// Cargo treats a pattern without matches as a literal path, so `exclude` always has this prefix of it.
const EMPTY_MATCH_PATH: &str = "[!.]*";

const CONTEST_MANIFEST: &str = include_str!("../../../templates/contest/workspace.toml");

/// Which directories of a contest are validated individually.
#[derive(Clone, Copy)]
pub enum MemberCheck {
    /// Only those that are not members, provided that Cargo can load the contest.
    ExcludedOnly,
    /// All of them, because resolving the contest's dependencies has failed.
    All,
}

/// The part of a `Cargo.lock` that lists its packages.
#[derive(Deserialize)]
struct LockFile {
    package: Vec<LockedPackage>,
}

#[derive(Deserialize)]
struct LockedPackage {
    name: String,
    version: Version,
}

/// Adds the package in `directory` to the root's `workspace.members` if it is unlisted, and returns its metadata.
///
/// Cargo rejects an unlisted package below a workspace root. If the package is invalid, the edit is reverted.
pub fn register_root_member(workspace: &Workspace, directory: &Path) -> Result<Metadata> {
    let _lock = workspace.acquire_lock()?;
    if !is_unlisted_package(&workspace.root, directory) {
        // Another process may have listed it before the lock was acquired.
        return query_metadata(directory);
    }
    let manifest_path = workspace.root.join("Cargo.toml").canonicalize()?;
    let original_contents = files::read_bytes(&manifest_path)?;
    let member = files::format_relative_path(&workspace.root, directory);
    manifest::edit_manifest(&manifest_path, |manifest| {
        manifest::add_workspace_entry(manifest, "members", &member)
    })?;
    let metadata = query_metadata(directory);
    if metadata.is_err() {
        // An invalid member would break the entire workspace.
        files::write_atomically(&manifest_path, &original_contents)?;
    }
    metadata
}

/// Whether `directory` has a package that the valid Cargo workspace at `root` neither includes nor excludes.
fn is_unlisted_package(root: &Path, directory: &Path) -> bool {
    let Ok(root_manifest) = manifest::read_manifest(root) else { return false };
    let Ok(package_manifest) = manifest::read_manifest(directory) else { return false };
    let excluded_paths = root_manifest["workspace"]["exclude"].as_array().into_iter().flatten();
    let is_excluded = excluded_paths
        .filter_map(|path| path.as_str())
        .any(|path| directory.starts_with(root.join(path)));
    let is_this_package = |package: &Package| package.manifest_path == directory.join("Cargo.toml");
    root_manifest.get("workspace").is_some()
        && package_manifest.get("package").is_some()
        && package_manifest.get("workspace").is_none()
        && !is_excluded
        && query_metadata(root).is_ok_and(|metadata| !metadata.packages.iter().any(is_this_package))
}

/// Creates the manifest of the directory `contest` and the Cargo alias if the manifest is missing,
/// and sets its `exclude` list to the packages that are broken, may be unresolvable or have a
/// duplicate name. `check` selects which are validated.
///
/// Members that Cargo reports are cached in `workspace`. A manifest whose `members` the user has
/// changed is not modified.
pub fn repair_contest(workspace: &Workspace, contest: &Path, check: MemberCheck) -> Result<()> {
    let _lock = workspace.acquire_lock()?;
    let manifest_path = contest.join("Cargo.toml");
    if !manifest_path.exists() {
        files::create_new_file(&manifest_path, CONTEST_MANIFEST.as_bytes())?;
        // `contests/` may not have existed when the workspace was prepared.
        alias::write_contest_alias(&workspace.root)?;
    }
    if manifest::read_manifest(contest)?["workspace"]["members"] != json!([MEMBER_PATTERN]) {
        return Ok(());
    }
    let mut excluded = list_subdirectories(contest);
    excluded.retain(|directory| directory.join("src").is_dir());
    let mut member_names = BTreeSet::new();
    if matches!(check, MemberCheck::ExcludedOnly)
        && let Ok(metadata) = query_metadata(contest)
    {
        workspace.members.insert_packages(&metadata);
        for package in &metadata.packages {
            member_names.insert(package.name.to_string());
            excluded.retain(|directory| !package.manifest_path.starts_with(directory));
        }
    } else {
        // Cargo can load a directory on its own only while it is excluded.
        write_exclude_list(contest, &excluded)?;
    }
    for (directory, name) in list_valid_packages(contest, &excluded) {
        if member_names.insert(name) {
            excluded.retain(|other| *other != directory);
        }
    }
    write_exclude_list(contest, &excluded)
}

/// Returns the directory and name of each valid package among the excluded `directories` of `contest`.
///
/// Packages that are named after their directories come first, so an original precedes its copies.
fn list_valid_packages(contest: &Path, directories: &[PathBuf]) -> Vec<(PathBuf, String)> {
    let contest_name = files::get_file_name(contest);
    let mut packages: Vec<(PathBuf, String)> = directories
        .iter()
        .filter_map(|directory| Some((directory.clone(), query_valid_package_name(directory)?)))
        .collect();
    packages.sort_by_key(|(directory, name)| {
        *name != format_package_name(&contest_name, &files::get_file_name(directory))
    });
    packages
}

/// Returns the name of the package in `directory` if Cargo loads it, it has no `[workspace]` table,
/// and its dependencies are resolvable.
///
/// Resolving dependencies would need the network. A dependency therefore counts as resolvable if
/// its path exists, or if the lock file of the contest or of `directory` has a matching version.
fn query_valid_package_name(directory: &Path) -> Option<String> {
    let metadata = query_metadata(directory).ok()?;
    let package = metadata.root_package()?;
    if manifest::read_manifest(directory).ok()?.get("workspace").is_some() {
        return None;
    }
    let mut locked_packages = read_locked_packages(&directory.with_file_name("Cargo.lock"));
    locked_packages.extend(read_locked_packages(&directory.join("Cargo.lock")));
    let is_resolvable = |dependency: &Dependency| match &dependency.path {
        Some(path) => path.join("Cargo.toml").exists(),
        None => locked_packages.iter().any(|locked| {
            locked.name == dependency.name && dependency.req.matches(&locked.version)
        }),
    };
    package.dependencies.iter().all(is_resolvable).then(|| package.name.to_string())
}

/// Returns the packages in the lock file at `path`, or none if it is missing or invalid.
fn read_locked_packages(path: &Path) -> Vec<LockedPackage> {
    let text = files::read_source(path).unwrap_or_default();
    toml_edit::de::from_str(&text).map_or(Vec::new(), |lock_file: LockFile| lock_file.package)
}

/// Sets `workspace.exclude` in the manifest of `contest` to [`EMPTY_MATCH_PATH`] and the names of
/// `directories`, unless it already has that value.
fn write_exclude_list(contest: &Path, directories: &[PathBuf]) -> Result<()> {
    let mut names = vec![EMPTY_MATCH_PATH.to_owned()];
    names.extend(directories.iter().map(|directory| files::get_file_name(directory)));
    if manifest::read_manifest(contest)?["workspace"]["exclude"] == json!(names) {
        return Ok(());
    }
    manifest::edit_manifest(&contest.join("Cargo.toml"), |manifest| {
        manifest["workspace"]["exclude"] = value(Array::from_iter(names));
        Ok(())
    })
}

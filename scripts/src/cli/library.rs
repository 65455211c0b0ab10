//! `judge check LIBRARY`: checks every problem that depends on a library.
//!
//! Each pass is cached with a digest of the problem's files, its libraries' files, the options and
//! the compiler. A problem whose digest is unchanged is skipped.

use super::reporter::{self, FAILURE_STYLE, SUCCESS_STYLE};
use crate::util::error::{fail, Error};
use crate::util::files;
use crate::util::text::format_count;
use crate::workspace::cargo::{dependency_graph, manifest};
use crate::workspace::test_cases::store;
use crate::workspace::{format_labels, sources, Problem, ProblemEntry, Workspace};
use anstream::println;
use anyhow::{ensure, Result};
use cargo_metadata::{Package, PackageId};
use std::collections::HashMap;
use std::path::PathBuf;

/// A package that is not a problem.
pub struct Library {
    name: String,
    /// A canonical path.
    directory: PathBuf,
}

/// The number of dependent problems with each outcome, and those that failed.
#[derive(Default)]
struct CheckSummary {
    passed_count: usize,
    unchanged_count: usize,
    untested_count: usize,
    failed: Vec<ProblemEntry>,
}

impl Library {
    /// Loads the library in `directory`, or returns `None` if that holds a problem or no package.
    fn from_directory(directory: PathBuf) -> Option<Self> {
        let package = manifest::read_manifest(&directory).ok()?["package"].clone();
        let name = package["name"].as_str()?;
        if package["metadata"].get("judge").is_some() {
            return None;
        }
        Some(Self { name: name.to_owned(), directory: directory.canonicalize().ok()? })
    }

    /// Returns the top-level library of `workspace` that contains the current directory, if any
    /// problem depends on it.
    pub fn from_current_directory(workspace: &Workspace) -> Option<Self> {
        let current_directory = std::env::current_dir().ok()?;
        let entry = workspace
            .list_top_level_entries()
            .find(|entry| current_directory.starts_with(&entry.directory))?;
        Self::from_directory(entry.directory)
            .filter(|library| library.list_dependents(workspace).is_ok())
    }

    /// Finds the library that `name` refers to: a directory, a package in `workspace`, or a problem's path dependency.
    pub fn from_name(workspace: &Workspace, name: &str) -> Option<Self> {
        let directories = [PathBuf::from(name), workspace.root.join(name)];
        if let Some(library) = directories.into_iter().find_map(Self::from_directory) {
            return Some(library);
        }
        let top_level_directories = workspace.list_top_level_entries().map(|entry| entry.directory);
        let mut libraries =
            top_level_directories.chain([workspace.root.clone()]).filter_map(Self::from_directory);
        if let Some(library) = libraries.find(|library| library.name == name) {
            return Some(library);
        }
        let dependency_directory = workspace.list_entries().iter().find_map(|entry| {
            let manifest = manifest::read_manifest(&entry.directory).ok()?;
            Some(entry.directory.join(manifest["dependencies"][name]["path"].as_str()?))
        })?;
        Self::from_directory(dependency_directory)
    }

    /// Whether `package` is this library.
    fn is_package(&self, package: &Package) -> bool {
        let directory = package.manifest_path.parent().and_then(|path| path.canonicalize().ok());
        directory.as_ref() == Some(&self.directory)
    }

    /// Whether the problem `entry` depends on this library, directly or not.
    ///
    /// A problem that cannot be loaded counts if its manifest names the library or is unreadable.
    fn is_dependency_of(&self, workspace: &Workspace, entry: &ProblemEntry) -> bool {
        let dependencies = Problem::load(workspace, entry)
            .and_then(|problem| dependency_graph::list_path_dependencies(&problem));
        if let Ok(packages) = dependencies {
            return packages.iter().any(|package| self.is_package(package));
        }
        let Ok(manifest) = manifest::read_manifest(&entry.directory) else { return true };
        manifest["dependencies"].get(&self.name).is_some()
    }

    /// Returns the problems that depend on this library, or fails if there are none.
    pub fn list_dependents(&self, workspace: &Workspace) -> Result<Vec<ProblemEntry>> {
        let mut problems = workspace.list_problems();
        problems.retain(|entry| self.is_dependency_of(workspace, entry));
        ensure!(!problems.is_empty(), "no problem depends on {}", self.name);
        Ok(problems)
    }

    /// Runs `check_problem` on each dependent problem, and prints a summary.
    ///
    /// `options` identifies what `check_problem` does, so that a problem is skipped only if it
    /// passed the same check. If it is `None`, cached passes are ignored. A problem with no
    /// samples, or without its interactor, is skipped too. Fails if a problem fails or none can be
    /// tested.
    pub fn check_dependents(
        &self,
        workspace: &Workspace,
        options: Option<String>,
        check_problem: impl Fn(Problem) -> Result<()>,
    ) -> Result<()> {
        let dependents = self.list_dependents(workspace)?;
        let configuration = format!("{options:?} {}", workspace.cache.get_compiler_id()?);
        let mut library_digests = HashMap::new();
        let mut summary = CheckSummary::default();
        for entry in &dependents {
            let result = Problem::load_for_build(workspace, entry, None).and_then(|problem| {
                if problem.settings.lacks_interactor()
                    || store::list_samples(&problem)?.samples.is_empty()
                {
                    summary.untested_count += 1;
                    return Ok(());
                }
                let cache_key = get_pass_cache_key(&problem);
                let fingerprint = compute_fingerprint(&problem, &mut library_digests)?;
                let digest =
                    files::compute_digest(&[fingerprint.as_bytes(), configuration.as_bytes()]);
                if options.is_some() && workspace.cache.has_digest(&cache_key, &digest) {
                    summary.unchanged_count += 1;
                    return Ok(());
                }
                check_problem(problem)?;
                summary.passed_count += 1;
                workspace.cache.record_digest(&cache_key, &digest)
            });
            if reporter::report_outcome(result) != 0 {
                summary.failed.push(entry.clone());
            }
        }
        summary.print_report(&self.name, dependents.len())
    }
}

impl CheckSummary {
    /// Prints the counts for a library's problems, and fails if one of them failed or none was tested.
    fn print_report(&self, library_name: &str, problem_count: usize) -> Result<()> {
        let problems = format_count(problem_count, "problem");
        let mut line = format!("{library_name}: {problems}: {} passed", self.passed_count);
        if self.unchanged_count > 0 {
            line += &format!(", {} skipped: unchanged since they passed", self.unchanged_count);
        }
        if self.untested_count > 0 {
            line += &format!(", {} skipped: no samples", self.untested_count);
        }
        if !self.failed.is_empty() {
            let failed_count = self.failed.len();
            let labels = format_labels(&self.failed);
            println!("\n{line}, {FAILURE_STYLE}{failed_count} failed{FAILURE_STYLE:#}: {labels}");
            return Err(Error::Reported(1).into());
        }
        if self.passed_count + self.unchanged_count == 0 {
            fail!("{line}");
        }
        println!("\n{SUCCESS_STYLE}{line}{SUCCESS_STYLE:#}");
        Ok(())
    }
}

/// Returns the cache key under which a pass of `problem` is recorded. Any failed check removes the entry.
pub fn get_pass_cache_key(problem: &Problem) -> String {
    format!("passed.{}", problem.name)
}

/// Returns a string that changes whenever a file of `problem` or of its libraries changes.
///
/// `library_digests` memoizes the digest of each library across problems.
fn compute_fingerprint(
    problem: &Problem,
    library_digests: &mut HashMap<PackageId, String>,
) -> Result<String> {
    // In a clone, the root manifest changes with each new problem, so only its settings are included.
    let root_manifest = problem.workspace.root.join("Cargo.toml");
    let mut problem_paths = sources::list_problem_inputs(problem);
    problem_paths.retain(|path| *path != root_manifest);
    let mut fingerprint = hash_files(&problem_paths)? + &problem.workspace.metadata.to_string();
    for library in dependency_graph::list_path_dependencies(problem)? {
        if !library_digests.contains_key(&library.id) {
            let digest = hash_files(&sources::list_library_inputs(&library))?;
            library_digests.insert(library.id.clone(), digest);
        }
        fingerprint += &library_digests[&library.id];
    }
    Ok(fingerprint)
}

/// Returns a digest of the path and contents of every file at or under `paths`.
fn hash_files(paths: &[PathBuf]) -> Result<String> {
    let mut file_digests = String::new();
    for path in paths.iter().flat_map(|path| files::walk_files(path)) {
        let path = path?;
        let contents = files::read_bytes(&path)?;
        file_digests += &files::compute_digest(&[path.as_os_str().as_encoded_bytes(), &contents]);
    }
    Ok(files::compute_digest(&[file_digests.as_bytes()]))
}

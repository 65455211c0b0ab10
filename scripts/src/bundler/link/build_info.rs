//! Builds a library with Cargo to get its build-script output and its edition migration.
//!
//! The migration consists of the changes that `cargo fix --edition` would make, so that the code
//! keeps its meaning in the bundle's later edition. The library's files are never modified.

use crate::util::error::fail;
use crate::util::files;
use crate::workspace::cargo::dependency_graph::Crate;
use crate::workspace::cargo::scratch_package::ScratchPackage;
use crate::workspace::Problem;
use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::Message;
use rustfix::{CodeFix, Filter};
use serde::{Deserialize, Serialize};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::process::Output;

/// The name of the file in a cache entry that holds the serialized [`BuildInfo`].
const CACHE_FILE_NAME: &str = "build-info.json";

/// The properties of a library that only building it can determine.
#[derive(Default, Deserialize, Serialize)]
pub struct BuildInfo {
    /// The `cfg` options that its build script sets.
    pub cfg_options: Vec<String>,
    /// Whether its build script links to a native library.
    pub links_native_library: bool,
    /// The new text of each file that the edition migration changes, by canonical path.
    pub migrated_files: HashMap<PathBuf, String>,
}

impl BuildInfo {
    /// Returns the build information of `library`, a dependency of `problem`, for a bundle in
    /// `edition`.
    ///
    /// The library is built only if it has a build script or an earlier edition. The result is
    /// cached until the library or the compiler changes.
    pub fn load_or_compute(problem: &Problem, library: &Crate, edition: &str) -> Result<Self> {
        let lint_flags = list_migration_flags(library.target.edition.as_str(), edition);
        if lint_flags.is_empty() && !library.has_build_script() {
            return Ok(Self::default());
        }
        let package_digest = files::compute_digest(&[library.package.id.repr.as_bytes()]);
        let entry_name = format!("build-info.{package_digest}.{edition}");
        let cache = &problem.workspace.cache;
        let input_digest = files::compute_digest(&[
            library.compute_digest().as_bytes(),
            cache.get_compiler_id()?.as_bytes(),
        ]);
        let directory = cache.get_or_create(&entry_name, &input_digest, |directory| {
            let output = run_cargo_check(problem, library, &lint_flags)?;
            let build_info = Self::from_cargo_output(library, &output)?;
            Ok(fs::write(directory.join(CACHE_FILE_NAME), serde_json::to_vec(&build_info)?)?)
        })?;
        Ok(serde_json::from_slice(&files::read_bytes(&directory.join(CACHE_FILE_NAME))?)?)
    }

    /// Extracts the build-script output of `library` from Cargo's JSON `output`, and applies the
    /// suggested edition fixes to in-memory copies of its files. Fails if the library does not
    /// compile; a non-local one that fails without a compiler error gets the default value.
    fn from_cargo_output(library: &Crate, output: &Output) -> Result<Self> {
        let package_id = &library.package.id;
        let mut build_info = Self::default();
        let mut errors = String::new();
        let mut fixes = HashMap::new();
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::BuildScriptExecuted(script) if script.package_id == *package_id => {
                    build_info.cfg_options = script.cfgs;
                    build_info.links_native_library = !script.linked_libs.is_empty();
                }
                Message::CompilerMessage(message) => {
                    if message.message.level == DiagnosticLevel::Error {
                        errors.extend(message.message.rendered);
                    } else if message.package_id == *package_id {
                        apply_suggestion(&mut fixes, &message.message)?;
                    }
                }
                _ => {}
            }
        }
        if !output.status.success() {
            // Cargo does not build a dependency that is only for another platform. It is inlined
            // unchanged.
            if errors.is_empty() && !library.is_local() {
                return Ok(Self::default());
            }
            let stderr = String::from_utf8_lossy(&output.stderr);
            fail!("{} does not compile\n{errors}{}", library.package.name, stderr.trim());
        }
        for (path, fix) in fixes {
            build_info.migrated_files.insert(path, fix.finish()?);
        }
        Ok(build_info)
    }
}

/// Returns the rustc flags that enable the migration lints of each edition after `source_edition`,
/// up to `target_edition`.
fn list_migration_flags(source_edition: &str, target_edition: &str) -> Vec<String> {
    ["2018", "2021", "2024"]
        .into_iter()
        .filter(|&edition| source_edition < edition && edition <= target_edition)
        .map(|edition| format!("--force-warn=rust-{edition}-compatibility"))
        .collect()
}

/// Cleans and then checks `library` with `lint_flags`, in a scratch package that has the
/// dependencies of `problem`. Returns Cargo's JSON output, even if the check fails.
fn run_cargo_check(problem: &Problem, library: &Crate, lint_flags: &[String]) -> Result<Output> {
    let scratch_package = ScratchPackage::with_dependencies_of(problem)?;
    let package_spec = format!("{}@{}", library.package.name, library.package.version);
    // Cargo does not repeat the warnings of a dependency that it has already built.
    scratch_package
        .create_cargo_command("clean")
        .args(["--package", &package_spec])
        .output()
        .context("cannot start Cargo")?;
    let output = scratch_package
        .create_cargo_command("rustc")
        .args(["--package", &package_spec, "--lib", "--profile=check", "--message-format=json"])
        .args(["--", "-Awarnings"])
        .args(lint_flags)
        .output()?;
    Ok(output)
}

/// Adds the first machine-applicable suggestion of `warning` to the `fixes` of its file; for
/// `rust_2024_incompatible_pat`, any suggestion. One that spans several files or overlaps an
/// earlier fix is skipped.
fn apply_suggestion(fixes: &mut HashMap<PathBuf, CodeFix>, warning: &Diagnostic) -> Result<()> {
    // rustc marks no suggestion inside a macro as machine-applicable, but without this one the code
    // does not compile.
    let is_required =
        warning.code.as_ref().is_some_and(|lint| lint.code == "rust_2024_incompatible_pat");
    let filter = if is_required { Filter::Everything } else { Filter::MachineApplicableOnly };
    // rustfix has its own type for the same JSON format.
    let warning = serde_json::from_value(serde_json::to_value(warning)?)?;
    let Some(suggestion) = rustfix::collect_suggestions(&warning, &HashSet::new(), filter) else {
        return Ok(());
    };
    let solution = &suggestion.solutions[0];
    let file_name = &solution.replacements[0].snippet.file_name;
    if solution.replacements.iter().any(|replacement| replacement.snippet.file_name != *file_name) {
        return Ok(());
    }
    let Ok(path) = fs::canonicalize(file_name) else { return Ok(()) };
    let fix = match fixes.entry(path) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => {
            let text = fs::read_to_string(entry.key())?;
            entry.insert(CodeFix::new(&text))
        }
    };
    // Each call of a macro repeats the suggestion for its body, so overlaps are expected. If two
    // suggestions differ, the comparison of editions detects any change in behaviour that remains.
    let _ = fix.apply_solution(solution);
    Ok(())
}

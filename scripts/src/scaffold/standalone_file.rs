//! Creates a problem for a Rust file that belongs to none, such as a file of oj, cargo-compete or CPH.
//!
//! The problem is a scratch package under the target directory, whose crate root is the original
//! file. It is rewritten on every use, so it holds nothing that the user could lose.

use super::import::external_tests;
use super::import::test_set::ExternalTestCase;
use super::names;
use crate::syntax::edits::ModuleFile;
use crate::syntax::module_inliner::{inline_modules, InlineOptions};
use crate::syntax::{Cursor, Tokens};
use crate::util::files;
use crate::workspace::cargo::judge_crates::{
    add_missing_dependencies, get_crate_name, list_available_crates,
};
use crate::workspace::cargo::scratch_package::{get_dependency_key, PackageManifest};
use crate::workspace::cargo::{dependency_graph, manifest, members};
use crate::workspace::{
    CompareMode, JudgeProfile, ProblemEntry, Settings, StandaloneFile, Workspace,
};
use anyhow::{Context, Result};
use cargo_metadata::{Dependency, DependencyKind, Package};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{value, Array, DocumentMut, InlineTable, Table};

const DEFAULT_EDITION: &str = "2021";
const LET_CHAIN_EDITION: &str = "2024";

/// The user's Cargo package that contains a standalone file.
struct EnclosingPackage {
    package: Package,
    workspace_root: PathBuf,
}

/// Writes the scratch package for `file`, and returns it as a problem.
///
/// `judge` is the profile from `--for`, which overrides that of the file's external tests. The
/// package gets the edition and dependencies of the enclosing package if there is one, the
/// available crates that `file` mentions, and the tests and settings that other tools store for
/// `file`.
pub fn create_standalone_entry(
    workspace: &Workspace,
    file: &Path,
    judge: Option<&JudgeProfile>,
) -> Result<ProblemEntry> {
    let file = files::resolve_file_path(file)?;
    let enclosing = find_enclosing_package(&file)?;
    let package = enclosing.as_ref().map(|enclosing| &enclosing.package);
    let tests = external_tests::find_external_tests(&file, package)?;
    let detected_profile = JudgeProfile::from_settings(workspace, &tests.settings)?;
    let profile = judge.cloned().or(detected_profile).unwrap_or_default();

    let code = inline_modules(&ModuleFile::from_root_path(file.clone()), &InlineOptions::default())
        .map(|source| source.text)
        .or_else(|_| files::read_source(&file))?;
    // A syntax error is left for the compiler to report.
    let tokens = Tokens::new(&code, "").ok();
    let edition = match package {
        Some(package) => package.edition.as_str(),
        // Without a package the file declares no edition, so it gets one that the judge offers.
        None if tokens.as_ref().is_some_and(has_let_chain) => {
            profile.list_editions_preferring(LET_CHAIN_EDITION)[0]
        }
        None => profile.list_editions_preferring(DEFAULT_EDITION)[0],
    };

    let package_name = names::derive_file_package_name(&file);
    let mut scratch = PackageManifest::new(&package_name, edition, &file)?;
    manifest::get_or_insert_table(&mut scratch.manifest, &["dependencies"])?;
    let supplied_crates = profile.load_supplied_crates(workspace)?;
    let available_crates = list_available_crates(workspace, &supplied_crates)?;
    let implicit_crates = match &enclosing {
        Some(enclosing) => {
            copy_dependencies(&mut scratch, enclosing, &code, &available_crates)?;
            supplied_crates
        }
        None => available_crates,
    };
    add_missing_dependencies(&mut scratch.manifest["dependencies"], &implicit_crates, &code);
    write_settings(&mut scratch.manifest, &tests.settings)?;

    let directory = workspace.target_directory.join("judge/files").join(&package_name);
    let _lock = workspace.acquire_lock()?;
    fs::create_dir_all(directory.join("src"))
        .with_context(|| format!("cannot create {}", files::display_path(&directory)))?;
    scratch.write(&directory)?;
    replace_test_cases(tests.cases, &directory)?;

    let mut source_paths = external_tests::list_candidate_paths(&file, package);
    if let Some(tokens) = &tokens {
        source_paths.extend(list_candidate_module_paths(tokens, &file));
    }
    source_paths.push(file.clone());
    Ok(ProblemEntry {
        directory,
        name: files::get_file_name(&file),
        contest: None,
        standalone: Some(StandaloneFile { samples_directory: tests.directory, source_paths }),
    })
}

/// Writes the page settings and the comparison settings of `settings` to `manifest`.
fn write_settings(manifest: &mut DocumentMut, settings: &Settings) -> Result<()> {
    manifest::write_page_settings(manifest, settings)?;
    let judge = manifest::get_or_insert_table(manifest, &["package", "metadata", "judge"])?;
    if let Some(tolerance) = settings.float_tolerance {
        judge["float-tolerance"] = value(tolerance);
    }
    if let Some(compare) = settings.compare {
        judge["compare"] = value(if compare == CompareMode::None { "none" } else { "tokens" });
    }
    Ok(())
}

/// Whether `tokens` contain a let chain such as `if let Some(x) = y && x > 0`, which needs edition 2024.
fn has_let_chain(tokens: &Tokens) -> bool {
    // In `= &&x`, the ampersands are references.
    let is_logical_and =
        |cursor: Cursor| cursor.starts_with(&["&", "&"]) && cursor.previous().text() != "=";
    tokens.find_sequence(&["let"]).any(|keyword| match keyword.previous().text() {
        "if" | "while" => {
            let block_end = keyword.skip_past("{");
            tokens.iter_range(keyword.index()..block_end.index()).any(is_logical_and)
        }
        previous => previous == "&",
    })
}

/// Returns the paths beside `file` that could define each module that `tokens` still declare as `mod NAME;`.
fn list_candidate_module_paths(tokens: &Tokens, file: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for keyword in tokens.find_sequence(&["mod", "_", ";"]) {
        let name = keyword.next().text();
        paths.push(file.with_file_name(format!("{name}.rs")));
        paths.push(file.with_file_name(format!("{name}/mod.rs")));
    }
    paths
}

/// Makes `cases` the only files in `samples/` and `inputs/` of the problem in `directory`.
fn replace_test_cases(cases: Vec<ExternalTestCase>, directory: &Path) -> Result<()> {
    let samples_directory = directory.join("samples");
    let inputs_directory = directory.join("inputs");
    let mut expected_files = BTreeMap::new();
    for ExternalTestCase { name, input, answer } in cases {
        if let Some(answer) = answer {
            expected_files.insert(samples_directory.join(format!("{name}.in")), input);
            expected_files.insert(samples_directory.join(format!("{name}.out")), answer);
        } else {
            expected_files.insert(inputs_directory.join(format!("{name}.in")), input);
        }
    }
    let existing_files =
        files::walk_files(&samples_directory).chain(files::walk_files(&inputs_directory));
    for path in existing_files.flatten() {
        if !expected_files.contains_key(&path) {
            files::remove_if_exists(&path)?;
        }
    }
    for (path, contents) in &expected_files {
        files::write_if_changed(path, contents)?;
    }
    Ok(())
}

/// Returns the package of the nearest manifest above `file`, or `None` if that manifest defines no package.
fn find_enclosing_package(file: &Path) -> Result<Option<EnclosingPackage>> {
    let has_manifest = |directory: &&Path| directory.join("Cargo.toml").is_file();
    let Some(directory) = file.ancestors().skip(1).find(has_manifest) else { return Ok(None) };
    if manifest::read_manifest(directory)?.get("package").is_none() {
        return Ok(None);
    }
    let metadata = members::query_metadata(directory)
        .with_context(|| files::display_path(&directory.join("Cargo.toml")))?;
    let workspace_root = metadata.workspace_root.into_std_path_buf();
    let mut packages = metadata.packages.into_iter();
    let package = packages
        .find(|package| package.manifest_path.parent().is_some_and(|parent| parent == directory));
    Ok(package.map(|package| EnclosingPackage { package, workspace_root }))
}

/// Copies the dependencies and default features of the `enclosing` package to `scratch`.
///
/// Such a package often lists every crate of its judge, so a dependency in `available_crates` is
/// copied only if `code` mentions it. The package's own library is added on the same condition.
fn copy_dependencies(
    scratch: &mut PackageManifest,
    enclosing: &EnclosingPackage,
    code: &str,
    available_crates: &Table,
) -> Result<()> {
    let package = &enclosing.package;
    let features = list_default_features(package);
    let is_needed = |dependency: &&Dependency| {
        let key = get_dependency_key(dependency);
        let is_enabled = !dependency.optional || is_enabled_by_features(package, &features, key);
        let is_unused = available_crates.contains_key(key) && !code.contains(&get_crate_name(key));
        dependency.kind == DependencyKind::Normal && is_enabled && !is_unused
    };
    let dependencies = package.dependencies.iter().filter(is_needed);
    scratch.add_dependencies(dependencies, &enclosing.workspace_root)?;
    for feature in &features {
        let implied = if *feature == "default" { &features[1..] } else { &[] };
        manifest::get_or_insert_table(&mut scratch.manifest, &["features"])?[feature] =
            value(Array::from_iter(implied.iter().copied()));
    }
    let uses_own_library = package.targets.iter().any(|target| {
        dependency_graph::is_library(target) && code.contains(&target.name.replace('-', "_"))
    });
    if uses_own_library {
        let package_directory = package.manifest_path.with_file_name("");
        scratch.manifest["dependencies"][package.name.as_str()] =
            value(InlineTable::from_iter([("path", package_directory.as_str())]));
    }
    Ok(())
}

/// Whether one of the `features` of `package` enables the optional dependency `dependency_key`.
fn is_enabled_by_features(package: &Package, features: &[&str], dependency_key: &str) -> bool {
    let mut entries = features.iter().flat_map(|feature| &package.features[*feature]);
    entries.any(|entry| entry.trim_start_matches("dep:").split('/').next() == Some(dependency_key))
}

/// Returns `default` and then every feature that it enables transitively, or nothing if it is undefined.
fn list_default_features(package: &Package) -> Vec<&str> {
    if !package.features.contains_key("default") {
        return Vec::new();
    }
    let mut enabled = vec!["default"];
    let mut index = 0;
    while let Some(&feature) = enabled.get(index) {
        for implied in &package.features[feature] {
            if package.features.contains_key(implied) && !enabled.contains(&implied.as_str()) {
                enabled.push(implied);
            }
        }
        index += 1;
    }
    enabled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn let_chain_is_distinguished_from_a_double_reference() {
        for (code, expected) in [
            ("if let Some(x) = y && x > 0 {}", true),
            ("while a && let Some(x) = y {}", true),
            ("if let Some(x) = &&y {}", false),
            ("let x = a && b;", false),
        ] {
            assert_eq!(has_let_chain(&Tokens::new(code, "").unwrap()), expected, "{code}");
        }
    }
}

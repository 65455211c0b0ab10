//! Adds a crate that a judge supplies to a problem's manifest once the problem's code uses it.
//!
//! The manifest gets the judge's own version requirement, so Cargo, the editor and the bundle all use
//! the same version. Path, git, workspace, renamed and optional dependencies are never changed.

use super::{manifest, scratch_package};
use crate::syntax::resolve;
use crate::util::diagnostics::emit_note;
use crate::util::files;
use crate::workspace::{snippets, JudgeProfile, Language, Problem, Workspace};
use anyhow::Result;
use cargo_metadata::Dependency;
use serde::de::{Deserialize, IntoDeserializer};
use toml_edit::{Item, Table};

/// The judge whose crates are available everywhere. They are bundled where a judge lacks them.
const FALLBACK_JUDGE: &str = "atcoder";
/// A dependency with one of these keys is the user's own choice, and is not pinned.
const CUSTOM_DEPENDENCY_KEYS: [&str; 5] = ["path", "git", "workspace", "package", "optional"];

/// Returns the crates that a program can use without declaring them: those `supplied` by its judge,
/// and those of [`FALLBACK_JUDGE`].
pub fn list_available_crates(workspace: &Workspace, supplied: &Table) -> Result<Table> {
    let fallback_crates =
        JudgeProfile::from_name(workspace, FALLBACK_JUDGE)?.load_supplied_crates(workspace)?;
    let mut available = supplied.clone();
    for (name, declaration) in fallback_crates {
        available.entry(&name).or_insert(declaration);
    }
    Ok(available)
}

/// Adds the available crates that `problem` uses to its manifest, and pins those that its own judge
/// supplies to the judge's versions. Emits a note for each change, and returns whether there was
/// any. Does nothing for an unknown or non-Rust judge.
pub fn pin_judge_crates(problem: &Problem) -> Result<bool> {
    let profile = problem.load_profile()?;
    if !profile.is_known() || profile.language != Language::Rust {
        return Ok(false);
    }
    let supplied = profile.load_supplied_crates(problem.workspace)?;
    let available = list_available_crates(problem.workspace, &supplied)?;
    let code = read_user_code(problem);
    let manifest_path = problem.package.manifest_path.as_std_path();
    // A build for another judge must not replace the versions that the problem's own judge needs.
    let is_own_judge = JudgeProfile::from_settings(problem.workspace, &problem.settings)?
        .is_some_and(|own_profile| own_profile.name == profile.name);
    let mut changes = Vec::new();
    manifest::edit_manifest(manifest_path, |manifest| {
        let declared = manifest.get("dependencies").cloned().unwrap_or(Item::Table(Table::new()));
        for name in find_dependencies_to_pin(&declared, &available, &code) {
            let is_supplied = supplied.contains_key(&name);
            let owner = if is_supplied { format!("{}'s ", profile.name) } else { String::new() };
            let mut change = format!("{owner}`{name} = {}`", available[&name].to_string().trim());
            match declared.get(&name).and_then(|previous| previous.clone().into_value().ok()) {
                Some(_) if !is_own_judge || !is_supplied => continue,
                Some(previous) => {
                    change += &format!(" instead of `{}`", previous.to_string().trim())
                }
                None if has_crate_named(problem, &get_crate_name(&name)) => continue,
                None => {}
            }
            manifest::get_or_insert_table(manifest, &["dependencies"])?[&name] =
                available[&name].clone();
            changes.push(change);
        }
        Ok(())
    })?;
    for change in &changes {
        emit_note(format_args!("{} now has {change}", files::display_path(manifest_path)));
    }
    Ok(!changes.is_empty())
}

/// Concatenates the readable Rust files in the `src` directory of `problem`, except snippet copies.
fn read_user_code(problem: &Problem) -> String {
    let source_directory = problem.directory.join("src");
    let sources: Vec<String> = files::walk_files(&source_directory)
        .flatten()
        .filter(|path| path.extension() == Some("rs".as_ref()))
        .flat_map(|path| files::read_source(&path))
        .filter(|text| !text.starts_with(snippets::HEADER))
        .collect();
    sources.join("\n")
}

/// Whether `crate_name` already names a target of `problem`, or the library of one of its dependencies.
fn has_crate_named(problem: &Problem, crate_name: &str) -> bool {
    let provides_crate = |dependency: &Dependency| {
        let manifest = dependency
            .path
            .as_ref()
            .and_then(|path| manifest::read_manifest(path.as_std_path()).ok());
        get_crate_name(scratch_package::get_dependency_key(dependency)) == crate_name
            || manifest.is_some_and(|manifest| manifest["lib"]["name"] == crate_name)
    };
    problem.package.targets.iter().any(|target| target.name == crate_name)
        || problem.package.dependencies.iter().any(provides_crate)
}

/// Adds the `available` crates that `code` uses to `dependencies`, and replaces other registry
/// versions of available crates. It is for generated manifests, and so emits no note.
pub fn add_missing_dependencies(dependencies: &mut Item, available: &Table, code: &str) {
    for name in find_dependencies_to_pin(dependencies, available, code) {
        dependencies[&name] = available[&name].clone();
    }
}

/// Lists the `available` packages that `code` uses and `dependencies` lacks, and those that
/// `dependencies` takes from a registry with a different declaration.
fn find_dependencies_to_pin(dependencies: &Item, available: &Table, code: &str) -> Vec<String> {
    let declarations = dependencies.as_table_like().into_iter().flat_map(|table| table.iter());
    let declared_crates: Vec<String> = declarations.map(|(key, _)| get_crate_name(key)).collect();
    let available_crates = available.iter().map(|(name, _)| get_crate_name(name));
    let undeclared_crates =
        available_crates.filter(|name| !declared_crates.contains(name)).collect();
    let missing_crates = resolve::find_used_crates(code, undeclared_crates);

    let needs_pinning = |&(name, pinned): &(&str, &Item)| match dependencies.get(name) {
        Some(declared) => {
            CUSTOM_DEPENDENCY_KEYS.iter().all(|key| declared.get(key).is_none())
                && normalize_declaration(declared) != normalize_declaration(pinned)
        }
        None => missing_crates.contains(&get_crate_name(name)),
    };
    available.iter().filter(needs_pinning).map(|(name, _)| name.to_owned()).collect()
}

/// Returns the value of a dependency's `declaration`, without its comments and TOML formatting.
fn normalize_declaration(declaration: &Item) -> Option<serde_json::Value> {
    let value = declaration.clone().into_value().ok()?;
    serde_json::Value::deserialize(value.into_deserializer()).ok()
}

/// Returns the name by which code refers to the library of the registry package `package_name`.
pub fn get_crate_name(package_name: &str) -> String {
    if package_name == "ac-library-rs" {
        "ac_library".to_owned()
    } else {
        package_name.replace('-', "_")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use toml_edit::DocumentMut;

    fn list_pinned(dependencies: &str, code: &str) -> Vec<String> {
        let available: DocumentMut = "num = '=0.4.3'\nac-library-rs = '=0.2.0'".parse().unwrap();
        let dependencies: DocumentMut = dependencies.parse().unwrap();
        find_dependencies_to_pin(dependencies.as_item(), &available, code)
    }

    #[test]
    fn used_crate_is_added_under_its_package_name() {
        assert_eq!(list_pinned("", "use num::Integer;"), ["num"]);
        assert_eq!(list_pinned("", "use ac_library::Dsu;"), ["ac-library-rs"]);
    }

    #[test]
    fn other_registry_version_is_replaced() {
        assert_eq!(list_pinned("num = '0.3'", ""), ["num"]);
    }

    #[test]
    fn pinned_and_path_dependencies_are_unchanged() {
        let code = "use num::*; use ac_library::*;";
        assert_eq!(list_pinned("num='=0.4.3'\nac_library.path = '..'", code), [""; 0]);
        assert_eq!(list_pinned("num.path = '..'", "use num::*;"), [""; 0]);
    }
}

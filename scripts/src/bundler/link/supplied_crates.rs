//! Decides which dependencies stay outside the bundle because the judge supplies them.

use crate::workspace::cargo::dependency_graph::Crate;
use cargo_metadata::semver::{Version, VersionReq};
use toml_edit::{Item, Table};

/// Returns the crate name under which the judge supplies `dependency` of `dependent`, or `None` if
/// it must be inlined.
///
/// `judge_crates` is the judge's dependency table. Local code always gets the judge's version.
/// Third-party code gets it only if it is semver-compatible with the version that Cargo resolved.
pub fn find_supplied_name(
    judge_crates: &Table,
    dependent: &Crate,
    dependency: &Crate,
) -> Option<String> {
    let package = &dependency.package;
    let declaration = judge_crates.get(&package.name)?;
    let is_from_registry =
        package.source.as_ref().is_some_and(|source| !source.repr.starts_with("git+"));
    let is_supplied =
        is_from_registry && (dependent.is_local() || is_compatible(declaration, &package.version));
    is_supplied.then(|| dependency.target.name.replace('-', "_"))
}

/// Whether `version` has the major version that `declaration` names or, before 1.0, its minor
/// version.
fn is_compatible(declaration: &Item, version: &Version) -> bool {
    let requirement = declaration.as_str().or_else(|| declaration.get("version")?.as_str());
    let declared = requirement.unwrap_or("*").trim_start_matches('=');
    let component_count = if declared.starts_with("0.") { 2 } else { 1 };
    let components: Vec<&str> = declared.split('.').take(component_count).collect();
    VersionReq::parse(&components.join(".")).is_ok_and(|series| series.matches(version))
}

//! Loads the source of one library as a single text, before its paths and macros are rewritten.

use super::build_info::BuildInfo;
use crate::syntax::cfg::{CfgScope, CfgSet};
use crate::syntax::edits::ModuleFile;
use crate::syntax::module_inliner::{format_unsupported_error, inline_modules, InlineOptions};
use crate::syntax::{resolve, MappedSource, Tokens};
use crate::workspace::cargo::dependency_graph::{Crate, DependencyGraph};
use anyhow::Result;
use std::collections::BTreeSet;

/// Returns the enabled features of `member` as `cfg` options, such as `feature="std"`.
pub fn format_feature_options(member: &Crate) -> BTreeSet<String> {
    member.features.iter().map(|feature| format!("feature={feature:?}")).collect()
}

/// Returns the source of the library at `crate_index` of `graph` with its modules inlined, under
/// its enabled features and the `cfg` options and edition fixes in `build_info`. `env!` can read
/// only the package's name and version.
pub fn inline_library(
    graph: &DependencyGraph,
    crate_index: usize,
    build_info: BuildInfo,
) -> Result<MappedSource> {
    let library = &graph.crates[crate_index];
    let mut enabled = format_feature_options(library);
    enabled.extend(build_info.cfg_options);
    let scope = if library.is_local() { CfgScope::OwnLibrary } else { CfgScope::OtherLibrary };
    let options = InlineOptions {
        cfg_set: CfgSet { enabled, scope, ..CfgSet::default() },
        file_overrides: build_info.migrated_files,
        environment: vec![
            ("CARGO_PKG_NAME", library.package.name.to_string()),
            ("CARGO_PKG_VERSION", library.package.version.to_string()),
        ],
        dependency_chain: format_dependents(graph, crate_index),
    };
    inline_modules(&get_root_file(library), &options)
}

/// Whether `path`, relative to the root of `library`, names a public module, type or trait. It
/// reads and parses the library. Returns `None` if that fails, or `path` may lead into another
/// crate.
pub fn is_exported_type(library: &Crate, path: &[String]) -> Option<bool> {
    let enabled = format_feature_options(library);
    let cfg_set = CfgSet { enabled, scope: CfgScope::OwnLibrary, ..CfgSet::default() };
    let options = InlineOptions { cfg_set, ..InlineOptions::default() };
    let source = inline_modules(&get_root_file(library), &options).ok()?;
    let tokens = Tokens::new(&source.text, &library.package.name).ok()?;
    resolve::with_item_tree(&tokens, &[], |tree| tree.exports_type(path)).ok()?
}

/// Formats a `compile_error!` line stating that the crate at `crate_index` cannot be bundled, for
/// `reason`.
pub fn format_unsupported_crate(
    graph: &DependencyGraph,
    crate_index: usize,
    reason: &str,
) -> String {
    let name = &graph.crates[crate_index].package.name;
    let dependents = format_dependents(graph, crate_index);
    format_unsupported_error(&format!("`{name}` cannot be bundled: {reason}{dependents}")) + ";\n"
}

/// Formats the suffix of an error message that names the dependency chain to the crate at
/// `crate_index`. For an indirect dependency, it also suggests enabling fewer features.
fn format_dependents(graph: &DependencyGraph, crate_index: usize) -> String {
    let is_direct = graph.crates[0].dependencies.iter().any(|edge| edge.crate_index == crate_index);
    let hint = if is_direct { "" } else { "; disabling a feature may remove this dependency" };
    format!(" (needed by {}{hint})", graph.format_dependency_chain(crate_index))
}

/// Returns the root source file of `library`.
fn get_root_file(library: &Crate) -> ModuleFile {
    ModuleFile::from_root_path(library.target.src_path.clone().into())
}

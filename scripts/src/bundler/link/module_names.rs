//! Chooses the name of each library's top-level module in the bundle.
//!
//! A direct dependency gets the name that the solution uses for it, so that the solution needs no
//! change. If a name is unavailable, a number is appended: `algo`, `algo_2`, `algo_3`.

use super::crate_references::may_be_shadowed;
use crate::syntax::{resolve, Tokens};
use crate::workspace::cargo::dependency_graph::{DependencyEdge, DependencyGraph};
use anyhow::Result;

/// Returns a distinct module name for each crate of `graph`, by index. The problem's own is empty.
/// A name is the dependency's own, with a numeric suffix if it conflicts with another crate or with
/// a name in `solution`.
pub fn assign_module_names(graph: &DependencyGraph, solution: &Tokens) -> Result<Vec<String>> {
    let direct_edges = &graph.crates[0].dependencies;
    let mut reserved_names = find_shadowed_names(solution, direct_edges)?;
    reserved_names.extend(["std", "core", "alloc"].map(str::to_owned));
    let mut names = vec![String::new()];
    for (crate_index, library) in graph.crates.iter().enumerate().skip(1) {
        let direct_edge = direct_edges.iter().find(|edge| edge.crate_index == crate_index);
        let direct_name = direct_edge.map(|edge| &edge.name);
        let is_available = |name: &String| {
            let names_other_crate = direct_edges
                .iter()
                .any(|edge| edge.name == *name && edge.crate_index != crate_index);
            let has_other_meaning =
                Some(name) != direct_name && solution.find_sequence(&[name]).next().is_some();
            let is_assigned = names.contains(name) || reserved_names.contains(name);
            !is_assigned && !names_other_crate && !has_other_meaning
        };
        let base_name =
            direct_name.cloned().unwrap_or_else(|| library.target.name.replace('-', "_"));
        let mut name = base_name.clone();
        let mut suffix = 1;
        while !is_available(&name) {
            suffix += 1;
            name = format!("{base_name}_{suffix}");
        }
        names.push(name);
    }
    Ok(names)
}

/// Returns the names of the `dependencies` that `solution` also declares at its top level.
fn find_shadowed_names(solution: &Tokens, dependencies: &[DependencyEdge]) -> Result<Vec<String>> {
    let mut names: Vec<String> = dependencies.iter().map(|edge| edge.name.clone()).collect();
    names.retain(|name| may_be_shadowed(solution, name));
    if names.is_empty() {
        return Ok(names);
    }
    resolve::with_item_tree(solution, &[], |tree| {
        names.retain(|name| tree.has_top_level_name(name));
        names
    })
}

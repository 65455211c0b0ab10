//! Finds the crates that a problem depends on, independently of the other problems in its workspace.

pub use super::crate_graph::{is_library, Crate, DependencyEdge, DependencyGraph};

use super::feature_resolver::resolve_graph;
use super::scratch_package::ScratchPackage;
use crate::util::error::fail;
use crate::workspace::problem::Problem;
use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};

/// The platforms of judges and users. Dependencies that only other platforms need are omitted.
const PLATFORMS: [&str; 3] =
    ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

impl Problem<'_> {
    /// Returns the problem's dependency graph. The first call computes it, running Cargo if there are dependencies.
    pub fn load_dependency_graph(&self) -> Result<&DependencyGraph> {
        if let Some(graph) = self.dependency_graph.get() {
            return Ok(graph);
        }
        let binary = self.find_binary_target()?;
        let graph = resolve_graph(&self.package, binary, resolve_dependencies(self)?.as_ref());
        Ok(self.dependency_graph.get_or_init(|| graph))
    }
}

/// Runs Cargo's resolver on the normal dependencies of `problem`, or returns `None` if it has none.
fn resolve_dependencies(problem: &Problem) -> Result<Option<Metadata>> {
    if problem
        .package
        .dependencies
        .iter()
        .all(|dependency| dependency.kind != DependencyKind::Normal)
    {
        return Ok(None);
    }
    let scratch_package = ScratchPackage::with_dependencies_of(problem)?;
    let output = scratch_package
        .create_cargo_command("metadata")
        .arg("--format-version=1")
        .args(PLATFORMS.map(|platform| format!("--filter-platform={platform}")))
        .output()
        .context("cannot start Cargo")?;
    if !output.status.success() {
        fail!(
            "Cargo cannot resolve its dependencies\n{}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    Ok(Some(MetadataCommand::parse(String::from_utf8(output.stdout)?)?))
}

/// Returns the transitive `path` dependencies of `problem`, except development dependencies.
///
/// It resolves no versions, so it is much faster than [`Problem::load_dependency_graph`].
pub fn list_path_dependencies(problem: &Problem) -> Result<Vec<Package>> {
    let mut packages = Vec::<Package>::new();
    let mut pending_dependencies = problem.package.dependencies.clone();
    while let Some(dependency) = pending_dependencies.pop() {
        if dependency.kind == DependencyKind::Development {
            continue;
        }
        let Some(directory) = dependency.path else { continue };
        let package = problem.workspace.load_member(directory.as_std_path())?.package;
        if packages.iter().all(|visited| visited.id != package.id) {
            pending_dependencies.extend(package.dependencies.clone());
            packages.push(package);
        }
    }
    Ok(packages)
}

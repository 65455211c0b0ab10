//! The types of a resolved dependency graph: crates, their enabled features, and the edges between them.

use crate::util::files;
use cargo_metadata::{Package, Target};
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

/// The crates that a problem is built from, with the features that this problem alone enables.
pub struct DependencyGraph {
    /// Index 0 is the problem's binary.
    pub crates: Vec<Crate>,
}

/// One target of a package in a [`DependencyGraph`].
pub struct Crate {
    pub package: Package,
    pub target: Target,
    pub features: BTreeSet<String>,
    pub dependencies: Vec<DependencyEdge>,
    /// The index of the first crate that depended on this one. It is 0 for the binary itself.
    pub(super) parent_index: usize,
}

/// A dependency of one crate on another.
#[derive(Clone)]
pub struct DependencyEdge {
    /// The dependency's name in source code.
    pub name: String,
    pub crate_index: usize,
    /// The dependency's key in the manifest. It is empty for the package's own library.
    pub(super) key: String,
}

impl DependencyGraph {
    /// Formats the path from the binary to the crate at `index`, such as `sum → graphs → serde_derive`.
    pub fn format_dependency_chain(&self, index: usize) -> String {
        let Crate { package, parent_index, .. } = &self.crates[index];
        if index == 0 {
            return package.name.to_string();
        }
        format!("{} → {}", self.format_dependency_chain(*parent_index), package.name)
    }
}

impl Crate {
    /// Creates a node for `target` of `package`, with no features or dependencies.
    pub(super) fn new(package: &Package, target: &Target, parent_index: usize) -> Self {
        Self {
            package: package.clone(),
            target: target.clone(),
            features: BTreeSet::new(),
            dependencies: Vec::new(),
            parent_index,
        }
    }

    /// Whether the crate comes from a local path, so that the user can edit it.
    pub fn is_local(&self) -> bool {
        self.package.source.is_none()
    }

    /// Whether the crate's package has a build script.
    pub fn has_build_script(&self) -> bool {
        self.package.targets.iter().any(Target::is_custom_build)
    }

    /// Returns the files in the crate's source directory and its manifest, or nothing if it is not local.
    fn list_editable_files(&self) -> Vec<PathBuf> {
        if !self.is_local() {
            return Vec::new();
        }
        let directory = self.target.src_path.as_std_path().with_file_name("");
        let sources = files::walk_files(&directory)
            .flatten()
            .filter(|path| !path.starts_with(directory.join("target")));
        sources.chain([self.package.manifest_path.clone().into()]).collect()
    }

    /// Returns a digest of the crate's package ID, its features and, if it is local, its files.
    pub fn compute_digest(&self) -> String {
        let mut parts = vec![format!("{} {:?}", self.package.id, self.features).into_bytes()];
        for path in self.list_editable_files() {
            parts.push(fs::read(path).unwrap_or_default());
        }
        files::compute_digest(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }
}

/// Whether `target` is a library that other Rust crates can depend on, including a procedural macro.
pub fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_proc_macro()
}

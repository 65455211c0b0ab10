//! Computes which crates and features a build of one package enables.
//!
//! `cargo metadata` reports more features than a build uses: it merges in those of build
//! dependencies and of weak dependency features. This module takes only the selected package versions
//! from it, and propagates features from the root as Cargo does:
//!
//! | feature value | effect |
//! | --- | --- |
//! | `name` | Enables the feature, then each value in its definition |
//! | `dep:key` | Activates the optional dependency `key` |
//! | `key/name` | Activates `key`, and enables `name` in it |
//! | `key?/name` | Enables `name` in `key`, as soon as something else activates `key` |

use super::crate_graph::{is_library, Crate, DependencyEdge, DependencyGraph};
use super::scratch_package::get_dependency_key;
use cargo_metadata::{Dependency, DependencyKind, Metadata, Package, Target};

/// Returns the crates and features that a build of the `binary` target of `package` with default
/// features enables, including the package's own library.
///
/// `metadata` is Cargo's resolution for a root package with the same dependencies, or `None` if
/// there are none.
pub fn resolve_graph(
    package: &Package,
    binary: &Target,
    metadata: Option<&Metadata>,
) -> DependencyGraph {
    let mut resolver = FeatureResolver {
        crates: vec![Crate::new(package, binary, 0)],
        metadata,
        deferred_features: Vec::new(),
    };
    resolver.activate_required_dependencies(0);
    resolver.enable_feature(0, "default");
    let mut crates = resolver.crates;
    // The package's own library has the same dependencies and features as its binary.
    if let Some(target) = find_library_target(package) {
        let library = Crate {
            features: crates[0].features.clone(),
            dependencies: crates[0].dependencies.clone(),
            ..Crate::new(package, target, 0)
        };
        let edge = DependencyEdge {
            name: target.name.replace('-', "_"),
            crate_index: crates.len(),
            key: String::new(),
        };
        crates[0].dependencies.push(edge);
        crates.push(library);
    }
    DependencyGraph { crates }
}

/// Returns the library target of `package`, if it has one.
fn find_library_target(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| is_library(target))
}

struct FeatureResolver<'a> {
    crates: Vec<Crate>,
    metadata: Option<&'a Metadata>,
    deferred_features: Vec<DeferredFeature>,
}

/// A feature to enable in a dependency if that dependency is activated later.
struct DeferredFeature {
    /// The index of the crate that declares the dependency.
    crate_index: usize,
    dependency_key: String,
    feature: String,
}

impl<'a> FeatureResolver<'a> {
    /// Activates each non-optional dependency of the crate at `crate_index`.
    fn activate_required_dependencies(&mut self, crate_index: usize) {
        for dependency in self.crates[crate_index].package.dependencies.clone() {
            if !dependency.optional {
                self.activate_dependency(crate_index, get_dependency_key(&dependency));
            }
        }
    }

    /// Applies `feature_value`, in any form from the module's table, to the crate at `crate_index`.
    fn enable_feature(&mut self, crate_index: usize, feature_value: &str) {
        if let Some(key) = feature_value.strip_prefix("dep:") {
            self.activate_dependency(crate_index, key);
        } else if let Some((dependency, feature)) = feature_value.split_once('/') {
            let key = dependency.trim_end_matches('?');
            if !dependency.ends_with('?') {
                self.activate_dependency(crate_index, key);
                self.enable_feature(crate_index, key);
            }
            match self.crates[crate_index].dependencies.iter().find(|edge| edge.key == key) {
                Some(edge) => self.enable_feature(edge.crate_index, feature),
                None => self.deferred_features.push(DeferredFeature {
                    crate_index,
                    dependency_key: key.to_owned(),
                    feature: feature.to_owned(),
                }),
            }
        } else if let Some(implied_values) =
            self.crates[crate_index].package.features.get(feature_value).cloned()
            && self.crates[crate_index].features.insert(feature_value.to_owned())
        {
            for implied_value in &implied_values {
                self.enable_feature(crate_index, implied_value);
            }
        }
    }

    /// Adds the edge for the normal dependency `key` of the crate at `crate_index`, and enables its
    /// requested and deferred features. A new crate's required dependencies are activated
    /// recursively. Does nothing if the edge exists or Cargo did not resolve it.
    fn activate_dependency(&mut self, crate_index: usize, key: &str) {
        let dependent = &self.crates[crate_index];
        if dependent.dependencies.iter().any(|edge| edge.key == key) {
            return;
        }
        // One key may be declared once per platform.
        let mut declarations = dependent.package.dependencies.clone();
        declarations.retain(|dependency| {
            dependency.kind == DependencyKind::Normal && get_dependency_key(dependency) == key
        });
        let Some(declaration) = declarations.first() else { return };
        let Some((package, target)) = self.find_resolved_library(crate_index, declaration) else {
            return;
        };

        let existing_index = self.crates.iter().position(|other| other.package.id == package.id);
        let library_index = existing_index.unwrap_or(self.crates.len());
        self.crates[crate_index].dependencies.push(DependencyEdge {
            name: declaration.rename.as_ref().unwrap_or(&target.name).replace('-', "_"),
            crate_index: library_index,
            key: key.to_owned(),
        });
        if existing_index.is_none() {
            self.crates.push(Crate::new(package, target, crate_index));
            self.activate_required_dependencies(library_index);
        }

        let mut features: Vec<String> =
            declarations.iter().flat_map(|dependency| dependency.features.clone()).collect();
        if declarations.iter().any(|dependency| dependency.uses_default_features) {
            features.push("default".to_owned());
        }
        for deferred in &self.deferred_features {
            if deferred.crate_index == crate_index && deferred.dependency_key == key {
                features.push(deferred.feature.clone());
            }
        }
        for feature in &features {
            self.enable_feature(library_index, feature);
        }
    }

    /// Returns the package and library target that Cargo selected for `dependency` of the crate at `crate_index`.
    fn find_resolved_library(
        &self,
        crate_index: usize,
        dependency: &Dependency,
    ) -> Option<(&'a Package, &'a Target)> {
        let metadata = self.metadata?;
        let resolve = metadata.resolve.as_ref()?;
        let package_id = match crate_index {
            0 => resolve.root.as_ref()?,
            _ => &self.crates[crate_index].package.id,
        };
        let node = resolve.nodes.iter().find(|node| node.id == *package_id)?;
        node.deps.iter().find_map(|edge| {
            let package = metadata.packages.iter().find(|package| package.id == edge.pkg)?;
            let target = find_library_target(package)?;
            let is_edge_named = |name: &str| edge.name == name.replace('-', "_");
            let has_matching_name = is_edge_named(get_dependency_key(dependency))
                || (dependency.rename.is_none() && is_edge_named(&target.name));
            (package.name == dependency.name && has_matching_name).then_some((package, target))
        })
    }
}

//! The questions that other modules ask of an [`ItemTree`], in terms of names and byte offsets.

use super::item_tree::{ItemTree, LocalScope, NodeId, NodeKind, Resolution, ScopeId, ROOT};
use super::paths::Namespace;
use super::references::{Path, References};
use fnv::FnvHashSet;

/// Bounds the substitution of imports that refer to themselves, such as `use a::b as a`.
const MAX_PATH_SUFFIX_LENGTH: usize = 8;

/// What the name of a dependency refers to at the start of a path.
pub enum NameMeaning {
    Dependency,
    /// The item at this path in another crate, imported under that name. It shadows the dependency
    /// if it is a module or a type, but not if it is a function or a macro.
    Imported(Path),
    /// A module, a type or a trait of this crate.
    Local,
}

impl ItemTree<'_> {
    /// Returns whether `name`, as the start of a path at byte `offset`, means the dependency with
    /// that name, a local module, type or trait, or an item imported from another crate.
    pub fn resolve_name_at(&mut self, name: &str, offset: usize) -> NameMeaning {
        let &LocalScope { scope, ref local_types } = self.find_scope_at(offset);
        if local_types.iter().any(|local_type| local_type == name) {
            return NameMeaning::Local;
        }
        let resolutions = self.resolve_prefix(scope, name);
        let mut kinds = resolutions.iter().filter_map(|resolution| self.get_item_kind(resolution));
        if kinds.any(NodeKind::is_in_type_namespace) {
            return NameMeaning::Local;
        }
        let mut external = resolutions.iter().filter(|resolution| resolution.item.is_none());
        match external.find_map(|resolution| self.find_imported_path(resolution, offset)) {
            Some(path) if path != [name] => NameMeaning::Imported(path),
            _ => NameMeaning::Dependency,
        }
    }

    /// Returns the byte offset of each macro definition that a call of `path` at byte `offset` may
    /// use. An element is `None` for a macro of another crate.
    pub fn find_macro_definitions(&mut self, path: &[String], offset: usize) -> Vec<Option<usize>> {
        let scope = self.find_scope_at(offset).scope;
        let resolutions = self.resolve_path(scope, offset, path, Namespace::Macro);
        resolutions
            .iter()
            .map(|resolution| resolution.item.map(|item| self.nodes[item].offset))
            .collect()
    }

    /// Lists the paths that `path` at byte `offset` may abbreviate, by substituting imports and
    /// entering local modules. After `use std::process as p`, `p::exit` gives `std::process::exit`.
    ///
    /// The list is a superset: it also has the intermediate paths, and assumes that a glob import
    /// from another crate provides any final segment.
    pub fn expand_imports_at(&mut self, path: Path, offset: usize) -> Vec<Path> {
        let mut worklist = vec![(self.find_scope_at(offset).scope, path)];
        let mut visited = FnvHashSet::default();
        let mut expanded_paths = Vec::new();
        while let Some((scope, path)) = worklist.pop() {
            let Some((first, rest)) = path.split_first() else { continue };
            if rest.len() > MAX_PATH_SUFFIX_LENGTH || !visited.insert((scope, path.clone())) {
                continue;
            }
            if let Some(module) = self.resolve_path_keyword(scope, first) {
                worklist.push((module, rest.to_vec()));
                continue;
            }
            let mut is_local_module = false;
            for visible in self.list_visible_scopes(scope) {
                let scope = &self.scopes[visible.scope];
                for &id in scope.get_bindings(first).iter().chain(&scope.globs) {
                    let node = &self.nodes[id];
                    match &node.kind {
                        NodeKind::Module(module) => {
                            is_local_module = true;
                            worklist.push((*module, rest.to_vec()));
                        }
                        NodeKind::Import(target) => {
                            worklist.push((node.scope, [target, rest].concat()))
                        }
                        NodeKind::Glob(target) if rest.is_empty() => {
                            worklist.push((node.scope, [&target[..], &path].concat()));
                        }
                        _ => {}
                    }
                }
            }
            if !is_local_module {
                expanded_paths.push(path);
            }
        }
        expanded_paths
    }

    /// Whether `path`, relative to the crate root, is a public module, type or trait. Returns `None`
    /// if it may resolve into another crate.
    pub fn exports_type(&self, path: &[String]) -> Option<bool> {
        let path: Path = [&["crate".to_owned()], path].concat();
        let mut is_type = false;
        for resolution in self.resolve_path(ROOT, 0, &path, Namespace::Any) {
            let is_public_item = resolution.item.is_none_or(|item| self.nodes[item].is_public);
            if is_public_item && self.are_imports_public(&resolution.via) {
                is_type |= self.get_item_kind(&resolution)?.is_in_type_namespace();
            }
        }
        Some(is_type)
    }

    /// Whether adding a top-level module called `name` could conflict with an existing item or import.
    pub fn has_top_level_name(&self, name: &str) -> bool {
        self.scopes[ROOT].get_bindings(name).iter().any(|&node| match &self.nodes[node].kind {
            NodeKind::Import(path) => path.len() == 1 || path[0] != name,
            kind => kind.is_in_type_namespace(),
        })
    }

    /// Whether a chain of `pub use` re-exports the macro `name` of `dependency` at the crate root.
    /// Any public glob import from `dependency` counts.
    pub fn reexports_macro(&self, dependency: &str, name: &str) -> bool {
        let mut chains: Vec<Vec<NodeId>> =
            self.resolve_name(ROOT, name).into_iter().map(|resolution| resolution.via).collect();
        for visible in self.list_visible_scopes(ROOT) {
            for &glob in &self.scopes[visible.scope].globs {
                chains.push([&visible.via[..], &[glob]].concat());
            }
        }
        chains.iter().any(|chain| {
            self.are_imports_public(chain)
                && chain.iter().any(|&node| self.is_import_from(node, dependency))
        })
    }

    /// Returns the scope of the code at byte `offset`. The first query inside a function adds the
    /// block scope of that function to the tree.
    fn find_scope_at(&mut self, offset: usize) -> &LocalScope {
        // Children follow their parents, so the last match is the innermost node.
        let innermost = self.nodes.iter().rposition(|node| {
            node.byte_range.contains(&offset)
                && node.source_rule.is_none()
                && !self.scopes[node.scope].is_block
        });
        let node = innermost.unwrap_or(ROOT);
        if !self.local_scopes.contains_key(&node) {
            let References { items, local_types, .. } =
                References::from_tokens(self.nodes[node].code.clone());
            let parent_scope: ScopeId = self.nodes[node].scope;
            let scope = match self.nodes[node].kind {
                NodeKind::Module(scope) => scope,
                _ if items.is_empty() => parent_scope,
                _ => self.add_block_scope(node, parent_scope, items).0,
            };
            self.local_scopes.insert(node, LocalScope { scope, local_types });
        }
        &self.local_scopes[&node]
    }

    /// Returns the path of the import through which `resolution` leaves the crate. Returns `None` if
    /// it goes through the `use` declaration at byte `offset`, which cannot see its own bindings.
    fn find_imported_path(&self, resolution: &Resolution, offset: usize) -> Option<Path> {
        let mut first_path = None;
        for &node in &resolution.via {
            let NodeKind::Import(path) = &self.nodes[node].kind else { continue };
            let mut declaration = node;
            while matches!(self.nodes[self.nodes[declaration].parent].kind, NodeKind::Container) {
                declaration = self.nodes[declaration].parent;
            }
            if self.nodes[declaration].byte_range.contains(&offset) {
                return None;
            }
            first_path.get_or_insert(path);
        }
        Some(first_path?.iter().filter(|segment| !segment.is_empty()).cloned().collect())
    }

    /// Whether every import among `nodes` is public. Other nodes are ignored.
    fn are_imports_public(&self, nodes: &[NodeId]) -> bool {
        let mut nodes = nodes.iter().map(|&node| &self.nodes[node]);
        nodes.all(|node| node.is_public || node.kind.as_import_path().is_none())
    }

    /// Whether `node` is an import whose path starts with the crate name `dependency`.
    fn is_import_from(&self, node: NodeId, dependency: &str) -> bool {
        let Some(path) = self.nodes[node].kind.as_import_path() else { return false };
        path.iter().find(|segment| !segment.is_empty()).is_some_and(|first| first == dependency)
    }
}

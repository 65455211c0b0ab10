//! Resolves a path to the items that it may name. Under `cfg` there can be several.
//!
//! Shadowing is not modelled: a name resolves to everything in scope that has that name. The pruner
//! therefore keeps slightly too much, but needs no separate type and value namespaces. `queries`
//! distinguishes them where the linker needs it.
//!
//! Imports are resolved on demand, and memoized in the tree's `ImportCache`.

use super::item_tree::{ItemTree, NodeId, NodeKind, Resolution, ScopeId, ROOT};
use fnv::FnvHashSet;

/// The kinds of item that a path may name.
#[derive(Clone, Copy, PartialEq)]
pub enum Namespace {
    Macro,
    /// Types and values. A module can only be a prefix of such a path.
    TypeOrValue,
    /// Any item, as in a `use` declaration.
    Any,
}

/// A scope whose names can be used unqualified in another scope.
pub struct VisibleScope {
    pub scope: ScopeId,
    /// The glob imports and modules that make it visible.
    pub via: Vec<NodeId>,
    /// Whether its private names are visible too.
    pub includes_private: bool,
}

impl ItemTree<'_> {
    /// Returns each item of `namespace` that `path` may name in `scope`, with the imports and
    /// modules that lead to it. The byte `offset` selects the textual scope of macros. A path that
    /// names nothing in this crate has one external resolution.
    pub fn resolve_path(
        &self,
        scope: ScopeId,
        offset: usize,
        path: &[String],
        namespace: Namespace,
    ) -> Vec<Resolution> {
        let Some((first, rest)) = path.split_first() else { return Vec::new() };
        let is_self_value = first == "self" && rest.is_empty() && namespace != Namespace::Any;
        let mut resolutions = match self.resolve_path_keyword(scope, first) {
            Some(module) if !is_self_value => vec![Resolution::from_item(self.scopes[module].node)],
            _ if rest.is_empty() => self.resolve_name(scope, first),
            _ => self.resolve_prefix(scope, first),
        };
        if rest.is_empty() && namespace != Namespace::TypeOrValue {
            resolutions.extend(self.resolve_textual_macro(first, offset));
        }
        for (index, segment) in rest.iter().enumerate() {
            let is_last = index + 1 == rest.len();
            let resolve_next = |prefix| self.resolve_segment(prefix, segment, is_last);
            resolutions = resolutions.into_iter().flat_map(resolve_next).collect();
        }
        resolutions.retain(|resolution| match self.get_item_kind(resolution) {
            Some(NodeKind::Macro(_)) => namespace != Namespace::TypeOrValue,
            Some(NodeKind::Module(_)) => namespace == Namespace::Any,
            Some(_) => namespace != Namespace::Macro,
            None => true,
        });
        if resolutions.is_empty() {
            resolutions.push(Resolution {
                is_external: true,
                unresolved_segments: rest.len(),
                ..Resolution::default()
            });
        }
        resolutions
    }

    /// Returns the kind of the item that `resolution` names, if it is in this crate.
    pub fn get_item_kind(&self, resolution: &Resolution) -> Option<&NodeKind> {
        resolution.item.map(|item| &self.nodes[item].kind)
    }

    /// Returns the module that `segment` names in `scope` if it is `crate`, `self` or `super`.
    pub(super) fn resolve_path_keyword(&self, scope: ScopeId, segment: &str) -> Option<ScopeId> {
        match segment {
            "crate" => Some(ROOT),
            "self" => Some(self.get_enclosing_module(scope)),
            "super" => Some(self.get_parent_module(scope)),
            _ => None,
        }
    }

    /// Returns the resolutions of `prefix::segment`. `is_last` is whether `segment` ends the path.
    /// After a type or an external path, `segment` is only counted as unresolved. A name that a
    /// module lacks is attributed to its external glob imports.
    fn resolve_segment(
        &self,
        mut prefix: Resolution,
        segment: &str,
        is_last: bool,
    ) -> Vec<Resolution> {
        let scope = match self.get_item_kind(&prefix) {
            Some(&NodeKind::Module(scope)) if prefix.unresolved_segments == 0 => scope,
            Some(NodeKind::Value | NodeKind::Macro(_)) => return Vec::new(),
            _ => {
                prefix.unresolved_segments += 1;
                return vec![prefix];
            }
        };
        if segment == "super" {
            prefix.item = Some(self.scopes[self.get_parent_module(scope)].node);
            return vec![prefix];
        }
        prefix.via.extend(prefix.item.take());
        let mut resolutions = if is_last {
            self.resolve_name(scope, segment)
        } else {
            self.resolve_prefix(scope, segment)
        };
        if resolutions.is_empty() {
            let external_globs = self.list_external_globs(scope);
            prefix.is_external = !external_globs.is_empty();
            prefix.via.extend(external_globs);
            return vec![prefix];
        }
        for resolution in &mut resolutions {
            resolution.via.extend(&prefix.via);
        }
        resolutions
    }

    /// Resolves a `name` that precedes `::`. A module that `scope` declares shadows everything else.
    pub(super) fn resolve_prefix(&self, scope: ScopeId, name: &str) -> Vec<Resolution> {
        let bindings = self.scopes[scope].get_bindings(name).iter().copied();
        let modules = bindings.filter(|&node| matches!(self.nodes[node].kind, NodeKind::Module(_)));
        let resolutions: Vec<Resolution> = modules.map(Resolution::from_item).collect();
        if resolutions.is_empty() {
            self.resolve_name(scope, name)
        } else {
            resolutions
        }
    }

    /// Returns one resolution for each item that is visible as `name` in `scope`.
    pub fn resolve_name(&self, scope: ScopeId, name: &str) -> Vec<Resolution> {
        let mut resolutions = Vec::new();
        for visible in self.list_visible_scopes(scope) {
            for &node in self.scopes[visible.scope].get_bindings(name) {
                if !visible.includes_private && !self.nodes[node].is_public {
                    continue;
                }
                for mut resolution in self.resolve_binding(node) {
                    resolution.via.extend(&visible.via);
                    merge_resolution(&mut resolutions, resolution);
                }
            }
        }
        resolutions
    }

    /// Lists `start`, the scopes around it if it is a block, and all that their glob imports reach.
    pub fn list_visible_scopes(&self, start: ScopeId) -> Vec<VisibleScope> {
        let lexical_scopes = std::iter::successors(Some(start), |&scope| {
            self.scopes[scope].parent.filter(|_| self.scopes[scope].is_block)
        });
        let mut queue: Vec<VisibleScope> = lexical_scopes
            .map(|scope| VisibleScope { scope, via: Vec::new(), includes_private: true })
            .collect();
        let mut visited: FnvHashSet<(ScopeId, bool)> =
            queue.iter().map(|visible| (visible.scope, true)).collect();
        let mut index = 0;
        while let Some(&VisibleScope { scope: importer, includes_private, .. }) = queue.get(index) {
            let globs = self.scopes[importer]
                .globs
                .iter()
                .filter(|&&glob| includes_private || self.nodes[glob].is_public);
            for mut resolution in globs.flat_map(|&glob| self.resolve_binding(glob)) {
                let Some(&(NodeKind::Module(scope) | NodeKind::Type(Some(scope)))) =
                    self.get_item_kind(&resolution)
                else {
                    continue;
                };
                let includes_private = includes_private && self.is_nested_in(importer, scope);
                if visited.insert((scope, includes_private)) {
                    resolution.via.extend(queue[index].via.iter().chain(&resolution.item));
                    queue.push(VisibleScope { scope, via: resolution.via, includes_private });
                }
            }
            index += 1;
        }
        queue
    }

    /// Lists the glob imports that bring names of other crates into `scope`, and the nodes they need.
    fn list_external_globs(&self, scope: ScopeId) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        for visible in self.list_visible_scopes(scope) {
            let resolutions = self.scopes[visible.scope]
                .globs
                .iter()
                .flat_map(|&glob| self.resolve_binding(glob));
            for resolution in resolutions.filter(|resolution| resolution.is_external) {
                nodes.extend(resolution.via.iter().chain(&visible.via));
            }
        }
        nodes
    }

    /// Returns the targets of the node `id` if it is an import, and otherwise the node itself. The
    /// targets are memoized, and an import does not resolve through itself.
    pub fn resolve_binding(&self, id: NodeId) -> Vec<Resolution> {
        let node = &self.nodes[id];
        let Some(path) = node.kind.as_import_path() else { return vec![Resolution::from_item(id)] };
        if let Some(cached) = self.import_cache.borrow().resolutions.get(&id) {
            return cached.clone();
        }
        self.import_cache.borrow_mut().resolutions.insert(id, Vec::new());
        self.import_cache.borrow_mut().depth += 1;
        let mut resolutions = self.resolve_path(node.scope, node.offset, path, Namespace::Any);
        for resolution in &mut resolutions {
            resolution.via.push(id);
            resolution.unresolved_segments = 0;
        }
        let cache = &mut *self.import_cache.borrow_mut();
        cache.depth -= 1;
        cache.resolutions.insert(id, resolutions.clone());
        let is_always_external =
            matches!(path.first().map(String::as_str), Some("" | "std" | "core"));
        if resolutions.iter().any(|resolution| resolution.item.is_some()) {
            for import in cache.indeterminate.drain(..) {
                cache.resolutions.remove(&import);
            }
        } else if cache.depth > 0 && !is_always_external {
            cache.indeterminate.push(id);
        }
        resolutions
    }

    /// Returns the macros called `name` in textual scope at byte `offset`: the last unconditional
    /// definition, and the conditional definitions after it.
    fn resolve_textual_macro(&self, name: &str, offset: usize) -> Vec<Resolution> {
        let definitions = self.textual_macros.get(name).into_iter().flatten();
        let mut in_scope: Vec<_> =
            definitions.filter(|definition| definition.scope_range.contains(&offset)).collect();
        in_scope.sort_by_key(|definition| definition.scope_range.start);
        let first = in_scope.iter().rposition(|definition| !definition.is_conditional).unwrap_or(0);
        in_scope[first..].iter().map(|definition| Resolution::from_item(definition.node)).collect()
    }

    /// Returns the innermost scope that is `scope` or contains it, and is not a block.
    fn get_enclosing_module(&self, scope: ScopeId) -> ScopeId {
        match self.scopes[scope].parent {
            Some(parent) if self.scopes[scope].is_block => self.get_enclosing_module(parent),
            _ => scope,
        }
    }

    /// Returns the module that `super` names in `scope`. The root is its own parent.
    fn get_parent_module(&self, scope: ScopeId) -> ScopeId {
        self.scopes[self.get_enclosing_module(scope)].parent.unwrap_or(ROOT)
    }

    /// Whether `scope` is `ancestor` or one of its descendants.
    fn is_nested_in(&self, scope: ScopeId, ancestor: ScopeId) -> bool {
        scope == ancestor
            || self.scopes[scope].parent.is_some_and(|parent| self.is_nested_in(parent, ancestor))
    }
}

/// Adds `resolution` to `resolutions`, or merges it into an entry for the same item. Imports under
/// opposite `cfg` predicates can lead to one item, and all of them are needed.
fn merge_resolution(resolutions: &mut Vec<Resolution>, mut resolution: Resolution) {
    match resolutions.iter_mut().find(|existing| existing.item == resolution.item) {
        Some(existing) => {
            existing.via.append(&mut resolution.via);
            existing.via.sort_unstable();
            existing.via.dedup();
        }
        None => resolutions.push(resolution),
    }
}

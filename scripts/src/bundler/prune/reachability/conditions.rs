//! The conditions under which a node is live although no path names it.

use super::facts::{Clause, Fact};
use crate::syntax::resolve::item_tree::{ItemTree, NodeId, NodeKind, ROOT};
use crate::syntax::resolve::paths::Namespace;
use crate::syntax::resolve::references::{Path, References, Usage};

/// How many type aliases are followed from an impl header. The limit stops cyclic aliases.
const MAX_ALIAS_DEPTH: usize = 4;

/// Returns the clauses that together make the node `id` live if it is an entry point, an unnamed
/// item, a trait impl or an associated item. Returns `None` for any other node, which only a
/// reference makes live. `is_in_snippet` is whether its source is in a built-in snippet.
pub fn build_clauses(tree: &ItemTree, id: NodeId, is_in_snippet: bool) -> Option<Vec<Clause>> {
    let node = &tree.nodes[id];
    match &node.kind {
        NodeKind::EntryPoint => Some(Vec::new()),
        NodeKind::Unnamed => Some(vec![vec![Fact::Live(tree.scopes[node.scope].node)]]),
        NodeKind::Impl { trait_path: Some(_), header_paths } => {
            Some(build_impl_clauses(tree, id, header_paths))
        }
        &NodeKind::Associated(method_call) => {
            Some(build_associated_item_clauses(tree, id, method_call, is_in_snippet))
        }
        _ => None,
    }
}

/// Whether the node `id` is an associated item, or its code may contain an impl, directly or through
/// a bundled macro. An impl takes effect even inside a function that is never called.
pub fn may_affect_impls(tree: &ItemTree, id: NodeId) -> bool {
    let node = &tree.nodes[id];
    if matches!(node.kind, NodeKind::Associated(_)) {
        return true;
    }
    let references = References::from_tokens(node.code.clone());
    references.has_impl
        || references.macro_calls.iter().any(|(path, arguments)| {
            !tree.expand_macro(node.scope, node.offset, path, arguments).rules.is_empty()
        })
}

/// Whether `associated_item` is in a trait that the bundle defines, or in an impl of such a trait.
pub fn belongs_to_bundled_trait(tree: &ItemTree, associated_item: NodeId) -> bool {
    let parent = &tree.nodes[tree.nodes[associated_item].parent];
    match &parent.kind {
        NodeKind::Impl { trait_path: Some(path), .. } => {
            let resolutions =
                tree.resolve_path(parent.scope, parent.offset, path, Namespace::TypeOrValue);
            resolutions.iter().all(|resolution| resolution.item.is_some())
        }
        kind => matches!(kind, NodeKind::Trait { .. }),
    }
}

/// Returns the clauses of the associated item `id`: those of its owner, and one that requires a use
/// of its name. `method_call` is the usage of a call to it, if it is a method. An item of an
/// external trait's impl needs only its impl to be live.
fn build_associated_item_clauses(
    tree: &ItemTree,
    id: NodeId,
    method_call: Option<Usage>,
    is_in_snippet: bool,
) -> Vec<Clause> {
    let node = &tree.nodes[id];
    let usages = method_call.into_iter().chain([Usage::Path]);
    let mut clauses = vec![vec![Fact::Live(node.parent)]];
    let mut use_clause = Clause::new();
    if let NodeKind::Impl { trait_path: None, header_paths } = &tree.nodes[node.parent].kind {
        // An inherent impl is live only through its items, so they wait for its header.
        clauses = build_impl_clauses(tree, node.parent, header_paths);
        for fact in clauses.first().into_iter().flatten() {
            if let &Fact::Live(self_type) = fact {
                use_clause.push(Fact::TypeItemUsed(self_type, node.name.clone()));
            }
        }
        // `Graph::new()` satisfies every clause, because the impl may determine the `E` of `Graph<E>`.
        for clause in &mut clauses {
            clause.extend_from_slice(&use_clause);
        }
        for usage in usages {
            use_clause.push(Fact::InherentItemUsed(node.name.clone(), usage));
            if is_in_snippet {
                use_clause.push(Fact::InherentItemUsedInSnippet(node.name.clone(), usage));
            }
        }
    } else if belongs_to_bundled_trait(tree, id) {
        use_clause.extend(usages.map(|usage| Fact::TraitItemUsed(node.name.clone(), usage)));
    } else {
        // Code outside the bundle may call any item of an external trait.
        return clauses;
    }
    if let Some(rule) = node.source_rule
        && node.is_removable
    {
        // All expansions of a rule share its source, so another expansion can require this item.
        use_clause
            .extend([Fact::RuleExpandedInCode(rule), Fact::SourceKept(node.byte_range.start)]);
    }
    clauses.push(use_clause);
    clauses
}

/// Returns the clauses of the impl `id`, which require the types and traits in `header_paths`.
///
/// By the orphan rule, a library's impl has a type or a trait of that library in its header. If none
/// is found, the impl requires its top-level module to be live.
fn build_impl_clauses(tree: &ItemTree, id: NodeId, header_paths: &[Path]) -> Vec<Clause> {
    let mut clauses = build_type_clauses(tree, id, header_paths, 0);
    let requires_type = clauses.iter().flatten().any(|fact| matches!(fact, Fact::Live(_)));
    let mut top_level_node = id;
    while tree.nodes[top_level_node].parent != ROOT {
        top_level_node = tree.nodes[top_level_node].parent;
    }
    if !requires_type && matches!(tree.nodes[top_level_node].kind, NodeKind::Module(_)) {
        clauses.push(vec![Fact::Live(top_level_node)]);
    }
    clauses
}

/// Returns one clause for each of `paths`, in the node `id`, that names a bundled type, a bundled
/// trait or a float type. `alias_depth` counts the type aliases that have been followed.
fn build_type_clauses(
    tree: &ItemTree,
    id: NodeId,
    paths: &[Path],
    alias_depth: usize,
) -> Vec<Clause> {
    let node = &tree.nodes[id];
    let is_nominal = |&item: &NodeId| {
        matches!(tree.nodes[item].kind, NodeKind::Type(_) | NodeKind::Trait { .. })
    };
    let mut clauses = Vec::new();
    for path in paths {
        let resolutions = tree.resolve_path(node.scope, node.offset, path, Namespace::TypeOrValue);
        let bundled_items: Option<Vec<NodeId>> =
            resolutions.iter().map(|resolution| resolution.item).collect();
        let Some(items) = bundled_items else {
            if matches!(path[0].as_str(), "f32" | "f64") {
                clauses.push(vec![Fact::FloatUsed]);
            }
            continue;
        };
        if items.iter().all(is_nominal) {
            clauses.push(items.into_iter().map(Fact::Live).collect());
        } else if let [alias] = items[..]
            && let NodeKind::Alias(aliased_paths) = &tree.nodes[alias].kind
            && alias_depth < MAX_ALIAS_DEPTH
        {
            clauses.extend(build_type_clauses(tree, alias, aliased_paths, alias_depth + 1));
        }
    }
    clauses
}

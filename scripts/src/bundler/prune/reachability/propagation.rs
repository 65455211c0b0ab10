//! Derives the consequences of each fact, chiefly by scanning the code of live nodes for references.

use super::conditions::belongs_to_bundled_trait;
use super::facts::{Fact, FactStore};
use crate::syntax::resolve::item_tree::{ItemTree, NodeId, NodeKind, Resolution, ScopeId};
use crate::syntax::resolve::paths::Namespace;
use crate::syntax::resolve::references::{AssociatedReference, Path, References, Usage};
use fnv::{FnvHashMap, FnvHashSet};
use proc_macro2::TokenStream;
use std::ops::Range;

/// Adds to `facts` everything that follows from them. `snippet_ranges` are the bytes of the built-in
/// snippets. `tree` gains a block scope for each piece of live code that declares imports or macros.
pub fn propagate_facts(
    tree: &mut ItemTree,
    facts: &mut FactStore,
    snippet_ranges: &[Range<usize>],
) {
    let mut propagator = Propagator {
        trait_items: index_trait_items(tree),
        tree,
        facts,
        snippet_ranges,
        unscanned_code: Vec::new(),
        scanned_raw_rules: FnvHashSet::default(),
    };
    loop {
        if let Some(fact) = propagator.facts.pop_fact() {
            propagator.process_fact(fact);
        } else if let Some(code) = propagator.unscanned_code.pop() {
            propagator.scan_code(code);
        } else {
            return;
        }
    }
}

/// Maps each name to the trait functions and constants that have it. Macro calls in traits, which
/// may define any name, are listed under `""`.
fn index_trait_items(tree: &ItemTree) -> FnvHashMap<String, Vec<NodeId>> {
    let mut trait_items: FnvHashMap<String, Vec<NodeId>> = FnvHashMap::default();
    for (id, node) in tree.nodes.iter().enumerate() {
        let is_trait_item = matches!(node.kind, NodeKind::Associated(_))
            && matches!(tree.nodes[node.parent].kind, NodeKind::Trait { .. });
        let is_type = || {
            node.name.is_empty()
                && matches!(syn::parse2(node.code.clone()), Ok(syn::TraitItem::Type(_)))
        };
        if is_trait_item && !is_type() {
            trait_items.entry(node.name.clone()).or_default().push(id);
        }
    }
    trait_items
}

/// Live tokens: the code of a node, or the output or arguments of a macro call in it.
struct LiveCode {
    node: NodeId,
    scope: ScopeId,
    tokens: TokenStream,
}

/// The state of one run of [`propagate_facts`].
struct Propagator<'a, 'source> {
    tree: &'a mut ItemTree<'source>,
    facts: &'a mut FactStore,
    snippet_ranges: &'a [Range<usize>],
    /// The result of [`index_trait_items`].
    trait_items: FnvHashMap<String, Vec<NodeId>>,
    unscanned_code: Vec<LiveCode>,
    /// Each `(rule, node)` whose raw transcriber was queued for a call in `node` that matched no rule.
    scanned_raw_rules: FnvHashSet<(NodeId, NodeId)>,
}

impl Propagator<'_, '_> {
    /// Derives the direct consequences of `fact`, apart from the clauses that it satisfies.
    fn process_fact(&mut self, fact: Fact) {
        match fact {
            Fact::Live(node) => self.process_live_node(node),
            Fact::ItemUsedInScope(scope, name, usage) => {
                self.mark_traits_in_scope(scope, &name, usage);
                self.facts.add_fact(Fact::TraitItemUsed(name, usage));
            }
            Fact::UsedAsTraitObject(node) => self.mark_vtable_items(node),
            Fact::ScopeUsed(scope) => self.mark_external_imports(scope),
            _ => {}
        }
    }

    /// Marks the parent and the dependencies of the live node `id`, and queues its code for
    /// scanning. An unremovable import also marks its targets. An associated item also records a
    /// use of its trait item, and that its source is kept.
    fn process_live_node(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        self.facts.mark_live(node.dependencies.iter().copied().chain([node.parent]));
        match node.kind {
            // An unremovable import must compile even if no path goes through it.
            NodeKind::Import(_) | NodeKind::Glob(_) if !node.is_removable => {
                self.facts.mark_live(
                    self.tree.resolve_binding(id).into_iter().flat_map(Resolution::into_nodes),
                );
            }
            NodeKind::Associated(method_call) => {
                if belongs_to_bundled_trait(self.tree, id) {
                    self.facts.add_fact(Fact::TraitItemUsed(
                        node.name.clone(),
                        method_call.unwrap_or(Usage::Path),
                    ));
                }
                if node.is_removable {
                    self.facts.add_fact(Fact::SourceKept(node.byte_range.start));
                }
            }
            _ => {}
        }
        if !node.code.is_empty() {
            self.unscanned_code.push(LiveCode {
                node: id,
                scope: node.scope,
                tokens: node.code.clone(),
            });
        }
    }

    /// Marks the items that `code` names, records a fact for every other reference, and queues the
    /// output of its macro calls. Imports and macros that it declares get a new block scope and are
    /// marked live.
    fn scan_code(&mut self, code: LiveCode) {
        let LiveCode { node, mut scope, tokens } = code;
        let references = References::from_tokens(tokens);
        let offset = self.tree.nodes[node].offset;
        if !references.items.is_empty() {
            let (block_scope, block_items) =
                self.tree.add_block_scope(node, scope, references.items);
            scope = block_scope;
            self.facts.mark_live(block_items);
        }
        self.facts.add_fact(Fact::ScopeUsed(scope));
        if references.has_float {
            self.facts.add_fact(Fact::FloatUsed);
        }
        for name in references.defined_names {
            if name != self.tree.nodes[node].name {
                self.facts.add_fact(Fact::TraitItemUsed(name, Usage::Path));
            }
        }
        for reference in references.associated_items {
            self.record_associated_reference(scope, reference);
        }
        for path in FnvHashSet::from_iter(references.paths) {
            for resolution in self.tree.resolve_path(scope, offset, &path, Namespace::TypeOrValue) {
                self.record_associated_path(scope, &path, &resolution);
                self.facts.mark_live(resolution.into_nodes());
            }
        }
        for path in &references.trait_objects {
            self.record_trait_object(scope, offset, path);
        }
        for (path, arguments) in references.macro_calls {
            self.record_macro_call(&path, LiveCode { node, scope, tokens: arguments });
        }
    }

    /// Records a `reference` in `scope` to an associated item of an unknown type.
    fn record_associated_reference(&mut self, scope: ScopeId, reference: AssociatedReference) {
        let AssociatedReference { name, usage, offset } = reference;
        if self.snippet_ranges.iter().any(|range| range.contains(&offset)) {
            self.facts.add_fact(Fact::InherentItemUsedInSnippet(name.clone(), usage));
        } else {
            self.facts.add_fact(Fact::InherentItemUsed(name.clone(), usage));
        }
        self.facts.add_fact(Fact::ItemUsedInScope(scope, name, usage));
    }

    /// Records a use of the last segment of `path` if, under `resolution`, it is an associated item.
    /// The `new` of `Graph::new` is one, and the `iter` of `std::iter` is not.
    fn record_associated_path(&mut self, scope: ScopeId, path: &Path, resolution: &Resolution) {
        let [.., qualifier, name] = &path[..] else { return };
        let follows_type = resolution.item.is_some() || looks_like_type_name(qualifier);
        if resolution.unresolved_segments == 0 || !follows_type {
            return;
        }
        self.facts.add_fact(Fact::ItemUsedInScope(scope, name.clone(), Usage::Path));
        match resolution.item {
            Some(item)
                if resolution.unresolved_segments == 1
                    && matches!(self.tree.nodes[item].kind, NodeKind::Type(_)) =>
            {
                self.facts.add_fact(Fact::TypeItemUsed(item, name.clone()));
            }
            // An external type or a type parameter has none of the bundle's inherent items.
            None if path[0] != "Self" => {}
            _ => self.facts.add_fact(Fact::InherentItemUsed(name.clone(), Usage::Path)),
        }
    }

    /// Marks the rules that the call `path!(arguments)` may use, and queues their output. If no rule
    /// is known to match, it queues the arguments and every raw transcriber.
    fn record_macro_call(&mut self, path: &Path, arguments: LiveCode) {
        let LiveCode { node, scope, .. } = arguments;
        let expansion =
            self.tree.expand_macro(scope, self.tree.nodes[node].offset, path, &arguments.tokens);
        self.facts.mark_live(expansion.imports);
        if !expansion.is_exact {
            self.unscanned_code.push(arguments);
        }
        for (rule, tokens) in expansion.rules {
            self.facts.add_fact(Fact::Live(rule));
            // A raw transcriber may call its own macro, so it is scanned only once per node.
            if expansion.is_exact || self.scanned_raw_rules.insert((rule, node)) {
                self.unscanned_code.push(LiveCode { node, scope, tokens });
            }
            self.facts.add_fact(Fact::RuleExpandedInCode(rule));
        }
    }

    /// Records that the trait at `path`, resolved in `scope` at byte `offset`, is used with `dyn`.
    fn record_trait_object(&mut self, scope: ScopeId, offset: usize, path: &Path) {
        let resolutions = self.tree.resolve_path(scope, offset, path, Namespace::TypeOrValue);
        for item in resolutions.into_iter().filter_map(|resolution| resolution.item) {
            self.facts.add_fact(Fact::UsedAsTraitObject(item));
        }
    }

    /// Marks the traits that are visible in `scope` and have an item `item_name` that fits `usage`.
    /// Any other trait can provide the item only through a bound, which names the trait.
    fn mark_traits_in_scope(&mut self, scope: ScopeId, item_name: &str, usage: Usage) {
        let mut candidate_traits = FnvHashSet::default();
        for &id in
            [item_name, ""].into_iter().filter_map(|name| self.trait_items.get(name)).flatten()
        {
            let item = &self.tree.nodes[id];
            let accepts_call =
                matches!(item.kind, NodeKind::Associated(Some(call)) if call == usage);
            if usage == Usage::Path || item.name.is_empty() || accepts_call {
                candidate_traits.insert(item.parent);
            }
        }
        if candidate_traits.is_empty() {
            return;
        }
        let mut trait_names: FnvHashSet<&str> =
            candidate_traits.iter().map(|&id| self.tree.nodes[id].name.as_str()).collect();
        // Renamed imports are bound to `_`.
        trait_names.insert("_");
        for resolution in
            trait_names.into_iter().flat_map(|name| self.tree.resolve_name(scope, name))
        {
            if resolution.item.is_some_and(|item| candidate_traits.contains(&item)) {
                self.facts.mark_live(resolution.into_nodes());
            }
        }
    }

    /// Marks every item of the trait `id`, and records its supertraits as trait objects.
    fn mark_vtable_items(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        let NodeKind::Trait { supertraits } = &node.kind else { return };
        let scope = node.scope;
        let offset = node.offset;
        let item_count =
            self.tree.nodes[id + 1..].iter().take_while(|item| item.parent == id).count();
        self.facts.mark_live(id + 1..=id + item_count);
        for path in supertraits.clone() {
            self.record_trait_object(scope, offset, &path);
        }
    }

    /// Marks the imports from other crates that are visible in `scope` and may be traits, which are
    /// used without being named. These are globs, and names that do not start in lower case.
    fn mark_external_imports(&mut self, scope: ScopeId) {
        for visible in self.tree.list_visible_scopes(scope) {
            let scope = &self.tree.scopes[visible.scope];
            let possible_traits =
                scope.names.iter().filter(|(name, _)| !name.starts_with(char::is_lowercase));
            let resolutions: Vec<Resolution> = possible_traits
                .flat_map(|(_, nodes)| nodes)
                .chain(&scope.globs)
                .filter(|&&node| visible.includes_private || self.tree.nodes[node].is_public)
                .flat_map(|&node| self.tree.resolve_binding(node))
                .filter(|resolution| resolution.is_external)
                .collect();
            if !resolutions.is_empty() {
                self.facts.mark_live(visible.via);
                self.facts.mark_live(resolutions.into_iter().flat_map(Resolution::into_nodes));
            }
        }
    }
}

/// Whether the path `segment` is a type by naming convention: capitalized, or a primitive type.
fn looks_like_type_name(segment: &str) -> bool {
    segment.starts_with(char::is_uppercase)
        || segment.ends_with(|last: char| last.is_ascii_digit())
        || ["usize", "isize", "bool", "char", "str"].contains(&segment)
}

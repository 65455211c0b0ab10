//! Builds an [`ItemTree`]: creates a node for each parsed item, records the names that it defines,
//! and expands the macro calls in item position until no more can be expanded.

use super::item_tree::{
    ItemContext, ItemMacroCall, ItemTree, Node, NodeId, NodeKind, Scope, ScopeId, TextualMacro,
    ROOT,
};
use super::macro_rules;
use super::references::{to_name, to_path, Path};
use super::syn_items::{
    self, get_item_ident, has_attribute, list_non_generic_paths, AssociatedItem, ItemHeader,
};
use crate::syntax::lexer::lex_source;
use crate::syntax::Tokens;
use crate::util::threads;
use anyhow::Result;
use fnv::FnvHashMap;
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::{mem, thread};
use syn::parse::Parser;
use syn::{spanned::Spanned, Attribute, Item, UseTree};

/// Parsing and name resolution recurse as deeply as the code nests.
const STACK_SIZE: usize = 256 << 20;
/// How many tokens macro expansion may produce for each token of the source.
const MAX_EXPANSION_FACTOR: usize = 200;

/// Builds the item tree of `tokens` on a thread with a large stack, and returns `query(tree)`.
///
/// Only nodes in the bytes of `prunable_ranges` can be removable. If the source does not parse, the
/// result is `T::default()`, and the compiler is left to report the error.
pub fn with_item_tree<T: Default + Send>(
    tokens: &Tokens,
    prunable_ranges: &[Range<usize>],
    query: impl FnOnce(ItemTree) -> T + Send,
) -> Result<T> {
    let build_and_query = || {
        let stream = lex_source(tokens.text, "the bundle").ok()?;
        let items = syn_items::parse_items.parse2(stream).ok()?;
        Some(query(ItemTree::new(items, tokens, prunable_ranges)))
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        let handle = builder.spawn_scoped(scope, build_and_query)?;
        Ok(threads::join_thread(handle).unwrap_or_default())
    })
}

impl<'a> ItemTree<'a> {
    /// Builds the tree of a crate from its top-level `items`, which were parsed from `tokens`, and
    /// expands the macro calls in item position.
    fn new(items: Vec<Item>, tokens: &'a Tokens<'a>, prunable_ranges: &'a [Range<usize>]) -> Self {
        let mut tree = Self {
            nodes: vec![Node { kind: NodeKind::Module(ROOT), ..Node::default() }],
            scopes: vec![Scope::default()],
            tokens,
            prunable_ranges,
            textual_macros: FnvHashMap::default(),
            import_cache: RefCell::default(),
            unexpanded_calls: Vec::new(),
            token_budget: Cell::new(MAX_EXPANSION_FACTOR * tokens.list.len()),
            local_scopes: FnvHashMap::default(),
        };
        tree.add_items(
            items,
            ItemContext { macro_scope_end: usize::MAX, ..ItemContext::default() },
        );
        tree.expand_item_macros();
        tree
    }

    /// Adds a block scope in `parent_scope` for the `items` that the code of `node` declares.
    /// Returns the new scope and the new nodes.
    pub fn add_block_scope(
        &mut self,
        node: NodeId,
        parent_scope: ScopeId,
        items: Vec<Item>,
    ) -> (ScopeId, Range<NodeId>) {
        let scope = self.add_scope(node, parent_scope);
        self.scopes[scope].is_block = true;
        let first_node = self.nodes.len();
        let enclosing_offset = Some(self.nodes[node].offset);
        self.add_items(
            items,
            ItemContext { parent: node, scope, enclosing_offset, ..ItemContext::default() },
        );
        (scope, first_node..self.nodes.len())
    }

    /// Adds each of `items` as a child of `context.parent`.
    fn add_items(&mut self, items: Vec<Item>, context: ItemContext) {
        for item in items {
            self.add_item(item, context);
        }
    }

    /// Adds a node for `item` and for each of its descendants, and binds the names that they
    /// define. A macro call is queued for expansion. An item that a `kept_for` hint excludes gets
    /// only an empty node.
    fn add_item(&mut self, mut item: Item, context: ItemContext) {
        // `syn` does not parse `use {::a, b}`. Treat it as `use {a, b}`, with no removable parts.
        if let Item::Verbatim(code) = &item
            && let Ok(import) = syn::parse2(syn_items::strip_leading_colons(code.clone()))
        {
            let enclosing_offset =
                context.enclosing_offset.or(Some(code.span().byte_range().start));
            return self.add_item(Item::Use(import), ItemContext { enclosing_offset, ..context });
        }
        let module_items = syn_items::take_module_items(&mut item);
        let associated_items = syn_items::take_associated_items(&mut item);
        let code = item.to_token_stream();
        let ItemHeader { attributes, is_public } = ItemHeader::from_tokens(code.clone());
        let node = self.add_node(code.span().byte_range(), context, NodeKind::Container);
        if self.is_excluded_by_hint(&attributes, self.nodes[node].offset) {
            return;
        }
        let is_conditional = context.is_conditional || has_attribute(&attributes, "cfg");
        let inner = ItemContext { parent: node, is_conditional, ..context };
        match &item {
            Item::Use(import) => {
                let prefix = Vec::from_iter(import.leading_colon.map(|_| String::new()));
                self.define_import(&import.tree, prefix, is_public, inner);
            }
            Item::Macro(syn::ItemMacro { ident: Some(ident), mac, .. }) => {
                let is_exported = has_attribute(&attributes, "macro_export");
                self.define_macro(to_name(ident), mac.tokens.clone(), is_exported, inner);
            }
            Item::Macro(call) => self.unexpanded_calls.push(ItemMacroCall {
                context: ItemContext { enclosing_offset: Some(self.nodes[node].offset), ..inner },
                path: to_path(&call.mac.path),
                arguments: call.mac.tokens.clone(),
                code,
            }),
            Item::Mod(module) => {
                self.define_module(module, module_items, inner);
                self.nodes[node].is_public = is_public;
            }
            _ => {
                self.define_item(&item, &attributes, inner);
                self.nodes[node].is_public = is_public;
                // An item in a block was found by scanning code, so scanning it would find it again.
                if !self.scopes[context.scope].is_block {
                    self.nodes[node].code = code;
                }
                for associated_item in associated_items {
                    self.add_associated_item(associated_item, inner);
                }
            }
        }
    }

    /// Fills in the node `context.parent` as `module`, and adds `items` to a new scope for it.
    fn define_module(&mut self, module: &syn::ItemMod, items: Vec<Item>, context: ItemContext) {
        let node = context.parent;
        let scope = self.add_scope(node, context.scope);
        let macros_escape =
            context.enclosing_offset.is_some() || has_attribute(&module.attrs, "macro_use");
        let macro_scope_end =
            if macros_escape { context.macro_scope_end } else { module.span().byte_range().end };
        self.add_items(items, ItemContext { scope, macro_scope_end, ..context });
        self.bind_name(node, context.scope, to_name(&module.ident));
        self.nodes[node].kind = NodeKind::Module(scope);
    }

    /// Fills in the node `context.parent` as `item`, which is a type, a trait, an impl or a value,
    /// and binds its name. An enum gets a scope of its variants. The root's `main`, or an item with
    /// an attribute such as `#[no_mangle]`, becomes an entry point.
    fn define_item(&mut self, item: &Item, attributes: &[Attribute], context: ItemContext) {
        let node = context.parent;
        let kind = match item {
            Item::Enum(item) => {
                let scope = self.add_scope(node, context.scope);
                let variants =
                    item.variants.iter().map(|variant| (to_name(&variant.ident), vec![node]));
                self.scopes[scope].names.extend(variants);
                NodeKind::Type(Some(scope))
            }
            Item::Struct(_) | Item::Union(_) => NodeKind::Type(None),
            Item::Type(alias) => {
                NodeKind::Alias(list_non_generic_paths(&alias.ty, &alias.generics))
            }
            Item::Trait(item) => NodeKind::Trait {
                supertraits: list_non_generic_paths(&item.supertraits, &item.generics),
            },
            Item::Impl(item) => {
                let trait_path = item.trait_.as_ref().map(|(path, _)| path);
                let self_type = &item.self_ty;
                let header_paths =
                    list_non_generic_paths(&quote!(#trait_path, #self_type), &item.generics);
                NodeKind::Impl { trait_path: trait_path.map(to_path), header_paths }
            }
            _ if get_item_ident(item).is_some() => NodeKind::Value,
            _ => NodeKind::Unnamed,
        };
        if let Some(ident) = get_item_ident(item) {
            self.bind_name(node, context.scope, to_name(ident));
        }
        let is_main = context.scope == ROOT && self.nodes[node].name == "main";
        let is_entry_point = is_main || attributes.iter().any(syn_items::is_entry_point_attribute);
        self.nodes[node].kind = if is_entry_point { NodeKind::EntryPoint } else { kind };
    }

    /// Adds a node for `item` to the impl or trait `context.parent`.
    fn add_associated_item(&mut self, item: AssociatedItem, mut context: ItemContext) {
        let byte_range = if item.name.is_empty() {
            // An associated type or a macro call cannot be removed separately from its parent.
            context.enclosing_offset.get_or_insert(self.nodes[context.parent].offset);
            0..0
        } else {
            item.code.span().byte_range()
        };
        let node = self.add_node(byte_range, context, NodeKind::Associated(item.method_call));
        self.nodes[node].name = item.name;
        self.nodes[node].code = item.code;
    }

    /// Fills in the node `context.parent` as the macro `name`, and adds a node for each rule in
    /// `body`. Registers it in textual scope, and also binds it in the crate root if `is_exported`,
    /// or else in its block.
    fn define_macro(
        &mut self,
        name: String,
        body: TokenStream,
        is_exported: bool,
        context: ItemContext,
    ) {
        let node = context.parent;
        let rules = macro_rules::parse_rules(body);
        for rule in &rules {
            self.add_node(rule.byte_range.clone(), context, NodeKind::Container);
        }
        self.nodes[node].kind = NodeKind::Macro(rules);
        if is_exported {
            self.bind_name(node, ROOT, name.clone());
        } else if self.scopes[context.scope].is_block {
            self.bind_name(node, context.scope, name.clone());
        }
        let scope_range = self.nodes[node].offset..context.macro_scope_end;
        let definition = TextualMacro { node, scope_range, is_conditional: context.is_conditional };
        self.textual_macros.entry(name).or_default().push(definition);
    }

    /// Fills in the node `context.parent` as the import `tree`, which follows the segments in
    /// `path`, and adds its name or glob to the scope. Each element of a braced list becomes a
    /// child node.
    fn define_import(
        &mut self,
        tree: &UseTree,
        mut path: Path,
        is_public: bool,
        context: ItemContext,
    ) {
        let node = context.parent;
        let scope = context.scope;
        self.nodes[node].is_public = is_public;
        let (last_segment, alias) = match tree {
            UseTree::Path(segment) => {
                path.push(to_name(&segment.ident));
                return self.define_import(&segment.tree, path, is_public, context);
            }
            UseTree::Group(group) => {
                for element in &group.items {
                    let parent =
                        self.add_node(element.span().byte_range(), context, NodeKind::Container);
                    self.define_import(
                        element,
                        path.clone(),
                        is_public,
                        ItemContext { parent, ..context },
                    );
                }
                return;
            }
            UseTree::Glob(_) => {
                self.nodes[node].kind = NodeKind::Glob(path);
                return self.scopes[scope].globs.push(node);
            }
            UseTree::Name(leaf) => (to_name(&leaf.ident), None),
            UseTree::Rename(leaf) => (to_name(&leaf.ident), Some(to_name(&leaf.rename))),
        };
        let may_be_trait = last_segment.starts_with(char::is_uppercase);
        if last_segment != "self" || path.is_empty() {
            path.push(last_segment);
        }
        if may_be_trait && alias.as_ref().is_some_and(|alias| alias != "_") {
            self.bind_name(node, scope, "_".to_owned());
        }
        self.bind_name(node, scope, alias.unwrap_or_else(|| path[path.len() - 1].clone()));
        self.nodes[node].kind = NodeKind::Import(path);
    }

    /// Adds an empty scope that `node` opens inside `parent`, and returns its index.
    fn add_scope(&mut self, node: NodeId, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope { node, parent: Some(parent), ..Scope::default() });
        self.scopes.len() - 1
    }

    /// Adds a child of `context.parent` for the source in `byte_range`, and returns its index. The
    /// node is removable if it is in a prunable range and its text can be deleted separately;
    /// otherwise it becomes a dependency of its parent.
    fn add_node(
        &mut self,
        byte_range: Range<usize>,
        context: ItemContext,
        kind: NodeKind,
    ) -> NodeId {
        let is_separable = match context.source_rule {
            // An associated item can be removed from a macro rule, and so from every expansion.
            Some(rule) => {
                matches!(kind, NodeKind::Associated(_))
                    && self.is_complete_item_in_rule(&byte_range, rule)
            }
            None => context.enclosing_offset.is_none(),
        };
        let is_removable = is_separable
            && self.prunable_ranges.iter().any(|range| range.contains(&byte_range.start));
        let id = self.nodes.len();
        if !is_removable {
            self.nodes[context.parent].dependencies.push(id);
        }
        self.nodes.push(Node {
            kind,
            is_public: true,
            parent: context.parent,
            scope: context.scope,
            offset: context.enclosing_offset.unwrap_or(byte_range.start),
            byte_range,
            is_removable,
            source_rule: context.source_rule,
            ..Node::default()
        });
        id
    }

    /// Whether `byte_range` is exactly one item, with its attributes, in the removable macro `rule`.
    fn is_complete_item_in_rule(&self, byte_range: &Range<usize>, rule: NodeId) -> bool {
        let start = self.tokens.find_index_at_offset(byte_range.start);
        let end = self.tokens.find_index_at_offset(byte_range.end);
        self.nodes[rule].is_removable
            && self.nodes[rule].byte_range.contains(&byte_range.start)
            && matches!(self.tokens.cursor_at(start).previous().text(), "{" | "}" | ";")
            && self.tokens.cursor_at(start).parse_item().is_some_and(|item| item.range.end == end)
    }

    /// Sets the name of `node`, and binds `name` to it in `scope`.
    fn bind_name(&mut self, node: NodeId, scope: ScopeId, name: String) {
        self.scopes[scope].names.entry(name.clone()).or_default().push(node);
        self.nodes[node].name = name;
    }

    /// Whether a `kept_for` hint in `attributes` marks the item at byte `offset` as unused.
    ///
    /// With `#[cfg_attr(any(), kept_for(NAMES))]` a snippet declares what name resolution cannot
    /// infer: the item is unused unless one of `NAMES` occurs outside the snippet.
    fn is_excluded_by_hint(&self, attributes: &[Attribute], offset: usize) -> bool {
        let Some(snippet) = self.prunable_ranges.iter().find(|range| range.contains(&offset))
        else {
            return false;
        };
        let occurs_only_in_snippet = |name: &String| {
            self.tokens
                .find_sequence(&[name])
                .all(|token| snippet.contains(&token.byte_range().start))
        };
        let mut hints = attributes.iter().filter_map(syn_items::parse_kept_for_hint);
        hints.any(|names| names.iter().all(occurs_only_in_snippet))
    }

    /// Expands the queued macro calls to a fixed point. A call that fails is retried in each
    /// iteration, because another expansion may define or import its macro. A call that never
    /// expands becomes an opaque node.
    fn expand_item_macros(&mut self) {
        let mut failed_calls = Vec::new();
        while !self.unexpanded_calls.is_empty() {
            let mut calls = mem::take(&mut failed_calls);
            calls.append(&mut self.unexpanded_calls);
            for call in calls {
                if !self.try_expand_item_macro(&call) {
                    failed_calls.push(call);
                }
            }
            self.import_cache.take();
        }
        for call in failed_calls {
            self.define_opaque_call(call);
        }
    }

    /// Adds the items that `call` expands to, and makes the call depend on the rules and imports
    /// that it uses. Returns `false`, and adds nothing, if no rule matches or the expansion is not
    /// a list of items.
    fn try_expand_item_macro(&mut self, call: &ItemMacroCall) -> bool {
        let context = call.context;
        let offset = self.nodes[context.parent].offset;
        let expansion = self.expand_macro(context.scope, offset, &call.path, &call.arguments);
        if !expansion.is_exact {
            return false;
        }
        let mut parsed_rules = Vec::new();
        for (rule, code) in expansion.rules {
            let Ok(file) = syn::parse2::<syn::File>(code) else { return false };
            parsed_rules.push((rule, file.items));
        }
        self.nodes[context.parent].dependencies.extend(expansion.imports);
        for (rule, items) in parsed_rules {
            self.nodes[context.parent].dependencies.push(rule);
            self.add_items(items, ItemContext { source_rule: Some(rule), ..context });
        }
        true
    }

    /// Fills in the node of a `call` that cannot be expanded, such as `thread_local!`. The call is
    /// assumed to define the statics that its arguments declare.
    fn define_opaque_call(&mut self, call: ItemMacroCall) {
        let node = call.context.parent;
        self.nodes[node].kind = NodeKind::Unnamed;
        self.nodes[node].code = call.code;
        for pair in Vec::from_iter(call.arguments).windows(2) {
            if let [TokenTree::Ident(keyword), TokenTree::Ident(ident)] = pair
                && (keyword == "static" || keyword == "ref")
            {
                self.nodes[node].kind = NodeKind::Value;
                self.scopes[call.context.scope].names.entry(to_name(ident)).or_default().push(node);
            }
        }
    }
}

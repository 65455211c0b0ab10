//! Reachability analysis: finds the nodes of an item tree that the program cannot use.
//!
//! # Algorithm
//!
//! The analysis derives [`Fact`]s until it reaches a fixed point. There are two causes for a node to
//! become live:
//!
//! 1. **By reference** (`propagation`). The code of each live node is scanned once. Every path in it
//!    is resolved, and its target becomes live, together with the imports and modules that the path
//!    goes through. Macro calls are expanded, and their output is scanned.
//! 2. **By condition** (`conditions`). No path names an impl or a method, and selecting one needs
//!    types. Each therefore gets a list of clauses, and is live once one fact of every clause holds:
//!    - A trait impl needs all the bundled types and traits in its header to be live.
//!    - A method needs its type or trait to be live, and a call of any method with its name.
//!
//! A trait is also live if it is in scope where a method with one of its names is called.
//!
//! `facts` indexes the clauses by the facts that satisfy them, and each fact is processed once. The
//! cost is thus linear in the number of clauses, plus the name resolution of the live code.
//!
//! # Example
//!
//! ```text
//! fn main() { dsu::Dsu::new(9).find(1); }
//!
//! mod dsu {
//!     pub struct Dsu(Vec<usize>);
//!     impl Dsu {
//!         pub fn new(…) {…}       needs  Live(Dsu) and a use of `new`
//!         pub fn find(…) {…}      needs  Live(Dsu) and a use of `find`
//!         pub fn groups(…) {…}    needs  Live(Dsu) and a use of `groups`
//!     }
//!     impl Drop for Dsu {…}       needs  Live(Dsu)
//! }
//! mod trie {
//!     pub struct Trie {…}
//!     impl Trie { pub fn find(…) {…} }    needs  Live(Trie) and a use of `find`
//! }
//! ```
//!
//! Scanning `main` gives `Live(dsu)`, `Live(Dsu)`, `TypeItemUsed(Dsu, "new")` and
//! `InherentItemUsed("find", …)`. These satisfy the clauses of `new`, `Dsu::find` and the `Drop`
//! impl, whose code is scanned next. `groups` is never used and `Trie` is never named, so the
//! result is the byte ranges of `groups` and of `mod trie`.

mod conditions;
mod facts;
mod propagation;

use crate::syntax::resolve::item_tree::{ItemTree, NodeKind, ROOT};
use facts::{Fact, FactStore};
use std::ops::Range;

/// Runs reachability analysis on `tree`, and returns the byte range of each removable node that is
/// dead and has a live parent.
///
/// `snippet_ranges` are the bytes of the built-in snippets. In the bytes of `keep_impls_ranges`,
/// every impl is live.
pub fn find_dead_ranges(
    mut tree: ItemTree,
    snippet_ranges: &[Range<usize>],
    keep_impls_ranges: &[Range<usize>],
) -> Vec<Range<usize>> {
    let mut facts = FactStore::default();
    facts.add_fact(Fact::Live(ROOT));
    for (id, node) in tree.nodes.iter().enumerate() {
        if contains_offset(keep_impls_ranges, node.offset)
            && conditions::may_affect_impls(&tree, id)
        {
            facts.add_fact(Fact::Live(id));
            continue;
        }
        let is_in_snippet = contains_offset(snippet_ranges, node.byte_range.start);
        if let Some(clauses) = conditions::build_clauses(&tree, id, is_in_snippet) {
            facts.add_condition(id, clauses);
        }
    }
    propagation::propagate_facts(&mut tree, &mut facts, snippet_ranges);
    keep_one_rule_per_macro(&tree, &mut facts);

    let mut dead_ranges = Vec::new();
    for (id, node) in tree.nodes.iter().enumerate() {
        if node.is_removable && !facts.is_live(id) && facts.is_live(node.parent) {
            dead_ranges.push(node.byte_range.clone());
        }
    }
    dead_ranges
}

/// Marks the shortest rule of each macro that has no live rule, because a macro that is only
/// imported must still have one. This runs after propagation, so what that rule names stays dead.
fn keep_one_rule_per_macro(tree: &ItemTree, facts: &mut FactStore) {
    for (id, node) in tree.nodes.iter().enumerate() {
        let NodeKind::Macro(rules) = &node.kind else { continue };
        let rule_nodes = id + 1..=id + rules.len();
        if !rule_nodes.clone().any(|rule| facts.is_live(rule)) {
            facts.mark_live(rule_nodes.min_by_key(|&rule| tree.nodes[rule].byte_range.len()));
        }
    }
}

/// Whether one of `byte_ranges` contains `offset`.
fn contains_offset(byte_ranges: &[Range<usize>], offset: usize) -> bool {
    byte_ranges.iter().any(|range| range.contains(&offset))
}

//! The facts that reachability analysis derives, and the worklist that derives liveness from clauses.

use crate::syntax::resolve::item_tree::{NodeId, ScopeId};
use crate::syntax::resolve::references::Usage;
use fnv::{FnvHashMap, FnvHashSet};

/// A statement about the live code. Once derived, a fact is never retracted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fact {
    Live(NodeId),
    /// An associated item with this name is used on an unknown type.
    InherentItemUsed(String, Usage),
    /// A built-in snippet uses an associated item with this name. It cannot belong to a library's type.
    InherentItemUsedInSnippet(String, Usage),
    /// A path names the associated item of exactly this type.
    TypeItemUsed(NodeId, String),
    /// An item with this name, which may belong to a trait, is used or implemented.
    TraitItemUsed(String, Usage),
    /// An associated item is used in this scope, so it may belong to a trait that is in scope there.
    ItemUsedInScope(ScopeId, String, Usage),
    /// This trait is used with `dyn`, so its vtable must not change.
    UsedAsTraitObject(NodeId),
    /// The associated item at this byte offset is kept. In a macro, every expansion must then compile.
    SourceKept(usize),
    /// This macro rule is expanded inside code, where the items that it produces are not nodes.
    RuleExpandedInCode(NodeId),
    /// This scope contains live code.
    ScopeUsed(ScopeId),
    /// A float type or literal occurs. Without one, the program has no float values.
    FloatUsed,
}

/// A disjunction: it is satisfied once any of its facts holds.
pub type Clause = Vec<Fact>;

/// The facts derived so far, and the nodes that wait for further facts.
#[derive(Default)]
pub struct FactStore {
    known_facts: FnvHashSet<Fact>,
    /// The known facts whose consequences have not been derived yet.
    worklist: Vec<Fact>,
    /// For each fact, the node and the index of each clause that it satisfies.
    dependents: FnvHashMap<Fact, Vec<(NodeId, usize)>>,
    /// For each conditional node, the indices of its unsatisfied clauses.
    unsatisfied_clauses: FnvHashMap<NodeId, Vec<usize>>,
}

impl FactStore {
    /// Records `fact`, and queues it for processing if it is new.
    pub fn add_fact(&mut self, fact: Fact) {
        if self.known_facts.insert(fact.clone()) {
            self.worklist.push(fact);
        }
    }

    /// Records that each of `nodes` is live.
    pub fn mark_live(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        for node in nodes {
            self.add_fact(Fact::Live(node));
        }
    }

    /// Whether `node` is known to be live.
    pub fn is_live(&self, node: NodeId) -> bool {
        self.known_facts.contains(&Fact::Live(node))
    }

    /// Makes `node` live once all of `clauses` are satisfied. Must precede any [`Self::pop_fact`].
    pub fn add_condition(&mut self, node: NodeId, clauses: Vec<Clause>) {
        if clauses.is_empty() {
            return self.add_fact(Fact::Live(node));
        }
        self.unsatisfied_clauses.insert(node, (0..clauses.len()).collect());
        for (clause_index, clause) in clauses.into_iter().enumerate() {
            for fact in clause {
                self.dependents.entry(fact).or_default().push((node, clause_index));
            }
        }
    }

    /// Removes and returns a queued fact, and marks live each node whose last clause it satisfies.
    pub fn pop_fact(&mut self) -> Option<Fact> {
        let fact = self.worklist.pop()?;
        for (node, clause_index) in self.dependents.remove(&fact).unwrap_or_default() {
            let unsatisfied = self.unsatisfied_clauses.entry(node).or_default();
            unsatisfied.retain(|&index| index != clause_index);
            if unsatisfied.is_empty() {
                self.add_fact(Fact::Live(node));
            }
        }
        Some(fact)
    }
}

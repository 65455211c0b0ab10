//! Derives bounds on loop counts from constraints on entire loops: `n` distinct elements need `n`
//! available values. Counts are sampled first, so without these most attempts would fail late.

use super::patterns::{are_unequal, find_constant_modulus, find_min_gap, MonotonicSequence};
use crate::constraints::expression::{Expr, Operator, Relation};
use crate::constraints::ir::{
    BlockId, Condition, Constraint, ConstraintKind, GraphConstraint, IntExpr, VariableId,
};
use crate::constraints::schema::{find_bounds, InputSchema, VariableKind};
use crate::constraints::{Origin, SourcedConstraint};

const ZERO: IntExpr = Expr::Number(0);
const ONE: IntExpr = Expr::Number(1);
const TWO: IntExpr = Expr::Number(2);

/// Returns the feasibility bounds for `constraints`, each with the text of the constraint that it
/// derives from, followed by a lower bound of 0 for each loop count.
pub fn derive_feasibility_bounds(
    schema: &InputSchema,
    constraints: &[SourcedConstraint],
    allowed_values: &[Option<Vec<i128>>],
) -> Vec<SourcedConstraint> {
    let analysis = FeasibilityAnalysis {
        schema,
        constraints: constraints.iter().map(|sourced| &sourced.constraint).collect(),
        allowed_values,
    };
    let mut bounds = Vec::new();
    for sourced in constraints {
        let derived = analysis.derive_bounds(&sourced.constraint).unwrap_or_default();
        bounds.extend(SourcedConstraint::from_constraints(
            derived,
            Origin::Feasibility,
            &sourced.text,
        ));
    }
    let mut count_bounds = Vec::new();
    for block in schema.block_ids() {
        if let Some(count) = schema.get_loop_count(block) {
            count_bounds.push(build_at_most(schema.get_parent_block(block), ZERO, count.clone()));
        }
    }
    bounds.extend(SourcedConstraint::from_constraints(
        count_bounds,
        Origin::Feasibility,
        "no count is negative",
    ));
    bounds
}

/// Builds the constraint `left ≤ right` for each iteration of `block`.
fn build_at_most(block: BlockId, left: IntExpr, right: IntExpr) -> Constraint {
    Constraint::from_comparison(block, left, Relation::LessOrEqual, right)
}

/// The inputs of [`derive_feasibility_bounds`].
struct FeasibilityAnalysis<'a> {
    schema: &'a InputSchema,
    constraints: Vec<&'a Constraint>,
    allowed_values: &'a [Option<Vec<i128>>],
}

impl FeasibilityAnalysis<'_> {
    /// Returns the bounds on loop counts without which a graph, distinctness or monotonic `constraint` is
    /// unsatisfiable. Returns `None` for any other constraint, or if none can be derived.
    fn derive_bounds(&self, constraint: &Constraint) -> Option<Vec<Constraint>> {
        let block = constraint.block;
        match &constraint.kind {
            ConstraintKind::Graph(graph) => self.derive_graph_bounds(block, graph),
            ConstraintKind::Distinct { members, scope } => {
                self.derive_distinct_bounds(block, members, *scope)
            }
            ConstraintKind::Condition(_) => {
                let sequence =
                    MonotonicSequence::from_constraint(self.schema, constraint, &self.constraints)?;
                Some(vec![self.derive_sequence_bound(block, &sequence)?])
            }
            ConstraintKind::Sum(_) => None,
        }
    }

    /// Bounds the number of edges in the loop `block` in terms of the vertex count of `graph`.
    fn derive_graph_bounds(
        &self,
        block: BlockId,
        graph: &GraphConstraint,
    ) -> Option<Vec<Constraint>> {
        let parent = self.schema.get_parent_block(block);
        let edge_count = self.schema.get_loop_count(block)?.clone();
        let tree_edge_count = graph.last_vertex.clone() - graph.first_vertex.clone();
        let mut bounds = Vec::new();
        if graph.kind.is_connected {
            bounds.push(build_at_most(parent, tree_edge_count.clone(), edge_count.clone()));
        }
        if graph.kind.is_tree {
            bounds.push(build_at_most(parent, edge_count, tree_edge_count));
        } else if graph.kind.is_simple {
            let [source, target] = graph.endpoints;
            let allows_both_directions =
                graph.kind.is_directed && find_min_gap(&self.constraints, source, target).is_none();
            let used_pair_count =
                if allows_both_directions { edge_count } else { TWO * edge_count };
            let ordered_pair_count = (tree_edge_count.clone() + ONE) * tree_edge_count;
            bounds.push(build_at_most(parent, used_pair_count, ordered_pair_count));
        }
        Some(bounds)
    }

    /// Bounds the number of iterations of `block` within `scope` by the number of possible tuples of
    /// `members`. Returns `None` if that number of iterations is not known before the loops start. For
    /// words whose lengths share a sum, it also bounds each length from below.
    fn derive_distinct_bounds(
        &self,
        block: BlockId,
        members: &[VariableId],
        scope: BlockId,
    ) -> Option<Vec<Constraint>> {
        let schema = self.schema;
        let outermost = schema.block_ancestors_below(block, scope).last()?;
        let row_count = schema
            .block_ancestors_below(block, scope)
            .filter_map(|ancestor| schema.get_loop_count(ancestor).cloned())
            .fold(ONE, |product, count| product * count);
        if schema.depends_on_block(&row_count, outermost) {
            return None;
        }
        let mut bounds = Vec::new();
        // If the lengths share a sum, each word must be long enough for that many distinct words.
        if let VariableKind::Word { length, letter } = schema.variables[members[0]].kind
            && self.has_sum_constraint(length)
        {
            let alphabet_size = self.count_values(letter, outermost)?;
            let word_count =
                Expr::new_binary(Operator::Pow, alphabet_size, IntExpr::from_variable(length));
            bounds.push(build_at_most(block, row_count.clone(), word_count));
        }
        if let Some(tuple_count) = self.count_tuples(members, outermost) {
            bounds.push(build_at_most(scope, row_count, tuple_count));
        }
        Some(bounds)
    }

    /// Bounds the length of the loop `block` by the number of values that `sequence` can span.
    fn derive_sequence_bound(
        &self,
        block: BlockId,
        sequence: &MonotonicSequence,
    ) -> Option<Constraint> {
        let row_count = self.schema.get_loop_count(block)?.clone();
        let required_count = (row_count - ONE) * Expr::Number(sequence.min_gaps.iter().sum()) + ONE;
        let available_count = self.count_values(sequence.members[0], block)?;
        Some(build_at_most(self.schema.get_parent_block(block), required_count, available_count))
    }

    /// Returns whether there is a constraint on the sum of the variable `id`.
    fn has_sum_constraint(&self, id: VariableId) -> bool {
        self.constraints.iter().any(|constraint| match &constraint.kind {
            ConstraintKind::Sum(sum) => sum.term.as_variable_id() == Some(id),
            _ => false,
        })
    }

    /// Returns an expression for the number of tuples that `members` can form in the loop `block`. For a
    /// pair, it accounts for an ordering or a disequality between the two.
    fn count_tuples(&self, members: &[VariableId], block: BlockId) -> Option<IntExpr> {
        let counts: Vec<IntExpr> =
            members.iter().map(|&id| self.count_values(id, block)).collect::<Option<_>>()?;
        let product = counts.iter().cloned().fold(ONE, |product, count| product * count);
        let (&[first, second], [first_count, second_count]) = (members, &counts[..]) else {
            return Some(product);
        };
        let min_count = Expr::new_binary(Operator::Min, first_count.clone(), second_count.clone());
        let is_ordered = find_min_gap(&self.constraints, first, second).is_some()
            || find_min_gap(&self.constraints, second, first).is_some();
        if is_ordered {
            // With `l ≤ r`, the number of pairs is a triangular number.
            Some(min_count.clone() * (min_count + ONE) / TWO)
        } else if are_unequal(&self.constraints, first, second) {
            Some(product - min_count)
        } else {
            Some(product)
        }
    }

    /// Returns an expression for the number of values that the variable `id` can take in the loop `block`.
    /// For a word, it counts the words of maximum length. Returns `None` for a decimal without a set, or if
    /// a bound is missing.
    fn count_values(&self, id: VariableId, block: BlockId) -> Option<IntExpr> {
        if let Some(values) = &self.allowed_values[id] {
            return Some(Expr::Number(values.len() as i128));
        }
        match self.schema.variables[id].kind {
            VariableKind::Word { length, letter } => {
                let max_length = self.find_max_length(length)?.clone();
                Some(Expr::new_binary(Operator::Pow, self.count_values(letter, block)?, max_length))
            }
            VariableKind::Decimal => None,
            _ => {
                let (low, high) =
                    find_bounds(self.schema, self.constraints.iter().copied(), id, block)?;
                Some(
                    (high - low) / Expr::Number(find_constant_modulus(&self.constraints, id)) + ONE,
                )
            }
        }
    }

    /// Returns `bound` from the first constraint of the form `length ≤ bound` or `length = bound`.
    fn find_max_length(&self, length: VariableId) -> Option<&IntExpr> {
        self.constraints.iter().find_map(|constraint| {
            match constraint.as_unguarded_condition()? {
                Condition::Compare(left, Relation::LessOrEqual | Relation::Equal, bound)
                    if left.as_variable_id() == Some(length) =>
                {
                    Some(bound)
                }
                _ => None,
            }
        })
    }
}

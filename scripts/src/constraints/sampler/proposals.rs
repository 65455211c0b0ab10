//! Selects the columns to generate before a loop starts, and stores them as proposals.
//!
//! Sampling one element at a time would fail, or give poorly distributed inputs, for monotonic
//! sequences, distinct values and graphs. Other constraints may still change a proposed value.

use super::columns::{sample_distinct_column, sample_edge_columns, sample_monotonic_columns};
use super::patterns::MonotonicSequence;
use super::propagation::Propagator;
use super::state::Sampler;
use crate::constraints::interval::Interval;
use crate::constraints::ir::{BlockId, Constraint, ConstraintKind, GraphConstraint, VariableId};
use crate::constraints::parsed_input::MAX_ITERATIONS;
use crate::constraints::schema::{InputSchema, VariableKind};
use crate::constraints::toolkit::Choices;

/// A structure whose columns are generated as a unit.
enum ColumnPattern<'a> {
    Monotonic(MonotonicSequence),
    Graph(&'a GraphConstraint),
    Distinct(VariableId),
}

impl<'a> ColumnPattern<'a> {
    /// Returns the pattern that `constraint`, one of `constraints`, imposes on the loop `block`.
    fn from_constraint(
        schema: &InputSchema,
        constraint: &'a Constraint,
        constraints: &[&Constraint],
        block: BlockId,
    ) -> Option<Self> {
        match &constraint.kind {
            ConstraintKind::Condition(_) if constraint.block == block => {
                MonotonicSequence::from_constraint(schema, constraint, constraints)
                    .map(Self::Monotonic)
            }
            ConstraintKind::Graph(graph) if constraint.block == block => Some(Self::Graph(graph)),
            ConstraintKind::Distinct { members, scope }
                if members.len() == 1 && *scope == schema.get_parent_block(block) =>
            {
                Some(Self::Distinct(members[0]))
            }
            _ => None,
        }
    }

    /// Returns the variables for which this pattern generates columns, in column order.
    fn get_members(&self) -> &[VariableId] {
        match self {
            Self::Monotonic(sequence) => &sequence.members,
            Self::Graph(graph) => &graph.endpoints,
            Self::Distinct(id) => std::slice::from_ref(id),
        }
    }
}

impl Sampler<'_> {
    /// Proposes a column for each variable that an `active` constraint makes monotonic, distinct or an edge
    /// endpoint over the `iteration_count` iterations of `block`. Words, and columns whose length is still
    /// unknown, are skipped. Returns `None` if a constraint is unsatisfiable or the input would be too
    /// large.
    pub fn propose_columns(
        &mut self,
        choices: &mut Choices,
        block: BlockId,
        iteration_count: usize,
        intervals: &mut [Interval],
        active: &[usize],
    ) -> Option<()> {
        let schema = self.schema;
        let constraints: Vec<&Constraint> =
            active.iter().map(|&index| self.get_constraint(index)).collect();
        // A monotonic sequence or a graph also ensures distinctness, so those take precedence.
        let mut queue = active.to_vec();
        queue.sort_by_key(|&index| {
            matches!(self.get_constraint(index).kind, ConstraintKind::Distinct { .. })
        });
        let mut proposed_ids: Vec<VariableId> = Vec::new();
        for index in queue {
            let constraint = self.get_constraint(index);
            let Some(pattern) =
                ColumnPattern::from_constraint(schema, constraint, &constraints, block)
            else {
                continue;
            };
            let members = pattern.get_members();
            let first_member = members[0];
            let is_word = matches!(schema.variables[first_member].kind, VariableKind::Word { .. });
            if is_word || proposed_ids.contains(&first_member) {
                continue;
            }
            let Some(row_count @ 1..) =
                count_rows(schema, intervals, constraint.block, block, iteration_count)
            else {
                continue;
            };
            // Choices are recorded too, and a column takes up to three for each row.
            if self.element_count as i128 + 3 * row_count > MAX_ITERATIONS as i128 {
                return self.abort_as_too_large();
            }
            let row_count = row_count as usize;

            let mut widened = intervals.to_vec();
            widened[first_member] =
                members.iter().map(|&id| intervals[id]).reduce(Interval::convex_hull)?;
            let domain = self.build_domain(first_member, &widened, active)?;
            let columns = match &pattern {
                ColumnPattern::Monotonic(sequence) => {
                    sample_monotonic_columns(choices, sequence, row_count, &domain)
                }
                ColumnPattern::Graph(graph) => {
                    let low = self.input.evaluate_expr(&graph.first_vertex)?;
                    let high = self.input.evaluate_expr(&graph.last_vertex)?;
                    sample_edge_columns(
                        choices,
                        row_count,
                        Interval { low, high },
                        graph.endpoints,
                        &constraints,
                    )
                }
                ColumnPattern::Distinct(_) => {
                    sample_distinct_column(choices, row_count, &domain).map(|column| vec![column])
                }
            };
            let Some(columns) = columns else { return self.fail_on_constraint(index) };
            self.element_count += 2 * row_count;
            for (&id, column) in members.iter().zip(columns) {
                self.set_proposal(id, column);
            }
            proposed_ids.extend(members);
        }
        Some(())
    }
}

/// Returns the total iteration count of the block `inner` within `iteration_count` iterations of its
/// ancestor `outer`, or `None` if `intervals` do not determine it yet.
fn count_rows(
    schema: &InputSchema,
    intervals: &mut [Interval],
    inner: BlockId,
    outer: BlockId,
    iteration_count: usize,
) -> Option<i128> {
    let propagator = Propagator::new(schema, intervals, schema.get_parent_block(outer));
    let mut row_count = iteration_count as i128;
    for block in schema.block_ancestors_below(inner, outer) {
        row_count =
            row_count.saturating_mul(propagator.estimate_iteration_count(block).as_single_value()?);
    }
    Some(row_count)
}

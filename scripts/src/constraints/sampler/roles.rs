//! Classifies variables by their effect on the input's size, which selects their distribution and
//! their sampling order.

use super::propagation::Propagator;
use crate::constraints::expression::Relation;
use crate::constraints::interval::Interval;
use crate::constraints::ir::{BlockId, Condition, ConstraintKind, VariableId};
use crate::constraints::parsed_input::MAX_ITERATIONS;
use crate::constraints::schema::{InputSchema, VariableKind, ROOT_BLOCK};
use crate::constraints::{Origin, SourcedConstraint};

/// How a variable affects the size of the input.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    /// A count, a length, or an upper bound on one of those or on the elements of an array.
    Size,
    /// The number of test cases that share a limit on a sum, with the fewest that can reach the limit.
    TestCaseCount {
        min_to_reach_limit: i128,
    },
}

/// The result of [`assign_roles`].
pub struct RoleAssignment {
    /// The role of each variable.
    pub roles: Vec<Role>,
    /// Whether the test cases have no limit on a sum and would be far too large without one.
    pub lacks_sum_limit: bool,
}

/// Determines the role of each variable from `constraints` and the variables' initial `intervals`. It also
/// detects test cases that would be far too large because no sum limits them.
pub fn assign_roles(
    schema: &InputSchema,
    constraints: &[SourcedConstraint],
    intervals: &[Interval],
) -> RoleAssignment {
    let sizes = find_size_variables(schema, constraints);
    let mut roles = vec![Role::Value; schema.variables.len()];
    for &id in &sizes {
        roles[id] = Role::Size;
    }
    let Some(test_case_loop) = schema.find_test_case_loop() else {
        return RoleAssignment { roles, lacks_sum_limit: false };
    };
    let mut intervals = intervals.to_vec();
    let propagator = Propagator::new(schema, &mut intervals, ROOT_BLOCK);
    let min_case_count = find_min_case_count(&propagator, constraints, &sizes, test_case_loop);
    let lacks_sum_limit = min_case_count.is_none() && can_be_oversized(&propagator);
    if (min_case_count.is_some() || lacks_sum_limit)
        && let Some(id) =
            schema.get_loop_count(test_case_loop).and_then(|count| count.as_variable_id())
    {
        roles[id] = Role::TestCaseCount { min_to_reach_limit: min_case_count.unwrap_or(1) };
    }
    RoleAssignment { roles, lacks_sum_limit }
}

/// Returns, for each block, the variables to sample: sizes first, and otherwise in program order.
/// Words and loop indices are omitted, since they are derived.
pub fn compute_sampling_order(schema: &InputSchema, roles: &[Role]) -> Vec<Vec<VariableId>> {
    let mut order = vec![Vec::new(); schema.blocks.len()];
    for (id, variable) in schema.variables.iter().enumerate() {
        if !matches!(variable.kind, VariableKind::Word { .. } | VariableKind::Index) {
            order[variable.block].push(id);
        }
    }
    for ids in &mut order {
        ids.sort_by_key(|&id| roles[id] == Role::Value);
    }
    order
}

/// Returns the variables in loop counts and, transitively, those that bound a size or the elements
/// of an array from above.
fn find_size_variables(schema: &InputSchema, constraints: &[SourcedConstraint]) -> Vec<VariableId> {
    let counts = schema.block_ids().filter_map(|block| schema.get_loop_count(block));
    let mut sizes: Vec<VariableId> = counts.flat_map(|count| count.variable_ids()).collect();
    let mut conditions = Vec::new();
    for sourced in constraints {
        if let ConstraintKind::Condition(condition) = &sourced.constraint.kind
            && sourced.origin != Origin::Feasibility
        {
            conditions.push(condition);
        }
    }
    while let Some(id) =
        conditions.iter().find_map(|condition| find_new_size(schema, condition, &sizes))
    {
        sizes.push(id);
    }
    sizes
}

/// Returns a variable, not yet in `sizes`, that `condition` makes equal to a size, or an upper bound
/// on a size or on a more deeply nested variable.
fn find_new_size(
    schema: &InputSchema,
    condition: &Condition,
    sizes: &[VariableId],
) -> Option<VariableId> {
    let (bounded, bound, is_inequality) = match condition {
        Condition::Compare(left, Relation::Equal, right) => (left, right, false),
        _ => condition.as_inequality().map(|(low, _, high)| (low, high, true))?,
    };
    let bounded_ids = bounded.variable_ids();
    let is_size = |id: VariableId| {
        bounded_ids.iter().any(|&bounded_id| {
            let is_deeper = schema.get_variable_depth(bounded_id) > schema.get_variable_depth(id);
            sizes.contains(&bounded_id) || (is_inequality && is_deeper)
        })
    };
    bound
        .collect_variables()
        .into_iter()
        .filter(|reference| reference.subscripts.is_empty())
        .map(|reference| reference.variable)
        .find(|&id| !sizes.contains(&id) && is_size(id))
}

/// Returns the fewest iterations of `test_case_loop` that can reach the limit of an input-wide sum
/// of `sizes`, or `None` if `constraints` have no such sum.
fn find_min_case_count(
    propagator: &Propagator,
    constraints: &[SourcedConstraint],
    sizes: &[VariableId],
    test_case_loop: BlockId,
) -> Option<i128> {
    let case_counts = constraints.iter().filter_map(|SourcedConstraint { constraint, .. }| {
        let ConstraintKind::Sum(sum) = &constraint.kind else { return None };
        if sum.scope != ROOT_BLOCK || !sum.term.variable_ids().iter().any(|id| sizes.contains(id)) {
            return None;
        }
        let max_per_case =
            propagator.estimate_contribution(sum, constraint.block, test_case_loop).high.max(1);
        let limit = propagator.estimate_expr(&sum.limit).high;
        Some((limit + max_per_case - 1) / max_per_case)
    });
    case_counts.min()
}

/// Returns whether the total iteration count of some block can be far above [`MAX_ITERATIONS`].
fn can_be_oversized(propagator: &Propagator) -> bool {
    let schema = propagator.schema;
    schema.block_ids().any(|block| {
        let max_counts = schema
            .block_ancestors(block)
            .map(|ancestor| propagator.estimate_iteration_count(ancestor).high);
        max_counts.fold(1, i128::saturating_mul) > 4 * MAX_ITERATIONS as i128
    })
}

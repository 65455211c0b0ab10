//! Recognizes the forms of unguarded constraints that the sampler treats specially: orderings,
//! disequalities, congruences and monotonic sequences.

use crate::constraints::expression::{Expr, Operator, Relation};
use crate::constraints::ir::{Condition, Constraint, ConstraintKind, IntExpr, VariableId};
use crate::constraints::schema::InputSchema;

/// Variables whose interleaved elements are monotonic over a loop, as in `a_i < a_{i+1}` or
/// `l_i ≤ r_i < l_{i+1}`.
pub struct MonotonicSequence {
    pub members: Vec<VariableId>,
    /// For each member, the minimum difference between its element and the next of the sequence.
    pub min_gaps: Vec<i128>,
    pub is_decreasing: bool,
}

impl MonotonicSequence {
    /// Returns the sequence if `constraint` compares an element with one of the previous iteration.
    /// `constraints` supply the order within one iteration, and distinctness.
    pub fn from_constraint(
        schema: &InputSchema,
        constraint: &Constraint,
        constraints: &[&Constraint],
    ) -> Option<Self> {
        let (low, gap, high) = constraint.as_unguarded_condition()?.as_inequality()?;
        let index = IntExpr::from_variable(schema.get_loop_index(constraint.block)?);
        let previous_subscripts = [index - Expr::Number(1)];
        let as_previous_element = |operand: &IntExpr| {
            let reference = operand.as_variable()?;
            (reference.subscripts == previous_subscripts).then_some(reference.variable)
        };
        if let (Some(previous), Some(current)) = (as_previous_element(low), high.as_variable_id()) {
            if previous == current {
                return Some(Self::from_variable(current, gap, constraints));
            }
            let min_gaps = vec![find_min_gap(constraints, current, previous)?, gap];
            return Some(Self { members: vec![current, previous], min_gaps, is_decreasing: false });
        }
        let current = low.as_variable_id()?;
        if as_previous_element(high)? != current {
            return None;
        }
        Some(Self { is_decreasing: true, ..Self::from_variable(current, gap, constraints) })
    }

    /// Creates an increasing sequence of the variable `id`, with a minimum difference of `gap`, or of
    /// 1 if `constraints` make its elements distinct.
    fn from_variable(id: VariableId, gap: i128, constraints: &[&Constraint]) -> Self {
        let min_gap = gap.max(has_distinct_constraint(constraints, &[id]).into());
        Self { members: vec![id], min_gaps: vec![min_gap], is_decreasing: false }
    }
}

/// Returns whether `constraints` require the tuples of exactly the variables `ids` to be distinct.
pub fn has_distinct_constraint(constraints: &[&Constraint], ids: &[VariableId]) -> bool {
    constraints.iter().any(|constraint| match &constraint.kind {
        ConstraintKind::Distinct { members, .. } => members == ids,
        _ => false,
    })
}

/// Returns 1 if `constraints` state `low < high`, 0 if they state only `low ≤ high`, and `None` if
/// they state neither.
pub fn find_min_gap(
    constraints: &[&Constraint],
    low: VariableId,
    high: VariableId,
) -> Option<i128> {
    constraints
        .iter()
        .filter_map(|constraint| constraint.as_unguarded_condition()?.as_inequality())
        .filter(|(left, _, right)| {
            left.as_variable_id() == Some(low) && right.as_variable_id() == Some(high)
        })
        .map(|(_, gap, _)| gap)
        .max()
}

/// Returns whether `constraints` relate the variables `first` and `second` by `≠`, `<` or `>`.
pub fn are_unequal(constraints: &[&Constraint], first: VariableId, second: VariableId) -> bool {
    constraints.iter().any(|constraint| {
        let Some(Condition::Compare(
            left,
            Relation::NotEqual | Relation::Less | Relation::Greater,
            right,
        )) = constraint.as_unguarded_condition()
        else {
            return false;
        };
        let operands = left.as_variable_id().zip(right.as_variable_id());
        operands == Some((first, second)) || operands == Some((second, first))
    })
}

/// Returns `(modulus, remainder)` if `constraint` is `id % modulus = remainder` with a constant
/// remainder.
pub fn match_congruence(constraint: &Constraint, id: VariableId) -> Option<(&IntExpr, i128)> {
    match constraint.as_unguarded_condition()? {
        Condition::Compare(
            Expr::Binary(Operator::Rem, dividend, modulus),
            Relation::Equal,
            remainder,
        ) if dividend.as_variable_id() == Some(id) => Some((modulus, remainder.as_number()?)),
        _ => None,
    }
}

/// Returns the first constant modulus of a congruence on the variable `id` in `constraints`, or 1 if
/// there is none or it is not positive.
pub fn find_constant_modulus(constraints: &[&Constraint], id: VariableId) -> i128 {
    let modulus = constraints.iter().find_map(|constraint| {
        let (modulus, _) = match_congruence(constraint, id)?;
        modulus.as_number()
    });
    modulus.unwrap_or(1).max(1)
}

//! Finds symbolic bounds of a variable that are invariant in a block of the schema.

use super::model::InputSchema;
use crate::constraints::expression::Expr;
use crate::constraints::ir::{BlockId, Constraint, IntExpr, VariableId};

/// Returns the inclusive `(lower, upper)` bounds that `constraints` state for the variable `id`,
/// using only variables read outside `block`. A bound that contains a variable is preferred to a
/// constant. Returns `None` if either bound is missing.
pub fn find_bounds<'a>(
    schema: &InputSchema,
    constraints: impl Iterator<Item = &'a Constraint>,
    id: VariableId,
    block: BlockId,
) -> Option<(IntExpr, IntExpr)> {
    let mut lower_bounds = Vec::new();
    let mut upper_bounds = Vec::new();
    let inequalities =
        constraints.filter_map(|constraint| constraint.as_unguarded_condition()?.as_inequality());
    for (low, gap, high) in inequalities {
        if high.as_variable_id() == Some(id) && !schema.depends_on_block(low, block) {
            lower_bounds.push(low.clone() + Expr::Number(gap));
        } else if low.as_variable_id() == Some(id) && !schema.depends_on_block(high, block) {
            upper_bounds.push(high.clone() - Expr::Number(gap));
        }
    }
    let lower =
        lower_bounds.into_iter().max_by_key(|bound| bound.as_number().unwrap_or(i128::MAX))?;
    let upper = upper_bounds.into_iter().min_by_key(IntExpr::as_number)?;
    Some((lower, upper))
}

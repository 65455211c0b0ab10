//! Lowers a condition over names to one constraint for each variable in it.
//!
//! Each variable is the anchor (see `scope`) of its own copy, so whichever the sampler generates last
//! has a constraint that it can satisfy.

use super::context::Context;
use super::guards::{lower_guards, Applicability};
use super::scope::Scope;
use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::Expr;
use crate::constraints::ir::{Condition, Constraint, ConstraintKind, VariableId};
use crate::constraints::parse::ast::{Expression, Name, Sentence};
use crate::constraints::resolve::resolve_reference;
use crate::constraints::schema::InputSchema;

/// One occurrence of a variable, with the indices that it has there.
pub struct Anchor {
    pub variable: VariableId,
    indices: Vec<Expression>,
}

/// Lowers `condition`, under the guards of `sentence`, for each of its anchors. Fails only if all of them fail.
pub fn lower_anchored_condition(
    context: &Context,
    condition: &Condition<Name>,
    sentence: &Sentence,
) -> Result<Vec<Constraint>, Cause> {
    let mut constraints = Vec::new();
    let mut has_succeeded = false;
    let mut last_error = None;
    for anchor in collect_anchors(&condition.collect_operands(), context.schema)? {
        match lower_at_anchor(context, condition, sentence, &anchor) {
            Ok(constraint) => {
                has_succeeded = true;
                constraints.extend(constraint);
            }
            Err(cause) => last_error = Some(cause),
        }
    }
    match last_error {
        Some(cause) if !has_succeeded => Err(cause),
        _ => Ok(constraints),
    }
}

/// Lowers `condition` in the scope of `anchor`, guarded by the anchor's fixed indices and by the conditions
/// of `sentence`. Returns `None` if `sentence` is about a query type that never reads the anchor.
fn lower_at_anchor(
    context: &Context,
    condition: &Condition<Name>,
    sentence: &Sentence,
    anchor: &Anchor,
) -> Result<Option<Constraint>, Cause> {
    let mut scope = Scope::new(context.schema, &context.indexing, anchor.variable);
    let mut guards = scope.bind_indices(&anchor.indices)?;
    let kind = ConstraintKind::Condition(scope.lower_condition(condition)?);
    match lower_guards(sentence, &scope)? {
        Applicability::Guarded(sentence_guards) => guards.extend(sentence_guards),
        Applicability::Never => return Ok(None),
    }
    Ok(Some(Constraint { block: scope.get_anchor_block(), guards, kind }))
}

/// Returns each variable that a name in `operands` denotes. An unresolved name may be an index, so it is an
/// error only if no name resolves.
pub fn collect_anchors(
    operands: &[&Expression],
    schema: &InputSchema,
) -> Result<Vec<Anchor>, Cause> {
    let mut anchors = Vec::new();
    let mut first_error = None;
    for (name, has_bars) in operands.iter().flat_map(|operand| collect_occurrences(operand)) {
        match resolve_reference(schema, name, has_bars) {
            Ok(reference) => {
                for &variable in &reference.variables {
                    anchors.push(Anchor { variable, indices: reference.indices.clone() });
                }
            }
            Err(cause) => first_error = first_error.or(Some(cause)),
        }
    }
    match first_error {
        Some(cause) if anchors.is_empty() => Err(cause),
        _ => Ok(anchors),
    }
}

/// Collects each name in `expression` from left to right, with whether it is alone between bars.
fn collect_occurrences(expression: &Expression) -> Vec<(&Name, bool)> {
    match expression {
        Expr::Number(_) => Vec::new(),
        Expr::Variable(name) => vec![(name, false)],
        Expr::Abs(inner) => match inner.as_variable() {
            Some(name) => vec![(name, true)],
            None => collect_occurrences(inner),
        },
        Expr::Binary(_, left, right) => {
            [collect_occurrences(left), collect_occurrences(right)].concat()
        }
    }
}

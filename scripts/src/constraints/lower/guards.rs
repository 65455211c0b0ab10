//! Lowers a sentence's conditions and query types to the guards of one constraint.
//!
//! A guard that always holds is omitted, because the sampler derives bounds only from unguarded
//! constraints. That covers an index range over the entire loop, and a query type that the anchor's
//! `match` arm already implies.

use super::conditions::{build_conjuncts, encode_items};
use super::scope::Scope;
use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::Expr;
use crate::constraints::ir::{Condition, IntExpr, VariableId, VariableRef};
use crate::constraints::parse::ast::Sentence;
use crate::constraints::schema::{BlockKind, InputSchema, VariableKind};
use std::convert::Infallible;
use std::ops::RangeInclusive;

/// The values that are tried as query types, in addition to the literals in the solution.
const COMMON_QUERY_TYPES: RangeInclusive<i128> = -1..=10;

/// The iterations of the anchor's block to which a sentence applies.
pub enum Applicability {
    /// Those in which all these guards hold.
    Guarded(Vec<Condition>),
    /// None, because the sentence is about another query type.
    Never,
}

/// Lowers the conditions and query types of `sentence` to guards in `scope`. It omits a guard that covers
/// the entire loop, uses an index that the anchor lacks, or always holds in the anchor's branch arm.
/// Returns [`Applicability::Never`] if a guard never holds in that arm.
pub fn lower_guards(sentence: &Sentence, scope: &Scope) -> Result<Applicability, Cause> {
    let schema = scope.schema;
    let mut guards = Vec::new();
    for statement in &sentence.conditions {
        for condition in build_conjuncts(statement, schema)? {
            // A condition on an index that the anchor does not have belongs to another constraint.
            let mut names =
                condition.collect_operands().into_iter().flat_map(Expr::collect_variables);
            if names.any(|name| scope.is_unbound_index(name)) {
                continue;
            }
            let guard = scope.lower_condition(&condition)?;
            if !covers_entire_loop(&guard, schema) {
                guards.push(guard);
            }
        }
    }

    let Some(discriminant) = schema.find_query_discriminant(scope.anchor) else {
        return Ok(Applicability::Guarded(guards));
    };
    if !sentence.query_types.is_empty() {
        let values = encode_items(schema, discriminant, &sentence.query_types)?;
        guards.push(Condition::InSet(IntExpr::from_variable(discriminant), values));
    }
    let mut undecided_guards = Vec::new();
    for guard in guards {
        match evaluate_in_arm(&guard, discriminant, scope) {
            Some(true) => {}
            Some(false) => return Ok(Applicability::Never),
            None => undecided_guards.push(guard),
        }
    }
    Ok(Applicability::Guarded(undecided_guards))
}

/// Returns whether `guard` is a bound on a loop index that does not provably exclude the loop's first or
/// last iteration. Any inequality on an index of a triangular array counts as such a bound.
fn covers_entire_loop(guard: &Condition, schema: &InputSchema) -> bool {
    let Some((low, gap, high)) = guard.as_inequality() else { return false };
    let is_loop_index = |id: &VariableId| schema.variables[*id].kind == VariableKind::Index;
    let get_loop_length = |index: VariableId| {
        schema.get_loop_count(schema.variables[index].block).cloned().unwrap_or(Expr::Number(1))
    };
    let indices: Vec<VariableId> = guard.variable_ids().into_iter().filter(is_loop_index).collect();
    // In a triangular array, the text's `j` is not the iteration number of its loop.
    if indices.iter().any(|&index| get_loop_length(index).variable_ids().iter().any(is_loop_index))
    {
        return true;
    }
    let [index] = indices[..] else { return false };

    let slack = high.clone() - low.clone() - Expr::Number(gap);
    let is_violated_at = |iteration: IntExpr| {
        let Ok(slack) = slack.try_map(&|element: &VariableRef, _| {
            let is_index = element.variable == index;
            Ok::<_, Infallible>(if is_index {
                iteration.clone()
            } else {
                Expr::Variable(element.clone())
            })
        });
        slack.as_number().is_some_and(|slack| slack < 0)
    };
    !is_violated_at(Expr::Number(0)) && !is_violated_at(get_loop_length(index) - Expr::Number(1))
}

/// Returns the value of `guard` if it depends only on `discriminant`, and is the same for every query type
/// that reaches the branch arm of the anchor of `scope`. The types tried are the solution's literals and
/// [`COMMON_QUERY_TYPES`].
fn evaluate_in_arm(guard: &Condition, discriminant: VariableId, scope: &Scope) -> Option<bool> {
    let schema = scope.schema;
    if guard.variable_ids().iter().any(|&id| id != discriminant) {
        return None;
    }
    let arm_condition = schema.block_ancestors(scope.get_anchor_block()).find_map(|block| {
        let BlockKind::Arm(condition) = &schema.blocks[block].kind else { return None };
        Some(condition)
    })?;
    let reaches_arm = |&query_type: &i128| {
        arm_condition
            .evaluate_with(&|element| (element.variable == discriminant).then_some(query_type))
            != Some(false)
    };
    let literals =
        encode_items(schema, discriminant, &schema.variables[discriminant].compared_literals);
    let query_types = literals.ok()?.into_iter().chain(COMMON_QUERY_TYPES).filter(reaches_arm);
    let mut results = query_types.map(|query_type| guard.evaluate_with(&|_| Some(query_type)));
    let first = results.next()??;
    results.all(|result| result == Some(first)).then_some(first)
}

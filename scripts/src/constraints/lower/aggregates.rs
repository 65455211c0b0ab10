//! Lowers the constraints on all the iterations of a loop: sums, counts, distinctness and permutations.
//!
//! Each has a *scope*: the block in each of whose iterations the aggregate is computed separately.

use super::anchors::collect_anchors;
use super::conditions::encode_items;
use super::context::Context;
use super::scope::Scope;
use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::{Expr, Operator, Relation};
use crate::constraints::ir::{Constraint, ConstraintKind, IntExpr, SumConstraint, VariableId};
use crate::constraints::parse::ast::{Count, Expression, Name};
use crate::constraints::resolve::{resolve_reference, resolve_variable};
use crate::constraints::schema::{InputSchema, VariableKind, ROOT_BLOCK};
use std::collections::HashSet;

/// Lowers `sum summand relation limit`. A constant upper limit applies to the entire input, and any other
/// limit to each array or test case, or to the block that reads it. If the summand's name denotes several
/// variables, each gets an equal share of an upper limit; any other relation is then an error.
pub fn lower_sum(
    context: &Context,
    summand: &Expression,
    relation: Relation,
    limit: &Expression,
) -> Result<Vec<Constraint>, Cause> {
    let schema = context.schema;
    let is_upper_limit = matches!(relation, Relation::LessOrEqual | Relation::Less);
    let is_indexed =
        summand.collect_variables().iter().any(|name| name.is_sequence || name.has_subscripts());
    let lower_at = |anchor: VariableId| -> Result<Constraint, Cause> {
        let (term, limit) =
            Scope::new(schema, &context.indexing, anchor).lower_operands(summand, limit)?;
        let deepest_in_limit =
            limit.variable_ids().into_iter().max_by_key(|&id| schema.get_variable_depth(id));
        let scope = match deepest_in_limit {
            // A constant upper limit applies to the entire input. If it was meant for each test case, the
            // generated inputs are still valid.
            None if is_upper_limit => ROOT_BLOCK,
            _ if is_indexed => get_block_outside_loops(schema, anchor, 1),
            None => get_test_case_block(schema, anchor),
            Some(id) => schema.variables[id].block,
        };
        let kind = ConstraintKind::Sum(SumConstraint { term, scope, relation, limit });
        Ok(Constraint { block: schema.variables[anchor].block, guards: Vec::new(), kind })
    };

    let mut constraints = Vec::new();
    let mut first_error = None;
    for anchor in collect_anchors(&[summand], schema)? {
        match lower_at(anchor.variable) {
            Ok(constraint) => constraints.push(constraint),
            Err(cause) => first_error = first_error.or(Some(cause)),
        }
    }
    constraints.dedup();
    match (constraints.len(), first_error) {
        (0, Some(cause)) => return Err(cause),
        (0 | 1, _) => {}
        _ if !is_upper_limit => return Err(Cause::SumOfSeveralVariables),
        (share_count, _) => {
            for constraint in &mut constraints {
                if let ConstraintKind::Sum(sum) = &mut constraint.kind {
                    sum.limit = sum.limit.clone() / Expr::Number(share_count as i128);
                }
            }
        }
    }
    Ok(constraints)
}

/// Lowers `count` to a sum of indicators over `element`, which is its sequence or that string's characters.
/// The count is per test case, or per iteration of a deeper block that reads the limit. Fails for `≠`.
pub fn lower_count(context: &Context, count: &Count, element: &Name) -> Result<Constraint, Cause> {
    let schema = context.schema;
    let variable = resolve_variable(schema, element)?;
    if count.relation == Relation::NotEqual {
        return Err(Cause::UnequalCount);
    }
    let mut term = Expr::Number(0);
    for value in encode_items(schema, variable, &count.items)? {
        term = term
            + Expr::new_binary(
                Operator::Indicator,
                IntExpr::from_variable(variable),
                Expr::Number(value),
            );
    }
    let limit = Scope::new(schema, &context.indexing, variable).lower_expression(&count.limit)?;
    let limit_blocks = limit.variable_ids().into_iter().map(|id| schema.variables[id].block);
    let scope = limit_blocks.fold(get_test_case_block(schema, variable), usize::max);
    let kind = ConstraintKind::Sum(SumConstraint { term, scope, relation: count.relation, limit });
    Ok(Constraint { block: schema.variables[variable].block, guards: Vec::new(), kind })
}

/// Lowers `distinct names` over the `loop_count` innermost loops, by default the array's own dimensions.
/// Outside any loop, it applies to the characters of one string, or pairwise to several scalars. Fails for
/// a single scalar, or for names that are read in different blocks.
pub fn lower_distinct(
    schema: &InputSchema,
    names: &[Name],
    loop_count: Option<usize>,
) -> Result<Vec<Constraint>, Cause> {
    let mut constraints = Vec::new();
    for mut members in resolve_tuples(schema, names)? {
        if schema.get_loops_within_test_case(members[0]).is_empty() {
            if members.len() > 1 {
                constraints.extend(build_pairwise_inequalities(schema, &members));
                continue;
            }
            if let VariableKind::Word { letter, .. } = schema.variables[members[0]].kind {
                members = vec![letter];
            }
        }
        let first = &schema.variables[members[0]];
        if schema.get_enclosing_loops(members[0]).is_empty() {
            return Err(Cause::NotAnArray { name: first.name.clone() });
        }
        let scope =
            get_block_outside_loops(schema, members[0], loop_count.unwrap_or(first.array_depth));
        let kind = ConstraintKind::Distinct { members, scope };
        constraints.push(Constraint { block: first.block, guards: Vec::new(), kind });
    }
    Ok(constraints)
}

/// Builds the constraint `x ≠ y` for each pair of `variables`.
fn build_pairwise_inequalities(schema: &InputSchema, variables: &[VariableId]) -> Vec<Constraint> {
    let mut constraints = Vec::new();
    for (index, &first) in variables.iter().enumerate() {
        for &second in &variables[index + 1..] {
            constraints.push(Constraint::from_comparison(
                schema.variables[first].block,
                IntExpr::from_variable(first),
                Relation::NotEqual,
                IntExpr::from_variable(second),
            ));
        }
    }
    constraints
}

/// Lowers `permutation name` to distinctness and a range. The values start at 1, unless an existing
/// constraint gives them the lower bound 0. Fails unless `name` is a numeric array.
pub fn lower_permutation(context: &Context, name: &Name) -> Result<Vec<Constraint>, Cause> {
    let schema = context.schema;
    let mut constraints = lower_distinct(schema, std::slice::from_ref(name), Some(1))?;
    let variables: Vec<VariableId> =
        constraints.iter().flat_map(Constraint::variable_ids).collect();
    for id in variables {
        let variable = &schema.variables[id];
        let length = schema.get_loop_count(variable.block).filter(|_| !variable.is_text());
        let length = length.ok_or(Cause::NotAnIntegerArray)?;
        let is_zero_based = context
            .constraints()
            .filter_map(|constraint| constraint.as_unguarded_condition()?.as_inequality())
            .any(|(low, gap, high)| {
                high.as_variable_id() == Some(id) && low.as_number() == Some(-gap)
            });
        let minimum = Expr::Number(if is_zero_based { 0 } else { 1 });
        let maximum = length.clone() + minimum.clone() - Expr::Number(1);
        let element = IntExpr::from_variable(id);
        for (low, high) in [(minimum, element.clone()), (element, maximum)] {
            constraints.push(Constraint::from_comparison(
                variable.block,
                low,
                Relation::LessOrEqual,
                high,
            ));
        }
    }
    Ok(constraints)
}

/// Resolves `names` to tuples of variables that are read in one block: those in the first such block, and
/// those outside any loop. The name of an array of tuples, as in `distinct xy`, denotes all its fields.
pub fn resolve_tuples(schema: &InputSchema, names: &[Name]) -> Result<Vec<Vec<VariableId>>, Cause> {
    let mut candidates: Vec<Vec<VariableId>> = Vec::new();
    for name in names {
        candidates.push(resolve_reference(schema, name, false)?.variables);
    }
    if candidates.len() == 1 && are_fields_of_one_tuple(schema, &candidates[0]) {
        return Ok(candidates);
    }
    let get_block = |id: VariableId| schema.variables[id].block;
    let complete_tuple = |&first: &VariableId| -> Option<Vec<VariableId>> {
        let find_nearest = |variables: &Vec<VariableId>| {
            let in_same_block =
                variables.iter().copied().filter(|&id| get_block(id) == get_block(first));
            in_same_block.min_by_key(|id| id.abs_diff(first))
        };
        candidates.iter().map(find_nearest).collect()
    };
    let mut tuples: Vec<Vec<VariableId>> =
        candidates[0].iter().filter_map(complete_tuple).collect();
    let first_block = get_block(tuples.first().ok_or(Cause::DifferentLoops)?[0]);
    tuples.retain(|tuple| {
        get_block(tuple[0]) == first_block || schema.get_loops_within_test_case(tuple[0]).is_empty()
    });
    Ok(tuples)
}

/// Returns whether `variables` are different tuple fields that are read in the same block.
fn are_fields_of_one_tuple(schema: &InputSchema, variables: &[VariableId]) -> bool {
    let block = schema.variables[variables[0]].block;
    let mut seen_fields = HashSet::new();
    variables.iter().map(|&id| &schema.variables[id]).all(|variable| {
        variable.block == block
            && variable.tuple_field.as_ref().is_some_and(|field| seen_fields.insert(field))
    })
}

/// Returns the block that contains the `loop_count` innermost loops around `variable`. The count is
/// clamped to between 1 and the number of loops.
fn get_block_outside_loops(schema: &InputSchema, variable: VariableId, loop_count: usize) -> usize {
    let loops = schema.get_enclosing_loops(variable);
    let outermost = loops.iter().take(loop_count.max(1)).next_back();
    outermost.map_or(ROOT_BLOCK, |&block| schema.get_parent_block(block))
}

/// Returns the test-case loop if `variable` is read in a loop within a test case, and otherwise the root block.
fn get_test_case_block(schema: &InputSchema, variable: VariableId) -> usize {
    match schema.find_test_case_loop() {
        Some(block) if !schema.get_loops_within_test_case(variable).is_empty() => block,
        _ => ROOT_BLOCK,
    }
}

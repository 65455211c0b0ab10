//! Reports to the user how the constraints were interpreted: the range and the constraints of each
//! variable, and the integer types that are too narrow for their range.

use super::interval::Interval;
use super::ir::{ConstraintKind, VariableId};
use super::parsed_input::format_decimal;
use super::sampler::SamplingPlan;
use super::schema::{InputSchema, VariableKind};
use super::{InputSpec, Origin, SourcedConstraint};

/// Formats one line for each variable that the solution reads: its name and type, its range in
/// `plan`, and the constraints that the range does not express.
pub fn format_summary(spec: &InputSpec, plan: &SamplingPlan) -> String {
    let schema = &spec.schema;
    let format_heading = |id: VariableId| {
        let variable = &schema.variables[id];
        format!("{}: {}", variable.format_name(), variable.type_name)
    };
    let ids: Vec<VariableId> =
        schema.variable_ids().filter(|&id| schema.variables[id].is_read()).collect();
    let width = ids.iter().map(|&id| format_heading(id).chars().count()).max().unwrap_or(0);
    let mut summary = String::new();
    for id in ids {
        let mut entries = Vec::new();
        if plan.allowed_values[id].is_none() {
            entries.push(format_range(schema, plan, id));
        }
        for sourced in &spec.constraints {
            if find_summary_variable(schema, sourced) == Some(id)
                && !entries.contains(&sourced.text)
            {
                entries.push(sourced.text.clone());
            }
        }
        summary += &format!("{:width$}  {}\n", format_heading(id), entries.join("; "));
    }
    summary
}

/// Formats the range of the variable `id`, or of its length if it is a word, as in `1 ≤ n ≤ 9`.
fn format_range(schema: &InputSchema, plan: &SamplingPlan, id: VariableId) -> String {
    let numeric_id = match schema.variables[id].kind {
        VariableKind::Word { length, .. } => length,
        _ => id,
    };
    let variable = &schema.variables[numeric_id];
    let format_bound = |bound: i128| match variable.kind {
        VariableKind::Decimal => format_decimal(bound),
        _ => bound.to_string(),
    };
    let Interval { low, high } = plan.intervals[numeric_id];
    let name = variable.format_name();
    if low == high {
        format!("{name} = {}", format_bound(low))
    } else {
        format!("{} ≤ {name} ≤ {}", format_bound(low), format_bound(high))
    }
}

/// Returns the variable whose summary line lists `sourced`: the most deeply nested one, and of those the
/// last. Returns `None` if the constraint is implied or a range already expresses it. The length and the
/// letters of a word are listed under the word.
fn find_summary_variable(schema: &InputSchema, sourced: &SourcedConstraint) -> Option<VariableId> {
    let constraint = &sourced.constraint;
    let ids = match &constraint.kind {
        ConstraintKind::Sum(sum) => sum.term.variable_ids(),
        _ => constraint.variable_ids(),
    };
    // An inequality with one variable occurrence has a constant on its other side.
    let is_constant_bound = ids.len() == 1
        && constraint
            .as_unguarded_condition()
            .is_some_and(|condition| condition.as_inequality().is_some());
    if sourced.origin == Origin::Implied || (is_constant_bound && sourced.origin != Origin::Assumed)
    {
        return None;
    }
    let innermost = ids
        .into_iter()
        .filter(|&id| schema.variables[id].kind != VariableKind::Index)
        .max_by_key(|&id| (schema.get_variable_depth(id), id))?;
    Some(schema.find_owning_word(innermost).unwrap_or(innermost))
}

/// Returns a message for each integer variable whose type cannot represent its range in `plan`.
pub fn find_narrow_types(spec: &InputSpec, plan: &SamplingPlan) -> Vec<String> {
    let mut messages = Vec::new();
    for (variable, interval) in spec.schema.variables.iter().zip(&plan.intervals) {
        let VariableKind::Integer(type_range) = variable.kind else { continue };
        let bounds = [interval.high, interval.low];
        if let Some(bound) = bounds.into_iter().find(|&bound| !type_range.contains(bound)) {
            messages.push(format!(
                "{}: `{}` can be {bound}, which `{}` cannot hold",
                variable.location,
                variable.format_name(),
                variable.type_name
            ));
        }
    }
    messages
}

//! The analysis that runs once before any input is sampled: it finds each variable's widest interval
//! and its role, and rejects constraints that are contradictory or leave a variable unbounded.

use super::feasibility::derive_feasibility_bounds;
use super::propagation::{Propagator, SumProgress};
use super::roles::{assign_roles, compute_sampling_order, Role, RoleAssignment};
use crate::constraints::expression::{Relation, INFINITY};
use crate::constraints::interval::Interval;
use crate::constraints::ir::{Condition, ConstraintKind, VariableId, VariableRef};
use crate::constraints::schema::{InputSchema, VariableKind, ROOT_BLOCK};
use crate::constraints::{InputSpec, SourcedConstraint};
use anyhow::{anyhow, bail, Result};

/// Propagation is repeated because a bound may depend on a loop index, whose interval depends on a
/// count, which may depend on another index.
const PROPAGATION_PASSES: usize = 4;

/// The precomputed data for sampling inputs from one [`InputSpec`].
pub struct SamplingPlan {
    /// The constraints of the spec, followed by their feasibility bounds.
    pub constraints: Vec<SourcedConstraint>,
    /// The widest interval of each variable.
    pub intervals: Vec<Interval>,
    /// For each variable that is restricted to a set, the sorted values of the set.
    pub allowed_values: Vec<Option<Vec<i128>>>,
    pub(super) roles: Vec<Role>,
    /// For each block, its variables in the order in which they are sampled.
    pub(super) sampling_order: Vec<Vec<VariableId>>,
    /// Whether the test cases together would be too large, which suggests a missing limit on a sum.
    pub lacks_sum_limit: bool,
}

impl SamplingPlan {
    /// Analyzes `spec`. Fails if its constraints are contradictory or leave a variable unbounded.
    pub fn new(spec: &InputSpec) -> Result<Self> {
        let schema = &spec.schema;
        let allowed_values: Vec<Option<Vec<i128>>> =
            schema.variable_ids().map(|id| find_allowed_values(&spec.constraints, id)).collect();
        let mut constraints = spec.constraints.clone();
        constraints.extend(derive_feasibility_bounds(schema, &spec.constraints, &allowed_values));

        let mut intervals: Vec<Interval> = schema
            .variable_ids()
            .map(|id| get_initial_interval(spec, &allowed_values, id))
            .collect();
        for _ in 0..PROPAGATION_PASSES {
            propagate_globally(schema, &constraints, &mut intervals)
                .map_err(|index| build_contradiction_error(&spec.file_name, &constraints, index))?;
            for id in schema.variable_ids() {
                intervals[id] = fill_missing_bounds(schema, &constraints, &intervals, id);
            }
        }
        for id in schema.variable_ids() {
            check_bounded(spec, &allowed_values, id, intervals[id])?;
        }

        let RoleAssignment { roles, lacks_sum_limit } =
            assign_roles(schema, &constraints, &intervals);
        let sampling_order = compute_sampling_order(schema, &roles);
        Ok(Self { constraints, intervals, allowed_values, roles, sampling_order, lacks_sum_limit })
    }
}

/// Returns the sorted set of values for the variable `id`: the intersection of its unguarded sets or, if it
/// has only guarded sets, their union with the constants that it is equated to. Returns `None` if no
/// constraint gives it a set.
fn find_allowed_values(constraints: &[SourcedConstraint], id: VariableId) -> Option<Vec<i128>> {
    let mut intersection: Option<Vec<i128>> = None;
    let mut union = Vec::new();
    let mut has_guarded_set = false;
    for SourcedConstraint { constraint, .. } in constraints {
        let ConstraintKind::Condition(condition) = &constraint.kind else { continue };
        match condition {
            Condition::InSet(operand, values) if operand.as_variable_id() == Some(id) => {
                if !constraint.guards.is_empty() {
                    has_guarded_set = true;
                    union.extend(values);
                } else if let Some(common) = &mut intersection {
                    common.retain(|value| values.contains(value));
                } else {
                    intersection = Some(values.clone());
                }
            }
            Condition::Compare(left, Relation::Equal, right)
                if left.as_variable_id() == Some(id) =>
            {
                union.extend(right.as_number());
            }
            _ => {}
        }
    }
    if intersection.is_some() || !has_guarded_set {
        return intersection;
    }
    union.sort_unstable();
    union.dedup();
    Some(union)
}

/// Returns whether the variable `id` is the length or the letters of a word that has a set of allowed
/// values. Such a word is picked from the set as a unit.
fn is_part_of_enumerated_word(
    schema: &InputSchema,
    allowed_values: &[Option<Vec<i128>>],
    id: VariableId,
) -> bool {
    schema.find_owning_word(id).is_some_and(|word| allowed_values[word].is_some())
}

/// Returns the interval of the variable `id` before propagation, from its set or its kind.
fn get_initial_interval(
    spec: &InputSpec,
    allowed_values: &[Option<Vec<i128>>],
    id: VariableId,
) -> Interval {
    if let Some(values @ [low, ..]) = allowed_values[id].as_deref() {
        return Interval { low: *low, high: values[values.len() - 1] };
    }
    let is_enumerated = is_part_of_enumerated_word(&spec.schema, allowed_values, id);
    match spec.schema.variables[id].kind {
        VariableKind::Length if is_enumerated => {
            let max_length = spec.words.iter().map(String::len).max().unwrap_or(1);
            Interval { low: 1, high: max_length as i128 }
        }
        VariableKind::Letter if is_enumerated => {
            Interval { low: 0, high: u32::from(char::MAX).into() }
        }
        VariableKind::Length => Interval::at_least(1),
        VariableKind::Index | VariableKind::Count => Interval::at_least(0),
        _ => Interval::UNBOUNDED,
    }
}

/// Narrows `intervals` by all `constraints`, and bounds each loop index by its count. Fails if the
/// constraints conflict, or if the conditions of one block do, even if that block could be empty. The error
/// is the index of an unsatisfiable constraint.
fn propagate_globally(
    schema: &InputSchema,
    constraints: &[SourcedConstraint],
    intervals: &mut [Interval],
) -> Result<(), usize> {
    let entries = constraints
        .iter()
        .enumerate()
        .map(|(index, sourced)| (index, &sourced.constraint, SumProgress::ZERO));
    let mut propagator = Propagator::new(schema, intervals, ROOT_BLOCK);
    propagator.propagate_constraints(entries.clone())?;
    for block in schema.block_ids() {
        // Sampling tolerates a block whose conditions conflict, by leaving it empty. Here it is an error.
        let block_conditions = entries.clone().filter(|(_, constraint, _)| {
            constraint.block == block && matches!(constraint.kind, ConstraintKind::Condition(_))
        });
        let mut trial_intervals = propagator.intervals.to_vec();
        Propagator::new(schema, &mut trial_intervals, block)
            .propagate_constraints(block_conditions)?;
        if let Some(index) = schema.get_loop_index(block) {
            let max_count = propagator.estimate_iteration_count(block).high;
            propagator.intervals[index] = Interval { low: 0, high: (max_count - 1).max(0) };
        }
    }
    Ok(())
}

/// Builds the error for the unsatisfiable constraint at `index`. It lists the lines of `file_name`
/// that constrain the same variables.
fn build_contradiction_error(
    file_name: &str,
    constraints: &[SourcedConstraint],
    index: usize,
) -> anyhow::Error {
    let failed = &constraints[index];
    let ids = failed.constraint.variable_ids();
    let mut related_lines: Vec<usize> = constraints
        .iter()
        .filter(|sourced| sourced.constraint.variable_ids().iter().any(|id| ids.contains(id)))
        .filter_map(|sourced| sourced.origin.line_number())
        .collect();
    related_lines.sort_unstable();
    related_lines.dedup();
    let line = failed.origin.line_number().or(related_lines.last().copied()).unwrap_or(1);
    let related_lines: Vec<String> = related_lines.iter().map(usize::to_string).collect();
    anyhow!(
        "{file_name}:{line}: the constraints contradict each other: `{}` cannot hold; see lines {}",
        failed.text,
        related_lines.join(", ")
    )
}

/// Returns the interval of the variable `id` with each infinite endpoint replaced by the loosest bound
/// that any condition of its block gives, ignoring guards. This covers a variable that is bounded only
/// for some query types, or only by an element of an array.
fn fill_missing_bounds(
    schema: &InputSchema,
    constraints: &[SourcedConstraint],
    intervals: &[Interval],
    id: VariableId,
) -> Interval {
    let block = schema.variables[id].block;
    let get_element = |reference: &VariableRef| Some(intervals[reference.variable]);
    let mut candidates = Vec::new();
    for SourcedConstraint { constraint, .. } in constraints {
        if constraint.block == block
            && let ConstraintKind::Condition(condition) = &constraint.kind
        {
            let mut trial_intervals = intervals.to_vec();
            let mut propagator = Propagator::new(schema, &mut trial_intervals, block)
                .with_element_lookup(&get_element);
            if propagator.assume_condition(condition).is_some() {
                candidates.push(trial_intervals[id]);
            }
        }
    }
    let Interval { mut low, mut high } = intervals[id];
    if low == -INFINITY {
        let lower_bounds = candidates.iter().map(|candidate| candidate.low);
        low = lower_bounds.filter(|&bound| bound > -INFINITY).min().unwrap_or(low);
    }
    if high == INFINITY {
        let upper_bounds = candidates.iter().map(|candidate| candidate.high);
        high = upper_bounds.filter(|&bound| bound < INFINITY).max().unwrap_or(high);
    }
    Interval { low, high }
}

/// Checks that the variable `id` has a finite `interval` or, if it is a character, an alphabet. The error
/// suggests a line to add to the constraints file. A word and a loop index always pass, because they are
/// derived from other variables.
fn check_bounded(
    spec: &InputSpec,
    allowed_values: &[Option<Vec<i128>>],
    id: VariableId,
    interval: Interval,
) -> Result<()> {
    let schema = &spec.schema;
    let variable = &schema.variables[id];
    let name = variable.format_name();
    let Interval { low, high } = interval;
    let has_alphabet =
        allowed_values[id].is_some() || is_part_of_enumerated_word(schema, allowed_values, id);
    let (missing, suggestion) = match variable.kind {
        VariableKind::Word { .. } | VariableKind::Index => return Ok(()),
        VariableKind::Char | VariableKind::Letter if !has_alphabet => {
            ("alphabet", format!("{name} in a-z"))
        }
        _ if low > -INFINITY && high < INFINITY => return Ok(()),
        _ if !variable.compared_literals.is_empty()
            && !schema.get_enclosing_loops(id).is_empty() =>
        {
            ("bounds", format!("{name} in {{{}, …}}", variable.compared_literals.join(", ")))
        }
        _ if high < INFINITY => ("lower bound", format!("1 <= {name} <= {high}")),
        VariableKind::Length | VariableKind::Count => {
            ("upper bound", format!("1 <= {name} <= 100000"))
        }
        _ if low > -INFINITY => ("upper bound", format!("{low} <= {name} <= 100000")),
        _ => ("bounds", format!("1 <= {name} <= 100000")),
    };
    let location = &variable.location;
    let file_name = &spec.file_name;
    if !variable.name.is_empty() {
        bail!("{location}: `{name}` has no {missing}; add a line such as `{suggestion}` to {file_name}");
    }
    if let Some((tuple_name, _)) = &variable.tuple_field
        && !tuple_name.is_empty()
    {
        bail!("{location}: `{name}` has no {missing}; name the fields, with a line such as `{tuple_name}: u, v` in {file_name}");
    }
    bail!("{location}: an unnamed variable has no {missing}; give it a name, such as `_n`")
}

//! Reports trees and permutations that the statement may guarantee outside its constraints section.
//! It adds no constraint.

use super::context::{are_satisfied_by_samples, Context};
use super::graphs::find_edge_list;
use super::inference::iterate_sample_values;
use super::statements::lower_statement;
use crate::constraints::diagnostics::{Cause, Diagnosis, Evidence, Topic};
use crate::constraints::ir::{Constraint, ConstraintKind, GraphKind, VariableId};
use crate::constraints::parse::ast::{Name, Sentence, Statement};
use crate::constraints::parsed_input::ParsedInput;
use crate::constraints::schema::VariableKind;

/// With fewer elements in all the samples together, an array may be a permutation by chance.
const MIN_PERMUTATION_ELEMENTS: usize = 5;

/// A structure that the constraints allow and do not require.
struct Hypothesis {
    variables: Vec<VariableId>,
    statement: Statement,
    topic: Topic,
    /// The line of notation that would state it.
    text: String,
}

/// Reports `sentence` as not parsed if it mentions parents, and its first array has neither a graph
/// constraint nor one that uses a loop index, as `p_i < i` does. The parents could then form a cycle.
pub fn report_unbounded_parents(context: &mut Context, sentence: &Sentence) {
    if !sentence.hints.mentions_parents {
        return;
    }
    let schema = context.schema;
    let mut mentioned = context.find_mentioned_variables(sentence).into_iter();
    let Some(parents) = mentioned.find(|&id| !schema.get_loops_within_test_case(id).is_empty())
    else {
        return;
    };
    let prevents_cycles = |constraint: &Constraint| {
        let variables = constraint.variable_ids();
        let uses_index =
            variables.iter().any(|&id| schema.variables[id].kind == VariableKind::Index);
        variables.contains(&parents)
            && (uses_index || matches!(constraint.kind, ConstraintKind::Graph(_)))
    };
    if !context.constraints().any(prevents_cycles) {
        let cause = Cause::PossibleParentCycle { name: schema.variables[parents].name.clone() };
        context.report_sentence(sentence, Diagnosis { topic: Topic::Unsupported, cause });
    }
}

/// Reports as a possible guarantee that the first edge list is a tree, or that an array is a permutation,
/// if that holds in all of `samples` and no constraint requires it. An array needs at least
/// [`MIN_PERMUTATION_ELEMENTS`] sample values.
pub fn report_common_structure(context: &mut Context, samples: &mut [ParsedInput]) {
    if samples.is_empty() {
        return;
    }
    let mut hypotheses = Vec::from_iter(find_tree_hypothesis(context));
    for id in context.schema.variable_ids() {
        if iterate_sample_values(samples, id).count() >= MIN_PERMUTATION_ELEMENTS {
            hypotheses.extend(find_permutation_hypothesis(context, id));
        }
    }
    for Hypothesis { variables, statement, topic, text } in hypotheses {
        let is_required = context.constraints().any(|constraint| match &constraint.kind {
            ConstraintKind::Graph(graph) => {
                graph.kind.is_connected && graph.endpoints[0] == variables[0]
            }
            ConstraintKind::Distinct { members, .. } => *members == variables,
            _ => false,
        });
        if !is_required
            && let Ok(constraints) = lower_statement(context, &statement, &Sentence::default())
            && are_satisfied_by_samples(&constraints, samples)
        {
            let diagnosis = Diagnosis { topic, cause: Cause::PossibleGuarantee };
            context.report_evidence(
                Evidence::CommonStructure { constraint: text },
                variables,
                diagnosis,
            );
        }
    }
}

/// Returns the hypothesis that the first edge list is a tree, if there is an edge list.
fn find_tree_hypothesis(context: &Context) -> Option<Hypothesis> {
    let endpoints = find_edge_list(context)?;
    let [from_name, to_name] = endpoints.map(|id| context.schema.variables[id].format_name());
    let kind = GraphKind { is_tree: true, is_connected: true, ..GraphKind::default() };
    Some(Hypothesis {
        variables: endpoints.to_vec(),
        statement: Statement::Graph { kind, endpoints: Vec::new() },
        topic: Topic::Graph,
        text: format!("tree {from_name}, {to_name}"),
    })
}

/// Returns the hypothesis that the variable `id` is a permutation, if it is a one-dimensional integer array
/// whose upper bound is its own length.
fn find_permutation_hypothesis(context: &Context, id: VariableId) -> Option<Hypothesis> {
    let schema = context.schema;
    let variable = &schema.variables[id];
    let is_bounded_by_length = |constraint: &Constraint| {
        let inequality =
            constraint.as_unguarded_condition().and_then(|condition| condition.as_inequality());
        inequality.is_some_and(|(low, _, high)| {
            low.as_variable_id() == Some(id)
                && schema.get_loop_count(constraint.block) == Some(high)
        })
    };
    let is_integer_array =
        variable.array_depth == 1 && matches!(variable.kind, VariableKind::Integer(_));
    if !is_integer_array || !context.constraints().any(is_bounded_by_length) {
        return None;
    }
    let name = variable.format_name();
    Some(Hypothesis {
        variables: vec![id],
        statement: Statement::Permutation(Name::new(&name)),
        topic: Topic::Distinct,
        text: format!("permutation {name}"),
    })
}

//! Removes the `not parsed` reports that the user has resolved, and prepares the rest for display.
//!
//! A report is resolved by an `ignore` line that quotes it, or *covered* by a typed constraint that has its
//! topic and shares a variable with it.

use super::context::Context;
use crate::constraints::diagnostics::{Topic, UnparsedConstraint};
use crate::constraints::expression::{Expr, Operator, Relation};
use crate::constraints::ir::{Condition, Constraint, ConstraintKind, VariableId};
use crate::constraints::parse::ast::{Sentence, Statement};
use crate::constraints::schema::{InputSchema, VariableKind};
use crate::constraints::spec::Origin;

/// The length of a suggested `ignore` pattern, in words.
const IGNORE_PATTERN_WORDS: usize = 5;
/// How many starting words are tried for that pattern.
const MAX_IGNORE_PATTERN_CANDIDATES: usize = 20;

/// Removes the reports in `context` that `sentences` resolve, sorts the rest by line with observations
/// last, and chooses an `ignore` pattern for each.
pub fn finalize_unparsed(context: &mut Context, sentences: &[Sentence]) {
    let mut reports = std::mem::take(&mut context.output.unparsed);
    reports.retain(|report| {
        !is_ignored(report, sentences)
            && !sentences.iter().any(|sentence| is_covered_by(context, report, sentence))
    });
    reports.sort_by_key(|report| report.evidence.span().map_or(usize::MAX, |span| span.line));
    for report in &mut reports {
        report.ignore_pattern =
            find_unique_excerpt(&report.evidence.to_string(), sentences).replace('`', "");
    }
    context.output.unparsed = reports;
}

/// Returns whether an `ignore` statement in `sentences` matches `report`.
fn is_ignored(report: &UnparsedConstraint, sentences: &[Sentence]) -> bool {
    sentences.iter().flat_map(|sentence| &sentence.statements).any(|statement| {
        matches!(statement, Statement::Ignore(pattern) if report.evidence.matches_ignore_pattern(pattern))
    })
}

/// Returns whether `sentence` is a typed line that replaces `report`: it produced a constraint with the
/// report's topic, and shares a variable with it unless either has none. For a formula or a range, the line
/// must also come after the reported sentence.
fn is_covered_by(context: &Context, report: &UnparsedConstraint, sentence: &Sentence) -> bool {
    if !sentence.is_typed {
        return false;
    }
    let topic = report.diagnosis.topic;
    // These topics match almost any line, so only a line after the sentence counts as the user's response.
    let precedes_line = report.evidence.span().is_some_and(|span| span.line < sentence.span.line);
    if matches!(topic, Topic::Formula | Topic::Range) && !precedes_line {
        return false;
    }
    let subjects = collect_subjects(report, context.schema);
    let shares_subject = subjects.is_empty()
        || sentence.names.is_empty()
        || context.find_mentioned_variables(sentence).iter().any(|id| subjects.contains(id));
    let is_conditional = !sentence.conditions.is_empty();
    shares_subject
        && context.output.constraints.iter().any(|sourced| {
            sourced.origin == Origin::Line(sentence.span.line)
                && matches_topic(&sourced.constraint, topic, is_conditional, context.schema)
        })
}

/// Returns the variables that `report` is about. For a topic that applies only to arrays it omits scalars:
/// "No two of the n numbers are equal" mentions `n`, but is about the numbers.
fn collect_subjects(report: &UnparsedConstraint, schema: &InputSchema) -> Vec<VariableId> {
    let applies_to_scalars = matches!(
        report.diagnosis.topic,
        Topic::Sum | Topic::Formula | Topic::Range | Topic::Divisibility | Topic::Alphabet
    );
    let mut subjects = report.variables.clone();
    subjects.retain(|&id| applies_to_scalars || !schema.get_loops_within_test_case(id).is_empty());
    subjects
}

/// Returns whether `constraint` is of the kind that `topic` names. `is_conditional` is true if its line
/// starts with `if`.
fn matches_topic(
    constraint: &Constraint,
    topic: Topic,
    is_conditional: bool,
    schema: &InputSchema,
) -> bool {
    match &constraint.kind {
        ConstraintKind::Sum(_) => matches!(topic, Topic::Sum | Topic::Count | Topic::Formula),
        ConstraintKind::Graph(_) => {
            matches!(topic, Topic::Graph | Topic::Distinct | Topic::Formula)
        }
        ConstraintKind::Distinct { .. } => matches!(topic, Topic::Distinct | Topic::Formula),
        ConstraintKind::Condition(condition) => {
            let is_guarded = is_conditional || !constraint.guards.is_empty();
            condition_matches_topic(condition, topic, is_guarded, schema)
        }
    }
}

/// Returns whether `condition` is of the kind that `topic` names. An unguarded bound on one variable does
/// not count as a general formula.
fn condition_matches_topic(
    condition: &Condition,
    topic: Topic,
    is_guarded: bool,
    schema: &InputSchema,
) -> bool {
    let subexpressions =
        || condition.collect_operands().into_iter().flat_map(Expr::collect_subexpressions);
    let refers_to_other_element = subexpressions()
        .filter_map(Expr::as_variable)
        .any(|element| !element.subscripts.is_empty());
    let variables = condition.variable_ids();
    let is_simple_bound = condition.as_inequality().is_some() && variables.len() == 1;
    match topic {
        Topic::Range => true,
        Topic::Formula => {
            // A length is often typed only because the sampler requires one.
            let has_length =
                variables.iter().any(|&id| schema.variables[id].kind == VariableKind::Length);
            !has_length && (!is_simple_bound || is_guarded)
        }
        Topic::Alphabet => {
            matches!(condition, Condition::InSet(..))
                || is_simple_bound && schema.variables[variables[0]].is_read()
        }
        Topic::Divisibility => {
            matches!(condition, Condition::Prime(_))
                || subexpressions()
                    .any(|expression| matches!(expression, Expr::Binary(Operator::Rem, ..)))
        }
        Topic::Order => refers_to_other_element,
        Topic::Distinct => {
            refers_to_other_element
                || matches!(
                    condition,
                    Condition::Compare(_, Relation::NotEqual, _) | Condition::Any(_)
                )
        }
        Topic::Sum | Topic::Count | Topic::Graph | Topic::Unsupported => false,
    }
}

/// Returns the first few consecutive words of `text` that no other of `sentences` contains, or all of `text`
/// if there are none.
fn find_unique_excerpt(text: &str, sentences: &[Sentence]) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    words
        .windows(words.len().min(IGNORE_PATTERN_WORDS))
        .take(MAX_IGNORE_PATTERN_CANDIDATES)
        .map(|window| window.join(" "))
        .find(|excerpt| {
            sentences.iter().all(|other| other.text == text || !other.text.contains(excerpt))
        })
        .unwrap_or_else(|| text.to_owned())
}

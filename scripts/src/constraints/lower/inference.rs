//! Infers from the solution and the samples what constraint sections usually omit: the query types, a
//! string's length and alphabet, and a decimal's precision.
//!
//! An inferred constraint has `Origin::Assumed`, so it guides the sampler and never invalidates an input.
//! Where the samples may be unrepresentative, the inference is also reported as not parsed.

use super::conditions::encode_items;
use super::context::Context;
use super::display::{format_alphabet, format_list};
use super::numerals::build_precision_constraint;
use crate::constraints::diagnostics::{Cause, Diagnosis, Evidence, Topic};
use crate::constraints::expression::{Expr, Relation};
use crate::constraints::ir::{
    Condition, Constraint, ConstraintKind, IntExpr, VariableId, DECIMAL_DIGITS,
};
use crate::constraints::parse::ast::{Sentence, Statement};
use crate::constraints::parsed_input::{decode_char, ParsedInput};
use crate::constraints::resolve::find_variables;
use crate::constraints::schema::VariableKind;
use crate::constraints::spec::{Origin, SourcedConstraint};
use crate::constraints::validator::validate_constraint;
use std::collections::BTreeSet;

/// The precision of a decimal for which neither the text nor a sample gives one.
const DEFAULT_DECIMAL_DIGITS: u32 = 6;

/// Adds assumed constraints, from `samples` and the solution, for the query types, string lengths,
/// alphabets and decimal precisions that `sentences` leave unspecified. An inferred alphabet and an unseen
/// query type are also reported as not parsed.
pub fn infer_missing_constraints(
    context: &mut Context,
    sentences: &[Sentence],
    samples: &mut [ParsedInput],
) {
    let schema = context.schema;
    for id in schema.variable_ids() {
        infer_query_types(context, id, samples);
        match schema.variables[id].kind {
            VariableKind::Word { length, letter } if !has_set_constraint(context, id) => {
                infer_length(context, length, samples);
                infer_alphabet(context, letter, samples);
            }
            VariableKind::Char => infer_alphabet(context, id, samples),
            VariableKind::Decimal => infer_precision(context, id, sentences, samples),
            _ => {}
        }
    }
}

/// Reports that the schema is incomplete if any of `samples` has data that the solution does not read.
pub fn report_trailing_input(context: &mut Context, samples: &[ParsedInput]) {
    if samples.iter().any(|sample| sample.observations.has_trailing_input) {
        let diagnosis = Diagnosis { topic: Topic::Formula, cause: Cause::UnreadInput };
        context.report_evidence(Evidence::TrailingInput, Vec::new(), diagnosis);
    }
}

/// Iterates over every value that the variable `id` has in `samples`.
pub fn iterate_sample_values(
    samples: &[ParsedInput],
    id: VariableId,
) -> impl Iterator<Item = i128> {
    samples.iter().flat_map(move |sample| sample.columns[id].iter().copied())
}

/// Restricts the variable `id`, if it is an unconstrained query type, to the values that the solution
/// compares it with or a sample contains. If none of those reaches a default arm, it reports that, and for
/// a numeric type also allows the maximum plus 1.
fn infer_query_types(context: &mut Context, id: VariableId, samples: &[ParsedInput]) {
    let schema = context.schema;
    let variable = &schema.variables[id];
    let has_alphabet = matches!(variable.kind, VariableKind::Word { letter, .. } if has_set_constraint(context, letter));
    if variable.compared_literals.is_empty()
        || schema.get_enclosing_loops(id).is_empty()
        || has_condition(context, id)
        || has_alphabet
    {
        return;
    }
    let mut known_types: BTreeSet<&String> = variable.compared_literals.iter().collect();
    let literal_count = known_types.len();
    for (discriminant, word) in
        samples.iter().flat_map(|sample| &sample.observations.discriminant_words)
    {
        if *discriminant == id {
            known_types.insert(word);
        }
    }
    let mut query_types: Vec<String> = known_types.into_iter().cloned().collect();

    let name = variable.format_name();
    if variable.has_default_arm && query_types.len() == literal_count {
        let maximum =
            query_types.iter().filter_map(|query_type| query_type.parse::<i64>().ok()).max();
        if let Some(maximum) = maximum
            && !variable.is_text()
        {
            query_types.push(maximum.saturating_add(1).to_string());
        }
        let evidence = Evidence::UnseenQueryType { discriminant: name.clone() };
        report_missing_set(
            context,
            evidence,
            id,
            format!("{name} in {}", format_list(&query_types)),
        );
    }
    if let Ok(values) = encode_items(schema, id, &query_types) {
        let text =
            format!("{name} in {}, from the solution and the samples", format_list(&query_types));
        assume_membership(context, id, values, text);
        context.output.words.extend(query_types);
    }
}

/// Equates a string's `length` variable with an earlier integer, or with 1, if every sample agrees and no
/// equation constrains it yet.
fn infer_length(context: &mut Context, length: VariableId, samples: &mut [ParsedInput]) {
    let schema = context.schema;
    let has_equation = context.constraints().any(|constraint| {
        matches!(
            constraint.as_unguarded_condition(),
            Some(Condition::Compare(_, Relation::Equal, _))
        ) && constraint.variable_ids().contains(&length)
    });
    if samples.is_empty() || has_equation {
        return;
    }
    let variable = &schema.variables[length];
    for candidate in collect_length_candidates(context, length) {
        let candidate_text = match candidate.as_variable_id() {
            Some(id) => schema.variables[id].format_name(),
            None => "1".to_owned(),
        };
        let constraint = Constraint::from_comparison(
            variable.block,
            IntExpr::from_variable(length),
            Relation::Equal,
            candidate,
        );
        if samples.iter_mut().all(|sample| validate_constraint(&constraint, sample).is_ok()) {
            let text = format!("{} = {candidate_text}, from the samples", variable.format_name());
            assume_constraint(context, constraint, text);
            return;
        }
    }
}

/// Returns the possible values of the `length` variable, most probable first: the integers that are read
/// before it, nearest first. Loop counts and the constant 1 come last, and only if it has no bounds.
fn collect_length_candidates(context: &Context, length: VariableId) -> Vec<IntExpr> {
    let schema = context.schema;
    let is_visible_integer = |&id: &VariableId| {
        matches!(schema.variables[id].kind, VariableKind::Integer(_))
            && schema.is_within(schema.variables[length].block, schema.variables[id].block)
    };
    let is_in_loop_count = |id: &VariableId| {
        (0..schema.blocks.len()).any(|block| {
            schema.get_loop_count(block).is_some_and(|count| count.variable_ids().contains(id))
        })
    };
    let (loop_counts, other_integers): (Vec<VariableId>, Vec<VariableId>) =
        (0..length).rev().filter(is_visible_integer).partition(is_in_loop_count);

    let mut candidates: Vec<IntExpr> =
        other_integers.into_iter().map(IntExpr::from_variable).collect();
    if !has_condition(context, length) {
        for id in loop_counts {
            let is_test_count =
                schema.find_test_case_loop().is_some() && schema.get_variable_depth(id) == 1;
            if !is_test_count {
                candidates.push(IntExpr::from_variable(id));
            }
        }
        candidates.push(Expr::Number(1));
    }
    candidates
}

/// Restricts the character variable `letter`, if it has no alphabet, to the characters in `samples`, and
/// reports that.
fn infer_alphabet(context: &mut Context, letter: VariableId, samples: &[ParsedInput]) {
    let codes: BTreeSet<i128> = iterate_sample_values(samples, letter).collect();
    if codes.is_empty() || has_set_constraint(context, letter) {
        return;
    }
    let name = context.schema.variables[letter].format_name();
    let example =
        format!("{name} in {}", format_alphabet(codes.iter().copied().map(decode_char).collect()));
    assume_membership(
        context,
        letter,
        codes.into_iter().collect(),
        format!("{example}, from the samples"),
    );
    let owner = context.schema.find_owning_word(letter).unwrap_or(letter);
    report_missing_set(context, Evidence::UnspecifiedAlphabet { variable: name }, owner, example);
}

/// Limits the decimal variable `id` to the precision in `samples`, unless a `digits` statement covers it;
/// integer coordinates are often read as `f64`. Without sample values, the precision is 0 if a sentence
/// mentions integers, and otherwise [`DEFAULT_DECIMAL_DIGITS`].
fn infer_precision(
    context: &mut Context,
    id: VariableId,
    sentences: &[Sentence],
    samples: &[ParsedInput],
) {
    let schema = context.schema;
    let is_stated = sentences.iter().flat_map(|sentence| &sentence.statements).any(|statement| {
        matches!(statement, Statement::Digits { name, .. } if find_variables(schema, name).contains(&id))
    });
    if is_stated {
        return;
    }
    let digit_count = match iterate_sample_values(samples, id).map(count_fraction_digits).max() {
        Some(digit_count) => digit_count,
        None if sentences.iter().any(|sentence| sentence.hints.mentions_integers) => 0,
        None => DEFAULT_DECIMAL_DIGITS,
    };
    let text = format!("digits {} {digit_count}", schema.variables[id].format_name());
    assume_constraint(context, build_precision_constraint(schema, id, digit_count), text);
}

/// Returns the number of significant digits after the point in `scaled_value`, a fixed-point decimal.
fn count_fraction_digits(scaled_value: i128) -> u32 {
    (0..DECIMAL_DIGITS)
        .find(|digit_count| scaled_value % 10_i128.pow(DECIMAL_DIGITS - digit_count) == 0)
        .unwrap_or(DECIMAL_DIGITS)
}

/// Returns whether a constraint restricts the variable `id` to a set of values.
fn has_set_constraint(context: &Context, id: VariableId) -> bool {
    context.constraints().any(|constraint| match &constraint.kind {
        ConstraintKind::Condition(Condition::InSet(operand, _)) => {
            operand.as_variable_id() == Some(id)
        }
        _ => false,
    })
}

/// Returns whether a constraint other than an aggregate refers to the variable `id`.
fn has_condition(context: &Context, id: VariableId) -> bool {
    context.constraints().any(|constraint| {
        matches!(constraint.kind, ConstraintKind::Condition(_))
            && constraint.variable_ids().contains(&id)
    })
}

/// Adds `constraint` as an assumption, with `text` for the summary.
fn assume_constraint(context: &mut Context, constraint: Constraint, text: String) {
    context.add_constraints(vec![SourcedConstraint { constraint, origin: Origin::Assumed, text }]);
}

/// Adds the assumption that the variable `id` is one of the sorted `values`.
fn assume_membership(context: &mut Context, id: VariableId, values: Vec<i128>, text: String) {
    let block = context.schema.variables[id].block;
    let kind = ConstraintKind::Condition(Condition::InSet(IntExpr::from_variable(id), values));
    assume_constraint(context, Constraint { block, guards: Vec::new(), kind }, text);
}

/// Reports `evidence` that the values of the variable `id` are unspecified, and suggests the line `example`.
fn report_missing_set(context: &mut Context, evidence: Evidence, id: VariableId, example: String) {
    let diagnosis =
        Diagnosis { topic: Topic::Alphabet, cause: Cause::MissingConstraint { example } };
    context.report_evidence(evidence, vec![id], diagnosis);
}

//! Decides what each formula in a sentence means, from the words around it.
//!
//! In "If t = 1, then 1 ≤ x_i ≤ n (1 ≤ i ≤ q)", the first and last formulas are conditions and the second
//! is asserted. In "Rows with n = 0 are empty" the formula is neither, and remains in the residue.

use super::draft::{Draft, CONSUMED};
use super::patterns::PATTERNS;
use super::placeholders::{FragmentNode, PLACEHOLDER};
use crate::constraints::diagnostics::{Cause, Diagnosis, Topic};
use crate::constraints::expression::Relation;
use crate::constraints::parse::ast::{Chain, Name, Statement, Term};
use crate::constraints::resolve::find_variables;
use crate::constraints::schema::InputSchema;
use std::rc::Rc;

/// Moves each formula of `draft` that is a condition or an assertion from its residue to its sentence.
/// Formulas that "or" joins become one disjunction. An ambiguous one sets the sentence's diagnosis instead,
/// and any other formula sets `has_unasserted_formula`.
pub fn consume_formulas(draft: &mut Draft, schema: &InputSchema) {
    let line = Rc::clone(&draft.line);
    let text = draft.residue.clone();
    let condition_range = PATTERNS.condition.find(&text).map_or(0..0, |found| found.range());
    let main_clause = [&text[..condition_range.start], &text[condition_range.end..]].concat();
    let is_hedged =
        PATTERNS.hedge.is_match(&main_clause) && !PATTERNS.query_type.is_match(&main_clause);

    let mut previous_end = None;
    for placeholder in PLACEHOLDER.find_iter(&text) {
        let fragment = line.find_fragments(placeholder.as_str()).next();
        let Some(FragmentNode::Formula(formula)) = fragment.map(|fragment| &fragment.node) else {
            continue;
        };
        let chain = &formula.node;
        if is_index_enumeration(chain, &text[placeholder.end()..]) {
            continue;
        }
        let before = &text[..placeholder.start()];
        let conjunction = previous_end.map_or("", |end| &before[end..]);
        let is_alternative = matches!(conjunction.trim_matches([' ', ',']), "or" | "または");
        let is_asserted = (!is_hedged || is_in_unhedged_parentheses(before))
            && (is_range(chain) || is_alternative || PATTERNS.assertion_prefix.is_match(before));

        let sentence = &mut draft.sentence;
        let destination = if condition_range.contains(&placeholder.start())
            || is_index_range(chain, &sentence.names, schema)
        {
            &mut sentence.conditions
        } else if is_asserted {
            &mut sentence.statements
        } else {
            draft.has_unasserted_formula = true;
            continue;
        };
        let statement = Statement::Chain(chain.clone());
        if let Some(ambiguity) = &formula.ambiguity {
            let topic = if is_range(chain) { Topic::Range } else { Topic::Formula };
            sentence.diagnosis =
                Some(Diagnosis { topic, cause: Cause::Ambiguous(ambiguity.clone()) });
        } else if is_alternative && let Some(previous) = destination.pop() {
            destination.push(Statement::Or(vec![previous, statement]));
            draft.residue =
                draft.residue.replacen(&format!("{CONSUMED}{conjunction}"), CONSUMED, 1);
        } else {
            destination.push(statement);
        }
        sentence.notes.extend(formula.notes.iter().cloned());
        draft.residue = draft.residue.replacen(placeholder.as_str(), CONSUMED, 1);
        previous_end = Some(placeholder.end());
    }
}

/// Returns whether `chain` has at least three terms and no `=`, as `1 ≤ n ≤ 9` does.
fn is_range(chain: &Chain) -> bool {
    chain.terms.len() > 2 && !chain.relations.contains(&Relation::Equal)
}

/// Returns whether `chain` and the text `after` it form `i = 1, 2, …, n`, which means every `i`.
fn is_index_enumeration(chain: &Chain, after: &str) -> bool {
    chain.relations == [Relation::Equal] && after.replacen(' ', "", 1).starts_with(",«")
}

/// Returns whether the text `before` a formula ends inside parentheses that contain no hedge, such as "if".
fn is_in_unhedged_parentheses(before: &str) -> bool {
    before.rfind('(').is_some_and(|open_index| {
        let content = &before[open_index..];
        !content.contains(')') && !PATTERNS.hedge.is_match(content)
    })
}

/// Returns whether `chain` only bounds indices, as `1 ≤ i ≤ n` does. An index is a lowercase name in a
/// subscript of one of `sentence_names`, or an `i` or `j` that `schema` lacks.
fn is_index_range(chain: &Chain, sentence_names: &[Name], schema: &InputSchema) -> bool {
    let subscript_names: Vec<&Name> = sentence_names
        .iter()
        .flat_map(|name| &name.subscripts)
        .filter_map(|subscript| subscript.index.as_ref())
        .flat_map(|index| index.collect_variables())
        .filter(|name| !name.has_subscripts())
        .collect();
    let is_index = |name: &Name| {
        let is_in_subscript = subscript_names.iter().any(|used| used.identifier == name.identifier);
        let is_conventional =
            name.is_conventional_index() && find_variables(schema, name).is_empty();
        !name.has_subscripts()
            && name.identifier.chars().all(char::is_lowercase)
            && (is_in_subscript || is_conventional)
    };
    let bounded_terms = match &chain.terms[..] {
        [_, middle @ .., _] if !middle.is_empty() => middle,
        terms => &terms[..1],
    };
    let bounded: Vec<_> = bounded_terms.iter().flat_map(Term::expressions).collect();
    !bounded.is_empty()
        && bounded.iter().all(|expression| expression.as_variable().is_some_and(is_index))
}

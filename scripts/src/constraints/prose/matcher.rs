//! Applies the rules of `patterns.toml` to a sentence, in order.
//!
//! A match is consumed only if the sentence asserts it, and its statements can be built and are well
//! typed. Otherwise its words remain for later rules, and finally for `residue`.

use super::draft::{Draft, CONSUMED};
use super::instantiate::{instantiate_template, Instance};
use super::patterns::{Rule, PATTERNS};
use super::subjects::SubjectResolver;
use super::templates::Template;
use crate::constraints::expression::Relation;
use crate::constraints::parse::ast::{Name, Statement, Term};
use crate::constraints::resolve::is_text_name;
use crate::constraints::schema::InputSchema;
use regex_lite::Captures;

/// Moves every phrase that a rule matches from the residue of `draft` to its sentence, as statements. A
/// phrase remains if the sentence does not assert it or its statements cannot be built, and a rule without
/// a template only removes its phrase.
pub fn consume_phrases(draft: &mut Draft, subjects: &SubjectResolver) {
    for rule in &PATTERNS.rules {
        let text = draft.residue.clone();
        let residue = rule.regex.replace_all(&text, |captures: &Captures| {
            if apply_rule(rule, captures, draft, subjects) {
                format_replacement(captures)
            } else {
                captures[0].to_owned()
            }
        });
        draft.residue = residue.into_owned();
    }
}

/// Collects the names that any rule would constrain in `draft`. It changes nothing and considers no other
/// sentence, so it can run before aliases are inferred.
pub fn collect_captured_names(draft: &Draft, schema: &InputSchema) -> Vec<Name> {
    let subjects = SubjectResolver { schema, earlier_sentences: &[] };
    let mut names = Vec::new();
    for rule in &PATTERNS.rules {
        let Some(template) = &rule.means else { continue };
        for captures in rule.regex.captures_iter(&draft.residue) {
            if is_asserted(rule, &captures, draft)
                && let Some(instance) =
                    instantiate_well_typed(template, &captures, draft, &subjects)
            {
                names
                    .extend(instance.statements.iter().flat_map(Statement::collect_names).cloned());
            }
        }
    }
    names
}

/// Adds the statements of `rule` for the match `captures` to `draft`. Returns whether the match is
/// consumed. It is not if the sentence does not assert it, or if the rule's `means` template gives no
/// well-typed statements. A `suggests` template adds tentative statements.
fn apply_rule(
    rule: &Rule,
    captures: &Captures,
    draft: &mut Draft,
    subjects: &SubjectResolver,
) -> bool {
    let is_harmless = rule.means.is_none() && rule.suggests.is_none();
    if !is_harmless && !is_asserted(rule, captures, draft) {
        return false;
    }
    if let Some(template) = &rule.means {
        let instance = instantiate_well_typed(template, captures, draft, subjects);
        let Some(Instance { statements, notes }) = instance else { return false };
        draft.sentence.statements.extend(statements);
        draft.sentence.notes.extend(notes);
    }
    if let Some(template) = &rule.suggests
        && let Some(instance) = instantiate_template(template, captures, draft, subjects)
    {
        draft.sentence.tentative_statements.extend(instance.statements);
    }
    true
}

/// Returns whether the sentence asserts the match `captures` of `rule`. It does not after "if" or "not",
/// unless the sentence has a parsed condition, or if the captured name is not the grammatical subject, as
/// in "the xor of a_i is even".
fn is_asserted(rule: &Rule, captures: &Captures, draft: &Draft) -> bool {
    let before = &draft.residue[..get_match_start(captures)];
    let is_hypothetical =
        draft.sentence.conditions.is_empty() && PATTERNS.hypothetical_prefix.is_match(before);
    let captures_object = rule.starts_with_subject
        && captures[0].starts_with('‹')
        && PATTERNS.object_prefix.is_match(before)
        && !PATTERNS.distributive_prefix.is_match(before);
    !is_hypothetical && !captures_object
}

/// Calls [`instantiate_template`], and returns `None` unless every statement is well typed.
fn instantiate_well_typed(
    template: &Template,
    captures: &Captures,
    draft: &Draft,
    subjects: &SubjectResolver,
) -> Option<Instance> {
    instantiate_template(template, captures, draft, subjects).filter(|instance| {
        instance.statements.iter().all(|statement| is_well_typed(statement, subjects.schema))
    })
}

/// Returns false if `statement` gives a numeric variable a set of non-integers, or compares text by
/// anything other than a single `≠`; every other statement passes. For example, it rejects the `|t| = s`
/// that a length rule derives from "the length of s".
fn is_well_typed(statement: &Statement, schema: &InputSchema) -> bool {
    match statement {
        Statement::InSet { name, items } => {
            is_text_name(schema, name) || items.iter().all(|item| item.parse::<i64>().is_ok())
        }
        Statement::Chain(chain) if chain.relations != [Relation::NotEqual] => !chain
            .terms
            .iter()
            .flat_map(Term::expressions)
            .filter_map(|expression| expression.as_variable())
            .any(|name| is_text_name(schema, name)),
        _ => true,
    }
}

/// Returns the text that replaces a consumed match: its group `keep`, preceded by the [`CONSUMED`] marker
/// unless that group starts the match.
fn format_replacement(captures: &Captures) -> String {
    match captures.name("keep") {
        Some(kept) if kept.start() == get_match_start(captures) => kept.as_str().to_owned(),
        Some(kept) => format!("{CONSUMED} {}", kept.as_str()),
        None => format!("{CONSUMED} "),
    }
}

/// Returns the byte offset at which the match `captures` starts.
fn get_match_start(captures: &Captures) -> usize {
    captures.get(0).map_or(0, |found| found.start())
}

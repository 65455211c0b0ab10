//! Formats constraints for the summary and for messages. The text is never parsed again.

use crate::constraints::expression::Expr;
use crate::constraints::ir::{Condition, Constraint};
use crate::constraints::parse::ast::{Chain, Name, Sentence, Statement};
use crate::constraints::parsed_input::decode_char;
use crate::constraints::resolve::is_text_name;
use crate::constraints::schema::InputSchema;

/// Formats the conditions and query types of `sentence` as `if …: `. Returns an empty string if it has none,
/// or if none of its `constraints` needed a guard.
pub fn format_guard_prefix(sentence: &Sentence, constraints: &[Constraint]) -> String {
    let mut conditions: Vec<String> = sentence.conditions.iter().map(format_guard).collect();
    if !sentence.query_types.is_empty() {
        conditions.push(format!("of type {}", sentence.query_types.join(" or ")));
    }
    if conditions.is_empty() || constraints.iter().all(|constraint| constraint.guards.is_empty()) {
        return String::new();
    }
    format!("if {}: ", conditions.join(" and "))
}

/// Formats one condition of a sentence. Anything other than a chain or a set is abbreviated to `…`.
fn format_guard(statement: &Statement) -> String {
    match statement {
        Statement::Chain(chain) => format_chain(chain),
        Statement::InSet { name, items } => format!("{name} in {}", format_list(items)),
        _ => "…".to_owned(),
    }
}

/// Formats the terms of `chain` with its relations between them.
fn format_chain(chain: &Chain) -> String {
    let mut text = String::new();
    for (index, term) in chain.terms.iter().enumerate() {
        let expressions: Vec<String> = term.expressions().iter().map(Expr::to_string).collect();
        text += &expressions.join(", ");
        if let Some(relation) = chain.relations.get(index) {
            text += &format!(" {} ", relation.as_symbol());
        }
    }
    text
}

/// Formats `condition`. A constant that is compared with text is printed as a character. The values of a
/// set are abbreviated to `…`.
pub fn format_condition(condition: &Condition<Name>, schema: &InputSchema) -> String {
    let format_each = |conditions: &[Condition<Name>]| -> Vec<String> {
        conditions.iter().map(|condition| format_condition(condition, schema)).collect()
    };
    match condition {
        Condition::Compare(Expr::Variable(name), relation, Expr::Number(code))
            if is_text_name(schema, name) =>
        {
            format!("{name} {} {}", relation.as_symbol(), decode_char(*code))
        }
        Condition::Compare(left, relation, right) => {
            format!("{left} {} {right}", relation.as_symbol())
        }
        Condition::InSet(operand, _) => format!("{operand} in …"),
        Condition::Prime(operand) => format!("prime {operand}"),
        Condition::All(conjuncts) => format_each(conjuncts).join(" and "),
        Condition::Any(alternatives) => format_each(alternatives).join(" or "),
    }
}

/// Formats `items` as an alphabet if `is_text` and each is one character, and otherwise as a list.
pub fn format_set(items: &[String], is_text: bool) -> String {
    if is_text && items.iter().all(|item| item.chars().count() == 1) {
        format_alphabet(items.iter().flat_map(|item| item.chars()).collect())
    } else {
        format_list(items)
    }
}

/// Formats `items` in braces, as in `{add, remove}`.
pub fn format_list(items: &[String]) -> String {
    format!("{{{}}}", items.join(", "))
}

/// Formats `characters` in sorted order, with each run of four or more letters or digits as a range: `#.a-z`.
pub fn format_alphabet(mut characters: Vec<char>) -> String {
    characters.sort_unstable();
    characters.dedup();
    let are_consecutive = |&first: &char, &second: &char| {
        first.is_alphanumeric()
            && second.is_alphanumeric()
            && u32::from(second) == u32::from(first) + 1
    };
    let mut text = String::new();
    for run in characters.chunk_by(are_consecutive) {
        match run {
            [first, _, _, .., last] => text += &format!("{first}-{last}"),
            _ => text.extend(run),
        }
    }
    text
}

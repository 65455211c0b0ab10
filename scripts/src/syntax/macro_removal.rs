//! Decides whether tokens can be removed from the macro definitions and invocations around them.

use super::{Cursor, Tokens};
use std::ops::Range;

/// Whether every macro around the token indices `removed` still works without those tokens.
///
/// Nothing can be removed from a matcher, or from an invocation's arguments, which might then
/// match no rule. A repetition, `$(…)*`, must keep at least one metavariable that repeats.
pub fn is_removable_from_macro(tokens: &Tokens, removed: &Range<usize>) -> bool {
    let first = tokens.cursor_at(removed.start);
    let outermost_definition =
        first.enclosing_groups().filter(|open| open.nth_previous(3).text() == "macro_rules").last();
    let keeps_repeating_metavariable = |repetition: Cursor| {
        let Some(definition) = outermost_definition else { return false };
        repetition
            .iter_group()
            .filter(|token| !removed.contains(&token.index()) && token.text() == "$")
            .any(|dollar| is_repeating_metavariable(definition, dollar.next().text()))
    };
    first.enclosing_groups().all(|open| {
        let is_matcher = open.next_sibling().text() == "=>";
        let is_arguments = open.nth_previous(2).as_macro_call().is_some();
        !is_matcher && !is_arguments && (!is_repetition(open) || keeps_repeating_metavariable(open))
    })
}

/// Whether a matcher in the macro body that `definition` opens declares `$name` inside a
/// repetition.
fn is_repeating_metavariable(definition: Cursor, name: &str) -> bool {
    definition.iter_group().any(|token| {
        token.starts_with(&["$", name, ":"]) && token.enclosing_groups().any(is_repetition)
    })
}

/// Whether the delimiter `open` starts a macro repetition, `$(…)`.
fn is_repetition(open: Cursor) -> bool {
    open.previous().text() == "$"
}

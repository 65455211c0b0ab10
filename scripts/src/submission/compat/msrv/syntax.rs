//! Finds language features that were stabilized after Rust 1.70 and that suit a contest.
//!
//! The input is the bundle's tokens; the output is one `FeatureUse` per match, whatever the judge's
//! version. Invariant: each pattern has an example in `tests.rs`.

use super::FeatureUse;
use crate::syntax::tokens::TokenKind;
use crate::syntax::{Cursor, Tokens};
use std::iter;

/// Returns every use of a listed language feature in `tokens`, in source order.
pub fn find_feature_uses<'a>(tokens: &'a Tokens<'a>) -> impl Iterator<Item = FeatureUse> {
    tokens.iter().filter_map(|token| {
        let (description, minor) = match_feature(tokens, token)?;
        let offset = token.byte_range().start;
        Some(FeatureUse { offset, description: description.to_owned(), since_minor: Some(minor) })
    })
}

/// Returns the description and the minor version of the feature that `token` belongs to, if any.
fn match_feature(tokens: &Tokens, token: Cursor) -> Option<(&'static str, u32)> {
    let previous = token.previous().text();
    let next = token.next().text();
    // A macro may have rules for both an old and a new form, as the snippets do.
    let is_in_macro_rules = || is_inside_macro(token, "macro_rules");
    Some(match token.text() {
        "self" if previous == "::" && token.enclosing_use().is_some() => {
            ("an import that ends in `::self`", 97)
        }
        "let" if matches!(previous, "if" | "&") && is_match_guard(token) => {
            ("an `if let` guard", 95)
        }
        "_" if previous == ";" && next == "]" => ("`_` as an array's length", 89),
        "let" if previous == "&" => ("a chain of `let`s", 88),
        "async" if next == "|" || token.next().starts_with(&["move", "|"]) => {
            ("an async closure", 85)
        }
        "raw" if previous == "&" && matches!(next, "const" | "mut") => ("`&raw`", 82),
        "use" if next == "<" => ("`use<…>`", 82),
        "unsafe" if token.is_preceded_by(&["#", "["]) => ("`#[unsafe(…)]`", 82),
        "unsafe" if token.next().starts_with(&["extern", "_", "{"]) && !is_in_macro_rules() => {
            ("`unsafe extern`", 82)
        }
        "expect" if is_attribute_name(token) && next == "(" => ("`#[expect]`", 81),
        "." if is_exclusive_range_pattern(token) && !is_in_macro_rules() => {
            ("a pattern `a..b`", 80)
        }
        "const" if next == "fn" && has_mut_parameter(tokens, token) && !is_in_macro_rules() => {
            ("`&mut` in a `const fn`", 83)
        }
        "size_of" | "size_of_val" | "align_of" if is_prelude_function(tokens, token) => {
            ("this name without `std::mem::`", 80)
        }
        "const" if next == "{" && !is_inside_macro(token, "thread_local") => ("`const { … }`", 79),
        "Item" if is_iterator_argument(token) && next == ":" => ("a bound on `Item`", 79),
        text if token.kind() == Some(TokenKind::Literal) && text.starts_with('c') => {
            ("a C string", 77)
        }
        _ => return None,
    })
}

/// Whether `token` is inside `macro_name! { … }` or `macro_name! identifier { … }`.
fn is_inside_macro(token: Cursor, macro_name: &str) -> bool {
    token.enclosing_groups().any(|open| {
        open.is_preceded_by(&[macro_name, "!"]) || open.is_preceded_by(&[macro_name, "!", "_"])
    })
}

/// Whether `token` directly follows the `#[` or `#![` of an attribute.
fn is_attribute_name(token: Cursor) -> bool {
    token.is_preceded_by(&["#", "["]) || token.is_preceded_by(&["!", "["])
}

/// Whether `token` is the first generic argument of a trait whose name ends in `Iterator`.
fn is_iterator_argument(token: Cursor) -> bool {
    token.previous().text() == "<" && token.nth_previous(2).text().ends_with("Iterator")
}

/// Whether the condition that contains `let_keyword` ends at an arm's `=>`, and not at a block.
fn is_match_guard(let_keyword: Cursor) -> bool {
    let mut cursor = let_keyword.skip_past("=");
    while !cursor.is_group_end() && !matches!(cursor.text(), "{" | "=>") {
        cursor = cursor.next_sibling();
    }
    cursor.text() == "=>"
}

/// Whether `first_dot` starts the `..` of a pattern `a..b` in a `match` or in `matches!`.
/// In any other macro, `a..b =>` may be an expression.
fn is_exclusive_range_pattern(first_dot: Cursor) -> bool {
    let is_bound =
        |token: Cursor| matches!(token.kind(), Some(TokenKind::Literal | TokenKind::Ident));
    let mut upper_bound = first_dot.nth_next(2);
    if upper_bound.text() == "-" {
        upper_bound = upper_bound.next();
    }
    if first_dot.next().text() != "." || !is_bound(upper_bound) || upper_bound.text() == "if" {
        return false;
    }
    let Some(open) = first_dot.enclosing_group() else { return false };
    if open.is_preceded_by(&["matches", "!"]) {
        let pattern_start = open.next().skip_past(",");
        let pattern_end = pattern_start.skip_past("if");
        return (pattern_start.index()..pattern_end.index()).contains(&first_dot.index());
    }
    let is_pattern_token =
        |token: Cursor| is_bound(token) || matches!(token.text(), "::" | "|" | "-" | "." | "=");
    let mut pattern_end = upper_bound;
    while pattern_end.text() != "if" && is_pattern_token(pattern_end) {
        pattern_end = pattern_end.next();
    }
    let is_match_arm = matches!(pattern_end.text(), "=>" | "if");
    is_match_arm && open.text() == "{" && open.previous().text() != "!"
}

/// Whether the `std::mem` function `name` is used without a path, although nothing in `tokens`
/// defines or imports it.
fn is_prelude_function(tokens: &Tokens, name: Cursor) -> bool {
    let is_call = |token: Cursor| matches!(token.next().text(), "::" | "(");
    let is_definition_or_import = |token: Cursor| {
        token.previous().text() == "fn" || (token.parent_segment() == "mem" && !is_call(token))
    };
    !matches!(name.previous().text(), "::" | ".")
        && is_call(name)
        && !tokens.find_sequence(&[name.text()]).any(is_definition_or_import)
        && tokens.find_sequence(&["mem", "::", "*"]).next().is_none()
}

/// Whether the parameters of the function that starts at `const_keyword` contain `&mut`.
fn has_mut_parameter(tokens: &Tokens, const_keyword: Cursor) -> bool {
    let parameters = iter::successors(Some(const_keyword), |cursor| Some(cursor.next()))
        .take_while(|cursor| cursor.kind().is_some())
        .find(|cursor| cursor.text() == "(");
    parameters.is_some_and(|open| {
        tokens.iter_range(open.group_contents()).any(|token| token.starts_with(&["&", "mut"]))
    })
}

//! Finds the code whose meaning may depend on the edition.
//!
//! The inputs are the warnings of rustc's edition lints, and the bundle's tokens for the cases that
//! the lints miss. The output is a list of [`Candidate`]s. A candidate is never an error by itself:
//! it only makes `drop_order` compare the two builds.

use crate::syntax::{Cursor, Tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hazard {
    /// A temporary may be dropped at another time.
    TemporaryScope,
    /// A closure may capture a field instead of an entire variable.
    ClosureCapture,
    /// A method call may resolve to another function.
    MethodResolution,
    /// A macro call may match another rule.
    MacroRule,
}

pub struct Candidate {
    pub hazard: Hazard,
    /// A byte offset in the bundle.
    pub offset: usize,
}

/// The edition that changes a behaviour, and the lint that reports it in earlier editions.
const LINTS: [(&str, &str, Hazard); 7] = [
    ("2021", "array_into_iter", Hazard::MethodResolution),
    ("2021", "rust_2021_prelude_collisions", Hazard::MethodResolution),
    ("2021", "rust_2021_incompatible_closure_captures", Hazard::ClosureCapture),
    ("2024", "boxed_slice_into_iter", Hazard::MethodResolution),
    ("2024", "rust_2024_prelude_collisions", Hazard::MethodResolution),
    ("2024", "if_let_rescope", Hazard::TemporaryScope),
    ("2024", "tail_expr_drop_order", Hazard::TemporaryScope),
];

/// The functions of `Rc`, `Arc` and `Weak` whose results depend on a reference count.
pub const COUNT_READERS: &[&str] =
    &["strong_count", "weak_count", "try_unwrap", "upgrade", "into_inner", "get_mut"];

/// Returns the lints for the changes after edition `older`, up to and including `newer`.
pub fn select_lints(older: &str, newer: &str) -> Vec<(&'static str, Hazard)> {
    let crossed = LINTS.into_iter().filter(|&(edition, ..)| older < edition && edition <= newer);
    crossed.map(|(_, lint, hazard)| (lint, hazard)).collect()
}

/// Returns the code that edition 2024 may change, and that its lints do not report: an `if let`
/// with a temporary, a block that is an operand, and a `_` or `const {}` macro argument. If
/// `tokens` may read a reference count of `Rc` or `Arc`, every function is a candidate too.
pub fn find_unlinted(tokens: &Tokens) -> Vec<Candidate> {
    let contains_name = |name: &&str| tokens.find_sequence(&[name]).next().is_some();
    // The lints treat the destructors of `Rc` and `Arc` as insignificant.
    let reads_counts =
        ["Rc", "Arc"].iter().any(contains_name) && COUNT_READERS.iter().any(contains_name);
    let has_expr_fragment = tokens.find_sequence(&[":", "expr"]).next().is_some();
    let mut candidates = Vec::new();
    for token in tokens.iter() {
        let hazard = match token.text() {
            "fn" if reads_counts => Hazard::TemporaryScope,
            "if" if token.next().text() == "let" && may_rescope(token) => Hazard::TemporaryScope,
            "{" if is_operand_block(token) => Hazard::TemporaryScope,
            // The lint for this reports every `expr` fragment, whatever the arguments are.
            "_" | "const" if has_expr_fragment && is_new_expr_argument(token) => Hazard::MacroRule,
            _ => continue,
        };
        candidates.push(Candidate { hazard, offset: token.byte_range().start });
    }
    candidates
}

/// Whether `token` is inside a macro's arguments or rules.
fn is_in_macro(token: Cursor) -> bool {
    token
        .enclosing_groups()
        .any(|open| open.previous().text() == "!" || open.nth_previous(3).text() == "macro_rules")
}

/// Whether the `if let` at `if_keyword` is inside a macro, or has an `else` branch and a scrutinee
/// that is more than a variable. `if_let_rescope` misses those in macros, and some others, such as
/// `cell.borrow().get(&key)`.
fn may_rescope(if_keyword: Cursor) -> bool {
    let siblings = std::iter::successors(Some(if_keyword), |token| Some(token.next_sibling()));
    let statement: Vec<&str> = siblings
        .take_while(|token| !token.is_group_end() && token.text() != ";")
        .map(Cursor::text)
        .skip_while(|&text| text != "=")
        .collect();
    let is_variable = statement.get(2) == Some(&"{") && statement.get(1) != Some(&"unsafe");
    is_in_macro(if_keyword) || (statement.contains(&"else") && !is_variable)
}

/// Whether the block at `open` has a tail expression and may be part of a larger expression. Before
/// 2024 its temporaries outlive that expression, but the lint reports only reordered destructors.
fn is_operand_block(open: Cursor) -> bool {
    let close = open.matching_delimiter();
    let start = if open.previous().text() == "unsafe" { open.previous() } else { open };
    let has_tail = !open.group_contents().is_empty() && close.previous().text() != ";";
    let is_operand = match start.previous().text() {
        "=" => close.next().text() != ";",
        "(" | "[" | "," | ":" | "match" | "in" | "+" | "-" | "*" | "/" | "%" | "^" | "&" => true,
        "{" => is_in_macro(open),
        _ => false,
    };
    has_tail && is_operand
}

/// Whether `token` is a `_` or `const {` that starts a macro argument, which the `expr` fragment
/// matches only since 2024.
fn is_new_expr_argument(token: Cursor) -> bool {
    let is_expression = match token.text() {
        "const" => token.next().text() == "{",
        _ => matches!(token.next().text(), "," | ";" | ")" | "]" | "}"),
    };
    is_expression
        && token.enclosing_group().is_some_and(|open| {
            open.previous().text() == "!"
                && open.split_at_commas().any(|argument| argument.index() == token.index())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_hazards(code: &str) -> Vec<Hazard> {
        let candidates = find_unlinted(&Tokens::new(code, "test").unwrap());
        candidates.iter().map(|candidate| candidate.hazard).collect()
    }

    #[test]
    fn finds_temporaries_that_the_lints_miss() {
        for code in [
            "macro_rules! m { ($c:ident) => { if let Some(_) = *$c.borrow() {} else { f() } } }",
            "fn f() -> u8 { if let Some(&v) = memo.borrow().get(&1) { v } else { f() } }",
            "fn f() { g({ cell.borrow().len() }, cell.take()); }",
            "fn f(shared: Rc<u8>) { Rc::strong_count(&shared); }",
        ] {
            assert_eq!(find_hazards(code), [Hazard::TemporaryScope], "{code}");
        }
    }

    #[test]
    fn finds_arguments_that_expr_matches_only_in_2024() {
        let code = "macro_rules! m { ($e:expr) => { 1 }; (_) => { 2 } } fn f() { m!(_); }";
        assert_eq!(find_hazards(code), [Hazard::MacroRule]);
    }

    #[test]
    fn ordinary_code_has_no_candidates() {
        let code = "fn f() -> u8 { let a = { g() }; if let Some(_) = a { 1 } else { 2 } }";
        assert_eq!(find_hazards(code), []);
    }
}

//! Expands `macro_rules!` macros, so that name resolution sees the code that a call produces.
//!
//! The terms are those of "Macros by example" in the Rust Reference. `rules` parses a definition,
//! `matcher` binds the metavariables of a rule, and `transcriber` substitutes them. Hygiene is not
//! implemented, because it affects only local variables. Every token keeps its source span.

mod matcher;
mod rules;
mod transcriber;

use matcher::Matcher;
use proc_macro2::TokenStream;
pub use rules::{parse_rules, Rule};
use std::cell::Cell;
use syn::parse::{ParseStream, Parser};

/// Returns the index and the output of the first of `rules` that matches `arguments`. If that rule
/// matches only in edition 2024, the rule that matches in earlier editions is returned too.
///
/// Each output token is subtracted from `token_budget`. Once that is exhausted, the result is empty.
pub fn expand_call(
    rules: &[Rule],
    arguments: &TokenStream,
    token_budget: &Cell<usize>,
) -> Vec<(usize, TokenStream)> {
    let mut expansions = Vec::new();
    let try_rules = |input: ParseStream| {
        for (index, rule) in rules.iter().enumerate() {
            if token_budget.get() == 0 {
                break;
            }
            let mut matcher = Matcher::default();
            if matcher.match_to_end(&rule.matcher, &input.fork()).is_err() {
                continue;
            }
            let bindings = matcher.bindings.iter().collect();
            if let Some(code) =
                transcriber::transcribe_elements(&rule.transcriber, &bindings, token_budget)
            {
                expansions.push((index, code));
            }
            if !matcher.needs_edition_2024 {
                break;
            }
        }
        Ok(())
    };
    // Only forks consume the arguments, so the parser reports leftover tokens. That is expected.
    let _ = try_rules.parse2(arguments.clone());
    expansions
}

//! The entry points for parsing formulas, which combine the lexer, token repair and the parser.
//!
//! [`tokenize_text`] lexes a line and repairs its structure. Whether a number is a flattened power depends
//! on the other symbols in its own formula, so [`parse_formula`] first delimits the formula, then restores
//! the exponents within those limits, and builds the node from the repaired tokens.

use super::ast::{Chain, Name, Term};
use super::lexer;
use super::parser;
use super::repair::{self, ExponentStyle};
use super::token::{Token, MAX_FORMULA_TOKENS};
use crate::constraints::diagnostics::{Ambiguity, ExponentNote};

/// An AST node that was parsed from a prefix of a token list.
pub struct Parsed<T> {
    pub node: T,
    /// The length of that prefix.
    pub token_count: usize,
    pub notes: Vec<ExponentNote>,
    /// Set if the text has two plausible interpretations, in which case `node` must not be used.
    pub ambiguity: Option<Ambiguity>,
}

/// Lexes `text` and applies the structural token repairs.
pub fn tokenize_text(text: &str) -> Vec<Token> {
    repair::repair_structure(lexer::lex_text(text))
}

/// Parses the longest chained comparison at the start of `tokens`. It restores flattened exponents
/// according to `style`, and returns their notes and any ambiguity.
pub fn parse_formula(tokens: &[Token], style: ExponentStyle) -> Option<Parsed<Chain>> {
    parse_with_exponents(tokens, style, parser::parse_chain)
}

/// Parses the expression, tuple, sum or enumerated sequence at the start of `tokens`. It restores flattened
/// exponents according to `style`. Of a list such as `H, W`, it parses only `H`.
pub fn parse_operand(tokens: &[Token], style: ExponentStyle) -> Option<Parsed<Term>> {
    parse_with_exponents(tokens, style, parser::parse_operand)
}

/// Parses all of `text` as comma-separated names, which may be in parentheses.
pub fn parse_names(text: &str) -> Option<Vec<Name>> {
    let tokens = tokenize_text(text);
    let (term, token_count) = parser::parse_term(limit_lookahead(&tokens))?;
    term.to_name_list().filter(|_| token_count == tokens.len())
}

/// Applies `parse_node` to the start of `tokens`, with the exponents in the matched prefix restored. The
/// result has the notes of that repair, and any ambiguous exponent or subscript.
fn parse_with_exponents<T>(
    tokens: &[Token],
    style: ExponentStyle,
    parse_node: fn(&[Token]) -> Option<(T, usize)>,
) -> Option<Parsed<T>> {
    let tokens = limit_lookahead(tokens);
    let (mut node, token_count) = parse_node(tokens)?;
    let mut repaired = tokens[..token_count].to_vec();
    let report = repair::restore_exponents(&mut repaired, style);
    let ambiguity = report.ambiguity.or_else(|| repair::find_subscript_ambiguity(&repaired));
    if repaired != tokens[..token_count] {
        // The parser looks ahead to find the end of a list, so it needs the following tokens too.
        repaired.extend_from_slice(&tokens[token_count..]);
        (node, _) = parse_node(&repaired)?;
    }
    Some(Parsed { node, token_count, notes: report.notes, ambiguity })
}

/// Truncates `tokens` to [`MAX_FORMULA_TOKENS`].
fn limit_lookahead(tokens: &[Token]) -> &[Token] {
    &tokens[..tokens.len().min(MAX_FORMULA_TOKENS)]
}

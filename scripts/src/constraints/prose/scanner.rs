//! Tokenizes a line of prose, and finds the formulas among its words.
//!
//! A formula counts only if prose or punctuation delimits it on both sides. In `gcd(a, b) ≤ n`, or in
//! `a xor b ≤ n`, the tail of the text is therefore not mistaken for a formula.

use crate::constraints::parse::ast::{Chain, Name};
use crate::constraints::parse::formula::{parse_formula, parse_operand, tokenize_text, Parsed};
use crate::constraints::parse::repair::{may_be_detached_power, ExponentStyle};
use crate::constraints::parse::token::{Token, TokenKind};
use std::collections::BTreeMap;

/// Short words that are never names, even if the solution has such a variable.
const STOP_WORDS: &[&str] = &[
    "all", "an", "and", "any", "are", "as", "at", "be", "by", "can", "do", "for", "has", "if",
    "in", "is", "it", "its", "map", "may", "nd", "no", "not", "odd", "of", "on", "one", "or", "rd",
    "row", "set", "so", "st", "th", "the", "to", "two",
];
/// A longer identifier is a word, unless it is quoted or has a subscript.
pub const MAX_NAME_BYTES: usize = 3;
/// Operators that are written as words, and that the parser does not support.
const WORD_OPERATORS: [&str; 2] = ["log", "xor"];
/// Replacements that convert Markdown, LaTeX and abbreviations to the spellings that patterns use, in order.
const SUBSTITUTIONS: &[(&str, &str)] = &[
    (" **", " "),
    ("** ", " "),
    ("\\lbrace", "{"),
    ("\\rbrace", "}"),
    ("\\{", "{"),
    ("\\}", "}"),
    ("\\in ", "∈"),
    ("\\in{", "∈{"),
    ("\\implies", "⇒"),
    ("\\Rightarrow", "⇒"),
    ("⟹", "⇒"),
    ("**", "^"),
    ("’", "'"),
    ("&lt;", "<"),
    ("i. e.", "that is"),
    ("i.e.", "that is"),
    ("I.e.", "That is"),
    ("e.g.", "say"),
];

/// The tokens of a line of prose, and the formulas among them.
pub struct ScannedLine {
    /// The 1-based number of the file's line on which it starts.
    pub number: usize,
    pub tokens: Vec<Token>,
    /// Each formula by the index of its first token. Formulas do not overlap.
    pub formulas: BTreeMap<usize, Parsed<Chain>>,
}

impl ScannedLine {
    /// Collects every name in the line's formulas.
    pub fn collect_formula_names(&self) -> Vec<&Name> {
        self.formulas.values().flat_map(|formula| formula.node.collect_names()).collect()
    }
}

/// Applies [`SUBSTITUTIONS`] to `text`, which starts on the file's line `number`, and tokenizes it. Parses
/// each formula that prose or punctuation delimits on both sides.
pub fn scan_line(text: &str, number: usize, style: ExponentStyle) -> ScannedLine {
    // These brackets are reserved for placeholders.
    let mut text = text.replace(['‹', '›', '«', '»', '⟦', '⟧', '“', '”'], "\"");
    for (original, replacement) in SUBSTITUTIONS {
        text = text.replace(original, replacement);
    }
    let tokens = tokenize_text(&text);
    let mut formulas = BTreeMap::new();
    let mut index = 0;
    while index < tokens.len() {
        let (preceding, rest) = tokens.split_at(index);
        if can_start_formula(preceding, rest)
            && let Some(formula) = parse_formula(rest, style)
            && rest.get(formula.token_count).is_none_or(can_follow_formula)
        {
            let token_count = formula.token_count;
            formulas.insert(index, formula);
            index += token_count;
        } else {
            index += count_operand_tokens(rest).unwrap_or(1);
        }
    }
    ScannedLine { number, tokens, formulas }
}

/// Returns the token count of the arithmetic at the start of `tokens`, or `None` if there is none, it
/// contains a word, or it is a sum. No formula starts inside it: `log n - 1 ≤ m` does not state `-1 ≤ m`.
fn count_operand_tokens(tokens: &[Token]) -> Option<usize> {
    if matches!(tokens, [base, exponent, ..] if may_be_detached_power(base, exponent)) {
        return Some(2);
    }
    let operand = parse_operand(tokens, ExponentStyle::Preserved)?;
    let is_word = |name: &Name| {
        !is_unmistakable_name(name)
            && (name.identifier.len() >= MAX_NAME_BYTES || is_stop_word(name))
    };
    let has_word = operand.node.collect_names().into_iter().any(is_word);
    (!has_word && tokens[0].kind != TokenKind::Sum).then_some(operand.token_count)
}

/// Returns whether `name` cannot be a word: it is one letter, or is quoted, subscripted or enumerated.
pub fn is_unmistakable_name(name: &Name) -> bool {
    name.identifier.len() == 1 || name.is_quoted || name.has_subscripts() || name.is_sequence
}

/// Returns whether the identifier of `name` is one of [`STOP_WORDS`], in any case.
pub fn is_stop_word(name: &Name) -> bool {
    STOP_WORDS.contains(&name.identifier.to_lowercase().as_str())
}

/// Returns whether a formula may start at the first of `rest`, given the `preceding` tokens. It may after a
/// delimiter or a separate word, but not after an operator, which includes `log` and `xor`.
fn can_start_formula(preceding: &[Token], rest: &[Token]) -> bool {
    let ([earlier @ .., previous], [first, following @ ..]) = (preceding, rest) else {
        return true;
    };
    let second = following.first();
    // In `the number of rows, n ≤ 9`, `rows` does not start a list of names.
    let is_word = first.as_identifier().is_some_and(|identifier| {
        identifier.word.len() > MAX_NAME_BYTES || STOP_WORDS.contains(&identifier.word.as_str())
    });
    if is_word && second.is_some_and(|second| second.kind == TokenKind::Comma) {
        return false;
    }
    if first.kind == TokenKind::Sum && second.is_some_and(|second| second.text == "of") {
        return true;
    }
    match &previous.kind {
        TokenKind::OpenBracket | TokenKind::Comma => true,
        TokenKind::Other(character) => is_prose_character(*character),
        TokenKind::Identifier(identifier) => {
            first.follows_gap && !WORD_OPERATORS.contains(&identifier.word.as_str())
        }
        TokenKind::CloseBracket => first.follows_gap && previous.text == ")",
        TokenKind::Number(_) => first.follows_gap,
        // A spaced dash is punctuation, unless it follows a number.
        TokenKind::Minus | TokenKind::Hyphen => {
            first.follows_gap
                && previous.follows_gap
                && earlier.last().is_some_and(|token| !matches!(token.kind, TokenKind::Number(_)))
        }
        _ => false,
    }
}

/// Returns whether a formula may end directly before the token `next`. It may before a bracket, punctuation
/// or a separate word or number, but not before an operator such as `xor`.
fn can_follow_formula(next: &Token) -> bool {
    match &next.kind {
        TokenKind::OpenBracket | TokenKind::CloseBracket | TokenKind::Comma => true,
        TokenKind::Other(character) => is_prose_character(*character),
        TokenKind::Identifier(identifier) => {
            next.follows_gap && !WORD_OPERATORS.contains(&identifier.word.as_str())
        }
        TokenKind::Minus | TokenKind::Hyphen | TokenKind::Number(_) | TokenKind::Sum => {
            next.follows_gap
        }
        _ => false,
    }
}

/// Returns whether `character` is punctuation or a letter, as opposed to an unknown mathematical symbol.
fn is_prose_character(character: char) -> bool {
    ".;:—。、⇒\"".contains(character) || character.is_alphabetic()
}

//! Replaces each formula, name and number in a line of prose with a numbered placeholder, so that
//! patterns need to match only words: `The ‹0› values are at most «1» (⟦2⟧).`
//!
//! `⟦n⟧` is a formula, `‹n›` an operand that contains a name, and `«n»` a constant. `n` is the index of the
//! [`Fragment`] that holds its AST node.

use super::scanner::{is_stop_word, is_unmistakable_name, ScannedLine, MAX_NAME_BYTES};
use crate::constraints::diagnostics::Span;
use crate::constraints::parse::ast::{Chain, Name, Term};
use crate::constraints::parse::formula::{parse_operand, tokenize_text, Parsed};
use crate::constraints::parse::repair::ExponentStyle;
use crate::constraints::parse::token::Token;
use crate::constraints::parse::PasteStyle;
use crate::constraints::resolve::{expand_name, get_alias_stem};
use crate::constraints::schema::InputSchema;
use regex_lite::{Captures, Regex};
use std::ops::Range;
use std::sync::LazyLock;

/// Before one of these words, `a` is a name and not the article.
const WORDS_AFTER_NAME: &[&str] =
    &["and", "are", "consists", "contains", "does", "for", "has", "in", "is", "of", "or", "over"];

/// Matches a placeholder, and captures its index.
pub static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[‹«⟦](\d+)[›»⟧]").expect("the pattern is valid"));

/// The part of a line that one placeholder replaces.
pub struct Fragment {
    pub text: String,
    pub names: Vec<Name>,
    pub node: FragmentNode,
}

pub enum FragmentNode {
    Formula(Parsed<Chain>),
    Operand(Parsed<Term>),
}

/// A line of prose with placeholders.
pub struct PlaceholderText {
    pub text: String,
    line_number: usize,
    fragments: Vec<Fragment>,
    /// One entry for each placeholder and each other token, in order.
    source_map: Vec<SourceMapping>,
}

/// The source of the element that starts at the byte `offset` of a [`PlaceholderText`].
struct SourceMapping {
    offset: usize,
    source_range: Range<usize>,
}

/// The identifiers that are names and not words.
pub struct Vocabulary<'a> {
    pub schema: &'a InputSchema,
    /// The stems of the names that formulas use and the schema lacks. An alias may bind them later.
    pub unbound_stems: Vec<String>,
}

impl Vocabulary<'_> {
    /// Returns whether `name` is mathematics, such as `n`, `a_i` or a known `ai`, and not a word.
    fn is_mathematical_name(&self, name: &Name) -> bool {
        let identifier = name.identifier.as_str();
        if is_unmistakable_name(name) {
            return true;
        }
        if identifier.len() > MAX_NAME_BYTES || is_stop_word(name) {
            return false;
        }
        // Three unbound letters are more likely a function, such as `gcd`.
        let is_unbound = |name: &Name| {
            identifier.len() < MAX_NAME_BYTES && self.unbound_stems.contains(&get_alias_stem(name))
        };
        expand_name(self.schema, name, false).is_ok()
            || is_unbound(name)
            || find_duplicated_half(identifier).is_some_and(|half| is_unbound(&Name::new(half)))
    }
}

impl PlaceholderText {
    /// Replaces the formulas of `line`, and the operands between them, with placeholders.
    pub fn new(line: ScannedLine, vocabulary: &Vocabulary, style: PasteStyle) -> Self {
        let ScannedLine { number, tokens, mut formulas } = line;
        let mut result = Self {
            text: String::new(),
            line_number: number,
            fragments: Vec::new(),
            source_map: Vec::new(),
        };
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            result.push_space_before(token);
            let rest = &tokens[index..];
            let next_formula = formulas.keys().next().copied().unwrap_or(tokens.len());
            // The `t` of `doesn't` is not a name.
            let is_contraction = result.text.ends_with('\'') && !token.follows_gap;
            let offset = result.text.len();

            let token_count = if let Some(formula) = formulas.remove(&index) {
                result.push_formula(rest, formula)
            } else if !is_contraction
                && !starts_with_article(rest)
                && let Some(operand) =
                    find_operand(&tokens[index..next_formula], vocabulary, style.exponents)
            {
                result.push_operand(rest, operand, style)
            } else {
                result.text += &token.text;
                1
            };
            let source_range = token.span.start..rest[token_count - 1].span.end;
            result.source_map.push(SourceMapping { offset, source_range });
            index += token_count;
        }
        result
    }

    /// Appends a space if one precedes `token`, except after an opening bracket or before `,`, `;` or `)`.
    fn push_space_before(&mut self, token: &Token) {
        let is_omitted = self.text.is_empty()
            || self.text.ends_with(['(', '{'])
            || matches!(token.text.as_str(), "," | ";" | ")");
        if token.follows_space && !is_omitted {
            self.text.push(' ');
        }
    }

    /// Appends a placeholder for `formula`, which starts `tokens`, and returns its token count.
    fn push_formula(&mut self, tokens: &[Token], formula: Parsed<Chain>) -> usize {
        let token_count = formula.token_count;
        self.text += &format!("⟦{}⟧", self.fragments.len());
        self.fragments.push(Fragment {
            text: join_tokens(&tokens[..token_count]),
            names: formula.node.collect_names().into_iter().cloned().collect(),
            node: FragmentNode::Formula(formula),
        });
        token_count
    }

    /// Appends a placeholder for `operand`, which starts `tokens`, and returns its token count.
    /// If `style` has duplicates, an operand such as `n−1n−1` is reduced to its first copy.
    fn push_operand(
        &mut self,
        tokens: &[Token],
        mut operand: Parsed<Term>,
        style: PasteStyle,
    ) -> usize {
        let token_count = operand.token_count;
        let names: Vec<Name> = operand.node.collect_names().into_iter().cloned().collect();
        let mut text = join_tokens(&tokens[..token_count]);
        if style.has_duplicates
            && let Some(half) = find_duplicated_half(&text)
            && let Some(first_copy) = parse_operand(&tokenize_text(half), style.exponents)
        {
            operand = first_copy;
            text = half.to_owned();
        }
        let index = self.fragments.len();
        self.text +=
            &if names.is_empty() { format!("«{index}»") } else { format!("‹{index}›") };
        self.fragments.push(Fragment { text, names, node: FragmentNode::Operand(operand) });
        token_count
    }

    /// Iterates over the fragments whose placeholders occur in `excerpt`.
    pub fn find_fragments<'a>(&'a self, excerpt: &'a str) -> impl Iterator<Item = &'a Fragment> {
        PLACEHOLDER
            .captures_iter(excerpt)
            .filter_map(|captures| self.fragments.get(captures[1].parse::<usize>().ok()?))
    }

    /// Collects the names in the fragments whose placeholders occur in `excerpt`.
    pub fn collect_names(&self, excerpt: &str) -> Vec<Name> {
        self.find_fragments(excerpt).flat_map(|fragment| fragment.names.clone()).collect()
    }

    /// Returns `excerpt` with each placeholder replaced by its original text.
    pub fn restore_text(&self, excerpt: &str) -> String {
        let get_original = |captures: &Captures| -> String {
            self.find_fragments(&captures[0]).map(|fragment| fragment.text.as_str()).collect()
        };
        PLACEHOLDER.replace_all(excerpt, get_original).into_owned()
    }

    /// Returns the source span of the byte `range` of the placeholder text.
    pub fn get_span(&self, range: &Range<usize>) -> Span {
        let mappings = || self.source_map.iter().filter(|mapping| range.contains(&mapping.offset));
        Span {
            line: self.line_number,
            start: mappings().next().map_or(0, |first| first.source_range.start),
            end: mappings().next_back().map_or(0, |last| last.source_range.end),
        }
    }
}

/// Parses the operand at the start of `tokens`. If it contains a word, as `n-digit` does, tries the first
/// token alone.
fn find_operand(
    tokens: &[Token],
    vocabulary: &Vocabulary,
    style: ExponentStyle,
) -> Option<Parsed<Term>> {
    // Patterns match the word "sum" themselves.
    if tokens.first()?.text.eq_ignore_ascii_case("sum") {
        return None;
    }
    let is_mathematical = |operand: &Parsed<Term>| {
        operand.node != Term::Ellipsis
            && operand.node.collect_names().iter().all(|name| vocabulary.is_mathematical_name(name))
    };
    [tokens, &tokens[..1]]
        .into_iter()
        .find_map(|candidate| parse_operand(candidate, style).filter(is_mathematical))
}

/// Returns whether `tokens` start with the article "a" or the pronoun "I", and not with such a name.
fn starts_with_article(tokens: &[Token]) -> bool {
    let [first, next, ..] = tokens else { return false };
    matches!(first.text.as_str(), "a" | "A" | "I")
        && next.follows_gap
        && next
            .text
            .starts_with(|initial: char| initial.is_ascii_lowercase() || "`'\"".contains(initial))
        && !WORDS_AFTER_NAME.contains(&next.text.as_str())
}

/// Returns the first half of `text` if the second half is identical.
fn find_duplicated_half(text: &str) -> Option<&str> {
    let (first_half, second_half) = text.split_at_checked(text.len() / 2)?;
    (first_half == second_half).then_some(first_half)
}

/// Concatenates the text of `tokens`, with one space where the source has whitespace.
fn join_tokens(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += &token.text;
    }
    text
}

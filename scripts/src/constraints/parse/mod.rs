//! Parses the text of `constraints.txt` into an AST. It depends on neither the solution nor English.
//!
//! Text passes through `normalize` (logical lines), `lexer` (tokens), `repair` (tokens that a browser's
//! copy flattened) and `parser` (the grammar of formulas, which produces `ast` nodes). `formula` combines
//! those steps, and `notation` parses complete lines such as `if t = 1: 1 <= x <= n` or `distinct a`.
//!
//! A line that is not notation is returned as [`LineContent::Prose`], for the `prose` module.

pub mod ast;
mod duplicates;
pub mod formula;
mod lexer;
pub mod normalize;
pub mod notation;
mod parser;
pub mod repair;
pub mod sets;
pub mod token;

use ast::{Sentence, Statement};
use normalize::{Line, LineBreak};
use notation::Notation;
use repair::ExponentStyle;

/// A longer pasted line is reported instead of parsed, which bounds the cost of pattern matching.
const MAX_PASTED_LINE_BYTES: usize = 6000;

/// The lines of a constraints file, and the properties of its pasted text.
pub struct Document {
    pub lines: Vec<ParsedLine>,
    pub paste_style: PasteStyle,
    pub ignore_list: IgnoreList,
}

/// A normalized line that is neither blank nor a comment.
pub struct ParsedLine {
    /// The 1-based number of the file's line on which it starts.
    pub number: usize,
    pub text: String,
    /// It is anything other than notation in plain ASCII, so it was presumably copied from a page.
    pub is_pasted: bool,
    pub content: LineContent,
}

/// The classification of a line.
pub enum LineContent {
    Notation(Box<Notation>),
    Prose,
    TooLong,
}

/// How a browser's copy has altered the formulas of the pasted lines.
#[derive(Clone, Copy)]
pub struct PasteStyle {
    pub exponents: ExponentStyle,
    /// Formulas are duplicated, as in `1≤n≤91≤n≤9`.
    pub has_duplicates: bool,
}

/// The patterns of the typed `ignore` lines.
pub struct IgnoreList {
    patterns: Vec<String>,
}

impl IgnoreList {
    /// Collects the pattern of each `ignore` statement in `sentences`.
    fn from_sentences<'a>(sentences: impl Iterator<Item = &'a Sentence>) -> Self {
        let mut patterns = Vec::new();
        for statement in sentences.flat_map(|sentence| &sentence.statements) {
            if let Statement::Ignore(pattern) = statement {
                patterns.push(Self::canonicalize_text(pattern));
            }
        }
        Self { patterns }
    }

    /// Returns whether `text` contains any pattern, regardless of case, spaces and formula delimiters.
    pub fn matches_text(&self, text: &str) -> bool {
        let text = Self::canonicalize_text(text);
        self.patterns.iter().any(|pattern| text.contains(pattern))
    }

    /// Converts `text` to lowercase, and removes spaces, dollar signs and backticks.
    fn canonicalize_text(text: &str) -> String {
        text.to_lowercase().replace([' ', '$', '`'], "")
    }
}

impl Document {
    /// Iterates over the sentences of the lines that are in the constraint notation.
    pub fn notation_sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.lines.iter().filter_map(|line| match &line.content {
            LineContent::Notation(notation) => Some(&notation.sentence),
            _ => None,
        })
    }
}

/// Normalizes `text`, removes its comments, and parses each line that is in the constraint notation.
/// `continues_sentence` decides whether a line break lies inside a sentence of prose. It also detects how
/// pasting altered the formulas, repairs them in the pasted lines, and collects the `ignore` patterns.
pub fn parse_document(text: &str, continues_sentence: fn(&LineBreak) -> bool) -> Document {
    let mut lines = normalize::normalize_lines(text, continues_sentence);
    lines.retain(|line| !line.text.starts_with("//") && !line.text.starts_with('#'));

    // Typed lines come first, because the remaining lines determine how exponents are repaired.
    let typed_lines: Vec<Option<Notation>> = lines.iter().map(parse_typed_line).collect();
    let typed_sentences = typed_lines.iter().flatten().map(|notation| &notation.sentence);
    let ignore_list = IgnoreList::from_sentences(typed_sentences);
    let pasted_texts: Vec<&str> = lines
        .iter()
        .zip(&typed_lines)
        .filter(|(_, typed)| typed.is_none())
        .map(|(line, _)| line.text.as_str())
        .collect();
    let paste_style = PasteStyle {
        exponents: ExponentStyle::from_pasted_text(&pasted_texts.join("\n")),
        has_duplicates: pasted_texts
            .iter()
            .any(|text| duplicates::remove_duplicate_formulas(text) != *text),
    };

    let mut parsed_lines = Vec::new();
    for (line, typed) in lines.into_iter().zip(typed_lines) {
        parsed_lines.push(match typed {
            Some(notation) => ParsedLine {
                number: line.number,
                text: line.text,
                is_pasted: false,
                content: LineContent::Notation(Box::new(notation)),
            },
            None => parse_pasted_line(line, paste_style.exponents, &ignore_list),
        });
    }
    Document { lines: parsed_lines, paste_style, ignore_list }
}

/// Parses `line` as notation that the user typed. Returns `None` unless it is notation in plain ASCII.
fn parse_typed_line(line: &Line) -> Option<Notation> {
    if !line.is_plain {
        return None;
    }
    let mut notation = notation::parse_line(&line.text, line.number, ExponentStyle::Preserved)?;
    notation.sentence.is_typed = true;
    Some(notation)
}

/// Removes duplicated formulas from a pasted `line`, and classifies it as notation, prose or too long.
/// Notation is marked as typed if it has a keyword or starts with `if`, and as ignored if `ignore_list`
/// matches it.
fn parse_pasted_line(line: Line, exponents: ExponentStyle, ignore_list: &IgnoreList) -> ParsedLine {
    let number = line.number;
    if line.text.len() > MAX_PASTED_LINE_BYTES {
        let content = LineContent::TooLong;
        return ParsedLine { number, text: line.text, is_pasted: true, content };
    }
    let text = duplicates::remove_duplicate_formulas(&line.text);
    let content = match notation::parse_line(&text, number, exponents) {
        Some(mut notation) => {
            // No problem statement contains these keywords, so the user typed them, even beside a symbol such as `≤`.
            notation.sentence.is_typed =
                notation::is_keyword_line(&text) || text.starts_with("if ");
            notation.sentence.is_ignored = ignore_list.matches_text(&text);
            LineContent::Notation(Box::new(notation))
        }
        None => LineContent::Prose,
    };
    ParsedLine { number, text, is_pasted: true, content }
}

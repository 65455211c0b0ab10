//! Converts English and Japanese prose to AST nodes. No other module depends on a natural language.
//!
//! Every sentence is accounted for: its formulas and the phrases that a pattern matches become
//! statements, and what remains is either harmless or reported as not parsed. There are two phases,
//! and aliases are inferred between them:
//!
//! 1. [`segment_document`] lexes and parses each line. `scanner` finds its formulas, `placeholders`
//!    replaces them and every name and number with a placeholder, `sentences` splits the result, and
//!    `formulas` decides which formulas are asserted and which are conditions.
//! 2. [`interpret_document`] matches the remaining words against `patterns.toml`. `matcher` applies its
//!    rules, `instantiate` builds their statements, `subjects` supplies an omitted subject, `query_types`
//!    finds the queries that a sentence applies to, and `residue` diagnoses the words that are left.
//!
//! ```text
//! text          Then come n distinct numbers (1≤ai≤109).
//! placeholders  Then come ‹0› distinct numbers (⟦1⟧).
//! phase 1       Then come ‹0› distinct numbers (▫)          emits 1 ≤ ai ≤ 10^9
//! phase 2       Then come ‹0›  (▫)                          emits distinct a
//! ```

mod captures;
mod draft;
mod formulas;
mod hints;
mod instantiate;
mod line_breaks;
mod matcher;
mod patterns;
mod placeholders;
mod query_types;
mod residue;
mod scanner;
mod sentences;
mod subjects;
mod templates;

use super::diagnostics::{Cause, Diagnosis, Span, Topic};
use super::parse::ast::{Name, Sentence, Statement};
use super::parse::notation::TextEquation;
use super::parse::{Document, LineContent, ParsedLine};
use super::resolve::{find_variables, get_alias_stem, is_text_name, is_unbound_name};
use super::schema::InputSchema;
use draft::Draft;
pub use line_breaks::continues_sentence;
use patterns::PATTERNS;
use placeholders::{PlaceholderText, Vocabulary};
use scanner::ScannedLine;
use std::rc::Rc;
use subjects::SubjectResolver;

/// A document whose formulas are parsed, and whose words are not yet interpreted.
pub struct SegmentedDocument {
    segments: Vec<Segment>,
    /// The pasted text describes the input's lines, as opposed to only listing constraints.
    describes_lines: bool,
}

/// One sentence of a [`SegmentedDocument`].
enum Segment {
    /// A sentence with no words to interpret: notation, or a line that is too long.
    Complete(Sentence),
    Prose(Draft),
}

/// A line after the search for formulas.
enum LineScan {
    Complete(Box<Sentence>),
    Prose(ScannedLine),
}

impl SegmentedDocument {
    /// Returns every sentence. One of prose has all its names, but only the statements of its formulas.
    pub fn sentences(&self) -> Vec<&Sentence> {
        let sentences = self.segments.iter().map(|segment| match segment {
            Segment::Complete(sentence) => sentence,
            Segment::Prose(draft) => &draft.sentence,
        });
        sentences.collect()
    }

    /// Collects the candidates for an inferred alias: the names that a statement constrains, and
    /// those that a phrase such as "X is between 1 and 9" constrains and `schema` lacks.
    pub fn collect_constrained_names(&self, schema: &InputSchema) -> Vec<Name> {
        let statements = self.sentences().into_iter().flat_map(|sentence| &sentence.statements);
        let mut names: Vec<Name> = statements
            .filter(|statement| !is_symbol_equation(statement))
            .flat_map(Statement::collect_names)
            .cloned()
            .collect();
        for segment in &self.segments {
            if let Segment::Prose(draft) = segment
                && draft.sentence.names.iter().any(|name| is_unbound_name(schema, name))
                && draft.needs_interpretation()
            {
                names.extend(matcher::collect_captured_names(draft, schema));
            }
        }
        names
    }
}

/// Splits the prose of `document` into sentences, and parses their formulas into statements and conditions.
/// Notation passes through, and a line that is too long gets a diagnosis. `schema` distinguishes short
/// names, such as `ai`, from words.
pub fn segment_document(document: Document, schema: &InputSchema) -> SegmentedDocument {
    let Document { lines, paste_style, ignore_list } = document;
    let describes_lines = lines.iter().any(|line| line.is_pasted && line.text.contains("line"));

    let mut scans = Vec::new();
    for ParsedLine { number, text, content, .. } in lines {
        scans.push(match content {
            LineContent::Notation(notation)
                if notation
                    .text_equations
                    .iter()
                    .all(|equation| is_about_text(equation, schema)) =>
            {
                LineScan::Complete(Box::new(notation.sentence))
            }
            LineContent::Notation(_) | LineContent::Prose => {
                LineScan::Prose(scanner::scan_line(&text, number, paste_style.exponents))
            }
            LineContent::TooLong => LineScan::Complete(Box::new(Sentence {
                span: Span { line: number, start: 0, end: text.len() },
                is_ignored: ignore_list.matches_text(&text),
                text,
                diagnosis: Some(Diagnosis { topic: Topic::Formula, cause: Cause::LineTooLong }),
                ..Sentence::default()
            })),
        });
    }

    let vocabulary = Vocabulary { schema, unbound_stems: collect_unbound_stems(&scans, schema) };
    let mut segments = Vec::new();
    for scan in scans {
        match scan {
            LineScan::Complete(sentence) => segments.push(Segment::Complete(*sentence)),
            LineScan::Prose(scanned) => {
                let line = Rc::new(PlaceholderText::new(scanned, &vocabulary, paste_style));
                for range in sentences::split_sentences(&line.text) {
                    let mut draft = Draft::new(Rc::clone(&line), range, &ignore_list);
                    formulas::consume_formulas(&mut draft, schema);
                    segments.push(Segment::Prose(draft));
                }
            }
        }
    }
    SegmentedDocument { segments, describes_lines }
}

/// Returns whether `equation` assigns a literal to text, as `c = #` does, and is not prose such as `n=3.`.
/// An unbound name may still become text through an alias, so a symbol is accepted for it.
fn is_about_text(equation: &TextEquation, schema: &InputSchema) -> bool {
    let is_unbound = find_variables(schema, &equation.name).is_empty();
    is_text_name(schema, &equation.name)
        || is_unbound && !equation.literal.contains(char::is_alphanumeric)
}

/// Returns whether `statement` has the form `c = #`. It applies to an alias, but is no evidence for one.
fn is_symbol_equation(statement: &Statement) -> bool {
    let Statement::InSet { items, .. } = statement else { return false };
    matches!(&items[..], [literal] if !literal.contains(char::is_alphanumeric))
}

/// Collects the stems of the names that the formulas in `scans` use and `schema` lacks.
fn collect_unbound_stems(scans: &[LineScan], schema: &InputSchema) -> Vec<String> {
    let names = scans.iter().flat_map(|scan| match scan {
        LineScan::Complete(sentence) => sentence.names.iter().collect(),
        LineScan::Prose(scanned) => scanned.collect_formula_names(),
    });
    names.filter(|name| is_unbound_name(schema, name)).map(get_alias_stem).collect()
}

/// Interprets the words of each sentence of `document` against the final `schema`, and returns the AST. A
/// heading's query types apply to the pasted sentences after it, and a fully parsed restatement clears the
/// diagnosis of the previous sentence.
pub fn interpret_document(document: SegmentedDocument, schema: &InputSchema) -> Vec<Sentence> {
    let mut sentences: Vec<Sentence> = Vec::new();
    // The query types of the last heading, such as "For a query of type 1:".
    let mut heading_types: Vec<String> = Vec::new();
    for segment in document.segments {
        let mut sentence = match segment {
            Segment::Complete(sentence) => sentence,
            Segment::Prose(mut draft) => {
                if draft.needs_interpretation() {
                    let subjects = SubjectResolver { schema, earlier_sentences: &sentences };
                    interpret_words(&mut draft, &subjects, document.describes_lines);
                    if query_types::is_heading(&draft.sentence) {
                        heading_types.clone_from(&draft.sentence.query_types);
                    }
                }
                if is_parsed_restatement(&draft)
                    && let Some(previous) = sentences.last_mut()
                {
                    previous.diagnosis = None;
                }
                draft.sentence
            }
        };
        if !sentence.is_typed && sentence.query_types.is_empty() {
            sentence.query_types.clone_from(&heading_types);
        }
        sentence.hints = hints::find_hints(&sentence.text);
        sentences.push(sentence);
    }
    sentences
}

/// Consumes the phrases and query types in `draft`, and diagnoses the words that remain.
/// `describes_lines` is the field of [`SegmentedDocument`].
fn interpret_words(draft: &mut Draft, subjects: &SubjectResolver, describes_lines: bool) {
    matcher::consume_phrases(draft, subjects);
    query_types::consume_query_types(draft, subjects.schema);
    if draft.sentence.diagnosis.is_none() {
        draft.sentence.diagnosis = residue::diagnose_residue(draft, subjects, describes_lines);
    }
}

/// Returns whether `draft` restates the previous sentence, as "Formally, …" does, and is fully parsed.
fn is_parsed_restatement(draft: &Draft) -> bool {
    PATTERNS.restatement.is_match(draft.original_text())
        && draft.sentence.diagnosis.is_none()
        && !draft.sentence.statements.is_empty()
}

//! The state of one sentence of prose while its parts are converted to statements.

use super::patterns::PATTERNS;
use super::placeholders::PlaceholderText;
use super::sentences::strip_final_period;
use crate::constraints::parse::ast::Sentence;
use crate::constraints::parse::IgnoreList;
use std::ops::Range;
use std::rc::Rc;

/// Replaces a consumed formula or phrase in a residue. `patterns.toml` refers to it too.
pub const CONSUMED: &str = "▫";

/// A partially parsed sentence.
pub struct Draft {
    pub line: Rc<PlaceholderText>,
    /// The byte range of the sentence in `line`.
    range: Range<usize>,
    /// The placeholder text that has not been consumed yet.
    pub residue: String,
    /// A formula remains in `residue`, because the sentence does not assert it.
    pub has_unasserted_formula: bool,
    /// It starts with the format of a query, as `1 l r — …` does.
    pub describes_query: bool,
    /// The AST node under construction.
    pub sentence: Sentence,
}

impl Draft {
    /// Starts the sentence at the byte `range` of `line`, with all but its final period in the residue. The
    /// sentence is marked as ignored if `ignore_list` matches it.
    pub fn new(line: Rc<PlaceholderText>, range: Range<usize>, ignore_list: &IgnoreList) -> Self {
        let placeholder_text = &line.text[range.clone()];
        let text = line.restore_text(placeholder_text);
        let sentence = Sentence {
            span: line.get_span(&range),
            is_ignored: ignore_list.matches_text(&text),
            text,
            names: line.collect_names(placeholder_text),
            ..Sentence::default()
        };
        let residue = strip_final_period(placeholder_text).to_owned();
        Self {
            line,
            range,
            residue,
            has_unasserted_formula: false,
            describes_query: false,
            sentence,
        }
    }

    /// Returns the sentence's placeholder text as it was before anything was consumed.
    pub fn original_text(&self) -> &str {
        &self.line.text[self.range.clone()]
    }

    /// Returns whether the residue contains only punctuation and words that carry no constraint.
    pub fn has_only_filler(&self) -> bool {
        let is_significant =
            |character: char| character.is_alphanumeric() || "≤≥<>=≠".contains(character);
        !PATTERNS.filler.replace_all(&self.residue, "").contains(is_significant)
    }

    /// Returns whether the sentence has words to interpret, and no `ignore` line matches it.
    pub fn needs_interpretation(&self) -> bool {
        !self.sentence.is_ignored && !self.has_only_filler()
    }
}

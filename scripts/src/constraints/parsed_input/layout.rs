//! Infers the whitespace layout of the samples, so that generated inputs can reproduce it.
//! `input!` ignores the layout, but a reference solution may read line by line.

use super::storage::{ParsedInput, Separator};
use crate::constraints::ir::VariableId;
use std::collections::BTreeSet;

/// How the whitespace of the samples differs from the schema's default.
#[derive(Debug)]
pub struct Layout {
    /// Whether consecutive `char` values have no space between them.
    pub(super) has_adjacent_chars: bool,
    /// The separators that are always a newline in the samples but not in the schema, or vice versa.
    pub(super) inverted_separators: Vec<Separator>,
}

impl Layout {
    /// Infers the line breaks on which all multi-line `samples` agree and which differ from the schema's.
    /// Characters are adjacent if they are in any sample.
    pub fn from_samples(samples: &[ParsedInput]) -> Self {
        let mut newline_separators = BTreeSet::new();
        let mut inline_separators = BTreeSet::new();
        for ParsedInput { observations, .. } in samples {
            // A single-line sample may have been typed like that for brevity.
            if !observations.newline_separators.is_empty() {
                newline_separators.extend(&observations.newline_separators);
                inline_separators.extend(&observations.inline_separators);
            }
        }
        let inverted_separators = newline_separators
            .symmetric_difference(&inline_separators)
            .copied()
            .filter(|separator: &Separator| {
                newline_separators.contains(separator) != separator.is_newline_in_schema
            })
            .collect();
        let has_adjacent_chars =
            samples.iter().any(|sample| sample.observations.has_adjacent_chars);
        Self { has_adjacent_chars, inverted_separators }
    }
}

/// Identifies the separator before each value while the schema's steps are traversed.
#[derive(Default)]
pub(super) struct SeparatorTracker {
    previous: Option<VariableId>,
    has_pending_line_end: bool,
}

impl SeparatorTracker {
    /// Records that the schema has a line end before the next value.
    pub fn record_line_end(&mut self) {
        self.has_pending_line_end = true;
    }

    /// Advances to a value of the variable `next` and returns the separator before it, or `None` for
    /// the first value of the input.
    pub fn advance_to(&mut self, next: VariableId) -> Option<Separator> {
        let is_newline_in_schema = std::mem::take(&mut self.has_pending_line_end);
        let previous = self.previous.replace(next)?;
        Some(Separator { previous, next, is_newline_in_schema })
    }
}

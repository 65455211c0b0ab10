//! The state of the search for edits, and the methods that record an edit.

use super::edit::{Change, Edit};
use crate::syntax::cfg::CfgSet;
use crate::syntax::{expand_to_lines, Cursor, Tokens};
use std::ops::Range;

/// Collects the edits of one file. The sibling modules add the methods that handle each construct.
pub struct EditFinder<'a> {
    pub tokens: &'a Tokens<'a>,
    pub cfg_set: &'a CfgSet,
    /// The names of the macros defined so far in the blocks around the current token.
    pub local_macros: Vec<&'a str>,
    pub edits: Vec<Edit>,
}

/// The syntactic context of a token. A nested group has at least the context of the group around
/// it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Context {
    /// Directly inside a module.
    Module,
    /// Inside any other group, outside macros.
    Block,
    /// Inside the arguments of a macro call. They need not be Rust code, so nothing is deleted
    /// there.
    MacroArguments,
    MacroDefinition,
    /// Inside a definition that has `#[macro_export]`.
    ExportedMacroDefinition,
}

impl Context {
    /// Whether the token is inside a macro's arguments or definition.
    pub fn is_in_macro(self) -> bool {
        self >= Self::MacroArguments
    }

    /// Whether the token is inside a `macro_rules!` definition.
    pub fn is_in_macro_definition(self) -> bool {
        self >= Self::MacroDefinition
    }
}

impl EditFinder<'_> {
    /// Records `change` for the byte `range`.
    pub fn add_edit(&mut self, range: Range<usize>, change: Change) {
        self.edits.push(Edit { range, change, builtin_macro: None });
    }

    /// Records the deletion of the byte `range`.
    pub fn delete_bytes(&mut self, range: Range<usize>) {
        self.add_edit(range, Change::Replace(String::new()));
    }

    /// Records that the tokens at `indices` cannot be bundled, for `reason`.
    pub fn reject_tokens(&mut self, indices: Range<usize>, reason: &str) {
        self.add_edit(self.tokens.get_byte_range(indices), Change::Reject(reason.to_owned()));
    }

    /// Records the deletion of the tokens at `indices`, with their doc comments and lines.
    pub fn delete_node(&mut self, indices: Range<usize>) {
        self.delete_bytes(self.get_node_range(indices));
    }

    /// Records the deletion of the attribute from `start` up to `end`, with its line if that
    /// becomes empty.
    pub fn delete_attribute(&mut self, start: Cursor, end: Cursor) {
        self.delete_bytes(expand_to_lines(self.tokens.text, start.byte_range_until(end), false));
    }

    /// Returns the bytes of the tokens at `indices`, expanded to their doc comments and to entire
    /// lines.
    pub fn get_node_range(&self, indices: Range<usize>) -> Range<usize> {
        let start = self.tokens.cursor_at(indices.start).doc_start();
        let end = self.tokens.get_byte_range(indices).end;
        expand_to_lines(self.tokens.text, start..end, true)
    }

    /// Whether `cfg` predicates in `context` are evaluated with this crate's options.
    /// In a library's exported macro they use the calling crate's options, which the linker
    /// handles.
    pub fn uses_own_options(&self, context: Context) -> bool {
        context != Context::ExportedMacroDefinition || !self.cfg_set.scope.is_library()
    }
}

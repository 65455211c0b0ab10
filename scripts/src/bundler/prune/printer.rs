//! Prints the live tokens of library code, with the source location of each.
//!
//! Comments are omitted, except for attribution, and so are attributes that do not affect the
//! program. Whitespace follows the [`Layout`], but never changes how the text is tokenized.

use super::pruned_source::{PrunedSource, TokenRanges};
use super::stubs;
use crate::bundler::attribution;
use crate::syntax::tokens::{Token, TokenKind};
use crate::syntax::{Cursor, MappedSource, Tokens};
use std::collections::HashSet;
use std::ops::Range;

/// Minified code is wrapped after this many bytes, because editors and submission forms need lines.
const MINIFIED_LINE_LENGTH: usize = 240;
/// Pairs of characters that lex differently without a space between them, besides those ending in `=`.
const COMPOUND_PUNCTUATION: &str = ":: .. -> => <- << >> && || // /* */ ## #!";

/// The whitespace style of library code.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Four spaces per level, as rustfmt indents.
    Spaces,
    /// One tab per level, and no level for a module that was a file.
    Tabs,
    Minified,
}

/// Appends ranges of tokens to `output`.
pub(super) struct Printer<'a> {
    pub output: MappedSource,
    /// The tokens to omit: dead code, and code that has been printed already.
    pub skipped_ranges: TokenRanges,
    source: &'a MappedSource,
    tokens: &'a Tokens<'a>,
    layout: Layout,
    /// The macros that may stringify their arguments, in which spaces are therefore significant.
    stringifying_macros: HashSet<&'a str>,
    /// The byte offset in `output` of the current line.
    line_start: usize,
    /// The index of the `}` of each enclosing module that was a file, and so is unindented in `source`.
    file_module_ends: Vec<usize>,
}

impl<'a> Printer<'a> {
    /// Creates a printer with empty output for the live tokens of `pruned`.
    pub fn new(pruned: &'a PrunedSource, layout: Layout) -> Self {
        Self {
            output: MappedSource::default(),
            skipped_ranges: pruned.dead_ranges.clone(),
            source: &pruned.linked.source,
            tokens: &pruned.tokens,
            layout,
            stringifying_macros: find_stringifying_macros(&pruned.tokens),
            line_start: 0,
            file_module_ends: Vec::new(),
        }
    }

    /// Prints the tokens in `token_range` in the printer's layout, and ends the line. Skipped
    /// ranges, inert attributes and comments other than attribution are omitted. A doc comment in
    /// macro arguments becomes `#[doc=""]`.
    pub fn print_tokens(&mut self, token_range: Range<usize>) {
        self.line_start = self.output.text.len();
        let mut cursor = self.tokens.cursor_at(token_range.start);
        let mut last_printed = None;
        let mut macro_arguments_end = 0;
        while cursor.index() < token_range.end {
            let is_macro_argument = cursor.index() < macro_arguments_end;
            if let Some(end) = self.find_omitted_end(cursor, is_macro_argument) {
                cursor = self.tokens.cursor_at(end);
                continue;
            }
            if !is_macro_argument && let Some(call) = cursor.as_macro_call() {
                macro_arguments_end = call.arguments.next_sibling().index();
            }
            self.file_module_ends.pop_if(|end| *end == cursor.index());
            if let Some(last_printed) = last_printed {
                self.print_separator(last_printed, cursor);
            }
            let token = &self.tokens.list[cursor.index()];
            // A macro's matcher may require a doc comment.
            if is_macro_argument && token.doc_start < token.start {
                self.output.push_mapped("#[doc=\"\"]", self.source, token.start);
            }
            self.output.push_mapped(token.text, self.source, token.start);
            if self.opens_file_module(cursor) {
                self.file_module_ends.push(cursor.matching_delimiter().index());
            }
            last_printed = Some(cursor);
            cursor = cursor.next();
        }
        self.output.end_line();
    }

    /// If a skipped range, an inert attribute, or the comma before removed trailing imports begins
    /// at `start`, returns the index after it. An attribute in macro arguments is never omitted,
    /// because the macro's matcher may require it.
    fn find_omitted_end(&self, start: Cursor, is_macro_argument: bool) -> Option<usize> {
        if let Some(end) = self.skipped_ranges.get_end(start.index()) {
            return Some(end);
        }
        match start.text() {
            "#" if !is_macro_argument => self.find_inert_attribute_end(start),
            // The comma before the removed last imports of a single-line list.
            "," => {
                let end = self.tokens.cursor_at(self.skipped_ranges.get_end(start.next().index())?);
                let closes_list = end.text() == "}" && !self.get_text_before(end).contains('\n');
                closes_list.then_some(end.index())
            }
            _ => None,
        }
    }

    /// If `hash` is the `#` of an attribute that does not affect the program, returns the index
    /// after it. These are `doc`, `must_use`, `deprecated`, `rustfmt`, a Clippy `allow`,
    /// `cfg_attr(any(), …)`, and `inline` on a stub, unless they contain a metavariable.
    fn find_inert_attribute_end(&self, hash: Cursor) -> Option<usize> {
        let open = if hash.next().text() == "!" { hash.nth_next(2) } else { hash.next() };
        if open.text() != "[" {
            return None;
        }
        let name = open.next();
        let is_inert = match name.text() {
            "doc" | "must_use" | "deprecated" | "rustfmt" => true,
            "inline" => {
                let body_start = hash.parse_item().and_then(|function| function.body);
                body_start.is_some_and(|body_start| stubs::is_stub(self.tokens, body_start))
            }
            "allow" => name.next().split_at_commas().all(|lint| lint.text() == "clippy"),
            _ => name.starts_with(&["cfg_attr", "(", "any", "(", ")"]),
        };
        let has_metavariable =
            self.tokens.iter_range(open.group_contents()).any(|token| token.text() == "$");
        (is_inert && !has_metavariable).then_some(open.next_sibling().index())
    }

    /// Prints the whitespace and attribution comments between two consecutive tokens of the output.
    fn print_separator(&mut self, left: Cursor<'a>, right: Cursor<'a>) {
        // These two differ if tokens between `left` and `right` were omitted.
        let after_left = self.get_text_before(left.next());
        let before_right = self.get_text_before(right);
        let whitespace = if before_right.contains('\n') || right.is_group_end() {
            before_right
        } else {
            after_left
        };
        let comments = if opens_module(left) {
            attribution::extract_attribution_comments(self.tokens, left.index())
        } else {
            Vec::new()
        };
        let breaks_line = match self.layout {
            Layout::Spaces | Layout::Tabs => whitespace.contains('\n'),
            Layout::Minified => {
                self.output.text.len() > self.line_start + MINIFIED_LINE_LENGTH
                    && matches!(left.text(), ";" | "}")
            }
        };
        if !breaks_line && comments.is_empty() {
            return self.print_inline_separator(left, right, !whitespace.is_empty());
        }
        let keeps_blank_line = self.layout != Layout::Minified
            && after_left.contains("\n\n")
            && !left.is_group_start()
            && !right.is_group_end();
        self.output.push_generated(if keeps_blank_line { "\n\n" } else { "\n" });
        let indent = match self.layout {
            Layout::Spaces => {
                "    ".repeat(self.file_module_ends.len() + get_indent_level(whitespace))
            }
            Layout::Tabs => "\t".repeat(get_indent_level(whitespace)),
            Layout::Minified => String::new(),
        };
        for comment in comments {
            self.output.push_generated(&format!("{indent}{comment}\n"));
        }
        self.output.push_mapped(&indent, self.source, right.byte_range().start);
        self.line_start = self.output.text.len();
    }

    /// Prints a space between two tokens on one line if the lexer needs it, or if the source
    /// `had_space` and the layout preserves it. If the two were on different source lines, it also
    /// records the origin of `right`.
    fn print_inline_separator(&mut self, left: Cursor, right: Cursor, had_space: bool) {
        let left_token = &self.tokens.list[left.index()];
        let right_token = &self.tokens.list[right.index()];
        let keeps_space =
            had_space && (self.layout != Layout::Minified || self.may_be_stringified(right));
        if keeps_space || needs_space_between(left_token, right_token) {
            self.output.push_mapped(" ", self.source, right_token.start);
        }
        if self.tokens.text[left_token.start..right_token.start].contains('\n') {
            self.output.mark_origin(self.source, right_token.start);
        }
    }

    /// Whether `token` is in the arguments of a macro that may stringify them.
    fn may_be_stringified(&self, token: Cursor) -> bool {
        let mut calls =
            token.enclosing_groups().filter_map(|open| open.nth_previous(2).as_macro_call());
        calls.any(|call| self.stringifying_macros.contains(call.name.text()))
    }

    /// Returns the whitespace and comments between `token` and the previous token of the source.
    fn get_text_before(&self, token: Cursor) -> &'a str {
        &self.tokens.text[token.previous().byte_range().end..token.byte_range().start]
    }

    /// Whether `token` is the `{` of a module that was inlined from a file. The contents of such a
    /// module are not indented further than its `mod` keyword.
    fn opens_file_module(&self, token: Cursor) -> bool {
        let get_level =
            |token: Cursor| get_indent_level(&self.tokens.text[..token.byte_range().start]);
        opens_module(token) && get_level(token.next()) <= get_level(token.nth_previous(2))
    }
}

/// Whether `token` is the `{` of an inline module.
fn opens_module(token: Cursor) -> bool {
    token.text() == "{" && token.is_preceded_by(&["mod", "_"])
}

/// Returns `stringify` and the name of each macro in `tokens` whose definition calls it.
fn find_stringifying_macros<'a>(tokens: &'a Tokens<'a>) -> HashSet<&'a str> {
    let groups = tokens.find_sequence(&["stringify", "!"]).flat_map(Cursor::enclosing_groups);
    let macro_bodies = groups.filter(|open| open.nth_previous(3).text() == "macro_rules");
    macro_bodies.map(|open| open.previous().text()).chain(["stringify"]).collect()
}

/// Returns the indentation level of the last line of `text`. A tab or four spaces are one level.
fn get_indent_level(text: &str) -> usize {
    let line = text.rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    indent.matches('\t').count() + indent.matches(' ').count().div_ceil(4)
}

/// Whether `left` and `right` were separated in the source, and would lex differently if adjacent.
fn needs_space_between(left: &Token, right: &Token) -> bool {
    if left.start + left.text.len() == right.start {
        return false;
    }
    match (left.kind, right.kind) {
        (TokenKind::Open(_) | TokenKind::Close(_), _)
        | (_, TokenKind::Open(_) | TokenKind::Close(_)) => false,
        (TokenKind::Punct, TokenKind::Punct) => {
            let pair = format!("{}{}", &left.text[left.text.len() - 1..], &right.text[..1]);
            let is_compound_with_equals =
                pair.ends_with('=') && "=!<>+-*/%^&|.".contains(&pair[..1]);
            is_compound_with_equals
                || COMPOUND_PUNCTUATION.split(' ').any(|compound| compound == pair)
        }
        (TokenKind::Punct, _) => {
            left.text == "#" || left.text == "." && right.kind == TokenKind::Literal
        }
        (_, TokenKind::Punct) => {
            right.text == "#" || right.text == "." && left.kind == TokenKind::Literal
        }
        _ => true,
    }
}

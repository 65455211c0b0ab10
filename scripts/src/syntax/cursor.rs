//! A position in a token list that can move in both directions and recognize the syntax around it.
//!
//! Moving past either end of the list is not an error. A cursor that is out of bounds has empty
//! text and matches nothing, so lookahead and lookbehind need no bounds checks.

use super::tokens::{is_keyword, Token, TokenKind, Tokens};
use std::ops::Range;

/// A position in [`Tokens`], which may be out of bounds.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    tokens: &'a Tokens<'a>,
    /// Positions before the first token wrap around to indices near `usize::MAX`.
    index: usize,
}

/// A macro invocation, `name!(…)`, with any kind of delimiter.
#[derive(Clone, Copy)]
pub struct MacroCall<'a> {
    /// The last segment of the macro's path.
    pub name: Cursor<'a>,
    /// The delimiter that opens the arguments.
    pub arguments: Cursor<'a>,
}

/// The `use` declaration around a token.
#[derive(Clone, Copy)]
pub struct EnclosingUse<'a> {
    /// The `use` keyword.
    pub keyword: Cursor<'a>,
    /// Whether a path segment precedes the token, as `std` precedes `fmt` in `use std::{io, fmt}`.
    pub has_prefix: bool,
}

/// Compares positions. Both cursors must belong to the same token list.
impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Tokens<'a> {
    /// Returns a cursor at the token with this `index`, which may be out of bounds.
    pub fn cursor_at(&'a self, index: usize) -> Cursor<'a> {
        Cursor { tokens: self, index }
    }

    /// Returns a cursor at each token in source order, including the tokens inside groups.
    pub fn iter(&'a self) -> impl Iterator<Item = Cursor<'a>> {
        self.iter_range(0..self.list.len())
    }

    /// Returns a cursor at each of the token `indices`.
    pub fn iter_range(&'a self, indices: Range<usize>) -> impl Iterator<Item = Cursor<'a>> {
        indices.map(|index| self.cursor_at(index))
    }

    /// Returns a cursor at the start of each occurrence of `pattern`, as [`Cursor::starts_with`]
    /// defines it.
    pub fn find_sequence(&'a self, pattern: &[&str]) -> impl Iterator<Item = Cursor<'a>> {
        memchr::memmem::find_iter(self.text.as_bytes(), pattern[0])
            .filter_map(|offset| self.list.binary_search_by_key(&offset, |token| token.start).ok())
            .map(|index| self.cursor_at(index))
            .filter(|cursor| cursor.starts_with(pattern))
    }
}

impl<'a> Cursor<'a> {
    /// The index of this token in its list.
    pub fn index(self) -> usize {
        self.index
    }

    /// The token at this position, or `None` if the position is out of bounds.
    pub fn token(self) -> Option<&'a Token<'a>> {
        self.tokens.list.get(self.index)
    }

    /// The source text of this token, or `""` if the position is out of bounds.
    pub fn text(self) -> &'a str {
        self.token().map_or("", |token| token.text)
    }

    /// The kind of this token, or `None` if the position is out of bounds.
    pub fn kind(self) -> Option<TokenKind> {
        self.token().map(|token| token.kind)
    }

    /// The bytes of this token in the source text. Out of bounds, it is the empty range at the end
    /// of the text.
    pub fn byte_range(self) -> Range<usize> {
        let start = self.token().map_or(self.tokens.text.len(), |token| token.start);
        start..start + self.text().len()
    }

    /// The bytes from the start of this token to the end of the token before `end`, which must come
    /// later.
    pub fn byte_range_until(self, end: Self) -> Range<usize> {
        self.tokens.get_byte_range(self.index..end.index)
    }

    /// The source text from this token up to the later token `end`, exclusive.
    pub fn text_until(self, end: Self) -> &'a str {
        self.tokens.get_source_text(self.index..end.index)
    }

    /// The byte offset of this token's doc comments, or of the token itself if it has none.
    pub fn doc_start(self) -> usize {
        self.token().map_or(self.tokens.text.len(), |token| token.doc_start)
    }

    /// Moves to the token with this `index` in the same list.
    pub fn move_to(self, index: usize) -> Self {
        self.tokens.cursor_at(index)
    }

    /// Moves to the next token if the text of this one is `text`, and otherwise stays.
    pub fn skip_optional(self, text: &str) -> Self {
        if self.text() == text {
            self.next()
        } else {
            self
        }
    }

    /// Moves to the next token, entering a group if this token opens one.
    pub fn next(self) -> Self {
        self.nth_next(1)
    }

    /// Moves to the previous token, entering a group if that token closes one.
    pub fn previous(self) -> Self {
        self.nth_previous(1)
    }

    /// Moves `count` tokens forward.
    pub fn nth_next(self, count: usize) -> Self {
        self.tokens.cursor_at(self.index.wrapping_add(count))
    }

    /// Moves `count` tokens backward.
    pub fn nth_previous(self, count: usize) -> Self {
        self.tokens.cursor_at(self.index.wrapping_sub(count))
    }

    /// Moves past this token or, if it opens a group, past the entire group.
    pub fn next_sibling(self) -> Self {
        match self.kind() {
            Some(TokenKind::Open(close)) => self.tokens.cursor_at(close + 1),
            _ => self.next(),
        }
    }

    /// Moves past the next sibling token whose text is `separator`, or to the end of the group if
    /// there is none.
    pub fn skip_past(self, separator: &str) -> Self {
        let mut cursor = self;
        while !cursor.is_group_end() {
            let is_separator = cursor.text() == separator;
            cursor = cursor.next_sibling();
            if is_separator {
                break;
            }
        }
        cursor
    }

    /// Moves to the delimiter that pairs with this one. Any other token is returned unchanged.
    pub fn matching_delimiter(self) -> Self {
        match self.kind() {
            Some(TokenKind::Open(other) | TokenKind::Close(other)) => self.tokens.cursor_at(other),
            _ => self,
        }
    }

    /// Whether this token is an identifier or a keyword.
    pub fn is_ident(self) -> bool {
        self.kind() == Some(TokenKind::Ident)
    }

    /// Whether this token is `(`, `[` or `{`.
    pub fn is_group_start(self) -> bool {
        matches!(self.kind(), Some(TokenKind::Open(_)))
    }

    /// Whether this token closes a group, or the position is out of bounds.
    pub fn is_group_end(self) -> bool {
        matches!(self.kind(), None | Some(TokenKind::Close(_)))
    }

    /// Whether the tokens from here on have the texts in `pattern`, in which `_` matches any one
    /// token.
    pub fn starts_with(self, pattern: &[&str]) -> bool {
        pattern
            .iter()
            .enumerate()
            .all(|(offset, &expected)| expected == "_" || self.nth_next(offset).text() == expected)
    }

    /// Whether the tokens just before this one match `pattern`, as in [`Self::starts_with`].
    pub fn is_preceded_by(self, pattern: &[&str]) -> bool {
        self.nth_previous(pattern.len()).starts_with(pattern)
    }

    /// The value of this token if it is a string literal.
    pub fn as_string_literal(self) -> Option<String> {
        syn::parse_str::<syn::LitStr>(self.text()).ok().map(|literal| literal.value())
    }

    /// The macro invocation whose name is this token, if there is one.
    pub fn as_macro_call(self) -> Option<MacroCall<'a>> {
        let arguments = self.nth_next(2);
        let is_call = self.next().text() == "!"
            && self.is_ident()
            && arguments.is_group_start()
            && !is_keyword(self.text());
        is_call.then_some(MacroCall { name: self, arguments })
    }

    /// The indices of the tokens inside the group that this token opens, without its delimiters.
    pub fn group_contents(self) -> Range<usize> {
        self.index + 1..self.matching_delimiter().index
    }

    /// Returns each token inside the group that this token opens, including those of nested groups.
    pub fn iter_group(self) -> impl Iterator<Item = Self> {
        self.tokens.iter_range(self.group_contents())
    }

    /// Returns the first token of each comma-separated element of the group that this token opens.
    pub fn split_at_commas(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.next()), |element| Some(element.skip_past(",")))
            .take_while(|element| !element.is_group_end())
    }

    /// Returns the opening delimiter of each group around this token, innermost first.
    pub fn enclosing_groups(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.enclosing_group(), |open| open.enclosing_group())
    }

    /// Returns the opening delimiter of the innermost group around this token.
    pub fn enclosing_group(self) -> Option<Self> {
        let open = self.tokens.parents.get(self.index).copied().flatten()?;
        Some(self.tokens.cursor_at(open))
    }

    /// Returns the `{` of the innermost inline module around this token.
    pub fn enclosing_module(self) -> Option<Self> {
        self.enclosing_groups()
            .find(|open| open.text() == "{" && open.is_preceded_by(&["mod", "_"]))
    }

    /// Returns the `use` declaration that contains this token, if there is one, and whether a path
    /// segment precedes the token in it.
    pub fn enclosing_use(self) -> Option<EnclosingUse<'a>> {
        let mut has_prefix = false;
        let mut is_in_sibling = false;
        let mut cursor = self.previous();
        while cursor.text() != "use" {
            match cursor.text() {
                "{" => is_in_sibling = false,
                "," => is_in_sibling = true,
                "}" if is_in_sibling => cursor = cursor.matching_delimiter(),
                "::" | "*" | "$" => {}
                _ if cursor.is_ident() => has_prefix |= !is_in_sibling,
                _ => return None,
            }
            cursor = cursor.previous();
        }
        Some(EnclosingUse { keyword: cursor, has_prefix })
    }

    /// Returns the first segment of the `use` declaration around this token, if a segment precedes
    /// the token.
    pub fn find_use_root(self) -> Option<&'a str> {
        let declaration = self.enclosing_use().filter(|declaration| declaration.has_prefix)?;
        let mut preceding = self.tokens.iter_range(declaration.keyword.index + 1..self.index);
        preceding.find(|token| token.is_ident()).map(Self::text)
    }

    /// Returns the path segment before this one, looking through the braces of a `use`, or `""` if
    /// there is none.
    pub fn parent_segment(self) -> &'a str {
        let start = match self.previous().text() {
            "{" | "," => self.enclosing_group().unwrap_or(self),
            _ => self,
        };
        if start.previous().text() == "::" {
            start.nth_previous(2).text()
        } else {
            ""
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find<'a>(tokens: &'a Tokens<'a>, text: &str) -> Cursor<'a> {
        tokens.find_sequence(&[text]).next().unwrap()
    }

    #[test]
    fn out_of_bounds_cursor_is_empty_and_can_move_back() {
        let tokens = Tokens::new("a b", "").unwrap();
        let before_start = tokens.cursor_at(0).previous();
        assert_eq!([before_start.text(), before_start.next().text()], ["", "a"]);
        assert_eq!(tokens.cursor_at(1).next().text(), "");
    }

    #[test]
    fn keyword_before_negation_is_not_a_macro_call() {
        let tokens = Tokens::new("if !(a) { dbg![b] }", "").unwrap();
        let calls = tokens.iter().filter_map(Cursor::as_macro_call);
        assert_eq!(Vec::from_iter(calls.map(|call| call.name.text())), ["dbg"]);
    }

    #[test]
    fn enclosing_use_ignores_the_segments_of_siblings() {
        let tokens = Tokens::new("use {std::{io, fmt}, algo}; fn main() {}", "").unwrap();
        let has_prefix = |text| find(&tokens, text).enclosing_use().map(|found| found.has_prefix);
        assert_eq!(["fmt", "algo", "main"].map(has_prefix), [Some(true), Some(false), None]);
    }

    #[test]
    fn commas_in_nested_groups_do_not_split() {
        let tokens = Tokens::new("f(a, g(b, c), d,)", "").unwrap();
        let elements = find(&tokens, "(").split_at_commas();
        assert_eq!(Vec::from_iter(elements.map(Cursor::text)), ["a", "g", "d"]);
    }
}

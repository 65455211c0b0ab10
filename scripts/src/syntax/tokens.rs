//! The tokens of a source text as one flat list.
//!
//! Unlike a syntax tree, the list is quick to build and search, and it includes the tokens inside
//! macro definitions and invocations. Tokens are in source order and delimiters are balanced.
//! Comments, including doc comments, are not tokens. Use a [`Cursor`](super::Cursor) to navigate.

use super::lexer::lex_source;
use anyhow::Result;
use proc_macro2::{Group, Spacing, TokenStream, TokenTree};
use std::ops::Range;

/// The lexical class of a [`Token`].
#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Ident,
    Lifetime,
    Literal,
    /// One punctuation character, or `::`, `->` or `=>`.
    Punct,
    /// An opening delimiter, with the index of its closing delimiter.
    Open(usize),
    /// A closing delimiter, with the index of its opening delimiter.
    Close(usize),
}

/// One token and its position in the source text.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The byte offset of the token.
    pub start: usize,
    /// The byte offset of the outer doc comments before the token, or `start` if there are none.
    pub doc_start: usize,
}

/// A source text and its tokens.
pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: Vec<Token<'a>>,
    /// For each token, the index of the delimiter that opens its innermost group.
    pub(super) parents: Vec<Option<usize>>,
}

impl<'a> Tokens<'a> {
    /// Lexes `text`. A syntax error is reported as a location in `file_name`.
    pub fn new(text: &'a str, file_name: &str) -> Result<Self> {
        let mut tokens = Self { text, list: Vec::new(), parents: Vec::new() };
        tokens.append_stream(lex_source(text, file_name)?);
        tokens.parents = compute_parents(&tokens.list);
        Ok(tokens)
    }

    /// Appends the tokens of `stream`, flattening its groups and merging lifetimes, `::`, `->` and
    /// `=>`. A doc comment yields no token; an outer one sets `doc_start` of the next token.
    fn append_stream(&mut self, stream: TokenStream) {
        // The previous token, if it is punctuation that the current token follows without a space.
        let mut adjacent_punct = None;
        let mut pending_doc_start = None;
        for tree in stream {
            let Range { mut start, end } = tree.span().byte_range();
            let text = &self.text[start..end];
            // The lexer converts a doc comment to an attribute, each token of which spans the
            // entire comment.
            if text.starts_with("//") || text.starts_with("/*") {
                let is_inner_doc = text.as_bytes()[2] == b'!';
                if !is_inner_doc {
                    pending_doc_start.get_or_insert(start);
                }
                continue;
            }
            let previous_punct = adjacent_punct.take();
            let doc_start = pending_doc_start.take().unwrap_or(start);
            let kind = match tree {
                TokenTree::Group(group) => {
                    self.append_group(group, start..end, doc_start);
                    continue;
                }
                TokenTree::Ident(_) if previous_punct == Some('\'') => TokenKind::Lifetime,
                TokenTree::Ident(_) => TokenKind::Ident,
                TokenTree::Literal(_) => TokenKind::Literal,
                TokenTree::Punct(punct) => {
                    if punct.spacing() == Spacing::Joint {
                        adjacent_punct = Some(punct.as_char());
                    }
                    TokenKind::Punct
                }
            };
            let continues_previous_token = matches!(
                (previous_punct, text),
                (Some(':'), ":") | (Some('-' | '='), ">") | (Some('\''), _)
            );
            if continues_previous_token && let Some(first_half) = self.list.pop() {
                start = first_half.start;
                adjacent_punct = None;
            }
            let text = &self.text[start..end];
            self.list.push(Token { kind, text, start, doc_start: doc_start.min(start) });
        }
    }

    /// Appends the delimiters and the contents of `group`, which covers `bytes`.
    fn append_group(&mut self, group: Group, bytes: Range<usize>, doc_start: usize) {
        let open_index = self.list.len();
        self.list.push(Token {
            // The closing index is set once the contents are appended.
            kind: TokenKind::Open(open_index),
            text: &self.text[bytes.start..bytes.start + 1],
            start: bytes.start,
            doc_start,
        });
        // Dropping the group first lets its stream be moved, not cloned.
        let stream = group.stream();
        drop(group);
        self.append_stream(stream);
        self.list[open_index].kind = TokenKind::Open(self.list.len());
        let close_start = bytes.end - 1;
        self.list.push(Token {
            kind: TokenKind::Close(open_index),
            text: &self.text[close_start..bytes.end],
            start: close_start,
            doc_start: close_start,
        });
    }

    /// Returns the source text of the tokens at `indices`, which must not be empty.
    pub fn get_source_text(&self, indices: Range<usize>) -> &'a str {
        &self.text[self.get_byte_range(indices)]
    }

    /// Returns the bytes that the tokens at `indices` cover. `indices` must not be empty.
    pub fn get_byte_range(&self, indices: Range<usize>) -> Range<usize> {
        let last = &self.list[indices.end - 1];
        self.list[indices.start].start..last.start + last.text.len()
    }

    /// Returns the index of the first token that starts at or after the byte `offset`.
    pub fn find_index_at_offset(&self, offset: usize) -> usize {
        self.list.partition_point(|token| token.start < offset)
    }
}

/// Returns the index of the opening delimiter around each of `tokens`. A closing delimiter is
/// inside its own group.
fn compute_parents(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut parents = Vec::with_capacity(tokens.len());
    let mut open_groups = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        parents.push(open_groups.last().copied());
        match token.kind {
            TokenKind::Open(_) => open_groups.push(index),
            TokenKind::Close(_) => _ = open_groups.pop(),
            _ => {}
        }
    }
    parents
}

/// Whether `word` is a keyword that can directly precede a path or a `!`, but cannot be a path
/// segment.
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "break"
            | "const"
            | "dyn"
            | "else"
            | "for"
            | "if"
            | "impl"
            | "in"
            | "let"
            | "match"
            | "mut"
            | "pub"
            | "return"
            | "use"
            | "where"
            | "while"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_skipped_and_multi_character_tokens_are_merged() {
        let source = "//! 가\n/// 나\nfn f<'a>(x: &'a ::b) -> [u8; '}'] /** c */ { r#\"//\"# }";
        let tokens = Tokens::new(source, "").unwrap();
        let texts: Vec<&str> = tokens.list.iter().map(|token| token.text).collect();
        assert_eq!(texts.join(" "), "fn f < 'a > ( x : & 'a :: b ) -> [ u8 ; '}' ] { r#\"//\"# }");
    }

    #[test]
    fn nested_group_is_skipped_as_one_sibling() {
        let tokens = Tokens::new("(a [b; '}']) c", "").unwrap();
        let start = tokens.cursor_at(0);
        assert_eq!(start.next_sibling().text(), "c");
        assert_eq!(start.skip_past(";").index(), tokens.list.len());
    }

    #[test]
    fn doc_start_includes_only_outer_doc_comments() {
        let tokens = Tokens::new("//! a\n/// b\n/// c\nfn", "").unwrap();
        assert_eq!(&tokens.text[tokens.list[0].doc_start..], "/// b\n/// c\nfn");
    }
}

//! A position in a token list. Copying a cursor saves the position for backtracking.

use crate::constraints::parse::token::{Token, TokenKind};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    tokens: &'a [Token],
    /// The number of tokens consumed.
    pub position: usize,
}

impl<'a> Cursor<'a> {
    /// Creates a cursor before the first of `tokens`.
    pub fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, position: 0 }
    }

    /// Returns the next token without consuming it.
    pub fn peek_token(&self) -> Option<&'a Token> {
        self.tokens.get(self.position)
    }

    /// Returns the kind of the next token without consuming it.
    pub fn peek_kind(&self) -> Option<&'a TokenKind> {
        self.peek_token().map(|token| &token.kind)
    }

    /// Consumes and returns the next token.
    pub fn next_token(&mut self) -> Option<&'a Token> {
        let token = self.peek_token()?;
        self.position += 1;
        Some(token)
    }

    /// Consumes the next token if it has `kind`, and returns whether it did.
    pub fn consume_if(&mut self, kind: &TokenKind) -> bool {
        let is_match = self.peek_kind() == Some(kind);
        if is_match {
            self.position += 1;
        }
        is_match
    }

    /// Consumes the next token if it has `kind`, and returns `None` otherwise.
    pub fn expect_kind(&mut self, kind: &TokenKind) -> Option<()> {
        self.consume_if(kind).then_some(())
    }

    /// Returns whether a gap precedes the next token, or no token remains.
    pub fn is_at_gap(&self) -> bool {
        self.peek_token().is_none_or(|token| token.follows_gap)
    }

    /// Returns the tokens that were consumed since the cursor was at the position `start`.
    pub fn consumed_since(&self, start: usize) -> &'a [Token] {
        &self.tokens[start..self.position]
    }

    /// Runs `parse_node`, and restores the position if it fails.
    pub fn try_parse<T>(&mut self, parse_node: fn(&mut Self) -> Option<T>) -> Option<T> {
        let mut attempt = *self;
        let node = parse_node(&mut attempt)?;
        *self = attempt;
        Some(node)
    }
}

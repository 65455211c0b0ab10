//! The tokens that the lexer produces, token repair rewrites and the parser consumes.

use super::ast::format_subscripted;
use crate::constraints::expression::{Expr, Relation};
use std::convert::Infallible;
use std::fmt::{self, Display};
use std::ops::Range;

/// Limits the lookahead, and with it the recursion depth of the parser and the depth of an expression.
pub const MAX_FORMULA_TOKENS: usize = 150;

/// A token with its source text.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    /// Its text for messages. It is empty for a token that `repair` inserted.
    pub text: String,
    /// Its byte range in the lexed text.
    pub span: Range<usize>,
    /// The start of the text, whitespace or a LaTeX spacing command precedes it.
    pub follows_gap: bool,
    /// Whitespace precedes it.
    pub follows_space: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    /// A constant: an integer, a fraction for a decimal, or a power of ten that exceeds `i128`.
    Number(Expr<Infallible>),
    Identifier(Identifier),
    Relation(Relation),
    Plus,
    Minus,
    /// A minus sign before a word, which is not a subtraction. Only `repair` produces it.
    Hyphen,
    Star,
    Slash,
    Percent,
    Caret,
    /// `(`, `[` or `{`.
    OpenBracket,
    CloseBracket,
    OpenFloor,
    CloseFloor,
    OpenCeiling,
    CloseCeiling,
    Bar,
    Comma,
    Ellipsis,
    Sum,
    /// `\frac`, which two operands follow.
    Fraction,
    /// Punctuation, a non-ASCII letter or an unknown symbol.
    Other(char),
}

/// A word or a quoted string, with the subscripts that follow it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identifier {
    pub word: String,
    pub subscripts: Vec<SubscriptTokens>,
    pub is_quoted: bool,
    /// The original word, such as `ai`, if `repair` merged `ai+1` or `ai,j` into this token.
    pub flattened_word: Option<String>,
}

/// One comma-separated subscript of an identifier.
#[derive(Clone, Debug, PartialEq)]
pub struct SubscriptTokens {
    pub text: String,
    pub tokens: Vec<Token>,
}

impl Token {
    /// Returns the token's identifier, if it is one.
    pub fn as_identifier(&self) -> Option<&Identifier> {
        match &self.kind {
            TokenKind::Identifier(identifier) => Some(identifier),
            _ => None,
        }
    }

    /// Returns the token's value, if it is an integer.
    pub fn as_integer(&self) -> Option<i128> {
        match &self.kind {
            TokenKind::Number(number) => number.as_number(),
            _ => None,
        }
    }
}

impl Display for Identifier {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_quoted {
            return write!(formatter, "`{}`", self.word);
        }
        let texts: Vec<&str> =
            self.subscripts.iter().map(|subscript| subscript.text.as_str()).collect();
        formatter.write_str(&format_subscripted(&self.word, &texts.join(",")))
    }
}

//! Parses arithmetic expressions. Constant subexpressions are folded as they are built.
//!
//! ```text
//! expression = ["-"] product (("+" | "-") product)*
//! product    = power (["*" | "/" | "%"] power)*
//! power      = atom ["^" power]
//! atom       = number | name | function "(" expression ("," expression)* ")" | "(" expression ")"
//!            | "|" expression "|" | "⌊" expression "⌋" | "⌈" expression "⌉" | "\frac" atom atom
//! ```

use super::cursor::Cursor;
use crate::constraints::expression::{Expr, Operator};
use crate::constraints::parse::ast::{Expression, Name, Subscript};
use crate::constraints::parse::token::{
    Identifier, SubscriptTokens, TokenKind, MAX_FORMULA_TOKENS,
};
use std::convert::Infallible;

/// Parses a sum or difference of products, with an optional leading minus sign.
pub fn parse_expression(cursor: &mut Cursor) -> Option<Expression> {
    let is_negated = cursor.consume_if(&TokenKind::Minus) || cursor.consume_if(&TokenKind::Hyphen);
    let first = parse_product(cursor)?;
    let mut sum = if is_negated { Expr::Number(0) - first } else { first };
    loop {
        if cursor.consume_if(&TokenKind::Plus) {
            sum = sum + parse_product(cursor)?;
        } else if cursor.consume_if(&TokenKind::Minus) {
            sum = sum - parse_product(cursor)?;
        } else {
            return Some(sum);
        }
    }
}

/// Parses powers that are joined by `*`, `/` or `%`, or by juxtaposition as in `2n` and `n(n-1)`.
fn parse_product(cursor: &mut Cursor) -> Option<Expression> {
    let mut product = parse_power(cursor)?;
    loop {
        let operator = match cursor.peek_kind() {
            Some(TokenKind::Star) => Operator::Mul,
            Some(TokenKind::Slash) => Operator::Fraction,
            Some(TokenKind::Percent) => Operator::Rem,
            Some(TokenKind::Identifier(_) | TokenKind::OpenBracket) if !cursor.is_at_gap() => {
                // The bracket may instead open an index range, such as `(1≤i≤n)`.
                let Some(factor) = cursor.try_parse(parse_power) else { return Some(product) };
                product = product * factor;
                continue;
            }
            _ => return Some(product),
        };
        cursor.next_token();
        product = Expr::new_binary(operator, product, parse_power(cursor)?);
    }
}

/// Parses an atom with an optional exponent, which associates to the right.
fn parse_power(cursor: &mut Cursor) -> Option<Expression> {
    let base = parse_atom(cursor)?;
    if !cursor.consume_if(&TokenKind::Caret) {
        return Some(base);
    }
    Some(Expr::new_binary(Operator::Pow, base, parse_power(cursor)?))
}

/// Parses a number, a name, a function call, a `\frac`, or an expression between delimiters. A floor or
/// ceiling must enclose a fraction, and becomes an integer division.
pub fn parse_atom(cursor: &mut Cursor) -> Option<Expression> {
    match &cursor.next_token()?.kind {
        TokenKind::Number(constant) => {
            let Ok(number) = constant.try_map::<Name, Infallible>(&|never, _| match *never {});
            Some(number)
        }
        TokenKind::Identifier(identifier) => parse_name_or_call(cursor, identifier),
        TokenKind::OpenBracket => parse_until(cursor, &TokenKind::CloseBracket),
        TokenKind::Bar => parse_until(cursor, &TokenKind::Bar).map(Expr::abs),
        TokenKind::OpenFloor => {
            let (numerator, denominator) = parse_fraction_until(cursor, &TokenKind::CloseFloor)?;
            Some(numerator / denominator)
        }
        TokenKind::OpenCeiling => {
            let (numerator, denominator) = parse_fraction_until(cursor, &TokenKind::CloseCeiling)?;
            Some((numerator + denominator.clone() - Expr::Number(1)) / denominator)
        }
        TokenKind::Fraction => {
            let numerator = parse_atom(cursor)?;
            let denominator = parse_atom(cursor)?;
            Some(Expr::new_binary(Operator::Fraction, numerator, denominator))
        }
        _ => None,
    }
}

/// Parses the arguments if the consumed `identifier` starts a call of `min`, `max`, `abs` or `len`.
/// Otherwise converts it to a name.
fn parse_name_or_call(cursor: &mut Cursor, identifier: &Identifier) -> Option<Expression> {
    match identifier.word.as_str() {
        "min" if cursor.consume_if(&TokenKind::OpenBracket) => {
            fold_arguments(cursor, Operator::Min)
        }
        "max" if cursor.consume_if(&TokenKind::OpenBracket) => {
            fold_arguments(cursor, Operator::Max)
        }
        "abs" | "len" if cursor.consume_if(&TokenKind::OpenBracket) => {
            parse_until(cursor, &TokenKind::CloseBracket).map(Expr::abs)
        }
        _ => Some(Expr::Variable(Name {
            subscripts: identifier.subscripts.iter().map(parse_subscript).collect(),
            is_quoted: identifier.is_quoted,
            ..Name::new(&identifier.word)
        })),
    }
}

/// Parses the tokens of one subscript. The result has no index unless they are exactly one expression.
fn parse_subscript(subscript: &SubscriptTokens) -> Subscript {
    let tokens = &subscript.tokens;
    let mut cursor = Cursor::new(&tokens[..tokens.len().min(MAX_FORMULA_TOKENS)]);
    let index = parse_expression(&mut cursor).filter(|_| cursor.position == tokens.len());
    Subscript { text: subscript.text.clone(), index }
}

/// Parses comma-separated arguments and the closing bracket, and combines the arguments with `operator`.
fn fold_arguments(cursor: &mut Cursor, operator: Operator) -> Option<Expression> {
    let mut result = parse_expression(cursor)?;
    while cursor.consume_if(&TokenKind::Comma) {
        result = Expr::new_binary(operator, result, parse_expression(cursor)?);
    }
    cursor.expect_kind(&TokenKind::CloseBracket)?;
    Some(result)
}

/// Parses an expression and the `delimiter` that must follow it.
fn parse_until(cursor: &mut Cursor, delimiter: &TokenKind) -> Option<Expression> {
    let expression = parse_expression(cursor)?;
    cursor.expect_kind(delimiter)?;
    Some(expression)
}

/// Parses a fraction and the `delimiter` that must follow it. Returns the numerator and the denominator.
fn parse_fraction_until(
    cursor: &mut Cursor,
    delimiter: &TokenKind,
) -> Option<(Expression, Expression)> {
    match parse_until(cursor, delimiter)? {
        Expr::Binary(Operator::Fraction, numerator, denominator) => {
            Some((*numerator, *denominator))
        }
        _ => None,
    }
}

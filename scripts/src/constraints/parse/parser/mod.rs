//! A recursive-descent parser from repaired tokens to formulas.
//!
//! ```text
//! chain      = term (relation term)+
//! term       = "…" | "sum" ["of"] list | tuple | name ("+" (name | "…"))+ | list
//! tuple      = "(" expression ("," (expression | "…"))+ ")"
//! list       = expression | name ("," (name | "…"))+
//! ```
//!
//! `expressions` has the grammar of arithmetic. Formulas are embedded in prose, so each entry point
//! parses a prefix of its tokens, and returns the node with the number of tokens consumed. Failure is
//! `None`: the caller then treats the tokens as words.

mod cursor;
mod expressions;

use super::ast::{is_list_member, Chain, Expression, Name, Term};
use super::token::{Token, TokenKind};
use crate::constraints::expression::{Expr, Relation};
use cursor::Cursor;
use expressions::{parse_atom, parse_expression};
use std::convert::Infallible;

/// Parses a chain with at least one relation from the start of `tokens`.
pub fn parse_chain(tokens: &[Token]) -> Option<(Chain, usize)> {
    let mut cursor = Cursor::new(tokens);
    let mut chain = Chain { terms: Vec::new(), relations: Vec::new() };
    loop {
        let term = parse_chain_term(&mut cursor, &chain.terms)?;
        chain.terms.push(term);
        let Some(&TokenKind::Relation(relation)) = cursor.peek_kind() else { break };
        cursor.next_token();
        chain.relations.push(relation);
    }
    (!chain.relations.is_empty()).then_some((chain, cursor.position))
}

/// Parses one term, which may be a list of several names, from the start of `tokens`.
pub fn parse_term(tokens: &[Token]) -> Option<(Term, usize)> {
    let mut cursor = Cursor::new(tokens);
    let term = parse_chain_term(&mut cursor, &[])?;
    Some((term, cursor.position))
}

/// Parses one term from the start of `tokens`, but only the first name of a list such as `H, W`.
pub fn parse_operand(tokens: &[Token]) -> Option<(Term, usize)> {
    match parse_term(tokens) {
        Some((Term::List(members), _)) if members.len() > 1 => {}
        Some(parsed) => return Some(parsed),
        None => {}
    }
    let mut cursor = Cursor::new(tokens);
    let expression = parse_expression(&mut cursor)?;
    Some((Term::from_expression(expression), cursor.position))
}

/// Parses one term of a chain: an ellipsis, a sum, a tuple or a list. `preceding_terms` decide where a list
/// ends. Returns `None` for a flattened binomial coefficient such as `(nk)`.
fn parse_chain_term(cursor: &mut Cursor, preceding_terms: &[Term]) -> Option<Term> {
    if cursor.consume_if(&TokenKind::Ellipsis) {
        return Some(Term::Ellipsis);
    }
    if cursor.consume_if(&TokenKind::Sum) {
        if cursor.peek_token()?.text == "of" {
            cursor.next_token();
        }
        return parse_list(cursor, preceding_terms).map(Term::Sums);
    }
    if let Some(term) =
        cursor.try_parse(parse_tuple).or_else(|| cursor.try_parse(parse_enumerated_sum))
    {
        return Some(term);
    }
    let start = cursor.position;
    let members = parse_list(cursor, preceding_terms)?;
    if members[0].as_number().is_none() && is_flattened_binomial(cursor.consumed_since(start)) {
        return None;
    }
    Some(Term::List(members))
}

/// Returns whether `tokens` are `(nk)`, once or three times. That is how a browser copies a binomial
/// coefficient, which must not be parsed as a product.
fn is_flattened_binomial(tokens: &[Token]) -> bool {
    let [open, content, .., close] = tokens else { return false };
    let is_merged = content.as_identifier().is_some_and(|name| name.flattened_word.is_some());
    matches!(tokens.len(), 3 | 9)
        && open.text == "("
        && close.text == ")"
        && content.text.len() > 1
        && !is_merged
}

/// Parses `(x, y)` as a tuple, or `(a_1, …, a_n)` as the sequence `a`.
fn parse_tuple(cursor: &mut Cursor) -> Option<Term> {
    if cursor.next_token()?.text != "(" {
        return None;
    }
    let mut members = vec![parse_expression(cursor)?];
    let mut has_ellipsis = false;
    while cursor.consume_if(&TokenKind::Comma) {
        if cursor.consume_if(&TokenKind::Ellipsis) {
            has_ellipsis = true;
        } else {
            members.push(parse_expression(cursor)?);
        }
    }
    cursor.expect_kind(&TokenKind::CloseBracket)?;
    if has_ellipsis {
        return Some(Term::from_expression(to_sequence(&members[0])));
    }
    (members.len() > 1).then_some(Term::Tuple(members))
}

/// Parses `a_1 + a_2 + … + a_n` as the sum of the sequence `a`.
fn parse_enumerated_sum(cursor: &mut Cursor) -> Option<Term> {
    let first = parse_atom(cursor).filter(is_list_member)?;
    let mut has_ellipsis = false;
    while cursor.consume_if(&TokenKind::Plus) {
        if cursor.consume_if(&TokenKind::Ellipsis) {
            has_ellipsis = true;
        } else {
            parse_atom(cursor).filter(is_list_member)?;
        }
    }
    has_ellipsis.then(|| Term::Sums(vec![to_sequence(&first)]))
}

/// Parses one expression, or comma-separated names. `a_1, a_2, …, a_n` yields only the sequence `a`.
/// It stops before a comma that starts another formula. The result is never empty.
fn parse_list(cursor: &mut Cursor, preceding_terms: &[Term]) -> Option<Vec<Expression>> {
    let first = parse_expression(cursor)?;
    let mut members = vec![first.clone()];
    if !is_list_member(&first) {
        return Some(members);
    }
    let mut has_ellipsis = false;
    let mut follows_ellipsis = false;
    loop {
        let mut lookahead = *cursor;
        if !lookahead.consume_if(&TokenKind::Comma) {
            break;
        }
        let follows_gap = lookahead.is_at_gap();
        let is_ellipsis = lookahead.consume_if(&TokenKind::Ellipsis);
        if !is_ellipsis {
            let Some(member) = parse_expression(&mut lookahead) else { break };
            if has_ellipsis && !follows_ellipsis && starts_other_sequence(&member, &first) {
                break;
            }
            // The last elements of a sequence need not be names: a flattened one may end in `an−1`.
            let is_sequence_element = has_ellipsis && (follows_ellipsis || !follows_gap);
            if !is_sequence_element {
                if !continues_list(&member, follows_gap, lookahead.peek_kind(), preceding_terms) {
                    break;
                }
                members.push(member);
            }
        }
        has_ellipsis |= is_ellipsis;
        follows_ellipsis = is_ellipsis;
        *cursor = lookahead;
    }
    Some(if has_ellipsis { vec![to_sequence(&first)] } else { members })
}

/// Returns whether `member` is a name with another initial than `first`, as in `a_1, …, a_n, b_1`.
fn starts_other_sequence(member: &Expression, first: &Expression) -> bool {
    let get_initial = |expression: &Expression| expression.as_variable()?.identifier.chars().next();
    get_initial(member).is_some() && get_initial(member) != get_initial(first)
}

/// Decides whether `member`, after a comma, continues a list as in `1 ≤ h, w ≤ 9`, or starts another
/// formula as in `l ≤ r, l ≠ r`. `follows_gap` is true if a gap precedes it, and `next` follows it.
fn continues_list(
    member: &Expression,
    follows_gap: bool,
    next: Option<&TokenKind>,
    preceding_terms: &[Term],
) -> bool {
    if !is_list_member(member) {
        return false;
    }
    let Some(Term::List(previous)) = preceding_terms.last() else {
        return preceding_terms.is_empty();
    };
    let is_repeated = preceding_terms
        .iter()
        .any(|term| matches!(term, Term::List(members) if members.contains(member)));
    let follows_constant = previous[0].collect_variables().is_empty();
    match next {
        Some(TokenKind::Relation(Relation::LessOrEqual | Relation::Less)) => {
            follows_constant || !follows_gap && !is_repeated
        }
        Some(TokenKind::Relation(_)) => follows_constant,
        Some(TokenKind::Comma) => follows_constant || !is_repeated,
        Some(TokenKind::Identifier(_) | TokenKind::Other('∈')) => false,
        // A long identifier after a space is a word of the surrounding prose.
        _ => {
            !follows_gap || member.collect_variables().iter().all(|name| name.identifier.len() <= 2)
        }
    }
}

/// Converts the `first` element of an enumeration, such as `a_1` or `a1`, to the sequence `a`.
fn to_sequence(first: &Expression) -> Expression {
    let Ok(sequence) = first.try_map(&|name: &Name, has_bars| {
        let identifier = if name.has_subscripts() {
            &name.identifier
        } else {
            name.identifier.trim_end_matches(|digit: char| digit.is_ascii_digit())
        };
        let sequence = Expr::Variable(Name { is_sequence: true, ..Name::new(identifier) });
        Ok::<_, Infallible>(if has_bars { sequence.abs() } else { sequence })
    });
    sequence
}

//! Rewrites tokens to restore the structure that a browser's copy flattened, so that the grammar needs
//! to accept only well-formed formulas.
//!
//! | copied | repaired | by |
//! | --- | --- | --- |
//! | `ai+1`, `ai,j` | `a_{i+1}`, `a_{i,j}` | [`repair_structure`] |
//! | `10 5`, `2 x 3` | `10^5`, `2 * 3` | [`repair_structure`] |
//! | `n(n−1)2`, `⌊n2⌋` | `n(n−1)/2`, `⌊n/2⌋` | [`repair_structure`] |
//! | `105`, `230` | `10^5`, `2^30` | [`restore_exponents`] |
//!
//! Structural repairs apply to every line. A number such as `105` is also valid as written, so exponents
//! are restored only in pasted formulas, and each restoration is reported. No repair changes the
//! concatenated text of the tokens.

use super::lexer::create_identifier;
use super::token::{Identifier, Token, TokenKind, MAX_FORMULA_TOKENS};
use crate::constraints::diagnostics::{Ambiguity, ExponentNote};
use crate::constraints::expression::Expr;
use std::ops::RangeInclusive;

/// Symbols that a keyboard lacks, and which therefore mark a formula as pasted.
const PASTED_SYMBOLS: [char; 6] = ['≤', '≦', '≥', '≧', '⩽', '⋅'];
/// Exponents for which a number such as `230` is almost always a power of two.
const COMMON_BINARY_EXPONENTS: [u32; 4] = [30, 31, 60, 63];
/// The numbers 250, 255 and 256 are far more common than 2^50, 2^55 and 2^56.
const IMPLAUSIBLE_BINARY_EXPONENTS: [u32; 3] = [50, 55, 56];

/// Whether the pasted text has lost its exponents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExponentStyle {
    /// Numbers are literal, except in a formula that contains a pasted symbol such as `≤`.
    Preserved,
    /// The text is pasted and contains no `^`.
    Flattened,
    /// It also contains a flattened power of ten, so a number such as `218` is ambiguous.
    ConfirmedFlattened,
}

impl ExponentStyle {
    /// Detects the style of `text`, which is all the pasted lines of a file. It is flattened if it contains
    /// `≤` and no `^`, and confirmed if it also has a number such as `105` or `1018`.
    pub fn from_pasted_text(text: &str) -> Self {
        if !text.contains(['≤', '≦', '⩽']) || text.contains('^') {
            return Self::Preserved;
        }
        let has_power_of_ten = text
            .split(|character: char| !character.is_ascii_digit())
            .any(|digits| matches!(digits.parse(), Ok(102..=109 | 1010..=1018)));
        if has_power_of_ten {
            Self::ConfirmedFlattened
        } else {
            Self::Flattened
        }
    }
}

/// Applies the repairs that do not depend on the [`ExponentStyle`] to a line's `tokens` and their
/// subscripts: merges flattened subscripts, reclassifies `-` and `x`, and inserts a lost `^` or `/`.
pub fn repair_structure(mut tokens: Vec<Token>) -> Vec<Token> {
    for token in &mut tokens {
        if let TokenKind::Identifier(identifier) = &mut token.kind {
            for subscript in &mut identifier.subscripts {
                subscript.tokens = repair_structure(std::mem::take(&mut subscript.tokens));
            }
        }
    }
    let mut tokens = merge_flattened_subscripts(&tokens);
    reclassify_operators(&mut tokens);
    insert_missing_operators(&tokens)
}

/// Merges each `ai+1`, `ai-1` or `ai,j` in `tokens` into one identifier with a subscript.
fn merge_flattened_subscripts(tokens: &[Token]) -> Vec<Token> {
    let mut merged = Vec::new();
    let mut rest = tokens;
    while let [first, after @ ..] = rest {
        if let [separator, last, tail @ ..] = after
            && let Some(identifier) = parse_flattened_subscript(first, separator, last)
        {
            let space = if separator.follows_space { " " } else { "" };
            merged.push(Token {
                kind: TokenKind::Identifier(identifier),
                text: format!("{}{space}{}{}", first.text, separator.text, last.text),
                span: first.span.start..last.span.end,
                ..*first
            });
            rest = tail;
        } else {
            merged.push(first.clone());
            rest = after;
        }
    }
    merged
}

/// Returns the subscripted identifier that three tokens such as `ai`, `+`, `1` or `ai`, `,`, `j` spell.
fn parse_flattened_subscript(name: &Token, separator: &Token, last: &Token) -> Option<Identifier> {
    name.as_identifier()?;
    let text = &name.text;
    if text.len() != 2 || !text.is_ascii() || !text.ends_with(['i', 'j']) || last.follows_gap {
        return None;
    }
    let (word, index) = text.split_at(1);
    let subscript = match (&separator.kind, last.text.as_str()) {
        (TokenKind::Comma, second_index @ ("i" | "j" | "k")) => format!("{index},{second_index}"),
        (TokenKind::Plus, "1") if !separator.follows_gap => format!("{index}+1"),
        (TokenKind::Minus, "1") if !separator.follows_gap => format!("{index}-1"),
        _ => return None,
    };
    let identifier = create_identifier(word, &subscript);
    Some(Identifier { flattened_word: Some(text.clone()), ..identifier })
}

/// Converts a minus sign before a word to a hyphen, and the letter `x` between two numbers to `*`.
fn reclassify_operators(tokens: &mut [Token]) {
    let is_number = |token: &Token| matches!(token.kind, TokenKind::Number(_));
    for index in 1..tokens.len() {
        let [earlier @ .., token, next] = &mut tokens[..=index] else { continue };
        if token.kind == TokenKind::Minus && next.as_identifier().is_some_and(is_hyphenated_word) {
            token.kind = TokenKind::Hyphen;
        } else if token.as_identifier().is_some_and(|identifier| identifier.word == "x")
            && earlier.last().is_some_and(is_number)
            && is_number(next)
        {
            token.kind = TokenKind::Star;
        }
    }
}

/// Returns whether `identifier` is too long for a variable, or is an ordinal suffix as in `i-th`.
fn is_hyphenated_word(identifier: &Identifier) -> bool {
    identifier.word.len() > 2 || matches!(identifier.word.as_str(), "th" | "st" | "nd" | "rd")
}

/// Inserts the `^` that `10 5` has lost, and the `/` that `n(n−1)2` and `⌊n2⌋` have lost.
fn insert_missing_operators(tokens: &[Token]) -> Vec<Token> {
    let mut repaired: Vec<Token> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1);
        if let Some(fraction) = split_rounded_fraction(repaired.last(), token, next) {
            repaired.extend(fraction);
            continue;
        }
        if is_detached_exponent(&repaired, token, next) {
            repaired.push(create_operator(TokenKind::Caret, token.span.start));
        } else if is_flattened_denominator(&repaired, token) {
            repaired.push(create_operator(TokenKind::Slash, token.span.start));
        }
        repaired.push(token.clone());
    }
    repaired
}

/// Creates an operator token that has no source text, at the byte offset `position`.
fn create_operator(kind: TokenKind, position: usize) -> Token {
    let span = position..position;
    Token { kind, text: String::new(), span, follows_gap: false, follows_space: false }
}

/// Returns whether `token` is the exponent of the 2 or 10 that ends `preceding`, as in AtCoder's `10 5`.
/// In `1≤N≤10 2≤M` it is not: a relation is `next`, so `token` starts another formula.
fn is_detached_exponent(preceding: &[Token], token: &Token, next: Option<&Token>) -> bool {
    use TokenKind::{Caret, Fraction, Percent, Plus, Relation, Slash, Star};
    let [earlier @ .., base] = preceding else { return false };
    if !may_be_detached_power(base, token) {
        return false;
    }
    let Some(before_base) = earlier.last() else { return true };
    let precedes_relation = next.is_some_and(|next| matches!(next.kind, Relation(_)));
    match before_base.kind {
        // The base is itself a detached exponent, or the numerator in `\frac 2 3`.
        Caret if before_base.text.is_empty() => false,
        Fraction => false,
        Relation(_) | Plus | Star | Slash | Percent | Caret => !precedes_relation,
        _ => true,
    }
}

/// Returns whether the consecutive tokens `base` and `exponent` are 2 or 10 and a plausible exponent.
pub fn may_be_detached_power(base: &Token, exponent: &Token) -> bool {
    matches!(base.as_integer(), Some(2 | 10)) && matches!(exponent.as_integer(), Some(2..=64))
}

/// Returns whether `token` is a number directly after a parenthesized product, as in `n(n−1)2`.
fn is_flattened_denominator(preceding: &[Token], token: &Token) -> bool {
    if !matches!(token.kind, TokenKind::Number(_))
        || token.follows_gap
        || preceding.last().is_none_or(|previous| previous.text != ")")
    {
        return false;
    }
    let Some(open_index) = find_opening_bracket(preceding) else { return false };
    let (earlier, group) = preceding.split_at(open_index);
    let is_adjacent = !group[0].follows_gap;
    let is_factor = earlier.last().is_some_and(|previous| match &previous.kind {
        TokenKind::Star => true,
        TokenKind::Number(_) | TokenKind::CloseBracket => is_adjacent,
        TokenKind::Identifier(identifier) => is_adjacent && !is_function_name(&identifier.word),
        _ => false,
    });
    let contains = |kind: TokenKind| group.iter().any(|token| token.kind == kind);
    is_factor
        || contains(TokenKind::Star) && !contains(TokenKind::Plus) && !contains(TokenKind::Minus)
}

/// Returns whether `word` is one of the functions that formulas may call.
fn is_function_name(word: &str) -> bool {
    matches!(word, "min" | "max" | "abs" | "len")
}

/// Returns the index of the bracket that the last of `tokens` closes, if it is within [`MAX_FORMULA_TOKENS`].
fn find_opening_bracket(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().rev().take(MAX_FORMULA_TOKENS) {
        match token.kind {
            TokenKind::CloseBracket => depth += 1,
            TokenKind::OpenBracket if depth == 1 => return Some(index),
            TokenKind::OpenBracket => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Splits `token` into `n`, `/` and `2` if it is the `n2` of `⌊n2⌋` or `⌈n2⌉`. Only a fraction needs rounding.
fn split_rounded_fraction(
    previous: Option<&Token>,
    token: &Token,
    next: Option<&Token>,
) -> Option<[Token; 3]> {
    let is_rounded = matches!(
        (&previous?.kind, &next?.kind),
        (TokenKind::OpenFloor, TokenKind::CloseFloor)
            | (TokenKind::OpenCeiling, TokenKind::CloseCeiling)
    );
    if !is_rounded || token.as_identifier()?.word != token.text {
        return None;
    }
    let (word, digits) =
        token.text.split_at(token.text.find(|digit: char| digit.is_ascii_digit())?);
    let boundary = token.span.start + word.len();
    let numerator = Token {
        kind: TokenKind::Identifier(create_identifier(word, "")),
        text: word.to_owned(),
        span: token.span.start..boundary,
        ..*token
    };
    let denominator = Token {
        kind: TokenKind::Number(Expr::Number(digits.parse::<u32>().ok()?.into())),
        text: digits.to_owned(),
        span: boundary..token.span.end,
        follows_gap: false,
        follows_space: false,
    };
    Some([numerator, create_operator(TokenKind::Slash, boundary), denominator])
}

/// What [`restore_exponents`] decided, and what it could not decide.
#[derive(Default)]
pub struct ExponentReport {
    pub notes: Vec<ExponentNote>,
    pub ambiguity: Option<Ambiguity>,
}

/// Replaces each number in `formula` that is a flattened power, such as `105`, with the power's value.
/// `formula` must be the tokens of exactly one formula, since a pasted symbol affects only its own. With
/// [`ExponentStyle::Preserved`] and no such symbol, nothing changes. The report notes each replacement and
/// each `2n` that may be `2^n`, and has an ambiguity for a number such as `218`.
pub fn restore_exponents(formula: &mut [Token], style: ExponentStyle) -> ExponentReport {
    let mut report = ExponentReport::default();
    let has_pasted_symbol = formula.iter().any(|token| token.text.starts_with(PASTED_SYMBOLS));
    if style == ExponentStyle::Preserved && !has_pasted_symbol {
        return report;
    }
    for index in 0..formula.len() {
        if let Some(factor) = find_doubled_name(formula, index) {
            report.notes.push(ExponentNote::Product { factor: factor.to_string() });
        }
        match classify_number(&formula[index], &formula[index + 1..]) {
            NumberClass::Power { base, exponent } => {
                formula[index].kind = TokenKind::Number(Expr::Number(base.pow(exponent)));
                report.notes.push(ExponentNote::Power { base, exponent });
            }
            NumberClass::PossiblePowerOfTwo { exponent }
                if style == ExponentStyle::ConfirmedFlattened =>
            {
                let first = formula[index].text.clone();
                report.ambiguity = Some(Ambiguity {
                    first,
                    second: format!("2^{exponent}"),
                    confirming_name: None,
                });
            }
            NumberClass::PossiblePowerOfTwo { .. } | NumberClass::Literal => {}
        }
    }
    report
}

/// The interpretation of a token in text that has lost its exponents.
enum NumberClass {
    Literal,
    Power { base: i128, exponent: u32 },
    PossiblePowerOfTwo { exponent: u32 },
}

/// Decides from its digits whether `token` is a flattened power: 10^2 to 10^18, or 2 to one of
/// [`COMMON_BINARY_EXPONENTS`]. Another plausible power of two is only possible, unless `following` starts
/// with `- 1`, as in `220−1`.
fn classify_number(token: &Token, following: &[Token]) -> NumberClass {
    if !matches!(token.kind, TokenKind::Number(_)) {
        return NumberClass::Literal;
    }
    if let Some(exponent) = parse_exponent(&token.text, "10", 2..=18) {
        return NumberClass::Power { base: 10, exponent };
    }
    let Some(exponent) = parse_exponent(&token.text, "2", 10..=64) else {
        return NumberClass::Literal;
    };
    let precedes_minus_one = matches!(following, [sign, operand, ..]
        if sign.kind == TokenKind::Minus && operand.as_integer() == Some(1));
    if IMPLAUSIBLE_BINARY_EXPONENTS.contains(&exponent) {
        NumberClass::Literal
    } else if precedes_minus_one || COMMON_BINARY_EXPONENTS.contains(&exponent) {
        NumberClass::Power { base: 2, exponent }
    } else {
        NumberClass::PossiblePowerOfTwo { exponent }
    }
}

/// Parses `digits` as `base` followed by an exponent in `range`, and returns the exponent.
fn parse_exponent(digits: &str, base: &str, range: RangeInclusive<u32>) -> Option<u32> {
    let exponent = digits.strip_prefix(base).filter(|exponent| !exponent.starts_with('0'))?;
    exponent.parse().ok().filter(|exponent| range.contains(exponent))
}

/// Returns the `n` if `formula` has a product `2n` at `index`, which may be a flattened `2^n`.
fn find_doubled_name(formula: &[Token], index: usize) -> Option<&Identifier> {
    use TokenKind::{Caret, Percent, Slash, Star};
    let (preceding, [two, name, following @ ..]) = formula.split_at(index) else { return None };
    let identifier = name.as_identifier()?;
    let starts_product =
        preceding.last().is_none_or(|token| !matches!(token.kind, Star | Slash | Percent | Caret));
    let is_bare_name = !is_function_name(&identifier.word)
        && following.first().is_none_or(|token| token.kind != Caret);
    let is_product = two.as_integer() == Some(2) && !name.follows_gap;
    (is_product && starts_product && is_bare_name).then_some(identifier)
}

/// Finds a merged `li+1` in `formula` that may equally be `l_i + 1`. If `li` occurs elsewhere in the
/// formula, as in `li<li+1`, the subscript is certain.
pub fn find_subscript_ambiguity(formula: &[Token]) -> Option<Ambiguity> {
    let identifiers = || formula.iter().filter_map(Token::as_identifier);
    identifiers().find_map(|identifier| {
        let word = identifier.flattened_word.as_ref()?;
        let [subscript] = &identifier.subscripts[..] else { return None };
        let literal_count = formula.iter().filter(|token| token.text == *word).count();
        let merged_count =
            identifiers().filter(|other| other.flattened_word.as_ref() == Some(word)).count();
        (literal_count + merged_count == 1).then(|| Ambiguity {
            first: identifier.to_string(),
            second: format!("{}_{}", identifier.word, subscript.text),
            confirming_name: Some(word.clone()),
        })
    })
}

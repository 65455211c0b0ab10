//! Splits a normalized line into tokens. ASCII, Unicode and LaTeX spellings of a symbol produce the
//! same [`TokenKind`].
//!
//! Lexing never fails: an unknown character becomes [`TokenKind::Other`]. Whitespace and LaTeX commands
//! that only affect layout produce no token, and are recorded in the next token's flags.

use super::token::{Identifier, SubscriptTokens, Token, TokenKind};
use crate::constraints::expression::{Expr, Operator, Relation, INFINITY};

/// A token's kind, and the text that follows the token.
type Lexed<'a> = (TokenKind, &'a str);

/// The spellings of each symbol. A spelling precedes any other that is a prefix of it.
const SYMBOLS: [(&[&str], TokenKind); 23] = [
    (
        &["<=", "=<", "≤", "≦", "⩽", "\\le", "\\leq", "\\leqq", "\\leqslant"],
        TokenKind::Relation(Relation::LessOrEqual),
    ),
    (
        &[">=", "≥", "≧", "⩾", "\\ge", "\\geq", "\\geqq", "\\geqslant"],
        TokenKind::Relation(Relation::GreaterOrEqual),
    ),
    (
        &["!=", "<>", "≠", "\u{338}=", "\\ne", "\\neq", "\\not="],
        TokenKind::Relation(Relation::NotEqual),
    ),
    (&["<", "\\lt"], TokenKind::Relation(Relation::Less)),
    (&[">", "\\gt"], TokenKind::Relation(Relation::Greater)),
    (&["==", "="], TokenKind::Relation(Relation::Equal)),
    (&["...", "..", "⋯", "⋅⋅⋅", "\\dots", "\\ldots", "\\cdots"], TokenKind::Ellipsis),
    (&["^", "**"], TokenKind::Caret),
    (&["*", "×", "⋅", "·", "∙", "∗", "\\times", "\\cdot"], TokenKind::Star),
    (&["+"], TokenKind::Plus),
    (&["-", "−", "–"], TokenKind::Minus),
    (&["/"], TokenKind::Slash),
    (&["%", "\\bmod", "\\mod"], TokenKind::Percent),
    (&[","], TokenKind::Comma),
    (&["(", "{", "["], TokenKind::OpenBracket),
    (&[")", "}", "]"], TokenKind::CloseBracket),
    (&["|", "∣", "\\vert", "\\lvert", "\\rvert", "\\mid"], TokenKind::Bar),
    (&["⌊", "\\lfloor"], TokenKind::OpenFloor),
    (&["⌋", "\\rfloor"], TokenKind::CloseFloor),
    (&["⌈", "\\lceil"], TokenKind::OpenCeiling),
    (&["⌉", "\\rceil"], TokenKind::CloseCeiling),
    (&["∑", "Σ", "\\sum"], TokenKind::Sum),
    (&["\\frac", "\\dfrac", "\\tfrac"], TokenKind::Fraction),
];
/// Formula delimiters and LaTeX spacing commands, which separate tokens as whitespace does.
const SEPARATORS: &[&str] = &[
    "$",
    "`",
    "~",
    "\\:",
    "\\,",
    "\\;",
    "\\ ",
    "\\!",
    "\\(",
    "\\)",
    "\\quad",
    "\\qquad",
    "\\displaystyle",
];
/// LaTeX commands that are skipped without separating tokens.
const INVISIBLE_COMMANDS: &[&str] = &[
    "\\left",
    "\\right",
    "\\bigl",
    "\\bigr",
    "\\limits",
    "\\mathrm",
    "\\mathit",
    "\\mathbf",
    "\\mathtt",
    "\\text",
    "\\texttt",
    "\\operatorname",
];
const THOUSANDS_SEPARATORS: &[&str] = &[",", "_", "'", "\\,", "{,}", "\\ ", " "];
const MAX_QUOTED_BYTES: usize = 30;
/// Longer text in square brackets is not an array index.
const MAX_BRACKET_INDEX_BYTES: usize = 5;

/// Splits `text` into tokens. It never fails: an unknown character becomes [`TokenKind::Other`]. Whitespace
/// and LaTeX layout commands produce no token.
pub fn lex_text(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        // A quote directly after a word is an apostrophe.
        let follows_word = text[..start].ends_with(char::is_alphanumeric);
        let quoted = lex_quoted(rest).filter(|_| !follows_word).or_else(|| lex_font_command(rest));
        if quoted.is_none()
            && let Some(after) = strip_trivia(rest)
        {
            rest = after;
            continue;
        }

        let (kind, after) = quoted
            .or_else(|| lex_modulo_keyword(rest, tokens.last()))
            .or_else(|| lex_symbol(rest))
            .or_else(|| lex_number(rest))
            .or_else(|| lex_identifier(rest))
            .unwrap_or((TokenKind::Other(first), &rest[first.len_utf8()..]));
        let (kind, after) =
            if kind == TokenKind::Sum { lex_sum_limits(after) } else { (kind, after) };
        let span = start..text.len() - after.len();
        let token_text = match &kind {
            TokenKind::Identifier(identifier) if first == '\\' => identifier.to_string(),
            _ => text[span.clone()].to_owned(),
        };
        let gap = &text[tokens.last().map_or(0, |previous| previous.span.end)..start];
        tokens.push(Token {
            kind,
            text: token_text,
            span,
            follows_gap: start == 0 || !gap.is_empty() && !INVISIBLE_COMMANDS.contains(&gap),
            follows_space: gap.contains(char::is_whitespace),
        });
        rest = after;
    }
    tokens
}

/// Creates an unquoted identifier, and lexes `subscript`, which is comma-separated and may be empty.
/// Two index letters without a comma, as in `a_{ij}`, are two subscripts.
pub fn create_identifier(word: &str, subscript: &str) -> Identifier {
    let is_letter_pair =
        subscript.len() == 2 && subscript.chars().all(|letter| "ijk".contains(letter));
    let texts: Vec<&str> = if is_letter_pair {
        vec![&subscript[..1], &subscript[1..]]
    } else {
        subscript.split_terminator(',').collect()
    };
    let subscripts = texts
        .into_iter()
        .map(|text| SubscriptTokens { text: text.to_owned(), tokens: lex_text(text) })
        .collect();
    Identifier { word: word.to_owned(), subscripts, ..Identifier::default() }
}

/// Strips one whitespace character, separator or invisible command from the start of `text`.
fn strip_trivia(text: &str) -> Option<&str> {
    text.strip_prefix(char::is_whitespace)
        .or_else(|| strip_any_prefix(text, SEPARATORS))
        .or_else(|| strip_any_prefix(text, INVISIBLE_COMMANDS))
}

/// Lexes an operator, a relation or a bracket at the start of `text`.
fn lex_symbol(text: &str) -> Option<Lexed<'_>> {
    SYMBOLS.iter().find_map(|(spellings, kind)| {
        let rest = strip_any_prefix(text, spellings)?;
        Some((kind.clone(), rest))
    })
}

/// Lexes `mod` as the remainder operator if `previous` is a short name or a closing bracket.
/// In any other position it is an identifier.
fn lex_modulo_keyword<'a>(text: &'a str, previous: Option<&Token>) -> Option<Lexed<'a>> {
    let rest = text.strip_prefix("mod").filter(|rest| rest.starts_with(' '))?;
    let previous = previous?;
    let follows_operand = previous.text.len() <= 2
        && matches!(previous.kind, TokenKind::Identifier(_) | TokenKind::CloseBracket);
    follows_operand.then_some((TokenKind::Percent, rest))
}

/// Consumes the limits in `text`, which follows a summation sign. A sum is taken to cover every
/// element, so a prefix sum, whose upper limit is an index letter, becomes an unknown symbol.
fn lex_sum_limits(mut text: &str) -> Lexed<'_> {
    loop {
        if let Some((_, rest)) = split_script(text, '_') {
            text = rest;
        } else if let Some((upper_limit, rest)) = split_script(text, '^') {
            if matches!(upper_limit, "i" | "j" | "k") {
                return (TokenKind::Other('∑'), rest);
            }
            text = rest;
        } else {
            return (TokenKind::Sum, text);
        }
    }
}

/// Lexes a font command with its argument: `\mathrm{min}` as a word, or `\texttt{#}` as a quoted string.
fn lex_font_command(text: &str) -> Option<Lexed<'_>> {
    let (command, rest) =
        split_while(text.strip_prefix('\\')?, |letter| letter.is_ascii_alphabetic());
    let (argument, rest) = rest.strip_prefix('{')?.split_once('}')?;
    let is_font = strip_any_prefix(text, INVISIBLE_COMMANDS).is_some()
        && !matches!(command, "left" | "right");
    let is_quoted = command.ends_with("tt");
    let is_word = argument.chars().all(|letter| letter.is_ascii_alphabetic());
    if !is_font || argument.is_empty() || !(is_quoted || is_word) {
        return None;
    }
    let word = argument.trim_start_matches('\\');
    Some((TokenKind::Identifier(Identifier { is_quoted, ..create_identifier(word, "") }), rest))
}

/// Lexes a string of up to [`MAX_QUOTED_BYTES`] in quotes or backticks. Returns `None` if the content is a
/// comparison, or if a letter follows the closing quote.
fn lex_quoted(text: &str) -> Option<Lexed<'_>> {
    let quote = text.chars().next().filter(|quote| "`'\"".contains(*quote))?;
    let (content, rest) = text[1..].split_once(quote)?;
    let is_comparison = content.len() > 3 && content.contains(['<', '>', '=', '≤']);
    let precedes_letter = rest.starts_with(|next: char| next.is_ascii_alphabetic());
    if !(1..=MAX_QUOTED_BYTES).contains(&content.len()) || is_comparison || precedes_letter {
        return None;
    }
    let unquoted = content.trim_matches(['\'', '"']);
    let word = if unquoted.is_empty() { content } else { unquoted };
    Some((
        TokenKind::Identifier(Identifier { is_quoted: true, ..create_identifier(word, "") }),
        rest,
    ))
}

/// Lexes a number such as `200000`, `200,000`, `2e5` or `2.5e5`. Its value saturates at `INFINITY`.
fn lex_number(text: &str) -> Option<Lexed<'_>> {
    let (leading_group, mut rest) = split_digits(text)?;
    let mut digits = leading_group.to_owned();
    while let Some((group, after)) = split_thousands_group(rest, leading_group) {
        digits += group;
        rest = after;
    }
    let (decimals, rest) = rest.strip_prefix('.').and_then(split_digits).unwrap_or(("", rest));
    let (exponent, rest) =
        rest.strip_prefix(['e', 'E']).and_then(split_digits).unwrap_or(("0", rest));

    let parse_digits =
        |digits: &str| Expr::Number(digits.parse().unwrap_or(INFINITY).min(INFINITY));
    let power_of_ten = |exponent| Expr::new_binary(Operator::Pow, Expr::Number(10), exponent);
    let numerator = parse_digits(&(digits + decimals)) * power_of_ten(parse_digits(exponent));
    let denominator = power_of_ten(Expr::Number(decimals.len() as i128));
    Some((TokenKind::Number(Expr::new_binary(Operator::Fraction, numerator, denominator)), rest))
}

/// Splits a thousands separator and three digits off `text`, for a number that starts with `leading_group`.
/// Returns the digits and the remaining text. Returns `None` if the digits instead start another formula,
/// as in `n≤105,100≤m`.
fn split_thousands_group<'a>(text: &'a str, leading_group: &str) -> Option<(&'a str, &'a str)> {
    let (group, rest) = THOUSANDS_SEPARATORS.iter().find_map(|separator| {
        split_digits(text.strip_prefix(separator)?).filter(|(group, _)| group.len() == 3)
    })?;
    // In `n≤105,100≤m` the comma separates two formulas.
    let starts_formula =
        leading_group.len() == 3 && group != "000" && rest.trim_start().starts_with(['≤', '<']);
    (leading_group.len() <= 3 && !starts_formula).then_some((group, rest))
}

/// Lexes a word with its subscripts, such as `a_{i,j}` or `a[i][j]`. The word `sum` is a summation sign.
fn lex_identifier(text: &str) -> Option<Lexed<'_>> {
    let is_function_command = text.starts_with("\\min") || text.starts_with("\\max");
    let text = if is_function_command { &text[1..] } else { text };
    let (word, mut rest) = split_while(text, |character| character.is_ascii_alphanumeric());
    if word.is_empty() {
        return None;
    }
    let mut subscripts = Vec::new();
    while let Some((subscript, after)) = split_script(rest, '_') {
        subscripts.push(subscript.replace([' ', '{', '}'], "").replace('−', "-"));
        rest = after;
    }
    while let Some((index, after)) = rest.strip_prefix('[').and_then(|inner| inner.split_once(']'))
        && index.len() <= MAX_BRACKET_INDEX_BYTES
    {
        subscripts.push(index.replace(' ', ""));
        rest = after;
    }
    if word.eq_ignore_ascii_case("sum") {
        return Some((TokenKind::Sum, rest));
    }
    Some((TokenKind::Identifier(create_identifier(word, &subscripts.join(","))), rest))
}

/// Splits a subscript or superscript that starts with `marker`, `_` or `^`, off `text`. Returns its
/// content without braces, and the remaining text. Spaces may surround `marker`, as in LaTeX.
fn split_script(text: &str, marker: char) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix(marker)?.trim_start();
    let Some(content) = text.strip_prefix('{') else {
        return Some(split_while(text, |character| character.is_ascii_alphanumeric()));
    };
    let mut depth = 1;
    for (index, character) in content.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 1 => return Some((&content[..index], &content[index + 1..])),
            '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Strips the first of `prefixes` that matches from `text`. A prefix that ends in a letter, such as a
/// LaTeX command, matches only at the end of a word.
fn strip_any_prefix<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    let is_letter = |character: char| character.is_ascii_alphabetic();
    prefixes.iter().find_map(|prefix| {
        text.strip_prefix(prefix)
            .filter(|rest| !(prefix.ends_with(is_letter) && rest.starts_with(is_letter)))
    })
}

/// Splits `text` before its first character that does not satisfy `predicate`.
fn split_while(text: &str, predicate: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !predicate(character)).unwrap_or(text.len()))
}

/// Splits the leading digits off `text`. Returns `None` if there are none.
fn split_digits(text: &str) -> Option<(&str, &str)> {
    let (digits, rest) = split_while(text, |character| character.is_ascii_digit());
    (!digits.is_empty()).then_some((digits, rest))
}

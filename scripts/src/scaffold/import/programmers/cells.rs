//! Splits a table's lines into cells.
//!
//! The page separates cells with tabs, but a terminal may convert those to spaces. A line therefore
//! has several candidate splits, from which the caller selects.

/// A line of the table's text.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Starts at 1.
    pub number: usize,
    pub text: &'a str,
}

/// Returns the quotation mark that closes `opening`, or `None` if that is not an opening quotation mark.
pub fn get_closing_quote(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' => Some(opening),
        '“' => Some('”'),
        '‘' => Some('’'),
        _ => None,
    }
}

/// Whether `cell` starts with an opening quotation mark.
pub fn is_quoted(cell: &str) -> bool {
    cell.chars().next().and_then(get_closing_quote).is_some()
}

/// Splits `text` at each separator character that is outside quotes and square brackets.
///
/// `is_separator` receives the text from a character onwards. Returns `None` if a quote or bracket
/// is unbalanced.
pub fn split_top_level(text: &str, is_separator: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    let mut part_start = 0;
    let mut bracket_depth = 0;
    let mut closing_quote = None;
    let mut is_escaped = false;
    let mut previous = ' ';
    for (offset, character) in text.char_indices() {
        if let Some(quote) = closing_quote {
            if character == quote && !is_escaped {
                closing_quote = None;
            }
            is_escaped = character == '\\' && !is_escaped;
        } else if character == '[' {
            bracket_depth += 1;
        } else if character == ']' {
            bracket_depth -= 1;
        } else if bracket_depth == 0 && is_separator(&text[offset..]) {
            parts.push(&text[part_start..offset]);
            part_start = offset + character.len_utf8();
        } else if !previous.is_alphanumeric() {
            // An apostrophe inside a word does not open a string.
            closing_quote = get_closing_quote(character);
        }
        previous = character;
    }
    parts.push(&text[part_start..]);
    (bracket_depth == 0 && closing_quote.is_none()).then_some(parts)
}

/// Whether every quote and square bracket in `text` is closed.
pub fn is_balanced(text: &str) -> bool {
    split_top_level(text, |_| false).is_some()
}

/// Returns the candidate splits of `line` into trimmed cells, the most reliable first.
///
/// The separators are: tabs, if it has any; runs of two spaces; any whitespace; and, if it has no
/// tabs, whitespace or commas.
pub fn list_candidate_splits(line: &str) -> Vec<Vec<&str>> {
    let mut splits = Vec::new();
    let mut separators: Vec<fn(&str) -> bool> =
        vec![|rest| rest.starts_with("  ") || rest.starts_with('\t'), |rest| {
            rest.starts_with(char::is_whitespace)
        }];
    if line.contains('\t') {
        splits.push(line.split('\t').map(str::trim).collect());
    } else {
        separators
            .push(|rest| rest.starts_with(|first: char| first.is_whitespace() || first == ','));
    }
    for is_separator in separators {
        if let Some(parts) = split_top_level(line, is_separator) {
            splits.push(parts.into_iter().map(str::trim).filter(|cell| !cell.is_empty()).collect());
        }
    }
    splits
}

//! Parses set literals: alphabets such as `a-z#.`, and lists such as `{add, remove}`.
//!
//! Any printable character can be an item, so sets are parsed from text and not from tokens.

/// Parses an alphabet or a list, and returns its items with every range expanded.
pub fn parse_set(text: &str) -> Option<Vec<String>> {
    let braced = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    match braced {
        Some(list) if !list.is_empty() => parse_items(list.split(',')),
        _ if text.contains(", ") => parse_items(text.split(',')),
        _ => parse_alphabet(text),
    }
}

/// Unquotes each of `words`, and expands those that contain a range such as `a-z`. Returns `None` if
/// there is no word, or if one is empty or contains a space or an ellipsis.
pub fn parse_items<'a>(words: impl Iterator<Item = &'a str>) -> Option<Vec<String>> {
    let mut items = Vec::new();
    for word in words.map(strip_quotes) {
        if word.trim().is_empty() || word.contains(' ') || word.contains("..") {
            return None;
        }
        match parse_alphabet(word) {
            Some(characters) if characters.len() > word.len() => items.extend(characters),
            _ => items.push(word.to_owned()),
        }
    }
    (!items.is_empty()).then_some(items)
}

/// Strips whitespace, quotes and backticks from both ends of `word`. If it consists only of those, it
/// denotes itself, or its middle character if it is a quoted quote such as `'"'`.
pub fn strip_quotes(word: &str) -> &str {
    let content = word.trim().trim_matches(['"', '\'', '`']);
    match word.trim().as_bytes() {
        _ if !content.is_empty() => content,
        [open, _, close] if open == close => &word.trim()[1..2],
        _ => word,
    }
}

/// Returns each character of `text` as an item, with ranges such as `a-z` expanded. Returns `None`
/// unless `text` is non-empty printable ASCII.
fn parse_alphabet(text: &str) -> Option<Vec<String>> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return None;
    }
    let mut characters = Vec::new();
    let mut rest = text.as_bytes();
    while let [first, after_first @ ..] = rest {
        let (last, after_last) = match after_first {
            [b'-', last, after_last @ ..] if is_character_range(*first, *last) => {
                (last, after_last)
            }
            _ => (first, after_first),
        };
        characters.extend((*first..=*last).map(|byte| char::from(byte).to_string()));
        rest = after_last;
    }
    Some(characters)
}

/// Returns whether `first` precedes `last` among the lowercase letters, uppercase letters or digits.
fn is_character_range(first: u8, last: u8) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    first < last && classes.iter().any(|is_in_class| is_in_class(&first) && is_in_class(&last))
}

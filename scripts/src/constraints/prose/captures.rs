//! Converts the text of a capture group to a number, a list of query types or the items of a set.

use super::patterns::PATTERNS;
use super::placeholders::{PlaceholderText, PLACEHOLDER};

const NUMERALS: [(&str, u8); 8] = [
    ("one", 1),
    ("two", 2),
    ("three", 3),
    ("first", 1),
    ("second", 2),
    ("third", 3),
    ("fourth", 4),
    ("fifth", 5),
];
/// Nouns that accompany a query type.
const QUERY_NOUNS: [&str; 6] = ["type", "kind", "format", "form", "query", "operation"];

/// The items that a phrase lists.
pub struct ItemList {
    /// Words, characters and ranges such as `a-z`, possibly in quotes.
    pub items: Vec<String>,
    /// The phrase names a character class, such as "digits".
    pub has_character_class: bool,
}

/// Returns the value of a cardinal or ordinal `word`, such as "two" or "second".
pub fn parse_numeral(word: &str) -> Option<u8> {
    NUMERALS.iter().find(|(numeral, _)| word.eq_ignore_ascii_case(numeral)).map(|&(_, value)| value)
}

/// Extracts the query types from `phrase`, an excerpt of `line`: `1` and `2` from "first or second kind",
/// and `add` from `format "add x"`.
pub fn parse_query_types(line: &PlaceholderText, phrase: &str) -> Vec<String> {
    let text = line.restore_text(phrase);
    let words: Vec<&str> = text
        .split([' ', ',', '`', '"', '\'', '(', ':', '種', '番', 'の'])
        .filter(|word| !word.is_empty() && !QUERY_NOUNS.contains(&word.to_lowercase().as_str()))
        .collect();
    match words.first() {
        Some(first) if parse_type_number(first).is_none() => vec![(*first).to_owned()],
        _ => words.into_iter().filter_map(parse_type_number).collect(),
    }
}

/// Returns the digits of a numeric query type such as "2", "2-nd" or "second".
fn parse_type_number(word: &str) -> Option<String> {
    if let Some(value) = parse_numeral(word) {
        return Some(value.to_string());
    }
    let digits = word.trim_end_matches(|last: char| !last.is_ascii_digit());
    digits.parse::<u8>().is_ok().then(|| digits.to_owned())
}

/// Extracts the items from `phrase`, an excerpt of `line` such as `lowercase letters, "?" and digits`.
/// Returns `None` if it has a range without two ends.
pub fn parse_item_list(line: &PlaceholderText, phrase: &str) -> Option<ItemList> {
    let mut items = Vec::new();
    let mut rest = phrase.to_owned();
    if phrase.contains("from ") || phrase.contains("から") {
        let mut placeholders = PLACEHOLDER.find_iter(phrase).map(|found| found.as_str());
        let first = placeholders.next()?;
        let last = placeholders.next()?;
        items.push(line.restore_text(&format!("{first}-{last}")).replace(['`', '"', '\''], ""));
        // In "digits from 1 to 9", the range replaces the class.
        for consumed in [first, last, "digits", "数字"] {
            rest = rest.replace(consumed, "");
        }
    }
    for class in &PATTERNS.character_classes {
        if class.regex.is_match(&rest) {
            items.push(class.alphabet.clone());
            rest = class.regex.replace_all(&rest, "").into_owned();
        }
    }
    let has_character_class = !items.is_empty();

    items.extend(line.find_fragments(&rest).map(|fragment| fragment.text.clone()));
    let rest = rest.replace("'s", "").replace("/or", "");
    let symbols = rest.chars().filter(|&symbol| symbol.is_ascii_punctuation() && symbol != ',');
    items.extend(symbols.map(String::from));
    Some(ItemList { items, has_character_class })
}

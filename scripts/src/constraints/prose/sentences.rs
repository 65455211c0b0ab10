//! Splits a line of placeholder text into sentences. A period may also be a character of an alphabet,
//! as in "consists of # and .", and is then not a boundary.

use super::patterns::PATTERNS;
use std::ops::Range;

/// Returns the byte range of each sentence in `text`. A sentence that gives formulas for several query
/// types is split further, so that each range is about one.
pub fn split_sentences(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for (index, stop) in text.match_indices(['.', '。']) {
        let end = index + stop.len();
        if is_sentence_boundary(&text[start..index], stop, &text[end..]) {
            ranges.push(trim_range(text, start..end));
            start = end;
        }
    }
    ranges.push(trim_range(text, start..text.len()));
    ranges.retain(|range| !range.is_empty());
    ranges.into_iter().flat_map(|range| split_by_query_type(text, range)).collect()
}

/// Returns whether the full `stop` ends the sentence that starts with `before`, given the text `after` it.
/// A period must precede a capital letter or a name. No stop counts inside parentheses, or after "and" or
/// "or".
fn is_sentence_boundary(before: &str, stop: &str, after: &str) -> bool {
    let precedes_sentence = stop == "。"
        || after.strip_prefix(' ').is_some_and(|next| {
            next.starts_with(|initial: char| initial.is_uppercase() || initial == '‹')
        });
    let is_in_parentheses = before.matches('(').count() > before.matches(')').count();
    let is_alphabet_item = before.ends_with(" or ") || before.ends_with(" and ");
    precedes_sentence && !is_in_parentheses && !is_alphabet_item
}

/// Shrinks `range` to exclude the whitespace at both of its ends in `text`.
fn trim_range(text: &str, range: Range<usize>) -> Range<usize> {
    let untrimmed = &text[range.clone()];
    let start = range.end - untrimmed.trim_start().len();
    start..start + untrimmed.trim().len()
}

/// Splits the `sentence` range of `text` before each query type that follows another type's formula.
fn split_by_query_type(text: &str, sentence: Range<usize>) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = sentence.start;
    for mention in PATTERNS.query_type.find_iter(&text[sentence.clone()]) {
        let end = sentence.start + mention.start();
        let clause = &text[start..end];
        let earlier_mention = PATTERNS.query_type.find(clause);
        if earlier_mention.is_some_and(|earlier| clause[earlier.end()..].contains('⟦')) {
            ranges.push(start..end);
            start = end;
        }
    }
    ranges.push(start..sentence.end);
    ranges
}

/// Strips the final period from `sentence`, unless it is a character as in "is # or .".
pub fn strip_final_period(sentence: &str) -> &str {
    const WORDS_BEFORE_CHARACTER: [&str; 6] = [" or ", " and ", "= ", " is ", "は ", "または "];
    match sentence.strip_suffix(['.', '。']) {
        Some(rest) if !WORDS_BEFORE_CHARACTER.iter().any(|words| rest.ends_with(words)) => {
            rest.trim_end()
        }
        _ => sentence,
    }
}

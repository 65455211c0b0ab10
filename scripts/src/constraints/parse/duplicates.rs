//! Removes the extra copies of a formula that MathJax puts on the clipboard.
//!
//! A formula may be copied twice, as in `1≤n≤91≤n≤9`, or three times: flattened, as LaTeX, and flattened
//! again. Copies are found by their prefix up to the first relation, here `1≤`.

use super::normalize::RELATION_SYMBOLS;

/// The maximum length of a duplicated formula, in characters.
const MAX_FORMULA_LENGTH: usize = 300;
/// The first relation of a duplicated formula is within this many characters of its start.
const MAX_PREFIX_LENGTH: usize = 30;
/// How many later occurrences of the prefix are tried as the start of a copy.
const MAX_CANDIDATE_COUNT: usize = 8;

/// Consecutive copies of one formula.
struct Copies<'a> {
    /// The copy to keep.
    formula: &'a [char],
    /// The length of all the copies together.
    total_length: usize,
}

/// Returns `line` with one copy of each duplicated formula. If one copy is LaTeX, that one is kept.
pub fn remove_duplicate_formulas(line: &str) -> String {
    let characters: Vec<char> = line.chars().collect();
    let mut result = String::new();
    let mut start = 0;
    while start < characters.len() {
        let window = &characters[start..characters.len().min(start + 3 * MAX_FORMULA_LENGTH)];
        let is_word_boundary = start == 0 || !characters[start - 1].is_alphanumeric();
        if is_word_boundary && let Some(copies) = find_leading_copies(window) {
            result.extend(copies.formula);
            start += copies.total_length;
        } else {
            result.push(characters[start]);
            start += 1;
        }
    }
    result
}

/// Finds the copies of a formula that starts at the beginning of `text`.
fn find_leading_copies(text: &[char]) -> Option<Copies<'_>> {
    let relation_index = text
        .iter()
        .take(MAX_PREFIX_LENGTH)
        .take_while(|character| !character.is_whitespace())
        .position(|character| RELATION_SYMBOLS.contains(character))?;
    let prefix = &text[..=relation_index];
    (prefix.len() + 1..text.len())
        .filter(|&copy_start| text[copy_start..].starts_with(prefix))
        .take(MAX_CANDIDATE_COUNT)
        .find_map(|copy_start| match_copies(text, copy_start, prefix.len()))
}

/// Checks whether the formula at the beginning of `text` is repeated at `copy_start`, either directly or
/// after its LaTeX source. The first `prefix_length` characters are known to match.
fn match_copies(text: &[char], copy_start: usize, prefix_length: usize) -> Option<Copies<'_>> {
    let (head, tail) = text.split_at(copy_start);
    let length = head.iter().zip(tail).take_while(|(left, right)| left == right).count();
    let (flattened, middle) = head.split_at(length);
    if middle.is_empty() {
        let copy_count = text.chunks(length).take_while(|&copy| copy == flattened).count();
        return Some(Copies { formula: flattened, total_length: length * copy_count });
    }
    let is_latex = middle.contains(&'\\')
        || middle.iter().filter(|character| !" ^_{}".contains(**character)).eq(flattened);
    let has_separator =
        [middle[0], middle[middle.len() - 1]].iter().any(|&edge| " ,;".contains(edge));
    (is_latex && length > prefix_length && !has_separator)
        .then_some(Copies { formula: middle, total_length: copy_start + length })
}

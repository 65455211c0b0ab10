//! Decides whether a line break lies inside a sentence. KaTeX breaks the line before each formula, and
//! MathJax after it.

use crate::constraints::parse::normalize::LineBreak;
use crate::constraints::parse::notation::is_keyword_line;

/// Words that cannot end a sentence.
const NON_FINAL_WORDS: &[&str] = &[
    "and", "between", "for", "if", "in", "is", "least", "length", "most", "of", "than", "that",
    "the", "to",
];
const ORDINAL_SUFFIXES: [&str; 4] = ["-th", "-st", "-nd", "-rd"];

/// Returns whether the text after `line_break` continues the sentence before it. A comment or a line of
/// notation is never joined to prose.
pub fn continues_sentence(line_break: &LineBreak) -> bool {
    let is_comment = line_break.joined_text.starts_with(['#', '/']);
    if is_comment
        || is_keyword_line(line_break.joined_text)
        || is_keyword_line(line_break.next_line)
    {
        return false;
    }
    is_break_before_formula(line_break) || is_break_after_formula(line_break)
}

/// Returns whether the text before `line_break` stops in the middle of a sentence: it ends in one of
/// [`NON_FINAL_WORDS`] or `、`, or in a word and the trailing space that KaTeX leaves before a formula.
fn is_break_before_formula(line_break: &LineBreak) -> bool {
    let text = line_break.joined_text;
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    let ends_in_japanese = text.ends_with(|last: char| last >= '、' && last != '。');
    NON_FINAL_WORDS.contains(&last_word)
        || text.ends_with('、')
        || line_break.previous_line.ends_with(' ') && (is_word(last_word) || ends_in_japanese)
}

/// Returns whether the line after `line_break` starts in the middle of a sentence: it starts with a space,
/// punctuation or an ordinal suffix, and the text before the break has a word or is one character.
fn is_break_after_formula(line_break: &LineBreak) -> bool {
    let LineBreak { joined_text, next_line, .. } = *line_break;
    let starts_mid_sentence = next_line.starts_with([' ', '.', ';', ':', '\''])
        && !joined_text.ends_with('.')
        || ORDINAL_SUFFIXES.iter().any(|suffix| next_line.starts_with(suffix));
    starts_mid_sentence && (joined_text.split(' ').any(is_word) || joined_text.len() == 1)
}

/// Returns whether `text` consists of letters, apart from trailing commas, and is longer than one byte.
fn is_word(text: &str) -> bool {
    text.len() > 1 && text.trim_end_matches(',').chars().all(char::is_alphabetic)
}

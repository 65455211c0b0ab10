//! Converts pasted text to logical lines with ordinary characters and unbroken formulas.
//!
//! KaTeX, which AtCoder uses, puts each exponent, subscript, numerator and denominator on a line of its
//! own, and ends a subscript or a fraction with a zero-width space, the *terminator*. With `⏎` for a line
//! break and `Z` for the terminator:
//!
//! | copied | normalized |
//! | --- | --- |
//! | `1≤N≤10 ⏎5⏎` | `1≤N≤10^{5}` |
//! | `A ⏎i⏎Z⏎ ≤N` | `A_{i} ≤N` |
//! | `M≤ ⏎2⏎N(N−1)⏎Z` | `M≤ \frac{N(N−1)}{2}` |
//!
//! Physical lines are first joined, and the terminators in each logical line are then converted to LaTeX.

use unicode_normalization::UnicodeNormalization;

const TERMINATOR: &str = "\u{200b}";
/// KaTeX renders `≠` as this private-use character over an `=`.
const NEGATION_STROKE: char = '\u{e020}';
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ⁻";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙ₊₋";
pub const RELATION_SYMBOLS: [char; 8] = ['≤', '≥', '≦', '≧', '<', '>', '=', '≠'];
const MAX_SCRIPT_LENGTH: usize = 7;

/// A logical line, which is never blank.
pub struct Line {
    /// The 1-based number of the physical line on which it starts.
    pub number: usize,
    pub text: String,
    /// It is one physical line of ASCII without LaTeX, so the user may have typed it.
    pub is_plain: bool,
}

/// The text around a line break.
pub struct LineBreak<'a> {
    /// The logical line before the break, trimmed.
    pub joined_text: &'a str,
    /// The physical line before the break, untrimmed.
    pub previous_line: &'a str,
    /// The physical line after the break, untrimmed.
    pub next_line: &'a str,
}

/// The function of a physical line within a KaTeX formula.
#[derive(Clone, Copy, PartialEq)]
enum LineRole {
    /// An exponent or subscript that no terminator follows.
    UnterminatedScript,
    /// A terminator, or a part of a subscript or fraction that precedes one.
    TerminatedPart,
    Text,
}

/// Splits `text` into nonblank logical lines: normalizes Unicode characters, rejoins KaTeX's broken
/// formulas as LaTeX, and strips list bullets. `continues_sentence` decides whether a line break that is
/// outside any formula lies inside a sentence.
pub fn normalize_lines(text: &str, continues_sentence: fn(&LineBreak) -> bool) -> Vec<Line> {
    let text = normalize_characters(&text.replace("\r\n", "\n").replace('\r', "\n"));
    let physical_lines: Vec<&str> = text.lines().collect();
    let mut lines = join_lines(&physical_lines, continues_sentence);
    for line in &mut lines {
        line.text = strip_bullet(&convert_terminators(&line.text)).to_owned();
    }
    lines.retain(|line| !line.text.is_empty());
    lines
}

/// Converts italic and full-width letters to ASCII, and Unicode superscripts and subscripts to `^{…}` and
/// `_{…}`. Removes invisible operators, byte-order marks and Ctrl-Z. The result is in Unicode form NFKC,
/// and has an added final newline.
fn normalize_characters(text: &str) -> String {
    let mut result = String::new();
    let mut open_script = None;
    for character in text.chars().chain(['\n']) {
        let script = if SUPERSCRIPTS.contains(character) {
            Some("^{")
        } else if SUBSCRIPTS.contains(character) {
            Some("_{")
        } else {
            None
        };
        if script != open_script {
            if open_script.is_some() {
                result.push('}');
            }
            result += script.unwrap_or_default();
            open_script = script;
        }
        if !matches!(character, '\u{2060}'..='\u{2064}' | '\u{feff}' | '\x1a') {
            result.push(character);
        }
    }
    result.nfkc().collect()
}

/// Joins each of `physical_lines` that continues a formula or a sentence to its predecessor. It drops blank
/// lines, and marks each line that the user may have typed as plain.
fn join_lines(physical_lines: &[&str], continues_sentence: fn(&LineBreak) -> bool) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut is_in_formula = false;
    for (index, &physical_line) in physical_lines.iter().enumerate() {
        let line_break = LineBreak {
            joined_text: lines.last().map_or("", |line| line.text.as_str()),
            previous_line: physical_lines[..index].last().unwrap_or(&""),
            next_line: physical_line,
        };
        let role = classify_line(&line_break, &physical_lines[index + 1..]);
        let is_continuation = role != LineRole::Text
            || is_in_formula && physical_line.starts_with([' ', '\t'])
            || continues_formula(&line_break)
            || !line_break.previous_line.trim().is_empty() && continues_sentence(&line_break);
        // An empty line may be a terminator that the copy dropped.
        is_in_formula = role != LineRole::Text || is_in_formula && physical_line.is_empty();

        let text = physical_line.trim();
        if text.is_empty() {
            continue;
        }
        match lines.last_mut() {
            Some(line) if is_continuation => append_line(line, physical_line, role),
            _ => lines.push(Line {
                number: index + 1,
                text: text.to_owned(),
                is_plain: text.is_ascii() && !text.contains("\\l") && text.matches('$').count() < 2,
            }),
        }
    }
    lines
}

/// Determines the role of the physical line after `line_break`, which `following_lines` follow. A line near
/// a terminator is part of a subscript or fraction, and a short value after a base is an unterminated
/// script.
fn classify_line(line_break: &LineBreak, following_lines: &[&str]) -> LineRole {
    let LineBreak { joined_text, previous_line, next_line: line } = *line_break;
    let first_following = following_lines.first().copied().unwrap_or_default();
    let second_following = following_lines.get(1).copied().unwrap_or_default();
    let follows_base = !previous_line.trim().is_empty()
        && ends_with_base(joined_text)
        && !first_following.starts_with(NEGATION_STROKE);

    if first_following.trim() == TERMINATOR || line.trim() == TERMINATOR {
        return LineRole::TerminatedPart;
    }
    if second_following.trim() == TERMINATOR {
        let is_nested_subscript = follows_base && previous_line.ends_with(' ');
        let is_denominator = is_incomplete_formula(joined_text);
        return if is_nested_subscript || is_denominator {
            LineRole::TerminatedPart
        } else {
            LineRole::Text
        };
    }
    // A trailing space marks a base, so the middle of 10^10^5 is both a script and a base.
    let is_nested_power =
        line == "10 " && previous_line.ends_with("10 ") && is_script(first_following);
    if follows_base && (is_script(line) || is_nested_power) {
        LineRole::UnterminatedScript
    } else {
        LineRole::Text
    }
}

/// Returns whether the symbols on either side of `line_break` show that it lies inside a formula.
fn continues_formula(line_break: &LineBreak) -> bool {
    let next_text = line_break.next_line.trim();
    // KaTeX may put an index range such as `(2≤i≤N)` on a line of its own.
    let is_index_range =
        next_text == "(i" || next_text.starts_with('(') && next_text.contains("≤i");
    is_incomplete_formula(line_break.joined_text)
        || next_text.starts_with(RELATION_SYMBOLS)
        || next_text.starts_with([')', ',', NEGATION_STROKE])
        || is_index_range && line_break.previous_line.ends_with(' ')
}

/// Appends `physical_line` to the logical `line`, which is then no longer plain. If `role` is an
/// unterminated script, it becomes `_{…}` for an index `i` or `j` after a letter, and otherwise `^{…}`.
fn append_line(line: &mut Line, physical_line: &str, role: LineRole) {
    let text = physical_line.trim();
    if role == LineRole::UnterminatedScript {
        // Without a terminator, only an index letter distinguishes a subscript from an exponent.
        let is_subscript = line.text.ends_with(char::is_alphabetic) && text.starts_with(['i', 'j']);
        let marker = if is_subscript { '_' } else { '^' };
        line.text += &format!("{marker}{{{text}}}");
    } else {
        let is_suffix = role == LineRole::Text && physical_line.starts_with(['-', '.', '\'']);
        if !is_suffix {
            line.text.push(' ');
        }
        line.text += text;
    }
    line.is_plain = false;
}

/// Returns whether `text` ends in a number, a variable or a bracket, which can take a script, and not in a word.
fn ends_with_base(text: &str) -> bool {
    let lowercase_count = text.chars().rev().take_while(char::is_ascii_lowercase).count();
    let ends_with_operand = text
        .ends_with(|last: char| last.is_ascii_alphanumeric() || last == ')')
        || text.ends_with("^{10}");
    ends_with_operand && lowercase_count < 2
}

/// Returns whether the physical `line` can be an exponent or a subscript: a short value, and not a word.
fn is_script(line: &str) -> bool {
    let has_word =
        line.as_bytes().windows(3).any(|bytes| bytes.iter().all(u8::is_ascii_alphabetic));
    line.chars().count() <= MAX_SCRIPT_LENGTH
        && !has_word
        && line.contains(char::is_alphanumeric)
        && line
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "+-−,".contains(character))
}

/// Returns whether `text` ends in a symbol that requires an operand. A set after `in` may end in any symbol.
fn is_incomplete_formula(text: &str) -> bool {
    let requires_operand = |last: char| {
        RELATION_SYMBOLS.contains(&last) || "(,×⋅⌊⌈∑∈⇒⟹+".contains(last) || last == NEGATION_STROKE
    };
    text.ends_with(requires_operand) && !text.contains(" in ")
}

/// Converts each terminated subscript and fraction in `text` to LaTeX, and each stroked `=` to `≠`.
fn convert_terminators(text: &str) -> String {
    let mut words: Vec<String> = Vec::new();
    for word in text.replace(TERMINATOR, &format!(" {TERMINATOR} ")).split_whitespace() {
        if word == TERMINATOR {
            merge_terminated_words(&mut words);
        } else {
            words.push(word.to_owned());
        }
    }
    words
        .join(" ")
        .replace(&format!("{NEGATION_STROKE} ="), "≠")
        .replace(&format!("{NEGATION_STROKE}="), "≠")
}

/// Replaces the last two or three of `words`, which a terminator follows, with one word of LaTeX: a sum
/// with its upper limit, a base with its subscript, or else a fraction.
fn merge_terminated_words(words: &mut Vec<String>) {
    let (word_count, merged) = match &words[..] {
        [.., sum, _lower_limit, upper_limit] if sum.ends_with('∑') => {
            (3, format!("{sum}^{{{upper_limit}}}"))
        }
        // Two subscripts that have subscripts of their own.
        [.., base, first, second] if second.starts_with(',') => {
            (3, format!("{base}_{{{first}{second}}}"))
        }
        [.., base, subscript]
            if base.ends_with(|last: char| last.is_alphabetic() || last == '∑')
                && !subscript.contains('(') =>
        {
            (2, format!("{base}_{{{subscript}}}"))
        }
        [.., denominator, numerator] => (2, format!("\\frac{{{numerator}}}{{{denominator}}}")),
        _ => return,
    };
    words.truncate(words.len() - word_count);
    words.push(merged);
}

/// Strips a list bullet from the start of `text`, and trims the result.
fn strip_bullet(text: &str) -> &str {
    let text = text.trim_start_matches(['•', '・', '·', '◦', '▪']);
    ["- ", "* ", "+ "].iter().find_map(|bullet| text.strip_prefix(bullet)).unwrap_or(text).trim()
}

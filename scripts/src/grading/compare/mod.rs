//! The built-in output validator: compares an output with the expected output.
//!
//! Both texts are split into units, which are lines or tokens, and compared pairwise. `mismatch`
//! locates the difference within a pair, and `diff` renders it.
//!
//! Invariant: artifacts of editors and web pages, such as a byte-order mark or a no-break space,
//! are ignored only in the expected text.

mod diff;
mod mismatch;
#[cfg(test)]
mod tests;

use crate::util::text::format_count;
use crate::workspace::test_cases::normalize::{
    normalize_spaces, split_trimmed_lines, strip_file_markers, ExactAnswer,
};
use crate::workspace::CompareMode;
use mismatch::{find_mismatch, split_tokens, Mismatch};
use std::borrow::Cow;

/// The number of differing units that a report displays. The others are only counted.
const MAX_DISPLAYED_DIFFERENCES: usize = 3;
const MAX_COUNTED_DIFFERENCES: usize = 100_000;
/// Larger outputs get no hint, because each candidate hint costs another comparison.
const MAX_HINTED_BYTES: usize = 8 << 20;

/// The settings that decide whether two outputs match.
#[derive(Clone, Copy, Default)]
pub struct Comparator {
    /// The allowed absolute or relative error of a floating-point number.
    pub float_tolerance: Option<f64>,
    /// Set for a returned string. Otherwise the style of line endings, trailing spaces and trailing
    /// blank lines are ignored.
    pub is_exact: bool,
    pub mode: CompareMode,
    pub ignore_case: bool,
}

impl Comparator {
    /// Returns a diff of the outputs, followed by the setting that would accept `actual` if there
    /// is one. Returns `None` if they match.
    pub fn explain_difference(self, expected: &[u8], actual: &[u8]) -> Option<String> {
        let difference = self.find_difference(expected, actual)?;
        match self.find_hint(expected, actual) {
            Some(hint) => Some(format!("{difference}\n{hint}")),
            None => Some(difference),
        }
    }

    /// Returns a sentence that names the only respect in which two mismatching outputs differ, if
    /// that is line order, case, spacing or precision. For the last three, it also names the
    /// setting that accepts `actual`. Outputs above `MAX_HINTED_BYTES` get no hint.
    fn find_hint(self, expected: &[u8], actual: &[u8]) -> Option<String> {
        if expected.len().max(actual.len()) > MAX_HINTED_BYTES {
            return None;
        }
        if !self.is_exact && sort_lines(expected) == sort_lines(actual) {
            return Some("it differs only in the order of its lines".to_owned());
        }
        let by_tokens = Self { mode: CompareMode::Tokens, ..self };
        let mut relaxations = vec![
            (Self { ignore_case: true, ..self }, "case; `ignore-case = true`".to_owned()),
            (by_tokens, "spacing; `compare = \"tokens\"`".to_owned()),
            (
                Self { ignore_case: true, ..by_tokens },
                "case and spacing; `ignore-case = true` with `compare = \"tokens\"`".to_owned(),
            ),
        ];
        // The most common tolerance is first, so that it is suggested whenever it suffices.
        for tolerance in [1e-6, 1e-5, 1e-4, 1e-3] {
            let description = format!("precision; `float-tolerance = {tolerance:e}`");
            relaxations.push((Self { float_tolerance: Some(tolerance), ..self }, description));
        }
        let (_, description) = relaxations
            .into_iter()
            .find(|(comparator, _)| comparator.find_difference(expected, actual).is_none())?;
        Some(format!("it differs only in {description} accepts that, if the judge does"))
    }

    /// Returns a diff of the first differing lines or tokens, or `None` if the outputs match.
    /// `mode` and `is_exact` decide which whitespace is significant, and an answer stored as
    /// verbatim is compared line by line without normalization.
    fn find_difference(self, expected: &[u8], actual: &[u8]) -> Option<String> {
        if self.mode != CompareMode::Lines {
            let expected = normalize_spaces(strip_file_markers(expected));
            if self.mode == CompareMode::Tokens {
                return self.diff_units(split_tokens(&expected), split_tokens(actual), false);
            }
            let expected = collapse_whitespace(&expected);
            let actual = collapse_whitespace(actual);
            return self.diff_trimmed_lines(&expected, &actual);
        }
        if self.is_exact || ExactAnswer::is_verbatim(expected) {
            let ExactAnswer { text, verbatim } = ExactAnswer::from_stored(expected);
            return self.diff_units(split_exact_lines(&text), split_exact_lines(actual), verbatim);
        }
        let expected = strip_file_markers(expected);
        if expected == actual {
            return None;
        }
        self.diff_trimmed_lines(expected, actual)
    }

    /// Returns a diff of the lines of two texts that ignores trailing whitespace, if they differ.
    fn diff_trimmed_lines(self, expected: &[u8], actual: &[u8]) -> Option<String> {
        self.diff_units(split_trimmed_lines(expected), split_trimmed_lines(actual), false)
    }

    /// Compares two sequences of lines or tokens pairwise, and returns a diff if any pair differs.
    /// If `is_verbatim`, the expected units are not normalized. The diff shows the first
    /// `MAX_DISPLAYED_DIFFERENCES` pairs, and counts the rest.
    fn diff_units<'a>(
        self,
        mut expected_units: impl Iterator<Item = &'a [u8]>,
        mut actual_units: impl Iterator<Item = &'a [u8]>,
        is_verbatim: bool,
    ) -> Option<String> {
        let unit_name = if self.mode == CompareMode::Tokens { "token" } else { "line" };
        let mut sections = Vec::new();
        let mut omitted_count = 0;
        for unit_number in 1_usize.. {
            let (expected, actual) = match (expected_units.next(), actual_units.next()) {
                (None, None) => break,
                (expected, actual) if expected == actual => continue,
                pair => pair,
            };
            let expected = expected.map(|unit| self.normalize_expected(unit, is_verbatim));
            let expected = expected.as_deref();
            let mismatch = match (expected, actual) {
                (Some(expected), Some(actual)) => {
                    match find_mismatch(expected, actual, self.float_tolerance, self.ignore_case) {
                        None => continue,
                        mismatch => mismatch,
                    }
                }
                (Some([]), None) if !is_verbatim => continue,
                _ => None,
            };
            if sections.len() < MAX_DISPLAYED_DIFFERENCES {
                let mut section = format!("{unit_name} {unit_number}\n");
                section += &diff::format_line_pair(expected, actual, mismatch);
                if self.float_tolerance.is_some() && mismatch.is_some_and(Mismatch::is_of_integers)
                {
                    section += "\n  two integers must match exactly, whatever the tolerance";
                }
                sections.push(section);
            } else if omitted_count < MAX_COUNTED_DIFFERENCES {
                omitted_count += 1;
            } else {
                break;
            }
        }
        if omitted_count > 0 {
            let bound = if omitted_count == MAX_COUNTED_DIFFERENCES { "at least " } else { "" };
            let count = format_count(omitted_count, &format!("more differing {unit_name}"));
            sections.push(format!("and {bound}{count}"));
        }
        (!sections.is_empty()).then(|| sections.join("\n"))
    }

    /// Replaces the Unicode spaces in an expected `unit` with ASCII spaces, unless `is_verbatim`.
    fn normalize_expected(self, unit: &[u8], is_verbatim: bool) -> Cow<'_, [u8]> {
        if is_verbatim {
            return unit.into();
        }
        match normalize_spaces(unit) {
            // The replacement may have created trailing spaces.
            Cow::Owned(replaced) if !self.is_exact => replaced.trim_ascii_end().to_vec().into(),
            normalized => normalized,
        }
    }
}

/// Returns the non-blank lines of `text`, with exactly one space after each token.
fn collapse_whitespace(text: &[u8]) -> Vec<u8> {
    let mut collapsed = Vec::with_capacity(text.len());
    for line in split_trimmed_lines(text).filter(|line| !line.is_empty()) {
        for token in split_tokens(line) {
            collapsed.extend_from_slice(token);
            collapsed.push(b' ');
        }
        collapsed.push(b'\n');
    }
    collapsed
}

/// Splits `text` at each LF except a final one, and keeps all other whitespace.
fn split_exact_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n')
}

/// Returns the lines of `text` in sorted order, without trailing whitespace.
fn sort_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<&[u8]> = split_trimmed_lines(strip_file_markers(text)).collect();
    lines.sort_unstable();
    lines
}

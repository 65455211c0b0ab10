//! Renders a pair of differing lines, with whitespace made visible and long lines truncated.
//!
//! ```text
//!   expected: 1·234·5
//!   actual:   1·239·6
//!               ^^^
//! ```

use super::mismatch::{count_common_prefix, split_tokens, Mismatch};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// The number of bytes of a line that are displayed.
const WINDOW_BYTES: usize = 72;

/// Formats the `expected` and `actual` lines around `mismatch`. `None` denotes a missing line.
/// If either line has several tokens, carets underline the one that differs.
pub fn format_line_pair(
    expected: Option<&[u8]>,
    actual: Option<&[u8]>,
    mismatch: Option<Mismatch>,
) -> String {
    let mut expected_offset = 0;
    let mut actual_offset = 0;
    if let Some(mismatch) = mismatch {
        let prefix_length = count_common_prefix(mismatch.expected.text, mismatch.actual.text);
        expected_offset = mismatch.expected.offset + prefix_length;
        actual_offset = mismatch.actual.offset + prefix_length;
    }
    let mut text = format!(
        "  expected: {}\n  actual:   {}",
        format_line(expected, expected_offset),
        format_line(actual, actual_offset)
    );
    let has_several_tokens = |line: &[u8]| split_tokens(line).nth(1).is_some();
    if let (Some(expected), Some(actual)) = (expected, actual)
        && (has_several_tokens(expected) || has_several_tokens(actual))
    {
        text += &format!("\n            {}", format_underline(actual, actual_offset));
    }
    text
}

/// Formats the part of `line` around the byte `offset`, with an ellipsis at each truncated end.
fn format_line(line: Option<&[u8]>, offset: usize) -> String {
    let line = match line {
        None => return "(no such line)".to_owned(),
        Some([]) => return "(an empty line)".to_owned(),
        Some(line) => line,
    };
    let window = select_window(line, offset);
    let prefix = if window.start > 0 { "…" } else { "" };
    let suffix = if window.end < line.len() { "…" } else { "" };
    format!("{prefix}{}{suffix}", escape_bytes(&line[window]))
}

/// Returns carets for the token at the byte `offset`, aligned with the output of [`format_line`].
fn format_underline(line: &[u8], offset: usize) -> String {
    let window = select_window(line, offset);
    let offset = offset.clamp(window.start, window.end);
    let previous_space = line[window.start..offset].iter().rposition(u8::is_ascii_whitespace);
    let next_space = line[offset..window.end].iter().position(u8::is_ascii_whitespace);
    let token_start = previous_space.map_or(window.start, |index| window.start + index + 1);
    let token_end = next_space.map_or(window.end, |index| offset + index);
    let ellipsis_width = usize::from(window.start > 0);
    let indent = ellipsis_width + escape_bytes(&line[window.start..token_start]).width();
    let token_width = escape_bytes(&line[token_start..token_end]).width();
    " ".repeat(indent) + &"^".repeat(token_width.max(1))
}

/// Returns the byte range of `line` to display around `offset`, on UTF-8 character boundaries.
fn select_window(line: &[u8], offset: usize) -> Range<usize> {
    let find_boundary = |start: usize| {
        (start..line.len()).find(|&index| line[index] & 0xc0 != 0x80).unwrap_or(line.len())
    };
    let start =
        if offset < WINDOW_BYTES - 8 { 0 } else { find_boundary(offset - WINDOW_BYTES / 2) };
    start..find_boundary(start + WINDOW_BYTES)
}

/// Replaces spaces and tabs with visible symbols, and escapes control characters and invalid UTF-8.
fn escape_bytes(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                ' ' => text.push('·'),
                '\t' => text.push('→'),
                '"' | '\'' | '\\' => text.push(character),
                _ => text.extend(character.escape_debug()),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_line_is_truncated_around_the_offset() {
        let line = "0123456789".repeat(20);
        let format_at = |offset| format_line(Some(line.as_bytes()), offset);
        assert_eq!(format_at(0), format!("{}…", &line[..72]));
        assert_eq!(format_at(101), format!("…{}…", &line[65..137]));
        assert_eq!(format_at(199), format!("…{}", &line[163..]));
    }

    #[test]
    fn truncation_keeps_characters_intact() {
        let line = format!("a{}", "가".repeat(99));
        assert_eq!(format_line(Some(line.as_bytes()), 0), format!("a{}…", "가".repeat(24)));
    }

    #[test]
    fn control_characters_and_invalid_utf8_are_escaped() {
        assert_eq!(escape_bytes(b"\"a\\\x01\xff"), r#""a\\u{1}\xff"#);
    }
}

//! Formats text for messages: counts, indentation and excerpts of a program's output.

/// Indents each line of `text` by five spaces, to the column of the details under a verdict line, and ends
/// it with a newline.
pub fn indent_details(text: &str) -> String {
    text.lines().map(|line| format!("     {line}\n")).collect()
}

/// Formats `count` followed by `noun`, with a plural `s` unless the count is 1.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The limits on the size of an excerpt.
#[derive(Clone, Copy)]
pub struct ExcerptSize {
    head_line_count: usize,
    tail_line_count: usize,
    /// The maximum line length in characters.
    max_width: usize,
}

impl ExcerptSize {
    pub const BRIEF: Self = Self { head_line_count: 8, tail_line_count: 4, max_width: 120 };
    pub const DEFAULT: Self = Self { head_line_count: 24, tail_line_count: 6, max_width: 160 };
    pub const LARGE: Self = Self { head_line_count: 400, tail_line_count: 100, max_width: 2000 };
}

/// Formats a `heading:` line followed by an indented excerpt of `text`, limited to `size`.
pub fn format_section(heading: &str, text: &[u8], size: ExcerptSize) -> String {
    format!("{heading}:\n{}", format_sized_excerpt(text, size))
}

/// Formats the first and last lines of `text`, indented and without control characters.
/// [`ExcerptSize::DEFAULT`] limits their number and width, and a line gives the count of those omitted.
pub fn format_excerpt(text: &[u8]) -> String {
    format_sized_excerpt(text, ExcerptSize::DEFAULT)
}

/// Formats the first and last lines of `text` that `size` allows, with a count of the omitted lines.
fn format_sized_excerpt(text: &[u8], size: ExcerptSize) -> String {
    let text = text.trim_ascii_end();
    if text.is_empty() {
        return String::new();
    }
    let find_newlines = || memchr::memchr_iter(b'\n', text);
    let head_end = find_newlines().nth(size.head_line_count - 1);
    let omitted_end = find_newlines().nth_back(size.tail_line_count - 1);
    match (head_end, omitted_end) {
        (Some(head_end), Some(omitted_end)) if head_end < omitted_end => {
            let line_count = find_newlines().count() + 1;
            let omitted_count = line_count - size.head_line_count - size.tail_line_count;
            format!(
                "{}    … {}\n{}",
                format_lines(&text[..head_end], size.max_width),
                format_count(omitted_count, "more line"),
                format_lines(&text[omitted_end + 1..], size.max_width)
            )
        }
        _ => format_lines(text, size.max_width),
    }
}

/// Indents each line of `text`, truncates it to `max_width` characters, and replaces control characters with spaces.
fn format_lines(text: &[u8], max_width: usize) -> String {
    // Enough bytes for one character more than `max_width`, so that a long line is not decoded entirely.
    let max_bytes = 4 * (max_width + 1);
    let mut output = String::new();
    let mut line_start = 0;
    for line_end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
        let line = String::from_utf8_lossy(&text[line_start..line_end.min(line_start + max_bytes)]);
        let prefix: String = line.chars().take(max_width).collect();
        let printable = prefix.replace(char::is_control, " ");
        let ellipsis = if prefix.len() < line.len() { "…" } else { "" };
        output += &format!("    {}{ellipsis}\n", printable.trim_end());
        line_start = line_end + 1;
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: ExcerptSize = ExcerptSize { head_line_count: 2, tail_line_count: 1, max_width: 3 };

    #[test]
    fn excerpt_replaces_control_characters() {
        assert_eq!(format_sized_excerpt(b"a\r\n\x1bb\n", SIZE), "    a\n     b\n");
    }

    #[test]
    fn excerpt_truncates_long_lines() {
        assert_eq!(format_sized_excerpt(b"a\nabc\ncdef\n", SIZE), "    a\n    abc\n    cde…\n");
    }

    #[test]
    fn excerpt_omits_middle_lines() {
        let excerpt = format_sized_excerpt(b"1\n2\n3\n4\n5\n", SIZE);
        assert_eq!(excerpt, "    1\n    2\n    … 2 more lines\n    5\n");
    }
}

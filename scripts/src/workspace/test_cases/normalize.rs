//! Normalizes the text of test files, removing the artifacts that editors and web pages introduce.

use std::borrow::Cow;

/// As the last line of an answer file, marks every preceding byte as significant.
const VERBATIM_MARKER: &[u8] = b"[end of exact answer]\n";

/// The expected output of a function that returns strings.
pub struct ExactAnswer<'a> {
    pub text: Cow<'a, [u8]>,
    /// If false, no-break spaces may match ASCII spaces, and trailing blank lines are optional.
    pub verbatim: bool,
}

impl<'a> ExactAnswer<'a> {
    /// Whether the contents `stored` of an answer file end with the verbatim marker.
    pub fn is_verbatim(stored: &[u8]) -> bool {
        stored.ends_with(VERBATIM_MARKER)
    }

    /// Decodes the contents `stored` of an answer file, normalizing them unless they are marked verbatim.
    pub fn from_stored(stored: &'a [u8]) -> Self {
        if let Some(text) = stored.strip_suffix(VERBATIM_MARKER) {
            return Self { text: text.into(), verbatim: true };
        }
        Self { text: normalize_line_endings(strip_file_markers(stored)), verbatim: false }
    }

    /// Returns the contents of an answer file for `output`, with the verbatim marker if normalizing would alter it.
    pub fn encode_for_storage(output: &[u8]) -> Vec<u8> {
        let is_normalized = *ExactAnswer::from_stored(output).text == *output
            && !output.ends_with(b"\n\n")
            && !has_unicode_spaces(output);
        [output, if is_normalized { b"" } else { VERBATIM_MARKER }].concat()
    }
}

/// Returns `text` without a leading byte-order mark or a trailing Ctrl-Z.
pub fn strip_file_markers(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    text.trim_ascii_end().strip_suffix(b"\x1a").unwrap_or(text)
}

/// Converts line endings to LF if they are all CRLF or all CR. Mixed line endings are left unchanged.
pub fn normalize_line_endings(text: &[u8]) -> Cow<'_, [u8]> {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    if !text.contains(&b'\r') {
        text.into()
    } else if !text.contains(&b'\n') {
        text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
    } else if lines.all(|line| line.ends_with(b"\r\n") || !line.ends_with(b"\n")) {
        convert_crlf_to_lf(text).into()
    } else {
        text.into()
    }
}

/// Returns the input `text` as a judge would provide it: without file markers, and with LF line endings.
pub fn normalize_input(text: &[u8]) -> Cow<'_, [u8]> {
    let text = strip_file_markers(text);
    if !text.contains(&b'\r') || !text.contains(&b'\n') {
        return normalize_line_endings(text);
    }
    convert_crlf_to_lf(text).into()
}

/// Returns `text` with each CRLF replaced by LF.
fn convert_crlf_to_lf(text: &[u8]) -> Vec<u8> {
    let starts_crlf = |index: usize| text[index..].starts_with(b"\r\n");
    (0..text.len()).filter(|&index| !starts_crlf(index)).map(|index| text[index]).collect()
}

/// The no-break space and the ideographic space.
const UNICODE_SPACES: [char; 2] = ['\u{a0}', '\u{3000}'];

/// Whether `text` is UTF-8 and contains a no-break or ideographic space.
fn has_unicode_spaces(text: &[u8]) -> bool {
    !text.is_ascii() && std::str::from_utf8(text).is_ok_and(|text| text.contains(UNICODE_SPACES))
}

/// Replaces each no-break or ideographic space in `text` with an ASCII space.
pub fn normalize_spaces(text: &[u8]) -> Cow<'_, [u8]> {
    if has_unicode_spaces(text) {
        String::from_utf8_lossy(text).replace(UNICODE_SPACES, " ").into_bytes().into()
    } else {
        text.into()
    }
}

/// Splits `text` at LF, CRLF or CR, omitting trailing whitespace on each line and trailing blank lines.
pub fn split_trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = text.trim_ascii_end();
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
        let (line, after) = rest.split_at(length);
        rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
        Some(line.trim_ascii_end())
    })
}

/// Returns a form of `text` that ignores file markers, line endings, Unicode spaces and trailing whitespace.
pub fn canonicalize_text(text: &[u8]) -> Vec<u8> {
    split_trimmed_lines(&normalize_spaces(strip_file_markers(text)))
        .collect::<Vec<_>>()
        .join(&b'\n')
}

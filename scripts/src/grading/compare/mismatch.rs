//! Locates the first difference between an expected and an actual line.
//!
//! With a float tolerance, the lines are divided into fields, and two fields also match if they are
//! close numbers. Common prefixes are skipped, so only the fields that differ are parsed.

/// A longer field is not parsed as a number. The exact decimal form of any `f64` is shorter.
const MAX_NUMBER_LENGTH: usize = 4096;

/// A part of a line.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The byte offset of `text` in its line.
    pub offset: usize,
    pub text: &'a [u8],
}

/// The first pair of fields that differ. Without a tolerance, each field is an entire line.
#[derive(Clone, Copy)]
pub struct Mismatch<'a> {
    pub expected: Field<'a>,
    pub actual: Field<'a>,
}

impl Field<'_> {
    /// Returns the field that has the same byte range in `line`.
    fn rebase_onto(self, line: &[u8]) -> Field<'_> {
        Field { offset: self.offset, text: &line[self.offset..][..self.text.len()] }
    }
}

impl Mismatch<'_> {
    /// Whether both fields are integers, to which no tolerance applies.
    pub fn is_of_integers(self) -> bool {
        [self.expected.text, self.actual.text]
            .into_iter()
            .all(|text| parse_number(text).is_some() && has_integer_syntax(text))
    }
}

/// Returns the first mismatch between two lines, or `None` if they match under the given settings.
pub fn find_mismatch<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    tolerance: Option<f64>,
    ignore_case: bool,
) -> Option<Mismatch<'a>> {
    if ignore_case {
        let lowercase_expected = expected.to_ascii_lowercase();
        let lowercase_actual = actual.to_ascii_lowercase();
        let mismatch = find_mismatch(&lowercase_expected, &lowercase_actual, tolerance, false)?;
        return Some(Mismatch {
            expected: mismatch.expected.rebase_onto(expected),
            actual: mismatch.actual.rebase_onto(actual),
        });
    }
    match tolerance {
        Some(tolerance) => find_field_mismatch(expected, actual, tolerance),
        None if expected == actual => None,
        None => Some(Mismatch {
            expected: Field { offset: 0, text: expected },
            actual: Field { offset: 0, text: actual },
        }),
    }
}

/// Returns the first pair of fields that are neither identical nor numbers within `tolerance`.
fn find_field_mismatch<'a>(
    expected_line: &'a [u8],
    actual_line: &'a [u8],
    tolerance: f64,
) -> Option<Mismatch<'a>> {
    let mut expected_offset = 0;
    let mut actual_offset = 0;
    loop {
        let expected_rest = &expected_line[expected_offset..];
        let actual_rest = &actual_line[actual_offset..];
        let prefix_length = count_common_prefix(expected_rest, actual_rest);
        if prefix_length == expected_rest.len() && prefix_length == actual_rest.len() {
            return None;
        }
        let last_separator = expected_rest[..prefix_length].iter().rposition(is_separator);
        let field_start = last_separator.map_or(0, |index| index + 1);
        let expected = read_field(expected_line, expected_offset + field_start);
        let actual = read_field(actual_line, actual_offset + field_start);
        if !is_within_tolerance(expected.text, actual.text, tolerance) {
            return Some(Mismatch { expected, actual });
        }
        expected_offset = expected.offset + expected.text.len();
        actual_offset = actual.offset + actual.text.len();
    }
}

/// Returns the field of `line` that starts at `offset`. A separator is a field of one byte.
fn read_field(line: &[u8], offset: usize) -> Field<'_> {
    let rest = &line[offset..];
    let separator_index = rest.iter().take(MAX_NUMBER_LENGTH).position(is_separator);
    let length = separator_index.map_or(rest.len(), |index| index.max(1));
    Field { offset, text: &rest[..length] }
}

/// Whether `byte` separates fields. Brackets and commas do, so a tolerance applies inside arrays.
fn is_separator(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b'[' | b']')
}

/// Whether both fields are numbers whose absolute or relative error is at most `tolerance`.
/// Returns false for two integers, which must be identical.
fn is_within_tolerance(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    if has_integer_syntax(expected) && has_integer_syntax(actual) {
        return false;
    }
    let (Some(expected), Some(actual)) = (parse_number(expected), parse_number(actual)) else {
        return false;
    };
    // Decimals that are exactly `tolerance` apart can be slightly further apart in binary.
    let rounding_error = 2.0 * f64::EPSILON * expected.abs().max(actual.abs());
    (actual - expected).abs() <= tolerance * expected.abs().max(1.0) + rounding_error
}

/// Whether `field` has neither a decimal point nor an exponent.
fn has_integer_syntax(field: &[u8]) -> bool {
    !field.iter().any(|byte| b".eE".contains(byte))
}

/// Parses `field` as a finite floating-point number.
fn parse_number(field: &[u8]) -> Option<f64> {
    if field.len() > MAX_NUMBER_LENGTH {
        return None;
    }
    str::from_utf8(field).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Returns the length in bytes of the longest common prefix of `left` and `right`.
pub fn count_common_prefix(left: &[u8], right: &[u8]) -> usize {
    // Comparing blocks first lets the compiler use `memcmp` on long lines.
    const BLOCK_SIZE: usize = 256;
    let (left_blocks, _) = left.as_chunks::<BLOCK_SIZE>();
    let (right_blocks, _) = right.as_chunks::<BLOCK_SIZE>();
    let blocks = left_blocks.iter().zip(right_blocks);
    let start = BLOCK_SIZE * blocks.take_while(|(left, right)| left == right).count();
    let bytes = left[start..].iter().zip(&right[start..]);
    start + bytes.take_while(|(left, right)| left == right).count()
}

/// Splits `text` into its whitespace-separated tokens.
pub fn split_tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

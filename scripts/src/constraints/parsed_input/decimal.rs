//! Converts decimals between text and their fixed-point representation.

use crate::constraints::ir::{DECIMAL_DIGITS, DECIMAL_SCALE};

const DIGIT_COUNT: usize = DECIMAL_DIGITS as usize;

/// Formats the fixed-point `value` as a decimal without trailing zeros.
pub fn format_decimal(value: i128) -> String {
    let sign = if value < 0 { "-" } else { "" };
    let integer_part = value.abs() / DECIMAL_SCALE;
    let fraction = format!(".{:0DIGIT_COUNT$}", value.abs() % DECIMAL_SCALE);
    format!("{sign}{integer_part}{}", fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// Parses `token` as a fixed-point decimal. Excess fractional digits round away from zero, so that
/// a tiny number does not become 0.
pub fn parse_decimal(token: &str) -> Option<i128> {
    let (integer_part, fraction) = token.split_once('.').unwrap_or((token, ""));
    let (digits, excess_digits) = fraction.split_at_checked(fraction.len().min(DIGIT_COUNT))?;
    if !excess_digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let truncated: i128 = format!("{integer_part}{digits:0<DIGIT_COUNT$}").parse().ok()?;
    if excess_digits.bytes().all(|byte| byte == b'0') {
        return Some(truncated);
    }
    let sign = if token.starts_with('-') { -1 } else { 1 };
    Some(truncated.saturating_add(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_round_trip() {
        for text in ["0", "10", "-0.5", "3.000000001"] {
            assert_eq!(format_decimal(parse_decimal(text).unwrap()), text);
        }
    }

    #[test]
    fn excess_digits_round_away_from_zero() {
        assert_eq!(parse_decimal("0.0000000001"), Some(1));
        assert_eq!(parse_decimal("-0.0000000001"), Some(-1));
        assert_eq!(parse_decimal("0.0000000010"), Some(1));
    }
}

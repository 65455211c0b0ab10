//! Tests of the comparator's decisions, diffs and hints.

use super::*;

const DEFAULT: Comparator = Comparator {
    float_tolerance: None,
    is_exact: false,
    mode: CompareMode::Lines,
    ignore_case: false,
};
const TOLERANT: Comparator = Comparator { float_tolerance: Some(1e-6), ..DEFAULT };
const EXACT: Comparator = Comparator { is_exact: true, ..DEFAULT };

fn get_diff(comparator: Comparator, expected: &str, actual: &str) -> Option<String> {
    comparator.find_difference(expected.as_bytes(), actual.as_bytes())
}

fn is_match(comparator: Comparator, expected: &str, actual: &str) -> bool {
    get_diff(comparator, expected, actual).is_none()
}

fn get_hint(expected: &str, actual: &str) -> Option<String> {
    let explanation = DEFAULT.explain_difference(expected.as_bytes(), actual.as_bytes()).unwrap();
    explanation.split_once("\nit differs only in ").map(|(_, hint)| hint.to_owned())
}

/// Returns the settings that the hint for these outputs suggests.
fn get_suggested_settings(expected: &str, actual: &str) -> Vec<String> {
    let hint = get_hint(expected, actual).unwrap_or_default();
    hint.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

#[test]
fn line_endings_and_trailing_whitespace_are_ignored() {
    for text in ["1 2\r\n3\r\n", "1 2\r3", "1 2  \n3\n\n\n"] {
        assert!(is_match(DEFAULT, "1 2\n3\n", text), "{text:?}");
        assert!(is_match(DEFAULT, text, "1 2\n3\n"), "{text:?}");
    }
}

#[test]
fn other_whitespace_and_line_count_are_significant() {
    for text in [" 1 2\n3", "1  2\n3", "1\t2\n3", "1 2\n\n3", "1 2 3", "1 2", "1 2\n3\n4", ""] {
        assert!(!is_match(DEFAULT, "1 2\n3\n", text), "{text:?}");
        assert!(!is_match(DEFAULT, text, "1 2\n3\n"), "{text:?}");
    }
}

#[test]
fn editor_artifacts_are_ignored_only_in_the_expected_text() {
    for text in ["\u{feff}1 2", "1\u{a0}2", "1\u{3000}2\u{a0}\n\u{a0}", "1 2\r\n\x1a"] {
        assert!(is_match(DEFAULT, text, "1 2"), "{text:?}");
        assert!(!is_match(DEFAULT, "1 2", text), "{text:?}");
    }
}

#[test]
fn tolerance_accepts_small_absolute_or_relative_errors() {
    for (expected, actual) in [
        ("0.0", "-0.0000009"),
        ("1e9", "1000000900"),
        ("[0.5,2.0]", "[0.5000001,2]"),
        ("5", "5.0000000000"),
        ("5", "4.9999999"),
        ("5.0", "5"),
        ("1000.0", "1000.001"),
    ] {
        assert!(is_match(TOLERANT, expected, actual), "{expected} against {actual}");
    }
}

#[test]
fn tolerance_rejects_large_errors_non_finite_values_and_unequal_integers() {
    for (expected, actual) in [
        ("0.5", "0.500002"),
        ("0.5", "NaN"),
        ("1e308", "inf"),
        ("0.5", "0.5 0"),
        ("1000000000", "1000000001"),
        ("3", "3.1"),
        ("3", "03"),
        ("1000.0", "1000.0010001"),
    ] {
        assert!(!is_match(TOLERANT, expected, actual), "{expected} against {actual}");
    }
}

#[test]
fn tolerance_boundary_is_inclusive() {
    for millionths in (0..1_000_000).step_by(333) {
        let lower = format!("{:.6}", f64::from(millionths) / 1e6);
        let upper = format!("{:.6}", f64::from(millionths + 1) / 1e6);
        assert!(is_match(TOLERANT, &lower, &upper), "{lower}");
        assert!(is_match(TOLERANT, &upper, &lower), "{lower}");
        assert!(!is_match(TOLERANT, &lower, &format!("{upper}00001")), "{lower}");
    }
}

#[test]
fn returned_string_matches_only_itself() {
    let values = "| |a|a |a\t|a\n|a\r|a\r\n|a\u{a0}|\u{feff}a|a\x1a|a\nb|a\rb|\n";
    for expected in values.split('|') {
        let stored = ExactAnswer::encode_for_storage(format!("{expected}\n").as_bytes());
        for actual in values.split('|') {
            let difference = EXACT.find_difference(&stored, format!("{actual}\n").as_bytes());
            assert_eq!(difference.is_none(), expected == actual, "{expected:?} against {actual:?}");
        }
    }
}

#[test]
fn verbatim_answer_keeps_its_unicode_spaces() {
    let stored = ExactAnswer::encode_for_storage("[\"a\u{3000}b\"]\n".as_bytes());
    assert!(DEFAULT.find_difference(&stored, b"[\"a b\"]\n").is_some());
}

#[test]
fn edited_exact_answer_keeps_its_trailing_space() {
    for stored in ["a b ", "a b \r\n", "a b \r", "\u{feff}a\u{a0}b \r\n\r\n\x1a", "a b \n\n"] {
        assert!(is_match(EXACT, stored, "a b \n"), "{stored:?}");
        assert!(!is_match(EXACT, stored, "a b\n"), "{stored:?}");
    }
}

#[test]
fn token_mode_combines_with_case_and_tolerance() {
    let comparator = Comparator { mode: CompareMode::Tokens, ignore_case: true, ..TOLERANT };
    assert!(is_match(comparator, "Area 0.5", "AREA\n0.5000001"));
    let diff = get_diff(comparator, "Area 0.5", "AREA\n0.6").unwrap();
    assert_eq!(diff, "token 2\n  expected: 0.5\n  actual:   0.6");
}

#[test]
fn word_mode_ignores_spacing_but_not_line_breaks() {
    let comparator = Comparator { mode: CompareMode::Words, ..DEFAULT };
    assert!(is_match(comparator, "1 2\n3\n", "\n 1\t 2 \r\n\n3"));
    for actual in ["1 2 3", "1\n2\n3", "12\n3"] {
        assert!(!is_match(comparator, "1 2\n3\n", actual), "{actual:?}");
    }
}

#[test]
fn diff_underlines_the_first_differing_token() {
    assert_eq!(
        get_diff(DEFAULT, "1 234 5", "1 239 6").unwrap(),
        "line 1\n  expected: 1·234·5\n  actual:   1·239·6\n              ^^^"
    );
}

#[test]
fn diff_displays_three_lines_and_counts_the_rest() {
    let diff_lines = |count| get_diff(DEFAULT, &"a\n".repeat(count), &"b\n".repeat(count)).unwrap();
    let sections = [1, 2, 3].map(|line| format!("line {line}\n  expected: a\n  actual:   b"));
    let displayed = sections.join("\n");
    assert_eq!(diff_lines(3), displayed);
    assert_eq!(diff_lines(5), format!("{displayed}\nand 2 more differing lines"));
    assert_eq!(
        diff_lines(2 * MAX_COUNTED_DIFFERENCES),
        format!("{displayed}\nand at least 100000 more differing lines")
    );
}

#[test]
fn diff_of_a_long_line_is_centered_on_the_mismatch() {
    let create_line = |middle| format!("{}{middle}{}", "가".repeat(500), "b".repeat(500));
    let diff = get_diff(DEFAULT, &create_line(" x"), &create_line("\ty")).unwrap();
    let before = "가".repeat(12);
    let after = "b".repeat(34);
    let lines: Vec<&str> = diff.lines().collect();
    assert_eq!(lines[1], format!("  expected: …{before}·x{after}…"));
    assert_eq!(lines[2], format!("  actual:   …{before}→y{after}…"));
}

#[test]
fn integer_note_requires_two_integers_and_a_tolerance() {
    let has_note = |comparator, expected, actual| {
        get_diff(comparator, expected, actual).unwrap().contains("two integers")
    };
    assert!(has_note(TOLERANT, "7", "8"));
    assert!(!has_note(DEFAULT, "7", "8"));
    for (expected, actual) in [("7", "9.5"), ("9.5", "7"), ("no", "7")] {
        assert!(!has_note(TOLERANT, expected, actual), "{expected} against {actual}");
    }
}

#[test]
fn hint_reports_permuted_lines() {
    assert_eq!(get_hint("1\n2\n", "2\n1").unwrap(), "the order of its lines");
    assert_eq!(get_hint("1\n2\n2", "2\n1\n1"), None);
}

#[test]
fn hint_suggests_the_smallest_sufficient_tolerance() {
    let suggest = |actual| get_suggested_settings("7 0.333333333", actual);
    assert_eq!(suggest("7 0.3333333333333333"), ["float-tolerance = 1e-6"]);
    assert_eq!(suggest("7.0 0.3333"), ["float-tolerance = 1e-4"]);
    assert!(suggest("7 0.3").is_empty());
    assert!(suggest("8 0.333333333").is_empty());
}

#[test]
fn hint_suggests_case_and_spacing_settings() {
    let suggest = |actual| get_suggested_settings("YES\n1 2\n", actual);
    assert_eq!(suggest("Yes\n1 2"), ["ignore-case = true"]);
    assert_eq!(suggest(" YES 1\t2"), ["compare = \"tokens\""]);
    assert_eq!(suggest("yes\n\n1\n2"), ["ignore-case = true", "compare = \"tokens\""]);
    for actual in ["YES\n12", "YES 1 2 3", "NO\n1 2"] {
        assert!(suggest(actual).is_empty(), "{actual:?}");
    }
}

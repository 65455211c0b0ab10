//! `not parsed` warnings, and the typed lines that resolve them.

use super::{
    build_spec, collect_warnings, generate_largest_input, summarize_text, ARRAY_SOLUTION,
    QUERY_SOLUTION,
};
use crate::constraints::SamplingPlan;

const TWO_ARRAYS: &str = "input! { n: usize, k: usize, a: [i64; n], b: [i64; k] }";
const TWO_ARRAY_BOUNDS: &str = "0 <= n, k, a, b <= 99";
const FORMULA_ADVICE: &str = "if it constrains the input, type it as a formula";

/// Sentences that may be guarantees, each with its advice and a typed line that resolves it.
const UNPARSED_SENTENCES: [(&str, &str, &str); 15] = [
    ("Rows with n=0 are empty.", FORMULA_ADVICE, "ignore rows with"),
    ("$\\binom{N}{K} \\leq 10^6$", FORMULA_ADVICE, "n + k <= 20"),
    ("( \nK\nN\n\u{200b}\n )≤10 \n6", FORMULA_ADVICE, "n + k <= 20"),
    ("(nk)≤106", FORMULA_ADVICE, "n + k <= 20"),
    (
        "No number ai comes twice.",
        "if it constrains the input, type a line such as `distinct a`",
        "distinct a",
    ),
    (
        "At least one a_i is zero.",
        "if it constrains the input, type a line such as `count 1 in a >= 1`",
        "count 0 in a >= 1",
    ),
    (
        "The total number of items is at most 50.",
        "if it constrains the input, type a line such as `sum n <= 2e5`",
        "sum n <= 50",
    ),
    (
        "If a_i is even, b is sorted.",
        "if it constrains the input, type a line such as `sorted a`",
        "ignore If a_i is even",
    ),
    (
        "The xor of a_i is even.",
        "if it constrains the input, type a line such as `even a`",
        "ignore the xor",
    ),
    ("If i + k > n, then the k-th digit of a_i is 0.", FORMULA_ADVICE, "if i > 1: a_i = 0"),
    ("gcd(n, k) = 1", FORMULA_ADVICE, "prime n"),
    (
        "a_i ≠ b_j",
        "it compares arbitrary pairs of elements, or elements of different loops",
        "ignore a_i",
    ),
    (
        "1 ≤ x ≤ 5",
        "the solution reads no `x`; if it has another name for it, type `THAT_NAME: x`",
        "ignore 1 ≤ x",
    ),
    (
        "(1≤n≤105, 0≤ai≤218)",
        "it may mean `218` or `2^18`; type the intended formula",
        "0 <= a <= 2^18",
    ),
    ("(ai≤bi+1)", "it may mean `b_{i+1}` or `b_i+1`; type the intended formula", "a_i <= b_i + 1"),
];

const MIXED_SOLUTION: &str =
    "input! { n: usize, m: usize, a: [u8; n], b: [u8; m], xy: [(u8, u8); n], s: Chars }";
const MIXED_BOUNDS: &str = "1 <= n, m, a, b <= 9\n1 <= x, y <= n\n|s| = n\ns in a-z";
const PARENT_SENTENCE: &str =
    "The next line has n integers, where ai is the parent of the i-th vertex.";
const CONFLICTING_BOUNDS: &str = "1 ≤ n, q ≤ 9\n1 ≤ x ≤ n\n1 ≤ x ≤ 10^9\n";
const TWO_GUARANTEES: &str =
    "1 <= n, a <= 9\nIt is guaranteed that the answer exists. It is guaranteed that the numbers are distinct.\n";
const TEST_CASE_SOLUTION: &str =
    "input! { t: usize } for _ in 0..t { input! { n: usize, a: [u8; n] } }";
const UNLIMITED_TOTAL: &str = "1 <= t, n <= 1e5\n0 <= a <= 1";

/// Returns the first line of the warnings for `MIXED_BOUNDS` followed by `text`.
fn get_first_warning_line(text: &str) -> String {
    let warnings = collect_warnings(MIXED_SOLUTION, &format!("{MIXED_BOUNDS}\n{text}"));
    warnings.lines().next().unwrap_or_default().to_owned()
}

#[test]
fn possible_guarantee_is_reported_with_advice() {
    for (sentence, expected_advice, _) in UNPARSED_SENTENCES {
        let spec = build_spec(TWO_ARRAYS, &format!("{TWO_ARRAY_BOUNDS}\n{sentence}"), &[]);
        let [unparsed] = &spec.unparsed[..] else { panic!("{sentence}: {:?}", spec.unparsed) };
        assert_eq!(unparsed.evidence.span().unwrap().line, 2, "{sentence}");
        assert_eq!(unparsed.diagnosis.cause.to_string(), expected_advice, "{sentence}");
    }
}

#[test]
fn unparsed_sentence_does_not_invalidate_samples() {
    for (sentence, _, _) in UNPARSED_SENTENCES {
        let text = format!("{TWO_ARRAY_BOUNDS}\n{sentence}");
        let spec = build_spec(TWO_ARRAYS, &text, &["1 0 99", "2 1 0 0 0"]);
        assert_eq!(spec.unparsed.len(), 1, "{sentence}");
    }
}

#[test]
fn typed_line_resolves_a_warning() {
    for (sentence, _, typed_line) in UNPARSED_SENTENCES {
        let text = format!("{TWO_ARRAY_BOUNDS}\n{sentence}\n{typed_line}");
        assert_eq!(collect_warnings(TWO_ARRAYS, &text), "", "{sentence}");
    }
}

#[test]
fn unparsed_sentences_on_one_line_have_their_own_spans() {
    let line = "The answer exists. The xor of a_i is even.";
    let spec = build_spec(TWO_ARRAYS, line, &[]);
    let spans = spec.unparsed.iter().map(|unparsed| unparsed.evidence.span().unwrap());
    let texts: Vec<&str> = spans.map(|span| &line[span.start..span.end]).collect();
    assert_eq!(texts, ["The answer exists.", "The xor of a_i is even."]);
}

#[test]
fn guarantee_within_a_description_is_reported() {
    for sentence in [
        "The next line has a string s consisting of the first m lowercase Latin letters.",
        "The next line has a palindrome s.",
        "The first line has n and a divisor m of n.",
        PARENT_SENTENCE,
        "Each line is a query: remove the least element of the non-empty set.",
        "Any road square can be reached from any road square in zero or more moves.",
        "All n+m numbers are distinct.",
        "All x-coordinates are distinct and all y-coordinates are distinct.",
        "A_1,A_2,...,A_N,B_1,B_2,...,B_M are pairwise distinct.",
    ] {
        assert_eq!(get_first_warning_line(sentence), format!("c.txt:5: not parsed: {sentence}"));
    }
}

#[test]
fn weaker_typed_line_does_not_resolve_a_warning() {
    for (sentence, typed_line) in [
        ("The given graph is a binary tree.", "tree x, y"),
        ("The given graph is a directed acyclic graph.", "directed graph x, y"),
        ("The given graph is simple and bipartite.", "simple connected graph"),
    ] {
        assert_eq!(
            get_first_warning_line(&format!("{sentence}\n{typed_line}")),
            format!("c.txt:5: not parsed: {sentence}")
        );
    }
}

#[test]
fn index_bound_resolves_the_warning_about_parents() {
    assert_eq!(get_first_warning_line(&format!("{PARENT_SENTENCE}\na_i <= i")), "");
}

#[test]
fn conflicting_query_bounds_are_reported() {
    let warnings = build_spec(QUERY_SOLUTION, CONFLICTING_BOUNDS, &[]).format_warnings(None);
    assert_eq!(warnings.len(), 2);
    assert_eq!(
        warnings[0],
        "c.txt:2: not parsed: 1 ≤ x ≤ n\n    `x <= n` and `x <= 1000000000` may both hold, or each for one \
         query type; type a line for each, such as `if t = 1: 1 <= x <= n`; if it does not matter, type \
         `ignore 1 ≤ x ≤ n`"
    );
}

#[test]
fn conditional_lines_resolve_conflicting_query_bounds() {
    let text = format!("{CONFLICTING_BOUNDS}if t = 1: 1 <= x <= n\nif t = 2: 1 <= x <= 1e9");
    assert_eq!(collect_warnings(QUERY_SOLUTION, &text), "");
}

#[test]
fn suggested_ignore_pattern_is_unique_to_its_sentence() {
    assert_eq!(
        collect_warnings(ARRAY_SOLUTION, TWO_GUARANTEES),
        format!(
            "c.txt:2: not parsed: It is guaranteed that the answer exists.\n    {FORMULA_ADVICE}; \
             if it does not matter, type `ignore is guaranteed that the answer`"
        )
    );
}

#[test]
fn ignore_line_leaves_other_sentences_parsed() {
    let text = format!("{TWO_GUARANTEES}ignore is guaranteed that the answer");
    assert_eq!(summarize_text(ARRAY_SOLUTION, &text), "1 ≤ n ≤ 9 / 1 ≤ a ≤ 9; distinct a");
}

#[test]
fn missing_sum_limit_is_reported() {
    let spec = build_spec(TEST_CASE_SOLUTION, UNLIMITED_TOTAL, &[]);
    assert_eq!(
        spec.format_warnings(Some(&SamplingPlan::new(&spec).unwrap())),
        ["c.txt: the total size of the test cases is too large; type its limit, as in `sum n <= 2e5`"]
    );
}

#[test]
fn largest_input_without_a_sum_limit_has_one_test_case() {
    let input = generate_largest_input(&build_spec(TEST_CASE_SOLUTION, UNLIMITED_TOTAL, &[]));
    assert_eq!(input.lines().take(2).collect::<Vec<_>>(), ["1", "100000"]);
}

#[test]
fn conditional_aggregate_is_reported_instead_of_losing_its_condition() {
    for constraint in ["sum a <= 10", "distinct a", "count 0 in a >= 1", "permutation a"] {
        let text = format!("{TWO_ARRAY_BOUNDS}\nif k = 1: {constraint}");
        let warnings = collect_warnings(TWO_ARRAYS, &text);
        assert!(warnings.contains("cannot have a condition"), "{constraint}: {warnings}");
    }
}

#[test]
fn formula_before_a_disjunction_is_not_dropped() {
    let text = format!("{TWO_ARRAY_BOUNDS}\n1 <= a <= 9, n = 1 or k = 1");
    let expected = "0 ≤ n ≤ 99 / 0 ≤ k ≤ 99; n = 1 or k = 1 / 1 ≤ a ≤ 9 / 0 ≤ b ≤ 99";
    assert_eq!(summarize_text(TWO_ARRAYS, &text), expected);
}

//! What the solution and the samples add to the text.

use super::{build_spec, collect_warnings, generate_largest_input, summarize_spec, ARRAY_SOLUTION};

const DEFAULT_ARM_SOLUTION: &str = "input! { q: usize } for _ in 0..q { input! { t: u8 }
    if t == 1 { input! { x: u8 } } else { input! { y: u8 } } }";

/// A specification whose sample suggests a missing constraint.
struct ObservationCase {
    solve_body: &'static str,
    text: &'static str,
    sample: &'static str,
    expected_warning: &'static str,
    /// The line that earlier releases suggested, and that stored files therefore contain.
    stored_ignore_line: &'static str,
}

const OBSERVATION_CASES: [ObservationCase; 5] = [
    ObservationCase {
        solve_body: "input! { s: Chars }",
        text: "|s| <= 9",
        sample: "0110",
        expected_warning: "the alphabet of `s` is not specified\n    type a line such as `s in 01`; \
            if it does not matter, type `ignore the alphabet of s is`",
        stored_ignore_line: "ignore nothing says which letters s",
    },
    ObservationCase {
        solve_body: "input! { n: usize, uv: [(u8, u8); n - 1] }",
        text: "1 <= u, v <= n <= 9",
        sample: "3 1 2 3 2",
        expected_warning: "every sample satisfies `tree u, v`\n    if the statement guarantees that, \
            type it; if it does not matter, type `ignore every sample satisfies tree u,`",
        stored_ignore_line: "ignore every sample keeps tree u,",
    },
    ObservationCase {
        solve_body: ARRAY_SOLUTION,
        text: "1 <= a <= n <= 9",
        sample: "5 2 1 5 4 3",
        expected_warning: "every sample satisfies `permutation a`\n    if the statement guarantees \
            that, type it; if it does not matter, type `ignore every sample satisfies permutation a`",
        stored_ignore_line: "ignore every sample keeps permutation a",
    },
    ObservationCase {
        solve_body: "input! { n: usize }",
        text: "1 <= n <= 9",
        sample: "1 5",
        expected_warning: "a sample has data that `input!` does not read\n    read the rest with \
            `input!` too; if it does not matter, type `ignore a sample has data that`",
        stored_ignore_line: "ignore a sample goes on after",
    },
    ObservationCase {
        solve_body: DEFAULT_ARM_SOLUTION,
        text: "1 <= q, x, y <= 9",
        sample: "1 1 5",
        expected_warning: "the solution handles another value of `t` that no sample contains\n    type a \
            line such as `t in {1, 2}`; if it does not matter, type `ignore the solution handles another value`",
        stored_ignore_line: "ignore the solution reads for another",
    },
];

#[test]
fn query_types_are_inferred_from_samples() {
    let spec = build_spec(DEFAULT_ARM_SOLUTION, "1 <= q, x, y <= 9", &["2 0 5 1 5"]);
    assert_eq!(
        summarize_spec(&spec),
        "1 ≤ q ≤ 9 / t in {0, 1}, from the solution and the samples / 1 ≤ x ≤ 9 / 1 ≤ y ≤ 9"
    );
}

#[test]
fn default_arm_is_reported_without_samples() {
    assert_eq!(
        collect_warnings(DEFAULT_ARM_SOLUTION, "1 <= q, x, y <= 9"),
        format!("c.txt: not parsed: {}", OBSERVATION_CASES[4].expected_warning)
    );
}

#[test]
fn string_length_is_inferred_from_samples() {
    let solve_body = "input! { n: usize, k: u8, s: Chars }";
    let spec = build_spec(solve_body, "1 <= n, k <= 9\ns in ab", &["2 2 ab", "1 2 a"]);
    assert_eq!(
        summarize_spec(&spec),
        "1 ≤ n ≤ 9 / 1 ≤ k ≤ 9 / 1 ≤ |s| ≤ 9; s in ab; |s| = n, from the samples"
    );
}

#[test]
fn sample_that_suggests_a_missing_constraint_is_reported() {
    for case in OBSERVATION_CASES {
        let spec = build_spec(case.solve_body, case.text, &[case.sample]);
        assert_eq!(
            spec.format_warnings(None),
            [format!("c.txt: not parsed: {}", case.expected_warning)]
        );
    }
}

#[test]
fn suggested_and_stored_ignore_lines_suppress_an_observation() {
    for case in OBSERVATION_CASES {
        let suggested_line = case.expected_warning.rsplit('`').nth(1).unwrap();
        for line in [suggested_line, case.stored_ignore_line] {
            let spec =
                build_spec(case.solve_body, &format!("{}\n{line}", case.text), &[case.sample]);
            assert_eq!(spec.format_warnings(None), Vec::<String>::new(), "{line}");
        }
    }
}

#[test]
fn line_breaks_are_inferred_from_samples() {
    for (solve_body, sample, expected) in [
        ("input! { n: usize, a: [u8; n], m: u8 }", "2\n1\n1\n1", "2\n1\n1\n1\n"),
        ("input! { n: usize, m: u8, a: [u8; n] }", "2\n1\n1 1", "2\n1\n1 1\n"),
        ("input! { n: usize } input! { m: u8, a: [u8; n] }", "2 1\n1 1", "2 1\n1 1\n"),
        ("input! { n: usize, m: u8, a: [u8; n] }", "2 1 1 1", "2 1\n1 1\n"),
    ] {
        let spec = build_spec(solve_body, "n = 2\n1 <= m, a <= 1", &[sample]);
        assert_eq!(generate_largest_input(&spec), expected);
    }
}

//! Tests that validation accepts valid inputs and describes the fault in invalid ones.

use super::{build_spec, ARRAY_SOLUTION};
use crate::constraints::Validity;

const EDGES: &str = "input! { n: usize, m: usize, uv: [(u8, u8); m] }";
const GRID: &str = "input! { n: usize, a: [[u8; n]; n] }";
const WORDS: &str = "input! { n: usize, s: [Chars; n] }";
const TEST_CASES: &str = "input! { t: usize } for _ in 0..t { input! { n: usize, a: [u8; n] } }";

#[test]
fn each_constraint_accepts_valid_input_and_describes_violation() {
    for (solution, constraint, valid_input, invalid_input, expected) in [
        (ARRAY_SOLUTION, "1 <= a < n", "3 1 2 2", "3 1 3 2", "a = 3, n = 3"),
        (ARRAY_SOLUTION, "a_1 = 0", "2 0 5", "2 5 0", "a = 5"),
        (ARRAY_SOLUTION, "a_n > a_1", "3 1 0 2", "3 1 2 1", "a = 1"),
        (ARRAY_SOLUTION, "a_i <= i", "3 1 2 3", "3 1 3 3", "a = 3"),
        (ARRAY_SOLUTION, "a_i <= i\na_0 = 0", "2 0 1", "2 0 2", "a = 2"),
        (ARRAY_SOLUTION, "1 ≤ a_i ≤ 5 (2 ≤ i ≤ n)", "2 9 5", "2 5 9", "a = 9"),
        (ARRAY_SOLUTION, "sorted a", "3 1 1 2", "3 1 2 1", "a = "),
        (ARRAY_SOLUTION, "distinct a", "3 3 1 2", "3 2 1 2", "a = 2 twice"),
        (ARRAY_SOLUTION, "permutation a", "3 3 1 2", "3 4 1 2", "a = 4"),
        (ARRAY_SOLUTION, "even n; prime a", "2 2 1000000007", "2 2 3215031751", "a = 3215031751"),
        (ARRAY_SOLUTION, "count 0 in a = 1", "2 0 1", "2 0 0", "the total is 2"),
        (ARRAY_SOLUTION, "if n > 1: a != 7", "1 7", "2 1 7", "a = 7"),
        (ARRAY_SOLUTION, "n / 2 <= a", "3 2 2 2", "3 2 1 2", "a = 1"),
        (TEST_CASES, "sum n <= 3", "2 1 9 2 9 9", "2 2 9 9 2 9 9", "the total is 4"),
        (TEST_CASES, "distinct a", "2 1 9 1 9", "1 2 9 9", "twice"),
        (TEST_CASES, "a_1 + … + a_n = n", "2 1 1 2 0 2", "2 1 2 2 0 1", "the total is 2"),
        (GRID, "a_{i,j} = a_{j,i}", "2 1 2 2 3", "2 1 2 3 3", "a = 2"),
        (GRID, "a_{i,i} = 0", "2 0 1 1 0", "2 0 1 0 1", "a = 1"),
        (GRID, "a_{i,j} != a_{i,k}", "2 1 2 1 2", "2 1 2 3 3", "a = 3 twice"),
        (EDGES, "1 <= u, v <= n\ntree u, v", "3 2 1 2 3 2", "3 2 1 2 2 1", "only 2 of 3"),
        (
            EDGES,
            "1 <= u, v <= n\nsimple graph",
            "2 1 2 1",
            "2 2 1 2 2 1",
            "the edge 1 2 occurs twice",
        ),
        (
            EDGES,
            "1 <= u, v <= n\nsimple directed graph u, v",
            "2 2 1 2 2 1",
            "2 1 2 2",
            "the edge 2 2 is a self-loop",
        ),
        (
            EDGES,
            "1 <= u, v <= n\nconnected directed graph u, v",
            "2 1 1 2",
            "2 1 2 1",
            "only 1 of 2",
        ),
        (EDGES, "(u_i, v_i) != (1, n)", "2 2 1 1 2 2", "2 1 1 2", "u = 1"),
        (EDGES, "v_i < u_{i+1}", "9 2 1 2 3 1", "9 2 1 2 2 9", "= 2"),
        (WORDS, "s in a-c; |s| = n", "2 ab cc", "2 ab cd", "s = d"),
        (WORDS, "distinct s", "2 ab ba", "2 ab ab", "s = ab twice"),
        (WORDS, "s in {up, down}", "1 up", "1 pu", "s = pu"),
        (WORDS, "s_{1,1} = #", "2 #. ..", "2 .# ##", "s = ."),
        ("input! { p: f64 }", "0 < p < 1; digits p 2", "0.25", "0.255", "p = 0.255"),
    ] {
        let spec = build_spec(solution, constraint, &[valid_input])
            .unwrap_or_else(|error| panic!("{constraint}: {error:#}"));
        let Validity::Violation(cause) = spec.validate_input(invalid_input.as_bytes()) else {
            panic!("{invalid_input:?} does not violate {constraint:?}")
        };
        assert!(cause.contains(expected), "{constraint}: {cause}");
    }
}

#[test]
fn byte_order_mark_and_crlf_are_accepted() {
    let spec = build_spec(ARRAY_SOLUTION, "n >= 1", &[]).unwrap();
    assert!(matches!(spec.validate_input("\u{feff}1\r\n5\r\n".as_bytes()), Validity::Valid));
}

#[test]
fn truncated_input_is_malformed() {
    let spec = build_spec(ARRAY_SOLUTION, "n >= 1", &[]).unwrap();
    let Validity::Malformed(cause) = spec.validate_input(b"2 5") else {
        panic!("expected a malformed input")
    };
    assert!(cause.ends_with("line 1: main.rs:2 expects `a: i64`, found end of input"), "{cause}");
}

#[test]
fn invalid_sample_error_names_constraint_and_restored_exponent() {
    let result = build_spec(ARRAY_SOLUTION, "1 ≤ n ≤ 9\n1 ≤ a_i ≤ 109", &["1 5", "1 0"]);
    let error = result.err().unwrap().to_string();
    assert!(error.starts_with("sample "), "{error}");
    assert!(error.contains("`1 ≤ a_i` (c.txt:2): found a = 0"), "{error}");
    assert!(error.contains("109 as 10^9"), "{error}");
}

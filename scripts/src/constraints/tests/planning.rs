//! Tests the diagnostics of a sampling plan: missing bounds, contradictions and narrow types.

use super::build_spec;
use crate::constraints::SamplingPlan;

/// Returns the error from planning `constraints` for `solution`. Panics if planning succeeds.
fn get_planning_error(solution: &str, constraints: &str) -> String {
    let spec = build_spec(solution, constraints, &[]).unwrap();
    SamplingPlan::new(&spec).err().expect(constraints).to_string()
}

#[test]
fn unbounded_variable_error_suggests_fix() {
    for (solution, constraints, expected) in [
        (
            "input! { n: usize }",
            "n ≤ 50",
            "`n` has no lower bound; add a line such as `1 <= n <= 50` to c.txt",
        ),
        (
            "input! { n: usize, a: [u8; n] }",
            "1 ≤ n ≤ 5",
            "`a` has no bounds; add a line such as `1 <= a <= 100000` to c.txt",
        ),
        (
            "input! { s: Chars }",
            "|s| ≤ 5",
            "`s` has no alphabet; add a line such as `s in a-z` to c.txt",
        ),
        (
            "input! { s: Chars }",
            "s in a-z",
            "`|s|` has no upper bound; add a line such as `1 <= |s| <= 100000` to c.txt",
        ),
        (
            "input! { edges: [(u8, u8); 3] }",
            "",
            "`edges.0` has no bounds; name the fields, with a line such as `edges: u, v` in c.txt",
        ),
        (
            "input! { _: usize }",
            "",
            "an unnamed variable has no bounds; give it a name, such as `_n`",
        ),
    ] {
        assert_eq!(get_planning_error(solution, constraints), format!("main.rs:2: {expected}"));
    }
}

#[test]
fn contradiction_error_names_constraint_and_related_lines() {
    assert_eq!(
        get_planning_error("input! { a: u8, b: u8 }", "1 ≤ a < b\nb ≤ 1"),
        "c.txt:2: the constraints contradict each other: `b ≤ 1` cannot hold; see lines 1, 2"
    );
}

#[test]
fn too_few_values_for_distinct_elements_is_contradiction() {
    assert_eq!(
        get_planning_error("input! { n: usize, a: [u8; n] }", "5 ≤ n ≤ 9\n1 ≤ a ≤ 4\ndistinct a"),
        "c.txt:1: the constraints contradict each other: `distinct a` cannot hold; see lines 1"
    );
}

#[test]
fn type_narrower_than_range_is_reported() {
    for (solution, constraints, expected) in [
        (
            "input! { a: i32 }",
            "1 ≤ a ≤ 10^18",
            "main.rs:2: `a` can be 1000000000000000000, which `i32` cannot hold",
        ),
        (
            "input! { a: Usize1 }",
            "0 ≤ a ≤ 9",
            "main.rs:2: `a` can be 0, which `Usize1` cannot hold",
        ),
    ] {
        let spec = build_spec(solution, constraints, &[]).unwrap();
        assert_eq!(spec.find_narrow_types(&SamplingPlan::new(&spec).unwrap()), [expected]);
    }
}

//! Compiles the small snippet as a problem does, so that it is linted. The tests that it shares
//! with the tuned snippet need a real stdin, and are in the end-to-end suite.

// A copy has its `include!` expanded, so the first lint does not apply there.
#![allow(macro_expanded_macro_exports_accessed_by_absolute_paths, dead_code, unused_macros)]

#[path = "../src/contest_small.rs"]
mod contest;

#[test]
fn run_solve_supports_deep_recursion() {
    fn recurse(calls: u32) -> u32 {
        calls.checked_sub(1).map_or(0, |fewer| std::hint::black_box(recurse(fewer)) + 1)
    }
    assert!(contest::run_solve(|| assert_eq!(recurse(1_000_000), 1_000_000)) == 0.into());
}

#[test]
fn run_solve_returns_101_after_panic() {
    assert!(contest::run_solve(|| panic!()) == 101.into());
}

//! Name resolution, and declared and inferred aliases.

use super::{build_spec, collect_warnings, summarize_spec, summarize_text};

const EDGES_SOLUTION: &str = "input! { n: usize, edges: [(u8, u8); n] }";

#[test]
fn declared_alias_applies_to_earlier_lines() {
    assert_eq!(summarize_text("input! { mark: char }", "c = #\nmark: c"), "c in #");
}

#[test]
fn alias_that_matches_no_variable_is_reported() {
    assert_eq!(
        collect_warnings("input! { n: u8 }", "1 <= n <= 9\nedges: u, v"),
        "c.txt:2: not parsed: edges: u, v\n    the solution reads no `edges` with that many fields; \
         if it does not matter, type `ignore edges: u, v`"
    );
}

#[test]
fn alias_is_inferred_from_names_in_a_phrase() {
    let spec = build_spec(EDGES_SOLUTION, "1 <= n <= 9\nU and V are between 1 and 5.", &[]);
    assert_eq!(spec.notes, ["c.txt: inferred the names `edges: u, v`"]);
    assert_eq!(summarize_spec(&spec), "1 ≤ n ≤ 9 / 1 ≤ u ≤ 5 / 1 ≤ v ≤ 5");
}

#[test]
fn inferred_alias_applies_to_flattened_names_in_prose() {
    let text = "1 <= n <= 9\nEach line has two distinct integers ui and vi (1≤ui,vi≤5).";
    assert_eq!(summarize_text(EDGES_SOLUTION, text), "1 ≤ n ≤ 9 / 1 ≤ u ≤ 5 / 1 ≤ v ≤ 5; ui ≠ vi");
}

#[test]
fn inferred_alias_orders_fields_as_the_sentence_lists_them() {
    let spec = build_spec(
        "input! { n: usize, rects: [(u8, u8, u8, u8); n] }",
        "1 <= n <= 9\nEach line has x1, y1, x2, y2 (1≤x1,x2≤5, 1≤y1,y2≤7).",
        &[],
    );
    assert_eq!(spec.notes, ["c.txt: inferred the names `rects: x1, y1, x2, y2`"]);
}

#[test]
fn equation_with_trailing_punctuation_is_not_a_text_literal() {
    assert_eq!(summarize_text("input! { n: u8 }", "n=3."), "n = 3");
}

#[test]
fn text_equation_applies_to_an_inferred_alias() {
    assert_eq!(
        summarize_text("input! { row: Chars }", "|s| = 3\ns in #.\ns_1 = #"),
        "|s| = 3; s in #.; s_1 in #"
    );
}

#[test]
fn sequence_of_quoted_digits_is_reported() {
    assert_eq!(
        collect_warnings("input! { c: Chars }", "Its first character is `1`, `2`, …, or `9`."),
        "c.txt:1: not parsed: Its first character is `1`, `2`, ..., or `9`.\n    the notation cannot express it, \
         so check it with `add --validator`; if it does not matter, type `ignore Its first character is 1,`"
    );
}

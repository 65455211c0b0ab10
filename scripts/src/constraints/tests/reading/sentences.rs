//! Sentences of prose that become constraints, or that are harmless.

use super::{summarize_text, ARRAY_SOLUTION, QUERY_SOLUTION};

const STRING_SOLUTION: &str = "input! { t: usize } for _ in 0..t { input! { n: usize, s: Chars } }";
const GRAPH_SOLUTION: &str = "input! { n: usize, m: usize, uv: [(Usize1, Usize1); m] }";

#[test]
fn adjective_constrains_the_sentences_array() {
    for (text, expected) in [
        ("Then come n distinct numbers (1≤ai≤100).", "1 ≤ n ≤ 50 / 1 ≤ a ≤ 100; distinct a"),
        ("Then come n even numbers (1≤ai≤100).", "1 ≤ n ≤ 50 / 2 ≤ a ≤ 100; a % 2 = 0"),
        ("Then comes a permutation (1≤ai≤n).", "1 ≤ n ≤ 50 / 1 ≤ a ≤ 50; ai ≤ n; permutation a"),
        ("The next line has n non-zero integers ai (−9≤ai≤9).", "1 ≤ n ≤ 50 / -9 ≤ a ≤ 9; a ≠ 0"),
    ] {
        assert_eq!(summarize_text(ARRAY_SOLUTION, &format!("(1≤n≤50). {text}")), expected);
    }
}

#[test]
fn phrase_between_formulas_is_parsed() {
    assert_eq!(
        summarize_text(ARRAY_SOLUTION, "(1≤n≤50, n is odd; 1≤ai≤9)"),
        "1 ≤ n ≤ 49; n % 2 = 1 / 1 ≤ a ≤ 9"
    );
}

#[test]
fn later_sentence_constrains_an_earlier_array() {
    for (sentence, expected) in [
        (" No two of the numbers are equal.", "1 ≤ a ≤ 100; distinct a"),
        (" It's guaranteed that all ai are prime.", "2 ≤ a ≤ 100; prime ai"),
        (" They are given in non-decreasing order.", "1 ≤ a ≤ 100; a_{i-1} ≤ a_i"),
        (" They are sorted in descending order.", "1 ≤ a ≤ 100; a_{i-1} ≥ a_i; a_{i-1} > a_i"),
        (" We have ai<ai+1 for any i=1,2,…,n−1.", "1 ≤ a ≤ 100; ai < a_{i+1}"),
        (" Also, ai+1 is a multiple of ai.", "1 ≤ a ≤ 100; a_{i+1} % ai = 0"),
        ("\nA_i is 1 or 2.", "A_i in {1, 2}"),
        ("\nIf $i \\neq j$, then $A_i \\neq A_j$.", "1 ≤ a ≤ 100; distinct A"),
        ("\nA_i は相異なる", "1 ≤ a ≤ 100; distinct A"),
        ("\nA は (1,2,…,N) の順列", "1 ≤ a ≤ 50; permutation A"),
    ] {
        let text = format!("(1≤n≤50). The next line has n numbers (1≤ai≤100).{sentence}");
        assert_eq!(summarize_text(ARRAY_SOLUTION, &text), format!("1 ≤ n ≤ 50 / {expected}"));
    }
}

#[test]
fn phrase_constrains_every_name_in_a_list() {
    assert_eq!(
        summarize_text(
            "input! { n: u8, m: u8, x: u8, y: u8 }",
            "1 <= n <= 2\n8 <= m <= 9\nX and Y are between N and M."
        ),
        "1 ≤ n ≤ 2 / 8 ≤ m ≤ 9 / 1 ≤ x ≤ 9; N ≤ X; X ≤ M / 1 ≤ y ≤ 9; N ≤ Y; Y ≤ M"
    );
}

#[test]
fn sentence_sets_decimal_precision() {
    assert_eq!(
        summarize_text(
            "input! { p: f64 }",
            "0<p<1\np is a real number and has two decimal places."
        ),
        "0.01 ≤ p ≤ 0.99; digits p 2"
    );
}

#[test]
fn sentence_limits_a_sum_over_test_cases() {
    let bounds = "1 <= t, n <= 100\n|s| = n\ns in ab\n";
    for (sentence, expected) in [
        (
            "It is guaranteed that the sum of n over all test cases doesn't exceed 200.",
            "1 ≤ n ≤ 100; sum n ≤ 200 / 1 ≤ |s| ≤ 100; |s| = n; s in ab",
        ),
        (
            "The total length of all strings is at most $3 \\cdot 10^2$.",
            "1 ≤ n ≤ 100 / 1 ≤ |s| ≤ 100; |s| = n; s in ab; sum |s| ≤ 300",
        ),
    ] {
        let summary = summarize_text(STRING_SOLUTION, &format!("{bounds}{sentence}"));
        assert_eq!(summary, format!("1 ≤ t ≤ 100 / {expected}"));
    }
}

#[test]
fn sentence_limits_a_string_length() {
    for (sentence, expected) in [
        (
            "S is a string of length between 2 and 9 consisting of `#` and `.`.",
            "2 ≤ n ≤ 9 / 2 ≤ |s| ≤ 9; |s| = n; s in #.01a-z; s in #.",
        ),
        (
            "The number of characters in the string doesn't exceed 50.",
            "1 ≤ n ≤ 50 / 1 ≤ |s| ≤ 50; |s| = n; s in #.01a-z",
        ),
    ] {
        let text = format!("1 <= t, n <= 100\n|s| = n\ns in a-z01#.\n{sentence}");
        assert_eq!(summarize_text(STRING_SOLUTION, &text), format!("1 ≤ t ≤ 100 / {expected}"));
    }
}

#[test]
fn sentence_constrains_a_strings_characters() {
    for (sentence, expected) in [
        ("The next line has a string of lowercase letters from 'a' to 'f'.", "s in a-f"),
        ("The next line has a string s without leading zeros.", "s_1 ≠ 0"),
        ("The string consists of small letters 'x', 'y'.", "s in xy"),
        ("S consists of # and ..", "s in #."),
        ("S consists of `a`, `,`, and `\"`.", "s in \",a"),
        ("The second line contains a binary string.", "s in 01"),
        ("S は英小文字からなる長さ N の文字列", "s in a-z"),
        ("S contains exactly one `#`.", "count # in s = 1"),
    ] {
        let text = format!("1 <= t, n <= 100\n|s| = n\ns in a-z01#.\n{sentence}");
        assert_eq!(
            summarize_text(STRING_SOLUTION, &text),
            format!("1 ≤ t ≤ 100 / 1 ≤ n ≤ 100 / 1 ≤ |s| ≤ 100; |s| = n; s in #.01a-z; {expected}")
        );
    }
}

#[test]
fn sentence_declares_a_graph() {
    for (sentence, expected) in [
        ("The given graph is simple and connected.", "simple graph u, v; connected graph u, v"),
        ("The directed graph has no loops or multiple edges.", "simple directed graph u, v"),
        ("与えられるグラフは単純かつ連結", "simple graph u, v; connected graph u, v"),
    ] {
        assert_eq!(
            summarize_text(GRAPH_SOLUTION, &format!("2 <= n, m <= 9\n1 <= u, v <= n\n{sentence}")),
            format!("2 ≤ n ≤ 9 / 2 ≤ m ≤ 9 / 1 ≤ u ≤ 9; u ≤ n / 1 ≤ v ≤ 9; v ≤ n; {expected}")
        );
    }
}

#[test]
fn sentence_declares_a_tree() {
    assert_eq!(
        summarize_text(
            "input! { n: usize, edges: [(Usize1, Usize1); n - 1] }",
            "2 ≤ N ≤ 9\n1 ≤ A_i, B_i ≤ N\nThe given graph is a tree."
        ),
        "2 ≤ n ≤ 9 / 1 ≤ a ≤ 9; A_i ≤ N / 1 ≤ b ≤ 9; B_i ≤ N; tree a, b"
    );
}

#[test]
fn harmless_sentence_adds_no_constraint_or_warning() {
    for sentence in [
        "Constraints\nAll values in the input are integers.",
        "制約\n入力は全て整数である。",
        "The second line contains n integers a1,a2,…,an — the heights, where ai is that of the i-th tower.",
        "Each test contains multiple test cases. Description of the test cases follows.",
        "The numbers are not necessarily distinct.",
        "If n=0, the second line is empty.",
    ] {
        let text = format!("0 <= n <= 1\n1 <= a <= 9\n{sentence}");
        assert_eq!(summarize_text(ARRAY_SOLUTION, &text), "0 ≤ n ≤ 1 / 1 ≤ a ≤ 9", "{sentence}");
    }
}

#[test]
fn each_query_type_gets_its_own_bounds() {
    for (bounds, limit) in [
        ("if t = 1: 1 <= x <= n\nif t = 2: 1 <= x <= 1e9", "n"),
        (
            "For each query of the 1-st kind, 1≤x≤N.\nFor each query of the second kind, 1≤x≤10^9.",
            "N",
        ),
        ("For a query of type 1:\n1≤x≤N\nFor a query of type 2:\n1≤x≤10^9", "N"),
        ("1 x (1≤x≤n) — remove the item x;\n2 x (1≤x≤10^9) — add x to all.", "n"),
        ("A query of type 1 has x (1≤x≤n), and a query of type 2 has x (1≤x≤10^9).", "n"),
    ] {
        assert_eq!(
            summarize_text(QUERY_SOLUTION, &format!("1 <= n, q <= 9\n{bounds}")),
            format!(
                "1 ≤ n ≤ 9 / 1 ≤ q ≤ 9 / t in {{1, 2}}, from the solution and the samples / \
                 1 ≤ x ≤ 9; x ≤ {limit} / 1 ≤ x ≤ 1000000000"
            ),
            "{bounds}"
        );
    }
}

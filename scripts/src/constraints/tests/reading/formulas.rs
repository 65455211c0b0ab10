//! Normalization, token repair and the grammar of formulas.

use super::{build_spec, collect_warnings, summarize_spec, summarize_text, ARRAY_SOLUTION};

const TWO_INTEGERS: &str = "input! { n: u64, m: u64 }";

#[test]
fn typed_and_pasted_ranges_are_equivalent() {
    for text in [
        "1 <= n <= 2e5\n-1e9 <= a <= 1_000_000_000",
        "\u{feff}- $1 \\leq N \\leq 200\\,000$\r\n- $\\lvert A_i \\rvert \\le 10^{9}$ $(1 \\le i \\le N)$\r\n\x1a",
        "• n ≤ 200,000\r• n >= 1\r• ∣aᵢ∣ ≦ 10⁹",
        "1≤N≤2×10 \n5\n \n−10 \n9\n ≤A \ni\n\u{200b}\n ≤10 \n9\n (1≤i≤N)",
        "1≤N≤2×10\n5\n\n−10\n9\n ≤A\ni\n\u{200b}\n ≤10\n9\n",
        "1≤N≤2×10 \n5\n \n∣A \ni\n\n ∣≤10 \n9",
        "1≤N≤2×10 5\n−10 9 ≤A i \u{200b} ≤10 9",
        "1\u{a0}≤\u{a0}N ≤ 2 × 10 \n5\n \n-10^9 ≤ A \ni\n\u{200b}\t\n ≤ 10 \n9\n ",
        "an integer n (1≤n≤2⋅105\n) and integers a1,a2,…,an (−109≤ai≤109\n) — the array.",
        "(1≤n≤2⋅105; −109≤a1,a2,…,an≤109)",
        "(1≤n≤2⋅105,−109≤ai≤109)",
        "an integer nn (1≤n≤2⋅1051≤n≤2⋅105, −109≤ai≤109−109≤ai≤109).",
        "(1≤𝑛≤2⋅105) and (|𝑎𝑖|≤109|ai|≤109)",
        "1≤n≤2⋅1051 \\le n \\le 2 \\cdot 10^51≤n≤2⋅105\n−109≤ai≤109-10^9 \\le a_i \\le 10^9−109≤ai≤109",
        "$1 \\leq N \\leq 2 \\times 10 ^ 5$\n$-10 ^ 9 \\leq a _ i \\leq 10 ^ 9$",
        "The first line has n\n (1≤n≤2⋅105\n).\n\nThe i\n-th of the next n\n lines has ai\n (−109≤ai≤109\n).",
        "N is an integer between \n1 and \n2×10 \n5\n , inclusive.\nA \ni\n\u{200b}\n  は \n−10 \n9\n  以上 \n10 \n9\n  以下の整数",
        "0 < n < 200001, abs(a[i]) <= 10**9",
        "2.0e5 >= N > 0; 1000000000 ≥ |A_i|",
    ] {
        assert_eq!(
            summarize_text(ARRAY_SOLUTION, text),
            "1 ≤ n ≤ 200000 / -1000000000 ≤ a ≤ 1000000000",
            "{text:?}"
        );
    }
}

#[test]
fn flattened_power_is_restored_with_a_note() {
    for (bound, maximum, note) in [
        ("105", "100000", "105 as 10^5"),
        ("1018", "1000000000000000000", "1018 as 10^18"),
        ("230", "1073741824", "230 as 2^30"),
        ("220−1", "1048575", "220 as 2^20"),
    ] {
        let spec = build_spec("input! { n: u64 }", &format!("n >= 1, n ≤ {bound}"), &[]);
        assert_eq!(summarize_spec(&spec), format!("1 ≤ n ≤ {maximum}"));
        assert_eq!(spec.notes, [format!("c.txt:1: parsed {note}")]);
    }
}

#[test]
fn typed_or_implausible_power_stays_literal() {
    for (bound, maximum) in [
        ("<= 105", "105"),
        ("≤ 100", "100"),
        ("≤ 1000", "1000"),
        ("≤ 1024", "1024"),
        ("≤ 256", "256"),
        ("≤ 218", "218"),
        ("≤ 250", "250"),
        ("≤ 1,010", "1010"),
    ] {
        let spec = build_spec("input! { n: u64 }", &format!("n >= 1, n {bound}"), &[]);
        assert_eq!(summarize_spec(&spec), format!("1 ≤ n ≤ {maximum}"));
        assert_eq!(spec.notes, Vec::<String>::new());
    }
}

#[test]
fn pasted_symbol_restores_powers_only_in_its_own_formula() {
    assert_eq!(
        summarize_text(TWO_INTEGERS, "1 ≤ n ≤ 103, 2^1 <= m <= 103"),
        "1 ≤ n ≤ 1000 / 2 ≤ m ≤ 103"
    );
}

#[test]
fn possible_flattened_power_of_two_stays_a_product_with_a_note() {
    let spec = build_spec(TWO_INTEGERS, "1≤n≤9, 1≤m≤2n", &[]);
    assert_eq!(summarize_spec(&spec), "1 ≤ n ≤ 9 / 1 ≤ m ≤ 18; m ≤ 2 * n");
    assert_eq!(spec.notes, ["c.txt:1: parsed 2n as 2*n and not 2^n"]);
}

#[test]
fn comma_continues_a_list_or_starts_a_formula() {
    for (text, expected) in [
        ("1≤n,m≤9,n≠m", "1 ≤ n ≤ 9 / 1 ≤ m ≤ 9; n ≠ m"),
        ("1≤n≤m, m≤9", "1 ≤ n ≤ 9 / 1 ≤ m ≤ 9; n ≤ m"),
        ("1≤n≤103,100≤m≤200", "1 ≤ n ≤ 1000 / 100 ≤ m ≤ 200"),
        ("1≤n≤9, 0≤m<256", "1 ≤ n ≤ 9 / 0 ≤ m ≤ 255"),
    ] {
        assert_eq!(summarize_text(TWO_INTEGERS, text), expected, "{text:?}");
    }
}

#[test]
fn pasted_fractions_and_operators_are_restored() {
    for (text, expected) in [
        ("2≤n≤9, 1≤m≤⌊n2⌋, m≤⌊ \n2\nn\n\u{200b}\n ⌋", "2 ≤ n ≤ 9 / 1 ≤ m ≤ 4; m ≤ n / 2"),
        ("2≤n≤9, 0≤m≤n(n−1)2", "2 ≤ n ≤ 9 / 0 ≤ m ≤ 36; m ≤ n * (n - 1) / 2"),
        (
            "2≤n≤9\n0≤m≤min( \n2\nn(n−1)\n\u{200b}\n ,10 \n1\n )",
            "2 ≤ n ≤ 9 / 0 ≤ m ≤ 10; m ≤ min(n * (n - 1) / 2, 10)",
        ),
        ("1≤n,m≤9\nn\n\u{e020}\n=m", "1 ≤ n ≤ 9 / 1 ≤ m ≤ 9; n ≠ m"),
        ("1 <= n, m <= 2 x 10^2", "1 ≤ n ≤ 200 / 1 ≤ m ≤ 200"),
    ] {
        assert_eq!(summarize_text(TWO_INTEGERS, text), expected, "{text:?}");
    }
}

#[test]
fn number_that_starts_a_formula_is_not_an_exponent() {
    assert_eq!(summarize_text(TWO_INTEGERS, "1≤n≤10 2≤m≤9"), "1 ≤ n ≤ 10 / 2 ≤ m ≤ 9");
}

#[test]
fn no_formula_starts_inside_an_unsupported_expression() {
    let text = "0 <= n, m <= 9\nlog n - 1 ≤ m ≤ 5";
    assert_eq!(
        collect_warnings(TWO_INTEGERS, text),
        "c.txt:2: not parsed: log n - 1 ≤ m ≤ 5\n    if it constrains the input, type it as a formula; \
         if it does not matter, type `ignore log n - 1 ≤`"
    );
    // `m ≤ 5` is part of the unparsed formula, so it does not reject this sample.
    build_spec(TWO_INTEGERS, text, &["9 9"]);
}

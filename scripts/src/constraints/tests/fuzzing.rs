//! Tests that arbitrary constraint texts cause no panic or hang anywhere in the pipeline.
//! The environment variable `FUZZ_ROUNDS` overrides the number of random texts.

use super::{build_spec, parse_choices};
use crate::constraints::{SamplingPlan, MAX_FILE_BYTES};

const SOLUTION: &str = "input! { n: usize, m: usize, a: [i64; n], uv: [(i64, i64); m], s: Chars }";
/// The space-separated tokens from which random texts are built.
const TOKENS: &str = "n m a_i u v s |s| a_j ai 1 2 10 105 1e9 0 99999999999999999999999999999999999999999 0.5 ≤ ≤ ≤ < = ≠ ≥ , , ( ) | + - * / ^ min( max( … \\frac { } _ [ ] \u{200b} \u{e020} ⁵ ᵢ 가 sum ⌈ ⌉ ∑ \n \n \n in : distinct sorted permutation tree graph simple a-z if count even prime digits ignore % or is are of length type string letters a_1 a_{i+1} 1≤i≤n . ` ' \" は 218";

/// Parses, plans, summarizes and samples `constraints`. Returns whether every stage succeeded.
fn run_pipeline(constraints: &str) -> bool {
    let Ok(spec) = build_spec(SOLUTION, constraints, &[]) else { return false };
    let Ok(plan) = SamplingPlan::new(&spec) else { return false };
    spec.format_summary(&plan);
    spec.sample_input(&plan, &mut parse_choices("1 5 random random")).is_ok()
}

#[test]
fn random_token_sequences_do_not_panic() {
    let tokens: Vec<&str> = TOKENS.split(' ').collect();
    let round_count = std::env::var("FUZZ_ROUNDS").map_or(1000, |value| value.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut success_count = 0;
    for _ in 0..round_count {
        let separator = rng.choice(["", " ", " "]).unwrap();
        let mut text = String::new();
        for _ in 0..rng.usize(1..14) {
            text += rng.choice(&tokens).unwrap();
            text += separator;
        }
        text += "\n0 ≤ n, m, |s| ≤ 1e5\n|a|, |u|, |v| ≤ 1e18\ns in ab";
        success_count += usize::from(run_pipeline(&text));
    }
    assert!(success_count > round_count / 2, "{success_count} of {round_count} texts succeeded");
}

#[test]
fn long_repetitive_texts_do_not_panic_or_hang() {
    for fragment in
        ["(", "n+", "1≤", "n≤m≤", "|", "1≤n≤9,", "\n2", "min(n,", "9", "n^", "a\u{200b}"]
    {
        for byte_count in [MAX_FILE_BYTES as usize, 1000] {
            run_pipeline(&fragment.repeat(byte_count / fragment.len()));
        }
    }
}

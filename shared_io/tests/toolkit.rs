//! Tests the toolkit's random choices, their replay, and its text helpers.

use shared_io::toolkit::{confirm, draw_some, window, words, Choices, Input};
use std::collections::BTreeSet;

/// A list element that uses each basic sampling method once.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Element {
    integer: i64,
    size: i64,
    flag: bool,
}

/// Samples a list of 1 to 20 elements from `choices`.
fn sample_elements(choices: &mut Choices) -> Vec<Element> {
    choices.list(1..=20, |choices| Element {
        integer: choices.int(-3..=2),
        size: choices.size(5..=1000),
        flag: choices.chance(30),
    })
}

/// Returns one list of elements at full scale for each of 200 seeds.
fn sample_lists() -> Vec<Vec<Element>> {
    (0..200).map(|seed| sample_elements(&mut Choices::random(seed, 100))).collect()
}

/// Returns how many of 2000 calls of `chance(percent)` return `true`.
fn count_successes(percent: i64) -> usize {
    let mut choices = Choices::random(1, 0);
    (0..2000).filter(|_| choices.chance(percent)).count()
}

#[test]
fn replay_reproduces_recorded_values() {
    for seed in 0..100 {
        let mut choices = Choices::random(seed, seed);
        let expected = sample_elements(&mut choices);
        assert_eq!(sample_elements(&mut Choices::replay(choices.into_record())), expected);
    }
}

#[test]
fn formatted_record_lists_choices_and_element_ranges() {
    let mut choices = Choices::replay(vec![1, 2, 1, 4, 0]);
    assert_eq!(choices.list(1..=3, |choices| choices.int(5..=9)), [7, 9]);
    assert_eq!(choices.format_record(), "1 2 1 4 0\n0 2 2 4\n");
}

#[test]
fn list_lengths_cover_range() {
    let lengths: BTreeSet<_> = sample_lists().iter().map(Vec::len).collect();
    assert_eq!(lengths, (1..=20).collect());
}

#[test]
fn integers_cover_range() {
    let integers: BTreeSet<_> =
        sample_lists().concat().iter().map(|element| element.integer).collect();
    assert_eq!(integers, (-3..=2).collect());
}

#[test]
fn sizes_reach_upper_bound() {
    assert_eq!(sample_lists().concat().iter().map(|element| element.size).max(), Some(1000));
}

#[test]
fn replay_clamps_out_of_range_choices() {
    let expected = [Element { integer: -3, size: 1000, flag: true }; 20];
    assert_eq!(sample_elements(&mut Choices::replay(vec![u64::MAX; 999])), expected);
}

#[test]
fn integer_choices_count_up_from_zero_and_then_down() {
    let mut choices = Choices::replay((0..6).collect());
    assert_eq!([(); 6].map(|()| choices.int(-2..=3)), [0, 1, 2, 3, -1, -2]);
}

#[test]
fn full_integer_range_does_not_overflow() {
    assert_eq!(Choices::replay(vec![u64::MAX]).int(i64::MIN..=i64::MAX), i64::MIN);
}

#[test]
fn wide_range_yields_zero_and_both_bounds() {
    let mut choices = Choices::random(1, 0);
    let values: Vec<i64> = (0..300).map(|_| choices.int(-1 << 40..=1 << 40)).collect();
    for expected in [-1 << 40, 0, 1 << 40] {
        assert!(values.contains(&expected), "{expected}");
    }
}

#[test]
fn permutation_contains_each_value_once() {
    for seed in 0..100 {
        let mut values = Choices::random(seed, seed).permutation(1..=50);
        values.sort();
        assert_eq!(values, Vec::from_iter(1..=values.len() as i64));
    }
}

#[test]
fn tree_node_count_is_in_range() {
    for seed in 0..100 {
        let mut choices = Choices::random(seed, seed);
        assert_eq!(choices.tree(5..=5).len(), 4);
        assert!(choices.tree(1..=50).len() < 50);
    }
}

#[test]
fn tree_attaches_each_node_to_earlier_parent() {
    for seed in 0..100 {
        let edges = Choices::random(seed, seed).tree(1..=50);
        for ((parent, child), expected_child) in edges.into_iter().zip(2..) {
            assert_eq!(child, expected_child);
            assert!((1..child).contains(&parent), "parent {parent} of {child}");
        }
    }
}

#[test]
fn exhausted_replay_falls_back_to_random_choices() {
    let mut choices = Choices::replay(Vec::new());
    assert!((0..1000).any(|_| choices.int(0..=1) == 1));
}

#[test]
fn empty_record_yields_minimal_values() {
    let expected = [Element { integer: 0, size: 5, flag: false }];
    assert_eq!(sample_elements(&mut Choices::replay(Vec::new())), expected);
}

#[test]
fn chance_is_constant_at_0_and_100_percent() {
    assert_eq!(count_successes(0), 0);
    assert_eq!(count_successes(100), 2000);
}

#[test]
fn chance_frequency_matches_percentage() {
    let success_count = count_successes(30);
    assert!((540..660).contains(&success_count), "{success_count}");
}

#[test]
fn seed_yields_splitmix64_sequence() {
    // A `--seed` must produce the same input in every release. The choice is the second output of
    // SplitMix64, because the first selects between a boundary value and a uniform one.
    let mut choices = Choices::random(0, 0);
    choices.int(i64::MIN..=i64::MAX);
    assert_eq!(choices.into_record(), [0x6e78_9e6a_a1b9_65f4]);
}

#[test]
fn input_has_single_spaces_and_no_blank_lines() {
    let mut input = Input::default();
    input.end_line();
    input.put(1).put("a").end_line();
    input.end_line();
    input.put(2);
    assert_eq!(input.text, "1 a\n2");
}

#[test]
fn words_splits_at_every_separator() {
    assert_eq!(Vec::from_iter(words("\u{feff}1,  a\r\n2\x1a")), ["1", "a", "2"]);
}

#[test]
fn draw_some_renders_two_items_and_counts_remainder() {
    let render_cases = |count| draw_some(0..count, "case", |number| number.to_string());
    assert_eq!(render_cases(2), "0\n1");
    assert_eq!(render_cases(3), "0\n1\n... and 1 more case\n");
    assert_eq!(render_cases(5), "0\n1\n... and 3 more cases\n");
}

#[test]
fn window_is_centered_within_bounds() {
    assert_eq!([1, 50, 100].map(|center| window(center, 100, 10)), [1..=10, 45..=54, 91..=100]);
    assert_eq!(window(2, 3, 10), 1..=3);
}

#[test]
fn confirm_ignores_whitespace_differences() {
    assert!(confirm("1 2\r\n", "1\n2").is_ok());
}

#[test]
fn confirm_rejects_different_tokens() {
    assert_eq!(
        confirm("1 2", "1 3").unwrap_err().to_string(),
        "the solution and the reference disagree on this input; try `cargo judge stress`"
    );
}

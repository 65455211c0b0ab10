//! Each shrink pass has a test here that fails without it.

use super::*;
use crate::constraints::toolkit::{joined, Choices};
use crate::stress::generator::RecordedInput;

fn parse_values(input: &[u8]) -> Vec<i64> {
    str::from_utf8(input).unwrap().split_whitespace().map(|token| token.parse().unwrap()).collect()
}

/// Asserts that each of the first twelve generated inputs that fail shrinks to `expected`.
#[track_caller]
fn assert_shrinks_to(
    generate: fn(&mut Choices) -> Vec<i64>,
    is_failure: fn(&[i64]) -> bool,
    expected: &[i64],
) {
    let record = |mut choices: Choices| {
        let input = joined(generate(&mut choices), " ");
        RecordedInput::parse((choices.format_record() + &input).as_bytes()).unwrap()
    };
    let replay = |choices: &[u64]| Ok(Some(record(Choices::replay(choices.to_vec()))));
    let failing_inputs = (0..)
        .map(|seed| record(Choices::random(seed, 100)))
        .filter(|recorded| is_failure(&parse_values(&recorded.input)));
    for failing in failing_inputs.take(12) {
        let mut still_fails = |input: &[u8]| Ok(is_failure(&parse_values(input)));
        let deadline = Instant::now() + Duration::from_secs(600);
        let mut shrinker = Shrinker::new(failing, &replay, &mut still_fails, deadline);
        shrinker.run_passes().unwrap();
        assert_eq!(parse_values(&shrinker.smallest.input), expected);
    }
}

fn generate_pair(choices: &mut Choices) -> Vec<i64> {
    vec![choices.int(0..=90), choices.int(0..=90)]
}

#[test]
fn value_is_lowered_to_the_failure_threshold() {
    assert_shrinks_to(
        |choices| vec![choices.int(0..=1 << 60)],
        |values| values[0] >= 123_456_789,
        &[123_456_789],
    );
}

#[test]
fn irrelevant_list_elements_are_deleted() {
    assert_shrinks_to(
        |choices| choices.list(1..=12, |choices| [(); 10].map(|()| choices.int(0..=9))).concat(),
        |values| values.chunks(10).any(|row| row[0] == 7 && row[9] > 0),
        &[7, 0, 0, 0, 0, 0, 0, 0, 0, 1],
    );
}

#[test]
fn count_is_lowered_together_with_its_elements() {
    assert_shrinks_to(
        |choices| (0..choices.size(1..=60)).map(|_| choices.int(0..=99)).collect(),
        |values| values.contains(&42),
        &[42],
    );
}

#[test]
fn equal_values_are_lowered_together() {
    assert_shrinks_to(
        |choices| (0..12).map(|_| choices.int(0..=9)).collect(),
        |values| values[0] == values[11] && (1..9).contains(&values[0]) && values[10] == 9,
        &[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 1],
    );
}

#[test]
fn pair_is_lowered_with_a_fixed_difference() {
    assert_shrinks_to(generate_pair, |pair| pair[0] - pair[1] == 5, &[5, 0]);
}

#[test]
fn pair_is_lowered_with_a_fixed_sum() {
    assert_shrinks_to(generate_pair, |pair| pair[0] + pair[1] == 9, &[0, 9]);
}

#[test]
fn iterations_of_an_unmarked_loop_are_deleted() {
    assert_shrinks_to(
        |choices| std::iter::from_fn(|| choices.chance(90).then(|| choices.int(0..=99))).collect(),
        |values| values.contains(&42),
        &[42],
    );
}

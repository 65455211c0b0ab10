//! Samples values and sequences under common constraints: a predicate, an alphabet, sorted order
//! or distinct elements. The constraints hold for every shape and every replayed record.

use cargo_snippet::snippet;

use super::{Choices, ValueShape};
use std::ops::RangeInclusive;

#[snippet("toolkit")]
impl Choices {
    /// Samples [`Self::int`] from `range`, and returns the result or a nearby value that satisfies
    /// `predicate`. Panics if the search finds none.
    pub fn int_where(
        &mut self,
        range: RangeInclusive<i64>,
        predicate: impl Fn(i64) -> bool,
    ) -> i64 {
        let start = self.int(range.clone());
        find_nearby_value(start, range.clone(), predicate).unwrap_or_else(|| {
            panic!("`int_where` found no value in {range:?} that satisfies the predicate")
        })
    }

    /// Samples [`Self::size`] from `range`, and returns the result or a nearby size that satisfies
    /// `predicate`. Panics if the search finds none.
    pub fn size_where(
        &mut self,
        range: RangeInclusive<i64>,
        predicate: impl Fn(i64) -> bool,
    ) -> i64 {
        let start = self.size(range.clone());
        find_nearby_value(start, range.clone(), predicate).unwrap_or_else(|| {
            panic!("`size_where` found no size in {range:?} that satisfies the predicate")
        })
    }

    /// Returns a string of characters from `alphabet`, whose length is a [`Self::size`] in `lengths`.
    pub fn word(&mut self, lengths: RangeInclusive<i64>, alphabet: &str) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..self.size(lengths)).map(|_| self.pick(&alphabet)).collect()
    }

    /// Returns `count` integers in `range`, in non-decreasing order.
    pub fn sorted(&mut self, count: i64, range: RangeInclusive<i64>) -> Vec<i64> {
        let mut values: Vec<i64> = (0..count).map(|_| self.int(range.clone())).collect();
        values.sort_unstable();
        values
    }

    /// Returns `count` integers in `range`, in strictly increasing order.
    pub fn increasing(&mut self, count: i64, range: RangeInclusive<i64>) -> Vec<i64> {
        // Adding its index to each element makes a non-decreasing sequence strictly increasing.
        let last_index = (count - 1).max(0);
        let sorted = self.sorted(count, *range.start()..=range.end() - last_index);
        sorted.into_iter().zip(0..).map(|(value, index)| value + index).collect()
    }

    /// Returns a permutation of the integers in `range`. It shrinks towards sorted order.
    pub fn shuffled(&mut self, range: RangeInclusive<i64>) -> Vec<i64> {
        let mut values: Vec<i64> = range.collect();
        // A Fisher-Yates shuffle, in which each choice is the distance of one swap.
        for index in 0..values.len() {
            let max_distance = (values.len() - 1 - index) as u64;
            let proposal = match self.shape.values {
                ValueShape::Lowest
                | ValueShape::Rising(_)
                | ValueShape::Path
                | ValueShape::Star => 0,
                // Swapping with the mirrored index reverses the sequence.
                ValueShape::Highest | ValueShape::Falling(_) => {
                    max_distance.saturating_sub(index as u64)
                }
                ValueShape::Random | ValueShape::Small | ValueShape::NearTop | ValueShape::Ends => {
                    self.next_random(max_distance)
                }
            };
            let distance = self.record_choice(max_distance, proposal);
            values.swap(index, index + distance as usize);
        }
        values
    }

    /// Returns a permutation of `1..=n`, where `n` in `lengths` is sampled as in [`Self::list`].
    /// It shrinks towards a short, sorted permutation.
    pub fn permutation(&mut self, lengths: RangeInclusive<i64>) -> Vec<i64> {
        let mut values = Vec::new();
        self.list(lengths, |choices| {
            let index = values.len();
            values.push(index as i64 + 1);
            let distance = choices.int(0..=index as i64) as usize;
            values.swap(index, index - distance);
        });
        values
    }
}

/// Returns a value in `range` near `start` that satisfies `predicate`, or `None` if the search,
/// which is not exhaustive, finds none.
///
/// It tests exponentially growing distances on both sides of `start`, and then bisects between the
/// first match and `start`. For `value <= 20` from 100, the distance 128 matches, and bisection
/// returns 20.
#[snippet("toolkit")]
pub(crate) fn find_nearby_value(
    start: i64,
    range: RangeInclusive<i64>,
    mut predicate: impl FnMut(i64) -> bool,
) -> Option<i64> {
    let (low, high) = range.into_inner();
    let span = high.abs_diff(low);
    let powers_of_two = (2..64).map(|exponent| 1 << exponent).take_while(|&power| power < span);
    // The powers of two can miss a sparse set, such as the primes.
    let linear_distances = 5..span.min(800);
    let distances = (0..4).chain(powers_of_two).chain([span]).chain(linear_distances);
    let candidates = distances.flat_map(|distance| {
        [start.saturating_sub_unsigned(distance), start.saturating_add_unsigned(distance)]
    });
    let mut accepted =
        candidates.map(|value| value.clamp(low, high)).find(|&value| predicate(value))?;
    let mut rejected = start;
    while accepted.abs_diff(rejected) > 1 {
        let middle = accepted.min(rejected).wrapping_add_unsigned(accepted.abs_diff(rejected) / 2);
        if predicate(middle) {
            accepted = middle;
        } else {
            rejected = middle;
        }
    }
    Some(accepted)
}

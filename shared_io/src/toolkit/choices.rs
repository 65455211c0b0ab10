//! The source of a generator's random decisions, and their record.
//!
//! Each decision is a *choice*: an unsigned integer, where 0 is the simplest outcome. A method
//! first computes a *proposal* from the random number generator and the [`Shape`]. The choice is
//! the next replayed value if there is one, and otherwise the proposal. It is then recorded.
//!
//! `judge stress` shrinks a failing input by deleting and decreasing recorded choices and replaying
//! them, so the result is always an input that the generator can produce. For example,
//! `list(1..=3, |choices| choices.int(5..=9))` records `[7, 9]` as `1 2 1 4 0`: each element is a
//! continuation flag and an offset from 5. Deleting `1 2` gives `[9]`.

use cargo_snippet::snippet;

use super::{joined, Shape, SizeShape};
#[snippet("toolkit")]
use std::ops::{Range, RangeInclusive};

/// The maximum number of choices in one input.
#[snippet("toolkit")]
const MAX_CHOICES: usize = 1 << 25;

/// The scale at which sizes can reach their upper bounds.
#[snippet("toolkit")]
const MAX_SCALE: u64 = 100;

/// A seeded source of random decisions that records them for shrinking.
#[snippet("toolkit")]
#[derive(Default)]
pub struct Choices {
    /// The state of the SplitMix64 generator.
    random_state: u64,
    /// From 0 to 100: limits sizes to `span.powf(scale / 100)` above their lower bound.
    scale: u64,
    /// The remaining choices to use instead of proposals.
    replay_queue: std::vec::IntoIter<u64>,
    /// The choices made so far.
    record: Vec<u64>,
    /// The range of `record` for each list element, which the shrinker can delete as a unit.
    element_ranges: Vec<Range<usize>>,
    pub(crate) shape: Shape,
    /// The proposal for the first size that has several possible values.
    first_size_offset: u64,
    /// The number of sizes so far that had several possible values.
    size_count: u64,
    /// The number of retries in rejection sampling. It widens the range of small values.
    pub(crate) rejection_count: u64,
}

#[snippet("toolkit")]
impl Choices {
    /// Creates random choices from `seed`. `scale`, from 0 to 100, limits sizes logarithmically.
    pub fn random(seed: u64, scale: u64) -> Self {
        Self { random_state: seed, scale: scale.min(MAX_SCALE), ..Self::default() }
    }

    /// Creates choices from `seed` and `scale` whose sizes and values follow `shape`.
    pub fn with_shape(seed: u64, scale: u64, shape: Shape) -> Self {
        Self { shape, ..Self::random(seed, scale) }
    }

    /// Parses the arguments `SEED SCALE SIZES VALUES [MAX_SIZE]`, or returns `None` if one is invalid.
    /// `count_choices` must generate an input and return its number of choices; only the monotonic
    /// shapes call it.
    pub(crate) fn from_arguments(
        arguments: &[&str],
        count_choices: impl FnOnce(Self) -> usize,
    ) -> Option<Self> {
        let seed = arguments.first()?.parse().ok()?;
        let scale = arguments.get(1)?.parse().ok()?;
        let sizes = arguments.get(2)?;
        let values = arguments.get(3)?;
        let max_size = match arguments.get(4) {
            Some(argument) => Some(argument.parse().ok()?),
            None => None,
        };
        let create_choices = |shape| Self::with_shape(seed, scale, Shape { max_size, ..shape });
        let shape = Shape::parse(sizes, values, |shape| count_choices(create_choices(shape)))?;
        Some(create_choices(shape))
    }

    /// Creates choices that repeat `record`, then are 0 for 64 choices, and then are random.
    /// With zeros only, a generator that resamples until two values differ would not terminate.
    pub fn replay(mut record: Vec<u64>) -> Self {
        record.extend([0; 64]);
        Self { replay_queue: record.into_iter(), ..Self::default() }
    }

    /// Returns a size in `range` that is small at a low scale and can reach the upper bound at
    /// scale 100. It shrinks towards the lower bound.
    pub fn size(&mut self, range: RangeInclusive<i64>) -> i64 {
        let span = self.compute_size_span(&range);
        let proposal = self.propose_size_offset(span);
        range.start().wrapping_add_unsigned(self.record_choice(span, proposal))
    }

    /// Returns a number of test cases in `range`, for cases that share a limit on their total size.
    /// It equals [`Self::size`], except that the largest inputs get the fewest, and so largest, cases.
    pub fn cases(&mut self, range: RangeInclusive<i64>) -> i64 {
        let min_count = *range.start();
        self.sample_case_count(range, min_count)
    }

    /// Returns a number of test cases in `range`. For the shapes that maximize the size of a case, it
    /// is `min_to_reach_limit`: the fewest cases that can reach the limit on the total size.
    pub(crate) fn sample_case_count(
        &mut self,
        range: RangeInclusive<i64>,
        min_to_reach_limit: i64,
    ) -> i64 {
        if !matches!(self.shape.sizes, SizeShape::Highest | SizeShape::Narrow | SizeShape::Square) {
            return self.size(range);
        }
        let proposal = min_to_reach_limit.abs_diff(*range.start());
        let offset = self.record_choice(Self::compute_span(&range), proposal);
        range.start().wrapping_add_unsigned(offset)
    }

    /// Returns `true` with a probability of `percent` in 100. It shrinks to `false`.
    pub fn chance(&mut self, percent: i64) -> bool {
        let proposal = (self.next_random(99) as i64) < percent;
        self.record_choice(1, u64::from(proposal)) == 1
    }

    /// Returns a list of results of `sample_element`, whose length in `lengths` is distributed like
    /// [`Self::size`]. It shrinks by deleting any element.
    pub fn list<T>(
        &mut self,
        lengths: RangeInclusive<i64>,
        mut sample_element: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let span = self.compute_size_span(&lengths);
        let proposed_length = lengths.start() + self.propose_size_offset(span) as i64;
        let mut elements = Vec::new();
        loop {
            // A continuation flag is recorded before each element, instead of one length, so that
            // the remaining choices keep their meaning when an element is deleted.
            let record_start = self.record.len();
            let length = elements.len() as i64;
            let max_flag = u64::from(length < *lengths.end());
            let flag = self.record_choice(max_flag, u64::from(length < proposed_length));
            if flag == 0 && length >= *lengths.start() {
                return elements;
            }
            elements.push(sample_element(self));
            self.element_ranges.push(record_start..self.record.len());
        }
    }

    /// Calls `sample` until `accept` returns `true` for its result, and returns that result. Only
    /// the accepted sample's choices are recorded. Panics if 2²⁶ retries are all rejected.
    pub fn until<T>(
        &mut self,
        mut sample: impl FnMut(&mut Self) -> T,
        mut accept: impl FnMut(&T) -> bool,
    ) -> T {
        self.retry_until_some(2 * MAX_CHOICES, |choices| Some(sample(choices)).filter(&mut accept))
            .expect("the `accept` predicate of `until` rejected every sample")
    }

    /// Calls `sample` until it returns `Some`, or returns `None` after `max_retries` retries.
    /// Only the last attempt's choices are recorded, and retries consume no replayed choices.
    pub(crate) fn retry_until_some<T>(
        &mut self,
        max_retries: usize,
        mut sample: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let record_length = self.record.len();
        let element_count = self.element_ranges.len();
        let mut result = sample(self);
        if result.is_some() {
            return result;
        }
        let saved_scale = self.scale;
        let saved_queue = std::mem::take(&mut self.replay_queue);
        let mut retry_count = 0;
        while result.is_none() && retry_count < max_retries {
            retry_count += 1;
            self.rejection_count += 1;
            self.record.truncate(record_length);
            self.element_ranges.truncate(element_count);
            self.scale = saved_scale.max(retry_count as u64 / 8).min(MAX_SCALE);
            result = self.sample_with_shape(self.shape.relax_for_retry(retry_count), &mut sample);
        }
        self.replay_queue = saved_queue;
        self.scale = saved_scale;
        result
    }

    /// Returns the number of choices recorded so far.
    pub(crate) fn choice_count(&self) -> usize {
        self.record.len()
    }

    /// Returns the recorded choices, for a shrinker in the same process.
    pub fn into_record(self) -> Vec<u64> {
        self.record
    }

    /// Formats the record for a shrinker in another process: one line with the choices, and one
    /// with the start and end index of each list element's choices.
    pub fn format_record(&self) -> String {
        let bounds = self.element_ranges.iter().flat_map(|range| [range.start, range.end]);
        format!("{}\n{}\n", joined(&self.record, " "), joined(bounds, " "))
    }

    /// Returns whether the first size appears to be a number of test cases, because at least that
    /// many other sizes followed it.
    pub(crate) fn has_test_cases(&self) -> bool {
        self.first_size_offset > 1 && self.size_count > self.first_size_offset
    }

    /// Returns the difference between the bounds of `range`. Panics if `range` is empty.
    pub(crate) fn compute_span(range: &RangeInclusive<i64>) -> u64 {
        assert!(!range.is_empty(), "the generator chose from the empty range {range:?}");
        range.end().abs_diff(*range.start())
    }

    /// Returns the span of the sizes in `range` that the shape's `max_size` allows.
    fn compute_size_span(&self, range: &RangeInclusive<i64>) -> u64 {
        let span = Self::compute_span(range);
        let min_size = *range.start();
        match self.shape.max_size {
            Some(max_size) => span.min(max_size.max(min_size).abs_diff(min_size)),
            None => span,
        }
    }

    /// Calls `sample` with `shape` temporarily replacing the current shape, and returns its result.
    pub(crate) fn sample_with_shape<T>(
        &mut self,
        shape: Shape,
        sample: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let saved_shape = std::mem::replace(&mut self.shape, shape);
        let result = sample(self);
        self.shape = saved_shape;
        result
    }

    /// Records and returns the next choice: the next replayed value or else `proposal`, clamped to
    /// `max_choice`. Panics if the record already has [`MAX_CHOICES`] choices.
    pub(crate) fn record_choice(&mut self, max_choice: u64, proposal: u64) -> u64 {
        assert!(
            self.record.len() < MAX_CHOICES,
            "the input would have over {MAX_CHOICES} values; is a limit on a sum missing?"
        );
        let choice = self.replay_queue.next().unwrap_or(proposal).min(max_choice);
        self.record.push(choice);
        choice
    }

    /// Returns `span` raised to the power `scale / 100`, but at least 3 and at most `span`.
    pub(crate) fn scale_span(&self, span: u64) -> u64 {
        if self.scale == MAX_SCALE {
            return span;
        }
        let exponent = self.scale as f64 / MAX_SCALE as f64;
        let scaled_span = (span as f64).powf(exponent).round() as u64;
        scaled_span.max(3).min(span)
    }

    /// Proposes a size's offset from its lower bound, in `0..=span`, by the scale and the shape.
    fn propose_size_offset(&mut self, span: u64) -> u64 {
        let max_offset = self.scale_span(span);
        let is_first = self.size_count == 0;
        let size_shape = self.shape.sizes;
        let offset = match size_shape {
            SizeShape::Random if self.next_random(7) == 0 => max_offset,
            SizeShape::Random => self.next_random(max_offset),
            SizeShape::Narrow if is_first => 0,
            SizeShape::Square if is_first => (max_offset as f64).sqrt() as u64,
            SizeShape::Narrow | SizeShape::Square => max_offset,
            SizeShape::Highest | SizeShape::AllHighest => max_offset,
            SizeShape::FirstHighest if is_first => max_offset,
            SizeShape::FirstLowest if !is_first => max_offset,
            SizeShape::Lowest | SizeShape::FirstHighest | SizeShape::FirstLowest => 0,
        };
        if is_first {
            self.first_size_offset = offset;
        }
        if span > 0 {
            self.size_count += 1;
        }
        offset
    }

    /// Returns the next SplitMix64 output, scaled to `0..=max_value`. It is not recorded.
    pub(crate) fn next_random(&mut self, max_value: u64) -> u64 {
        self.random_state = self.random_state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.random_state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        ((u128::from(bits) * (u128::from(max_value) + 1)) >> 64) as u64
    }
}

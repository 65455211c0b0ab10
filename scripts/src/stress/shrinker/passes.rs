//! The shrink passes: edits to a recorded choice sequence, repeated until none makes progress.
//!
//! Invariants: `smallest` always fails, and every accepted edit lowers its [`SortKey`], so shrinking
//! terminates. Each pass returns whether it had an edit accepted.

use crate::stress::generator::RecordedInput;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::time::Instant;

/// The maximum distance between two choices that are changed together.
const MAX_PAIR_DISTANCE: usize = 8;
/// Only this many leading choices are tried as counts, because a large input's counts come first.
const MAX_COUNT_CANDIDATES: usize = 200;

/// Runs the generator on a choice sequence. Returns `None` if the choices give no input.
type Replay<'a> = dyn Fn(&[u64]) -> Result<Option<RecordedInput>> + 'a;
/// Returns whether an input reproduces the failure.
pub type FailurePredicate<'a> = dyn FnMut(&[u8]) -> Result<bool> + 'a;

/// The order in which inputs count as smaller. Fields are compared from first to last.
#[derive(PartialEq, PartialOrd)]
struct SortKey<'a> {
    token_count: usize,
    byte_count: usize,
    choice_count: usize,
    choices: &'a [u64],
}

impl<'a> SortKey<'a> {
    /// Computes the key of `recorded`.
    fn new(recorded: &'a RecordedInput) -> Self {
        let tokens = recorded.input.split(u8::is_ascii_whitespace);
        Self {
            token_count: tokens.filter(|token| !token.is_empty()).count(),
            byte_count: recorded.input.len(),
            choice_count: recorded.choices.len(),
            choices: &recorded.choices,
        }
    }
}

/// A choice that acts as the length of an array whose elements follow it.
#[derive(Clone, Copy)]
struct CountedArray {
    count_index: usize,
    choices_per_element: usize,
}

/// The state of one search for a smaller failing input.
pub struct Shrinker<'a> {
    /// The smallest failing input found so far.
    pub smallest: RecordedInput,
    replay: &'a Replay<'a>,
    still_fails: &'a mut FailurePredicate<'a>,
    tested_inputs: HashSet<Vec<u8>>,
    deadline: Instant,
}

impl<'a> Shrinker<'a> {
    /// Creates a shrinker that starts from the `failing` input and accepts no edit after `deadline`.
    pub fn new(
        failing: RecordedInput,
        replay: &'a Replay<'a>,
        still_fails: &'a mut FailurePredicate<'a>,
        deadline: Instant,
    ) -> Self {
        Self { smallest: failing, replay, still_fails, tested_inputs: HashSet::new(), deadline }
    }

    /// Repeats all passes until none makes progress or the deadline passes.
    pub fn run_passes(&mut self) -> Result<()> {
        loop {
            let mut has_progress = self.delete_list_elements()?;
            has_progress |= self.delete_counted_elements()?;
            has_progress |= self.lower_each_choice()?;
            has_progress |= self.lower_equal_choices()?;
            // The expensive passes run only when the cheap ones make no progress.
            if !has_progress && !self.lower_pairs()? && !self.delete_blocks()? {
                return Ok(());
            }
        }
    }

    /// Whether the deadline has passed.
    pub fn is_timed_out(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Deletes the list elements that the generator marked, several adjacent ones at a time.
    fn delete_list_elements(&mut self) -> Result<bool> {
        let mut has_progress = false;
        let mut index = 0;
        while index < self.smallest.element_ranges.len() && !self.is_timed_out() {
            let mut elements = self.smallest.element_ranges.clone();
            elements.sort_by_key(|element| (element.start, Reverse(element.end)));
            let start = elements[index].start;
            let mut ends = vec![elements[index].end];
            for element in &elements[index..] {
                if ends.last() == Some(&element.start) {
                    ends.push(element.end);
                }
            }
            // Try this element with all the adjacent ones after it, then with half as many.
            let mut element_count = ends.len();
            while element_count > 0 && !self.try_delete(start..ends[element_count - 1])? {
                element_count /= 2;
            }
            if element_count > 0 {
                has_progress = true;
            } else {
                index += 1;
            }
        }
        Ok(has_progress)
    }

    /// Finds each choice that is an array's length, and lowers it while deleting as many elements.
    fn delete_counted_elements(&mut self) -> Result<bool> {
        let mut has_progress = false;
        let mut count_index = 0;
        while count_index < self.choice_count().min(MAX_COUNT_CANDIDATES) {
            let choices_per_element = self.measure_element_width(count_index)?;
            let array = CountedArray { count_index, choices_per_element };
            let mut start = count_index + 1;
            while choices_per_element > 0 && start + choices_per_element <= self.choice_count() {
                if self.delete_elements_at(array, start)? {
                    has_progress = true;
                } else {
                    start += choices_per_element;
                }
            }
            count_index += 1;
        }
        Ok(has_progress)
    }

    /// Returns how many fewer choices the generator consumes when the choice at `index` is
    /// decremented. Returns 0 if that choice is not a count.
    fn measure_element_width(&self, index: usize) -> Result<usize> {
        let starts_element = self.smallest.element_ranges.iter().any(|range| range.start == index);
        if self.get_choice(index) == 0 || starts_element || self.is_timed_out() {
            return Ok(0);
        }
        let mut choices = self.smallest.choices.clone();
        choices[index] -= 1;
        let replayed = (self.replay)(&choices)?;
        Ok(replayed.map_or(0, |replayed| choices.len().saturating_sub(replayed.choices.len())))
    }

    /// Deletes as many elements of `array` as it can, from the choice index `start`.
    /// Returns whether it deleted any.
    fn delete_elements_at(&mut self, array: CountedArray, start: usize) -> Result<bool> {
        let remaining_elements = (self.choice_count() - start) / array.choices_per_element;
        let mut element_count = self.get_choice(array.count_index).min(remaining_elements as u64);
        while element_count > 0 {
            for should_renumber in [true, false] {
                if self.try_delete_elements(array, start, element_count, should_renumber)? {
                    return Ok(true);
                }
            }
            element_count = if element_count > 1 { (element_count / 4).max(1) } else { 0 };
        }
        Ok(false)
    }

    /// Tries to delete `element_count` elements of `array` from the choice index `start`.
    ///
    /// If `should_renumber`, later choices are treated as element indices, like the parents of a
    /// tree's nodes, and are shifted to match.
    fn try_delete_elements(
        &mut self,
        array: CountedArray,
        start: usize,
        element_count: u64,
        should_renumber: bool,
    ) -> Result<bool> {
        let first_deleted = ((start - array.count_index) / array.choices_per_element) as u64;
        let last_retained = first_deleted.saturating_sub(1);
        self.try_edit(|choices| {
            choices[array.count_index] -= element_count;
            choices.drain(start..start + element_count as usize * array.choices_per_element);
            for choice in &mut choices[start..] {
                if should_renumber && *choice >= first_deleted {
                    *choice = choice.saturating_sub(element_count).max(last_retained);
                }
            }
        })
    }

    /// Lowers each choice separately: to zero if possible, and otherwise by binary search.
    fn lower_each_choice(&mut self) -> Result<bool> {
        let mut has_progress = false;
        let mut index = 0;
        while let Some(&value) = self.smallest.choices.get(index) {
            let choice_count = self.choice_count();
            // Zeroing blocks of increasing length clears a large grid in a few attempts.
            let mut block_length = 1;
            while value > 0 && self.try_zero(index..index + block_length)? {
                has_progress = true;
                block_length = (block_length * 4).min(choice_count);
            }
            let mut step = value.checked_ilog2().map_or(0, |exponent| 1 << exponent);
            while step > 0 {
                if self.get_choice(index) > step
                    && self.try_edit(|choices| choices[index] -= step)?
                {
                    has_progress = true;
                } else {
                    step /= 2;
                }
            }
            index += 1;
        }
        Ok(has_progress)
    }

    /// Replaces all choices of one value with zero or the lowest unused value, which relabels a
    /// graph's node.
    fn lower_equal_choices(&mut self) -> Result<bool> {
        let mut has_progress = false;
        let values: BTreeSet<u64> = self.smallest.choices.iter().copied().collect();
        for value in values {
            if self.is_timed_out() {
                break;
            }
            let lowest_unused = (0..value).find(|lower| !self.smallest.choices.contains(lower));
            if value > 1 {
                has_progress |= self.try_replace_all(value, 0)?;
            }
            if let Some(replacement) = lowest_unused {
                has_progress |= self.try_replace_all(value, replacement)?;
            }
        }
        Ok(has_progress)
    }

    /// Lowers a choice together with a nearby one, preserving their difference or their sum.
    fn lower_pairs(&mut self) -> Result<bool> {
        let mut has_progress = false;
        let mut first_index = 0;
        while first_index < self.choice_count() {
            for second_index in first_index + 1..=first_index + MAX_PAIR_DISTANCE {
                has_progress |= self.lower_pair(first_index, second_index, -1)?;
                has_progress |= self.lower_pair(first_index, second_index, 1)?;
            }
            first_index += 1;
        }
        Ok(has_progress)
    }

    /// Lowers the choice at `first_index` as far as it can, adding `sign` times each decrease to the
    /// choice at `second_index`. Returns whether they changed.
    fn lower_pair(&mut self, first_index: usize, second_index: usize, sign: i64) -> Result<bool> {
        let mut has_progress = false;
        // The step doubles until an edit fails, then halves. A fixed pair costs one attempt.
        let mut step = 1;
        let mut is_doubling = true;
        while step > 0 && second_index < self.choice_count() {
            let is_accepted = self.get_choice(first_index) >= step
                && self.try_edit(|choices| {
                    choices[first_index] -= step;
                    choices[second_index] =
                        choices[second_index].saturating_add_signed(sign * step as i64);
                })?;
            has_progress |= is_accepted;
            is_doubling &= is_accepted;
            step = if is_doubling { step.saturating_mul(2).min(1 << 62) } else { step / 2 };
        }
        Ok(has_progress)
    }

    /// Deletes fixed-length blocks of choices, which removes iterations of a generator's own loops.
    fn delete_blocks(&mut self) -> Result<bool> {
        let mut has_progress = false;
        for block_length in [64, 16, 8, 4, 3, 2, 1] {
            let mut start = 0;
            while start + block_length <= self.choice_count() {
                if self.try_delete(start..start + block_length)? {
                    has_progress = true;
                } else {
                    start += block_length.div_ceil(8);
                }
            }
        }
        Ok(has_progress)
    }

    /// Returns the number of choices of the smallest input.
    fn choice_count(&self) -> usize {
        self.smallest.choices.len()
    }

    /// Returns the choice at `index` of the smallest input, or 0 if `index` is out of bounds.
    fn get_choice(&self, index: usize) -> u64 {
        self.smallest.choices.get(index).copied().unwrap_or(0)
    }

    /// Tries to delete the choices at `indices`. Returns whether the edit was accepted.
    fn try_delete(&mut self, indices: Range<usize>) -> Result<bool> {
        self.try_edit(|choices| drop(choices.drain(indices)))
    }

    /// Tries to zero the choices at those `indices` that exist. Returns whether the edit was accepted.
    fn try_zero(&mut self, indices: Range<usize>) -> Result<bool> {
        self.try_edit(|choices| {
            for choice in choices.iter_mut().take(indices.end).skip(indices.start) {
                *choice = 0;
            }
        })
    }

    /// Tries to set every choice of `value` to `replacement`. Returns whether the edit was accepted.
    fn try_replace_all(&mut self, value: u64, replacement: u64) -> Result<bool> {
        self.try_edit(|choices| {
            for choice in choices.iter_mut().filter(|choice| **choice == value) {
                *choice = replacement;
            }
        })
    }

    /// Applies `edit` to a copy of the choices and replays it. If the result is smaller and still
    /// fails, it becomes the smallest input, and this returns true.
    fn try_edit(&mut self, edit: impl FnOnce(&mut Vec<u64>)) -> Result<bool> {
        if self.is_timed_out() {
            return Ok(false);
        }
        let mut choices = self.smallest.choices.clone();
        edit(&mut choices);
        let Some(candidate) = (self.replay)(&choices)? else { return Ok(false) };
        if SortKey::new(&candidate) >= SortKey::new(&self.smallest) {
            return Ok(false);
        }
        if candidate.input != self.smallest.input {
            let is_new = self.tested_inputs.insert(candidate.input.clone());
            if !is_new || !(self.still_fails)(&candidate.input)? {
                return Ok(false);
            }
        }
        self.smallest = candidate;
        Ok(true)
    }
}

//! Samples integers, encoded as choices so that they shrink towards zero.
//!
//! Choices count up from the *origin*, which is the value nearest to zero, and then down from it.
//! For `-2..=3`, the choices 0 to 5 encode 0, 1, 2, 3, -1 and -2.

use cargo_snippet::snippet;

use super::{Choices, ValueShape};
use std::ops::RangeInclusive;

/// The number of choices after which integers are uniformly random, regardless of the shape.
/// This terminates a generator's loop that resamples until two values differ.
#[snippet("toolkit")]
const MAX_SHAPED_CHOICES: usize = 1 << 23;

/// The bijection between the integers in `low..=high` and the choices in `0..=span`.
#[snippet("toolkit")]
struct IntegerEncoding {
    low: i64,
    high: i64,
    span: u64,
    /// The value nearest to zero, whose choice is 0.
    origin: i64,
}

#[snippet("toolkit")]
impl IntegerEncoding {
    /// Creates the encoding of `range`. Panics if `range` is empty.
    fn new(range: RangeInclusive<i64>) -> Self {
        let span = Choices::compute_span(&range);
        let (low, high) = range.into_inner();
        Self { low, high, span, origin: 0.clamp(low, high) }
    }

    /// Returns the choice that encodes `value`.
    fn encode_value(&self, value: i64) -> u64 {
        if value >= self.origin {
            value.abs_diff(self.origin)
        } else {
            self.high.abs_diff(value)
        }
    }

    /// Returns the choice that encodes `low + offset`.
    fn encode_offset(&self, offset: u64) -> u64 {
        self.encode_value(self.low.wrapping_add_unsigned(offset))
    }

    /// Returns the value that `choice` encodes.
    fn decode_choice(&self, choice: u64) -> i64 {
        let choice_of_high = self.encode_value(self.high);
        if choice <= choice_of_high {
            self.origin.wrapping_add_unsigned(choice)
        } else {
            self.origin.wrapping_sub_unsigned(choice - choice_of_high)
        }
    }
}

#[snippet("toolkit")]
impl Choices {
    /// Returns an integer in `range`, biased towards zero and the bounds. It shrinks towards zero.
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        let encoding = IntegerEncoding::new(range);
        let proposal = self.propose_integer(&encoding);
        encoding.decode_choice(self.record_choice(encoding.span, proposal))
    }

    /// Returns a clone of one of `options`. It shrinks towards the first.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        let index = self.int(0..=options.len() as i64 - 1);
        options[index as usize].clone()
    }

    /// Proposes the choice for an integer in the range of `encoding`, according to the shape.
    fn propose_integer(&mut self, encoding: &IntegerEncoding) -> u64 {
        let span = encoding.span;
        if self.choice_count() > MAX_SHAPED_CHOICES {
            return self.next_random(span);
        }
        let offset = match self.shape.values {
            ValueShape::Random | ValueShape::Path | ValueShape::Star => {
                return self.propose_biased_integer(encoding);
            }
            ValueShape::Small => return self.propose_small_integer(encoding),
            ValueShape::Lowest => 0,
            ValueShape::Highest => span,
            ValueShape::NearTop => span - self.next_random((span / 100).clamp(3, 100).min(span)),
            ValueShape::Ends => span * (self.choice_count() as u64 % 2),
            ValueShape::Rising(total_choices) => self.interpolate_offset(span, total_choices),
            ValueShape::Falling(total_choices) => {
                span - self.interpolate_offset(span, total_choices)
            }
        };
        encoding.encode_offset(offset)
    }

    /// Proposes a uniformly random choice, except that the origin, the upper bound and the last
    /// choice (the lower bound, if it is below the origin) each get a probability of 1 in 24.
    fn propose_biased_integer(&mut self, encoding: &IntegerEncoding) -> u64 {
        match self.next_random(23) {
            0 => encoding.encode_value(encoding.origin),
            1 => encoding.encode_value(encoding.high),
            2 => encoding.span,
            _ => self.next_random(encoding.span),
        }
    }

    /// Proposes the choice for a random value near the origin, within a radius that grows with the
    /// scale and with the number of rejected samples.
    fn propose_small_integer(&mut self, encoding: &IntegerEncoding) -> u64 {
        let scaled_radius = self.scale_span(encoding.span.min(1 << 20));
        let min_radius = self.rejection_count.min(encoding.span);
        let radius = scaled_radius.max(min_radius).min(1 << 62) as i64;
        let low = encoding.origin.saturating_sub(radius).max(encoding.low);
        let high = encoding.origin.saturating_add(radius).min(encoding.high);
        let offset = self.next_random(high.abs_diff(low));
        encoding.encode_value(low.wrapping_add_unsigned(offset))
    }

    /// Returns an offset that grows linearly from 0 to `span` over the first `total_choices` choices.
    fn interpolate_offset(&self, span: u64, total_choices: usize) -> u64 {
        let progress = self.choice_count().min(total_choices) as u128;
        (u128::from(span) * progress / total_choices.max(1) as u128) as u64
    }
}

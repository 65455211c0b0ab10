//! Maps the candidate values of a variable, in increasing order, to consecutive `i64` indices.
//! `Choices` picks only from `i64` ranges, whereas values are `i128` and need not be contiguous.

use crate::constraints::interval::Interval;
use std::ops::RangeInclusive;

/// A nonempty, ordered set of candidate values.
pub struct Domain<'a> {
    pub indices: RangeInclusive<i64>,
    values: DomainValues<'a>,
}

/// The mapping from an index to its value.
enum DomainValues<'a> {
    Set(&'a [i128]),
    /// The index `k` maps to `k * step + offset`, clamped to `bounds`.
    Progression {
        step: i128,
        offset: i128,
        bounds: Interval,
    },
}

impl<'a> Domain<'a> {
    /// Returns the sorted `values` that lie in `interval`, or `None` if there are none.
    pub fn from_set(values: &'a [i128], interval: Interval) -> Option<Self> {
        let start = values.partition_point(|&value| value < interval.low);
        let end = values.partition_point(|&value| value <= interval.high);
        if start >= end {
            return None;
        }
        Some(Self { indices: start as i64..=end as i64 - 1, values: DomainValues::Set(values) })
    }

    /// Returns the values in `interval` that are congruent to `remainder` modulo `modulus`, or `None`
    /// if there are none. If they exceed 64 bits, it keeps both ends and evenly spaced values between.
    pub fn from_congruence(interval: Interval, modulus: i128, remainder: i128) -> Option<Self> {
        if let (1, Ok(low), Ok(high)) = (modulus, interval.low.try_into(), interval.high.try_into())
        {
            let values = DomainValues::Progression { step: 1, offset: 0, bounds: interval };
            return Some(Self { indices: low..=high, values });
        }
        let bounds @ Interval { low, high } = interval.round_to_congruence(modulus, remainder);
        if low > high {
            return None;
        }
        let stride = ((high.max(-low) / modulus) >> 62) + 1;
        let step = modulus * stride;
        let first_index = (low - remainder).div_euclid(step) as i64;
        let last_index = -(remainder - high).div_euclid(step) as i64;
        let values = DomainValues::Progression { step, offset: remainder, bounds };
        Some(Self { indices: first_index..=last_index, values })
    }

    /// Returns the value at `index`, which must be in `self.indices`.
    pub fn get_value(&self, index: i64) -> i128 {
        match self.values {
            DomainValues::Set(values) => values[index as usize],
            DomainValues::Progression { step, offset, bounds } => {
                (i128::from(index) * step + offset).clamp(bounds.low, bounds.high)
            }
        }
    }

    /// Returns the index of `value` or, if it is not in the domain, of an adjacent value that is.
    pub fn find_nearest_index(&self, value: i128) -> i64 {
        let index = match self.values {
            DomainValues::Set(values) => values.partition_point(|&member| member < value) as i128,
            DomainValues::Progression { step: 1, .. } => value,
            DomainValues::Progression { step, offset, .. } => (value - offset).div_euclid(step),
        };
        index.clamp((*self.indices.start()).into(), (*self.indices.end()).into()) as i64
    }
}

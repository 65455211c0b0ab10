//! Interval arithmetic on integers. Results are conservative: they contain every possible value,
//! and may contain others. An endpoint of `±INFINITY` means that there is no bound.

use crate::constraints::expression::{Expr, Operator, INFINITY};

/// The closed interval `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const UNBOUNDED: Self = Self { low: -INFINITY, high: INFINITY };

    /// Returns the interval that contains only `value`.
    pub const fn from_value(value: i128) -> Self {
        Self { low: value, high: value }
    }

    /// Returns the interval with the lower bound `low` and no upper bound.
    pub fn at_least(low: i128) -> Self {
        Self { low, high: INFINITY }
    }

    /// Returns the interval with the upper bound `high` and no lower bound.
    pub fn at_most(high: i128) -> Self {
        Self { low: -INFINITY, high }
    }

    /// Returns the value of this interval if it contains exactly one.
    pub fn as_single_value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    /// Returns whether `value` lies in this interval.
    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// Returns whether this interval and `other` have a common value.
    pub fn overlaps_with(self, other: Self) -> bool {
        self.intersect_with(other).is_some()
    }

    /// Returns the intersection with `other`, or `None` if it is empty.
    pub fn intersect_with(self, other: Self) -> Option<Self> {
        let low = self.low.max(other.low);
        let high = self.high.min(other.high);
        (low <= high).then_some(Self { low, high })
    }

    /// Returns the smallest interval that contains both this interval and `other`.
    pub fn convex_hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Moves both endpoints inward to values that are congruent to `remainder` modulo the positive
    /// `modulus`. The result has `low > high` if this interval contains no such value.
    pub fn round_to_congruence(self, modulus: i128, remainder: i128) -> Self {
        Self {
            low: self.low + (remainder - self.low).rem_euclid(modulus),
            high: self.high - (self.high - remainder).rem_euclid(modulus),
        }
    }

    /// Returns an interval that contains `a operator b` for all `a` in `self` and `b` in `right`.
    pub fn apply_operator(self, operator: Operator, right: Self) -> Self {
        let apply = |left: i128, right: i128| operator.apply_to(left, right);
        if self.low == self.high && right.low == right.high {
            return Self::from_value(apply(self.low, right.low));
        }
        match operator {
            Operator::Add | Operator::Min | Operator::Max => {
                Self { low: apply(self.low, right.low), high: apply(self.high, right.high) }
            }
            Operator::Sub => {
                Self { low: apply(self.low, right.high), high: apply(self.high, right.low) }
            }
            Operator::Rem => Self { low: 0, high: right.high.max(-right.low).max(1) - 1 },
            Operator::Indicator => Self { low: 0, high: self.overlaps_with(right).into() },
            Operator::Div | Operator::Fraction if right.contains(0) => Self::UNBOUNDED,
            Operator::Pow if self.low < 0 => Self::UNBOUNDED,
            // The extrema of the remaining operators occur at endpoints of the operands.
            Operator::Mul | Operator::Div | Operator::Fraction | Operator::Pow => {
                let apply_to_endpoints = |left: i128| {
                    Self::from_value(apply(left, right.low))
                        .convex_hull(Self::from_value(apply(left, right.high)))
                };
                apply_to_endpoints(self.low).convex_hull(apply_to_endpoints(self.high))
            }
        }
    }
}

impl<V> Expr<V> {
    /// Returns an interval that contains every value of this expression, given the interval of each
    /// variable from `get_interval`.
    pub fn evaluate_interval(&self, get_interval: &impl Fn(&V) -> Interval) -> Interval {
        match self {
            Self::Number(number) => Interval::from_value(*number),
            Self::Variable(variable) => get_interval(variable),
            Self::Abs(operand) => {
                let Interval { low, high } = operand.evaluate_interval(get_interval);
                Interval { low: low.max(-high).max(0), high: high.max(-low) }
            }
            Self::Binary(operator, left, right) => {
                let left = left.evaluate_interval(get_interval);
                left.apply_operator(*operator, right.evaluate_interval(get_interval))
            }
        }
    }
}

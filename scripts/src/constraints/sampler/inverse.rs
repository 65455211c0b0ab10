//! Inverts relations and operators on intervals, for the backward pass of interval propagation.
//! Every result is conservative: where no rule applies, it is unbounded.

use crate::constraints::expression::{Operator, Relation, INFINITY};
use crate::constraints::interval::Interval;

/// Returns an interval that contains every `x` with `x relation y` for some `y` in `right`.
pub fn solve_relation(relation: Relation, right: Interval) -> Interval {
    match relation {
        Relation::LessOrEqual => Interval::at_most(right.high),
        Relation::Less => Interval::at_most(Operator::Sub.apply_to(right.high, 1)),
        Relation::GreaterOrEqual => Interval::at_least(right.low),
        Relation::Greater => Interval::at_least(Operator::Add.apply_to(right.low, 1)),
        Relation::Equal => right,
        Relation::NotEqual => Interval::UNBOUNDED,
    }
}

/// Returns an interval in which the left operand must lie for `left operator right` to be in `target`.
/// `left` is its current interval, which only a remainder needs.
pub fn solve_left_operand(
    operator: Operator,
    left: Interval,
    right: Interval,
    target: Interval,
) -> Interval {
    match (operator, right.as_single_value()) {
        (Operator::Add, _) => target.apply_operator(Operator::Sub, right),
        (Operator::Sub, _) => target.apply_operator(Operator::Add, right),
        (Operator::Mul, _) if right.low > 0 => {
            // The lower bound rounds up, which is the same as rounding its negation down.
            let negated_target = Interval { low: -target.high, high: -target.low };
            Interval {
                low: -negated_target.apply_operator(Operator::Div, right).high,
                high: target.apply_operator(Operator::Div, right).high,
            }
        }
        (Operator::Mul, _) if right.low == 0 && target.low > 0 => {
            Interval { low: 1, high: target.high }
        }
        (Operator::Div, Some(divisor @ 1..)) => {
            let scaled = target.apply_operator(Operator::Mul, right);
            Interval { low: scaled.low, high: Operator::Add.apply_to(scaled.high, divisor - 1) }
        }
        (Operator::Rem, Some(modulus @ 1..)) if left.low > -INFINITY && left.high < INFINITY => {
            match target.as_single_value() {
                Some(remainder) => left.round_to_congruence(modulus, remainder),
                None => Interval::UNBOUNDED,
            }
        }
        (Operator::Pow, Some(2)) if (0..INFINITY).contains(&target.high) => {
            let root = target.high.isqrt();
            Interval { low: -root, high: root }
        }
        (Operator::Min, _) if right.low > target.high => target,
        (Operator::Min, _) => Interval::at_least(target.low),
        (Operator::Max, _) if right.high < target.low => target,
        (Operator::Max, _) => Interval::at_most(target.high),
        (Operator::Indicator, _) if target.low == 1 => right,
        _ => Interval::UNBOUNDED,
    }
}

/// Returns an interval in which the right operand must lie for `left operator right` to be in `target`.
pub fn solve_right_operand(
    operator: Operator,
    left: Interval,
    right: Interval,
    target: Interval,
) -> Interval {
    match (operator, left.as_single_value()) {
        (Operator::Sub, _) => left.apply_operator(Operator::Sub, target),
        (Operator::Add | Operator::Mul | Operator::Min | Operator::Max, _) => {
            solve_left_operand(operator, right, left, target)
        }
        (Operator::Pow, Some(base @ 2..)) if target.high > 0 => {
            let low = match (target.low - 1).checked_ilog(base) {
                Some(exponent) => i128::from(exponent) + 1,
                None => -INFINITY,
            };
            let high =
                if target.high == INFINITY { INFINITY } else { target.high.ilog(base).into() };
            Interval { low, high }
        }
        _ => Interval::UNBOUNDED,
    }
}

//! Integer expressions: construction with constant folding, evaluation and formatting.
//!
//! Arithmetic saturates at `±INFINITY` and never panics. [`Expr::new_binary`] and the arithmetic
//! operators normalize their result, so `==` recognizes `n - 1 + 1` and `n` as the same loop count.

use std::fmt::{self, Display};
use std::ops::{Add, Div, Mul, Sub};

/// Represents a missing bound. Every result is clamped to this magnitude.
pub const INFINITY: i128 = i128::MAX / 4;

/// An integer expression. `V` is a parsed name before name resolution, and a `VariableRef` after it.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr<V> {
    Number(i128),
    Variable(V),
    Abs(Box<Self>),
    Binary(Operator, Box<Self>, Box<Self>),
}

/// A binary arithmetic operator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    /// Euclidean division, which rounds down for a positive divisor.
    Div,
    /// An exact fraction in a problem statement. Lowering eliminates it by cross-multiplication.
    Fraction,
    Rem,
    Pow,
    Min,
    Max,
    /// 1 if the operands are equal and 0 otherwise, so that a sum of indicators is a count.
    Indicator,
}

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    LessOrEqual,
    Less,
    GreaterOrEqual,
    Greater,
    Equal,
    NotEqual,
}

impl Relation {
    /// Returns whether `left` and `right`, in that order, satisfy this relation.
    pub fn is_satisfied_by(self, left: i128, right: i128) -> bool {
        match self {
            Self::LessOrEqual => left <= right,
            Self::Less => left < right,
            Self::GreaterOrEqual => left >= right,
            Self::Greater => left > right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
        }
    }

    /// Returns the equivalent relation for swapped operands: `<` becomes `>`.
    pub fn swap_operands(self) -> Self {
        match self {
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Less => Self::Greater,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Greater => Self::Less,
            Self::Equal | Self::NotEqual => self,
        }
    }

    /// Returns the logical complement of this relation: `<` becomes `≥`.
    pub fn negated(self) -> Self {
        match self {
            Self::LessOrEqual => Self::Greater,
            Self::Less => Self::GreaterOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Greater => Self::LessOrEqual,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
        }
    }

    /// Returns the mathematical symbol of this relation, such as `≤`.
    pub fn as_symbol(self) -> &'static str {
        match self {
            Self::LessOrEqual => "≤",
            Self::Less => "<",
            Self::GreaterOrEqual => "≥",
            Self::Greater => ">",
            Self::Equal => "=",
            Self::NotEqual => "≠",
        }
    }
}

impl Operator {
    /// Applies this operator to `left` and `right`, saturating at `±INFINITY`.
    ///
    /// An infinite operand of an addition or subtraction, or an infinite dividend, gives an
    /// infinite result. Division by zero and a negative exponent give 0.
    pub fn apply_to(self, left: i128, right: i128) -> i128 {
        let result = match self {
            Self::Add | Self::Sub if left.abs() == INFINITY => left,
            Self::Add if right.abs() == INFINITY => right,
            Self::Sub if right.abs() == INFINITY => -right,
            Self::Add => left + right,
            Self::Sub => left - right,
            Self::Mul => left.saturating_mul(right),
            Self::Div | Self::Fraction if left.abs() == INFINITY => left * right.signum(),
            Self::Div | Self::Fraction => left.checked_div_euclid(right).unwrap_or(0),
            Self::Rem => left.checked_rem_euclid(right).unwrap_or(0),
            Self::Pow if right < 0 => 0,
            // The capped exponent keeps its parity, so that the result keeps its sign.
            Self::Pow => left.saturating_pow(right.min(200 + right % 2) as u32),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Indicator => (left == right).into(),
        };
        result.clamp(-INFINITY, INFINITY)
    }

    /// Returns the text of this operator in a formatted expression, with its surrounding spaces.
    fn as_symbol(self) -> &'static str {
        match self {
            Self::Add => " + ",
            Self::Sub => " - ",
            Self::Mul => " * ",
            Self::Div | Self::Fraction => " / ",
            Self::Rem => " % ",
            Self::Pow => "^",
            Self::Indicator => " = ",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    /// Returns the precedence of this operator. A higher value binds more tightly.
    fn get_precedence(self) -> u8 {
        match self {
            Self::Indicator => 0,
            Self::Add | Self::Sub => 1,
            Self::Mul | Self::Div | Self::Fraction | Self::Rem => 2,
            Self::Pow => 3,
            Self::Min | Self::Max => 4,
        }
    }
}

impl<V: Clone + PartialEq> Expr<V> {
    /// Builds `left operator right`, folding constants and identities: `n - 1 + 1` becomes `n`.
    pub fn new_binary(operator: Operator, left: Self, right: Self) -> Self {
        use Expr::Number;
        match (operator, left, right) {
            (Operator::Fraction, Number(numerator), Number(denominator))
                if numerator.checked_rem(denominator) != Some(0) =>
            {
                Self::new_unfolded(operator, Number(numerator), Number(denominator))
            }
            // The exponent of such a bound gives the length of a number that is read as a string.
            (Operator::Pow, Number(10), Number(exponent @ 37..)) => {
                Self::new_unfolded(operator, Number(10), Number(exponent))
            }
            (_, Number(left), Number(right)) => Number(operator.apply_to(left, right)),
            (Operator::Mul, Number(1), operand)
            | (Operator::Mul | Operator::Div | Operator::Fraction, operand, Number(1)) => operand,
            (Operator::Mul, Number(0), _) | (Operator::Mul, _, Number(0)) => Number(0),
            (Operator::Add | Operator::Sub, left, right) => {
                Self::new_additive(operator, left, right)
            }
            (_, left, right) => Self::new_unfolded(operator, left, right),
        }
    }

    /// Builds a sum or a difference in which the constant terms of both operands are combined.
    fn new_additive(operator: Operator, left: Self, right: Self) -> Self {
        use Expr::Number;
        let (left, left_offset) = left.split_offset();
        let (right, right_offset) = right.split_offset();
        let offset = operator.apply_to(left_offset, right_offset);
        match (left, right) {
            (left, right) if operator == Operator::Sub && left == right => Number(offset),
            (left, Number(0)) => left.add_offset(offset),
            (Number(0), right) if operator == Operator::Add => right.add_offset(offset),
            (Number(0), right) => Self::new_unfolded(operator, Number(offset), right),
            (left, right) => Self::new_unfolded(operator, left, right).add_offset(offset),
        }
    }

    /// Builds the node `left operator right` without simplifying it.
    fn new_unfolded(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// Splits off the constant term: returns `(base, offset)` such that `self` is `base + offset`. Only a
    /// constant operand of the outermost `+` or `-` is found; without one, `offset` is 0.
    pub fn split_offset(self) -> (Self, i128) {
        match self {
            Self::Number(number) => (Self::Number(0), number),
            Self::Binary(operator @ (Operator::Add | Operator::Sub), left, right) => {
                match (*left, *right) {
                    (base, Self::Number(constant)) => (base, operator.apply_to(0, constant)),
                    (Self::Number(constant), operand) => {
                        (Self::new_unfolded(operator, Self::Number(0), operand), constant)
                    }
                    (left, right) => (Self::new_unfolded(operator, left, right), 0),
                }
            }
            base => (base, 0),
        }
    }

    /// Adds the constant `offset` to a base that [`Self::split_offset`] returned.
    fn add_offset(self, offset: i128) -> Self {
        match self {
            Self::Binary(Operator::Sub, left, right) if left.as_number() == Some(0) => {
                Self::new_unfolded(Operator::Sub, Self::Number(offset), *right)
            }
            Self::Number(number) => Self::Number(Operator::Add.apply_to(number, offset)),
            base if offset > 0 => Self::new_unfolded(Operator::Add, base, Self::Number(offset)),
            base if offset < 0 => Self::new_unfolded(Operator::Sub, base, Self::Number(-offset)),
            base => base,
        }
    }

    /// Builds the absolute value of this expression, folding a constant.
    pub fn abs(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.abs()),
            operand => Self::Abs(Box::new(operand)),
        }
    }

    /// Returns the value of this expression if it is a constant.
    pub fn as_number(&self) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// Returns the variable if this expression is a single variable.
    pub fn as_variable(&self) -> Option<&V> {
        match self {
            Self::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Returns this expression and all its subexpressions, in preorder.
    pub fn collect_subexpressions(&self) -> Vec<&Self> {
        let mut nodes = vec![self];
        match self {
            Self::Number(_) | Self::Variable(_) => {}
            Self::Abs(operand) => nodes.extend(operand.collect_subexpressions()),
            Self::Binary(_, left, right) => {
                nodes.extend(left.collect_subexpressions());
                nodes.extend(right.collect_subexpressions());
            }
        }
        nodes
    }

    /// Returns every occurrence of a variable in this expression, from left to right.
    pub fn collect_variables(&self) -> Vec<&V> {
        self.collect_subexpressions().into_iter().filter_map(Self::as_variable).collect()
    }

    /// Substitutes the result of `replace` for each variable, stopping at the first error.
    ///
    /// The second argument of `replace` is true for a variable directly inside bars, as in `|s|`.
    /// The result then replaces the bars too, since they may denote a length.
    pub fn try_map<W: Clone + PartialEq, E>(
        &self,
        replace: &impl Fn(&V, bool) -> Result<Expr<W>, E>,
    ) -> Result<Expr<W>, E> {
        match self {
            Self::Number(number) => Ok(Expr::Number(*number)),
            Self::Variable(variable) => replace(variable, false),
            Self::Abs(operand) => match operand.as_variable() {
                Some(variable) => replace(variable, true),
                None => Ok(operand.try_map(replace)?.abs()),
            },
            Self::Binary(operator, left, right) => {
                Ok(Expr::new_binary(*operator, left.try_map(replace)?, right.try_map(replace)?))
            }
        }
    }

    /// Rewrites this expression as `(numerator, denominator)`, neither of which contains a fraction.
    ///
    /// `get_scale` returns a variable's fixed-point denominator. Denominators are assumed to be
    /// positive, as they are in problem statements.
    pub fn to_fraction(&self, get_scale: &impl Fn(&V) -> i128) -> (Self, Self) {
        let one = Self::Number(1);
        let (operator, left, right) = match self {
            Self::Number(_) => return (self.clone(), one),
            Self::Variable(variable) => return (self.clone(), Self::Number(get_scale(variable))),
            Self::Abs(operand) => {
                let (numerator, denominator) = operand.to_fraction(get_scale);
                return (numerator.abs(), denominator);
            }
            Self::Binary(operator, left, right) => (*operator, left, right),
        };
        let (left_numerator, left_denominator) = left.to_fraction(get_scale);
        let (right_numerator, right_denominator) = right.to_fraction(get_scale);
        let apply = |left: Self, right: Self| Self::new_binary(operator, left, right);
        match operator {
            Operator::Mul => {
                (left_numerator * right_numerator, left_denominator * right_denominator)
            }
            Operator::Fraction => {
                (left_numerator * right_denominator, left_denominator * right_numerator)
            }
            Operator::Div | Operator::Indicator => {
                (apply(left_numerator * right_denominator, left_denominator * right_numerator), one)
            }
            Operator::Pow if left_denominator == one => {
                (apply(left_numerator, right_numerator / right_denominator), one)
            }
            Operator::Pow => {
                let numerator = apply(left_numerator, right_numerator.clone());
                (numerator, apply(left_denominator, right_numerator))
            }
            _ if left_denominator == right_denominator => {
                (apply(left_numerator, right_numerator), left_denominator)
            }
            _ => {
                let denominator = left_denominator.clone() * right_denominator.clone();
                let numerator =
                    apply(left_numerator * right_denominator, right_numerator * left_denominator);
                (numerator, denominator)
            }
        }
    }

    /// Evaluates this expression with the variable values from `get_value`. Returns `None` if
    /// `get_value` does for any variable.
    pub fn evaluate_with(&self, get_value: &impl Fn(&V) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Variable(variable) => get_value(variable),
            Self::Abs(operand) => operand.evaluate_with(get_value).map(i128::abs),
            Self::Binary(operator, left, right) => {
                let left = left.evaluate_with(get_value)?;
                let right = right.evaluate_with(get_value)?;
                Some(operator.apply_to(left, right))
            }
        }
    }
}

impl<V: Display> Expr<V> {
    /// Formats this expression, in parentheses if its operator is below `min_precedence`.
    fn format_operand(&self, min_precedence: u8) -> String {
        match self {
            Self::Binary(operator, ..) if operator.get_precedence() < min_precedence => {
                format!("({self})")
            }
            _ => self.to_string(),
        }
    }
}

impl<V: Display> Display for Expr<V> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Variable(variable) => write!(formatter, "{variable}"),
            Self::Abs(operand) => write!(formatter, "|{operand}|"),
            Self::Binary(operator @ (Operator::Min | Operator::Max), left, right) => {
                write!(formatter, "{}({left}, {right})", operator.as_symbol())
            }
            Self::Binary(operator, left, right) => {
                let precedence = operator.get_precedence();
                let left = left.format_operand(precedence);
                let right = right.format_operand(precedence + 1);
                write!(formatter, "{left}{}{right}", operator.as_symbol())
            }
        }
    }
}

/// Implements `std::ops` traits for [`Expr`] with the [`Operator`] of the same name.
macro_rules! impl_operators {
    ($($name:ident $method:ident),*) => {$(
        impl<V: Clone + PartialEq> $name for Expr<V> {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                Self::new_binary(Operator::$name, self, right)
            }
        }
    )*};
}
impl_operators!(Add add, Sub sub, Mul mul, Div div);

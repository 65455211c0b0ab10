//! Constraints on a number's digits: the precision of a decimal, and an integer that is read as a string.

use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::{Expr, Operator, Relation};
use crate::constraints::ir::{
    Condition, Constraint, ConstraintKind, IntExpr, VariableId, DECIMAL_DIGITS,
};
use crate::constraints::parse::ast::{Chain, Expression, Name};
use crate::constraints::resolve::{is_text_name, resolve_variable};
use crate::constraints::schema::{InputSchema, VariableKind};
use crate::constraints::spec::{Origin, SourcedConstraint};

/// A range such as `1 ≤ n < 10^{1000}` on a variable that the solution reads as text.
pub struct BigIntegerRange<'a> {
    name: &'a Name,
    max_digit_count: i128,
    allows_zero: bool,
}

impl<'a> BigIntegerRange<'a> {
    /// Matches a `chain` that bounds a text variable from 0 or 1 up to a constant.
    pub fn from_chain(chain: &'a Chain, schema: &InputSchema) -> Option<Self> {
        let [low, subject, high] = &chain.terms[..] else { return None };
        let name = subject
            .expressions()
            .first()?
            .as_variable()
            .filter(|name| is_text_name(schema, name))?;
        let minimum =
            low.expressions().first()?.as_number().filter(|minimum| matches!(minimum, 0 | 1))?;
        let max_digit_count =
            get_decimal_exponent(high.expressions().first()?).filter(|&count| count > 0)?;
        let allows_zero = minimum == 0 && chain.relations[0] == Relation::LessOrEqual;
        Some(Self { name, max_digit_count, allows_zero })
    }

    /// Builds the constraints that the string is a decimal numeral of at most `max_digit_count` digits
    /// without a leading zero. The upper bound itself has one more digit, so they only guide the sampler
    /// and do not validate. Fails if the variable is a character.
    pub fn build_constraints(&self, schema: &InputSchema) -> Result<Vec<SourcedConstraint>, Cause> {
        let word = &schema.variables[resolve_variable(schema, self.name)?];
        let VariableKind::Word { length, letter } = word.kind else {
            return Err(Cause::CharUsedAsNumber);
        };
        let letter_block = schema.variables[letter].block;
        let position = schema.get_loop_index(letter_block).ok_or(Cause::CharUsedAsNumber)?;
        let compare = |id: VariableId, relation: Relation, value: i128| {
            Condition::Compare(IntExpr::from_variable(id), relation, Expr::Number(value))
        };
        let create_constraint = |block: usize, guards: Vec<Condition>, condition: Condition| {
            Constraint { block, guards, kind: ConstraintKind::Condition(condition) }
        };

        let zero = i128::from(b'0');
        let is_digit =
            Condition::InSet(IntExpr::from_variable(letter), (zero..zero + 10).collect());
        let mut leading_digit_guards = vec![compare(position, Relation::Equal, 0)];
        if self.allows_zero {
            leading_digit_guards.push(compare(length, Relation::Greater, 1));
        }
        let constraints = vec![
            create_constraint(
                word.block,
                Vec::new(),
                compare(length, Relation::LessOrEqual, self.max_digit_count),
            ),
            create_constraint(letter_block, Vec::new(), is_digit),
            create_constraint(
                letter_block,
                leading_digit_guards,
                compare(letter, Relation::Greater, zero),
            ),
        ];
        let text = format!("a number of up to {} digits", self.max_digit_count);
        Ok(SourcedConstraint::from_constraints(constraints, Origin::Assumed, &text))
    }
}

/// Returns the base-10 logarithm of the constant `bound`, rounded down. As the bound of a string, `10100` is
/// a flattened 10^100 and `10105` a flattened 10^(10^5), which token repair cannot know without the type.
fn get_decimal_exponent(bound: &Expression) -> Option<i128> {
    match bound {
        Expr::Binary(Operator::Pow, base, exponent) if base.as_number() == Some(10) => {
            exponent.as_number()
        }
        Expr::Number(flattened @ 10102..=10107) => Some(10_i128.pow((flattened % 10) as u32)),
        _ => {
            let digits = bound.as_number()?.to_string();
            match digits.strip_prefix("10") {
                Some(exponent) if exponent.len() > 1 && !exponent.starts_with('0') => {
                    exponent.parse().ok()
                }
                _ => Some(digits.len() as i128 - 1),
            }
        }
    }
}

/// Builds the constraint that the decimal variable `id` has at most `digit_count` digits after the point.
pub fn build_precision_constraint(
    schema: &InputSchema,
    id: VariableId,
    digit_count: u32,
) -> Constraint {
    let step = Expr::Number(10_i128.pow(DECIMAL_DIGITS.saturating_sub(digit_count)));
    let remainder = Expr::new_binary(Operator::Rem, IntExpr::from_variable(id), step);
    Constraint::from_comparison(
        schema.variables[id].block,
        remainder,
        Relation::Equal,
        Expr::Number(0),
    )
}

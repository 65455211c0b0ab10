//! Converts a statement that is true or false in each iteration to a `Condition` over names.

use super::chains::{split_chain, Fact};
use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::Expr;
use crate::constraints::ir::{encode_word, Condition, VariableId, DECIMAL_SCALE};
use crate::constraints::parse::ast::{Name, Statement};
use crate::constraints::resolve::resolve_variable;
use crate::constraints::schema::{InputSchema, VariableKind};

/// Converts a chain, a disjunction, a set membership or a `prime` statement to a condition, omitting the
/// facts that a chain only implies. Fails for any other statement, and for a sum or distinctness.
pub fn build_condition(
    statement: &Statement,
    schema: &InputSchema,
) -> Result<Condition<Name>, Cause> {
    match statement {
        Statement::Chain(chain) => {
            let mut conjuncts = Vec::new();
            for fact in split_chain(chain, schema)? {
                match fact {
                    Fact::Stated(condition) => conjuncts.push(condition),
                    Fact::Implied(_) => {}
                    Fact::Sum { .. } | Fact::Distinct { .. } => {
                        return Err(Cause::AggregateInCondition)
                    }
                }
            }
            Ok(Condition::All(conjuncts))
        }
        Statement::Or(alternatives) => {
            let conditions =
                alternatives.iter().map(|alternative| build_condition(alternative, schema));
            Ok(Condition::Any(conditions.collect::<Result<_, _>>()?))
        }
        Statement::Prime(name) => Ok(Condition::Prime(Expr::Variable(name.clone()))),
        Statement::InSet { name, items } => build_membership(name, items, schema),
        _ => Err(Cause::InvalidCondition),
    }
}

/// Converts `statement` to conditions that all hold: one for each comparison if it is a chain.
pub fn build_conjuncts(
    statement: &Statement,
    schema: &InputSchema,
) -> Result<Vec<Condition<Name>>, Cause> {
    Ok(match build_condition(statement, schema)? {
        Condition::All(conjuncts) => conjuncts,
        condition => vec![condition],
    })
}

/// Builds the condition that `name` equals one of `items`.
pub fn build_membership(
    name: &Name,
    items: &[String],
    schema: &InputSchema,
) -> Result<Condition<Name>, Cause> {
    let values = encode_items(schema, resolve_variable(schema, name)?, items)?;
    Ok(Condition::InSet(Expr::Variable(name.clone()), values))
}

/// Converts `items` to values of the variable `id`, sorted and without duplicates. Fails if the variable is
/// numeric and an item is not an integer.
pub fn encode_items(
    schema: &InputSchema,
    id: VariableId,
    items: &[String],
) -> Result<Vec<i128>, Cause> {
    let variable = &schema.variables[id];
    let scale = if variable.kind == VariableKind::Decimal { DECIMAL_SCALE } else { 1 };
    let mut values = Vec::new();
    for item in items {
        if variable.is_text() {
            values.push(encode_word(item));
        } else if let Ok(number) = item.replace('−', "-").parse::<i64>() {
            values.push(i128::from(number) * scale);
        } else {
            return Err(Cause::NonNumericItem {
                variable: variable.format_name(),
                item: item.clone(),
            });
        }
    }
    values.sort_unstable();
    values.dedup();
    Ok(values)
}

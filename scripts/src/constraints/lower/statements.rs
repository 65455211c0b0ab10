//! Lowers one statement to constraints, each with its origin and its text for messages.

use super::aggregates::{lower_count, lower_distinct, lower_permutation, lower_sum};
use super::anchors::lower_anchored_condition;
use super::chains::{match_distinct, split_chain, Fact};
use super::conditions::{build_condition, build_membership};
use super::context::Context;
use super::display::{format_condition, format_guard_prefix, format_set};
use super::graphs::lower_graph;
use super::numerals::{build_precision_constraint, BigIntegerRange};
use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::{Expr, Relation};
use crate::constraints::ir::{Condition, Constraint, ConstraintKind};
use crate::constraints::parse::ast::{Chain, Name, Sentence, Statement};
use crate::constraints::resolve::{
    find_variables, is_text_name, resolve_reference, resolve_variable,
};
use crate::constraints::schema::{BlockKind, InputSchema, VariableKind};
use crate::constraints::spec::{Origin, SourcedConstraint};

type LoweringResult = Result<Vec<SourcedConstraint>, Cause>;

/// Lowers `statement`, which belongs to `sentence`. It records the string literals in `context`, but leaves
/// adding the constraints to the caller. Fails if the result would ignore a condition of `sentence`.
pub fn lower_statement(
    context: &mut Context,
    statement: &Statement,
    sentence: &Sentence,
) -> LoweringResult {
    let constraints = lower_by_kind(context, statement, sentence)?;
    let schema = context.schema;
    if has_value_condition(sentence, schema)
        && constraints.iter().any(|sourced| is_unconditional_aggregate(&sourced.constraint, schema))
    {
        return Err(Cause::ConditionalAggregate);
    }
    Ok(constraints)
}

/// Whether `sentence` has a condition on input values alone, such as `t = 1`. An index range such as
/// `1 ≤ i ≤ n` does not count.
fn has_value_condition(sentence: &Sentence, schema: &InputSchema) -> bool {
    sentence.conditions.iter().flat_map(|statement| build_condition(statement, schema)).any(
        |condition| {
            let operands = condition.collect_operands();
            let mut names = operands.into_iter().flat_map(Expr::collect_variables);
            names.all(|name| !find_variables(schema, name).is_empty())
        },
    )
}

/// Whether `constraint` is a sum, distinctness or graph constraint outside every branch of the solution.
/// Those kinds have no guards, so only a branch can restrict where they apply.
fn is_unconditional_aggregate(constraint: &Constraint, schema: &InputSchema) -> bool {
    let is_in_branch = schema
        .block_ancestors(constraint.block)
        .any(|block| matches!(schema.blocks[block].kind, BlockKind::Arm(_)));
    !matches!(constraint.kind, ConstraintKind::Condition(_)) && !is_in_branch
}

/// Lowers `statement` with the function for its kind. Only comparisons get the guards of `sentence`.
fn lower_by_kind(
    context: &mut Context,
    statement: &Statement,
    sentence: &Sentence,
) -> LoweringResult {
    let schema = context.schema;
    match statement {
        Statement::Chain(chain) => lower_chain(context, chain, sentence),
        Statement::Or(alternatives) => {
            if let Some((name, items)) = match_text_alternatives(alternatives, schema) {
                return lower_membership(context, name, &items, sentence);
            }
            let fact = match match_distinct_tuples(alternatives, schema) {
                Some(fact) => fact,
                None => Fact::Stated(build_condition(statement, schema)?),
            };
            lower_fact(context, fact, sentence)
        }
        Statement::InSet { name, items } => lower_membership(context, name, items, sentence),
        Statement::Prime(_) => {
            lower_fact(context, Fact::Stated(build_condition(statement, schema)?), sentence)
        }
        Statement::Digits { name, digit_count } => {
            let id = resolve_variable(schema, name)?;
            if schema.variables[id].kind != VariableKind::Decimal {
                return Err(Cause::NotDecimal { name: name.to_string() });
            }
            let constraint = build_precision_constraint(schema, id, *digit_count);
            Ok(attach_source(vec![constraint], sentence, &format!("digits {name} {digit_count}")))
        }
        Statement::Count(count) => {
            let constraint =
                lower_count(context, count, &get_character_name(&count.sequence, schema)?)?;
            let items = count.items.join(" or ");
            let symbol = count.relation.as_symbol();
            let text = format!("count {items} in {} {symbol} {}", count.sequence, count.limit);
            Ok(attach_source(vec![constraint], sentence, &text))
        }
        Statement::Distinct(names) => {
            lower_fact(context, Fact::Distinct { names: names.clone(), loop_count: None }, sentence)
        }
        Statement::Permutation(name) => Ok(attach_source(
            lower_permutation(context, name)?,
            sentence,
            &format!("permutation {name}"),
        )),
        Statement::Graph { kind, endpoints } => lower_graph(context, *kind, endpoints, sentence),
        // Name resolution has applied the alias, so its names resolve unless it matched nothing.
        Statement::Alias(alias)
            if find_variables(schema, &Name::new(&alias.names[0])).is_empty() =>
        {
            Err(Cause::UnmatchedAlias { variable: alias.variable.clone() })
        }
        Statement::Alias(_) | Statement::Ignore(_) => Ok(Vec::new()),
    }
}

/// Marks `constraints` as stated on the line of `sentence`, with `text` for messages.
fn attach_source(
    constraints: Vec<Constraint>,
    sentence: &Sentence,
    text: &str,
) -> Vec<SourcedConstraint> {
    SourcedConstraint::from_constraints(constraints, Origin::Line(sentence.span.line), text)
}

/// Lowers each fact that `chain` states or implies. A numeric range on a character instead becomes a set of
/// digits, and one on a string becomes the constraints of a decimal numeral.
fn lower_chain(context: &mut Context, chain: &Chain, sentence: &Sentence) -> LoweringResult {
    let schema = context.schema;
    if let Some((name, digits)) = match_digit_range(chain, schema) {
        return lower_membership(context, name, &digits, sentence);
    }
    if let Some(range) = BigIntegerRange::from_chain(chain, schema) {
        return range.build_constraints(schema);
    }
    let mut constraints = Vec::new();
    for fact in split_chain(chain, schema)? {
        constraints.extend(lower_fact(context, fact, sentence)?);
    }
    Ok(constraints)
}

/// Lowers one `fact` of `sentence`, whose conditions guard a comparison but not a sum or distinctness. It
/// skips a bound on the length of a `char`, and an implied fact that cannot be lowered.
fn lower_fact(context: &Context, fact: Fact, sentence: &Sentence) -> LoweringResult {
    let schema = context.schema;
    match fact {
        // `input!` already determines the length of an array of `char`.
        Fact::Stated(condition) | Fact::Implied(condition)
            if has_char_length(&condition, schema) =>
        {
            Ok(Vec::new())
        }
        Fact::Stated(condition) => {
            let constraints = lower_anchored_condition(context, &condition, sentence)?;
            let text =
                format_guard_prefix(sentence, &constraints) + &format_condition(&condition, schema);
            Ok(attach_source(constraints, sentence, &text))
        }
        Fact::Implied(condition) => {
            let constraints =
                lower_anchored_condition(context, &condition, sentence).unwrap_or_default();
            let text = format_condition(&condition, schema);
            Ok(SourcedConstraint::from_constraints(constraints, Origin::Implied, &text))
        }
        Fact::Sum { summand, relation, limit } => {
            let text = format!("sum {summand} {} {limit}", relation.as_symbol());
            Ok(attach_source(lower_sum(context, &summand, relation, &limit)?, sentence, &text))
        }
        Fact::Distinct { names, loop_count } => {
            let identifiers: Vec<&str> =
                names.iter().map(|name| name.identifier.as_str()).collect();
            let text = format!("distinct {}", identifiers.join(", "));
            Ok(attach_source(lower_distinct(schema, &names, loop_count)?, sentence, &text))
        }
    }
}

/// Lowers `name in items`. If every item is one character, it constrains each character of a string. It
/// also records `items` as string literals in `context`. A set for an index such as `i` yields nothing.
fn lower_membership(
    context: &mut Context,
    name: &Name,
    items: &[String],
    sentence: &Sentence,
) -> LoweringResult {
    let schema = context.schema;
    // `i ∈ {1, 2}` only gives the range of an index.
    if name.is_conventional_index() && find_variables(schema, name).is_empty() {
        return Ok(Vec::new());
    }
    let is_alphabet = items.iter().all(|item| item.chars().count() == 1);
    let subject = if is_alphabet { get_character_name(name, schema)? } else { name.clone() };
    context.output.words.extend_from_slice(items);
    let condition = build_membership(&subject, items, schema)?;
    let constraints = lower_anchored_condition(context, &condition, sentence)?;
    let prefix = format_guard_prefix(sentence, &constraints);
    let text = format!("{prefix}{name} in {}", format_set(items, is_text_name(schema, name)));
    Ok(attach_source(constraints, sentence, &text))
}

/// If `name` denotes a string, appends the unbound index letters that make it denote any one character.
/// Returns any other name unchanged.
fn get_character_name(name: &Name, schema: &InputSchema) -> Result<Name, Cause> {
    let reference = resolve_reference(schema, name, false)?;
    let id = reference.variables[0];
    if !matches!(schema.variables[id].kind, VariableKind::Word { .. }) {
        return Ok(name.clone());
    }
    let identifier = match (name.has_subscripts(), reference.indices.is_empty()) {
        // The index was flattened into the identifier, as in `si`.
        (false, false) => schema.variables[id].name.clone(),
        // The subscript is part of the variable's name, as in `s_x`.
        (true, true) => name.identifier.clone() + &name.format_subscripts(),
        _ => name.identifier.clone(),
    };
    let unused_letters = ('a'..='z')
        .rev()
        .filter(|&letter| schema.variables.iter().all(|variable| !variable.name.ends_with(letter)))
        .map(|letter| Expr::Variable(Name::new(&letter.to_string())));
    let index_count = schema.get_loops_within_test_case(id).len() + 1;
    let indices = reference.indices.into_iter().chain(unused_letters).take(index_count).collect();
    Ok(Name::with_indices(&identifier, indices))
}

/// Returns whether an operand of `condition` is `|c|` for a variable of type `char`.
fn has_char_length(condition: &Condition<Name>, schema: &InputSchema) -> bool {
    let is_char = |name: &Name| {
        find_variables(schema, name)
            .iter()
            .any(|&id| schema.variables[id].kind == VariableKind::Char)
    };
    condition.collect_operands().into_iter().any(
        |operand| matches!(operand, Expr::Abs(inner) if inner.as_variable().is_some_and(is_char)),
    )
}

/// Matches `1 ≤ c_{i,j} ≤ 9` for a variable that is read as a character. Returns its name and the digits.
fn match_digit_range<'a>(
    chain: &'a Chain,
    schema: &InputSchema,
) -> Option<(&'a Name, Vec<String>)> {
    let [low, subject, high] = &chain.terms[..] else { return None };
    let name = subject.as_single_expression()?.as_variable()?;
    let low = low.as_single_expression()?.as_number()?;
    let high = high.as_single_expression()?.as_number()?;
    let kind = schema.variables[resolve_variable(schema, name).ok()?].kind;
    let is_digit_range = chain.relations == [Relation::LessOrEqual; 2]
        && matches!(kind, VariableKind::Letter | VariableKind::Char)
        && low >= 0
        && high <= 9;
    is_digit_range.then(|| (name, (low..=high).map(|digit| digit.to_string()).collect()))
}

/// Matches `s_i = For or s_i = Against` for a text variable. Returns its name and the literals.
fn match_text_alternatives<'a>(
    alternatives: &'a [Statement],
    schema: &InputSchema,
) -> Option<(&'a Name, Vec<String>)> {
    let mut subject = None;
    let mut literals = Vec::new();
    for alternative in alternatives {
        let Statement::Chain(chain) = alternative else { return None };
        let name = chain.terms[0].as_single_expression()?.as_variable()?;
        if chain.relations != [Relation::Equal] || *subject.get_or_insert(name) != name {
            return None;
        }
        literals.push(chain.terms[1].as_single_expression()?.to_string());
    }
    subject.filter(|name| is_text_name(schema, name)).map(|name| (name, literals))
}

/// Matches `x_i ≠ x_j or y_i ≠ y_j`, which means that the tuples `(x, y)` are distinct.
fn match_distinct_tuples(alternatives: &[Statement], schema: &InputSchema) -> Option<Fact> {
    let mut lefts = Vec::new();
    let mut rights = Vec::new();
    for alternative in alternatives {
        let Statement::Chain(chain) = alternative else { return None };
        if chain.relations != [Relation::NotEqual] {
            return None;
        }
        lefts.extend_from_slice(chain.terms[0].expressions());
        rights.extend_from_slice(chain.terms[1].expressions());
    }
    match_distinct(&lefts, &rights, schema)
}

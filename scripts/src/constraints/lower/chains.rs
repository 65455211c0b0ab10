//! Splits a chained comparison into [`Fact`]s that relate two terms each. Facts are still about names.
//!
//! `1 ≤ l < r ≤ n` states `1 ≤ l`, `l < r` and `r ≤ n`, and implies `1 < r`, `1 < n` and `l < n`. The
//! implied facts give the sampler a bound for whichever variable it chooses first.

use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::{Expr, Relation};
use crate::constraints::ir::{encode_word, Condition, VariableId};
use crate::constraints::parse::ast::{Chain, Expression, Name, Term};
use crate::constraints::resolve::{expand_name, find_variables, is_text_name, resolve_reference};
use crate::constraints::schema::InputSchema;

/// Limits the facts of one chain, since the lengths of its lists multiply.
const MAX_FACTS: usize = 400;

/// One relation that a chain states or implies.
pub enum Fact {
    Stated(Condition<Name>),
    /// It follows from the stated facts by transitivity.
    Implied(Condition<Name>),
    Sum {
        summand: Expression,
        relation: Relation,
        limit: Expression,
    },
    /// As in `(x_i, y_i) ≠ (x_j, y_j)`. `loop_count` is the number of innermost indices that differ, or
    /// `None` if all do.
    Distinct {
        names: Vec<Name>,
        loop_count: Option<usize>,
    },
}

/// Returns the facts that `chain` states between adjacent terms, and those that follow by transitivity. A
/// chain with an ellipsis orders an array. Fails if adjacent terms cannot be compared, or if there are more
/// than [`MAX_FACTS`] facts.
pub fn split_chain(chain: &Chain, schema: &InputSchema) -> Result<Vec<Fact>, Cause> {
    if let Some(ellipsis_index) = chain.terms.iter().position(|term| *term == Term::Ellipsis) {
        return split_ordered_sequence(chain, ellipsis_index, schema);
    }
    let depths: Vec<usize> = chain.terms.iter().map(|term| get_term_depth(term, schema)).collect();
    let mut facts = Vec::new();
    for (left_index, left) in chain.terms.iter().enumerate() {
        let mut relation = Relation::Equal;
        for (right_index, right) in chain.terms.iter().enumerate().skip(left_index + 1) {
            let Some(composed) = compose_relations(relation, chain.relations[right_index - 1])
            else {
                break;
            };
            relation = composed;
            // `1 ≤ a_i < n` implies nothing about `n` if the array is empty.
            let end_depth = depths[left_index].max(depths[right_index]);
            let passes_through_loop =
                depths[left_index..right_index].iter().any(|&depth| depth > end_depth);
            if right_index == left_index + 1 {
                facts.extend(relate_terms(left, relation, right, schema)?);
            } else if !passes_through_loop {
                for fact in relate_terms(left, relation, right, schema).unwrap_or_default() {
                    if let Fact::Stated(condition) = fact {
                        facts.push(Fact::Implied(condition));
                    }
                }
            }
            if facts.len() > MAX_FACTS {
                return Err(Cause::ChainTooLong);
            }
        }
    }
    Ok(facts)
}

/// Returns the block depth of the deepest variable in `term`. A constant has the root's depth, 1.
fn get_term_depth(term: &Term, schema: &InputSchema) -> usize {
    let variables = term.collect_names().into_iter().flat_map(|name| find_variables(schema, name));
    variables.map(|id| schema.get_variable_depth(id)).max().unwrap_or(1)
}

/// Returns the relation between `a` and `c` that `a first b` and `b second c` imply, if there is one.
fn compose_relations(first: Relation, second: Relation) -> Option<Relation> {
    use Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
    match (first, second) {
        (Equal, other) | (other, Equal) => Some(other),
        (LessOrEqual, LessOrEqual) | (GreaterOrEqual, GreaterOrEqual) => Some(first),
        (LessOrEqual | Less, LessOrEqual | Less) => Some(Less),
        (GreaterOrEqual | Greater, GreaterOrEqual | Greater) => Some(Greater),
        _ => None,
    }
}

/// Returns the facts that `left relation right` states: a comparison for each pair of members of two lists,
/// a sum for each summand and limit, one condition for two tuples, or distinctness for `a_i ≠ a_j`. Fails
/// for other terms, and for tuples with a relation other than `=` or `≠`.
fn relate_terms(
    left: &Term,
    relation: Relation,
    right: &Term,
    schema: &InputSchema,
) -> Result<Vec<Fact>, Cause> {
    if relation == Relation::NotEqual
        && let Some(fact) = match_distinct(left.expressions(), right.expressions(), schema)
    {
        return Ok(vec![fact]);
    }
    let pairs = left
        .expressions()
        .iter()
        .flat_map(|first| right.expressions().iter().map(move |second| (first, second)));
    match (left, right) {
        (Term::List(_), Term::List(_)) => pairs
            .map(|(first, second)| {
                build_comparison(first, relation, second, schema).map(Fact::Stated)
            })
            .collect(),
        (Term::Sums(_), Term::List(_)) if relation != Relation::NotEqual => pairs
            .map(|(summand, limit)| {
                let summand = expand_products(summand, schema)?;
                Ok(Fact::Sum { summand, relation, limit: expand_products(limit, schema)? })
            })
            .collect(),
        (Term::List(_), Term::Sums(_)) => {
            relate_terms(right, relation.swap_operands(), left, schema)
        }
        (Term::Tuple(firsts), Term::Tuple(seconds)) if firsts.len() == seconds.len() => {
            let combine = match relation {
                Relation::Equal => Condition::All,
                Relation::NotEqual => Condition::Any,
                _ => return Err(Cause::OrderedTuples),
            };
            let comparisons = firsts
                .iter()
                .zip(seconds)
                .map(|(first, second)| build_comparison(first, relation, second, schema));
            Ok(vec![Fact::Stated(combine(comparisons.collect::<Result<_, _>>()?))])
        }
        _ => Err(Cause::IncomparableTerms),
    }
}

/// Returns a [`Fact::Distinct`] if `lefts` and `rights` are the same variables with different index
/// letters, as in `a_i` and `a_j`. Transposed indices, as in `a_{i,j}` and `a_{j,i}`, do not match.
pub fn match_distinct(
    lefts: &[Expression],
    rights: &[Expression],
    schema: &InputSchema,
) -> Option<Fact> {
    if lefts.len() != rights.len() {
        return None;
    }
    let is_index_letter = |index: &Expression| {
        index.as_variable().is_some_and(|name| name.identifier.chars().all(char::is_lowercase))
    };
    let mut names = Vec::new();
    let mut loop_count = None;
    for (left, right) in lefts.iter().zip(rights) {
        let name = left.as_variable()?;
        let left = resolve_reference(schema, name, false).ok()?;
        let right = resolve_reference(schema, right.as_variable()?, false).ok()?;
        let shared_count = left
            .indices
            .iter()
            .zip(&right.indices)
            .take_while(|(first, second)| first == second)
            .count();
        let is_transposed = left.indices.iter().eq(right.indices.iter().rev());
        if left.variables != right.variables
            || !left.indices.iter().chain(&right.indices).all(is_index_letter)
            || shared_count == left.indices.len()
            || is_transposed
        {
            return None;
        }
        loop_count = (shared_count > 0).then_some(left.indices.len() - shared_count);
        names.push(name.clone());
    }
    Some(Fact::Distinct { names, loop_count })
}

/// Replaces each name such as `HW` in `expression` with a product. An unknown name is an error, except
/// for a single letter, which may be an index.
fn expand_products(expression: &Expression, schema: &InputSchema) -> Result<Expression, Cause> {
    expression.try_map(&|name: &Name, has_bars| {
        let may_be_index = name.identifier.len() == 1 && !name.has_subscripts() && !has_bars;
        match expand_name(schema, name, has_bars) {
            Err(_) if may_be_index => Ok(Expr::Variable(name.clone())),
            result => result,
        }
    })
}

/// Builds the condition `left relation right`. Text supports only `=` and `≠`, with other text or a literal.
fn build_comparison(
    left: &Expression,
    relation: Relation,
    right: &Expression,
    schema: &InputSchema,
) -> Result<Condition<Name>, Cause> {
    let is_text = |operand: &Expression| {
        operand.as_variable().is_some_and(|name| !name.is_quoted && is_text_name(schema, name))
    };
    let (text, other) = match (is_text(left), is_text(right)) {
        (false, false) => {
            let left = expand_products(left, schema)?;
            return Ok(Condition::Compare(left, relation, expand_products(right, schema)?));
        }
        (true, _) => (left, right),
        (false, true) => (right, left),
    };
    let type_error = || Cause::TextUsedAsNumber { operand: text.to_string() };
    if !matches!(relation, Relation::Equal | Relation::NotEqual) {
        return Err(type_error());
    }
    // In `S_i = S`, which has lost its quotes, the second `S` is a character.
    let is_own_letter = |name: &Name| {
        !name.has_subscripts()
            && text.as_variable().is_some_and(|own| own.identifier == name.identifier)
    };
    let operand = match other {
        Expr::Number(number) => Expr::Number(encode_word(&number.to_string())),
        Expr::Variable(name) if !is_text(other) || is_own_letter(name) => {
            Expr::Number(encode_word(&name.identifier))
        }
        Expr::Variable(_) => other.clone(),
        _ => return Err(type_error()),
    };
    Ok(Condition::Compare(text.clone(), relation, operand))
}

/// Returns the facts of a `chain` that has an ellipsis at `ellipsis_index`. For example,
/// `0 = a_1 < a_2 < … < a_n ≤ m` orders adjacent elements, fixes the first, and bounds all of them.
fn split_ordered_sequence(
    chain: &Chain,
    ellipsis_index: usize,
    schema: &InputSchema,
) -> Result<Vec<Fact>, Cause> {
    let find_term_variables = |index: usize| -> Vec<VariableId> {
        let name =
            chain.terms.get(index).and_then(|term| term.as_single_expression()?.as_variable());
        name.map(|name| find_variables(schema, name)).unwrap_or_default()
    };
    let array = find_term_variables(ellipsis_index + 1);
    let is_element = |index: &usize| find_term_variables(*index) == array;
    let leading_count = (0..ellipsis_index).rev().take_while(is_element).count();
    if array.is_empty() || leading_count == 0 {
        return Err(Cause::UnclearOrder);
    }
    let first = ellipsis_index - leading_count;
    let last =
        ellipsis_index + (ellipsis_index + 1..chain.terms.len()).take_while(is_element).count();
    let order = chain.relations[first];
    if chain.relations[first..last].iter().any(|&relation| relation != order) {
        return Err(Cause::UnclearOrder);
    }

    let element_at =
        |offset| Expr::Variable(Name::with_index_offset(&schema.variables[array[0]].name, offset));
    let mut facts = vec![Fact::Stated(Condition::Compare(element_at(-1), order, element_at(0)))];
    // An equation at either end fixes that element, and is a non-strict bound on the others.
    let is_ascending = matches!(order, Relation::LessOrEqual | Relation::Less);
    let mut bounds = chain.clone();
    for index in first.checked_sub(1).into_iter().chain([last]) {
        if chain.relations.get(index) == Some(&Relation::Equal) {
            let (left, right) = (&chain.terms[index], &chain.terms[index + 1]);
            facts.extend(relate_terms(left, Relation::Equal, right, schema)?);
            bounds.relations[index] =
                if is_ascending { Relation::LessOrEqual } else { Relation::GreaterOrEqual };
        }
    }
    bounds.terms.splice(first..=last, [Term::from_expression(element_at(0))]);
    bounds.relations.drain(first..last);
    facts.extend(split_chain(&bounds, schema)?);
    Ok(facts)
}

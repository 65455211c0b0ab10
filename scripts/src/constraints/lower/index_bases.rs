//! Infers the index of each array's first element from the sentences.
//!
//! The base is 0 if the text mentions an element 0, and otherwise 1. An array whose length is not `n` may
//! have its own: `p_2, …, p_n` has `n - 1` elements, and `a_0, …, a_n` has `n + 1`.

use super::conditions::build_conjuncts;
use super::scope::{Indexing, Scope};
use crate::constraints::expression::Expr;
use crate::constraints::ir::{Condition, VariableId};
use crate::constraints::parse::ast::{Expression, Name, Sentence, Statement};
use crate::constraints::resolve::{find_variables, resolve_reference};
use crate::constraints::schema::InputSchema;
use std::collections::HashMap;

/// The condition `low + gap ≤ high`.
struct Inequality {
    low: Expression,
    gap: i128,
    high: Expression,
}

/// Infers the index conventions of `sentences`. The first sentence that shows a variable's base decides it.
pub fn infer_indexing(sentences: &[Sentence], schema: &InputSchema) -> Indexing {
    let names = || sentences.iter().flat_map(|sentence| &sentence.names);
    let mut indexing = Indexing {
        default_base: if names().any(|name| is_element_zero(name, schema)) { 0 } else { 1 },
        bases: HashMap::new(),
        single_letter_names: names()
            .filter(|name| name.identifier.len() == 1)
            .map(|name| name.identifier.clone())
            .collect(),
    };
    for sentence in sentences {
        let constrained_names = sentence.statements.iter().flat_map(Statement::collect_names);
        for variable in constrained_names.flat_map(|name| find_variables(schema, name)) {
            if !indexing.bases.contains_key(&variable)
                && let Some(base) = infer_base(variable, sentence, &indexing, schema)
            {
                indexing.bases.insert(variable, base);
            }
        }
    }
    indexing
}

/// Returns whether `name` is an array element whose last index is 0. A name that does not resolve counts if
/// its subscript is `0`.
fn is_element_zero(name: &Name, schema: &InputSchema) -> bool {
    match resolve_reference(schema, name, false) {
        Ok(reference) => {
            reference.indices.last() == Some(&Expr::Number(0))
                && !schema.get_enclosing_loops(reference.variables[0]).is_empty()
        }
        Err(_) => name.format_subscripts() == "0",
    }
}

/// Returns the first index of `variable`: the start of an index range in `sentence` that covers exactly the
/// array, one above the default for `n - 1` parents with `p_i < i`, or 0 for `n + 1` elements. Returns
/// `None` in any other case.
fn infer_base(
    variable: VariableId,
    sentence: &Sentence,
    indexing: &Indexing,
    schema: &InputSchema,
) -> Option<i128> {
    let length = schema.get_loop_count(*schema.get_loops_within_test_case(variable).first()?)?;
    // An index range such as `2 ≤ i ≤ N` gives the base if it covers exactly the array.
    if let [lower, upper] = &collect_inequalities(&sentence.conditions, schema)[..] {
        let first = lower.low.as_number()? + lower.gap;
        let upper_bound =
            Scope::new(schema, indexing, variable).lower_expression(&upper.high).ok()?;
        let last = upper_bound - Expr::Number(upper.gap);
        return (last - Expr::Number(first - 1) == *length).then_some(first);
    }
    let is_below_index = |inequality: Inequality| {
        (inequality.high - Expr::Number(inequality.gap)).split_offset()
            == (Expr::Variable(Name::new("i")), -1)
    };
    match length.clone().split_offset() {
        // `p_i < i` with `n - 1` elements describes parents, and the root has none.
        (_, -1)
            if collect_inequalities(&sentence.statements, schema)
                .into_iter()
                .any(is_below_index) =>
        {
            Some(indexing.default_base + 1)
        }
        (Expr::Number(_), _) => None,
        (_, 1) => Some(0),
        _ => None,
    }
}

/// Collects the inequalities that `statements` state, and skips every other kind of condition.
fn collect_inequalities(statements: &[Statement], schema: &InputSchema) -> Vec<Inequality> {
    let to_inequality = |condition: Condition<Name>| {
        let (low, gap, high) = condition.as_inequality()?;
        Some(Inequality { low: low.clone(), gap, high: high.clone() })
    };
    statements
        .iter()
        .flat_map(|statement| build_conjuncts(statement, schema).unwrap_or_default())
        .filter_map(to_inequality)
        .collect()
}

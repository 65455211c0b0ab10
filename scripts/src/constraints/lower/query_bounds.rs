//! Detects upper bounds that may each apply to a different query type.
//!
//! If several branch arms read an `x`, the lines `1 ≤ x ≤ n` and `1 ≤ x ≤ 10^9` may both hold for every `x`,
//! or each for one query type. Neither is lowered, and the user is asked to say which.

use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::{Expr, Relation};
use crate::constraints::ir::VariableId;
use crate::constraints::parse::ast::{Expression, Sentence, Statement};
use crate::constraints::resolve::find_variables;
use crate::constraints::schema::{BlockKind, InputSchema};

/// The unconditional upper bounds on names that several branch arms read.
pub struct QueryBounds<'a> {
    schema: &'a InputSchema,
    bounds: Vec<UpperBound<'a>>,
}

struct UpperBound<'a> {
    /// The variables that the bounded name denotes.
    variables: Vec<VariableId>,
    limit: &'a Expression,
}

impl<'a> QueryBounds<'a> {
    /// Collects the unconditional upper bounds that `sentences` put on names that several branch arms read.
    pub fn from_sentences(sentences: &'a [Sentence], schema: &'a InputSchema) -> Self {
        let mut bounds = Vec::new();
        for sentence in sentences {
            for statement in &sentence.statements {
                bounds.extend(collect_upper_bounds(statement, sentence, schema));
            }
        }
        Self { schema, bounds }
    }

    /// Fails if `statement`, of `sentence`, gives a name that several branch arms read an upper bound that
    /// differs from another collected bound of that name.
    pub fn check_statement(&self, statement: &Statement, sentence: &Sentence) -> Result<(), Cause> {
        let schema = self.schema;
        for UpperBound { variables, limit } in collect_upper_bounds(statement, sentence, schema) {
            let conflict = self
                .bounds
                .iter()
                .find(|other| other.variables == variables && other.limit != limit);
            if let Some(other) = conflict
                && let Some(discriminant) = schema.find_query_discriminant(variables[0])
            {
                return Err(Cause::ConflictingQueryBounds {
                    name: schema.variables[variables[0]].format_name(),
                    discriminant: schema.variables[discriminant].format_name(),
                    bound: limit.to_string(),
                    other_bound: other.limit.to_string(),
                });
            }
        }
        Ok(())
    }
}

/// Returns the upper bounds that `statement` puts on names that several arms read. It returns none if
/// `sentence` is conditional, or if the limit is itself read in an arm.
fn collect_upper_bounds<'a>(
    statement: &'a Statement,
    sentence: &Sentence,
    schema: &InputSchema,
) -> Vec<UpperBound<'a>> {
    let Statement::Chain(chain) = statement else { return Vec::new() };
    let [.., bounded, last] = &chain.terms[..] else { return Vec::new() };
    let Some(limit) = last.expressions().first() else { return Vec::new() };

    let is_in_arm = |id: VariableId| {
        matches!(schema.blocks[schema.variables[id].block].kind, BlockKind::Arm(_))
    };
    let is_conditional = !sentence.query_types.is_empty() || !sentence.conditions.is_empty();
    let is_upper_bound =
        matches!(chain.relations.last(), Some(Relation::LessOrEqual | Relation::Less));
    let mut limit_variables =
        limit.collect_variables().into_iter().flat_map(|name| find_variables(schema, name));
    if is_conditional || !is_upper_bound || limit_variables.any(is_in_arm) {
        return Vec::new();
    }
    bounded
        .expressions()
        .iter()
        .filter_map(Expr::as_variable)
        .map(|name| find_variables(schema, name))
        .filter(|variables| variables.iter().filter(|&&id| is_in_arm(id)).count() > 1)
        .map(|variables| UpperBound { variables, limit })
        .collect()
}

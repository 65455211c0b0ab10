//! Finds the query types that a sentence applies to, as in "For each query of the second kind, …".

use super::captures::parse_query_types;
use super::draft::Draft;
use super::patterns::PATTERNS;
use crate::constraints::parse::ast::Sentence;
use crate::constraints::schema::InputSchema;

/// Moves the first mention of query types from the residue of `draft` to its sentence. A leading query
/// format such as `1 l r` counts only if a branch in `schema` handles that type. Such a format also sets
/// `describes_query`.
pub fn consume_query_types(draft: &mut Draft, schema: &InputSchema) {
    let query_format = PATTERNS.query_format.find(&draft.residue).filter(|found| {
        let types = parse_query_types(&draft.line, found.as_str());
        types.first().is_some_and(|query_type| has_branch_for(schema, query_type))
    });
    let Some(mention) = query_format.or_else(|| PATTERNS.query_type.find(&draft.residue)) else {
        return;
    };
    draft.sentence.query_types = parse_query_types(&draft.line, mention.as_str());
    draft.describes_query = query_format.is_some();
    draft.residue.replace_range(mention.range(), " ");
}

/// Returns whether `sentence` is a heading such as "For a query of type 1:", whose query types apply to
/// the sentences after it.
pub fn is_heading(sentence: &Sentence) -> bool {
    !sentence.query_types.is_empty()
        && sentence.statements.is_empty()
        && sentence.text.trim_end_matches(['-', ' ']).ends_with([':', '、'])
}

/// Returns whether the solution compares a variable with `query_type`. A default arm handles any type of
/// one character.
fn has_branch_for(schema: &InputSchema, query_type: &String) -> bool {
    schema.variables.iter().any(|variable| {
        variable.compared_literals.contains(query_type)
            || variable.has_default_arm && query_type.len() == 1
    })
}

//! Renames the schema's variables to the names that the statement uses.
//!
//! The user declares an alias with a line such as `edges: u, v`. One more is inferred if the constraints
//! mention every variable but one, and their unbound names match that variable's fields in number.

use super::lookup::{canonicalize_name, expand_name, find_variables};
use crate::constraints::ir::VariableId;
use crate::constraints::parse::ast::{Alias, Name, Sentence, Statement};
use crate::constraints::schema::{InputSchema, Variable};

/// Renames the variables of `schema` as the alias statements in `sentences` declare, in order.
pub fn apply_declared_aliases<'a>(
    schema: &mut InputSchema,
    sentences: impl Iterator<Item = &'a Sentence>,
) {
    for statement in sentences.flat_map(|sentence| &sentence.statements) {
        if let Statement::Alias(alias) = statement {
            apply_alias(schema, alias);
        }
    }
}

/// Gives the unbound names among `constrained_names` to the only variable that `sentences` never mention,
/// and returns that alias. It also distinguishes a test count `t` from a `T` in each test case. Returns
/// `None` unless there are as many unbound names as that variable has fields.
pub fn infer_aliases(
    schema: &mut InputSchema,
    sentences: &[&Sentence],
    constrained_names: &[Name],
) -> Option<Alias> {
    distinguish_test_count(schema, sentences);
    let names = collect_unbound_stems(schema, sentences, constrained_names);
    let mut unmentioned = find_unmentioned_variables(schema, sentences);
    if unmentioned.len() > names.len() {
        // Statements often leave strings and query types unnamed.
        unmentioned.retain(|&id| {
            schema.variables[id].compared_literals.is_empty() && !schema.variables[id].is_text()
        });
    }
    let variable = get_binding_name(&schema.variables[*unmentioned.first()?]).to_owned();
    let is_single_binding =
        unmentioned.iter().all(|&id| get_binding_name(&schema.variables[id]) == variable);
    if !is_single_binding || variable.is_empty() || names.is_empty() {
        return None;
    }
    let alias = Alias { variable, names };
    if find_alias_targets(schema, &alias) != unmentioned {
        return None;
    }
    apply_alias(schema, &alias);
    Some(alias)
}

/// Returns whether `name` is none of these: a variable of `schema`, a product of such variables as in `HW`,
/// the index `i` or `j`, or a quoted string.
pub fn is_unbound_name(schema: &InputSchema, name: &Name) -> bool {
    !name.is_quoted && !name.is_conventional_index() && expand_name(schema, name, false).is_err()
}

/// Returns the variable name that an alias derives from `name`: `u` for `U`, `u_i` and the flattened `ui`.
pub fn get_alias_stem(name: &Name) -> String {
    match name.identifier.strip_suffix(['i', 'j']) {
        Some(stem) if stem.len() == 1 => stem.to_lowercase(),
        _ => name.identifier.to_lowercase(),
    }
}

/// Returns the name that `input!` binds: the array's for a tuple field, and otherwise the variable's own.
fn get_binding_name(variable: &Variable) -> &str {
    variable.tuple_field.as_ref().map_or(&variable.name, |(array, _)| array)
}

/// Returns the variables that the solution reads and that no name in `sentences` denotes.
fn find_unmentioned_variables(schema: &InputSchema, sentences: &[&Sentence]) -> Vec<VariableId> {
    let mentioned: Vec<VariableId> = sentences
        .iter()
        .flat_map(|sentence| &sentence.names)
        .flat_map(|name| find_variables(schema, name))
        .collect();
    schema
        .variable_ids()
        .filter(|id| schema.variables[*id].is_read() && !mentioned.contains(id))
        .collect()
}

/// Handles a solution that names two variables `t`, where `sentences` have a `t` and a `T`: the test count
/// gets the first spelling, and the other variable the second.
fn distinguish_test_count(schema: &mut InputSchema, sentences: &[&Sentence]) {
    let Some(test_count) = schema
        .find_test_case_loop()
        .and_then(|block| schema.get_loop_count(block)?.as_variable_id())
    else {
        return;
    };
    let shared_name = schema.variables[test_count].name.clone();
    let mut spellings = sentences
        .iter()
        .flat_map(|sentence| &sentence.names)
        .filter(|name| !name.has_subscripts() && name.identifier.eq_ignore_ascii_case(&shared_name))
        .map(|name| &name.identifier);
    let Some(outer_name) = spellings.next() else { return };
    let Some(inner_name) = spellings.find(|&spelling| spelling != outer_name) else { return };
    for (id, variable) in schema.variables.iter_mut().enumerate() {
        if variable.name == shared_name {
            variable.name = if id == test_count { outer_name.clone() } else { inner_name.clone() };
        }
    }
}

/// Returns the stems of the unbound names among `constrained_names`, in their probable input order: that of
/// the first of `sentences` that mentions them all, or else alphabetical order.
fn collect_unbound_stems(
    schema: &InputSchema,
    sentences: &[&Sentence],
    constrained_names: &[Name],
) -> Vec<String> {
    let mut stems: Vec<String> = constrained_names
        .iter()
        .filter(|name| is_unbound_name(schema, name))
        .map(get_alias_stem)
        .collect();
    stems.sort();
    stems.dedup();
    let find_position = |sentence: &Sentence, stem: &String| {
        sentence.names.iter().position(|name| get_alias_stem(name) == *stem)
    };
    let listing = sentences
        .iter()
        .find(|sentence| stems.iter().all(|stem| find_position(sentence, stem).is_some()));
    if let Some(sentence) = listing {
        stems.sort_by_key(|stem| find_position(sentence, stem));
    }
    stems
}

/// Returns the variables that `alias` renames: the variable itself if it has one name, and otherwise as
/// many of its tuple fields as it has names.
fn find_alias_targets(schema: &InputSchema, alias: &Alias) -> Vec<VariableId> {
    let expected = canonicalize_name(&alias.variable);
    let is_target = |variable: &Variable| match &variable.tuple_field {
        _ if alias.names.len() == 1 => canonicalize_name(&variable.name) == expected,
        Some((array, index)) => canonicalize_name(array) == expected && *index < alias.names.len(),
        None => false,
    };
    schema
        .variable_ids()
        .filter(|&id| schema.variables[id].is_read() && is_target(&schema.variables[id]))
        .collect()
}

/// Renames the targets of `alias`, together with the length and character variables of each string.
fn apply_alias(schema: &mut InputSchema, alias: &Alias) {
    for target in find_alias_targets(schema, alias) {
        let name = match &schema.variables[target].tuple_field {
            Some((_, index)) if alias.names.len() > 1 => &alias.names[*index],
            _ => &alias.names[0],
        };
        for id in schema.variable_ids() {
            if id == target || schema.find_owning_word(id) == Some(target) {
                schema.variables[id].name = name.clone();
            }
        }
    }
}

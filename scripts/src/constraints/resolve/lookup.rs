//! Finds the variables of the schema that a name denotes.
//!
//! One name can denote several variables, because a solution may read an `x` in each arm of a `match`.
//! The first of these strategies that finds a variable wins:
//!
//! | name | variable | strategy |
//! | --- | --- | --- |
//! | `n` | `n` | exact |
//! | `S_x` | `sx` | the subscript is part of the variable's name |
//! | `X_{i,1}` | `x1`, at index `i` | one subscript is part of the variable's name |
//! | `A_i` | `a`, at index `i` | case and underscores are ignored |
//! | `x` | `x1`, `xs`, or the fields of `x` | similar name |
//! | `ai` | `a`, at index `i` | flattened subscript |
//! | `nn` | `n` | duplicated by MathJax |

use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::{Expr, INFINITY};
use crate::constraints::ir::VariableId;
use crate::constraints::parse::ast::{Expression, Name, Subscript};
use crate::constraints::schema::{InputSchema, Variable, VariableKind};

/// A resolved name.
pub struct Reference {
    /// Never empty.
    pub variables: Vec<VariableId>,
    /// The subscripts that are not part of the variables' name, outermost first.
    pub indices: Vec<Expression>,
}

/// The variables whose name matches, before shadowing is applied.
struct NameMatch {
    variables: Vec<VariableId>,
    /// The subscripts that the match did not consume.
    subscripts: Vec<Subscript>,
}

/// Returns the variables that `name` denotes, which is none if the solution reads no such name. The length
/// prefix of a `[T]` is excluded. Of two nested variables, a subscripted name denotes the inner and a plain
/// name the outer.
pub fn find_variables(schema: &InputSchema, name: &Name) -> Vec<VariableId> {
    let Some(NameMatch { mut variables, subscripts }) = match_name(schema, name) else {
        return Vec::new();
    };
    variables.retain(|&id| schema.variables[id].kind != VariableKind::Count);
    // If one `t` counts the test cases and another is read in each, `t_i` is the inner and `t` the outer.
    let prefers_inner = !subscripts.is_empty() || name.is_sequence;
    let is_nested_in = |inner: VariableId, outer: VariableId| {
        schema.get_variable_depth(inner) > schema.get_variable_depth(outer)
            && schema.is_within(schema.variables[inner].block, schema.variables[outer].block)
    };
    let is_shadowed = |id: VariableId| {
        variables.iter().any(|&other| {
            if prefers_inner {
                is_nested_in(other, id)
            } else {
                is_nested_in(id, other)
            }
        })
    };
    variables.iter().copied().filter(|&id| !is_shadowed(id)).collect()
}

/// Returns whether the first variable that `name` denotes is a string or a character.
pub fn is_text_name(schema: &InputSchema, name: &Name) -> bool {
    find_variables(schema, name).first().is_some_and(|&id| schema.variables[id].is_text())
}

/// Resolves `name` to variables and indices. If `has_bars`, as in `|s|`, a string or a `[T]` resolves to
/// its length. A string with one more index than it has enclosing loops resolves to its characters.
pub fn resolve_reference(
    schema: &InputSchema,
    name: &Name,
    has_bars: bool,
) -> Result<Reference, Cause> {
    let name_match = match_name(schema, name).ok_or_else(|| report_unknown_name(name))?;
    let indices: Option<Vec<Expression>> =
        name_match.subscripts.into_iter().map(|subscript| subscript.index).collect();
    let indices = indices.ok_or_else(|| Cause::InvalidSubscript { name: name.to_string() })?;

    let is_array_length = |&id: &VariableId| {
        let variable = &schema.variables[id];
        variable.kind == VariableKind::Count && variable.array_depth >= indices.len()
    };
    if has_bars && let Some(length) = name_match.variables.into_iter().find(is_array_length) {
        return Ok(Reference { variables: vec![length], indices });
    }
    let select_component = |id: VariableId| match schema.variables[id].kind {
        VariableKind::Word { length, .. } if has_bars => length,
        VariableKind::Word { letter, .. }
            if indices.len() > schema.get_loops_within_test_case(id).len() =>
        {
            letter
        }
        _ => id,
    };
    let variables: Vec<VariableId> =
        find_variables(schema, name).into_iter().map(select_component).collect();
    if variables.is_empty() {
        return Err(report_unknown_name(name));
    }
    Ok(Reference { variables, indices })
}

/// Resolves `name` as [`resolve_reference`] does without bars, and returns the first variable.
pub fn resolve_variable(schema: &InputSchema, name: &Name) -> Result<VariableId, Cause> {
    Ok(resolve_reference(schema, name, false)?.variables[0])
}

/// Converts `name` to an expression: the name itself, between bars if `has_bars`, or the product of
/// its letters for a name such as `HW`. Fails if neither interpretation resolves.
pub fn expand_name(schema: &InputSchema, name: &Name, has_bars: bool) -> Result<Expression, Cause> {
    if match_name(schema, name).is_some() {
        let variable = Expr::Variable(name.clone());
        return Ok(if has_bars { variable.abs() } else { variable });
    }
    if !(2..=3).contains(&name.identifier.len()) || name.has_subscripts() || has_bars {
        return Err(report_unknown_name(name));
    }
    let mut product = Expr::Number(1);
    for letter in name.identifier.chars() {
        let factor = Name::new(&letter.to_string());
        if find_variables(schema, &factor).is_empty() {
            return Err(report_unknown_name(name));
        }
        product = product * Expr::Variable(factor);
    }
    Ok(product)
}

/// Converts `name` to lowercase and removes underscores and commas, for comparison.
pub fn canonicalize_name(name: &str) -> String {
    name.replace(['_', ','], "").to_lowercase()
}

/// Creates the error for a `name` that the solution does not read.
fn report_unknown_name(name: &Name) -> Cause {
    Cause::UnknownName { name: name.identifier.clone() }
}

/// Matches `name` against the variables, by each strategy in the module's table in order.
fn match_name(schema: &InputSchema, name: &Name) -> Option<NameMatch> {
    let Name { identifier, subscripts, .. } = name;
    let stem = canonicalize_name(identifier);
    let is_exact = |_, variable: &Variable| variable.name == *identifier && subscripts.is_empty();
    let is_similar = |_, variable: &Variable| has_similar_name(variable, &stem, identifier);
    match_variables(schema, &[], is_exact)
        .or_else(|| match_with_suffix(schema, identifier, subscripts, &[]))
        .or_else(|| match_numbered_field(schema, name))
        .or_else(|| match_with_suffix(schema, identifier, &[], subscripts))
        .or_else(|| match_variables(schema, subscripts, is_similar))
        .or_else(|| match_flattened_subscript(schema, name))
        .or_else(|| match_duplicated_name(schema, identifier))
}

/// Matches the variables that the solution reads and that satisfy `predicate`, and attaches `subscripts`.
fn match_variables(
    schema: &InputSchema,
    subscripts: &[Subscript],
    predicate: impl Fn(VariableId, &Variable) -> bool,
) -> Option<NameMatch> {
    let variables: Vec<VariableId> = schema
        .variable_ids()
        .filter(|&id| schema.variables[id].is_read() && predicate(id, &schema.variables[id]))
        .collect();
    (!variables.is_empty()).then(|| NameMatch { variables, subscripts: subscripts.to_vec() })
}

/// Matches the variables whose canonical name is `identifier` followed by the text of `suffix`, and
/// attaches `subscripts`.
fn match_with_suffix(
    schema: &InputSchema,
    identifier: &str,
    suffix: &[Subscript],
    subscripts: &[Subscript],
) -> Option<NameMatch> {
    let mut full_name = identifier.to_owned();
    full_name.extend(suffix.iter().map(|subscript| subscript.text.as_str()));
    if full_name.is_empty() {
        return None;
    }
    let expected = canonicalize_name(&full_name);
    match_variables(schema, subscripts, |_, variable| canonicalize_name(&variable.name) == expected)
}

/// Matches `X_{i,1}` or `X_{1,i}` to the variable `x1` at index `i`.
fn match_numbered_field(schema: &InputSchema, name: &Name) -> Option<NameMatch> {
    if name.subscripts.len() < 2 {
        return None;
    }
    let (first, rest) = name.subscripts.split_at(1);
    match_with_suffix(schema, &name.identifier, rest, first)
        .or_else(|| match_with_suffix(schema, &name.identifier, first, rest))
}

/// Returns whether `variable` is named `stem` plus a number or a plural `s`, or is a field of the tuple
/// array `stem`. `identifier` is the name as the text spells it.
fn has_similar_name(variable: &Variable, stem: &str, identifier: &str) -> bool {
    let name = canonicalize_name(&variable.name);
    let is_numbered =
        !stem.is_empty() && name.trim_end_matches(|digit: char| digit.is_ascii_digit()) == stem;
    let is_plural = name.strip_suffix('s') == Some(stem);
    // A statement's `AB` is a product, whereas the user's `ab` is their array of pairs.
    let is_field = (variable.name.is_empty() || identifier.contains(char::is_lowercase))
        && variable.tuple_field.as_ref().is_some_and(|(array, _)| canonicalize_name(array) == stem);
    is_numbered || is_plural || is_field
}

/// Matches a name such as `ai`, `a1` or `an`, whose subscript was flattened. The longest stem wins.
fn match_flattened_subscript(schema: &InputSchema, name: &Name) -> Option<NameMatch> {
    if name.has_subscripts() {
        return None;
    }
    let canonical = canonicalize_name(&name.identifier);
    (1..canonical.len()).rev().find_map(|stem_length| {
        let (stem, suffix) = canonical.split_at_checked(stem_length)?;
        let subscripts = convert_suffix_to_subscripts(suffix)?;
        match_variables(schema, &subscripts, |id, variable| {
            if !has_similar_name(variable, stem, &name.identifier) {
                return false;
            }
            // A scalar `x` has no element `x1`, but `xi` may be its value in test case `i`.
            let is_scalar = schema.get_loops_within_test_case(id).is_empty()
                && !variable.is_text()
                && canonicalize_name(&variable.name) == stem;
            !is_scalar || suffix == "i"
        })
    })
}

/// Converts the `suffix` of a flattened name to subscripts: `ij` to two indices, and `i`, `n`, `1` or `2i`
/// to one. Returns `None` if `suffix` does not look like an index.
fn convert_suffix_to_subscripts(suffix: &str) -> Option<Vec<Subscript>> {
    let is_index = matches!(suffix, "n" | "m")
        || suffix.chars().all(|character| matches!(character, 'i' | 'j' | 'k' | '0'..='9'));
    if !is_index {
        return None;
    }
    let create_variable = |identifier: &str| Expr::Variable(Name::new(identifier));
    let letters = suffix.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let digits = &suffix[..suffix.len() - letters.len()];
    let coefficient = Expr::Number(digits.parse().unwrap_or(INFINITY).min(INFINITY));
    let indices = match (digits, letters.as_bytes()) {
        ("", [_, b'i'..=b'k']) => {
            vec![create_variable(&letters[..1]), create_variable(&letters[1..])]
        }
        ("", _) => vec![create_variable(letters)],
        (_, []) => vec![coefficient],
        _ => vec![coefficient * create_variable(letters)],
    };
    Some(indices.into_iter().map(Subscript::from_index).collect())
}

/// Matches an `identifier` such as `nn`, which MathJax duplicated, by its first half.
fn match_duplicated_name(schema: &InputSchema, identifier: &str) -> Option<NameMatch> {
    let (first_half, second_half) = identifier.split_at_checked(identifier.len() / 2)?;
    if first_half.is_empty() || first_half != second_half {
        return None;
    }
    match_name(schema, &Name::new(first_half))
}

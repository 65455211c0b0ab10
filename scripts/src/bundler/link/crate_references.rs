//! Finds the tokens at which a name refers to a dependency.
//!
//! Candidates are found by their syntax. An item or an import can shadow a crate's name, so a
//! candidate is checked by name resolution, but only if the crate might declare that name: most
//! crates are linked without being parsed.

use crate::syntax::resolve::{self, NameMeaning};
use crate::syntax::tokens::is_keyword;
use crate::syntax::{Cursor, Tokens};
use anyhow::Result;
use std::collections::HashMap;

/// An occurrence of a crate's name.
#[derive(Clone, Copy)]
pub struct CrateReference<'a> {
    pub name: Cursor<'a>,
    pub kind: ReferenceKind<'a>,
}

/// The syntax around a [`CrateReference`].
#[derive(Clone, Copy, PartialEq)]
pub enum ReferenceKind<'a> {
    /// `base::ONE` or `use base;`
    RelativePath,
    /// `::base::ONE`
    AbsolutePath,
    /// `export!(base, other);`, where `call_start` is the first token of the macro's path.
    MacroArgument { call_start: Cursor<'a> },
}

/// Returns the references in `tokens` to the crates in `crate_names` that no item or import
/// shadows.
///
/// `is_type_path` returns whether a path that starts with a dependency names a module or a type, or
/// `None` if that is unknown. Only such an import shadows a crate; a function or a macro does not.
pub fn find_crate_references<'a>(
    tokens: &'a Tokens<'a>,
    crate_names: &[&str],
    is_type_path: impl Fn(&[String]) -> Option<bool>,
) -> Result<Vec<CrateReference<'a>>> {
    let mut references = Vec::new();
    let mut ambiguous = Vec::new();
    for &name in crate_names {
        let needs_resolution = may_be_shadowed(tokens, name);
        for reference in tokens.find_sequence(&[name]).filter_map(parse_crate_reference) {
            if needs_resolution && reference.kind != ReferenceKind::AbsolutePath {
                ambiguous.push(reference);
            } else {
                references.push(reference);
            }
        }
    }
    if !ambiguous.is_empty() {
        references.extend(discard_shadowed(tokens, &ambiguous, is_type_path)?);
    }
    Ok(references)
}

/// Resolves the name of each of the `candidates`, and returns those that no item or imported type
/// shadows. If `is_type_path` cannot decide, an import from another crate counts as a type unless
/// the module calls that name.
fn discard_shadowed<'a>(
    tokens: &Tokens,
    candidates: &[CrateReference<'a>],
    is_type_path: impl Fn(&[String]) -> Option<bool>,
) -> Result<Vec<CrateReference<'a>>> {
    let meanings: Vec<NameMeaning> = resolve::with_item_tree(tokens, &[], |mut tree| {
        let names = candidates.iter().map(|candidate| candidate.name);
        names.map(|name| tree.resolve_name_at(name.text(), name.byte_range().start)).collect()
    })?;
    // `is_type_path` parses a library, so each path is checked once.
    let mut type_path_cache: HashMap<&[String], Option<bool>> = HashMap::new();
    let mut references = Vec::new();
    for (candidate, meaning) in candidates.iter().zip(&meanings) {
        let name = candidate.name;
        let is_shadowed = match meaning {
            NameMeaning::Dependency => false,
            NameMeaning::Local => true,
            NameMeaning::Imported(path) => {
                let is_type = *type_path_cache.entry(path).or_insert_with(|| is_type_path(path));
                // If unknown, assume a type, unless it comes from the crate of that name or is
                // called.
                is_type
                    .unwrap_or_else(|| path[0] != name.text() && !is_called_in_module(tokens, name))
            }
        };
        if !is_shadowed {
            references.push(*candidate);
        }
    }
    Ok(references)
}

/// Whether `tokens` might declare or import `name` as a module or a type. This is a fast
/// over-approximation.
pub fn may_be_shadowed(tokens: &Tokens, name: &str) -> bool {
    tokens.find_sequence(&[name]).any(|token| {
        let is_declared =
            matches!(token.previous().text(), "mod" | "struct" | "enum" | "trait" | "type");
        is_declared || is_bound_by_use(token) || find_name_list_call(token).is_some()
    })
}

/// Whether a `use` binds `name`, as its last segment or through `name::{self}`.
fn is_bound_by_use(name: Cursor) -> bool {
    if name.enclosing_use().is_none() {
        return false;
    }
    let group = name.nth_next(2);
    name.next().text() != "::"
        || group.text() == "{" && group.split_at_commas().any(|element| element.text() == "self")
}

/// Whether the module that contains `name` calls a function of that name.
fn is_called_in_module(tokens: &Tokens, name: Cursor) -> bool {
    tokens.find_sequence(&[name.text(), "("]).any(|call| {
        !matches!(call.previous().text(), "." | "::" | "fn")
            && call.enclosing_module() == name.enclosing_module()
    })
}

/// Returns a reference if `name` starts a path or an import, or is an argument of a module-level
/// macro call that lists only names, such as `export!(a, b)`. Returns `None` for a field, a
/// metavariable, a later path segment and the name in `extern crate`.
fn parse_crate_reference(name: Cursor) -> Option<CrateReference> {
    // A field, a metavariable or an `extern crate` item. After `..` an expression starts.
    let is_other_name =
        matches!(name.previous().text(), "." | "$" | "crate") && name.nth_previous(2).text() != ".";
    if is_other_name || is_later_path_segment(name) {
        return None;
    }
    let is_absolute = name.previous().text() == "::";
    let path_start = if is_absolute { name.previous() } else { name };
    let starts_path = match path_start.enclosing_use() {
        Some(declaration) => !declaration.has_prefix && name.previous().text() != "as",
        // `name::<…>` is a generic function.
        None => name.next().text() == "::" && name.nth_next(2).text() != "<",
    };
    let kind = if !starts_path {
        ReferenceKind::MacroArgument { call_start: find_name_list_call(name)? }
    } else if is_absolute {
        ReferenceKind::AbsolutePath
    } else {
        ReferenceKind::RelativePath
    };
    Some(CrateReference { name, kind })
}

/// Whether `name` continues a path: it follows `segment::`, or `::` after a macro repetition.
fn is_later_path_segment(name: Cursor) -> bool {
    if name.previous().text() != "::" {
        return false;
    }
    let predecessor = name.nth_previous(2);
    if matches!(predecessor.text(), "*" | "+") {
        let close = predecessor.previous();
        return close.text() == ")" && close.matching_delimiter().is_preceded_by(&["$"]);
    }
    predecessor.is_ident() && !is_keyword(predecessor.text())
}

/// Returns the first token of the macro call around `name`, if the call is a module-level item and
/// its arguments are only identifiers and commas.
fn find_name_list_call(name: Cursor) -> Option<Cursor> {
    let call = name.enclosing_group()?.nth_previous(2).as_macro_call()?;
    if !call.arguments.iter_group().all(|token| token.is_ident() || token.text() == ",") {
        return None;
    }
    let mut start = call.name;
    while start.previous().text() == "::" && start.nth_previous(2).is_ident() {
        start = start.nth_previous(2);
    }
    let is_item = matches!(start.previous().text(), "" | "{" | "}" | ";" | "]")
        && start.enclosing_group() == start.enclosing_module();
    is_item.then_some(start)
}

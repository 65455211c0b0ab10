//! Finds the newer std names that clippy misses: imports, modules, traits, struct literals, macros and `!`.
//!
//! The input is an `MsrvCheck`; the output is at most one `FeatureUse` per table entry. Invariant:
//! tokens only yield candidates. The compiler confirms each, so that the bundle's own items, code
//! under a false `cfg` and unused macro rules are never reported.

use super::{FeatureUse, MsrvCheck};
use crate::syntax::Cursor;
use anyhow::Result;

/// Module-level items by minor version, as paths below `std`. An entry for a module covers its contents.
pub(super) const PATHS: &[(u32, &str)] = &[
    (74, "num::Saturating"),
    (76, "any::type_name_of_val"),
    (76, "hash::DefaultHasher"),
    (76, "hash::RandomState"),
    (77, "mem::offset_of"),
    (79, "num::NonZero"),
    (80, "cell::LazyCell"),
    (80, "sync::LazyLock"),
    (81, "hint::assert_unchecked"),
    (82, "iter::repeat_n"),
    (82, "iter::RepeatN"),
    (88, "hint::select_unpredictable"),
    (91, "array::repeat"),
    (91, "iter::chain"),
    (91, "collections::btree_map::ExtractIf"),
    (91, "collections::btree_set::ExtractIf"),
    (93, "fmt::from_fn"),
    (93, "fmt::FromFn"),
    (94, "slice::ArrayWindows"),
    (94, "f32::consts::EULER_GAMMA"),
    (94, "f32::consts::GOLDEN_RATIO"),
    (94, "f64::consts::EULER_GAMMA"),
    (94, "f64::consts::GOLDEN_RATIO"),
    (95, "hint::cold_path"),
    (96, "range::Range"),
    (96, "range::RangeFrom"),
    (96, "range::RangeToInclusive"),
    (98, "range::legacy"),
    (95, "range"),
    (98, "fmt::NumBuffer"),
    (99, "ffi::VaList"),
    (99, "fs::set_times"),
    (99, "fs::set_times_nofollow"),
    (99, "mem::align_of_val_raw"),
    (99, "mem::size_of_val_raw"),
    (100, "alloc::AllocError"),
    (100, "alloc::Allocator"),
    (100, "alloc::Global"),
    (100, "mem::conjure_zst"),
    (100, "mem::DropGuard"),
];

/// Macros in the root of `std` by minor version. The prelude or a glob import may supply them.
pub(super) const MACROS: &[(u32, &str)] =
    &[(95, "cfg_select"), (96, "assert_matches"), (96, "debug_assert_matches")];

const NEVER_TYPE_MINOR: u32 = 100;
const UNDEFINED_NAME: &str = "undefined_name_of_judge";

/// Returns the first compiled use of each listed path or macro, and of the type `!`, that the
/// judge's compiler lacks.
pub fn find_feature_uses(check: &MsrvCheck) -> Result<Vec<FeatureUse>> {
    let mut uses = Vec::new();
    let mut record_use = |token: Cursor, description: String, minor: u32| {
        let offset = token.byte_range().start;
        uses.push(FeatureUse { offset, description, since_minor: Some(minor) });
    };
    for &(minor, path) in PATHS.iter().filter(|(minor, _)| *minor > check.judge_minor) {
        if let Some(token) = find_std_path(check, path)? {
            record_use(token, format!("`std::{path}`"), minor);
        }
    }
    for &(minor, name) in MACROS.iter().filter(|(minor, _)| *minor > check.judge_minor) {
        if let Some(token) = check.tokens.find_sequence(&[name]).next()
            && !check.is_locally_defined(name)?
        {
            record_use(token, format!("`{name}!`"), minor);
        }
    }
    if NEVER_TYPE_MINOR > check.judge_minor
        && let Some(token) = find_never_type(check)?
    {
        record_use(token, "the type `!`".to_owned(), NEVER_TYPE_MINOR);
    }
    Ok(uses)
}

/// Returns the last segment of the first compiled occurrence of `std::{path}`. An occurrence counts
/// as compiled if the bundle fails to build with an undefined name in its position.
fn find_std_path<'a>(check: &MsrvCheck<'a>, path: &str) -> Result<Option<Cursor<'a>>> {
    let name = path.rsplit("::").next().unwrap_or(path);
    for token in check.tokens.find_sequence(&[name]) {
        let segments = collect_path_segments(token);
        let root = segments[0];
        let is_std = matches!(root, "std" | "core" | "alloc")
            && check.tokens.find_sequence(&["mod", root]).next().is_none();
        if is_std
            && segments[1..].join("::") == path
            && !check.builds_with_replacement(&[token], UNDEFINED_NAME)?
        {
            return Ok(Some(token));
        }
    }
    Ok(None)
}

/// Returns the path that ends at `last_segment`, including the prefixes of enclosing `use` groups.
fn collect_path_segments(last_segment: Cursor<'_>) -> Vec<&str> {
    let mut segments = vec![last_segment.text()];
    let mut cursor = last_segment;
    loop {
        if matches!(cursor.previous().text(), "{" | ",") && cursor.enclosing_use().is_some() {
            cursor = cursor.enclosing_group().unwrap_or(cursor);
        }
        let parent = cursor.nth_previous(2);
        if cursor.previous().text() != "::"
            || !parent.is_ident()
            || matches!(parent.text(), "use" | "in" | "as" | "impl" | "for" | "let")
        {
            segments.reverse();
            return segments;
        }
        segments.push(parent.text());
        cursor = parent;
    }
}

/// Returns the first `!` that is compiled as a type, other than a function's return type. The
/// compiler confirms it: the bundle must build with `Infallible` substituted, and fail with an
/// undefined name.
fn find_never_type<'a>(check: &MsrvCheck<'a>) -> Result<Option<Cursor<'a>>> {
    for token in check.tokens.find_sequence(&["!"]) {
        // A macro may take the same token as an operator, in which case no type can replace it.
        if is_never_type_candidate(token)
            && check.builds_with_replacement(&[token], " ::core::convert::Infallible ")?
            && !check.builds_with_replacement(&[token], &format!(" {UNDEFINED_NAME} "))?
        {
            return Ok(Some(token));
        }
    }
    Ok(None)
}

/// Whether the tokens around the `!` at `token` allow it to be a type that older compilers reject.
fn is_never_type_candidate(token: Cursor) -> bool {
    let previous = token.previous().text();
    if previous == "->" {
        // `fn() -> !` has always been stable, but the bound `Fn() -> !` has not.
        let parameters = token.nth_previous(2).matching_delimiter();
        return matches!(parameters.previous().text(), "Fn" | "FnMut" | "FnOnce");
    }
    match token.next().text() {
        ">" | "," | ";" | ")" | "]" | "}" | "|" => true,
        "=" => previous == ":",
        "{" | "where" => previous == "for",
        "as" => previous == "<",
        _ => false,
    }
}

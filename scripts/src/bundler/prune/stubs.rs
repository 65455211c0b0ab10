//! Function-body stubbing: the last resort for a bundle that is too large.
//!
//! Name resolution cannot distinguish one type's `pow` from another's, or tell which operators are
//! used. The compiler can, so a function that it did not compile gets the body `loop {}`. It remains
//! declared, so every call resolves as before. Code that only the old body used is then pruned.

use super::other_targets::{self, contains_token};
use super::pruned_source::{replace_with_spaces, PrunedSource};
use crate::bundler::link::LinkedSource;
use crate::syntax::cfg::CfgSet;
use crate::syntax::items::Item;
use crate::syntax::macro_removal::is_removable_from_macro;
use crate::syntax::{Cursor, MappedSource, Tokens};
use fnv::FnvHashSet;
use std::collections::BTreeSet;

const STUB_BODY: &str = "loop{}";

/// Returns the linked source with a stub for each library function that is missing from `compiled`,
/// which holds the line and unqualified name of each function that rustc emitted for `pruned`.
/// A function is kept if code under a target predicate that `cfg_set` leaves undecided may call it.
pub fn stub_uncompiled_functions(
    pruned: &PrunedSource,
    compiled: &BTreeSet<(usize, &str)>,
    cfg_set: &CfgSet,
) -> LinkedSource {
    let tokens = &pruned.tokens;
    let source = &pruned.linked.source;
    let (snippets, libraries): (Vec<&Item>, Vec<&Item>) =
        pruned.modules.iter().partition(|module| pruned.get_linked_module(module).is_built_in);
    let is_compiled = |function: &Item| {
        let name = tokens.cursor_at(function.name).text().trim_start_matches("r#");
        let byte_range = tokens.get_byte_range(function.range.clone());
        let first_line = source.get_line_number(byte_range.start);
        let last_line = source.get_line_number(byte_range.end - 1);
        let mut candidates = compiled.range((first_line, "")..(last_line + 1, ""));
        // A function that a metavariable names can have any name.
        candidates.any(|&(_, compiled_name)| compiled_name == name || name == "$")
    };
    let live_indices: FnvHashSet<usize> = pruned.iter_live_indices().collect();
    let mut uncompiled = find_stubbable_functions(tokens);
    uncompiled.retain(|function| {
        live_indices.contains(&function.keyword)
            && contains_token(&libraries, function.keyword)
            && !is_compiled(function)
    });
    // The target-specific code of the built-in snippets calls no library.
    let is_relevant =
        |index: usize| live_indices.contains(&index) && !contains_token(&snippets, index);
    other_targets::exclude_needed_functions(
        tokens,
        cfg_set,
        &libraries,
        &is_relevant,
        &mut uncompiled,
    );
    LinkedSource {
        source: stub_functions(source, tokens, &uncompiled),
        has_stubs: true,
        ..pruned.linked.clone()
    }
}

/// Lists the functions in `tokens` whose bodies can be replaced without affecting other code. That
/// excludes a `const fn`, and a function whose body has an `impl`, an exported macro, or tokens
/// that an enclosing macro needs.
pub fn find_stubbable_functions(tokens: &Tokens) -> Vec<Item> {
    tokens
        .find_sequence(&["fn"])
        .filter_map(|keyword| keyword.parse_item_from_keyword())
        .filter(|function| is_stubbable(tokens, function))
        .collect()
}

/// Whether `function` has a body that only matters at run time. A `const fn` may run at compile
/// time, and other code can observe an exported macro, or an `impl` in the body or the return type.
/// In a macro, the body must also be removable.
fn is_stubbable(tokens: &Tokens, function: &Item) -> bool {
    let Some(body_start) = function.body else { return false };
    let body = tokens.cursor_at(body_start).group_contents();
    let is_const = is_const_function(tokens.cursor_at(function.keyword));
    let return_type_start = tokens.cursor_at(function.name).skip_past("->").index().min(body_start);
    let has_impl = tokens
        .iter_range(return_type_start..function.range.end)
        .any(|token| token.text() == "impl");
    let exports_macro = tokens.iter_range(body.clone()).any(|token| token.text() == "macro_export");
    !is_const && !has_impl && !exports_macro && is_removable_from_macro(tokens, &body)
}

/// Whether `const` is among the qualifiers before the `fn` at `keyword`, as in `const unsafe extern "C" fn`.
fn is_const_function(keyword: Cursor) -> bool {
    let mut qualifier = keyword.previous();
    while matches!(qualifier.text(), "unsafe" | "extern") || qualifier.as_string_literal().is_some()
    {
        qualifier = qualifier.previous();
    }
    qualifier.text() == "const"
}

/// Returns `source` with the bodies of `functions` replaced by stubs. All other code keeps its line
/// and column. A body that is too short to hold a stub is left unchanged.
pub fn stub_functions(source: &MappedSource, tokens: &Tokens, functions: &[Item]) -> MappedSource {
    let replacements = functions.iter().filter_map(|function| {
        let open = tokens.cursor_at(function.body?);
        let body_range = open.byte_range().end..open.matching_delimiter().byte_range().start;
        let blank_body = replace_with_spaces(&tokens.text[body_range.clone()]);
        let overwritten_length =
            blank_body.find('\n').map_or(STUB_BODY.len(), |line_end| line_end.min(STUB_BODY.len()));
        Some((body_range, STUB_BODY.to_owned() + blank_body.get(overwritten_length..)?))
    });
    source.with_replacements(replacements.collect())
}

/// Whether the function body that opens at the token index `body_start` is a stub.
pub fn is_stub(tokens: &Tokens, body_start: usize) -> bool {
    tokens.cursor_at(body_start).starts_with(&["{", "loop", "{", "}", "}"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn const_function_is_not_stubbable_with_any_qualifiers() {
        let code = "pub const fn a() {} const unsafe extern \"C\" fn b() {} unsafe fn c() {}";
        let tokens = Tokens::new(code, "").unwrap();
        let functions = find_stubbable_functions(&tokens);
        let names = functions.iter().map(|function| tokens.cursor_at(function.name).text());
        assert_eq!(Vec::from_iter(names), ["c"]);
    }
}

//! Asks `syntax::resolve` which `print!`, `println!`, `exit` and `Command` the live code refers to.
//!
//! A large library must not be parsed for this. The item tree is built from a copy of the source in
//! which dead code and the libraries that cannot affect the result are blanked, with the same byte
//! offsets. If the live code has none of these names, no tree is built.

use super::operation::{Operation, OperationKind};
use crate::bundler::prune::PrunedSource;
use crate::syntax::items::Item;
use crate::syntax::resolve::references::Path;
use crate::syntax::resolve::{self, ItemTree};
use crate::syntax::tokens::is_keyword;
use crate::syntax::{Cursor, Tokens};
use anyhow::Result;

/// The items of `std::process` that affect buffering.
const PROCESS_ITEMS: [(&str, OperationKind); 2] =
    [("exit", OperationKind::ProcessExit), ("Command", OperationKind::RawAccess)];

/// Classifies each of `print_calls` as buffered or other output, and finds the references to
/// [`PROCESS_ITEMS`] among `live_tokens`. An import from `process` inside a macro counts as raw
/// access. `snippets` are the modules that define the buffered macros. Returns `None` if the source
/// does not parse.
pub fn resolve_operations(
    pruned: &PrunedSource,
    snippets: &[&Item],
    live_tokens: &[Cursor],
    print_calls: &[Cursor],
) -> Result<Option<Vec<Operation>>> {
    let mut process_tokens: Vec<Cursor> =
        live_tokens.iter().copied().filter(|token| token.text() == "process").collect();
    let candidates = if process_tokens.is_empty() {
        Vec::new()
    } else {
        find_process_item_candidates(live_tokens)
    };
    if candidates.is_empty() {
        process_tokens.clear();
        if print_calls.is_empty() {
            return Ok(Some(Vec::new()));
        }
    }
    let excerpt = build_excerpt(pruned, snippets, &process_tokens);
    let Ok(excerpt_tokens) = Tokens::new(&excerpt, "the bundle") else { return Ok(None) };
    resolve::with_item_tree(&excerpt_tokens, &[], |mut tree| {
        let mut operations = Vec::new();
        for &call in print_calls {
            // Under `cfg` a call can have several definitions, and each of them counts.
            for definition in
                tree.find_macro_definitions(&get_path_ending_at(call), call.byte_range().start)
            {
                let index = definition.map(|offset| pruned.tokens.find_index_at_offset(offset));
                let is_buffered = index.is_some_and(|index| {
                    snippets.iter().any(|snippet| snippet.range.contains(&index))
                });
                let kind = if is_buffered {
                    OperationKind::SnippetPrint
                } else {
                    OperationKind::OtherOutput
                };
                operations.push(Operation { kind, token_index: call.index() });
            }
        }
        for &name in &candidates {
            if let Some(kind) = resolve_process_item(&mut tree, name, &process_tokens) {
                operations.push(Operation { kind, token_index: name.index() });
            }
        }
        // The tree has no imports that are inside macros, so those may provide any of the items.
        for &token in &process_tokens {
            if token.enclosing_use().is_some()
                && (is_in_macro_definition(token) || is_in_macro_call(token))
            {
                operations
                    .push(Operation { kind: OperationKind::RawAccess, token_index: token.index() });
            }
        }
        Some(operations)
    })
}

/// Lists the `live_tokens` that have the name of one of [`PROCESS_ITEMS`], or an alias of such a name.
/// An import of `exit` is not listed, because only a call has an effect.
fn find_process_item_candidates<'a>(live_tokens: &[Cursor<'a>]) -> Vec<Cursor<'a>> {
    let mut names = Vec::from(PROCESS_ITEMS.map(|(name, _)| name));
    for token in live_tokens {
        if token.next().text() == "as" && names.contains(&token.text()) {
            names.push(token.nth_next(2).text());
        }
    }
    let is_candidate = |token: &Cursor| {
        names.contains(&token.text())
            && !matches!(token.previous().text(), "." | "fn")
            && (token.text() == "Command" || token.enclosing_use().is_none())
    };
    live_tokens.iter().copied().filter(is_candidate).collect()
}

/// Returns the operation of the item in [`PROCESS_ITEMS`] that the path ending at `name` may refer to.
///
/// A path in a macro definition is resolved at the call site. It is therefore also tried in the
/// scope of each of `process_tokens`, which include every import from `std::process`.
fn resolve_process_item(
    tree: &mut ItemTree,
    name: Cursor,
    process_tokens: &[Cursor],
) -> Option<OperationKind> {
    let call_sites = if is_in_macro_definition(name) { process_tokens } else { &[] };
    for site in [name].iter().chain(call_sites) {
        for path in tree.expand_imports_at(get_path_ending_at(name), site.byte_range().start) {
            if let [.., module, item] = &path[..]
                && module == "process"
                && let Some(&(_, kind)) = PROCESS_ITEMS.iter().find(|(name, _)| name == item)
            {
                return Some(kind);
            }
        }
    }
    None
}

/// Returns the text of `pruned` with spaces instead of its comments, its dead code, and each library
/// that is not among `snippets` and contains none of `process_tokens`.
fn build_excerpt(pruned: &PrunedSource, snippets: &[&Item], process_tokens: &[Cursor]) -> String {
    let is_irrelevant = |module: &&Item| {
        pruned.get_linked_module(module).is_library
            && snippets.iter().all(|snippet| snippet.range != module.range)
            && process_tokens.iter().all(|token| !module.range.contains(&token.index()))
    };
    let omitted_modules: Vec<&Item> = pruned.modules.iter().filter(is_irrelevant).collect();
    let mut excerpt = String::new();
    for index in pruned.iter_live_indices() {
        if omitted_modules.iter().all(|module| !module.range.contains(&index)) {
            let token = &pruned.tokens.list[index];
            excerpt.push_str(&" ".repeat(token.start - excerpt.len()));
            excerpt.push_str(token.text);
        }
    }
    excerpt
}

/// Returns the path whose last segment is `last`. In a braced import, it has one segment from
/// before the braces.
fn get_path_ending_at(last: Cursor) -> Path {
    let mut segments = vec![last.text()];
    let mut first = last;
    while first.previous().text() == "::" {
        first = first.nth_previous(2);
        if !first.is_ident() || is_keyword(first.text()) {
            segments.push("");
            break;
        }
        segments.push(first.text());
    }
    if segments.len() == 1 && !last.parent_segment().is_empty() && last.enclosing_use().is_some() {
        segments.push(last.parent_segment());
    }
    segments.into_iter().rev().map(str::to_owned).collect()
}

/// Whether `token` is in the body of a `macro_rules!` definition.
fn is_in_macro_definition(token: Cursor) -> bool {
    token.enclosing_groups().any(|open| open.nth_previous(3).text() == "macro_rules")
}

/// Whether `token` is in the arguments of a macro call.
fn is_in_macro_call(token: Cursor) -> bool {
    token.enclosing_groups().any(|open| open.nth_previous(2).as_macro_call().is_some())
}

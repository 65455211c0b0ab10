//! Finds the functions that code for another target may call, so that `stubs` keeps their bodies.
//!
//! Code under `#[cfg(windows)]` is not compiled on Linux, and neither are the functions that only it
//! calls, but the judge may compile both. The search compares names, and over-approximates.

use crate::syntax::cfg::CfgSet;
use crate::syntax::items::{Item, ItemKind};
use crate::syntax::{Cursor, Tokens};
use fnv::FnvHashSet;
use std::ops::Range;

/// Removes from `uncompiled` the functions that code under an undecided target `cfg` may call,
/// directly or through a trait impl or a macro, matching by name. `libraries` are in dependency
/// order. Only the tokens whose index satisfies `is_relevant` are searched.
pub fn exclude_needed_functions(
    tokens: &Tokens,
    cfg_set: &CfgSet,
    libraries: &[&Item],
    is_relevant: &dyn Fn(usize) -> bool,
    uncompiled: &mut Vec<Item>,
) {
    for cfg in tokens.find_sequence(&["cfg"]) {
        if !is_relevant(cfg.index()) || !depends_on_target(tokens, cfg_set, cfg) {
            continue;
        }
        let code = find_conditional_code(tokens, cfg);
        let callable_libraries = list_callable_libraries(tokens, &code, libraries);
        let is_callable = |index: usize| contains_token(&callable_libraries, index);
        let mut candidates: Vec<Item> =
            uncompiled.extract_if(.., |function| is_callable(function.keyword)).collect();
        let mut roots =
            find_implicitly_called_items(tokens, |index| is_relevant(index) && is_callable(index));
        roots.push(code);
        remove_reachable_functions(tokens, roots, &mut candidates);
        uncompiled.append(&mut candidates);
    }
}

/// Whether one of `items` contains the token at `index`.
pub fn contains_token(items: &[&Item], index: usize) -> bool {
    items.iter().any(|item| item.range.contains(&index))
}

/// Whether the `cfg(…)` or `cfg!(…)` at `cfg` tests a target option, and `cfg_set` does not decide it.
fn depends_on_target(tokens: &Tokens, cfg_set: &CfgSet, cfg: Cursor) -> bool {
    let open = cfg.as_macro_call().map_or(cfg.next(), |call| call.arguments);
    open.is_group_start()
        && cfg_set.evaluate_predicate(open.next()).is_none()
        && tokens.iter_range(open.group_contents()).any(|token| may_differ_on_judge(token.text()))
}

/// Whether the `cfg` `option` may have another value on the judge, which is assumed to be x86-64.
fn may_differ_on_judge(option: &str) -> bool {
    match option {
        "unix" | "windows" => true,
        "target_arch" | "target_pointer_width" | "target_endian" => !cfg!(target_arch = "x86_64"),
        _ => option.starts_with("target_"),
    }
}

/// Returns the token range that `cfg` controls: the item that has this attribute or, in a statement
/// or in macro arguments, the enclosing block.
fn find_conditional_code(tokens: &Tokens, cfg: Cursor) -> Range<usize> {
    if cfg.previous().text() == "["
        && let Some(item) = cfg.nth_previous(2).parse_item()
    {
        return item.range;
    }
    let block = cfg.enclosing_groups().find(|open| open.text() == "{");
    block.map_or(0..tokens.list.len(), Cursor::group_contents)
}

/// Lists the `libraries` that the tokens in `code` can call: the library that contains them, and its
/// dependencies. Generic code and macros can receive the types of any library, and so can call all.
fn list_callable_libraries<'a>(
    tokens: &Tokens,
    code: &Range<usize>,
    libraries: &[&'a Item],
) -> Vec<&'a Item> {
    let Some(&owner) = libraries.iter().find(|library| library.range.contains(&code.start)) else {
        return libraries.to_vec();
    };
    let overlaps_generic_item = tokens
        .iter_range(owner.range.clone())
        .filter(|&keyword| starts_generic_item(tokens, keyword))
        .filter_map(|keyword| keyword.parse_item_from_keyword())
        .any(|item| item.range.start < code.end && code.start < item.range.end);
    if overlaps_generic_item {
        return libraries.to_vec();
    }
    let mut callable = vec![owner];
    // A library follows all of its dependencies, so one pass in reverse finds the transitive ones.
    for &library in libraries.iter().rev() {
        let path = ["crate", "::", tokens.cursor_at(library.name).text()];
        if tokens.find_sequence(&path).any(|start| contains_token(&callable, start.index())) {
            callable.push(library);
        }
    }
    callable
}

/// Whether `keyword` starts a trait, a macro definition, or a function or impl with type parameters.
fn starts_generic_item(tokens: &Tokens, keyword: Cursor) -> bool {
    match keyword.text() {
        "trait" | "macro_rules" => true,
        "fn" => {
            let after_name = keyword.nth_next(2);
            after_name.text() != "("
                || tokens
                    .iter_range(after_name.group_contents())
                    .any(|token| token.text() == "impl")
        }
        "impl" => keyword.next().text() == "<",
        _ => false,
    }
}

/// Returns the token ranges of the trait impls and macro definitions, whose functions can be called
/// without being named. Only items whose keyword index satisfies `is_relevant` are included.
fn find_implicitly_called_items(
    tokens: &Tokens,
    is_relevant: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let is_trait_impl = |item: &Item| {
        let header = item.keyword..item.body.unwrap_or(item.keyword);
        tokens.iter_range(header).any(|token| token.text() == "for")
    };
    tokens
        .find_sequence(&["impl"])
        .chain(tokens.find_sequence(&["macro_rules"]))
        .filter(|keyword| is_relevant(keyword.index()))
        .filter_map(|keyword| keyword.parse_item_from_keyword())
        .filter(|item| item.kind == ItemKind::MacroDefinition || is_trait_impl(item))
        .map(|item| item.range)
        .collect()
}

/// Removes from `functions` those that the token ranges in `worklist` contain or name, transitively.
fn remove_reachable_functions(
    tokens: &Tokens,
    mut worklist: Vec<Range<usize>>,
    functions: &mut Vec<Item>,
) {
    while let Some(range) = worklist.pop() {
        let names: FnvHashSet<&str> = tokens.iter_range(range.clone()).map(Cursor::text).collect();
        let reached = functions.extract_if(.., |function| {
            range.contains(&function.keyword)
                || names.contains(tokens.cursor_at(function.name).text())
        });
        worklist.extend(reached.map(|function| function.range));
    }
}

//! Finds which external crates a program refers to.
//!
//! A token search finds the paths that start with a crate's name. Only if there is one is the item
//! tree built, to check whether a local module or an import shadows that name.

use super::collect::with_item_tree;
use super::queries::NameMeaning;
use crate::syntax::tokens::is_keyword;
use crate::syntax::{Cursor, Tokens};

/// Returns those of `crate_names` that `code` uses as external crates. `code` may be several source
/// files concatenated. If it does not parse, the result is empty, and the compiler reports the error.
pub fn find_used_crates(code: &str, mut crate_names: Vec<String>) -> Vec<String> {
    crate_names.retain(|name| code.contains(name));
    if crate_names.is_empty() {
        return crate_names;
    }
    let Ok(tokens) = Tokens::new(code, "") else { return Vec::new() };
    crate_names.retain(|name| {
        let is_alias = tokens.find_sequence(&["extern", "crate", "_", "as", name]).next().is_some();
        !is_alias && tokens.find_sequence(&[name]).any(is_path_root)
    });
    if crate_names.is_empty() {
        return crate_names;
    }
    let used_crates = with_item_tree(&tokens, &[], |mut tree| {
        let mut is_crate = |root: Cursor| {
            let bypasses_scope = matches!(root.previous().text(), "::" | "crate");
            bypasses_scope
                || matches!(
                    tree.resolve_name_at(root.text(), root.byte_range().start),
                    NameMeaning::Dependency
                )
        };
        crate_names.retain(|name| {
            tokens.find_sequence(&[name]).any(|token| is_path_root(token) && is_crate(token))
        });
        crate_names
    });
    used_crates.unwrap_or_default()
}

/// Whether `name` is in a position where it can name a crate: after `extern crate`, or as the first
/// segment of an import or of a qualified path.
fn is_path_root(name: Cursor) -> bool {
    if name.is_preceded_by(&["extern", "crate"]) {
        return true;
    }
    if let Some(declaration) = name.enclosing_use() {
        return !declaration.has_prefix;
    }
    let qualifier = name.nth_previous(2);
    let is_qualified =
        name.previous().text() == "::" && qualifier.is_ident() && !is_keyword(qualifier.text());
    let is_metavariable = name.previous().text() == "$";
    let has_next_segment = name.next().text() == "::" && name.nth_next(2).text() != "<";
    has_next_segment && !is_qualified && !is_metavariable
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uses_num(code: &str) -> bool {
        find_used_crates(code, vec!["num".to_owned()]) == ["num"]
    }

    #[test]
    fn path_root_refers_to_crate() {
        for code in [
            "use num::Integer;",
            "use ::num;",
            "use num::{self, Integer};",
            "use {std::fmt, num::*};",
            "extern crate num;",
            "fn f() { let num = (1, num::pow(2, 3)); }",
            "fn f() { for _ in 0..num::pow(2, 3) {} }",
            "macro_rules! m { () => { num::pow(2, 3) } }",
        ] {
            assert!(uses_num(code), "{code}");
        }
    }

    #[test]
    fn name_outside_path_root_does_not_refer_to_crate() {
        for code in [
            "use std::num::Wrapping;",
            "use std::{fmt, num::NonZero};",
            "fn f(num: u8) { x.num::<u8>(); } // use num::Integer;",
            "macro_rules! m { ($num:ident) => { $num::new() } }",
        ] {
            assert!(!uses_num(code), "{code}");
        }
    }

    #[test]
    fn local_binding_shadows_crate() {
        for code in [
            "use std::{fmt, num}; fn f() { num::Wrapping(1); }",
            "use std::num::{self}; fn f() { num::Wrapping(1); }",
            "mod num {} use num::*;",
            "mod num; use num::*;",
            "fn f() { mod num {} num::g(); }",
            "extern crate core as num; use num::mem;",
        ] {
            assert!(!uses_num(code), "{code}");
        }
    }

    #[test]
    fn binding_in_another_scope_does_not_shadow_crate() {
        for code in [
            "mod a { mod num {} } use num::Integer;",
            "fn f() { use std::num; } fn g() { num::pow(2, 3); }",
        ] {
            assert!(uses_num(code), "{code}");
        }
    }

    #[test]
    fn concatenated_files_may_have_inner_attributes() {
        assert!(uses_num("mod a;\n//! The second file.\n#![allow(unused)]\nuse num::Integer;"));
    }

    #[test]
    fn code_with_syntax_error_uses_no_crate() {
        assert_eq!(["use num::{", "use num::Integer; fn"].map(uses_num), [false, false]);
    }
}

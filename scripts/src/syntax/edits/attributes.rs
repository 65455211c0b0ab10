//! Deletes code that an attribute disables, and simplifies the attributes of a library.

use super::edit::Change;
use super::finder::{Context, EditFinder};
use crate::syntax::cfg::CfgSet;
use crate::syntax::macro_removal::is_removable_from_macro;
use crate::syntax::Cursor;
use std::ops::Range;

impl<'a> EditFinder<'a> {
    /// Whether one of the inner attributes that start at `start` disables the module that contains
    /// them.
    pub fn has_disabling_inner_attribute(&self, start: Cursor) -> bool {
        start.iter_inner_attributes().any(|attribute| self.cfg_set.is_disabled_by(attribute.name))
    }

    /// Handles the attribute at the `#` token `start`, outside macros: deletes the node that it
    /// disables or, in a library, simplifies the attribute. Returns the next token to visit.
    pub fn visit_attribute(&mut self, start: Cursor<'a>) -> Cursor<'a> {
        if has_disabling_attribute(self.cfg_set, start)
            && let Some(end) = start.find_node_end()
        {
            self.delete_node(start.index()..end.index());
            return end;
        }
        let bracket = start.next().skip_optional("!");
        if self.cfg_set.scope.is_library() && bracket.text() == "[" {
            return self.visit_library_attribute(start, bracket);
        }
        bracket
    }

    /// Expands a library's true `cfg_attr`, and deletes a true `cfg`, a false `cfg_attr`, a lint
    /// level other than `allow`, a `doc` or a snippet attribute. `start` is its `#` and `bracket`
    /// its `[`. Returns the token after the attribute, or `bracket` if it is kept.
    fn visit_library_attribute(&mut self, start: Cursor<'a>, bracket: Cursor<'a>) -> Cursor<'a> {
        let name = bracket.next();
        let end = bracket.next_sibling();
        let predicate_value = self.cfg_set.evaluate_predicate(name.nth_next(2));
        match (name.text(), predicate_value) {
            ("cfg_attr", Some(true)) => {
                let expansion = expand_cfg_attr(start.text_until(name), name.next());
                self.add_edit(start.byte_range_until(end), Change::Replace(expansion));
            }
            ("cfg", Some(true))
            | ("cfg_attr", Some(false))
            | ("snippet" | "cargo_snippet", _)
            // A library's lint levels must not fail the bundle, and `doc` may include another file.
            | ("deny" | "forbid" | "warn" | "expect" | "doc", _) => self.delete_attribute(start, end),
            _ => return bracket,
        }
        end
    }

    /// Deletes the item at the `#` token `start` in a macro definition if an attribute disables it.
    /// If the macro needs the item, only the contents of its body are deleted, or nothing if it
    /// needs those too. Returns the next token to visit.
    pub fn visit_attribute_in_macro(&mut self, start: Cursor<'a>, context: Context) -> Cursor<'a> {
        let is_disabled = if self.uses_own_options(context) {
            has_disabling_attribute(self.cfg_set, start)
        } else {
            // The default set decides only the predicates that are false in every calling crate.
            has_disabling_attribute(&CfgSet::default(), start)
        };
        if !is_disabled {
            return start.next();
        }
        let Some(item) = start.parse_item() else { return start.next() };
        let is_removable = |indices: &Range<usize>| is_removable_from_macro(self.tokens, indices);
        // After any other token, such as the `*` of `$(#[$meta])*`, the item may have earlier
        // attributes.
        let is_item_start = matches!(start.previous().text(), "{" | "}" | ";" | "(");
        let body_contents = item.body.map(|body| start.move_to(body).group_contents());
        if is_item_start && is_removable(&item.range) {
            self.delete_node(item.range.clone());
        } else if let Some(contents) = body_contents
            && !contents.is_empty()
            && is_removable(&contents)
        {
            self.delete_node(contents);
        } else {
            return start.next();
        }
        start.move_to(item.range.end)
    }
}

/// Whether one of the outer attributes that start at `start` disables its node under `cfg_set`.
fn has_disabling_attribute(cfg_set: &CfgSet, start: Cursor) -> bool {
    start.iter_attributes().any(|attribute| cfg_set.is_disabled_by(attribute.name))
}

/// Formats each attribute in the `arguments` of a true `cfg_attr` as a separate attribute, omitting
/// `path`, `deny`, `forbid` and `doc`. `prefix` is `#[` or `#![`.
fn expand_cfg_attr(prefix: &str, arguments: Cursor) -> String {
    let mut expansion = String::new();
    for attribute in arguments.split_at_commas().skip(1) {
        if !matches!(attribute.text(), "path" | "deny" | "forbid" | "doc") {
            let text = attribute.text_until(attribute.skip_past(",")).trim_end_matches(',');
            expansion += &format!("{prefix}{text}] ");
        }
    }
    expansion
}

//! Replaces each enabled option in a `cfg` predicate with `all()`, which is always true.
//!
//! The judge's rustc is run without Cargo, so no feature or build-script option is set there.

use super::edit::Change;
use super::finder::{Context, EditFinder};
use crate::syntax::Cursor;

impl<'a> EditFinder<'a> {
    /// Returns the start of the predicate that `token` introduces: the first argument of `cfg`,
    /// `cfg!` or `cfg_attr`, or `token` itself if it is an enabled option that a macro may forward.
    pub fn find_predicate(&self, token: Cursor<'a>, context: Context) -> Option<Cursor<'a>> {
        if matches!(token.text(), "cfg" | "cfg_attr") {
            if token.next().text() == "(" {
                return Some(token.nth_next(2));
            }
            if let Some(call) = token.as_macro_call() {
                return Some(call.arguments.next());
            }
        }
        (context.is_in_macro() && self.is_forwarded_option(token)).then_some(token)
    }

    /// Whether `token`, inside a macro, starts an enabled option that the macro may pass to `cfg`,
    /// as in `select!(feature = "wide", …)`.
    fn is_forwarded_option(&self, token: Cursor) -> bool {
        if self.cfg_set.enabled.is_empty() || !token.is_ident() {
            return false;
        }
        let Some(end) = self.cfg_set.match_enabled_option(token) else { return false };
        let Some(group) = token.enclosing_group() else { return false };
        let previous = token.previous();
        if token.text() == "feature" {
            let is_assignment = matches!(previous.text(), "let" | "mut" | ".");
            let is_format_argument =
                group.iter_group().any(|argument| argument.text().contains("{feature"));
            return !is_assignment && !is_format_argument;
        }
        // Any other name could be a variable, so it must be an entire element of an argument list.
        let is_in_argument_list = matches!(group.previous().text(), "!" | "all" | "any" | "not");
        let starts_element = previous == group || previous.text() == ",";
        let ends_element = end.is_group_end() || matches!(end.text(), "," | ";" | "=>");
        is_in_argument_list && starts_element && ends_element
    }

    /// Records the replacement of each enabled option in `predicate` with `all()`.
    /// Rejects `feature = $name` if any feature is enabled, because its value is unknown.
    pub fn replace_enabled_options(&mut self, predicate: Cursor) {
        if predicate.next().text() == "(" {
            for operand in predicate.next().split_at_commas() {
                self.replace_enabled_options(operand);
            }
        } else if let Some(end) = self.cfg_set.match_enabled_option(predicate) {
            self.add_edit(predicate.byte_range_until(end), Change::Replace("all()".to_owned()));
        } else if predicate.starts_with(&["feature", "=", "$"]) {
            let end = predicate.nth_next(4);
            let is_in_matcher = end.text() == ":";
            let has_features =
                self.cfg_set.enabled.iter().any(|option| option.starts_with("feature="));
            if !is_in_matcher && has_features {
                let reason = "a feature name in a macro variable cannot be bundled; pass the entire `feature = \"…\"`";
                self.reject_tokens(predicate.index()..end.index(), reason);
            }
        }
    }
}

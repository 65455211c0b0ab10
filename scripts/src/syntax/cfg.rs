//! Evaluates the `cfg` predicates that Cargo would have decided.
//!
//! Evaluation is three-valued: `None` means that a predicate depends on the judge's rustc, as
//! `unix` does, so the code that it guards must stay in the bundle.

use super::{Cursor, Tokens};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

/// The configuration options of one crate whose values are known.
#[derive(Default)]
pub struct CfgSet {
    /// The options that Cargo or a build script sets, formatted as `feature="std"` or
    /// `has_total_cmp`.
    pub enabled: BTreeSet<String>,
    /// The names of options that are unset, in addition to those that `scope` implies.
    pub disabled: BTreeSet<String>,
    pub scope: CfgScope,
    /// The directory that contains all snippets. Only [`CfgScope::Snippet`] uses it.
    pub snippet_directory: PathBuf,
}

/// The kind of crate being evaluated, which decides the options that are unset unless enabled.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CfgScope {
    /// The user's solution. Only `test` and `doctest` are unset, so that it stays as written.
    #[default]
    Solution,
    /// A snippet that is copied as one file. Only `test` and `doctest` are unset.
    Snippet,
    /// A path dependency. `doc` and features are unset too.
    OwnLibrary,
    /// A registry or git dependency. Every option that rustc does not set by itself is unset.
    OtherLibrary,
}

impl CfgScope {
    /// Whether the crate is a dependency, not a solution or a snippet.
    pub fn is_library(self) -> bool {
        matches!(self, Self::OwnLibrary | Self::OtherLibrary)
    }

    /// Whether the option called `name` is known to be unset unless it is explicitly enabled.
    fn is_unset_by_default(self, name: &str) -> bool {
        match self {
            Self::Solution | Self::Snippet => matches!(name, "test" | "doctest"),
            Self::OwnLibrary => matches!(name, "test" | "doctest" | "doc" | "feature"),
            Self::OtherLibrary => {
                !name.starts_with("target_")
                    && !matches!(name, "unix" | "windows" | "debug_assertions" | "panic" | "true")
            }
        }
    }
}

impl CfgSet {
    /// Evaluates the `cfg` predicate that starts at `predicate`, including `not`, `all` and `any`.
    /// Returns `None` if it depends on an option that this set does not decide, or on a
    /// metavariable.
    pub fn evaluate_predicate(&self, predicate: Cursor) -> Option<bool> {
        let operands = predicate.next();
        if operands.text() != "(" {
            return self.evaluate_option(predicate);
        }
        let values: Vec<Option<bool>> =
            operands.split_at_commas().map(|operand| self.evaluate_predicate(operand)).collect();
        // One operand with this value decides the result, even if others are unknown.
        let deciding_value = match predicate.text() {
            "not" => return values.first()?.map(|value| !value),
            "all" => false,
            "any" => true,
            _ => return None,
        };
        if values.contains(&Some(deciding_value)) {
            Some(deciding_value)
        } else if values.contains(&None) {
            None
        } else {
            Some(!deciding_value)
        }
    }

    /// Evaluates the single option, `name` or `name = "value"`, that starts at `option`. Returns
    /// `None` if it is neither enabled nor known to be unset.
    fn evaluate_option(&self, option: Cursor) -> Option<bool> {
        if self.match_enabled_option(option).is_some() {
            return Some(true);
        }
        let has_metavariable = !option.is_ident() || option.nth_next(2).text() == "$";
        let is_unset = !has_metavariable && self.scope.is_unset_by_default(option.text());
        (is_unset || self.disabled.contains(option.text())).then_some(false)
    }

    /// If the option that starts at `option` is enabled, returns the token after it.
    pub fn match_enabled_option<'a>(&self, option: Cursor<'a>) -> Option<Cursor<'a>> {
        if option.next().text() != "=" {
            return self.enabled.contains(option.text()).then(|| option.next());
        }
        let key_and_value = format!("{}={}", option.text(), option.nth_next(2).text());
        self.enabled.contains(&key_and_value).then(|| option.nth_next(3))
    }

    /// Whether the attribute whose first token is `attribute_name` is `test`, or a `cfg` that is
    /// false.
    pub fn is_disabled_by(&self, attribute_name: Cursor) -> bool {
        attribute_name.starts_with(&["test", "]"])
            || attribute_name.starts_with(&["cfg", "("])
                && self.evaluate_predicate(attribute_name.nth_next(2)) == Some(false)
    }

    /// Returns the ranges of token indices that a false `#[cfg(…)]` or `if cfg!(…)` disables.
    pub fn find_disabled_ranges(&self, tokens: &Tokens) -> Vec<Range<usize>> {
        tokens.find_sequence(&["cfg"]).filter_map(|name| self.find_disabled_range(name)).collect()
    }

    /// Returns the token indices that the attribute or macro at the token `cfg` disables, if it is
    /// false.
    fn find_disabled_range(&self, cfg: Cursor) -> Option<Range<usize>> {
        if cfg.is_preceded_by(&["#", "["]) && self.is_disabled_by(cfg) {
            let end = cfg.nth_previous(2).find_node_end();
            let end = end.unwrap_or_else(|| cfg.previous().skip_statement());
            return Some(cfg.index()..end.index());
        }
        let arguments = cfg.as_macro_call()?.arguments;
        let block = arguments.next_sibling();
        let is_disabled = cfg.is_preceded_by(&["if"])
            && block.text() == "{"
            && self.evaluate_predicate(arguments.next()) == Some(false);
        is_disabled.then(|| block.index()..block.next_sibling().index())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn predicate_is_unknown_only_if_an_unknown_option_decides_it() {
        let enabled = BTreeSet::from(["feature=\"on\"".to_owned()]);
        let cfg_set = CfgSet { enabled, scope: CfgScope::OwnLibrary, ..CfgSet::default() };
        for (predicate, expected) in [
            ("feature = \"on\"", Some(true)),
            ("feature = \"off\"", Some(false)),
            ("feature = $name", None),
            ("not(test)", Some(true)),
            ("all(unix, test)", Some(false)),
            ("any(unix, test)", None),
            ("all()", Some(true)),
        ] {
            let tokens = Tokens::new(predicate, "").unwrap();
            assert_eq!(cfg_set.evaluate_predicate(tokens.cursor_at(0)), expected, "{predicate}");
        }
    }
}

//! An index of the `macro_rules!` definitions of one crate.

use crate::syntax::items::Item;
use crate::syntax::{Cursor, Tokens};
use std::collections::HashSet;

/// The macro definitions in one crate's tokens.
pub struct MacroDefinitions<'a> {
    pub tokens: &'a Tokens<'a>,
    /// In source order, so that they can be searched by the index of their body.
    definitions: Vec<MacroDefinition<'a>>,
}

/// One `macro_rules!` definition whose name is not a metavariable.
pub struct MacroDefinition<'a> {
    pub name: &'a str,
    pub item: Item,
    /// Whether it has `#[macro_export]`, with or without arguments.
    pub is_exported: bool,
}

impl<'a> MacroDefinitions<'a> {
    /// Finds the definitions in `tokens`, including those inside functions and other macros.
    pub fn from_tokens(tokens: &'a Tokens<'a>) -> Self {
        let definitions = tokens
            .find_sequence(&["macro_rules", "!"])
            .filter_map(Cursor::parse_item_from_keyword)
            .filter(|item| tokens.cursor_at(item.name).is_ident())
            .map(|item| MacroDefinition {
                name: tokens.get_item_name(&item),
                is_exported: tokens.has_attribute(&item, "macro_export"),
                item,
            })
            .collect();
        Self { tokens, definitions }
    }

    /// Returns the definitions in source order.
    pub fn iter(&self) -> impl Iterator<Item = &MacroDefinition<'a>> {
        self.definitions.iter()
    }

    /// Returns the names of all the macros.
    pub fn collect_names(&self) -> HashSet<String> {
        self.iter().map(|definition| definition.name.to_owned()).collect()
    }

    /// Returns the names of the exported macros, in source order.
    pub fn list_exported_names(&self) -> Vec<String> {
        let exported = self.iter().filter(|definition| definition.is_exported);
        exported.map(|definition| definition.name.to_owned()).collect()
    }

    /// Whether `token` is inside the body of any definition.
    pub fn is_in_definition(&self, token: Cursor) -> bool {
        self.iter_enclosing(token).next().is_some()
    }

    /// Returns the name of the innermost exported macro whose body contains `token`.
    pub fn find_enclosing_export(&self, token: Cursor) -> Option<&'a str> {
        let definition = self.iter_enclosing(token).find(|definition| definition.is_exported)?;
        Some(definition.name)
    }

    /// Whether the bare macro name at `call` is late-bound: it is inside an exported macro, and so
    /// resolves where that macro is called. `#[macro_export(local_inner_macros)]` prevents this.
    pub fn is_late_bound(&self, call: Cursor) -> bool {
        self.iter_enclosing(call).any(|definition| {
            let mut attributes = self.tokens.iter_item_attributes(&definition.item);
            attributes.any(|attribute| attribute.name.starts_with(&["macro_export", "]"]))
        })
    }

    /// Returns each of `macro_names` that has a late-bound call in this crate.
    pub fn find_late_bound_calls(&self, macro_names: &HashSet<String>) -> Vec<String> {
        let has_late_bound_call = |name: &str| {
            self.tokens
                .find_sequence(&[name])
                .any(|call| is_bare_call(call) && self.is_late_bound(call))
        };
        macro_names.iter().filter(|name| has_late_bound_call(name)).cloned().collect()
    }

    /// Returns the definitions whose bodies contain `token`, innermost first.
    fn iter_enclosing(&self, token: Cursor) -> impl Iterator<Item = &MacroDefinition<'a>> {
        token.enclosing_groups().filter_map(|open| {
            let body = Some(open.index());
            let index =
                self.definitions.binary_search_by_key(&body, |definition| definition.item.body);
            Some(&self.definitions[index.ok()?])
        })
    }
}

/// Whether `name` starts a macro call that has no path and is not a metavariable.
pub fn is_bare_call(name: Cursor) -> bool {
    name.as_macro_call().is_some() && !matches!(name.previous().text(), "::" | "$")
}

//! Orders the parts of a bundle: first the user's code unchanged, then the live library code.
//!
//! A `macro_rules!` macro is in scope only after its definition. The snippet macros that the user's
//! code calls therefore stay at the position of the snippet's `mod` declaration.

use super::printer::{Layout, Printer};
use super::pruned_source::PrunedSource;
use crate::syntax::items::{Item, ItemKind};
use crate::syntax::{expand_to_lines, Cursor, MappedSource};
use std::collections::HashSet;
use std::ops::Range;

impl PrunedSource<'_> {
    /// Returns the text of the bundle: the user's code unchanged, then the live code of each
    /// snippet and library after its attribution, formatted in `layout`. Snippet code whose
    /// position affects macro scope stays in place.
    pub fn print_source(&self, layout: Layout) -> MappedSource {
        let source = &self.linked.source;
        let mut printer = Printer::new(self, layout);
        let mut copied_end = 0;
        for module in &self.modules {
            let byte_range = self.get_byte_range_with_docs(module.range.clone());
            let byte_range = expand_to_lines(&source.text, byte_range, true);
            printer.output.push_range(source, copied_end..byte_range.start.max(copied_end));
            copied_end = byte_range.end;
            for token_range in self.list_immovable_ranges(module) {
                if token_range == module.range {
                    printer.output.push_generated(&self.get_linked_module(module).attribution);
                }
                printer.print_tokens(token_range.clone());
                printer.skipped_ranges.insert(token_range);
            }
        }
        printer.output.push_range(source, copied_end..source.text.len());
        printer.output.end_line();
        for module in &self.modules {
            if !printer.skipped_ranges.starts_at(module.range.start) {
                printer
                    .output
                    .push_generated(&format!("\n{}", self.get_linked_module(module).attribution));
                printer.print_tokens(module.range.clone());
            }
        }
        printer.output
    }

    /// Lists the token ranges of the snippet `module` that cannot move to the end of the bundle: all
    /// of it if it calls one of the user's macros, and otherwise the macros that the user's code needs.
    fn list_immovable_ranges(&self, module: &Item) -> Vec<Range<usize>> {
        let tokens = &self.tokens;
        if self.dead_ranges.starts_at(module.range.start)
            || self.get_linked_module(module).is_library
        {
            return Vec::new();
        }
        let user_macro_names: HashSet<&str> = tokens
            .find_sequence(&["macro_rules", "!"])
            .filter(|&keyword| self.is_user_code(keyword))
            .map(|keyword| keyword.nth_next(2).text())
            .collect();
        let mut calls = tokens.iter_range(module.range.clone()).filter_map(Cursor::as_macro_call);
        if calls.any(|call| user_macro_names.contains(call.name.text())) {
            return vec![module.range.clone()];
        }

        let is_exported = |definition: &Item| tokens.has_attribute(definition, "macro_export");
        let get_name = |definition: &Item| tokens.cursor_at(definition.name).text();
        let has_user_modules =
            tokens.find_sequence(&["mod"]).any(|keyword| self.is_user_code(keyword));
        let mut definitions = self.list_escaping_macros(module);
        // An exported macro is in scope anywhere in the root module, unless another macro shadows it.
        definitions.retain(|definition| {
            !is_exported(definition)
                || has_user_modules
                || user_macro_names.contains(get_name(definition))
        });
        // A macro that only the snippet's own functions call can move with them.
        let is_immovable_code = |token: Cursor| {
            self.is_user_code(token)
                || definitions.iter().any(|other| other.range.contains(&token.index()))
        };
        let is_needed = |definition: &&Item| {
            is_exported(definition)
                || tokens.find_sequence(&[get_name(definition)]).any(|name| {
                    !definition.range.contains(&name.index()) && is_immovable_code(name)
                })
        };
        definitions.iter().filter(is_needed).map(|definition| definition.range.clone()).collect()
    }

    /// Whether `token` is outside every library and snippet module.
    fn is_user_code(&self, token: Cursor) -> bool {
        self.modules.iter().all(|module| !module.range.contains(&token.index()))
    }

    /// Lists the live macro definitions that `#[macro_use]` keeps in scope after the end of `module`.
    fn list_escaping_macros(&self, module: &Item) -> Vec<Item> {
        let Some(body_start) =
            module.body.filter(|_| self.tokens.has_attribute(module, "macro_use"))
        else {
            return Vec::new();
        };
        let mut definitions = Vec::new();
        for item in self.tokens.parse_items(body_start + 1) {
            match item.kind {
                _ if self.dead_ranges.starts_at(item.range.start) => {}
                ItemKind::Module => definitions.extend(self.list_escaping_macros(&item)),
                ItemKind::MacroDefinition => definitions.push(item),
                _ => {}
            }
        }
        definitions
    }
}

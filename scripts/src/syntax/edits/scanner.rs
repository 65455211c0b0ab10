//! Traverses a file's tokens and dispatches on each construct that may need an edit.
//!
//! Each `visit_*` method takes the first token of a construct and returns the token at which the
//! traversal continues.

use super::edit::{Change, Edit, ModuleFile};
use super::finder::{Context, EditFinder};
use super::modules::{is_file_module, ModuleDirectories, PathAttribute, SNIPPET_REEXPORT_PREFIX};
use crate::syntax::cfg::{CfgScope, CfgSet};
use crate::syntax::cursor::MacroCall;
use crate::syntax::lexer::get_shebang_length;
use crate::syntax::{Cursor, Tokens};

/// Returns the edits that the `tokens` of `file` need in a bundle: removing disabled code and a
/// shebang, inlining modules and included files, and rejecting unsupported code. Returns `None` if
/// a `#![cfg(…)]` disables the entire file.
pub fn find_edits(tokens: &Tokens, file: &ModuleFile, cfg_set: &CfgSet) -> Option<Vec<Edit>> {
    let mut finder = EditFinder { tokens, cfg_set, local_macros: Vec::new(), edits: Vec::new() };
    let start = tokens.cursor_at(0);
    if finder.has_disabling_inner_attribute(start) {
        return None;
    }
    if let Some(length) = get_shebang_length(tokens.text) {
        finder.delete_bytes(0..length);
    }
    finder.scan_group(start, &ModuleDirectories::from_file(file), Context::Module);
    Some(finder.edits)
}

impl<'a> EditFinder<'a> {
    /// Records the edits for the tokens from `start` to the end of its group, including nested
    /// groups. Unless the group is a module, the macros that it defines then go out of scope.
    fn scan_group(&mut self, start: Cursor<'a>, directories: &ModuleDirectories, context: Context) {
        let outer_macro_count = self.local_macros.len();
        let mut cursor = start;
        while !cursor.is_group_end() {
            cursor = self.visit_token(cursor, directories, context);
        }
        if context != Context::Module {
            self.local_macros.truncate(outer_macro_count);
        }
    }

    /// Records the edits for the construct that starts at `token`, and returns the next token to
    /// visit.
    fn visit_token(
        &mut self,
        token: Cursor<'a>,
        directories: &ModuleDirectories,
        context: Context,
    ) -> Cursor<'a> {
        let scope = self.cfg_set.scope;
        if let Some(predicate) = self.find_predicate(token, context) {
            if self.uses_own_options(context) {
                self.replace_enabled_options(predicate);
            }
            return token.next();
        }
        match token.text() {
            "#" if !context.is_in_macro() => self.visit_attribute(token),
            "#" if context.is_in_macro_definition() && scope.is_library() => {
                self.visit_attribute_in_macro(token, context)
            }
            "mod" => self.visit_module(token, directories, context),
            "macro_rules" if token.nth_next(3).is_group_start() => {
                self.visit_macro_definition(token, directories, context)
            }
            "pub" if scope == CfgScope::Snippet && token.starts_with(&SNIPPET_REEXPORT_PREFIX) => {
                self.visit_snippet_reexport(token)
            }
            // cargo-snippet generates editor snippets from attributes. A bundle needs neither them
            // nor the crate.
            "use" if scope.is_library() && token.next().text() == "cargo_snippet" => {
                let end = token.skip_past(";");
                self.delete_node(token.index()..end.index());
                end
            }
            _ if token.is_group_start() => {
                self.scan_group(token.next(), directories, context.max(Context::Block));
                token.next_sibling()
            }
            _ => match token.as_macro_call() {
                Some(call) => self.visit_macro_call(call, directories, context),
                None => token.next(),
            },
        }
    }

    /// Records the name of the `macro_rules!` definition at `keyword` and scans its rules. Returns
    /// the token after it.
    fn visit_macro_definition(
        &mut self,
        keyword: Cursor<'a>,
        directories: &ModuleDirectories,
        context: Context,
    ) -> Cursor<'a> {
        let name = keyword.nth_next(2);
        if context == Context::Module {
            self.add_edit(name.byte_range(), Change::DefineMacro(name.text().to_owned()));
        } else {
            self.local_macros.push(name.text());
        }
        let is_exported = keyword
            .parse_item_from_keyword()
            .is_some_and(|item| self.tokens.has_attribute(&item, "macro_export"));
        let body_context =
            if is_exported { Context::ExportedMacroDefinition } else { Context::MacroDefinition };
        let body = name.next();
        self.scan_group(body.next(), directories, body_context);
        body.next_sibling()
    }

    /// Records the edit for `call` if it is a built-in macro that needs one, or else scans its
    /// arguments, except those of `stringify!`. Returns the token after the call.
    fn visit_macro_call(
        &mut self,
        call: MacroCall<'a>,
        directories: &ModuleDirectories,
        context: Context,
    ) -> Cursor<'a> {
        if let Some(edit) = self.find_builtin_macro_edit(call, context) {
            self.edits.push(edit);
        } else if call.name.text() != "stringify" {
            let arguments_context = context.max(Context::MacroArguments);
            self.scan_group(call.arguments.next(), directories, arguments_context);
        }
        call.arguments.next_sibling()
    }

    /// Inlines the file of the module at `keyword`, deletes it if an inner attribute disables it,
    /// or scans its body. Rejects a `mod name;` in a macro definition, and a conditional `path`
    /// attribute. Returns the next token to visit.
    fn visit_module(
        &mut self,
        keyword: Cursor<'a>,
        directories: &ModuleDirectories,
        context: Context,
    ) -> Cursor<'a> {
        let Some(module) = keyword.parse_item_from_keyword() else { return keyword.next() };
        let end = keyword.move_to(module.range.end);
        let is_file = is_file_module(self.tokens, &module);
        if is_file && context.is_in_macro_definition() {
            let reason = "a `mod NAME;` inside a macro cannot be bundled; declare it outside";
            self.reject_tokens(module.range, reason);
            return end;
        }
        let explicit_path = match self.extract_path_attribute(&module) {
            PathAttribute::Absent => None,
            PathAttribute::Known(path) => Some(directories.path_attribute_base.join(path)),
            PathAttribute::Conditional => {
                let reason = "`cfg_attr` with a path cannot be bundled; write one `#[cfg] #[path] mod` for each case";
                self.reject_tokens(module.range, reason);
                return end;
            }
        };
        if is_file {
            self.add_file_module(&module, explicit_path, directories, context);
            return end;
        }
        let Some(body) = module.body else { return keyword.next() };
        let first_token = keyword.move_to(body).next();
        if !context.is_in_macro() && self.has_disabling_inner_attribute(first_token) {
            self.delete_node(module.range);
        } else {
            let name = self.tokens.get_item_name(&module);
            let inner_directories = directories.enter_inline_module(name, explicit_path);
            self.scan_group(first_token, &inner_directories, context);
        }
        end
    }
}

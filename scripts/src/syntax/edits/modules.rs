//! Finds the files of module declarations, following rustc's rules for directories and `#[path]`.

use super::edit::{Change, ModuleDeclaration, ModuleFile};
use super::finder::{Context, EditFinder};
use crate::syntax::items::Item;
use crate::syntax::{Cursor, Tokens};
use std::path::PathBuf;

/// The tokens that start a snippet's list of other snippets to inline into its copy,
/// `pub use crate::{a, b};`.
pub const SNIPPET_REEXPORT_PREFIX: [&str; 5] = ["pub", "use", "crate", "::", "{"];

/// The directories in which the `mod` declarations of one module are resolved.
pub struct ModuleDirectories {
    /// The directory that a `#[path]` attribute is relative to.
    pub path_attribute_base: PathBuf,
    /// The directory that contains the files of submodules without `#[path]`.
    submodules: PathBuf,
}

impl ModuleDirectories {
    /// Returns the directories for the top level of `file`.
    pub fn from_file(file: &ModuleFile) -> Self {
        Self {
            path_attribute_base: file.path.with_file_name(""),
            submodules: file.submodule_directory.clone(),
        }
    }

    /// Returns the directories inside the inline module `name`, whose `#[path]` resolves to
    /// `explicit_path`.
    pub fn enter_inline_module(&self, name: &str, explicit_path: Option<PathBuf>) -> Self {
        let directory =
            explicit_path.unwrap_or_else(|| self.submodules.join(name.trim_start_matches("r#")));
        Self { path_attribute_base: directory.clone(), submodules: directory }
    }
}

/// The `path` attribute of a module.
pub enum PathAttribute {
    Absent,
    Known(String),
    /// It is inside a `cfg_attr` whose predicate the bundler does not decide.
    Conditional,
}

/// Whether `module` has the form `mod name;` or `mod $name;`.
pub fn is_file_module(tokens: &Tokens, module: &Item) -> bool {
    let terminator = tokens.cursor_at(module.keyword).next().skip_optional("$").next();
    terminator.text() == ";"
}

impl<'a> EditFinder<'a> {
    /// Returns the `path` attribute that applies to `module`, and records the deletion of a plain
    /// `#[path]`. A `path` inside `cfg_attr` is `Conditional` unless the crate is a library and the
    /// predicate is decided.
    pub fn extract_path_attribute(&mut self, module: &Item) -> PathAttribute {
        let mut path = None;
        for attribute in self.tokens.iter_item_attributes(module) {
            if attribute.name.text() == "path" {
                path = attribute.name.nth_next(2).as_string_literal();
                self.delete_attribute(attribute.start, attribute.end);
            } else if attribute.name.text() == "cfg_attr" {
                let arguments = attribute.name.next();
                let Some(key) = arguments.split_at_commas().find(|key| key.text() == "path") else {
                    continue;
                };
                // Only in a library is a decided `cfg_attr` expanded and its `path` deleted.
                if !self.cfg_set.scope.is_library() {
                    return PathAttribute::Conditional;
                }
                match self.cfg_set.evaluate_predicate(arguments.next()) {
                    Some(true) => path = key.nth_next(2).as_string_literal(),
                    Some(false) => {}
                    None => return PathAttribute::Conditional,
                }
            }
        }
        path.map_or(PathAttribute::Absent, PathAttribute::Known)
    }

    /// Records the edit that inlines the file of `module`, which is at `explicit_path` or else in
    /// `directories`.
    pub fn add_file_module(
        &mut self,
        module: &Item,
        explicit_path: Option<PathBuf>,
        directories: &ModuleDirectories,
        context: Context,
    ) {
        let name = self.tokens.get_item_name(module).trim_start_matches("r#");
        let candidates = match explicit_path {
            Some(path) => vec![ModuleFile::from_root_path(path)],
            None => ModuleFile::list_candidates(&directories.submodules, name),
        };
        let declaration = ModuleDeclaration {
            name: name.to_owned(),
            candidates,
            range: self.get_node_range(module.range.clone()),
            is_conditional: self.tokens.has_attribute(module, "cfg")
                || context == Context::MacroArguments,
        };
        let semicolon = self.tokens.cursor_at(module.range.end).previous();
        self.add_edit(semicolon.byte_range(), Change::InlineModule(declaration));
    }

    /// Rewrites the `pub use crate::{a, b};` at `start` to `pub mod a {…} pub mod b {…}`. Returns
    /// the token after it.
    pub fn visit_snippet_reexport(&mut self, start: Cursor<'a>) -> Cursor<'a> {
        let end = start.skip_past(";");
        let statement = start.byte_range_until(end);
        let brace = start.nth_next(SNIPPET_REEXPORT_PREFIX.len() - 1);
        let mut consumed = statement.start;
        let mut separator = "";
        for name in brace.split_at_commas() {
            let name_range = name.byte_range();
            let keywords = format!("{separator}pub mod ");
            self.add_edit(consumed..name_range.start, Change::Replace(keywords));
            let declaration = ModuleDeclaration {
                name: name.text().to_owned(),
                candidates: ModuleFile::list_candidates(
                    &self.cfg_set.snippet_directory,
                    name.text(),
                ),
                range: statement.clone(),
                is_conditional: false,
            };
            self.add_edit(name_range.end..name_range.end, Change::InlineModule(declaration));
            consumed = name_range.end;
            separator = "\n\n";
        }
        self.delete_bytes(consumed..statement.end);
        end
    }
}

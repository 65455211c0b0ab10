//! Rewrites the paths of one crate for its location in the bundle.
//!
//! In the library `algo`, which depends on `base` and on the judge-supplied `rand`:
//!
//! | source | result | method |
//! | --- | --- | --- |
//! | `#![no_std]` | deleted | `delete_crate_attributes` |
//! | `crate::one()`, `pub(crate)` | `crate::algo::one()`, `pub(in crate::algo)` | `rewrite_crate_keyword` |
//! | `extern crate base as low;` | `use crate::base as low;` | `rewrite_extern_crate` |
//! | `base::ONE`, `use base;` | `crate::base::ONE`, `use crate::base as base;` | `qualify_reference` |
//! | `rand::random()` | unchanged | `resolves_unchanged` |
//! | `export!(base);` | preceded by an import of `base` | `insert_import_before_call` |
//!
//! The first two rows and the last apply only to libraries.

use super::crate_references::{find_crate_references, CrateReference, ReferenceKind};
use super::macro_definitions::MacroDefinitions;
use crate::syntax::items::Item;
use crate::syntax::{expand_to_lines, Cursor, Replacement, Tokens};
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// Where the bundle finds a crate.
#[derive(Clone)]
pub enum CrateLocation {
    /// In the top-level module with this name.
    Module(String),
    /// Outside the bundle, as the judge's crate with this name.
    External(String),
}

impl CrateLocation {
    /// Formats the path that names the crate from any module of the bundle.
    fn format_path(&self) -> String {
        match self {
            Self::Module(name) => format!("crate::{name}"),
            Self::External(name) => format!("::{name}"),
        }
    }
}

/// The dependencies that a crate uses, by the names that Cargo gives them.
#[derive(Default)]
pub struct DependencyUsage {
    /// The dependencies that its code refers to.
    pub referenced: HashSet<String>,
    /// The dependencies that it declares with `#[macro_use] extern crate`.
    pub with_macro_use: HashSet<String>,
}

/// The result of rewriting one crate's paths.
#[derive(Default)]
pub struct RewrittenPaths {
    pub replacements: Vec<Replacement>,
    pub usage: DependencyUsage,
}

/// A crate in the extern prelude, whose name can start a path in any module.
#[derive(Clone)]
struct PreludeEntry<'a> {
    /// The dependency's name, which `extern crate … as` does not change. `None` for `self` and the
    /// standard library.
    dependency: Option<&'a str>,
    location: CrateLocation,
}

/// Finds the replacements of paths for one crate.
pub struct PathRewriter<'a> {
    tokens: &'a Tokens<'a>,
    /// The crate's module in the bundle, or `None` for the solution.
    module: Option<&'a str>,
    definitions: &'a MacroDefinitions<'a>,
    /// The crates that it can refer to, by the names that its code uses.
    extern_prelude: BTreeMap<&'a str, PreludeEntry<'a>>,
    output: RewrittenPaths,
}

impl<'a> PathRewriter<'a> {
    /// Creates a rewriter, with no dependencies, for the `tokens` of the library `module` or, with
    /// `None`, of the solution.
    pub fn new(
        tokens: &'a Tokens<'a>,
        module: Option<&'a str>,
        definitions: &'a MacroDefinitions<'a>,
    ) -> Self {
        Self {
            tokens,
            module,
            definitions,
            extern_prelude: BTreeMap::new(),
            output: RewrittenPaths::default(),
        }
    }

    /// Declares that the crate has a dependency called `name`, which is at `location` in the
    /// bundle.
    pub fn add_dependency(&mut self, name: &'a str, location: CrateLocation) {
        self.extern_prelude.insert(name, PreludeEntry { dependency: Some(name), location });
    }

    /// Returns the replacements of the crate's `extern crate` items and paths into dependencies,
    /// and the dependencies that it uses. In a library they also rewrite `crate` and delete most
    /// crate attributes.
    ///
    /// `solution_items` are the names of the solution's top-level items. `is_type_path` returns
    /// whether a path into a dependency names a module or a type, or `None` if that is unknown.
    pub fn rewrite_paths(
        mut self,
        solution_items: &HashSet<String>,
        is_type_path: impl Fn(&[String]) -> Option<bool>,
    ) -> Result<RewrittenPaths> {
        let tokens = self.tokens;
        for keyword in tokens.find_sequence(&["extern", "crate"]) {
            self.rewrite_extern_crate(keyword);
        }
        if let Some(module) = self.module {
            self.delete_crate_attributes();
            for keyword in tokens.find_sequence(&["crate"]) {
                self.rewrite_crate_keyword(keyword, module, solution_items);
            }
        }
        let crate_names: Vec<&str> = self.extern_prelude.keys().copied().collect();
        for reference in find_crate_references(tokens, &crate_names, is_type_path)? {
            self.rewrite_reference(reference);
        }
        Ok(self.output)
    }

    /// Records the replacement of the byte `range` with `text`.
    fn replace_bytes(&mut self, range: Range<usize>, text: String) {
        self.output.replacements.push((range, text));
    }

    /// Deletes the library's inner attributes, most of which are invalid in a module, except `cfg`
    /// and `allow`.
    fn delete_crate_attributes(&mut self) {
        let tokens = self.tokens;
        for attribute in tokens.cursor_at(0).iter_inner_attributes() {
            if !matches!(attribute.name.text(), "cfg" | "allow") {
                let range = attribute.start.byte_range_until(attribute.end);
                self.replace_bytes(expand_to_lines(tokens.text, range, false), String::new());
            }
        }
    }

    /// Rewrites the `extern crate` item at `keyword`, and records its dependency and its alias.
    fn rewrite_extern_crate(&mut self, keyword: Cursor<'a>) {
        let Some(item) = keyword.parse_item_from_keyword() else { return };
        let name = keyword.nth_next(2);
        let Some(entry) = self.resolve_extern_crate(name.text()) else { return };
        if let Some(dependency) = entry.dependency {
            self.output.usage.referenced.insert(dependency.to_owned());
            if self.tokens.has_attribute(&item, "macro_use") {
                self.output.usage.with_macro_use.insert(dependency.to_owned());
            }
        }
        let alias = if name.next().text() == "as" { name.nth_next(2).text() } else { name.text() };
        self.replace_extern_crate_item(&item, alias, &entry.location);
        // Only an item at the crate root adds its alias to the extern prelude.
        if keyword.enclosing_module().is_none() && !matches!(alias, "_" | "std" | "core") {
            self.extern_prelude.insert(alias, entry);
        }
    }

    /// Returns the crate that `extern crate name` declares, or `None` if the item needs no change.
    fn resolve_extern_crate(&self, name: &str) -> Option<PreludeEntry<'a>> {
        if let Some(entry) = self.extern_prelude.get(name) {
            return Some(entry.clone());
        }
        let module = self.module?;
        let location = match name {
            "self" => CrateLocation::Module(module.to_owned()),
            // `std` re-exports the contents of the other two.
            "std" | "core" | "alloc" => CrateLocation::External("std".to_owned()),
            _ => return None,
        };
        Some(PreludeEntry { dependency: None, location })
    }

    /// Replaces the `extern crate` `item` with a `use` that binds `alias` to the crate at
    /// `location`, without `#[macro_use]`. In the solution, a judge-supplied crate keeps its
    /// `extern crate`, and the item is deleted if the library's module already binds `alias`.
    fn replace_extern_crate_item(&mut self, item: &Item, alias: &str, location: &CrateLocation) {
        let tokens = self.tokens;
        let keyword = tokens.cursor_at(item.keyword);
        let end = tokens.cursor_at(item.range.end);
        let is_solution = self.module.is_none();
        let is_at_root = keyword.enclosing_module().is_none();
        match location {
            CrateLocation::External(name) if is_solution => {
                let renaming = if name == alias { String::new() } else { format!(" as {alias}") };
                self.replace_bytes(
                    keyword.nth_next(2).byte_range_until(end),
                    format!("{name}{renaming};"),
                );
            }
            // The library's module already binds this name.
            CrateLocation::Module(name) if is_solution && is_at_root && name == alias => {
                let start = tokens.cursor_at(item.range.start).doc_start();
                let range = start..end.previous().byte_range().end;
                self.replace_bytes(expand_to_lines(tokens.text, range, true), String::new());
            }
            // Unlike `extern crate`, a `use` can name a module.
            _ => {
                let mut attributes = tokens.iter_item_attributes(item);
                if let Some(attribute) =
                    attributes.find(|attribute| attribute.name.text() == "macro_use")
                {
                    let range = attribute.start.byte_range_until(attribute.end);
                    self.replace_bytes(range, "#[allow(unused)]".to_owned());
                }
                let import = format!("use {} as {alias};", location.format_path());
                self.replace_bytes(keyword.byte_range_until(end), import);
            }
        }
    }

    /// Replaces the `crate` at `keyword` with the path of the library's `module`, if it means this
    /// crate.
    fn rewrite_crate_keyword(
        &mut self,
        keyword: Cursor,
        module: &str,
        solution_items: &HashSet<String>,
    ) {
        if keyword.previous().text() == "extern" || self.is_calling_crate(keyword, solution_items) {
            return;
        }
        let is_visibility = keyword.is_preceded_by(&["pub", "("]) && keyword.next().text() == ")";
        let prefix = if is_visibility { "in " } else { "" };
        self.replace_bytes(keyword.byte_range(), format!("{prefix}crate::{module}"));
    }

    /// Whether the `crate` at `keyword` means the crate that calls the exported macro around it.
    ///
    /// Without a `$` it always does. But if only the library defines the item that it names, then
    /// only the library can be the caller, and it is treated as `$crate`.
    fn is_calling_crate(&self, keyword: Cursor, solution_items: &HashSet<String>) -> bool {
        const DECLARATION_KEYWORDS: [&str; 9] =
            ["mod", "fn", "struct", "enum", "const", "static", "trait", "type", "as"];
        if keyword.previous().text() == "$"
            || self.definitions.find_enclosing_export(keyword).is_none()
        {
            return false;
        }
        let item_name = keyword.nth_next(2).text();
        if keyword.next().text() != "::" || solution_items.contains(item_name) {
            return true;
        }
        let is_library_item = DECLARATION_KEYWORDS.iter().any(|declaration| {
            self.tokens.find_sequence(&[declaration, item_name]).next().is_some()
        });
        !is_library_item
    }

    /// Makes `reference` resolve to its crate in the bundle, and records that the dependency is
    /// used. A macro argument gets an import before the call in a library, and is ignored in the
    /// solution.
    fn rewrite_reference(&mut self, reference: CrateReference) {
        let PreludeEntry { dependency, location } =
            self.extern_prelude[reference.name.text()].clone();
        if let ReferenceKind::MacroArgument { call_start } = reference.kind {
            if self.module.is_none() {
                return;
            }
            self.insert_import_before_call(call_start, reference.name, &location);
        } else if !self.resolves_unchanged(reference, &location) {
            self.qualify_reference(reference, &location);
        }
        self.output.usage.referenced.extend(dependency.map(str::to_owned));
    }

    /// Whether `reference` already resolves to the crate at `location` in the bundle.
    fn resolves_unchanged(&self, reference: CrateReference, location: &CrateLocation) -> bool {
        let name = reference.name;
        match location {
            CrateLocation::External(crate_name) => crate_name == name.text(),
            // A library's module is in scope only at the solution's top level, and a macro may
            // expand elsewhere.
            CrateLocation::Module(module_name) => {
                module_name == name.text()
                    && self.module.is_none()
                    && reference.kind == ReferenceKind::RelativePath
                    && name.enclosing_module().is_none()
                    && !self.definitions.is_in_definition(name)
            }
        }
    }

    /// Replaces the crate name at `reference` with the path of `location`, preserving the name that
    /// a `use` of it binds.
    fn qualify_reference(&mut self, reference: CrateReference, location: &CrateLocation) {
        let name = reference.name;
        let start =
            if reference.kind == ReferenceKind::AbsolutePath { name.previous() } else { name };
        let mut path = location.format_path();
        if !matches!(name.next().text(), "::" | "as") {
            path += &format!(" as {}", name.text());
        }
        self.replace_bytes(start.byte_range_until(name.next()), path);
        if name.next().starts_with(&["::", "{"]) {
            for element in name.nth_next(2).split_at_commas() {
                if element.text() == "self" && element.next().text() != "as" {
                    self.replace_bytes(element.byte_range(), format!("self as {}", name.text()));
                }
            }
        }
    }

    /// Imports the crate at `location` as `name` before the macro call at `call_start`, which takes
    /// an identifier and not a path. The import is a glob, so the macro may bind the same name.
    fn insert_import_before_call(
        &mut self,
        call_start: Cursor,
        name: Cursor,
        location: &CrateLocation,
    ) {
        let Some(item) = call_start.parse_item_from_keyword() else { return };
        let offset = self.tokens.cursor_at(item.range.start).doc_start();
        // The token index makes the module's name unique.
        let module = format!("crate_{}", name.index());
        let import = format!("pub use {} as {};", location.format_path(), name.text());
        self.replace_bytes(
            offset..offset,
            format!("mod {module} {{ {import} }} pub use self::{module}::*; "),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::MappedSource;

    /// Rewrites `source` as the crate `module`, which depends on `base` and on the judge-supplied
    /// `rand`.
    fn rewrite_source(source: &str, module: Option<&str>) -> String {
        let tokens = Tokens::new(source, "").unwrap();
        let definitions = MacroDefinitions::from_tokens(&tokens);
        let mut rewriter = PathRewriter::new(&tokens, module, &definitions);
        rewriter.add_dependency("base", CrateLocation::Module("base".to_owned()));
        rewriter.add_dependency("rand", CrateLocation::External("rand".to_owned()));
        let output = rewriter.rewrite_paths(&HashSet::new(), |_| None).unwrap();
        MappedSource::from_file_text(source.to_owned(), "")
            .with_replacements(output.replacements)
            .text
    }

    #[test]
    fn library_paths_are_qualified() {
        for (source, expected) in [
            ("#![no_std]\npub(crate) use crate::a;", "pub(in crate::algo) use crate::algo::a;"),
            ("extern crate base as low;", "use crate::base as low;"),
            ("use base::{self, a}; use rand::b;", "use crate::base::{self as base, a}; use rand::b;"),
            ("export!(base);", "mod crate_3 { pub use crate::base as base; } pub use self::crate_3::*; export!(base);"),
        ] {
            assert_eq!(rewrite_source(source, Some("algo")), expected);
        }
    }

    #[test]
    fn local_module_shadows_dependency() {
        let source = "mod base { pub fn a() {} } fn f() { base::a() }";
        assert_eq!(rewrite_source(source, Some("algo")), source);
    }

    #[test]
    fn solution_paths_change_only_inside_modules() {
        assert_eq!(
            rewrite_source("use base::a; mod m { use base::b; }", None),
            "use base::a; mod m { use crate::base::b; }"
        );
    }
}

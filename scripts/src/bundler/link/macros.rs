//! Rewrites the macro names of one crate, so that each resolves in the bundle as it did in the
//! crate.
//!
//! Three things change when a library becomes a module after the solution:
//!
//! 1. Its exported macros are defined at the root of the bundle, where they would conflict with the
//!    solution's imports of them. Each is renamed to `MODULE_NAME_macro` and re-exported from the
//!    module under its original name, and bare uses of it get the module's path.
//! 2. `#[macro_use] extern crate` no longer imports anything, so calls of the imported macros get a path.
//! 3. The library is in the textual scope of the solution's macros. If the solution defines
//!    `println!`, the library's calls become `::std::println!`. A late-bound call, one inside an
//!    exported macro, must still reach the solution's macro when the solution is the caller. It is
//!    left unchanged, and each library shadows the name with a macro that forwards to the right one.

use super::macro_definitions::{is_bare_call, MacroDefinitions};
use crate::syntax::items::Item;
use crate::syntax::{resolve, Cursor, Replacement, Tokens};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The macros of the standard library that solutions redefine.
const STD_MACROS: [&str; 20] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// Finds the replacements of macro names for one crate.
pub struct MacroRewriter<'a> {
    tokens: &'a Tokens<'a>,
    definitions: &'a MacroDefinitions<'a>,
    /// The crate's module in the bundle, or `None` for the solution.
    module: Option<&'a str>,
    /// Maps each macro that the crate imports with `#[macro_use]` to the module of that macro's
    /// library.
    imported: &'a HashMap<String, String>,
    /// The names of the macros that the solution defines.
    solution_macros: &'a HashSet<String>,
    /// The names of the macros that this crate defines.
    defined: HashSet<String>,
    /// The names that this crate defines only as exported macros. A name that also has a private
    /// definition may mean either, so it is left to textual scoping.
    exported: HashSet<&'a str>,
}

impl<'a> MacroRewriter<'a> {
    /// Creates a rewriter for the crate that has these macro `definitions`. The fields document the
    /// other parameters.
    pub fn new(
        definitions: &'a MacroDefinitions<'a>,
        module: Option<&'a str>,
        imported: &'a HashMap<String, String>,
        solution_macros: &'a HashSet<String>,
    ) -> Self {
        let mut exported: HashSet<&str> =
            definitions.iter().map(|definition| definition.name).collect();
        for private in definitions.iter().filter(|definition| !definition.is_exported) {
            exported.remove(private.name);
        }
        let defined = definitions.collect_names();
        Self {
            tokens: definitions.tokens,
            definitions,
            module,
            imported,
            solution_macros,
            defined,
            exported,
        }
    }

    /// Returns the replacements that qualify the crate's bare macro names. In a library they also
    /// rename its exported macros, and insert a forwarding macro for each of `late_bound_macros`,
    /// the solution's macros that an exported macro of any library may call.
    pub fn find_replacements(&self, late_bound_macros: &BTreeSet<String>) -> Vec<Replacement> {
        let mut replacements = self.qualify_bare_names();
        if let Some(module) = self.module {
            for name in late_bound_macros {
                replacements.push(self.insert_forwarding_macro(name, module));
            }
            replacements.extend(self.rename_exported_macros(module));
        }
        replacements
    }

    /// Returns a replacement that adds a path to each macro call or import that needs one.
    fn qualify_bare_names(&self) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        for name in self.tokens.iter().filter(|token| token.is_ident()) {
            let qualifier = if is_bare_call(name) {
                self.find_call_qualifier(name)
            } else {
                self.find_import_qualifier(name)
            };
            if let Some(qualifier) = qualifier {
                replacements.push((name.byte_range(), format!("{qualifier}::{}", name.text())));
            }
        }
        replacements
    }

    /// Returns the path to put before the bare macro name at `call`, or `None` if it resolves
    /// correctly without one.
    fn find_call_qualifier(&self, call: Cursor) -> Option<String> {
        let name = call.text();
        let is_shadowed_by_solution = self.module.is_some() && self.solution_macros.contains(name);
        if is_shadowed_by_solution && self.definitions.is_late_bound(call) {
            return None;
        }
        if let Some(library_module) = self.imported.get(name)
            && !self.defined.contains(name)
        {
            return Some(format!("crate::{library_module}"));
        }
        if let Some(module) = self.module
            && self.exported.contains(name)
        {
            return Some(format!("crate::{module}"));
        }
        if is_shadowed_by_solution
            && !self.imported.contains_key(name)
            && self.definitions.find_enclosing_export(call).is_none()
        {
            return self.find_unshadowing_qualifier(call).map(str::to_owned);
        }
        None
    }

    /// Returns the library's module path if `name` is a `use` of one of its exported macros by its
    /// bare name.
    fn find_import_qualifier(&self, name: Cursor) -> Option<String> {
        let module = self.module?;
        let is_bare_import = self.exported.contains(name.text())
            && name.next().text() != "::"
            && name.enclosing_use().is_some_and(|declaration| !declaration.has_prefix);
        is_bare_import.then(|| format!("crate::{module}"))
    }

    /// Returns the path with which a library's `call` bypasses the solution's macro of the same
    /// name. Returns `None` if the library's own definition already shadows the solution's.
    fn find_unshadowing_qualifier(&self, call: Cursor) -> Option<&'static str> {
        let name = call.text();
        let is_imported_into_module = self.tokens.find_sequence(&[name]).any(|occurrence| {
            occurrence.find_use_root().is_some_and(|root| !matches!(root, "std" | "core" | "alloc"))
                && occurrence.enclosing_module() == call.enclosing_module()
        });
        if is_imported_into_module {
            Some("self")
        } else if self.defined.contains(name) {
            None
        } else {
            Some(get_default_qualifier(name))
        }
    }

    /// Returns the insertion, at the start of the library `module`, of a macro `name` that forwards
    /// to the macro that the library means by that name. It shadows the solution's macro in
    /// late-bound calls.
    fn insert_forwarding_macro(&self, name: &str, module: &str) -> Replacement {
        let qualifier = if self.exported.contains(name) {
            format!("$crate::{module}")
        } else if let Some(library_module) = self.imported.get(name) {
            format!("$crate::{library_module}")
        } else {
            get_default_qualifier(name).to_owned()
        };
        let rule = format!("($($all:tt)*) => {{ {qualifier}::{name}! {{ $($all)* }} }}");
        let offset = self.tokens.cursor_at(0).skip_inner_attributes().doc_start();
        (offset..offset, format!("macro_rules! {name} {{ {rule} }}\n"))
    }

    /// Returns the replacements that give each exported macro a unique name, and re-export it from
    /// the end of `module` under its original name. They also delete `local_inner_macros`.
    fn rename_exported_macros(&self, module: &str) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        let mut reexports = String::new();
        for definition in self.definitions.iter().filter(|definition| definition.is_exported) {
            let name = definition.name;
            let unique_name = format!("{module}_{}_macro", name.trim_start_matches("r#"));
            let conditions = format_cfg_attributes(self.tokens, &definition.item);
            reexports += &format!("{conditions}pub use crate::{unique_name} as {name};\n");
            replacements
                .push((self.tokens.cursor_at(definition.item.name).byte_range(), unique_name));
            replacements.extend(delete_export_arguments(self.tokens, &definition.item));
        }
        let end = self.tokens.text.len();
        replacements.push((end..end, reexports));
        replacements
    }
}

/// Returns each of the `macro_names` of `dependency` that the crate with these `tokens` re-exports.
pub fn find_reexported_macros(
    tokens: &Tokens,
    dependency: &str,
    macro_names: &[String],
) -> Result<Vec<String>> {
    let is_in_pub_use = |token: Cursor| {
        token
            .enclosing_use()
            .is_some_and(|declaration| declaration.keyword.is_preceded_by(&["pub"]))
    };
    // This check avoids building the item tree for most crates.
    if macro_names.is_empty() || !tokens.find_sequence(&[dependency, "::"]).any(is_in_pub_use) {
        return Ok(Vec::new());
    }
    resolve::with_item_tree(tokens, &[], |tree| {
        macro_names.iter().filter(|name| tree.reexports_macro(dependency, name)).cloned().collect()
    })
}

/// Returns the path of the macro `name` in a library that does not define it: `::std`, or else
/// `self` for an import.
fn get_default_qualifier(name: &str) -> &'static str {
    if STD_MACROS.contains(&name) {
        "::std"
    } else {
        "self"
    }
}

/// Returns the deletion of the arguments of `#[macro_export(local_inner_macros)]` on `definition`,
/// if it has them. They would resolve its inner calls at the root of the bundle, and those calls
/// get paths instead.
fn delete_export_arguments(tokens: &Tokens, definition: &Item) -> Option<Replacement> {
    let mut attributes = tokens.iter_item_attributes(definition);
    let attribute =
        attributes.find(|attribute| attribute.name.starts_with(&["macro_export", "("]))?;
    let arguments = attribute.name.next();
    Some((arguments.byte_range_until(arguments.next_sibling()), String::new()))
}

/// Formats the `cfg` attributes of the modules around `item` and then its own, each followed by a
/// space.
fn format_cfg_attributes(tokens: &Tokens, item: &Item) -> String {
    let module_body = tokens.cursor_at(item.range.start).enclosing_module();
    let module = module_body.and_then(|body| body.nth_previous(2).parse_item_from_keyword());
    let mut text = module.map(|module| format_cfg_attributes(tokens, &module)).unwrap_or_default();
    for attribute in tokens.iter_item_attributes(item) {
        if attribute.name.text() == "cfg" {
            text += attribute.start.text_until(attribute.end);
            text.push(' ');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::MappedSource;

    /// Rewrites `source` as the library `algo`, which imports `base::imported!`, for a solution
    /// that defines `println!`.
    fn rewrite_library(source: &str) -> String {
        let tokens = Tokens::new(source, "").unwrap();
        let definitions = MacroDefinitions::from_tokens(&tokens);
        let imported = HashMap::from([("imported".to_owned(), "base".to_owned())]);
        let solution_macros = HashSet::from(["println".to_owned()]);
        let late_bound = definitions.find_late_bound_calls(&solution_macros).into_iter().collect();
        let rewriter = MacroRewriter::new(&definitions, Some("algo"), &imported, &solution_macros);
        let source = MappedSource::from_file_text(source.to_owned(), "");
        source.with_replacements(rewriter.find_replacements(&late_bound)).text
    }

    #[test]
    fn imported_and_shadowed_calls_get_paths() {
        assert_eq!(
            rewrite_library("imported!(); println!(); vec![];"),
            "crate::base::imported!(); ::std::println!(); vec![];"
        );
    }

    #[test]
    fn exported_macro_is_renamed_and_reexported_under_its_cfg() {
        assert_eq!(
            rewrite_library(
                "#[cfg(unix)] #[macro_export(local_inner_macros)] macro_rules! m {} m!();\n"
            ),
            "#[cfg(unix)] #[macro_export] macro_rules! algo_m_macro {} crate::algo::m!();\n\
             #[cfg(unix)] pub use crate::algo_m_macro as m;\n"
        );
    }

    #[test]
    fn late_bound_call_stays_bare_and_gets_a_forwarding_macro() {
        assert_eq!(
            rewrite_library("#[macro_export] macro_rules! m { () => { println!() } }\n"),
            "macro_rules! println { ($($all:tt)*) => { ::std::println! { $($all)* } } }\n\
             #[macro_export] macro_rules! algo_m_macro { () => { println!() } }\n\
             pub use crate::algo_m_macro as m;\n"
        );
    }
}

//! The result of linking: the combined text, and what later steps need to know about its crates.

use crate::syntax::items::{Item, ItemKind};
use crate::syntax::module_inliner::UNSUPPORTED_MARKER;
use crate::syntax::{MappedSource, Tokens};
use crate::util::error::fail;
use anyhow::Result;
use std::collections::HashMap;
use toml_edit::Table;

/// A problem and its libraries as one text.
#[derive(Clone, Default)]
pub struct LinkedSource {
    pub source: MappedSource,
    /// The top-level modules that are not the problem's own code, by name.
    pub modules: HashMap<String, LinkedModule>,
    /// The judge-supplied crates that the text uses, as a manifest's dependency table.
    pub supplied_crates: Table,
    pub edition_mismatches: Vec<EditionMismatch>,
    /// Whether the bodies of functions that are never compiled have been replaced with stubs.
    pub has_stubs: bool,
}

/// A crate whose edition differs from the bundle's.
#[derive(Clone)]
pub struct EditionMismatch {
    /// The package name.
    pub name: String,
    /// The crate's own edition.
    pub edition: String,
    /// Whether the crate is on a local path, not from a registry or git.
    pub is_local: bool,
    /// The name of its module in the bundle, or `None` for the problem itself.
    pub module: Option<String>,
}

/// A top-level module that contains a library or the copy of a snippet.
#[derive(Clone)]
pub struct LinkedModule {
    /// The comment line that precedes the module, with its newline.
    pub attribution: String,
    pub is_library: bool,
    /// Whether it is a snippet that is distributed with the tool.
    pub is_built_in: bool,
}

impl LinkedSource {
    /// Returns the items in `tokens` that are among [`Self::modules`]. `tokens` may be a pruned
    /// version of the text.
    pub fn find_module_items(&self, tokens: &Tokens) -> Vec<Item> {
        let mut items = tokens.parse_items(0);
        items.retain(|item| {
            item.kind == ItemKind::Module && self.modules.contains_key(tokens.get_item_name(item))
        });
        items
    }

    /// Returns the entire text, with each module's attribution comment inserted before it.
    pub fn to_unpruned_source(&self) -> Result<MappedSource> {
        let tokens = Tokens::new(&self.source.text, "the bundle")?;
        let mut insertions = Vec::new();
        for item in self.find_module_items(&tokens) {
            let offset = tokens.cursor_at(item.range.start).doc_start();
            let module = &self.modules[tokens.get_item_name(&item)];
            insertions.push((offset..offset, module.attribution.clone()));
        }
        Ok(self.source.with_replacements(insertions))
    }
}

/// Fails with the message of the first `compile_error!` in `source` that marks code that cannot be
/// bundled.
pub fn reject_unsupported_code(source: &MappedSource) -> Result<()> {
    let tokens = Tokens::new(&source.text, "the bundle")?;
    for name in tokens.find_sequence(&["compile_error", "!"]) {
        if let Some(argument) = name.nth_next(3).as_string_literal()
            && let Some(message) = argument.strip_prefix(UNSUPPORTED_MARKER)
        {
            fail!("{message}");
        }
    }
    Ok(())
}

#[cfg(test)]
impl LinkedSource {
    /// Creates a linked source from `text`, in which the top-level modules named in `libraries` are
    /// libraries.
    pub fn from_test_text(text: &str, libraries: &[&str]) -> Self {
        let mut modules = HashMap::new();
        for &name in libraries {
            let attribution = format!("// {name}\n");
            let module = LinkedModule { attribution, is_library: true, is_built_in: false };
            modules.insert(name.to_owned(), module);
        }
        let source = MappedSource::from_file_text(text.to_owned(), "main.rs");
        Self { source, modules, ..Self::default() }
    }
}

//! A linked source together with the result of reachability analysis: which of its tokens are dead.

use super::reachability;
use crate::bundler::link::{LinkedModule, LinkedSource};
use crate::syntax::items::Item;
use crate::syntax::{resolve, MappedSource, Tokens};
use anyhow::Result;
use std::ops::Range;

/// How much library code is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum PruneLevel {
    /// Only reachable code.
    Reachable,
    /// Reachable code, and every impl outside the built-in snippets.
    KeepImpls,
    KeepAll,
}

/// A linked source whose dead code has been identified.
pub struct PrunedSource<'a> {
    pub linked: &'a LinkedSource,
    pub tokens: Tokens<'a>,
    /// The top-level modules that are snippets or libraries, in source order.
    pub modules: Vec<Item>,
    pub(super) dead_ranges: TokenRanges,
}

impl<'a> PrunedSource<'a> {
    /// Finds the code in the libraries and snippets of `linked` that is dead at `level`. If the
    /// source does not parse, nothing is dead, and the compiler is left to report the error.
    pub fn new(linked: &'a LinkedSource, level: PruneLevel) -> Result<Self> {
        let mut pruned = Self::with_no_dead_code(linked)?;
        let prunable_ranges = pruned.list_module_ranges(|_| true);
        pruned.mark_dead_code(&prunable_ranges, level)?;
        Ok(pruned)
    }

    /// Finds all code in `linked` that `main` cannot reach at `level`, including the user's own.
    /// The result is for analysing the program's behaviour, and not for submission.
    pub fn from_main(linked: &'a LinkedSource, level: PruneLevel) -> Result<Self> {
        let mut pruned = Self::with_no_dead_code(linked)?;
        let mut prunable_ranges = pruned.list_module_ranges(|_| true);
        prunable_ranges.push(0..linked.source.text.len());
        pruned.mark_dead_code(&prunable_ranges, level)?;
        Ok(pruned)
    }

    /// Tokenizes `linked`, with every token live.
    fn with_no_dead_code(linked: &'a LinkedSource) -> Result<Self> {
        let tokens = Tokens::new(&linked.source.text, "the bundle")?;
        let modules = linked.find_module_items(&tokens);
        let dead_ranges = TokenRanges { ends: vec![0; tokens.list.len()] };
        Ok(Self { linked, tokens, modules, dead_ranges })
    }

    /// Runs reachability analysis, and records the code in the bytes of `prunable_ranges` that is dead.
    fn mark_dead_code(
        &mut self,
        prunable_ranges: &[Range<usize>],
        level: PruneLevel,
    ) -> Result<()> {
        if level == PruneLevel::KeepAll || prunable_ranges.is_empty() {
            return Ok(());
        }
        let snippet_ranges = self.list_module_ranges(|module| module.is_built_in);
        let keep_impls_ranges =
            self.list_module_ranges(|module| level == PruneLevel::KeepImpls && !module.is_built_in);
        let dead_byte_ranges = resolve::with_item_tree(&self.tokens, prunable_ranges, |tree| {
            reachability::find_dead_ranges(tree, &snippet_ranges, &keep_impls_ranges)
        })?;
        for byte_range in dead_byte_ranges {
            let start = self.tokens.cursor_at(self.tokens.find_index_at_offset(byte_range.start));
            let end = self.tokens.cursor_at(self.tokens.find_index_at_offset(byte_range.end));
            // A name in a `use` is removed with its comma, and a macro rule with its semicolon.
            let has_separator = end.text() == "," || end.text() == ";" && start.is_group_start();
            self.dead_ranges.insert(start.index()..end.index() + usize::from(has_separator));
        }
        Ok(())
    }

    /// Returns the name of `module`, which is one of [`Self::modules`].
    pub fn get_module_name(&self, module: &Item) -> &'a str {
        self.tokens.list[module.name].text
    }

    /// Returns the linker's description of `module`, which is one of [`Self::modules`].
    pub fn get_linked_module(&self, module: &Item) -> &'a LinkedModule {
        &self.linked.modules[self.get_module_name(module)]
    }

    /// Returns the bytes of the tokens in `token_range`, including the doc comments before them.
    pub(super) fn get_byte_range_with_docs(&self, token_range: Range<usize>) -> Range<usize> {
        self.tokens.list[token_range.start].doc_start..self.tokens.get_byte_range(token_range).end
    }

    /// Lists the byte range of each library or snippet module that satisfies `predicate`.
    fn list_module_ranges(&self, predicate: impl Fn(&LinkedModule) -> bool) -> Vec<Range<usize>> {
        let modules =
            self.modules.iter().filter(|module| predicate(self.get_linked_module(module)));
        modules.map(|module| self.get_byte_range_with_docs(module.range.clone())).collect()
    }

    /// Returns the index of each live token, in source order.
    pub fn iter_live_indices(&self) -> impl Iterator<Item = usize> {
        let mut dead_end = 0;
        (0..self.tokens.list.len()).filter(move |&index| {
            dead_end = dead_end.max(self.dead_ranges.ends[index]);
            index >= dead_end
        })
    }

    /// Whether function-body stubbing has run, or any module other than a built-in snippet has dead
    /// code.
    pub fn has_pruned_library(&self) -> bool {
        let libraries =
            self.modules.iter().filter(|module| !self.get_linked_module(module).is_built_in);
        let mut indices = libraries.flat_map(|library| library.range.clone());
        self.linked.has_stubs || indices.any(|index| self.dead_ranges.starts_at(index))
    }

    /// Returns the source with dead code replaced by spaces, so live code keeps its line and column.
    pub fn blank_dead_code(&self) -> MappedSource {
        let replacements = (0..self.tokens.list.len()).filter_map(|start| {
            let byte_range = self.get_byte_range_with_docs(start..self.dead_ranges.get_end(start)?);
            let blank_text = replace_with_spaces(&self.tokens.text[byte_range.clone()]);
            Some((byte_range, blank_text))
        });
        self.linked.source.with_replacements(replacements.collect())
    }
}

/// Replaces every character of `text` except newlines with a space.
pub(super) fn replace_with_spaces(text: &str) -> String {
    text.replace(|character| character != '\n', " ")
}

/// A set of token ranges, with constant-time lookup by their first token. Ranges may be nested.
#[derive(Clone)]
pub(super) struct TokenRanges {
    /// For each token, the end of the range that starts at it, or 0.
    ends: Vec<usize>,
}

impl TokenRanges {
    /// Adds `range`, replacing any range with the same start.
    pub fn insert(&mut self, range: Range<usize>) {
        self.ends[range.start] = range.end;
    }

    /// Returns the end of the range that starts at the token index `start`, if there is one.
    pub fn get_end(&self, start: usize) -> Option<usize> {
        self.ends.get(start).copied().filter(|&end| end > 0)
    }

    /// Whether a range starts at the token `index`.
    pub fn starts_at(&self, index: usize) -> bool {
        self.get_end(index).is_some()
    }
}

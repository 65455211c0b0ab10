//! Resolves the path of a macro call to its definitions, and expands the call with each of them.

use super::item_tree::{ItemTree, NodeId, NodeKind, ScopeId};
use super::macro_rules;
use super::paths::Namespace;
use proc_macro2::TokenStream;

/// The possible expansions of one macro call.
#[derive(Default)]
pub struct Expansion {
    /// The modules and imports that the macro's path goes through.
    pub imports: Vec<NodeId>,
    /// Each rule that may match, with its output. Empty for a macro of another crate.
    pub rules: Vec<(NodeId, TokenStream)>,
    /// Whether a rule matched. If none did, `rules` has every rule with its raw transcriber.
    pub is_exact: bool,
}

impl ItemTree<'_> {
    /// Expands the call `path!(arguments)` in `scope` with each definition that `path` may name.
    /// The byte `offset` selects the textual scope. If no rule matches, the result has the raw
    /// transcriber of every rule.
    pub fn expand_macro(
        &self,
        scope: ScopeId,
        offset: usize,
        path: &[String],
        arguments: &TokenStream,
    ) -> Expansion {
        let mut imports = Vec::new();
        let mut matched_rules = Vec::new();
        let mut all_rules = Vec::new();
        for resolution in self.resolve_path(scope, offset, path, Namespace::Macro) {
            imports.extend(resolution.via);
            let Some(definition) = resolution.item else { continue };
            let NodeKind::Macro(rules) = &self.nodes[definition].kind else { continue };
            let first_rule = definition + 1;
            for (index, code) in macro_rules::expand_call(rules, arguments, &self.token_budget) {
                matched_rules.push((first_rule + index, code));
            }
            for (index, rule) in rules.iter().enumerate() {
                all_rules.push((first_rule + index, rule.raw_transcriber.clone()));
            }
        }
        let is_exact = !matched_rules.is_empty();
        Expansion { imports, rules: if is_exact { matched_rules } else { all_rules }, is_exact }
    }
}

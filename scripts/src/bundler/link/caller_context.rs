//! Handles what an exported macro takes from the calling crate: its features, and `crate::` without
//! a `$`.
//!
//! A bundle has one copy of each macro, which is bound to the solution's features and items. A
//! call from a library, which would have expanded differently, is replaced with a `compile_error!`.

use super::macro_definitions::MacroDefinitions;
use crate::syntax::cursor::MacroCall;
use crate::syntax::items::ItemKind;
use crate::syntax::module_inliner::UNSUPPORTED_MARKER;
use crate::syntax::{MappedSource, Replacement, Tokens};
use proc_macro2::Literal;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The solution's features and items, and the exported macros that depend on them.
pub struct CallerContext {
    /// The solution's enabled features, formatted as `feature="local"`.
    solution_features: BTreeSet<String>,
    /// The names of the items that the solution defines at its top level.
    pub solution_items: HashSet<String>,
    /// What each exported macro linked so far takes from its caller, by macro name.
    bindings: HashMap<String, Vec<CallerBinding>>,
}

/// Something in an exported macro whose meaning depends on the calling crate.
enum CallerBinding {
    /// A test of this option, formatted as `feature="local"`.
    Feature(String),
    /// A path `crate::name`, where the solution defines an item with this name.
    Item(String),
}

impl CallerContext {
    /// Creates the context for the tokens of the `solution`, which has `solution_features` enabled.
    pub fn new(solution: &Tokens, solution_features: BTreeSet<String>) -> Self {
        let mut solution_items = HashSet::new();
        for item in solution.parse_items(0) {
            use ItemKind::{Extern, Impl, MacroCall, Use};
            if !matches!(item.kind, Use | Extern | Impl | MacroCall) {
                solution_items.insert(solution.get_item_name(&item).to_owned());
            }
        }
        Self { solution_features, solution_items, bindings: HashMap::new() }
    }

    /// Records what the exported macros in a library's `tokens` take from their caller.
    /// Returns the replacements of the solution's enabled features with `all()` in those macros.
    pub fn bind_exported_macros(
        &mut self,
        tokens: &Tokens,
        definitions: &MacroDefinitions,
    ) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        for key in tokens.find_sequence(&["feature", "="]) {
            let Some(macro_name) = definitions.find_enclosing_export(key) else { continue };
            let value = key.nth_next(2);
            let feature = format!("feature={}", value.text());
            if self.solution_features.contains(&feature) {
                replacements.push((key.byte_range_until(value.next()), "all()".to_owned()));
            }
            self.add_binding(macro_name, CallerBinding::Feature(feature));
        }
        for keyword in tokens.find_sequence(&["crate", "::"]) {
            let item_name = keyword.nth_next(2).text();
            if keyword.previous().text() != "$"
                && self.solution_items.contains(item_name)
                && let Some(macro_name) = definitions.find_enclosing_export(keyword)
            {
                self.add_binding(macro_name, CallerBinding::Item(item_name.to_owned()));
            }
        }
        replacements
    }

    /// Records that the exported macro `macro_name` contains `binding`.
    fn add_binding(&mut self, macro_name: &str, binding: CallerBinding) {
        self.bindings.entry(macro_name.to_owned()).or_default().push(binding);
    }

    /// Returns a `compile_error!` replacement for each call in a library's `tokens` of an exported
    /// macro that names a solution item as `crate::name`, or tests a feature in which
    /// `library_features` and the solution differ. Calls inside exported macros are skipped. The
    /// library and its dependencies must already be bound.
    pub fn reject_conflicting_calls(
        &self,
        source: &MappedSource,
        tokens: &Tokens,
        definitions: &MacroDefinitions,
        library_features: &BTreeSet<String>,
    ) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        for (name, bindings) in &self.bindings {
            let conflict = bindings
                .iter()
                .find_map(|binding| self.describe_conflict(binding, library_features));
            let Some(cause) = conflict else { continue };
            for token in tokens.find_sequence(&[name, "!"]) {
                if let Some(call) = token.as_macro_call()
                    && definitions.find_enclosing_export(token).is_none()
                {
                    let location = source.format_location(token.byte_range().start);
                    let message =
                        format!("{location}: this call of `{name}!` cannot be bundled: {cause}");
                    replacements.push(replace_with_error(call, &message));
                }
            }
        }
        replacements
    }

    /// Describes how `binding` differs between the solution and a library with `library_features`,
    /// if it does.
    fn describe_conflict(
        &self,
        binding: &CallerBinding,
        library_features: &BTreeSet<String>,
    ) -> Option<String> {
        match binding {
            CallerBinding::Item(name) => {
                Some(format!("its `crate::{name}` would be the problem's; write `$crate`"))
            }
            CallerBinding::Feature(feature) => {
                let differs =
                    library_features.contains(feature) != self.solution_features.contains(feature);
                differs.then(|| {
                    format!("it tests `{feature}`, in which this library and the problem differ")
                })
            }
        }
    }
}

/// Returns the replacement of `call` with a `compile_error!` of `message`.
/// It keeps the call's delimiters, which decide whether a `;` must follow.
fn replace_with_error(call: MacroCall, message: &str) -> Replacement {
    let literal = Literal::string(&format!("{UNSUPPORTED_MARKER}{message}"));
    let close = call.arguments.matching_delimiter();
    let text = format!("compile_error!{}{literal}{}", call.arguments.text(), close.text());
    (call.name.byte_range_until(close.next()), text)
}

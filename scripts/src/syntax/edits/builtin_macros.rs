//! Finds the edits for the built-in macros that read files or environment variables at compile
//! time.

use super::edit::{Change, Edit};
use super::finder::{Context, EditFinder};
use crate::syntax::cfg::CfgScope;
use crate::syntax::cursor::MacroCall;
use crate::syntax::Cursor;

impl EditFinder<'_> {
    /// Returns the edit that expands or rejects `call` if it is an `include*!`, `env!` or
    /// `option_env!` call. Returns `None` if it needs no edit, or a local macro shadows the
    /// built-in one.
    pub fn find_builtin_macro_edit(&self, call: MacroCall, context: Context) -> Option<Edit> {
        let change = select_builtin_macro_change(call, self.cfg_set.scope, context)?;
        if matches!(change, Change::IncludeSource(_)) {
            let range = call.name.byte_range_until(call.name.skip_past(";"));
            return Some(Edit { range, change, builtin_macro: None });
        }
        let end = call.arguments.next_sibling();
        if let Some(path_start) = find_std_path_start(call.name) {
            return Some(Edit {
                range: path_start.byte_range_until(end),
                change,
                builtin_macro: None,
            });
        }
        let name = call.name.text();
        if self.local_macros.contains(&name) {
            return None;
        }
        let range = call.name.byte_range_until(end);
        Some(Edit { range, change, builtin_macro: Some(name.to_owned()) })
    }
}

/// Returns the change for a `call` of `include_str!`, `include_bytes!`, `include!`, `env!` or
/// `option_env!`, or `None` for any other macro or a call that can stay.
///
/// The change is a rejection for a non-literal path, a file included by a macro definition as a
/// literal, an `include!` outside a snippet, and `option_env!("CARGO…")`. In a third-party library
/// every `option_env!` becomes `None`.
fn select_builtin_macro_change(
    call: MacroCall,
    scope: CfgScope,
    context: Context,
) -> Option<Change> {
    let name = call.name.text();
    let reject = |reason: &str| Change::Reject(format!("`{name}!` cannot be bundled: {reason}"));
    Some(match name {
        "include_str" | "include_bytes" if context.is_in_macro_definition() => {
            reject("in a macro its path depends on the caller; put it in a `const`")
        }
        "include_str" | "include_bytes" => match parse_string_argument(call) {
            Some(path) => Change::IncludeLiteral { path, as_bytes: name == "include_bytes" },
            None => reject("its path must be a string literal"),
        },
        "include" => match parse_string_argument(call) {
            Some(path) if scope == CfgScope::Snippet => Change::IncludeSource(path),
            _ if call.arguments.iter_group().any(|token| token.text() == "\"OUT_DIR\"") => {
                reject("its code is generated")
            }
            _ => reject("declare the file with `mod` instead"),
        },
        "env" => Change::ExpandVariable(parse_string_argument(call).unwrap_or_default()),
        "option_env" if scope == CfgScope::OtherLibrary => {
            Change::Replace("None::<&str>".to_owned())
        }
        "option_env" if call.arguments.next().text().starts_with("\"CARGO") => {
            reject("the judge builds without Cargo")
        }
        _ => return None,
    })
}

/// Returns the value of the argument of `call`, if it has exactly one and that is a string literal.
fn parse_string_argument(call: MacroCall) -> Option<String> {
    let argument = call.arguments.next();
    if !argument.skip_past(",").is_group_end() || argument.next().is_ident() {
        return None;
    }
    argument.as_string_literal()
}

/// If `std::` or `core::` qualifies the macro `name`, returns the first token of that path.
fn find_std_path_start(name: Cursor) -> Option<Cursor> {
    if !name.is_preceded_by(&["std", "::"]) && !name.is_preceded_by(&["core", "::"]) {
        return None;
    }
    let crate_name = name.nth_previous(2);
    Some(if crate_name.is_preceded_by(&["::"]) { crate_name.previous() } else { crate_name })
}

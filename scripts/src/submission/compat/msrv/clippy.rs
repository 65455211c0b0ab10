//! Finds newer std items with clippy's `incompatible_msrv`, which reads std's stability attributes.
//!
//! The input is an `MsrvCheck`; the output is one `FeatureUse` per warning. Invariants: no attribute
//! in the bundle disables the lint, and only the lint's code and span decide whether a use is reported.

use super::{FeatureUse, MsrvCheck};
use crate::syntax::{Cursor, MappedSource, Tokens};
use crate::toolchain::MsrvWarning;
use anyhow::Result;
use regex_lite::Regex;

/// Returns the uses of std items that are newer than the judge's compiler, or `None` if clippy is
/// not installed or fails. A name that the bundle defines itself is not reported.
pub fn find_feature_uses(check: &MsrvCheck) -> Result<Option<Vec<FeatureUse>>> {
    let source = disable_clippy_attributes(check.source, check.tokens);
    let version = format!("1.{}", check.judge_minor);
    let Some(warnings) = check.rustc.run_msrv_lint(&version, &source, check.options)? else {
        return Ok(None);
    };
    let mut uses = Vec::new();
    for warning in warnings {
        let name = get_item_name(check.tokens, &warning);
        // An older compiler resolves the call to the bundle's own method of that name.
        let has_definition = check.tokens.find_sequence(&["fn", name]).next().is_some();
        if has_definition && check.is_locally_defined(name)? {
            continue;
        }
        uses.push(FeatureUse {
            offset: warning.bytes.start,
            description: format!("`{name}`"),
            since_minor: parse_since_minor(&warning.message, check.judge_minor),
        });
    }
    Ok(Some(uses))
}

/// Returns `source` with `#[clippy::msrv = "…"]` turned into a `doc` attribute and `cfg(clippy)`
/// made false, so that neither affects the lint. Every byte offset is preserved.
fn disable_clippy_attributes(source: &MappedSource, tokens: &Tokens) -> MappedSource {
    let is_cfg_predicate = |token: Cursor| {
        token.enclosing_groups().any(|open| {
            matches!(open.previous().text(), "cfg" | "cfg_attr")
                || open.is_preceded_by(&["cfg", "!"])
        })
    };
    let mut edits = Vec::new();
    for token in tokens.find_sequence(&["clippy"]) {
        if token.starts_with(&["clippy", "::", "msrv", "="]) {
            let path_bytes = token.byte_range().start..token.nth_next(2).byte_range().end;
            let replacement = format!("{:width$}", "doc", width = path_bytes.len());
            edits.push((path_bytes, replacement));
        } else if token.next().text() != "::" && is_cfg_predicate(token) {
            edits.push((token.byte_range(), "_unset".to_owned()));
        }
    }
    source.with_replacements(edits)
}

/// Returns the last segment of the path that `warning` points at, or `"this"` if it has no
/// identifier.
fn get_item_name<'a>(tokens: &'a Tokens<'a>, warning: &MsrvWarning) -> &'a str {
    let start = tokens.find_index_at_offset(warning.bytes.start);
    let end = tokens.find_index_at_offset(warning.bytes.end);
    let path = tokens.iter_range(start..end).take_while(|token| !matches!(token.text(), "(" | "<"));
    path.filter(|token| token.is_ident()).last().map_or("this", Cursor::text)
}

/// Returns the highest version in `message` that exceeds `judge_minor`, whatever the wording.
pub(super) fn parse_since_minor(message: &str, judge_minor: u32) -> Option<u32> {
    let version = Regex::new(r"\b1\.(\d+)").expect("the pattern is valid");
    let minors = version.captures_iter(message).filter_map(|captures| captures[1].parse().ok());
    minors.max().filter(|&minor| minor > judge_minor)
}

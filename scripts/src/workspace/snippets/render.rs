//! Renders the text of a snippet's copy: a header, a checksum line, and the source without `cargo snippet` markup.
//!
//! It works on the source text, because `cargo snippet` removes comments.

use crate::syntax::cfg::{CfgScope, CfgSet};
use crate::syntax::edits::{ModuleFile, SNIPPET_REEXPORT_PREFIX};
use crate::syntax::module_inliner::{inline_modules, InlineOptions};
use crate::syntax::{expand_to_lines, MappedSource, Tokens};
use crate::util::files;
use anyhow::Result;
use std::path::Path;

/// The contest I/O snippet that is optimized for source size.
pub const SMALL_SNIPPET: &str = "contest_small";
/// The contest I/O snippet that is optimized for speed.
pub const TUNED_SNIPPET: &str = "contest";

/// The snippets that are distributed with the tool, and whose pruning its tests check.
pub const BUILT_IN_SNIPPETS: [&str; 8] =
    ["args", SMALL_SNIPPET, TUNED_SNIPPET, "entry", "named_files", "scanner", "toolkit", "writer"];

/// The first line of every copy.
pub const HEADER: &str = "// Copied from shared_io by `cargo judge sync`. Edit it there.\n";
/// The start of the second line, which continues with the result of [`compute_checksum`].
pub const CHECKSUM_PREFIX: &str = "// Checksum ";
/// The inner attributes of a copy's root file.
const ROOT_ATTRIBUTES: &str = "#![allow(dead_code, unused_imports)]\n";
/// The inner attributes of a copy with inlined modules. Those are not indented, so `cargo fmt` must skip the file.
const INLINED_ATTRIBUTES: &str = "#![allow(unused)]\n#![cfg_attr(any(), rustfmt::skip)]\n";

/// Returns the relative path and text of each file in a copy of the snippet `name`, whose source is
/// in `directory`. Each has a header and a checksum, and no `cargo snippet` markup.
///
/// A snippet that re-exports others or uses `include!` is inlined into one file. The list is empty
/// if there is no such snippet.
pub fn render_copies(directory: &Path, name: &str) -> Result<Vec<(String, String)>> {
    let mut candidates =
        list_root_paths(name).into_iter().zip(ModuleFile::list_candidates(directory, name));
    let Some((root_path, root_file)) = candidates.find(|(_, file)| file.path.is_file()) else {
        return Ok(Vec::new());
    };
    let render_file =
        |relative_path: &str, attributes: &str, source: &str| -> Result<(String, String)> {
            let file_name = files::display_path(&directory.join(relative_path));
            let body = attributes.to_owned() + &strip_snippet_markup(source, &file_name)?;
            let checksum = compute_checksum(relative_path, &body);
            Ok((relative_path.to_owned(), format!("{HEADER}{CHECKSUM_PREFIX}{checksum}\n{body}")))
        };
    let root_source = files::read_source(&root_file.path)?;
    if needs_inlining(&Tokens::new(&root_source, &files::display_path(&root_file.path))?) {
        let cfg_set = CfgSet {
            scope: CfgScope::Snippet,
            snippet_directory: directory.to_owned(),
            ..CfgSet::default()
        };
        let inlined =
            inline_modules(&root_file, &InlineOptions { cfg_set, ..InlineOptions::default() })?;
        return Ok(vec![render_file(&root_path, INLINED_ATTRIBUTES, &inlined.text)?]);
    }
    let mut copies = vec![render_file(&root_path, ROOT_ATTRIBUTES, &root_source)?];
    for relative_path in list_module_files(directory, name) {
        if relative_path != root_path {
            let source = files::read_source(&directory.join(&relative_path))?;
            copies.push(render_file(&relative_path, "", &source)?);
        }
    }
    Ok(copies)
}

/// Whether a snippet's `tokens` re-export other snippets or use `include!`, so that it must be copied as one file.
fn needs_inlining(tokens: &Tokens) -> bool {
    tokens.find_sequence(&SNIPPET_REEXPORT_PREFIX).next().is_some()
        || tokens.find_sequence(&["include", "!"]).next().is_some()
}

/// Removes the attributes and imports of `cargo snippet` from `text`. `file_name` identifies the file in errors.
fn strip_snippet_markup(text: &str, file_name: &str) -> Result<String> {
    let tokens = Tokens::new(text, file_name)?;
    let mut deletions = Vec::new();
    for attribute_name in ["snippet", "cargo_snippet"] {
        for hash in tokens.find_sequence(&["#", "[", attribute_name]) {
            let byte_range =
                tokens.get_byte_range(hash.index()..hash.next().next_sibling().index());
            deletions.push((expand_to_lines(text, byte_range, false), String::new()));
        }
    }
    for keyword in tokens.find_sequence(&["use", "cargo_snippet"]) {
        let byte_range = tokens.get_byte_range(keyword.index()..keyword.skip_past(";").index());
        deletions.push((expand_to_lines(text, byte_range, true), String::new()));
    }
    Ok(MappedSource::from_file_text(text.to_owned(), file_name).with_replacements(deletions).text)
}

/// Returns the two possible relative paths of the root file of the module `name`.
pub fn list_root_paths(name: &str) -> [String; 2] {
    [format!("{name}.rs"), format!("{name}/mod.rs")]
}

/// Returns the existing `.rs` files of the module `name` in the directory `base`, as paths relative to `base`.
pub fn list_module_files(base: &Path, name: &str) -> Vec<String> {
    let root_file = base.join(format!("{name}.rs"));
    let directory = base.join(name);
    files::walk_files(&root_file)
        .chain(files::walk_files(&directory))
        .flatten()
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .filter_map(|path| {
            Some(path.strip_prefix(base).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
        })
        .collect()
}

/// Returns the checksum of a copy's `body`. It includes `relative_path`, so that a renamed copy counts as edited.
pub fn compute_checksum(relative_path: &str, body: &str) -> String {
    files::compute_digest(&[relative_path.as_bytes(), body.as_bytes()])
}

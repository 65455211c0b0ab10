//! Supports the stored formats of earlier releases. No other module depends on those formats.
//!
//! | formats | stored data | handling |
//! | --- | --- | --- |
//! | 1 | Snippet copies without a checksum line | Unedited copies are recognized by their digests |
//! | 2, 3 | A clone's contests as members of its root manifest | They are removed from `members` |
//! | 1 to 3 | A `tools/main.rs` with a copy of the toolkit, and often a reference that is a function | The files are not modified, and each tool's wrapper is derived from that `main.rs` |
//! | 3 | A `tools/generate.rs` generated from the constraints | It is kept, but is used as a generator only after the user edits it |

use super::cargo::manifest;
use super::layout::CONTESTS_DIRECTORY;
use super::problem::Problem;
use super::tools::role::{ToolRole, ToolWrapper};
use crate::syntax::items::ItemKind;
use crate::syntax::Tokens;
use crate::util::files;
use anyhow::Result;
use std::path::Path;

/// The checksums of all snippet copies that format 1 wrote.
const LEGACY_COPY_DIGESTS: [&str; 11] = [
    "07558f0f8800774f",
    "23b4b959680bc705",
    "5e07ab4fb70ba52f",
    "61fac83b9d84a222",
    "8a6fbbc3a03a18db",
    "b3b5283a3c6fc2a6",
    "ce3e23db846ab15f",
    "de75bab337a428b7",
    "e22679798684c37d",
    "e33a55bbb024ff10",
    "e3bb0c4c478103ea",
];

/// The text before the checksum in a generator that format 3 wrote.
const LEGACY_GENERATOR_HEADER: &str = "//! Written from the solution and constraints.txt, and again when they change. Once you edit it, it is yours.\n// Checksum ";

/// The patterns with which formats 2 and 3 listed contest problems in `workspace.members`.
const LEGACY_MEMBER_PATTERNS: [&str; 2] = ["contests/*/*", "contests/[!.]*/[!.]*/src/.."];

const LEGACY_TOOLS_MAIN: &str = "tools/main.rs";

/// Whether `digest`, computed from a snippet copy without a checksum line, is that of an unedited copy.
pub(super) fn is_unedited_copy(digest: &str) -> bool {
    LEGACY_COPY_DIGESTS.contains(&digest)
}

/// Whether `text` is an unedited generator that format 3 wrote. Changes by rustfmt are not edits.
pub fn is_generated_generator(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(LEGACY_GENERATOR_HEADER) else { return false };
    let Some((checksum, body)) = rest.split_once('\n') else { return false };
    let is_formatting = |character: char| character.is_whitespace() || ",{}".contains(character);
    checksum == files::compute_digest(&[body.replace(is_formatting, "").as_bytes()])
}

/// Replaces the contest patterns in `workspace.members` of the manifest in `root` with an `exclude` entry.
///
/// Each contest then gets its own manifest when it is first loaded, as a new contest does.
pub(super) fn remove_contests_from_members(root: &Path) -> Result<()> {
    let manifest_path = root.join("Cargo.toml");
    if !manifest_path.exists() {
        return Ok(());
    }
    let is_legacy_pattern = |member: Option<&str>| {
        member.is_some_and(|pattern| LEGACY_MEMBER_PATTERNS.contains(&pattern))
    };
    let root_manifest = manifest::read_manifest(root)?;
    let members = root_manifest["workspace"]["members"].as_array();
    if !members.into_iter().flatten().any(|member| is_legacy_pattern(member.as_str())) {
        return Ok(());
    }
    manifest::edit_manifest(&manifest_path, |manifest| {
        if let Some(members) = manifest["workspace"]["members"].as_array_mut() {
            members.retain(|member| !is_legacy_pattern(member.as_str()));
        }
        manifest::add_workspace_entry(manifest, "exclude", CONTESTS_DIRECTORY)
    })
}

/// Whether `path` is a legacy `tools/main.rs`, which builds in an editor only while its toolkit copy is not updated.
pub(super) fn is_tools_main_file(path: &Path) -> bool {
    path.ends_with(LEGACY_TOOLS_MAIN)
}

/// Returns the wrapper for `role` that the legacy `tools/main.rs` of `problem` defines, if there is one.
///
/// A reference that has its own `main` function needs no wrapper.
pub fn load_stored_wrapper(problem: &Problem, role: ToolRole) -> Result<Option<ToolWrapper>> {
    let path = problem.directory.join(LEGACY_TOOLS_MAIN);
    if !path.exists() {
        return Ok(None);
    }
    if role == ToolRole::Reference
        && has_main_function(&problem.directory.join(role.default_path()))
    {
        return Ok(None);
    }
    let text = files::read_source(&path)?;
    Ok(parse_legacy_wrapper(&Tokens::new(&text, &files::display_path(&path))?, role))
}

/// Whether the file at `path` is readable and defines `fn main`.
fn has_main_function(path: &Path) -> bool {
    let text = files::read_source(path).unwrap_or_default();
    Tokens::new(&text, "")
        .is_ok_and(|tokens| tokens.find_sequence(&["fn", "main"]).next().is_some())
}

/// Builds the wrapper for `role` from the `tokens` of a legacy `tools/main.rs`, keeping its modules
/// and other items. Returns `None` if it registers no function for `role`.
fn parse_legacy_wrapper(tokens: &Tokens, role: ToolRole) -> Option<ToolWrapper> {
    let main_body = format_main_body(tokens, role)?;
    let mut wrapper = ToolWrapper { main_body, ..ToolWrapper::default() };
    for item in tokens.parse_items(0) {
        let path_attribute = tokens
            .iter_item_attributes(&item)
            .map(|attribute| attribute.name)
            .find(|attribute| attribute.text() == "path")
            .and_then(|attribute| attribute.nth_next(2).as_string_literal());
        match (item.kind, tokens.cursor_at(item.name).text()) {
            // `mod copies` declares files of the solution, most of which are snippets.
            (ItemKind::Module, "copies") => {
                let directory = path_attribute.as_deref().unwrap_or("copies");
                for child in item.body.into_iter().flat_map(|open| tokens.parse_items(open + 1)) {
                    let name = tokens.cursor_at(child.name).text().to_owned();
                    wrapper.module_paths.insert(name.clone(), format!("{directory}/{name}.rs"));
                    wrapper.modules.push(name);
                }
            }
            (ItemKind::Use, "copies") | (ItemKind::Value, "main") => {}
            (ItemKind::Module, name) if item.body.is_none() => {
                if let Some(path) = path_attribute {
                    wrapper.module_paths.insert(name.to_owned(), path);
                }
                wrapper.modules.push(name.to_owned());
            }
            _ => wrapper.extra_items += &format!("{}\n", tokens.get_source_text(item.range)),
        }
    }
    Some(wrapper)
}

/// Returns a `main` body that calls the function which a legacy `tools/main.rs` registers for `role`.
fn format_main_body(tokens: &Tokens, role: ToolRole) -> Option<String> {
    let find_expression_after = |prefix: &[&str]| {
        let start = tokens.find_sequence(prefix).next()?.nth_next(prefix.len());
        let end = start.skip_past(",");
        Some(tokens.get_source_text(start.index()..end.index()).trim_end_matches(','))
    };
    match role {
        ToolRole::Generator => {
            let function = find_expression_after(&["generate", ":"])
                .or_else(|| find_expression_after(&["generator", "("]))?;
            Some(format!("toolkit::run_generator({function})"))
        }
        ToolRole::Visualizer => {
            let function = find_expression_after(&["explain", ":", "Some", "("])?;
            Some(format!("toolkit::run_visualizer({function})"))
        }
        ToolRole::Reference => {
            let function = find_expression_after(&["reference", ":"])?;
            Some(format!(
                "toolkit::run(|_| ({function})(&std::io::read_to_string(std::io::stdin())?))"
            ))
        }
        ToolRole::Checker | ToolRole::Interactor | ToolRole::Validator => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_wrapper(role: ToolRole) -> ToolWrapper {
        let text = r#"mod generate; mod toolkit; #[path = "../src"] mod copies { pub mod args; } use copies::args;
            fn draw() {}
            fn main() { toolkit::Tools { generate: generate::other, reference: slow::answer, explain: Some(draw), }.run() }"#;
        parse_legacy_wrapper(&Tokens::new(text, "").unwrap(), role).unwrap()
    }

    #[test]
    fn legacy_wrapper_keeps_modules_and_user_items() {
        let wrapper = parse_wrapper(ToolRole::Visualizer);
        assert_eq!(wrapper.modules, ["generate", "toolkit", "args"]);
        assert_eq!(wrapper.module_paths["args"], "../src/args.rs");
        assert_eq!(wrapper.extra_items, "fn draw() {}\n");
    }

    #[test]
    fn legacy_wrapper_calls_function_registered_for_role() {
        for (role, expected) in [
            (ToolRole::Generator, "toolkit::run_generator(generate::other)"),
            (ToolRole::Visualizer, "toolkit::run_visualizer(draw)"),
            (
                ToolRole::Reference,
                "toolkit::run(|_| (slow::answer)(&std::io::read_to_string(std::io::stdin())?))",
            ),
        ] {
            assert_eq!(parse_wrapper(role).main_body, expected);
        }
    }
}

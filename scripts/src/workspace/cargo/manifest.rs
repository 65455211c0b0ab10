//! Reads and edits Cargo manifests without running Cargo.
//!
//! Edits use a TOML library, which escapes user text such as titles, and preserves comments and layout.

use crate::util::files;
use crate::workspace::config::settings::Settings;
use anyhow::{ensure, Context, Result};
use std::path::Path;
use toml_edit::{value, Array, ArrayOfTables, DocumentMut, Item, Table, Value};

/// Parses the `Cargo.toml` in `directory` into a JSON value, without resolving inherited keys.
pub fn read_manifest(directory: &Path) -> Result<serde_json::Value> {
    let path = directory.join("Cargo.toml");
    toml_edit::de::from_str(&files::read_source(&path)?).with_context(|| files::display_path(&path))
}

/// Applies `edit` to the manifest at `path`, and writes the file only if its text changed.
pub fn edit_manifest(path: &Path, edit: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
    let text = render_edited_manifest(path, edit)?;
    if files::read_bytes(path)? == text.as_bytes() {
        return Ok(());
    }
    // Writing to the canonical path preserves a symbolic link.
    files::write_atomically(&path.canonicalize()?, text.as_bytes())
}

/// Returns the text of the manifest at `path` after `edit`, without writing it.
pub fn render_edited_manifest(
    path: &Path,
    edit: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<String> {
    let original = files::decode_text(files::read_bytes(path)?, &files::display_path(path))?;
    apply_edit(&original, edit).with_context(|| files::display_path(path))
}

/// Returns the manifest text `original` after `edit`, with its layout and line endings preserved.
fn apply_edit(original: &str, edit: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let mut manifest: DocumentMut = original.parse()?;
    edit(&mut manifest)?;
    let text = manifest.to_string().replace("\r\n", "\n");
    Ok(if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
}

/// Returns the nested table at the path `keys`, inserting any missing tables. Fails if a key has another type.
pub fn get_or_insert_table<'a>(
    manifest: &'a mut DocumentMut,
    keys: &[&str],
) -> Result<&'a mut Item> {
    keys.iter().try_fold(manifest.as_item_mut(), |item, &key| {
        let mut new_table = Table::new();
        new_table.set_implicit(Some(&key) != keys.last());
        let child = item[key].or_insert(new_table.into());
        ensure!(child.is_table_like(), "`{key}` is not a table");
        Ok(child)
    })
}

/// Writes the limits, title, site, URL, file names and `interactive` flag of `settings` to
/// `[package.metadata.judge]`. An empty string or a false flag leaves its key unchanged.
pub fn write_page_settings(manifest: &mut DocumentMut, settings: &Settings) -> Result<()> {
    let judge = get_or_insert_table(manifest, &["package", "metadata", "judge"])?;
    judge["time-limit"] = value(settings.time_limit);
    judge["memory-limit"] = value(i64::try_from(settings.memory_limit)?);
    for (key, text) in [
        ("title", &settings.title),
        ("site", &settings.site),
        ("url", &settings.url),
        ("input-file", &settings.input_file),
        ("output-file", &settings.output_file),
    ] {
        if !text.is_empty() {
            judge[key] = value(text);
        }
    }
    if settings.interactive {
        judge["interactive"] = value(true);
    }
    Ok(())
}

/// Allows Cargo's `unused_dependencies` lint in a manifest that has `[dependencies]`, unless it has
/// `lints.cargo` or inherits the workspace's lints.
pub fn allow_unused_dependencies(manifest: &mut DocumentMut) -> Result<()> {
    let Some(dependencies) = manifest.get("dependencies") else { return Ok(()) };
    // `[dependencies]` stays after the new table, so that an appended line is still a dependency.
    let position = dependencies.as_table().and_then(Table::position).map(|index| index - 1);
    if manifest
        .get("lints")
        .is_some_and(|lints| lints.get("workspace").or(lints.get("cargo")).is_some())
    {
        return Ok(());
    }
    let lints = get_or_insert_table(manifest, &["lints", "cargo"])?;
    lints["unused_dependencies"] = value("allow");
    if let Some(lints) = lints.as_table_mut() {
        lints.set_position(position);
    }
    Ok(())
}

/// Adds a target so that editors analyze the tool at `path`, unless a target has this `name` or `path`.
///
/// It is a `[[bench]]` because `cargo build` and `cargo test` skip those, and `cargo clean` may delete its files.
pub fn add_editor_target(manifest: &mut DocumentMut, name: &str, path: &str) -> Result<()> {
    let has_value = |target: &Table, key: &str, text: &str| {
        target.get(key).and_then(Item::as_str) == Some(text)
    };
    let target_lists =
        ["example", "bench"].map(|kind| manifest.get(kind).and_then(Item::as_array_of_tables));
    if target_lists
        .into_iter()
        .flatten()
        .flatten()
        .any(|target| has_value(target, "name", name) || has_value(target, "path", path))
    {
        return Ok(());
    }
    let mut target = Table::from_iter([("name", name), ("path", path)]);
    target["harness"] = value(false);
    target.decor_mut().set_prefix("\n# For your editor.\n");
    let benches = manifest.entry("bench").or_insert(ArrayOfTables::new().into());
    benches.as_array_of_tables_mut().context("write each bench as [[bench]]")?.push(target);
    Ok(())
}

/// Adds `name` to the list `list_key` under `[workspace]`, formatted like its last entry, unless it is present.
pub fn add_workspace_entry(manifest: &mut DocumentMut, list_key: &str, name: &str) -> Result<()> {
    let members =
        get_or_insert_table(manifest, &["workspace"])?[list_key].or_insert(value(Array::new()));
    let members = members.as_array_mut().with_context(|| format!("`{list_key}` is not a list"))?;
    if members.iter().any(|member| member.as_str() == Some(name)) {
        return Ok(());
    }
    let get_raw_text = |raw: Option<&toml_edit::RawString>| {
        raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned()
    };

    // The text between the last entry and `]`. A comment there belongs to that entry.
    let mut closing_text = get_raw_text(Some(members.trailing()));
    let mut indent = None;
    if let Some(last) = members.iter_mut().last() {
        closing_text.insert_str(0, &get_raw_text(last.decor().suffix()));
        last.decor_mut().set_suffix("");
        indent = get_raw_text(last.decor().prefix())
            .rsplit_once('\n')
            .map(|(_, indent)| indent.to_owned());
    }
    let (prefix, trailing) = match (closing_text.rsplit_once('\n'), indent) {
        (Some((comments, last_line)), indent) => (
            format!("{comments}\n{}", indent.as_deref().unwrap_or("    ")),
            format!("\n{last_line}"),
        ),
        (None, Some(indent)) => (format!("\n{indent}"), closing_text),
        (None, None) => (if members.is_empty() { "" } else { " " }.to_owned(), closing_text),
    };
    members.push_formatted(Value::from(name).decorated(prefix, ""));
    members.set_trailing(trailing);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unused_dependencies_lint_is_allowed_unless_configured() {
        let edit_manifest = |text: &str| apply_edit(text, allow_unused_dependencies).unwrap();
        assert_eq!(
            edit_manifest("[package]\n\n[dependencies]\na = '1'\n"),
            "[package]\n\n[lints.cargo]\nunused_dependencies = \"allow\"\n\n[dependencies]\na = '1'\n"
        );
        for unchanged in [
            "[package]\n",
            "[dependencies]\n[lints]\nworkspace = true\n",
            "[dependencies]\n[lints.cargo]\nunused_dependencies = 'deny'\n",
        ] {
            assert_eq!(edit_manifest(unchanged), unchanged);
        }
    }

    #[test]
    fn added_entry_matches_list_formatting() {
        for (before, after) in [
            ("[\"a\", \"b\"] # all", "[\"a\", \"b\", \"new\"] # all"),
            ("[\n  \"a\", # first\n]", "[\n  \"a\", # first\n  \"new\",\n]"),
            ("[\n\t\"a\" # first\n]", "[\n\t\"a\", # first\n\t\"new\"\n]"),
            ("[\r\n  \"a\",\r\n]", "[\r\n  \"a\",\r\n  \"new\",\r\n]"),
        ] {
            let newline = if before.contains('\r') { "\r\n" } else { "\n" };
            let manifest = |members| {
                format!("# comment{newline}[workspace]{newline}members = {members}{newline}")
            };
            let edited = apply_edit(&manifest(before), |manifest| {
                add_workspace_entry(manifest, "members", "new")
            });
            assert_eq!(edited.unwrap(), manifest(after));
        }
    }
}

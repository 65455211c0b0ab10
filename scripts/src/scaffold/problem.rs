//! Creates a problem crate in the workspace root, for the `new` command.

use super::staging::{self, NewFile};
use super::{names, templates};
use crate::util::cancellation;
use crate::workspace::cargo::manifest;
use crate::workspace::config::signature::Signature;
use crate::workspace::{is_clone, Settings, Workspace};
use anyhow::Result;
use std::fs;
use toml_edit::{value, DocumentMut};

/// Creates the problem crate `name`, which is function-style if it has a `signature`. In a clone,
/// the crate is also added to `members` in the root manifest, and is removed if that fails. The
/// caller must hold the workspace lock.
pub fn create_problem(
    workspace: &Workspace,
    name: &str,
    settings: &Settings,
    signature: Option<&Signature>,
) -> Result<()> {
    names::validate_new_package_name(workspace, name)?;
    settings.validate()?;
    // In a clone, the Cargo alias works only in workspace members. Elsewhere the root manifest
    // belongs to the user, and is not edited.
    let is_member = is_clone(&workspace.root);
    let mut new_files =
        vec![NewFile::new("Cargo.toml", render_manifest(name, settings, is_member)?)];
    for source in templates::render_problem_sources(name, settings, signature) {
        new_files.extend(staging::render_declared_snippets(workspace, &source)?);
        new_files.push(NewFile::new(source.path, templates::run_rustfmt(workspace, source.text)));
    }

    let directory = workspace.root.join(name);
    let _interrupt_guard = cancellation::defer_interrupts();
    staging::create_directory_atomically(workspace, &new_files, &directory)?;
    fs::create_dir(directory.join("samples"))?;
    if !is_member {
        return Ok(());
    }
    let result = manifest::edit_manifest(&workspace.root.join("Cargo.toml"), |manifest| {
        manifest::add_workspace_entry(manifest, "members", name)
    });
    if result.is_err() {
        let _ = fs::remove_dir_all(&directory);
    }
    result
}

/// Renders the `Cargo.toml` of the problem `name`, which is its own Cargo workspace unless `is_member`.
fn render_manifest(name: &str, settings: &Settings, is_member: bool) -> Result<String> {
    let mut manifest: DocumentMut = include_str!("../../templates/manifest.toml").parse()?;
    manifest["package"]["name"] = value(name);
    manifest::write_page_settings(&mut manifest, settings)?;
    if !is_member {
        manifest::get_or_insert_table(&mut manifest, &["workspace"])?;
    }
    Ok(manifest.to_string())
}

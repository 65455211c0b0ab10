//! Selects the source of a workspace's snippet copies: its own `shared_io`, or the embedded sources.

use super::{embedded, render};
use crate::workspace::layout::find_snippet_source;
use crate::workspace::root::Workspace;
use anyhow::Result;

/// Returns the path and text of each file in a copy of the snippet `name`. The list is empty if
/// there is no such snippet.
pub fn render_snippet_files(workspace: &Workspace, name: &str) -> Result<Vec<(String, String)>> {
    match find_snippet_source(&workspace.root) {
        Some(directory) => render::render_copies(&directory, name),
        None => embedded::get_copies(name),
    }
}

//! The snippet sources that `build.rs` embeds, for workspaces that have no `shared_io`.

use super::render::{render_copies, BUILT_IN_SNIPPETS};
use crate::util::files;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, PoisonError};
use tempfile::TempDir;

/// The path relative to `shared_io/src`, and the text, of each source file.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/snippet_sources.rs"));

/// Returns the path and text of each file in a copy of the embedded snippet `name`.
/// The list is empty if there is no such snippet. Each snippet is rendered once per process.
pub fn get_copies(name: &str) -> Result<Vec<(String, String)>> {
    static CACHE: Mutex<BTreeMap<String, Vec<(String, String)>>> = Mutex::new(BTreeMap::new());
    if !BUILT_IN_SNIPPETS.contains(&name) {
        return Ok(Vec::new());
    }
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(copies) = cache.get(name) {
        return Ok(copies.clone());
    }
    let directory = extract_sources()?;
    let copies = render_copies(directory.path(), name)?;
    cache.insert(name.to_owned(), copies.clone());
    Ok(copies)
}

/// Writes [`SOURCES`] to a temporary directory, because the module inliner reads from disk.
fn extract_sources() -> Result<TempDir> {
    let directory = tempfile::tempdir().context("cannot create a temporary directory")?;
    for (relative_path, text) in SOURCES {
        let path = directory.path().join(relative_path);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", files::display_path(&path)))?;
    }
    Ok(directory)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    #[test]
    fn embedded_copies_equal_copies_from_source_directory() {
        let source_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared_io/src");
        for name in BUILT_IN_SNIPPETS {
            let copies = get_copies(name).unwrap();
            assert!(!copies.is_empty(), "{name}");
            assert_eq!(copies, render_copies(&source_directory, name).unwrap());
        }
    }

    #[test]
    fn unknown_snippet_has_no_copies() {
        assert!(get_copies("lib").unwrap().is_empty());
    }
}

//! The bundle files on disk: a problem's files in `dist/`, or the file that `--output` names.
//!
//! Each write records a digest in the cache. In `dist/` the digest covers the problem's source too,
//! so a bundle of older source is detected and removed. For `--output` it shows whether an existing
//! file is a bundle, which may be overwritten.

use crate::util::diagnostics::emit_note;
use crate::util::files;
use crate::workspace::{sources, Language, Problem, Workspace};
use anyhow::{ensure, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// The files that receive one problem's bundles.
pub struct BundleFiles<'a> {
    workspace: &'a Workspace,
    location: Location<'a>,
}

/// Where the bundles are written.
enum Location<'a> {
    /// `dist/`, with a file per language. `source_digest` is `None` if the source is unreadable.
    Dist { problem_name: &'a str, source_digest: Option<String> },
    /// One absolute path, for any language.
    OutputPath(PathBuf),
}

impl<'a> BundleFiles<'a> {
    /// Selects the files in `dist/` for `problem_name`. `problem` is `None` if it cannot be loaded.
    pub fn in_dist_directory(
        workspace: &'a Workspace,
        problem_name: &'a str,
        problem: Option<&Problem>,
    ) -> Self {
        let source_digest =
            problem.and_then(|problem| sources::compute_source_digest(problem).ok());
        Self { workspace, location: Location::Dist { problem_name, source_digest } }
    }

    /// Selects the file at `path`. Fails if something exists there other than an empty file or the
    /// bundle that was last written there.
    pub fn from_output_path(workspace: &'a Workspace, path: &Path) -> Result<Self> {
        let output = Self { workspace, location: Location::OutputPath(std::path::absolute(path)?) };
        let is_replaceable =
            |contents: Vec<u8>| contents.is_empty() || output.is_current(Language::Rust, &contents);
        let exists = path.symlink_metadata().is_ok();
        ensure!(
            !exists || path.is_file() && fs::read(path).is_ok_and(is_replaceable),
            "{} already exists and is not a previous bundle; name another file, or delete it",
            files::display_path(path)
        );
        Ok(output)
    }

    /// Returns the path of the bundle in `language`.
    pub fn get_path(&self, language: Language) -> PathBuf {
        match &self.location {
            Location::Dist { problem_name, .. } => {
                let file_name = format!("{problem_name}.{}", language.extension());
                self.workspace.root.join("dist").join(file_name)
            }
            Location::OutputPath(path) => path.clone(),
        }
    }

    /// Writes `text` as the bundle in `language`, and records its digest.
    pub fn write_bundle(&self, language: Language, text: &str) -> Result<()> {
        if let Some(digest) = self.compute_bundle_digest(text.as_bytes()) {
            self.workspace.cache.state().record_digest(&self.get_cache_key(language), &digest)?;
        }
        files::write_atomically(&self.get_path(language), text.as_bytes())
    }

    /// Removes the bundle in `language`, if it exists.
    pub fn remove_bundle(&self, language: Language) -> Result<()> {
        files::remove_if_exists(&self.get_path(language))
    }

    /// Removes the problem's bundles in `dist/` that are not known to match its current source.
    /// Emits a note for each. Does nothing for an `--output` path.
    pub fn remove_stale_bundles(&self) -> Result<()> {
        if let Location::OutputPath(_) = self.location {
            return Ok(());
        }
        for language in [Language::Rust, Language::JavaScript] {
            let path = self.get_path(language);
            if fs::read(&path).is_ok_and(|contents| !self.is_current(language, &contents)) {
                self.remove_bundle(language)?;
                emit_note(format_args!("removed the old {}", files::display_path(&path)));
            }
        }
        Ok(())
    }

    /// Whether `contents` match the digest that was recorded for the bundle in `language`.
    fn is_current(&self, language: Language, contents: &[u8]) -> bool {
        self.compute_bundle_digest(contents).is_some_and(|digest| {
            self.workspace.cache.state().has_digest(&self.get_cache_key(language), &digest)
        })
    }

    /// Returns the name of the cache entry that holds the digest of the bundle in `language`.
    fn get_cache_key(&self, language: Language) -> String {
        match &self.location {
            Location::Dist { problem_name, .. } => {
                format!("dist.{problem_name}.{}", language.extension())
            }
            Location::OutputPath(path) => {
                format!("dist.{}", files::compute_digest(&[path.as_os_str().as_encoded_bytes()]))
            }
        }
    }

    /// Returns the digest of a bundle's `contents` and, in `dist/`, of the problem's source.
    /// Returns `None` if that source is unreadable.
    fn compute_bundle_digest(&self, contents: &[u8]) -> Option<String> {
        let source_digest = match &self.location {
            Location::Dist { source_digest, .. } => source_digest.as_deref()?,
            Location::OutputPath(_) => "",
        };
        Some(files::compute_digest(&[source_digest.as_bytes(), contents]))
    }
}

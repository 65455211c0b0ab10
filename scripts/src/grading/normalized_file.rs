//! Provides a stored test file in the form in which a judge would pass it to a program.

use crate::util::files;
use crate::workspace::test_cases::normalize;
use anyhow::Result;
use std::path::Path;
use tempfile::NamedTempFile;

/// A file without editor artifacts, such as a byte-order mark or CRLF line endings.
pub enum NormalizedFile<'a> {
    /// The stored file, which needed no normalization.
    Stored(&'a Path),
    /// A normalized temporary copy, which is deleted on drop.
    Copy(NamedTempFile),
}

impl<'a> NormalizedFile<'a> {
    /// Reads the file at `path`, and creates a temporary copy only if normalization changes it.
    pub fn from_path(path: &'a Path) -> Result<Self> {
        let stored = files::read_bytes(path)?;
        let normalized = normalize::normalize_input(&stored);
        if *normalized == stored {
            return Ok(Self::Stored(path));
        }
        Ok(Self::Copy(files::create_temp_file(&normalized)?))
    }

    /// Returns the path of the file that has the normalized contents.
    pub fn path(&self) -> &Path {
        match self {
            Self::Stored(path) => path,
            Self::Copy(file) => file.path(),
        }
    }
}

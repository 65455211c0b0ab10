//! Identifies a version of a file, by its metadata or by a digest of its contents.

use anyhow::Result;
use std::fs;
use std::hash::Hasher;
use std::path::Path;
use std::time::SystemTime;

/// A file's size and change time, which differ after each write.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub struct FileStamp {
    size: u64,
    change_time: SystemTime,
}

impl FileStamp {
    /// Returns the stamp of the file that `metadata` describes.
    pub fn from_metadata(metadata: &fs::Metadata) -> Self {
        Self { size: metadata.len(), change_time: get_change_time(metadata) }
    }
}

/// Returns a file's ctime on Unix, and its modification time on other platforms.
///
/// Unlike the modification time, the ctime advances when an older file is renamed to this path.
pub fn get_change_time(metadata: &fs::Metadata) -> SystemTime {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        SystemTime::UNIX_EPOCH
            + std::time::Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32)
    }
    #[cfg(not(unix))]
    metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// Returns a digest of the size and modification time of the file at `path`, without reading it.
pub fn get_version_id(path: &Path) -> Result<String> {
    let metadata = fs::metadata(path)?;
    Ok(compute_digest(&[format!("{} {:?}", metadata.len(), metadata.modified()?).as_bytes()]))
}

/// Returns a non-cryptographic hash of `parts` as 16 hexadecimal digits.
///
/// The algorithm must not change between releases, because stored snippet copies contain its output.
pub fn compute_digest(parts: &[&[u8]]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(&(part.len() as u64).to_le_bytes());
        hasher.write(part);
    }
    format!("{:016x}", hasher.finish())
}

//! Runs `cargo metadata` without resolving dependencies, and caches the packages that it reports.

use anyhow::{bail, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A package and the Cargo workspace that it belongs to.
#[derive(Clone)]
pub struct Member {
    pub package: Package,
    /// The root of the Cargo workspace, which has the lock file and the patches.
    pub cargo_root: PathBuf,
}

/// The packages that Cargo has reported so far.
#[derive(Default)]
pub struct MemberCache {
    by_directory: Mutex<BTreeMap<PathBuf, Member>>,
}

impl MemberCache {
    /// Returns the cached package in `directory`.
    pub fn get(&self, directory: &Path) -> Option<Member> {
        self.lock_map().get(directory).cloned()
    }

    /// Caches every package in `metadata`.
    pub fn insert_packages(&self, metadata: &Metadata) {
        for package in &metadata.packages {
            let directory = package.manifest_path.as_std_path().with_file_name("");
            let member = Member {
                package: package.clone(),
                cargo_root: metadata.workspace_root.clone().into(),
            };
            self.lock_map().insert(directory, member);
        }
    }

    /// Removes the package in `directory` from the cache, so that the next load runs Cargo.
    pub fn invalidate_member(&self, directory: &Path) {
        self.lock_map().remove(directory);
    }

    /// Locks the map, ignoring poisoning.
    fn lock_map(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Member>> {
        self.by_directory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs `cargo metadata --no-deps` on the manifest in `directory`. An error contains Cargo's message.
pub fn query_metadata(directory: &Path) -> Result<Metadata> {
    match MetadataCommand::new().manifest_path(directory.join("Cargo.toml")).no_deps().exec() {
        Err(cargo_metadata::Error::CargoMetadata { stderr }) => {
            bail!("{}", stderr.trim().trim_start_matches("error: "))
        }
        outcome => Ok(outcome?),
    }
}

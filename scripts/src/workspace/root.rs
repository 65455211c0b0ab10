//! Finds and opens the workspace root: a clone of this repository, or a directory that `init` created.
//!
//! Both kinds behave alike. A clone also has the snippet sources, and starts the tool through a Cargo
//! alias. Opening a workspace writes no file.

use super::cargo::manifest;
use super::cargo::metadata::MemberCache;
use super::entry::ProblemEntry;
use super::layout::{is_clone, CONTESTS_DIRECTORY, TEMPLATE_DIRECTORY};
use crate::util::cache::{Cache, CacheLock};
use crate::util::{files, TOOL};
use anyhow::{Context, Result};
use serde_json::Value;
use std::cell::RefCell;
use std::env;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::OnceLock;

/// The directory tree that contains the user's problems. Listings and Cargo's metadata are cached per instance.
pub struct Workspace {
    pub root: PathBuf,
    /// The `[workspace.metadata]` table of the root manifest, or null.
    pub metadata: Value,
    /// Cargo's target directory. All contests share it, so that a library is built once.
    pub target_directory: PathBuf,
    pub cache: Cache,
    pub(super) members: MemberCache,
    pub(super) entries: OnceLock<Vec<ProblemEntry>>,
    /// Whether loading a package may repair manifests. [`Self::prepare`] sets it.
    pub(super) is_prepared: AtomicBool,
}

/// A shared handle to the lock that [`Workspace::acquire_lock`] returns.
pub type WorkspaceLock = Rc<CacheLock>;

impl Workspace {
    /// Returns the root of the workspace that contains the current directory.
    pub fn find_root() -> Result<PathBuf> {
        let current_directory = env::current_dir().context("cannot find the current directory")?;
        find_enclosing_root(&current_directory).with_context(|| {
            format!("this directory is not inside a workspace; `cd` to one, create one with `{TOOL} init`, or pass a .rs file to `check`, `run` or `bundle`")
        })
    }

    /// Opens the workspace that contains the current directory.
    pub fn from_current_directory() -> Result<Self> {
        Self::open(Self::find_root()?)
    }

    /// Opens the workspace that contains `file`, else the one that contains the current directory,
    /// else a default workspace in the user's cache directory.
    pub fn for_file(file: &Path) -> Result<Self> {
        // The command reports a missing file, because it may first have to withdraw a bundle from the clipboard.
        if let Ok(path) = files::resolve_file_path(file)
            && let Some(root) = find_enclosing_root(&path)
        {
            return Self::open(root);
        }
        if let Ok(root) = Self::find_root() {
            return Self::open(root);
        }
        Self::open(
            dirs::cache_dir().context("cannot find the user's cache directory")?.join("judge"),
        )
    }

    /// Opens the workspace at `root`, which need not have a manifest. It is read-only until [`Self::prepare`].
    pub fn open(root: PathBuf) -> Result<Self> {
        let target_directory =
            env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
        let target_directory = std::path::absolute(target_directory)?;
        let metadata = if root.join("Cargo.toml").exists() {
            manifest::read_manifest(&root)?["workspace"]["metadata"].clone()
        } else {
            Value::Null
        };
        Ok(Self {
            root,
            metadata,
            cache: Cache::from_target_directory(&target_directory),
            target_directory,
            members: MemberCache::default(),
            entries: OnceLock::new(),
            is_prepared: AtomicBool::new(false),
        })
    }

    /// Opens this workspace again, without cached listings or metadata. The result is prepared if `self` is.
    pub fn reopen(&self) -> Result<Self> {
        let is_prepared = AtomicBool::new(self.is_prepared.load(Ordering::Relaxed));
        Ok(Self { is_prepared, ..Self::open(self.root.clone())? })
    }

    /// Returns the path of `contests/`, which may not exist.
    pub fn get_contests_directory(&self) -> PathBuf {
        self.root.join(CONTESTS_DIRECTORY)
    }

    /// Whether `directory` is a direct child of `contests/`.
    pub(super) fn is_contest_directory(&self, directory: &Path) -> bool {
        directory.parent() == Some(&self.get_contests_directory())
    }

    /// Blocks until this thread has the exclusive lock for modifying the user's files.
    ///
    /// The lock is reentrant, and is released when its last handle is dropped.
    pub fn acquire_lock(&self) -> Result<WorkspaceLock> {
        thread_local!(static HELD_LOCK: RefCell<Weak<CacheLock>> = RefCell::default());
        if let Some(lock) = HELD_LOCK.with_borrow(Weak::upgrade) {
            return Ok(lock);
        }
        let lock = Rc::new(self.cache.lock_entry("changes")?);
        HELD_LOCK.set(Rc::downgrade(&lock));
        Ok(lock)
    }
}

/// Returns the nearest workspace root at or above the absolute `path`.
fn find_enclosing_root(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|directory| is_workspace_root(directory)).map(Path::to_owned)
}

/// Whether `directory` is a clone, has a problem template, or has `[workspace.metadata.judge]` in its manifest.
fn is_workspace_root(directory: &Path) -> bool {
    let has_judge_table =
        |manifest: Value| manifest["workspace"]["metadata"].get("judge").is_some();
    // If `init` found an existing manifest, the template is the only marker that it left.
    let template = directory.join(CONTESTS_DIRECTORY).join(TEMPLATE_DIRECTORY);
    is_clone(directory)
        || template.join("Cargo.toml").exists()
        || manifest::read_manifest(directory).is_ok_and(has_judge_table)
}

//! Loads the package in a directory. A prepared workspace first repairs the manifest that lists it.

pub use super::metadata::{query_metadata, Member};

use super::repair::{self, MemberCheck};
use crate::util::TOOL;
use crate::workspace::root::Workspace;
use anyhow::{Context, Result};
use std::path::Path;
use std::sync::atomic::Ordering;

impl Workspace {
    /// Returns the package in `directory`, running Cargo unless it is cached.
    ///
    /// If the workspace is prepared, this may modify the manifest of the package's contest, or the root
    /// manifest. Otherwise it writes nothing, and fails if Cargo cannot load the package without a repair.
    pub fn load_member(&self, directory: &Path) -> Result<Member> {
        if let Some(member) = self.members.get(directory) {
            return Ok(member);
        }
        if self.is_prepared.load(Ordering::Relaxed) {
            self.cache_member_with_repairs(directory)?;
        } else {
            let metadata = query_metadata(directory).with_context(|| {
                format!("Cargo cannot load it, and this command does not repair manifests; run `{TOOL} sync`")
            })?;
            self.members.insert_packages(&metadata);
        }
        self.members.get(directory).context("its manifest has no package")
    }

    /// Repairs the manifest that lists the package in `directory`, and caches Cargo's metadata for that package.
    fn cache_member_with_repairs(&self, directory: &Path) -> Result<()> {
        if let Some(contest) = directory.parent().filter(|parent| self.is_contest_directory(parent))
        {
            repair::repair_contest(self, contest, MemberCheck::ExcludedOnly)?;
            if self.members.get(directory).is_some() {
                return Ok(());
            }
        }
        let is_root_package = directory.starts_with(&self.root)
            && !directory.starts_with(self.get_contests_directory());
        let metadata = match query_metadata(directory) {
            Err(_) if is_root_package => repair::register_root_member(self, directory)?,
            outcome => outcome?,
        };
        self.members.insert_packages(&metadata);
        Ok(())
    }

    /// Excludes the members of the contest at `cargo_root` whose dependencies may be unresolvable.
    ///
    /// Call it after dependency resolution fails. Returns false, and does nothing, if `cargo_root` is not a contest.
    pub fn exclude_unresolved_members(&self, cargo_root: &Path) -> Result<bool> {
        if !self.is_contest_directory(cargo_root) {
            return Ok(false);
        }
        repair::repair_contest(self, cargo_root, MemberCheck::All)?;
        Ok(true)
    }
}

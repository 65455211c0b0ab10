//! The explicit steps that modify manifests before a command runs or a problem is built.
//!
//! A read-only command, such as `sync --check`, calls none of them.

use super::cargo::{alias, judge_crates};
use super::config::judge_profile::JudgeProfile;
use super::entry::ProblemEntry;
use super::migration;
use super::problem::Problem;
use super::root::Workspace;
use anyhow::Result;
use std::sync::atomic::Ordering;

impl Workspace {
    /// Migrates the root manifest, updates the Cargo alias for contests, and enables manifest repairs.
    ///
    /// Call it after opening. The repairs are lazy: [`Self::load_member`] repairs only the
    /// manifest that lists the requested package, so the cost does not grow with the number of contests.
    pub fn prepare(&self) -> Result<()> {
        migration::remove_contests_from_members(&self.root)?;
        alias::write_contest_alias(&self.root)?;
        self.is_prepared.store(true, Ordering::Relaxed);
        Ok(())
    }
}

impl<'a> Problem<'a> {
    /// Loads `entry`, and adds to its manifest the judge's crates that its code uses.
    ///
    /// `profile_override` is the profile that the user selected instead of the problem's own.
    pub fn load_for_build(
        workspace: &'a Workspace,
        entry: &ProblemEntry,
        profile_override: Option<&JudgeProfile>,
    ) -> Result<Self> {
        let load_problem = || -> Result<Self> {
            Ok(Self {
                profile_override: profile_override.cloned(),
                ..Self::load(workspace, entry)?
            })
        };
        let problem = load_problem()?;
        if entry.standalone.is_some() || !judge_crates::pin_judge_crates(&problem)? {
            return Ok(problem);
        }
        workspace.members.invalidate_member(&entry.directory);
        load_problem()
    }

    /// Loads for building the one problem that `name` selects, or that the current directory does if it is `None`.
    pub fn load_selected(workspace: &'a Workspace, name: Option<&String>) -> Result<Self> {
        let entries = workspace.select_problems(name.cloned().as_slice())?;
        Self::load_for_build(workspace, ProblemEntry::require_single(&entries)?, None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::cargo::manifest::read_manifest;
    use crate::workspace::snippets::diff_package_snippets;
    use crate::workspace::test_support::{load_problem, TestWorkspace};
    use serde_json::json;

    /// Creates a clone in the format that listed contest problems in the root manifest.
    fn create_legacy_clone() -> TestWorkspace {
        let fixture = TestWorkspace::new("members = ['contests/*/*']\n");
        fixture.write_file("shared_io/src/lib.rs", "");
        fixture.add_problem("contests/abc/a", "abc_a");
        fixture.add_problem("contests/xyz/a", "xyz_a");
        fixture
    }

    /// Creates a contest whose problem `b` has an invalid manifest and is not yet excluded.
    fn create_broken_contest() -> TestWorkspace {
        let fixture = TestWorkspace::new("exclude = ['contests']\n");
        fixture.write_file(
            "contests/abc/Cargo.toml",
            include_str!("../../templates/contest/workspace.toml"),
        );
        fixture.add_problem("contests/abc/a", "abc_a");
        fixture.add_problem("contests/abc/b", "invalid name");
        fixture
    }

    fn create_unlisted_problem() -> TestWorkspace {
        let fixture = TestWorkspace::new("members = ['listed']\n");
        fixture.add_problem("listed", "listed");
        fixture.add_problem("sum", "sum");
        fixture
    }

    fn open_prepared(fixture: &TestWorkspace) -> Workspace {
        let workspace = fixture.open_workspace();
        workspace.prepare().unwrap();
        workspace
    }

    fn read_workspace_table(fixture: &TestWorkspace, directory: &str) -> serde_json::Value {
        read_manifest(&fixture.root.join(directory)).unwrap()["workspace"].clone()
    }

    #[test]
    fn checking_snippets_in_legacy_workspace_writes_nothing() {
        let fixture = create_legacy_clone();
        let original_files = fixture.read_all_files();
        let workspace = fixture.open_workspace().reopen().unwrap();
        let problem = load_problem(&workspace, "contests/abc/a").unwrap();
        assert!(diff_package_snippets(&workspace, &problem.package).unwrap().is_empty());
        assert_eq!(fixture.read_all_files(), original_files);
    }

    #[test]
    fn unprepared_load_suggests_sync_instead_of_repairing() {
        for (fixture, directory) in
            [(create_broken_contest(), "contests/abc/a"), (create_unlisted_problem(), "sum")]
        {
            let original_files = fixture.read_all_files();
            let error = load_problem(&fixture.open_workspace(), directory).err().unwrap();
            assert_eq!(
                error.chain().nth(1).unwrap().to_string(),
                "Cargo cannot load it, and this command does not repair manifests; run `cargo judge sync`"
            );
            assert_eq!(fixture.read_all_files(), original_files);
        }
    }

    #[test]
    fn prepare_migrates_root_manifest() {
        let fixture = create_legacy_clone();
        open_prepared(&fixture);
        assert_eq!(
            read_workspace_table(&fixture, ""),
            json!({"members": [], "exclude": ["contests"]})
        );
    }

    #[test]
    fn prepare_writes_contest_alias() {
        let fixture = create_legacy_clone();
        open_prepared(&fixture);
        assert!(fixture.root.join("contests/.cargo/config.toml").is_file());
    }

    #[test]
    fn first_contest_gets_alias_after_reopen() {
        let fixture = TestWorkspace::new("exclude = ['contests']\n");
        fixture.write_file("shared_io/src/lib.rs", "");
        let workspace = open_prepared(&fixture);
        fixture.add_problem("contests/abc/a", "abc_a");
        load_problem(&workspace.reopen().unwrap(), "contests/abc/a").unwrap();
        assert!(fixture.root.join("contests/.cargo/config.toml").is_file());
    }

    #[test]
    fn prepared_load_creates_manifest_of_only_its_contest() {
        let fixture = create_legacy_clone();
        load_problem(&open_prepared(&fixture), "contests/abc/a").unwrap();
        assert!(fixture.root.join("contests/abc/Cargo.toml").exists());
        assert!(!fixture.root.join("contests/xyz/Cargo.toml").exists());
    }

    #[test]
    fn prepared_load_excludes_broken_sibling() {
        let fixture = create_broken_contest();
        load_problem(&open_prepared(&fixture), "contests/abc/a").unwrap();
        assert_eq!(
            read_workspace_table(&fixture, "contests/abc")["exclude"],
            json!(["[!.]*", "b"])
        );
    }

    #[test]
    fn prepared_load_excludes_copy_with_duplicate_package_name() {
        let fixture = TestWorkspace::new("exclude = ['contests']\n");
        fixture.add_problem("contests/abc/a_copy", "abc_b");
        fixture.add_problem("contests/abc/b", "abc_b");
        load_problem(&open_prepared(&fixture), "contests/abc/b").unwrap();
        assert_eq!(
            read_workspace_table(&fixture, "contests/abc")["exclude"],
            json!(["[!.]*", "a_copy"])
        );
    }

    #[test]
    fn prepared_load_registers_unlisted_package() {
        let fixture = create_unlisted_problem();
        load_problem(&open_prepared(&fixture), "sum").unwrap();
        assert_eq!(read_workspace_table(&fixture, "")["members"], json!(["listed", "sum"]));
    }
}

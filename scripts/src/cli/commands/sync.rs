//! `judge sync`: updates the problems' copies of the `shared_io` snippets.
//!
//! With `--check`, the same comparison runs, but each difference is an error and no copy is written.

use crate::cli::reporter;
use crate::util::error::fail;
use crate::util::{files, TOOL};
use crate::workspace::snippets::{self, CopyState, SnippetDiff};
use crate::workspace::{Problem, Workspace};
use anstream::println;
use anyhow::Result;

/// Copy each shared_io snippet that a problem declares, as with `mod writer;`, into that problem
#[derive(clap::Args)]
pub struct Options {
    /// The problems to update [default: the problem in the current directory, else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Change nothing, and fail if a copy is missing or stale
    #[arg(long)]
    check: bool,
}

impl Options {
    /// Updates or checks the snippets of each selected problem, continuing after a failure.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        if !self.check {
            workspace.prepare()?;
        }
        let entries = workspace.select_problems(&self.problems)?;
        reporter::run_and_report_each(entries, |entry| {
            self.sync_problem(&Problem::load(workspace, &entry)?)
        })
    }

    /// Updates or checks each snippet copy in `problem` that differs from its source.
    fn sync_problem(&self, problem: &Problem) -> Result<()> {
        let diffs = snippets::diff_package_snippets(problem.workspace, &problem.package)?;
        if diffs.is_empty() {
            println!("{}: up to date", problem.name);
        }
        reporter::run_and_report_each(diffs, |diff| self.sync_file(diff))
    }

    /// Applies `diff` after backing up any edits, or reports it as a failure with `--check`. Fails
    /// if the file is the user's own module and not a snippet copy.
    fn sync_file(&self, diff: SnippetDiff) -> Result<()> {
        let path = files::display_path(&diff.path);
        match diff.state {
            CopyState::Foreign => fail!(
                "{path} has a snippet's name but is not a copy; rename your module, or delete it and run `{TOOL} sync`"
            ),
            CopyState::Missing if self.check => fail!("{path} is missing; run `{TOOL} sync`"),
            _ if self.check => fail!("{path} is stale; run `{TOOL} sync`"),
            CopyState::Edited => {
                let backup_path = files::create_backup(&diff.path)?;
                println!("kept your edits to {path} as {}", files::display_path(&backup_path));
            }
            CopyState::Missing | CopyState::Unedited => {}
        }
        diff.apply_to_file()?;
        let action = if diff.expected.is_some() { "wrote" } else { "removed" };
        println!("{action} {path}");
        Ok(())
    }
}

//! One module per subcommand. Each defines its `Options`, whose `run` method is the entry point.
//!
//! `arguments` has the option groups that several commands share, and this file their other helpers.

pub mod add;
mod arguments;
pub mod bundle;
pub mod check;
pub mod completions;
pub mod constraints;
pub mod contest;
pub mod explain;
pub mod generate;
pub mod import;
pub mod init;
pub mod new;
pub mod open;
pub mod probe;
pub mod run;
pub mod stress;
pub mod sync;

use crate::util::error::fail;
use crate::util::{files, TOOL};
use crate::workspace::test_cases::store::AddOutcome;
use crate::workspace::{Problem, Workspace};
use anstream::println;
use anyhow::{ensure, Result};
use std::path::{Path, PathBuf};

/// The keys that end terminal input.
const END_OF_INPUT_KEYS: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// Fails if `problem` is interactive and has no interactor, so that no generated input can be run.
fn require_interactor(problem: &Problem) -> Result<()> {
    let name = &problem.name;
    ensure!(
        !problem.settings.lacks_interactor(),
        "{name} is interactive, so it needs an interactor; `{TOOL} add {name} --interactor` creates one"
    );
    Ok(())
}

/// Prints the path of the test that `outcome` added or found. Fails if `outcome` is a conflict.
fn report_added_test(outcome: AddOutcome) -> Result<()> {
    match outcome {
        AddOutcome::New(test) => println!("saved as {}", files::display_path(&test.input)),
        AddOutcome::Duplicate(test) => {
            println!("already saved as {}", files::display_path(&test.input))
        }
        AddOutcome::Conflict(test) => {
            fail!(
                "{} has this input already, without this answer",
                files::display_path(&test.input)
            )
        }
    }
    Ok(())
}

/// Resolves the arguments `[PROBLEM] [FILE]` to a loaded problem and an optional path. A single
/// argument that is `-` or an existing file is the FILE, for the problem in the current directory.
fn resolve_problem_and_file<'a>(
    workspace: &'a Workspace,
    problem_argument: &Option<String>,
    file_argument: &Option<PathBuf>,
) -> Result<(Problem<'a>, Option<PathBuf>)> {
    if let (Some(argument), None) = (problem_argument, file_argument)
        && (argument == "-" || Path::new(argument).is_file())
    {
        return Ok((Problem::load_selected(workspace, None)?, Some(argument.into())));
    }
    Ok((Problem::load_selected(workspace, problem_argument.as_ref())?, file_argument.clone()))
}

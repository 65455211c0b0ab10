//! `judge run`: builds a solution and runs it with the terminal's streams and no limits.

use super::arguments::ProblemSelector;
use crate::grading::context::BuildContext;
use crate::grading::normalized_file::NormalizedFile;
use crate::toolchain::cargo::BuildMode;
use crate::util::diagnostics::emit_note;
use crate::workspace::test_cases::store::{self, TestCase};
use crate::workspace::{Problem, ProblemEntry};
use anyhow::{Context, Result};
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;

/// Build a problem and run it in this terminal, with no limits
#[derive(clap::Args)]
pub struct Options {
    /// A problem, or any .rs file [default: the problem in the current directory]
    problem: Option<String>,
    /// Read stdin from this sample's input
    #[arg(long, value_name = "NAME")]
    sample: Option<String>,
    /// Build with overflow checks, and show backtraces
    #[arg(long)]
    debug: bool,
    /// Use the crates and the edition of this judge [default: the problem's site]
    #[arg(long = "for", value_name = "JUDGE")]
    judge: Option<String>,
}

impl Options {
    /// Builds and runs the selected problem, and exits with its status. Returns only on an error.
    pub fn run(&self) -> Result<()> {
        let selector = ProblemSelector {
            arguments: self.problem.as_slice(),
            judge_name: self.judge.as_deref(),
        };
        let workspace = selector.open_workspace()?;
        let entries = selector.select_problems(&workspace)?;
        let problem = selector.load_problem(&workspace, ProblemEntry::require_single(&entries)?)?;
        let test = self.sample.as_deref().map(|name| find_test(&problem, name)).transpose()?;
        let mode = if self.debug { BuildMode::Debug } else { BuildMode::Release };
        let program = BuildContext::new(&problem)?.configure_local_build(mode)?.build()?;
        let mut command = program.to_command();
        if let Some(test) = test {
            command.stdin(File::open(NormalizedFile::from_path(&test.input)?.path())?);
        }
        let input_file = &problem.settings.input_file;
        let output_file = &problem.settings.output_file;
        // A program whose input file is missing falls back to stdin and stdout.
        let uses_named_files = input_file.is_empty() || Path::new(input_file).exists();
        if uses_named_files && !output_file.is_empty() {
            emit_note(format_args!("{} writes to {output_file}, and not to stdout", problem.name));
        }
        Err(replace_process(command)).with_context(|| format!("cannot start {}", problem.name))
    }
}

/// Returns the sample or saved input of `problem` that is called `name`.
fn find_test(problem: &Problem, name: &str) -> Result<TestCase> {
    let mut tests = store::list_samples(problem)?.samples;
    tests.extend(store::list_inputs(problem)?);
    store::find_test_by_name(problem, &tests, name)
}

/// Replaces this process with `command`, so that it receives every signal. Returns only on an error.
#[cfg(unix)]
fn replace_process(mut command: Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

/// Runs `command`, and exits with its status. Returns only if it cannot be started.
#[cfg(not(unix))]
fn replace_process(mut command: Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

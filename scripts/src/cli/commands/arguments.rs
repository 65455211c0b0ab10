//! The argument groups that several commands share: which problems, which program, and which limits.

use crate::grading::context::BuildContext;
use crate::grading::Grader;
use crate::process::Program;
use crate::scaffold::standalone_file;
use crate::toolchain::cargo::BuildMode;
use crate::workspace::{JudgeProfile, Problem, ProblemEntry, Workspace};
use anyhow::{Context, Result};
use std::path::Path;

/// The options that select the program to test, and its limits.
#[derive(clap::Args, Debug)]
pub struct SolutionOptions {
    /// Run this command instead of the problem's program. It is split into arguments without a shell
    #[arg(long = "solution", id = "solution", value_name = "CMD", conflicts_with = "debug")]
    pub command: Option<String>,
    /// Build with overflow checks, and show backtraces
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
    pub limits: LimitOverrides,
}

impl SolutionOptions {
    /// Whether the options select the problem's own program, built as the judge builds it.
    pub fn is_judge_build(&self) -> bool {
        self.command.is_none() && !self.debug
    }

    /// Returns the `--solution` command, or else builds the problem of `context`.
    pub fn build_program(&self, context: &BuildContext) -> Result<Program> {
        match &self.command {
            Some(command) => Program::parse(command).context("--solution"),
            None if self.debug => context.configure_local_build(BuildMode::Debug)?.build(),
            None => context.configure_judge_build(BuildMode::Release)?.build(),
        }
    }

    /// Returns a copy of the grader of `context`. For a `--solution` command, its caps on reserved
    /// memory are removed.
    pub fn create_grader(&self, context: &BuildContext) -> Result<Grader> {
        let mut grader = context.get_grader()?.clone();
        // Other languages' runtimes reserve far more memory than they use, and judges allow for that.
        if self.command.is_some() {
            grader.limits = grader.limits.without_reservation_caps();
        }
        Ok(grader)
    }
}

/// The options that replace a problem's limits for one command.
#[derive(clap::Args, Debug)]
pub struct LimitOverrides {
    /// Use this time limit instead of the problem's
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<f64>,
    /// Use this memory limit instead of the problem's
    #[arg(long, value_name = "MB")]
    memory_limit: Option<u64>,
}

impl LimitOverrides {
    /// Stores the given limits in the settings of `problem`. Fails if one is out of range.
    pub fn apply_to_problem(&self, problem: &mut Problem) -> Result<()> {
        let settings = &mut problem.settings;
        settings.time_limit = self.time_limit.unwrap_or(settings.time_limit);
        settings.memory_limit = self.memory_limit.unwrap_or(settings.memory_limit);
        settings.validate()
    }
}

/// The PROBLEM and `--for` arguments of a command that also accepts a standalone Rust file.
pub struct ProblemSelector<'a> {
    pub arguments: &'a [String],
    pub judge_name: Option<&'a str>,
}

impl ProblemSelector<'_> {
    /// Opens the workspace of the first Rust file among the arguments, or else of the current
    /// directory. It also prepares that workspace for a command that may write to it.
    pub fn open_workspace(&self) -> Result<Workspace> {
        let workspace = match self.arguments.iter().find(|argument| is_rust_file(argument)) {
            Some(file) => Workspace::for_file(Path::new(file))?,
            None => Workspace::from_current_directory()?,
        };
        workspace.prepare()?;
        Ok(workspace)
    }

    /// Loads the judge profile that `--for` names, or returns `None` without that option.
    pub fn load_requested_profile(&self, workspace: &Workspace) -> Result<Option<JudgeProfile>> {
        self.judge_name.map(|name| JudgeProfile::from_name(workspace, name)).transpose()
    }

    /// Returns the problems that the arguments select, creating a package for each standalone file.
    pub fn select_problems(&self, workspace: &Workspace) -> Result<Vec<ProblemEntry>> {
        if self.arguments.is_empty() {
            return workspace.select_problems(&[]);
        }
        let mut entries = Vec::new();
        for argument in self.arguments {
            if is_rust_file(argument) && workspace.find_problems_named(argument).is_empty() {
                entries.push(standalone_file::create_standalone_entry(
                    workspace,
                    Path::new(argument),
                    self.load_requested_profile(workspace)?.as_ref(),
                )?);
            } else {
                entries.extend(workspace.select_problems(std::slice::from_ref(argument))?);
            }
        }
        Ok(entries)
    }

    /// Loads the problem of `entry` for building, with the judge profile that `--for` names.
    pub fn load_problem<'w>(
        &self,
        workspace: &'w Workspace,
        entry: &ProblemEntry,
    ) -> Result<Problem<'w>> {
        Problem::load_for_build(workspace, entry, self.load_requested_profile(workspace)?.as_ref())
    }
}

/// Whether the PROBLEM `argument` is the path of a Rust source file.
pub fn is_rust_file(argument: &str) -> bool {
    argument.ends_with(".rs")
}

//! `judge explain`: runs a solution on one input, and prints the visualization of its answer.

use crate::grading::context::BuildContext;
use crate::process::Limits;
use crate::scaffold;
use crate::toolchain::cargo::BuildMode;
use crate::toolchain::tools;
use crate::util::error::fail;
use crate::util::files;
use crate::workspace::test_cases::{normalize, store};
use crate::workspace::tools::ToolRole;
use crate::workspace::{Problem, Workspace};
use anstream::print;
use anyhow::{bail, Context, Result};
use std::path::PathBuf;

/// Visualize the solution's answer to an input, with the problem's visualizer
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
    /// The input file, or - for stdin [default: the first sample]
    file: Option<PathBuf>,
}

impl Options {
    /// Runs the solution and then the visualizer of the selected problem, and prints the latter's
    /// output. It also adds the visualizer to the problem's manifest as an editor target.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let (problem, file) =
            super::resolve_problem_and_file(workspace, &self.problem, &self.file)?;
        let name = &problem.name;
        let input_path = match file {
            Some(path) => path,
            None => find_first_sample_input(&problem)?,
        };
        let input = files::read_file_or_stdin(Some(&input_path))?;
        let input_file = files::create_temp_file(&normalize::normalize_input(&input))?;

        // The solution runs first: it validates the input, and its answer is the one to visualize.
        let context = BuildContext::new(&problem)?;
        let solution = context.configure_local_build(BuildMode::Release)?.build()?;
        let solution_run = solution.run(input_file.path(), Limits::HELPER)?;
        if let Some(failure) = solution_run.describe_failure_with_stderr() {
            fail!("on {}, {name} {failure}", files::display_path(&input_path));
        }

        let visualizer = tools::build_tool(&problem, ToolRole::Visualizer)?.with_context(|| {
            let path = problem.display_path(ToolRole::Visualizer.default_path());
            format!("{name} has no visualizer; write `pub fn explain` in {path}")
        })?;
        scaffold::tools::register_editor_target(&problem, ToolRole::Visualizer)?;
        let answer_file = files::create_temp_file(&solution_run.output)?;
        let visualizer_run = visualizer
            .with_arguments([answer_file.path()])
            .run(input_file.path(), Limits::HELPER)?;
        if let Some(failure) = visualizer_run.describe_failure_with_stderr() {
            bail!("the visualizer failed: it {failure}");
        }
        print!("{}", String::from_utf8_lossy(&visualizer_run.output));
        Ok(())
    }
}

/// Returns the input path of the first sample of `problem`. Fails if it has no samples.
fn find_first_sample_input(problem: &Problem) -> Result<PathBuf> {
    match store::list_samples(problem)?.samples.into_iter().next() {
        Some(sample) => Ok(sample.input),
        None => bail!("{} has no samples; name an input file", problem.name),
    }
}

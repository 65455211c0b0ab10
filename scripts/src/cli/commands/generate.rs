//! `judge generate`: prints one input from a problem's constraints or custom generator.

use crate::cli::reporter;
use crate::stress::generator::{GenerationParams, Generator};
use crate::stress::InputChecks;
use crate::workspace::{Problem, Workspace};
use anyhow::Result;

/// Print one generated input
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
    /// The same seed gives the same input [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of the input, relative to the constraints
    #[arg(long, value_enum, default_value_t = InputSize::Small)]
    size: InputSize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum InputSize {
    Smallest,
    Small,
    Largest,
}

impl Options {
    /// Generates one input of the selected size and seed, and writes it to stdout.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let problem = Problem::load_selected(workspace, self.problem.as_ref())?;
        let generator = Generator::new(&problem, InputChecks::from_problem(&problem)?)?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let params = match self.size {
            InputSize::Smallest => GenerationParams::smallest(seed),
            InputSize::Small => GenerationParams::small(seed),
            InputSize::Largest => GenerationParams::largest(seed),
        };
        reporter::write_stdout(&generator.generate_input(params)?.into_result()?.input)
    }
}

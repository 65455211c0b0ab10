//! `judge completions`: prints a shell completion script, generated from the clap definition.

use crate::cli::reporter;
use anyhow::Result;
use clap_complete::Shell;

/// Print a shell completion script for commands and options
#[derive(clap::Args)]
pub struct Options {
    /// The shell for which to generate the script
    shell: Shell,
}

impl Options {
    /// Writes the selected shell's completion script for `command` to stdout.
    pub fn run(&self, mut command: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "judge", &mut script);
        reporter::write_stdout(&script)
    }
}

//! `judge init`: creates a workspace, and prints each change and the next steps.

use crate::scaffold::init::{init_workspace, InitAction};
use crate::util::files::display_path;
use crate::util::invocation::ALIAS;
use crate::util::TOOL;
use anstream::println;
use anyhow::Result;
use std::path::{self, PathBuf};

/// Create a workspace, in an empty directory or in an existing repository
#[derive(clap::Args)]
pub struct Options {
    /// [default: the current directory]
    directory: Option<PathBuf>,
    /// Make the template depend on the library crate at this path, which is created if it is missing
    #[arg(long, value_name = "PATH")]
    library: Option<String>,
}

impl Options {
    /// Creates the workspace in the selected directory, keeping any files that exist.
    pub fn run(&self) -> Result<()> {
        let root = path::absolute(self.directory.as_deref().unwrap_or(".".as_ref()))?;
        for action in init_workspace(&root, self.library.as_deref())? {
            match action {
                InitAction::CreatedFile(path) => println!("created {}", display_path(&path)),
                InitAction::KeptFile(path) => println!("kept {}", display_path(&path)),
                InitAction::AddedIgnorePatterns { path, patterns } => {
                    println!("added {} to {}", patterns.join(" "), display_path(&path));
                }
                InitAction::AddedDependency(name) => println!("the template depends on {name}"),
            }
        }
        self.print_next_steps();
        Ok(())
    }

    /// Prints the numbered commands that start a contest in the new workspace.
    fn print_next_steps(&self) {
        let mut tool = TOOL.to_string();
        let mut steps = Vec::new();
        // The Cargo alias works only inside the clone, so the new workspace needs an installed `judge`.
        if tool == ALIAS {
            tool = "judge".to_owned();
            steps.push("cargo install --locked --path scripts".to_owned());
        }
        if let Some(directory) = &self.directory {
            steps.push(format!("cd {}", display_path(directory)));
        }
        steps.push(format!(
            "{tool} contest, and click Competitive Companion; or {tool} contest NAME a-g"
        ));
        for (step, number) in steps.iter().zip(1..) {
            println!("  {number}. {step}");
        }
    }
}

//! `judge new`: creates a problem crate in the workspace root, and prints the next steps.

use crate::scaffold;
use crate::util::TOOL;
use crate::workspace::config::signature::Signature;
use crate::workspace::{Settings, Workspace};
use anstream::println;
use anyhow::{Context, Result};

/// Create a problem crate that is ready to build
#[derive(clap::Args)]
pub struct Options {
    /// The crate's name and directory
    name: String,
    /// Create a function-style problem, as on Programmers: 'fn solution(a: Vec<i32>) -> i64', or the site's Java signature
    #[arg(long, value_name = "FN")]
    signature: Option<String>,
}

impl Options {
    /// Creates the problem, which is function-style if `--signature` is given.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let name = &self.name;
        let signature =
            self.signature.as_deref().map(Signature::parse).transpose().context("--signature")?;
        let is_function = signature.is_some();
        let site = if is_function { "programmers" } else { "" };
        let settings = Settings { site: site.to_owned(), ..Settings::default() };
        // Acquiring the lock creates a directory, and a rejected name must change nothing.
        scaffold::names::validate_new_package_name(workspace, name)?;
        let _lock = workspace.acquire_lock()?;
        scaffold::create_problem(workspace, name, &settings, signature.as_ref())?;

        let sample_command = if is_function { "import" } else { "add" };
        let io_hint = if is_function { "" } else { ", with its I/O in main.rs" };
        println!("created {name}/");
        println!("  1. {TOOL} {sample_command} {name}");
        println!("  2. solve it in {name}/src/solution.rs{io_hint}");
        println!("  3. {TOOL} check {name}");
        Ok(())
    }
}

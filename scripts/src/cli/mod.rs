//! The command line: argument parsing, one module per subcommand, and all printing.
//!
//! [`main`] dispatches to a module of `commands`. The lower layers return results or send events, and
//! `reporter` formats them. `watch` repeats a command after each save, and `destination` delivers a
//! bundle to a file, stdout or the clipboard.

mod clipboard_state;
mod commands;
mod destination;
mod library;
mod reporter;
mod toolchain_offer;
mod watch;

#[cfg(unix)]
use crate::process::supervisor;
use crate::util::{clipboard, diagnostics, invocation, TOOL};
use crate::workspace::{self, Workspace};
use clap::{CommandFactory, FromArgMatches, Parser};
use std::process::ExitCode;

/// Checks, stress-tests and bundles the problems of this workspace.
#[derive(Parser)]
#[command(name = "judge", version, after_help = AFTER_HELP)]
enum Command {
    Init(commands::init::Options),
    Contest(commands::contest::Options),
    Check(commands::check::Options),
    Run(commands::run::Options),
    Bundle(commands::bundle::Options),
    Open(commands::open::Options),
    Constraints(commands::constraints::Options),
    Probe(commands::probe::Options),
    Generate(commands::generate::Options),
    Stress(commands::stress::Options),
    Explain(commands::explain::Options),
    New(commands::new::Options),
    Add(commands::add::Options),
    Import(commands::import::Options),
    Sync(commands::sync::Options),
    Completions(commands::completions::Options),
    #[command(hide = true, name = clipboard::HOLDER_SUBCOMMAND)]
    HoldClipboard,
}

const AFTER_HELP: &str = "\
A PROBLEM is a package name, CONTEST/a, just a in that contest's directory, or a CONTEST for all its problems.
The path of a .rs file selects the problem that contains it; check, run and bundle also accept a standalone file.
With no PROBLEM, a command selects the problem or contest in the current directory.
In any other directory, check, bundle and sync select all problems, and the other commands require a name.
Exit status: 0 success; 1 a verdict or check failed; 2 usage or setup error.";

/// Parses the command line, runs the command and returns its exit status. Call it before starting any thread.
pub fn main() -> ExitCode {
    // The supervisor is dispatched first, because its startup delays every run of a solution.
    #[cfg(unix)]
    if let [_, first_argument, arguments @ ..] = &Vec::from_iter(std::env::args_os())[..]
        && first_argument == supervisor::SUPERVISOR_ARGUMENT
    {
        return ExitCode::from(reporter::report_outcome(supervisor::run_supervisor(arguments)));
    }
    // Otherwise a rustup proxy downloads the missing toolchain that a `rust-toolchain.toml` names.
    // SAFETY: no other thread has been started.
    unsafe { std::env::set_var("RUSTUP_AUTO_INSTALL", "0") };
    diagnostics::install_handler(reporter::print_diagnostic);
    invocation::detect_invocation(
        Workspace::find_root().is_ok_and(|root| workspace::is_clone(&root)),
    );
    let matches = Command::command().bin_name(TOOL.to_string()).get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    ExitCode::from(reporter::report_outcome(run_command(command)))
}

/// Runs the subcommand `command`, opening the current workspace if it needs one. On Unix it first
/// installs the signal handler.
fn run_command(command: Command) -> anyhow::Result<()> {
    #[cfg(unix)]
    crate::util::cancellation::install_signal_handler()?;
    match command {
        Command::Init(options) => options.run(),
        Command::Open(options) => options.run(&open_workspace()?),
        Command::Contest(options) => options.run(&open_workspace()?),
        Command::Run(options) => options.run(),
        Command::Check(options) => options.run(),
        Command::Bundle(options) => options.run(),
        Command::Constraints(options) => options.run(&open_workspace()?),
        Command::Probe(options) => options.run(&open_workspace()?),
        Command::Generate(options) => options.run(&open_workspace()?),
        Command::Stress(options) => options.run(&open_workspace()?),
        Command::Explain(options) => options.run(&open_workspace()?),
        Command::New(options) => options.run(&open_workspace()?),
        Command::Add(options) => options.run(&open_workspace()?),
        Command::Import(options) => options.run(&open_workspace()?),
        Command::Sync(options) => options.run(&Workspace::from_current_directory()?),
        Command::Completions(options) => options.run(Command::command()),
        Command::HoldClipboard => clipboard::hold_selection(),
    }
}

/// Opens the workspace around the current directory, and prepares it for a command that may write to it.
fn open_workspace() -> anyhow::Result<Workspace> {
    let workspace = Workspace::from_current_directory()?;
    workspace.prepare()?;
    Ok(workspace)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn argument_definitions_are_consistent() {
        Command::command().debug_assert();
    }
}

//! Detects the command that started the tool, so that messages suggest commands in the same form.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::{env, sync::OnceLock};

/// The Cargo alias that runs the tool in a clone of this repository.
pub const ALIAS: &str = "cargo judge";

/// Displays as the command that starts the tool, as in ``format!("run `{TOOL} sync`")``.
pub const TOOL: ToolCommand = ToolCommand;

/// The type of [`TOOL`].
pub struct ToolCommand;

static DETECTED_COMMAND: OnceLock<String> = OnceLock::new();

/// Sets the text of [`TOOL`] to `argv[0]`, quoted if it contains a space. If `argv[0]` has a directory, the
/// text is instead `judge` for a directory in `PATH` on Windows, or else [`ALIAS`] if `is_in_clone`. Only
/// the first call has an effect.
pub fn detect_invocation(is_in_clone: bool) {
    let program = PathBuf::from(env::args_os().next().unwrap_or("judge".into()));
    let directory = program.parent().filter(|directory| *directory != Path::new(""));
    // PowerShell passes the absolute path of a program that it found in PATH.
    let search_path = env::var_os("PATH").unwrap_or_default();
    let is_in_search_path = |directory: &Path| {
        cfg!(windows) && env::split_paths(&search_path).any(|entry| entry == directory)
    };
    DETECTED_COMMAND.get_or_init(|| match directory {
        Some(directory) if is_in_search_path(directory) => "judge".to_owned(),
        Some(_) if is_in_clone => ALIAS.to_owned(),
        _ if program.to_string_lossy().contains(' ') => format!("\"{}\"", program.display()),
        _ => program.display().to_string(),
    });
}

impl Display for ToolCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(DETECTED_COMMAND.get().map_or(ALIAS, String::as_str))
    }
}

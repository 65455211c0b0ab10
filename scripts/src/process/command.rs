//! Describes a program to run: its arguments, working directory and I/O conventions.
//!
//! A command line is split into arguments here, and is never passed to a shell.

use anyhow::{bail, ensure, Result};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

/// Replaces a literal apostrophe while a command is split. No argument can contain NUL.
const APOSTROPHE_PLACEHOLDER: char = '\0';

/// A command that can be run any number of times.
#[derive(Clone, Default)]
pub struct Program {
    /// The executable, followed by its arguments.
    pub arguments: Vec<OsString>,
    /// The working directory. By default it is inherited.
    pub directory: Option<PathBuf>,
    /// Whether `RUST_BACKTRACE` is enabled.
    pub backtrace: bool,
    /// Whether it is given an answer file, which keeps a debugging `println!` out of its answer.
    pub offers_answer_file: bool,
    pub files: NamedFiles,
    /// A known cause of slowness, to be reported after a timeout.
    pub timeout_hint: Option<String>,
}

/// The files that replace stdin and stdout. If either is set, the program runs in a temporary directory.
#[derive(Clone, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Program {
    /// Creates a program that runs the executable at `path` without arguments.
    pub fn new(path: impl Into<OsString>) -> Self {
        Self { arguments: vec![path.into()], ..Self::default() }
    }

    /// Creates a program for an executable built from a problem's source, which may use an answer file.
    pub fn from_solution_binary(path: impl Into<OsString>, backtrace: bool) -> Self {
        Self { backtrace, offers_answer_file: true, ..Self::new(path) }
    }

    /// Creates a program by splitting `command` into arguments with shell quoting rules. An
    /// apostrophe inside a word is literal, and so is a backslash on Windows. Fails on an empty
    /// command or an unclosed quote.
    pub fn parse(command: &str) -> Result<Self> {
        // A backslash in a Windows path is not an escape character.
        let escaped =
            if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
        let Some(words) = shlex::split(&mask_literal_apostrophes(&escaped)) else {
            bail!("the command {command:?} has an unclosed quote")
        };
        ensure!(!words.is_empty(), "the command is empty");
        let arguments = words.iter().map(|word| word.replace(APOSTROPHE_PLACEHOLDER, "'"));
        Ok(Self::default().with_arguments(arguments))
    }

    /// Returns a copy of this program with `arguments` appended.
    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.arguments.extend(arguments.into_iter().map(Into::into));
        program
    }

    /// Builds a [`Command`] that runs this program directly, without limits or supervision. It sets
    /// the working directory and `RUST_BACKTRACE`.
    pub fn to_command(&self) -> Command {
        let mut command = Command::new(&self.arguments[0]);
        command.args(&self.arguments[1..]);
        command.env("RUST_BACKTRACE", if self.backtrace { "1" } else { "0" });
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        command
    }
}

/// Replaces each apostrophe inside a word, as in `O'Brien/a.exe`, with [`APOSTROPHE_PLACEHOLDER`].
fn mask_literal_apostrophes(command: &str) -> String {
    let mut masked = String::new();
    let mut open_quote = None;
    for character in command.chars() {
        let is_in_word =
            masked.ends_with(char::is_alphanumeric) && !ends_with_short_option(&masked);
        match (character, open_quote) {
            ('\'', None) if is_in_word => {
                masked.push(APOSTROPHE_PLACEHOLDER);
                continue;
            }
            ('\'' | '"', None) => open_quote = Some(character),
            _ if open_quote == Some(character) => open_quote = None,
            _ => {}
        }
        masked.push(character);
    }
    masked
}

/// Whether the last word of `text` is an option such as `-e`, which a quoted value may follow directly.
fn ends_with_short_option(text: &str) -> bool {
    text.rsplit(' ').next().is_some_and(|word| word.starts_with('-') && word.len() == 2)
}

#[cfg(test)]
mod tests {
    use super::Program;

    #[test]
    fn apostrophe_inside_a_word_is_literal() {
        let program = Program::parse("O'Brien/py O'Brien/a.py").unwrap();
        assert_eq!(program.arguments, ["O'Brien/py", "O'Brien/a.py"]);
    }

    #[test]
    fn quotes_group_words() {
        let program = Program::parse("\"James' files/a\" 'b c' -e'd e' f='g h'").unwrap();
        assert_eq!(program.arguments, ["James' files/a", "b c", "-ed e", "f=g h"]);
    }

    #[test]
    fn unclosed_quote_is_rejected() {
        let error = Program::parse("a 'b").err().unwrap();
        assert_eq!(error.to_string(), "the command \"a 'b\" has an unclosed quote");
    }
}

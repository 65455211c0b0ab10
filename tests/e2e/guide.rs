//! Replays the commands in the manual, and compares their output with its transcripts.
//!
//! In a `console` block, a command follows `$ `, and its stdin is between `<<END` and `END`. A `rust`
//! block starts with a comment that names the file to which it is written.

use crate::support::*;
use regex_lite::Regex;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, iter};

/// Returns the non-blank lines of `output`, without the text that varies between runs or machines.
fn normalize_output(output: &str) -> Vec<String> {
    static REDACTIONS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        [
            (r"\s+", " "),
            (r"\d[\d.]* (ms|MB|bytes)\b", "# $1"),
            (r"rustc [\d.]+", "rustc #"),
            // This clause depends on the operating system, and on whether the judge's compiler is installed.
            (r"; not (with|on) [^;]*", ""),
        ]
        .map(|(pattern, replacement)| (Regex::new(pattern).unwrap(), replacement))
    });
    let normalize_line = |line: &str| {
        REDACTIONS.iter().fold(line.to_owned(), |line, (pattern, replacement)| {
            pattern.replace_all(&line, *replacement).into_owned()
        })
    };
    output.lines().map(str::trim).filter(|line| !line.is_empty()).map(normalize_line).collect()
}

/// Splits `command_line` at the whitespace outside single quotes, and removes the quotes.
fn split_arguments(command_line: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    for (index, segment) in command_line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            arguments.push(segment);
        } else {
            arguments.extend(segment.split_whitespace());
        }
    }
    arguments
}

/// A simulated shell session, in which one page of the manual is replayed.
struct ShellSession {
    workspace: TestWorkspace,
    /// Relative to the workspace. It is empty or ends with `/`.
    current_directory: String,
}

impl ShellSession {
    /// Starts a session in an empty directory.
    fn new() -> Self {
        Self { workspace: TestWorkspace::new(), current_directory: String::new() }
    }

    /// Starts a session in a directory that has the standalone file `a.rs` and one sample for it.
    fn with_standalone_file() -> Self {
        let session = Self::new();
        session.workspace.write_file("a.rs", "fn main() { println!(\"3\") }");
        session.workspace.write_file("test/sample-1.in", "1 2\n");
        session.workspace.write_file("test/sample-1.out", "3\n");
        session
    }

    /// Starts a session in the contest `round1`, whose problem `a` has `solve_body` and one sample.
    fn with_contest_problem(solve_body: &str) -> Self {
        let workspace = TestWorkspace::new();
        workspace.run_judge(&["init"]).assert_status(0);
        workspace.run_judge(&["contest", "round1", "a", "--for", "codeforces"]).assert_status(0);
        workspace.set_solve_body("round1/a/src/main.rs", solve_body);
        workspace.add_sample("round1/a", "1 2", "3");
        Self { workspace, current_directory: "contests/round1/".to_owned() }
    }

    /// Runs `command_line`, which must be a `cd` or `judge` command, and returns its output.
    fn run_command_line(&mut self, command_line: &str, stdin: &str) -> String {
        match &split_arguments(command_line)[..] {
            ["cd", directory] => {
                self.current_directory += &format!("{directory}/");
                String::new()
            }
            ["judge", arguments @ ..] => self.run_judge(arguments, stdin),
            _ => panic!("cannot replay `{command_line}`"),
        }
    }

    /// Runs `judge` with `arguments`, and returns its stdout and stderr interleaved as on a terminal.
    ///
    /// The program is started through `PATH`, because its messages repeat how it was invoked.
    fn run_judge(&self, arguments: &[&str], stdin: &str) -> String {
        let workspace = &self.workspace;
        workspace.write_file(".stdin", stdin);
        let log = fs::File::create(workspace.get_path(".log")).unwrap();
        let inherited_path = env::var_os("PATH").unwrap();
        let search_directories = iter::once(get_binary("judge").with_file_name(""))
            .chain(env::split_paths(&inherited_path));
        Command::new("judge")
            .args(arguments)
            .current_dir(workspace.get_path(&self.current_directory))
            .env("PATH", env::join_paths(search_directories).unwrap())
            .envs(workspace.get_environment())
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("SSH_CONNECTION")
            .env_remove("SSH_TTY")
            .stdin(fs::File::open(workspace.get_path(".stdin")).unwrap())
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .status()
            .unwrap();
        workspace.read_file(".log")
    }

    /// Runs the first line of `transcript`. Returns that command and its actual output, if the
    /// output differs from the rest of `transcript`.
    fn find_mismatch(&mut self, transcript: &str) -> Option<String> {
        let (first_line, rest) = transcript.split_once('\n').unwrap_or((transcript, ""));
        let (command_line, (stdin, expected)) = match first_line.strip_suffix("<<END") {
            Some(command_line) => (command_line, rest.split_once("END").unwrap()),
            None => (first_line, ("", rest)),
        };
        let actual = self.run_command_line(command_line, stdin);
        (normalize_output(&actual) != normalize_output(expected))
            .then(|| format!("$ {first_line}\n{actual}"))
    }

    /// Writes `block` to the file that its first line names. A `fn solve` replaces only that function.
    fn write_source_block(&self, block: &str) {
        let (comment, source) = block.trim_start().split_once('\n').unwrap();
        let path = format!("{}{}", self.current_directory, comment.strip_prefix("// ").unwrap());
        match source.strip_prefix("fn solve() {\n") {
            Some(body) => self.workspace.set_solve_body(
                path.strip_prefix("contests/").unwrap(),
                body.trim_end().strip_suffix("\n}").unwrap(),
            ),
            None => self.workspace.write_file(&path, source),
        }
    }

    /// Replays `page`, a path in the repository, and asserts that each command prints its transcript.
    #[track_caller]
    fn assert_transcripts_match(mut self, page: &str) {
        let markdown = fs::read_to_string(get_repository_root().join(page)).unwrap();
        let markdown = markdown.replace("\r\n", "\n");
        let mut command_count = 0;
        let mut mismatches = Vec::new();
        for block in markdown.split("```").skip(1).step_by(2) {
            if let Some(block) = block.strip_prefix("console") {
                for transcript in block.split("\n$ ").skip(1) {
                    command_count += 1;
                    mismatches.extend(self.find_mismatch(transcript));
                }
            } else if let Some(block) = block.strip_prefix("rust\n") {
                self.write_source_block(block);
            }
        }
        assert!(mismatches.is_empty(), "{page} lacks this output:\n{}", mismatches.join("\n"));
        assert!(command_count > 0, "{page} has no commands");
        let prompt_count = markdown.matches("\n$ ").count();
        assert_eq!(command_count, prompt_count, "{page} has a command outside a `console` block");
    }
}

#[test]
fn guide_page_matches_tool_output() {
    ShellSession::new().assert_transcripts_match("docs/guide.md");
}

#[test]
fn moving_in_page_matches_tool_output() {
    ShellSession::with_standalone_file().assert_transcripts_match("docs/moving-in.md");
}

#[test]
fn editors_page_matches_tool_output() {
    ShellSession::with_contest_problem(SUM_BODY).assert_transcripts_match("docs/editors.md");
}

#[test]
fn commands_page_matches_tool_output() {
    ShellSession::with_contest_problem(SUM_BODY).assert_transcripts_match("docs/commands.md");
}

#[test]
fn contests_page_matches_tool_output() {
    ShellSession::with_contest_problem(SUM_BODY).assert_transcripts_match("docs/contests.md");
}

#[test]
fn generators_page_matches_tool_output() {
    ShellSession::with_contest_problem("input! { n: usize, a: [i64; n] }")
        .assert_transcripts_match("docs/generators.md");
}

#[test]
fn judges_page_matches_tool_output() {
    ShellSession::with_contest_problem("std::thread::spawn(|| println!(\"3\")).join().unwrap();")
        .assert_transcripts_match("docs/judges.md");
}

#[test]
fn checkers_page_matches_tool_output() {
    let session = ShellSession::with_contest_problem("println!(\"4\");");
    session.workspace.add_setting("contests/round1/a", "compare = 'none'");
    session.assert_transcripts_match("docs/checkers.md");
}

#[test]
fn libraries_page_matches_tool_output() {
    let session = ShellSession::with_contest_problem("println!(\"{}\", algo::THREE);");
    let workspace = &session.workspace;
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0);
    workspace.write_file("algo/src/lib.rs", "pub const THREE: u8 = 3; pub fn unused() {}");
    workspace.add_dependencies("contests/round1/a", "algo = { path = '../../../algo' }");
    session.assert_transcripts_match("docs/libraries.md");
}

#[test]
#[ignore = "needs a clipboard"]
fn readme_matches_tool_output() {
    let _clipboard = CLIPBOARD.lock();
    ShellSession::with_standalone_file().assert_transcripts_match("README.md");
}

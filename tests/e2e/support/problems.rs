//! Runs the three solved problems and their tools directly, without `judge`.

use super::binaries::{get_binary, get_repository_root};
use super::command::{create_command, run_command, CommandOutput};
use std::fs;

/// Runs the release build of `problem` with `input` on stdin.
pub fn run_solution(problem: &str, input: impl Into<Vec<u8>>) -> CommandOutput {
    run_command(create_command(get_binary(problem)).write_stdin(input))
}

/// Runs the tool of `problem` that `arguments` select, with `input` on stdin, and returns its stdout.
pub fn run_problem_tool(problem: &str, arguments: &[&str], input: &str) -> String {
    let mut command = create_command(get_binary(&format!("{problem}_tools")));
    run_command(command.args(arguments).write_stdin(input)).assert_status(0).stdout
}

/// Generates `count` inputs for `problem`, of every size up to the statement's limits.
pub fn generate_inputs(problem: &str, count: u64) -> impl Iterator<Item = String> {
    (0..count).map(move |seed| {
        let scale = (seed % 11 * 10).to_string();
        run_problem_tool(problem, &["generate", &seed.to_string(), &scale, "random", "random"], "")
    })
}

/// Returns the input and the answer of each sample of `problem`.
pub fn read_samples(problem: &str) -> Vec<(String, String)> {
    let mut samples = Vec::new();
    for entry in fs::read_dir(get_repository_root().join(problem).join("samples")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "in") {
            let answer = fs::read_to_string(path.with_extension("out")).unwrap();
            samples.push((fs::read_to_string(path).unwrap(), answer));
        }
    }
    assert!(!samples.is_empty());
    samples
}

/// Returns the source of a `tools/generate.rs` whose input is one integer in `range`, such as `1..=9`.
pub fn format_integer_generator(range: &str) -> String {
    let signature = "pub fn generate(choices: &mut crate::toolkit::Choices) -> String";
    format!("{signature} {{ choices.int({range}).to_string() }}")
}

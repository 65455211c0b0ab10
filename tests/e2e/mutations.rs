//! Mutation tests: the samples and the generators of the solved problems detect each known mistake.

use crate::support::*;
use std::path::PathBuf;

/// A file in a problem's `src`, a correct fragment of it, and an incorrect replacement.
type Mutation = (&'static str, &'static str, &'static str);

/// Compiles one program that contains every mutant of `problem`. Its argument is an index into `mutations`.
fn compile_mutants(workspace: &TestWorkspace, problem: &str, mutations: &[Mutation]) -> PathBuf {
    let read_source =
        |file: &str| workspace.read_file(&format!("{problem}/src/{file}")).replace("\r\n", "\n");
    let main = read_source("main.rs");
    let is_snippet = |line: &&str| line.starts_with("mod ") && *line != "mod solution;";
    let snippets: Vec<&str> = main.lines().filter(is_snippet).collect();
    let mut program = format!("#![allow(warnings)]\n{}\n", snippets.join("\n"));
    let mut match_arms = String::new();
    for (index, &(mutated_file, original, replacement)) in mutations.iter().enumerate() {
        assert!(read_source(mutated_file).contains(original), "{mutated_file} has no {original:?}");
        let [mut main, solution] = ["main.rs", "solution.rs"].map(|file| {
            read_source(file).replacen(original, replacement, usize::from(file == mutated_file))
        });
        for declaration in &snippets {
            main = main.replace(declaration, &declaration.replace("mod ", "use crate::"));
        }
        let main = main
            .replace("fn main", "pub fn main")
            .replace("mod solution;", &format!("mod solution {{\n{solution}}}"));
        program += &format!("mod mutant_{index} {{\n{main}}}\n");
        match_arms += &format!("\"{index}\" => mutant_{index}::main(), ");
    }
    program += &format!(
        "fn main() -> std::process::ExitCode {{
            match &*std::env::args().nth(1).unwrap() {{ {match_arms} _ => panic!() }}
        }}"
    );
    let path = format!("{problem}/src/mutants.rs");
    workspace.write_file(&path, program);
    workspace.compile_file("2021", &path)
}

/// Asserts that both `check` and `stress` detect each of `mutations`. Returns the shrunk counterexamples.
fn find_counterexamples(problem: &str, mutations: &[Mutation]) -> Vec<String> {
    let workspace = TestWorkspace::from_repository();
    let program = compile_mutants(&workspace, problem, mutations);
    let remove_saved_file = |extension: &str| {
        let path = format!("{problem}/samples/stress-1.{extension}");
        let text = workspace.read_file(&path);
        std::fs::remove_file(workspace.get_path(&path)).unwrap();
        text
    };
    let find_counterexample = |index: usize| {
        let solution = format!("'{}' {index}", program.display());
        workspace.run_judge(&["check", problem, "--solution", &solution]).assert_status(1);
        workspace
            .run_judge(&["stress", problem, "--seed", "1", "--solution", &solution])
            .assert_status(1)
            .assert_contains("reference:")
            .assert_contains("saved as");
        let input = remove_saved_file("in");
        let expected = run_solution(problem, input.as_str()).assert_status(0).stdout;
        assert_eq!(remove_saved_file("out"), expected);
        input
    };
    (0..mutations.len()).map(find_counterexample).collect()
}

#[test]
fn robot_mutants_are_detected_and_shrunk() {
    let cases = [
        (
            (
                "solution.rs",
                "Direction::West => (-1, column)",
                "Direction::West => (1, width - 1 - column)",
            ),
            15,
        ),
        (("solution.rs", "if command.clockwise", "if !command.clockwise"), 18),
        (
            (
                "solution.rs",
                "pointer = (pointer + forward_shift)",
                "pointer = (pointer * 0 + forward_shift)",
            ),
            20,
        ),
        (("solution.rs", "== OBSTACLE", "<= 0"), 15),
        (("solution.rs", "score += std::mem::take(&mut cells[cell])", "score += cells[cell]"), 22),
        (
            (
                "main.rs",
                "Grid { width, height, cells }, start",
                "Grid { width: height, height: width, cells }, start",
            ),
            15,
        ),
        (("main.rs", "end.column + 1, end.row + 1", "end.row + 1, end.column + 1"), 15),
        (("main.rs", "\"a wheel number\", 0..=", "\"a wheel number\", 1..="), 15),
    ];
    let inputs = find_counterexamples("robot", &cases.map(|(mutation, _)| mutation));
    for (input, (mutation, max_tokens)) in inputs.iter().zip(cases) {
        assert!(input.split_whitespace().count() <= max_tokens, "{mutation:?}:\n{input}");
    }
}

#[test]
fn maze_escape_mutants_are_detected_and_shrunk() {
    let mutations = [
        (" || extra_steps % 2 == 1", ""),
        ("extra_steps < 0 || ", ""),
        ("pairs.min(n - x.max(r))", "0"),
        ("(pairs - further_down).min(y.min(c) - 1)", "0"),
        ("if m > 1", "if m < 1"),
    ];
    for input in find_counterexamples(
        "maze_escape",
        &mutations.map(|(original, replacement)| ("solution.rs", original, replacement)),
    ) {
        assert!(input.split_whitespace().all(|number| number.len() == 1), "{input}");
    }
}

#[test]
fn key_lock_mutants_are_detected_and_shrunk() {
    let mutations = [
        ("return true;", "return false;"),
        ("shifted & width_mask == holes[row]", "shifted == holes[row]"),
        ("shifted & width_mask == holes[row]", "shifted & holes[row] == holes[row]"),
        ("(0..4).any(|_| {", "(0..8).any(|index| { if index == 4 { key.reverse() }"),
        ("(0..4).any", "(0..1).any"),
    ];
    for input in find_counterexamples(
        "key_lock",
        &mutations.map(|(original, replacement)| ("solution.rs", original, replacement)),
    ) {
        assert!(input.matches(['0', '1']).count() <= 72, "{input}");
    }
}

//! `stress`: differential testing against a reference, shrinking, and the saved counterexamples.

use crate::probe::{create_constrained_problem, ARRAY_CONSTRAINTS};
use crate::support::*;

const REFERENCE_PATH: &str = "contests/c/a/tools/reference.rs";
const REFERENCE_PLACEHOLDER: &str = "todo!(\"solve it slowly\");";

/// A generator of directed graphs that resamples each self-loop.
const GRAPH_GENERATOR: &str = r#"pub fn generate(choices: &mut crate::toolkit::Choices) -> String {
    let node_count = 40 + choices.size(0..=9);
    let edges = (0..choices.size(1..=200)).map(|_| loop {
        let edge = [choices.int(1..=node_count), choices.int(1..=node_count)];
        if edge[0] != edge[1] { break edge }
    });
    format!("{:?}", edges.collect::<Vec<_>>())
}"#;

/// Creates a problem whose input is one integer. Its generator is built in, so nothing is compiled.
fn create_integer_problem() -> TestWorkspace {
    create_constrained_problem("input! { _n: u32 }", "1 <= n <= 1e9")
}

/// Runs `stress` with `options`, on a solution and a reference that execute the given scripts.
fn run_fake_stress(
    workspace: &TestWorkspace,
    solution_script: &str,
    reference_script: &str,
    options: &[&str],
) -> CommandOutput {
    let mut stress = workspace.create_judge_command(&["stress"]);
    stress.args(["--solution", &format_fake_command(solution_script)]);
    stress.args(["--reference", &format_fake_command(reference_script)]);
    run_command(stress.args(options))
}

#[test]
fn correct_solution_passes_and_saves_nothing() {
    let workspace = TestWorkspace::from_repository();
    let samples = workspace.list_directory("maze_escape/samples");
    let solution = format!("'{}'", get_binary("maze_escape").display());
    workspace
        .run_judge(&["stress", "maze_escape", "--runs", "30", "--solution", &solution])
        .assert_status(0)
        .assert_contains("30 runs agreed");
    assert_eq!(workspace.list_directory("maze_escape/samples"), samples);
}

#[test]
fn seed_determines_inputs() {
    let workspace = create_integer_problem();
    let record_inputs = |seed| {
        workspace.write_file("inputs", "start");
        let script = "read; write-file inputs <inputs $line";
        run_fake_stress(&workspace, script, "", &["--runs", "8", "--seed", seed]).assert_status(0);
        workspace.read_file("inputs")
    };
    let inputs = record_inputs("7");
    assert_eq!(record_inputs("7"), inputs);
    assert_ne!(record_inputs("8"), inputs);
}

#[test]
fn timeout_is_shrunk() {
    let workspace = TestWorkspace::from_repository();
    let hang = "while n > 3 { std::thread::park() }\nOk(solution(";
    workspace.replace_text("maze_escape/src/main.rs", "Ok(solution(", hang);
    workspace
        .run_judge(&["stress", "maze_escape", "--seed", "1", "--time-limit", "0.5"])
        .assert_status(1)
        .assert_contains("TLE: exceeded the time limit of 0.5 s");
    assert!(workspace.read_file("maze_escape/samples/stress-1.in").starts_with("4 2 1 1 "));
}

#[test]
fn failing_reference_or_generator_is_setup_error() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "p"]).assert_status(0);
    let stress = || workspace.run_judge(&["stress", "p"]).assert_status(2);
    stress()
        .assert_stdout(str![[r#"
created p/tools/generate.rs: generate one valid input there, or leave it and paste the constraints
created p/tools/reference.rs: write a brute-force solution

"#]])
        .assert_stderr(str![[r#"
error: nothing was tested; complete the created files, and run `stress` again

"#]]);
    stress().assert_contains("the reference failed").assert_contains("not yet implemented");
    workspace.replace_text("p/tools/generate.rs", "1..=100", "1..=0");
    stress().assert_contains("the generator failed").assert_contains("empty range");
    assert!(workspace.list_directory("p/samples").is_empty());
}

#[test]
fn constant_generator_is_setup_error() {
    let workspace = create_integer_problem();
    workspace.run_judge(&["add", "--generator"]).assert_status(0);
    workspace.write_file("contests/c/a/tools/generate.rs", format_integer_generator("3..=3"));
    run_fake_stress(&workspace, "", "", &["--runs", "12"]).assert_status(2).assert_stderr(str![[
        r#"
c_a: 12 runs with --seed [SEED]
error: c_a: the generator gave the same input in all 12 runs, so only that one was tested

"#
    ]]);
}

#[test]
fn nondeterministic_reference_saves_nothing() {
    let workspace = create_integer_problem();
    run_fake_stress(&workspace, "print 0", "print $pid", &["--seed", "1"])
        .assert_status(2)
        .assert_contains("nothing was saved")
        .assert_contains("a different answer when run again");
    assert!(workspace.list_directory("contests/c/a/samples").is_empty());
}

#[test]
fn reference_that_fails_sample_saves_nothing() {
    let workspace = create_integer_problem();
    workspace.add_sample("c/a", "7", "7");
    run_fake_stress(&workspace, "read; print $line", "print 1000", &["--seed", "1"])
        .assert_status(2)
        .assert_stderr(str![[r#"
c_a: 500 runs with --seed 1
WA on run [..] with --seed 1; shrinking [..] bytes
error: nothing was saved: the reference failed: it disagrees with contests/c/a/samples/sample-1.out, so one of them is wrong
line 1
  expected: 7
  actual:   1000

"#]]);
    assert_eq!(workspace.list_directory("contests/c/a/samples"), ["sample-1.in", "sample-1.out"]);
}

#[test]
fn counterexample_is_set_aside_when_reference_option_changes() {
    let workspace = create_integer_problem();
    run_fake_stress(&workspace, "print 7", "print 8", &["--seed", "1"])
        .assert_status(1)
        .assert_stdout(str![[r#"
input:
    1
reference:
    8
solution:
    7
WA: line 1
  expected: 8
  actual:   7
saved as contests/c/a/samples/stress-1.in

"#]]);
    run_fake_stress(&workspace, "print 7", "print 7", &["--runs", "3"])
        .assert_status(0)
        .assert_contains("set aside");
    assert_eq!(
        workspace.list_directory("contests/c/a/set-aside/samples"),
        ["stress-1.in", "stress-1.out"]
    );
}

#[test]
fn counterexample_is_set_aside_when_reference_is_fixed() {
    let body = r#"input! { n: usize, a: [u64; n] } println!("{}", a.iter().sum::<u64>());"#;
    let workspace = create_constrained_problem(body, "1 <= n <= 99\n1 <= a <= 9");
    workspace.add_sample("c/a", "1 5", "5");
    workspace.run_judge(&["stress"]).assert_status(2).assert_contains("reference.rs");
    let wrong_sum =
        r#"let _subset_count = 1_u8 << n; println!("{}", a.iter().take(2).sum::<u64>());"#;
    workspace.replace_text(REFERENCE_PATH, REFERENCE_PLACEHOLDER, wrong_sum);
    workspace
        .run_judge(&["stress", "--runs", "40", "--max-size", "2"])
        .assert_status(0)
        .assert_contains("different inputs")
        .assert_lacks("kept small");
    workspace
        .run_judge(&["stress", "--seed", "1"])
        .assert_status(1)
        .assert_contains("saved as contests/c/a/samples/stress-1.in");

    workspace.replace_text(REFERENCE_PATH, ".take(2)", "");
    workspace
        .run_judge(&["check"])
        .assert_status(0)
        .assert_contains("the reference now gives a different answer");
    assert_eq!(workspace.read_file("contests/c/a/set-aside/samples/stress-1.in"), "3\n1 1 1\n");
    assert_eq!(workspace.list_directory("contests/c/a/samples"), ["sample-1.in", "sample-1.out"]);
    workspace
        .run_judge(&["stress", "--runs", "76", "--seed", "1"])
        .assert_status(0)
        .assert_contains("kept small")
        .assert_contains("shift left");
}

#[test]
fn input_size_is_reduced_for_slow_reference() {
    let body = r#"input! { n: usize, a: [u32; n] } println!("{}", a.len());"#;
    let workspace = create_constrained_problem(body, ARRAY_CONSTRAINTS);
    workspace.run_judge(&["stress"]).assert_status(2).assert_stdout(str![[r#"
created contests/c/a/tools/reference.rs: write a brute-force solution

"#]]);
    let slow_body = r#"while n > 2000 { std::thread::park() } println!("{n}");"#;
    workspace.replace_text(REFERENCE_PATH, REFERENCE_PLACEHOLDER, slow_body);
    workspace
        .run_judge(&["stress", "--runs", "78", "--seed", "1"])
        .assert_status(0)
        .assert_contains("kept small")
        .assert_contains("78 runs agreed");

    // The solution keeps the problem's time limit, whatever limit the reference has.
    let solution = format_fake_command("read; if-different $line 1 & sleep 600000; print 1");
    workspace
        .run_judge(&["stress", "--seed", "1", "--time-limit", "0.2", "--solution", &solution])
        .assert_status(1)
        .assert_contains("the time limit of 0.2 s");
}

#[test]
fn graph_from_rejection_sampling_shrinks_to_minimum() {
    let workspace = TestWorkspace::from_repository();
    let signature = "fn solution(edges: Vec<Vec<i64>>) -> bool";
    workspace.run_judge(&["new", "p", "--signature", signature]).assert_status(0);
    workspace.run_judge(&["stress", "p"]).assert_status(2).assert_contains("complete the created");
    workspace.write_file("p/tools/generate.rs", GRAPH_GENERATOR);
    let has_two_cycle = "edges.iter().any(|edge| edges.contains(&vec![edge[1], edge[0]]))";
    let reference_placeholder = "todo!(\"answer slowly for {:?}\", edges)";
    workspace.replace_text("p/tools/reference.rs", reference_placeholder, has_two_cycle);
    let solution_placeholder = "todo!(\"solve it for {:?}\", edges)";
    workspace.replace_text("p/src/solution.rs", solution_placeholder, "edges.is_empty()");
    workspace.run_judge(&["stress", "p", "--seed", "1"]).assert_status(1);
    let input = workspace.read_file("p/samples/stress-1.in");
    assert!(["[[1, 2], [2, 1]]\n", "[[2, 1], [1, 2]]\n"].contains(&&*input), "{input}");

    // A reference is built with overflow checks.
    workspace.replace_text("p/tools/reference.rs", has_two_cycle, "edges[0][0] + i64::MAX > 0");
    workspace
        .run_judge(&["stress", "p"])
        .assert_status(2)
        .assert_contains("the reference failed")
        .assert_contains("overflow");
}

//! From `new` to a checked bundle, for each kind of problem, with only the documented commands.

use crate::support::*;
use std::{fs, io, process};

const SOLUTION_PATH: &str = "p/src/solution.rs";
const REFERENCE_PATH: &str = "p/tools/reference.rs";

/// Creates the stdin problem `p`, whose solution returns the expression `solution`.
fn create_stdin_problem(solution: &str, [input, answer]: [&str; 2]) -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "p"]).assert_status(0);
    workspace.add_sample("p", input, answer);
    workspace.replace_text(SOLUTION_PATH, SOLUTION_PLACEHOLDER, solution);
    workspace
}

/// Creates the function-style problem `p`, and imports its samples from `table`.
fn create_function_problem(signature: &str, table: &str) -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "p", "--signature", signature]).assert_status(0);
    create_stress_tools(&workspace);
    run_command(workspace.create_judge_command(&["import", "p"]).write_stdin(table))
        .assert_status(0);
    workspace
}

/// Runs `stress` for the first time, which creates the generator and the reference.
fn create_stress_tools(workspace: &TestWorkspace) {
    let output = workspace.run_judge(&["stress", "p"]).assert_status(2);
    output
        .assert_stdout(str![[r#"
created p/tools/generate.rs: generate one valid input there, or leave it and paste the constraints
created p/tools/reference.rs: write a brute-force solution

"#]])
        .assert_stderr(str![[r#"
error: nothing was tested; complete the created files, and run `stress` again

"#]]);
    assert_eq!(workspace.list_directory("p/tools"), ["generate.rs", "reference.rs"]);
}

/// Adds a reference to a stdin problem. It prints `expression`, which can use `count` and `values`.
fn add_reference(workspace: &TestWorkspace, expression: &str) {
    create_stress_tools(workspace);
    let input = "input! { count: usize, values: [i64; count] }";
    let body = format!("{input} println!(\"{{}}\", {expression});");
    workspace.replace_text(REFERENCE_PATH, "todo!(\"solve it slowly\");", &body);
}

/// Asserts that `p` passes `stress`, and is bundled without a pruning fallback.
#[track_caller]
fn assert_stress_and_bundle_pass(workspace: &TestWorkspace) {
    workspace.run_judge(&["stress", "p", "--runs", "12"]).assert_status(0);
    let output = workspace.run_judge(&["bundle", "p", "--for", "codeforces"]);
    let stderr = output.assert_status(0).assert_contains("wrote dist").stderr;
    assert!(!stderr.contains("pruning"), "{stderr}");
}

#[test]
fn stdin_problem_is_bundled_after_fixing_counterexample() {
    let maximum_subarray =
        "values.iter().fold((0, 0), |(best, sum), &v| (best.max(v.max(sum + v)), v.max(sum + v))).0";
    let workspace = create_stdin_problem(maximum_subarray, ["4\n2 -3 4 1", "5"]);
    add_reference(
        &workspace,
        "(1..=count).flat_map(|n| values.windows(n)).map(|w| w.iter().sum::<i64>()).max().unwrap()",
    );
    workspace.run_judge(&["check", "p"]).assert_status(0);
    workspace.run_judge(&["stress", "p", "--seed", "1"]).assert_status(1);
    assert_eq!(workspace.read_file("p/samples/stress-1.in"), "1\n-1\n");
    workspace.run_judge(&["check", "p"]).assert_status(1).assert_stdout(str![[r#"
AC   p/sample-1 [USAGE]
WA   p/stress-1 [USAGE]
     line 1
       expected: -1
       actual:   0
     input:
         1
         -1

"#]]);
    workspace.replace_text(SOLUTION_PATH, "(0, 0)", "(i64::MIN, 0)");
    assert_stress_and_bundle_pass(&workspace);
}

#[test]
fn table_import_requires_function_problem() {
    let workspace = create_stdin_problem("0", ["0", "0"]);
    let mut import = workspace.create_judge_command(&["import", "p"]);
    run_command(import.write_stdin("values\tresult\n[1]\t1")).assert_status(2).assert_stderr(str![
        [r#"
error: cannot import a table (use `cargo judge add` unless the problem is function-style): p parses stdin itself

"#]
    ]);
}

#[test]
fn function_problem_accepts_strings_with_delimiters() {
    let table = "words\tresult\n[\"a, b\", \"[가 나]\"]\t\"[가 나]a, b\"\n[\"\"]\t\"\"\n";
    let workspace = create_function_problem("fn solution(words: Vec<String>) -> String", table);
    let solution = "words.into_iter().rev().collect()";
    let reference = "words.iter().fold(String::new(), |text, word| format!(\"{word}{text}\"))";
    workspace.replace_text(SOLUTION_PATH, "todo!(\"solve it for {:?}\", words)", solution);
    workspace.replace_text(REFERENCE_PATH, "todo!(\"answer slowly for {:?}\", words)", reference);
    assert_stress_and_bundle_pass(&workspace);
}

#[test]
fn float_tolerance_applies_to_stress_and_bundle() {
    let mean = "values.iter().sum::<i64>() as f64 / values.len() as f64";
    let workspace = create_stdin_problem(mean, ["3\n1 1 2", "1.3333333"]);
    workspace.replace_text(SOLUTION_PATH, "-> i64", "-> f64");
    add_reference(
        &workspace,
        "format!(\"{:.9}\", values.iter().map(|&v| v as f64 / count as f64).sum::<f64>())",
    );
    workspace.run_judge(&["check", "p"]).assert_status(1).assert_stdout(str![[r#"
WA   p/sample-1 [USAGE]
     line 1
       expected: 1.3333333
       actual:   1.3333333333333333
     it differs only in precision; `float-tolerance = 1e-6` accepts that, if the judge does
     input:
         3
         1 1 2

"#]]);
    workspace.add_setting("p", "float-tolerance = 1e-6");
    assert_stress_and_bundle_pass(&workspace);
}

#[test]
fn checker_decides_among_multiple_correct_answers() {
    const CHECKER_PATH: &str = "p/tools/check.rs";
    let last_maximum = "values.iter().zip(1..).max().unwrap().1";
    let first_maximum = "1 + values.iter().position(|v| Some(v) == values.iter().max()).unwrap()";
    let workspace = create_stdin_problem(last_maximum, ["3\n7 1 7", "1"]);
    add_reference(&workspace, first_maximum);
    let checker = include_str!("../fixtures/journeys/index_of_maximum/check.rs");
    workspace.write_file(CHECKER_PATH, checker);
    workspace.add_setting("p", "checker = \"tools/check.rs\"");
    assert_stress_and_bundle_pass(&workspace);

    workspace.replace_text(SOLUTION_PATH, "max()", "min()");
    workspace.run_judge(&["check", "p"]).assert_status(1).assert_stdout(str![[r#"
WA   p/sample-1 [USAGE]
     the checker rejected it
         not a maximum
     input:
         3
         7 1 7

"#]]);

    // A faulty checker is a setup error, not a wrong answer.
    let panicking = "#[path = \"../src/entry.rs\"] mod entry;\nfn main() { panic!(\"broken\") }";
    workspace.write_file(CHECKER_PATH, panicking);
    let output = workspace.run_judge(&["check", "p"]).assert_status(2);
    output
        .assert_contains("the checker failed")
        .assert_contains("check.rs:2:")
        .assert_contains("broken");
    workspace.write_file(CHECKER_PATH, "fn main() { std::process::exit(1) }");
    let output = workspace.run_judge(&["check", "p"]);
    output.assert_status(2).assert_contains("also rejects the expected output");
}

#[test]
fn optimized_bundle_supports_recursion_depth_of_one_million() {
    let recursive_sum = "let Some((first, rest)) = values.split_first() else { return 0 };
        let frame = std::hint::black_box([*first; 8]);
        solution(rest) + std::hint::black_box(&frame)[7]";
    let workspace = create_stdin_problem(recursive_sum, ["1 5", "5"]).with_real_rustc();
    let input = format!("1000000\n{}", "2 ".repeat(1_000_000));
    let mut add = workspace.create_judge_command(&["add", "p", "--answer", "2000000"]);
    run_command(add.write_stdin(input)).assert_status(0);
    workspace.replace_text("p/Cargo.toml", "time-limit = 2.0", "time-limit = 60");
    let output = workspace.run_judge(&["bundle", "p", "--for", "codeforces"]);
    output.assert_status(0).assert_contains("2 samples passed");
}

#[test]
fn template_flushes_before_input_error_and_ignores_closed_pipe() {
    let workspace = create_stdin_problem("values.len() as i64", ["0", "0"]);
    let print_indices = "output.join(0..count, \" \");\n    let values";
    workspace.replace_text("p/src/main.rs", "let values", print_indices);
    workspace.run_judge(&["bundle", "p", "--no-verify"]).assert_status(0);
    let executable = workspace.compile_file("2021", "dist/p.rs");
    run_command(create_command(&executable).write_stdin("3 x"))
        .assert_status(1)
        .assert_stdout("0 1 2\n")
        .assert_stderr(str![[r#"
error: line 1: expected an integer from -9223372036854775808 to 9223372036854775807, found "x"

"#]]);

    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    workspace.write_file("input", "100000000");
    let input = fs::File::open(workspace.get_path("input")).unwrap();
    let output = process::Command::new(executable).stdin(input).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn returned_string_is_compared_exactly_and_separately_from_prints() {
    let table = "s\tresult\n\"a \"\t\"a \"\n\"b\\n\"\t\"b\\n\"";
    let workspace = create_function_problem("fn solution(s: String) -> String", table);
    let (trimming, printing) = ("s.trim_end().into()", "println!(\"debug\"); s");
    workspace.replace_text(SOLUTION_PATH, "todo!(\"solve it for {:?}\", s)", trimming);
    let output = workspace.run_judge(&["check", "p"]).assert_status(1);
    output.assert_contains("expected: a·").assert_contains("2 of 2");

    workspace.replace_text("p/tools/generate.rs", "\"c\"", "\" \"");
    workspace.replace_text(REFERENCE_PATH, "todo!(\"answer slowly for {:?}\", s)", printing);
    workspace.run_judge(&["stress", "p", "--seed", "1"]).assert_status(1);
    assert_eq!(workspace.read_file("p/samples/stress-1.out"), " \n");

    workspace.write_file("p/samples/official-1.out", "a \r\n");
    workspace.replace_text(SOLUTION_PATH, trimming, printing);
    workspace.run_judge(&["check", "p"]).assert_status(0);
    workspace.run_judge(&["bundle", "p"]).assert_status(1).assert_stderr(str![[r#"
error: no bundle of p: p/src/solution.rs:6: a judge that reads stdout would treat this as part of the answer; debug with `eprintln!`
add `--force` to get the bundle anyway

"#]]);
    workspace.replace_text(SOLUTION_PATH, "println!", "eprintln!");
    assert_stress_and_bundle_pass(&workspace);
}

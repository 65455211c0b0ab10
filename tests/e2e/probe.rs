//! `constraints`, `generate` and `probe`: from a statement's constraints to a crash or a timeout.

use crate::support::*;

pub const ARRAY_CONSTRAINTS: &str =
    "1 ≤ N ≤ 2×10^5\n1 ≤ A_i ≤ 10^9\nAll input values are integers.\n";

/// Creates the problem `c/a` with `solve_body` and `constraints`.
pub fn create_constrained_problem(solve_body: &str, constraints: &str) -> TestWorkspace {
    let workspace = TestWorkspace::with_contest_problem(solve_body);
    add_constraints(&workspace, constraints).assert_status(0);
    workspace
}

/// Runs `judge constraints` with `text` on stdin.
fn add_constraints(workspace: &TestWorkspace, text: &str) -> CommandOutput {
    run_command(workspace.create_judge_command(&["constraints"]).write_stdin(text))
}

/// Creates a problem that reads `n` and an array, with [`ARRAY_CONSTRAINTS`].
fn create_array_problem() -> TestWorkspace {
    create_constrained_problem("input! { n: usize, a: [u32; n] }", ARRAY_CONSTRAINTS)
}

#[test]
fn generate_follows_constraints_and_writes_no_file() {
    let workspace = create_array_problem();
    let generate = |options: &[&str]| {
        let mut command = workspace.create_judge_command(&["generate", "--seed", "3"]);
        run_command(command.args(options)).assert_status(0)
    };
    generate(&["--size", "smallest"]).assert_stdout("1\n1\n").assert_stderr("");
    assert_eq!(generate(&["--size", "largest"]).stdout.split_whitespace().count(), 200_001);
    assert_eq!(generate(&[]).stdout, generate(&[]).stdout);
    assert_eq!(
        workspace.list_directory("contests/c/a"),
        ["Cargo.toml", "constraints.txt", "samples", "src"]
    );
}

#[test]
fn generate_rejects_variable_without_bounds() {
    let workspace = create_array_problem();
    workspace.set_solve_body("c/a/src/main.rs", "input! { n: usize, k: u8, a: [u32; n] }");
    workspace.run_judge(&["generate"]).assert_status(2).assert_stderr(str![[r#"
error: contests/c/a/src/main.rs:7: `k` has no bounds; add a line such as `1 <= k <= 100000` to contests/c/a/constraints.txt

"#]]);
}

#[test]
fn constraints_appends_each_line_once() {
    let workspace = create_array_problem();
    workspace.set_solve_body("c/a/src/main.rs", "input! { n: usize, k: u8, a: [u32; n] }");
    for _ in 0..2 {
        add_constraints(&workspace, "7 <= k <= 9").assert_status(0).assert_contains("7 ≤ k ≤ 9");
    }
    let expected = format!("{ARRAY_CONSTRAINTS}7 <= k <= 9\n");
    assert_eq!(workspace.read_file("contests/c/a/constraints.txt"), expected);
}

#[test]
fn constraints_rejects_oversized_text() {
    add_constraints(&create_array_problem(), &" ".repeat(70_000)).assert_status(2).assert_stderr(
        str![[r#"
error: stdin: the constraints exceed 64 KB; paste only the section on the input

"#]],
    );
}

#[test]
fn constraints_reports_sample_that_violates_them() {
    let workspace = create_constrained_problem("input! { k: u8 }", "7 <= k <= 9");
    workspace.add_sample("c/a", "6", "");
    add_constraints(&workspace, "").assert_status(2).assert_stderr(str![[r#"
error: contests/c/a/samples/sample-1.in violates `7 ≤ k` (contests/c/a/constraints.txt:1): found k = 6
either that line is misparsed or the sample is invalid; fix one of them

"#]]);
}

#[test]
fn constraints_does_not_infer_schema_from_interactive_solution() {
    let workspace = create_array_problem();
    workspace.add_setting("contests/c/a", "interactive = true");
    add_constraints(&workspace, "").assert_status(2).assert_stderr(str![[r#"
error: c_a is interactive, so its constraints describe the interactor's input, not the solution's
the constraints are saved; `judge add c_a --generator` creates a custom generator

"#]]);
}

#[test]
fn constraints_and_validator_filter_inputs_of_custom_generator() {
    let body = "input! { n: u32 } assert!(n % 7 != 0 && n <= 50);";
    let workspace = create_constrained_problem(body, "1 <= n <= 50\nIt is no multiple of seven.");
    workspace.add_sample("c/a", "1", "");
    workspace.run_judge(&["add", "--validator"]).assert_status(0);
    workspace
        .run_judge(&["probe"])
        .assert_status(2)
        .assert_contains("sample-1.in should be valid, but the validator rejects it");

    workspace.replace_text("contests/c/a/tools/validate.rs", "todo!(", "assert!(n % 7 != 0, ");
    workspace.run_judge(&["add", "--generator"]).assert_status(0);
    workspace.write_file("contests/c/a/tools/generate.rs", format_integer_generator("1..=60"));
    workspace
        .run_judge(&["probe"])
        .assert_status(0)
        .assert_contains("violates `n ≤ 50`")
        .assert_contains("such inputs are skipped")
        .assert_lacks("not parsed");

    workspace.write_file("contests/c/a/tools/generate.rs", format_integer_generator("51..=60"));
    workspace
        .run_judge(&["probe"])
        .assert_status(2)
        .assert_contains("no valid input could be generated");
}

#[test]
fn probe_failure_rejects_bundle_only_if_all_constraints_are_parsed() {
    let body = "input! { n: usize, a: [u32; n] }\nprintln!(\"{}\", 9 / (a[0] - a[1]));";
    let bounds = "2 ≤ N ≤ 99\n1 ≤ A_i ≤ 999\n";
    let workspace = create_constrained_problem(body, bounds);
    let is_bundled = || workspace.get_path("dist/c_a.rs").exists();
    workspace.add_sample("c/a", "2 5 2", "3");
    workspace.run_judge(&["bundle"]).assert_status(1).assert_stderr(str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
c_a: the probe, with twice the time limit:
     limits                   4000 ms     256 MB
RE   smallest [USAGE]
     contests/c/a/src/main.rs:8: attempt to divide by zero
     input:
         2
         1 1
     saved as contests/c/a/inputs/probe-1.in
RE   small, random [USAGE]
ran  largest, random [USAGE]
RE   largest, all highest [USAGE]
RE   largest, near the top [USAGE]
RE   largest, all lowest [USAGE]
RE   largest, rising [USAGE]
ran  largest, falling [USAGE]
ran  largest, low and high [USAGE]
ran  first size lowest [USAGE]
error: no bundle of c_a: the probe of c_a failed
if the statement excludes that input, add the constraint with `judge constraints c_a`
add `--force` to get the bundle anyway

"#]]);
    assert!(!is_bundled());
    workspace.run_judge(&["check"]).assert_status(1).assert_contains("RE   c_a/inputs/probe-1");
    workspace
        .run_judge(&["bundle", "--force"])
        .assert_status(0)
        .assert_contains("FORCED past the probe");

    add_constraints(&workspace, "Each number is smaller than the one before.")
        .assert_status(0)
        .assert_contains("not parsed: Each number")
        .assert_contains("probe-1.in is set aside");
    workspace.run_judge(&["check"]).assert_status(0).assert_lacks("not parsed");
    workspace
        .run_judge(&["bundle"])
        .assert_status(0)
        .assert_contains("the failure is not counted")
        .assert_contains("not parsed: Each number");
    assert!(is_bundled() && workspace.list_directory("contests/c/a/inputs").is_empty());

    add_constraints(&workspace, "a_i > a_{i+1}").assert_status(0).assert_lacks("not parsed");
    workspace
        .run_judge(&["bundle"])
        .assert_status(0)
        .assert_contains("found no crash")
        .assert_lacks("warning");

    workspace.write_file("contests/c/a/constraints.txt", bounds);
    workspace
        .run_judge(&["check"])
        .assert_status(1)
        .assert_contains("is valid again, and is restored as contests/c/a/inputs/probe-1.in");
}

#[test]
fn probe_withdraws_bundle_only_above_twice_the_time_limit() {
    let body = "input! { n: u64 }
        if n == 9 { std::thread::sleep(std::time::Duration::from_millis(1010)) }";
    let workspace = create_constrained_problem(body, "n in {1, 9}");
    workspace.add_sample("c/a", "1", "");
    workspace.replace_text("contests/c/a/Cargo.toml", "2.0", "1.0");
    workspace.run_judge(&["bundle"]).assert_status(0).assert_contains("over its time limit");

    workspace.replace_text("contests/c/a/Cargo.toml", "1.0\n", "0.5\n");
    let _watcher = workspace.spawn_judge(&["bundle", "--watch"]);
    wait_until("the probe finishes", || workspace.read_file("log").contains("watching"));
    let log = workspace.read_file("log");
    let events = ["wrote dist", "still running", "DO NOT SUBMIT", "TLE"];
    assert!(events.map(|event| log.find(event).expect(&log)).is_sorted(), "{log}");
    assert!(!workspace.get_path("dist/c_a.rs").exists());
}

#[test]
fn grid_with_bounded_area_is_probed_narrow_and_square() {
    let body = "for _ in 0..read_value!(usize) {
        input! { h: usize, w: usize, s: [Bytes; h] }
        assert!(w < 380 && h.min(w) < 19);
    }";
    create_constrained_problem(body, "1 <= t, h, w <= 400\nsum h*w <= 400\n|s| = w\ns in .#")
        .run_judge(&["probe"])
        .assert_status(1)
        .assert_contains("ran  largest, random")
        .assert_contains("RE   largest, narrow")
        .assert_contains("RE   largest, square");
}

#[test]
fn watch_cancels_probe_on_save() {
    let body = r#"input! { n: usize }
        while n > 1 { std::fs::write("blocked", "").unwrap(); std::thread::park() }"#;
    let workspace = create_constrained_problem(body, "1 <= n <= 9");
    workspace.replace_text("contests/c/a/Cargo.toml", "2.0", "3000");
    workspace.add_sample("c/a", "1", "");
    let _watcher = workspace.spawn_judge(&["bundle", "--watch"]);
    wait_until("the solution blocks", || workspace.get_path("blocked").exists());
    workspace.set_solve_body("c/a/src/main.rs", "input! { _n: usize }");
    wait_until("the next build finishes", || workspace.read_file("log").contains("watching"));
    let log = workspace.read_file("log");
    assert_eq!(log.matches("wrote dist").count(), 2, "{log}");
    assert!(log.contains("found no crash") && !log.contains("TLE"), "{log}");
}

#[test]
fn checker_that_ignores_answer_replaces_reference() {
    let body = r#"input! { n: u32 } println!("{} {}", n / 2, n / 2);"#;
    let workspace = create_constrained_problem(body, "2 <= n <= 1e9");
    workspace.run_judge(&["add", "--checker"]).assert_status(0);
    workspace.add_sample("c/a", "4", "1 3");
    workspace
        .run_judge(&["stress"])
        .assert_status(2)
        .assert_contains("created contests/c/a/tools/reference.rs");

    let sum_check = r#"input! { n: u32 }
        if output.read::<u32>()? + output.read::<u32>()? != n { return Err(output.error("wrong sum")) }
        while false {"#;
    workspace.replace_text("contests/c/a/tools/check.rs", "while !answer.at_end()? {", sum_check);
    workspace
        .run_judge(&["probe"])
        .assert_status(1)
        .assert_contains("WA ")
        .assert_contains("wrong sum");
    workspace
        .run_judge(&["stress", "--seed", "1"])
        .assert_status(1)
        .assert_contains("already saved as contests/c/a/inputs/probe-1.in");
    assert_eq!(workspace.read_file("contests/c/a/inputs/probe-1.in"), "3\n");

    workspace.replace_text("contests/c/a/src/main.rs", "n / 2)", "n - n / 2)");
    workspace
        .run_judge(&["probe"])
        .assert_status(0)
        .assert_contains("the checker accepted every output");
    workspace
        .run_judge(&["stress", "--runs", "30"])
        .assert_status(0)
        .assert_contains("satisfied the checker");
}

#[test]
fn solved_problems_pass_probe() {
    let workspace = TestWorkspace::from_repository().with_real_rustc();
    for problem in PROBLEMS {
        workspace
            .run_judge(&["probe", problem, "--time-limit", "60"])
            .assert_status(0)
            .assert_contains("largest, all highest")
            .assert_contains("the outputs were not checked");
    }
}

#[test]
fn generator_reports_whether_input_has_multiple_cases() {
    let replies = PROBLEMS.map(|problem| run_problem_tool(problem, &["has-cases"], ""));
    assert_eq!(replies, ["true\n", "false\n", "false\n"]);
}

#[test]
fn rising_values_increase_across_entire_input() {
    let input = run_problem_tool("robot", &["generate", "1", "50", "highest", "rising"], "");
    let find_maximum = |row: &str| row.split(' ').map(|cell| cell.parse::<i32>().unwrap()).max();
    let rows = input.lines().filter(|line| line.split(' ').count() > 20);
    let maxima: Vec<i32> = rows.filter_map(find_maximum).collect();
    assert!(maxima[0] < 100 && maxima[maxima.len() - 1] > 190, "{maxima:?}");
}

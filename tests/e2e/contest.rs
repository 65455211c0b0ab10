//! Creating contests, and solving one with the documented commands.

use crate::support::*;
use serde_json::json;
use std::fs;

/// Each problem's title, its sample's input and answer, and the body of its `solve`.
const ROUND: [(&str, &str, &str, &str); 5] = [
    ("A. Sum", "1 2", "3", SUM_BODY),
    ("B. Islands", "2 3\n#.#\n#..", "2", include_str!("../fixtures/contest/round/b.txt")),
    ("C1. Roads", "3 2\n1 2 5\n2 3 4", "0 5 9", include_str!("../fixtures/contest/round/c1.txt")),
    ("C2. Cases", "2\n1 7\n3 1 2 3", "7\n6", include_str!("../fixtures/contest/round/c2.txt")),
    ("D. Subarray", "4\n2 -3 4 1", "5", include_str!("../fixtures/contest/round/d.txt")),
];
const PROBLEM_NAMES: [&str; 5] = ["a", "b", "c1", "c2", "d"];

/// Creates the contest `1900` by posting the pages of [`ROUND`], and waits for the listener to exit.
fn import_round() -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    let mut listener = Listener::start(&workspace, &["contest", "1900"]);
    for (title, input, answer, _) in ROUND {
        let letter = title.split('.').next().unwrap();
        let url = format!("https://codeforces.com/contest/1900/problem/{letter}");
        let mut page = create_page(title, &url);
        page["tests"] = json!([{"input": input, "output": answer}]);
        page["batch"]["size"] = json!(ROUND.len());
        page["memoryLimit"] = json!(if letter == "A" { 1 } else { 256 });
        listener.post_page(&page);
    }
    wait_until("the listener exits", || listener.process.0.try_wait().unwrap().is_some());
    assert!(listener.process.0.wait().unwrap().success());
    workspace
}

/// Runs `judge` with `arguments` in the directory of the contest `1900`.
fn run_in_contest(workspace: &TestWorkspace, arguments: &[&str]) -> CommandOutput {
    let directory = workspace.get_path("contests/1900");
    run_command(workspace.create_judge_command(arguments).current_dir(directory))
}

/// Adds a path dependency and a module to the template, and makes its `solve` use both.
fn customize_template(workspace: &TestWorkspace) {
    workspace.write_file("algo/Cargo.toml", "[package]\nname = 'algo'\nedition = '2021'");
    workspace.write_file("algo/src/lib.rs", "pub const O: char = 'o';");
    workspace.add_dependencies("contests/template", "algo.path = '../../algo'");
    workspace.write_file("contests/template/helpers/mod.rs", "pub fn k() { println!(\"k\") }");
    workspace.replace_text("contests/template/main.rs", "use contest", "mod helpers;\nuse contest");
    let body = "print!(\"{}\", algo::O); helpers::k(); println!(\"!\");";
    workspace.set_solve_body("template/main.rs", body);
}

#[test]
fn complete_batch_creates_the_contest_and_stops_the_listener() {
    let workspace = import_round();
    assert_eq!(workspace.list_directory("contests/1900")[1..], PROBLEM_NAMES);
    assert_eq!(workspace.list_directory("contests/1900/a"), ["Cargo.toml", "samples", "src"]);
    assert_eq!(workspace.list_directory("contests/1900/a/src"), ["contest_small.rs", "main.rs"]);
}

#[test]
fn imported_contest_is_checked_and_bundled() {
    let workspace = import_round();
    for (name, (.., body)) in PROBLEM_NAMES.iter().zip(ROUND).skip(1) {
        workspace.set_solve_body(&format!("1900/{name}/src/main.rs"), body);
    }
    run_in_contest(&workspace, &["check"]).assert_status(1).assert_stdout(str![[r#"
WA   contest_1900_a/official-1 [USAGE]
     line 1
       expected: 3
       actual:   1
     input:
         1 2
AC   contest_1900_b/official-1 [USAGE]
contest_1900_b: 1 sample passed
AC   contest_1900_c1/official-1 [USAGE]
contest_1900_c1: 1 sample passed
AC   contest_1900_c2/official-1 [USAGE]
contest_1900_c2: 1 sample passed
AC   contest_1900_d/official-1 [USAGE]
contest_1900_d: 1 sample passed

4 of 5 problems passed; failed: 1900/a

"#]]);

    workspace.set_solve_body("1900/a/src/main.rs", SUM_BODY);
    run_command(workspace.create_judge_command(&["run", "1900/a"]).write_stdin("20 22"))
        .assert_status(0)
        .assert_stdout("42\n");
    workspace
        .run_judge(&["bundle", "1900", "--deny-warnings"])
        .assert_status(0)
        .assert_lacks("has rustc");
    assert_eq!(workspace.list_directory("dist").len(), ROUND.len());
    workspace.run_judge(&["sync", "--check"]).assert_status(0);
}

#[test]
fn stress_counterexample_is_saved_and_passes_after_the_fix() {
    let workspace = import_round();
    let run_judge = |arguments: &[&str]| run_in_contest(&workspace, arguments);
    workspace.set_solve_body("1900/d/src/main.rs", ROUND[4].3);
    run_judge(&["stress", "d"])
        .assert_status(2)
        .assert_stdout(str![[r#"
created d/tools/generate.rs: generate one valid input there, or leave it and paste the constraints
created d/tools/reference.rs: write a brute-force solution

"#]])
        .assert_stderr(str![[r#"
error: nothing was tested; complete the created files, and run `stress` again

"#]]);

    let reference = "contests/1900/d/tools/reference.rs";
    assert!(workspace.read_file(reference).contains("input! { n: usize, values: [i64; n] }"));
    let brute_force = r#"input! { n: usize, values: [i64; n] }
        let sums = (1..=n).flat_map(|length| values.windows(length)).map(|window| window.iter().sum::<i64>());
        println!("{}", sums.max().unwrap());"#;
    workspace.set_solve_body("1900/d/tools/reference.rs", brute_force);
    run_judge(&["stress", "d", "--seed", "1"])
        .assert_status(1)
        .assert_contains("stderr:\n    best is 0");
    assert_eq!(workspace.read_file("contests/1900/d/samples/stress-1.in"), "1\n-1\n");
    run_judge(&["check", "d"]).assert_status(1).assert_stdout(str![[r#"
AC   contest_1900_d/official-1 [USAGE]
WA   contest_1900_d/stress-1 [USAGE]
     line 1
       expected: -1
       actual:   0
     input:
         1
         -1
     stderr:
         best is 0

"#]]);

    workspace.replace_text("contests/1900/d/src/main.rs", "(0, 0)", "(i64::MIN, 0)");
    run_judge(&["check", "D", "--sample", "stress-1"]).assert_status(0).assert_stdout(str![[r#"
AC   contest_1900_d/stress-1 [USAGE]
     input:
         1
         -1
     output:
         -1
     stderr:
         best is -1
contest_1900_d: 1 sample passed

"#]]);
    run_judge(&["stress", "d", "--runs", "30"]).assert_status(0);
}

#[test]
fn judge_option_selects_the_edition() {
    let workspace = TestWorkspace::from_repository();
    workspace
        .run_judge(&["contest", "c", "a-b", "--for", "atcoder"])
        .assert_status(0)
        .assert_stdout(str![[r#"
created contests/c/a/
created contests/c/b/
  1. cd contests/c, and open that directory in your editor, for rust-analyzer
  2. cargo judge bundle --watch --copy

"#]]);
    assert!(workspace.read_file("contests/c/b/Cargo.toml").contains("edition = \"2024\""));
}

#[test]
fn contest_name_is_case_insensitive() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["contest", "Round", "a"]).assert_status(0);
    workspace.run_judge(&["contest", "ROUND", "b"]).assert_status(0).assert_stdout(str![[r#"
created contests/Round/b/
  1. cd contests/Round, and open that directory in your editor, for rust-analyzer
  2. cargo judge bundle --watch --copy

"#]]);
    workspace.add_sample("round/b", "7", "7");
    assert_eq!(
        workspace.list_directory("contests/Round/b/samples"),
        ["sample-1.in", "sample-1.out"]
    );
}

#[test]
fn new_problem_has_the_modules_and_dependencies_of_the_template() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["contest", "old", "a"]).assert_status(0);
    customize_template(&workspace);
    workspace.run_judge(&["contest", "new", "a", "b1"]).assert_status(0);
    workspace.run_judge(&["run", "contests/new/b1/"]).assert_status(0).assert_stdout("ok\n!\n");
}

#[test]
fn invalid_template_is_rejected_without_breaking_the_workspace() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["contest", "old", "a"]).assert_status(0);
    workspace.add_dependencies("contests/template", "algo.path = '../../missing'");
    workspace
        .run_judge(&["contest", "c", "a"])
        .assert_status(2)
        .assert_contains("template is not a valid template");
    workspace.run_judge(&["sync", "--check"]).assert_status(0);
}

#[test]
fn problems_and_contests_can_be_deleted() {
    let workspace = TestWorkspace::from_repository();
    for contest in ["old", "new"] {
        workspace.run_judge(&["contest", contest, "a-b"]).assert_status(0);
    }
    for directory in ["contests/new/a", "contests/old", "contests/new"] {
        fs::remove_dir_all(workspace.get_path(directory)).unwrap();
        workspace.run_judge(&["sync", "--check"]).assert_status(0);
    }
}

#[test]
fn invalid_contest_and_problem_names_are_rejected() {
    let workspace = TestWorkspace::from_repository();
    let mut errors = String::new();
    for arguments in ["template a", "robot a", "../c a", "c g-a", "c a b/c", "key a lock"] {
        let mut command = workspace.create_judge_command(&["contest"]);
        errors += &run_command(command.args(arguments.split(' '))).assert_status(2).stderr;
    }
    assert_snapshot(
        &errors,
        str![[r#"
error: "template" is a reserved name
error: "robot" is a problem already
error: "../c" is not a valid name: start with a letter or digit, and use up to 28 letters, digits, `_` or `-`
error: the range "g-a" must be ascending, with at most 500 problems
error: "b/c" is not a valid name: start with a letter or digit, and use up to 28 letters, digits, `_` or `-`
error: "key_lock" already exists

"#]],
    );
}

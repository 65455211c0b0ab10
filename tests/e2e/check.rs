//! `check`: problem selection, sample discovery and the report. The grader's own tests run in process.

use crate::support::*;

/// Creates the problem `p`, whose solution executes its input as a script. Each of `samples` is a
/// name and a script, and has the answer `ok`.
fn create_scripted_problem(samples: &[(&str, &str)]) -> TestWorkspace {
    let workspace = TestWorkspace::with_program(FAKE_PROGRAM_SOURCE);
    workspace.write_file("p/samples/sample-1.in", "print ok");
    for (name, script) in samples {
        workspace.write_file(&format!("p/samples/{name}.in"), script);
        workspace.write_file(&format!("p/samples/{name}.out"), "ok\n");
    }
    workspace
}

/// Checks the problem `p` with a solution that prints `ok`.
fn check_fake_solution(workspace: &TestWorkspace) -> CommandOutput {
    workspace.run_judge(&["check", "p", "--solution", &format_fake_command("print ok")])
}

#[test]
fn check_selects_all_problems_or_that_of_current_directory() {
    let workspace = TestWorkspace::from_repository();
    workspace
        .run_judge(&["check"])
        .assert_status(0)
        .assert_contains("AC   robot/official ")
        .assert_contains("key_lock: ")
        .assert_lacks("\x1b");
    let mut check = workspace.create_judge_command(&["check"]);
    run_command(check.current_dir(workspace.get_path("maze_escape/src")))
        .assert_status(0)
        .assert_contains("AC   maze_escape/")
        .assert_lacks("robot");
    workspace.run_judge(&["check", "robot/", "--bundle"]).assert_status(0);
}

#[test]
fn unknown_problem_is_usage_error() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["check", "nope"]).assert_status(2).assert_stderr(str![[r#"
error: there is no problem "nope"; the problems are key_lock, maze_escape, robot

"#]]);
}

#[test]
fn invalid_time_limit_is_usage_error() {
    TestWorkspace::from_repository()
        .run_judge(&["check", "robot", "--time-limit", "NaN"])
        .assert_status(2)
        .assert_stderr(str![[r#"
error: time-limit must be from 0.001 to 3600 seconds, not NaN

"#]]);
}

#[test]
fn check_outside_workspace_is_usage_error() {
    TestWorkspace::new().run_judge(&["check"]).assert_status(2).assert_stderr(str![[r#"
error: this directory is not inside a workspace; `cd` to one, create one with `judge init`, or pass a .rs file to `check`, `run` or `bundle`

"#]]);
}

#[test]
fn report_shows_verdict_and_cause_of_each_sample() {
    let workspace = create_scripted_problem(&[
        ("exit", "print ok; exit 3"),
        ("heap", "allocate-forever"),
        ("output", "print-forever"),
        ("overflow", "overflow; print ok"),
        ("panic", "panic intentional"),
        ("whitespace", r"print o\tk ok"),
    ]);
    let output = workspace
        .run_judge(&["check", "p", "--time-limit", "60", "--memory-limit", "100"])
        .assert_status(1)
        .assert_stdout(str![[r#"
RE   p/exit [USAGE]
     exited with status 3
     input:
         print ok; exit 3
     output:
         ok
MLE  p/heap [USAGE]
     exceeded the memory limit of 100 MB
     input:
         allocate-forever
OLE  p/output [USAGE]
     printed more than 128 MB
     input:
         print-forever
     output:
AC   p/overflow [USAGE]
RE   p/panic [USAGE]
     exited with status 101
     input:
         panic intentional
     stderr:
...
         intentional
...
AC   p/sample-1 [USAGE]
WA   p/whitespace [USAGE]
     line 1
       expected: ok
       actual:   o→k·ok
                 ^
     input:
         print o[..]tk ok

"#]]);
    let heap_row = output.stdout.lines().find(|line| line.contains("p/heap")).unwrap();
    let columns: Vec<&str> = heap_row.split_whitespace().collect();
    let [milliseconds, megabytes] = [2, 4].map(|index| columns[index].parse::<f64>().unwrap());
    assert!(milliseconds > 0.0 && (100.0..100_000.0).contains(&megabytes), "{heap_row}");
}

#[test]
fn sample_option_selects_one_sample() {
    let workspace = create_scripted_problem(&[("first", ""), ("second", "")]);
    workspace
        .run_judge(&["check", "p", "--sample", "first", "--solution", &format_fake_command("")])
        .assert_status(1)
        .assert_stdout(str![[r#"
WA   p/first [USAGE]
     line 1
       expected: ok
       actual:   (no such line)
     input:
     output:

"#]]);
}

#[test]
fn bundle_shows_output_of_crash_without_suggesting_checker() {
    let samples = [("exit", "print ok; exit 3"), ("panic", "panic intentional")];
    let output = create_scripted_problem(&samples)
        .run_judge(&["bundle", "p"])
        .assert_status(1)
        .assert_lacks("--checker");
    assert_eq!(output.stderr.matches("output:").count(), 1, "{}", output.stderr);
}

#[test]
fn debug_option_detects_overflow() {
    create_scripted_problem(&[("overflow", "overflow; print ok")])
        .run_judge(&["check", "p", "--debug"])
        .assert_status(1)
        .assert_contains("with overflow")
        .assert_contains("stack backtrace");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_limit_report_distinguishes_stack_from_heap() {
    let body = "fn recurse(n: u64) -> u64 { if n == 0 { 0 } else { std::hint::black_box(recurse(n + 1)) + 1 } }
        input! { n: u64 }
        let mut heap = vec![recurse(n)];
        loop { std::hint::black_box(&mut heap).push(1) }";
    let workspace = TestWorkspace::with_contest_problem(body);
    workspace.add_sample("c/a", "1", "");
    workspace.add_sample("c/a", "0", "");
    workspace
        .run_judge(&["check", "--memory-limit", "100", "--time-limit", "60"])
        .assert_status(1)
        .assert_stdout(str![[r#"
MLE  c_a/sample-1 [USAGE]
     exceeded the memory limit of 100 MB
     most of the memory was stack: the recursion is infinite or too deep
     input:
         1
MLE  c_a/sample-2 [USAGE]
     exceeded the memory limit of 100 MB
     input:
         0

"#]]);
}

#[test]
fn incomplete_or_undecodable_sample_fails() {
    let workspace = TestWorkspace::with_program("");
    workspace.write_file("p/samples/unpaired.in", "1");
    workspace.write_file("p/samples/utf16.in", b"\xff\xfe1\0");
    workspace.write_file("p/samples/utf16.out", "ok");
    check_fake_solution(&workspace).assert_status(1).assert_contains("2 of 3").assert_stdout(str![
        [r#"
AC   p/sample-1 [USAGE]
--   p/unpaired  not run: unpaired.out is missing
--   p/utf16     not run: utf16.in is UTF-16; save it as UTF-8

"#]
    ]);
}

#[test]
fn problem_without_samples_fails() {
    let workspace = TestWorkspace::with_program("");
    std::fs::remove_dir_all(workspace.get_path("p/samples")).unwrap();
    check_fake_solution(&workspace).assert_status(1).assert_contains("no samples");
}

#[test]
fn samples_are_paired_under_any_naming_scheme() {
    let workspace = TestWorkspace::with_program("");
    for (input, answer) in
        [("big.IN", "big.Out"), ("#c.in.txt", "#c.out.txt"), ("sub/d.in", "sub/d.out")]
    {
        workspace.write_file(&format!("p/samples/{input}"), "1");
        workspace.write_file(&format!("p/samples/{answer}"), "other");
    }
    workspace.write_file("p/samples/e.ans", "1");
    check_fake_solution(&workspace)
        .assert_status(1)
        .assert_stdout(str![[r#"
WA   p/#c [USAGE]
     line 1
       expected: other
       actual:   ok
     input:
         1
WA   p/big [USAGE]
     line 1
       expected: other
       actual:   ok
     input:
         1
AC   p/sample-1 [USAGE]
WA   p/sub/d [USAGE]
     line 1
       expected: other
       actual:   ok
     input:
         1

"#]])
        .assert_stderr(str![[r#"
warning: p/samples/e.ans is not run: a sample is one NAME.in and one NAME.out, or a pair in a judge's layout
error: p: 3 of 4 samples failed

"#]]);
}

#[test]
fn solution_option_runs_command_without_shell() {
    let workspace = TestWorkspace::from_repository();
    let check = |arguments: &str| {
        let command = format!("'{}' {arguments}", get_binary("robot_tools").display());
        workspace.run_judge(&["check", "robot", "--solution", &command])
    };
    check("reference").assert_status(0);
    check("> redirected").assert_status(1).assert_contains("RE ");
    assert!(!workspace.get_path("redirected").exists());
}

#[test]
fn missing_solution_command_is_setup_error() {
    TestWorkspace::from_repository()
        .run_judge(&["check", "robot", "--solution", "no-such-program"])
        .assert_status(2)
        .assert_stderr(str![[r#"
error: cannot start "no-such-program": [..]

"#]]);
}

#[test]
fn broken_problem_does_not_stop_other_problems() {
    let workspace = TestWorkspace::with_program("fn main() { undefined }");
    workspace
        .run_judge(&["check"])
        .assert_status(1)
        .assert_contains("p does not compile")
        .assert_contains("key_lock: ")
        .assert_contains("robot: ");
    workspace
        .run_judge(&["bundle", "maze_escape", "p"])
        .assert_status(1)
        .assert_contains("p/src/main.rs:1:");
    assert_eq!(workspace.list_directory("dist"), ["maze_escape.rs"]);
    workspace.add_setting("p", "time_limit = 1");
    workspace
        .run_judge(&["check", "p", "robot"])
        .assert_status(2)
        .assert_contains("unknown field `time_limit`")
        .assert_contains("AC   robot");
}

#[test]
fn invalid_float_tolerance_is_setup_error() {
    for value in ["1e6", "-1e-6", "nan", "'x'"] {
        let workspace = TestWorkspace::from_repository();
        workspace.add_setting("robot", &format!("float-tolerance = {value}"));
        workspace
            .run_judge(&["check", "robot"])
            .assert_status(2)
            .assert_contains("Cargo.toml")
            .assert_contains("float-tolerance");
    }
}

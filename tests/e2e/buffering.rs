//! The I/O analysis's switches reach each kind of build, and the snippets are correct with them.
//!
//! The unit tests of `bundler::io_analysis` cover the analysis's decisions.

use crate::support::*;

const MAIN_PATH: &str = "contests/c/a/src/main.rs";

/// Creates the Codeforces problem `c/a`, which depends on a library that can print.
fn create_problem_with_library(solve_body: &str) -> TestWorkspace {
    let workspace = TestWorkspace::with_contest_problem(solve_body);
    workspace.add_setting("contests/c/a", "site = 'codeforces'");
    let source = "pub const ONE: u8 = 1; pub fn print_line() { println!(\"library\") }";
    workspace.write_library("algo", "edition = '2021'\n[workspace]", source);
    workspace.add_dependencies("contests/c/a", "algo.path = '../../../algo'");
    workspace
}

/// Makes the shell script `script` the interactor of `c/a`, and adds an empty test.
#[cfg(unix)]
fn add_interactor(workspace: &TestWorkspace, script: &str) {
    workspace.add_setting("contests/c/a", "interactor = 'sh interactor'");
    workspace.write_file("contests/c/a/interactor", script);
    workspace.add_sample("c/a", "", "");
}

#[test]
fn mixed_readers_and_writers_preserve_order_in_every_build() {
    let body = include_str!("../fixtures/buffering/mixed_io/solve_body.rs.txt");
    let (input, expected) = ("1\na line\n2\n", "1 a line 2\nstd\nlibrary\nend");
    let workspace = create_problem_with_library(body);
    workspace.add_sample("c/a", input, expected);
    for snippet in ["contest_small.rs", "contest.rs"] {
        workspace.replace_text(MAIN_PATH, "contest_small.rs", snippet);
        workspace.run_judge(&["check"]).assert_status(0).assert_lacks("warning");
        let output = workspace.run_judge(&["bundle"]).assert_status(0);
        output.assert_contains("output is unbuffered").assert_lacks("warning");
        let cargo_arguments = ["run", "--manifest-path", "contests/c/a/Cargo.toml"];
        let cargo = workspace.create_command(env!("CARGO").as_ref(), &cargo_arguments);
        for mut command in [workspace.create_judge_command(&["run"]), cargo] {
            assert_eq!(run_command(command.write_stdin(input)).stdout, expected);
        }
    }
}

#[test]
fn unreachable_library_output_keeps_buffers_enabled() {
    let workspace =
        create_problem_with_library(r#"input! { n: u8 } println!("{}", n + algo::ONE);"#);
    workspace.replace_text(MAIN_PATH, "contest_small.rs", "contest.rs");
    workspace.add_sample("c/a", "1", "2");
    workspace
        .run_judge(&["bundle", "--stdout"])
        .assert_status(0)
        .assert_lacks("is unbuffered")
        .assert_contains("BUFFERS_OUTPUT: bool = true")
        .assert_contains("READS_AHEAD: bool = true");
}

#[cfg(unix)]
const QUERY_INTERACTOR: &str = "read query; echo 5; test \"$(cat)\" = '!'";

#[test]
#[cfg(unix)]
fn query_is_flushed_before_direct_stdin_read() {
    let workspace = TestWorkspace::with_contest_problem(
        r#"println!("?"); std::io::stdin().read_line(&mut String::new()).unwrap(); print!("!");"#,
    );
    add_interactor(&workspace, QUERY_INTERACTOR);
    workspace.run_judge(&["bundle"]).assert_status(0);
}

#[test]
#[cfg(unix)]
fn main_without_run_solve_loses_no_output() {
    let workspace =
        TestWorkspace::with_contest_problem(r#"println!("?"); input! { _: u8 } print!("!");"#);
    add_interactor(&workspace, QUERY_INTERACTOR);
    workspace.replace_text(MAIN_PATH, "contest_small.rs", "contest.rs");
    workspace.replace_text(MAIN_PATH, "run_solve(solve)", "solve(); 0.into()");
    workspace.run_judge(&["bundle"]).assert_status(0).assert_stdout(str![[r#"
wrote dist/c_a.rs: [SIZE] bytes, checked with rustc [VERSION], edition 2021; output is unbuffered, since contests/c/a/src/main.rs:10 does not end with `run_solve`

"#]]);
}

#[test]
fn timeout_reports_cause_of_unbuffered_output() {
    let workspace = TestWorkspace::with_contest_problem(
        "println!(); std::println!();\nloop { std::thread::park() }",
    );
    workspace.add_sample("c/a", "", "");
    workspace.run_judge(&["check", "--time-limit", "0.1"]).assert_status(1).assert_stdout(str![[
        r#"
TLE  c_a/sample-1 [USAGE]
     exceeded the time limit of 0.1 s
     output is unbuffered, since contests/c/a/src/main.rs:7 also writes to stdout
     unbuffered I/O can cost a second per million lines
...
"#
    ]]);
}

#[test]
fn writer_output_is_ordered_with_print_and_survives_exit() {
    let workspace = TestWorkspace::with_program(
        "mod writer;
        fn main() {
            let mut output = writer::Writer::stdout();
            output.put(1); print!(\"o\"); output.put('k');
            std::process::exit(0)
        }",
    );
    workspace.write_file("p/samples/sample-1.out", "1ok");
    workspace.run_judge(&["check", "p"]).assert_status(0);
    workspace.run_judge(&["bundle", "p", "--deny-warnings"]).assert_status(0);
}

#[test]
#[cfg(unix)]
#[ignore = "needs the registry"]
fn query_is_flushed_before_proconio_read() {
    let workspace = TestWorkspace::with_contest_problem(
        r#"println!("?"); proconio::input_interactive! { n: u8 } println!("{n}");"#,
    );
    workspace.add_setting("contests/c/a", "site = 'atcoder'");
    workspace.add_dependencies("contests/c/a", "proconio = '0.5'\nnum = '0.4'");
    add_interactor(&workspace, "read query; echo 5; read answer");
    workspace.run_judge(&["bundle"]).assert_status(0);

    // Bundling `num` makes the tool exceed 16 MB, which must not count as the solution's memory.
    let body = r#"println!("?\n{}", num::BigInt::from(2).pow(70)); input! { _: u8 }"#;
    workspace.set_solve_body("c/a/src/main.rs", body);
    workspace.replace_text("contests/c/a/Cargo.toml", "memory-limit = 256", "memory-limit = 16");
    workspace.run_judge(&["bundle", "--for", "library-checker"]).assert_status(0);
}

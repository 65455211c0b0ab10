//! `input!` and `println!` in a contest problem, with the small snippet and with the `--fast` one.

mod program;
mod reading;
mod writing;

use crate::support::*;

/// Creates the contest problem `c/a`, passing `options` to `judge contest`.
fn create_contest(options: &[&str]) -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&[&["contest", "c", "a"], options].concat()).assert_status(0);
    workspace
}

#[test]
fn scan_takes_precedence_over_from_str() {
    let workspace = create_contest(&["--fast"]);
    let body = r#"struct Both(u8);
        impl Scan for Both { fn scan<R: std::io::Read>(input: &mut Scanner<R>) -> std::io::Result<Self> { input.read().map(Self) } }
        impl std::str::FromStr for Both { type Err = (); fn from_str(_: &str) -> Result<Self, ()> { Err(()) } }
        input! { one: Both, many: [Both; 1] } println!("{} {}", one.0, many[0].0);"#;
    workspace.set_solve_body("c/a/src/main.rs", body);
    workspace.add_sample("c", "1 2", "1 2");
    workspace.run_judge(&["bundle", "c", "--deny-warnings"]).assert_status(0);
}

#[test]
fn sync_switches_snippet_to_declared_path() {
    let workspace = create_contest(&[]);
    workspace.run_judge(&["contest", "c", "b", "--fast"]).assert_status(0);
    let main = "contests/c/a/src/main.rs";
    workspace.replace_text(main, "contest_small.rs", "contest.rs");
    assert_eq!(workspace.read_file(main), workspace.read_file("contests/c/b/src/main.rs"));
    workspace.run_judge(&["sync", "c"]).assert_status(0);
    assert_eq!(workspace.list_directory("contests/c/a/src"), ["contest.rs", "main.rs"]);
    workspace.replace_text(main, "contest.rs", "contest_small.rs");
    workspace.run_judge(&["sync", "c"]).assert_status(0);
    assert_eq!(workspace.list_directory("contests/c/a/src"), ["contest_small.rs", "main.rs"]);
}

#[test]
fn small_snippet_is_within_size_budget() {
    let byte_count = create_contest(&[]).read_file("contests/c/a/src/contest_small.rs").len();
    assert!(byte_count <= 18_000, "{byte_count}");
}

#[test]
#[cfg(target_os = "linux")]
fn deep_recursion_runs_on_main_thread_if_stack_is_unlimited() {
    let workspace = create_contest(&["--for", "kattis"]);
    let body = r#"fn recurse(depth: u64) -> u64 { if depth == 0 { 0 } else { std::hint::black_box([recurse(depth - 1); 9])[8] + 1 } }
        println!("{} {:?}", recurse(read_value!(u64)), std::thread::current().name());"#;
    workspace.set_solve_body("c/a/src/main.rs", body);
    workspace.add_sample("c", "1000000", "1000000 Some(\"main\")");
    workspace.run_judge(&["check", "c", "--time-limit", "60"]).assert_status(0);
}

#[test]
fn pruning_keeps_reader_however_its_type_is_named() {
    let workspace = create_contest(&["--fast"]);
    workspace.add_sample("c", "1 2 true x y", "(1, 2)");
    // Each case needs its own bundle, because any of them keeps the reader for all.
    for statements in [
        "input! { pair: (u8, u8), _: bool, _: char, _: String }",
        "type Pair = (u8, u8); type Row = [u8; 0]; input! { pair: Pair, _: Row }",
        "macro_rules! next { ($form:ty) => { read_value!($form) } } let pair = next!((u8, u8));",
        "fn next<T: expansion::Form>() -> T::Value { read_value!(T) } let pair = next::<(u8, u8)>();",
        "let mut input = Scanner::stdin(); let pair: (u8, u8) = input.read().unwrap(); if input.read().unwrap() {}",
    ] {
        workspace.set_solve_body("c/a/src/main.rs", &format!("{statements}\nprintln!(\"{{pair:?}}\");"));
        workspace.run_judge(&["bundle", "c", "--deny-warnings"]).assert_status(0).assert_lacks("is kept");
    }
}

#[test]
fn compile_error_inside_macro_reports_call_site() {
    let workspace = TestWorkspace::with_contest_problem(r#"println!("{}", vec![1]);"#);
    let main = workspace.read_file("contests/c/a/src/main.rs");
    let line_number = 1 + main.lines().position(|line| line.contains("vec!")).unwrap();
    workspace
        .run_judge(&["bundle", "c"])
        .assert_status(1)
        .assert_contains(&format!("called at contests/c/a/src/main.rs:{line_number}:"));
}

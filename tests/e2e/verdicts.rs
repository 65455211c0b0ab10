//! Builds and runs match those of the judge, and a failure is reported with its cause.

use crate::support::*;
use serde_json::json;

#[test]
fn judge_cfg_applies_to_check_and_bundle_but_not_to_run() {
    let body = r#"println!("{} {}", cfg!(atcoder), algo::is_judged());"#;
    let workspace = TestWorkspace::with_contest_problem(body);
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0);
    workspace.write_file("algo/src/lib.rs", "pub fn is_judged() -> bool { cfg!(atcoder) }");
    workspace.add_dependencies("contests/c/a", "algo.path = '../../../algo'");
    workspace.add_setting("contests/c/a", "site = 'atcoder'");
    workspace.add_sample("c/a", "", "true true");
    workspace.run_judge(&["check"]).assert_status(0);
    assert_eq!(workspace.run_judge(&["run"]).stdout, "false false\n");
    workspace.run_judge(&["check", "--debug"]).assert_status(1);
    workspace.run_judge(&["bundle"]).assert_status(0);
}

#[test]
fn for_option_applies_cfg_of_that_judge() {
    let main = r#"fn main() { println!("{}", if cfg!(ONLINE_JUDGE) { "judge" } else { "ok" }) }"#;
    let workspace = TestWorkspace::with_program(main);
    workspace.run_judge(&["bundle", "p"]).assert_status(0);
    workspace
        .run_judge(&["bundle", "p", "--for", "codeforces"])
        .assert_status(1)
        .assert_contains("actual:   judge");
}

#[test]
#[cfg(target_os = "linux")]
fn for_option_overrides_memory_cap_of_site() {
    let main = r#"fn main() { std::hint::black_box(vec![0_u8; 300 << 20]); println!("ok") }"#;
    let workspace = TestWorkspace::with_program(main);
    workspace.add_setting("p", "site = 'kattis'");
    workspace.run_judge(&["bundle", "p"]).assert_status(1).assert_contains("MLE ");
    workspace.run_judge(&["bundle", "p", "--for", "cses"]).assert_status(0);
}

#[test]
fn contest_prints_notice_of_judge_profile() {
    TestWorkspace::from_repository()
        .run_judge(&["contest", "b", "a", "--for", "boj"])
        .assert_status(0)
        .assert_contains("2026-04-28");
}

#[test]
fn older_source_file_is_rebuilt_despite_dep_info_basedir() {
    let workspace = TestWorkspace::with_contest_problem("println!(\"old\");");
    workspace.write_file(".cargo/config.toml", "build.dep-info-basedir = 'contests/c/a/src'");
    workspace.add_sample("c/a", "", "new");
    let main_path = workspace.get_path("contests/c/a/src/main.rs");
    let older_path = workspace.get_path("older.rs");
    std::fs::copy(&main_path, &older_path).unwrap();
    workspace.set_solve_body("c/a/src/main.rs", "println!(\"new\");");
    workspace.run_judge(&["check"]).assert_status(0);
    std::fs::rename(older_path, main_path).unwrap();
    workspace.run_judge(&["check"]).assert_status(1);
}

#[test]
fn imported_problem_with_named_files_reads_and_writes_them() {
    let workspace = TestWorkspace::with_contest_problem("");
    let mut page = create_page("A. Sum", "https://codeforces.com/gym/7/problem/A");
    page["input"] = json!({"type": "file", "fileName": "sum.in"});
    page["output"] = json!({"type": "file", "fileName": "sum.out"});
    Listener::start(&workspace, &["contest"]).post_page(&page);
    let body = r#"input! { a: [i64] } println!("{}", a.iter().sum::<i64>());"#;
    workspace.set_solve_body("7/a/src/main.rs", body);
    workspace
        .run_judge(&["bundle", "7/a", "--deny-warnings"])
        .assert_status(0)
        .assert_contains("2 samples passed");
    let mut run = workspace.create_judge_command(&["run", "7/a"]);
    assert_eq!(run_command(run.write_stdin("1 5")).stdout, "5\n");

    let program = workspace.compile_file("2024", "dist/contest_7_a.rs");
    workspace.write_file("dist/sum.in", "2 20 22");
    run_command(create_command(program).current_dir(workspace.get_path("dist"))).assert_status(0);
    assert_eq!(workspace.read_file("dist/sum.out"), "42\n");

    workspace.replace_text("contests/7/a/src/main.rs", "Some(\"sum.out\")", "None");
    workspace
        .run_judge(&["check", "7/a"])
        .assert_status(1)
        .assert_contains("did not write sum.out");
}

#[test]
fn input_file_outside_working_directory_is_setup_error() {
    let workspace = TestWorkspace::with_program("");
    workspace.add_setting("p", "input-file = '../sum.in'");
    workspace.run_judge(&["check", "p"]).assert_status(2).assert_stderr(str![[r#"
error: p/Cargo.toml: [package.metadata.judge]: input-file must be a plain file name, such as "input.txt", not "../sum.in"

"#]]);
}

#[test]
fn wrong_answer_reports_location_of_overflow() {
    let body = "input! { a: [i32] }\nlet sum: i32 = a.iter().sum();\nprintln!(\"{}\", sum % 2);";
    let workspace = TestWorkspace::with_contest_problem(body);
    workspace.add_sample("c/a", "2 2000000000 2000000001", "1");
    workspace.run_judge(&["check"]).assert_status(1).assert_stdout(str![[r#"
WA   c_a/sample-1 [USAGE]
     line 1
       expected: 1
       actual:   -1
     input:
         2 2000000000 2000000001
overflow on sample-1: contests/c/a/src/main.rs:8: attempt to add with overflow
this overflows silently in a release build; if that is intended, use `wrapping_add`

"#]]);
    workspace.run_judge(&["bundle"]).assert_status(1).assert_stderr(str![[r#"
WA   c_a/sample-1 [USAGE]
     line 1
       expected: 1
       actual:   -1
     input:
         2 2000000000 2000000001
overflow on sample-1: contests/c/a/src/main.rs:8: attempt to add with overflow
this overflows silently in a release build; if that is intended, use `wrapping_add`
error: no bundle of c_a: c_a: 1 of 1 sample failed
if several answers are correct, set `compare = "none"` in contests/c/a/Cargo.toml, or create a checker with `judge add c_a --checker`
add `--force` to get the bundle anyway

"#]]);
    workspace
        .run_judge(&["bundle", "--skip-samples"])
        .assert_status(0)
        .assert_contains("no sample was run")
        .assert_lacks("overflow");
}

#[test]
fn bundle_warns_about_output_on_stderr() {
    let workspace = TestWorkspace::with_program(r#"fn main() { println!("{}", dbg!("ok")) }"#);
    workspace
        .run_judge(&["bundle", "p"])
        .assert_status(0)
        .assert_contains("wrote to stderr on sample-1");
}

#[test]
fn skip_samples_option_still_compiles_bundle() {
    TestWorkspace::with_program("fn main() { undefined() }")
        .run_judge(&["bundle", "p", "--skip-samples"])
        .assert_status(1)
        .assert_contains("does not build");
}

//! Results that must not depend on the version of Cargo, rustc or the tool.

use crate::support::*;
use std::fs;

#[test]
fn new_contest_has_no_cargo_warning() {
    let workspace = TestWorkspace::new();
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0);
    for site in ["atcoder", "codeforces"] {
        workspace
            .run_judge(&["contest", site, "a", "--for", site])
            .assert_status(0)
            .assert_lacks("warning");
        let manifest_path = format!("contests/{site}/Cargo.toml");
        workspace
            .run_cargo(&["check", "--manifest-path", &manifest_path])
            .assert_status(0)
            .assert_lacks("warning");
    }
}

#[test]
fn overflow_in_merged_panic_call_has_its_line() {
    let body = "input! { a: [i32], b: [i32] }
        let first = a.iter().sum::<i32>();
        let second = b.iter().sum::<i32>();
        let mut index = a.len(); for step in [1, !0usize] { index = index + step; }
        let third = [first, second].iter().sum::<i32>();
        println!(\"{third} {index}\");";
    let workspace = TestWorkspace::with_contest_problem(body).with_real_rustc();
    workspace.add_sample("c/a", "1 1 1 2", "3 1");
    let inputs = ["2 2147483647 1 0", "0 2 2147483647 1", "1 2147483647 1 1"];
    for (index, input) in inputs.iter().enumerate() {
        workspace.write_file(&format!("contests/c/a/inputs/{index}.in"), input);
    }
    workspace
        .run_judge(&["check"])
        .assert_status(1)
        .assert_contains("main.rs:8: attempt to add")
        .assert_contains("main.rs:9: attempt to add")
        .assert_contains("main.rs:11: attempt to add");
}

#[test]
#[cfg(unix)]
fn unknown_panic_format_is_reported_as_unchecked() {
    let body = "input! { n: usize } println!(\"{}\", n + std::hint::black_box(!0));";
    let workspace = TestWorkspace::with_contest_problem(body);
    workspace.add_sample("c/a", "2", "1");
    workspace.write_file("contests/c/a/inputs/other.in", "5");
    // A compiler whose one-file programs print panics in another format.
    let script = r#"[ "$1" = bundle.rs ] && sed -i.bak 's/fn main() {/& std::panic::set_hook(Box::new(|_| eprintln!("other")));/' bundle.rs
exec "$REAL_RUSTC" "$@""#;
    workspace.write_shell_script("rustc", script);
    run_command(
        workspace.create_judge_command(&["check"]).env("RUSTC", workspace.get_path("rustc")),
    )
    .assert_status(0)
    .assert_stdout(str![[r#"
AC   c_a/sample-1 [USAGE]
ran  c_a/inputs/other [USAGE]
c_a: 1 sample passed, and 1 input with no answer ran

"#]])
    .assert_stderr(str![[r#"
warning: overflows are unchecked: this compiler's panic messages are not recognized
`max + 1` printed "other"

"#]]);
}

#[test]
fn upgrade_invalidates_cached_passes_and_keeps_output_records() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0);
    workspace.add_dependencies("contests/c/a", "algo.path = '../../../algo'");
    workspace.add_sample("c/a", "1 2", "3");
    let bundle_arguments = ["bundle", "c/a", "--no-verify", "--output", "submission.rs"];
    workspace.run_judge(&bundle_arguments).assert_status(0);
    workspace.run_judge(&["check", "algo"]).assert_status(0).assert_contains("1 passed");
    workspace.run_judge(&["check", "algo"]).assert_status(0).assert_contains("1 skipped");

    // A copy with another modification time counts as another build.
    let upgraded = workspace.get_path("upgraded.exe");
    fs::copy(get_binary("judge"), &upgraded).unwrap();
    let file = fs::File::options().write(true).open(&upgraded).unwrap();
    file.set_modified(std::time::SystemTime::now()).unwrap();
    drop(file);
    wait_until("no forked child holds the copy open for writing", || {
        workspace.create_command(&upgraded, &["--version"]).output().is_ok()
    });
    run_command(&mut workspace.create_command(&upgraded, &["check", "algo"]))
        .assert_status(0)
        .assert_contains("1 passed");
    run_command(&mut workspace.create_command(&upgraded, &bundle_arguments)).assert_status(0);
}

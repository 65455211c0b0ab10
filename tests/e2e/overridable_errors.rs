//! `bundle` rejects a solution that would fail on the judge, unless `--force` is given.

use crate::support::*;

/// Panics on fewer than two values, and overflows on large ones. Line 8 overflows intentionally.
const SUM_OF_FIRST_TWO: &str = "input! { a: [i32] }
    for step in [1, !0] { assert!((a.len() + step) * 2 < 9); }
    let mut sum = a[1];
    sum += a[0];
    println!(\"{sum}\");";

/// Creates the problem `c/a` with an empty sample.
fn create_problem(solve_body: &str) -> TestWorkspace {
    let workspace = TestWorkspace::with_contest_problem(solve_body);
    workspace.add_sample("c/a", "", "");
    workspace
}

/// Like [`create_problem`], but Codeforces has a version of rustc that is never installed.
fn create_problem_for_old_rustc(solve_body: &str) -> TestWorkspace {
    // The MSRV check finds Clippy next to the compiler.
    let workspace = create_problem(solve_body).with_real_rustc();
    workspace.replace_text("Cargo.toml", "judges]\n", "judges]\ncodeforces.rustc = '1.76.9'\n");
    workspace
}

/// Creates the problem `c/a` with [`SUM_OF_FIRST_TWO`], one sample, and `input` as a saved input.
fn create_problem_with_input(input: &str) -> TestWorkspace {
    let workspace = TestWorkspace::with_contest_problem(SUM_OF_FIRST_TWO);
    workspace.add_sample("c/a", "2 1 2", "3");
    workspace.write_file("contests/c/a/inputs/custom.in", input);
    workspace
}

#[test]
fn method_newer_than_judges_rustc_is_rejected() {
    let workspace = create_problem_for_old_rustc("assert_eq!(9_u32.isqrt(), 3);");
    let output = workspace.run_judge(&["bundle", "--for", "codeforces"]);
    output.assert_status(1).assert_stderr(str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
error: no bundle of c_a: contests/c/a/src/main.rs:7: `isqrt` needs rustc 1.84, and codeforces has 1.76.9; `rustup toolchain install 1.76.9` lets its own compiler decide
add `--force` to get the bundle anyway

"#]]);
    assert!(workspace.list_directory("dist").is_empty());
}

#[test]
fn syntax_newer_than_judges_rustc_is_rejected() {
    let workspace = create_problem_for_old_rustc("match 1 { 0..5 => {} _ => {} }");
    let output = workspace.run_judge(&["bundle", "--for", "codeforces"]);
    output.assert_status(1).assert_stderr(str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
error: no bundle of c_a: contests/c/a/src/main.rs:7: a pattern `a..b` needs rustc 1.80, and codeforces has 1.76.9; `rustup toolchain install 1.76.9` lets its own compiler decide
add `--force` to get the bundle anyway

"#]]);
    assert!(workspace.list_directory("dist").is_empty());
}

#[test]
fn user_defined_method_and_disabled_import_are_accepted() {
    let workspace = create_problem_for_old_rustc(
        "#[allow(dead_code)] trait Root { fn isqrt(self) -> u32; }
        impl Root for u32 { fn isqrt(self) -> u32 { 3 } }
        #[cfg(not(ONLINE_JUDGE))] use std::os::unix;
        assert_eq!(9_u32.isqrt(), 3);",
    );
    workspace
        .run_judge(&["bundle", "--for", "codeforces"])
        .assert_status(0)
        .assert_contains("not with the judge's 1.76.9")
        .assert_lacks("warning");
}

#[test]
#[cfg(unix)]
fn unix_import_is_rejected_for_windows_judge() {
    let workspace =
        create_problem("use std::os::unix::io::AsRawFd; std::io::stderr().as_raw_fd();");
    let output = workspace.run_judge(&["bundle", "--for", "codeforces"]);
    output.assert_status(1).assert_stderr(str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
error: no bundle of c_a: contests/c/a/src/main.rs:7: codeforces runs Windows, which has no `std::os::unix`; use portable calls
add `--force` to get the bundle anyway

"#]]);
    assert!(workspace.list_directory("dist").is_empty());
}

#[test]
#[cfg(unix)]
fn call_to_unix_only_function_is_rejected_for_windows_judge() {
    let workspace = create_problem("#[cfg(unix)] fn helper() {} helper();");
    let output = workspace.run_judge(&["bundle", "--for", "codeforces"]);
    output.assert_status(1).assert_stderr(str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
error: no bundle of c_a: contests/c/a/src/main.rs:7: codeforces runs Windows, where this needs something that is under `#[cfg(unix)]`
add `--force` to get the bundle anyway

"#]]);
    assert!(workspace.list_directory("dist").is_empty());
}

#[test]
fn forbidden_thread_is_rejected_unless_forced() {
    let workspace = create_problem("std::thread::Builder::new().spawn(|| ()).unwrap();");
    workspace.run_judge(&["bundle", "--for", "dmoj"]).assert_status(1).assert_stderr(str![[r#"
error: no bundle of c_a: contests/c/a/src/main.rs:7: dmoj forbids threads, and needs none for a deep stack
add `--force` to get the bundle anyway

"#]]);
    assert!(workspace.list_directory("dist").is_empty());
    workspace
        .run_judge(&["bundle", "--for", "dmoj", "-f"])
        .assert_status(0)
        .assert_contains("forbids threads")
        .assert_contains("FORCED past 1 error");
}

#[test]
fn overflow_that_also_occurs_on_passing_sample_is_accepted() {
    let workspace = create_problem_with_input("3 1 2 3");
    workspace
        .run_judge(&["bundle"])
        .assert_status(0)
        .assert_contains("ran  c_a/inputs/custom")
        .assert_lacks("overflow");
}

#[test]
fn panic_on_saved_input_is_rejected() {
    let workspace = create_problem_with_input("1 5");
    workspace.run_judge(&["bundle"]).assert_status(1).assert_stderr(str![[r#"
AC   c_a/sample-1 [USAGE]
RE   c_a/inputs/custom [USAGE]
     contests/c/a/src/main.rs:9: index out of bounds[..]
     input:
         1 5
error: no bundle of c_a: c_a: 1 of 2 samples and inputs failed
add `--force` to get the bundle anyway

"#]]);
}

#[test]
fn overflow_on_saved_input_is_rejected_unless_forced() {
    let workspace = create_problem_with_input("2 2000000000 2000000000");
    workspace.run_judge(&["bundle"]).assert_status(1).assert_stderr(str![[r#"
AC   c_a/sample-1 [USAGE]
RE   c_a/inputs/custom [USAGE]
     contests/c/a/src/main.rs:10: attempt to add with overflow
     this overflows silently in a release build; if that is intended, use `wrapping_add`
     input:
         2 2000000000 2000000000
error: no bundle of c_a: c_a: 1 of 2 samples and inputs failed
add `--force` to get the bundle anyway

"#]]);
    assert!(workspace.list_directory("dist").is_empty());

    workspace.add_sample("c/a", "2 1 1", "wrong");
    let output = workspace.run_judge(&["bundle", "--force"]).assert_status(0);
    output.assert_contains("WA ").assert_contains("RE ").assert_contains("FORCED");
    assert_eq!(workspace.list_directory("dist"), ["c_a.rs"]);
}

#[test]
fn compile_error_is_not_overridable() {
    let workspace = create_problem("undefined();");
    workspace.run_judge(&["bundle", "--force"]).assert_status(1).assert_contains("does not build");
    workspace.run_judge(&["bundle"]).assert_status(1).assert_lacks("--force");
}

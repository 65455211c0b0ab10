//! A user's workspace: `init`, broken or unrelated directories, libraries, external tests and `open`.

use crate::support::*;
use std::fs;

/// Writes an empty file into each of `directories`, none of which is a problem.
fn create_unrelated_directories(workspace: &TestWorkspace, directories: &[&str]) {
    for directory in directories {
        workspace.write_file(&format!("{directory}/note.txt"), "");
    }
}

/// Creates the solved problem `c/a`, and an unchanged copy of its directory for each of `copy_names`.
fn create_problem_with_copies(copy_names: &[&str]) -> TestWorkspace {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.add_sample("c/a", "1 2", "3");
    for name in copy_names {
        workspace
            .copy_directory(&workspace.get_path("contests/c/a"), &format!("contests/c/{name}"));
    }
    workspace
}

#[test]
fn command_outside_a_workspace_suggests_init() {
    TestWorkspace::new().run_judge(&["check"]).assert_status(2).assert_stderr(str![[r#"
error: this directory is not inside a workspace; `cd` to one, create one with `judge init`, or pass a .rs file to `check`, `run` or `bundle`

"#]]);
}

#[test]
fn init_keeps_existing_packages_and_extends_gitignore() {
    let workspace = TestWorkspace::new();
    workspace.write_file("old/Cargo.toml", "[package]\nname = 'old'\nedition = '2021'");
    workspace.write_file("old/src/main.rs", "fn main() {}");
    workspace.write_file(".gitignore", "target\r\nnotes");
    workspace
        .run_judge(&["init", "--library", "algo"])
        .assert_status(0)
        .assert_lacks("cargo judge")
        .assert_stdout(str![[r#"
created Cargo.toml
created contests/template/Cargo.toml
created contests/template/main.rs
created algo/Cargo.toml
created algo/src/lib.rs
added /dist/ *.orig to .gitignore
the template depends on algo
  1. judge contest, and click Competitive Companion; or judge contest NAME a-g

"#]]);
    assert_eq!(
        workspace.list_directory(""),
        [".gitignore", "Cargo.toml", "algo", "contests", "old"]
    );
    assert_eq!(workspace.read_file(".gitignore"), "target\r\nnotes\r\n/dist/\r\n*.orig\r\n");
    workspace.run_cargo(&["check", "--manifest-path", "old/Cargo.toml"]).assert_status(0);
}

#[test]
fn init_contest_and_new_do_not_modify_existing_files() {
    let workspace = TestWorkspace::new();
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0);
    workspace.write_file("algo/src/lib.rs", "// edited");
    workspace.replace_text("Cargo.toml", "judges]\n", "judges]\nkattis.max-bytes = 9\n");
    let original_files = workspace.read_tree(".");
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0).assert_stdout(str![[r#"
kept Cargo.toml
the template depends on algo
  1. judge contest, and click Competitive Companion; or judge contest NAME a-g

"#]]);
    workspace
        .run_judge(&["contest", "c", "a", "b", "--fast"])
        .assert_status(0)
        .assert_lacks("cargo judge");
    workspace.run_judge(&["new", "p"]).assert_status(0);
    for (path, text) in original_files {
        assert_eq!(workspace.read_file(&path), text, "{path}");
    }
    workspace.run_judge(&["sync", "--check"]).assert_status(0).assert_stdout(str![[r#"
p: up to date
c_a: up to date
c_b: up to date

"#]]);
}

#[test]
fn initialized_workspace_bundles_with_its_library_and_profile() {
    let workspace = TestWorkspace::new();
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0);
    workspace.write_file("algo/src/lib.rs", "pub fn sum(a: i64, b: i64) -> i64 { a + b }");
    workspace.replace_text("Cargo.toml", "judges]\n", "judges]\nkattis.max-bytes = 9\n");
    workspace.run_judge(&["contest", "c", "a", "--fast"]).assert_status(0);
    workspace.set_solve_body("c/a/src/main.rs", &SUM_BODY.replace("a + b", "algo::sum(a, b)"));
    workspace.add_sample("c/a", "1 2", "3");
    workspace.run_judge(&["bundle", "c_a"]).assert_status(0).assert_contains("wrote dist/c_a.rs");
    workspace
        .run_judge(&["bundle", "c/a", "--for", "kattis"])
        .assert_status(1)
        .assert_contains("limit of 9");

    let mut cargo = workspace.create_command(env!("CARGO").as_ref(), &["run", "-p", "c_a"]);
    cargo.current_dir(workspace.get_path("contests/c")).write_stdin("4 5");
    run_command(&mut cargo).assert_status(0).assert_stdout("9\n");
}

#[test]
fn broken_problems_and_unrelated_directories_do_not_affect_other_problems() {
    let workspace = create_problem_with_copies(&["a2", "no_manifest", "no_source", "typo"]);
    create_unrelated_directories(
        &workspace,
        &[
            ".vscode",
            "contests/.vscode",
            "contests/c/.vscode/src",
            "contests/c/notes",
            "contests/archive/2024",
        ],
    );
    workspace.set_solve_body("c/a2/src/main.rs", "println!(\"copy\");");
    fs::remove_file(workspace.get_path("contests/c/no_manifest/Cargo.toml")).unwrap();
    fs::remove_dir_all(workspace.get_path("contests/c/no_source/src")).unwrap();
    workspace.write_file("contests/c/typo/Cargo.toml", "[package");
    workspace
        .run_judge(&["check"])
        .assert_status(2)
        .assert_contains("c/no_manifest is broken")
        .assert_stdout(str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
WA   c_a2/sample-1 [USAGE]
     line 1
       expected: 3
       actual:   copy
     input:
         1 2

1 of 5 problems passed; failed: c/a2, c/no_manifest, c/no_source, c/typo

"#]]);
    workspace
        .run_cargo(&["check", "--manifest-path", "contests/c/Cargo.toml", "-p", "c_a"])
        .assert_status(0);

    let fixed_manifest = workspace.read_file("contests/c/a/Cargo.toml").replace("c_a", "c_typo");
    workspace.write_file("contests/c/typo/Cargo.toml", fixed_manifest);
    workspace.run_judge(&["check", "c/typo", "c/a"]).assert_status(0);
    assert_snapshot(
        &workspace.read_file("contests/c/Cargo.toml"),
        str![[r##"
...
[workspace]
resolver = "2"
members = ["[!.]*/src/.."]
exclude = ["[!.]*", "a2", "no_manifest"]

"##]],
    );
}

#[test]
fn unresolvable_dependency_fails_only_its_problem() {
    let workspace = create_problem_with_copies(&["b"]);
    workspace.replace_text("contests/c/b/Cargo.toml", "c_a", "c_b");
    workspace.add_dependencies("contests/c/b", "missing = { git = 'file:///no/such/repository' }");
    workspace.run_judge(&["check", "c/a", "c/b"]).assert_status(1).assert_stdout(str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed

1 of 2 problems passed; failed: c/b

"#]]);
}

#[test]
fn deleted_tool_is_created_again() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.run_judge(&["stress", "c/a"]).assert_status(2).assert_contains("created");
    fs::remove_file(workspace.get_path("contests/c/a/tools/reference.rs")).unwrap();
    workspace.run_judge(&["sync", "c/a"]).assert_status(0);
    workspace.run_judge(&["stress", "c/a"]).assert_status(2).assert_stdout(str![[r#"
created contests/c/a/tools/reference.rs: write a brute-force solution

"#]]);
}

#[test]
fn contests_are_not_members_of_the_clone() {
    let clone = TestWorkspace::from_repository();
    let original_manifest = clone.read_file("Cargo.toml");
    clone.run_judge(&["contest", "Round", "a", "b"]).assert_status(0);
    create_unrelated_directories(
        &clone,
        &[
            "contests/.vscode/x",
            "contests/Round/.vscode",
            "contests/Round/notes",
            "contests/archive/2024",
        ],
    );
    clone.add_sample("Round/b", "7", "7");
    assert_eq!(clone.read_file("Cargo.toml"), original_manifest);
    clone.write_file("contests/Round/a/Cargo.toml", "[package");
    clone
        .run_cargo(&["metadata", "--no-deps", "--format-version=1"])
        .assert_status(0)
        .assert_lacks("Round");
}

#[test]
fn contest_can_be_moved_from_a_clone_to_another_workspace() {
    let clone = TestWorkspace::from_repository();
    clone.run_judge(&["contest", "Round", "a", "b"]).assert_status(0);
    clone.add_sample("Round/b", "7", "7");
    clone.write_file("contests/Round/a/Cargo.toml", "[package");
    let workspace = TestWorkspace::with_contest_problem("");
    workspace.copy_directory(&clone.get_path("contests/Round"), "contests/Round");
    workspace.run_judge(&["check", "Round/b"]).assert_status(0).assert_stdout(str![[r#"
AC   Round_b/sample-1 [USAGE]
Round_b: 1 sample passed

"#]]);
}

#[test]
fn cargo_alias_works_inside_a_contest() {
    let clone = TestWorkspace::from_repository();
    clone.run_judge(&["contest", "c", "a"]).assert_status(0);
    clone.copy_directory(&get_repository_root().join(".cargo"), ".cargo");
    // A stub replaces the tool, and prints its first argument.
    clone.replace_text("Cargo.toml", "members = [", "members = ['scripts',");
    clone.write_file("scripts/Cargo.toml", "[package]\nname = 'scripts'\nedition = '2021'");
    clone.write_file(
        "scripts/src/main.rs",
        r#"fn main() { print!("{:?}", std::env::args().nth(1)) }"#,
    );
    let mut alias = clone.create_command(env!("CARGO").as_ref(), &["judge", "check"]);
    alias.current_dir(clone.get_path("contests/c/a/src"));
    run_command(&mut alias).assert_status(0).assert_stdout("Some(\"check\")");
    // From Cargo 1.103 the root's alias contributes no arguments.
    fs::remove_file(clone.get_path(".cargo/config.toml")).unwrap();
    run_command(&mut alias).assert_status(0).assert_stdout("Some(\"check\")");
}

#[test]
fn library_check_runs_only_dependents_that_changed_or_failed() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.run_judge(&["init", "--library", "algo"]).assert_status(0);
    workspace.run_judge(&["contest", "d", "a-c"]).assert_status(0);
    workspace.write_file("algo/src/lib.rs", "pub const STEP: u8 = 1;");
    for (problem, value) in [("d/a", "algo::STEP"), ("d/b", "1")] {
        let body = format!("println!(\"{{}}\", {value});");
        workspace.set_solve_body(&format!("{problem}/src/main.rs"), &body);
        workspace.add_sample(problem, "", "1");
    }
    let check_library = |expected_status| {
        let output = workspace.run_judge(&["check", "algo"]).assert_status(expected_status);
        output.assert_lacks("c_a").stdout.lines().last().unwrap().to_owned()
    };
    assert_snapshot(&check_library(0), str!["algo: 3 problems: 2 passed, 1 skipped: no samples"]);
    assert_snapshot(&check_library(0), str!["algo: 3 problems: 0 passed, 2 skipped: unchanged since they passed, 1 skipped: no samples"]);
    workspace.add_sample("d/b", "other", "1");
    assert_snapshot(&check_library(0), str!["algo: 3 problems: 1 passed, 1 skipped: unchanged since they passed, 1 skipped: no samples"]);
    workspace.replace_text("algo/src/lib.rs", "1", "2");
    assert_snapshot(
        &check_library(1),
        str!["algo: 3 problems: 1 passed, 1 skipped: no samples, 1 failed: d/a"],
    );
    assert_snapshot(&check_library(1), str!["algo: 3 problems: 0 passed, 1 skipped: unchanged since they passed, 1 skipped: no samples, 1 failed: d/a"]);
}

#[test]
fn external_tests_run_in_parallel_and_are_reported_in_order() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    for number in 0..30 {
        workspace.write_file(&format!("data/in/{number}.txt"), format!("{number} 1"));
        workspace.write_file(&format!("data/out/{number}.txt"), format!("{}", number + 1));
    }
    let check_problem = || workspace.run_judge(&["check", "c/a", "--tests", "data", "--jobs", "4"]);
    let output =
        check_problem().assert_status(0).assert_contains("slowest ").assert_contains("largest ");
    let stdout = output.assert_contains("30 samples passed").stdout;
    let names = stdout.lines().take(30).map(|line| line.split_whitespace().nth(1).unwrap());
    assert!(names.eq((0..30).map(|number| format!("c_a/{number}"))), "{stdout}");

    workspace.write_file("data/secret/big.in", "1 1");
    workspace.write_file("data/secret/big.ans", "3");
    check_problem().assert_status(1).assert_contains("WA   c_a/secret/big");
}

#[test]
fn missing_test_directory_is_reported() {
    TestWorkspace::with_contest_problem(SUM_BODY)
        .run_judge(&["check", "c/a", "--tests", "none"])
        .assert_status(2)
        .assert_stderr(str![[r#"
error: --tests: there is no directory none

"#]]);
}

#[test]
#[cfg(target_os = "linux")]
fn open_passes_only_a_web_url_to_the_browser() {
    let workspace = TestWorkspace::with_contest_problem("");
    workspace.write_shell_script("browser", "echo \"$@\" > opened.part; mv opened.part opened");
    let mut open = workspace.create_judge_command(&["open", "c/a"]);
    open.env("BROWSER", workspace.get_path("browser"));
    run_command(&mut open).assert_status(2).assert_stderr(str![[r#"
error: c_a has no URL; set `url` in contests/c/a/Cargo.toml

"#]]);
    workspace.add_setting("contests/c/a", "url = 'file:///page.html'");
    run_command(&mut open).assert_status(2).assert_stderr(str![[r#"
error: contests/c/a/Cargo.toml: "file:///page.html" is not an http or https URL, so it is not opened

"#]]);
    let problem_url = "https://codeforces.com/contest/7/problem/A";
    workspace.replace_text("contests/c/a/Cargo.toml", "file:///page.html", problem_url);
    run_command(&mut open).assert_status(0);
    wait_until("the browser has run", || workspace.get_path("opened").exists());
    assert_eq!(workspace.read_file("opened"), "https://codeforces.com/contest/7/submit/A\n");
}

#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn copy_over_ssh_uses_osc_52_and_does_not_claim_success() {
    let workspace = TestWorkspace::with_contest_problem("");
    let bundle = format!("'{}' bundle c/a --no-verify --copy", get_binary("judge").display());
    let mut terminal = workspace.create_command("script".as_ref(), &["-qec", &bundle, "/dev/null"]);
    terminal.env("SSH_TTY", "/dev/pts/9").env_remove("DISPLAY");
    // The bundle starts with `use contest:`, which is encoded in Base64.
    run_command(&mut terminal)
        .assert_status(0)
        .assert_contains("\x1b]52;c;dXNlIGNvbnRlc3Q6")
        .assert_contains("gives no confirmation")
        .assert_lacks("copied");
}

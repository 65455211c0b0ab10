//! Workspaces in the stored formats of earlier releases.

use crate::support::*;
use std::fs;

const GENERATOR: &str = include_str!("../fixtures/migration/generate-format-1.txt");
/// A snippet copy that does not compile, as an old toolkit does not with the current tool.
const INCOMPATIBLE_COPY: &str =
    "// Copied from shared_io by `cargo judge sync`. Edit it there.\nold";
const PROBLEM_MEMBERS: &str = "'robot', 'maze_escape', 'key_lock'";
const FORMAT_2_MEMBERS: &str = "contests/*/*";
const FORMAT_3_MEMBERS: &str = "contests/[!.]*/[!.]*/src/..";

/// Creates the problem `p` with a `tools/main.rs`, in which `declarations` replace `mod scanner;`.
fn create_problem_with_tools_main(declarations: &str) -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "p"]).assert_status(0);
    let example = "[[example]]\nname = 'p_tools'\npath = 'tools/main.rs'";
    for (path, text) in [
        ("Cargo.toml", &*(workspace.read_file("p/Cargo.toml") + example)),
        ("src/solution.rs", "pub fn solution(values: &[i64]) -> i64 { values.iter().sum() }"),
        ("tools/main.rs", include_str!("../fixtures/migration/tools-main-format-1.txt")),
        ("tools/generate.rs", GENERATOR),
        ("tools/limits.rs", "pub const VALUES: std::ops::RangeInclusive<i64> = 0..=9;"),
        ("tools/reference.rs", include_str!("../fixtures/migration/reference-format-1.txt")),
        ("tools/toolkit.rs", INCOMPATIBLE_COPY),
    ] {
        workspace.write_file(&format!("p/{path}"), text);
    }
    workspace.replace_text("p/tools/main.rs", "mod scanner;", declarations);
    workspace.add_sample("p", "2 3 4", "7");
    workspace
}

/// Creates a clone with `member_pattern` among its members, and the problem `c/a`, which uses `snippet`.
fn create_clone_with_contest(member_pattern: &str, snippet: &str) -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    workspace.write_file(
        "Cargo.toml",
        format!("# A comment.\n[workspace]\nmembers = [{PROBLEM_MEMBERS}, '{member_pattern}']\nexclude = ['contests/template']\n"),
    );
    let format_program = |directory: &str| {
        format!(
            r#"#[macro_use] #[path = "{directory}{snippet}.rs"] mod contest; use contest::*;
            fn solve() {{ input! {{ a: [i64] }} println!("{{}}", a.iter().sum::<i64>()); }}
            fn main() -> std::process::ExitCode {{ run_solve(solve) }}"#
        )
    };
    for (path, text) in [
        ("Cargo.toml", include_str!("../fixtures/migration/manifest-format-2.txt")),
        ("src/main.rs", &format_program("")),
        ("tools/main.rs", "mod generate; mod toolkit; fn main() { toolkit::Tools::generator(generate::generate).run() }"),
        ("tools/generate.rs", &GENERATOR.replace("crate::limits::VALUES", "0..=9")),
        ("tools/reference.rs", &format_program("../src/")),
        ("tools/toolkit.rs", INCOMPATIBLE_COPY),
    ] {
        workspace.write_file(&format!("contests/c/a/{path}"), text);
    }
    workspace
}

/// Copies the workspace that the release with format 4 wrote, removing the suffix `.txt` of Cargo's files.
fn create_format_4_workspace() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.copy_directory(&get_repository_root().join("tests/fixtures/migration/format-4"), "");
    for path in workspace.read_tree(".").keys().filter(|path| path.contains("/Cargo.")) {
        let path = workspace.get_path(path);
        fs::rename(&path, path.with_extension("")).unwrap();
    }
    workspace
}

/// Asserts that `stress` builds the tools of `problem`, and finds no counterexample.
#[track_caller]
fn assert_stress_passes(workspace: &TestWorkspace, problem: &str) {
    workspace
        .run_judge(&["stress", problem, "--runs", "9"])
        .assert_status(0)
        .assert_contains("agreed with the reference");
}

#[test]
fn format_1_tools_run_without_being_modified() {
    let workspace = create_problem_with_tools_main("mod scanner;");
    workspace.write_file("p/tools/scanner.rs", INCOMPATIBLE_COPY);
    let original_tools = workspace.read_tree("p/tools");
    assert_stress_passes(&workspace, "p");
    workspace.run_judge(&["explain", "p"]).assert_status(0).assert_contains("because 7");
    workspace.run_judge(&["sync"]).assert_status(0);
    assert_eq!(workspace.read_tree("p/tools"), original_tools);
}

#[test]
fn format_1_copy_without_checksum_is_backed_up_only_if_edited() {
    let workspace = TestWorkspace::from_repository();
    let copy = include_str!("../fixtures/migration/entry-format-1.txt");
    workspace.write_file("robot/src/entry.rs", copy);
    workspace.write_file("key_lock/src/entry.rs", format!("{copy}// edited\n"));
    workspace.write_file("maze_escape/src/entry.rs", format!("// edited\n{copy}"));
    workspace.run_judge(&["check", "key_lock"]).assert_status(0);
    workspace.run_judge(&["sync"]).assert_status(0).assert_stdout(str![[r#"
kept your edits to key_lock/src/entry.rs as key_lock/src/entry.rs.orig
wrote key_lock/src/entry.rs
kept your edits to maze_escape/src/entry.rs as maze_escape/src/entry.rs.orig
wrote maze_escape/src/entry.rs
wrote robot/src/entry.rs

"#]]);
    let has_backup = |name| workspace.get_path(&format!("{name}/src/entry.rs.orig")).exists();
    assert_eq!(PROBLEMS.map(has_backup), [false, true, true]);
}

#[test]
fn stored_tool_keeps_the_problems_modules_features_and_directory() {
    let workspace =
        create_problem_with_tools_main("#[path = \"../src/solution.rs\"] mod solution;");
    let manifest =
        workspace.read_file("p/Cargo.toml") + "\n[features]\ndefault = ['big']\nbig = []\n";
    workspace.write_file("p/Cargo.toml", &manifest);
    let assertions = r#"assert!(cfg!(feature = "big") && crate::solution::solution(&[1]) == 1);
        assert!(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")).contains("big"));"#;
    workspace.replace_text("p/tools/reference.rs", "println!(\"debug\");", assertions);
    assert_stress_passes(&workspace, "p");
    assert_eq!(workspace.read_file("p/Cargo.toml"), manifest);
}

#[test]
fn format_2_and_3_contests_are_removed_from_the_clones_members() {
    for (member_pattern, snippet) in
        [(FORMAT_2_MEMBERS, "contest"), (FORMAT_3_MEMBERS, "contest_small")]
    {
        let workspace = create_clone_with_contest(member_pattern, snippet);
        assert_stress_passes(&workspace, "c/a");
        let manifest = workspace.read_file("Cargo.toml");
        assert!(
            manifest
                .starts_with(&format!("# A comment.\n[workspace]\nmembers = [{PROBLEM_MEMBERS}]")),
            "{manifest}"
        );
        workspace
            .run_cargo(&["metadata", "--no-deps", "--format-version=1"])
            .assert_status(0)
            .assert_lacks("c_a");
    }
}

#[test]
fn format_2_library_that_was_an_implicit_member_can_be_checked() {
    let workspace = create_clone_with_contest(FORMAT_2_MEMBERS, "contest");
    workspace.write_file("algo/Cargo.toml", "[package]\nname = 'algo'\nedition = '2021'");
    workspace.write_file("algo/src/lib.rs", "");
    workspace.add_dependencies("contests/c/a", "algo.path = '../../../algo'");
    workspace.add_sample("contests/c/a", "1 2", "2");
    workspace.run_judge(&["check", "algo"]).assert_status(0).assert_contains("1 passed");
}

#[test]
fn sync_check_modifies_no_file_in_a_workspace_that_needs_migration() {
    for member_pattern in [FORMAT_2_MEMBERS, FORMAT_3_MEMBERS] {
        let workspace = create_clone_with_contest(member_pattern, "contest");
        let original_files = workspace.read_tree(".");
        workspace
            .run_judge(&["sync", "--check"])
            .assert_status(1)
            .assert_contains("contest.rs is missing");
        assert_eq!(workspace.read_tree("."), original_files);
        workspace.run_judge(&["sync"]).assert_status(0);
        assert!(!workspace.read_file("Cargo.toml").contains(member_pattern));
    }
}

#[test]
fn format_3_tools_share_the_solutions_copies() {
    let declarations = "#[path = \"../src\"] mod copies { pub mod scanner; } use copies::scanner;";
    assert_stress_passes(&create_problem_with_tools_main(declarations), "p");
}

#[test]
fn format_3_generated_generator_is_used_only_after_an_edit() {
    let body = "input! { n: usize, a: [u32; n] } assert!(n < 2 || a[0] != a[1]);";
    let workspace = TestWorkspace::with_contest_problem(body);
    let generator = include_str!("../fixtures/migration/generate-format-3.txt");
    workspace.add_sample("c/a", "1 1", "");
    let constraints = "(2≥n≥1). Then come n distinct numbers (1≤ai≤100).";
    workspace.write_file("contests/c/a/constraints.txt", constraints);
    workspace.write_file("contests/c/a/tools/generate.rs", generator);
    // That generator ignores `distinct`, and so saved an invalid counterexample.
    workspace.write_file("contests/c/a/inputs/probe-1.in", "2\n1 1\n");
    workspace
        .run_judge(&["bundle"])
        .assert_status(0)
        .assert_stdout(str![[r#"
wrote dist/c_a.rs: [SIZE] bytes, checked with rustc [VERSION], edition 2021

"#]])
        .assert_stderr(str![[r#"
note: contests/c/a/inputs/probe-1.in is set aside as contests/c/a/set-aside/inputs/probe-1.in: it violates `distinct a` (contests/c/a/constraints.txt:1): found a = 1 twice
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
c_a: the probe found no crash and no timeout

"#]]);
    assert_eq!(workspace.read_file("contests/c/a/tools/generate.rs"), generator);

    workspace.replace_text("contests/c/a/tools/generate.rs", "1..=100", "7..=100");
    workspace
        .run_judge(&["generate", "--size", "smallest"])
        .assert_status(0)
        .assert_stdout("1\n7\n");
}

#[test]
fn format_4_problem_works_and_only_its_snippet_copy_changes() {
    let workspace = create_format_4_workspace();
    let mut original_files = workspace.read_tree(".");
    original_files.remove("./contests/c/a/src/contest_small.rs").unwrap();
    assert_stress_passes(&workspace, "c/a");
    workspace.run_judge(&["bundle", "c/a", "--deny-warnings"]).assert_status(0);
    workspace.run_judge(&["sync", "--check"]).assert_status(0);
    assert_eq!(workspace.list_directory("contests/c/a/src"), ["contest_small.rs", "main.rs"]);
    for (path, text) in original_files {
        assert_eq!(workspace.read_file(&path), text, "{path}");
    }
    // The message comes from the stored checker.
    workspace.write_file("contests/c/a/samples/sample-1.out", "5\n");
    workspace.run_judge(&["check", "c/a"]).assert_status(1).assert_contains("expected 5, found 4");
}

#[test]
fn format_4_constraints_are_parsed() {
    create_format_4_workspace().run_judge(&["constraints", "c/a"]).assert_status(0).assert_stdout(
        str![[r#"
n: usize  1 ≤ n ≤ 5
a: i64    1 ≤ a ≤ 9

"#]],
    );
}

#[test]
fn format_4_template_creates_a_working_problem() {
    let workspace = create_format_4_workspace();
    workspace.run_judge(&["contest", "c", "b"]).assert_status(0);
    run_command(workspace.create_judge_command(&["run", "c/b"]).write_stdin("7"))
        .assert_status(0)
        .assert_stdout("7\n");
}

//! Commands during a contest: comparison modes, stored tests, paths in messages and supplied crates.

use crate::support::*;

const MANIFEST_PATH: &str = "contests/c/a/Cargo.toml";

/// Runs `check` with a solution that prints `output`, a `printf` format.
#[cfg(unix)]
fn check_output(workspace: &TestWorkspace, output: &str) -> CommandOutput {
    workspace.run_judge(&["check", "--solution", &format!("printf '{output}'")])
}

/// Creates the problem `c/a` for `site`, with the answer `YES\n0 1`.
#[cfg(unix)]
fn create_problem_for_site(site: &str) -> TestWorkspace {
    let workspace = TestWorkspace::with_contest_problem("");
    workspace.add_setting("contests/c/a", &format!("site = '{site}'"));
    workspace.add_sample("c/a", "", "YES\n0 1");
    workspace
}

#[test]
fn problem_without_comparison_shows_and_saves_outputs() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.add_sample("c/a", "1 2", "another answer");
    workspace.add_setting("contests/c/a", "compare = 'none'");
    workspace.run_judge(&["check", "c/a"]).assert_status(0).assert_stdout(str![[r#"
ran  c_a/sample-1 [USAGE]
     expected:
         another answer
     actual:
         3
c_a: 1 sample ran, and the outputs were not compared

"#]]);
    let output = workspace.run_judge(&["run", "contests/c/a/src/main.rs", "--sample", "1"]);
    assert_eq!(output.assert_status(0).stdout, "3\n");

    workspace.run_judge(&["add", "c/a", "--no-answer", "--input", "4 5"]).assert_status(0);
    let output = workspace.run_judge(&["check", "c/a", "--sample", "input-1"]);
    output.assert_status(0).assert_stdout(str![[r#"
ran  c_a/inputs/input-1 [USAGE]
     input:
         4 5
     output:
         9
c_a: 1 input with no answer ran

"#]]);

    workspace.write_file("tools/in/0000.txt", "20 22\n");
    let output = workspace.run_judge(&["check", "c/a", "--tests", "tools/in"]);
    output.assert_status(0).assert_contains("target/judge/out/c_a");
    assert_eq!(workspace.read_file("target/judge/out/c_a/0000.txt"), "42\n");
}

#[test]
fn adding_checker_removes_compare_setting() {
    let workspace = TestWorkspace::with_contest_problem("");
    workspace.add_setting("contests/c/a", "compare = 'none'");
    workspace.run_judge(&["add", "c/a", "--checker"]).assert_status(0);
    assert!(!workspace.read_file(MANIFEST_PATH).contains("'none'"));
}

#[test]
fn second_main_file_in_problem_is_rejected() {
    let workspace = TestWorkspace::with_contest_problem("");
    workspace.write_file("contests/c/a/other.rs", "fn main() {}");
    let output = workspace.run_judge(&["check", "contests/c/a/other.rs"]);
    output.assert_status(2).assert_stderr(str![[r#"
error: contests/c/a/other.rs has a `main` of its own, but the program of c/a is contests/c/a/src/main.rs; copy the problem's directory for a second solution

"#]]);
}

#[test]
fn source_locations_are_relative_to_current_directory() {
    let workspace = TestWorkspace::with_contest_problem("panic!(\"no\");");
    workspace.add_sample("c/a", "", "");
    let run_in_contest = |arguments: &[&str]| {
        let mut command = workspace.create_judge_command(arguments);
        run_command(command.current_dir(workspace.get_path("contests/c")))
    };
    run_in_contest(&["bundle", "a"]).assert_status(1).assert_contains("panicked at a/src/main.rs:");
    workspace.set_solve_body("c/a/src/main.rs", "undefined");
    run_in_contest(&["check", "a"]).assert_status(1).assert_contains("--> a/src/main.rs:");
    let output = workspace.run_judge(&["check", "c/a"]);
    output.assert_status(1).assert_contains("--> contests/c/a/src/main.rs:");
}

#[test]
#[cfg(unix)]
fn stored_input_is_normalized_before_solution_reads_it() {
    let workspace = TestWorkspace::with_contest_problem("");
    for (name, input) in
        [("bom", "\u{feff}1\r\n2\r\n\x1a"), ("mixed", "1\r\n2\n"), ("cr", "1\r2\r")]
    {
        workspace.write_file(&format!("contests/c/a/samples/{name}.in"), input);
        workspace.write_file(&format!("contests/c/a/samples/{name}.out"), "1,2,");
    }
    // `tr` makes the line endings visible to the comparison.
    let output = workspace.run_judge(&["check", "--solution", r"tr '\n\r' ',!'"]);
    output.assert_status(0).assert_contains("3 samples passed");
}

#[test]
#[cfg(unix)]
fn interrupted_add_leaves_complete_sample_or_none() {
    let workspace = TestWorkspace::with_contest_problem("");
    // Sample 2 was interrupted before its answer was written, and sample 1 after that.
    workspace.write_file("contests/c/a/samples/.sample-2.in.pending", "9");
    workspace.write_file("contests/c/a/samples/.sample-1.in.pending", "7");
    workspace.write_file("contests/c/a/samples/sample-1.out", "7");
    let arguments = ["check", "--solution", "cat"];
    workspace.run_judge(&arguments).assert_status(0).assert_contains("1 sample passed");
    workspace.add_sample("c/a", "8", "8");
    workspace.run_judge(&arguments).assert_status(0).assert_contains("2 samples passed");
}

#[test]
#[cfg(unix)]
fn kattis_profile_ignores_case_unless_overridden() {
    let workspace = create_problem_for_site("kattis");
    check_output(&workspace, "yes\\n0\\n1\\n").assert_status(0);
    workspace.add_setting("contests/c/a", "ignore-case = false");
    check_output(&workspace, "yes\\n0\\n1\\n").assert_status(1);
}

#[test]
#[cfg(unix)]
fn dmoj_profile_compares_tokens_per_line() {
    let workspace = create_problem_for_site("dmoj");
    check_output(&workspace, "YES\\n 0   1").assert_status(0);
    check_output(&workspace, "YES 0 1").assert_status(1);
}

#[test]
#[cfg(unix)]
fn dmoj_profile_limits_output_size() {
    let workspace = create_problem_for_site("dmoj");
    let output = workspace.run_judge(&["check", "--solution", "head -c 30000000 /dev/zero"]);
    output.assert_status(1).assert_contains("OLE ");
}

#[test]
fn completions_need_no_workspace() {
    let workspace = TestWorkspace::new();
    let output = workspace.run_judge(&["completions", "bash"]);
    output.assert_status(0).assert_contains("--deny-warnings");
    workspace.run_judge(&["completions", "dos"]).assert_status(2).assert_contains("zsh");
}

#[test]
fn unknown_template_setting_fails_before_creating_problems() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.add_setting("contests/template", "time_limit = 3");
    for arguments in [["contest", "d", "a-f"], ["contest", "--port", "0"]] {
        let output = workspace.run_judge(&arguments).assert_status(2);
        output.assert_contains("contests/template").assert_contains("time_limit");
    }
    assert!(workspace.list_directory("contests/d").is_empty());
}

/// Creates the problem `c/a` for `judge_name`. It uses `itertools` without declaring it.
fn create_itertools_problem(judge_name: &str) -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.run_judge(&["init"]).assert_status(0);
    workspace.run_judge(&["contest", "c", "a", "--for", judge_name]).assert_status(0);
    workspace.add_sample("c/a", "0", "1 2");
    let body = "use itertools::Itertools; println!(\"{}\", (1..3).join(\" \"));";
    workspace.set_solve_body("c/a/src/main.rs", body);
    workspace
}

#[test]
#[ignore = "needs the registry"]
fn referenced_supplied_crate_is_pinned_to_sites_version() {
    let workspace = create_itertools_problem("atcoder");
    let output = workspace.run_judge(&["check", "c/a"]);
    output.assert_status(0).assert_contains("now has atcoder's `itertools = \"=");
    let pinned_manifest = workspace.read_file(MANIFEST_PATH);
    workspace.run_judge(&["bundle", "c/a"]).assert_status(0).assert_lacks("now has");
    assert!(!workspace.read_file("dist/c_a.rs").contains("mod itertools"));

    // Only the problem's own site changes a declared version.
    let dependency = pinned_manifest.lines().find(|line| line.starts_with("itertools")).unwrap();
    workspace.replace_text(MANIFEST_PATH, dependency, "itertools = '0.10'");
    workspace.replace_text(MANIFEST_PATH, "atcoder", "codeforces");
    let output = workspace.run_judge(&["check", "c/a", "--for", "atcoder"]);
    output.assert_status(0).assert_lacks("now has");
    workspace.replace_text(MANIFEST_PATH, "codeforces", "atcoder");
    workspace.run_judge(&["check", "c/a"]).assert_status(0).assert_contains("instead of `'0.10'`");
    assert_eq!(workspace.read_file(MANIFEST_PATH), pinned_manifest);
}

#[test]
#[ignore = "needs the registry"]
fn referenced_crate_is_bundled_if_site_does_not_supply_it() {
    let workspace = create_itertools_problem("codeforces");
    let output = workspace.run_judge(&["bundle", "c/a", "--skip-samples"]);
    output.assert_status(0).assert_contains("now has `itertools");
    assert!(workspace.read_file("dist/c_a.rs").contains("mod itertools"));
}

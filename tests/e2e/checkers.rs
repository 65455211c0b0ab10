//! Checkers in each language, and how commands report their results. Exit statuses are tested in process.

use crate::support::*;

/// A testlib checker that accepts two factors of the input, the first of which is at least `MINIMUM`.
const CPP_CHECKER: &str = r#"#include <fstream>
#include <iostream>
#include "limit.h"
int main(int, char **paths) {
    long n, a, b;
    if (!(std::ifstream(paths[1]) >> n) || !(std::ifstream(paths[2]) >> a >> b)) return 2;
    if (a * b != n || a < MINIMUM) return std::cerr << "not a factorization", 1;
}"#;

/// A Kattis output validator that accepts two factors of the input.
const PYTHON_CHECKER: &str = "import sys
a, b = map(int, input().split())
if a * b == int(open(sys.argv[1]).read()): sys.exit(42)
open(sys.argv[3] + 'judgemessage.txt', 'w').write('wrong product')
sys.exit(43)";

/// Creates the problem `p`, whose solution prints `2 6` and whose sample is `12` → `3 4`.
fn create_factorization_problem(settings: &str) -> TestWorkspace {
    let workspace = TestWorkspace::with_program(r#"fn main() { println!("2 6") }"#);
    workspace.write_file("p/samples/sample-1.in", "12\n");
    workspace.write_file("p/samples/sample-1.out", "3 4\n");
    workspace.add_setting("p", settings);
    workspace
}

/// Formats the setting for a checker that executes `script`.
fn format_checker_setting(script: &str) -> String {
    format!("checker = '{}'", format_fake_command(script))
}

/// Checks the problem `p` with a solution that prints `output`.
fn check_output(workspace: &TestWorkspace, output: &str) -> CommandOutput {
    let solution = format_fake_command(&format!("print {output}"));
    workspace.run_judge(&["check", "p", "--solution", &solution])
}

#[test]
fn checker_template_compares_tokens_and_can_read_input() {
    let workspace = TestWorkspace::with_program("fn main() { println!(\" ok\") }");
    workspace.run_judge(&["check", "p"]).assert_status(1).assert_contains("compare = \"tokens\"");
    workspace.run_judge(&["add", "p", "--checker"]).assert_status(0).assert_contains("check.rs");
    assert_eq!(workspace.list_directory("p/tools"), ["check.rs"]);
    workspace.run_judge(&["add", "p", "--checker"]).assert_status(2).assert_stderr(str![[r#"
error: p has its checker already: tools/check.rs

"#]]);
    workspace.run_judge(&["check", "p"]).assert_status(0);
    let reads_input = "    input! { n: u8 }\n    eprintln!(\"n is {n}\");\n    while";
    workspace.replace_text("p/tools/check.rs", "    while", reads_input);
    check_output(&workspace, "ok ok").assert_status(1).assert_stdout(str![[r#"
WA   p/sample-1 [USAGE]
     the checker rejected it
         n is 1
         line 1: the output has extra tokens
     input:
         1

"#]]);
    workspace
        .run_cargo(&["check", "--bench", "p_checker"])
        .assert_status(0)
        .assert_lacks("warning");
}

#[test]
fn summary_adds_points_of_all_samples() {
    let workspace = TestWorkspace::with_contest_problem("");
    let checker = r#"fn main() {
        eprintln!("points {}", std::io::read_to_string(std::io::stdin()).unwrap());
        std::process::exit(7)
    }"#;
    workspace.write_file("contests/c/a/tools/check.rs", checker);
    workspace.add_setting("contests/c/a", "checker = 'tools/check.rs'");
    workspace.add_sample("c/a", "0.1", "");
    workspace.add_sample("c/a", "0.2", "");
    workspace
        .run_judge(&["check", "--jobs", "2", "--solution", &format_fake_command("")])
        .assert_status(0)
        .assert_stdout(str![[r#"
ran  c_a/sample-1 [USAGE]
     the checker gave 0.1 points
         points 0.1
ran  c_a/sample-2 [USAGE]
     the checker gave 0.2 points
         points 0.2
c_a: 2 samples passed; 0.3 points in total

"#]]);
}

#[test]
fn checker_crash_on_sample_is_setup_error() {
    let workspace = create_factorization_problem(&format_checker_setting("panic intentional"));
    for command in ["check", "bundle"] {
        workspace.run_judge(&[command, "p"]).assert_status(2).assert_contains("the checker failed");
    }
    assert!(workspace.list_directory("dist").is_empty());
}

#[test]
fn checker_crash_on_generated_input_is_setup_error() {
    let workspace = TestWorkspace::with_contest_problem("input! { _n: u32 } println!(\"ok\");");
    let script = "if-different <$1 1 & panic intentional; if-different <$2 ok & exit 1";
    workspace.add_setting("contests/c/a", &format_checker_setting(script));
    workspace.write_file("contests/c/a/constraints.txt", "1 <= n <= 9\n");
    workspace.add_sample("c/a", "1", "ok");
    workspace.run_judge(&["probe"]).assert_status(2).assert_contains("the checker failed");
    assert!(workspace.list_directory("contests/c/a/inputs").is_empty());
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp_checker_is_cached_until_its_header_or_compiler_changes() {
    let workspace = create_factorization_problem("checker = 'tools/check.cpp'");
    workspace.write_file("p/tools/check.cpp", CPP_CHECKER);
    workspace.write_file("p/tools/limit.h", "#define MINIMUM 2");
    workspace.run_judge(&["bundle", "p"]).assert_status(0);
    let mut check = workspace.create_judge_command(&["check", "p"]);
    // This header fails any compilation, so only the cached executable can succeed.
    workspace.write_file("include/fstream", "#error the checker was rebuilt");
    run_command(check.env("CPATH", workspace.get_path("include"))).assert_status(0);
    let mut check = workspace.create_judge_command(&["check", "p"]);
    run_command(check.env("CXX", "no-such-compiler"))
        .assert_status(2)
        .assert_contains("name one in CXX");
    workspace.write_file("p/tools/limit.h", "#define MINIMUM 3");
    workspace.run_judge(&["check", "p"]).assert_status(1).assert_contains("not a factorization");
    workspace.write_file("p/tools/limit.h", "invalid");
    workspace.run_judge(&["check", "p"]).assert_status(2).assert_contains("does not compile");
}

#[test]
#[ignore = "needs Python"]
fn python_checker_follows_kattis_convention() {
    let workspace = create_factorization_problem("checker = 'check.py'\nconvention = 'kattis'");
    workspace.write_file("p/check.py", PYTHON_CHECKER);
    check_output(&workspace, "2 6").assert_status(0);
    check_output(&workspace, "5 5").assert_status(1).assert_contains("wrong product");
    check_output(&workspace, "x").assert_status(2).assert_contains("the checker failed");
}

#[test]
#[ignore = "needs Python"]
fn syntax_error_in_python_interactor_is_setup_error() {
    let workspace = create_factorization_problem("interactor = 'interact.py'");
    workspace.write_file("p/interact.py", "def (");
    check_output(&workspace, "2 6")
        .assert_status(2)
        .assert_contains("the interactor failed")
        .assert_contains("SyntaxError");
}

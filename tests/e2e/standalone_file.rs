//! Source files outside any problem, with the tests that oj, CPH or cargo-compete stored for them.

use crate::support::*;
use serde_json::json;

const CPH_FILE: &str = "user/.cph/.b.rs_0123abcd.prob";
const COMPETE_PROGRAM: &str = "user/r1/src/bin/a.rs";
const COMPETE_SUITE: &str = "user/r1/testcases/a.yml";

/// Returns a program that reads the integer `n`, and prints `expression` on its third line.
fn format_program(expression: &str) -> String {
    let read_statement =
        "let n: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();";
    format!("fn main() {{\n    {read_statement}\n    println!(\"{{}}\", {expression});\n}}\n")
}

/// Creates `user/a.rs` with oj's tests and an empty CPH file, and `user/b.rs` with CPH's tests.
fn create_standalone_files() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.write_file("user/a.rs", format_program("2 * n"));
    workspace.write_file("user/test/sample-1.in", "4\n");
    workspace.write_file("user/test/sample-1.out", "8\n");
    workspace.write_file("user/test/random-0.in", "5\n");
    workspace.write_file("user/b.rs", format_program("n * n"));
    let mut problem = json!({
        "name": "B. Square", "url": "https://codeforces.com/contest/1/problem/B",
        "group": "Codeforces - Round 1", "srcPath": "/elsewhere/b.rs",
        "timeLimit": 1000, "memoryLimit": 256, "interactive": false,
        "tests": [{"input": "3\n", "output": "9\n", "id": 1}, {"input": "", "output": "", "id": 2}],
    });
    workspace.write_file(CPH_FILE, problem.to_string());
    (problem["url"], problem["group"]) = (json!("/home/me/a.rs"), json!("local"));
    problem["tests"] = json!([{"input": "", "output": ""}]);
    workspace.write_file("user/.cph/a.rs_89ef.prob", problem.to_string());
    workspace
}

/// Creates the cargo-compete package `user/r1`, which depends on `user/algo` and has an invalid second binary.
fn create_cargo_compete_package() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    for (path, text) in [
        (
            "user/algo/Cargo.toml",
            "[package]\nname = 'algo'\nedition = '2021'\n[lib]\nname = 'my_algo'\n",
        ),
        (
            "user/algo/src/lib.rs",
            "pub fn third(n: i64) -> f64 { n as f64 / 3.0 }\npub fn unused() {}\n",
        ),
        (
            "user/r1/Cargo.toml",
            include_str!("../fixtures/standalone_file/cargo-compete/Cargo.toml.txt"),
        ),
        (COMPETE_PROGRAM, &format_program("my_algo::third(n)")),
        ("user/r1/src/bin/b.rs", "not Rust"),
        (COMPETE_SUITE, include_str!("../fixtures/standalone_file/cargo-compete/a.yml")),
        ("user/r1/testcases/a/in/more.txt", "6\n"),
        ("user/r1/testcases/a/out/more.txt", "2\n"),
    ] {
        workspace.write_file(path, text);
    }
    workspace
}

#[test]
fn file_without_tests_suggests_the_tests_option() {
    let workspace = TestWorkspace::new();
    workspace.write_file("user/a.rs", format_program("2 * n"));
    workspace.run_judge(&["check", "user/a.rs"]).assert_status(1).assert_stderr(str![[r#"
error: a.rs has no samples in test/, testcases/ or .cph/; name their directory with --tests

"#]]);
}

#[test]
fn missing_file_is_reported() {
    create_standalone_files().run_judge(&["check", "user/z.rs"]).assert_status(2).assert_stderr(
        str![[r#"
error: there is no file user/z.rs

"#]],
    );
}

#[test]
fn oj_tests_are_used_without_modifying_files() {
    let workspace = create_standalone_files();
    let original_files = workspace.read_tree("user");
    let output = workspace.run_judge(&["bundle", "user/a.rs"]).assert_status(0);
    assert_eq!(
        output.assert_contains("1 sample passed, and 1 input").stdout,
        format_program("2 * n")
    );
    workspace
        .run_judge(&["run", "user/a.rs", "--sample", "1"])
        .assert_status(0)
        .assert_stdout("8\n");
    assert_eq!(workspace.read_tree("user"), original_files);
}

#[test]
fn cph_tests_and_url_are_used_without_modifying_files() {
    let workspace = create_standalone_files();
    let original_files = workspace.read_tree("user");
    workspace
        .run_judge(&["bundle", "user/b.rs", "--output", "submission.rs"])
        .assert_status(0)
        .assert_contains("1 sample passed")
        .assert_contains("submit as Rust 2021");
    assert!(workspace.read_file("submission.rs").contains("codeforces.com/contest/1/problem/B"));
    workspace
        .run_judge(&["check", "user/b.rs", "--tests", "user/test"])
        .assert_status(1)
        .assert_stdout(str![[r#"
--   b.rs/random-0  not run: random-0.out is missing
WA   b.rs/sample-1 [USAGE]
     line 1
       expected: 8
       actual:   16
     input:
         4
b.rs: slowest sample-1 ([..] ms), largest sample-1 ([..] MB)

"#]]);
    assert_eq!(workspace.read_tree("user"), original_files);
}

#[test]
fn output_option_does_not_overwrite_a_source_file() {
    let workspace = create_standalone_files();
    workspace
        .run_judge(&["bundle", "user/a.rs", "--output", "user/b.rs"])
        .assert_status(2)
        .assert_stderr(str![[r#"
error: user/b.rs already exists and is not a previous bundle; name another file, or delete it

"#]]);
    assert_eq!(workspace.read_file("user/b.rs"), format_program("n * n"));
}

#[test]
fn invalid_cph_file_is_reported_with_its_path() {
    let workspace = create_standalone_files();
    workspace.write_file(CPH_FILE, "{");
    workspace.run_judge(&["check", "user/b.rs"]).assert_status(2).assert_contains(CPH_FILE);
}

#[test]
fn let_chain_selects_edition_2024() {
    let workspace = create_standalone_files();
    let expression = "if let Some(m) = Some(n) && m > 0 { 2 * m } else { 0 }";
    workspace.write_file("user/a.rs", format_program(expression));
    workspace
        .run_judge(&["bundle", "user/a.rs", "--for", "codeforces"])
        .assert_status(0)
        .assert_contains("submit as Rust 2024");
}

#[test]
fn compile_error_is_located_in_the_original_file() {
    let workspace = create_standalone_files();
    workspace.write_file("user/a.rs", format_program("undefined"));
    workspace
        .run_judge(&["check", "user/a.rs"])
        .assert_status(1)
        .assert_contains("--> user/a.rs:3:");
}

#[test]
fn cargo_compete_binary_uses_its_suite_and_libraries() {
    let workspace = create_cargo_compete_package();
    let original_files = workspace.read_tree("user");
    workspace.run_judge(&["check", COMPETE_PROGRAM]).assert_status(0).assert_stdout(str![[r#"
AC   a.rs/more [USAGE]
AC   a.rs/sample1 [USAGE]
a.rs: 2 samples passed

"#]]);
    let output = workspace.run_judge(&["bundle", COMPETE_PROGRAM]).assert_status(0);
    let bundle = output.assert_contains("submit as Rust 2021").stdout;
    assert!(bundle.contains("fn third") && !bundle.contains("fn unused"), "{bundle}");
    assert_eq!(workspace.read_tree("user"), original_files);

    workspace.replace_text(COMPETE_SUITE, "0.3333", "0.4");
    workspace.run_judge(&["check", COMPETE_PROGRAM]).assert_status(1).assert_contains("WA");
}

#[test]
fn package_edition_applies_to_run_and_judge_edition_to_bundle() {
    let workspace = create_cargo_compete_package();
    workspace.write_file(COMPETE_PROGRAM, format_program("{ let gen = n; gen }"));
    let mut run = workspace.create_judge_command(&["run", COMPETE_PROGRAM, "--for", "atcoder"]);
    run_command(run.write_stdin("7")).assert_status(0).assert_stdout("7\n");
    workspace
        .run_judge(&["bundle", COMPETE_PROGRAM, "--for", "atcoder"])
        .assert_status(1)
        .assert_contains("reserved keyword");
}

#[test]
fn invalid_cargo_compete_suite_is_reported_with_its_path_and_field() {
    let workspace = create_cargo_compete_package();
    workspace.replace_text(COMPETE_SUITE, "2s", "soon");
    workspace
        .run_judge(&["check", COMPETE_PROGRAM])
        .assert_status(2)
        .assert_contains("testcases/a.yml: timelimit");
}

#[test]
fn init_links_the_template_to_an_existing_library() {
    let workspace = create_cargo_compete_package();
    workspace.run_judge(&["init", "new", "--library", "user/algo"]).assert_status(0);
    let manifest = workspace.read_file("new/contests/template/Cargo.toml");
    assert!(manifest.contains("\"../../../user/algo\""), "{manifest}");
}

#[test]
#[ignore = "needs the registry"]
fn dependency_is_built_in_the_version_that_the_judge_supplies() {
    let workspace = TestWorkspace::new();
    let manifest =
        "[package]\nname = 'p'\nedition = '2021'\n[dependencies]\nitertools = '=0.11.0'\n";
    workspace.write_file("Cargo.toml", manifest);
    workspace.write_file("src/main.rs", "fn main() { itertools::Itertools::k_largest(0..3, 1); }");
    workspace.run_judge(&["run", "src/main.rs"]).assert_status(1).assert_contains("k_largest");
    workspace.run_judge(&["run", "src/main.rs", "--for", "atcoder"]).assert_status(0);
}

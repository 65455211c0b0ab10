//! Pruning of the built-in snippets, and in watch mode. The in-process `bundler` tests cover the rest.

use crate::support::*;

/// Returns the bundle of `problem` with `options`, without compiling it.
fn bundle_unverified(workspace: &TestWorkspace, problem: &str, options: &[&str]) -> String {
    let arguments = [&["bundle", problem, "--stdout", "--no-verify"], options].concat();
    workspace.run_judge(&arguments).assert_status(0).stdout
}

#[test]
fn watch_withdraws_early_bundle_that_fails_verification() {
    // The sample does not reach the drop, whose impl pruning removes.
    let main = r#"fn main() { if std::env::args().count() > 1 { let _guard = algo::Guard; } println!("ok") }"#;
    let library = r#"pub struct Guard; pub fn unused() {}
        pub fn never_called() { impl Drop for Guard { fn drop(&mut self) { println!("dropped") } } }"#;
    let workspace = TestWorkspace::with_library(main, library);
    let _watcher = workspace.spawn_judge(&["bundle", "p", "--watch"]);
    wait_until("the watcher is idle", || workspace.read_file("log").contains("watching"));
    let log = workspace.read_file("log");
    let offsets = ["is being checked", "DO NOT SUBMIT", "pruning checked"]
        .map(|message| log.find(message).expect(&log));
    assert!(offsets.is_sorted(), "{log}");
    assert!(workspace.read_file("dist/p.rs").contains("dropped"));
}

#[test]
fn pruned_snippets_have_equivalent_llvm_ir() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["contest", "c", "a"]).assert_status(0);
    workspace.run_judge(&["contest", "c", "b", "--fast"]).assert_status(0);
    let body = r#"input! { n: u8, c: char, all: [(Usize1, f64, String); n], more: [[i64]; n] }
        println!("{}", n); print!("{c} {all:?} {more:?}");"#;
    for problem in ["c/a", "c/b"] {
        workspace.set_solve_body(&format!("{problem}/src/main.rs"), body);
        workspace.add_sample(problem, "0 x", "0\nx [] []");
    }
    // The comparison runs only if a library is pruned too.
    workspace.write_library("algo", "edition = '2021'", "pub struct Used; pub struct Unused;");
    let dependency = format!("algo.path = '{}'", workspace.get_path("algo").display());
    for directory in ["contests/c/a", "contests/c/b"].iter().chain(&PROBLEMS) {
        workspace.add_dependencies(directory, &dependency);
        let main = format!("{directory}/src/main.rs");
        workspace.write_file(&main, workspace.read_file(&main) + "pub use algo::Used;\n");
    }
    let output = workspace.run_judge(&["bundle"]).assert_status(0).assert_lacks("is kept");
    assert_eq!(output.stdout.matches("pruning checked").count(), 5, "{output:?}");
}

#[test]
fn contest_bundle_is_small_and_has_no_unsafe_code() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.add_sample("c", "1 2", "3");
    let arguments = ["bundle", "c", "--stdout", "--deny-warnings"];
    let bundle = workspace.run_judge(&arguments).assert_status(0).stdout;
    assert!(bundle.len() <= 9200 && bundle.lines().count() <= 240, "{bundle}");
    assert!(bundle.find("fn solve").unwrap() < 200, "{bundle}");
    assert!(bundle.contains("// contest, from shared_io 0.1.0, MIT-0.\n"), "{bundle}");
    let arguments = ["-", "--edition=2021", "-Funsafe-code", "--emit=metadata"];
    let mut rustc = workspace.create_command(get_real_rustc(), &arguments);
    run_command(rustc.write_stdin(bundle)).assert_status(0);
}

#[test]
fn solved_problem_bundle_is_small() {
    let byte_count = bundle_unverified(&TestWorkspace::from_repository(), "robot", &[]).len();
    assert!(byte_count <= 35_000, "{byte_count}");
}

#[test]
fn bundle_over_size_limit_is_minified() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.add_sample("c", "1 2", "3");
    let minified = bundle_unverified(&workspace, "c", &["--minify"]);
    let profile = format!("\n[workspace.metadata.judges.small]\nmax-bytes = {}\n", minified.len());
    workspace.write_file("Cargo.toml", workspace.read_file("Cargo.toml") + &profile);
    let output = workspace
        .run_judge(&["bundle", "c", "--stdout", "--deny-warnings", "--for", "small"])
        .assert_status(0)
        .assert_contains("library code is minified to fit");
    assert_eq!(output.stdout, minified);
}

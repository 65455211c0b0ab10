//! `bundle --for programmers`, which compiles to WebAssembly inside a JavaScript file.

use crate::support::*;
use std::path::Path;

/// The environment variables with the paths of the supported versions of Node.
const NODE_VARIABLES: [&str; 3] = ["NODE_20", "NODE_24", "NODE_26"];

/// Bundles `problems` as JavaScript, with the `node` executable in `node_directory`.
fn bundle_with_node(
    workspace: &TestWorkspace,
    problems: &[&str],
    node_directory: &Path,
) -> CommandOutput {
    let rustc = get_installed_tool("CROSS_RUSTC");
    let mut command =
        workspace.create_judge_command(&["bundle", "--for", "programmers", "--rustc", &rustc]);
    run_command(command.args(problems).env("PATH", prepend_to_search_path(node_directory)))
}

/// Bundles `problems` as JavaScript, and tests them on Node 26.
fn bundle_javascript(workspace: &TestWorkspace, problems: &[&str]) -> CommandOutput {
    let node = get_installed_tool("NODE_26");
    bundle_with_node(workspace, problems, Path::new(&node).parent().unwrap())
}

/// Runs `source` on each supported version of Node. Returns its stdout, which must be the same on all.
fn run_javascript(workspace: &TestWorkspace, source: &str) -> String {
    workspace.write_file("script.js", source);
    let [output_20, output_24, output_26] = NODE_VARIABLES.map(|variable| {
        let mut node = create_command(get_installed_tool(variable));
        run_command(node.arg(workspace.get_path("script.js"))).assert_status(0).stdout
    });
    assert_eq!(output_20, output_26);
    assert_eq!(output_24, output_26);
    output_26
}

/// Like [`run_javascript`], for the bundle of `problem` followed by `script`.
fn run_after_bundle(workspace: &TestWorkspace, problem: &str, script: &str) -> String {
    run_javascript(workspace, &(workspace.read_file(&format!("dist/{problem}.js")) + script))
}

/// Creates a workspace with the function-style problem `p`, whose solution.rs contains `source`.
fn create_problem(signature: &str, source: &str) -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "p", "--signature", signature]).assert_status(0);
    workspace.write_file("p/src/solution.rs", source);
    workspace
}

/// Like [`create_problem`], with a single function that has `signature` and `body`.
fn create_problem_with_body(signature: &str, body: &str) -> TestWorkspace {
    create_problem(signature, &format!("pub {signature} {{ {body} }}"))
}

#[test]
fn unsupported_parameter_type_is_rejected() {
    let workspace = TestWorkspace::from_repository();
    let output = workspace.run_judge(&["bundle", "robot", "--for", "programmers"]);
    output.assert_status(2).assert_stderr(str![[r#"
error: no bundle of robot: JavaScript needs a function-style problem: robot/src/solution.rs:[..]: the type `Grid` is not supported; use integers of up to 64 bits, floats, bool, String or &str, and Vecs or slices of these

"#]]);
}

#[test]
#[ignore = "needs the wasm32 target, and Node 20, 24 and 26"]
fn solved_problems_match_references_without_memory_growth() {
    let workspace = TestWorkspace::from_repository();
    bundle_javascript(&workspace, &[]).assert_status(0).assert_contains("checked on Node v26");
    for (problem, parameters) in [("maze_escape", "n, m, x, y, r, c, k"), ("key_lock", "key, lock")]
    {
        let text = workspace.read_file(&format!("dist/{problem}.js"));
        assert!(text.contains("\n// //! # "));
        assert!(text.contains(&format!("\nfunction solution({parameters}) {{")));
        assert!(text.len() <= 64_000);
        let inputs: Vec<String> = generate_inputs(problem, 330).collect();
        let format_call = |input: &String| {
            format!("console.log(solution({}));", input.replace(", ", " ").replace(' ', ","))
        };
        let script: String = inputs.iter().map(format_call).collect();
        let expected = run_problem_tool(problem, &["reference"], &inputs.concat());
        assert_eq!(run_after_bundle(&workspace, problem, &script), expected);
    }
    let script = include_str!("../fixtures/javascript/memory_growth/script.js");
    assert_eq!(run_after_bundle(&workspace, "maze_escape", script), "true 1 0\n");
}

#[test]
#[ignore = "needs the wasm32 target, and Node 20, 24 and 26"]
fn arguments_are_converted_and_panic_becomes_exception() {
    let source = include_str!("../fixtures/javascript/parameter_types/solution.rs");
    let signature = source.lines().find_map(|line| line.strip_prefix("pub ")).unwrap();
    let source = source.replace("LINE_SEPARATOR", "\u{2028}");
    let workspace = create_problem(signature.trim_end_matches(" {"), &source);
    let input = r#"[["가 \"😀\"", "\u00001"], []], -5000000000, 7, 1.5, true, 1"#;
    workspace.add_sample("p", input, r#"["가 \"😀\"+\u00001","-4999999999","7","3","true"]"#);
    bundle_javascript(&workspace, &["p"]).assert_status(0);
    let script = include_str!("../fixtures/javascript/parameter_types/script.js");
    assert_snapshot(
        &run_after_bundle(&workspace, "p", script),
        str![[r#"
panicked at solution.rs:3:5:
작은 수 0
small: expected u8, found 256
a,4611686018427387905,18446744073709551615,2,false

"#]],
    );
}

#[test]
#[ignore = "needs the wasm32 target and Node 26"]
fn float_and_u64_results_are_exact() {
    for (return_type, body, answer) in [
        ("Vec<f64>", "vec![f64::from(n), 1e21, 0.00001, -0.5]", "[3.0,1e21,1e-5,-0.5]"),
        ("f32", "n as f32 / 10.0", "0.3"),
        ("u64", "if n == 0 { u64::MAX } else { solution(n - 1) }", "18446744073709551615"),
    ] {
        let signature = format!("fn solution(n: i32) -> {return_type}");
        let workspace = create_problem_with_body(&signature, body);
        workspace.add_sample("p", "3", answer);
        bundle_javascript(&workspace, &["p"]).assert_status(0);
    }
}

#[test]
#[ignore = "needs the wasm32 target and Node 26"]
fn wrong_answer_only_on_wasm_is_rejected() {
    let workspace = TestWorkspace::from_repository();
    workspace.replace_text("key_lock/src/solution.rs", "return true;", "return usize::BITS == 64;");
    let output = bundle_javascript(&workspace, &["key_lock"]);
    output.assert_status(1).assert_contains("WA   key_lock/lock-without-holes");
    assert!(workspace.list_directory("dist").is_empty());
}

#[test]
#[ignore = "needs the wasm32 target and Node 26"]
fn trailing_space_lost_only_on_wasm_is_rejected() {
    let body = "if usize::BITS == 64 { s } else { s.trim_end().into() }";
    let workspace = create_problem_with_body("fn solution(s: String) -> String", body);
    workspace.add_sample("p", "\"a \"", "\"a \"");
    bundle_javascript(&workspace, &["p"]).assert_status(1).assert_stderr(str![[r#"
WA   p/sample-1 [USAGE]
     line 1
       expected: a·
       actual:   a
     it differs only in spacing; `compare = "tokens"` accepts that, if the judge does
     It passes as Rust. Under Node, arguments are exact only up to 2^53, and usize has 32 bits.
     input:
         "a "
error: no bundle of p: p: 1 of 1 sample failed
if several answers are correct, set `compare = "none"` in p/Cargo.toml, or create a checker with `cargo judge add p --checker`
add `--force` to get the bundle anyway

"#]]);
}

#[test]
#[ignore = "needs the wasm32 target and Node 26"]
fn solution_with_submodule_and_large_std_features_fits_size_limit() {
    let source = include_str!("../fixtures/javascript/modules/solution.rs");
    let helper = include_str!("../fixtures/javascript/modules/solution/helper.rs");
    let workspace = create_problem("fn solution(id: String) -> String", source);
    workspace.write_file("p/src/solution/helper.rs", helper);
    workspace.add_sample("p", "\"BaB\"", "ab 1.50");
    bundle_javascript(&workspace, &["p"]).assert_status(0);
}

#[test]
#[ignore = "needs Node 20, 24 and 26"]
fn inflate_decodes_every_block_type() {
    let inflate = include_str!("../../scripts/templates/javascript/inflate.js");
    let script = include_str!("../fixtures/javascript/inflate/script.js");
    let output = run_javascript(&TestWorkspace::new(), &format!("{inflate}{script}"));
    assert_eq!(output, "true\n".repeat(3));
}

#[test]
#[ignore = "needs the wasm32 target and Node 26"]
fn bundle_in_other_language_is_kept_until_source_changes() {
    let workspace = TestWorkspace::from_repository();
    bundle_javascript(&workspace, &["key_lock"]).assert_status(0);
    workspace.run_judge(&["bundle", "key_lock"]).assert_status(0);
    assert_eq!(workspace.list_directory("dist"), ["key_lock.js", "key_lock.rs"]);
    workspace.replace_text("key_lock/src/solution.rs", "return true;", "return true; // Edited.");
    workspace.run_judge(&["bundle", "key_lock"]).assert_status(0);
    assert_eq!(workspace.list_directory("dist"), ["key_lock.rs"]);
    workspace.replace_text("Cargo.toml", "judges]\n", "judges]\nprogrammers.max-bytes = 9\n");
    bundle_javascript(&workspace, &["key_lock"]).assert_status(1).assert_contains("limit of 9");
    assert_eq!(workspace.list_directory("dist"), ["key_lock.rs"]);
}

#[test]
#[ignore = "needs the wasm32 target, and Node 20, 24 and 26"]
fn deep_recursion_uses_worker_and_infinite_recursion_throws() {
    let source = include_str!("../fixtures/javascript/recursion/solution.rs");
    let workspace = create_problem("public long solution(int n) {", source);
    let mut import = workspace.create_judge_command(&["import", "p"]);
    run_command(import.write_stdin("n\tresult\n1,000,000\t1,000,000")).assert_status(0);
    workspace.replace_text("p/Cargo.toml", "time-limit = 2.0", "time-limit = 60");
    bundle_javascript(&workspace, &["p"]).assert_status(0);
    let script = include_str!("../fixtures/javascript/recursion/script.js");
    assert_snapshot(
        &run_after_bundle(&workspace, "p", script),
        str![[r#"
5 => 5 (workers: 0)
1000000 => 1000000 (workers: 1)
2147483647 => the recursion is infinite or too deep (workers: 2)
-1 => panicked at solution.rs:6:5: (workers: 3)
7 => 7 (workers: 3)
9 => 9 (no require)
1000000 => the recursion is infinite or too deep (no require)

"#]],
    );
}

#[test]
#[ignore = "needs the wasm32 target and Node 26"]
fn solution_can_borrow_print_and_use_other_modules_and_crates() {
    let signature = "fn solution(word: &str, all: &[&str], rows: &mut [Vec<i32>], more: Vec<Vec<&str>>) -> &'static str";
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "p", "--signature", signature]).assert_status(0);
    let output = workspace.run_cargo(&["check", "--package", "p", "--all-targets"]);
    output.assert_status(0).assert_lacks("warning");
    workspace.add_sample("p", r#""b", ["a", "b"], [[1]], [["c"]]"#, "yes");
    let library = r#"pub fn format_bool(b: bool) -> &'static str { if b { "yes" } else { "no" } }"#;
    workspace.write_library("algo", "edition = '2021'", library);
    workspace.add_dependencies("p", "algo.path = '../algo'");
    workspace.write_file("p/src/other.rs", "pub const BITS: u32 = 32;");
    workspace.replace_text("p/src/main.rs", "mod solution;", "mod other;\nmod solution;");
    let body = "println!(\"received {rows:?} {more:?}\");
        algo::format_bool(all.contains(&word) && usize::BITS >= crate::other::BITS)";
    workspace.write_file("p/src/solution.rs", format!("pub {signature} {{ {body} }}"));
    bundle_javascript(&workspace, &["p"]).assert_status(0);
    let text = workspace.read_file("dist/p.js");
    assert!(text.starts_with("// pub fn solution") && text.contains("BITS: u32 = 32"));

    workspace.replace_text("p/src/other.rs", "= 32", "= 64");
    bundle_javascript(&workspace, &["p"]).assert_status(1).assert_stderr(str![[r#"
WA   p/sample-1 [USAGE]
     line 1
       expected: yes
       actual:   no
     It passes as Rust. Under Node, arguments are exact only up to 2^53, and usize has 32 bits.
     input:
         "b", ["a", "b"], [[1]], [["c"]]
     debug output:
         received [[1]] [["c"]]
error: no bundle of p: p: 1 of 1 sample failed
if several answers are correct, set `compare = "none"` in p/Cargo.toml, or create a checker with `cargo judge add p --checker`
add `--force` to get the bundle anyway

"#]]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs the wasm32 target"]
fn unsupported_node_version_is_reported() {
    let workspace = TestWorkspace::from_repository();
    workspace.write_shell_script("bin/node", "[ $1 = --version ] && echo v12.22.9");
    bundle_with_node(&workspace, &["key_lock"], &workspace.get_path("bin"))
        .assert_status(2)
        .assert_contains("Node v12.22.9 is too old");
}

#[test]
#[ignore = "needs the wasm32 target and Node 26"]
fn input_without_answer_is_compared_with_rust_build() {
    let body = "(n * (n + 1) / 2) as i64";
    let workspace = create_problem_with_body("fn solution(n: usize) -> i64", body);
    workspace.add_sample("p", "3", "6");
    workspace.run_judge(&["stress", "p"]).assert_status(2).assert_contains("nothing was tested");
    workspace.replace_text("p/tools/generate.rs", "0..=100", "0..=100000");
    workspace.write_file("p/constraints.txt", "");
    let output = bundle_javascript(&workspace, &["p"]).assert_status(1);
    output.assert_contains("the probe of p failed").assert_contains("usize has 32 bits");

    workspace.run_judge(&["add", "p", "--no-answer", "--input", "100000"]).assert_status(0);
    let output = bundle_javascript(&workspace, &["p"]).assert_status(1);
    output.assert_contains("expected: 5000050000").assert_contains("actual:   705082704");
    assert!(workspace.list_directory("dist").is_empty());
}

//! `judge new`, and the command line's help.

use crate::support::*;

/// Runs `new` with each of `argument_lists`, asserts that it fails and writes nothing, and returns the errors.
fn collect_rejections<const N: usize>(argument_lists: &[[&str; N]]) -> String {
    let workspace = TestWorkspace::from_repository();
    let read_state = || (workspace.list_directory(""), workspace.read_tree("."));
    let original_state = read_state();
    let mut errors = String::new();
    for arguments in argument_lists {
        let mut command = workspace.create_judge_command(&["new"]);
        errors += &run_command(command.args(arguments)).assert_status(2).stderr;
    }
    assert_eq!(read_state(), original_state);
    errors
}

#[test]
fn new_adds_one_line_to_the_root_manifest() {
    let workspace = TestWorkspace::from_repository();
    let manifest = workspace.read_file("Cargo.toml");
    workspace.run_judge(&["new", "two-sum"]).assert_status(0).assert_stdout(str![[r#"
created two-sum/
  1. cargo judge add two-sum
  2. solve it in two-sum/src/solution.rs, with its I/O in main.rs
  3. cargo judge check two-sum

"#]]);
    let expected = manifest.replace("\"key_lock\",\n", "\"key_lock\",\n    \"two-sum\",\n");
    assert_eq!(workspace.read_file("Cargo.toml"), expected);
}

#[test]
fn new_problems_build_without_warnings() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "two-sum"]).assert_status(0);
    let signature = "pub fn solution(N: i64, mut args: Vec<Vec<String>>, choices: f32, r#type: bool) -> Vec<u8>;";
    workspace.run_judge(&["new", "Every_Type", "--signature", signature]).assert_status(0);
    workspace.run_cargo(&["check", "--all-targets"]).assert_status(0).assert_lacks("warning");
    workspace.run_judge(&["sync", "--check"]).assert_status(0);
    workspace.run_judge(&["check", "two-sum"]).assert_status(1).assert_contains("no samples");
}

#[test]
fn invalid_name_is_rejected_without_changes() {
    let existing_names = ["robot", "Robot", "key-lock", "shared_io"];
    let malformed_names = ["", "1st", "../out", "a b", "a\"b", "미로"];
    let reserved_names = ["fn", "std", "build", "con"];
    assert_snapshot(
        &collect_rejections(&existing_names.map(|name| [name])),
        str![[r#"
error: "robot" already exists
error: "Robot" already exists
error: "key-lock" already exists
error: "shared_io" already exists

"#]],
    );
    assert_snapshot(
        &collect_rejections(&malformed_names.map(|name| [name])),
        str![[r#"
error: "" is not a valid name: start with a letter, then use up to 63 letters, digits, `_` or `-`
error: "1st" is not a valid name: start with a letter, then use up to 63 letters, digits, `_` or `-`
error: "../out" is not a valid name: start with a letter, then use up to 63 letters, digits, `_` or `-`
error: "a b" is not a valid name: start with a letter, then use up to 63 letters, digits, `_` or `-`
error: "a[..]b" is not a valid name: start with a letter, then use up to 63 letters, digits, `_` or `-`
error: "미로" is not a valid name: start with a letter, then use up to 63 letters, digits, `_` or `-`

"#]],
    );
    assert_snapshot(
        &collect_rejections(&reserved_names.map(|name| [name])),
        str![[r#"
error: "fn" is a reserved name
error: "std" is a reserved name
error: "build" is a reserved name
error: "con" is a reserved name

"#]],
    );
}

#[test]
fn invalid_signature_is_rejected_without_changes() {
    let signatures = [
        "fn solution(a: HashMap<i32, i32>) -> i32",
        "fn solution(a: &[&[&str]]) -> i32",
        "fn solve(a: i32) -> i32",
        "fn solution(a: i32)",
        "fn solution(a: i32) -> i32 {} fn main()",
    ];
    let errors = collect_rejections(&signatures.map(|signature| ["p", "--signature", signature]));
    assert_snapshot(
        &errors,
        str![[r#"
error: --signature: the type `HashMap<i32, i32>` is not supported; use integers of up to 64 bits, floats, bool, String or &str, and Vecs or slices of these
error: --signature: the type `&[&[&str]]` is not supported; use integers of up to 64 bits, floats, bool, String or &str, and Vecs or slices of these
error: --signature: the function must be called `solution`, not `solve`
error: --signature: `solution` needs a return type
error: --signature: unexpected token; write it like 'fn solution(a: Vec<i32>) -> i64'

"#]],
    );
}

#[test]
fn help_in_a_clone_shows_the_cargo_alias() {
    for name in
        ["contest", "run", "check", "bundle", "stress", "explain", "new", "add", "import", "sync"]
    {
        run_command(create_command(get_binary("judge")).args([name, "--help"]))
            .assert_status(0)
            .assert_contains(&format!("Usage: cargo judge {name}"));
    }
}

#[test]
fn unknown_subcommand_is_a_usage_error() {
    run_command(create_command(get_binary("judge")).arg("unknown")).assert_status(2);
}

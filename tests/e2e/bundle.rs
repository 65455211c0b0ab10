//! The `bundle` command: its outputs, options and judge profiles.

use crate::support::*;

/// A program that passes the sample of [`TestWorkspace::with_program`].
pub const PASSING_PROGRAM: &str = "fn main() { println!(\"ok\") }\n";

/// Creates a workspace whose problem has 59 characters in 65 bytes, and is invalid in edition 2024.
fn create_workspace_with_profiles() -> TestWorkspace {
    let main = "fn main() { let gen = \"ok\"; println!(\"{}\", gen) } // 가나다";
    let workspace = TestWorkspace::with_program(main);
    let profiles =
        "old = { rustc = '1.71.9', edition = '2021', max-chars = 60 }\nsmall = { max-bytes = 60 }";
    workspace.replace_text("Cargo.toml", "judges]\n", &format!("judges]\n{profiles}\n"));
    workspace
}

#[test]
fn solved_problems_bundle_into_standalone_files() {
    let workspace = TestWorkspace::from_repository();
    workspace
        .run_judge(&["bundle", "--deny-warnings"])
        .assert_status(0)
        .assert_contains("key_lock --for programmers");
    for problem in PROBLEMS {
        let path = format!("dist/{problem}.rs");
        let text = workspace.read_file(&path);
        let code = match text.strip_prefix("// https://") {
            Some(rest) => rest.split_once("\n\n").unwrap().1,
            None => &text,
        };
        assert!(code.starts_with("mod solution {\n//! # "));
        assert!(text.find("fn main").unwrap() < text.find("mod entry").unwrap());
        assert!(!text.contains("#[snippet"));
        assert_eq!(text.contains("_mm256"), problem == "robot");
        let executable = workspace.compile_file("2024", &path);
        for (input, answer) in read_samples(problem) {
            let output = run_command(create_command(&executable).write_stdin(input));
            assert_eq!(output.assert_status(0).stdout, answer);
        }
    }
}

#[test]
fn stdout_option_prints_only_bundle() {
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    let output = workspace.run_judge(&["bundle", "p", "--stdout"]).assert_status(0);
    assert_eq!(output.stdout, PASSING_PROGRAM);
    assert!(workspace.list_directory("dist").is_empty());
}

#[test]
fn stdout_option_requires_single_problem() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["bundle", "--stdout"]).assert_status(2).assert_stderr(str![[r#"
error: --stdout, --copy, --output and --tests take one problem; name it

"#]]);
}

#[test]
fn url_and_header_become_leading_comments() {
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    workspace.add_setting("p", "url = 'https://example.com/1'");
    let header = r#"header = "By me\n/ */ \u202e\rfn main() {}\n\n// Already a comment""#;
    let manifest = workspace.read_file("Cargo.toml");
    workspace.write_file("Cargo.toml", format!("{manifest}[workspace.metadata.judge]\n{header}"));
    workspace
        .run_judge(&["bundle", "p", "--stdout", "--deny-warnings"])
        .assert_status(0)
        .assert_stdout(str![[r#"
// https://example.com/1
// By me
// / */   fn main() {}
//
// Already a comment

fn main() { println!("ok") }

"#]]);
}

#[test]
fn non_string_header_is_rejected() {
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    let manifest = workspace.read_file("Cargo.toml");
    workspace.write_file("Cargo.toml", manifest + "[workspace.metadata.judge]\nheader = 1");
    workspace.run_judge(&["bundle", "p"]).assert_status(2).assert_stderr(str![[r#"
error: no bundle of p: Cargo.toml: [workspace.metadata.judge]: `header` must be a string or a list of strings

"#]]);
}

#[test]
fn attribution_omits_email_password_and_private_comments() {
    let workspace = TestWorkspace::with_program("fn main() { println!(\"{}\", algo::OK) }");
    let metadata =
        "authors = ['Ada <ada@example.com>']\nrepository = 'https://ada:hunter2@example.com/algo'";
    let source = "// My diary.\n// Idea: https://example.com/blog\npub const OK: &str = \"ok\";";
    workspace.write_library("algo", metadata, source);
    workspace.add_dependencies("p", "algo.path = '../algo'");
    workspace
        .run_judge(&["bundle", "p", "--stdout"])
        .assert_status(0)
        .assert_contains("By Ada. https://example.com/algo\n")
        .assert_contains("// https://example.com/blog\n")
        .assert_lacks("@")
        .assert_lacks("hunter2")
        .assert_lacks("diary");
}

#[test]
fn failure_removes_stale_bundles() {
    let workspace = TestWorkspace::with_program("");
    for (main, cause) in [("fn main() { println!(\"no\") }", "WA "), ("fn main( {", "syntax error")]
    {
        workspace.write_file("dist/p.rs", PASSING_PROGRAM);
        workspace.write_file("dist/p.js", "old");
        workspace.write_file("p/src/main.rs", main);
        workspace.run_judge(&["bundle", "p"]).assert_status(1).assert_contains(cause);
        assert!(workspace.list_directory("dist").is_empty());
    }
}

#[test]
fn no_verify_option_skips_compilation() {
    let workspace = TestWorkspace::with_program("fn main() { undefined }");
    workspace.run_judge(&["bundle", "p", "--no-verify"]).assert_status(0).assert_stdout(str![[
        r#"
wrote dist/p.rs: [SIZE] bytes, not checked

"#
    ]]);
    assert_eq!(workspace.list_directory("dist"), ["p.rs"]);
}

#[test]
fn warning_is_error_only_with_deny_warnings() {
    let workspace = TestWorkspace::with_program("\nfn main() { let unused = 1; println!(\"ok\") }");
    workspace
        .run_judge(&["bundle", "p"])
        .assert_status(0)
        .assert_contains("main.rs:2:17: warning: unused variable");
    workspace
        .run_judge(&["bundle", "p", "--deny-warnings"])
        .assert_status(1)
        .assert_contains("main.rs:2:17: error: unused variable");
}

#[test]
fn panic_in_bundle_reports_original_source_line() {
    let workspace = TestWorkspace::with_program("mod entry;\nfn main() { panic!() }");
    for arguments in [&["bundle", "p"][..], &["check", "p", "--bundle"]] {
        let output = workspace.run_judge(arguments).assert_status(1);
        output.assert_contains("RE ").assert_contains("main.rs:2:");
    }
}

#[test]
fn profile_selects_edition() {
    let workspace = create_workspace_with_profiles();
    workspace.run_judge(&["bundle", "p", "--for", "old"]).assert_status(0).assert_stdout(str![[r#"
wrote dist/p.rs: [SIZE] bytes, checked with rustc [VERSION], edition 2021; not with the judge's 1.71.9

"#]]);
    workspace
        .run_judge(&["bundle", "p", "--for", "atcoder"])
        .assert_status(1)
        .assert_contains("reserved keyword");
}

#[test]
fn profile_from_option_or_site_limits_size() {
    let workspace = create_workspace_with_profiles();
    let output = workspace.run_judge(&["bundle", "p", "--for", "small"]);
    output.assert_status(1).assert_stderr(str![[r#"
error: no bundle of p: the bundle has [SIZE] bytes, over small's limit of 60

"#]]);
    workspace.add_setting("p", "site = 'Small'");
    workspace.run_judge(&["bundle", "p"]).assert_status(1).assert_stderr(str![[r#"
error: no bundle of p: the bundle has [SIZE] bytes, over small's limit of 60

"#]]);
}

#[test]
fn unknown_judge_error_lists_profiles() {
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    workspace
        .run_judge(&["bundle", "p", "--for", "unknown"])
        .assert_status(2)
        .assert_stderr(str![[r#"
error: there is no judge "unknown"; the judges are [..], codeforces, [..]; add others to [workspace.metadata.judges] in Cargo.toml

"#]]);
}

#[test]
fn missing_compiler_is_setup_error() {
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    workspace
        .run_judge(&["bundle", "p", "--rustc", "no-such-rustc"])
        .assert_status(2)
        .assert_contains("cannot run no-such-rustc");
}

/// A mock compiler that reports version 1.75.0 and lacks the WebAssembly target.
#[cfg(unix)]
const MOCK_RUSTC: &str = r#"case $* in
    --version) echo rustc 1.75.0;;
    *wasm32*) echo /nonexistent;;
    *) exec rustc "$@";;
esac"#;

#[test]
#[cfg(unix)]
fn rustup_toolchain_matching_profile_is_selected() {
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    let mock_rustup =
        "case $1 in toolchain) echo 1.750.0-x; echo 1.75.0-x;; *) echo \"${0%/*}/rustc-$3\";; esac";
    workspace.write_shell_script("bin/rustup", mock_rustup);
    workspace.write_shell_script("bin/rustc-1.75.0-x", MOCK_RUSTC);
    let mut command = workspace.create_judge_command(&["bundle", "p", "--for", "cses"]);
    run_command(command.env("PATH", prepend_to_search_path(&workspace.get_path("bin"))))
        .assert_status(0)
        .assert_contains("checked with rustc 1.75.0")
        .assert_lacks("warning");
}

#[test]
#[cfg(unix)]
fn missing_wasm_target_error_names_install_command() {
    let workspace = TestWorkspace::from_repository();
    workspace.write_shell_script("bin/mock-rustc", MOCK_RUSTC);
    workspace
        .run_judge(&["bundle", "key_lock", "--for", "programmers", "--rustc", "bin/mock-rustc"])
        .assert_status(2)
        .assert_stderr(str![[r#"
error: no bundle of key_lock: rustc [VERSION] has no wasm32-unknown-unknown target; install it with `rustup target add wasm32-unknown-unknown`

"#]]);
}

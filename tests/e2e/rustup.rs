//! Compiler selection and `contest`'s offer to install a toolchain.
//!
//! Each test puts a fake `rustup` or `rustc` script first in `PATH`, and checks the output and the
//! fake's log. Invariant: no test reaches the real rustup's installer.

use crate::support::*;
use std::process::{self, Stdio};
use std::{env, fs};

const PROMPT: &str = "Install it with rustup? [y/N]";

/// Returns a `PATH` that starts with the directory of the fakes.
fn build_search_path(workspace: &TestWorkspace) -> String {
    format!("{}:{}", workspace.get_path("bin").display(), env::var("PATH").unwrap())
}

/// Creates a workspace whose fake `rustup` lists `toolchain`, and logs each installation to `bin/installations`.
fn create_workspace(toolchain: &str) -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.run_judge(&["init"]).assert_status(0);
    workspace.replace_text("Cargo.toml", "judges]\n", "judges]\ncodeforces.rustc = '1.76.9'\n");
    workspace.write_file("bin/installations", "");
    let body = format!(
        r#"case $2 in list) echo {toolchain};; install) echo "$3" >>"${{0%/*}}/installations";; *) exit 1;; esac"#
    );
    workspace.write_shell_script("bin/rustup", &body);
    workspace
}

/// Runs `judge` under util-linux's `script`, which provides a pseudo-terminal.
fn build_terminal_command(workspace: &TestWorkspace, arguments: &str) -> process::Command {
    let mut terminal = process::Command::new("script");
    terminal
        .args([
            "-qefc",
            &format!("exec '{}' {arguments}", get_binary("judge").display()),
            "/dev/null",
        ])
        .current_dir(workspace.get_path(""))
        .envs(workspace.get_environment())
        .env("XDG_DATA_HOME", workspace.get_path("data"))
        .env("PATH", build_search_path(workspace));
    terminal
}

/// Creates a Codeforces contest on a terminal, and types `answer`.
fn run_contest_on_terminal(workspace: &TestWorkspace, answer: &str) -> CommandOutput {
    let terminal = build_terminal_command(workspace, "contest c a --for codeforces");
    run_command(assert_cmd::Command::from_std(terminal).write_stdin(answer)).assert_status(0)
}

#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn accepted_offer_installs_the_toolchain() {
    let workspace = create_workspace("stable");
    run_contest_on_terminal(&workspace, "y\n").assert_contains(PROMPT);
    assert_eq!(workspace.read_file("bin/installations"), "1.76.9\n");
}

#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn offer_defaults_to_no_and_is_not_repeated_after_cargo_clean() {
    let workspace = create_workspace("stable");
    run_contest_on_terminal(&workspace, "\n").assert_contains(PROMPT);
    fs::remove_dir_all(workspace.get_path("target")).unwrap();
    run_contest_on_terminal(&workspace, "y\n").assert_lacks(PROMPT);
    assert_eq!(workspace.read_file("bin/installations"), "");
}

#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn installed_toolchain_is_not_offered() {
    let workspace = create_workspace("1.76.9-x86_64-unknown-linux-gnu");
    run_contest_on_terminal(&workspace, "y\n").assert_lacks(PROMPT);
}

#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn listener_stores_problems_while_the_offer_is_unanswered() {
    let workspace = create_workspace("stable");
    let mut terminal = build_terminal_command(&workspace, "contest --port 0");
    terminal.stdin(Stdio::piped()).stdout(fs::File::create(workspace.get_path("log")).unwrap());
    let listener = Listener::from_process(&workspace, BackgroundProcess(terminal.spawn().unwrap()));
    let post_problem = |letter: &str| {
        let url = format!("https://codeforces.com/contest/1/problem/{letter}");
        listener.post_page(&create_page(&format!("{letter}. Title"), &url));
    };
    post_problem("A");
    wait_until("the prompt appears", || workspace.read_file("log").contains(PROMPT));
    post_problem("B");
    assert_eq!(workspace.read_file("bin/installations"), "");
}

#[test]
fn nothing_is_offered_without_a_terminal() {
    let workspace = create_workspace("stable");
    let mut contest = workspace.create_judge_command(&["contest", "c", "a", "--for", "codeforces"]);
    contest
        .env("PATH", build_search_path(&workspace))
        .env("XDG_DATA_HOME", workspace.get_path("data"));
    run_command(contest.write_stdin("y\n")).assert_status(0).assert_lacks(PROMPT);
    assert_eq!(workspace.read_file("bin/installations"), "");
}

/// Bundles `project/a.rs` beside a `rust-toolchain.toml`, with `RUSTC` set to `rustc_variable`.
///
/// The fake proxy selects the toolchain `pinned` as rustup does, and fails where rustup would select
/// the default toolchain or download one. Returns the programs of `pinned` that read the bundle.
fn bundle_with_pinned_toolchain(rustc_variable: &str) -> String {
    let workspace = create_workspace("stable");
    let sysroot = workspace.get_path("pinned").display().to_string();
    let proxy = format!(
        r#"[ "$RUSTUP_AUTO_INSTALL" = 0 ] || exit 1
        [ -e rust-toolchain.toml ] || [ "$RUSTUP_TOOLCHAIN" = '{sysroot}' ] || exit 1
        exec '{sysroot}/bin/rustc' "$@""#
    );
    workspace.write_shell_script("bin/rustc", &proxy);
    workspace.write_shell_script("bin/wrapper", r#"exec rustc "$@""#);
    for program in ["rustc", "clippy-driver"] {
        let body = format!(
            r#"case $* in
            --version) echo rustc 1.88.7; exit;;
            '--print sysroot') echo '{sysroot}'; exit;;
            bundle.rs*) echo {program} >>'{sysroot}/log';;
            esac
            exec '{}' "$@""#,
            get_real_rustc().with_file_name(program).display()
        );
        workspace.write_shell_script(&format!("pinned/bin/{program}"), &body);
    }
    workspace.write_file("project/rust-toolchain.toml", "[toolchain]\nchannel = '1.88.7'\n");
    workspace.write_file("project/a.rs", "fn main() { println!(\"1\"); }");
    workspace.write_file("project/test/sample-1.in", "");
    workspace.write_file("project/test/sample-1.out", "1\n");
    let mut bundle = workspace.create_judge_command(&["bundle", "a.rs", "--for", "codeforces"]);
    bundle.current_dir(workspace.get_path("project")).env("PATH", build_search_path(&workspace));
    bundle.env("RUSTC", rustc_variable).env_remove("RUSTUP_AUTO_INSTALL");
    // The real cargo proxy would reject the toolchain, which is not installed.
    bundle.env("CARGO", env!("CARGO"));
    run_command(&mut bundle).assert_status(0).assert_contains("checked with rustc 1.88.7");
    workspace.read_file("pinned/log")
}

#[test]
fn toolchain_file_selects_the_compiler_and_clippy() {
    let programs = bundle_with_pinned_toolchain("rustc");
    assert!(programs.contains("rustc") && programs.contains("clippy-driver"), "{programs}");
}

#[test]
fn toolchain_file_applies_through_a_rustc_wrapper() {
    let programs = bundle_with_pinned_toolchain("wrapper");
    assert!(programs.contains("rustc") && programs.contains("clippy-driver"), "{programs}");
}

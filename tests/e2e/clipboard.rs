//! `bundle --copy`: the clipboard never holds an outdated or rejected bundle.

use crate::bundle::PASSING_PROGRAM;
use crate::support::*;

/// Returns the text on the X clipboard.
fn read_clipboard() -> String {
    run_command(create_command("xclip").args(["-out", "-selection", "clipboard"])).stdout
}

#[test]
#[cfg(target_os = "linux")]
fn copy_without_display_fails_but_writes_file() {
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    run_command(workspace.create_judge_command(&["bundle", "p", "--copy"]).env_remove("DISPLAY"))
        .assert_status(2)
        .assert_contains("no clipboard is available, so copy dist/p.rs manually");
    assert_eq!(workspace.read_file("dist/p.rs"), PASSING_PROGRAM);
}

#[test]
#[ignore = "needs an X server and xclip"]
fn copied_bundle_persists_after_exit() {
    let _guard = CLIPBOARD.lock();
    let workspace = TestWorkspace::with_program(&format!("// 한글\n{PASSING_PROGRAM}"));
    workspace.run_judge(&["bundle", "p", "--copy"]).assert_status(0).assert_contains("copied");
    assert_eq!(read_clipboard(), workspace.read_file("dist/p.rs"));
}

#[test]
#[ignore = "needs an X server and xclip"]
fn watch_copies_each_passing_save_and_withdraws_on_failure() {
    let _guard = CLIPBOARD.lock();
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    let _watcher = workspace.spawn_judge(&["bundle", "p", "--watch", "--copy"]);
    for (iteration, last_line) in (1..).zip(["// first", "// second", "invalid"]) {
        wait_until("the iteration ends", || {
            workspace.read_file("log").matches("watching").count() == iteration
        });
        workspace.write_file("p/src/main.rs", format!("{PASSING_PROGRAM}{last_line}\n"));
    }
    wait_until("the failure is reported", || workspace.read_file("log").contains("NOT COPIED"));
    assert_eq!(workspace.read_file("log").matches("copied to the clipboard").count(), 3);
    assert!(read_clipboard().contains("withdrawn"));
}

#[test]
#[ignore = "needs an X server and xclip"]
fn failure_withdraws_other_problems_bundle_but_not_unrelated_text() {
    let _guard = CLIPBOARD.lock();
    let workspace = TestWorkspace::with_program("fn main() {}");
    workspace.run_judge(&["bundle", "maze_escape", "--copy"]).assert_status(0);
    workspace.run_judge(&["bundle", "p", "--copy"]).assert_status(1).assert_contains("withdrawn");
    assert!(read_clipboard().contains("withdrawn"));

    let copy_script = "printf unrelated | xclip -selection clipboard >/dev/null 2>&1";
    run_command(create_command("sh").args(["-c", copy_script])).assert_status(0);
    wait_until("the text is copied", || read_clipboard() == "unrelated");
    workspace.run_judge(&["bundle", "p", "--copy"]).assert_status(1).assert_contains("NOT COPIED");
    assert_eq!(read_clipboard(), "unrelated");
}

#[test]
#[ignore = "needs an X server and xclip"]
fn watch_withdraws_previous_bundle_during_rebuild() {
    let _guard = CLIPBOARD.lock();
    let workspace = TestWorkspace::with_program(PASSING_PROGRAM);
    workspace.add_setting("p", "time-limit = 600");
    let _watcher = workspace.spawn_judge(&["bundle", "p", "--watch", "--copy"]);
    wait_until("the bundle is copied", || workspace.read_file("log").contains("to paste: p"));
    assert!(read_clipboard().contains("fn main"));
    workspace.write_file("p/src/main.rs", "fn main() { loop { std::thread::park() } }");
    wait_until("the bundle is withdrawn", || read_clipboard().contains("withdrawn"));
    assert!(!workspace.read_file("log").contains("NOT COPIED"));
}

//! `bundle --watch` in a contest.

use crate::support::*;
use std::io::Write;

/// Waits for the end of the watcher's iteration `index`, counted from 0, and returns its output.
fn wait_for_iteration(workspace: &TestWorkspace, index: usize) -> String {
    const TERMINATOR: &str = "watching for saves; Ctrl-C stops\n";
    wait_until("the iteration ends", || {
        workspace.read_file("log").matches(TERMINATOR).count() == index + 1
    });
    workspace.read_file("log").split(TERMINATOR).nth(index).unwrap().trim_start().to_owned()
}

#[test]
fn watch_bundles_last_saved_problem_and_enter_forces_once() {
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.run_judge(&["contest", "c", "b"]).assert_status(0);
    workspace.add_sample("c/a", "1 2", "3");
    workspace.add_sample("c/b", "1 2", "3");
    let mut watcher = workspace.spawn_judge_in("contests/c", &["bundle", "--watch"]);
    assert_snapshot(
        &wait_for_iteration(&workspace, 0),
        str![[r#"
AC   c_a/sample-1 [USAGE]
c_a: 1 sample passed
wrote ../../dist/c_a.rs: [SIZE] bytes, checked with rustc [VERSION], edition 2021

"#]],
    );

    workspace.set_solve_body("c/b/src/main.rs", "println!(\"4\");");
    assert_snapshot(
        &wait_for_iteration(&workspace, 1),
        str![[r#"
WA   c_b/sample-1 [USAGE]
     line 1
       expected: 3
       actual:   4
     input:
         1 2
error: no bundle of c_b: c_b: 1 of 1 sample failed
if several answers are correct, set `compare = "none"` in b/Cargo.toml, or create a checker with `judge add c_b --checker`
press Enter, or add `--force`, to get the bundle anyway

"#]],
    );
    assert_eq!(workspace.list_directory("dist"), ["c_a.rs"]);

    watcher.0.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    assert!(wait_for_iteration(&workspace, 2).contains("FORCED"));
    assert_eq!(workspace.list_directory("dist"), ["c_a.rs", "c_b.rs"]);

    // Neither a new, unedited problem nor a non-source file starts an iteration.
    workspace.run_judge(&["contest", "c", "late"]).assert_status(0);
    workspace.add_sample("c/late", "1 2", "4");
    workspace.write_file("contests/c/a/src/notes.md", "an idea");
    workspace.set_solve_body("c/late/src/main.rs", SUM_BODY);
    let output = wait_for_iteration(&workspace, 3);
    assert!(output.contains("WA   c_late") && !output.contains("FORCED"), "{output}");

    workspace.add_setting("contests/c/b", "compare = 'none'");
    assert!(wait_for_iteration(&workspace, 4).contains("wrote ../../dist/c_b.rs"));
}

#[test]
fn watch_discards_bundle_if_source_changes_during_iteration() {
    const MAIN_PATH: &str = "contests/c/a/src/main.rs";
    let workspace = TestWorkspace::with_contest_problem(SUM_BODY);
    workspace.add_sample("c/a", "1 2", "3");
    workspace.write_file("next.rs", workspace.read_file(MAIN_PATH) + "// second version\n");
    // The first version overwrites its own source while it runs on the sample.
    let [next_path, main_path] = ["next.rs", MAIN_PATH].map(|path| workspace.get_path(path));
    let body = format!("std::fs::copy({next_path:?}, {main_path:?}).unwrap(); {SUM_BODY}");
    workspace.set_solve_body("c/a/src/main.rs", &body);
    let _watcher = workspace.spawn_judge(&["bundle", "c", "--watch"]);
    assert_eq!(wait_for_iteration(&workspace, 0).matches("wrote").count(), 1);
    assert!(workspace.read_file("dist/c_a.rs").contains("second version"));
}

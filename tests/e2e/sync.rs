//! `judge sync`, and the snippet copies that it maintains.

use crate::support::*;
use std::fs;

/// Creates a copy of the repository in which the source of the snippet `entry` has a new function.
fn create_workspace_with_stale_copies() -> TestWorkspace {
    let workspace = TestWorkspace::from_repository();
    let addition =
        "\n// Kept: #[snippet(\"x\")]\n#[snippet(\n    \"entry\"\n)]\npub fn added() {}\n";
    let source = workspace.read_file("shared_io/src/entry.rs") + addition;
    workspace.write_file("shared_io/src/entry.rs", source);
    workspace
}

#[test]
fn repository_copies_are_up_to_date() {
    let mut sync = create_command(get_binary("judge"));
    run_command(sync.current_dir(get_repository_root()).args(["sync", "--check"])).assert_status(0);
}

#[test]
fn sync_check_reports_stale_copies_without_writing() {
    let workspace = create_workspace_with_stale_copies();
    let original_files = workspace.read_tree(".");
    workspace.run_judge(&["sync", "--check"]).assert_status(1).assert_stderr(str![[r#"
error: key_lock/src/entry.rs is stale; run `cargo judge sync`
error: maze_escape/src/entry.rs is stale; run `cargo judge sync`
error: robot/src/entry.rs is stale; run `cargo judge sync`

"#]]);
    assert_eq!(workspace.read_tree("."), original_files);
}

#[test]
fn sync_updates_stale_copies_and_strips_snippet_attributes() {
    let workspace = create_workspace_with_stale_copies();
    workspace.run_judge(&["sync"]).assert_status(0).assert_stdout(str![[r#"
wrote key_lock/src/entry.rs
wrote maze_escape/src/entry.rs
wrote robot/src/entry.rs

"#]]);
    let copy = workspace.read_file("robot/src/entry.rs");
    assert!(copy.ends_with("// Kept: #[snippet(\"x\")]\npub fn added() {}\n"), "{copy}");
    assert!(!copy.contains("cargo_snippet"), "{copy}");
    workspace.run_judge(&["sync", "--check"]).assert_status(0);
}

#[test]
fn check_updates_a_stale_copy() {
    let workspace = create_workspace_with_stale_copies();
    workspace.run_judge(&["check", "robot"]).assert_status(0).assert_stderr(str![[r#"
note: updated robot's copy of entry

"#]]);
    workspace.run_judge(&["sync", "--check", "robot"]).assert_status(0);
}

#[test]
fn only_declared_snippets_are_copied() {
    let workspace = TestWorkspace::from_repository();
    let declarations = "mod entry;\nmod writer;\n// mod scanner;";
    workspace.replace_text("maze_escape/src/main.rs", "mod entry;", declarations);
    workspace.run_judge(&["sync", "--check"]).assert_status(1).assert_stderr(str![[r#"
error: maze_escape/src/writer.rs is missing; run `cargo judge sync`

"#]]);
    workspace.run_judge(&["sync"]).assert_status(0);
    assert_eq!(
        workspace.list_directory("maze_escape/src"),
        ["args", "args.rs", "entry.rs", "main.rs", "solution.rs", "writer.rs"]
    );
    workspace.run_judge(&["bundle", "maze_escape"]).assert_status(0);
}

#[test]
fn user_module_with_a_snippets_name_is_not_overwritten() {
    let workspace = TestWorkspace::from_repository();
    workspace.write_file("robot/src/entry.rs", "// user code");
    workspace.run_judge(&["sync"]).assert_status(1).assert_stderr(str![[r#"
error: robot/src/entry.rs has a snippet's name but is not a copy; rename your module, or delete it and run `cargo judge sync`

"#]]);
    assert_eq!(workspace.read_file("robot/src/entry.rs"), "// user code");
}

#[test]
fn each_edit_to_a_copy_gets_its_own_backup() {
    let workspace = TestWorkspace::from_repository();
    let original = workspace.read_file("robot/src/entry.rs");
    let backups = [("// first\n", "entry.rs.orig"), ("// second\n", "entry.rs.2.orig")];
    for (edit, backup_name) in backups {
        workspace.write_file("robot/src/entry.rs", original.clone() + edit);
        workspace.run_judge(&["sync"]).assert_status(0).assert_contains(backup_name);
        assert_eq!(workspace.read_file("robot/src/entry.rs"), original);
    }
    for (edit, backup_name) in backups {
        assert_eq!(
            workspace.read_file(&format!("robot/src/{backup_name}")),
            original.clone() + edit
        );
    }
}

#[test]
fn renamed_copy_is_not_removed() {
    let workspace = TestWorkspace::from_repository();
    let copy = workspace.read_file("robot/src/scanner/values.rs");
    workspace.write_file("robot/src/scanner/renamed.rs", &copy);
    workspace.run_judge(&["sync"]).assert_status(0);
    assert_eq!(workspace.read_file("robot/src/scanner/renamed.rs"), copy);
}

#[test]
fn nested_snippet_directory_is_copied_and_its_obsolete_root_removed() {
    let main = "mod graph;\nfn main() { println!(\"{}\", graph::flow::dinic::OK) }";
    let workspace = TestWorkspace::with_program(main);
    workspace.write_file("shared_io/src/graph/mod.rs", "pub mod flow;\n");
    workspace.write_file("shared_io/src/graph/flow.rs", "pub mod dinic;\n");
    workspace.write_file("shared_io/src/graph/flow/dinic.rs", "pub const OK: &str = \"ok\";\n");
    workspace.run_judge(&["sync", "p"]).assert_status(0).assert_stdout(str![[r#"
wrote p/src/graph/mod.rs
wrote p/src/graph/flow/dinic.rs
wrote p/src/graph/flow.rs

"#]]);
    workspace.run_judge(&["check", "p"]).assert_status(0);

    let source_directory = workspace.get_path("shared_io/src");
    fs::rename(source_directory.join("graph/mod.rs"), source_directory.join("graph.rs")).unwrap();
    workspace.run_judge(&["sync", "p"]).assert_status(0).assert_stdout(str![[r#"
removed p/src/graph/mod.rs
wrote p/src/graph.rs

"#]]);
    assert_eq!(workspace.list_directory("p/src/graph"), ["flow", "flow.rs"]);
}

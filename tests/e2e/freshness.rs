//! Results reflect the current contents of the files, whatever their modification times.

use crate::support::*;
use std::fs;
use std::time::{Duration, UNIX_EPOCH};

/// Replaces `old` by `new` in the file at `path`, by renaming over it a file that was modified in 2004.
fn replace_with_older_file(workspace: &TestWorkspace, path: &str, old: &str, new: &str) {
    workspace.write_file("older", workspace.read_file(path));
    workspace.replace_text("older", old, new);
    let file = fs::File::options().write(true).open(workspace.get_path("older")).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    drop(file);
    fs::rename(workspace.get_path("older"), workspace.get_path(path)).unwrap();
}

#[test]
fn reference_and_solution_with_older_modification_times_are_rebuilt() {
    let workspace = TestWorkspace::from_repository();
    let stress = ["stress", "maze_escape", "--runs", "30", "--seed", "1"];
    workspace.run_judge(&stress).assert_status(0);
    replace_with_older_file(
        &workspace,
        "maze_escape/tools/reference.rs",
        "\"impossible\"",
        "\"never\"",
    );
    workspace.run_judge(&stress).assert_status(2).assert_contains("expected: never");
    replace_with_older_file(
        &workspace,
        "maze_escape/src/solution.rs",
        "\"impossible\"",
        "\"never\"",
    );
    workspace
        .run_judge(&["check", "maze_escape"])
        .assert_status(1)
        .assert_contains("actual:   never");
    workspace.run_judge(&stress).assert_status(0);
}

#[test]
fn source_is_rebuilt_after_cargo_built_another_version() {
    let workspace = TestWorkspace::with_program("fn main() { println!(\"wrong\") }");
    workspace.run_judge(&["check", "p"]).assert_status(1).assert_contains("actual:   wrong");
    workspace.replace_text("p/src/main.rs", "wrong", "ok");
    workspace.run_cargo(&["rustc", "--release", "--package", "p", "--bin", "p"]).assert_status(0);
    replace_with_older_file(&workspace, "p/src/main.rs", "ok", "wrong");
    workspace.run_judge(&["check", "p"]).assert_status(1).assert_contains("actual:   wrong");
}

#[test]
#[cfg(unix)]
fn watch_follows_symlinks_and_modules_outside_the_package() {
    let workspace = TestWorkspace::with_program("");
    let main = r#"#[path = "../../outer.rs"] mod outer; fn main() { println!("n{}", outer::END) }"#;
    workspace.write_file("linked.rs", main);
    workspace.write_file("outer.rs", "pub const END: &str = \"k\";");
    let main_path = workspace.get_path("p/src/main.rs");
    fs::remove_file(&main_path).unwrap();
    std::os::unix::fs::symlink(workspace.get_path("linked.rs"), main_path).unwrap();
    let _watcher = workspace.spawn_judge(&["check", "p", "--watch"]);
    let wait_for_output = |text| {
        wait_until(&format!("the log has {text:?}"), || workspace.read_file("log").contains(text))
    };
    wait_for_output("watching");
    assert!(workspace.read_file("log").contains("actual:   nk"));
    workspace.replace_text("linked.rs", "n{}", "o{}");
    wait_for_output("1 sample passed");
    workspace.replace_text("outer.rs", "\"k\"", "\"x\"");
    wait_for_output("actual:   ox");
}

//! The user's own libraries, through the command line. The in-process `bundler` tests cover linking.

use crate::support::*;

#[test]
fn watch_rebundles_on_library_edit_and_reports_library_lines() {
    let library = "/// Doc.\npub fn unused() {}\n\npub fn word() -> &'static str {\n    \"ok\"\n}";
    let workspace =
        TestWorkspace::with_library(r#"fn main() { println!("{}", algo::word()) }"#, library);
    let _watcher = workspace.spawn_judge(&["bundle", "p", "--watch"]);
    let read_log = || workspace.read_file("log");
    for (run_count, old, new) in [(1, "\"ok\"", "panic!()"), (2, "panic!()", "1")] {
        wait_until("the watcher is idle", || read_log().matches("watching").count() == run_count);
        workspace.replace_text("algo/src/lib.rs", old, new);
    }
    wait_until("the build fails", || read_log().contains("algo/src/lib.rs:5:5: error"));
    let log = read_log();
    assert!(log.contains("wrote dist") && log.contains("panicked at algo/src/lib.rs:5:"), "{log}");
}

#[test]
fn whole_option_keeps_unused_library_code() {
    let library = "pub fn used() {}\n/// Doc.\npub fn unused() {}";
    TestWorkspace::with_library("fn main() { algo::used() }", library)
        .run_judge(&["bundle", "p", "--whole", "--no-verify", "--stdout"])
        .assert_status(0)
        .assert_contains(library);
}

#[test]
fn library_macros_do_not_conflict_with_contest_template() {
    let workspace = TestWorkspace::with_contest_problem(
        r#"input! { n: u8 } println!("{} {}", n + algo::three(), algo::is_local!());"#,
    );
    let manifest = "edition = '2024'\n[features]\ndefault = ['local']\nlocal = []";
    workspace.write_library("algo", manifest, include_str!("../fixtures/libraries/own_macros.rs"));
    workspace.add_dependencies("contests/c/a", "algo.path = '../../../algo'");
    workspace.add_sample("c", "1", "4 false");
    workspace.run_judge(&["check", "c"]).assert_status(0);
    workspace
        .run_judge(&["bundle", "c", "--deny-warnings", "--stdout"])
        .assert_status(0)
        .assert_contains("recursion_limit");
}

#[test]
#[ignore = "needs git"]
fn git_dependency_is_bundled() {
    let remote = TestWorkspace::new();
    remote.write_library(
        "algo",
        "edition = '2018'\n[workspace]",
        r#"pub const WORD: &str = "git";"#,
    );
    let script = "cd algo && git init -q -b my/work && git add . \
        && git -c user.name=test -c user.email=test@example.com commit -qm first";
    run_command(&mut remote.create_command("sh".as_ref(), &["-c", script])).assert_status(0);

    let workspace = TestWorkspace::with_program(r#"fn main() { println!("{}", algo::WORD) }"#);
    let url = format!("file://{}", remote.get_path("algo").display());
    workspace.add_dependencies("p", &format!("algo = {{ git = '{url}', branch = 'my/work' }}"));
    assert!(workspace.bundle_without_fallback(&[]).contains("// algo 1.2.3"));
}

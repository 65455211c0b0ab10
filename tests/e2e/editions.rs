//! Editions of templates and standalone files. The in-process `bundler` tests cover the comparison.

use crate::support::*;

#[test]
fn contest_keeps_template_edition_only_if_judge_offers_it() {
    let workspace = TestWorkspace::with_contest_problem("");
    workspace.replace_text("contests/template/Cargo.toml", "2021", "2024");
    for (judge, edition) in [("codeforces", "2024"), ("cses", "2021")] {
        workspace.run_judge(&["contest", judge, "a", "--for", judge]).assert_status(0);
        let manifest = workspace.read_file(&format!("contests/{judge}/a/Cargo.toml"));
        assert!(manifest.contains(edition), "{manifest}");
    }
}

#[test]
fn standalone_file_is_compared_with_edition_of_its_package() {
    // rustc's lint does not report this borrow.
    let source = "fn first(list: &std::cell::RefCell<Vec<u8>>) -> u8 {
        if let Some(&item) = list.borrow().first() { item } else { list.borrow_mut().push(1); 1 }
    }
    fn main() { first(&Default::default()); }";
    let workspace = TestWorkspace::new();
    workspace.write_file("Cargo.toml", "[package]\nname = 'p'\nedition = '2024'\n");
    workspace.write_file("src/main.rs", source);
    let output = workspace
        .run_judge(&["bundle", "src/main.rs", "--for", "kattis", "--force"])
        .assert_status(0);
    let errors: Vec<&str> =
        output.stderr.lines().filter(|line| line.starts_with("error")).collect();
    assert_snapshot(&errors.join("\n"), str!["error: src/main.rs:2: main.rs is of edition 2024, and in edition 2021 the drop order differs here; bind the temporary with `let`, or move main.rs to that edition"]);
}

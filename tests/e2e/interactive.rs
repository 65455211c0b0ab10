//! Interactive problems, from import to bundle. The rules for their verdicts are tested in process.

use crate::support::*;

/// A body for `solve` that finds a number from 1 to 1000 in ten queries.
const BINARY_SEARCH: &str = r#"let (mut low, mut high) = (1, 1000);
    while low < high {
        let middle = (low + high) / 2;
        println!("? {middle}");
        if read_value!(char) == '>' { low = middle + 1 } else { high = middle }
    }
    println!("! {low}");"#;

/// An `interact` function that keeps the larger part of the range after each query. It ends with a
/// new header for the template's function.
const ADAPTIVE_INTERACTOR: &str = r#"fn interact(input: &mut Scanner<File>) -> io::Result<()> {
    let (mut low, mut high): (i64, i64) = input.read()?;
    for _ in 0..=MAX_QUERIES {
        input! { kind: char, x: i64 }
        match kind {
            '!' if (low, high) == (x, x) => return Ok(()),
            '!' => reject(format_args!("the range is still {low} to {high}")),
            _ if high - x > x - low => { low = low.max(x + 1); println!(">") }
            _ => { high = high.min(x); println!("<") }
        }
    }
    reject("too many queries")
}
#[allow(dead_code)] fn interact_from_template("#;

const INTERACTOR_PATH: &str = "contests/c/a/tools/interact.rs";

#[test]
fn imported_interactive_problem_is_checked_stressed_and_bundled() {
    let workspace = TestWorkspace::from_repository();
    let mut page = create_page("A. Guess", "https://example.com/a");
    (page["interactive"], page["timeLimit"]) = (true.into(), 60_000.into());
    Listener::start(&workspace, &["contest", "c"]).post_page(&page);
    workspace.set_solve_body("c/a/src/main.rs", &BINARY_SEARCH.replace("1000", "990"));
    workspace.run_judge(&["check", "c"]).assert_status(0).assert_contains("add c_a --interactor");

    workspace.run_judge(&["add", "c", "--interactor"]).assert_status(0);
    workspace.replace_text(INTERACTOR_PATH, "= 30", "= 10");
    workspace.run_judge(&["check", "c"]).assert_status(1).assert_stdout(str![""]).assert_stderr(
        str![[r#"
note: 2 samples from the page not run: an interactor needs an input file, not a transcript
error: c_a has no samples; add one with `cargo judge add c_a`

"#]],
    );
    workspace.run_judge(&["add", "c", "--input", "77"]).assert_status(0);
    workspace.run_judge(&["check", "c"]).assert_status(0).assert_contains("AC   c_a/sample-1");

    workspace.run_judge(&["stress", "c"]).assert_status(2).assert_stdout(str![[r#"
created contests/c/a/tools/generate.rs: generate one valid input there, or leave it and paste the constraints

"#]]);
    workspace.write_file("contests/c/a/tools/generate.rs", format_integer_generator("1..=1000"));
    workspace
        .run_judge(&["stress", "c", "--seed", "1"])
        .assert_status(1)
        .assert_contains("interactor: >\n    solution: ! 990");
    assert_eq!(workspace.read_file("contests/c/a/samples/stress-1.in"), "991\n");

    workspace.set_solve_body("c/a/src/main.rs", &BINARY_SEARCH.replace("(low + high) / 2", "low"));
    workspace
        .run_judge(&["bundle", "c"])
        .assert_status(1)
        .assert_contains("WA ")
        .assert_contains("too many queries");
    workspace.set_solve_body("c/a/src/main.rs", BINARY_SEARCH);
    workspace.run_judge(&["stress", "c", "--runs", "20"]).assert_status(0);
    workspace
        .run_judge(&["bundle", "c", "--deny-warnings"])
        .assert_status(0)
        .assert_contains("2 samples passed");
}

#[test]
fn interactor_template_supports_adaptive_strategy() {
    let off_by_one = BINARY_SEARCH.replace("low < high", "low + 1 < high");
    let workspace = TestWorkspace::with_contest_problem(&off_by_one);
    workspace.run_judge(&["add", "--interactor"]).assert_status(0);
    workspace.replace_text(INTERACTOR_PATH, "fn interact(", ADAPTIVE_INTERACTOR);
    workspace.run_judge(&["add", "--input", "1 1000"]).assert_status(0);
    let check = || workspace.run_judge(&["check", "--time-limit", "60"]);
    check().assert_status(1).assert_contains("the range is still");
    workspace.set_solve_body("c/a/src/main.rs", BINARY_SEARCH);
    check().assert_status(0);
}

#[test]
fn problem_without_interactor_is_built_but_not_run() {
    let workspace = TestWorkspace::with_program("fn main() { std::process::exit(1) }");
    workspace.add_setting("p", "interactive = true");
    workspace.run_judge(&["check", "p"]).assert_status(0).assert_stdout(str![[r#"
p: interactive, so its samples were not run

"#]]);
    workspace
        .run_judge(&["bundle", "p"])
        .assert_status(0)
        .assert_contains("edition 2021; no sample was run");
    workspace.run_judge(&["stress", "p"]).assert_status(2).assert_stderr(str![[r#"
error: p is interactive, so it needs an interactor; `cargo judge add p --interactor` creates one

"#]]);
}

#[test]
fn report_includes_interaction_log() {
    let workspace = TestWorkspace::with_program("");
    let interactor = format_fake_command("print hi; read; eprint wrong query; exit 1");
    workspace.add_setting("p", &format!("interactor = '{interactor}'\ntime-limit = 60"));
    workspace
        .run_judge(&["check", "p", "--solution", &format_fake_command("read; print 5; read")])
        .assert_status(1)
        .assert_stdout(str![[r#"
WA   p/sample-1 [USAGE]
     the interactor rejected it
         wrong query
     input:
         1
     end of the interaction log:
       interactor: hi
         solution: 5

"#]]);
}

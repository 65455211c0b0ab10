//! Code in a bundle of another edition behaves as in its own edition, or is rejected at its line.

use super::fixture::{Fixture, SAMPLE_OUTPUT};
use super::request::BundleRequest;
use snapbox::{assert_data_eq, str};

const DROP_ORDER: &str = include_str!("../../fixtures/editions/drop_order.rs");
/// Calls every function of [`DROP_ORDER`].
const ALL_CALLS: &str = "branch(&Default::default()); tail(); harmless(); \
    unused_borrow(&Default::default()); counted(Default::default());";

/// Returns a `main` function that contains `statements`, which the sample does not reach.
fn format_main(statements: &str) -> String {
    format!("fn main() {{ if std::env::args().count() > 1 {{ {statements} }} println!(\"ok\") }}")
}

/// Returns a problem of `edition` with the source `main`.
fn create_problem(edition: &str, main: &str) -> Fixture {
    let fixture = Fixture::new(main);
    fixture.set_edition("p", edition);
    fixture
}

/// Runs `request` with its errors overridden, and returns the location of each edition error.
fn list_rejected_locations(request: BundleRequest) -> Vec<String> {
    let outcome = request.allow_warnings().override_errors().run();
    outcome.result.unwrap();
    let errors = outcome.overridden_errors.lines().filter(|line| line.contains("is of edition"));
    errors.map(|error| error.split_once(": ").unwrap().0.to_owned()).collect()
}

#[test]
fn drop_that_moves_in_newer_edition_is_rejected() {
    let fixture = Fixture::new(&(DROP_ORDER.to_owned() + &format_main(ALL_CALLS)));
    // On line 2 the borrow ends earlier in edition 2024, which is harmless.
    let error = fixture.bundle().for_judge("library-checker").assert_rejected();
    assert_data_eq!(
        error,
        str![[r#"
p/src/main.rs:3: p is of edition 2021, and in edition 2024 the drop order differs here; bind the temporary with `let`, or move p to that edition
p/src/main.rs:6: p is of edition 2021, and in edition 2024 the drop order differs here; bind the temporary with `let`, or move p to that edition
add `--force` to get the bundle anyway
"#]]
    );
}

#[test]
fn library_drop_that_moves_in_older_edition_is_rejected() {
    let main = format!("use algo::*; {}", format_main(ALL_CALLS));
    let fixture = Fixture::with_library(&main, DROP_ORDER);
    fixture.set_edition("algo", "2024");
    assert_data_eq!(
        fixture.bundle().for_judge("kattis").assert_rejected(),
        str![[r#"
algo/src/lib.rs:2: algo is of edition 2024, and in edition 2021 the drop order differs here; bind the temporary with `let`, or move algo to that edition
algo/src/lib.rs:3: algo is of edition 2024, and in edition 2021 the drop order differs here; bind the temporary with `let`, or move algo to that edition
algo/src/lib.rs:6: algo is of edition 2024, and in edition 2021 the drop order differs here; bind the temporary with `let`, or move algo to that edition
add `--force` to get the bundle anyway
"#]]
    );
}

#[test]
fn unreachable_library_code_is_not_compared() {
    let fixture = Fixture::with_library(&format_main("algo::harmless();"), DROP_ORDER);
    fixture.bundle().for_judge("library-checker").assert_accepted();
}

#[test]
fn first_edition_that_preserves_behavior_is_selected() {
    let fixture =
        Fixture::with_library(r#"fn main() { println!("{}", algo::f(Box::new([1]))) }"#, "");
    fixture.set_edition("algo", "2024");
    for (body, edition) in [
        ("items.len()", "2021"),
        ("items.into_iter().map(|item| size_of_val(&item)).sum()", "2024"),
        ("if let Some(first) = items.first() && *first > 0 { 1 } else { 0 }", "2024"),
    ] {
        let library = format!("pub fn f(items: Box<[u8]>) -> usize {{ {body} }}");
        fixture.write_file("algo/src/lib.rs", &library);
        fixture.write_file(SAMPLE_OUTPUT, &fixture.run_crate());
        let summary = fixture.bundle().for_judge("codeforces").assert_accepted().summary.join("; ");
        assert!(summary.contains(&format!("submit as Rust {edition}")), "{summary}");
        assert!(!summary.contains("not compared"), "{summary}");
    }
}

#[test]
fn crates_that_require_different_editions_are_rejected() {
    let main = DROP_ORDER.to_owned() + &format_main("tail(); algo::f(Some(1));");
    let library =
        "pub fn f(item: Option<u8>) -> u8 { if let Some(n) = item && n > 0 { 1 } else { 0 } }";
    let fixture = Fixture::with_library(&main, library);
    fixture.set_edition("algo", "2024");
    let error = fixture.bundle().for_judge("codeforces").allow_warnings().assert_rejected();
    assert_data_eq!(
        error,
        str![[r#"
p/src/main.rs:3: p is of edition 2021, and in edition 2024 the drop order differs here; bind the temporary with `let`, or move p to that edition
add `--force` to get the bundle anyway
"#]]
    );
}

#[test]
fn harmless_temporaries_pass_in_both_directions() {
    for (edition, judge) in [("2021", "library-checker"), ("2024", "kattis")] {
        let main = include_str!("../../fixtures/editions/harmless_temporaries.rs");
        let fixture = create_problem(edition, main);
        let summary = fixture.bundle().for_judge(judge).assert_accepted().summary.join("; ");
        assert!(!summary.contains("not compared"), "{summary}");
    }
}

#[test]
fn each_observable_drop_is_rejected() {
    let main = include_str!("../../fixtures/editions/observable_temporaries.rs");
    let fixture = create_problem("2024", main);
    let expected = [2, 3, 4, 5, 6].map(|line| format!("p/src/main.rs:{line}"));
    assert_eq!(list_rejected_locations(fixture.bundle().for_judge("kattis")), expected);
}

#[test]
fn closure_capture_and_array_iteration_of_edition_2018_are_rejected() {
    let fixture = create_problem("2018", include_str!("../../fixtures/editions/edition_2018.rs"));
    let error = fixture.bundle().for_judge("kattis").allow_warnings().assert_rejected();
    assert_data_eq!(
        error,
        str![[r#"
p/src/main.rs:2: p is of edition 2018, and in edition 2021 the drop order differs here; bind the temporary with `let`, or move p to that edition
p/src/main.rs:3: p is of edition 2018, and in edition 2021 this call resolves to a different function; use a fully qualified path, or move p to that edition
add `--force` to get the bundle anyway
"#]]
    );
}

#[test]
fn library_called_from_let_chain_is_compared() {
    let main = format_main("if let Some(1) = Some(1) && true { algo::tail(); }");
    let fixture = Fixture::with_library(&main, DROP_ORDER);
    fixture.set_edition("p", "2024");
    assert_data_eq!(
        fixture.bundle().for_judge("library-checker").assert_rejected(),
        str![[r#"
algo/src/lib.rs:3: algo is of edition 2021, and in edition 2024 the drop order differs here; bind the temporary with `let`, or move algo to that edition
add `--force` to get the bundle anyway
"#]]
    );
}

#[cfg(unix)]
#[test]
fn compiler_without_edition_lints_compares_every_line() {
    let main = "fn main() { let cell = std::cell::RefCell::new(None::<u8>);
        if let Some(_) = *cell.borrow() {} else { cell.replace(None); }; }";
    let fixture = create_problem("2024", main);
    let rustc = fixture.write_rustc_wrapper(
        r#"for argument; do
            shift
            case $argument in if_let_rescope | tail_expr_drop_order) argument=no_such_lint ;; esac
            set -- "$@" "$argument"
        done
        exec "$rustc" "$@""#,
    );
    let request = fixture.bundle().for_judge("kattis").with_rustc(&rustc);
    assert_eq!(list_rejected_locations(request), ["p/src/main.rs:2"]);
}

#[cfg(unix)]
#[test]
fn unsupported_llvm_ir_reports_omitted_comparison() {
    let fixture = Fixture::with_library(&format_main("algo::tail();"), DROP_ORDER);
    let rustc = fixture.write_unsupported_ir_rustc();
    let bundle = fixture.bundle().for_judge("library-checker").with_rustc(&rustc).assert_accepted();
    let expected = "not compared with edition 2021: this compiler's LLVM IR is not supported";
    assert!(bundle.summary.iter().any(|clause| clause == expected), "{:?}", bundle.summary);
}

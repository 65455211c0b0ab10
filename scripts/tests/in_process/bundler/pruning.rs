//! Pruning in the whole pipeline: its fallbacks, and function-body stubbing.

use super::fixture::Fixture;
use snapbox::{assert_data_eq, str};

/// Returns a problem whose reachable library functions exceed the size limit of Codeforces.
fn create_oversized_problem() -> Fixture {
    let fixture = Fixture::from_directory("uncompiled_functions");
    fixture.replace_text("algo/src/lib.rs", "\"PADDING\"", &format!("{:?}", "x".repeat(70_000)));
    fixture
}

#[test]
fn ir_difference_falls_back_to_keeping_every_impl() {
    let outcome = Fixture::from_directory("nested_impl").bundle().run();
    assert_data_eq!(
        outcome.notes,
        str![[r#"
pruning removed required code, so every impl is kept
    the pruned program differs in `bundle::main`

"#]]
    );
    let bundle = outcome.result.unwrap();
    assert_eq!(bundle.summary.last().unwrap(), "pruning checked by the compiler");
    assert!(
        bundle.text.contains("dropped") && !bundle.text.contains("fn unused"),
        "{}",
        bundle.text
    );
}

#[test]
fn unverified_bundle_equals_fallback_that_keeps_every_impl() {
    let fixture = Fixture::from_directory("nested_impl");
    let unverified = fixture.bundle().skip_verification().assert_accepted();
    assert_eq!(unverified.text, fixture.bundle().run().result.unwrap().text);
}

#[test]
fn compile_error_falls_back_to_keeping_all_code() {
    // Reachability analysis does not enter a module inside a function.
    let fixture = Fixture::with_library(
        r#"fn main() { algo::outer::f(); println!("ok") }"#,
        "pub mod outer { fn helper() {} pub fn f() { mod inner { pub fn g() { super::helper() } } inner::g() } }",
    );
    let outcome = fixture.bundle().run();
    assert!(outcome.notes.contains("so all library code is kept"), "{}", outcome.notes);
    outcome.result.unwrap();
}

#[test]
fn impl_with_inferred_type_argument_is_live() {
    let text = Fixture::from_directory("inferred_type_argument").bundle().assert_accepted().text;
    assert!(!text.contains("fn unused"), "{text}");
}

#[test]
fn disabled_items_in_macro_body_are_removed() {
    let text = Fixture::from_directory("disabled_macro_items").bundle().assert_accepted().text;
    assert!(!text.contains("disabled"), "{text}");
}

#[test]
fn oversized_bundle_stubs_functions_that_no_build_compiles() {
    let fixture = create_oversized_problem();
    let bundle = fixture.bundle().for_judge("codeforces").enable_optimization().assert_accepted();
    assert!(bundle.text.contains("in a debug build"), "{}", bundle.text);
}

#[test]
fn function_that_another_target_calls_is_not_stubbed() {
    let fixture = create_oversized_problem();
    let main = r#"fn main() { #[cfg(target_os = "haiku")] let _ = -algo::Series(1);"#;
    fixture.replace_text("p/src/main.rs", "fn main() {", main);
    let error = fixture.bundle().for_judge("codeforces").enable_optimization().assert_rejected();
    assert_data_eq!(error, str!["the bundle has [..] bytes, over codeforces's limit of 64000"]);
}

#[cfg(unix)]
#[test]
fn unsupported_llvm_ir_disables_stubbing() {
    let fixture = create_oversized_problem();
    let rustc = fixture.write_unsupported_ir_rustc();
    let outcome = fixture.bundle().for_judge("codeforces").with_rustc(&rustc).run();
    assert_data_eq!(
        outcome.notes,
        str![[r#"
unused function bodies are kept: the LLVM IR of rustc [..] is not supported

"#]]
    );
    assert_data_eq!(
        outcome.result.err().unwrap().to_string(),
        str!["the bundle has [..] bytes, over codeforces's limit of 64000"]
    );
}

#[cfg(unix)]
#[test]
fn unsupported_llvm_ir_keeps_every_impl() {
    let fixture = Fixture::from_directory("nested_impl");
    let rustc = fixture.write_unsupported_ir_rustc();
    let bundle = fixture.bundle().with_rustc(&rustc).assert_accepted();
    assert_data_eq!(
        bundle.summary.join("\n"),
        str![[r#"
checked with rustc [..], edition 2021
its pruning is unchecked: this compiler's LLVM IR is not supported
"#]]
    );
    assert!(
        bundle.text.contains("dropped") && !bundle.text.contains("fn unused"),
        "{}",
        bundle.text
    );
}

//! A library's macro expands in a bundle as it does in its crate, or is rejected at its line.

use super::fixture::Fixture;
use scripts::submission::LibraryFormat;
use snapbox::{assert_data_eq, str};

#[test]
fn feature_predicate_in_macro_argument_is_evaluated() {
    Fixture::from_directory("feature_in_macro_argument").bundle().assert_accepted();
}

#[test]
fn feature_name_in_metavariable_is_rejected() {
    let fixture = Fixture::from_directory("feature_in_macro_argument");
    let library = r#"macro_rules! has { ($name:literal) => { cfg!(feature = $name) } }
        pub const BITS: bool = has!("wide"); pub fn named() -> u8 { 0 }"#;
    fixture.write_file("algo/src/lib.rs", library);
    assert_data_eq!(
        fixture.bundle().assert_rejected(),
        str![[
            r#"algo/src/lib.rs:1: a feature name in a macro variable cannot be bundled; pass the entire `feature = "…"` (needed by p → algo)"#
        ]]
    );
}

#[test]
fn exported_macro_calls_macros_of_calling_crate() {
    Fixture::from_directory("caller_macros").bundle().assert_accepted();
}

#[test]
fn exported_macro_uses_features_and_items_of_calling_crate() {
    Fixture::from_directory("caller_context").bundle().assert_accepted();
}

#[test]
fn library_call_that_would_use_item_of_problem_is_rejected() {
    let fixture = Fixture::from_directory("caller_context");
    fixture.replace_text("p/src/main.rs", "algo::base!()", "algo::base()");
    assert_data_eq!(fixture.bundle().assert_rejected(), str!["algo/src/lib.rs:4: this call of `base!` cannot be bundled: its `crate::BASE` would be the problem's; write `$crate`"]);
}

#[test]
fn library_call_that_would_use_feature_of_problem_is_rejected() {
    let fixture = Fixture::from_directory("caller_context");
    fixture.replace_text("p/src/main.rs", "algo::base!()", "algo::wide()");
    assert_data_eq!(
        fixture.bundle().assert_rejected(),
        str![[
            r#"algo/src/lib.rs:3: this call of `is_wide!` cannot be bundled: it tests `feature="wide"`, in which this library and the problem differ"#
        ]]
    );
}

#[test]
fn minification_preserves_stringified_whitespace() {
    let fixture = Fixture::from_directory("stringify");
    fixture.bundle().with_format(LibraryFormat::Minified).assert_accepted();
}

#[test]
fn reexported_procedural_macro_is_rejected_with_cause_on_first_line() {
    let fixture = Fixture::with_library("", "pub use attributes::*;");
    fixture.write_manifest("algo", "2021", "[dependencies]\nattributes.path = '../attributes'");
    fixture.write_manifest("attributes", "2021", "[lib]\nproc-macro = true");
    let source = "use proc_macro::TokenStream;
        #[proc_macro_attribute] pub fn identity(_: TokenStream, item: TokenStream) -> TokenStream { item }";
    fixture.write_file("attributes/src/lib.rs", source);
    let first_lines = [
        "#[algo::identity] fn main() {}",
        "use algo::identity; #[identity] fn main() {}",
        "use algo::*; #[identity] fn main() {}",
    ]
    .map(|main| {
        fixture.write_file("p/src/main.rs", main);
        fixture.bundle().assert_rejected().lines().next().unwrap().to_owned()
    });
    assert_data_eq!(
        first_lines.join("\n"),
        str![[r#"
`attributes` cannot be bundled: it is a procedural macro (needed by p → algo → attributes; disabling a feature may remove this dependency)
`attributes` cannot be bundled: it is a procedural macro (needed by p → algo → attributes; disabling a feature may remove this dependency)
`attributes` cannot be bundled: it is a procedural macro (needed by p → algo → attributes; disabling a feature may remove this dependency)
"#]]
    );
}

//! Linking of libraries: paths, features, attribution, and code that cannot be bundled.

use super::fixture::Fixture;
use scripts::submission::LibraryFormat;
use snapbox::{assert_data_eq, str};

/// Returns the lines of `text` that are comments.
fn extract_comments(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| line.trim_start().starts_with("//")).collect()
}

#[test]
fn dependency_graph_is_linked_and_pruned_in_each_layout() {
    let fixture = Fixture::from_directory("dependency_graph");
    let text = fixture.bundle().for_judge("atcoder").assert_accepted().text;
    assert!(text.starts_with("use algo::{prelude::*, twice};"), "{text}");
    assert!(text.contains("// The user's comment.\nfn user_function"), "{text}");
    assert!(!text.contains("unused_"), "{text}");
    assert_data_eq!(
        extract_comments(&text),
        str![[r#"
// The user's comment.
// base 1.2.3, MIT. Copyright (c) 2020 The base project https://example.com/base
// my-algo 1.2.3, licence not stated.
// old 1.2.3, licence not stated.
// p 1.2.3, licence not stated.

"#]]
    );

    let minified = fixture.bundle().with_format(LibraryFormat::Minified).assert_accepted();
    assert!(minified.text.len() < text.len());
}

#[test]
fn unpruned_bundle_rejects_unused_procedural_macro() {
    let fixture = Fixture::from_directory("dependency_graph");
    assert_data_eq!(
        fixture.bundle().with_format(LibraryFormat::Unpruned).assert_rejected(),
        str!["`derived` cannot be bundled: it is a procedural macro (needed by p → my-algo → derived; disabling a feature may remove this dependency)"]
    );
}

#[test]
fn unpruned_bundle_keeps_doc_comments() {
    let fixture = Fixture::from_directory("dependency_graph");
    fixture.replace_text("my-algo/src/lib.rs", "derived::anything!();", "");
    let text = fixture.bundle().with_format(LibraryFormat::Unpruned).assert_accepted().text;
    assert!(text.contains("/// Library doc comment."), "{text}");
}

#[test]
fn generated_code_is_rejected_with_dependency_chain() {
    let fixture = Fixture::from_directory("dependency_graph");
    let build_script = r#"fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/out.rs", "").unwrap() }"#;
    fixture.write_file("base/build.rs", build_script);
    let include = "\ninclude!(concat!(env!(\"OUT_DIR\"), \"/out.rs\"));\npub const";
    fixture.replace_text("base/src/lib.rs", "pub const", include);
    assert_data_eq!(fixture.bundle().assert_rejected(), str!["base/src/lib.rs:2: `include!` cannot be bundled: its code is generated (needed by p → my-algo → base; disabling a feature may remove this dependency)"]);
}

#[test]
fn facade_crate_preserves_name_resolution() {
    Fixture::from_directory("facade").bundle().assert_accepted();
}

#[test]
fn imported_module_shadows_dependency_but_imported_function_does_not() {
    Fixture::from_directory("shadowed_dependency").bundle().assert_accepted();
}

#[test]
fn weak_feature_does_not_enable_dependency() {
    Fixture::from_directory("weak_feature").bundle().assert_accepted();
}

#[test]
fn license_comes_from_repository_root_or_license_file_key() {
    let fixture = Fixture::from_directory("licenses");
    fixture.write_file("repository/.git/HEAD", "");
    // This file marks the workspace as a clone, whose license does not cover the user's libraries.
    fixture.write_file("shared_io/src/lib.rs", "");
    let text = fixture.bundle().skip_verification().assert_accepted().text;
    assert_data_eq!(
        extract_comments(&text),
        str![[r#"
// bare 1.2.3, licence not stated.
// one 1.2.3, MIT. Copyright (c) 2020 One
// two 1.2.3, under a licence of its own. Copyright 2021 Two

"#]]
    );
}

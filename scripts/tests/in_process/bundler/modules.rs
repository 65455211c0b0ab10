//! Inlining of the problem's own modules and included files.

use super::fixture::Fixture;
use snapbox::{assert_data_eq, str};

/// Returns a problem whose `solution.rs` has `code` on line 5, after a module that the bundle omits.
fn create_problem(code: &str) -> Fixture {
    let fixture = Fixture::new("mod solution;\nfn main() {}\n");
    fixture.write_file("p/src/solution.rs", &format!("#[cfg(test)]\nmod tests {{\n}}\n\n{code}\n"));
    fixture
}

#[test]
fn modules_and_included_files_are_inlined_without_test_code() {
    let text = Fixture::from_directory("module_syntax").bundle().assert_accepted().text;
    assert!(!text.contains("test_only") && !text.contains("missing"), "{text}");
    assert!(
        text.contains("// 한글 주석 #[cfg(test)]") && text.contains("fn other_target"),
        "{text}"
    );
}

#[test]
fn unsupported_construct_is_rejected_at_its_line() {
    let errors = [
        r#"include!("x.rs");"#,
        r#"fn f() { println!("{}", env!("CARGO_PKG_NAME")) }"#,
        r#"const A: &str = include_str!(concat!("a", "b"));"#,
        r#"macro_rules! m { ($name:ident) => { mod $name; } }"#,
        r#"#[cfg_attr(unix, path = "a.rs")] mod a;"#,
        r#"macro_rules! m { () => { include_str!("main.rs") } }"#,
        r#"fn f() { macro_rules! env { () => {} } env!() } const A: &str = env!("HOME");"#,
        r#"mod absent;"#,
        r#"#[path = "solution.rs"] mod again;"#,
    ]
    .map(|code| create_problem(code).bundle().assert_rejected());
    assert_data_eq!(
        errors.join("\n"),
        str![[r#"
p/src/solution.rs:5: `include!` cannot be bundled: declare the file with `mod` instead
p/src/solution.rs:5: `env!` cannot be bundled: the judge builds without Cargo and without your environment
p/src/solution.rs:5: `include_str!` cannot be bundled: its path must be a string literal
p/src/solution.rs:5: a `mod NAME;` inside a macro cannot be bundled; declare it outside
p/src/solution.rs:5: `cfg_attr` with a path cannot be bundled; write one `#[cfg] #[path] mod` for each case
p/src/solution.rs:5: `include_str!` cannot be bundled: in a macro its path depends on the caller; put it in a `const`
p/src/solution.rs:5: `env!` cannot be bundled: the judge builds without Cargo and without your environment
p/src/solution.rs:5: module `absent` has no file p/src/solution/absent.rs
p/src/solution.rs:5: p/src/solution.rs includes itself
"#]]
    );
}

#[test]
fn compile_error_has_original_location() {
    let error = create_problem(r#"fn f() -> u8 { "text" }"#).bundle().assert_rejected();
    assert!(error.contains("p/src/solution.rs:5:16: error[E0308]"), "{error}");
}

#[test]
fn user_macro_may_shadow_builtin_macro() {
    Fixture::from_directory("shadowed_builtin_macros").bundle().assert_accepted();
}

#[test]
fn qualified_call_of_shadowed_builtin_macro_is_rejected() {
    let fixture = Fixture::from_directory("shadowed_builtin_macros");
    fixture.replace_text("p/src/main.rs", "crate::env!()", r#"std::env!("HOME")"#);
    assert_data_eq!(fixture.bundle().assert_rejected(), str!["p/src/main.rs:3: `env!` cannot be bundled: the judge builds without Cargo and without your environment"]);
}

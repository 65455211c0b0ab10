//! Tests of pruning that need no compiler. Those that do are in `tests/in_process/pruning.rs`.

use super::*;
use crate::bundler::link::LinkedSource;
use crate::syntax::MappedSource;

/// Returns the pruned text of `user_code` and a library module `lib`, which it glob-imports.
fn print_pruned(user_code: &str, library: &str, layout: Layout) -> String {
    let text = format!("use lib::*; {user_code}\npub mod lib {{\n{library}\n}}\n");
    let linked = LinkedSource::from_test_text(&text, &["lib"]);
    PrunedSource::new(&linked, PruneLevel::Reachable).unwrap().print_source(layout).text
}

#[test]
fn terminates_on_cyclic_macros_imports_and_aliases() {
    let library = "macro_rules! grow { ($($all:tt)*) => { grow!($($all)* $($all)*); } } grow!(a);
        #[macro_export] macro_rules! spin { () => { spin!() + spin!() } }
        pub use self::a as b; pub use self::b as a; type A = B; type B = A; impl Drop for A {} pub use self::*;
        macro_rules! again { () => { use a::*; again!(1); } } const _: () = again!(1);";
    let text = print_pruned("fn main() { spin!(); a::b(); A }", library, Layout::Tabs);
    assert!(text.contains("macro_rules! spin"), "{text}");
}

#[test]
fn minified_layout_keeps_spaces_that_lexer_needs() {
    let library = "pub fn f<'a>(x: &'a u8) { let y: Vec<u8> = x < -1 && & &x / *x; 1. .. 2; 1 .max(2); m!(b \"a  b\"); t.0 .1 } // gone";
    let minified = print_pruned("use lib::f;", library, Layout::Minified);
    let expected = "pub mod lib{pub fn f<'a>(x:&'a u8){let y:Vec<u8> =x< -1&& & &x/ *x;1. .. 2;1 .max(2);m!(b \"a  b\");t.0 .1}}";
    assert_eq!(minified.lines().last(), Some(expected));
}

#[test]
fn kept_for_hint_requires_one_of_its_names() {
    let snippet =
        "pub trait Scan {} #[cfg_attr(any(), kept_for(char Alias))] impl Scan for char {}";
    let is_impl_kept = |user_code: &str| {
        print_pruned(&format!("use lib::Scan; {user_code}"), snippet, Layout::Tabs)
            .contains("impl Scan for char")
    };
    assert_eq!(
        ["fn f(x: u8) {}", "fn f(x: char) {}", "struct Alias;"].map(is_impl_kept),
        [false, true, true]
    );
}

#[test]
fn printed_tokens_map_to_original_line_in_every_layout() {
    let mut linked = LinkedSource::from_test_text("use lib::f;\n", &["lib"]);
    let library = "pub mod lib {\n// gone\npub fn f() {\n    \"가나다라마바\"; a;\n    fault;\n    b;\n}\n}\n";
    linked.source.push_source(&MappedSource::from_file_text(library.to_owned(), "lib.rs"));
    for layout in [Layout::Spaces, Layout::Tabs, Layout::Minified] {
        let bundle =
            PrunedSource::new(&linked, PruneLevel::Reachable).unwrap().print_source(layout);
        let offset = bundle.text.find("fault").unwrap();
        assert_eq!(bundle.format_location(offset), "lib.rs:5");

        let lines: Vec<&str> = bundle.text[..offset].split('\n').collect();
        let column = lines.last().unwrap().chars().count() + 1;
        let message =
            bundle.remap_locations(&format!("at b.rs:{}:{column}: error", lines.len()), "b.rs");
        assert!(message.starts_with("at lib.rs:5:") && message.ends_with(": error"), "{message}");
    }
}

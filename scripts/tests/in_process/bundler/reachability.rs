//! Pruning, verified by rustc: the pruned program must have the same LLVM IR as the original.

use super::fixture::get_rustc_path;
use scripts::bundler::link::{LinkedModule, LinkedSource};
use scripts::bundler::prune::{Layout, PruneLevel, PrunedSource};
use scripts::syntax::MappedSource;
use scripts::toolchain::llvm_ir::Module;
use std::process::Command;

/// Returns a linked program of `user_code` and a library module `lib`, which it glob-imports.
fn link_program(user_code: &str, library: &str) -> LinkedSource {
    let text = format!("use lib::*; {user_code}\npub mod lib {{\n{library}\n}}\n");
    let module =
        LinkedModule { attribution: "// lib\n".to_owned(), is_library: true, is_built_in: false };
    LinkedSource {
        source: MappedSource::from_file_text(text, "main.rs"),
        modules: [("lib".to_owned(), module)].into(),
        ..LinkedSource::default()
    }
}

/// Compiles `source_text` to unoptimized LLVM IR, or returns rustc's error output.
fn compile_to_ir(source_text: &str) -> Result<Module, String> {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("bundle.rs"), source_text).unwrap();
    let output = Command::new(get_rustc_path())
        .current_dir(&directory)
        .args([
            "bundle.rs",
            "--edition=2021",
            "-Awarnings",
            "--emit=llvm-ir=-",
            "-Cno-prepopulate-passes",
        ])
        .output()
        .unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    Ok(Module::parse(&String::from_utf8_lossy(&output.stdout)))
}

/// Returns the compile error of `pruned`, or the first difference between its IR and `original`.
fn find_pruning_error(original: &Module, pruned: &PrunedSource) -> Option<String> {
    match compile_to_ir(&pruned.blank_dead_code().text) {
        Ok(module) => original.find_difference(&module),
        Err(error) => Some(error),
    }
}

/// Asserts that pruning preserves the program's IR, and removes every identifier of `library` that
/// starts with `drop_` in any case. Returns the pruned text.
#[track_caller]
fn assert_pruned(user_code: &str, library: &str) -> String {
    let linked = link_program(user_code, library);
    let original = compile_to_ir(&linked.source.text).unwrap();
    let pruned = PrunedSource::new(&linked, PruneLevel::Reachable).unwrap();
    let text = pruned.print_source(Layout::Spaces).text;
    assert_eq!(find_pruning_error(&original, &pruned), None, "{text}");
    let (_, library_text) = text.split_once("pub mod lib").unwrap();
    assert!(!library_text.to_lowercase().contains("drop_"), "{library_text}");
    text
}

#[test]
fn unreferenced_items_methods_and_imports_are_removed() {
    assert_pruned(
        "fn main() { let kept = Kept::new(); kept.method(); kept.field; std::iter::once(1); Vec::<u8>::new(); }",
        "mod inner { pub struct Kept { pub field: u8 } pub struct Drop_Type; impl Drop_Type { fn new() {} } }
        pub use inner::{Drop_Type, Kept};
        use std::{fmt::Write as _, iter, mem::swap as drop_swap};
        impl Kept { /// drop_comment
            pub fn new() -> Self { iter::once(helper()); Self { field: 1 } }
            pub fn method(&self) { String::new().write_char('a'); }
            pub fn field(&self, drop_field: u8) {}
            pub fn iter(&self, drop_iter: u8) {}
            pub fn once(drop_once: u8) {}
        }
        fn helper() {}
        mod drop_module { fn main() {} fn helper() {} pub struct Kept; impl Clone for Kept { fn clone(&self) -> Self { Kept } } }",
    );
}

#[test]
fn paths_resolve_through_glob_renamed_and_block_imports() {
    assert_pruned(
        "fn main() { use lib::deep::*; gcd(); gcd::lcm(); let _ = (Left, Map::from([(1, 2)])); b\"\".as_slice().lines(); }",
        "pub mod gcd { pub fn gcd() {} pub fn lcm() { use super::deep::{self as far}; far::hidden() } pub fn drop_it() {} }
        pub use gcd::gcd;
        pub mod deep { pub use self::side::*; pub use super::all::*; pub fn hidden() {} mod side { pub enum Side { Left } pub use Side::*; } }
        mod all { pub use std::collections::BTreeMap as Map; pub use std::io::*; }
        pub mod drop_other { pub use super::*; }",
    );
}

#[test]
fn dependent_glob_imports_resolve_in_any_order() {
    let globs = ["use parts::*;", "use middle::*;", "pub use last::*;"];
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0], [2, 0, 1]] {
        let modules =
            "mod parts { pub mod middle { pub mod last { pub fn it() {} pub fn drop_it() {} } } }";
        assert_pruned("fn main() { it() }", &(order.map(|glob| globs[glob]).concat() + modules));
    }
}

#[test]
fn imported_but_uncalled_macro_keeps_one_rule() {
    assert_pruned(
        "use lib::uncalled; fn main() {}",
        "macro_rules! uncalled { (a) => { drop_this() }; () => {} } pub(crate) use uncalled; fn drop_this() {}",
    );
}

#[test]
fn implicit_and_macro_argument_references_are_live() {
    assert_pruned(
        r#"fn main() { write!(Out, "{NAME:WIDTH$}"); steps().count(); COUNT.with(|_| ()); }"#,
        "pub const NAME: u8 = 1; pub const WIDTH: usize = 1; pub struct Out;
        impl Out { pub fn write_fmt(self, _: std::fmt::Arguments) {} }
        #[derive(Default)] struct Step; impl Step { fn default() -> Self { Step } }
        pub fn steps() -> impl Iterator + use<> { std::iter::once(Step::default()); 0..1 }
        thread_local!(pub static COUNT: u8 = start()); thread_local!(static DROP_IT: u8 = 1); fn start() -> u8 { 1 }",
    );
}

#[test]
fn unused_macro_rules_and_expanded_items_are_removed() {
    assert_pruned(
        "fn main() { outer!(a, (b)); 1_u8.used(); 1_i8.second(); Made; made!(); new_syntax!(_); }",
        "#[macro_export] macro_rules! outer { ($($all:tt)*) => { inner!(@ $($all)*) } }
        #[macro_export] macro_rules! inner { (@ $a:tt, [$b:tt]) => { drop_brackets() }; (@ $a:tt, ($b:tt) $(;)?) => { 1 }; (# $a:tt) => { drop_hash() }; }
        #[macro_export] macro_rules! new_syntax { ($value:expr) => { in_2024() }; (_) => { 1 }; }
        pub trait Shape { fn used(self); fn drop_unused(); }
        macro_rules! shapes { ($($kind:ty),+) => {$( impl Shape for $kind { fn used(self) {} fn drop_unused() {} } )+} } shapes!(u8, Vec<u8>);
        pub trait Two { fn first(self); fn second(self); }
        macro_rules! two { ($($(#[$meta:meta])* $name:ident)*) => { impl Two for i8 { $($(#[$meta])* fn $name(self) {})* } } } two!(first #[inline] second);
        macro_rules! droppable { ($name:ident) => { pub struct $name; impl Drop for $name { fn drop(&mut self) {} } } } droppable!(Made); droppable!(Drop_Made);
        macro_rules! maker { ($name:ident) => { #[macro_export] macro_rules! $name { () => { helper() } } } } maker!(made); pub fn helper() {}",
    );
}

#[test]
fn method_used_in_one_expansion_is_live_in_all() {
    assert_pruned(
        "fn main() { A.one(); B; local(); }",
        "macro_rules! kind { ($name:ident $helper:ident) => { pub struct $name; impl $name { pub fn one(self) { $helper() } pub fn two(self) {} } } }
        kind!(A a); kind!(B b); fn a() {} fn b() {} fn c() {}
        pub fn local() { kind!(C c); C.two() }",
    );
}

#[test]
fn float_impl_is_live_only_if_program_has_float() {
    let library = "pub trait Zero: Sized { fn zero(self) {} } impl Zero for u8 {} impl Zero for f64 { fn zero(self) { drop_it() } } fn drop_it() {}";
    assert_pruned("fn main() { (0, (1, 0xe_u8)).1.1.zero() }", library);
    for float in ["1e9", "(1 as f64)", "std::time::Duration::ZERO.as_secs_f64()"] {
        assert_pruned(
            &format!("fn main() {{ Zero::zero({float}) }}"),
            &library.replace("drop_", ""),
        );
    }
}

#[test]
fn import_list_may_contain_global_paths() {
    let library = "mod a { pub fn one() -> u8 { 1 } pub fn drop_it() {} }
        use {::std::{cmp::max, fmt::Write}, self::a::{one}};
        pub fn two() -> u8 { use {self::a::one as least, ::std::cmp::min}; min(max(one(), 2), least()) }";
    assert_pruned("fn main() { println!(\"{}\", two()); }", library);
}

#[test]
fn trait_is_live_where_in_scope_at_method_call() {
    assert_pruned(
        "fn main() { 1.used(); 2.renamed(); 3.made(); } struct Mine; impl Ext for Mine { fn mine() {} }",
        "pub trait Ext { fn used(&self) {} fn mine() {} fn drop_unused() {} } impl Ext for i32 { fn drop_unused() {} }
        mod far { pub trait Far { fn renamed(&self) {} } impl<T> Far for T {} } pub use far::Far as Near;
        mod drop_unseen { pub trait Other { fn used(&self) {} } impl<T> Other for T {} }
        macro_rules! method { ($name:ident) => { fn $name(&self) {} } } pub trait Made { method!(made); } impl Made for i32 {}",
    );
}

#[test]
fn trait_object_keeps_its_entire_vtable() {
    assert_pruned(
        "fn main() { shape().area(); }",
        "pub trait Base { fn never(&self) {} } pub trait Shape: Base { fn first(&self) {} fn area(&self) {} }
        impl Base for u8 {} impl Shape for u8 {} pub fn shape() -> Box<dyn Shape> { Box::new(1_u8) }",
    );
}

#[test]
fn impl_is_live_if_all_header_types_are() {
    assert_pruned(
        "fn main() { let _ = 0.5 * Kept; }",
        "pub struct Kept; pub struct Drop_Type; type Alias = Kept; type Drop_Alias = Drop_Type;
        mod far { impl Drop for super::Alias { fn drop(&mut self) {} } impl Drop for super::Drop_Alias { fn drop(&mut self) {} } }
        impl std::ops::Mul<Kept> for f64 { type Output = (); fn mul(self, _: Kept) {} }
        impl From<Drop_Type> for Kept { fn from(_: Drop_Type) -> Self { Kept } }",
    );
}

#[test]
fn code_for_other_target_is_live() {
    let text = assert_pruned(
        "fn main() { pick(); }",
        "#[cfg(windows)] pub fn pick() { on_windows() } #[cfg(not(windows))] pub fn pick() {} fn on_windows() {}",
    );
    assert!(text.contains("fn on_windows"), "{text}");
}

#[test]
fn entry_points_are_live_without_references() {
    let library = "#[used] static USED: u8 = 1; #[no_mangle] pub fn exported() {} #[export_name = \"other\"] fn renamed() {}
        #[cfg_attr(all(), link_section = \"mine,mine\")] static PLACED: u8 = 2;
        #[cfg_attr(not(miri), global_allocator)] static HEAP: std::alloc::System = std::alloc::System;
        /// It is not used.
        static DROP_IT: u8 = 1;";
    let text = assert_pruned("fn main() { vec![1]; }", library);
    assert!(text.contains("PLACED"), "{text}");
    // The IR comparison would have detected the removal of any of the others.
    let original = compile_to_ir(&text).unwrap();
    for attribute in [
        "#[used]",
        "#[no_mangle]",
        "#[export_name = \"other\"]",
        "#[cfg_attr(not(miri), global_allocator)]",
    ] {
        let without_attribute = compile_to_ir(&text.replace(attribute, "")).unwrap();
        assert!(original.find_difference(&without_attribute).is_some(), "{attribute}");
    }
}

#[test]
fn keep_impls_retains_impl_that_reachability_misses() {
    let drop_impl = "impl Drop for Guard { fn drop(&mut self) {} }";
    let prelude = "pub struct Guard; pub trait Any { fn name(&self) { 1; } }
        impl Any for &Guard { fn name(&self) { print!(\"\") } }";
    let in_function = format!("fn never() {{ {drop_impl} }}");
    let in_macro = format!("macro_rules! define {{ () => {{ {drop_impl} }} }} struct Other; impl Other {{ fn never() {{ define!(); }} }}");
    let for_projection =
        "struct Key; trait Has { type Out; } impl Has for Key { type Out = Guard; }
        pub trait Exact { fn name(&self) {} } impl Exact for <Key as Has>::Out {}";
    for library in [&in_function, &in_macro, for_projection] {
        let linked = link_program(
            "fn main() { let guard = Guard; (&guard).name() }",
            &format!("{prelude} {library}"),
        );
        let original = compile_to_ir(&linked.source.text).unwrap();
        let errors = [PruneLevel::Reachable, PruneLevel::KeepImpls].map(|level| {
            find_pruning_error(&original, &PrunedSource::new(&linked, level).unwrap())
        });
        assert!(matches!(errors, [Some(_), None]), "{library}: {errors:?}");
    }
}

#[test]
fn attribution_comments_of_live_modules_are_printed() {
    let documentation = "//! A manual.\n".repeat(9)
        + "//! [link]: https://example.com/link\n//! Verified: https://example.com/1\n";
    let library = format!(
        "pub mod a {{\n// Author: Ann\n// of Oz\n\n// Union by size.\npub fn f() {{}}\n}}
        pub mod b {{\n#![allow(unused)]\n/*\n * MIT License\n\n   Its terms.\n */\n/// Does it.\npub fn f() {{}}\n}}
        pub mod c {{\n{documentation}pub fn f() {{}}\n}}\npub mod d {{\n// Author: Gone\npub fn f() {{}}\n}}"
    );
    let linked = link_program("fn main() { a::f(); b::f(); c::f() }", &library);
    let pruned = PrunedSource::new(&linked, PruneLevel::Reachable).unwrap();
    for layout in [Layout::Spaces, Layout::Tabs, Layout::Minified] {
        let text = pruned.print_source(layout).text;
        let comments: Vec<&str> =
            text.lines().filter_map(|line| line.trim().strip_prefix("//")).collect();
        assert_eq!(
            comments,
            [" lib", " Author: Ann", " MIT License", " Verified: https://example.com/1"]
        );
        assert_eq!(compile_to_ir(&text).err(), None, "{text}");
    }
}

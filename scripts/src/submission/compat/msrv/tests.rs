//! Tests of the MSRV check. Each example is the body of `main`, in edition 2024.
//!
//! Invariant: every example builds with the default compiler. The ignored tests compare the tables
//! with real compilers, whose paths `.ci/run` exports.

use super::*;
use crate::toolchain::WarningPolicy;
use crate::workspace::Workspace;
use std::path::Path;

const JUDGE_MINOR: u32 = 89;

/// The minor version that each example needs.
const SYNTAX_EXAMPLES: &[(u32, &str)] = &[
    (97, "use std::io::self;"),
    (95, "match 1 { x if let Some(y) = Some(x) => y, _ => 0 };"),
    (95, "match 1 { x if x > 0 && let Some(y) = Some(x) => y, _ => 0 };"),
    (89, "let a: [u8; _] = [1];"),
    (88, "if true && let Some(b) = Some(1) { match b { _ => {} } }"),
    (85, "let f = async || 1;"),
    (83, "const fn f(a: &mut u8) {}"),
    (82, "let mut a = 1; &raw mut a;"),
    (82, "fn f() -> impl Copy + use<> {}"),
    (82, "#[unsafe(no_mangle)] fn f() {}"),
    (82, "unsafe extern \"C\" { fn f(); }"),
    (81, "#[expect(unused)] let a = 1;"),
    (80, "match 1 { -9..-1 => 0, _ => 1 };"),
    (80, "matches!(1, 0..5);"),
    (80, "match 1 { 10..i64::MAX | 0 if true => 0, _ => 1 };"),
    (80, "size_of::<u8>();"),
    (79, "[const { Vec::<u8>::new() }; 9];"),
    (79, "fn f(a: impl Iterator<Item: Copy>) {}"),
    (77, "c\"text\";"),
];

const LIBRARY_EXAMPLES: &[(u32, &str)] = &[
    (90, "const A: f64 = 1.5_f64.floor();"),
    (91, "use std::{iter::repeat, array::{from_fn, repeat as r}};"),
    (91, "use std::num::Saturating; let _: Saturating<u8> = [Saturating(1_u8)].iter().sum();"),
    (94, "let _: usize = 'a'.try_into().unwrap();"),
    (95, "[1_u8].map(|n| bool::try_from(n));"),
    (95, "cfg_select! { _ => {} }"),
    (95, "use std::range::*;"),
    (96, "use std::*; debug_assert_matches!(1, 1);"),
    (96, "for i in (::core::range::Range { start: 1, end: 2 }) {}"),
    (97, "#![forbid(clippy::unwrap_used)] Some(1_u32).unwrap().bit_width();"),
    (97, "#![allow(clippy::incompatible_msrv)] 1_u32.bit_width();"),
    (97, "#[clippy::msrv = \"1.100\"] fn f() { 1_u32.bit_width(); }"),
    (97, "#[cfg(not(clippy))] 1_u32.bit_width();"),
    (99, "for x in Box::new([1, 2]) {}"),
    (100, "let r: Result<i32, !> = Ok(1);"),
    (100, "fn f(_: impl Fn() -> !) {}"),
];

/// Resembles the examples above, but builds with rustc 1.89.
const PORTABLE_EXAMPLE: &str = "
    macro_rules! assert_matches { ($a:expr, $b:pat) => { assert!(matches!($a, $b)) } }
    assert_matches!(1, 1);
    fn diverge() -> ! { loop {} }
    let _: fn() -> ! = diverge;
    macro_rules! apply { ($operator:tt, $a:expr) => { $operator $a } }
    apply!(!, 1 != 2);
    #[cfg(any())] use std::{range, cfg_select};
    #[cfg(any())] type Never = !;
    mod range { pub struct Range; }
    use std::{io::{self}, iter::repeat, ops::{Range, RangeFull, RangeInclusive}};
    let _: (Range<u8>, RangeInclusive<u8>, RangeFull, _) = (0..1, 0..=1, .., range::Range);
    let _: Result<i32, std::convert::Infallible> = Ok(std::i32::MAX);
    Box::new([1, 2]).into_iter();
    (usize::try_from(1_i64), u32::try_from('a'), bool::try_from(true));";

fn format_program(body: &str) -> MappedSource {
    MappedSource::from_file_text(format!("fn main() {{ {body} }}\n"), "a.rs")
}

fn with_options<T>(action: impl FnOnce(&RustcOptions) -> T) -> T {
    let directory = tempfile::tempdir().unwrap();
    let workspace = &Workspace::open(directory.path().to_owned()).unwrap();
    let (flags, externs) = (vec!["-O"], Vec::new());
    action(&RustcOptions {
        edition: "2024",
        flags,
        warnings: WarningPolicy::Hide,
        externs,
        workspace,
    })
}

fn run_check(rustc: &Rustc, body: &str) -> MsrvReport {
    let source = &format_program(body);
    let tokens = &Tokens::new(&source.text, "a.rs").unwrap();
    with_options(|options| {
        MsrvCheck { source, tokens, rustc, options, judge_minor: JUDGE_MINOR }.run().unwrap()
    })
}

fn find_syntax_versions(code: &str) -> Vec<u32> {
    let tokens = Tokens::new(code, "").unwrap();
    syntax::find_feature_uses(&tokens).filter_map(|found| found.since_minor).collect()
}

#[test]
fn newer_syntax_is_reported_with_its_version() {
    for &(minor, code) in SYNTAX_EXAMPLES {
        assert_eq!(find_syntax_versions(code), [minor], "{code}");
    }
}

#[test]
fn similar_older_syntax_is_not_reported() {
    let code = "match a { 0..=9 => if let S { b } = c { 0..9 }, 10.. => &raw, _ => 'c' }
        thread_local!(static A: u8 = const { 0 }); unsafe extern \"C\" fn f() {} a.expect(\"\");
        rep!(i in 0..n => {}); matches!(a[0..n], [_, ..] if b == 0..9); use std::mem::size_of; size_of::<u8>();";
    assert_eq!(find_syntax_versions(code), [0; 0]);
}

#[test]
fn newer_library_features_are_reported_with_their_versions() {
    let rustc = Rustc::find_default().unwrap();
    for &(minor, body) in LIBRARY_EXAMPLES {
        let report = run_check(&rustc, body);
        assert_eq!(report.violation.and_then(|found| found.since_minor), Some(minor), "{body}");
    }
}

#[test]
fn portable_code_is_accepted() {
    let report = run_check(&Rustc::find_default().unwrap(), PORTABLE_EXAMPLE);
    assert_eq!(report.violation.map(|found| found.description), None);
    assert!(!report.omitted_checks.concat().contains("clippy"));
}

#[test]
fn compiler_newer_than_the_tables_is_reported() {
    let mut rustc = Rustc::find_default().unwrap();
    rustc.version = format!("1.{}.0", NEWEST_KNOWN_MINOR + 1);
    let expected = format!("for language features after 1.{NEWEST_KNOWN_MINOR}");
    assert_eq!(run_check(&rustc, "").omitted_checks, [expected]);
}

#[test]
fn version_parsing_does_not_depend_on_clippy_wording() {
    assert_eq!(clippy::parse_since_minor("added in 1.100, but MSRV is `1.89.0`", 89), Some(100));
    assert_eq!(clippy::parse_since_minor("too new for `1.89.0`", 89), None);
}

#[test]
#[ignore = "fails with each new Rust release, so only CI runs it"]
fn tables_cover_the_default_compiler() {
    let version = Rustc::find_default().unwrap().version;
    assert!(
        parse_minor_version(&version).unwrap() <= NEWEST_KNOWN_MINOR,
        "rustc {version} is newer than NEWEST_KNOWN_MINOR; update the tables as docs/workspace.md describes"
    );
}

#[test]
#[ignore = "needs rustc 1.89"]
fn tables_agree_with_the_judge_compiler() {
    let path = std::env::var("JUDGE_RUSTC").expect("set JUDGE_RUSTC, as .ci/run does");
    let judge_rustc = Rustc::from_path(Path::new(&path)).unwrap();
    assert_eq!(parse_minor_version(&judge_rustc.version), Some(JUDGE_MINOR));
    let default_rustc = Rustc::find_default().unwrap();
    let imports = items::PATHS.iter().chain(items::MACROS);
    let imports = imports.map(|&(minor, path)| (minor, format!("use std::{path};")));
    let examples = SYNTAX_EXAMPLES.iter().chain(LIBRARY_EXAMPLES).chain(&[(0, PORTABLE_EXAMPLE)]);
    with_options(|options| {
        for (minor, body) in examples.map(|&(minor, body)| (minor, body.to_owned())).chain(imports)
        {
            let source = format_program(&body);
            default_rustc.type_check(&source, options).expect(&body);
            let is_accepted = judge_rustc.type_check(&source, options).is_ok();
            assert_eq!(is_accepted, minor <= JUDGE_MINOR, "{body}");
        }
    });
}

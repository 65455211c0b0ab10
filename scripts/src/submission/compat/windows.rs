//! Finds code that requires Unix, without a compiler for Windows.
//!
//! Each Unix-only path segment, and each `unix` in a `cfg`, is replaced with an undefined name of the
//! same length. The compiler's errors then identify the ones that matter, since a macro or another
//! `cfg` may exclude some from the build.

use crate::syntax::{Cursor, MappedSource, Tokens};
use crate::toolchain::{Rustc, RustcOptions};
use anyhow::Result;
use std::ops::Range;

/// Code that does not work on Windows.
pub struct UnixDependency {
    /// The byte offset in the bundle.
    pub offset: usize,
    /// A clause that completes "the judge runs Windows, …".
    pub explanation: &'static str,
}

/// Returns the first compiled code in `source` that requires Unix: a path such as `std::os::unix`
/// or `"/dev/stdin"`, or else a use of an item under `#[cfg(unix)]`. It replaces each candidate
/// with an undefined name, and reads the errors of `rustc`.
pub fn find_unix_dependency(
    source: &MappedSource,
    tokens: &Tokens,
    rustc: &Rustc,
    options: &RustcOptions,
) -> Result<Option<UnixDependency>> {
    let paths = find_unguarded_unix_paths(tokens);
    let predicates = find_unix_predicates(tokens);
    if paths.is_empty() && predicates.is_empty() {
        return Ok(None);
    }
    let replacements = paths
        .iter()
        .chain(&predicates)
        .map(|token| (token.byte_range(), "z".repeat(token.text().len())));
    let modified_source = source.with_replacements(replacements.collect());
    let error_ranges = rustc.find_error_ranges(&modified_source, options)?;
    for path in paths {
        let offset = path.byte_range().start;
        if error_ranges.iter().any(|range| range.contains(&offset)) {
            let explanation = if path.is_ident() {
                "which has no `std::os::unix`; use portable calls"
            } else {
                "which has no such file; use `stdin()` and `stdout()`"
            };
            return Ok(Some(UnixDependency { offset, explanation }));
        }
    }
    Ok(error_ranges.first().map(|range| UnixDependency {
        offset: range.start,
        explanation: "where this needs something that is under `#[cfg(unix)]`",
    }))
}

/// Returns each `unix` inside a `cfg`. Returns none if there is also Windows-specific code, which
/// cannot be compiled locally to replace the disabled code.
fn find_unix_predicates<'a>(tokens: &'a Tokens<'a>) -> Vec<Cursor<'a>> {
    let is_in_cfg =
        |token: &Cursor| token.enclosing_groups().any(|open| open.previous().text() == "cfg");
    let has_windows_code = tokens
        .iter()
        .filter(|token| matches!(token.text(), "windows" | "\"windows\""))
        .any(|token| is_in_cfg(&token) || token.parent_segment() == "os");
    if has_windows_code {
        return Vec::new();
    }
    tokens.find_sequence(&["unix"]).filter(is_in_cfg).collect()
}

/// Returns each Unix-only module name or device path that no platform `cfg` attribute covers.
fn find_unguarded_unix_paths<'a>(tokens: &'a Tokens<'a>) -> Vec<Cursor<'a>> {
    let guarded_ranges: Vec<Range<usize>> = tokens
        .find_sequence(&["cfg", "("])
        .filter_map(|keyword| find_platform_guarded_range(tokens, keyword))
        .collect();
    let is_unix_only = |token: &Cursor| match token.text() {
        "unix" | "linux" | "fd" => token.parent_segment() == "os",
        text => matches!(text, "\"/dev/stdin\"" | "\"/dev/stdout\""),
    };
    tokens
        .iter()
        .filter(is_unix_only)
        .filter(|token| !guarded_ranges.iter().any(|range| range.contains(&token.index())))
        .collect()
}

/// If the `cfg` at `keyword` is an attribute that tests the platform, returns the indices of the
/// tokens that it applies to.
fn find_platform_guarded_range(tokens: &Tokens, keyword: Cursor) -> Option<Range<usize>> {
    let bracket = keyword.previous();
    let tests_platform = tokens
        .iter_range(keyword.next().group_contents())
        .any(|token| matches!(token.text(), "unix" | "windows" | "target_os" | "target_family"));
    if bracket.text() != "[" || !tests_platform {
        return None;
    }
    let is_inner_attribute = bracket.previous().text() == "!";
    if is_inner_attribute {
        return Some(bracket.enclosing_group().map_or(0..usize::MAX, Cursor::group_contents));
    }
    Some(keyword.index()..bracket.next_sibling().skip_statement().index())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_unguarded_paths(code: &str) -> Vec<String> {
        let tokens = Tokens::new(code, "").unwrap();
        find_unguarded_unix_paths(&tokens).iter().map(|token| token.text().to_owned()).collect()
    }

    #[test]
    fn unguarded_unix_path_is_found() {
        for (code, expected) in [
            ("use std::os::unix::io::FromRawFd;", "unix"),
            ("use std::{io, os::{raw, fd::AsRawFd}};", "fd"),
            ("#[cfg(unix)] fn f() {} fn g() { std::os::unix::h() }", "unix"),
            ("read_to_string(\"/dev/stdin\")", "\"/dev/stdin\""),
        ] {
            assert_eq!(list_unguarded_paths(code), [expected], "{code}");
        }
    }

    #[test]
    fn unix_path_under_a_platform_cfg_is_ignored() {
        for code in [
            "#[cfg(unix)] use std::{os::unix}; use std::os::raw;",
            "fn f() { #[cfg(not(windows))] { std::os::unix::h() } }",
            "mod m { #![cfg(target_os = \"linux\")] use a; use std::os::linux; }",
        ] {
            assert!(list_unguarded_paths(code).is_empty(), "{code}");
        }
    }
}

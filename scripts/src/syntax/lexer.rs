//! Lexes and parses a source file, and reports syntax errors as `file:line:column: …`.
//!
//! The byte range of every span in a result is a range of the input text, even after a shebang.

use crate::util::error::fail;
use anyhow::Result;
use proc_macro2::{Span, TokenStream};

/// Parses `text` into a syntax tree. A syntax error is reported as a location in `file_name`.
pub fn parse_file(text: &str, file_name: &str) -> Result<syn::File> {
    syn::parse2(lex_source(text, file_name)?)
        .or_else(|error| report_syntax_error(file_name, error.span(), &error.to_string()))
}

/// Lexes `text`, ignoring a shebang. A lexical error is reported as an unmatched bracket or quote
/// at a location in `file_name`.
pub fn lex_source(text: &str, file_name: &str) -> Result<TokenStream> {
    // Replacing the shebang with spaces preserves all byte offsets.
    let without_shebang =
        get_shebang_length(text).map(|length| " ".repeat(length) + &text[length..]);
    without_shebang.as_deref().unwrap_or(text).parse::<TokenStream>().or_else(|error| {
        report_syntax_error(
            file_name,
            error.span(),
            "an unmatched bracket or quote, here or earlier",
        )
    })
}

/// Returns the length in bytes of the shebang line that starts `text`, without its newline, if
/// there is one.
pub fn get_shebang_length(text: &str) -> Option<usize> {
    let is_inner_attribute = text.strip_prefix("#!")?.trim_start().starts_with('[');
    if is_inner_attribute {
        return None;
    }
    Some(text.find('\n').unwrap_or(text.len()))
}

/// Returns an error that names `cause` and the start of `span` in `file_name`.
fn report_syntax_error<T>(file_name: &str, span: Span, cause: &str) -> Result<T> {
    let start = span.start();
    fail!("{file_name}:{}:{}: syntax error: {cause}", start.line, start.column + 1)
}

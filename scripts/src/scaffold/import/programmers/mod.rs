//! Parses an example table copied from a Programmers problem page.
//!
//! For `fn solution(cost: i64, all: Vec<i64>) -> i64`, this table gives one example, with the input
//! `12000, [1, 2]` and the answer `3`:
//!
//! ```text
//! cost      all      result
//! 12,000    [1,2]    3
//! ```
//!
//! Cells are separated by tabs, or by the spaces to which a terminal converts them. Headings may be
//! Korean, the first column may hold labels, and the last may hold notes. Numbers outside arrays may
//! have thousands separators, strings may be unquoted, and arrays may wrap over lines.
//!
//! `cells` lists the candidate splits of a line, and `header` maps columns to parameters. `rows`
//! selects the first split whose cells parse as the signature's types in `values`. `transposed`
//! handles a table with a row for each parameter. An ambiguous table is an error, never a guess.

mod cells;
mod example;
mod header;
mod rows;
#[cfg(test)]
mod tests;
mod transposed;
mod values;

use crate::workspace::config::signature::{Signature, Type};
use crate::workspace::test_cases::normalize;
use anyhow::{bail, ensure, Result};
use cells::Line;
use example::Example;
use serde_json::Value;
use transposed::TransposedTable;

/// Parses the table in `text` as examples of `signature`. Any lines before its header are skipped.
/// It accepts a row per example, or a transposed table. Fails if there is no header or no example,
/// or if the table is ambiguous.
pub fn parse_table(text: &str, signature: &Signature) -> Result<Vec<Example>> {
    // The page uses no-break spaces for ordinary ones, even inside strings.
    let text = text
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ")
        .replace(['\u{feff}', '\x1a'], "");
    let lines: Vec<Line> = (1..)
        .zip(text.lines())
        .map(|(number, text)| Line { number, text })
        .filter(|line| !is_blank_row(line.text))
        .collect();
    let header = header::find_header(&lines, signature);
    let examples = match (header, TransposedTable::from_lines(&lines, signature)) {
        (Some(header), transposed) if header.has_answer_heading || transposed.is_none() => {
            rows::parse_rows(&lines, &header, signature)?
        }
        (_, Some(table)) => {
            table.reject_second_table(&lines)?;
            table.parse_examples(signature)?
        }
        _ => bail!(
            "no header row: copy the entire table, from the row of parameter names that ends in `result` or `return`"
        ),
    };
    ensure!(!examples.is_empty(), "the table has a header but no rows");
    Ok(examples)
}

/// Whether `line` has only separators. In a line with tabs, a comma is a value.
fn is_blank_row(line: &str) -> bool {
    let has_tabs = line.contains('\t');
    line.chars().all(|character| character.is_whitespace() || (character == ',' && !has_tabs))
}

/// Returns a canonical form of a sample's `text`, which is equal for the same JSON values in any spacing.
pub fn canonicalize_values(text: &[u8]) -> Vec<u8> {
    match parse_json_values(text) {
        Some(values) => Value::Array(values).to_string().into_bytes(),
        None => normalize::canonicalize_text(text),
    }
}

/// Parses `text` as JSON values separated by commas or whitespace.
fn parse_json_values(text: &[u8]) -> Option<Vec<Value>> {
    let line = std::str::from_utf8(text).ok()?.replace(['\t', '\n'], " ");
    let cells = cells::list_candidate_splits(&line).pop()?;
    cells.into_iter().map(|cell| cell.parse().ok()).collect()
}

/// Converts an answer copied from the page to the form that the program prints.
///
/// Returns `None` if `text` is not a value of the return type of `signature`, or is an unquoted
/// string, which needs no conversion.
pub fn convert_answer(text: &str, signature: &Signature) -> Option<String> {
    let cell = text.trim();
    if matches!(signature.return_type, Type::String) && !cells::is_quoted(cell) {
        return None;
    }
    Some(values::format_answer(cell, &signature.return_type).ok()? + "\n")
}

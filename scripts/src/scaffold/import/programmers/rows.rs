//! Parses the usual layout of a table: a header, followed by one row for each example.

use super::cells::{self, Line};
use super::example::Example;
use super::header::{self, ColumnLayout, Header};
use super::values;
use crate::util::text::format_count;
use crate::workspace::config::signature::{Signature, Type};
use anyhow::{anyhow, ensure, Context, Result};

/// A quote or bracket that is still open after this many lines is an error, not a wrapped cell.
const MAX_WRAPPED_LINES: usize = 200;

/// Parses the rows under one header.
struct RowParser<'a> {
    /// The header's text, which shows how cells are separated.
    header_text: &'a str,
    layout: ColumnLayout,
    signature: &'a Signature,
}

/// Parses the `lines` from `header` to the next section title as examples of `signature`. It skips
/// repeated headers and horizontal rules, and joins a row that wraps over several lines. Fails if
/// the header could itself be an example.
pub fn parse_rows(lines: &[Line], header: &Header, signature: &Signature) -> Result<Vec<Example>> {
    let header_line = lines[header.line_index];
    let rest = &lines[header.line_index + 1..];
    let body_length = rest.iter().position(|line| header::is_section_title(line.text));
    let mut body = &rest[..body_length.unwrap_or(rest.len())];

    let first_cell = body.first().and_then(|line| line.text.split_whitespace().next());
    let layout =
        ColumnLayout::from_headings(&header.headings, first_cell.unwrap_or_default(), signature)
            .with_context(|| format!("line {}", header_line.number))?;
    let could_be_example = !header.has_answer_heading
        && !header.headings.iter().any(|heading| header::is_parameter_heading(heading, signature))
        && Example::from_cells(&header.headings, &layout, signature, header_line.number).is_ok()
        && !body.iter().any(|line| line.text.contains('"'));
    ensure!(
        !could_be_example,
        "line {} is ambiguous: it could be the header or an example; name the last column `result`",
        header_line.number
    );

    let parser = RowParser { header_text: header_line.text, layout, signature };
    let mut examples = Vec::new();
    while let Some(line) = body.first() {
        if line.text == header_line.text || is_horizontal_rule(line.text) {
            body = &body[1..];
            continue;
        }
        let mut example = parser.parse_row(line.text, line.number);
        let mut line_count = 1;
        // A cell with an open quote or bracket continues on the next line.
        if example.is_err()
            && let Some(wrapped_count @ 2..) = count_lines_until_balanced(body)
        {
            line_count = wrapped_count;
            example = parser.parse_row(&join_lines(&body[..line_count]), line.number);
        }
        examples.push(example.with_context(|| format!("line {}", line.number))?);
        body = &body[line_count..];
    }
    Ok(examples)
}

/// Whether `line` is a separator such as Markdown's `---|---`.
fn is_horizontal_rule(line: &str) -> bool {
    line.contains("---")
        && line.chars().all(|character| character.is_whitespace() || "-|:".contains(character))
}

/// Returns the length of the shortest prefix of `lines` in which all quotes and brackets are closed.
fn count_lines_until_balanced(lines: &[Line]) -> Option<usize> {
    let max_count = lines.len().min(MAX_WRAPPED_LINES);
    (1..=max_count).find(|&count| cells::is_balanced(&join_lines(&lines[..count])))
}

/// Joins the text of `lines` with newlines.
fn join_lines(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

impl RowParser<'_> {
    /// Parses `row` with the first split that fits the layout and the types, or returns the first error.
    fn parse_row(&self, row: &str, line_number: usize) -> Result<Example> {
        let splits = self.list_plausible_splits(row);
        let finest_split =
            splits.last().context("expected a JSON-like value, found an open quote or bracket")?;
        let mut first_error = None;
        for cells in splits.iter().filter(|cells| self.accepts_cell_count(cells.len())) {
            match self.parse_cells(cells, row.contains('\t'), line_number) {
                Ok(example) => return Ok(example),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let expected = format_count(self.layout.column_count, "value");
        Err(first_error
            .unwrap_or_else(|| anyhow!("expected {expected}, found {}", finest_split.len())))
    }

    /// Returns the candidate splits of `row`, without those that the table's separators rule out.
    fn list_plausible_splits<'a>(&self, row: &'a str) -> Vec<Vec<&'a str>> {
        let mut splits = cells::list_candidate_splits(row);
        let has_thousands_separator =
            |cell: &&str| cell.contains(',') && values::parse_number(cell).is_some();
        if row.contains('\t') {
            // Between tabs, a space is part of the value, so it must not complete a short row.
            let tab_cells = &splits[0];
            if tab_cells.len() <= self.layout.column_count && !tab_cells.contains(&"") {
                splits.truncate(1);
            }
        } else if self.header_text.contains(',') {
            // Only the last split uses commas.
            splits = Vec::from_iter(splits.pop());
        } else if splits.get(1).is_some_and(|cells| cells.iter().any(has_thousands_separator)) {
            splits.truncate(2);
        }
        splits
    }

    /// Whether a row may have `cell_count` cells. A note after the answer may be missing or contain spaces.
    fn accepts_cell_count(&self, cell_count: usize) -> bool {
        let ColumnLayout { answer_column, column_count, .. } = self.layout;
        let has_note_column = column_count > answer_column + 1;
        cell_count == column_count || (has_note_column && cell_count > answer_column)
    }

    /// Parses one split of a row, and fails if the end of an unquoted string in `cells` is ambiguous.
    fn parse_cells(&self, cells: &[&str], has_tabs: bool, line_number: usize) -> Result<Example> {
        let parameter_types = self.signature.parameters.iter().map(|(_, value_type)| value_type);
        let types = parameter_types.chain([&self.signature.return_type]);
        let columns = self.layout.argument_columns.iter().chain([&self.layout.answer_column]);
        let has_unquoted_string = types.zip(columns).any(|(value_type, &column)| {
            matches!(value_type, Type::String) && !cells::is_quoted(cells[column])
        });
        let has_clear_boundaries = has_tabs
            || (!self.header_text.contains('\t') && cells.len() <= self.layout.column_count);
        ensure!(
            !has_unquoted_string || has_clear_boundaries,
            "it is ambiguous where a string with no quotes ends, or this line belongs to the one before; add quotes, or join them"
        );
        Example::from_cells(cells, &self.layout, self.signature, line_number)
    }
}

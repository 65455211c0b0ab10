//! Parses a transposed table, which has a row for each parameter and a column for each example.

use super::cells::{list_candidate_splits, Line};
use super::example::Example;
use super::header::{self, ColumnLayout};
use crate::util::text::format_count;
use crate::workspace::config::signature::Signature;
use anyhow::{bail, Context, Result};

/// A row whose first cell is its heading.
struct Row<'a> {
    line_number: usize,
    cells: Vec<&'a str>,
}

/// The row of each parameter in the signature's order, followed by the row of answers.
pub struct TransposedTable<'a> {
    rows: Vec<Row<'a>>,
}

impl<'a> TransposedTable<'a> {
    /// Finds the rows for `signature` among `lines`, without any column of notes. Returns `None` if one is missing.
    pub fn from_lines(lines: &[Line<'a>], signature: &Signature) -> Option<Self> {
        let mut all_rows = Vec::new();
        for line in lines {
            let mut splits = list_candidate_splits(line.text).into_iter();
            if let Some(cells) = splits.find(|cells| cells.len() > 1) {
                all_rows.push(Row { line_number: line.number, cells });
            }
        }
        let mut indices: Vec<usize> = signature
            .parameter_names()
            .map(|name| all_rows.iter().position(|row| header::matches_name(row.cells[0], name)))
            .collect::<Option<_>>()?;
        let header_row = all_rows[..*indices.iter().min()?].last();
        let answer_index = (indices.iter().max()? + 1..all_rows.len())
            .find(|&index| header::is_answer_heading(all_rows[index].cells[0]))?;
        indices.push(answer_index);

        let is_note_column = |column: usize| {
            let heading = header_row.and_then(|row| row.cells.get(column));
            column > 0 && heading.is_some_and(|heading| header::is_note_heading(heading))
        };
        let mut rows = Vec::new();
        for row in indices.into_iter().map(|index| &all_rows[index]) {
            let columns = (0..row.cells.len()).filter(|&column| !is_note_column(column));
            let cells = columns.map(|column| row.cells[column]).collect();
            rows.push(Row { line_number: row.line_number, cells });
        }
        Some(Self { rows })
    }

    /// Fails if a later one of `lines` repeats the first row's heading, which starts a second table.
    pub fn reject_second_table(&self, lines: &[Line]) -> Result<()> {
        let first_row = &self.rows[0];
        for line in lines.iter().filter(|line| line.number > first_row.line_number) {
            let splits = list_candidate_splits(line.text);
            if splits.iter().any(|cells| cells.first() == first_row.cells.first()) {
                bail!("line {}: a second table starts here; import one at a time", line.number);
            }
        }
        Ok(())
    }

    /// Parses each column after the headings as an example of `signature`.
    pub fn parse_examples(&self, signature: &Signature) -> Result<Vec<Example>> {
        let first_line = self.rows[0].line_number;
        let example_count = self.rows[0].cells.len() - 1;
        if let Some(row) = self.rows.iter().find(|row| row.cells.len() - 1 != example_count) {
            bail!(
                "line {}: expected {}, as in line {first_line}, found {}",
                row.line_number,
                format_count(example_count, "value"),
                row.cells.len() - 1
            );
        }
        let parameter_count = signature.parameters.len();
        let layout = ColumnLayout {
            argument_columns: (0..parameter_count).collect(),
            answer_column: parameter_count,
            column_count: parameter_count + 1,
        };
        let parse_column = |column: usize| {
            let cells: Vec<&str> = self.rows.iter().map(|row| row.cells[column]).collect();
            Example::from_cells(&cells, &layout, signature, first_line)
                .with_context(|| format!("line {first_line}, example {column}"))
        };
        (1..=example_count).map(parse_column).collect()
    }
}

//! Converts the cells of one example to the input and answer of a sample.

use super::header::ColumnLayout;
use super::values;
use crate::workspace::config::signature::Signature;
use anyhow::{Context, Result};

/// One call of `solution`, in the forms that the program reads and prints.
pub struct Example {
    /// The table's line on which the example starts.
    pub line_number: usize,
    pub input: String,
    pub answer: String,
}

impl Example {
    /// Parses `cells`, arranged as in `layout`, as the arguments and the result of `signature`.
    pub(super) fn from_cells(
        cells: &[&str],
        layout: &ColumnLayout,
        signature: &Signature,
        line_number: usize,
    ) -> Result<Self> {
        let mut arguments = Vec::new();
        for ((name, value_type), &column) in
            signature.parameters.iter().zip(&layout.argument_columns)
        {
            arguments
                .push(values::format_argument(cells[column], value_type).context(name.clone())?);
        }
        let answer = values::format_answer(cells[layout.answer_column], &signature.return_type)
            .context("the result")?;
        Ok(Self { line_number, input: arguments.join(", ") + "\n", answer: answer + "\n" })
    }
}

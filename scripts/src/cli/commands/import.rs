//! `judge import`: saves the examples in a Programmers table as samples of a function-style problem.

use crate::cli::reporter;
use crate::grading;
use crate::scaffold::import::programmers;
use crate::util::{files, TOOL};
use crate::workspace::config::signature::Signature;
use crate::workspace::test_cases::store::SampleStore;
use crate::workspace::Workspace;
use anstream::eprintln;
use anyhow::{Context, Result};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// Import a Programmers example table as samples, one for each row
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
    /// The table, with its header row [default: stdin]
    file: Option<PathBuf>,
}

impl Options {
    /// Parses the table in the selected file or stdin, and saves each example as a sample.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let (problem, file) =
            super::resolve_problem_and_file(workspace, &self.problem, &self.file)?;
        let signature = Signature::from_function_problem(&problem).with_context(|| {
            format!("cannot import a table (use `{TOOL} add` unless the problem is function-style)")
        })?;
        if file.is_none() && io::stdin().is_terminal() {
            eprintln!(
                "Paste the table with its header, then {} on a new line:",
                super::END_OF_INPUT_KEYS
            );
        }
        let source_name =
            file.as_ref().map_or("stdin".to_owned(), |file| file.display().to_string());
        let text = files::decode_text(files::read_file_or_stdin(file.as_deref())?, &source_name)?;
        // The entire table is parsed first, so that an invalid one saves nothing.
        let examples = programmers::parse_table(&text, &signature).context(source_name)?;
        let mut store = SampleStore::open(&problem, "official", programmers::canonicalize_values)?;
        let encode_answer = grading::select_answer_encoder(&problem);
        reporter::run_and_report_each(examples, |example| {
            let outcome = store.add_sample(
                example.input.as_bytes(),
                Some(&encode_answer(example.answer.as_bytes())),
            )?;
            super::report_added_test(outcome)
                .with_context(|| format!("line {}", example.line_number))
        })
    }
}

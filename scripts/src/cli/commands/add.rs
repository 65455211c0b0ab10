//! `judge add`: saves one sample or input for a problem, or creates a tool from its template.

use crate::grading;
use crate::scaffold::import::programmers;
use crate::scaffold::tools::{self, CreatedTool};
use crate::util::files;
use crate::workspace::test_cases::normalize;
use crate::workspace::test_cases::store::{self, SampleStore};
use crate::workspace::tools::ToolRole;
use crate::workspace::{Problem, ProblemStyle, Workspace};
use anstream::{eprintln, println};
use anyhow::{ensure, Result};
use std::io::{self, IsTerminal};

/// Add one sample from stdin or from options, or create a tool from a template
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
    /// The input [default: read from stdin]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// The expected output [default: read from stdin]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Save only an input, in inputs/, to test for crashes and exceeded limits
    #[arg(long, conflicts_with_all = ["answer", "tool"])]
    no_answer: bool,
    #[command(flatten)]
    tool: ToolFlags,
}

#[derive(clap::Args)]
#[group(id = "tool", multiple = false, conflicts_with_all = ["input", "answer"])]
struct ToolFlags {
    /// Create a checker from a Rust template
    #[arg(long)]
    checker: bool,
    /// Create an interactor from a Rust template
    #[arg(long)]
    interactor: bool,
    /// Create a generator from a Rust template
    #[arg(long)]
    generator: bool,
    /// Create a validator of generated inputs from a Rust template
    #[arg(long)]
    validator: bool,
}

impl ToolFlags {
    /// Creates the selected tool in `problem`, or returns `None` if no flag is set. Fails if its
    /// setting, or for a generator its file, exists already.
    fn create_selected_tool(&self, problem: &Problem) -> Result<Option<CreatedTool>> {
        let tool = if self.checker {
            tools::add_checker(problem)?
        } else if self.interactor {
            tools::add_interactor(problem)?
        } else if self.validator {
            tools::add_validator(problem)?
        } else if self.generator {
            let path = ToolRole::Generator.default_path();
            ensure!(
                !problem.directory.join(path).exists(),
                "{} already exists; edit that file",
                problem.display_path(path)
            );
            tools::add_generator(problem)?
        } else {
            return Ok(None);
        };
        Ok(Some(tool))
    }
}

impl Options {
    /// Adds the requested tool, input or sample to the selected problem, and prints its path.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let problem = Problem::load_selected(workspace, self.problem.as_ref())?;
        if let Some(CreatedTool { path, instruction }) = self.tool.create_selected_tool(&problem)? {
            println!("created {path}: {instruction}");
            return Ok(());
        }
        if self.no_answer {
            let input = read_option_or_stdin(self.input.as_deref(), "input")?;
            return super::report_added_test(store::add_input(
                &problem,
                "input",
                input.as_bytes(),
            )?);
        }
        self.add_sample(&problem)
    }

    /// Reads an input and an answer, and saves them as a sample. With an interactor, the answer is
    /// optional. Prints the sample's path. Fails if both would come from a stdin that is not a
    /// terminal, or if the input is stored with another answer.
    fn add_sample(&self, problem: &Problem) -> Result<()> {
        let has_answer = problem.settings.interactor.is_none() || self.answer.is_some();
        let reads_stdin_twice = has_answer && self.input.is_none() && self.answer.is_none();
        ensure!(
            !reads_stdin_twice || io::stdin().is_terminal(),
            "stdin can give the input or the answer, not both; pass --input or --answer"
        );
        let input = read_option_or_stdin(self.input.as_deref(), "input")?;
        let answer = if has_answer {
            Some(encode_answer(problem, read_option_or_stdin(self.answer.as_deref(), "answer")?))
        } else {
            None
        };
        let mut store = SampleStore::open(problem, "sample", normalize::canonicalize_text)?;
        super::report_added_test(store.add_sample(input.as_bytes(), answer.as_deref())?)
    }
}

/// Returns the bytes to store for `answer`. For a function-style `problem`, it is converted from the page's notation.
fn encode_answer(problem: &Problem, answer: String) -> Vec<u8> {
    if let ProblemStyle::Function(Some(signature)) = problem.detect_style()
        && let Some(output) = programmers::convert_answer(&answer, &signature)
    {
        return grading::select_answer_encoder(problem)(output.as_bytes());
    }
    answer.into_bytes()
}

/// Returns the `value` of the option `option_name`, or else reads stdin. The result ends with a
/// line break. It prompts on a terminal, and fails if stdin is empty.
fn read_option_or_stdin(value: Option<&str>, option_name: &str) -> Result<String> {
    let mut text = match value {
        Some(text) => text.to_owned(),
        None => {
            if io::stdin().is_terminal() {
                let keys = super::END_OF_INPUT_KEYS;
                eprintln!("Type or paste the {option_name}, then {keys} on a new line:");
            }
            let text = files::decode_text(files::read_file_or_stdin(None)?, "stdin")?;
            ensure!(
                !text.is_empty(),
                "the {option_name} is empty; if that is intended, pass --{option_name} ''"
            );
            text
        }
    };
    if !text.ends_with(['\n', '\r']) {
        text.push('\n');
    }
    Ok(text)
}

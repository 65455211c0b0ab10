//! Runs a problem's input validator, which reads an input on stdin and reports by its exit status.
//!
//! With testlib's convention, 0 means valid and any other status invalid. With Kattis's, 42 means
//! valid and 43 invalid. Any other termination is an error in the validator.

use super::normalized_file::NormalizedFile;
use super::tool_program::{build_tool_program, get_exit_code};
use crate::process::{Limits, Program};
use crate::util::files;
use crate::util::text::format_excerpt;
use crate::workspace::tools::ToolRole;
use crate::workspace::{CheckerConvention, Problem};
use anyhow::{bail, Result};
use std::fs;

/// The program that the `validator` setting names.
pub struct InputValidator {
    program: Program,
    convention: CheckerConvention,
    /// A digest of the command and of the files that it names.
    pub digest: String,
}

impl InputValidator {
    /// Builds the validator of `problem`. Returns `None` if the problem has none.
    pub fn from_problem(problem: &Problem) -> Result<Option<Self>> {
        let Some(command) = &problem.settings.validator else { return Ok(None) };
        let program = build_tool_program(problem, ToolRole::Validator, command)?;
        let mut file_contents = Vec::new();
        for argument in Program::parse(command)?.arguments {
            file_contents.extend(fs::read(problem.directory.join(argument)).unwrap_or_default());
        }
        let digest = files::compute_digest(&[command.as_bytes(), &file_contents]);
        Ok(Some(Self { program, convention: problem.settings.convention, digest }))
    }

    /// Runs the validator on `input`. Returns its rejection message, or `None` if `input` is valid.
    /// A termination that the convention does not define is an error.
    pub fn find_rejection(&self, input: &[u8]) -> Result<Option<String>> {
        use CheckerConvention::{Kattis, Testlib};
        let input_file = files::create_temp_file(input)?;
        let normalized_input = NormalizedFile::from_path(input_file.path())?;
        let run = self.program.run(normalized_input.path(), Limits::HELPER)?;
        let feedback = format_excerpt(&[&run.output[..], &run.stderr].concat());
        match (self.convention, get_exit_code(&run)) {
            (Testlib, Some(0)) | (Kattis, Some(42)) => Ok(None),
            // testlib's validators reject with status 3, and a failed assertion exits with 1 or 101.
            (Testlib, Some(_)) | (Kattis, Some(43)) => {
                Ok(Some(format!("the validator rejects it\n{feedback}").trim_end().to_owned()))
            }
            _ => {
                let cause = run.describe_failure().unwrap_or(
                    "exited with status 0, but Kattis's convention requires 42 or 43".to_owned(),
                );
                bail!("{}", format!("the validator failed: it {cause}\n{feedback}").trim_end())
            }
        }
    }
}

//! Detects from a problem's source whether it reads stdin or implements a function, and that function's signature.

use super::config::signature::{find_solution_function, Signature, Type};
use super::problem::Problem;
use crate::syntax::{self, Tokens};
use crate::util::files;
use anyhow::{ensure, Context, Result};
use syn::spanned::Spanned;

/// How a solution receives its input and returns its answer.
pub enum ProblemStyle {
    /// The program reads stdin and writes stdout.
    Stdin,
    /// `answer_calls` calls a function and prints its results. The signature is `None` if it is unsupported.
    Function(Option<Signature>),
}

impl ProblemStyle {
    /// Whether an answer may be an unquoted string, in which all whitespace is significant.
    pub fn has_exact_answers(&self) -> bool {
        matches!(self, Self::Function(None | Some(Signature { return_type: Type::String, .. })))
    }
}

impl Problem<'_> {
    /// Returns the function style if the binary's root file mentions `answer_calls`, else the stdin style.
    pub fn detect_style(&self) -> ProblemStyle {
        if let Ok(target) = self.find_binary_target()
            && let Ok(text) = files::read_source(target.src_path.as_std_path())
            && let Ok(tokens) = Tokens::new(&text, "")
            && tokens.find_sequence(&["answer_calls"]).next().is_some()
        {
            return ProblemStyle::Function(Signature::from_problem(self).ok());
        }
        ProblemStyle::Stdin
    }
}

impl Signature {
    /// Parses the signature of `solution` in the `src/solution.rs` of `problem`.
    pub fn from_problem(problem: &Problem) -> Result<Self> {
        let path = problem.get_solution_path();
        let file_name = files::display_path(&path);
        let file = syntax::parse_file(&files::read_source(&path)?, &file_name)?;
        let function = find_solution_function(&file.items)
            .with_context(|| format!("{file_name} has no `fn solution`"))?;
        Self::from_syntax(&function.sig)
            .with_context(|| format!("{file_name}:{}", function.sig.span().start().line))
    }

    /// Parses the signature of `solution` in a `problem` whose samples are function calls.
    ///
    /// A stdin problem's `solution` often takes slices, so references are accepted only in the function style.
    pub fn from_function_problem(problem: &Problem) -> Result<Self> {
        let signature = Self::from_problem(problem)?;
        ensure!(
            !signature.has_references()
                || matches!(problem.detect_style(), ProblemStyle::Function(_)),
            "{} parses stdin itself",
            problem.name
        );
        Ok(signature)
    }
}

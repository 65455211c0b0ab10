//! `judge constraints`: appends text to a problem's `constraints.txt`, and prints how it was parsed.
//!
//! The text is saved before it is parsed, so that the user can fix any error in the file.

use crate::constraints::{self, SamplingPlan, CONSTRAINTS_FILE};
use crate::scaffold::tools::has_custom_generator;
use crate::stress::generator::{GenerationParams, Generator};
use crate::stress::{counterexamples, InputChecks};
use crate::util::diagnostics::{emit_note, emit_warning};
use crate::util::{clipboard, files, TOOL};
use crate::workspace::tools::ToolRole;
use crate::workspace::{Problem, Workspace};
use anstream::{eprintln, print};
use anyhow::{bail, ensure, Context, Result};
use std::io::{self, IsTerminal, Read};

/// Append stdin to constraints.txt, print the parsed constraints, and validate the samples against them
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
    /// Read the text from the clipboard
    #[arg(long)]
    paste: bool,
}

impl Options {
    /// Saves the new constraints of the selected problem, and prints a summary of all of them. It
    /// also revalidates the saved counterexamples. Fails if there are no constraints, or if they
    /// cannot generate an input and there is no custom generator.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let problem = Problem::load_selected(workspace, self.problem.as_ref())?;
        append_constraints(&problem, &self.read_new_text()?)?;
        ensure!(
            problem.directory.join(CONSTRAINTS_FILE).exists(),
            "there are no constraints yet; paste them on stdin, or copy them and pass --paste"
        );
        counterexamples::revalidate_counterexamples(&problem)?;
        let checks = InputChecks::from_problem(&problem)?;
        if let Some(spec) = &checks.spec {
            spec.notes.iter().for_each(emit_note);
        }
        if has_custom_generator(&problem) {
            report_for_custom_generator(&problem, checks);
            return Ok(());
        }
        report_for_sampler(&problem, checks)
    }

    /// Reads the new constraints from the clipboard with `--paste`, and otherwise from stdin.
    fn read_new_text(&self) -> Result<String> {
        if self.paste {
            return clipboard::read_text()
                .context("cannot read the clipboard; omit --paste, and paste into the terminal");
        }
        if io::stdin().is_terminal() {
            let keys = super::END_OF_INPUT_KEYS;
            eprintln!("Type or paste the constraints, then {keys} on a new line:");
        }
        // One byte beyond the limit is enough to detect oversized input.
        let mut bytes = Vec::new();
        io::stdin()
            .take(constraints::MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)
            .context("cannot read stdin")?;
        constraints::check_file_size(bytes.len() as u64, "stdin")?;
        files::decode_text(bytes, "stdin")
    }
}

/// Prints the constraints in `checks`, which only validate the inputs of the user's own generator.
fn report_for_custom_generator(problem: &Problem, checks: InputChecks) {
    let Some(spec) = &checks.spec else {
        let reason = checks.missing_spec_reason.unwrap_or_default();
        emit_note(format_args!("{reason}; so the generator's inputs are not checked"));
        return;
    };
    checks.list_unparsed_warnings(None).iter().for_each(emit_warning);
    if let Ok(plan) = SamplingPlan::new(spec) {
        print!("{}", spec.format_summary(&plan));
    }
    emit_note(format_args!(
        "{} is a custom generator, so the constraints only validate its inputs",
        problem.display_path(ToolRole::Generator.default_path())
    ));
}

/// Prints the constraints in `checks`, and fails unless an input can be generated from them. It
/// also fails if a variable's type is too narrow for its bounds.
fn report_for_sampler(problem: &Problem, checks: InputChecks) -> Result<()> {
    if checks.spec.is_none() {
        bail!(
            "{}\nthe constraints are saved; `{TOOL} add {} --generator` creates a custom generator",
            checks.missing_spec_reason.unwrap_or_default(),
            problem.name
        );
    }
    let generator = Generator::new(problem, checks)?;
    let Some((spec, plan)) = generator.get_sampling_plan() else { return Ok(()) };
    generator.checks.list_unparsed_warnings(Some(plan)).iter().for_each(emit_warning);
    print!("{}", spec.format_summary(plan));
    let type_errors = spec.find_narrow_types(plan);
    ensure!(type_errors.is_empty(), "{}", type_errors.join("\n"));
    generator.generate_input(GenerationParams::small(0))?.into_result()?;
    Ok(())
}

/// Appends `new_text` to the constraints file of `problem`, unless it is blank or the file contains it.
fn append_constraints(problem: &Problem, new_text: &str) -> Result<()> {
    let _lock = problem.workspace.acquire_lock()?;
    let mut contents = constraints::read_constraints_file(problem)?;
    if new_text.trim().is_empty() || contains_lines(&contents, new_text) {
        return Ok(());
    }
    if !contents.is_empty() && !contents.ends_with('\n') {
        contents.push('\n');
    }
    contents += new_text;
    if !contents.ends_with('\n') {
        contents.push('\n');
    }
    constraints::check_file_size(contents.len() as u64, &problem.display_path(CONSTRAINTS_FILE))?;
    files::write_atomically(&problem.directory.join(CONSTRAINTS_FILE), contents.as_bytes())
}

/// Whether the lines of `excerpt` occur consecutively in `text`, ignoring whitespace around each line.
fn contains_lines(text: &str, excerpt: &str) -> bool {
    let normalize = |text: &str| {
        let lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
        format!("\n{}\n", lines.join("\n"))
    };
    normalize(text).contains(&normalize(excerpt))
}

#[cfg(test)]
mod tests {
    use super::contains_lines;

    #[test]
    fn only_complete_lines_count_as_duplicates() {
        let text = "1 <= N <= 100\n1 <= M <= 5\n";
        assert!(contains_lines(text, "  1 <= M <= 5"));
        assert!(!contains_lines(text, "1 <= N <= 10"));
    }
}

//! Invokes a checker or an interactor, and interprets its exit status.
//!
//! | convention | arguments | accepts | rejects | reports points |
//! | --- | --- | --- | --- | --- |
//! | testlib | `input output answer` | 0 | 1, 2, 4, 8 | 7, or `partially correct` on stderr |
//! | Kattis | `input answer feedback_dir/` | 42 | 43 | 42 with `score.txt` |
//!
//! Invariant: any other termination is an error in the checker, never a verdict on the solution.

use super::normalized_file::NormalizedFile;
use super::tool_program::{build_tool_program, get_exit_code};
use crate::process::{Limits, Program, RunResult};
use crate::util::files;
use crate::util::text::format_excerpt;
use crate::workspace::test_cases::normalize;
use crate::workspace::tools::ToolRole;
use crate::workspace::{CheckerConvention, Problem};
use anyhow::{anyhow, bail, Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The decision of a checker, an interactor or the comparator on one output.
pub struct CheckerResult {
    pub verdict: CheckerVerdict,
    /// The reason for a rejection, or a description of the score. Empty for a plain acceptance.
    pub detail: String,
    pub points: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckerVerdict {
    Accepted,
    Rejected,
    /// The output earned points, and the maximum score is unknown.
    Scored,
}

impl CheckerResult {
    /// Creates an acceptance without a score.
    pub fn accepted() -> Self {
        Self { verdict: CheckerVerdict::Accepted, detail: String::new(), points: None }
    }

    /// Creates a rejection whose detail is `reason`.
    pub fn rejected(reason: String) -> Self {
        Self { verdict: CheckerVerdict::Rejected, detail: reason, points: None }
    }

    /// Whether the output was rejected, as opposed to accepted or scored.
    pub fn is_rejection(&self) -> bool {
        self.verdict == CheckerVerdict::Rejected
    }
}

/// The temporary feedback directory of one test case, which persists across its passes.
pub struct CheckerFiles {
    directory: TempDir,
}

impl CheckerFiles {
    /// Creates a temporary directory that contains an empty output file.
    pub fn new() -> Result<Self> {
        let checker_files = Self { directory: TempDir::new()? };
        fs::write(checker_files.output_path(), "")?;
        Ok(checker_files)
    }

    /// Returns the path of the file that holds the solution's output, or an interactor's output.
    pub fn output_path(&self) -> PathBuf {
        self.directory.path().join("output")
    }

    /// Reads and deletes `nextpass.in`, with which a Kattis output validator requests another pass.
    pub fn take_next_pass_input(&self) -> Result<Option<Vec<u8>>> {
        let path = self.directory.path().join("nextpass.in");
        let input = fs::read(&path).ok();
        files::remove_if_exists(&path)?;
        Ok(input)
    }

    /// Returns the contents of the feedback file `file_name`, or no bytes if it is missing.
    fn read_feedback(&self, file_name: &str) -> Vec<u8> {
        fs::read(self.directory.path().join(file_name)).unwrap_or_default()
    }
}

/// A problem's checker or interactor. Both take the same arguments and use the same exit statuses.
pub struct Checker {
    /// `checker` or `interactor`, for messages.
    role_name: &'static str,
    convention: CheckerConvention,
    program: Program,
}

impl Checker {
    /// Builds the program that `command` names, as the checker or interactor (`role`) of `problem`.
    pub fn new(problem: &Problem, role: ToolRole, command: &str) -> Result<Self> {
        Ok(Self {
            role_name: role.as_str(),
            convention: problem.settings.convention,
            program: build_tool_program(problem, role, command)?,
        })
    }

    /// Returns the program with the arguments that its convention prescribes for one test case.
    pub fn create_invocation(&self, files: &CheckerFiles, input: &Path, answer: &Path) -> Program {
        match self.convention {
            CheckerConvention::Testlib => {
                self.program.with_arguments([input, &files.output_path(), answer])
            }
            CheckerConvention::Kattis => {
                // Joining an empty path adds the trailing slash that output validators rely on.
                let feedback_directory = files.directory.path().join("");
                self.program.with_arguments([input, answer, &feedback_directory])
            }
        }
    }

    /// Writes `output` to `files`, runs the checker once on it with the normalized `input` and
    /// `answer`, and returns its decision. A checker that crashes or exits with an undefined status
    /// is an error.
    pub fn check_output(
        &self,
        files: &CheckerFiles,
        input: &Path,
        output: &[u8],
        answer: &Path,
    ) -> Result<CheckerResult> {
        let input = NormalizedFile::from_path(input)?;
        let answer = NormalizedFile::from_path(answer)?;
        fs::write(files.output_path(), output)?;
        let stdin = match self.convention {
            CheckerConvention::Kattis => files.output_path(),
            CheckerConvention::Testlib => input.path().to_owned(),
        };
        let invocation = self.create_invocation(files, input.path(), answer.path());
        let run = invocation.run(&stdin, Limits::HELPER).context("the checker")?;
        self.interpret_run(files, &run)
    }

    /// Runs the checker on `output`, then on `answer` itself if that can change the decision.
    ///
    /// A score is accepted only if it equals the answer's score. A testlib checker that rejects
    /// `answer` too is an error. The result stays `Scored` if `answer` is blank or the checker
    /// rejects it.
    pub fn check_against_answer(
        &self,
        checker_files: &CheckerFiles,
        input: &Path,
        output: &[u8],
        answer: &Path,
    ) -> Result<CheckerResult> {
        let mut result = self.check_output(checker_files, input, output, answer)?;
        let stored_answer = files::read_bytes(answer)?;
        let expected = normalize::normalize_input(&stored_answer);
        let needs_baseline = match result.verdict {
            CheckerVerdict::Accepted => false,
            // A script that is missing or crashes may exit with one of testlib's rejection statuses.
            CheckerVerdict::Rejected => self.convention == CheckerConvention::Testlib,
            CheckerVerdict::Scored => true,
        };
        if !needs_baseline || expected.trim_ascii().is_empty() {
            return Ok(result);
        }
        let baseline = self.check_output(&CheckerFiles::new()?, input, &expected, answer)?;
        let Some(points) = result.points else {
            if baseline.is_rejection() {
                let (_, feedback) = baseline.detail.split_once('\n').unwrap_or_default();
                let feedback = feedback.trim_end();
                bail!("the checker failed: it also rejects the expected output\n{feedback}");
            }
            return Ok(result);
        };
        // The answer file may hold only what the checker needs, such as the optimal value.
        if baseline.is_rejection() {
            return Ok(result);
        }
        if baseline.points.is_some_and(|maximum| is_same_score(points, maximum)) {
            result.verdict = CheckerVerdict::Accepted;
        } else {
            let maximum = baseline.points.as_ref().map_or("full marks".to_owned(), f64::to_string);
            result.verdict = CheckerVerdict::Rejected;
            result.detail.insert_str(0, &format!("the expected output earns {maximum}, but "));
        }
        Ok(result)
    }

    /// Tests whether the checker works with an empty answer file. It must decide on
    /// `correct_output` for `input` as it does with that output as the answer, and must not accept
    /// an empty output.
    pub fn ignores_answer(&self, input: &Path, correct_output: &[u8]) -> Result<bool> {
        let empty_answer = files::create_temp_file(b"")?;
        let real_answer = files::create_temp_file(correct_output)?;
        // `None` means that the checker failed.
        let try_check = |output: &[u8], answer: &Path| -> Result<Option<CheckerResult>> {
            Ok(self.check_output(&CheckerFiles::new()?, input, output, answer).ok())
        };
        let Some(without_answer) = try_check(correct_output, empty_answer.path())? else {
            return Ok(false);
        };
        let Some(with_answer) = try_check(correct_output, real_answer.path())? else {
            return Ok(false);
        };
        if without_answer.is_rejection() != with_answer.is_rejection() {
            return Ok(false);
        }
        // A checker that iterates over the answer's tokens accepts any output if there are none.
        let on_empty_output = try_check(b"", empty_answer.path())?;
        Ok(on_empty_output.is_none_or(|result| result.verdict != CheckerVerdict::Accepted))
    }

    /// Converts a finished `run` of this program, and its feedback `files`, to a decision.
    /// Fails if the convention does not define the exit status.
    pub fn interpret_run(&self, files: &CheckerFiles, run: &RunResult) -> Result<CheckerResult> {
        use CheckerConvention::{Kattis, Testlib};
        let judge_message = files.read_feedback("judgemessage.txt");
        let team_message = files.read_feedback("teammessage.txt");
        let feedback = [&run.output[..], &run.stderr, &judge_message, &team_message].concat();
        let feedback = format_excerpt(&feedback);
        match (self.convention, get_exit_code(run)) {
            // testlib's `_pc(n)` exits with status n, so only its message identifies it.
            (Testlib, Some(_)) if run.stderr.starts_with(b"partially correct") => {
                self.parse_score(&run.stderr, &feedback)
            }
            (Testlib, Some(0)) => Ok(CheckerResult::accepted()),
            (Testlib, Some(1 | 2 | 4 | 8)) | (Kattis, Some(43)) => {
                let reason = format!("the {} rejected it\n{feedback}", self.role_name);
                Ok(CheckerResult::rejected(reason))
            }
            (Testlib, Some(7)) => self.parse_score(&run.stderr, &feedback),
            (Kattis, Some(42)) => {
                let score_text = files.read_feedback("score.txt");
                if score_text.is_empty() {
                    return Ok(CheckerResult::accepted());
                }
                self.parse_score(&score_text, &feedback)
            }
            _ => Err(self.create_failure_error(run, &feedback)),
        }
    }

    /// Creates a `Scored` result from the number in `score_text`. Fails if it contains no number.
    fn parse_score(&self, score_text: &[u8], feedback: &str) -> Result<CheckerResult> {
        let role = self.role_name;
        let Some(points) = parse_points(&String::from_utf8_lossy(score_text)) else {
            let excerpt = format_excerpt(score_text);
            bail!("the {role} failed: it reported points without a number\n{excerpt}");
        };
        let detail = format!("the {role} gave {points} points\n{feedback}");
        Ok(CheckerResult { verdict: CheckerVerdict::Scored, detail, points: Some(points) })
    }

    /// Creates the error for a `run` that crashed or exited with a status outside the convention.
    fn create_failure_error(&self, run: &RunResult, feedback: &str) -> anyhow::Error {
        let hint = match (self.convention, get_exit_code(run)) {
            (CheckerConvention::Testlib, Some(42 | 43)) => {
                "; for Kattis's statuses, set convention = \"kattis\""
            }
            (CheckerConvention::Kattis, Some(0)) => ", but Kattis's convention requires 42 or 43",
            _ => "",
        };
        let cause = run.describe_failure().unwrap_or("exited with status 0".to_owned());
        let message = format!("the {} failed: it {cause}{hint}\n{feedback}", self.role_name);
        anyhow!("{}", message.trim_end())
    }
}

/// Whether two scores are equal up to floating-point rounding, which depends on summation order.
fn is_same_score(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-9 * left.abs().max(right.abs())
}

/// Returns the number on a line that starts with `points`, as testlib writes it, or else the first
/// number in `text`.
fn parse_points(text: &str) -> Option<f64> {
    text.lines()
        .find_map(|line| find_first_number(line.strip_prefix("points")?))
        .or_else(|| find_first_number(text))
}

/// Returns the first token of `text` that is a finite number.
fn find_first_number(text: &str) -> Option<f64> {
    text.split(|character: char| character.is_whitespace() || ",:=/()".contains(character))
        .find_map(|token| token.parse().ok().filter(|number: &f64| number.is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_parsed_from_surrounding_text() {
        for (text, expected) in [
            ("points 0 of 7 edges", Some(0.0)),
            ("read 5 lines\npoints 12.5 ok", Some(12.5)),
            ("0.25", Some(0.25)),
            ("3 points", Some(3.0)),
            ("points nan", None),
            ("", None),
        ] {
            assert_eq!(parse_points(text), expected, "{text:?}");
        }
    }
}

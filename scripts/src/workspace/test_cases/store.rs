//! Adds test cases to a problem's `samples/` and `inputs/`, without duplicating or overwriting any.
//!
//! The functions that list and move stored test cases are re-exported here.

pub use super::case::TestCase;
pub use super::counterexamples::{list_counterexamples, move_counterexample};
pub use super::listing::{
    find_test_by_name, list_inputs, list_inputs_in, list_samples, list_tests_in, TestListing,
};

use super::case::get_pending_path;
use super::normalize::{canonicalize_text, ExactAnswer};
use crate::util::{cancellation, files};
use crate::workspace::problem::Problem;
use crate::workspace::root::WorkspaceLock;
use anyhow::{Context, Result};
use std::collections::HashMap;
use std::fs;

/// The result of adding a test case.
pub enum AddOutcome {
    /// The test case was saved.
    New(TestCase),
    /// This equivalent test case already exists.
    Duplicate(TestCase),
    /// This existing sample has the same input, but a different answer or none.
    Conflict(TestCase),
}

/// Maps texts that count as equivalent to the same canonical form.
pub type Normalizer = fn(&[u8]) -> Vec<u8>;

/// Saves `input` as `inputs/STEM-N.in` with the lowest unused `N`, unless `problem` has an equivalent input there.
pub fn add_input(problem: &Problem, stem: &str, input: &[u8]) -> Result<AddOutcome> {
    let _lock = problem.workspace.acquire_lock()?;
    let canonical_input = canonicalize_text(input);
    for existing in list_inputs(problem)? {
        if canonicalize_text(&files::read_bytes(&existing.input)?) == canonical_input {
            return Ok(AddOutcome::Duplicate(existing));
        }
    }
    let mut paths =
        (1_u64..).map(|number| problem.directory.join(format!("inputs/{stem}-{number}.in")));
    let path =
        paths.find(|path| path.symlink_metadata().is_err()).context("no unused file name")?;
    files::create_new_file(&path, input)?;
    Ok(AddOutcome::New(TestCase::from_input(&problem.directory, path)))
}

/// Adds samples to one problem. It holds the workspace lock until it is dropped.
pub struct SampleStore<'a> {
    problem: &'a Problem<'a>,
    stem: &'a str,
    /// The highest `N` for which `STEM-N` is known to be in use.
    last_number: u64,
    /// Whether all whitespace in the problem's answers is significant.
    has_exact_answers: bool,
    normalizer: Normalizer,
    /// The existing samples by their normalized input.
    samples_by_input: HashMap<Vec<u8>, TestCase>,
    _lock: WorkspaceLock,
}

impl<'a> SampleStore<'a> {
    /// Locks the workspace and indexes the samples of `problem` with `normalizer`. New samples are named `STEM-N`.
    pub fn open(problem: &'a Problem, stem: &'a str, normalizer: Normalizer) -> Result<Self> {
        let lock = problem.workspace.acquire_lock()?;
        let mut samples_by_input = HashMap::new();
        for sample in list_samples(problem)?.samples {
            if sample.input.is_file() {
                samples_by_input
                    .entry(normalizer(&files::read_bytes(&sample.input)?))
                    .or_insert(sample);
            }
        }
        Ok(Self {
            problem,
            stem,
            last_number: 0,
            has_exact_answers: problem.detect_style().has_exact_answers(),
            normalizer,
            samples_by_input,
            _lock: lock,
        })
    }

    /// Saves `input` and its optional `answer` as a new sample, unless a sample has an equivalent
    /// input. That sample is a conflict if `answer` is given and its own differs or is missing, and
    /// otherwise a duplicate.
    pub fn add_sample(&mut self, input: &[u8], answer: Option<&[u8]>) -> Result<AddOutcome> {
        let normalized_input = (self.normalizer)(input);
        if let Some(existing) = self.samples_by_input.get(&normalized_input).cloned() {
            if let Some(answer) = answer
                && !fs::read(&existing.answer)
                    .is_ok_and(|stored| self.is_same_answer(&stored, answer))
            {
                return Ok(AddOutcome::Conflict(existing));
            }
            return Ok(AddOutcome::Duplicate(existing));
        }
        let sample = self.allocate_sample();
        let _interrupt_guard = cancellation::defer_interrupts();
        let pending_input = get_pending_path(&sample.input);
        files::write_atomically(&pending_input, input)?;
        if let Some(answer) = answer {
            files::create_new_file(&sample.answer, answer)?;
        }
        fs::rename(&pending_input, &sample.input)
            .with_context(|| format!("cannot create {}", files::display_path(&sample.input)))?;
        self.samples_by_input.insert(normalized_input, sample.clone());
        Ok(AddOutcome::New(sample))
    }

    /// Whether `stored` and `new`, the contents of two answer files, are equal under the store's
    /// normalizer. If the problem has exact answers or either file is marked verbatim,
    /// [`normalize_exact_answer`] is used instead.
    fn is_same_answer(&self, stored: &[u8], new: &[u8]) -> bool {
        let is_exact = self.has_exact_answers
            || ExactAnswer::is_verbatim(stored)
            || ExactAnswer::is_verbatim(new);
        let normalizer = if is_exact { normalize_exact_answer } else { self.normalizer };
        normalizer(stored) == normalizer(new)
    }

    /// Returns a sample with the next `STEM-N` name for which neither file exists.
    fn allocate_sample(&mut self) -> TestCase {
        let directory = self.problem.directory.join("samples");
        loop {
            self.last_number += 1;
            let name = format!("{}-{}", self.stem, self.last_number);
            let input = directory.join(format!("{name}.in"));
            let answer = directory.join(format!("{name}.out"));
            if !input.exists() && !answer.exists() {
                return TestCase::new(self.problem, name, input, answer);
            }
        }
    }
}

/// Decodes the answer file contents `stored`, and removes trailing newlines unless it is marked verbatim.
fn normalize_exact_answer(stored: &[u8]) -> Vec<u8> {
    let answer = ExactAnswer::from_stored(stored);
    let mut text = answer.text.into_owned();
    while !answer.verbatim && text.ends_with(b"\n") {
        text.pop();
    }
    text
}

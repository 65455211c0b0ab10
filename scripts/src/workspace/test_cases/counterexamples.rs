//! Lists the test cases that `probe` and `stress` saved, and moves them into or out of `set-aside/`.

use super::case::{sort_by_name, TestCase, SET_ASIDE_DIRECTORY};
use crate::util::{cancellation, files};
use crate::workspace::problem::Problem;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Returns all saved counterexamples of `problem` in natural order, including those in `set-aside/`.
pub fn list_counterexamples(problem: &Problem) -> Result<Vec<TestCase>> {
    let mut counterexamples = Vec::new();
    for base in [problem.directory.clone(), problem.directory.join(SET_ASIDE_DIRECTORY)] {
        for entry in
            ["samples", "inputs"].iter().flat_map(|name| fs::read_dir(base.join(name))).flatten()
        {
            let input = entry?.path();
            let name = files::get_file_name(&input.with_extension(""));
            let answer = input.with_extension("out");
            let test = TestCase::new(problem, name, input, answer);
            if test.is_counterexample() && test.input.extension() == Some("in".as_ref()) {
                counterexamples.push(test);
            }
        }
    }
    sort_by_name(&mut counterexamples);
    Ok(counterexamples)
}

/// Moves `counterexample` into `set-aside/`, or out of it if it is there, and returns the input's new path.
///
/// No file is overwritten: if the name is in use at the destination, the test is renumbered.
pub fn move_counterexample(problem: &Problem, counterexample: &TestCase) -> Result<PathBuf> {
    let _lock = problem.workspace.acquire_lock()?;
    let mut directory = problem.directory.clone();
    if !counterexample.is_set_aside() {
        directory.push(SET_ASIDE_DIRECTORY);
    }
    directory.push(files::get_file_name(&counterexample.input.with_file_name("")));
    let new_input = find_unused_input_path(&directory, &counterexample.name);
    let new_answer = new_input.with_extension("out");
    let _interrupt_guard = cancellation::defer_interrupts();
    fs::create_dir_all(&directory)?;
    for (source, destination) in
        [(&counterexample.answer, &new_answer), (&counterexample.input, &new_input)]
    {
        if source.exists() {
            fs::rename(source, destination)
                .with_context(|| format!("cannot move {}", files::display_path(source)))?;
        }
    }
    Ok(new_input)
}

/// Returns the input path in `directory` for a test called `name`, with the lowest unused number if that name is in use.
fn find_unused_input_path(directory: &Path, name: &str) -> PathBuf {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let mut input = directory.join(format!("{name}.in"));
    let mut number = 0_u64;
    while input.exists() || input.with_extension("out").exists() {
        number += 1;
        input = directory.join(format!("{stem}{number}.in"));
    }
    input
}

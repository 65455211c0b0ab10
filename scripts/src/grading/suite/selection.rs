//! Lists the tests that a suite runs, and warns about the test files that it skips.

use crate::util::diagnostics::{emit_note, emit_warning};
use crate::util::error::fail;
use crate::util::text::format_count;
use crate::util::{files, TOOL};
use crate::workspace::test_cases::store::{self, TestCase, TestListing};
use crate::workspace::Problem;
use anyhow::{ensure, Result};
use std::path::Path;

/// More unpaired files than this share one warning.
const MAX_UNPAIRED_FILE_WARNINGS: usize = 3;

/// Returns the tests in `tests_directory`, or else the samples and saved inputs of `problem`. With
/// `selected_test`, returns only the test of that name. Fails if there are no tests.
pub fn select_tests(
    problem: &Problem,
    tests_directory: Option<&Path>,
    selected_test: Option<&str>,
) -> Result<Vec<TestCase>> {
    let tests = match tests_directory {
        Some(directory) => list_directory_tests(problem, directory)?,
        None => list_problem_tests(problem)?,
    };
    match selected_test {
        Some(name) => Ok(vec![store::find_test_by_name(problem, &tests, name)?]),
        None => Ok(tests),
    }
}

/// Returns the samples of `problem`, followed by its saved inputs. Fails if there are none. Warns
/// about the sample files that it skips.
fn list_problem_tests(problem: &Problem) -> Result<Vec<TestCase>> {
    let listing = store::list_samples(problem)?;
    warn_about_skipped_files(&listing);
    let mut tests = listing.samples;
    tests.extend(store::list_inputs(problem)?);
    if tests.is_empty() {
        let name = &problem.name;
        if problem.standalone.is_some() {
            fail!("{name} has no samples in test/, testcases/ or .cph/; name their directory with --tests");
        }
        fail!("{name} has no samples; add one with `{TOOL} add {name}`");
    }
    Ok(tests)
}

/// Returns the tests in `directory`, and warns about skipped files. If it has no answers, each file
/// is an input-only test, unless `problem` has an interactor and the files are named as samples.
/// Fails if `directory` is missing or has no tests.
fn list_directory_tests(problem: &Problem, directory: &Path) -> Result<Vec<TestCase>> {
    let display_path = files::display_path(directory);
    ensure!(directory.is_dir(), "--tests: there is no directory {display_path}");
    // A checker runs in another working directory.
    let directory = std::path::absolute(directory)?;
    let listing = store::list_tests_in(problem, &directory)?;
    let has_answers = listing.samples.iter().any(|test| test.answer.exists());
    let has_interactor_inputs =
        problem.settings.interactor.is_some() && !listing.samples.is_empty();
    let tests = if has_answers || has_interactor_inputs {
        warn_about_skipped_files(&listing);
        listing.samples
    } else {
        store::list_inputs_in(&directory)?
    };
    ensure!(!tests.is_empty(), "--tests: {display_path} contains no tests");
    Ok(tests)
}

/// Emits a diagnostic for the unpaired files and the interaction transcripts in `listing`.
fn warn_about_skipped_files(listing: &TestListing) {
    const PAIRING_RULE: &str =
        "a sample is one NAME.in and one NAME.out, or a pair in a judge's layout";
    let unpaired_files = &listing.unpaired_files;
    if unpaired_files.len() > MAX_UNPAIRED_FILE_WARNINGS {
        emit_warning(format_args!(
            "{} files, such as {}, are not run: {PAIRING_RULE}",
            unpaired_files.len(),
            files::display_path(&unpaired_files[0])
        ));
    } else {
        for path in unpaired_files {
            emit_warning(format_args!("{} is not run: {PAIRING_RULE}", files::display_path(path)));
        }
    }
    if listing.transcript_count > 0 {
        emit_note(format_args!(
            "{} from the page not run: an interactor needs an input file, not a transcript",
            format_count(listing.transcript_count, "sample")
        ));
    }
}

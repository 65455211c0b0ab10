//! One test case: the paths of its input and expected answer.

use crate::util::files;
use crate::workspace::problem::Problem;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The subdirectory of a problem for saved counterexamples that are no longer valid.
pub const SET_ASIDE_DIRECTORY: &str = "set-aside";

/// The name and files of a test case. The files may not exist.
#[derive(Clone)]
pub struct TestCase {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// False if the answer file is optional, as for an interactor's input.
    needs_answer: bool,
    /// Whether the test has no expected answer, so that it can fail but cannot be accepted.
    pub is_input_only: bool,
}

impl TestCase {
    /// Creates a test case of `problem` from the paths of its `input` and `answer`.
    pub(super) fn new(problem: &Problem, name: String, input: PathBuf, answer: PathBuf) -> Self {
        let needs_answer = problem.settings.interactor.is_none();
        Self { name, input, answer, needs_answer, is_input_only: false }
    }

    /// Creates a test case without an answer, named after the path of `input` relative to `base`.
    pub(super) fn from_input(base: &Path, input: PathBuf) -> Self {
        let name = files::format_relative_path(base, &input.with_extension(""));
        Self { name, input, answer: PathBuf::new(), needs_answer: false, is_input_only: true }
    }

    /// Whether the name is `probe-N` or `stress-N`, which means that `probe` or `stress` saved this test.
    pub fn is_counterexample(&self) -> bool {
        let name = self.name.trim_start_matches("inputs/");
        let number = name.strip_prefix("probe-").or(name.strip_prefix("stress-"));
        number.is_some_and(|number| number.parse::<u64>().is_ok())
    }

    /// Whether this test is in the problem's `set-aside/` directory.
    pub fn is_set_aside(&self) -> bool {
        self.input
            .ancestors()
            .nth(2)
            .is_some_and(|directory| directory.ends_with(SET_ASIDE_DIRECTORY))
    }

    /// Returns a message if the test cannot run because one of its files is missing, unreadable or UTF-16.
    pub fn find_defect(&self) -> Option<String> {
        let mut defect = find_file_defect(&self.input);
        if defect.is_none() && (self.needs_answer || self.answer.exists()) {
            defect = find_file_defect(&self.answer);
        }
        defect
    }
}

/// Returns a message if the file at `path` is missing, unreadable or UTF-16.
fn find_file_defect(path: &Path) -> Option<String> {
    let file_name = path.file_name()?.display();
    let mut first_bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(4).read_to_end(&mut first_bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Some(format!("{file_name} is missing"))
        }
        Err(error) => Some(format!("{file_name} cannot be read: {error}")),
        Ok(_) if files::is_utf16(&first_bytes) => {
            Some(format!("{file_name} is UTF-16; save it as UTF-8"))
        }
        Ok(_) => None,
    }
}

/// Returns the hidden path at which a new sample's input is stored until its answer has been written.
///
/// Two files cannot be created atomically. If the process is killed between them, this file is the
/// input for the answer that remains.
pub fn get_pending_path(input: &Path) -> PathBuf {
    input.with_file_name(format!(".{}.pending", files::get_file_name(input)))
}

/// Sorts `tests` by name in natural order, so that `a2` precedes `a10`.
pub fn sort_by_name(tests: &mut [TestCase]) {
    tests.sort_by(|left, right| alphanumeric_sort::compare_str(&left.name, &right.name));
}

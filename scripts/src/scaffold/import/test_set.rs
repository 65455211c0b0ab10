//! The test cases and settings that another tool stores for a source file, in one common form.

use crate::workspace::Settings;
use std::path::PathBuf;

/// The tests of one source file.
#[derive(Default)]
pub struct ExternalTests {
    pub settings: Settings,
    pub cases: Vec<ExternalTestCase>,
    /// A directory of sample files, which are read directly instead of being copied.
    pub directory: Option<PathBuf>,
}

/// One test case. Without an answer it is run but not compared.
pub struct ExternalTestCase {
    /// A plain file name, unique among the cases.
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

impl ExternalTests {
    /// Appends a test case. It is named `case-N` unless `name` is an unused plain file name.
    pub fn add_case(&mut self, name: Option<String>, input: Vec<u8>, answer: Option<Vec<u8>>) {
        let is_available = |name: &String| {
            Settings::is_plain_file_name(name) && self.cases.iter().all(|case| case.name != *name)
        };
        let numbered_names = (self.cases.len() + 1..).map(|number| format!("case-{number}"));
        let name = name.into_iter().chain(numbered_names).find(is_available).unwrap_or_default();
        self.cases.push(ExternalTestCase { name, input, answer });
    }
}

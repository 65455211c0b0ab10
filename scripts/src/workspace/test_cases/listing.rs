//! Lists the test cases in a directory, and finds one by name.

use super::case::{get_pending_path, sort_by_name, TestCase};
use super::pairing::pair_test_files;
use crate::util::files;
use crate::workspace::problem::Problem;
use anyhow::{bail, Result};
use std::path::{Path, PathBuf};

/// The extensions of the files in which a Kattis package describes its tests.
const KATTIS_METADATA_EXTENSIONS: [&str; 3] = [".desc", ".hint", ".yaml"];

/// The contents of a directory of test cases.
pub struct TestListing {
    /// Official samples first, then in natural order.
    pub samples: Vec<TestCase>,
    /// Files that belong to no test case.
    pub unpaired_files: Vec<PathBuf>,
    /// The number of samples omitted because they are interaction logs from the problem's page, not interactor inputs.
    pub transcript_count: usize,
}

/// Lists the test cases in the samples directory of `problem`, as [`list_tests_in`] does. For a
/// standalone file, a sample without an answer is an input-only test.
pub fn list_samples(problem: &Problem) -> Result<TestListing> {
    let directory = problem.get_samples_directory();
    let mut listing = list_tests_in(problem, &directory)?;
    // online-judge-tools stores generated inputs, without answers, among the samples.
    for sample in &mut listing.samples {
        if problem.standalone.is_some() && !sample.answer.exists() {
            *sample = TestCase::from_input(&directory, sample.input.clone());
        }
    }
    Ok(listing)
}

/// Pairs the files under `directory` into test cases for `problem`, official samples first, and
/// lists the unpaired files except Kattis metadata. A test's files may be missing. If the problem
/// has an interactor and came from a web page, its `official-` samples are interaction logs, and
/// are only counted.
pub fn list_tests_in(problem: &Problem, directory: &Path) -> Result<TestListing> {
    let relative_paths =
        files::walk_files(directory).map(|path| Ok(files::format_relative_path(directory, &path?)));
    let pairing = pair_test_files(relative_paths.collect::<Result<_>>()?);
    let mut samples = Vec::new();
    for (name, pair) in pairing.pairs {
        let input = match pair.input {
            Some(input) => directory.join(input),
            None => {
                let input = directory.join(format!("{name}.in"));
                let pending_input = get_pending_path(&input);
                if pending_input.exists() {
                    pending_input
                } else {
                    input
                }
            }
        };
        let answer = directory.join(pair.answer.unwrap_or(format!("{name}.out")));
        samples.push(TestCase::new(problem, name, input, answer));
    }
    sort_by_name(&mut samples);
    samples.sort_by_key(|sample| !sample.name.starts_with("official"));

    let settings = &problem.settings;
    let is_from_web_page = !settings.url.is_empty() || !settings.title.is_empty();
    let total_count = samples.len();
    if settings.interactor.is_some() && is_from_web_page {
        samples.retain(|sample| !sample.name.starts_with("official-"));
    }
    let is_metadata =
        |file: &str| KATTIS_METADATA_EXTENSIONS.iter().any(|extension| file.ends_with(extension));
    let unpaired_files = pairing
        .unpaired_files
        .iter()
        .filter(|file| !is_metadata(file))
        .map(|file| directory.join(file))
        .collect();
    Ok(TestListing { transcript_count: total_count - samples.len(), samples, unpaired_files })
}

/// Returns an input-only test case for each file in the `inputs/` of `problem`.
pub fn list_inputs(problem: &Problem) -> Result<Vec<TestCase>> {
    list_files_as_inputs(&problem.directory.join("inputs"), &problem.directory)
}

/// Returns an input-only test case for each file in `directory`, or in its `in/` subdirectory if that exists.
pub fn list_inputs_in(directory: &Path) -> Result<Vec<TestCase>> {
    let subdirectory = directory.join("in");
    let directory = if subdirectory.is_dir() { &subdirectory } else { directory };
    list_files_as_inputs(directory, directory)
}

/// Returns an input-only test case for each file under `directory`, named relative to `base`, in natural order.
fn list_files_as_inputs(directory: &Path, base: &Path) -> Result<Vec<TestCase>> {
    let mut inputs = Vec::new();
    for path in files::walk_files(directory) {
        inputs.push(TestCase::from_input(base, path?));
    }
    sort_by_name(&mut inputs);
    Ok(inputs)
}

/// Returns the test among `samples` that `query` identifies, or an error that lists their names.
///
/// `query` is tried as a name, then as the path of an input file, then as a name's suffix, such as its number.
pub fn find_test_by_name(problem: &Problem, samples: &[TestCase], query: &str) -> Result<TestCase> {
    let is_number = query.parse::<u32>().is_ok();
    let matches_suffix = |sample: &&TestCase| match sample.name.strip_suffix(query) {
        Some(prefix) if is_number => !prefix.ends_with(|last: char| last.is_ascii_digit()),
        Some(prefix) => prefix.ends_with(['-', '/']),
        None => false,
    };
    let query_path = files::resolve_file_path(Path::new(query)).ok();
    let matches_path = |sample: &&TestCase| {
        sample.input.ends_with(query) || query_path.as_ref() == Some(&sample.input)
    };
    let matching_sample = samples
        .iter()
        .find(|sample| sample.name == query)
        .or_else(|| samples.iter().find(matches_path))
        .or_else(|| samples.iter().find(matches_suffix));
    if let Some(sample) = matching_sample {
        return Ok(sample.clone());
    }
    let names: Vec<&str> = samples.iter().map(|sample| sample.name.as_str()).collect();
    let available = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    bail!("{} has no sample {query:?}; it has {available}", problem.name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::test_support::{load_problem, TestWorkspace};

    fn create_fixture() -> TestWorkspace {
        let fixture = TestWorkspace::new("members = ['sum']\n");
        fixture.add_problem("sum", "sum");
        for name in ["custom-11", "custom-2", "official-1"] {
            fixture.write_file(&format!("sum/samples/{name}.in"), "");
        }
        fixture
    }

    #[test]
    fn samples_are_sorted_official_first_then_numerically() {
        let fixture = create_fixture();
        let listing =
            list_samples(&load_problem(&fixture.open_workspace(), "sum").unwrap()).unwrap();
        let names = Vec::from_iter(listing.samples.into_iter().map(|sample| sample.name));
        assert_eq!(names, ["official-1", "custom-2", "custom-11"]);
    }

    #[test]
    fn query_matches_name_path_or_entire_number() {
        let fixture = create_fixture();
        let workspace = fixture.open_workspace();
        let problem = load_problem(&workspace, "sum").unwrap();
        let mut samples = list_samples(&problem).unwrap().samples;
        samples.reverse();
        for (query, expected) in
            [("custom-2", "custom-2"), ("samples/custom-11.in", "custom-11"), ("1", "official-1")]
        {
            assert_eq!(find_test_by_name(&problem, &samples, query).unwrap().name, expected);
        }
    }
}

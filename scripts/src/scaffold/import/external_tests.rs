//! Finds the samples and limits that oj, cargo-compete or CPH store for a source file.
//!
//! CPH's problem file takes precedence over cargo-compete's test suite. The `test/` directory of oj
//! is shared by all sources beside it, so it is used only if neither has a test case.

use super::test_set::ExternalTests;
use super::{cargo_compete, companion};
use crate::util::files;
use anyhow::{Context, Result};
use cargo_metadata::Package;
use std::fs;
use std::path::{Path, PathBuf};

/// Returns every path, existing or not, that could hold tests or settings for `file` in `package`.
pub fn list_candidate_paths(file: &Path, package: Option<&Package>) -> Vec<PathBuf> {
    let mut paths = vec![file.with_file_name(".cph"), file.with_file_name("test")];
    paths.extend(find_cph_file(file));
    if let Some(package) = package {
        let manifest_path = package.manifest_path.as_std_path();
        paths.extend(
            ["Cargo.toml", "test", "testcases"].map(|name| manifest_path.with_file_name(name)),
        );
    }
    paths
}

/// Loads the tests for `file`, which is in `package` if that is given: those of CPH, else those of
/// cargo-compete, else the path of oj's `test/` directory. The result may have no cases.
pub fn find_external_tests(file: &Path, package: Option<&Package>) -> Result<ExternalTests> {
    let mut tests = match package {
        Some(package) => cargo_compete::load_tests(file, package)?,
        None => ExternalTests::default(),
    };
    if let Some(path) = find_cph_file(file) {
        let cph_tests = load_cph_tests(&path)
            .with_context(|| format!("{} is not a CPH problem file", files::display_path(&path)))?;
        if !cph_tests.cases.is_empty() || tests.cases.is_empty() {
            tests = cph_tests;
        }
    }
    if tests.cases.is_empty() {
        tests.directory = find_oj_directory(file, package);
    }
    Ok(tests)
}

/// Returns the `test/` directory with an `.in` file that is beside `file`, or else in `package`.
fn find_oj_directory(file: &Path, package: Option<&Package>) -> Option<PathBuf> {
    let mut directories = vec![file.with_file_name("test")];
    if let Some(package) = package {
        directories.push(package.manifest_path.as_std_path().with_file_name("test"));
    }
    directories.into_iter().find(|directory| {
        files::walk_files(directory).flatten().any(|path| path.extension() == Some("in".as_ref()))
    })
}

/// Returns the newest of CPH's problem files for `file`, which are named `.cph/.FILE_HASH.prob`.
///
/// The hash covers the source's absolute path, so a directory that was moved may have several.
fn find_cph_file(file: &Path) -> Option<PathBuf> {
    let prefix = format!("{}_", files::get_file_name(file));
    let is_problem_file = |path: &PathBuf| {
        let name = files::get_file_name(path);
        let suffix =
            name.strip_prefix(&prefix).or_else(|| name.strip_prefix('.')?.strip_prefix(&prefix));
        let hash = suffix.and_then(|suffix| suffix.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.chars().all(char::is_alphanumeric))
    };
    let entries = fs::read_dir(file.with_file_name(".cph")).ok()?;
    let paths = entries.flatten().map(|entry| entry.path()).filter(is_problem_file);
    paths.max_by_key(|path| path.metadata().and_then(|metadata| metadata.modified()).ok())
}

/// Loads the settings and test cases from the CPH problem file at `path`. It skips empty cases,
/// treats an empty output as no answer, and drops a URL that is a local path.
fn load_cph_tests(path: &Path) -> Result<ExternalTests> {
    let page = companion::parse_page(files::read_source(path)?.as_bytes())?;
    let mut tests = ExternalTests { settings: page.settings, ..ExternalTests::default() };
    // For a local problem, CPH stores the file's path as its URL. That must not appear in a bundle.
    if !tests.settings.url.starts_with("http") {
        tests.settings.url.clear();
    }
    for sample in page.samples {
        // CPH also stores the empty cases that the user has yet to fill in.
        if sample.input.is_empty() && sample.output.is_empty() {
            continue;
        }
        let answer = Some(sample.output.into_bytes()).filter(|answer| !answer.is_empty());
        tests.add_case(None, sample.input.into(), answer);
    }
    Ok(tests)
}

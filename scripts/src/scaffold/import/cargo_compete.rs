//! Reads cargo-compete's package metadata and its YAML test suites in `testcases/`.

use super::test_set::ExternalTests;
use crate::util::diagnostics::emit_note;
use crate::util::files;
use crate::workspace::{CompareMode, Settings};
use anyhow::{bail, Context, Result};
use cargo_metadata::Package;
use serde::Deserialize;
use serde_norway::Value;
use std::path::{Path, PathBuf};

/// The contents of one test suite file.
#[derive(Deserialize)]
struct Suite {
    #[serde(rename = "type")]
    kind: Option<String>,
    timelimit: Option<String>,
    #[serde(default, rename = "match")]
    comparison: Value,
    #[serde(default)]
    cases: Vec<InlineCase>,
    #[serde(default)]
    extend: Vec<CaseFiles>,
}

/// An entry of `cases`.
#[derive(Deserialize)]
struct InlineCase {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    #[serde(rename = "out")]
    answer: Option<String>,
    #[serde(default, rename = "match")]
    comparison: Value,
}

/// An entry of `extend`. Only the type `Text` has a path, with patterns such as `/in/*.txt` under it.
#[derive(Deserialize)]
struct CaseFiles {
    path: Option<PathBuf>,
    #[serde(default, rename = "in")]
    input_pattern: String,
    #[serde(default, rename = "out")]
    answer_pattern: String,
}

/// Loads the URL and the test suite that `package` has for the binary whose source is `file`.
pub fn load_tests(file: &Path, package: &Package) -> Result<ExternalTests> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let target = package.targets.iter().find(|target| {
        files::resolve_file_path(target.src_path.as_std_path()).is_ok_and(|path| path == file)
    });
    let binaries = &package.metadata["cargo-compete"]["bin"];
    // Older versions key a binary by its letter, and store the URL in a table.
    let binary = target.and_then(|target| binaries.get(&target.name)).unwrap_or(&binaries[&*stem]);
    let url = binary["problem"].as_str().or(binary["problem"]["url"].as_str());
    let mut tests = ExternalTests::default();
    tests.settings.url = url.unwrap_or_default().to_owned();

    let directory = package.manifest_path.as_std_path().with_file_name("testcases");
    let suite_path = directory.join(format!("{}.yml", binary["alias"].as_str().unwrap_or(&stem)));
    if suite_path.is_file() {
        parse_suite(&files::read_source(&suite_path)?, &directory, &mut tests)
            .with_context(|| files::display_path(&suite_path))?;
    }
    Ok(tests)
}

/// Adds the settings and cases of the suite `yaml` to `tests`. Its paths are relative to
/// `directory`. A case with its own `match` loses its answer, with a note.
fn parse_suite(yaml: &str, directory: &Path, tests: &mut ExternalTests) -> Result<()> {
    let suite: Suite = serde_norway::from_str(yaml)?;
    let settings = &mut tests.settings;
    settings.interactive = suite.kind.as_deref() == Some("Interactive");
    if let Some(limit) = suite.timelimit {
        settings.time_limit = humantime::parse_duration(&limit).context("timelimit")?.as_secs_f64();
    }
    apply_comparison(&suite.comparison, settings)?;
    settings.validate()?;
    for case in suite.cases {
        let mut answer = case.answer.map(String::into_bytes);
        if !case.comparison.is_null() && case.comparison != suite.comparison {
            emit_note("a case with a `match` of its own is run, but not compared");
            answer = None;
        }
        tests.add_case(case.name, case.input.into(), answer);
    }
    for case_files in &suite.extend {
        load_case_files(case_files, directory, tests)?;
    }
    Ok(())
}

/// Translates the suite's `match` value, `comparison`, to the equivalent `settings`. `Checker`
/// disables the comparison, with a note, and an unknown variant is an error.
fn apply_comparison(comparison: &Value, settings: &mut Settings) -> Result<()> {
    // A variant with fields is serialized either as a tag or as a map with one key.
    let (variant, fields) = match comparison {
        Value::Tagged(tagged) => (tagged.tag.to_string(), &tagged.value),
        Value::Mapping(map) => match map.iter().next() {
            Some((key, fields)) => (key.as_str().unwrap_or_default().to_owned(), fields),
            None => return Ok(()),
        },
        _ => (comparison.as_str().unwrap_or_default().to_owned(), &Value::Null),
    };
    match variant.trim_start_matches('!') {
        "" | "Lines" | "Exact" => {}
        "SplitWhitespace" => settings.compare = Some(CompareMode::Tokens),
        "Float" => {
            let tolerances = ["relative_error", "absolute_error"].map(|key| fields[key].as_f64());
            settings.float_tolerance = tolerances.into_iter().flatten().reduce(f64::min);
        }
        "Checker" => {
            emit_note(
                "cargo-compete's checker is not run, so outputs are printed but not compared",
            );
            settings.compare = Some(CompareMode::None);
        }
        other => {
            bail!("`match` is {other:?}; expected Lines, Exact, SplitWhitespace, Float or Checker")
        }
    }
    Ok(())
}

/// Adds a case to `tests` for each input file that matches `case_files`, relative to `directory`.
fn load_case_files(
    case_files: &CaseFiles,
    directory: &Path,
    tests: &mut ExternalTests,
) -> Result<()> {
    let Some(path) = &case_files.path else { return Ok(()) };
    let base = directory.join(path);
    let input_pattern = case_files.input_pattern.trim_start_matches('/');
    let answer_pattern = case_files.answer_pattern.trim_start_matches('/');
    let (prefix, suffix) =
        input_pattern.split_once('*').context("`in` under `extend` has no `*`")?;
    for input_path in files::walk_files(&base).flatten() {
        let relative_path = files::format_relative_path(&base, &input_path);
        let name = relative_path.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
        let Some(name) = name else { continue };
        let answer_path = base.join(answer_pattern.replace('*', name));
        let answer =
            if answer_path.is_file() { Some(files::read_bytes(&answer_path)?) } else { None };
        tests.add_case(Some(name.to_owned()), files::read_bytes(&input_path)?, answer);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_yaml(yaml: &str) -> Result<ExternalTests> {
        let mut tests = ExternalTests::default();
        parse_suite(yaml, Path::new(""), &mut tests)?;
        Ok(tests)
    }

    #[test]
    fn time_limit_is_a_duration() {
        let tests = parse_yaml("---\ntype: Batch\ntimelimit: 2s 500ms").unwrap();
        assert_eq!(tests.settings.time_limit, 2.5);
    }

    #[test]
    fn float_comparison_is_a_map_or_a_tag() {
        for yaml in [
            "match:\n  Float:\n    relative_error: 1e-6\n    absolute_error: ~",
            "match: !Float\n  absolute_error: 0.000001",
        ] {
            assert_eq!(parse_yaml(yaml).unwrap().settings.float_tolerance, Some(1e-6));
        }
    }

    #[test]
    fn case_text_is_preserved() {
        let tests = parse_yaml("cases:\n  - in: 007\n    out: |\n      7\n").unwrap();
        assert_eq!(tests.cases[0].input, b"007");
        assert_eq!(tests.cases[0].answer, Some(b"7\n".to_vec()));
    }

    #[test]
    fn case_name_with_a_directory_is_replaced() {
        let tests = parse_yaml("cases:\n - {name: ../x, in: 1}").unwrap();
        assert_eq!(tests.cases[0].name, "case-1");
    }

    #[test]
    fn case_without_output_or_with_its_own_comparison_has_no_answer() {
        let tests = parse_yaml("cases:\n - in: 1\n - {in: 1, out: 2, match: SplitWhitespace}");
        let answers = tests.unwrap().cases.into_iter().map(|case| case.answer);
        assert_eq!(Vec::from_iter(answers), [None, None]);
    }

    #[test]
    fn error_names_the_invalid_field() {
        for (yaml, expected) in [
            ("timelimit: soon", "timelimit"),
            ("match: Fuzzy", "Fuzzy"),
            ("cases:\n - out: 1", "`in`"),
        ] {
            let message = format!("{:#}", parse_yaml(yaml).err().unwrap());
            assert!(message.contains(expected), "{yaml}: {message}");
        }
    }
}

//! Parses and validates the settings in a problem's `[package.metadata.judge]`.

use crate::process::{Limits, MEGABYTE};
use anyhow::{ensure, Context, Result};
use serde::Deserialize;
use std::time::Duration;

/// A problem's limits and grading options. [`Self::parse`] rejects invalid values and combinations.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub site: String,
    pub url: String,
    pub title: String,
    /// In seconds.
    pub time_limit: f64,
    /// In MB of 2^20 bytes.
    pub memory_limit: u64,
    pub float_tolerance: Option<f64>,
    pub checker: Option<String>,
    pub interactive: bool,
    pub interactor: Option<String>,
    pub validator: Option<String>,
    pub convention: CheckerConvention,
    /// This and `ignore_case` default to the values in the judge's profile.
    pub compare: Option<CompareMode>,
    pub ignore_case: Option<bool>,
    /// Empty for stdin.
    pub input_file: String,
    /// Empty for stdout.
    pub output_file: String,
}

/// The calling convention of a checker, an interactor or a validator.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum CheckerConvention {
    Testlib,
    Kattis,
}

/// Which differences between the expected and the actual output are ignored.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum CompareMode {
    /// Ignores line-ending style, trailing spaces and trailing blank lines.
    #[default]
    Lines,
    /// Also ignores blank lines and the spacing within a line.
    Words,
    /// Treats all whitespace as equivalent.
    Tokens,
    /// Accepts any output, and displays it next to the expected output.
    None,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            site: String::new(),
            url: String::new(),
            title: String::new(),
            time_limit: 2.0,
            memory_limit: 256,
            float_tolerance: None,
            checker: None,
            interactive: false,
            interactor: None,
            validator: None,
            convention: CheckerConvention::Testlib,
            compare: None,
            ignore_case: None,
            input_file: String::new(),
            output_file: String::new(),
        }
    }
}

impl Settings {
    /// Fails if a setting is out of range or conflicts with another.
    pub fn validate(&self) -> Result<()> {
        let seconds = self.time_limit;
        let megabytes = self.memory_limit;
        ensure!(
            (0.001..=3600.0).contains(&seconds),
            "time-limit must be from 0.001 to 3600 seconds, not {seconds}"
        );
        ensure!(
            (1..=65_536).contains(&megabytes),
            "memory-limit must be from 1 to 65536 MB, not {megabytes}"
        );
        if let Some(tolerance) = self.float_tolerance {
            ensure!(
                tolerance > 0.0 && tolerance <= 0.1,
                "float-tolerance must be above 0 and at most 0.1, such as 1e-6, not {tolerance}"
            );
            ensure!(self.checker.is_none(), "set float-tolerance or checker, not both");
        }
        let has_comparison_options = self.compare.unwrap_or_default() != CompareMode::Lines
            || self.ignore_case == Some(true);
        ensure!(
            !has_comparison_options || self.checker.is_none(),
            "a checker compares outputs itself; remove compare and ignore-case"
        );
        ensure!(
            self.interactor.is_none() || !has_comparison_options && self.float_tolerance.is_none(),
            "an interactor compares outputs itself; remove compare, ignore-case and float-tolerance"
        );
        ensure!(
            self.convention == CheckerConvention::Testlib
                || self.interactor.is_none()
                || self.checker.is_none(),
            "by Kattis's convention the interactor is the checker too; set one of them"
        );
        for (key, name) in [("input-file", &self.input_file), ("output-file", &self.output_file)] {
            ensure!(
                name.is_empty() || Self::is_plain_file_name(name),
                "{key} must be a plain file name, such as \"input.txt\", not {name:?}"
            );
        }
        ensure!(
            self.input_file.is_empty() || self.input_file != self.output_file,
            "input-file and output-file must differ"
        );
        ensure!(
            self.interactor.is_none() || !self.uses_named_files(),
            "an interactor communicates through stdin and stdout; remove input-file and output-file"
        );
        Ok(())
    }

    /// Whether `name` is a valid file name on every platform, with no directory component.
    pub fn is_plain_file_name(name: &str) -> bool {
        let is_special =
            |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character);
        (1..=100).contains(&name.len())
            && !name.contains(is_special)
            && !name.trim_matches(['.', ' ']).is_empty()
    }

    /// Whether the solution uses a named file instead of stdin or stdout.
    pub fn uses_named_files(&self) -> bool {
        !self.input_file.is_empty() || !self.output_file.is_empty()
    }

    /// Whether the problem is interactive but has no interactor, so that it cannot be tested locally.
    pub fn lacks_interactor(&self) -> bool {
        self.interactive && self.interactor.is_none()
    }

    /// Returns process limits with the problem's time and memory limits, and the defaults for the rest.
    pub fn to_limits(&self) -> Limits {
        Limits {
            time: Duration::from_secs_f64(self.time_limit),
            memory: self.memory_limit * MEGABYTE,
            ..Limits::HELPER
        }
    }

    /// Deserializes and validates `table`, the JSON form of `[package.metadata.judge]`.
    pub fn parse(table: &serde_json::Value) -> Result<Self> {
        // Serde's type errors do not name the key, so each key is first deserialized separately.
        for (key, value) in table.as_object().into_iter().flatten() {
            // Cargo converts TOML's `nan` and `inf` to null, which would deserialize as `None`.
            ensure!(!value.is_null(), "{key} must be a finite number");
            Self::deserialize(serde_json::json!({ key: value })).with_context(|| key.clone())?;
        }
        let settings = Self::deserialize(table)?;
        settings.validate()?;
        Ok(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_toml(text: &str) -> Result<Settings> {
        Settings::parse(&toml_edit::de::from_str(text).unwrap())
    }

    fn assert_rejected(cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            assert_eq!(format!("{:#}", parse_toml(text).err().unwrap()), *expected);
        }
    }

    #[test]
    fn empty_table_has_default_limits() {
        let limits = parse_toml("").unwrap().to_limits();
        assert_eq!((limits.time, limits.memory), (Duration::from_secs(2), 256 << 20));
    }

    #[test]
    fn out_of_range_numbers_are_rejected() {
        assert_rejected(&[
            ("time-limit = 0", "time-limit must be from 0.001 to 3600 seconds, not 0"),
            ("memory-limit = 65537", "memory-limit must be from 1 to 65536 MB, not 65537"),
            (
                "float-tolerance = 6",
                "float-tolerance must be above 0 and at most 0.1, such as 1e-6, not 6",
            ),
            ("float-tolerance = nan", "float-tolerance must be a finite number"),
        ]);
    }

    #[test]
    fn type_error_names_key() {
        assert_rejected(&[(
            "time-limit = '2'",
            "time-limit: invalid type: string \"2\", expected f64",
        )]);
    }

    #[test]
    fn unknown_key_is_rejected() {
        assert_eq!(parse_toml("time_limit = 2").err().unwrap().to_string(), "time_limit");
    }

    #[test]
    fn conflicting_settings_are_rejected() {
        assert_rejected(&[
            ("checker = 'c'\nfloat-tolerance = 1e-6", "set float-tolerance or checker, not both"),
            ("checker = 'c'\nignore-case = true", "a checker compares outputs itself; remove compare and ignore-case"),
            ("interactor = 'i'\ncompare = 'tokens'", "an interactor compares outputs itself; remove compare, ignore-case and float-tolerance"),
            ("interactor = 'i'\nchecker = 'c'\nconvention = 'kattis'", "by Kattis's convention the interactor is the checker too; set one of them"),
            ("interactor = 'i'\ninput-file = 'a'", "an interactor communicates through stdin and stdout; remove input-file and output-file"),
            ("input-file = 'a'\noutput-file = 'a'", "input-file and output-file must differ"),
        ]);
    }

    #[test]
    fn plain_file_name_is_portable_and_has_no_directory() {
        assert!(Settings::is_plain_file_name("input.txt"));
        for name in ["", "..", "a/b", "a\\b", "c:a", "a\n"] {
            assert!(!Settings::is_plain_file_name(name), "{name:?}");
        }
    }
}

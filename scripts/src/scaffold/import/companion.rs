//! Parses the JSON format of the Competitive Companion browser extension, which CPH also stores.

use super::problem_url;
use crate::util::diagnostics::{emit_note, emit_warning};
use crate::workspace::Settings;
use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

/// In MB. A judge that states a lower limit does not count the memory that any process needs to start.
const MIN_MEMORY_LIMIT: u64 = 16;

/// A problem as its page describes it.
pub struct ProblemPage {
    pub settings: Settings,
    /// The site and the contest, such as `Codeforces - Round 1`.
    pub group: String,
    pub samples: Vec<PageSample>,
    pub batch: Batch,
}

/// A sample from a problem's statement.
#[derive(Deserialize)]
pub struct PageSample {
    pub input: String,
    pub output: String,
}

/// Identifies the set of pages that one click sends.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Batch {
    pub id: Value,
    pub size: usize,
}

/// The extension's message.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    name: String,
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    interactive: Option<bool>,
    /// In MB.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    tests: Vec<PageSample>,
    #[serde(default)]
    input: Value,
    #[serde(default)]
    output: Value,
    batch: Option<Batch>,
}

/// Parses the message `json`, validates its settings, and raises a memory limit below the minimum.
pub(super) fn parse_page(json: &[u8]) -> Result<ProblemPage> {
    let message: Message = serde_json::from_slice(json)?;
    let mut settings = message.to_settings();
    settings.validate()?;
    if settings.memory_limit < MIN_MEMORY_LIMIT {
        emit_note(format_args!(
            "{:?} states {} MB; using the minimum of {MIN_MEMORY_LIMIT} MB",
            message.name, settings.memory_limit
        ));
        settings.memory_limit = MIN_MEMORY_LIMIT;
    }
    Ok(ProblemPage {
        settings,
        group: message.group,
        samples: message.tests,
        batch: message.batch.unwrap_or_default(),
    })
}

impl Message {
    /// Converts this message to problem settings, with defaults for whatever it omits.
    fn to_settings(&self) -> Settings {
        let mut settings = Settings {
            title: self.name.clone(),
            site: problem_url::parse_site_name(&self.group),
            url: self.url.clone(),
            interactive: self.interactive.unwrap_or(false),
            input_file: self.get_file_name(&self.input),
            ..Settings::default()
        };
        // The extension sends 0 or null for a limit that the page does not state.
        if let Some(milliseconds) = self.time_limit.filter(|&limit| limit != 0.0) {
            settings.time_limit = milliseconds / 1000.0;
        }
        if let Some(megabytes) = self.memory_limit.filter(|&limit| limit != 0.0) {
            settings.memory_limit = megabytes.ceil() as u64;
        }
        // Hacker Cup's input is a `regex`: the user runs the program on a downloaded file and uploads
        // its output, so the output file's name does not matter.
        if self.input["type"] != "regex" {
            settings.output_file = self.get_file_name(&self.output);
        }
        settings
    }

    /// Returns the file name in the `input` or `output` object `stream`, or `""` for stdin or stdout.
    ///
    /// A name that is not a plain file name is ignored with a warning.
    fn get_file_name(&self, stream: &Value) -> String {
        if stream["type"] != "file" {
            return String::new();
        }
        let file_name = stream["fileName"].as_str().unwrap_or_default();
        if !Settings::is_plain_file_name(file_name) {
            emit_warning(format_args!(
                "{:?} requires the file {file_name:?}, which is not a plain file name; its crate uses stdin and stdout",
                self.name
            ));
            return String::new();
        }
        file_name.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_settings(fields: &str) -> Settings {
        parse_page(format!(r#"{{"name": "A", "tests": [], {fields}}}"#).as_bytes())
            .unwrap()
            .settings
    }

    #[test]
    fn zero_and_null_limits_use_the_defaults() {
        let settings = parse_settings(r#""timeLimit": 0, "memoryLimit": null"#);
        assert_eq!(settings.time_limit, Settings::default().time_limit);
        assert_eq!(settings.memory_limit, Settings::default().memory_limit);
    }

    #[test]
    fn memory_limit_is_raised_to_the_minimum() {
        assert_eq!(parse_settings(r#""memoryLimit": 4"#).memory_limit, 16);
    }

    #[test]
    fn file_name_with_a_directory_is_ignored() {
        let settings = parse_settings(
            r#""input": {"type": "file", "fileName": "../a.in"}, "output": {"type": "file", "fileName": "a.out"}"#,
        );
        assert_eq!([settings.input_file, settings.output_file], ["", "a.out"]);
    }
}

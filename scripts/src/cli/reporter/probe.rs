//! Formats the events of a probe as a table, with a row per boundary case.

use super::format_verdict_line;
use crate::grading::Verdict;
use crate::process::MEGABYTE;
use crate::stress::probe::{Counterexample, CounterexampleStorage, ProbeEvent};
use crate::util::files;
use crate::util::text::{format_count, format_section, indent_details, ExcerptSize};

/// Formats the events of one probe, which it must receive in order.
#[derive(Default)]
pub struct ProbeTable {
    /// The length of the longest case name.
    name_width: usize,
}

impl ProbeTable {
    /// Returns the lines that `event` adds to the table, each with its newline.
    pub fn format_event(&mut self, event: &ProbeEvent) -> String {
        match event {
            ProbeEvent::Started { cases, limits } => {
                self.name_width = cases.iter().map(|case| case.name.len()).max().unwrap_or(0);
                let milliseconds = limits.time.as_secs_f64() * 1000.0;
                let megabytes = limits.memory / MEGABYTE;
                let label = self.pad_name("limits");
                format!("     {label}  {milliseconds:6.0} ms  {megabytes:6} MB\n")
            }
            ProbeEvent::CaseFinished { name, result } => {
                format_verdict_line(&self.pad_name(name), result)
            }
            ProbeEvent::FailureConfirmed => String::new(),
            ProbeEvent::CounterexampleFound(counterexample) => {
                indent_details(&format_counterexample(counterexample))
            }
            ProbeEvent::CasesSkipped(count) => {
                format!("--   {} not run\n", format_count(*count, "more boundary case"))
            }
        }
    }

    /// Pads `name` with spaces to the width of the table's name column.
    fn pad_name(&self, name: &str) -> String {
        format!("{name:width$}", width = self.name_width)
    }
}

/// Formats the failure, the input and the storage location of `counterexample`.
fn format_counterexample(counterexample: &Counterexample) -> String {
    let Counterexample { input, result, storage } = counterexample;
    let mut text = format!("{}\n", result.detail.trim_end());
    text += &format_section("input", input, ExcerptSize::BRIEF);
    if !matches!(result.verdict, Verdict::Exceeded(_)) {
        text += &result.format_stderr(ExcerptSize::BRIEF);
    }
    let storage_line = match storage {
        CounterexampleStorage::Added(path) => format!("saved as {}", files::display_path(path)),
        CounterexampleStorage::Existing(path) => {
            format!("already saved as {}", files::display_path(path))
        }
        CounterexampleStorage::TargetDirectory(message) => message.clone(),
    };
    text + &storage_line
}

//! I/O analysis: decides which of the snippets' buffers are safe for a program.
//!
//! `println!` and `input!` are fast because they have their own buffers. That is correct only if no
//! other code prints, reads or exits. The contest snippets therefore disable those buffers by
//! default, and this module searches the code that `main` reaches to decide whether to enable them.
//! A `Writer` has the opposite default: it buffers unless this module disables that.
//!
//! Each switch is a constant in a snippet, `option_env!("JUDGE_…").is_some()`. A Cargo build gets
//! the environment variable, and in a bundle the expression is replaced by `true` or `false`.
//!
//! | buffer of | is disabled if the program |
//! | --- | --- |
//! | `println!` | has other output; may block on another reader; does not end with `run_solve`; or calls `process::exit`, unless the judge runs Linux and no thread is spawned |
//! | `input!` | uses `stdin()`, or spawns a thread. `input!` then consumes one token and the whitespace after it |
//! | `Writer` | has other output, or calls an `exit` |
//!
//! C functions, raw file descriptors and child processes count as both output and input.
//!
//! The analysis is conservative: a false positive only costs speed. `stdin_conflicts` finds the few
//! combinations that are incorrect with any setting.

mod name_resolution;
mod operation;
mod search;
mod stdin_conflicts;
#[cfg(test)]
mod tests;

use super::link::{link_problem, LinkedSource};
use super::prune::{PruneLevel, PrunedSource};
use crate::syntax::cfg::CfgSet;
use crate::syntax::MappedSource;
use crate::util::TOOL;
use crate::workspace::{JudgeProfile, Problem};
use anyhow::Result;
use operation::OperationKind;
pub use search::IoSearch;
use std::path::Path;

const BUFFERS_OUTPUT: &str = "JUDGE_BUFFERS_OUTPUT";
const READS_AHEAD: &str = "JUDGE_READS_AHEAD";
const WRITES_THROUGH: &str = "JUDGE_WRITES_THROUGH";

/// The buffers that a program can use. Each `*_blocker` is the source location and the operation
/// that disable a buffer, or `None` if the buffer is safe.
#[derive(Clone, Default)]
pub struct IoBuffering {
    println_blocker: Option<String>,
    input_blocker: Option<String>,
    writer_blocker: Option<String>,
    /// Whether every buffer is disabled because the program was not analysed.
    is_unanalyzed: bool,
    /// Whether other code may block on stdin, while the other process waits for buffered output.
    shares_stdin: bool,
    /// Error messages, with source locations, for the faults that no switch can fix.
    pub conflicts: Vec<String>,
}

impl IoBuffering {
    /// Returns the setting with every buffer disabled, which is correct for any program.
    pub fn unbuffered() -> Self {
        Self { is_unanalyzed: true, ..Self::default() }
    }

    /// Analyses the crate of `problem` whose root file is `root`, for a Cargo build. If it cannot be
    /// linked, every buffer is disabled, and the compiler or `bundle` reports the cause.
    pub fn from_crate(
        problem: &Problem,
        root: &Path,
        profile: &JudgeProfile,
        cfg_set: &CfgSet,
    ) -> Self {
        match link_problem(problem, root, profile, problem.package.edition.as_str()) {
            Ok(linked) => Self::from_linked(&linked, profile, cfg_set),
            Err(_) => Self::unbuffered(),
        }
    }

    /// Analyses the code of `linked` that is reachable under `cfg_set`, for a Cargo build. If the
    /// analysis fails, every buffer is disabled.
    pub fn from_linked(linked: &LinkedSource, profile: &JudgeProfile, cfg_set: &CfgSet) -> Self {
        PrunedSource::new(linked, PruneLevel::KeepAll)
            .and_then(|unpruned| {
                Self::from_pruned(&unpruned, PruneLevel::Reachable, profile, cfg_set)
            })
            .unwrap_or_else(|_| Self::unbuffered())
    }

    /// Determines which buffers are safe for `pruned` on the judge `profile`, and which I/O
    /// conflicts it has. Code is ignored if `cfg_set` disables it, or if it is unreachable from
    /// `main` at `level`.
    pub fn from_pruned(
        pruned: &PrunedSource,
        level: PruneLevel,
        profile: &JudgeProfile,
        cfg_set: &CfgSet,
    ) -> Result<Self> {
        let has_findings = |result: &Result<Self>| {
            result.as_ref().is_ok_and(|buffering| {
                buffering.describe_disabled_buffer().is_some() || !buffering.conflicts.is_empty()
            })
        };
        IoSearch::search_reachable_code(
            pruned,
            level,
            cfg_set,
            |search| Self::from_search(search, profile),
            has_findings,
        )?
    }

    /// Finds the operation that disables each buffer, by the table in the module comment. Also
    /// collects the errors for stdin conflicts and for snippet copies that lack a switch. If the
    /// source does not parse, every buffer is disabled.
    fn from_search(search: &IoSearch, profile: &JudgeProfile) -> Result<Self> {
        use OperationKind::*;

        let Some(operations) = search.list_operations()? else { return Ok(Self::unbuffered()) };
        let find_first =
            |kind: OperationKind| operations.iter().find(|operation| operation.kind == kind);
        let has_operation = |kind: OperationKind| find_first(kind).is_some();
        let find_blocker = |kinds: &[OperationKind]| {
            let operation = kinds.iter().find_map(|&kind| find_first(kind))?;
            Some(format!(
                "{} {}",
                search.format_location(operation.token_index),
                operation.kind.describe_effect()
            ))
        };
        let mut buffering = Self { shares_stdin: has_operation(OtherInput), ..Self::default() };
        if has_operation(SnippetPrint) {
            let mut blocking_kinds = vec![OtherOutput, RawAccess, SnippetWriter, OtherInput];
            // Only on Linux can the snippet flush its buffer during `process::exit`.
            let runs_on_linux = cfg!(target_os = "linux") && profile.is_known() && !profile.windows;
            if !runs_on_linux || has_operation(ThreadSpawn) {
                blocking_kinds.push(ProcessExit);
            }
            buffering.println_blocker =
                find_blocker(&blocking_kinds).or_else(|| search.find_missing_flush());
        }
        if has_operation(SnippetInput) {
            buffering.input_blocker =
                find_blocker(&[OtherInput, ReadToEnd, RawAccess, ThreadSpawn]);
            buffering.conflicts.extend(stdin_conflicts::find_conflict(search, &operations));
        }
        if has_operation(SnippetWriter) {
            buffering.writer_blocker =
                find_blocker(&[OtherOutput, RawAccess, SnippetPrint, ProcessExit, AnyExit]);
        }
        buffering.conflicts.extend(buffering.find_missing_switch(search.tokens.text));
        Ok(buffering)
    }

    /// Returns an error message if a buffer must be disabled, but `source_text` lacks its switch.
    fn find_missing_switch(&self, source_text: &str) -> Option<String> {
        let switches = [
            (&self.println_blocker, BUFFERS_OUTPUT),
            (&self.input_blocker, READS_AHEAD),
            (&self.writer_blocker, WRITES_THROUGH),
        ];
        for (blocker, variable) in switches {
            if let Some(blocker) = blocker
                && !source_text.contains(variable)
            {
                return Some(format!("{blocker}, which your edited copy of a snippet is too old to support; run `{TOOL} sync`"));
            }
        }
        None
    }

    /// Lists the environment variable of each switch, and whether it is to be set.
    pub fn list_env_switches(&self) -> [(&'static str, bool); 3] {
        [
            (BUFFERS_OUTPUT, self.println_blocker.is_none() && !self.is_unanalyzed),
            (
                READS_AHEAD,
                self.input_blocker.is_none() && !self.shares_stdin && !self.is_unanalyzed,
            ),
            (WRITES_THROUGH, self.writer_blocker.is_some() || self.is_unanalyzed),
        ]
    }

    /// Returns `source` with the `option_env!` expression of each switch replaced by its value.
    pub fn apply_to_source(&self, source: &MappedSource) -> MappedSource {
        let mut replacements = Vec::new();
        for (variable, is_set) in self.list_env_switches() {
            let expression = format!("option_env!(\"{variable}\").is_some()");
            for (start, _) in source.text.match_indices(&expression) {
                replacements.push((start..start + expression.len(), is_set.to_string()));
            }
        }
        source.with_replacements(replacements)
    }

    /// Returns a message that names each unbuffered stream and its cause, or `None` if there is none.
    pub fn describe_disabled_buffer(&self) -> Option<String> {
        let mut sentences = Vec::new();
        if let Some(blocker) = self.println_blocker.as_ref().or(self.writer_blocker.as_ref()) {
            sentences.push(format!("output is unbuffered, since {blocker}"));
        }
        if let Some(blocker) = &self.input_blocker {
            sentences.push(format!("input is unbuffered, since {blocker}"));
        }
        (!sentences.is_empty()).then(|| sentences.join("; "))
    }
}

//! The outcome of a finished run, and the description of a failed one.

use super::limits::{Limit, Limits, MEGABYTE};
use super::platform;
use crate::util::text::format_excerpt;
use std::process::ExitStatus;
use std::time::Duration;

/// The output and measurements of a program that has terminated.
pub struct RunResult {
    pub termination: Termination,
    pub(super) limits: Limits,
    /// The wall-clock time that counts against the limit.
    pub time: Duration,
    /// The peak memory in bytes.
    pub memory: u64,
    /// The program's answer. It is truncated if a limit was exceeded.
    pub output: Vec<u8>,
    /// Whether `output` was read from the answer file instead of stdout.
    pub used_answer_file: bool,
    /// Everything else that the program wrote. Long text is reduced to its start and end.
    pub stderr: Vec<u8>,
    pub wrote_to_stderr: bool,
    /// Whether a stack held more than half of the memory when it was last measured.
    pub(super) is_mostly_stack: bool,
}

/// How a program terminated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Termination {
    Success,
    Failure(ExitStatus),
    Exceeded(Limit),
}

impl RunResult {
    /// Describes why the run failed, as a predicate such as `exited with …`. Returns `None` on
    /// success. If most of the memory was stack, a second line reports deep recursion.
    pub fn describe_failure(&self) -> Option<String> {
        let Limits { time, memory, output, .. } = self.limits;
        let mut description = match self.termination {
            Termination::Success => return None,
            Termination::Failure(status) => {
                format!("exited with {}", platform::format_exit_status(status))
            }
            Termination::Exceeded(Limit::Time) => {
                format!("exceeded the time limit of {} s", time.as_secs_f64())
            }
            Termination::Exceeded(Limit::Memory) => {
                format!("exceeded the memory limit of {} MB", memory / MEGABYTE)
            }
            Termination::Exceeded(Limit::Output) => {
                format!("printed more than {} MB", output / MEGABYTE)
            }
        };
        // A panic during deep recursion is not caused by the stack's size.
        let is_panic =
            matches!(self.termination, Termination::Failure(status) if status.code().is_some());
        if self.is_mostly_stack && !is_panic {
            description += "\nmost of the memory was stack: the recursion is infinite or too deep";
        }
        Some(description)
    }

    /// Describes why the run failed, followed by an excerpt of stderr. Returns `None` on success.
    pub fn describe_failure_with_stderr(&self) -> Option<String> {
        let description = format!("{}\n{}", self.describe_failure()?, format_excerpt(&self.stderr));
        Some(description.trim_end().to_owned())
    }
}

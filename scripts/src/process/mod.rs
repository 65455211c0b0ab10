//! Runs solutions, generators, references and checkers under resource limits.
//!
//! A [`Program`] describes a command, and [`Limits`] its limits. A [`RunningProcess`] starts it and
//! polls its resource usage until it exits, which produces a [`RunResult`].
//!
//! `unix` and `windows` implement the same `ProcessTree` interface: a program with all of its
//! descendants, measured and killed together. `unix` uses a `supervisor` process, and `windows` a
//! job object. Invariant: no process outlives its run, even if `judge` itself is killed.

mod command;
mod limits;
mod result;
mod running;
mod stack;
#[cfg(unix)]
pub mod supervisor;
#[cfg(unix)]
mod syscalls;
#[cfg(unix)]
mod unix;
mod usage;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

pub use command::{NamedFiles, Program};
pub use limits::{Limit, Limits, MEGABYTE};
pub use result::{RunResult, Termination};
pub use running::RunningProcess;

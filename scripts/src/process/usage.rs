//! The measurements that each platform reports for a process tree.

use std::process::ExitStatus;
use std::time::Duration;

/// The resources that a running program and its descendants use.
#[derive(Clone, Copy, Default)]
pub struct ResourceUsage {
    /// In bytes.
    pub memory: u64,
    pub cpu_time: Duration,
}

/// The final measurements of a process that has exited.
pub struct ProcessExit {
    pub status: ExitStatus,
    /// In bytes.
    pub peak_memory: u64,
    pub wall_time: Duration,
}

//! The resource limits of one run. All sizes are in bytes.

use serde::{Deserialize, Serialize};
use std::time::Duration;

pub const MEGABYTE: u64 = 1 << 20;

/// The resources that a program may use.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
    /// On Linux, `RLIMIT_AS`: a cap on the entire address space, resident or not.
    pub address_space: Option<u64>,
    /// On Linux, `RLIMIT_DATA`: a cap on all memory except the main thread's stack, resident or not.
    pub data: Option<u64>,
    /// On Linux, whether the main thread's stack may grow to the system's hard limit.
    pub has_unlimited_stack: bool,
}

/// A kind of limit that a program can exceed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Time,
    Memory,
    Output,
}

impl Limits {
    /// The limits of generators, references and checkers, which may be slow but must terminate.
    pub const HELPER: Self = Self {
        time: Duration::from_secs(30),
        memory: 2048 * MEGABYTE,
        output: 128 * MEGABYTE,
        address_space: None,
        data: None,
        has_unlimited_stack: false,
    };

    /// Returns these limits without the caps that count reserved but unused memory.
    pub fn without_reservation_caps(self) -> Self {
        Self { address_space: None, data: None, ..self }
    }

    /// Returns the first limit that the measurements exceed, in the order output, memory, time.
    pub(super) fn find_exceeded(&self, time: Duration, memory: u64, output: u64) -> Option<Limit> {
        if output > self.output {
            Some(Limit::Output)
        } else if memory > self.memory {
            Some(Limit::Memory)
        } else if time > self.time {
            Some(Limit::Time)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usage_equal_to_the_limits_is_allowed() {
        let Limits { time, memory, output, .. } = Limits::HELPER;
        assert_eq!(Limits::HELPER.find_exceeded(time, memory, output), None);
    }

    #[test]
    fn output_takes_precedence_over_memory_and_memory_over_time() {
        let find = |memory, output| Limits::HELPER.find_exceeded(Duration::MAX, memory, output);
        assert_eq!(find(u64::MAX, u64::MAX), Some(Limit::Output));
        assert_eq!(find(u64::MAX, 0), Some(Limit::Memory));
        assert_eq!(find(0, 0), Some(Limit::Time));
    }
}

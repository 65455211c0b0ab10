//! Relays data between a solution and an interactor, and records its timing and its last messages.
//!
//! Invariant: the log's memory use is bounded, however much the processes send.

use crate::util::text::format_excerpt;
use std::collections::VecDeque;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const MAX_MESSAGES: usize = 64;
/// A message that grows past twice this length is truncated to its last so many bytes.
const RETAINED_BYTES: usize = 4096;
const DISPLAYED_LINES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    Solution,
    Interactor,
}

/// Consecutive data from one sender.
struct Message {
    sender: Sender,
    bytes: Vec<u8>,
}

/// The record of one interaction.
pub struct InteractionLog {
    /// The most recent messages, oldest first.
    messages: VecDeque<Message>,
    /// When either process last sent data.
    pub last_message_time: Instant,
    /// The total of the delays that preceded the interactor's messages.
    pub interactor_time: Duration,
    pub solution_byte_count: u64,
}

/// An [`InteractionLog`] that the relay threads share.
#[derive(Clone)]
pub struct SharedLog(Arc<Mutex<InteractionLog>>);

impl SharedLog {
    /// Creates an empty log whose clock starts now.
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(InteractionLog {
            messages: VecDeque::new(),
            last_message_time: Instant::now(),
            interactor_time: Duration::ZERO,
            solution_byte_count: 0,
        })))
    }

    /// Locks the log, even if a relay thread has panicked.
    pub fn lock(&self) -> MutexGuard<'_, InteractionLog> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Spawns a thread that copies `source` to `destination`, logging the data as from `sender`.
    ///
    /// It keeps reading after the receiver has exited, so that the sender never gets a broken pipe.
    pub fn spawn_relay(
        &self,
        sender: Sender,
        mut source: PipeReader,
        mut destination: PipeWriter,
    ) -> JoinHandle<()> {
        let log = self.clone();
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = source.read(&mut buffer) {
                log.lock().record_data(sender, &buffer[..length]);
                let _ = destination.write_all(&buffer[..length]);
                #[cfg(unix)]
                spin_until_readable(&source);
            }
        })
    }
}

/// Busy-waits up to 50 µs for data on `pipe`, because waking a core takes longer than a fast reply.
#[cfg(unix)]
fn spin_until_readable(pipe: &PipeReader) {
    use rustix::event::{poll, PollFd, PollFlags, Timespec};
    let mut descriptors = [PollFd::new(pipe, PollFlags::IN)];
    let start_time = Instant::now();
    while poll(&mut descriptors, Some(&Timespec::default())) == Ok(0)
        && start_time.elapsed().as_micros() < 50
    {
        thread::yield_now();
    }
}

impl InteractionLog {
    /// Appends `bytes` from `sender`, updates the counters, and discards the oldest excess data.
    fn record_data(&mut self, sender: Sender, bytes: &[u8]) {
        let now = Instant::now();
        match sender {
            Sender::Solution => self.solution_byte_count += bytes.len() as u64,
            Sender::Interactor => self.interactor_time += now - self.last_message_time,
        }
        self.last_message_time = now;
        match self.messages.back_mut() {
            Some(message) if message.sender == sender => {
                message.bytes.extend_from_slice(bytes);
                let length = message.bytes.len();
                if length > 2 * RETAINED_BYTES {
                    message.bytes.splice(..length - RETAINED_BYTES, "…".bytes());
                }
            }
            _ => self.messages.push_back(Message { sender, bytes: bytes.to_vec() }),
        }
        if self.messages.len() > MAX_MESSAGES {
            self.messages.pop_front();
        }
    }

    /// Returns the interactor's time, assuming that it also causes the delay since the last message.
    pub fn compute_max_interactor_time(&self) -> Duration {
        self.interactor_time + self.last_message_time.elapsed()
    }

    /// Formats the last lines exchanged, under a heading.
    pub fn format_tail(&self) -> String {
        let lines = self.format_last_lines(DISPLAYED_LINES);
        if lines.is_empty() {
            return "interaction log: nothing was sent".to_owned();
        }
        format!("end of the interaction log:\n  {}", lines.join("\n  "))
    }

    /// Formats the diagnosis of a deadlock, which quotes the last line sent and ends with a newline.
    pub fn format_deadlock(&self) -> String {
        let last_line = match self.format_last_lines(1).pop() {
            Some(line) => format!("last sent by the {}", line.trim_start()),
            None => "nothing was sent".to_owned(),
        };
        let advice = "flush after each line, and read only what the other side sends";
        format!("both were waiting; {last_line}\n{advice}\n")
    }

    /// Returns the last `line_count` lines exchanged, each prefixed with its sender.
    fn format_last_lines(&self, line_count: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for message in &self.messages {
            let sender = match message.sender {
                Sender::Solution => "solution",
                Sender::Interactor => "interactor",
            };
            for line in message.bytes.split_inclusive(|&byte| byte == b'\n') {
                let excerpt = format_excerpt(line);
                let text = excerpt.trim_end().strip_prefix("    ").unwrap_or_default();
                let suffix = if line.ends_with(b"\n") { "" } else { " (no newline)" };
                lines.push(format!("{sender:>10}: {text}{suffix}"));
            }
        }
        lines.split_off(lines.len().saturating_sub(line_count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_log_reports_that_nothing_was_sent() {
        assert_eq!(SharedLog::new().lock().format_tail(), "interaction log: nothing was sent");
    }

    #[test]
    fn lines_are_labeled_with_their_sender() {
        let shared_log = SharedLog::new();
        let mut log = shared_log.lock();
        log.record_data(Sender::Interactor, b"3\n");
        log.record_data(Sender::Solution, b"? ");
        log.record_data(Sender::Solution, b"1\n! 2");
        let lines = "interactor: 3\n    solution: ? 1\n    solution: ! 2 (no newline)";
        assert_eq!(log.format_tail(), format!("end of the interaction log:\n  {lines}"));
        assert_eq!(log.solution_byte_count, 7);
    }

    #[test]
    fn memory_use_is_bounded() {
        let shared_log = SharedLog::new();
        let mut log = shared_log.lock();
        for sender in [Sender::Interactor, Sender::Solution].repeat(1000) {
            log.record_data(sender, b"1\n");
        }
        for number in 0..100_000 {
            log.record_data(Sender::Solution, format!("{number}\n").as_bytes());
        }
        assert_eq!(log.messages.len(), MAX_MESSAGES);
        let last_length = log.messages.back().unwrap().bytes.len();
        assert!((RETAINED_BYTES..=2 * RETAINED_BYTES).contains(&last_length));
        let first_line = "both were waiting; last sent by the solution: 99999";
        assert_eq!(log.format_deadlock().lines().next(), Some(first_line));
    }
}

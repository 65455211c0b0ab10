//! Detects presses of Enter in watch mode. It reads lines and leaves the terminal mode unchanged, so
//! nothing needs restoring on exit.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// Receives one message for each line on stdin.
pub struct EnterKey {
    presses: Receiver<()>,
}

impl EnterKey {
    /// Starts a thread that reads stdin. In a background process no press is ever detected, because
    /// reading the terminal would suspend the process.
    pub fn start_listening() -> Self {
        let (sender, presses) = mpsc::channel();
        if !is_background_process() {
            thread::spawn(move || {
                let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
                lines.try_for_each(|_| sender.send(()))
            });
        }
        Self { presses }
    }

    /// Discards the pending presses, and returns whether there were any.
    pub fn take_presses(&self) -> bool {
        self.presses.try_iter().count() > 0
    }
}

/// Whether stdin is a terminal whose foreground process group is not that of this process.
fn is_background_process() -> bool {
    #[cfg(unix)]
    return rustix::termios::tcgetpgrp(io::stdin())
        .is_ok_and(|group| group != rustix::process::getpgrp());
    #[cfg(not(unix))]
    false
}

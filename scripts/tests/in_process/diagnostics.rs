//! Captures the library's diagnostics. A process has one handler, so all tests share this one.

use scripts::util::diagnostics::{install_handler, Diagnostic};
use std::cell::RefCell;

thread_local!(static CAPTURED: RefCell<Vec<Diagnostic>> = RefCell::default());

/// Calls `action`, and returns its result and the diagnostics that it emitted on this thread.
pub fn capture_diagnostics<T>(action: impl FnOnce() -> T) -> (T, Vec<Diagnostic>) {
    install_handler(|diagnostic| CAPTURED.with_borrow_mut(|list| list.push(diagnostic)));
    CAPTURED.take();
    let result = action();
    (result, CAPTURED.take())
}

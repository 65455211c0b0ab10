//! Typed messages that do not stop a command, such as a note that a manifest was updated.
//!
//! No module outside `cli` prints. Results are returned to the caller, and a side message is
//! emitted as a [`Diagnostic`] to the handler that `cli` installs at startup. Without a handler, as
//! in a unit test, diagnostics are discarded.

use std::fmt::Display;
use std::sync::OnceLock;

/// A message for the user that is not a command's result.
#[derive(Clone, Debug, PartialEq)]
pub enum Diagnostic {
    /// Information that needs no action.
    Note(String),
    /// A likely mistake that does not stop the command.
    Warning(String),
    /// An error that `--force` overrode.
    OverriddenError(String),
    /// Rendered messages from Cargo or rustc, to be shown unchanged.
    CompilerOutput(String),
}

static HANDLER: OnceLock<fn(Diagnostic)> = OnceLock::new();

/// Makes `handler` receive every later diagnostic, from any thread. Only the first call has an effect.
pub fn install_handler(handler: fn(Diagnostic)) {
    HANDLER.get_or_init(|| handler);
}

/// Passes `diagnostic` to the installed handler.
pub fn emit_diagnostic(diagnostic: Diagnostic) {
    if let Some(handler) = HANDLER.get() {
        handler(diagnostic);
    }
}

/// Emits `message` as a [`Diagnostic::Note`].
pub fn emit_note(message: impl Display) {
    emit_diagnostic(Diagnostic::Note(message.to_string()));
}

/// Emits `message` as a [`Diagnostic::Warning`].
pub fn emit_warning(message: impl Display) {
    emit_diagnostic(Diagnostic::Warning(message.to_string()));
}

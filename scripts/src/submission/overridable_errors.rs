//! Errors that reject a bundle although it compiles and fits the size limit. `--force` overrides
//! all of these, and no others.

use crate::util::diagnostics::{emit_diagnostic, Diagnostic};
use crate::util::error::Error;
use crate::util::text::format_count;
use anyhow::Result;

/// Whether errors are overridden, and otherwise how the user can request that.
#[derive(Clone, Copy, PartialEq)]
pub enum ForceMode {
    /// The command has no `--force` option.
    Unavailable,
    /// An error suggests `--force`.
    SuggestOption,
    /// An error suggests `--force` or the Enter key, which watch mode accepts.
    SuggestOptionOrEnter,
    /// Errors are reported and overridden.
    Enabled,
}

/// Applies a [`ForceMode`] to errors, and counts those that it overrides.
pub struct OverridableErrors {
    force_mode: ForceMode,
    overridden_count: usize,
}

impl OverridableErrors {
    /// Creates a handler that has overridden no errors.
    pub fn new(force_mode: ForceMode) -> Self {
        Self { force_mode, overridden_count: 0 }
    }

    /// Emits `error` as a diagnostic if forcing is enabled. Otherwise returns it, with the same exit
    /// status and a hint on overriding it. A cancellation is never overridden.
    pub fn raise_error(&mut self, error: anyhow::Error) -> Result<()> {
        let mut classified = Error::from_anyhow(&error);
        let (Error::CheckFailed(message) | Error::Setup(message)) = &mut classified else {
            return Err(error);
        };
        let action = match self.force_mode {
            ForceMode::Unavailable => return Err(error),
            ForceMode::SuggestOption => "add `--force`",
            ForceMode::SuggestOptionOrEnter => "press Enter, or add `--force`,",
            ForceMode::Enabled => {
                emit_diagnostic(Diagnostic::OverriddenError(message.clone()));
                self.overridden_count += 1;
                return Ok(());
            }
        };
        message.push_str(&format!("\n{action} to get the bundle anyway"));
        Err(classified.into())
    }

    /// Raises `messages` as one failed check, with a line for each. Does nothing if there are none.
    pub fn raise_messages(&mut self, messages: &[String]) -> Result<()> {
        if messages.is_empty() {
            return Ok(());
        }
        self.raise_error(Error::CheckFailed(messages.join("\n")).into())
    }

    /// Returns the summary clause that counts the overridden errors, or `None` if there are none.
    pub fn format_summary(&self) -> Option<String> {
        if self.overridden_count == 0 {
            return None;
        }
        Some(format!("FORCED past {}", format_count(self.overridden_count, "error")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raise_with_mode(force_mode: ForceMode, error: Error) -> Result<(), Error> {
        let outcome = OverridableErrors::new(force_mode).raise_error(error.into());
        outcome.map_err(|error| Error::from_anyhow(&error))
    }

    #[test]
    fn hint_preserves_error_variant() {
        for create_error in [Error::CheckFailed, Error::Setup] {
            assert_eq!(
                raise_with_mode(ForceMode::SuggestOption, create_error("x".to_owned())),
                Err(create_error("x\nadd `--force` to get the bundle anyway".to_owned()))
            );
        }
    }

    #[test]
    fn command_without_force_option_gives_no_hint() {
        let error = Error::CheckFailed("x".to_owned());
        assert_eq!(raise_with_mode(ForceMode::Unavailable, error.clone()), Err(error));
    }

    #[test]
    fn force_does_not_override_cancellation() {
        assert_eq!(raise_with_mode(ForceMode::Enabled, Error::Cancelled), Err(Error::Cancelled));
    }

    #[test]
    fn summary_counts_overridden_errors() {
        let mut errors = OverridableErrors::new(ForceMode::Enabled);
        errors.raise_messages(&[]).unwrap();
        assert_eq!(errors.format_summary(), None);
        errors.raise_messages(&["a".to_owned(), "b".to_owned()]).unwrap();
        assert_eq!(errors.format_summary().unwrap(), "FORCED past 1 error");
    }
}

//! The error enum that decides a command's exit status.
//!
//! Functions return [`anyhow::Result`], so that each caller can add context. The exit status depends
//! only on the [`Error`] at the root of that chain, never on a message's text. A chain that has no
//! [`Error`], such as a failed file read, counts as [`Error::Setup`].

/// Why a command stopped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The solution failed a test or another check, such as compiling.
    #[error("{0}")]
    CheckFailed(String),
    /// Wrong usage, or a fault in the workspace, a checker or the environment.
    #[error("{0}")]
    Setup(String),
    /// A later save made the work obsolete. Nothing is printed.
    #[error("cancelled")]
    Cancelled,
    /// One or more errors have been printed already. Holds the highest exit status among them.
    #[error("failed with status {0}")]
    Reported(u8),
}

impl Error {
    /// Classifies `error` by its root cause, and flattens its context into the message.
    ///
    /// Unlike an [`anyhow::Error`], the result can be cloned, so a cached failure can be returned again.
    pub fn from_anyhow(error: &anyhow::Error) -> Self {
        match error.downcast_ref() {
            Some(Self::CheckFailed(_)) => Self::CheckFailed(format!("{error:#}")),
            Some(Self::Setup(_)) | None => Self::Setup(format!("{error:#}")),
            Some(silent @ (Self::Cancelled | Self::Reported(_))) => silent.clone(),
        }
    }

    /// The exit status of a command that stops with this error.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Cancelled => 0,
            Self::CheckFailed(_) => 1,
            Self::Setup(_) => 2,
            Self::Reported(status) => *status,
        }
    }
}

/// Returns early with an [`Error::CheckFailed`], whose message is formatted as by `format!`.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::util::error::Error::CheckFailed(format!($($message)*)).into())
    };
}
pub(crate) use fail;

#[cfg(test)]
mod tests {
    use super::*;

    fn classify_with_context(error: impl Into<anyhow::Error>) -> Error {
        Error::from_anyhow(&error.into().context("in a"))
    }

    #[test]
    fn failed_check_keeps_its_class_under_context() {
        let error = classify_with_context(Error::CheckFailed("WA".to_owned()));
        assert_eq!(error, Error::CheckFailed("in a: WA".to_owned()));
        assert_eq!(error.exit_status(), 1);
    }

    #[test]
    fn untyped_error_is_a_setup_error() {
        let error = classify_with_context(anyhow::anyhow!("the checker crashed"));
        assert_eq!(error, Error::Setup("in a: the checker crashed".to_owned()));
        assert_eq!(error.exit_status(), 2);
    }

    #[test]
    fn cancellation_is_not_a_failure() {
        assert_eq!(classify_with_context(Error::Cancelled).exit_status(), 0);
    }
}

//! A lazily computed value whose computation may fail.

use crate::util::error::Error;
use anyhow::Result;
use std::sync::OnceLock;

/// The result of a fallible computation that runs at most once, on any thread.
///
/// A cached error keeps its [`Error`] variant, so every caller gets the same exit status.
pub struct CachedResult<T> {
    result: OnceLock<Result<T, Error>>,
}

impl<T> Default for CachedResult<T> {
    fn default() -> Self {
        Self { result: OnceLock::new() }
    }
}

impl<T> From<Result<T>> for CachedResult<T> {
    fn from(result: Result<T>) -> Self {
        Self { result: OnceLock::from(result.map_err(|error| Error::from_anyhow(&error))) }
    }
}

impl<T> CachedResult<T> {
    /// Returns the cached value or error, calling `compute` first if there is neither.
    pub fn get_or_compute(&self, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
        let result =
            self.result.get_or_init(|| compute().map_err(|error| Error::from_anyhow(&error)));
        result.as_ref().map_err(|error| error.clone().into())
    }

    /// Returns the value if it has been computed successfully, without computing it.
    pub fn get(&self) -> Option<&T> {
        self.result.get()?.as_ref().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn value_is_computed_once() {
        let cached = CachedResult::default();
        assert_eq!(cached.get(), None);
        assert_eq!(cached.get_or_compute(|| Ok(1)).unwrap(), &1);
        assert_eq!(cached.get_or_compute(|| Ok(2)).unwrap(), &1);
    }

    #[test]
    fn cached_error_keeps_its_variant() {
        for expected in [
            Error::CheckFailed("it does not compile".to_owned()),
            Error::Setup("the checker crashed".to_owned()),
            Error::Cancelled,
        ] {
            let cached = CachedResult::<()>::from(Err(expected.clone().into()));
            let error = cached.get_or_compute(|| Ok(())).unwrap_err();
            assert_eq!(Error::from_anyhow(&error), expected);
        }
    }
}

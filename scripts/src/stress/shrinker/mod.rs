//! Minimizes a failing input.
//!
//! The shrinker never edits the input's text. It edits the sequence of random choices that the
//! generator consumed, and replays the generator on the result, as Hypothesis does. Every candidate
//! therefore has the input's format, and is validated like any other generated input. Lower choices
//! give smaller sizes and values.
//!
//! Suppose that a generator chooses a length and then that many values, and that the solution fails
//! whenever a value exceeds 40:
//!
//! | choices | input | edit |
//! | --- | --- | --- |
//! | `3 17 58 9` | `17 58 9` | |
//! | `1 58` | `58` | lower the count, and delete as many elements |
//! | `1 41` | `41` | lower one choice by binary search |
//!
//! A large input is first reduced by a binary search on its scale. `passes` has the edits.

mod passes;
#[cfg(test)]
mod tests;

use super::generation_params::GenerationParams;
use super::generator::{GeneratedInput, GenerationOutcome, Generator};
use crate::util::diagnostics::emit_warning;
use anyhow::{ensure, Result};
use passes::{FailurePredicate, Shrinker};
use std::time::{Duration, Instant};

/// The default timeout for shrinking one failure.
pub const DEFAULT_SHRINK_TIMEOUT: Duration = Duration::from_secs(20);
/// An input longer than this is reduced by scale before its choices are edited.
const LARGE_INPUT_BYTES: usize = 1000;

/// Searches for failing inputs smaller than `original` until none is found or `timeout` expires, which
/// emits a warning. Fails if `generator` does not reproduce `original`.
///
/// `still_fails` tests a valid candidate. The caller must keep each input for which it returns true: the
/// last such input is the smallest.
pub fn shrink_input(
    generator: &Generator,
    original: &GeneratedInput,
    timeout: Duration,
    still_fails: &mut FailurePredicate,
) -> Result<()> {
    let deadline = Instant::now() + timeout;
    ensure!(
        generator.is_reproducible(original)?,
        "the generator failed: it must take all its randomness from `choices`, and not from a hash table's order"
    );
    let mut params = original.params;
    if original.input.len() > LARGE_INPUT_BYTES {
        params = minimize_scale(generator, original, deadline, still_fails)?;
    }
    let Some(recorded) = generator.record_choices(params)? else { return Ok(()) };
    let replay = |choices: &[u64]| generator.replay_choices(choices);
    let mut is_valid_and_fails =
        |input: &[u8]| Ok(generator.find_rejection(input)?.is_none() && still_fails(input)?);
    let mut shrinker = Shrinker::new(recorded, &replay, &mut is_valid_and_fails, deadline);
    shrinker.run_passes()?;
    if shrinker.is_timed_out() {
        let seconds = timeout.as_secs();
        emit_warning(format_args!(
            "stopped shrinking after {seconds} s; a smaller input may exist"
        ));
    }
    Ok(())
}

/// Binary-searches for the lowest scale at which the shape of `original` still fails, and returns
/// the parameters of that input.
fn minimize_scale(
    generator: &Generator,
    original: &GeneratedInput,
    deadline: Instant,
    still_fails: &mut FailurePredicate,
) -> Result<GenerationParams> {
    let mut failing_params = original.params;
    let mut min_scale = 0;
    while min_scale < failing_params.scale && Instant::now() < deadline {
        let scale = min_scale.midpoint(failing_params.scale);
        let outcome = generator.generate_input(GenerationParams { scale, ..failing_params })?;
        if let GenerationOutcome::Generated(candidate) = outcome
            && candidate.params.scale <= scale
            && candidate.input.len() < original.input.len()
            && still_fails(&candidate.input)?
        {
            failing_params = candidate.params;
        } else {
            min_scale = scale + 1;
        }
    }
    Ok(failing_params)
}

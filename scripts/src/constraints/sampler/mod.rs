//! Generates a random input from an [`InputSpec`]. The result may be invalid, so callers validate it.
//!
//! The sampler is a backtracking search over the block tree. One iteration of a block samples the
//! block's variables, sizes first, and then its child blocks. Each value is chosen from its current
//! interval. If interval propagation then finds a conflict, the nearest consistent value replaces it.
//! An iteration that fails is rolled back and retried, and after that the enclosing iteration is.
//!
//! Take `n: usize, k: usize, a: [u32; k]` with `1 ≤ n, k ≤ 9`, `1 ≤ a ≤ n` and `distinct a`:
//!
//! 1. `feasibility` adds `k ≤ n`, and `plan` computes the initial intervals, once for all inputs.
//! 2. `values` chooses `n = 7`, `propagation` narrows `k` to `1..=7`, and `values` chooses `k = 3`.
//! 3. `proposals` has `columns` generate three distinct values up to 7 before the loop starts.
//! 4. `search` runs the loop's iterations, each of which starts from its proposed value.
//!
//! All randomness comes from [`Choices`], so an input can be replayed and shrunk. Changing the order
//! of the calls to it changes the input that a seed generates.

mod columns;
mod domain;
mod feasibility;
mod inverse;
mod patterns;
mod plan;
mod propagation;
mod proposals;
mod roles;
mod search;
mod state;
mod sums;
mod values;

use super::toolkit::Choices;
use super::InputSpec;
pub use plan::SamplingPlan;
use state::Sampler;
pub use state::SamplingFailure;

/// Generates the text of one input for `spec`, taking every random decision from `choices`.
pub fn sample_input(
    spec: &InputSpec,
    plan: &SamplingPlan,
    choices: &mut Choices,
) -> Result<String, SamplingFailure> {
    let mut sampler = Sampler::new(&spec.schema, plan, &spec.words);
    match sampler.sample_root_block(choices) {
        Some(()) => Ok(sampler.input.format_text(&spec.layout)),
        None => Err(sampler.last_failure),
    }
}

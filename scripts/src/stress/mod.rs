//! Searches for an input on which a solution fails.
//!
//! `differential` compares the solution with a reference on random inputs. `probe` needs no
//! reference: it runs the `boundary_cases` and looks for crashes and timeouts. Both take their inputs
//! from the `generator`, and minimize a failing one with the `shrinker`. `counterexamples`
//! revalidates the inputs that they saved.
//!
//! Invariant: a generated input passes the [`InputChecks`] before any solution runs on it.

mod boundary_cases;
pub mod counterexamples;
mod differential;
mod generation_params;
pub mod generator;
mod input_checks;
pub mod probe;
mod shrinker;

pub use counterexamples::save_to_target_directory;
pub use differential::{DifferentialTester, Trial};
pub use input_checks::InputChecks;

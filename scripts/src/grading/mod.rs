//! Runs a solution on test cases and assigns verdicts, for `check`, `stress`, `probe` and `bundle`.
//!
//! A [`Grader`] runs the solution on one input and returns a [`TestResult`]. The output is validated
//! by the built-in comparator (`compare`), by the problem's `checker`, or by its `interactor`.
//! `context` holds what all builds of one problem share.
//! `suite` grades a set of test cases, and `overflow` repeats a run with overflow checks enabled.
//!
//! Invariant: a checker, interactor or validator that malfunctions causes an error, never a verdict.

pub mod cached_result;
mod checker;
mod compare;
pub mod context;
mod grader;
mod interaction_log;
mod interactor;
pub mod normalized_file;
pub mod overflow;
pub mod solution_builds;
pub mod suite;
mod tool_program;
mod validator;
mod verdict;

pub use grader::{select_answer_encoder, Grader};
pub use validator::InputValidator;
pub use verdict::{TestResult, Verdict};

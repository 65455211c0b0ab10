//! Parses problems and samples from the formats of judges and of other tools. Nothing here writes a file.
//!
//! - `companion` parses Competitive Companion's messages, which `listener` receives over `http`.
//! - `problem_url` identifies a problem from its URL and title.
//! - `programmers` parses an example table from Programmers.
//! - `external_tests` finds the test cases that oj, CPH and `cargo_compete` store for a file.

mod cargo_compete;
pub mod companion;
pub(super) mod external_tests;
mod http;
pub mod listener;
pub mod problem_url;
pub mod programmers;
pub(super) mod test_set;

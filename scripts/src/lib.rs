//! The library behind the `judge` program. It names no problem: it finds them by their metadata.
//!
//! The top-level modules are layers, and each imports only those below it. docs/workspace.md gives
//! their order and their jobs. The modules are public for the tests, and are not a stable API.

pub mod bundler;
pub mod cli;
pub mod constraints;
pub mod grading;
pub mod process;
pub mod scaffold;
pub mod stress;
pub mod submission;
pub mod syntax;
pub mod toolchain;
pub mod util;
pub mod workspace;

//! The harness of the end-to-end tests.
//!
//! A test creates a [`TestWorkspace`] in a temporary directory, runs a freshly built `judge` in it, and
//! asserts on the [`CommandOutput`]. No test modifies the repository.

mod binaries;
mod command;
mod fake_program;
mod libraries;
mod listener;
mod problems;
mod search_path;
mod stored_files;
mod workspace;

pub use binaries::*;
pub use command::*;
pub use fake_program::*;
pub use listener::*;
pub use problems::*;
pub use search_path::*;
pub use snapbox::str;
pub use workspace::*;

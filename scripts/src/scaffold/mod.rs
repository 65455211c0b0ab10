//! Creates workspaces, contests, problems and tools from templates.
//!
//! | Module | Creates |
//! | --- | --- |
//! | `init` | a workspace |
//! | `problem` | a top-level problem |
//! | `contest` | the problems of a contest, from the user's `contest_template` |
//! | `pages` | the problem and samples of a page from Competitive Companion |
//! | `standalone_file` | a package for a Rust file that belongs to no problem |
//! | `tools` | a generator, reference, checker, interactor or validator |
//!
//! `import` parses the external formats. Invariants: no file of the user's is overwritten, and a
//! problem's directory is created atomically.

pub mod contest;
pub mod contest_template;
pub mod import;
pub mod init;
mod named_files;
pub mod names;
pub mod pages;
mod problem;
mod staging;
pub mod standalone_file;
mod templates;
pub mod tools;

pub use problem::create_problem;

//! The source of the snippets that `cargo judge sync` copies into problem crates.
//!
//! Each module uses only the standard library and builds on rustc 1.70. Each is self-contained,
//! except `contest`, which is copied as one file with the modules in its `pub use crate::{…};`.
//! `contest_small` is not a module of this crate, because it exports the same macros as `contest`.
//!
//! `cargo snippet` exports every snippet except the contest snippets and `named_files`. It
//! concatenates the tagged items of a snippet's files, so every item needs a tag, while `mod`
//! lines, imports between those files and duplicate imports have none. It does not escape
//! backslashes for VS Code, so no snippet may contain two consecutive backslashes.

pub mod args;
pub mod contest;
pub mod entry;
pub mod named_files;
pub mod scanner;
pub mod toolkit;
pub mod writer;

/// For a problem that depends on this crate: `use shared_io::macros::{input, print, println};`.
pub mod macros {
    pub use crate::{buffered_print as print, buffered_println as println};
    pub use crate::{input, input_interactive, read_value};
}

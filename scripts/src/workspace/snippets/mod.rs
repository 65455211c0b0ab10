//! Keeps the copies of `shared_io` snippets in a problem up to date.
//!
//! A program requests a snippet by declaring a module with its name. `render` produces the expected
//! copy, and `diff` compares it with the file on disk. A checksum in each copy distinguishes a stale
//! copy, which is safe to replace, from one that the user has edited.

pub mod copy;
mod declarations;
mod diff;
pub(super) mod embedded;
pub(super) mod render;

pub use declarations::{find_contest_snippet, find_declared_modules};
pub use diff::{diff_package_snippets, refresh_snippets, CopyState, SnippetDiff};
pub use render::{BUILT_IN_SNIPPETS, HEADER, SMALL_SNIPPET, TUNED_SNIPPET};

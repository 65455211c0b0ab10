//! Lexical and syntactic analysis of Rust source, with a map back to the original files.
//!
//! - [`tokens`] lexes a text into a flat list, which [`cursor`] navigates. [`items`] finds item
//!   boundaries in it. All three also work inside macros, where a parser does not.
//! - [`cfg`](mod@cfg) evaluates the `cfg` predicates that Cargo decides.
//! - [`edits`] finds the changes that one file needs in a bundle, and [`module_inliner`] applies
//!   them to produce one [`MappedSource`] for a crate.
//! - [`resolve`] does name resolution.

pub mod cfg;
pub mod cursor;
pub mod edits;
pub mod items;
mod lexer;
pub mod macro_removal;
pub mod module_inliner;
pub mod resolve;
mod source_map;
pub mod tokens;

pub use cursor::Cursor;
pub use lexer::parse_file;
pub use source_map::{expand_to_lines, MappedSource, Replacement};
pub use tokens::Tokens;

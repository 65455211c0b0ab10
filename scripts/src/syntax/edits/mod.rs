//! Finds the edits that one source file needs in a bundle, which rustc builds without Cargo or
//! other files.
//!
//! The input is the file's tokens and the crate's `CfgSet`. The output is a list of [`Edit`]s,
//! which `module_inliner` applies; this module reads no files. `scanner` visits each token once and
//! passes each construct to the module that handles it:
//!
//! | source | edit | module |
//! | --- | --- | --- |
//! | `#[cfg(test)] fn f() {}` | delete the item | `attributes` |
//! | `cfg!(feature = "std")`, if that is enabled | `cfg!(all())` | `predicates` |
//! | `mod graph;` | inline `graph.rs` | `modules` |
//! | `include_str!("table.txt")` | a string literal | `builtin_macros` |
//!
//! Edits may be nested or repeated. An edit that is contained in another is dropped when they are
//! applied.

mod attributes;
mod builtin_macros;
mod edit;
mod finder;
mod modules;
mod predicates;
mod scanner;
#[cfg(test)]
mod tests;

pub use edit::ModuleFile;
pub(super) use edit::{Change, Edit, ModuleDeclaration};
pub use modules::SNIPPET_REEXPORT_PREFIX;
pub(super) use scanner::find_edits;

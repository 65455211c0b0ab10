//! # Linking
//!
//! Combines a problem and its libraries into one [`LinkedSource`], with each library as a module
//! after the solution. Only the crates that some code refers to are linked, and the solution
//! changes as little as possible.
//!
//! **Idea.** A crate can become a module if everything that depends on the crate root is rewritten.
//! Three things do: paths that start with `crate`, the names of dependencies, which are in scope
//! everywhere, and `#[macro_export]`, which defines a macro at the crate root. `paths` rewrites the
//! first two and `macros` the third. Both work on tokens, because much of this code is inside
//! macros, where a parser does not work.
//!
//! **Example.** The library `algo`, which depends on `base`:
//!
//! ```text
//! pub(crate) fn one() -> u8 { base::ONE }
//! #[macro_export] macro_rules! two { () => { $crate::one() + 1 } }
//! ```
//!
//! becomes, after a module `base`:
//!
//! ```text
//! pub mod algo {
//!     pub(in crate::algo) fn one() -> u8 { crate::base::ONE }
//!     #[macro_export] macro_rules! algo_two_macro { () => { $crate::algo::one() + 1 } }
//!     pub use crate::algo_two_macro as two;
//! }
//! ```
//!
//! `linker` runs these steps for each crate, on the text that `library_source` loads.
//! `caller_context` handles what an exported macro takes from the calling crate, and `proconio`
//! expands that crate's attribute macros.
//!
//! The verification of pruning starts from the linked text, so it cannot detect a linking error.
//! The in-process tests compare the output of bundles with the output of their crates.

mod build_info;
mod caller_context;
mod crate_references;
mod library_source;
mod linked_source;
mod linker;
mod macro_definitions;
mod macros;
mod module_names;
mod paths;
mod proconio;
mod supplied_crates;

pub use linked_source::{reject_unsupported_code, EditionMismatch, LinkedModule, LinkedSource};
pub use linker::link_problem;

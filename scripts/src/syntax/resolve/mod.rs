//! # Names
//!
//! Says what a path or a macro call means, as the compiler would but knowing no types. The linker
//! asks whether a name is another crate's, and the pruner what a piece of code needs.
//!
//! `collect` cuts a text into a [`Tree`] of items and scopes. On the way `calls` has `expand` expand
//! its macros. `mentions` lists the paths in a piece of code, and `resolve` finds what each leads
//! to. `crates` has the linker's questions. Every `cfg` arm counts, so a path may have several meanings.

pub mod collect;
pub mod crates;
pub mod item_tree;
pub mod macro_calls;
pub mod macro_rules;
pub mod paths;
pub mod references;

use super::Tokens;
use crate::syntax;
use crate::util::threads;
use anyhow::Result;
pub use crates::NameMeaning;
pub use item_tree::ItemTree;
use std::ops::Range;
use std::thread;

/// Parsing and name resolution recurse as deeply as the code nests.
const STACK: usize = 256 << 20;

/// Gives `job` the tree of a text, in which the nodes within `prunable` bytes may be cut. Text that
/// does not parse gives the default result, and is left for the compiler to refuse.
pub fn with_item_tree<T: Default + Send>(
    tokens: &Tokens,
    prunable: &[Range<usize>],
    job: impl FnOnce(ItemTree) -> T + Send,
) -> Result<T> {
    let work = || match syntax::parse_file(tokens.text, "the bundle") {
        Ok(file) => job(ItemTree::new(file, tokens, prunable)),
        Err(_) => T::default(),
    };
    thread::scope(|scope| {
        Ok(threads::join_thread(
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work)?,
        ))
    })
}

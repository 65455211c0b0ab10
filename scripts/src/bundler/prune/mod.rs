//! Dead-code elimination: removes the library and snippet code that the user's code cannot reach.
//!
//! `syntax::resolve` divides the linked source into nodes, `reachability` finds the dead ones,
//! [`PrunedSource`] holds the result, and `layout` and `printer` write the live tokens. No `cfg` is
//! evaluated, because code that is dead on this machine may be live on the judge's.
//!
//! The analysis has no type information, so it can be wrong: for example, an impl inside a dead
//! function is removed with that function. The bundle then usually fails to compile, but it may
//! compile and behave differently. The caller must therefore compare the LLVM IR of both programs,
//! and fall back to the next [`PruneLevel`] if they differ.
//!
//! If the bundle is still too large, the caller lists the functions that rustc compiled, and
//! [`stubs`] replaces the bodies of the others.

mod layout;
mod other_targets;
mod printer;
mod pruned_source;
mod reachability;
pub mod stubs;
#[cfg(test)]
mod tests;

pub use printer::Layout;
pub use pruned_source::{PruneLevel, PrunedSource};

//! Converts a problem and its libraries to one source text for a judge.
//!
//! [`link`] combines the crates, and [`prune`] removes the library code that the solution does not
//! use. [`attribution`] formats the comments that name authors and licences. [`io_analysis`] finds
//! how a linked program uses its standard streams.

pub mod attribution;
pub mod io_analysis;
pub mod link;
pub mod prune;

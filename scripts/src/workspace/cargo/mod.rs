//! The workspace's interface to Cargo: manifests, package metadata and dependency graphs.
//!
//! [`members`] loads a package with `cargo metadata`, and [`dependency_graph`] resolves a problem's
//! dependencies through a [`scratch_package`]. [`manifest`] reads and edits manifests without Cargo.

pub(super) mod alias;
pub(super) mod crate_graph;
pub mod dependency_graph;
mod feature_resolver;
pub mod judge_crates;
pub mod manifest;
pub mod members;
pub(super) mod metadata;
mod repair;
pub mod scratch_package;

//! The user's stored data: the workspace, its problems and their files.
//!
//! A command opens the [`Workspace`], selects [`ProblemEntry`] values by name without running Cargo,
//! and loads each as a [`Problem`] with `cargo metadata`. A problem leads to its [`Settings`], its
//! [`JudgeProfile`], and its [`test_cases`], [`sources`], [`snippets`] and [`tools`].
//!
//! Opening and loading write no file until [`Workspace::prepare`] is called. Only [`migration`] handles
//! the formats of earlier releases.
//!
//! Imports between files are acyclic. `root` and `problem` define the two central types, and the files
//! that depend on them add further methods in their own `impl` blocks.

pub mod cargo;
pub mod config;
mod entry;
mod layout;
pub mod migration;
mod prepare;
mod problem;
mod root;
mod selection;
pub mod snippets;
pub mod sources;
mod style;
pub mod test_cases;
#[cfg(test)]
mod test_support;
pub mod tools;

pub use config::judge_profile::{JudgeProfile, Language};
pub use config::settings::{CheckerConvention, CompareMode, Settings};
pub use entry::{format_labels, ProblemEntry, StandaloneFile};
pub use layout::{format_package_name, is_clone, list_subdirectories, TEMPLATE_DIRECTORY};
pub use problem::Problem;
pub use root::Workspace;
pub use style::ProblemStyle;

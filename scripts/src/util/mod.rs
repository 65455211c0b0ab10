//! General utilities that do not depend on problems: files, caching, threads, signals and the clipboard.
//!
//! [`error`] defines how an error determines the exit status, and [`diagnostics`] how other layers
//! emit messages without printing.

pub mod cache;
pub mod cancellation;
pub mod clipboard;
pub mod diagnostics;
pub mod error;
pub mod files;
pub mod invocation;
pub mod template;
pub mod text;
pub mod threads;
pub mod watcher;

pub use invocation::TOOL;

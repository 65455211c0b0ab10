//! Tests that call the library directly, and need several of its layers or the compiler.

mod architecture;
mod bundler;
mod diagnostics;
mod grading;
mod module_graph;

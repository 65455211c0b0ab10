//! The shared `main` of the test binaries that contain all of one problem's tools.

use crate::{explain, generate, reference, toolkit};
use std::process::{ExitCode, Termination};

/// Runs the reference if the first argument is `reference`, the visualizer if it is `explain`, and
/// otherwise the generator.
pub fn run() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("reference") => Termination::report(reference::main()),
        Some("explain") => toolkit::run_visualizer(explain::explain),
        _ => toolkit::run_generator(generate::generate),
    }
}

//! Builds one bundle with many scenarios in each configuration, once for all tests.

use super::create_contest;
use crate::support::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const SOLVE_BODY: &str = include_str!("../../fixtures/contest_macros/solve_body.rs");

/// Both snippets, each optimized with I/O buffers and unoptimized without them.
pub static CURRENT_BUILDS: LazyLock<Vec<Program>> = LazyLock::new(|| {
    let quick_rustc = env!("CARGO_BIN_EXE_quick_rustc").as_ref();
    let mut programs = build_programs("buffered", get_real_rustc(), "2024", true);
    programs.extend(build_programs("unbuffered", quick_rustc, "2021", false));
    programs
});

/// Both snippets, with I/O buffers, on the oldest supported compiler.
pub static OLDEST_BUILDS: LazyLock<Vec<Program>> = LazyLock::new(|| {
    build_programs("oldest", get_installed_tool("OLD_RUSTC").as_ref(), "2021", true)
});

/// One build of [`SOLVE_BODY`].
pub struct Program {
    pub path: PathBuf,
    pub has_buffers: bool,
}

impl Program {
    /// Runs the program on `input`, whose first token selects the scenario.
    pub fn run(&self, input: impl Into<Vec<u8>>) -> CommandOutput {
        run_command(create_command(&self.path).write_stdin(input))
    }

    /// Calls `assertions` on this build, after printing its path for the report of a failure.
    pub fn check(&self, assertions: fn(&Self)) {
        println!("checking {}", self.path.display());
        assertions(self);
    }
}

/// Bundles and compiles [`SOLVE_BODY`] with each snippet. `name` distinguishes the output files.
fn build_programs(name: &str, rustc: &Path, edition: &str, has_buffers: bool) -> Vec<Program> {
    let build_program = |(snippet, options): (&str, &[&str])| {
        let workspace = create_contest(options);
        workspace.set_solve_body("c/a/src/main.rs", SOLVE_BODY);
        let arguments = ["bundle", "c/a", "--no-verify", "--stdout"];
        let mut bundle = workspace.run_judge(&arguments).assert_status(0).stdout;
        // The scenarios with threads and locks disable both buffers.
        for constant in ["BUFFERS_OUTPUT", "READS_AHEAD"] {
            let disabled = format!("{constant}: bool = false");
            assert_eq!(bundle.matches(&disabled).count(), 1, "{disabled}");
            bundle = bundle.replace(&disabled, &format!("{constant}: bool = {has_buffers}"));
        }
        // The executable must outlive `workspace`.
        let source_path = format!("{}/{name}_{snippet}.rs", env!("CARGO_TARGET_TMPDIR"));
        fs::write(&source_path, bundle).unwrap();
        Program { path: workspace.compile_with(rustc, edition, &source_path), has_buffers }
    };
    [("small", &[][..]), ("fast", &["--fast"])].map(build_program).into()
}

/// For each named `fn(&Program)`, defines a module with a test that calls it on [`CURRENT_BUILDS`],
/// and an ignored test that calls it on [`OLDEST_BUILDS`].
macro_rules! test_each_build {
    ($($(#[$attribute:meta])* $function:ident,)*) => {$(
        $(#[$attribute])*
        mod $function {
            use crate::contest_macros::program::{CURRENT_BUILDS, OLDEST_BUILDS};

            #[test]
            fn current_rustc() {
                CURRENT_BUILDS.iter().for_each(|program| program.check(super::$function));
            }

            #[test]
            #[ignore = "needs rustc 1.70"]
            fn oldest_rustc() {
                OLDEST_BUILDS.iter().for_each(|program| program.check(super::$function));
            }
        }
    )*};
}
pub(super) use test_each_build;

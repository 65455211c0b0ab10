//! Self-test of the panic messages that `panic` parses, whose format Rust does not guarantee.

use super::panic::{parse_overflow_operation, PanicOutput};
use crate::process::Program;
use crate::syntax::MappedSource;
use crate::toolchain::{Rustc, RustcOptions};
use crate::workspace::Problem;
use anyhow::{ensure, Result};

/// An expression that panics when `max` is `i32::MAX`, and the overflow that must be parsed from its message.
const CASES: [(&str, Option<&str>); 7] = [
    ("max + 1", Some("add")),
    ("-2 - max", Some("subtract")),
    ("max * 2", Some("multiply")),
    ("-(!max)", Some("negate")),
    ("1 << max", Some("shift left")),
    ("1 >> max", Some("shift right")),
    // This panics without overflow checks too.
    ("!max / (max - max - 1)", None),
];

/// Fails unless the default compiler's panics parse as expected. A pass is cached per compiler.
pub fn run_self_test(problem: &Problem) -> Result<()> {
    let cache = &problem.workspace.cache;
    let result = cache.get_or_create("self-test.panic-format", cache.get_compiler_id()?, |_| {
        let directory = cache.create_scratch_directory()?;
        let rustc_options =
            RustcOptions { flags: vec!["-Coverflow-checks"], ..RustcOptions::for_helper(problem) };
        let source = MappedSource::from_file_text(generate_program(), "self-test.rs");
        let program = Program::new(Rustc::find_default()?.compile(
            &source,
            &rustc_options,
            directory.path(),
        )?);
        for (index, (expression, expected)) in CASES.into_iter().enumerate() {
            let output = program.to_command().arg(index.to_string()).output()?;
            let stderr = String::from_utf8_lossy(&output.stderr);
            let expected_location = format!("bundle.rs:{}:", index + 2);
            let is_recognized = PanicOutput::parse(&stderr).is_some_and(|panic| {
                panic.location.starts_with(&expected_location)
                    && parse_overflow_operation(panic.message) == expected
            });
            ensure!(is_recognized, "`{expression}` printed {:?}", stderr.trim());
        }
        Ok(())
    });
    result.map(drop)
}

/// Returns the source of a program that evaluates the case whose index is its argument. Case 0 is on line 2.
fn generate_program() -> String {
    let mut text = String::from(
        "fn main() { let max = std::hint::black_box(i32::MAX); \
         let _: i32 = match std::env::args().nth(1).unwrap().as_str() {\n",
    );
    for (index, (expression, _)) in CASES.iter().enumerate() {
        text += &format!("\"{index}\" => {expression},\n");
    }
    text + "_ => 0 }; }\n"
}

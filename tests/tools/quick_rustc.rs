//! A rustc wrapper for the end-to-end tests. It disables optimisation, which cuts compile time to a
//! third. `REAL_RUSTC` is the path of the compiler.

use std::env;
use std::ffi::OsString;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let mut rustc = Command::new(env::var_os("REAL_RUSTC").expect("REAL_RUSTC is not set"));
    // Few tests build a program twice, so incremental compilation would only add time.
    let is_incremental = |argument: &OsString| argument.to_string_lossy().contains("incremental=");
    for (argument, next) in arguments.iter().zip(arguments.iter().skip(1).map(Some).chain([None])) {
        let precedes_incremental = argument == "-C" && next.is_some_and(is_incremental);
        if !is_incremental(argument) && !precedes_incremental {
            rustc.arg(argument);
        }
    }
    let enables_optimisation =
        |argument: &str| argument == "-O" || argument.ends_with("opt-level=3");
    if arguments.iter().filter_map(|argument| argument.to_str()).any(enables_optimisation) {
        rustc.args(["-Copt-level=0", "-Cdebug-assertions=no", "-Ccodegen-units=1"]);
    }
    let status = rustc.status().expect("cannot run rustc");
    ExitCode::from(status.code().map_or(1, |code| code as u8))
}

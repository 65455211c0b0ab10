//! The runtime of a contest solution: `input!`, buffered `print!` and `println!`, and a large
//! stack.

mod macros;
#[macro_use]
mod output;
mod reading;

pub use crate::{entry, scanner, writer};

pub use self::reading::{is_stdin_empty, Bytes, Chars, Isize1, Line, Usize1};
#[doc(hidden)]
pub use self::reading::{read_each, read_rows, with_stdin, InputForm, ParsedForm};
pub use self::scanner::{Scan, Scanner};
use std::process::{self, ExitCode};

/// Items that the macro expansions refer to.
#[doc(hidden)]
pub mod expansion {
    pub use super::{output::*, reading::*};
}

// `judge` enables these flags if no other code prints, reads stdin or exits.
const BUFFERS_OUTPUT: bool = option_env!("JUDGE_BUFFERS_OUTPUT").is_some();
const READS_AHEAD: bool = option_env!("JUDGE_READS_AHEAD").is_some();

/// Untouched stack pages use no memory.
const STACK_MB: usize = 1024;

/// Runs `solve` on a large stack, and flushes its output even after a panic.
pub fn run_solve(solve: fn()) -> ExitCode {
    entry::at_exit(output::flush_at_exit);
    let result = entry::run_on_stack(STACK_MB, solve);
    output::flush();
    result.map_or(101, |()| 0).into()
}

/// Like `process::exit`, but flushes the output on Windows too.
pub fn exit(status: i32) -> ! {
    output::flush();
    process::exit(status)
}

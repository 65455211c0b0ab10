mod solution;

use args::Args;
use solution::solution;
use std::{io, process::ExitCode};

const MAX_SIDE: i32 = 1_000_000;
const MAX_STEPS: i32 = 10_000_000;

fn main() -> ExitCode {
    entry::run(|| args::answer_calls(solve_call))
}

fn solve_call(args: &mut Args) -> io::Result<String> {
    let n = args.read_in("a count of rows", 1..=MAX_SIDE)?;
    let m = args.read_in("a count of columns", 1..=MAX_SIDE)?;
    let x = args.read_in("a start row", 1..=n)?;
    let y = args.read_in("a start column", 1..=m)?;
    let r = args.read_in("an exit row", 1..=n)?;
    let c = args.read_in("an exit column", 1..=m)?;
    let k = args.read_in("a count of steps", 0..=MAX_STEPS)?;
    Ok(solution(n, m, x, y, r, c, k))
}

mod args;
mod entry;

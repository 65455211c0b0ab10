mod solution;

use args::Args;
use solution::{solution, MAX_SIDE};
use std::{io, process::ExitCode};

type Square = Vec<Vec<i32>>;

fn main() -> ExitCode {
    entry::run(|| args::answer_calls(solve_call))
}

/// Solves one call: two array literals, or the two side lengths and then the cells as plain
/// numbers.
fn solve_call(args: &mut Args) -> io::Result<bool> {
    if args.at_array()? {
        return Ok(solution(read_literal(args, "key")?, read_literal(args, "lock")?));
    }
    let key_side = args.read_in("an array or the key's side", 1..=MAX_SIDE)?;
    let lock_side = args.read_in("the lock's side", 1..=MAX_SIDE)?;
    Ok(solution(read_plain(args, key_side)?, read_plain(args, lock_side)?))
}

fn read_literal(args: &mut Args, name: &str) -> io::Result<Square> {
    let mut first_width = None;
    let rows = args.array(MAX_SIDE, |args| {
        let row = args.array(MAX_SIDE, read_cell)?;
        let (width, first) = (row.len(), *first_width.get_or_insert(row.len()));
        if width != first {
            return Err(
                args.error(format!("the {name} is ragged: a row of {width} after one of {first}"))
            );
        }
        Ok(row)
    })?;
    match (rows.len(), first_width) {
        (_, None | Some(0)) => Err(args.error(format!("the {name} is empty"))),
        (height, Some(width)) if height != width => {
            Err(args.error(format!("the {name} is not square: {height} rows of {width}")))
        }
        _ => Ok(rows),
    }
}

fn read_plain(args: &mut Args, side: usize) -> io::Result<Square> {
    (0..side).map(|_| (0..side).map(|_| read_cell(args)).collect()).collect()
}

fn read_cell(args: &mut Args) -> io::Result<i32> {
    args.read_in("a cell", 0..=1)
}

mod args;
mod entry;

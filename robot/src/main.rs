mod solution;

use scanner::Scanner;
use solution::{solution, Command, Direction, Grid, Position, OBSTACLE};
use std::io::{self, BufWriter, Read, Stdout, Write};
use std::process::ExitCode;

const MAX_CASES: usize = 1_000_000;
const MAX_SIDE: usize = 5_000;
const MAX_SCORE: i16 = 30_000;
const MAX_WHEEL: usize = 100_000;
const MAX_COMMANDS: usize = 100_000;
/// The limit for a number on the wheel, and for the slots in one rotation.
const MAX_NUMBER: usize = 1_000_000_000;

/// Stdin with the buffered answers, which are flushed before each read because a read may block.
struct Console {
    answers: BufWriter<Stdout>,
}

impl Read for Console {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.answers.flush()?;
        io::stdin().read(buffer)
    }
}

type Input = Scanner<Console>;

fn main() -> ExitCode {
    entry::run(solve_cases)
}

fn solve_cases() -> io::Result<()> {
    let mut input = Scanner::new(Console { answers: BufWriter::new(io::stdout()) });
    // One allocation serves every case: page faults cost more than filling the memory.
    let mut cells = Vec::new();
    for case in 1..=input.read_in("a count of cases", 0..=MAX_CASES)? {
        let (grid, start) = read_grid(&mut input, &mut cells)?;
        let mut wheel = vec![0; input.read_in("a wheel size", 1..=MAX_WHEEL)?];
        input.fill_in("a wheel number", 0..=MAX_NUMBER, &mut wheel)?;
        let commands = (0..input.read_in("a count of commands", 0..=MAX_COMMANDS)?)
            .map(|_| read_command(&mut input))
            .collect::<io::Result<Vec<_>>>()?;

        let (score, end) = solution(grid, start, &wheel, &commands);
        writeln!(input.get_mut().answers, "#{case} {score} {} {}", end.column + 1, end.row + 1)?;
    }
    input.get_mut().answers.flush()?;
    if !input.at_end().unwrap_or(false) {
        eprintln!("warning: {}", input.error("ignored the input after the last case"));
    }
    Ok(())
}

fn read_grid<'a>(input: &mut Input, cells: &'a mut Vec<i16>) -> io::Result<(Grid<'a>, Position)> {
    let width = input.read_in("a width", 1..=MAX_SIDE)?;
    let height = input.read_in("a height", 1..=MAX_SIDE)?;
    let column = input.read_in("a start column", 1..=width)?;
    let row = input.read_in("a start row", 1..=height)?;
    let obstacle_error =
        input.error(format_args!("the start, column {column} of row {row}, is an obstacle"));

    cells.resize(width * height, 0);
    input.fill_in("a cell", OBSTACLE..=MAX_SCORE, cells)?;
    let start = Position { column: column - 1, row: row - 1 };
    if cells[start.row * width + start.column] == OBSTACLE {
        return Err(obstacle_error);
    }
    Ok((Grid { width, height, cells }, start))
}

fn read_command(input: &mut Input) -> io::Result<Command> {
    let direction = input.parse("a direction (N, S, E or W)", |word| match word {
        "N" | "n" => Some(Direction::North),
        "S" | "s" => Some(Direction::South),
        "E" | "e" => Some(Direction::East),
        "W" | "w" => Some(Direction::West),
        _ => None,
    })?;
    let clockwise = input.read_in("a rotation direction", 1..=2)? == 1;
    let slots = input.read_in("a count of slots", 0..=MAX_NUMBER)?;
    Ok(Command { direction, clockwise, slots })
}

mod entry;
mod scanner;

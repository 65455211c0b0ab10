//! A literal simulation: the wheel itself rotates, and a set records the visited cells.

use std::collections::{HashSet, VecDeque};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub fn main() -> Outcome<()> {
    print!("{}", reference(&std::io::read_to_string(std::io::stdin())?)?);
    Ok(())
}

/// A 1-based column and row.
pub type Cell = (i64, i64);

pub struct Case {
    pub grid: Vec<Vec<i64>>,
    pub start: Cell,
    pub moves: Vec<Move>,
}

/// One command and its effect.
pub struct Move {
    pub direction: char,
    pub clockwise: bool,
    pub slots: i64,
    pub wheel_value: i64,
    pub from: Cell,
    pub to: Cell,
    pub score: i64,
}

impl Case {
    /// Returns the cell's score, or -1 for an obstacle or a cell outside the grid.
    pub fn get_score(&self, (column, row): Cell) -> i64 {
        let cell = || {
            self.grid.get(usize::try_from(row - 1).ok()?)?.get(usize::try_from(column - 1).ok()?)
        };
        cell().copied().unwrap_or(-1)
    }

    /// Returns the current score and position.
    pub fn get_state(&self) -> (i64, Cell) {
        self.moves.last().map_or((self.get_score(self.start), self.start), |movement| {
            (movement.score, movement.to)
        })
    }
}

pub fn reference(input: &str) -> Outcome<String> {
    let line = |(case, number): (&Case, usize)| {
        let (score, (column, row)) = case.get_state();
        format!("#{number} {score} {column} {row}\n")
    };
    Ok(simulate_cases(input)?.iter().zip(1..).map(line).collect())
}

/// Parses `input` and simulates each of its cases.
pub fn simulate_cases(input: &str) -> Outcome<Vec<Case>> {
    let mut tokens = split_tokens(input);
    (0..read_number(&mut tokens)?).map(|_| simulate_case(&mut tokens)).collect()
}

fn simulate_case<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> Outcome<Case> {
    let (width, height) = (read_number(tokens)?, read_number(tokens)?);
    let start = (read_number(tokens)?, read_number(tokens)?);
    let grid = (0..height)
        .map(|_| (0..width).map(|_| read_number(tokens)).collect())
        .collect::<Outcome<_>>()?;
    let mut wheel: VecDeque<i64> =
        (0..read_number(tokens)?).map(|_| read_number(tokens)).collect::<Outcome<_>>()?;
    let mut case = Case { grid, start, moves: Vec::new() };
    let mut visited = HashSet::from([start]);
    for _ in 0..read_number(tokens)? {
        let direction: char =
            tokens.next().ok_or("a direction is missing")?.to_uppercase().parse()?;
        let (clockwise, slots) = (read_number(tokens)? == 1, read_number(tokens)?);
        // The pointer is at index 0. A clockwise rotation moves the last number there.
        let rotation = slots as usize % wheel.len();
        if clockwise {
            wheel.rotate_right(rotation)
        } else {
            wheel.rotate_left(rotation)
        }
        let (mut score, from) = case.get_state();
        let mut to = from;
        for _ in 0..wheel[0] {
            let next_cell = get_neighbour(to, direction);
            if case.get_score(next_cell) == -1 {
                break;
            }
            to = next_cell;
            if visited.insert(to) {
                score += case.get_score(to);
            }
        }
        case.moves.push(Move {
            direction,
            clockwise,
            slots,
            wheel_value: wheel[0],
            from,
            to,
            score,
        });
    }
    Ok(case)
}

/// Returns the adjacent cell in `direction`.
pub fn get_neighbour((column, row): Cell, direction: char) -> Cell {
    match direction {
        'N' => (column, row - 1),
        'S' => (column, row + 1),
        'E' => (column + 1, row),
        _ => (column - 1, row),
    }
}

fn read_number<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> Outcome<i64> {
    Ok(tokens.next().ok_or("a number is missing")?.parse()?)
}

fn split_tokens(input: &str) -> impl Iterator<Item = &str> {
    input.split(|next: char| next.is_whitespace() || next == ',').filter(|token| !token.is_empty())
}

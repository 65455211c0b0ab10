//! # Wheel and robot
//!
//! A robot stands on a grid of scores and obstacles, beside a wheel of numbers with a fixed
//! pointer. Each command rotates the wheel. The robot then walks as many cells as the pointer
//! shows, stopping early at the edge or an obstacle, and collects each cell's score once.
//!
//! **Idea.** Simulate the commands, but move the pointer rather than the wheel, and set a cell to
//! zero once its score is collected.
//!
//! **Correctness.** The numbers are listed clockwise, so a clockwise rotation brings *earlier* ones
//! under the pointer, and full rotations change nothing. A cell set to zero is still passable, and
//! adds nothing on a second visit.
//!
//! **Complexity.** A walk is no longer than the grid's side, so `L` commands take `O(L * side)` time
//! and no memory beyond the grid. Reading the grid is most of the program's work.

pub const OBSTACLE: i16 = -1;

/// North is up, towards row 0.
#[derive(Clone, Copy)]
pub enum Direction {
    North,
    South,
    East,
    West,
}

pub struct Command {
    pub direction: Direction,
    pub clockwise: bool,
    pub slots: usize,
}

/// A cell's 0-based coordinates.
#[derive(Clone, Copy)]
pub struct Position {
    pub column: usize,
    pub row: usize,
}

pub struct Grid<'a> {
    pub width: usize,
    pub height: usize,
    /// The cells in row-major order.
    pub cells: &'a mut [i16],
}

/// Returns the score and the final position. `wheel` must not be empty, nor `start` an obstacle.
pub fn solution(
    grid: Grid,
    start: Position,
    wheel: &[usize],
    commands: &[Command],
) -> (u64, Position) {
    let Grid { width, height, cells } = grid;
    let mut cell = start.row * width + start.column;
    let mut score = std::mem::take(&mut cells[cell]) as u64;
    let mut pointer = 0;
    for command in commands {
        let slots = command.slots % wheel.len();
        let forward_shift = if command.clockwise { wheel.len() - slots } else { slots };
        pointer = (pointer + forward_shift) % wheel.len();

        let (row, column) = (cell / width, cell % width);
        let (stride, distance_to_edge) = match command.direction {
            Direction::North => (-(width as isize), row),
            Direction::South => (width as isize, height - 1 - row),
            Direction::West => (-1, column),
            Direction::East => (1, width - 1 - column),
        };
        for _ in 0..wheel[pointer].min(distance_to_edge) {
            let next_cell = cell.wrapping_add_signed(stride);
            if cells[next_cell] == OBSTACLE {
                break;
            }
            cell = next_cell;
            score += std::mem::take(&mut cells[cell]) as u64;
        }
    }
    (score, Position { column: cell % width, row: cell / width })
}

//! Draws the robot's route over the grid, and lists what each command did.

use crate::reference::{get_neighbour, reference, simulate_cases, Case, Cell, Move};
use crate::toolkit::{confirm, draw_some, window, Outcome};
use std::collections::HashMap;

const COLUMNS: i64 = 12;
const ROWS: i64 = 12;
const COMMANDS: usize = 10;

pub fn explain(input: &str, answer: &str) -> Outcome<String> {
    confirm(answer, &reference(input)?)?;
    let cases = simulate_cases(input)?;
    let diagrams = draw_some(cases.iter().zip(answer.lines()), "case", |(case, answer)| {
        format!("{answer}\n{}\n{}", render_route(case), render_commands(case))
    });
    Ok(diagrams + "\n(start)  [end]  # obstacle  ^ v < > the direction in which the robot last entered a cell")
}

/// Renders the grid around the start, with an arrow on each cell that the robot entered.
fn render_route(case: &Case) -> String {
    let mut arrows = HashMap::new();
    for movement in &case.moves {
        let mut cell = movement.from;
        while cell != movement.to {
            cell = get_neighbour(cell, movement.direction);
            arrows.insert(cell, movement.direction);
        }
    }
    let (width, height) = (case.grid[0].len() as i64, case.grid.len() as i64);
    let (columns, rows) =
        (window(case.start.0, width, COLUMNS), window(case.start.1, height, ROWS));
    let mut text = String::new();
    if width > COLUMNS || height > ROWS {
        text += &format!("The part of the {width} x {height} grid around the start:\n");
    }
    let header: String = columns.clone().map(|column| format!("{column:>5} ")).collect();
    text += &format!("    {}\n", header.trim_end());
    for row in rows {
        let draw = |column: i64| format_cell(case, (column, row), arrows.get(&(column, row)));
        text += &format!("{row:>3}|{}\n", columns.clone().map(draw).collect::<String>().trim_end());
    }
    text
}

fn format_cell(case: &Case, cell: Cell, entered: Option<&char>) -> String {
    let arrow = match entered {
        Some('N') => "^",
        Some('S') => "v",
        Some('E') => ">",
        Some(_) => "<",
        None => "",
    };
    let text = match case.get_score(cell) {
        -1 => "# ".to_owned(),
        score if cell == case.get_state().1 => format!("[{arrow}{score}]"),
        score if cell == case.start => format!("({arrow}{score})"),
        score => format!("{arrow}{score} "),
    };
    format!("{text:>6}")
}

/// Renders a table of the first and last commands.
fn render_commands(case: &Case) -> String {
    let mut text = "  command    wheel  walked  to          score\n".to_owned();
    let format_position = |(column, row): Cell| format!("{column},{row}");
    text += &format!(
        "  {:<26}{:<10}{:>7}\n",
        "start",
        format_position(case.start),
        case.get_score(case.start)
    );
    let hidden = COMMANDS - 2..case.moves.len().saturating_sub(2);
    for (index, movement) in case.moves.iter().enumerate() {
        if !hidden.contains(&index) {
            let turn = format!(
                "{} {} {}",
                movement.direction,
                if movement.clockwise { "cw" } else { "ccw" },
                movement.slots
            );
            let (value, walked) = (movement.wheel_value, get_distance(movement));
            let stop = match (
                walked < value,
                is_inside(case, get_neighbour(movement.to, movement.direction)),
            ) {
                (false, _) => "",
                (true, true) => "  obstacle",
                (true, false) => "  edge",
            };
            text += &format!(
                "  {turn:<11}{value:>5}{walked:>8}  {:<10}{:>7}{stop}\n",
                format_position(movement.to),
                movement.score
            );
        } else if index == hidden.start {
            text += &format!("  ... {} more\n", hidden.len());
        }
    }
    text
}

fn get_distance(movement: &Move) -> i64 {
    (movement.to.0 - movement.from.0).abs() + (movement.to.1 - movement.from.1).abs()
}

fn is_inside(case: &Case, (column, row): Cell) -> bool {
    (1..=case.grid[0].len() as i64).contains(&column) && (1..=case.grid.len() as i64).contains(&row)
}

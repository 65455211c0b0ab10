//! Draws the solution's walk on the maze, and lists its runs.

use crate::reference::{list_neighbours, parse_calls};
use crate::toolkit::{draw_some, Outcome};
use std::collections::{BTreeSet, HashMap};

/// A 1-based row and column.
type Cell = (usize, usize);

pub fn explain(input: &str, answer: &str) -> Outcome<String> {
    Ok(draw_some(parse_calls(input)?.into_iter().zip(answer.lines()), "call", |(call, walk)| {
        render_call(call, walk)
    }))
}

/// Renders the maze and the runs of `walk` for one call.
fn render_call([n, m, x, y, r, c, k]: [usize; 7], walk: &str) -> String {
    let distance = x.abs_diff(r) + y.abs_diff(c);
    let mut text = format!(
        "{n} x {m} maze, S {x},{y} to E {r},{c} in {k} steps; the shortest path has length {distance}\n"
    );
    if walk == "impossible" {
        return text
            + match k.checked_sub(distance) {
                None => "impossible: too few steps\n",
                Some(extra_steps) if extra_steps % 2 == 1 => {
                    "impossible: extra steps come in pairs, and one is left over\n"
                }
                Some(_) => "impossible: there is no cell to step to\n",
            };
    }
    // The letter that leaves each cell last, and the cells where the walk turns.
    let mut arrows = HashMap::new();
    let mut corners = vec![(1, 1), (n, m)];
    let mut cell = (x, y);
    let mut list = String::new();
    for (unit, count) in split_runs(walk) {
        let from = cell;
        for letter in unit.chars().cycle().take(unit.len() * count) {
            arrows.insert(cell, letter);
            match list_neighbours(cell).into_iter().find(|&(name, _)| name == letter) {
                Some((_, to)) if (1..=n).contains(&to.0) && (1..=m).contains(&to.1) => cell = to,
                _ => {
                    return text
                        + &format!("the answer is wrong: `{letter}` leaves the maze at {cell:?}\n")
                }
            }
        }
        if corners.len() < 10 {
            corners.extend(
                [from, cell].iter().filter(|corner| !corners.contains(corner)).collect::<Vec<_>>(),
            );
            list += &format!(
                "  {unit:<2} x {count:<6} {},{} to {},{}\n",
                from.0, from.1, cell.0, cell.1
            );
        }
    }
    text += &render_maze(&corners, |at| match arrows.get(&at) {
        _ if at == (r, c) => 'E',
        _ if at == (x, y) => 'S',
        Some('d') => 'v',
        Some('l') => '<',
        Some('r') => '>',
        Some(_) => '^',
        None => '.',
    });
    text += &format!("runs:\n{list}");
    if cell != (r, c) || walk.len() != k {
        text += &format!("the answer is wrong: it ends at {cell:?} after {} steps\n", walk.len());
    }
    text
}

/// Run-length encodes `walk`. A unit is one letter, or `rl` or `ud`.
fn split_runs(mut walk: &str) -> Vec<(&str, usize)> {
    let mut runs = Vec::new();
    while let Some(first) = walk.chars().next() {
        let bounce = ["rl", "ud"].into_iter().find(|bounce| walk.starts_with(bounce));
        let unit = bounce.unwrap_or(&walk[..first.len_utf8()]);
        let rest = walk.trim_start_matches(unit);
        runs.push((unit, (walk.len() - rest.len()) / unit.len()));
        walk = rest;
    }
    runs
}

/// Renders the maze. A large one shows only the rows and columns near `corners`, and `~` for the
/// rest.
fn render_maze(corners: &[Cell], symbol: impl Fn(Cell) -> char) -> String {
    let rows = select_visible_indices(corners.iter().map(|corner| corner.0).collect());
    let columns = select_visible_indices(corners.iter().map(|corner| corner.1).collect());
    let label = |line: &Option<usize>| line.map_or("~".to_owned(), |number| number.to_string());
    let width = rows.iter().chain(&columns).map(|line| label(line).len()).max().unwrap_or(0) + 1;
    let line = |first: String, cell: &dyn Fn(&Option<usize>) -> String| {
        let cells: String =
            columns.iter().map(|column| format!("{:>width$}", cell(column))).collect();
        format!(" {first:>width$}{}\n", cells.trim_end())
    };
    let mut text = line(String::new(), &label);
    for row in &rows {
        text += &line(label(row), &|column| row.zip(*column).map_or(' ', &symbol).to_string());
    }
    text
}

/// Returns the row or column indices to show, with `None` for each omitted range.
fn select_visible_indices(marked: BTreeSet<usize>) -> Vec<Option<usize>> {
    let last = marked.last().copied().unwrap_or(0);
    let is_visible = |line: usize| last <= 20 || marked.range(line - 1..=line + 1).next().is_some();
    let mut lines: Vec<_> = (1..=last).map(|line| is_visible(line).then_some(line)).collect();
    lines.dedup();
    lines
}

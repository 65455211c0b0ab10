//! Draws the rotated key over the lock.

use crate::reference::{find_fit, parse_calls, reference, Square};
use crate::toolkit::{confirm, draw_some, window, Outcome};

/// The maximum number of rows and columns drawn for one square.
const SIDE: i64 = 20;

pub fn explain(input: &str, answer: &str) -> Outcome<String> {
    confirm(answer, &reference(input)?)?;
    let diagrams =
        draw_some(parse_calls(input)?.into_iter(), "call", |(key, lock)| render_call(&key, &lock));
    Ok(diagrams + "\n# bump  . hole  K a bump of the key in a hole of the lock")
}

/// Renders the key, the lock and, if there is one, the placement that fits.
fn render_call(key: &Square, lock: &Square) -> String {
    let Some(first_hole) = lock.concat().iter().position(|&cell| cell == 0) else {
        return "true: the lock has no holes, so the key is placed outside it\n".to_owned();
    };
    let focus = (first_hole / lock.len(), first_hole % lock.len());
    let render_square = |title: &str, square: &Square, focus: (usize, usize)| {
        render_panel(title, square.len(), focus, |row, column| ['.', '#'][square[row][column]])
    };
    let Some(fit) = find_fit(key, lock) else {
        let panels = [render_square("key", key, (0, 0)), render_square("lock", lock, focus)];
        return format!(
            "false: no placement fits, in any of the four rotations\n{}",
            join_horizontally(&panels)
        );
    };
    let overlay = render_panel("key on lock", lock.len(), focus, |row, column| {
        match fit.get_key_cell(row, column) {
            Some(1) => 'K',
            _ => '#',
        }
    });
    let under_focus = ((focus.0 as i64 - fit.top) as usize, (focus.1 as i64 - fit.left) as usize);
    let panels = [
        render_square("rotated key", &fit.key, under_focus),
        render_square("lock", lock, focus),
        overlay,
    ];
    let rotation = [
        "without rotation",
        "rotated 90 degrees clockwise",
        "rotated 180 degrees",
        "rotated 90 degrees anticlockwise",
    ][fit.rotations];
    let (row, column) = (fit.top + 1, fit.left + 1);
    format!(
        "true: the key fits {rotation}, its top left cell on row {row}, column {column}\n{}",
        join_horizontally(&panels)
    )
}

/// Returns the lines of a panel: `title`, then the rows of a square, cropped around `focus`.
fn render_panel(
    title: &str,
    side: usize,
    focus: (usize, usize),
    symbol: impl Fn(usize, usize) -> char,
) -> Vec<String> {
    let around = |at: usize| window(at as i64 + 1, side as i64, SIDE).map(|line| line as usize - 1);
    let title = if side as i64 > SIDE { format!("{title} (part)") } else { title.to_owned() };
    let rows =
        around(focus.0).map(|row| around(focus.1).map(|column| symbol(row, column)).collect());
    [title].into_iter().chain(rows).collect()
}

fn join_horizontally(panels: &[Vec<String>]) -> String {
    let width = panels.iter().flatten().map(String::len).max().unwrap_or(0);
    let line = |row: usize| {
        let parts = panels
            .iter()
            .map(|panel| format!("  {:width$} ", panel.get(row).map_or("", String::as_str)));
        parts.collect::<String>().trim_end().to_owned() + "\n"
    };
    (0..panels.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}

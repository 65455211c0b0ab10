use crate::toolkit::Choices;

pub fn generate(choices: &mut Choices) -> String {
    let (n, m) = (choices.size(2..=50), choices.size(2..=50));
    let (x, y) = (choices.int(1..=n), choices.int(1..=m));
    let (r, c) = (choices.int(1..=n), choices.int(1..=m));
    let distance = (x - r).abs() + (y - c).abs();
    // Extra pairs that end before the corner, extra pairs that reach it, or an arbitrary `k`.
    let k = match choices.int(0..=2) {
        0 => distance + 2 * choices.int(0..=n + m),
        1 => distance + 2 * choices.size(0..=(2500 - distance) / 2),
        _ => choices.size(1..=2500),
    };
    format!("{n} {m} {x} {y} {r} {c} {k}")
}

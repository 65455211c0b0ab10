use crate::toolkit::{joined, Choices};

pub fn generate(choices: &mut Choices) -> String {
    let cases = choices.list(1..=10, generate_case);
    format!("{}\n{}", cases.len(), cases.concat())
}

/// Generates one case. The grid comes last, so that shrinking it does not shift the other choices.
fn generate_case(choices: &mut Choices) -> String {
    // Short walks expose a wrong pointer; long ones reach edges and obstacles.
    let max_distance = choices.pick(&[3, 10, 1000]);
    let wheel = choices.list(1..=8, |choices| choices.int(0..=max_distance));
    let commands = choices.list(1..=500, |choices| {
        let direction = choices.pick(&["N", "S", "E", "W"]);
        format!("{direction} {} {}\n", choices.int(1..=2), choices.int(0..=100))
    });
    let obstacle_percent = choices.pick(&[0, 2, 30]);
    let (width, height) = (choices.size(1..=500), choices.size(1..=500));
    let (x, y) = (choices.int(1..=width), choices.int(1..=height));
    let mut text = format!("{width} {height} {x} {y}\n");
    for row in 1..=height {
        let cells = (1..=width).map(|column| {
            let (is_obstacle, score) = (choices.chance(obstacle_percent), choices.int(0..=200));
            if is_obstacle && (column, row) != (x, y) {
                -1
            } else {
                score
            }
        });
        text += &(joined(cells, " ") + "\n");
    }
    format!(
        "{text}{}\n{}\n{}\n{}",
        wheel.len(),
        joined(&wheel, " "),
        commands.len(),
        commands.concat()
    )
}

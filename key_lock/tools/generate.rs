//! A random lock is nearly always `false`, so a lock is derived from the key, optionally with one
//! flipped cell.

use crate::toolkit::Choices;

pub fn generate(choices: &mut Choices) -> String {
    let key_side = choices.size(3..=20);
    let lock_side = choices.size(key_side..=20);
    let (rotations, mirror, has_defect) =
        (choices.int(0..=3), choices.chance(25), choices.chance(40));
    let (top, left) = (choices.int(-key_side..=lock_side), choices.int(-key_side..=lock_side));
    // In half of the cases the key is entirely on the lock, which exposes an accidental reflection.
    let offset_count = if choices.chance(50) { lock_side - key_side + 1 } else { 0 };
    let (top, left) = if offset_count > 0 {
        (top.rem_euclid(offset_count), left.rem_euclid(offset_count))
    } else {
        (top, left)
    };
    let defect_cell = (choices.int(0..=lock_side - 1), choices.int(0..=lock_side - 1));
    let bump_percent = choices.pick(&[50, 10, 90, 100]);

    let key = build_square(key_side, |_, _| choices.chance(bump_percent));
    let lock = build_square(lock_side, |row, column| {
        let mut at =
            (row - top, if mirror { key_side - 1 - (column - left) } else { column - left });
        for _ in 0..rotations {
            at = (at.1, key_side - 1 - at.0);
        }
        let on_key = (0..key_side).contains(&at.0) && (0..key_side).contains(&at.1);
        let hole = on_key && key[at.0 as usize][at.1 as usize] == 1;
        hole == (has_defect && (row, column) == defect_cell)
    });
    format!("{key:?}, {lock:?}")
}

fn build_square(side: i64, mut is_bump: impl FnMut(i64, i64) -> bool) -> Vec<Vec<u8>> {
    (0..side).map(|row| (0..side).map(|column| u8::from(is_bump(row, column))).collect()).collect()
}

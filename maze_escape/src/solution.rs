//! # Maze escape
//!
//! On an empty grid of `n` rows and `m` columns, walk from `(x, y)` to the exit `(r, c)` in
//! exactly `k` steps. Return the alphabetically first such string of `d`, `l`, `r` and `u`.
//!
//! **Idea.** No search is needed. Steps beyond the shortest path come in pairs: one away from the
//! exit, and one back. Spend the pairs going further down, then further left, then alternating
//! right and left in the corner. The answer is five runs: `d… l… rl… r… u…`.
//!
//! **Correctness.** A step changes the distance to the exit by one, so a walk can be completed if
//! and only if the remaining steps exceed that distance by an even number, possibly zero. The
//! greedy choice is thus the first letter that stays on the grid and either approaches the exit or
//! has an extra pair available. That is `d`, until the bottom row or the last pair, and then `l`
//! likewise. If pairs remain, we are in the bottom left corner, where `r` is the first valid letter
//! and `l` the first after it, at one pair per repetition. With no pairs left, every step must
//! approach the exit, and `r` sorts before `u`.
//!
//! **Complexity.** `O(k)` to write the answer, in one allocation.

use std::iter::repeat;

pub fn solution(n: i32, m: i32, x: i32, y: i32, r: i32, c: i32, k: i32) -> String {
    let on_grid = |row: i32, column: i32| (1..=n).contains(&row) && (1..=m).contains(&column);
    assert!(on_grid(x, y) && on_grid(r, c), "the start and the exit must be on the grid");

    // The sum of two distances may overflow `i32`.
    let extra_steps = i64::from(k) - i64::from(x.abs_diff(r) + y.abs_diff(c));
    if extra_steps < 0 || extra_steps % 2 == 1 || (n == 1 && m == 1 && k > 0) {
        return "impossible".to_owned();
    }
    let pairs = (extra_steps / 2) as i32;
    let further_down = pairs.min(n - x.max(r));
    let further_left = (pairs - further_down).min(y.min(c) - 1);
    let bounces = pairs - further_down - further_left;
    let (bottom, left) = (x.max(r) + further_down, y.min(c) - further_left);
    // A maze one column wide has no `r`, and `u` is the next letter.
    let bounce = if m > 1 { *b"rl" } else { *b"ud" };

    let run = |letter: u8, count: i32| repeat(letter).take(count as usize);
    let mut walk = Vec::with_capacity(k as usize);
    walk.extend(run(b'd', bottom - x));
    walk.extend(run(b'l', y - left));
    walk.extend(repeat(bounce).take(bounces as usize).flatten());
    walk.extend(run(b'r', c - left));
    walk.extend(run(b'u', bottom - r));
    String::from_utf8(walk).expect("the letters are ASCII")
}

//! Times the two function-style solutions in memory, against the minimum cost of their signatures.

#[path = "../../../key_lock/src/solution.rs"]
mod key_lock;
#[allow(clippy::manual_repeat_n, reason = "`repeat_n` is too new for some judges")]
#[path = "../../../maze_escape/src/solution.rs"]
mod maze_escape;

use crate::measure::compute_median;
use anyhow::Result;
use fastrand::Rng;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

const SIDE: usize = 20;

type Square = Vec<Vec<i32>>;

pub fn run_benchmark(_temp_directory: &Path) -> Result<()> {
    println!("| call | ns | over its floor |\n| --- | --- | --- |");
    for call in [
        [50, 50, 1, 50, 2, 49, 2500],
        [50, 50, 50, 1, 50, 2, 2499],
        [1000, 1000, 1, 1000, 300, 1, 2498],
    ] {
        let [n, m, x, y, r, c, k] = call;
        let solve = || drop(black_box(maze_escape::solution(n, m, x, y, r, c, black_box(k))));
        let (time, baseline) =
            measure_interleaved(solve, || drop(black_box(vec![b'd'; black_box(k as usize)])));
        println!(
            "| maze_escape {call:?} | {time:.0} | {:.1} x filling a string |",
            time / baseline
        );
    }
    let central = build_square(|row, column| (row, column) == (SIDE / 2, SIDE / 2));
    let opposite = |square: &Square| {
        square.iter().map(|row| row.iter().map(|cell| 1 - cell).collect()).collect()
    };
    let full = build_square(|_, _| true);
    let inputs = [
        ("full key, one central hole", (full.clone(), opposite(&central))),
        ("full key, one central bump", (full.clone(), central.clone())),
        (
            "full key, one bump in the top row",
            (full.clone(), build_square(|row, column| (row, column) == (0, SIDE - 2))),
        ),
        ("the slowest that a search finds", find_slowest_input((full, opposite(&central)))),
    ];
    for (name, input) in inputs {
        let (time, baseline) = measure_interleaved(
            || solve_key_lock(&input),
            || drop(black_box(black_box(&input).clone())),
        );
        // `solution` takes its arguments by value, so its time includes one clone.
        println!(
            "| key_lock, {name} | {time:.0} | {:.1} x cloning the arguments |",
            time / baseline
        );
    }
    Ok(())
}

fn build_square(is_bump: impl Fn(usize, usize) -> bool) -> Square {
    (0..SIDE).map(|row| (0..SIDE).map(|column| i32::from(is_bump(row, column))).collect()).collect()
}

fn solve_key_lock(input: &(Square, Square)) {
    let (key, lock) = black_box(input).clone();
    black_box(key_lock::solution(key, lock));
}

/// Hill climbing: overwrites a rectangle of the key or the lock, and keeps the change if it is
/// slower.
fn find_slowest_input(mut worst: (Square, Square)) -> (Square, Square) {
    let mut random = Rng::with_seed(1);
    let min_time = |input: &(Square, Square)| {
        (0..5).map(|_| measure_nanoseconds(4, || solve_key_lock(input))).fold(f64::MAX, f64::min)
    };
    for _ in 0..20_000 {
        let mut input = worst.clone();
        let target = if random.bool() { &mut input.0 } else { &mut input.1 };
        let mut sample_span = || (random.usize(..SIDE), 1 << random.u32(..5));
        let ((top, height), (left, width), cell) =
            (sample_span(), sample_span(), random.i32(0..=1));
        target
            .iter_mut()
            .skip(top)
            .take(height)
            .for_each(|row| row[left..SIDE.min(left + width)].fill(cell));
        if min_time(&input) > min_time(&worst) {
            worst = input;
        }
    }
    worst
}

fn measure_interleaved(first: impl Fn(), second: impl Fn()) -> (f64, f64) {
    let (firsts, seconds) = (0..101)
        .map(|_| (measure_nanoseconds(500, &first), measure_nanoseconds(500, &second)))
        .unzip();
    (compute_median(firsts), compute_median(seconds))
}

fn measure_nanoseconds(calls: u32, task: impl Fn()) -> f64 {
    let started = Instant::now();
    (0..calls).for_each(|_| task());
    started.elapsed().as_secs_f64() * 1e9 / f64::from(calls)
}

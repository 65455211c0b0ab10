//! Compares the solved problems with their samples and references.

use crate::support::*;

#[path = "../../key_lock/src/solution.rs"]
mod key_lock;
// The solution must build on rustc 1.70, which has no `repeat_n`.
#[allow(clippy::manual_repeat_n)]
#[path = "../../maze_escape/src/solution.rs"]
mod maze_escape;

/// Asserts that the solution and the reference of `problem` agree on each of `calls`. Returns the output.
#[track_caller]
fn assert_matches_reference(problem: &str, calls: &[String]) -> String {
    let input = calls.join("\n");
    let (actual, expected) = (
        run_solution(problem, input.as_str()).assert_status(0).stdout,
        run_problem_tool(problem, &["reference"], &input),
    );
    assert_eq!((actual.lines().count(), expected.lines().count()), (calls.len(), calls.len()));
    for ((call, actual), expected) in calls.iter().zip(actual.lines()).zip(expected.lines()) {
        assert_eq!(actual, expected, "{call}");
    }
    actual
}

/// Formats a square matrix with `side` rows, whose cells are the low `bits` in row-major order.
fn format_square(side: usize, bits: u64) -> String {
    format!(
        "{:?}",
        (0..side)
            .map(|row| (0..side).map(|column| bits >> (row * side + column) & 1).collect())
            .collect::<Vec<Vec<_>>>()
    )
}

#[test]
fn solutions_and_references_pass_the_samples() {
    for problem in PROBLEMS {
        for (input, answer) in read_samples(problem) {
            assert_eq!(run_solution(problem, input.as_str()).assert_status(0).stdout, answer);
            assert_eq!(run_problem_tool(problem, &["reference"], &input), answer);
        }
    }
}

#[test]
fn maze_escape_matches_reference_on_all_small_inputs() {
    let mut calls = Vec::new();
    for (n, m) in (1..=5).flat_map(|n| (1..=5).map(move |m| (n, m))) {
        for (start, exit) in (0..n * m).flat_map(|start| (0..n * m).map(move |exit| (start, exit)))
        {
            calls.extend((0..=20).map(|k| {
                format!(
                    "{n} {m} {} {} {} {} {k}",
                    start / m + 1,
                    start % m + 1,
                    exit / m + 1,
                    exit % m + 1
                )
            }));
        }
    }
    assert_matches_reference("maze_escape", &calls);
}

#[test]
fn key_lock_matches_reference_on_all_small_inputs() {
    let squares: Vec<String> = (1..=3)
        .flat_map(|side| (0..1 << (side * side)).map(move |bits| format_square(side, bits)))
        .collect();
    let calls: Vec<String> = squares
        .iter()
        .flat_map(|key| squares.iter().map(move |lock| format!("{key} {lock}")))
        .collect();
    assert_matches_reference("key_lock", &calls);
}

#[test]
fn solutions_match_references_on_random_inputs() {
    for input in generate_inputs("robot", 66) {
        assert_eq!(
            run_solution("robot", input.as_str()).assert_status(0).stdout,
            run_problem_tool("robot", &["reference"], &input)
        );
    }
    let generate_calls = |problem| {
        generate_inputs(problem, 330).map(|call| call.trim().to_owned()).collect::<Vec<_>>()
    };
    let walks = assert_matches_reference("maze_escape", &generate_calls("maze_escape"));
    assert!(walks.contains("impossible") && walks.lines().any(|walk| walk.len() > 2400));
    let open_count =
        assert_matches_reference("key_lock", &generate_calls("key_lock")).matches("true").count();
    assert!((60..270).contains(&open_count), "{open_count} of 330 locks open");
}

#[test]
fn key_lock_matches_reference_at_maximum_size() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut calls = Vec::new();
    for (key_side, lock_side) in [(64, 64), (63, 64), (64, 5), (1, 64)].repeat(8) {
        let key: Vec<Vec<u8>> =
            (0..key_side).map(|_| (0..key_side).map(|_| random.u8(..2)).collect()).collect();
        let (down, right) = (random.usize(..64), random.usize(..64));
        let get_key_cell = |row: usize, column: usize| {
            key.get(row.wrapping_sub(down))?.get(column + right).copied()
        };
        let create_lock_row =
            |row| (0..lock_side).map(|column| 1 - get_key_cell(row, column).unwrap_or(0)).collect();
        let mut lock: Vec<Vec<u8>> = (0..lock_side).map(create_lock_row).collect();
        calls.push(format!("{key:?} {lock:?}"));
        lock[random.usize(..lock_side)][lock_side - 1] ^= 1;
        calls.push(format!("{key:?} {lock:?}"));
    }
    assert!(assert_matches_reference("key_lock", &calls).contains("false"));
}

#[test]
fn maze_escape_handles_maximum_size() {
    let walk = run_solution("maze_escape", "1000000 1000000 1 1000000 1 1000000 10000000")
        .assert_status(0)
        .stdout;
    let runs = [
        ("d", 999_999),
        ("l", 999_999),
        ("rl", 3_000_002),
        ("r", 999_999),
        ("u", 999_999),
        ("\n", 1),
    ];
    assert!(walk == runs.map(|(steps, count)| steps.repeat(count)).concat());
}

#[test]
fn robot_handles_maximum_size() {
    let row = format!("1\n5000 1 1 1\n{}\n1\n1000000000\n1\nE 1 1000000000", "30000 ".repeat(5000));
    assert_eq!(run_solution("robot", row).assert_status(0).stdout, "#1 150000000 5000 1\n");
}

#[test]
fn solution_functions_panic_on_invalid_arguments() {
    for [x, y, r, c] in [[3, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 1], [1, 1, 1, 3]] {
        assert!(std::panic::catch_unwind(|| maze_escape::solution(2, 2, x, y, r, c, 0)).is_err());
    }
    for row in [vec![2, 0], vec![2, 2], vec![-1, 1], vec![1]] {
        let call = || key_lock::solution(vec![row.clone(), vec![0, 1]], vec![vec![0]]);
        assert!(std::panic::catch_unwind(call).is_err(), "{row:?}");
    }
}

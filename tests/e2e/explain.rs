//! `explain`, and the visualizers of the solved problems.

use crate::support::*;

#[test]
fn explain_visualizes_first_sample_by_default() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["explain", "robot"]).assert_status(0).assert_stdout(str![[r#"
#1 54 2 5
        1     2     3     4     5
  1|    0     1     1     2     3
  2|   (2)    5     #     2     0
  3|  v10    29    17     #     3
  4|   v5     4     7     9    12
  5|  ^11  [>19]    #    12     4
  6|   v7     8     9     1     3

  command    wheel  walked  to          score
  start                     1,2             2
  S cw 2         4       4  1,6            35
  N ccw 1        1       1  1,5            35
  E ccw 5        4       1  2,5            54  obstacle

#2 65 2 2
        1     2     3     4     5
  1|    0     1     1     2     3
  2|    2   [^5]    #     2     0
  3|   10   ^29    17     #     3
  4|    5    ^4     7     9    12
  5|   11  (^19)    #    12     4
  6|    7    v8     9     1     3

  command    wheel  walked  to          score
  start                     2,5            19
  S cw 3         3       1  2,6            27  edge
  N cw 4         1       1  2,5            27
  W ccw 1        0       0  2,5            27
  N cw 7         3       3  2,2            65
  E cw 1         5       0  2,2            65  obstacle

(start)  [end]  # obstacle  ^ v < > the direction in which the robot last entered a cell

"#]]);
    workspace.run_judge(&["explain", "maze_escape"]).assert_status(0).assert_stdout(str![[r#"
3 x 4 maze, S 2,3 to E 3,1 in 5 steps; the shortest path has length 3
    1 2 3 4
  1 . . . .
  2 . . S .
  3 E < < .
runs:
  d  x 1      2,3 to 3,3
  l  x 2      3,3 to 3,1
  rl x 1      3,1 to 3,1

"#]]);
    workspace.run_judge(&["explain", "key_lock"]).assert_status(0).assert_stdout(str![[r#"
true: the key fits rotated 90 degrees clockwise, its top left cell on row 2, column 2
  rotated key   lock          key on lock
  .#.           ###           ###
  #..           ##.           ##K
  #..           #.#           #K#

# bump  . hole  K a bump of the key in a hole of the lock

"#]]);

    // These share the builds above.
    workspace
        .run_judge(&["explain", "key_lock", "key_lock/samples/never-mirrored.in"])
        .assert_status(0)
        .assert_contains("no placement fits");
    run_command(workspace.create_judge_command(&["explain", "robot", "-"]).write_stdin("1 x"))
        .assert_status(1)
        .assert_contains("line 1: expected a width");
    workspace.replace_text("key_lock/src/solution.rs", "(0..4).any", "(0..0).any");
    workspace.run_judge(&["explain", "key_lock"]).assert_status(2).assert_contains("disagree");
}

#[test]
fn visualization_size_is_bounded() {
    let workspace = TestWorkspace::from_repository();
    let matrix = format!("{:?}", vec![vec![1; 64]; 64]);
    let large_inputs = [
        ("maze_escape", "1000000 1000000 500 700000 9 999999 9999990".to_owned()),
        ("key_lock", format!("{matrix} {}", matrix.replacen('1', "0", 1))),
    ];
    let inputs = PROBLEMS.into_iter().flat_map(|problem| {
        let samples = read_samples(problem).into_iter().map(|sample| sample.0);
        samples.chain(generate_inputs(problem, 22)).map(move |input| (problem, input))
    });
    for (problem, input) in inputs.chain(large_inputs) {
        workspace
            .write_file("answer", run_solution(problem, input.as_str()).assert_status(0).stdout);
        let visualization = run_problem_tool(
            problem,
            &["explain", workspace.get_path("answer").to_str().unwrap()],
            &input,
        );
        assert!(
            visualization.lines().count() <= 70
                && visualization.lines().all(|line| line.len() <= 160),
            "{visualization}"
        );
        assert!(!visualization.contains("wrong"), "{visualization}");
    }
}

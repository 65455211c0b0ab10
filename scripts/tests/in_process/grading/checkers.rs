//! The exit statuses and scores of checkers, in the testlib and Kattis conventions.

use super::{format_tool_setting, TestProblem};
use snapbox::{assert_data_eq, str};

/// Creates a problem whose checker executes `script`, with the arguments `input output answer`.
fn create_testlib_problem(script: &str) -> TestProblem {
    TestProblem::new(&(format_tool_setting("checker", script) + "time-limit = 60"))
}

/// Creates a problem whose checker executes `script`, with the arguments `input answer feedback_dir/`.
fn create_kattis_problem(script: &str) -> TestProblem {
    let settings = "time-limit = 60\nconvention = 'kattis'";
    TestProblem::new(&(format_tool_setting("checker", script) + settings))
}

#[test]
fn testlib_rejection_statuses_are_wrong_answer() {
    for status in [1, 2, 4, 8] {
        let problem = create_testlib_problem(&format!("if-different <$2 <$3 & exit {status}"));
        problem.assert_verdict("print other", "WA");
        problem.assert_verdict("print ok", "AC");
    }
}

#[test]
#[cfg(unix)]
fn testlib_failure_status_is_setup_error() {
    assert_data_eq!(
        create_testlib_problem("exit 3").assert_setup_error("print other"),
        str!["the checker failed: it exited with status 3"]
    );
}

#[test]
#[cfg(unix)]
fn kattis_status_from_testlib_checker_suggests_convention() {
    assert_data_eq!(
        create_testlib_problem("exit 42").assert_setup_error("print other"),
        str![[
            r#"the checker failed: it exited with status 42; for Kattis's statuses, set convention = "kattis""#
        ]]
    );
}

#[test]
fn score_equal_to_that_of_answer_is_accepted() {
    let problem = create_testlib_problem("eprint points 0.5; exit 7");
    let result = problem.assert_verdict("print other", "AC");
    assert_eq!(result.points, Some(0.5));
    assert_data_eq!(
        result.detail,
        str![[r#"
the checker gave 0.5 points
    points 0.5

"#]]
    );
}

#[test]
fn score_below_that_of_answer_is_wrong_answer() {
    let script = "if-equal <$2 ok & eprint points 100 & exit 7; eprint points 1; exit 7";
    let result = create_testlib_problem(script).assert_verdict("print other", "WA");
    assert_data_eq!(
        result.detail,
        str![[r#"
the expected output earns 100, but the checker gave 1 points
    points 1

"#]]
    );
}

#[test]
fn partial_score_with_status_zero_is_wrong_answer() {
    let script = "if-different <$2 ok & eprint partially correct (0)";
    let result = create_testlib_problem(script).assert_verdict("print other", "WA");
    assert_data_eq!(
        result.detail,
        str![[r#"
the expected output earns full marks, but the checker gave 0 points
    partially correct (0)

"#]]
    );
}

#[test]
fn score_without_number_is_setup_error() {
    assert_data_eq!(
        create_testlib_problem("exit 7").assert_setup_error("print other"),
        str![[r#"
the checker failed: it reported points without a number

"#]]
    );
}

#[test]
fn kattis_checker_reads_output_from_stdin() {
    let problem =
        create_kattis_problem("read; if-equal $line other & if-equal <$2 ok & exit 42; exit 43");
    problem.assert_verdict("print other", "AC");
    problem.assert_verdict("print wrong", "WA");
}

#[test]
fn kattis_score_file_is_compared_with_that_of_answer() {
    let script =
        "read; write-file $3score.txt 0; if-equal $line ok & write-file $3score.txt 1; exit 42";
    let result = create_kattis_problem(script).assert_verdict("print other", "WA");
    assert_data_eq!(
        result.detail,
        str![[r#"
the expected output earns 1, but the checker gave 0 points

"#]]
    );
}

#[test]
fn kattis_checker_can_request_second_pass() {
    let problem = create_kattis_problem(
        "if-equal <$1 1 & write-file $3nextpass.in second & write-file $3state kept & exit 42; \
         read; if-equal <$3state kept & if-equal $line <$1 & exit 42; exit 43",
    );
    problem.assert_verdict("read; print $line", "AC");
    assert_data_eq!(
        problem.assert_verdict("print other", "WA").detail,
        str![[r#"
in pass 2, the checker rejected it

"#]]
    );
}

#[test]
fn status_zero_from_kattis_checker_is_setup_error() {
    assert_data_eq!(create_kattis_problem("exit 0").assert_setup_error("print other"), str!["the checker failed: it exited with status 0, but Kattis's convention requires 42 or 43"]);
}

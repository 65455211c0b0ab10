//! The verdict of an interaction, which the process that fails first decides.

use super::{format_tool_setting, TestProblem};
use snapbox::{assert_data_eq, str};

/// A solution that sends one query, reads the reply and crashes.
const CRASH_AFTER_REPLY: &str = "print 5; read; exit 9";

/// Creates a problem whose interactor executes `script`, with `time_limit` in seconds.
fn create_problem(script: &str, time_limit: f64) -> TestProblem {
    let interactor = format_tool_setting("interactor", script);
    TestProblem::new(&format!("{interactor}time-limit = {time_limit}"))
}

#[test]
fn rejection_stops_solution_that_keeps_writing() {
    let problem = create_problem("read; eprint no; exit 1", 60.0);
    problem.assert_verdict("print-forever; exit 9", "WA");
}

#[test]
fn crash_caused_by_rejection_is_wrong_answer() {
    for delay in ["", "sleep 500", &"sleep 5; ".repeat(99), "spin 500"] {
        let problem = create_problem(&format!("read; print -1; {delay}; exit 1"), 60.0);
        problem.assert_verdict(CRASH_AFTER_REPLY, "WA");
    }
}

#[test]
fn crash_is_runtime_error_if_interactor_never_exits() {
    create_problem(&"sleep 100; ".repeat(600), 0.5).assert_verdict("exit 9", "RE");
}

#[test]
fn crash_is_runtime_error_if_interactor_would_fail_at_end_of_file() {
    create_problem("read; exit 1", 600.0).assert_verdict("exit 9", "RE");
    create_problem("print hi; read; if-eof & abort", 60.0).assert_verdict("read; exit 9", "RE");
}

#[test]
fn crash_after_acceptance_is_runtime_error() {
    create_problem("read", 60.0).assert_verdict(CRASH_AFTER_REPLY, "RE");
}

#[test]
fn early_exit_is_wrong_answer() {
    create_problem("read; if-eof & exit 2", 60.0).assert_verdict("exit 0", "WA");
}

#[test]
fn interactor_failure_is_setup_error() {
    let message = create_problem("read; exit 3", 60.0).assert_setup_error(CRASH_AFTER_REPLY);
    assert_data_eq!(
        message,
        str![[r#"
the interactor failed: it exited with status 3
end of the interaction log:
    solution: 5
"#]]
    );
}

#[test]
fn deadlock_reports_last_message() {
    let problem = create_problem("print hi; read; read", 0.2);
    let result = problem.assert_verdict("read; print-without-newline ? 1; read", "TLE");
    assert_data_eq!(
        result.interaction_log,
        str![[r#"
both were waiting; last sent by the solution: ? 1 (no newline)
flush after each line, and read only what the other side sends
end of the interaction log:
  interactor: hi
    solution: ? 1 (no newline)
"#]]
    );
}

#[test]
fn slow_reply_exceeds_time_limit() {
    create_problem("print hi; read", 0.5).assert_verdict("read; sleep 1000; print 5", "TLE");
}

#[test]
fn hang_after_acceptance_exceeds_time_limit() {
    create_problem("read", 0.5).assert_verdict("print 5; sleep 600000", "TLE");
}

#[test]
fn interactor_time_is_excluded_from_time_limit() {
    let problem = create_problem("read; sleep 2500; print hi; read", 1.0);
    problem.assert_verdict("print 5; read; print 6", "AC");
}

#[test]
fn interactor_can_report_points() {
    let problem = create_problem("read; eprint points 2.5; exit 7", 60.0);
    assert_data_eq!(
        problem.assert_verdict("print 5", "ran").detail,
        str![[r#"
the interactor gave 2.5 points
    points 2.5

"#]]
    );
}

#[test]
fn descendants_of_interactor_are_killed() {
    let problem = create_problem("spawn-child pid; read", 60.0);
    problem.assert_verdict("print 5", "AC");
    assert!(!problem.is_child_alive());
}

#[test]
fn checker_validates_output_file_of_interactor() {
    let interactor = format_tool_setting("interactor", "read; write-file $2 $line");
    let checker = format_tool_setting("checker", "if-different <$2 <$3 & exit 1");
    let problem = TestProblem::new(&format!("{interactor}{checker}time-limit = 60"));
    problem.assert_verdict("print ok", "AC");
    let result = problem.assert_verdict("print no", "WA");
    assert_data_eq!(
        result.detail + &result.interaction_log,
        str![[r#"
the checker rejected it
end of the interaction log:
    solution: no
"#]]
    );
}

//! The verdict for each way in which a solution can terminate.

use super::TestProblem;
use scripts::process::MEGABYTE;
use snapbox::{assert_data_eq, str};

/// Creates a problem with `settings`, and a time limit that a loaded machine cannot exceed.
fn create_problem(settings: &str) -> TestProblem {
    TestProblem::new(&format!("time-limit = 60\n{settings}"))
}

#[test]
fn large_stderr_and_trailing_whitespace_are_accepted() {
    let problem = create_problem("memory-limit = 100");
    problem.assert_verdict("eprint-lines 100000; print ok", "AC");
    problem.assert_verdict("print-without-newline ok; print-megabytes 30", "AC");
}

#[test]
fn wrong_answer_shows_invisible_characters() {
    let result = create_problem("").assert_verdict(r"print o\tk ok", "WA");
    assert_data_eq!(
        result.detail,
        str![[r#"
line 1
  expected: ok
  actual:   o→k·ok
            ^
"#]]
    );
}

#[test]
fn panic_is_runtime_error_with_its_message() {
    let result = create_problem("").assert_verdict("panic intentional", "RE");
    assert!(String::from_utf8_lossy(&result.run.stderr).contains("intentional"));
}

#[test]
fn nonzero_status_is_runtime_error_despite_correct_output() {
    create_problem("").assert_verdict("print ok; exit 3", "RE");
}

#[test]
fn unbounded_output_exceeds_output_limit() {
    create_problem("").assert_verdict("print-forever", "OLE");
}

#[test]
fn judge_profile_sets_output_limit() {
    let result = create_problem("site = 'kattis'").assert_verdict("print-megabytes 9", "OLE");
    assert_eq!(result.detail, "printed more than 8 MB");
}

#[test]
fn unbounded_heap_exceeds_memory_limit() {
    let result = create_problem("memory-limit = 100").assert_verdict("allocate-forever", "MLE");
    assert_eq!(result.detail, "exceeded the memory limit of 100 MB");
    assert!((100..100_000).contains(&(result.run.memory / MEGABYTE)), "{}", result.run.memory);
    assert!(!result.run.time.is_zero());
}

#[test]
#[cfg(target_os = "linux")]
fn allocation_failure_message_is_memory_limit_only_with_abort() {
    let problem = create_problem("");
    problem.assert_verdict("eprint memory allocation of 9 bytes failed; abort", "MLE");
    problem.assert_verdict("eprint memory allocation of 9 bytes failed; exit 101", "RE");
}

#[test]
#[cfg(target_os = "linux")]
fn judge_profile_decides_whether_reserved_memory_counts() {
    for (site, megabytes, expected) in
        [("dmoj", 240, "AC"), ("dmoj", 280, "MLE"), ("kattis", 300, "MLE"), ("cses", 300, "AC")]
    {
        let script = format!("reserve-megabytes {megabytes}; print ok");
        create_problem(&format!("site = '{site}'")).assert_verdict(&script, expected);
    }
}

#[test]
#[cfg(unix)]
fn large_output_does_not_count_toward_memory_of_next_run() {
    let problem = create_problem("");
    problem.assert_verdict("print-without-newline ok; print-megabytes 30", "AC");
    let memory = problem.assert_verdict("print ok", "AC").run.memory;
    assert!(memory < 20 * MEGABYTE, "{memory}");
}

#[test]
fn sleeping_solution_exceeds_time_limit() {
    let result = TestProblem::new("time-limit = 0.1").assert_verdict("sleep 600000", "TLE");
    assert_eq!(result.detail, "exceeded the time limit of 0.1 s");
}

#[test]
#[cfg(target_os = "linux")]
fn timeout_kills_descendants() {
    let problem = TestProblem::new("time-limit = 1");
    problem.assert_verdict("spawn-child pid; sleep 600000", "TLE");
    assert!(!problem.is_child_alive());
}

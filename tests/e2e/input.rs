//! How the solved problems handle variants of valid input, invalid input and I/O errors.

use crate::support::*;
use std::io::{BufRead, BufReader, Write};
use std::process::{self, Stdio};

/// Returns a grid that is large enough for the SIMD path, with `cell` on line 52.
fn build_large_robot_input(cell: &str) -> String {
    let rows = ("12 -1 200 7 ".repeat(25) + "\n").repeat(49);
    format!(
        "1\n100 100 1 1\n{rows}{}{cell}{}\n{rows}{}\n1\n99\n1\nS 1 1\n",
        "5 ".repeat(60),
        " 5".repeat(39),
        "5 ".repeat(100)
    )
}

/// Asserts that `problem` rejects `input` with one short error line that contains `message`.
///
/// On Linux, the address space is limited to 512 MB.
#[track_caller]
fn assert_rejected(problem: &str, input: impl Into<Vec<u8>>, message: &str) {
    let mut command = create_command(get_binary(problem));
    if cfg!(target_os = "linux") {
        command = create_command("sh");
        command.args(["-c", "ulimit -v 524288 && exec \"$0\""]).arg(get_binary(problem));
    }
    let output = run_command(command.write_stdin(input)).assert_status(1).assert_contains(message);
    assert!(output.stderr.starts_with("error: line "), "{output:?}");
    assert!(output.stderr.lines().count() == 1 && output.stderr.len() < 200, "{output:?}");
    assert_eq!(output.stdout, "");
}

/// Returns each sample of the solved problems, and a large input, as `(problem, input, answer)`.
fn list_test_cases() -> Vec<(&'static str, String, String)> {
    let mut cases = vec![("robot", build_large_robot_input("5"), "#1 1186 1 100\n".to_owned())];
    for problem in PROBLEMS {
        for (input, answer) in read_samples(problem) {
            cases.push((problem, input, answer));
        }
    }
    cases
}

#[test]
fn whitespace_case_and_file_markers_do_not_change_answers() {
    let transforms: [fn(&str) -> String; 11] = [
        |text| format!("\n\n{}", text.replace('\n', "\n\n")),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace(' ', "\t"),
        |text| text.replace(' ', " \u{a0}"),
        |text| text.replace(' ', "\u{3000}"),
        |text| text.trim_end().to_owned(),
        |text| format!("\u{feff}{text}"),
        |text| format!("{text}\x1a"),
        |text| format!("{}\x1a", text.trim_end()),
        str::to_lowercase,
    ];
    for (problem, input, answer) in list_test_cases() {
        for variant in transforms.map(|transform| transform(&input)) {
            let output = run_solution(problem, variant.as_str()).assert_status(0);
            assert_eq!((&*output.stdout, &*output.stderr), (&*answer, ""), "{variant:?}");
        }
    }
}

#[test]
fn utf16_input_is_rejected() {
    for (problem, input, _) in list_test_cases() {
        let bytes: Vec<u8> =
            format!("\u{feff}{input}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_rejected(problem, bytes, "UTF-16");
    }
}

#[test]
fn commas_separate_arguments() {
    let output = run_solution("maze_escape", "3, 4, 2, 3, 3, 1, 5,\n2,2,1,1,2,2,2");
    output.assert_status(0).assert_stdout("dllrl\ndr\n");
}

#[test]
fn invalid_number_is_rejected_with_line_number() {
    for token in ["1x", "1-2", "-", "1.5", "-2", "65537", "4294967297", "18446744073709551617"] {
        assert_rejected(
            "robot",
            build_large_robot_input(token),
            &format!("line 52: expected a cell from -1 to 30000, found \"{token}\""),
        );
        assert_rejected(
            "key_lock",
            format!("[[1]],\n[[{token}]]"),
            &format!("line 2: expected a cell from 0 to 1, found \"{token}\""),
        );
        assert_rejected(
            "maze_escape",
            format!("3 4\n\n{token} 3 3 1 5"),
            "line 3: expected a start row from 1 to 3",
        );
    }
}

#[test]
fn constraint_violation_is_rejected_with_cause() {
    for (problem, input, message) in [
        ("robot", "1\n2 1 3 1\n", "line 2: expected a start column from 1 to 2"),
        (
            "robot",
            "1\n2 1 2 1\n0 -1\n1 1 0",
            "line 2: the start, column 2 of row 1, is an obstacle",
        ),
        ("robot", "1\n1 1 1 1\n0\n0\n0", "line 4: expected a wheel size from 1"),
        (
            "robot",
            "1\n1 1 1 1\n0\n1\n1\n1\nQ 1 1",
            "line 7: expected a direction (N, S, E or W), found \"Q\"",
        ),
        (
            "robot",
            "1\n1 1 1 1\n0\n1\n1\n1\nN 3 1",
            "line 7: expected a rotation direction from 1 to 2",
        ),
        (
            "robot",
            "1\n5000 5000 1 1\n1 2",
            "line 3: expected a cell from -1 to 30000, found the end",
        ),
        ("robot", "1\n2000000000 2000000000 1 1", "a width from 1 to 5000"),
        ("maze_escape", "3 4 2 3 3 1", "found the end of the input"),
        ("maze_escape", "3 4 2 3 3 1 2000000001", "from 0 to 10000000"),
        ("maze_escape", "3,,4 2 3 3 1 5", "found \",\""),
        ("key_lock", "[[1, 0],\n[1]] [[1]]", "line 2: the key is ragged"),
        ("key_lock", "[[1]] [[1, 0]]", "the lock is not square"),
        ("key_lock", "[] [[1]]", "the key is empty"),
        ("key_lock", "[[1]] [[1]", "found the end of the input"),
        ("key_lock", "65 65", "from 1 to 64"),
    ] {
        assert_rejected(problem, input, message);
    }
}

#[test]
fn empty_or_oversized_input_is_rejected() {
    for problem in PROBLEMS {
        assert_rejected(problem, "", "line 1: expected");
        assert_rejected(problem, "[".repeat(1_000_000), "line 1: expected");
        assert_rejected(problem, "9".repeat(50_000_000), "999\"...");
    }
    assert_rejected("key_lock", format!("[[{}]]", "1,".repeat(1_000_000)), "the limit of 64");
}

#[test]
fn earlier_answers_are_printed_despite_error_or_warning() {
    let case = "1 1 1 1 5 1 1 0\n";
    run_solution("robot", format!("2\n{case}x"))
        .assert_status(1)
        .assert_stdout("#1 5 1 1\n")
        .assert_stderr(str![[r#"
error: line 3: expected a width from 1 to 5000, found "x"

"#]]);
    run_solution("robot", format!("1\n{case}\n7"))
        .assert_status(0)
        .assert_stdout("#1 5 1 1\n")
        .assert_stderr(str![[r#"
warning: line 4: ignored the input after the last case

"#]]);
    assert_eq!(run_solution("maze_escape", "2 2 1 1 2 2 2\n2").assert_status(1).stdout, "dr\n");
}

#[test]
fn answer_is_flushed_before_eof_and_closed_pipe_is_no_error() {
    for (problem, header, call, answer) in [
        ("robot", "9999\n", "1 1 1 1 5 1 1 0\n", "#1 5 1 1\n"),
        ("maze_escape", "", "2 2 1 1 2 2 2\n", "dr\n"),
        ("key_lock", "", "[[1]] [[0]]", "true\n"),
    ] {
        let mut program = process::Command::new(get_binary(problem));
        let mut child = program
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        write!(stdin, "{header}{call}").unwrap();
        let reader =
            std::thread::spawn(|| BufReader::new(stdout).lines().next().unwrap().unwrap() + "\n");
        wait_until("the answer is read", || reader.is_finished());
        assert_eq!(reader.join().unwrap(), answer);

        // A process that another test is starting may hold the pipe open for a moment.
        wait_until("the program exits", || stdin.write_all(call.as_bytes()).is_err());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn write_error_causes_failure_status() {
    for problem in PROBLEMS {
        let workspace = TestWorkspace::new();
        workspace.write_file("input", &read_samples(problem)[0].0);
        let output = process::Command::new(get_binary(problem))
            .stdin(std::fs::File::open(workspace.get_path("input")).unwrap())
            .stdout(std::fs::File::create("/dev/full").unwrap())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1), "{problem}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"), "{problem}");
    }
}

//! Process cleanup after a run, and the resource usage of compiled solutions.

use crate::support::*;
use std::path::Path;
use std::process::{Command, Stdio};

/// Whether the process `pid` exists and is not a zombie.
fn is_alive(pid: &str) -> bool {
    let state = std::fs::read_to_string(Path::new("/proc").join(pid.trim()).join("stat"));
    state.is_ok_and(|state| !state.contains(") Z "))
}

#[test]
fn daemon_started_by_solution_is_killed() {
    let workspace = TestWorkspace::with_program("");
    workspace.write_file(
        "daemon",
        "(setsid sh -c 'echo $$ > pid; exec sleep 600' &)\nuntil test -s pid; do :; done; echo ok",
    );
    workspace
        .run_judge(&["check", "p", "--time-limit", "60", "--solution", "sh daemon"])
        .assert_status(0);
    assert!(!is_alive(&workspace.read_file("pid")));
}

#[test]
fn terminating_judge_kills_solution_despite_ignored_signals() {
    let workspace = TestWorkspace::with_program("");
    for (ignored_signals, signal, solution) in [
        ("HUP", "TERM", "sleep 600 & echo $! > pid; wait"),
        ("INT QUIT", "HUP", "sleep 600 & echo $! > pid; wait"),
        ("USR1", "QUIT", "sleep 600 & echo $! > pid; wait"),
        ("USR1", "KILL", "echo $$ > pid; exec sleep 600"),
        ("USR1", "KILL", "setsid sleep 600 & echo $! > pid; wait"),
    ] {
        workspace.write_file("pid", "");
        workspace.write_file("solution", solution);
        // The tests themselves may have been started with SIGQUIT ignored.
        let script = format!(
            "trap '' {ignored_signals}; exec \"$0\" check p --time-limit 600 --solution 'sh solution'"
        );
        let mut shell = Command::new("env");
        shell.args(["--default-signal", "sh", "-c", &script]).arg(get_binary("judge"));
        let judge = BackgroundProcess(
            shell.current_dir(workspace.get_path("")).stdout(Stdio::null()).spawn().unwrap(),
        );
        wait_until("the solution starts", || workspace.read_file("pid").ends_with('\n'));
        run_command(create_command("sh").args(["-c", &format!("kill -{signal} {}", judge.0.id())]))
            .assert_status(0);
        wait_until(&format!("SIG{signal} terminates the solution"), || {
            !is_alive(&workspace.read_file("pid"))
        });
    }
}

#[test]
fn bundle_can_use_heap_or_stack_under_address_space_limit() {
    let workspace = TestWorkspace::from_repository().with_real_rustc();
    workspace.run_judge(&["new", "p"]).assert_status(0);
    let solution = "use std::hint::black_box;
        fn recurse(depth: i64) -> i64 { if depth == 0 { 0 } else { black_box(recurse(depth - 1)) + 1 } }
        match *values {
            [1, megabytes] => black_box(vec![1_u8; (megabytes as usize) << 20]).len() as i64 >> 20,
            [2, count] => black_box((0..count).map(|n| vec![n]).collect::<Vec<_>>()).len() as i64,
            _ => recurse(values[1]),
        }";
    workspace.replace_text("p/src/solution.rs", SOLUTION_PLACEHOLDER, solution);
    workspace.run_judge(&["bundle", "p", "--no-verify"]).assert_status(0);
    let program = workspace.compile_file("2021", "dist/p.rs");
    // Root may raise a hard limit, so it first drops that capability.
    let hard_limit =
        "ulimit -s 8192; [ $(id -u) != 0 ] || exec setpriv --bounding-set=-sys_resource \"$0\"";
    for stack_limit in ["ulimit -Ss 8192", hard_limit] {
        for (megabytes, kind, amount) in
            [(256, 1, 200), (256, 3, 1_000_000), (512, 3, 7_000_000), (128, 2, 1_000_000)]
        {
            let script = format!("ulimit -v {}; {stack_limit}; exec \"$0\"", megabytes << 10);
            let output = run_command(
                create_command("sh")
                    .args(["-c", &script])
                    .arg(&program)
                    .write_stdin(format!("2 {kind} {amount}")),
            );
            assert_eq!(output.assert_status(0).stdout, format!("{amount}\n"));
        }
    }
}

#[test]
fn robot_buffers_output_across_test_cases() {
    let workspace = TestWorkspace::from_repository();
    workspace.write_file("input", format!("5000\n{}", "1 1 1 1 5 1 1 0\n".repeat(5000)));
    // A shell's counts include those of the children that it has waited for.
    let script = "\"$0\" < input > output && grep syscw /proc/$$/io";
    let output = run_command(
        create_command("sh")
            .current_dir(workspace.get_path(""))
            .args(["-c", script])
            .arg(get_binary("robot")),
    )
    .assert_status(0);
    let write_count: usize = output.stdout.trim_start_matches("syscw:").trim().parse().unwrap();
    assert!((1..50).contains(&write_count), "{write_count}");
    assert_eq!(workspace.read_file("output").lines().count(), 5000);
}

//! When the output of `print!` and `println!` is flushed.

use super::program::{test_each_build, Program, CURRENT_BUILDS};
use crate::support::*;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::thread;

test_each_build! {
    concurrent_lines_are_not_interleaved,
    leaked_stdout_lock_does_not_deadlock,
    panic_flushes_output,
    process_exit_flushes_output,
    interactive_read_flushes_output,
    #[cfg(unix)]
    terminal_output_is_not_buffered,
}

/// Starts `program` with `stdout`, and writes `line` to its stdin, which stays open.
fn spawn_program(program: &Program, line: &str, stdout: impl Into<Stdio>) -> BackgroundProcess {
    let mut command = Command::new(&program.path);
    command.stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::null());
    let process = BackgroundProcess(command.spawn().unwrap());
    writeln!(process.0.stdin.as_ref().unwrap(), "{line}").unwrap();
    process
}

/// Asserts that `expected` arrives on `stream` before a timeout.
#[track_caller]
fn assert_receives(mut stream: impl Read + Send + 'static, expected: &str) {
    let mut buffer = vec![0; expected.len()];
    let reader = thread::spawn(move || stream.read_exact(&mut buffer).map(|()| buffer));
    wait_until("the output arrives", || reader.is_finished());
    assert_eq!(String::from_utf8_lossy(&reader.join().unwrap().unwrap()), expected);
}

fn concurrent_lines_are_not_interleaved(program: &Program) {
    let stdout = program.run("threads").assert_status(0).stdout;
    assert_eq!(stdout.len(), "0 0\n".len() * 4 * 9999);
    assert_eq!(stdout.lines().find(|line| line[..1] != line[2..]), None);
}

#[test]
fn unbuffered_output_of_threads_is_ordered() {
    for program in CURRENT_BUILDS.iter().filter(|program| !program.has_buffers) {
        assert_eq!(program.run("thread 2").assert_status(0).stdout, "abc\n");
    }
}

fn leaked_stdout_lock_does_not_deadlock(program: &Program) {
    program.run("lock").assert_status(0);
}

fn panic_flushes_output(program: &Program) {
    assert_eq!(program.run("panic").assert_status(101).stdout, "before\n");
}

fn process_exit_flushes_output(program: &Program) {
    let expected = if cfg!(unix) || !program.has_buffers { "before\n" } else { "" };
    assert_eq!(program.run("exit").assert_status(3).stdout, expected);
}

/// The scenario also recurses a million calls deep.
fn interactive_read_flushes_output(program: &Program) {
    let mut process = spawn_program(program, "interactive 1000000", Stdio::piped());
    assert_receives(process.0.stdout.take().unwrap(), "1000000\n");
}

#[cfg(unix)]
fn terminal_output_is_not_buffered(program: &Program) {
    use std::{fs::File, os::fd::FromRawFd, ptr::null_mut};
    let (mut master, mut slave) = (0, 0);
    // SAFETY: the last three pointers may be null, and nothing else owns the new descriptors.
    let [master, slave] = unsafe {
        assert_eq!(libc::openpty(&mut master, &mut slave, null_mut(), null_mut(), null_mut()), 0);
        [master, slave].map(|descriptor| File::from_raw_fd(descriptor))
    };
    let _process = spawn_program(program, "block", slave);
    // Without the snippet's buffer, the standard library holds back an incomplete line.
    assert_receives(master, if program.has_buffers { "7\r\n8 up" } else { "7\r\n" });
}

//! On Unix, the small process that `judge` starts as the parent of each program that it runs.
//!
//! It exists for two reasons. The kernel counts a parent's size in its child's peak memory, and
//! `judge` may be large. Also, if `judge` is killed, the supervisor can still kill the program.
//!
//! The supervisor's stderr is a socket to `judge`, on which it sends each [`Event`] as a line of
//! JSON. When `judge` closes its end for any reason, the program and its descendants are killed.

use super::limits::Limits;
use super::syscalls;
use anyhow::{bail, Context, Result};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{self, Command};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};
use sysinfo::{Pid, System};

/// As the first argument, this makes `judge` run as a supervisor.
pub const SUPERVISOR_ARGUMENT: &str = "--supervise";

/// The `judge` executable that acts as the supervisor. A program that links this library but is not
/// `judge`, such as a test, sets it before running anything. By default it is the current executable.
pub static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();

/// Bounds the final cleanup, because a process of another user cannot be killed.
const MAX_KILL_ATTEMPTS: usize = 100;

/// A message from the supervisor: either `Started` and then `Exited`, or only `SpawnFailed`.
#[derive(Deserialize, Serialize)]
pub(super) enum Event {
    Started { pid: u32 },
    SpawnFailed { cause: String },
    Exited { wait_status: i32, peak_memory: u64, wall_time: Duration },
}

/// Runs one program in a new session, and reports its start and exit to `judge` as events.
/// Kills its descendants when it exits, and the program too if `judge` closes the socket.
///
/// `arguments` are the limits as JSON, the path of the program's stderr file, and its command line.
pub fn run_supervisor(arguments: &[OsString]) -> Result<()> {
    let [limits, stderr_path, executable, program_arguments @ ..] = arguments else {
        bail!("{SUPERVISOR_ARGUMENT} requires limits, a stderr path and a command")
    };
    let limits: Limits = serde_json::from_slice(limits.as_encoded_bytes())?;
    let socket = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
    let mut command = Command::new(executable);
    command.args(program_arguments).stderr(File::options().append(true).open(stderr_path)?);
    syscalls::isolate_command(&mut command, limits);
    syscalls::become_subreaper();

    let start_time = Instant::now();
    let pid = match command.spawn() {
        Ok(child) => child.id(),
        Err(cause) => return send_event(&socket, Event::SpawnFailed { cause: cause.to_string() }),
    };
    // If `judge` has exited already, the thread below detects it.
    let _ = send_event(&socket, Event::Started { pid });
    let mut shutdown_socket = socket.try_clone()?;
    thread::spawn(move || {
        // `judge` never writes, so this returns only when the socket is closed.
        let _ = shutdown_socket.read(&mut [0]);
        kill_descendants();
        syscalls::kill_process_group(pid);
    });
    let syscalls::ChildExit { wait_status, peak_memory } =
        syscalls::wait_for_child(pid).context("cannot wait for the program")?;
    let wall_time = start_time.elapsed();

    syscalls::kill_process_group(pid);
    for _ in 0..MAX_KILL_ATTEMPTS {
        let has_live_children = syscalls::reap_children();
        if !has_live_children {
            break;
        }
        kill_descendants();
    }
    send_event(&socket, Event::Exited { wait_status, peak_memory, wall_time })
}

/// Writes `event` to `socket` as one line of JSON.
fn send_event(mut socket: &UnixStream, event: Event) -> Result<()> {
    let line = serde_json::to_string(&event)? + "\n";
    Ok(socket.write_all(line.as_bytes())?)
}

/// Sends `SIGKILL` to every descendant of the current process.
fn kill_descendants() {
    // Without a process table, only the caller's signal to the process group can kill them.
    let Ok(mut system) = System::new() else { return };
    for pid in syscalls::list_descendants(&mut system, Pid::from_u32(process::id())) {
        if let Some(descendant) = system.process(pid) {
            descendant.kill();
        }
    }
}

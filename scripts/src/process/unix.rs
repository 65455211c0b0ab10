//! The Unix process tree: all descendants of a [`supervisor`], measured and killed together.

use super::command::Program;
use super::limits::Limits;
use super::supervisor::{self, Event};
use super::syscalls;
use super::usage::{ProcessExit, ResourceUsage};
use anyhow::{bail, Context, Result};
use rustix::process::Signal;
use std::io::{self, BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{env, fs};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Listing all processes is slow enough to affect timing, so only one measurement in this many does it.
const MEASUREMENTS_PER_SCAN: u32 = 5;

/// A program and its descendants. Dropping it kills any that are still running.
pub struct ProcessTree {
    /// The process ID of the program itself.
    pub pid: u32,
    supervisor_pid: Pid,
    socket: UnixStream,
    /// The processes found by the last scan.
    members: Vec<Pid>,
    system: System,
    measurement_count: u32,
}

/// A handle with which another thread can wait for the program to exit.
pub struct ExitWaiter {
    supervisor: Child,
    events: BufReader<UnixStream>,
}

/// Builds the command that runs `program` under a supervisor, appending its stderr to `stderr_path`.
pub fn build_command(program: &Program, limits: Limits, stderr_path: &Path) -> Result<Command> {
    let executable = match supervisor::EXECUTABLE.get() {
        Some(path) => path.clone(),
        // This path remains valid when Cargo replaces the executable.
        None if cfg!(target_os = "linux") => PathBuf::from("/proc/self/exe"),
        None => env::current_exe()?,
    };
    let prefix = [
        executable.into(),
        supervisor::SUPERVISOR_ARGUMENT.into(),
        serde_json::to_string(&limits)?.into(),
        stderr_path.into(),
    ];
    let mut supervised = program.clone();
    supervised.arguments.splice(..0, prefix);
    let mut command = supervised.to_command();
    // In its own process group, the supervisor survives Ctrl-C and can clean up.
    command.process_group(0);
    Ok(command)
}

impl ProcessTree {
    /// Spawns a `command` from [`build_command`], and blocks until its program has started.
    pub fn spawn(mut command: Command) -> Result<(ExitWaiter, Self)> {
        let system = System::new().context("cannot read the process table")?;
        let (socket, supervisor_socket) = UnixStream::pair()?;
        let supervisor = command.stderr(OwnedFd::from(supervisor_socket)).spawn()?;
        // This closes our copies of the child's descriptors, so that reads can reach end of file.
        drop(command);
        let mut waiter = ExitWaiter { supervisor, events: BufReader::new(socket.try_clone()?) };
        let pid = match waiter.read_event()? {
            Event::Started { pid } => pid,
            Event::SpawnFailed { cause } => {
                waiter.supervisor.wait()?;
                bail!(cause)
            }
            Event::Exited { .. } => bail!("the supervisor reported an exit before a start"),
        };
        let tree = Self {
            pid,
            supervisor_pid: Pid::from_u32(waiter.supervisor.id()),
            socket,
            members: vec![Pid::from_u32(pid)],
            system,
            measurement_count: 0,
        };
        Ok((waiter, tree))
    }

    /// Returns the total resident memory and CPU time of the processes in the tree. The list of
    /// processes is refreshed only once in [`MEASUREMENTS_PER_SCAN`] calls.
    pub fn measure_usage(&mut self) -> ResourceUsage {
        if self.measurement_count.is_multiple_of(MEASUREMENTS_PER_SCAN) {
            self.members = syscalls::list_descendants(&mut self.system, self.supervisor_pid);
        }
        self.measurement_count += 1;
        let members = ProcessesToUpdate::Some(&self.members);
        let refresh_kind = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        self.system.refresh_processes_specifics(members, true, refresh_kind);
        let mut usage = ResourceUsage::default();
        for process in self.members.iter().filter_map(|&pid| self.system.process(pid)) {
            usage.memory += process.memory();
            usage.cpu_time += Duration::from_millis(process.accumulated_cpu_time());
        }
        usage
    }

    /// Whether any thread in the tree can make progress without input. Always false outside Linux.
    pub fn is_busy(&self) -> bool {
        let get_parent = |pid: Pid| self.system.process(pid)?.parent();
        self.members.iter().any(|&pid| {
            let has_known_child = self.members.iter().any(|&other| get_parent(other) == Some(pid));
            let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten();
            threads.flatten().any(|thread| is_thread_busy(&thread.path(), has_known_child))
        })
    }

    /// Makes the supervisor kill every process in the tree, by closing the socket.
    pub fn kill(&mut self) {
        // An error means that the supervisor has exited.
        let _ = self.socket.shutdown(Shutdown::Write);
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

impl ExitWaiter {
    /// Blocks until the supervisor sends an event. Any other line is returned as its error message.
    fn read_event(&mut self) -> io::Result<Event> {
        let mut line = String::new();
        self.events.read_line(&mut line)?;
        serde_json::from_str(&line)
            .map_err(|_| io::Error::other(format!("the supervisor failed: {}", line.trim())))
    }

    /// Blocks until the program and its descendants have terminated, and returns its measurements.
    pub fn wait_for_exit(mut self) -> io::Result<ProcessExit> {
        let event = self.read_event();
        self.supervisor.wait()?;
        let Event::Exited { wait_status, peak_memory, wall_time } = event? else {
            return Err(io::Error::other("the supervisor reported a second start"));
        };
        Ok(ProcessExit { status: ExitStatus::from_raw(wait_status), peak_memory, wall_time })
    }
}

/// Formats `status` as an exit code or a signal.
pub fn format_exit_status(status: ExitStatus) -> String {
    status.code().map_or_else(|| status.to_string(), |code| format!("status {code}"))
}

/// Whether `status` is that of a process killed by `SIGABRT`.
pub fn is_abort(status: ExitStatus) -> bool {
    status.signal() == Some(Signal::ABORT.as_raw())
}

/// Whether the thread with this `/proc` directory is runnable, or waits only for the disk, a timer
/// or a child that is too short-lived to have been listed.
fn is_thread_busy(thread_directory: &Path, has_known_child: bool) -> bool {
    let read_file =
        |name: &str| fs::read_to_string(thread_directory.join(name)).unwrap_or_default();
    let wait_channel = read_file("wchan");
    // The state follows the command name, which may contain any character.
    let is_active =
        read_file("stat").rsplit_once(") ").is_some_and(|(_, state)| state.starts_with(['R', 'D']));
    is_active
        || wait_channel.contains("nanosleep")
        || (wait_channel == "do_wait" && !has_known_child)
}

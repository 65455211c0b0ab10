//! The Unix system calls that limit, list, reap and kill processes.

use super::limits::Limits;
use rustix::process::{self, setrlimit, Pid, Resource, Rlimit, Signal, WaitOptions};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{io, iter, thread};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The result of `wait4` for one child.
pub struct ChildExit {
    pub wait_status: i32,
    /// In bytes.
    pub peak_memory: u64,
}

/// Makes `command` start in a new session, with a CPU limit above the time in `limits`. On Linux it
/// also gets their address-space, data and stack limits, and is killed when its parent exits.
pub fn isolate_command(command: &mut Command, limits: Limits) {
    // This CPU limit applies even while `judge` is suspended. No run within the time limit reaches it.
    let core_count = thread::available_parallelism().map_or(64, |count| count.get() as u64);
    let cpu_seconds = (limits.time.as_secs() + 2) * core_count;
    let before_exec = move || {
        lower_limit(Resource::Cpu, Some(cpu_seconds));
        #[cfg(target_os = "linux")]
        {
            let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
            lower_limit(Resource::As, limits.address_space);
            lower_limit(Resource::Data, limits.data);
            if limits.has_unlimited_stack {
                let maximum = process::getrlimit(Resource::Stack).maximum;
                setrlimit(Resource::Stack, Rlimit { current: maximum, maximum })?;
            }
        }
        process::setsid()?;
        Ok(())
    };
    // SAFETY: the hook makes only system calls, which are safe between fork and exec.
    unsafe { command.pre_exec(before_exec) };
}

/// Lowers the soft and hard limits of `resource` to `limit`. `None` leaves them unchanged.
fn lower_limit(resource: Resource, limit: Option<u64>) {
    if limit.is_some() {
        // This fails only if the hard limit is lower already.
        let _ = setrlimit(resource, Rlimit { current: limit, maximum: limit });
    }
}

/// Blocks until the child `pid` exits, and returns its status and peak memory. Any other child that
/// exits before it is reaped too.
pub fn wait_for_child(pid: u32) -> io::Result<ChildExit> {
    const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let mut wait_status = 0;
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    loop {
        // Only `wait4` reports the peak memory, and rustix does not wrap it.
        // SAFETY: both pointers are to live values of the right types.
        let reaped_pid = unsafe { libc::wait4(-1, &mut wait_status, 0, &mut usage) };
        let error = io::Error::last_os_error();
        if reaped_pid == pid as libc::pid_t {
            let peak_memory = usage.ru_maxrss as u64 * MAX_RSS_UNIT;
            return Ok(ChildExit { wait_status, peak_memory });
        }
        if reaped_pid < 0 && error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
}

/// Sends `SIGKILL` to the process group of `leader_pid`. An empty group is not an error.
pub fn kill_process_group(leader_pid: u32) {
    if let Some(leader) = Pid::from_raw(leader_pid as i32) {
        let _ = process::kill_process_group(leader, Signal::KILL);
    }
}

/// On Linux, makes this process adopt orphaned descendants, so that none escapes by leaving its session.
pub fn become_subreaper() {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Reaps all children that have exited, and returns whether any child is still running.
pub fn reap_children() -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            Ok(None) => return true,
            Err(_) => return false,
        }
    }
}

/// Refreshes the process table in `system`, and returns the IDs of all descendants of `ancestor`.
pub fn list_descendants(system: &mut System, ancestor: sysinfo::Pid) -> Vec<sysinfo::Pid> {
    let refresh_kind = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, refresh_kind);
    let get_parent = |pid: &sysinfo::Pid| system.process(*pid)?.parent();
    let is_descendant = |pid: &sysinfo::Pid| {
        // Bounded, because IDs that were reused during the listing could form a cycle.
        let max_depth = system.processes().len();
        iter::successors(get_parent(pid), get_parent).take(max_depth).any(|pid| pid == ancestor)
    };
    system.processes().keys().copied().filter(is_descendant).collect()
}

//! The Windows process tree: a job object that contains a program and its descendants.
//!
//! Windows terminates a job when its last handle closes, so no job outlives `judge`.

use super::command::Program;
use super::limits::Limits;
use super::usage::{ProcessExit, ResourceUsage};
use anyhow::Result;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION as Accounting,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION as LimitInformation,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
};
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

const INFORMATION_SIZE: u32 = size_of::<LimitInformation>() as u32;

// The standard library does not expose a child's thread handle, which `ResumeThread` would need.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// A program and its descendants. Dropping it kills any that are still running.
pub struct ProcessTree {
    job: OwnedHandle,
    /// The process ID of the program itself.
    pub pid: u32,
}

/// A handle with which another thread can wait for the program to exit.
pub struct ExitWaiter {
    child: Child,
    start_time: Instant,
}

/// Builds the command that runs `program`, appending its stderr to `stderr_path`.
pub fn build_command(program: &Program, _limits: Limits, stderr_path: &Path) -> Result<Command> {
    let mut command = program.to_command();
    command.stderr(File::options().append(true).open(stderr_path)?);
    Ok(command)
}

impl ProcessTree {
    /// Spawns `command` inside a new job object.
    pub fn spawn(mut command: Command) -> Result<(ExitWaiter, Self)> {
        // SAFETY: both arguments may be null.
        let job = unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
        check_os_result(!job.is_null())?;
        // SAFETY: the handle is open, and nothing else owns it.
        let owned_job = unsafe { OwnedHandle::from_raw_handle(job) };
        let mut information = LimitInformation::default();
        information.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let class = JobObjectExtendedLimitInformation;
        let pointer = &raw const information;
        // SAFETY: the pointer is to a live value of this class and size.
        let is_configured =
            unsafe { SetInformationJobObject(job, class, pointer.cast(), INFORMATION_SIZE) } != 0;
        check_os_result(is_configured)?;

        // The process starts suspended, so that it cannot spawn a child before it is in the job.
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let process = child.as_raw_handle();
        // SAFETY: both handles are open.
        let is_started =
            unsafe { AssignProcessToJobObject(job, process) != 0 && NtResumeProcess(process) >= 0 };
        check_os_result(is_started).inspect_err(|_| drop(child.kill()))?;
        let tree = Self { job: owned_job, pid: child.id() };
        Ok((ExitWaiter { child, start_time: Instant::now() }, tree))
    }

    /// Returns the peak committed memory and the total CPU time of the job.
    pub fn measure_usage(&mut self) -> ResourceUsage {
        let mut limits = LimitInformation::default();
        let mut times = Accounting::default();
        let job = self.job.as_raw_handle();
        let returned_length = std::ptr::null_mut();
        // SAFETY: each pointer is to a live value of the class and size given, and the last may be null.
        unsafe {
            QueryInformationJobObject(
                job,
                JobObjectExtendedLimitInformation,
                (&raw mut limits).cast(),
                INFORMATION_SIZE,
                returned_length,
            );
            QueryInformationJobObject(
                job,
                JobObjectBasicAccountingInformation,
                (&raw mut times).cast(),
                size_of::<Accounting>() as u32,
                returned_length,
            );
        }
        let cpu_time =
            Duration::from_nanos(100 * (times.TotalUserTime + times.TotalKernelTime) as u64);
        ResourceUsage { memory: limits.PeakJobMemoryUsed as u64, cpu_time }
    }

    /// Returns false, because thread states are not inspected on Windows.
    pub fn is_busy(&self) -> bool {
        false
    }

    /// Terminates every process in the job.
    pub fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }
}

impl ExitWaiter {
    /// Blocks until the program exits. The peak memory in the result is 0, because the job records it.
    pub fn wait_for_exit(mut self) -> io::Result<ProcessExit> {
        Ok(ProcessExit {
            status: self.child.wait()?,
            peak_memory: 0,
            wall_time: self.start_time.elapsed(),
        })
    }
}

/// The status with which `abort` terminates a process.
const FAIL_FAST: u32 = 0xc000_0409;
/// The `NTSTATUS` codes of common crashes, with their descriptions.
const CRASH_CODES: [(u32, &str); 9] = [
    (0x8000_0003, "a breakpoint"),
    (0xc000_0005, "an access violation"),
    (0xc000_0017, "no memory"),
    (0xc000_001d, "an illegal instruction"),
    (0xc000_0094, "a division by zero"),
    (0xc000_0095, "an integer overflow"),
    (0xc000_00fd, "a stack overflow"),
    (0xc000_0374, "a corrupted heap"),
    (FAIL_FAST, "an abort"),
];

/// Formats `status`, followed by the kind of crash if its code is a known one.
pub fn format_exit_status(status: ExitStatus) -> String {
    match CRASH_CODES.iter().find(|&&(code, _)| status.code() == Some(code as i32)) {
        Some((_, name)) => format!("{status} ({name})"),
        None => status.to_string(),
    }
}

/// Whether `status` is that of a process that called `abort`.
pub fn is_abort(status: ExitStatus) -> bool {
    status.code() == Some(FAIL_FAST as i32)
}

/// Returns the last OS error unless `is_success` is true.
fn check_os_result(is_success: bool) -> io::Result<()> {
    if is_success {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

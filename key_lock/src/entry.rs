// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum b042769579223b35
#![allow(dead_code, unused_imports)]
//! Turns a program's outcome into its exit status, and gives deep recursion room.

use std::{io, process::ExitCode, thread};

// Edition 2024 needs `unsafe extern`, which rustc 1.70 refuses. Only there is `_` an expression.
#[allow(unused)]
macro_rules! foreign {
    ($new:expr, $($item:tt)*) => { unsafe extern "C" { $($item)* } };
    (_, $($item:tt)*) => { extern "C" { $($item)* } };
}

/// Runs `program`. An error becomes one line on stderr; a closed output pipe ends it quietly.
pub fn run(program: fn() -> io::Result<()>) -> ExitCode {
    match program() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Has `process::exit` call `last_act`. Windows has no sure way, so there it does nothing.
#[allow(unused_variables)]
pub fn at_exit(last_act: extern "C" fn()) {
    #[cfg(unix)]
    {
        foreign! { _, fn atexit(last_act: extern "C" fn()) -> i32; }
        // SAFETY: the function lives as long as the program.
        unsafe { atexit(last_act) };
    }
}

/// Like [`run`], on a stack of `megabytes`. Only the part that recursion reaches takes memory.
pub fn run_deep(megabytes: usize, program: fn() -> io::Result<()>) -> ExitCode {
    on_stack(megabytes, move || run(program)).unwrap_or(ExitCode::from(101))
}

/// Runs `job` on a stack of `megabytes`, or on as much as can be had. An error is its thread's panic.
pub fn on_stack<T: Send + 'static>(
    megabytes: usize,
    job: impl Fn() -> T + Copy + Send + 'static,
) -> thread::Result<T> {
    let stack = megabytes.saturating_mul(1 << 20);
    #[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
    let Some(stack) = share_address_space(stack) else {
        return Ok(job());
    };
    match thread::Builder::new().stack_size(stack).spawn(job) {
        Ok(thread) => thread.join(),
        _ if megabytes > 8 => on_stack(megabytes / 2, job),
        _ => Ok(job()),
    }
}

/// The stack for a new thread, or `None` to stay on this one.
///
/// Where a judge caps address space, a thread's stack counts in full even if unused. The main
/// thread's counts only as it grows, so that is the better place if it may grow far enough.
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
fn share_address_space(wanted: usize) -> Option<usize> {
    foreign! { _,
        fn getrlimit(resource: u32, limits: *mut [usize; 2]) -> i32;
        fn setrlimit(resource: u32, limits: *const [usize; 2]) -> i32;
        fn mallopt(option: i32, value: i32) -> i32;
    }
    const STACK: u32 = 3;
    let (mut space, mut stack) = ([usize::MAX; 2], [0; 2]);
    // SAFETY: an `rlimit` is two 64-bit integers, soft and hard, and `mallopt` takes no pointers.
    unsafe {
        getrlimit(9, &mut space); // RLIMIT_AS
        getrlimit(STACK, &mut stack);
        // Up to half, once the heap has 200 MB.
        let cap = space[0];
        let share = cap.saturating_sub(208 << 20).clamp(cap / 16 * 3, cap / 2).min(wanted);
        let raise = |limit| limit >= share && setrlimit(STACK, &[limit, stack[1].max(limit)]) == 0;
        if stack[0] >= wanted || cap < usize::MAX && (raise(wanted) || raise(stack[1])) {
            return None;
        }
        // M_ARENA_MAX. A thread's own heap grows a page at a time, and reserves 128 MB under a cap.
        mallopt(-8, 1);
        Some(share)
    }
}

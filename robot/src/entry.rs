// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum 6d217ca284610a11
#![allow(dead_code, unused_imports)]
//! Entry points that convert a result to an exit status, optionally on a large stack.

use std::{io, process::ExitCode, thread};

// Edition 2024 requires `unsafe extern`, which rustc 1.70 rejects. `_` matches `expr` only in 2024.
#[allow(unused)]
macro_rules! extern_c {
    ($new:expr, $($item:tt)*) => { unsafe extern "C" { $($item)* } };
    (_, $($item:tt)*) => { extern "C" { $($item)* } };
}

/// Runs `program`. An error is printed to stderr; a broken pipe counts as success.
pub fn run(program: fn() -> io::Result<()>) -> ExitCode {
    match program() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Registers `handler` to run on `process::exit`. Windows has no reliable hook, so there it is a
/// no-op.
#[allow(unused_variables)]
pub fn at_exit(handler: extern "C" fn()) {
    #[cfg(unix)]
    {
        extern_c! { _, fn atexit(handler: extern "C" fn()) -> i32; }
        // SAFETY: the function lives as long as the program.
        unsafe { atexit(handler) };
    }
}

/// Like [`run`], with a stack of `megabytes`. Untouched stack pages use no memory.
pub fn run_deep(megabytes: usize, program: fn() -> io::Result<()>) -> ExitCode {
    run_on_stack(megabytes, move || run(program)).unwrap_or(ExitCode::from(101))
}

/// Runs `task` with a stack of `megabytes`, or less if that is unavailable. `Err` is its thread's
/// panic.
pub fn run_on_stack<T: Send + 'static>(
    megabytes: usize,
    task: impl Fn() -> T + Copy + Send + 'static,
) -> thread::Result<T> {
    let stack = megabytes.saturating_mul(1 << 20);
    #[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
    let stack = match plan_stack_size(stack) {
        Some(size) => size,
        None => return Ok(task()),
    };
    match thread::Builder::new().stack_size(stack).spawn(task) {
        Ok(thread) => thread.join(),
        _ if megabytes > 8 => run_on_stack(megabytes / 2, task),
        _ => Ok(task()),
    }
}

/// Returns the stack size for a new thread, or `None` if the main thread's stack is sufficient.
///
/// A thread's entire stack counts against an address-space limit, even if unused. The main thread's
/// counts only as it grows, so it is preferred if its limit can be raised far enough.
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
fn plan_stack_size(requested_size: usize) -> Option<usize> {
    extern_c! { _,
        fn getrlimit(resource: u32, limits: *mut [usize; 2]) -> i32;
        fn setrlimit(resource: u32, limits: *const [usize; 2]) -> i32;
        fn mallopt(option: i32, value: i32) -> i32;
    }
    const RLIMIT_STACK: u32 = 3;
    let (mut address_limits, mut stack) = ([usize::MAX; 2], [0; 2]);
    // SAFETY: an `rlimit` is two 64-bit integers, soft and hard, and `mallopt` takes no pointers.
    unsafe {
        getrlimit(9, &mut address_limits); // RLIMIT_AS
        getrlimit(RLIMIT_STACK, &mut stack);
        // At most half of the address space, after 200 MB for the heap.
        let cap = address_limits[0];
        let stack_size =
            cap.saturating_sub(208 << 20).clamp(cap / 16 * 3, cap / 2).min(requested_size);
        let try_raise_limit = |limit| {
            limit >= stack_size && setrlimit(RLIMIT_STACK, &[limit, stack[1].max(limit)]) == 0
        };
        if stack[0] >= requested_size
            || cap < usize::MAX && (try_raise_limit(requested_size) || try_raise_limit(stack[1]))
        {
            return None;
        }
        // M_ARENA_MAX. A per-thread arena grows one page at a time, and reserves 128 MB of
        // addresses.
        mallopt(-8, 1);
        Some(stack_size)
    }
}

//! Turns a program's outcome into its exit status, and gives deep recursion room.

use cargo_snippet::snippet;

#[snippet("entry")]
use std::{io, process::ExitCode, thread};

// Edition 2024 needs `unsafe extern`, which rustc 1.70 refuses. Only there is `_` an expression.
#[snippet("entry")]
#[allow(unused_macros, unused_macro_rules)]
macro_rules! foreign {
    ($new:expr, $($item:tt)*) => { unsafe extern "C" { $($item)* } };
    (_, $($item:tt)*) => { extern "C" { $($item)* } };
}

/// Runs `program`. An error becomes one line on stderr; a closed output pipe ends it quietly.
#[snippet("entry")]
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
#[snippet("entry")]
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
#[snippet("entry")]
pub fn run_deep(megabytes: usize, program: fn() -> io::Result<()>) -> ExitCode {
    let stack = megabytes.saturating_mul(1 << 20);
    #[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
    let Some(stack) = share_address_space(stack) else {
        return run(program);
    };
    match thread::Builder::new().stack_size(stack).spawn(move || run(program)) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::from(101)),
        Err(_) if megabytes > 8 => run_deep(megabytes / 2, program),
        Err(_) => run(program),
    }
}

/// The stack for a new thread, or `None` to stay on this one.
///
/// Where a judge caps address space, a thread's stack counts in full even if unused. The main
/// thread's counts only as it grows, so that is the better place if it may grow far enough.
#[snippet("entry")]
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
fn share_address_space(wanted: usize) -> Option<usize> {
    foreign! { _,
        fn getrlimit(resource: u32, limits: *mut [usize; 2]) -> i32;
        fn setrlimit(resource: u32, limits: *const [usize; 2]) -> i32;
        fn mallopt(option: i32, value: i32) -> i32;
    }
    let (rlimit_stack, rlimit_as, m_arena_max) = (3, 9, -8);
    let [mut space, mut stack] = [[usize::MAX; 2]; 2];
    // SAFETY: an `rlimit` is two 64-bit integers, soft and hard, and `mallopt` takes no pointers.
    unsafe {
        getrlimit(rlimit_as, &mut space);
        if getrlimit(rlimit_stack, &mut stack) == 0 && stack[0] >= wanted {
            return None;
        } else if space[0] == usize::MAX {
            return Some(wanted);
        }
        // Up to half, once the heap has 200 MB.
        let share =
            space[0].saturating_sub(208 << 20).clamp(space[0] / 16 * 3, space[0] / 2).min(wanted);
        let raise = |limit: usize| {
            limit >= share && setrlimit(rlimit_stack, &[limit, limit.max(stack[1])]) == 0
        };
        if raise(wanted) || raise(stack[1]) {
            return None;
        }
        // Or the thread would reserve 128 MB for a heap of its own, and crawl if it could not.
        mallopt(m_arena_max, 1);
        Some(share)
    }
}

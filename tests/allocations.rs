//! A separate test binary, because it replaces the global allocator.

#[allow(clippy::manual_repeat_n, reason = "`repeat_n` is too new for some judges")]
#[path = "../maze_escape/src/solution.rs"]
mod maze_escape;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct CountingAllocator;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn maze_escape_allocates_once() {
    let before = ALLOCATIONS.get();
    let walk = maze_escape::solution(50, 50, 1, 50, 2, 49, 2500);
    assert_eq!((walk.len(), ALLOCATIONS.get() - before), (2500, 1));
}

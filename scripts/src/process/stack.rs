//! Measures how much of a process's memory is stack, from Linux's `/proc/PID/smaps`.
//!
//! The main thread's stack is the mapping named `[stack]`. Another thread's stack is an anonymous
//! mapping directly above a guard, which is a small mapping without access permissions.

use std::fs;
use std::ops::Range;

const MAX_GUARD_BYTES: u64 = 64 << 10;

/// Returns the resident bytes of the largest stack of the process `pid`, or 0 outside Linux.
pub fn measure_largest_stack(pid: u32) -> u64 {
    find_largest_stack(&fs::read_to_string(format!("/proc/{pid}/smaps")).unwrap_or_default())
}

/// Returns the resident bytes of the largest stack mapping in the text of an `smaps` file.
fn find_largest_stack(smaps: &str) -> u64 {
    let mut max_bytes = 0;
    let mut is_stack = false;
    let mut guard_end = None;
    for line in smaps.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["Rss:", kilobytes, _] if is_stack => {
                max_bytes = max_bytes.max(kilobytes.parse().unwrap_or(0) * 1024);
            }
            [addresses, permissions, _, _, _, ref name @ ..] => {
                let Some(Range { start, end }) = parse_address_range(addresses) else { continue };
                is_stack = name == ["[stack]"] || (name.is_empty() && guard_end == Some(start));
                let is_guard = permissions == "---p" && end - start <= MAX_GUARD_BYTES;
                guard_end = is_guard.then_some(end);
            }
            _ => {}
        }
    }
    max_bytes
}

/// Parses a hexadecimal address range of the form `START-END`.
fn parse_address_range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once('-')?;
    Some(u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::find_largest_stack;

    #[test]
    fn only_named_or_guarded_mappings_are_stacks() {
        let heap = "1000-900000 rw-p 0 00:00 0\nRss: 900 kB\n";
        let thread =
            "a00000-a01000 ---p 0 00:00 0\nRss: 0 kB\na01000-f00000 rw-p 0 00:00 0\nRss: 7 kB\n";
        let main = "ff0000-fff000 rw-p 0 00:00 0 [stack]\nRss: 3 kB\n";
        assert_eq!(find_largest_stack(heap), 0);
        assert_eq!(find_largest_stack(&[heap, main].concat()), 3 << 10);
        assert_eq!(find_largest_stack(&[heap, thread, main].concat()), 7 << 10);
    }
}

// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum c13e88df37ae9882
#![allow(dead_code, unused_imports)]
//! Parses whitespace-separated values from a file, a pipe or a terminal.
//!
//! Every token is validated; an error reports the line, the expected value and the token found. The
//! scanner buffers 64 KiB, and never blocks once a token is complete.

mod arrays;
mod batch;
mod floats;
mod source;
mod values;
#[cfg(target_arch = "x86_64")]
mod vector;
mod words;

pub use self::values::{Integer, Scan};
use self::{batch::is_space, source::*};
use std::{fmt::Display, io, io::Read, mem::MaybeUninit, ops::RangeInclusive, str};

/// Longer tokens are rejected, except as words. The exact decimal form of any `f64` is shorter.
const MAX_TOKEN_LEN: usize = 4096;

const MAX_EMPTY_ROWS: usize = 10_000_000;

/// Bytes before and after the input, so that vector loads stay in bounds.
const PADDING: usize = 32;

/// The capacity of a batch, small enough for the L1 cache.
const SLOTS: usize = 1024;

/// The batch value of a token that needs the slow path.
const UNPARSED: i64 = i64::MIN;

pub struct Scanner<R = io::StdinLock<'static>> {
    reader: R,
    at_eof: bool,
    portable: bool,
    /// The buffer. Empty until the first read, so that `new` is `const`. It grows only to hold a
    /// long word or line.
    text: Vec<u8>,
    /// `start..next` is the last token scanned outside a batch; its trailing separator is
    /// unconsumed. The buffered input ends at `end`.
    start: usize,
    next: usize,
    end: usize,
    /// `line` is the line number at offset `counted_to`, which may be ahead of `next`.
    line: usize,
    counted_to: usize,
    /// A batch of `count` tokens. Token `i` starts after `ends[i]`, and ends at `ends[i + 1]`.
    count: usize,
    ends: [u16; SLOTS],
    values: [i64; SLOTS],
    /// The index of the batch's next token. Its value is `UNPARSED` if it is absent or partly
    /// consumed.
    slot: usize,
}

impl Scanner {
    pub fn stdin() -> Self {
        Self::new(io::stdin().lock())
    }
}

impl<R: Read> Scanner<R> {
    pub const fn new(reader: R) -> Self {
        Self {
            reader,
            at_eof: false,
            portable: false,
            text: Vec::new(),
            start: PADDING,
            next: PADDING,
            end: PADDING,
            line: 1,
            counted_to: PADDING,
            count: 0,
            ends: [0; SLOTS],
            values: [UNPARSED; SLOTS],
            slot: 0,
        }
    }

    /// Disables AVX2, as on a CPU without it.
    pub fn portable(mut self) -> Self {
        self.portable = true;
        self
    }

    /// Returns the underlying reader. The scanner may have buffered some of its input.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.reader
    }

    /// Reads an integer, a float, a `char`, a `String`, or a tuple or array of these.
    #[inline(always)]
    pub fn read<T: Scan>(&mut self) -> io::Result<T> {
        T::scan(self)
    }

    /// Reads `count` values. Integers and characters are read in bulk.
    pub fn vec<T: Scan>(&mut self, count: usize) -> io::Result<Vec<T>> {
        let mut values = allocate_vec(count);
        T::scan_into(self, count, &mut values)?;
        Ok(values)
    }

    /// Reads `count` values, calling `read` for each.
    #[inline]
    pub fn repeat<T>(
        &mut self,
        count: usize,
        read: impl FnMut(&mut Self) -> io::Result<T>,
    ) -> io::Result<Vec<T>> {
        let mut values = allocate_vec(count);
        self.repeat_into(count, &mut values, read)?;
        Ok(values)
    }

    /// Appends `count` results of `read` to `destination`.
    #[inline]
    fn repeat_into<T>(
        &mut self,
        count: usize,
        destination: &mut Vec<T>,
        mut read: impl FnMut(&mut Self) -> io::Result<T>,
    ) -> io::Result<()> {
        // A local vector's length stays in a register.
        let mut values = std::mem::take(destination);
        for _ in 0..count {
            let (value, slot) = (read(self)?, self.slot);
            values.push(value);
            // A redundant store, which lets the compiler keep `slot` in a register too.
            self.slot = slot;
        }
        *destination = values;
        Ok(())
    }

    /// Reads a matrix of `rows` by `columns` values.
    pub fn grid<T: Scan>(&mut self, rows: usize, columns: usize) -> io::Result<Vec<Vec<T>>> {
        // Empty rows consume no input, so its end would never stop an excessive count.
        if columns == 0 && rows > MAX_EMPTY_ROWS {
            return Err(self.error(format_args!("a grid has {rows} rows and no columns")));
        }
        (0..rows).map(|_| self.vec(columns)).collect()
    }

    /// Reads an integer in `range`. `what` describes it in errors, as in "a width".
    #[inline(always)]
    pub fn read_in<T: Integer>(&mut self, what: &str, range: RangeInclusive<T>) -> io::Result<T> {
        // Both arms end by setting the slot, which lets a caller's loop keep it in a register.
        let (value, slot) = match self.peek_batch(&range) {
            Some(entry) => entry,
            None => self.read_integer_slow(what, *range.start(), *range.end())?,
        };
        self.slot = slot;
        Ok(value)
    }

    /// Returns the batch's next value, if it is in `range`, and the next slot.
    #[inline(always)]
    fn peek_batch<T: Integer>(&self, range: &RangeInclusive<T>) -> Option<(T, usize)> {
        // SAFETY: `slot` advances to at most `count`, which is below `SLOTS`, or past a parsed
        // value, and the last value is always `UNPARSED`. A bounds check would slow short reads by
        // 5%.
        let value = unsafe { *self.values.get_unchecked(self.slot) };
        Some((convert_in_range(value, range)?, self.slot + 1))
    }

    /// The slow path of `read_in`. It takes the bounds separately, because older compilers would
    /// otherwise store the range before every read.
    #[cold]
    #[inline(never)]
    fn read_integer_slow<T: Integer>(
        &mut self,
        what: &str,
        min: T,
        max: T,
    ) -> io::Result<(T, usize)> {
        let range = min..=max;
        self.prepare_batch();
        if let Some(entry) = self.peek_batch(&range) {
            return Ok(entry);
        }
        self.scan_token(is_blank_or_bom, is_blank)?;
        let accept = |word: &str| word.parse().ok().filter(|value| range.contains(value));
        let value = self.parse_token(format_args!("{what} from {min} to {max}"), accept)?;
        Ok((value, self.slot))
    }
}

/// Allocates for `count` values. Ignores failure, since the end of the input gives a clearer error.
fn allocate_vec<T>(count: usize) -> Vec<T> {
    let mut values = Vec::new();
    let _ = values.try_reserve_exact(count);
    // Page faults on 4 KiB pages cost as much as parsing, so this requests huge pages.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if let bytes @ 4_194_304..=usize::MAX = std::mem::size_of_val(values.spare_capacity_mut()) {
        let (madvise, huge_pages, start) = (28_usize, 14, values.as_ptr() as usize & !4095);
        // SAFETY: this advice changes no memory's contents, and a failure is harmless.
        unsafe {
            std::arch::asm!("syscall", inout("rax") madvise => _, in("rdi") start, in("rsi") bytes, in("rdx") huge_pages, out("rcx") _, out("r11") _);
        }
    }
    values
}

/// Converts the batch value `value` to `T`, if it was parsed and is in `range`.
#[inline(always)]
fn convert_in_range<T: Integer>(value: i64, range: &RangeInclusive<T>) -> Option<T> {
    T::try_from(value).ok().filter(|converted| value != UNPARSED && range.contains(converted))
}

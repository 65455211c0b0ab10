//! Reads values that stand apart by white space, from a file, a pipe or a terminal.
//!
//! Every token is checked, and an error gives the line, what was expected and what was found.
//! The scanner holds 64 KiB at a time and never waits for more input once a token is whole.

mod arrays;
mod batch;
mod floats;
mod source;
mod values;
#[cfg(target_arch = "x86_64")]
mod vector;
mod words;

use cargo_snippet::snippet;

pub use self::values::{Integer, Scan};
use self::{batch::is_gap, source::*};
#[snippet("scanner")]
use std::{fmt::Display, io, io::Read, mem::MaybeUninit, ops::RangeInclusive, str};

/// Longer tokens are refused unread, except as words. Any exact `f64` is shorter.
#[snippet("scanner")]
const LONGEST_VALUE: usize = 4096;

#[snippet("scanner")]
const MOST_EMPTY_ROWS: usize = 10_000_000;

/// Bytes that stay before and after the input, so that wide loads may reach beyond it.
#[snippet("scanner")]
const MARGIN: usize = 32;

/// The room in a batch: little enough to stay in the first-level cache.
#[snippet("scanner")]
const SLOTS: usize = 1024;

/// In a batch, what stands for a token that must be read the slow way.
#[snippet("scanner")]
const ODD: i64 = i64::MIN;

#[snippet("scanner")]
pub struct Scanner<R = io::StdinLock<'static>> {
    reader: R,
    ended: bool,
    portable: bool,
    /// Empty until the first read, so that a scanner can be made at compile time. It grows only
    /// to keep a word or a line in one piece.
    text: Vec<u8>,
    /// `start..next` is the text last gathered, which a slot never is. The blank that ends a token
    /// stays unread, and the input has arrived up to `end`.
    start: usize,
    next: usize,
    end: usize,
    /// Lines are counted in bulk: `line` is the line of position `counted`, which may lie ahead.
    line: usize,
    counted: usize,
    /// A batch of `count` tokens. Token `i` starts after `ends[i]`, and ends at `ends[i + 1]`.
    count: usize,
    ends: [u16; SLOTS],
    values: [i64; SLOTS],
    /// The batch's next token. Its value is `ODD` if there is none, or if it was touched another way.
    slot: usize,
}

#[snippet("scanner")]
impl Scanner {
    pub fn stdin() -> Self {
        Self::new(io::stdin().lock())
    }
}

#[snippet("scanner")]
impl<R: Read> Scanner<R> {
    pub const fn new(reader: R) -> Self {
        Self {
            reader,
            ended: false,
            portable: false,
            text: Vec::new(),
            start: MARGIN,
            next: MARGIN,
            end: MARGIN,
            line: 1,
            counted: MARGIN,
            count: 0,
            ends: [0; SLOTS],
            values: [ODD; SLOTS],
            slot: 0,
        }
    }

    /// Reads without vector instructions, as on a machine that has none.
    pub fn portable(mut self) -> Self {
        self.portable = true;
        self
    }

    /// The reader, which may have given more than has been scanned.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.reader
    }

    /// An integer, a float, a `char`, a `String`, or a tuple or array of these.
    #[inline(always)]
    pub fn read<T: Scan>(&mut self) -> io::Result<T> {
        T::scan(self)
    }

    /// `count` values. Integers and characters are read in bulk.
    pub fn vec<T: Scan>(&mut self, count: usize) -> io::Result<Vec<T>> {
        let mut values = with_room(count);
        T::scan_into(self, count, &mut values)?;
        Ok(values)
    }

    /// `count` values, each read by `read`.
    #[inline]
    pub fn repeat<T>(
        &mut self,
        count: usize,
        read: impl FnMut(&mut Self) -> io::Result<T>,
    ) -> io::Result<Vec<T>> {
        let mut values = with_room(count);
        self.repeat_into(count, &mut values, read)?;
        Ok(values)
    }

    #[inline]
    fn repeat_into<T>(
        &mut self,
        count: usize,
        place: &mut Vec<T>,
        mut read: impl FnMut(&mut Self) -> io::Result<T>,
    ) -> io::Result<()> {
        // As a local, its length stays in a register.
        let mut values = std::mem::take(place);
        for _ in 0..count {
            let (value, slot) = (read(self)?, self.slot);
            values.push(value);
            // No change, but it tells the compiler so, and the slot stays in a register too.
            self.slot = slot;
        }
        *place = values;
        Ok(())
    }

    pub fn grid<T: Scan>(&mut self, rows: usize, columns: usize) -> io::Result<Vec<Vec<T>>> {
        // Empty rows take no input, so its end would never stop an absurd count of them.
        if columns == 0 && rows > MOST_EMPTY_ROWS {
            return Err(self.error(format_args!("a grid has {rows} rows and no columns")));
        }
        (0..rows).map(|_| self.vec(columns)).collect()
    }

    /// An integer within `range`. `what` names it in errors, as in "a width".
    #[inline(always)]
    pub fn read_in<T: Integer>(&mut self, what: &str, range: RangeInclusive<T>) -> io::Result<T> {
        // Both arms end by setting the slot, which lets a caller's loop keep it in a register.
        let (value, slot) = match self.at_hand(&range) {
            Some(taken) => taken,
            None => self.other_integer(what, *range.start(), *range.end())?,
        };
        self.slot = slot;
        Ok(value)
    }

    /// The batch's next value if it is within `range`, and the slot after it.
    #[inline(always)]
    fn at_hand<T: Integer>(&self, range: &RangeInclusive<T>) -> Option<(T, usize)> {
        // SAFETY: the slot moves up to `count`, which is below `SLOTS`, or past a value that is not
        // `ODD`, which the last one always is. A bounds check would slow short reads by a twentieth.
        let value = unsafe { *self.values.get_unchecked(self.slot) };
        Some((within(value, range)?, self.slot + 1))
    }

    /// The bounds come apart, or older compilers store the range before every read.
    #[cold]
    #[inline(never)]
    fn other_integer<T: Integer>(
        &mut self,
        what: &str,
        least: T,
        most: T,
    ) -> io::Result<(T, usize)> {
        let range = least..=most;
        self.resume();
        if let Some(taken) = self.at_hand(&range) {
            return Ok(taken);
        }
        self.gather(is_lead, is_blank)?;
        let accept = |word: &str| word.parse().ok().filter(|value| range.contains(value));
        let value = self.interpret(format_args!("{what} from {least} to {most}"), accept)?;
        Ok((value, self.slot))
    }
}

/// If `count` is absurd, the end of the input gives a better error than the allocator.
#[snippet("scanner")]
fn with_room<T>(count: usize) -> Vec<T> {
    let mut values = Vec::new();
    let _ = values.try_reserve_exact(count);
    // Touching fresh memory in small pages costs as much as reading the numbers that go in it.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if let bytes @ 4_194_304.. = std::mem::size_of_val(values.spare_capacity_mut()) {
        let (madvise, huge_pages, start) = (28_usize, 14, values.as_ptr() as usize & !4095);
        // SAFETY: this advice changes no memory's contents, and a refusal is harmless.
        unsafe {
            std::arch::asm!("syscall", inout("rax") madvise => _, in("rdi") start, in("rsi") bytes, in("rdx") huge_pages, out("rcx") _, out("r11") _);
        }
    }
    values
}

#[snippet("scanner")]
#[inline(always)]
fn within<T: Integer>(value: i64, range: &RangeInclusive<T>) -> Option<T> {
    T::try_from(value).ok().filter(|fitted| value != ODD && range.contains(fitted))
}

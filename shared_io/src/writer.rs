//! Buffered output with fast integer formatting.
//!
//! A writer flushes on drop, including after an early `?` or a panic. Only `try_flush` returns
//! errors: elsewhere a broken pipe exits with status 0, and any other error with a message and
//! status 1.

use cargo_snippet::snippet;

#[snippet("writer")]
use std::{fmt, io, process};

#[snippet("writer")]
const CAPACITY: usize = 1 << 16;

/// Disables buffering. `judge` sets it if other code prints too, or may call `process::exit`.
#[snippet("writer")]
const WRITES_THROUGH: bool = option_env!("JUDGE_WRITES_THROUGH").is_some();

#[snippet("writer")]
pub struct Writer<W: io::Write = io::StdoutLock<'static>> {
    sink: W,
    buffer: Box<[u8; CAPACITY]>,
    length: usize,
}

#[snippet("writer")]
impl Writer {
    pub fn stdout() -> Self {
        Self::new(io::stdout().lock())
    }
}

#[snippet("writer")]
impl<W: io::Write> Writer<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, buffer: Box::new([0; CAPACITY]), length: 0 }
    }

    /// Writes a number, string, `char` or `bool`, or a space-separated tuple of these. Wrap any
    /// other `Display` type in [`Shown`].
    #[inline]
    pub fn put(&mut self, value: impl Print) {
        value.print(self);
    }

    /// Writes `value` and a newline.
    #[inline]
    pub fn line(&mut self, value: impl Print) {
        self.put(value);
        self.bytes(b"\n");
    }

    /// Writes `values` with `separator` between them, and a newline.
    #[inline]
    pub fn join(&mut self, values: impl IntoIterator<Item = impl Print>, separator: &str) {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.put(separator);
            }
            self.put(value);
        }
        self.bytes(b"\n");
    }

    /// Writes raw `bytes`.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(CAPACITY) {
            let start = self.reserve_bytes(chunk.len());
            self.buffer[start..][..chunk.len()].copy_from_slice(chunk);
            self.length = start + chunk.len();
        }
        self.write_through();
    }

    /// Empties the buffer into the sink if buffering is disabled.
    #[inline]
    fn write_through(&mut self) {
        if WRITES_THROUGH {
            let length = std::mem::take(&mut self.length);
            exit_on_error(self.sink.write_all(&self.buffer[..length]));
        }
    }

    /// Flushes unless `byte_count` bytes fit, and returns the buffered length. In the caller's
    /// local variable, that stays in a register and eliminates bounds checks.
    #[inline]
    fn reserve_bytes(&mut self, byte_count: usize) -> usize {
        if self.length <= CAPACITY - byte_count {
            return self.length;
        }
        self.flush();
        0
    }

    /// Makes `write!` and `writeln!` work, as in `writeln!(output, "{area:.9}")`.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        exit_on_error(fmt::write(self, arguments).map_err(|_| io::ErrorKind::InvalidData.into()));
    }

    /// Writes all buffered output. An interactive problem needs this before each read.
    #[cold]
    pub fn flush(&mut self) {
        exit_on_error(self.try_flush());
    }

    /// Like [`Self::flush`], but returns an error instead of exiting.
    pub fn try_flush(&mut self) -> io::Result<()> {
        let length = std::mem::take(&mut self.length);
        self.sink.write_all(&self.buffer[..length])?;
        self.sink.flush()
    }

    /// Writes an integer, given as its sign and `magnitude`.
    #[inline]
    pub fn write_integer(&mut self, negative: bool, magnitude: u64) {
        const GROUP_BASE: u64 = 100_000_000;
        // Space for a sign, three groups of eight digits, and a typical separator.
        let mut length = self.reserve_bytes(32);
        self.buffer[length] = b'-';
        length += negative as usize;
        let mut write_group = |value: u64, is_first: bool| {
            let get_digits = |value: u64| FOUR_DIGITS[value as usize] as u64;
            let digits = get_digits(value / 10_000) | get_digits(value % 10_000) << 32;
            // Strips the first group's leading zeros, but never its last digit.
            let zeros = if is_first { (digits | 1 << 56).trailing_zeros() as usize / 8 } else { 0 };
            let text = (digits | 0x3030_3030_3030_3030) >> (8 * zeros);
            self.buffer[length..][..8].copy_from_slice(&text.to_le_bytes());
            length += 8 - zeros;
        };
        let high = magnitude / GROUP_BASE;
        // Three sequential `if`s would be shorter, but 10% slower.
        if high == 0 {
            write_group(magnitude, true);
        } else {
            if high < GROUP_BASE {
                write_group(high, true);
            } else {
                write_group(high / GROUP_BASE, true);
                write_group(high % GROUP_BASE, false);
            }
            write_group(magnitude % GROUP_BASE, false);
        }
        self.length = length;
        self.write_through();
    }
}

/// The four digits of each number below 10,000, one per byte, in little-endian print order.
#[snippet("writer")]
static FOUR_DIGITS: [u32; 10_000] = {
    let (mut table, mut value) = ([0; 10_000], 1);
    while value < 10_000 {
        table[value] = table[value / 10] >> 8 | (value as u32 % 10) << 24;
        value += 1;
    }
    table
};

/// Exits if `result` is an error: with status 0 for a broken pipe, else with a message and status
/// 1.
#[snippet("writer")]
pub(crate) fn exit_on_error(result: io::Result<()>) {
    match result {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        Err(error) => {
            eprintln!("error: cannot write the output: {error}");
            process::exit(1)
        }
    }
}

#[snippet("writer")]
impl<W: io::Write> Drop for Writer<W> {
    fn drop(&mut self) {
        self.flush();
    }
}

#[snippet("writer")]
impl<W: io::Write> fmt::Write for Writer<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}

/// Implement this to write a type of your own.
#[snippet("writer")]
pub trait Print {
    fn print<W: io::Write>(&self, output: &mut Writer<W>);
}

#[snippet("writer")]
impl<T: Print + ?Sized> Print for &T {
    #[inline]
    fn print<W: io::Write>(&self, output: &mut Writer<W>) {
        T::print(self, output);
    }
}

/// Prints any `Display` type, as in `output.line((index, Shown(ratio)))`.
#[snippet("writer")]
pub struct Shown<T>(pub T);

#[snippet("writer")]
impl<T: fmt::Display> Print for Shown<T> {
    fn print<W: io::Write>(&self, output: &mut Writer<W>) {
        write!(output, "{}", self.0);
    }
}

#[snippet("writer")]
macro_rules! impl_print {
    ($($type_name:ty),* => |$value:ident, $output:ident| $body:expr) => {$(
        #[allow(clippy::unnecessary_cast)]
        impl Print for $type_name {
            #[inline]
            fn print<W: io::Write>(&self, $output: &mut Writer<W>) {
                let $value = self;
                $body
            }
        }
    )*};
}
#[snippet("writer")]
impl_print!(u8, u16, u32, u64, usize => |value, output| output.write_integer(false, *value as u64));
#[snippet("writer")]
impl_print!(i8, i16, i32, i64, isize => |value, output| output.write_integer(*value < 0, value.unsigned_abs() as u64));
#[snippet("writer")]
impl_print!(i128, u128, f32, f64, bool, fmt::Arguments<'_> => |value, output| write!(output, "{value}"));
#[snippet("writer")]
impl_print!(str, String => |text, output| output.bytes(text.as_bytes()));
#[snippet("writer")]
impl_print!(char => |character, output| output.put(&*character.encode_utf8(&mut [0; 4])));

#[snippet("writer")]
macro_rules! impl_print_for_tuples {
    ($(($($element:ident $index:tt)*))*) => {$(
        impl<A: Print, $($element: Print),*> Print for (A, $($element),*) {
            #[inline]
            fn print<W: io::Write>(&self, output: &mut Writer<W>) {
                output.put(&self.0);
                $(output.bytes(b" "); output.put(&self.$index);)*
            }
        }
    )*};
}
#[snippet("writer")]
impl_print_for_tuples!((B 1) (B 1 C 2) (B 1 C 2 D 3) (B 1 C 2 D 3 E 4) (B 1 C 2 D 3 E 4 F 5));

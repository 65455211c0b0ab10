//! The functions and types that `input!` expands to. Each thread has its own scanner. Invalid input
//! exits with a message and status 1.

use super::{output, Scan, Scanner, READS_AHEAD};
use std::{cell::RefCell, fmt::Display, io, mem::ManuallyDrop, str::FromStr};

/// Stdin that flushes the output before each read, because a read may block.
pub struct FlushingStdin;

impl io::Read for FlushingStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        output::flush();
        if READS_AHEAD {
            return io::stdin().read(buffer);
        }
        // Reads one token and one separator, leaving the rest for other readers of stdin.
        let mut stdin = io::stdin().lock();
        let available = io::BufRead::fill_buf(&mut stdin)?;
        let separator = available.iter().position(|byte| matches!(byte, b' ' | b'\n' | b'\t'));
        let length = separator.map_or(available.len(), |separator| separator + 1).min(buffer.len());
        stdin.read(&mut buffer[..length])
    }
}

type Input = Scanner<FlushingStdin>;

/// Calls `read` with this thread's reader.
#[inline(always)]
pub fn with_stdin<T>(read: impl FnOnce(&mut Input) -> T) -> T {
    // Thread-local, because locking would cost more than reading a number.
    type InputCell = RefCell<ManuallyDrop<Input>>;
    thread_local!(static INPUT: InputCell = const { RefCell::new(ManuallyDrop::new(Scanner::new(FlushingStdin))) });
    #[allow(unused_mut)]
    let mut address = INPUT.with(|input| input as *const InputCell as usize);
    // SAFETY: the assembly is empty. It keeps the address in a register, which is faster.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("/*{}*/", inout(reg) address, options(pure, nomem));
    }
    // SAFETY: `INPUT` has no destructor, so it lives as long as this thread. Reading inside `with`
    // would prevent inlining.
    match unsafe { &*(address as *const InputCell) }.try_borrow_mut() {
        Ok(mut input) => read(&mut input),
        Err(_) => exit_with_error(
            &"a `Scan` implementation must read from its `input` parameter, not with `input!`",
        ),
    }
}

/// Returns whether only whitespace remains. Blocks until the next token or the end of the input.
pub fn is_stdin_empty() -> bool {
    with_stdin(|input| unwrap_or_exit(input.at_end()))
}

#[inline(always)]
fn unwrap_or_exit<T>(result: io::Result<T>) -> T {
    result.unwrap_or_else(|error| exit_with_error(&error))
}

/// Flushes the output, prints `cause` and exits with status 1.
#[cold]
fn exit_with_error(cause: &dyn Display) -> ! {
    output::flush();
    eprintln!("error: {cause}");
    std::process::exit(1)
}

/// Converts `count`, of any integer type, to `usize`, and calls `read` with the scanner and that
/// count.
#[inline]
fn with_count<T>(
    count: impl TryInto<usize>,
    read: impl FnOnce(&mut Input, usize) -> io::Result<T>,
) -> T {
    with_stdin(|input| match count.try_into() {
        Ok(count) => unwrap_or_exit(read(input, count)),
        Err(_) => exit_with_error(&input.error("an array's length is negative or too large")),
    })
}

/// Reads `count` values, calling `read` with the borrowed reader.
#[inline]
pub fn read_each<T>(count: impl TryInto<usize>, read: impl Fn(&mut Input) -> T) -> Vec<T> {
    with_count(count, |input, count| input.repeat(count, |input| Ok(read(input))))
}

/// Reads `count` values, calling a `read` that borrows the reader itself.
pub fn read_rows<T>(count: impl TryInto<usize>, read: impl FnMut() -> T) -> Vec<T> {
    let mut values = Vec::new();
    // Rows may be empty, so the end of the input would never stop an excessive count.
    let count = with_count(count, |input, count| match values.try_reserve_exact(count) {
        Ok(()) => Ok(count),
        Err(_) => Err(input.error(format_args!("cannot allocate an array of {count} elements"))),
    });
    values.extend(std::iter::repeat_with(read).take(count));
    values
}

/// Reads a `T` by `Form` if it implements that, else by `FromStr`: inherent functions take
/// precedence over trait functions.
pub struct InputForm<T>(T);

impl<T: Form> InputForm<T> {
    #[inline(always)]
    pub fn read(input: &mut Input, _name: &str) -> T::Value {
        unwrap_or_exit(T::read(input))
    }

    #[inline]
    pub fn read_many(
        count: impl TryInto<usize>,
        _read_one: impl Fn(&mut Input) -> T::Value,
    ) -> Vec<T::Value> {
        with_count(count, T::read_many)
    }
}

/// The `FromStr` fallback of [`InputForm`]. `name` is the type's source text, for errors.
pub trait ParsedForm<T: FromStr> {
    fn read(input: &mut Input, name: &str) -> T {
        let found = if unwrap_or_exit(input.at_end()) {
            "the end of the input".into()
        } else {
            let word = unwrap_or_exit(input.word());
            match word.parse() {
                Ok(value) => return value,
                Err(_) => format!("{:?}", format!("{word:.48}")),
            }
        };
        exit_with_error(&input.error(format_args!("expected {name}, found {found}")))
    }

    fn read_many(count: impl TryInto<usize>, read: impl Fn(&mut Input) -> T) -> Vec<T> {
        read_each(count, read)
    }
}

impl<T: FromStr> ParsedForm<T> for InputForm<T> {}

/// A type or marker with a dedicated parser, which produces a `Value`.
pub trait Form {
    type Value;

    fn read(input: &mut Input) -> io::Result<Self::Value>;

    fn read_many(input: &mut Input, count: usize) -> io::Result<Vec<Self::Value>> {
        input.repeat(count, Self::read)
    }
}

impl<T: Scan> Form for T {
    type Value = T;

    #[inline(always)]
    fn read(input: &mut Input) -> io::Result<T> {
        input.read()
    }

    fn read_many(input: &mut Input, count: usize) -> io::Result<Vec<T>> {
        input.vec(count)
    }
}

/// Reads a 1-based index as a 0-based `usize`.
pub enum Usize1 {}

impl Form for Usize1 {
    type Value = usize;

    #[inline(always)]
    fn read(input: &mut Input) -> io::Result<usize> {
        Ok(input.read_in("a Usize1", 1..=usize::MAX)? - 1)
    }
}

/// Reads an `isize` and subtracts 1.
pub enum Isize1 {}

impl Form for Isize1 {
    type Value = isize;

    #[inline(always)]
    fn read(input: &mut Input) -> io::Result<isize> {
        Ok(input.read_in("an Isize1", isize::MIN + 1..=isize::MAX)? - 1)
    }
}

/// Reads a token as a `Vec<char>`.
pub enum Chars {}

impl Form for Chars {
    type Value = Vec<char>;

    fn read(input: &mut Input) -> io::Result<Vec<char>> {
        let word = input.word()?;
        // A byte iterator has an exact length, so this branch is vectorised.
        Ok(if word.is_ascii() {
            word.bytes().map(char::from).collect()
        } else {
            word.chars().collect()
        })
    }
}

/// Reads a token as a `Vec<u8>`.
pub enum Bytes {}

impl Form for Bytes {
    type Value = Vec<u8>;

    fn read(input: &mut Input) -> io::Result<Vec<u8>> {
        input.bytes().map(<[u8]>::to_vec)
    }
}

/// Reads the rest of the current line or, if that is blank, the next line.
pub enum Line {}

impl Form for Line {
    type Value = String;

    fn read(input: &mut Input) -> io::Result<String> {
        input.line().map(str::to_owned)
    }
}

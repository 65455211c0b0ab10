//! The readers being compared. Each reads `COUNT` values and prints a checksum of them, in order.

use anyhow::{bail, Result};
use proconio::source::{once::OnceSource, Source};
use shared_io::scanner::{Integer, Scan, Scanner};
use std::fmt::Debug;
use std::hint::black_box;
use std::io::{stdin, Read, StdinLock};
use std::str::FromStr;

pub const COUNT: usize = 2_000_000;
pub const OURS: [&str; 2] = ["scanner", "portable"];
pub const PEERS: [&str; 4] = ["proconio", "split+parse", "atoi_simd", "byte loop"];

/// Runs one reader. If `array` is 0, values are consumed one at a time; else in `Vec`s of that
/// length.
pub fn read(contender: &str, shape: &str, array: usize) -> Result<()> {
    let checksum = match (contender, shape) {
        ("floor", _) => discard_input()?,
        (_, "short") => read_integers::<i32>(contender, array)?,
        (_, "u32") => read_integers::<u32>(contender, array)?,
        (_, "words") => read_words(contender, array)?,
        _ => read_integers::<i64>(contender, array)?,
    };
    println!("{checksum}");
    Ok(())
}

fn discard_input() -> Result<u64> {
    let mut buffer = vec![0; 1 << 16];
    while stdin().read(&mut buffer)? > 0 {}
    Ok(0)
}

trait Number: Integer + Into<i64> + Scan + FromStr<Err: Debug> + atoi_simd::Parse {}

impl Number for i32 {}
impl Number for u32 {}
impl Number for i64 {}

/// Cheap, and vectorised over a slice, so that it hides little of a reader's speed.
fn update_checksum(checksum: u64, (index, value): (usize, i64)) -> u64 {
    checksum.wrapping_add(value as u64 ^ index as u64)
}

fn checksum_values(mut next: impl FnMut() -> i64) -> u64 {
    (0..COUNT).map(|_| next()).enumerate().fold(0, update_checksum)
}

fn checksum_arrays<T>(
    array: usize,
    value: impl Fn(&T) -> i64,
    mut next: impl FnMut() -> Vec<T>,
) -> u64 {
    (0..COUNT / array).fold(0, |checksum, _| {
        black_box(next()).iter().map(&value).enumerate().fold(checksum, update_checksum)
    })
}

/// Computes the checksum for a reader that has no bulk API.
fn checksum_any<T: Number>(array: usize, mut next: impl FnMut() -> T) -> u64 {
    match array {
        0 => checksum_values(|| next().into()),
        _ => checksum_arrays(
            array,
            |&value: &T| value.into(),
            || (0..array).map(|_| next()).collect(),
        ),
    }
}

fn read_integers<T: Number>(contender: &str, array: usize) -> Result<u64> {
    let widen = |&value: &T| value.into();
    Ok(match (contender, array) {
        ("scanner" | "portable", _) => {
            let mut input = if contender == "portable" {
                Scanner::stdin().portable()
            } else {
                Scanner::stdin()
            };
            match array {
                0 => checksum_values(|| input.read::<T>().unwrap().into()),
                _ => checksum_arrays(array, widen, || input.vec(array).unwrap()),
            }
        }
        // An explicit source avoids the lock that each plain `input!` takes.
        ("proconio", 0) => {
            let mut source = OnceSource::new(stdin().lock());
            checksum_values(|| proconio::read_value!(from &mut source, T).into())
        }
        ("proconio", _) => checksum_arrays(array, widen, || proconio::read_value!([T; array])),
        ("split+parse", _) => {
            let text = String::from_utf8(read_all_input()?)?;
            let mut words = text.split_ascii_whitespace();
            checksum_any::<T>(array, || words.next().unwrap().parse().unwrap())
        }
        ("atoi_simd", _) => {
            let bytes = read_all_input()?;
            let mut words = bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            checksum_any(array, || {
                atoi_simd::parse::<T, false, false>(words.next().unwrap()).unwrap()
            })
        }
        ("byte loop", _) => {
            let mut input = ByteLoop::new();
            checksum_any(array, || T::truncate(input.read_integer()))
        }
        _ => bail!("unknown contender {contender:?}"),
    })
}

fn read_words(contender: &str, array: usize) -> Result<u64> {
    let digest = |word: &[u8]| {
        (word.len() << 16 | usize::from(word[0]) << 8 | usize::from(word[word.len() - 1])) as i64
    };
    // A word at a time is borrowed wherever the reader allows; in bulk every word is a `String`.
    macro_rules! from_borrowed {
        ($next:expr) => {
            match array {
                0 => checksum_values(|| digest($next.as_bytes())),
                _ => checksum_arrays(
                    array,
                    |word: &String| digest(word.as_bytes()),
                    || (0..array).map(|_| $next.to_owned()).collect(),
                ),
            }
        };
    }
    Ok(match contender {
        "scanner" | "portable" => {
            let mut input = Scanner::stdin();
            match array {
                0 => checksum_values(|| digest(input.word().unwrap().as_bytes())),
                _ => checksum_arrays(
                    array,
                    |word: &String| digest(word.as_bytes()),
                    || input.vec(array).unwrap(),
                ),
            }
        }
        "proconio" => {
            let mut source = OnceSource::new(stdin().lock());
            from_borrowed!(source.next_token_unwrap())
        }
        "split+parse" | "atoi_simd" => {
            let text = String::from_utf8(read_all_input()?)?;
            let mut words = text.split_ascii_whitespace();
            from_borrowed!(words.next().unwrap())
        }
        "byte loop" => {
            let (mut input, mut word) = (ByteLoop::new(), String::new());
            from_borrowed!(input.read_word(&mut word))
        }
        _ => bail!("unknown contender {contender:?}"),
    })
}

/// Reads all of stdin. Capacity is reserved first, so that the buffer is never reallocated.
fn read_all_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 26);
    stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The usual contest reader. It checks nothing.
struct ByteLoop {
    stdin: StdinLock<'static>,
    buffer: Box<[u8; 1 << 16]>,
    next: usize,
    end: usize,
}

impl ByteLoop {
    fn new() -> Self {
        Self { stdin: stdin().lock(), buffer: Box::new([0; 1 << 16]), next: 0, end: 0 }
    }

    #[inline(always)]
    fn read_byte(&mut self) -> u8 {
        if self.next == self.end {
            (self.next, self.end) = (0, fill_buffer(&mut self.stdin, &mut self.buffer[..]));
        }
        self.next += 1;
        self.buffer[(self.next - 1) & 0xffff]
    }

    #[inline(always)]
    fn skip_whitespace(&mut self) -> u8 {
        loop {
            if let byte @ b'!'.. = self.read_byte() {
                return byte;
            }
        }
    }

    #[inline(always)]
    fn read_integer(&mut self) -> i64 {
        let (mut byte, mut value) = (self.skip_whitespace(), 0);
        let negative = byte == b'-';
        if negative {
            byte = self.read_byte();
        }
        while byte >= b'0' {
            value = value * 10 + i64::from(byte - b'0');
            byte = self.read_byte();
        }
        if negative {
            -value
        } else {
            value
        }
    }

    #[inline(always)]
    fn read_word<'a>(&mut self, word: &'a mut String) -> &'a str {
        word.clear();
        let mut byte = self.skip_whitespace();
        while byte > b' ' {
            word.push(char::from(byte & 0x7f));
            byte = self.read_byte();
        }
        word
    }
}

#[cold]
fn fill_buffer(stdin: &mut StdinLock, buffer: &mut [u8]) -> usize {
    let length = stdin.read(buffer).unwrap();
    assert!(length > 0, "the input ended early");
    length
}

//! Parses the arguments of a function-style problem, in Programmers' format, and prints results.
//!
//! Values are JSON-like, separated by whitespace or a comma. An error reports the line, the
//! expected value and the token found. A read never blocks once its value is complete.

mod values;

use cargo_snippet::snippet;

pub use self::values::Value;
#[snippet("args")]
use std::{
    fmt::Display,
    io::{self, Read, Write as _},
    ops::RangeInclusive,
    str::FromStr,
};

/// Longer numbers are rejected. The exact decimal form of any `f64` is shorter.
#[snippet("args")]
const MAX_TOKEN_LEN: usize = 4096;

#[snippet("args")]
pub struct Args<R = io::StdinLock<'static>> {
    reader: R,
    /// `buffer[offset..]` is the unconsumed input.
    buffer: Vec<u8>,
    offset: usize,
    at_eof: bool,
    previous: char,
    line: usize,
    /// Whether a value has just ended, so that one comma may follow.
    after_value: bool,
    token: String,
}

/// Runs `call` until stdin ends, at least once, and writes each result immediately as one line.
///
/// Results go to the file `CARGO_JUDGE_ANSWERS` if it is set, to separate them from debug output.
#[snippet("args")]
pub fn answer_calls<T: Value>(mut call: impl FnMut(&mut Args) -> io::Result<T>) -> io::Result<()> {
    let mut args = Args::new(io::stdin().lock());
    let mut answers: Box<dyn io::Write> = match std::env::var_os("CARGO_JUDGE_ANSWERS") {
        Some(path) => Box::new(std::fs::File::create(path)?),
        None => Box::new(io::stdout()),
    };
    loop {
        let answer = call(&mut args)?.into_answer() + "\n";
        answers.write_all(answer.as_bytes())?;
        if args.at_end()? {
            return Ok(());
        }
    }
}

#[snippet("args")]
impl<R: Read> Args<R> {
    pub fn new(reader: R) -> Self {
        let (buffer, token) = (Vec::new(), String::new());
        Self {
            reader,
            buffer,
            offset: 0,
            at_eof: false,
            previous: ' ',
            line: 1,
            after_value: false,
            token,
        }
    }

    /// Reads an integer, a float, a `bool`, a `String`, or nested `Vec`s of these.
    pub fn read<T: Value>(&mut self) -> io::Result<T> {
        T::read(self)
    }

    /// Reads a number in `range`. `what` describes it in errors, as in "a row".
    pub fn read_in<T: FromStr + PartialOrd + Display>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> io::Result<T> {
        let accept = |token: &str| token.parse().ok().filter(|value| range.contains(value));
        self.parse_token(format_args!("{what} from {} to {}", range.start(), range.end()), accept)
    }

    /// Reads an array of at most `limit` elements, calling `item` for each.
    pub fn array<T>(
        &mut self,
        limit: usize,
        mut item: impl FnMut(&mut Self) -> io::Result<T>,
    ) -> io::Result<Vec<T>> {
        self.expect_opening('[', "an array")?;
        let mut items = Vec::with_capacity(if limit <= 64 { limit } else { 0 });
        loop {
            match self.skip_separators()? {
                Some(']') => break,
                None => return Err(self.reject_token(&"a value or `]`")),
                _ if items.len() == limit => {
                    return Err(
                        self.error(format_args!("an array is longer than the limit of {limit}"))
                    );
                }
                _ => items.push(item(self)?),
            }
        }
        self.next_char()?;
        self.after_value = true;
        Ok(items)
    }

    /// Returns whether the next value is an array, without consuming it.
    pub fn at_array(&mut self) -> io::Result<bool> {
        Ok(self.skip_separators()? == Some('['))
    }

    /// Returns whether only separators remain.
    pub fn at_end(&mut self) -> io::Result<bool> {
        Ok(self.skip_separators()?.is_none())
    }

    /// Creates an error with `cause` at the line of the last value read.
    #[cold]
    pub fn error(&self, cause: impl Display) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("line {}: {cause}", self.line))
    }

    /// Reads a token and converts it with `accept`. `expected` describes it in errors.
    fn parse_token<T>(
        &mut self,
        expected: impl Display,
        accept: impl FnOnce(&str) -> Option<T>,
    ) -> io::Result<T> {
        self.read_token()?;
        let value =
            Some(self.token.as_str()).filter(|token| token.len() <= MAX_TOKEN_LEN).and_then(accept);
        value.ok_or_else(|| self.reject_token(&expected))
    }

    /// Consumes the delimiter `opening`, or fails with the description `expected`.
    fn expect_opening(&mut self, opening: char, expected: &str) -> io::Result<()> {
        if self.skip_separators()? != Some(opening) {
            self.read_token()?;
            return Err(self.reject_token(&expected));
        }
        self.token.clear();
        self.after_value = false;
        self.next_char().map(drop)
    }

    /// Reads an unquoted value, or else a single delimiter, into `token`.
    fn read_token(&mut self) -> io::Result<()> {
        let is_delimiter = |character: char| matches!(character, ',' | '[' | ']' | '"');
        self.skip_separators()?;
        self.token.clear();
        self.after_value = true;
        while let Some(character) = self.peek_char()? {
            if is_space(character) || is_delimiter(character) && !self.token.is_empty() {
                break;
            }
            self.consume_char(character);
            self.token.push(character);
            if is_delimiter(character) || self.token.len() > MAX_TOKEN_LEN {
                break;
            }
        }
        Ok(())
    }

    /// Creates the error for a `token` that does not match `expected`.
    #[cold]
    fn reject_token(&self, expected: &dyn Display) -> io::Error {
        let excerpt: String = self.token.chars().take(48).collect();
        let found = match excerpt.len() {
            0 => "the end of the input".to_owned(),
            length if length < self.token.len() => format!("{excerpt:?}..."),
            _ => format!("{excerpt:?}"),
        };
        self.error(format_args!("expected {expected}, found {found}"))
    }

    /// Skips separators, and returns the next character without consuming it.
    #[inline(always)]
    fn skip_separators(&mut self) -> io::Result<Option<char>> {
        self.token.clear();
        while let Some(character) = self.peek_char()? {
            if character == ',' && self.after_value {
                self.after_value = false;
            } else if !is_space(character) && character != '\u{feff}' {
                return Ok(Some(character));
            }
            self.consume_char(character);
        }
        Ok(None)
    }

    /// Consumes and returns the next character.
    fn next_char(&mut self) -> io::Result<Option<char>> {
        let next = self.peek_char()?;
        if let Some(character) = next {
            self.consume_char(character);
        }
        Ok(next)
    }

    /// Consumes `character`, which `peek_char` returned, and updates the line number.
    #[inline(always)]
    fn consume_char(&mut self, character: char) {
        self.line += usize::from(character == '\r' || character == '\n' && self.previous != '\r');
        self.offset += character.len_utf8();
        self.previous = character;
    }

    /// Returns the next character without consuming it, or `None` at the end of the input.
    #[inline(always)]
    fn peek_char(&mut self) -> io::Result<Option<char>> {
        match self.buffer.get(self.offset) {
            Some(&byte @ 1..=0x7f) => Ok(Some(char::from(byte))),
            _ => self.decode_char(),
        }
    }

    /// The slow path of `peek_char`: reads only until one UTF-8 character is complete.
    fn decode_char(&mut self) -> io::Result<Option<char>> {
        loop {
            let unread = &self.buffer[self.offset..];
            let length = match unread.first() {
                Some(0 | 0xfe | 0xff) => {
                    return Err(self.error("the input is UTF-16 or binary; save it as UTF-8"))
                }
                Some(first) => first.leading_ones().max(1) as usize,
                None if self.at_eof => return Ok(None),
                None => 1,
            };
            match std::str::from_utf8(&unread[..length.min(unread.len())]) {
                Ok("") => {}
                Ok(text) => return Ok(text.chars().next()),
                Err(error) if error.error_len().is_none() && !self.at_eof => {}
                Err(_) => return Err(self.error("the input is not UTF-8; save it as UTF-8")),
            }
            self.buffer.drain(..std::mem::take(&mut self.offset));
            let mut chunk = [0; 1 << 13];
            match self.reader.read(&mut chunk) {
                Ok(0) => self.at_eof = true,
                Ok(length) => self.buffer.extend_from_slice(&chunk[..length]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}

/// Matches Unicode whitespace and Ctrl-Z, the Windows end-of-file marker.
#[snippet("args")]
fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\x1a'
}

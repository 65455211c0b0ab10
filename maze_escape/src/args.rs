// Copied from shared_io by `cargo judge sync`. Edit it there.
#![allow(dead_code, unused_imports)]
//! Reads the arguments of a function-style problem, as Programmers shows them, and prints answers.
//!
//! Values are JSON-like and stand apart by white space or a comma. An error gives the line, what
//! was expected and what was found. Nothing waits for more input once a call is whole.

mod values;

pub use self::values::Value;
use std::{
    fmt::Display,
    io::{self, Read, Write as _},
    ops::RangeInclusive,
    str::FromStr,
};

/// Longer numbers are refused unread. Any exact `f64` is shorter.
const LONGEST_TOKEN: usize = 4096;

pub struct Args<R = io::StdinLock<'static>> {
    bytes: io::Bytes<io::BufReader<R>>,
    /// The next character once it has been looked at; `Some(None)` at the end of the input.
    peeked: Option<Option<char>>,
    previous: char,
    line: usize,
    /// Whether a value has just ended, so that one comma may follow.
    after_value: bool,
    token: String,
}

/// Makes each call in stdin, at least one, and prints each answer on a line as soon as it is known.
pub fn answer_calls<T: Value>(mut call: impl FnMut(&mut Args) -> io::Result<T>) -> io::Result<()> {
    let mut args = Args::new(io::stdin().lock());
    loop {
        let answer = call(&mut args)?.into_answer() + "\n";
        io::stdout().write_all(answer.as_bytes())?;
        if args.at_end()? {
            return Ok(());
        }
    }
}

impl<R: Read> Args<R> {
    pub fn new(reader: R) -> Self {
        let bytes = io::BufReader::new(reader).bytes();
        Self {
            bytes,
            peeked: None,
            previous: ' ',
            line: 1,
            after_value: false,
            token: String::new(),
        }
    }

    /// An integer, a float, a `bool`, a `String`, or nested `Vec`s of these.
    pub fn read<T: Value>(&mut self) -> io::Result<T> {
        T::read(self)
    }

    /// A number within `range`. `what` names it in errors, as in "a row".
    pub fn read_in<T: FromStr + PartialOrd + Display>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> io::Result<T> {
        let accept = |token: &str| token.parse().ok().filter(|value| range.contains(value));
        self.parse(format_args!("{what} from {} to {}", range.start(), range.end()), accept)
    }

    /// An array of at most `limit` items, each read by `item`.
    pub fn array<T>(
        &mut self,
        limit: usize,
        mut item: impl FnMut(&mut Self) -> io::Result<T>,
    ) -> io::Result<Vec<T>> {
        self.open('[', "an array")?;
        let mut items = Vec::new();
        loop {
            match self.next_start()? {
                Some(']') => break,
                None => return Err(self.unexpected(&"a value or `]`")),
                _ if items.len() == limit => {
                    return Err(
                        self.error(format_args!("an array is longer than the limit of {limit}"))
                    );
                }
                _ => items.push(item(self)?),
            }
        }
        self.take()?;
        self.after_value = true;
        Ok(items)
    }

    pub fn at_array(&mut self) -> io::Result<bool> {
        Ok(self.next_start()? == Some('['))
    }

    pub fn at_end(&mut self) -> io::Result<bool> {
        Ok(self.next_start()?.is_none())
    }

    /// An error of your own about the last value read.
    #[cold]
    pub fn error(&self, cause: impl Display) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("line {}: {cause}", self.line))
    }

    fn parse<T>(
        &mut self,
        expected: impl Display,
        accept: impl FnOnce(&str) -> Option<T>,
    ) -> io::Result<T> {
        self.read_token()?;
        let value =
            Some(self.token.as_str()).filter(|token| token.len() <= LONGEST_TOKEN).and_then(accept);
        value.ok_or_else(|| self.unexpected(&expected))
    }

    fn open(&mut self, opening: char, expected: &str) -> io::Result<()> {
        if self.next_start()? != Some(opening) {
            self.read_token()?;
            return Err(self.unexpected(&expected));
        }
        self.token.clear();
        self.after_value = false;
        self.take().map(drop)
    }

    /// Reads a bare value, or else the one punctuation mark that stands in its place.
    fn read_token(&mut self) -> io::Result<()> {
        let is_mark = |character: char| matches!(character, ',' | '[' | ']' | '"');
        self.next_start()?;
        self.token.clear();
        self.after_value = true;
        while let Some(character) = self.peek()? {
            if is_blank(character) || is_mark(character) && !self.token.is_empty() {
                break;
            }
            self.take()?;
            self.token.push(character);
            if is_mark(character) || self.token.len() > LONGEST_TOKEN {
                break;
            }
        }
        Ok(())
    }

    #[cold]
    fn unexpected(&self, expected: &dyn Display) -> io::Error {
        let shown: String = self.token.chars().take(48).collect();
        let found = match shown.len() {
            0 => "the end of the input".to_owned(),
            length if length < self.token.len() => format!("{shown:?}..."),
            _ => format!("{shown:?}"),
        };
        self.error(format_args!("expected {expected}, found {found}"))
    }

    /// Passes over separators, and returns the character after them.
    fn next_start(&mut self) -> io::Result<Option<char>> {
        self.token.clear();
        loop {
            match self.peek()? {
                Some(',') if self.after_value => self.after_value = false,
                Some(character) if is_blank(character) || character == '\u{feff}' => {}
                other => return Ok(other),
            }
            self.take()?;
        }
    }

    #[inline]
    fn take(&mut self) -> io::Result<Option<char>> {
        let next = self.peek()?;
        if let Some(character) = next {
            self.line +=
                usize::from(character == '\r' || character == '\n' && self.previous != '\r');
            (self.previous, self.peeked) = (character, None);
        }
        Ok(next)
    }

    #[inline]
    fn peek(&mut self) -> io::Result<Option<char>> {
        if self.peeked.is_none() {
            self.peeked = Some(match self.bytes.next().transpose()? {
                Some(byte @ 1..=0x7f) => Some(char::from(byte)),
                Some(byte) => Some(self.decode(byte)?),
                None => None,
            });
        }
        Ok(self.peeked.flatten())
    }

    #[cold]
    fn decode(&mut self, first: u8) -> io::Result<char> {
        if matches!(first, 0 | 0xfe | 0xff) {
            return Err(self.error("the input is UTF-16 or binary; save it as UTF-8"));
        }
        let (mut bytes, length) = ([first, 0, 0, 0], first.leading_ones().min(4) as usize);
        for byte in &mut bytes[1..length] {
            *byte = self.bytes.next().transpose()?.unwrap_or(0);
        }
        let character =
            std::str::from_utf8(&bytes[..length]).ok().and_then(|text| text.chars().next());
        character.ok_or_else(|| self.error("the input is not UTF-8; save it as UTF-8"))
    }
}

/// White space includes a web page's no-break and ideographic spaces, and a closing Ctrl-Z.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\x1a'
}

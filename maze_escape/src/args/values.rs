// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum e22679798684c37d
//! The types of arguments and answers, and their JSON forms.

use super::Args;
use std::io::{self, Read};

/// Spelled in hexadecimal because editors take two backslashes in a snippet for one.
const BACKSLASH: char = '\x5c';

/// The letter after a backslash, and what the two stand for.
const ESCAPES: [(char, char); 8] = [
    ('"', '"'),
    (BACKSLASH, BACKSLASH),
    ('/', '/'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
];

pub trait Value: Sized {
    fn read<R: Read>(args: &mut Args<R>) -> io::Result<Self>;

    fn json(&self) -> String;

    /// How an answer is printed: a string bare, anything else as JSON.
    fn into_answer(self) -> String {
        self.json()
    }
}

macro_rules! bare_values {
    ($($kind:ty),* => |$args:ident| $read:block) => {$(
        impl Value for $kind {
            fn read<R: Read>($args: &mut Args<R>) -> io::Result<Self> $read

            fn json(&self) -> String {
                format!("{self:?}")
            }
        }
    )*};
}
bare_values!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |args| {
    args.read_in("an integer", Self::MIN..=Self::MAX)
});
bare_values!(f32, f64 => |args| {
    args.parse("a finite number", |token| token.parse().ok().filter(|value: &Self| value.is_finite()))
});
bare_values!(bool => |args| { args.parse("true or false", |token| token.parse().ok()) });

/// The type fixes the depth of nesting, so no input can make this recurse far.
impl<T: Value> Value for Vec<T> {
    fn read<R: Read>(args: &mut Args<R>) -> io::Result<Self> {
        args.array(usize::MAX, T::read)
    }

    fn json(&self) -> String {
        format!("[{}]", self.iter().map(T::json).collect::<Vec<_>>().join(","))
    }
}

impl Value for String {
    fn read<R: Read>(args: &mut Args<R>) -> io::Result<Self> {
        args.open('"', "a string in double quotes")?;
        // UTF-16, because a `\u` escape may be half of a character.
        let mut units = Vec::new();
        loop {
            if matches!(args.peek()?, None | Some('\n' | '\r')) {
                return Err(args.error("a string has no closing quote"));
            }
            match args.take()? {
                Some(BACKSLASH) => units.push(read_escape(args)?),
                Some('"') | None => break,
                Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            }
        }
        args.after_value = true;
        Self::from_utf16(&units).map_err(|_| args.error("a string holds half of a surrogate pair"))
    }

    fn json(&self) -> String {
        let mut text = Self::from('"');
        for character in self.chars() {
            match ESCAPES.iter().find(|escape| escape.1 == character && character != '/') {
                Some(&(letter, _)) => text.extend([BACKSLASH, letter]),
                None if character < ' ' => {
                    text += &format!("{BACKSLASH}u{:04x}", u32::from(character))
                }
                None => text.push(character),
            }
        }
        text + "\""
    }

    fn into_answer(self) -> String {
        self
    }
}

fn read_escape<R: Read>(args: &mut Args<R>) -> io::Result<u16> {
    let letter = args.take()?;
    if let Some(&(_, character)) = ESCAPES.iter().find(|escape| Some(escape.0) == letter) {
        return Ok(character as u16);
    }
    if letter != Some('u') {
        return Err(args.error("a string holds an unknown escape; write a backslash twice"));
    }
    (0..4).try_fold(0, |unit, _| match args.take()?.and_then(|digit| digit.to_digit(16)) {
        Some(digit) => Ok(unit << 4 | digit as u16),
        None => Err(args.error("expected four hexadecimal digits in an escape")),
    })
}

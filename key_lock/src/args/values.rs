// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum 993c9814ff601ffb
//! The types of arguments and answers, and their JSON forms.

use super::Args;
use std::io::{self, Read};

/// Written in hexadecimal because editors collapse two backslashes in a snippet into one.
const BACKSLASH: char = '\x5c';

/// Each escape letter, with the character that it denotes.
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

/// A type that can be an argument or a result.
pub trait Value: Sized {
    fn read<R: Read>(args: &mut Args<R>) -> io::Result<Self>;

    /// Serializes the value as JSON.
    fn json(&self) -> String;

    /// Formats the value as a result: a string without quotes, any other type as JSON.
    fn into_answer(self) -> String {
        self.json()
    }
}

macro_rules! impl_scalar_value {
    ($($type_name:ty),* => |$args:ident| $read:block) => {$(
        impl Value for $type_name {
            fn read<R: Read>($args: &mut Args<R>) -> io::Result<Self> $read

            fn json(&self) -> String {
                format!("{self:?}")
            }
        }
    )*};
}
impl_scalar_value!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |args| {
    args.read_in("an integer", Self::MIN..=Self::MAX)
});
impl_scalar_value!(f32, f64 => |args| {
    args.parse_token("a finite number", |token| token.parse().ok().filter(|value: &Self| value.is_finite()))
});
impl_scalar_value!(bool => |args| { args.parse_token("true or false", |token| token.parse().ok()) });

/// The type bounds the recursion depth, so no input can overflow the stack.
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
        args.expect_opening('"', "a string in double quotes")?;
        // UTF-16 code units, because a `\u` escape may be half of a surrogate pair.
        let mut units = Vec::new();
        loop {
            if matches!(args.peek_char()?, None | Some('\n' | '\r')) {
                return Err(args.error("a string has no closing quote"));
            }
            match args.next_char()? {
                Some(BACKSLASH) => units.push(read_escape(args)?),
                Some('"') | None => break,
                Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            }
        }
        args.after_value = true;
        Self::from_utf16(&units).map_err(|_| args.error("a string contains an unpaired surrogate"))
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

/// Reads the escape sequence after a backslash, and returns its UTF-16 code unit.
fn read_escape<R: Read>(args: &mut Args<R>) -> io::Result<u16> {
    let letter = args.next_char()?;
    if let Some(&(_, character)) = ESCAPES.iter().find(|escape| Some(escape.0) == letter) {
        return Ok(character as u16);
    }
    if letter != Some('u') {
        return Err(args.error("a string contains an unknown escape; write a backslash twice"));
    }
    (0..4).try_fold(0, |unit, _| match args.next_char()?.and_then(|digit| digit.to_digit(16)) {
        Some(digit) => Ok(unit << 4 | digit as u16),
        None => Err(args.error("expected four hexadecimal digits in an escape")),
    })
}

//! The types that a scanner can read.
//!
//! `kept_for` tells the bundler to prune an item unless code outside the snippet contains one of
//! the listed identifiers. A program that does not name `Scanner` reads with `input!`, which names
//! each type.

use cargo_snippet::snippet;

use super::*;

/// Implement this to read a type of your own with `read`, `vec` and `grid`.
#[snippet("scanner")]
pub trait Scan: Sized {
    fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self>;

    /// Appends `count` values to `values`. Override it to read in bulk.
    fn scan_into<R: Read>(
        input: &mut Scanner<R>,
        count: usize,
        values: &mut Vec<Self>,
    ) -> io::Result<()> {
        input.repeat_into(count, values, Self::scan)
    }
}

/// An integer type that can be read from a batch.
#[snippet("scanner")]
pub trait Integer: Copy + Ord + Display + str::FromStr + TryFrom<i64> {
    const SIGNED: bool;

    /// Converts `value` as an `as` cast does.
    fn truncate(value: i64) -> Self;
}

#[snippet("scanner")]
macro_rules! scan_integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            const SIGNED: bool = Self::MIN != 0;

            #[inline(always)]
            fn truncate(value: i64) -> Self {
                value as Self
            }
        }

        impl Scan for $integer {
            #[inline(always)]
            fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
                input.read_in("an integer", Self::MIN..=Self::MAX)
            }

            fn scan_into<R: Read>(input: &mut Scanner<R>, count: usize, values: &mut Vec<Self>) -> io::Result<()> {
                input.append_integers(count, Self::MIN..=Self::MAX, values)
            }
        }
    )*};
}
#[snippet("scanner")]
scan_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Reads one non-whitespace character, so `#.#` is three values.
#[snippet("scanner")]
#[cfg_attr(any(), kept_for(Scanner Scan char))]
impl Scan for char {
    fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
        input.read_char()
    }

    fn scan_into<R: Read>(
        input: &mut Scanner<R>,
        count: usize,
        values: &mut Vec<Self>,
    ) -> io::Result<()> {
        let end = values.len().saturating_add(count);
        while values.len() < end {
            match input.read_printable(end - values.len())? {
                [] => values.push(input.read()?),
                run => values.extend(run.iter().map(|&byte| char::from(byte))),
            }
        }
        Ok(())
    }
}

#[snippet("scanner")]
#[cfg_attr(any(), kept_for(Scanner Scan bool))]
impl Scan for bool {
    fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
        input.parse("true or false", |word| word.parse().ok())
    }
}

#[snippet("scanner")]
#[cfg_attr(any(), kept_for(Scanner Scan String))]
impl Scan for String {
    #[inline]
    fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
        input.word().map(str::to_owned)
    }
}

#[snippet("scanner")]
#[cfg_attr(any(), kept_for(Scanner Scan Form Self type macro_rules))]
impl<T: Scan + Default, const N: usize> Scan for [T; N] {
    #[inline]
    fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
        let mut values = std::array::from_fn(|_| T::default());
        for value in &mut values {
            *value = input.read()?;
        }
        Ok(values)
    }
}

#[snippet("scanner")]
macro_rules! scan_tuples {
    ($(($($element:ident)*))*) => {$(
        impl<$($element: Scan),*> Scan for ($($element,)*) {
            #[inline(always)]
            fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
                Ok(($($element::scan(input)?,)*))
            }
        }
    )*};
}
#[snippet("scanner")]
#[cfg_attr(any(), kept_for(Scanner Scan Form Self type macro_rules))]
scan_tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

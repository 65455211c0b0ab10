//! Parses floats. Results are bit-identical to those of `str::parse`.

use cargo_snippet::snippet;

use super::*;

#[snippet("scanner")]
macro_rules! scan_floats {
    ($($float:ty)*) => {$(
        impl Scan for $float {
            #[inline(always)]
            fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
                /// Handles several separators and other notations. Returns the value and the new
                /// offset.
                #[cold]
                #[inline(never)]
                fn read_float_slow<R: Read>(input: &mut Scanner<R>) -> io::Result<($float, usize)> {
                    if let Some((start, _)) = input.peek_token() {
                        if let Some(value) = input.read_decimal_after(start - 1, <$float>::DIGITS) {
                            return Ok((value as $float, input.next));
                        }
                    }
                    let accept = |word: &str| word.parse().ok().filter(|value: &$float| value.is_finite());
                    Ok((input.parse("a finite number", accept)?, input.next))
                }

                // The offset is on the critical path, where a branch, unlike `max`, adds no
                // latency.
                if input.next < input.get_offset() {
                    input.next = input.get_offset();
                }
                // Both arms end by setting the position, which lets a caller's loop keep it in a register.
                let (value, next) = match input.read_decimal_after(input.next, Self::DIGITS) {
                    Some(value) => (value as Self, input.next),
                    None => read_float_slow(input)?,
                };
                input.next = next;
                Ok(value)
            }
        }
    )*};
}
#[snippet("scanner")]
scan_floats!(f32 f64);

#[snippet("scanner")]
impl<R: Read> Scanner<R> {
    /// Reads a plain decimal after the byte at index `separator`, for a type with `digits` of
    /// precision.
    #[inline(always)]
    fn read_decimal_after(&mut self, separator: usize, digits: u32) -> Option<f64> {
        let text = self.text.get(..self.end)?.get(separator..)?.get(..18)?;
        IS_SPACE[usize::from(text[0])].then_some(())?;
        let (value, length) = parse_decimal(&text[1..])?;
        // Double rounding can be wrong only for a value exactly halfway between two `f32`s.
        if digits <= f32::DIGITS && value.to_bits() << 35 == 1 << 63 {
            return None;
        }
        self.advance_to(separator + 1 + length);
        Some(value)
    }
}

/// `is_space` as a branch-free lookup table.
#[snippet("scanner")]
static IS_SPACE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte <= b' ' {
        table[byte as usize] = is_space(byte);
        byte += 1;
    }
    table
};

/// Other architectures parse every float with `str::parse`.
#[snippet("scanner")]
#[cfg(not(target_arch = "x86_64"))]
fn parse_decimal(_text: &[u8]) -> Option<(f64, usize)> {
    None
}

/// Returns the value and length of the first token, if it matches `-?[0-9]+(\.[0-9]*)?` and has at
/// most 16 bytes. SSE2 is part of x86-64, so no feature detection is needed.
#[snippet("scanner")]
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn parse_decimal(text: &[u8]) -> Option<(f64, usize)> {
    use std::arch::x86_64::*;
    /// The 16 bytes at offset `16 - count` are a mask of the first `count` bytes.
    static PREFIX_MASKS: [[u8; 16]; 2] = [[255; 16], [0; 16]];
    /// For each index of the decimal point, the divisor of the 16-digit integer, and its negation.
    static SCALES: [[f64; 2]; 16] = {
        let (mut table, mut point, mut scale) = ([[0.0; 2]; 16], 0, 1e16);
        while point < 16 {
            (table[point], point, scale) = ([scale, -scale], point + 1, scale / 10.0);
        }
        table
    };
    let text = text.get(..17)?;
    let minus = usize::from(text[0] == b'-');
    // SAFETY: every x86-64 has SSE2, and each load is of 16 bytes of `text` or of `PREFIX_MASKS`.
    unsafe {
        let (bytes, shifted) =
            (_mm_loadu_si128(text.as_ptr().cast()), _mm_loadu_si128(text[1..].as_ptr().cast()));
        // The next read depends on `length`, so it is computed first and validated later.
        let length =
            _mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(32))).trailing_ones() as usize;
        let biased = _mm_add_epi8(bytes, _mm_set1_epi8(70));
        let digits = _mm_movemask_epi8(_mm_cmpgt_epi8(biased, _mm_set1_epi8(117))) as usize | minus;
        let point = digits.trailing_ones() as usize;
        let scale = SCALES.get(point).filter(|_| point > minus)?[minus];
        let has_point = usize::from(text[point] == b'.');
        // The carry fills in the point's bit.
        let is_plain = (digits | (digits + has_point)).trailing_ones() as usize == length;
        (is_plain && IS_SPACE[usize::from(text[length])]).then_some(())?;
        let prefix_mask = |count: usize| {
            _mm_loadu_si128(PREFIX_MASKS.as_ptr().cast::<u8>().add(16 - count).cast())
        };
        let (integer_mask, digit_mask) = (prefix_mask(point), prefix_mask(length - has_point));
        // Shifts the fraction's digits over the decimal point. A sign counts as 0.
        let joined = _mm_or_si128(
            _mm_and_si128(integer_mask, bytes),
            _mm_andnot_si128(integer_mask, shifted),
        );
        let ones = _mm_and_si128(_mm_subs_epu8(joined, _mm_set1_epi8(48)), digit_mask);
        let pairs = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        let quads = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
        let octets =
            _mm_madd_epi16(_mm_packs_epi32(quads, quads), _mm_set1_epi32(1 << 16 | 10_000));
        let halves = _mm_mul_pd(_mm_cvtepi32_pd(octets), _mm_setr_pd(1e8, 1.0));
        // Even and below 10^16, so exact, as is `scale`: the quotient is rounded once, as by
        // `parse`.
        let value = _mm_cvtsd_f64(_mm_add_sd(halves, _mm_unpackhi_pd(halves, halves)));
        Some((value / scale, length))
    }
}

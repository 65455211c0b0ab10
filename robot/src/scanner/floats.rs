// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum 3f8eb019bf543355
//! Reads floats, to the very bit that `str::parse` gives.

use super::*;

macro_rules! scan_floats {
    ($($float:ty)*) => {$(
        impl Scan for $float {
            #[inline(always)]
            fn scan<R: Read>(input: &mut Scanner<R>) -> io::Result<Self> {
                /// After more than one gap, or in another form. With it comes the new position.
                #[cold]
                #[inline(never)]
                fn other<R: Read>(input: &mut Scanner<R>) -> io::Result<($float, usize)> {
                    if let Some((start, _)) = input.ahead() {
                        if let Some(value) = input.decimal_after(start - 1, <$float>::DIGITS) {
                            return Ok((value as $float, input.next));
                        }
                    }
                    let accept = |word: &str| word.parse().ok().filter(|value: &$float| value.is_finite());
                    Ok((input.parse("a finite number", accept)?, input.next))
                }

                // Each read waits for the position, and unlike `max` a branch adds nothing to that.
                if input.next < input.reached() {
                    input.next = input.reached();
                }
                // Both arms end by setting the position, which lets a caller's loop keep it in a register.
                let (value, next) = match input.decimal_after(input.next, Self::DIGITS) {
                    Some(value) => (value as Self, input.next),
                    None => other(input)?,
                };
                input.next = next;
                Ok(value)
            }
        }
    )*};
}
scan_floats!(f32 f64);

impl<R: Read> Scanner<R> {
    /// Reads a plain decimal that follows the byte at `gap`, for a type with that many `digits`.
    #[inline(always)]
    fn decimal_after(&mut self, gap: usize, digits: u32) -> Option<f64> {
        let text = self.text.get(..self.end)?.get(gap..)?.get(..18)?;
        IS_GAP[usize::from(text[0])].then_some(())?;
        let (value, length) = decimal(&text[1..])?;
        // Rounding again can only go wrong from just halfway between two `f32`s.
        if digits <= f32::DIGITS && value.to_bits() << 35 == 1 << 63 {
            return None;
        }
        self.move_to(gap + 1 + length);
        Some(value)
    }
}

/// `is_gap` with no branch of its own.
static IS_GAP: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte <= b' ' {
        table[byte as usize] = is_gap(byte);
        byte += 1;
    }
    table
};

/// Other processors leave every float to `str::parse`.
#[cfg(not(target_arch = "x86_64"))]
fn decimal(_text: &[u8]) -> Option<(f64, usize)> {
    None
}

/// The value and length of a first token of up to 16 bytes that is `-?[0-9]+(\.[0-9]*)?`. SSE2 is
/// part of x86-64, so this needs no choice at run time.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn decimal(text: &[u8]) -> Option<(f64, usize)> {
    use std::arch::x86_64::*;
    /// The 16 bytes from `16 - count` keep the first `count`.
    static FIRST: [[u8; 16]; 2] = [[255; 16], [0; 16]];
    /// For each place of the point, what divides 16 digits; and its negative.
    static SCALES: [[f64; 2]; 16] = {
        let (mut table, mut point, mut scale) = ([[0.0; 2]; 16], 0, 1e16);
        while point < 16 {
            (table[point], point, scale) = ([scale, -scale], point + 1, scale / 10.0);
        }
        table
    };
    let text = text.get(..17)?;
    let minus = usize::from(text[0] == b'-');
    // SAFETY: every x86-64 has SSE2, and each load is of 16 bytes of `text` or of `FIRST`.
    unsafe {
        let (own, later) =
            (_mm_loadu_si128(text.as_ptr().cast()), _mm_loadu_si128(text[1..].as_ptr().cast()));
        // The next read waits for the length, so that comes by the shortest way and is checked later.
        let length =
            _mm_movemask_epi8(_mm_cmpgt_epi8(own, _mm_set1_epi8(32))).trailing_ones() as usize;
        let raised = _mm_add_epi8(own, _mm_set1_epi8(70));
        let digits = _mm_movemask_epi8(_mm_cmpgt_epi8(raised, _mm_set1_epi8(117))) as usize | minus;
        let point = digits.trailing_ones() as usize;
        let scale = SCALES.get(point).filter(|_| point > minus)?[minus];
        let has_point = usize::from(text[point] == b'.');
        // The carry fills in the point's bit.
        let is_plain = (digits | (digits + has_point)).trailing_ones() as usize == length;
        (is_plain && IS_GAP[usize::from(text[length])]).then_some(())?;
        let first =
            |count: usize| _mm_loadu_si128(FIRST.as_ptr().cast::<u8>().add(16 - count).cast());
        let (whole, all) = (first(point), first(length - has_point));
        // The digits after the point move up to take its place. A sign counts as 0.
        let joined = _mm_or_si128(_mm_and_si128(whole, own), _mm_andnot_si128(whole, later));
        let ones = _mm_and_si128(_mm_subs_epu8(joined, _mm_set1_epi8(48)), all);
        let twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
        let eights =
            _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10_000));
        let halves = _mm_mul_pd(_mm_cvtepi32_pd(eights), _mm_setr_pd(1e8, 1.0));
        // Below 10^16 and even, so as exact as the scale: their quotient is rounded once, as by `parse`.
        let value = _mm_cvtsd_f64(_mm_add_sd(halves, _mm_unpackhi_pd(halves, halves)));
        Some((value / scale, length))
    }
}

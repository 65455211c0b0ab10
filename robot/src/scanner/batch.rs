// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum 4689e886351f57e9
//! Converts a batch of integers ahead of the reader, so that a read only takes the next slot.
//!
//! With AVX2 one pass finds where tokens end, 64 bytes at a time, and a second converts four tokens
//! at once. It is chosen at run time, because judges pass no CPU flags. Nothing here reports an
//! error: what is not plainly an integer is left to the reader.

/// Few enough to stay in the first-level cache.
pub const SLOTS: usize = 1024;

/// The value of a token that is not plainly an integer, and of the slot after the last token.
pub const ODD: i64 = i64::MIN;

/// Token `i` has `values[i]`. It starts somewhere after `ends[i]`, and ends at `ends[i + 1]`.
pub struct Batch {
    pub count: usize,
    pub ends: [u16; SLOTS],
    pub values: [i64; SLOTS],
}

impl Batch {
    /// Takes whole tokens that follow the gap at `from`, in a `text` of under 64 KiB. Returns how
    /// far it counted line ends on the way, and how many there were.
    #[allow(unused_variables)]
    pub fn fill(&mut self, text: &[u8], from: usize, portable: bool) -> (usize, usize) {
        (self.count, self.ends[0]) = (0, from as u16);
        #[cfg(target_arch = "x86_64")]
        if !portable && (32..text.len().saturating_sub(160)).contains(&from) && has_avx2() {
            // SAFETY: the CPU has the features, and `from` is at least 32.
            return unsafe { wide::fill(self, text, from) };
        }
        let (mut value, mut sign, mut start) = (0, 1, from);
        for (at, &byte) in text.iter().enumerate().skip(from) {
            match byte {
                b'0'..=b'9' if value < 1 << 59 => value = value * 10 + (byte - b'0') as i64,
                b'-' if at == start => sign = -1,
                // `-0` is odd, since an unsigned type must refuse it.
                _ if !is_gap(byte) || value + sign < 0 || self.count == SLOTS - 1 => break,
                _ => {
                    if at > start {
                        self.values[self.count] = sign * value;
                        self.count += 1;
                        self.ends[self.count] = at as u16;
                    }
                    (value, sign, start) = (0, 1, at + 1);
                }
            }
        }
        (from, 0)
    }
}

/// ASCII's white space.
#[inline]
pub fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | 9..=13)
}

#[cfg(target_arch = "x86_64")]
pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

/// Every function here needs AVX2 and POPCNT, and nothing more unless it says so.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_op_in_unsafe_fn)]
mod wide {
    use super::{Batch, ODD, SLOTS};
    use std::arch::x86_64::*;

    /// For each byte, the places of its first four set bits, in 16 bits each.
    static PLACES: [i64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1);
        while bits < 256 {
            table[bits] = table[bits & (bits - 1)] << 16 | bits.trailing_zeros() as i64;
            bits += 1;
        }
        table
    };

    /// Taken from the 32 bytes that end a token, those at `ZEROS[width..]` turn its digits into
    /// their values and all else into 0: gaps and signs sort below `0`.
    static ZEROS: [[u8; 32]; 2] = [[255; 32], [b'0'; 32]];

    /// A token's width counts the gaps before it. A width of 32 is too great, or marks it as odd.
    ///
    /// # Safety
    /// Besides the CPU features: `from` is at least 32, and `text` is under 64 KiB.
    #[target_feature(enable = "avx2,popcnt")]
    pub unsafe fn fill(batch: &mut Batch, text: &[u8], from: usize) -> (usize, usize) {
        let Batch { ends, values, .. } = batch;
        let (mut widths, mut count, mut at) = ([0; SLOTS], 0, from);
        let (mut after_gap, mut lines, mut signs) = (1, 0, 0);
        while at + 65 < text.len() && count < SLOTS - 40 {
            // With the byte before and the byte after.
            let window = &text[at - 1..at + 65];
            let feeds = between(window, 1, 10, 10);
            let mut gaps = feeds | between(window, 1, 32, 32);
            let mut odd = !(gaps | between(window, 1, 48, 57));
            lines += feeds.count_ones();
            if odd != 0 || window[0] == 13 {
                lines += between(window, 1, 13, 13).count_ones();
                lines -= (feeds & between(window, 0, 13, 13)).count_ones();
                gaps |= between(window, 1, 9, 13);
                let starts = gaps << 1 | after_gap;
                let minus = starts & between(window, 1, 45, 45) & between(window, 2, 49, 57);
                signs |= minus;
                odd &= !(gaps | minus);
                // One mark is enough for a run of odd bytes.
                odd &= !(odd << 1);
                while odd != 0 {
                    widths[count + (gaps & !starts & !odd & (odd - 1)).count_ones() as usize] = 32;
                    odd &= odd - 1;
                }
            }
            // No two tokens end side by side, so eight bytes hold at most four ends.
            let mut base = _mm_set1_epi16(at as i16);
            for bits in (gaps & !(gaps << 1 | after_gap)).to_le_bytes() {
                let places = _mm_add_epi16(base, _mm_cvtsi64_si128(PLACES[bits as usize]));
                // SAFETY: the loop's condition leaves room for a window's 32 ends and four more.
                unsafe { _mm_storel_epi64(ends.as_mut_ptr().add(count + 1).cast(), places) };
                count += bits.count_ones() as usize;
                base = _mm_add_epi16(base, _mm_set1_epi16(8));
            }
            (at, after_gap) = (at + 64, gaps >> 63);
        }
        // The next batch takes what does not make up a four.
        let (count, mut widest) = (count % SLOTS & !3, 0);
        for slot in 0..count {
            widths[slot] = (ends[slot + 1] - ends[slot]).min(32).max(widths[slot]);
            widest = widest.max(widths[slot]);
        }
        let fours = ends[1..].chunks_exact(4).zip(widths.chunks_exact(4));
        for (values, (ends, widths)) in values[..count].chunks_exact_mut(4).zip(fours) {
            let mut minus = splat(0);
            let mut value = sixteen(text, ends, widths, 16, (signs > 0).then_some(&mut minus));
            if widest > 17 {
                let high = sixteen(text, ends, widths, 0, (signs > 0).then_some(&mut minus));
                // Times 10^16, by steps that fit the multiplier's 32 bits while the sum fits 63.
                let scaled = _mm256_mul_epu32(high, splat(2_500_000));
                value = _mm256_add_epi64(value, _mm256_mul_epu32(scaled, splat(4_000_000_000)));
                let widths = _mm256_cvtepu16_epi64(_mm_loadl_epi64(widths.as_ptr().cast()));
                let odd = _mm256_or_si256(
                    _mm256_cmpgt_epi64(high, splat(921)),
                    _mm256_cmpgt_epi64(widths, splat(31)),
                );
                value = _mm256_blendv_epi8(value, splat(ODD), odd);
            }
            if signs > 0 {
                // `ODD` is its own negative.
                let positive = _mm256_cmpeq_epi64(minus, splat(0));
                value = _mm256_sub_epi64(positive, _mm256_xor_si256(value, positive));
            }
            // SAFETY: the slice is 32 bytes long.
            unsafe { _mm256_storeu_si256(values.as_mut_ptr().cast(), value) };
        }
        batch.count = count;
        (at, lines as usize)
    }

    /// A bit for each of 64 bytes, after the first `skip`, that lies from `low` to `high`.
    #[inline(always)]
    unsafe fn between(text: &[u8], skip: usize, low: i8, high: i8) -> u64 {
        let mut bits = 0;
        for half in [0, 32] {
            // SAFETY: the slice is 32 bytes long.
            let bytes = unsafe { _mm256_loadu_si256(text[skip + half..][..32].as_ptr().cast()) };
            let raised = _mm256_add_epi8(bytes, _mm256_set1_epi8(127 - high));
            let flags = _mm256_cmpgt_epi8(raised, _mm256_set1_epi8(126 - high + low));
            bits |= (_mm256_movemask_epi8(flags) as u32 as u64) << half;
        }
        // SAFETY: it does nothing. It stops the compiler from joining such masks byte by byte.
        unsafe { std::arch::asm!("/*{}*/", inout(reg) bits, options(pure, nomem, nostack)) };
        bits
    }

    /// The values in one `half` (0 or 16) of the 32 bytes that end four tokens. Adds their signs to `minus`.
    ///
    /// # Safety
    /// Besides the CPU features: the `ends` lie from 32 to `text`'s length, and no width is over 32.
    #[inline(always)]
    unsafe fn sixteen(
        text: &[u8],
        ends: &[u16],
        widths: &[u16],
        half: usize,
        minus: Option<&mut __m256i>,
    ) -> __m256i {
        let (mut fours, mut signs) = ([splat(0); 2], [splat(0); 2]);
        for token in 0..2 {
            let bytes = pair(text.as_ptr().wrapping_add(half).wrapping_sub(32), &ends[token..]);
            let zeros = pair(ZEROS.as_ptr().cast::<u8>().add(half), &widths[token..]);
            // Neighbours join into ever larger groups.
            let twos = _mm256_maddubs_epi16(
                _mm256_subs_epu8(bytes, zeros),
                _mm256_set1_epi16(1 << 8 | 10),
            );
            fours[token] = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
            signs[token] =
                _mm256_cmpeq_epi8(_mm256_adds_epu8(bytes, zeros), _mm256_set1_epi8(45 + 48));
        }
        if let Some(minus) = minus {
            *minus = _mm256_or_si256(*minus, _mm256_packs_epi16(signs[0], signs[1]));
        }
        let fours = _mm256_packus_epi32(fours[0], fours[1]);
        let eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10_000));
        _mm256_add_epi64(
            _mm256_mul_epu32(eights, splat(100_000_000)),
            _mm256_srli_epi64(eights, 32),
        )
    }

    #[inline(always)]
    unsafe fn pair(base: *const u8, offsets: &[u16]) -> __m256i {
        let at = |index: usize| base.wrapping_add(offsets[index] as usize).cast();
        unsafe { _mm256_loadu2_m128i(at(2), at(0)) }
    }

    #[inline(always)]
    unsafe fn splat(value: i64) -> __m256i {
        _mm256_set1_epi64x(value)
    }
}

//! Parses a batch of integers in advance, so that a read only loads the next slot.
//!
//! This module reports no errors: a token that is not a plain integer is `UNPARSED`, and is left to
//! the slow path. So is `-0`, which an unsigned type must reject.

use cargo_snippet::snippet;

use super::*;

#[snippet("scanner")]
impl<R: Read> Scanner<R> {
    /// Returns the read offset. A read from the batch advances only `slot`, not `next`.
    #[inline]
    pub(super) fn get_offset(&self) -> usize {
        self.next.max(self.ends[self.slot % SLOTS] as usize)
    }

    /// Advances to `position`, skipping the batch's tokens that end at or before it.
    #[inline]
    pub(super) fn advance_to(&mut self, position: usize) {
        self.next = position;
        while self.slot < self.count && self.ends[self.slot + 1] as usize <= position {
            self.slot += 1;
        }
    }

    /// Empties the batch, and updates the line count.
    pub(super) fn clear_batch(&mut self) {
        (self.line, self.counted_to) = (self.line_number(), self.next);
        (self.slot, self.count, self.ends[0], self.values[0]) = (0, 0, 0, UNPARSED);
    }

    /// Makes the current slot hold the next token's value, if that is a plain, fully buffered
    /// integer.
    pub(super) fn prepare_batch(&mut self) {
        self.advance_to(self.get_offset());
        if self.next == self.end || !is_space(self.text[self.next]) {
            self.values[self.slot] = UNPARSED;
        } else if self.slot == self.count {
            self.clear_batch();
            // The 16-bit `ends` cannot address the end of a full buffer. Few bytes remain to be
            // moved.
            if self.next > 64_000 {
                self.start = self.next;
                self.compact_buffer();
            }
            self.ends[0] = self.next as u16;
            self.build_batch(self.end.min(65_535));
            self.values[self.count] = UNPARSED;
        }
    }

    /// Parses the integers in `next..end` into an empty batch.
    fn build_batch(&mut self, end: usize) {
        // Features are detected at run time, because judges pass no CPU flags. The last two windows
        // may hold fewer than four tokens, so they take the portable path.
        #[cfg(target_arch = "x86_64")]
        if end - self.next > 160 && self.has_avx2() {
            // SAFETY: the CPU has the features, `next` is never in the padding, and `end` fits 16 bits.
            return unsafe { avx2_batch::build_batch(self, end) };
        }
        let mut rest = &self.text[self.next + 1..end + PADDING];
        let mut count = 0;
        while rest.len() > PADDING && count < SLOTS - 1 {
            let (value, length) = match rest {
                [b'0'..=b'9', ..] => parse_digits(rest),
                [b'-', b'1'..=b'9', ..] => {
                    let (value, length) = parse_digits(&rest[1..]);
                    (-value, length + 1)
                }
                _ => (0, 0),
            };
            // The padding holds stale bytes from an earlier read.
            if rest.len() - length <= PADDING || !is_space(rest[length]) {
                break;
            }
            rest = &rest[length + 1..];
            if length > 0 {
                self.values[count] = value;
                count += 1;
                self.ends[count] = (end + PADDING - 1 - rest.len()) as u16;
            }
        }
        self.count = count;
    }

    #[cfg(target_arch = "x86_64")]
    pub(super) fn has_avx2(&self) -> bool {
        !self.portable
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
    }
}

/// Returns the value and count of the leading digits of `text`, which must have 24 bytes. The count
/// is 0 if the value may overflow.
#[snippet("scanner")]
#[inline(always)]
fn parse_digits(text: &[u8]) -> (i64, usize) {
    const BYTE_ONES: u64 = u64::MAX / 255;
    /// For each digit count: its power of ten, and a factor that shifts out the following bytes and
    /// adds ten times each digit to the next.
    const FACTORS: [(u64, u64); 9] = {
        let (mut table, mut count) = ([(1, 0); 9], 1);
        while count < 9 {
            table[count] = (table[count - 1].0 * 10, (10 << 8 | 1) << (64 - 8 * count));
            count += 1;
        }
        table
    };
    let mut value = 0_u64;
    for at in [0, 8, 16] {
        let ones = u64::from_le_bytes(text[at..at + 8].try_into().unwrap()) ^ (48 * BYTE_ONES);
        // Only a digit's byte is below 16 both before and after adding 6.
        let non_digits = (ones | ones.wrapping_add(6 * BYTE_ONES)) & (240 * BYTE_ONES);
        let count = non_digits.trailing_zeros() as usize / 8;
        let (power, factor) = FACTORS[count];
        let pairs = ones.wrapping_mul(factor) >> 8 & 0xff_00ff_00ff_00ff;
        let quads = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0xffff_0000_ffff;
        let octet = quads.wrapping_mul(10_000 << 32 | 1) >> 32;
        value = value.wrapping_mul(power).wrapping_add(octet);
        // Up to 19 digits cannot wrap. Only the last iteration can exceed that.
        if count < 8 && at + count <= 19 && value < 1 << 63 {
            return (value as i64, at + count);
        }
    }
    (0, 0)
}

/// Matches ASCII whitespace.
#[snippet("scanner")]
#[inline]
pub const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | 9..=13)
}

/// Every function here requires AVX2, BMI1 and POPCNT. Other requirements are documented.
#[snippet("scanner")]
#[cfg(target_arch = "x86_64")]
mod avx2_batch {
    use super::*;
    use std::arch::{asm, x86_64::*};

    /// For each byte of a 64-bit mask and each of its values, the indices of the first four set
    /// bits, as 16-bit lanes. Unused lanes are unspecified. A load reads two entries.
    static BIT_INDICES: [i64; 2049] = {
        let (mut table, mut index) = ([0; 2049], 0_usize);
        while index < 2048 {
            let (byte, bits) = (index / 256, index % 256);
            let first = 8 * byte as i64 + bits.trailing_zeros() as i64;
            table[index] = table[256 * byte + (bits & bits.wrapping_sub(1))] << 16 | first;
            index += 1;
        }
        table
    };

    /// Builds a batch in two passes: one finds token ends, 64 bytes at a time, and one converts
    /// four tokens at a time. `next` must be whitespace, and equal `ends[0]` and `counted_to`. A
    /// token's width includes its leading whitespace; a width above 25 means too long or invalid.
    ///
    /// # Safety
    /// Besides the CPU features: `next` is at least 32, and `end` fits 16 bits.
    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub unsafe fn build_batch<R>(input: &mut Scanner<R>, end: usize) {
        // SAFETY: the caller guarantees the CPU features. Each end is in `text` and after `next`,
        // as `convert_tokens` requires.
        unsafe {
            let (text, ends, mut at) = (&input.text[..end], &mut input.ends, input.next);
            let (mut widths, mut count, mut after_space, mut signs) = ([0; SLOTS], 0, 1, 0);
            while at + 65 < end && count < SLOTS - 40 {
                // 64 bytes, with one byte of context on each side.
                let window = &text[at - 1..at + 65];
                let mut newlines = mask_range(window, 1, 10, 10);
                let mut spaces = newlines | mask_range(window, 1, 32, 32);
                let mut invalid = !(spaces | mask_range(window, 1, 48, 57));
                if invalid != 0 || window[0] == 13 {
                    let mut minus = mask_range(window, 1, 45, 45) & mask_range(window, 2, 49, 57);
                    // Signs are common, so they skip the test for rarer whitespace.
                    if invalid != minus || window[0] == 13 {
                        newlines = newlines & !mask_range(window, 0, 13, 13)
                            | mask_range(window, 1, 13, 13);
                        spaces |= mask_range(window, 1, 9, 13);
                    }
                    let starts = spaces << 1 | after_space;
                    minus &= starts;
                    signs |= minus;
                    invalid &= !(spaces | minus);
                    // One bit is enough for each run of invalid bytes.
                    invalid &= !(invalid << 1);
                    while invalid != 0 {
                        widths[count
                            + (spaces & !starts & !invalid & (invalid - 1)).count_ones()
                                as usize] = 32;
                        invalid &= invalid - 1;
                    }
                }
                input.line += newlines.count_ones() as usize;
                count += write_ends(
                    spaces & !(spaces << 1 | after_space),
                    at as u16,
                    &mut ends[count + 1..],
                );
                (at, after_space) = (at + 64, spaces >> 63);
            }
            // Rounds down to a multiple of four tokens. The mask also eliminates bounds checks.
            let (count, mut max_width) = (count & (SLOTS - 4), 0);
            (input.count, input.counted_to) = (count, at);
            for slot in 0..count {
                widths[slot] = (ends[slot + 1] - ends[slot]).min(32).max(widths[slot]);
                max_width = max_width.max(widths[slot]);
            }
            // Each call is inlined as a loop specialised for its width and sign.
            let widths = &widths[..count];
            match (max_width, signs) {
                (..=9, 0) => convert_tokens(input, widths, 1, false),
                (..=9, _) => convert_tokens(input, widths, 1, true),
                (..=17, 0) => convert_tokens(input, widths, 2, false),
                (..=17, _) => convert_tokens(input, widths, 2, true),
                (_, 0) => convert_tokens(input, widths, 3, false),
                _ => convert_tokens(input, widths, 3, true),
            }
        }
    }

    /// Writes `at` plus the index of each set bit of `mask` to `ends`, and returns their count. Set
    /// bits must not be adjacent, so a byte has at most four. Overwrites up to 36 elements.
    #[inline(always)]
    unsafe fn write_ends(mut mask: u64, at: u16, ends: &mut [u16]) -> usize {
        let ends = &mut ends[..36];
        let total = mask.count_ones() as usize;
        // With so few ends, a scalar loop is faster.
        if total <= 4 {
            for end in &mut ends[..4] {
                *end = at + mask.trailing_zeros() as u16;
                mask &= mask.wrapping_sub(1);
            }
            return total;
        }
        let mut count = 0;
        for (byte, bits) in mask.to_le_bytes().into_iter().enumerate() {
            // SAFETY: the caller guarantees the CPU features. `BIT_INDICES` has one extra entry. Seven bytes
            // hold at most 28 ends, which leaves the eight slots that this writes.
            unsafe {
                let indices =
                    _mm_loadu_si128(BIT_INDICES[256 * byte + bits as usize..].as_ptr().cast());
                let indices = _mm_add_epi16(indices, _mm_set1_epi16(at as i16));
                _mm_storeu_si128(ends.as_mut_ptr().add(count).cast(), indices);
            }
            count += bits.count_ones() as usize;
        }
        total
    }

    /// Converts each token from its last `groups` (1 to 3) groups of eight bytes.
    ///
    /// # Safety
    /// Besides the CPU features: each of the `widths` has an end that lies from 32 to the text's
    /// length.
    #[inline(always)]
    unsafe fn convert_tokens<R>(
        input: &mut Scanner<R>,
        widths: &[u16],
        groups: usize,
        is_signed: bool,
    ) {
        // SAFETY: the caller guarantees the CPU features and the ends. Each chunk has four items.
        unsafe {
            let text = input.text.as_ptr();
            let chunks = input.ends[1..].chunks_exact(4).zip(widths.chunks_exact(4));
            for (values, (ends, widths)) in input.values.chunks_exact_mut(4).zip(chunks) {
                let widths = splat(widths.as_ptr().cast::<i64>().read_unaligned());
                let mut minus = splat(0);
                let mut value = convert_group(text, ends, widths, 0, &mut minus);
                if groups > 1 {
                    let middle = convert_group(text, ends, widths, 1, &mut minus);
                    value = add_product(value, middle, 100_000_000);
                }
                if groups > 2 {
                    let high = convert_group(text, ends, widths, 2, &mut minus);
                    // Times 10^16, by steps that fit the multiplier's 32 bits. Up to 921, the sum fits 63.
                    value =
                        add_product(value, _mm256_mul_epu32(high, splat(2_500_000)), 4_000_000_000);
                    let widths = _mm256_cvtepu16_epi64(_mm256_castsi256_si128(widths));
                    for (number, max) in [(high, 921), (widths, 25)] {
                        let is_invalid = _mm256_cmpgt_epi64(number, splat(max));
                        value = _mm256_blendv_epi8(value, splat(UNPARSED), is_invalid);
                    }
                }
                if is_signed {
                    // Negation leaves `UNPARSED` unchanged.
                    let positive = _mm256_cmpeq_epi64(minus, splat(0));
                    value = _mm256_sub_epi64(positive, _mm256_xor_si256(value, positive));
                }
                _mm256_storeu_si256(values.as_mut_ptr().cast(), value);
            }
        }
    }

    /// Converts the eight-byte `group`, counted from the end, of four tokens. `widths` has their
    /// widths as the 16-bit lanes of each 64 bits. Accumulates minus signs in `minus`.
    ///
    /// # Safety
    /// As for `convert_tokens`.
    #[inline(always)]
    unsafe fn convert_group(
        text: *const u8,
        ends: &[u16],
        widths: __m256i,
        group: usize,
        minus: &mut __m256i,
    ) -> __m256i {
        // SAFETY: the caller guarantees the CPU features and the 32 bytes before each end.
        unsafe {
            // Groups 0 and 1 share their loads.
            let address = |token| text.add(ends[token] as usize - 16 - group / 2 * 16).cast();
            let first = _mm256_loadu2_m128i(address(2), address(0));
            let second = _mm256_loadu2_m128i(address(3), address(1));
            let bytes = match group {
                1 => _mm256_unpacklo_epi64(first, second),
                _ => _mm256_unpackhi_epi64(first, second),
            };
            // Keeps a byte only if its distance from the token's end is below the token's width.
            let byte_ones = 0x0101_0101_0101_0101;
            let widths = _mm256_shuffle_epi8(
                widths,
                _mm256_setr_epi64x(0, 2 * byte_ones, 4 * byte_ones, 6 * byte_ones),
            );
            let following = splat(0x0001_0203_0405_0607 + 8 * byte_ones * group as i64);
            let bytes = _mm256_and_si256(bytes, _mm256_cmpgt_epi8(widths, following));
            *minus = _mm256_or_si256(*minus, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(45)));
            // Whitespace and signs are below `0`, and saturate to 0. Adjacent groups are then
            // combined.
            let ones = _mm256_subs_epu8(bytes, _mm256_set1_epi8(48));
            let pairs = _mm256_maddubs_epi16(ones, _mm256_set1_epi16(256 + 10));
            let quads = _mm256_madd_epi16(pairs, _mm256_set1_epi32(65_536 + 100));
            add_product(_mm256_srli_epi64(quads, 32), quads, 10_000)
        }
    }

    /// Returns a bit mask of the 64 bytes from `text[skip]` that are in `low..=high`.
    #[inline(always)]
    unsafe fn mask_range(text: &[u8], skip: usize, low: i8, high: i8) -> u64 {
        // SAFETY: the caller guarantees the CPU features. Each load is of a slice of 32 bytes.
        unsafe {
            let mut bits = 0;
            for half in [0, 32] {
                let bytes = _mm256_loadu_si256(text[skip + half..][..32].as_ptr().cast());
                let biased = _mm256_add_epi8(bytes, _mm256_set1_epi8(127 - high));
                let flags = _mm256_cmpgt_epi8(biased, _mm256_set1_epi8(126 - high + low));
                bits |= (_mm256_movemask_epi8(flags) as u32 as u64) << half;
            }
            // An optimisation barrier: without it, the compiler combines these masks bytewise.
            asm!("/*{}*/", inout(reg) bits, options(pure, nomem));
            bits
        }
    }

    /// Returns `sum + number * scale` per lane, using the low 32 bits of each factor.
    #[inline(always)]
    unsafe fn add_product(sum: __m256i, number: __m256i, scale: i64) -> __m256i {
        // SAFETY: the caller guarantees the CPU features.
        unsafe { _mm256_add_epi64(sum, _mm256_mul_epu32(number, splat(scale))) }
    }

    #[inline(always)]
    unsafe fn splat(value: i64) -> __m256i {
        // SAFETY: the caller guarantees the CPU features.
        unsafe { _mm256_set1_epi64x(value) }
    }
}

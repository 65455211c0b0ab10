// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum 03613f129d0ef718
//! Reads many short integers with AVX2, for `vec` and `fill_in`.
//!
//! Tokens of up to four bytes, as in grids, are validated and converted in one pass, without a
//! batch. That pass reports no errors: it stops before any block that it cannot validate.

use super::{arrays::copy_in_range, *};

/// Every function here requires only AVX2 and POPCNT.
#[cfg(target_arch = "x86_64")]
pub mod avx2 {
    use super::*;
    use std::arch::x86_64::*;

    /// The number of bytes before a scan's first separator, for loads at negative offsets.
    const CONTEXT: usize = 32;

    /// The extent of a scan. Its last bytes may be whitespace or the start of another token.
    struct Progress {
        tokens: usize,
        scanned: usize,
        newline_count: usize,
    }

    /// Fills a prefix of `values`, and returns its length. Long tokens are read from a batch.
    #[target_feature(enable = "avx2,popcnt")]
    pub unsafe fn read_many<T: Integer, R: Read>(
        input: &mut Scanner<R>,
        range: &RangeInclusive<T>,
        values: &mut [MaybeUninit<T>],
    ) -> usize {
        let unread = input.get_offset()..input.end;
        let text = input.text.get(unread.start - CONTEXT..unread.end).unwrap_or_default();
        // A failed attempt costs time, so none is made after a batch of long tokens.
        let were_short = usize::from(input.ends[input.count] - input.ends[0]) <= 6 * input.count;
        // A batch is faster if it already has values, or if few are needed.
        let is_worthwhile = were_short && input.slot == input.count && values.len() >= 256;
        if is_worthwhile && text.get(CONTEXT).is_some_and(|&byte| is_space(byte)) {
            let mut slots = [MaybeUninit::uninit(); 4096];
            // Scans up to 15 extra tokens: stopping short would build an entire batch for the last
            // few.
            let capacity = (values.len() + 15).min(4096);
            // SAFETY: the caller guarantees the CPU features.
            let progress = unsafe { scan_short_tokens(text, T::SIGNED, &mut slots[..capacity]) };
            // SAFETY: the scan initialized `progress.tokens` slots.
            let slots: &[i16] = unsafe { &*(&slots[..progress.tokens] as *const _ as *const _) };
            // A few short tokens among long ones are left for a batch.
            if progress.tokens >= 16 && copy_in_range(slots, range, values) > 0 {
                // Stop just after the last token copied, as a single read would.
                let read_count = progress.tokens.min(values.len());
                let mut end = progress.scanned;
                let mut ends_left = progress.tokens - read_count + 1;
                while ends_left > 0 {
                    end -= 1;
                    ends_left -= usize::from((text[end] <= b' ') & (text[end - 1] > b' '));
                }
                input.line = input.line_number()
                    + input.count_newlines(unread.start, unread.start + 1)
                    + progress.newline_count;
                input.counted_to = unread.start + progress.scanned - CONTEXT;
                input.next = unread.start + end - CONTEXT;
                return read_count;
            }
        }
        input.read_batch(range, values)
    }

    /// Fills `slots` with the values of short tokens. Token ends are never adjacent, so each 16-bit
    /// lane has at most one: every lane computes a value, and the lanes with an end are kept.
    #[inline(always)]
    unsafe fn scan_short_tokens(
        text: &[u8],
        signed: bool,
        slots: &mut [MaybeUninit<i16>],
    ) -> Progress {
        // SAFETY: the caller guarantees the CPU features. Each load and store has a comment on its bounds.
        unsafe {
            let mut progress = Progress { tokens: 0, scanned: CONTEXT + 1, newline_count: 0 };
            while progress.scanned + 32 <= text.len() && progress.tokens + 16 <= slots.len() {
                // The next 32 bytes, and the same window moved back by 1 to 5 bytes.
                let mut shifted = [splat(0); 6];
                for (distance, bytes) in shifted.iter_mut().enumerate() {
                    // `scanned` is past the context, and the loop's condition leaves 32 bytes.
                    *bytes =
                        _mm256_loadu_si256(text.as_ptr().add(progress.scanned - distance).cast());
                }
                if !validate_block(&shifted, signed, &mut progress.newline_count) {
                    break;
                }

                // If a lane's first byte is in a token, only its second can end one.
                let ends_at_second = mask_second_in_token(shifted[1]);
                let results = convert_four_digits(&shifted, ends_at_second);
                let second_is_blank = _mm256_cmpgt_epi16(_mm256_set1_epi16(0x2100), shifted[0]);
                let ends = _mm256_blendv_epi8(
                    mask_second_in_token(shifted[2]),
                    second_is_blank,
                    ends_at_second,
                );
                let end_mask = to_bit_mask(_mm256_packs_epi16(ends, ends));
                let (low, high) =
                    (_mm256_castsi256_si128(results), _mm256_extracti128_si256(results, 1));
                for (half, end_mask) in [(low, end_mask & 0xff), (high, end_mask >> 24)] {
                    // A row of `PACK` is 16 bytes long. The loop's condition leaves 16 free slots,
                    // and each half writes eight and keeps at most eight.
                    let order = _mm_loadu_si128(PACK[end_mask as usize].as_ptr().cast());
                    let free = slots.as_mut_ptr().add(progress.tokens);
                    _mm_storeu_si128(free.cast(), _mm_shuffle_epi8(half, order));
                    progress.tokens += end_mask.count_ones() as usize;
                }
                progress.scanned += 32;
            }
            progress
        }
    }

    /// Returns whether 32 bytes contain only whitespace and `-?[0-9]+` tokens of up to four bytes.
    /// If so, adds their newlines to `newline_count`.
    #[inline(always)]
    unsafe fn validate_block(
        shifted: &[__m256i; 6],
        signed: bool,
        newline_count: &mut usize,
    ) -> bool {
        // SAFETY: the caller guarantees the CPU features. The one load is of a table of 16 bytes.
        unsafe {
            let [bytes, previous, second_previous, ..] = *shifted;
            // An error is a byte above 0x20. The first kind is five consecutive non-whitespace
            // bytes.
            let mut errors = previous;
            for &bytes in &shifted[2..] {
                errors = _mm256_min_epi8(errors, bytes);
            }
            // The other kinds are a sign without whitespace before it, or with whitespace after it.
            let neighbours =
                _mm256_max_epi8(second_previous, _mm256_sub_epi8(splat(b' ' + b'!'), bytes));
            errors =
                _mm256_max_epi8(errors, _mm256_and_si256(mask_equal(previous, b'-'), neighbours));
            let errors = _mm256_subs_epu8(errors, splat(b' '));

            // Only a valid byte equals the entry at its low four bits. A space is looked up as `+`.
            let table = if signed { b"0123456789\0 \0-\0\0" } else { b"0123456789\0 \0\0\0\0" };
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()));
            let found = _mm256_shuffle_epi8(table, _mm256_max_epu8(bytes, splat(b'+')));
            let mismatches = _mm256_or_si256(_mm256_xor_si256(found, bytes), errors);
            if _mm256_testz_si256(mismatches, mismatches) == 1 {
                return true;
            }
            let (line_feeds, carriage_returns) =
                (to_bit_mask(mask_equal(bytes, b'\n')), to_bit_mask(mask_equal(bytes, b'\r')));
            let allowed = to_bit_mask(mask_equal(mismatches, 0))
                | line_feeds
                | carriage_returns
                | to_bit_mask(mask_equal(bytes, b'\t'));
            let is_valid = allowed & to_bit_mask(mask_equal(errors, 0)) == u32::MAX;
            if is_valid {
                *newline_count += (carriage_returns
                    | line_feeds & !to_bit_mask(mask_equal(previous, b'\r')))
                .count_ones() as usize;
            }
            is_valid
        }
    }

    /// For each set of 16-bit lanes out of eight, the shuffle that moves them to the front.
    static PACK: [[u16; 8]; 256] = {
        let (mut table, mut set) = ([[0; 8]; 256], 0);
        while set < 256 {
            let (mut lanes, mut slot) = (set as u8, 0);
            while lanes != 0 {
                table[set][slot] = 0x0100 + 0x0202 * lanes.trailing_zeros() as u16;
                (lanes, slot) = (lanes & (lanes - 1), slot + 1);
            }
            set += 1;
        }
        table
    };

    /// Returns, per lane, the value of the token that ends at its first byte, or at its second in
    /// the lanes of `ends_at_second`.
    #[inline(always)]
    unsafe fn convert_four_digits(shifted: &[__m256i; 6], ends_at_second: __m256i) -> __m256i {
        // SAFETY: the caller guarantees the CPU features.
        unsafe {
            let low = _mm256_blendv_epi8(shifted[2], shifted[1], ends_at_second);
            let high = _mm256_blendv_epi8(shifted[4], shifted[3], ends_at_second);
            // With a blank among the middle two bytes, the first two belong to another token.
            let middle = _mm256_min_epi16(_mm256_slli_epi16(low, 8), high);
            let high = _mm256_and_si256(high, mask_second_in_token(middle));
            let hundreds = _mm256_mullo_epi16(convert_digit_pairs(high), _mm256_set1_epi16(100));
            let minus = _mm256_or_si256(mask_equal(low, b'-'), mask_equal(high, b'-'));
            // A flag in either byte makes the lane negative.
            let sign = _mm256_adds_epu16(minus, _mm256_set1_epi16(i16::MAX));
            _mm256_sign_epi16(_mm256_add_epi16(hundreds, convert_digit_pairs(low)), sign)
        }
    }

    /// Converts each pair of digits. Whitespace and signs are below `0`, and saturate to 0.
    #[inline(always)]
    unsafe fn convert_digit_pairs(bytes: __m256i) -> __m256i {
        // SAFETY: the caller guarantees the CPU features.
        unsafe {
            let digits = _mm256_subs_epu8(bytes, splat(b'0'));
            _mm256_maddubs_epi16(digits, _mm256_set1_epi16(256 + 10))
        }
    }

    /// Returns a mask of the lanes whose second byte is above 0x20.
    #[inline(always)]
    unsafe fn mask_second_in_token(lanes: __m256i) -> __m256i {
        // SAFETY: the caller guarantees the CPU features.
        unsafe { _mm256_cmpgt_epi16(lanes, _mm256_set1_epi16(0x20ff)) }
    }

    #[inline(always)]
    unsafe fn mask_equal(bytes: __m256i, byte: u8) -> __m256i {
        // SAFETY: the caller guarantees the CPU features.
        unsafe { _mm256_cmpeq_epi8(bytes, splat(byte)) }
    }

    #[inline(always)]
    unsafe fn to_bit_mask(flags: __m256i) -> u32 {
        // SAFETY: the caller guarantees the CPU features.
        unsafe { _mm256_movemask_epi8(flags) as u32 }
    }

    #[inline(always)]
    unsafe fn splat(byte: u8) -> __m256i {
        // SAFETY: the caller guarantees the CPU features.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }
}

//! Reads many short integers with AVX2, for `vec` and `fill_in`.
//!
//! Tokens of up to four bytes, which grids are made of, are checked and converted in one pass, with
//! no need of a batch. That pass reports no errors: it stops before whatever it doubts.

use cargo_snippet::snippet;

use super::{arrays::deliver, *};

/// Every function here needs AVX2 and POPCNT, and nothing more.
#[snippet("scanner")]
#[cfg(target_arch = "x86_64")]
pub mod avx2 {
    use super::*;
    use std::arch::x86_64::*;

    /// A scan's text is this much context, for loads that reach backwards, and then a blank.
    const CONTEXT: usize = 32;

    /// How far a scan got. The last bytes scanned may be blanks or the start of another token.
    struct Progress {
        tokens: usize,
        scanned: usize,
        line_ends: usize,
    }

    /// Reads the first few of `values`, and returns how many. Long ones come from a batch.
    #[target_feature(enable = "avx2,popcnt")]
    pub unsafe fn read_many<T: Integer, R: Read>(
        input: &mut Scanner<R>,
        range: &RangeInclusive<T>,
        values: &mut [MaybeUninit<T>],
    ) -> usize {
        let unread = input.reached()..input.end;
        let text = input.text.get(unread.start - CONTEXT..unread.end).unwrap_or_default();
        // Even a try has its price, so there is none after a batch of long tokens.
        let were_short = usize::from(input.ends[input.count] - input.ends[0]) <= 6 * input.count;
        // What a batch has converted already is not converted again, and a few are quicker from one.
        let is_due = were_short && input.slot == input.count && values.len() >= 256;
        if is_due && text.get(CONTEXT).is_some_and(|&byte| is_gap(byte)) {
            let mut slots = [MaybeUninit::uninit(); 4096];
            // It may go too far. Stopping short would have a whole batch made for the last few.
            let room = (values.len() + 15).min(4096);
            // SAFETY: the caller vouches for the CPU.
            let progress = unsafe { scan(text, T::SIGNED, &mut slots[..room]) };
            // SAFETY: the scan wrote that many.
            let slots: &[i16] = unsafe { &*(&slots[..progress.tokens] as *const _ as *const _) };
            // A few short tokens among long ones are left for a batch.
            if progress.tokens >= 16 && deliver(slots, range, values) > 0 {
                // Stop just after the last token delivered, as a single read would.
                let done = progress.tokens.min(values.len());
                let mut end = progress.scanned;
                let mut ends_left = progress.tokens - done + 1;
                while ends_left > 0 {
                    end -= 1;
                    ends_left -= usize::from((text[end] <= b' ') & (text[end - 1] > b' '));
                }
                input.line = input.line_number()
                    + input.line_ends(unread.start, unread.start + 1)
                    + progress.line_ends;
                input.counted = unread.start + progress.scanned - CONTEXT;
                input.next = unread.start + end - CONTEXT;
                return done;
            }
        }
        input.read_batch(range, values)
    }

    /// Fills `slots` with the values of short tokens. No two tokens end side by side, so each 16-bit
    /// lane has at most one end: every lane works out a value, and those that had an end are kept.
    #[inline(always)]
    unsafe fn scan(text: &[u8], signed: bool, slots: &mut [MaybeUninit<i16>]) -> Progress {
        // SAFETY: the caller vouches for the CPU. Each load and store says why it is in bounds.
        unsafe {
            let mut progress = Progress { tokens: 0, scanned: CONTEXT + 1, line_ends: 0 };
            while progress.scanned + 32 <= text.len() && progress.tokens + 16 <= slots.len() {
                // The next 32 bytes, then the byte before each of them, and so on.
                let mut behind = [splat(0); 6];
                for (back, bytes) in behind.iter_mut().enumerate() {
                    // `scanned` is past the context, and the loop's condition leaves 32 bytes.
                    *bytes = _mm256_loadu_si256(text.as_ptr().add(progress.scanned - back).cast());
                }
                if !inspect(&behind, signed, &mut progress.line_ends) {
                    break;
                }

                // If a lane's first byte is in a token, only its second can end one.
                let late = second_in_token(behind[1]);
                let results = four_digits(&behind, late);
                let second_is_blank = _mm256_cmpgt_epi16(_mm256_set1_epi16(0x2100), behind[0]);
                let ends = _mm256_blendv_epi8(second_in_token(behind[2]), second_is_blank, late);
                let wanted = bits(_mm256_packs_epi16(ends, ends));
                let (low, high) =
                    (_mm256_castsi256_si128(results), _mm256_extracti128_si256(results, 1));
                for (half, wanted) in [(low, wanted & 0xff), (high, wanted >> 24)] {
                    // A row of `PACK` is 16 bytes long. The loop's condition leaves 16 free slots,
                    // and each half writes eight and keeps at most eight.
                    let order = _mm_loadu_si128(PACK[wanted as usize].as_ptr().cast());
                    let free = slots.as_mut_ptr().add(progress.tokens);
                    _mm_storeu_si128(free.cast(), _mm_shuffle_epi8(half, order));
                    progress.tokens += wanted.count_ones() as usize;
                }
                progress.scanned += 32;
            }
            progress
        }
    }

    /// Whether 32 bytes hold only blanks and `-?[0-9]+` of up to four bytes. If so, it adds to
    /// `line_ends`.
    #[inline(always)]
    unsafe fn inspect(behind: &[__m256i; 6], signed: bool, line_ends: &mut usize) -> bool {
        // SAFETY: the caller vouches for the CPU. The one load is of a table of 16 bytes.
        unsafe {
            let [bytes, before, earlier, ..] = *behind;
            // Each fault shows as a byte above a space. One is five bytes in a row with no blank.
            let mut faults = before;
            for &bytes in &behind[2..] {
                faults = _mm256_min_epi8(faults, bytes);
            }
            // The others are a sign with no blank before it, and a sign with a blank after it.
            let around = _mm256_max_epi8(earlier, _mm256_sub_epi8(splat(b' ' + b'!'), bytes));
            faults = _mm256_max_epi8(faults, _mm256_and_si256(equal(before, b'-'), around));
            let faults = _mm256_subs_epu8(faults, splat(b' '));

            // Only a usual byte finds itself in this table, by its low four bits. A space counts as `+`.
            let table = if signed { b"0123456789\0 \0-\0\0" } else { b"0123456789\0 \0\0\0\0" };
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()));
            let found = _mm256_shuffle_epi8(table, _mm256_max_epu8(bytes, splat(b'+')));
            let doubts = _mm256_or_si256(_mm256_xor_si256(found, bytes), faults);
            if _mm256_testz_si256(doubts, doubts) == 1 {
                return true;
            }
            let (feeds, returns) = (bits(equal(bytes, b'\n')), bits(equal(bytes, b'\r')));
            let allowed = bits(equal(doubts, 0)) | feeds | returns | bits(equal(bytes, b'\t'));
            let is_valid = allowed & bits(equal(faults, 0)) == u32::MAX;
            if is_valid {
                *line_ends += (returns | feeds & !bits(equal(before, b'\r'))).count_ones() as usize;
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

    /// For each lane, the value of the token that ends at its first byte, or `late` at its second.
    #[inline(always)]
    unsafe fn four_digits(behind: &[__m256i; 6], late: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the CPU.
        unsafe {
            let low = _mm256_blendv_epi8(behind[2], behind[1], late);
            let high = _mm256_blendv_epi8(behind[4], behind[3], late);
            // With a blank among the middle two bytes, the first two belong to another token.
            let middle = _mm256_min_epi16(_mm256_slli_epi16(low, 8), high);
            let high = _mm256_and_si256(high, second_in_token(middle));
            let hundreds = _mm256_mullo_epi16(join_twos(high), _mm256_set1_epi16(100));
            let minus = _mm256_or_si256(equal(low, b'-'), equal(high, b'-'));
            // A flag in either byte makes the lane negative.
            let sign = _mm256_adds_epu16(minus, _mm256_set1_epi16(i16::MAX));
            _mm256_sign_epi16(_mm256_add_epi16(hundreds, join_twos(low)), sign)
        }
    }

    /// The value of each two digits. Blanks and signs sort below `0`, and count as 0.
    #[inline(always)]
    unsafe fn join_twos(bytes: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the CPU.
        unsafe {
            let digits = _mm256_subs_epu8(bytes, splat(b'0'));
            _mm256_maddubs_epi16(digits, _mm256_set1_epi16(256 + 10))
        }
    }

    /// The lanes whose second byte is above a space.
    #[inline(always)]
    unsafe fn second_in_token(lanes: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the CPU.
        unsafe { _mm256_cmpgt_epi16(lanes, _mm256_set1_epi16(0x20ff)) }
    }

    #[inline(always)]
    unsafe fn equal(bytes: __m256i, byte: u8) -> __m256i {
        // SAFETY: the caller vouches for the CPU.
        unsafe { _mm256_cmpeq_epi8(bytes, splat(byte)) }
    }

    #[inline(always)]
    unsafe fn bits(flags: __m256i) -> u32 {
        // SAFETY: the caller vouches for the CPU.
        unsafe { _mm256_movemask_epi8(flags) as u32 }
    }

    #[inline(always)]
    unsafe fn splat(byte: u8) -> __m256i {
        // SAFETY: the caller vouches for the CPU.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }
}

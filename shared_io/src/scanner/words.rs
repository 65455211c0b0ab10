//! Reads words, characters and lines.

use cargo_snippet::snippet;

use super::*;

#[snippet("scanner")]
impl<R: Read> Scanner<R> {
    /// Reads a token, such as a keyword, and converts it with `accept`. `expected` describes it in
    /// errors.
    #[inline]
    pub fn parse<T>(
        &mut self,
        expected: impl Display,
        accept: impl FnOnce(&str) -> Option<T>,
    ) -> io::Result<T> {
        if !self.try_scan_ascii() {
            self.scan_token(is_blank_or_bom, is_blank)?;
        }
        self.parse_token(expected, accept)
    }

    /// Reads a UTF-8 token of any length, borrowed until the next read.
    #[inline(always)]
    pub fn word(&mut self) -> io::Result<&str> {
        if self.try_scan_ascii() {
            // SAFETY: the token is ASCII, which is UTF-8.
            return Ok(unsafe { str::from_utf8_unchecked(self.token_bytes()) });
        }
        self.scan_word()?;
        self.token_text()
    }

    /// Reads a token of any length, such as a grid row. It need not be UTF-8.
    #[inline(always)]
    pub fn bytes(&mut self) -> io::Result<&[u8]> {
        if !self.try_scan_ascii() {
            self.scan_word()?;
        }
        Ok(self.token_bytes())
    }

    /// Reads the rest of the current line or, if that is blank, the next line, without the newline.
    pub fn line(&mut self) -> io::Result<&str> {
        let ends_line = |next: char| matches!(next, '\n' | '\r' | '\x1a');
        // The input starts as if a line had just ended.
        let is_first = self.text.is_empty();
        self.scan_token(|next| !is_first && is_blank(next) && !ends_line(next), |_| true)?;
        if is_first || self.skip_char('\r')? | self.skip_char('\n')? {
            self.skip_char('\u{feff}')?;
        }
        self.skip_char('\x1a')?;
        if self.peek_char()?.is_none() {
            return Err(self.reject_token(&"a line"));
        }
        self.scan_until(b' ', ends_line)?;
        self.token_text()
    }

    /// Returns whether only whitespace remains. Blocks until the next token or the end of the
    /// input.
    pub fn at_end(&mut self) -> io::Result<bool> {
        // Skipping only ASCII whitespace keeps the batch valid for the integer that usually
        // follows.
        self.prepare_batch();
        match self.peek_token() {
            Some((start, [33..=127, ..])) => self.next = start,
            _ => self.skip_blanks()?,
        }
        Ok(self.next == self.end)
    }

    /// Reads the next non-whitespace character.
    pub(super) fn read_char(&mut self) -> io::Result<char> {
        self.skip_blanks()?;
        let (character, length) =
            self.peek_char()?.ok_or_else(|| self.reject_token(&"a character"))?;
        self.next += length;
        if !character.is_ascii() {
            self.token_text()?;
        }
        Ok(character)
    }

    /// Reads up to `max` bytes of printable ASCII after any whitespace. The result may be empty.
    pub(super) fn read_printable(&mut self, max: usize) -> io::Result<&[u8]> {
        self.skip_blanks()?;
        let rest = &self.text[self.next..self.end];
        self.next += count_ascii(&rest[..rest.len().min(max)], b'!');
        Ok(self.token_bytes())
    }

    /// Returns the offset of the next token, and the buffered input from that offset.
    #[inline(always)]
    pub(super) fn peek_token(&self) -> Option<(usize, &[u8])> {
        let (mut start, text) = (self.get_offset(), self.text.get(..self.end)?);
        while is_space(*text.get(start)?) {
            start += 1;
        }
        Some((start, &text[start..]))
    }

    /// Fast path: scans the next token if it is printable ASCII and completely buffered.
    #[inline(always)]
    fn try_scan_ascii(&mut self) -> bool {
        let (start, text) = match self.peek_token() {
            Some(token) => token,
            None => return false,
        };
        let length = count_ascii(text, b'!');
        let is_plain = text.get(length).is_some_and(|&byte| is_space(byte));
        if is_plain {
            self.start = start;
            self.advance_to(start + length);
        }
        is_plain
    }

    /// Slow path: scans a token of any length and encoding.
    #[cold]
    fn scan_word(&mut self) -> io::Result<()> {
        self.skip_blanks()?;
        self.scan_until(b'!', is_blank)?;
        match self.token_bytes() {
            [] => Err(self.reject_token(&"a word")),
            _ => Ok(()),
        }
    }

    /// Extends the token up to a character that matches `stop`, which must not match ASCII from
    /// `min` up.
    fn scan_until(&mut self, min: u8, stop: impl Fn(char) -> bool) -> io::Result<()> {
        while let Some((_, length)) = self.peek_char()?.filter(|&(next, _)| !stop(next)) {
            self.next += length + count_ascii(&self.text[self.next + length..self.end], min);
        }
        Ok(())
    }

    fn skip_blanks(&mut self) -> io::Result<()> {
        self.scan_token(is_blank_or_bom, |_| true)
    }

    /// Consumes the next character if it is `expected`, and returns whether it was.
    fn skip_char(&mut self, expected: char) -> io::Result<bool> {
        let found = self.peek_char()?.filter(|&(next, _)| next == expected);
        self.next += found.map_or(0, |(_, length)| length);
        self.start = self.next;
        Ok(found.is_some())
    }

    /// Returns the last token scanned, which must be UTF-8.
    fn token_text(&self) -> io::Result<&str> {
        str::from_utf8(self.token_bytes()).map_err(|_| self.reject_token(&"UTF-8 text"))
    }
}

/// Returns the length of the prefix of `text` whose bytes are in `min..128`.
#[snippet("scanner")]
#[inline(always)]
#[allow(unused_mut)]
fn count_ascii(text: &[u8], min: u8) -> usize {
    let mut length = 0;
    #[cfg(target_arch = "x86_64")]
    while let Some(bytes) = text.get(length..length + 16) {
        use std::arch::x86_64::*;
        // SAFETY: every x86-64 has SSE2, and the slice is 16 bytes long.
        let stop_bits = unsafe {
            let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
            _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(min as i8), bytes))
        };
        if stop_bits != 0 {
            return length + stop_bits.trailing_zeros() as usize;
        }
        length += 16;
    }
    length + text[length..].iter().take_while(|byte| (min..128).contains(byte)).count()
}

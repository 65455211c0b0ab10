//! The slow path, which accepts any input one character at a time; buffer refills; and line
//! counting for errors.

use cargo_snippet::snippet;

use super::*;

#[snippet("scanner")]
const CAPACITY: usize = 1 << 16;

#[snippet("scanner")]
impl<R: Read> Scanner<R> {
    /// Skips characters that match `skip`, then scans a token up to one that matches `stop`. Stops
    /// soon after `MAX_TOKEN_LEN` bytes, so that an unbounded number is rejected.
    pub(super) fn scan_token(
        &mut self,
        skip: impl Fn(char) -> bool,
        stop: impl Fn(char) -> bool,
    ) -> io::Result<()> {
        self.next = self.get_offset();
        (self.start, self.values[self.slot]) = (self.next, UNPARSED);
        while let Some((next, length)) = self.peek_char()? {
            if self.start == self.next && skip(next) {
                self.start += length;
            } else if stop(next) || self.token_bytes().len() > MAX_TOKEN_LEN {
                break;
            } else {
                // `stop` never matches a digit.
                let rest = &self.text[self.next + length..self.end];
                self.next += rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            }
            self.next += length;
        }
        Ok(())
    }

    /// Returns the last token scanned.
    #[inline]
    pub(super) fn token_bytes(&self) -> &[u8] {
        &self.text[self.start..self.next]
    }

    /// Returns the next character and its length, without consuming it. Invalid UTF-8 gives U+FFFD.
    #[inline(always)]
    pub(super) fn peek_char(&mut self) -> io::Result<Option<(char, usize)>> {
        // A character may span two reads, so decoding is retried after each byte.
        let mut length = 0;
        while self.next + length < self.end || self.fill_buffer()? {
            length += 1;
            let bytes = &self.text[self.next..][..length];
            match bytes[0] {
                0 | 254.. => {
                    return Err(self.error("the input is UTF-16 or binary; save it as UTF-8"))
                }
                byte @ ..=127 => return Ok(Some((byte as char, 1))),
                _ => {}
            }
            match str::from_utf8(bytes) {
                Ok(text) => return Ok(text.chars().next().map(|next| (next, length))),
                Err(error) if error.error_len().is_some() => break,
                _ => {}
            }
        }
        Ok((length > 0).then_some(('\u{fffd}', 1)))
    }

    /// Discards the input before `start`. The batch must be empty.
    pub(super) fn compact_buffer(&mut self) {
        let consumed = self.start - PADDING;
        self.text.resize(self.text.len().max(self.end - consumed + CAPACITY + PADDING), 0);
        self.text.copy_within(consumed..self.end, 0);
        for position in [&mut self.start, &mut self.next, &mut self.end, &mut self.counted_to] {
            *position -= consumed;
        }
    }

    /// Reads from the reader once. Returns false at the end of the input.
    #[cold]
    fn fill_buffer(&mut self) -> io::Result<bool> {
        self.clear_batch();
        self.compact_buffer();
        while !self.at_eof {
            match self.reader.read(&mut self.text[self.end..][..CAPACITY]) {
                Ok(length) => {
                    (self.end, self.at_eof) = (self.end + length, length == 0);
                    break;
                }
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(!self.at_eof)
    }

    /// Returns the 1-based line number of the last value read.
    pub fn line_number(&self) -> usize {
        let at = self.get_offset();
        self.line + self.count_newlines(self.counted_to, at)
            - self.count_newlines(at, self.counted_to)
    }

    /// Counts LF, CRLF and CR in `from..to`. Partial sums fit a `u8`, so that the loop vectorises.
    pub(super) fn count_newlines(&self, from: usize, to: usize) -> usize {
        let count = |at: usize| {
            let pairs = self.text[at - 1..].iter().zip(&self.text[at..to.min(at + 224)]);
            pairs
                .map(|(&last, &byte)| ((byte == 13) | (byte == 10) & (last != 13)) as u8)
                .sum::<u8>()
        };
        (from..to).step_by(224).map(count).map(usize::from).sum()
    }

    /// Creates an error with `cause` at the line of the last value read.
    pub fn error(&self, cause: impl Display) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("line {}: {cause}", self.line_number()))
    }

    /// Converts the last token with `accept`. `expected` describes it in errors.
    pub(super) fn parse_token<T>(
        &self,
        expected: impl Display,
        accept: impl FnOnce(&str) -> Option<T>,
    ) -> io::Result<T> {
        let text = str::from_utf8(self.token_bytes()).ok();
        let value = text.filter(|text| (1..=MAX_TOKEN_LEN).contains(&text.len())).and_then(accept);
        value.ok_or_else(|| self.reject_token(&expected))
    }

    /// Creates the error for a token that does not match `expected`.
    #[cold]
    pub(super) fn reject_token(&self, expected: &dyn Display) -> io::Error {
        let length = self.token_bytes().len();
        let excerpt = String::from_utf8_lossy(&self.token_bytes()[..length.min(48)]);
        let found = match length {
            0 => "the end of the input".into(),
            1..=48 => format!("{excerpt:?}"),
            _ => format!("{excerpt:?}..."),
        };
        self.error(format!("expected {expected}, found {found}"))
    }
}

/// Matches Unicode whitespace and Ctrl-Z, the Windows end-of-file marker.
#[snippet("scanner")]
#[inline]
pub fn is_blank(next: char) -> bool {
    next.is_whitespace() || next == '\x1a'
}

/// Matches the characters that may precede a token.
#[snippet("scanner")]
#[inline]
pub fn is_blank_or_bom(next: char) -> bool {
    is_blank(next) || next == '\u{feff}'
}

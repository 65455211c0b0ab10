// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum 229544e79dd78d22
//! The slow way that takes any input, a character at a time; and the line number, for errors.

use super::*;

const CAPACITY: usize = 1 << 16;

impl<R: Read> Scanner<R> {
    /// Passes the characters that `skip` accepts, then gathers those before a `stop` character. So
    /// that an endless number is refused, it gives up soon after `LONGEST_VALUE` bytes.
    pub(super) fn gather(
        &mut self,
        skip: impl Fn(char) -> bool,
        stop: impl Fn(char) -> bool,
    ) -> io::Result<()> {
        self.next = self.reached();
        (self.start, self.values[self.slot]) = (self.next, ODD);
        while let Some((next, length)) = self.decode()? {
            if self.start == self.next && skip(next) {
                self.start += length;
            } else if stop(next) || self.gathered().len() > LONGEST_VALUE {
                break;
            } else {
                // No digit stops a token.
                let rest = &self.text[self.next + length..self.end];
                self.next += rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            }
            self.next += length;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn gathered(&self) -> &[u8] {
        &self.text[self.start..self.next]
    }

    /// The next character and its length; U+FFFD for a byte that is not UTF-8.
    #[inline(always)]
    pub(super) fn decode(&mut self) -> io::Result<Option<(char, usize)>> {
        // A character may come in pieces, so it is tried again as each byte arrives.
        let mut length = 0;
        while self.next + length < self.end || self.refill()? {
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

    /// Drops the text before `start`. There must be no batch.
    pub(super) fn drop_passed(&mut self) {
        let passed = self.start - MARGIN;
        self.text.resize(self.text.len().max(self.end - passed + CAPACITY + MARGIN), 0);
        self.text.copy_within(passed..self.end, 0);
        for position in [&mut self.start, &mut self.next, &mut self.end, &mut self.counted] {
            *position -= passed;
        }
    }

    /// Reads once, and says whether anything came.
    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        self.drop_batch();
        self.drop_passed();
        while !self.ended {
            match self.reader.read(&mut self.text[self.end..][..CAPACITY]) {
                Ok(length) => {
                    (self.end, self.ended) = (self.end + length, length == 0);
                    break;
                }
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(!self.ended)
    }

    /// The line of the last value read, counted from 1.
    pub fn line_number(&self) -> usize {
        let at = self.reached();
        self.line + self.line_ends(self.counted, at) - self.line_ends(at, self.counted)
    }

    /// Counts LF, CRLF and CR. Sums that fit a byte let the compiler add sixteen at once.
    pub(super) fn line_ends(&self, from: usize, to: usize) -> usize {
        let count = |at: usize| {
            let pairs = self.text[at - 1..].iter().zip(&self.text[at..to.min(at + 224)]);
            pairs
                .map(|(&last, &byte)| ((byte == 13) | (byte == 10) & (last != 13)) as u8)
                .sum::<u8>()
        };
        (from..to).step_by(224).map(count).map(usize::from).sum()
    }

    /// An error of your own about the last value read.
    pub fn error(&self, cause: impl Display) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("line {}: {cause}", self.line_number()))
    }

    /// What `accept` makes of the text that was gathered.
    pub(super) fn interpret<T>(
        &self,
        expected: impl Display,
        accept: impl FnOnce(&str) -> Option<T>,
    ) -> io::Result<T> {
        let text = str::from_utf8(self.gathered()).ok();
        let value = text.filter(|text| (1..=LONGEST_VALUE).contains(&text.len())).and_then(accept);
        value.ok_or_else(|| self.unexpected(&expected))
    }

    #[cold]
    pub(super) fn unexpected(&self, expected: &dyn Display) -> io::Error {
        let length = self.gathered().len();
        let shown = String::from_utf8_lossy(&self.gathered()[..length.min(48)]);
        let found = match length {
            0 => "the end of the input".into(),
            1..=48 => format!("{shown:?}"),
            _ => format!("{shown:?}..."),
        };
        self.error(format!("expected {expected}, found {found}"))
    }
}

/// White space includes a web page's no-break and ideographic spaces, and a closing Ctrl-Z.
#[inline]
pub fn is_blank(next: char) -> bool {
    next.is_whitespace() || next == '\x1a'
}

/// A byte-order mark may stand before a token too.
#[inline]
pub fn is_lead(next: char) -> bool {
    is_blank(next) || next == '\u{feff}'
}

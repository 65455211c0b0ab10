//! A reference model of the readers, shared by the property tests and the fuzz targets.
#![allow(dead_code)]

use shared_io::args::{Args, Value};
use shared_io::scanner::{Integer, Scan, Scanner};
use std::fmt::Debug;
use std::io::{self, Read};
use std::ops::RangeInclusive;

/// A reader that cycles through `sizes` as its read lengths. A size of 0 gives `Interrupted`.
pub struct ChunkedReader<'a> {
    bytes: &'a [u8],
    sizes: std::iter::Cycle<std::vec::IntoIter<usize>>,
}

pub fn read_in_chunks<'a>(bytes: &'a [u8], sizes: &[usize]) -> ChunkedReader<'a> {
    let mut sizes = sizes.to_vec();
    if sizes.iter().all(|&size| size == 0) {
        sizes.push(usize::MAX);
    }
    ChunkedReader { bytes, sizes: sizes.into_iter().cycle() }
}

impl Read for ChunkedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.sizes.next().unwrap().min(buffer.len()) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            size => self.bytes.read(&mut buffer[..size]),
        }
    }
}

/// Returns each token with its line number, then an empty token for the end of the input.
pub fn tokenize(text: &str) -> Vec<(usize, String)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut tokens = Vec::new();
    for (line, number) in text.split('\n').zip(1..) {
        let words = line
            .split(|c: char| c.is_whitespace() || c == '\x1a')
            .map(|word| word.trim_start_matches('\u{feff}'));
        tokens.extend(words.filter(|word| !word.is_empty()).map(|word| (number, word.to_owned())));
    }
    tokens.push((text.split('\n').count(), String::new()));
    tokens
}

/// Reads `count` integers by the vector path, the portable path and `str::parse`. All must give
/// the same values and stop on the same line, or give the same error.
pub fn check_integers<T: Integer + Debug>(
    bytes: &[u8],
    sizes: &[usize],
    count: usize,
    range: RangeInclusive<T>,
) {
    let read = |mut input: Scanner<ChunkedReader>, single_count: usize| {
        let mut values = vec![T::truncate(0); count];
        let (first, rest) = values.split_at_mut(single_count);
        let single_result = first.iter_mut().try_for_each(|value| {
            input.read_in("a value", range.clone()).map(|read| *value = read)
        });
        single_result
            .and_then(|()| input.fill_in("a value", range.clone(), rest))
            .map_err(|error| error.to_string())?;
        Ok((values, input.line_number(), input.bytes().ok().map(<[u8]>::to_vec)))
    };
    // Reads some values one at a time, so that each path must resume where the other stopped.
    let single_count = count % 7 * count / 6;
    let vector: Result<_, String> = read(Scanner::new(read_in_chunks(bytes, sizes)), single_count);
    assert_eq!(vector, read(Scanner::new(read_in_chunks(bytes, sizes)).portable(), single_count));
    // Single reads leave a batch. Without one, short tokens take a separate path.
    assert_eq!(vector, read(Scanner::new(read_in_chunks(bytes, sizes)), 0));

    let Ok(text) = std::str::from_utf8(bytes) else { return };
    let tokens = tokenize(text);
    if text.contains('\0') || tokens.iter().any(|(_, token)| token.len() > 4096) {
        return;
    }
    let parse = |(line, token): &(usize, String)| {
        token.parse().ok().filter(|value| range.contains(value)).ok_or((*line, token.clone()))
    };
    match (tokens.iter().take(count).map(parse).collect::<Result<Vec<T>, _>>(), vector) {
        (Ok(expected), Ok((values, line, next))) => {
            assert_eq!(values, expected);
            assert_eq!(line, tokens[..count].last().map_or(1, |token| token.0));
            assert_eq!(next.unwrap_or_default(), tokens[count].1.as_bytes());
        }
        (Err((line, token)), Err(message)) => {
            let found = if token.is_empty() {
                "the end of the input".to_owned()
            } else {
                format!("{token:?}")
            };
            let start = format!(
                "line {line}: expected a value from {} to {}, found ",
                range.start(),
                range.end()
            );
            assert!(
                message.starts_with(&start) && (token.len() > 48 || message.ends_with(&found)),
                "{message}"
            );
        }
        (expected, actual) => panic!("expected {expected:?}, read {actual:?}"),
    }
}

/// Checks that each token is bit-identical to the result of `str::parse`, or that both reject it.
pub fn check_floats(bytes: &[u8], sizes: &[usize]) {
    fn check_type<T: Scan + std::str::FromStr + Into<f64>>(text: &str, sizes: &[usize]) {
        let mut input = Scanner::new(read_in_chunks(text.as_bytes(), sizes));
        for (line, token) in tokenize(text) {
            let expected = token.parse::<T>().map(T::into).ok().filter(|value| value.is_finite());
            assert_eq!(
                input.read::<T>().ok().map(|value| value.into().to_bits()),
                expected.map(f64::to_bits),
                "{token:?}"
            );
            assert_eq!(input.line_number(), line);
        }
    }
    if let Some(text) =
        std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0') && text.len() <= 4096)
    {
        check_type::<f32>(text, sizes);
        check_type::<f64>(text, sizes);
    }
}

/// Checks that a sequence of reads gives the same results on both paths as with one-byte reads,
/// which force every token through the slow path.
pub fn check_mixed_reads(bytes: &[u8], sizes: &[usize], steps: &[u8]) {
    let read = |mut input: Scanner<ChunkedReader>, in_bulk: bool| {
        let mut results = Vec::new();
        for step in steps {
            let result = match step % 8 {
                0 => input.read::<i64>().map(|value| value.to_string()),
                1 => input.read::<f64>().map(|value| value.to_string()),
                2 => input.read::<char>().map(|value| value.to_string()),
                3 => input.word().map(str::to_owned),
                4 => input.bytes().map(|value| format!("{value:?}")),
                5 => input.line().map(str::to_owned),
                6 if *step > 128 && in_bulk => {
                    input.vec::<char>(usize::from(*step / 8)).map(String::from_iter)
                }
                6 if *step > 128 => input
                    .repeat(usize::from(*step / 8), Scanner::read::<char>)
                    .map(String::from_iter),
                6 => input.at_end().map(|value| value.to_string()),
                _ => input.vec::<i32>(usize::from(*step)).map(|values| format!("{values:?}")),
            };
            let result = result.map_err(|error| error.to_string());
            // How much of an overlong token is consumed depends on the chunk boundaries.
            let is_truncated = result.as_ref().is_err_and(|message| message.ends_with("..."));
            results.push((result, input.line_number()));
            if is_truncated {
                break;
            }
        }
        results
    };
    let expected = read(Scanner::new(read_in_chunks(bytes, &[1])), false);
    assert_eq!(read(Scanner::new(read_in_chunks(bytes, sizes)), true), expected);
    assert_eq!(read(Scanner::new(read_in_chunks(bytes, &[])).portable(), true), expected);
}

/// Checks that the result is independent of the chunk `sizes`, and that a value round-trips as
/// JSON.
pub fn check_argument<T: Value + PartialEq + Debug>(bytes: &[u8], sizes: &[usize]) {
    let read = |bytes: &[u8], sizes: &[usize]| {
        Args::new(read_in_chunks(bytes, sizes)).read::<T>().map_err(|error| error.to_string())
    };
    let result = read(bytes, sizes);
    assert_eq!(result, read(bytes, &[]));
    match &result {
        Ok(value) => assert_eq!(read(value.json().as_bytes(), sizes), result),
        Err(message) => {
            assert!(message.starts_with("line ") && !message.contains('\n'), "{message}")
        }
    }
}

/// A reader that always fails.
pub struct FailingReader;

impl Read for FailingReader {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "read failed"))
    }
}

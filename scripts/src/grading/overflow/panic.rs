//! Parses the message and the backtrace that a Rust program prints when it panics.

use std::fmt::{self, Display};

/// A panic of the solution, located in the user's source.
pub struct Panic {
    /// The user's `FILE:LINE`, if the panic or its backtrace names one.
    pub(super) location: Option<String>,
    pub(super) message: String,
}

impl Panic {
    /// Returns the panic's `FILE:LINE`, or a placeholder if that is unknown.
    pub(super) fn get_location(&self) -> &str {
        self.location.as_deref().unwrap_or("an unknown line")
    }

    /// Returns the operation that overflowed, such as `add`, or `None` for any other panic.
    pub(super) fn get_overflow_operation(&self) -> Option<&str> {
        parse_overflow_operation(&self.message)
    }

    /// Whether the panic is an overflow that a release build would not detect.
    pub(super) fn is_overflow(&self) -> bool {
        self.get_overflow_operation().is_some()
    }

    /// Returns the name of the method that performs the overflowing operation with wrapping.
    fn get_wrapping_method(&self) -> Option<String> {
        let abbreviation = match self.get_overflow_operation()? {
            "shift left" => "shl",
            "shift right" => "shr",
            operation => operation.get(..3)?,
        };
        Some(format!("wrapping_{abbreviation}"))
    }
}

impl Display for Panic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(formatter, "{location}: ")?;
        }
        formatter.write_str(&self.message)?;
        if let Some(method) = self.get_wrapping_method() {
            write!(
                formatter,
                "\nthis overflows silently in a release build; if that is intended, use `{method}`"
            )?;
        }
        Ok(())
    }
}

/// The parts of the text that a panic writes to stderr.
pub struct PanicOutput<'a> {
    /// The location in the panic's first line, as `FILE:LINE:COLUMN:`.
    pub location: &'a str,
    /// The first line of the panic's message.
    pub message: &'a str,
    /// The locations in the backtrace, innermost first.
    pub frame_locations: Vec<&'a str>,
    /// The number of `frame_locations` that precede the first frame with no location.
    pub contiguous_frame_count: usize,
}

impl<'a> PanicOutput<'a> {
    /// Parses the first panic in `stderr`. Returns `None` if there is none.
    pub fn parse(stderr: &'a str) -> Option<Self> {
        let (_, panic_text) = stderr.split_once(" panicked at ")?;
        let mut lines = panic_text.lines();
        let location = lines.next()?;
        let message = lines.next()?;
        let remaining_lines: Vec<&str> = lines.collect();
        let parse_location = |line: &'a str| line.trim_start().strip_prefix("at ");
        let frame_locations = remaining_lines.iter().copied().filter_map(parse_location).collect();

        // A frame is a line with its function, followed by a line with its location if it has one.
        let backtrace = remaining_lines.splitn(2, |line| *line == "stack backtrace:").nth(1);
        let (line_pairs, _) = backtrace.unwrap_or_default().as_chunks::<2>();
        let contiguous_frame_count =
            line_pairs.iter().take_while(|[_, line]| parse_location(line).is_some()).count();
        Some(Self { location, message, frame_locations, contiguous_frame_count })
    }
}

/// Returns the operation that a panic `message` reports as overflowing, such as `shift left`.
/// Division and remainder do not count, because they also panic in a release build.
pub fn parse_overflow_operation(message: &str) -> Option<&str> {
    match message.strip_prefix("attempt to ")?.strip_suffix(" with overflow")? {
        "divide" | "calculate the remainder" => None,
        operation => Some(operation),
    }
}

/// Returns a key that identifies the panic in `stderr` across inputs: its location, and its message
/// without digits. Returns `None` if `stderr` has no panic.
pub fn extract_panic_signature(stderr: &[u8]) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let output = PanicOutput::parse(&stderr)?;
    Some(format!("{} {}", output.location, output.message.replace(char::is_numeric, "")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute_signature(line: u32, index: u32) -> String {
        let stderr = format!("x\nthread 'main' panicked at a.rs:{line}:1:\nno index {index}\n");
        extract_panic_signature(stderr.as_bytes()).unwrap()
    }

    #[test]
    fn signature_ignores_numbers_in_message() {
        assert_eq!(compute_signature(3, 7), compute_signature(3, 10));
    }

    #[test]
    fn signature_depends_on_location() {
        assert_ne!(compute_signature(3, 7), compute_signature(4, 7));
    }

    #[test]
    fn stderr_without_panic_has_no_signature() {
        assert_eq!(extract_panic_signature(b"error: line 1: expected a word"), None);
    }

    #[test]
    fn only_silent_overflows_have_wrapping_method() {
        for (message, expected) in [
            ("attempt to add with overflow", Some("wrapping_add")),
            ("attempt to subtract with overflow", Some("wrapping_sub")),
            ("attempt to multiply with overflow", Some("wrapping_mul")),
            ("attempt to shift left with overflow", Some("wrapping_shl")),
            ("attempt to divide with overflow", None),
            ("custom message with overflow", None),
        ] {
            let panic = Panic { location: None, message: message.to_owned() };
            assert_eq!(panic.get_wrapping_method().as_deref(), expected, "{message}");
        }
    }

    #[test]
    fn contiguous_frames_end_at_first_frame_without_location() {
        let stderr = "thread 'main' panicked at a.rs:1:1:\nboom\nstack backtrace:\n\
            0: first\n at b.rs:2:1\n1: merged\n2: third\n at c.rs:3:1\n";
        let output = PanicOutput::parse(stderr).unwrap();
        assert_eq!(output.frame_locations, ["b.rs:2:1", "c.rs:3:1"]);
        assert_eq!(output.contiguous_frame_count, 1);
    }
}

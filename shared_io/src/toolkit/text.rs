//! Text helpers that format and tokenize test inputs, and that truncate a visualizer's output.

use cargo_snippet::snippet;

use super::Outcome;
#[snippet("toolkit")]
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Formats `values` and joins them with `separator`.
#[snippet("toolkit")]
pub fn joined(values: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(separator)
}

/// A builder for a test input, which separates tokens by single spaces and has no blank lines.
#[snippet("toolkit")]
#[derive(Default)]
pub struct Input {
    pub text: String,
}

#[snippet("toolkit")]
impl Input {
    /// Appends `token` to the current line, after a space unless the line is empty.
    pub fn put(&mut self, token: impl Display) -> &mut Self {
        self.append_separator(' ');
        std::fmt::Write::write_fmt(&mut self.text, format_args!("{token}"))
            .expect("the `Display` implementation of `token` returned an error");
        self
    }

    /// Appends a newline, unless the current line is empty.
    pub fn end_line(&mut self) {
        self.append_separator('\n');
    }

    /// Appends `separator`, unless the current line is empty.
    fn append_separator(&mut self, separator: char) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push(separator);
        }
    }
}

/// Splits `input` into tokens at whitespace, commas, byte order marks and Ctrl-Z characters, all of
/// which can occur in text that was copied from a statement.
#[snippet("toolkit")]
pub fn words(input: &str) -> impl Iterator<Item = &str> {
    let is_separator =
        |character: char| character.is_whitespace() || ",\u{feff}\x1a".contains(character);
    input.split(is_separator).filter(|token| !token.is_empty())
}

/// Renders the first two `items` with `render`, and joins the results with newlines. If there are
/// more items, appends a line such as `... and 3 more cases`, where `noun` is `case`.
#[snippet("toolkit")]
pub fn draw_some<T>(
    mut items: impl Iterator<Item = T>,
    noun: &str,
    render: impl Fn(T) -> String,
) -> String {
    let mut sections: Vec<String> = items.by_ref().take(2).map(render).collect();
    match items.count() {
        0 => {}
        1 => sections.push(format!("... and 1 more {noun}\n")),
        omitted_count => sections.push(format!("... and {omitted_count} more {noun}s\n")),
    }
    sections.join("\n")
}

/// Returns a subrange of `1..=last` with at most `length` elements, centered on `center` as far as
/// the bounds allow.
#[snippet("toolkit")]
pub fn window(center: i64, last: i64, length: i64) -> RangeInclusive<i64> {
    let first = (center - length / 2).min(last - length + 1).max(1);
    first..=last.min(first + length - 1)
}

/// Returns an error unless the solution's `answer` has the same tokens as the `reference` answer.
/// A visualizer that renders the reference's result calls it, so as not to explain another answer.
#[snippet("toolkit")]
pub fn confirm(answer: &str, reference: &str) -> Outcome<()> {
    if words(answer).eq(words(reference)) {
        return Ok(());
    }
    Err("the solution and the reference disagree on this input; try `cargo judge stress`".into())
}

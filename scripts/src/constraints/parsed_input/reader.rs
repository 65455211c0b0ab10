//! Parses text into a [`ParsedInput`], tokenizing it as `input!` does.

use super::decimal::parse_decimal;
use super::layout::SeparatorTracker;
use super::storage::{ParsedInput, MAX_ITERATIONS};
use crate::constraints::expression::INFINITY;
use crate::constraints::ir::{encode_word, BlockId, VariableId};
use crate::constraints::schema::{InputSchema, Step, VariableKind};
use crate::workspace::test_cases::normalize;
use std::ops::Range;

/// Separators are recorded only in a text shorter than this. Samples are short, and the layout of
/// generated inputs is never used.
const MAX_LAYOUT_BYTES: usize = 1 << 14;
/// The maximum length of `Observations::discriminant_words`.
const MAX_DISCRIMINANT_WORDS: usize = 1000;

impl<'a> ParsedInput<'a> {
    /// Parses `input` according to `schema`. Trailing data is recorded in the observations and is not an
    /// error, and integers are not checked against their type's range. The error starts with the line
    /// number in `input`.
    pub fn parse(schema: &'a InputSchema, input: &[u8]) -> Result<Self, String> {
        let normalized = normalize::normalize_input(input);
        let text = String::from_utf8_lossy(&normalized);
        let mut reader = InputReader {
            input: Self::new(schema),
            text: &text,
            remaining: &text,
            separators: SeparatorTracker::default(),
        };
        if let Err(cause) = reader.read_steps(&schema.steps) {
            let consumed = text[..text.len() - reader.remaining.len()].trim_end();
            let line_number = consumed.matches('\n').count() + 1;
            return Err(format!("line {line_number}: {cause}"));
        }
        reader.input.observations.has_trailing_input = !reader.remaining.trim().is_empty();
        Ok(reader.input)
    }
}

/// The state of one [`ParsedInput::parse`] call.
struct InputReader<'schema, 'text> {
    input: ParsedInput<'schema>,
    text: &'text str,
    /// The unread suffix of `text`.
    remaining: &'text str,
    separators: SeparatorTracker,
}

impl<'text> InputReader<'_, 'text> {
    /// Reads the values of `steps` into the current iteration.
    fn read_steps(&mut self, steps: &[Step]) -> Result<(), String> {
        for step in steps {
            match step {
                Step::Read(id) => self.read_value(*id)?,
                Step::LineEnd => self.separators.record_line_end(),
                Step::Enter(block, body) => {
                    for iteration in self.open_block(*block)? {
                        self.input.set_current_iteration(*block, iteration);
                        self.read_steps(body)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Allocates and returns the iterations of `block`. Fails if its count is out of range.
    fn open_block(&mut self, block: BlockId) -> Result<Range<usize>, String> {
        self.input
            .open_block(block)
            .ok_or_else(|| format!("a count is negative or exceeds {MAX_ITERATIONS}"))
    }

    /// Reads one element of the variable `id` and appends it to the variable's column. For a word it also
    /// stores the length and the letters. It records the preceding separator and a query type's token as
    /// observations, and fails if the token is missing or malformed.
    fn read_value(&mut self, id: VariableId) -> Result<(), String> {
        let variable = &self.input.schema.variables[id];
        self.record_separator(id);
        let token = if variable.type_name == "Line" {
            self.read_line()
        } else {
            self.read_token(variable.kind)
        };
        let element = match variable.kind {
            _ if token.is_empty() => None,
            VariableKind::Word { length, letter } => {
                self.input.columns[length].push(token.chars().count() as i128);
                self.open_block(self.input.schema.variables[letter].block)?;
                let code_points = token.chars().map(|character| i128::from(u32::from(character)));
                self.input.columns[letter].extend(code_points);
                Some(encode_word(token))
            }
            VariableKind::Char => Some(encode_word(token)),
            VariableKind::Decimal => parse_decimal(token),
            // Parsing an `i64` is faster than parsing an `i128`.
            _ => token.parse::<i64>().map(i128::from).or_else(|_| token.parse()).ok(),
        };
        let Some(element) = element else {
            let found =
                if token.is_empty() { "end of input".to_owned() } else { format!("{token:.40?}") };
            return Err(format!(
                "{} expects `{}: {}`, found {found}",
                variable.location,
                variable.format_name(),
                variable.type_name
            ));
        };
        let discriminant_words = &mut self.input.observations.discriminant_words;
        if !variable.compared_literals.is_empty()
            && discriminant_words.len() < MAX_DISCRIMINANT_WORDS
        {
            discriminant_words.push((id, token.to_owned()));
        }
        self.input.columns[id].push(element.clamp(-INFINITY, INFINITY));
        Ok(())
    }

    /// Records whether a newline precedes the value of the variable `id` that is about to be read. It does
    /// nothing for a text of [`MAX_LAYOUT_BYTES`] or more.
    fn record_separator(&mut self, id: VariableId) {
        if self.text.len() >= MAX_LAYOUT_BYTES {
            return;
        }
        let Some(separator) = self.separators.advance_to(id) else { return };
        if self.remaining.trim_start_matches([' ', '\t']).starts_with('\n') {
            self.input.observations.newline_separators.insert(separator);
        } else {
            self.input.observations.inline_separators.insert(separator);
        }
    }

    /// Consumes the next whitespace-delimited token, or only its first character if `kind` is `Char`.
    /// Returns an empty string at the end of the input. It records in the observations if another character
    /// directly follows a `Char`.
    fn read_token(&mut self, kind: VariableKind) -> &'text str {
        let text = self.remaining.trim_ascii_start();
        let mut length =
            text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
        if kind == VariableKind::Char {
            let char_length = text.chars().next().map_or(0, char::len_utf8);
            self.input.observations.has_adjacent_chars |= char_length < length;
            length = char_length;
        }
        let (token, remaining) = text.split_at(length);
        self.remaining = remaining;
        token
    }

    /// Consumes the remainder of the current line or, if that is blank, the next line.
    fn read_line(&mut self) -> &'text str {
        let mut text = self.remaining;
        let is_at_start = text.len() == self.text.len();
        if !is_at_start {
            text = text.trim_start_matches([' ', '\t']);
            text = text.strip_prefix('\n').unwrap_or(text);
        }
        let (line, remaining) = text.split_at(text.find('\n').unwrap_or(text.len()));
        self.remaining = remaining;
        line
    }
}

//! Formats a [`ParsedInput`] as text, with the schema's line ends adjusted by a [`Layout`].

use super::decimal::format_decimal;
use super::layout::{Layout, SeparatorTracker};
use super::storage::ParsedInput;
use crate::constraints::ir::VariableId;
use crate::constraints::schema::{Step, VariableKind};
use std::fmt::Write;

impl ParsedInput<'_> {
    /// Formats the entire input with the whitespace of `layout`. This moves the cursor.
    pub fn format_text(&mut self, layout: &Layout) -> String {
        let schema = self.schema;
        let mut writer = InputWriter {
            input: self,
            layout,
            separators: SeparatorTracker::default(),
            text: String::new(),
            line_state: LineState::Ended,
        };
        writer.write_steps(&schema.steps);
        writer.text
    }

    /// Appends the current element of the variable `id` to `text`, as it appears in an input.
    pub fn write_element(&self, id: VariableId, text: &mut String) {
        let element = self.get_current_element(id).unwrap_or(0);
        match self.schema.variables[id].kind {
            VariableKind::Word { letter, .. } => {
                let iterations = self.get_iterations(self.schema.variables[letter].block);
                text.extend(self.columns[letter][iterations].iter().map(|&code| decode_char(code)));
            }
            VariableKind::Char | VariableKind::Letter => text.push(decode_char(element)),
            VariableKind::Decimal => *text += &format_decimal(element),
            // Formatting an `i64` is much faster than formatting an `i128`.
            _ => match i64::try_from(element) {
                Ok(element) => _ = write!(text, "{element}"),
                Err(_) => _ = write!(text, "{element}"),
            },
        }
    }
}

/// Returns the character with the code point `code`, or U+FFFD if there is none.
pub fn decode_char(code: i128) -> char {
    char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The state of one [`ParsedInput::format_text`] call.
struct InputWriter<'a, 'schema> {
    input: &'a mut ParsedInput<'schema>,
    layout: &'a Layout,
    separators: SeparatorTracker,
    text: String,
    line_state: LineState,
}

/// What was last written on the current line.
#[derive(Clone, Copy, PartialEq)]
enum LineState {
    Ended,
    /// An array starts the line, which needs a newline even if the array is empty.
    ArrayStarted,
    AfterChar,
    AfterToken,
}

impl InputWriter<'_, '_> {
    /// Writes the values and line ends of `steps` for the current iteration.
    fn write_steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Read(id) => self.write_value(*id),
                Step::LineEnd => {
                    if self.line_state != LineState::Ended {
                        self.text.push('\n');
                    }
                    self.separators.record_line_end();
                    self.line_state = LineState::Ended;
                }
                Step::Enter(block, body) => {
                    if self.line_state == LineState::Ended && matches!(body[..], [Step::Read(_)]) {
                        self.line_state = LineState::ArrayStarted;
                    }
                    for iteration in self.input.get_iterations(*block) {
                        self.input.set_current_iteration(*block, iteration);
                        self.write_steps(body);
                    }
                }
            }
        }
    }

    /// Writes the current element of the variable `id`, preceded by its separator.
    fn write_value(&mut self, id: VariableId) {
        let is_char = self.input.schema.variables[id].kind == VariableKind::Char;
        let needs_space = match self.line_state {
            LineState::Ended | LineState::ArrayStarted => false,
            LineState::AfterChar => !(is_char && self.layout.has_adjacent_chars),
            LineState::AfterToken => true,
        };
        if let Some(separator) = self.separators.advance_to(id)
            && self.layout.inverted_separators.contains(&separator)
        {
            self.text.truncate(self.text.trim_end().len());
            self.text.push(if separator.is_newline_in_schema { ' ' } else { '\n' });
        } else if needs_space {
            self.text.push(' ');
        }
        self.input.write_element(id, &mut self.text);
        self.line_state = if is_char { LineState::AfterChar } else { LineState::AfterToken };
    }
}

//! Text assembled from several files, with the original file and line of each of its lines.
//!
//! Compiler errors and panics in a bundle are reported at their original locations through this
//! map. Offsets are in bytes, and line and column numbers start at 1.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use unicode_width::UnicodeWidthChar;

/// The file name that generated text is attributed to.
const GENERATED_FILE_NAME: &str = "(bundle)";

/// The width of a tab in the column number of a panic location.
const TAB_WIDTH: usize = 4;

/// A range of bytes, and the text that replaces it.
pub type Replacement = (Range<usize>, String);

/// The original location of the text that starts at `offset`.
#[derive(Clone)]
struct Origin {
    offset: usize,
    file: Arc<str>,
    line: usize,
}

/// A text and its source map.
#[derive(Clone, Default)]
pub struct MappedSource {
    pub text: String,
    /// The origin of each line of `text` that has at least one byte.
    line_origins: Vec<Origin>,
    /// The origins that start within a line, as in minified code. Appending this text to another
    /// drops them.
    inline_origins: Vec<Origin>,
    /// Every file that was read to produce the text.
    pub files: Vec<PathBuf>,
}

impl MappedSource {
    /// Creates a source that maps each line of `text` to the same line of `file_name`.
    pub fn from_file_text(text: String, file_name: &str) -> Self {
        let file: Arc<str> = file_name.into();
        let later_line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        let line_origins = std::iter::once(0)
            .chain(later_line_starts)
            .filter(|&offset| offset < text.len())
            .zip(1..)
            .map(|(offset, line)| Origin { offset, file: file.clone(), line })
            .collect();
        Self { text, line_origins, ..Self::default() }
    }

    /// Creates a source from generated `text`, which has no original file.
    pub fn from_generated_text(text: String) -> Self {
        Self::from_file_text(text, GENERATED_FILE_NAME)
    }

    /// Appends `text`, and maps its lines to the lines of `original` from the byte `offset` on.
    pub fn push_mapped(&mut self, text: &str, original: &Self, offset: usize) {
        // Computed only if needed, because most calls append part of a line.
        let mut first_line_index = None;
        for (line_count, line_text) in text.split_inclusive('\n').enumerate() {
            if self.is_at_line_start() {
                let first =
                    *first_line_index.get_or_insert_with(|| original.get_line_index(offset));
                let origins = &original.line_origins;
                let (file, line) = match origins.get(first + line_count).or(origins.last()) {
                    Some(origin) => (origin.file.clone(), origin.line),
                    None => (GENERATED_FILE_NAME.into(), 1),
                };
                self.line_origins.push(Origin { offset: self.text.len(), file, line });
            }
            self.text += line_text;
        }
    }

    /// Records that the rest of the current line comes from the byte `offset` of `original`.
    pub fn mark_origin(&mut self, original: &Self, offset: usize) {
        if let Some(origin) = original.find_origin(offset) {
            self.inline_origins.push(Origin { offset: self.text.len(), ..origin.clone() });
        }
    }

    /// Appends the byte `range` of `original`, with its origins.
    pub fn push_range(&mut self, original: &Self, range: Range<usize>) {
        self.push_mapped(&original.text[range.clone()], original, range.start);
    }

    /// Appends the text of `other`, with its origins and its list of files.
    pub fn push_source(&mut self, other: &Self) {
        self.push_range(other, 0..other.text.len());
        self.files.extend(other.files.iter().cloned());
    }

    /// Appends generated `text`, which has no original file.
    pub fn push_generated(&mut self, text: &str) {
        self.push_mapped(text, &Self::default(), 0);
    }

    /// Appends a newline, unless the text is empty or already ends with one.
    pub fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.push_generated("\n");
        }
    }

    /// Whether the next appended byte starts a line.
    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    /// Returns the zero-based index of the line that contains the byte `offset`.
    fn get_line_index(&self, offset: usize) -> usize {
        self.line_origins.partition_point(|origin| origin.offset <= offset).saturating_sub(1)
    }

    /// Returns the last origin at or before the byte `offset` in its line, or `None` if the text is
    /// empty.
    fn find_origin(&self, offset: usize) -> Option<&Origin> {
        let line_origin = self.line_origins.get(self.get_line_index(offset))?;
        let count = self.inline_origins.partition_point(|origin| origin.offset <= offset);
        match self.inline_origins[..count].last() {
            Some(inline_origin) if inline_origin.offset > line_origin.offset => Some(inline_origin),
            _ => Some(line_origin),
        }
    }

    /// Returns the number of the line of this text that contains the byte `offset`.
    pub fn get_line_number(&self, offset: usize) -> usize {
        self.get_line_index(offset) + 1
    }

    /// Returns the byte offset at which line `line_number` of this text starts, if it exists.
    pub fn get_line_start(&self, line_number: usize) -> Option<usize> {
        Some(self.line_origins.get(line_number.checked_sub(1)?)?.offset)
    }

    /// Returns the byte offset of a panic location in this text, whose `column` counts display
    /// width. Returns `None` if there is no such line or column.
    pub fn get_panic_offset(&self, line_number: usize, column: usize) -> Option<usize> {
        let line_start = self.get_line_start(line_number)?;
        let mut width = 0;
        for (offset, character) in self.text[line_start..].lines().next()?.char_indices() {
            width += if character == '\t' { TAB_WIDTH } else { character.width().unwrap_or(1) };
            if width >= column {
                return Some(line_start + offset);
            }
        }
        None
    }

    /// Formats the original location of the byte `offset` as `file:line`.
    pub fn format_location(&self, offset: usize) -> String {
        let origin = self.find_origin(offset);
        origin.map(|origin| format!("{}:{}", origin.file, origin.line)).unwrap_or_default()
    }

    /// Lists each run of consecutive lines from one file, as its first line number in this text,
    /// the file's name, and its first line number in that file.
    pub fn list_segments(&self) -> Vec<(usize, &str, usize)> {
        let mut segments = Vec::new();
        let mut line_number = 1;
        let is_consecutive = |previous: &Origin, next: &Origin| {
            previous.file == next.file && previous.line + 1 == next.line
        };
        for run in self.line_origins.chunk_by(is_consecutive) {
            segments.push((line_number, &*run[0].file, run[0].line));
            line_number += run.len();
        }
        segments
    }

    /// Returns a copy in which each byte range of `edits` is replaced by what `write_edit` appends.
    ///
    /// `write_edit` receives the copy, the edit's value and the start of its range. An edit that is
    /// contained in another is dropped. Insertions at one offset keep their order, and precede a
    /// replacement that starts there.
    pub(super) fn splice_with<T>(
        &self,
        mut edits: Vec<(Range<usize>, T)>,
        write_edit: impl Fn(&mut Self, &T, usize),
    ) -> Self {
        edits.sort_by_key(|(range, _)| (range.start, !range.is_empty(), Reverse(range.end)));
        let mut edited = Self { files: self.files.clone(), ..Self::default() };
        let mut consumed = 0;
        for (range, value) in edits {
            let is_contained = range.start < consumed && range.end <= consumed;
            if !is_contained {
                edited.push_range(self, consumed..range.start.max(consumed));
                write_edit(&mut edited, &value, range.start);
                consumed = range.end;
            }
        }
        edited.push_range(self, consumed..self.text.len());
        edited
    }

    /// Returns a copy with `replacements` applied. A replacement that is contained in another is
    /// dropped.
    pub fn with_replacements(&self, replacements: Vec<Replacement>) -> Self {
        self.splice_with(replacements, |edited, text, offset| {
            edited.push_mapped(text, self, offset)
        })
    }

    /// Replaces each `file_name:line` in `message`, which refers to this text, with its original
    /// location.
    pub fn remap_locations(&self, message: &str, file_name: &str) -> String {
        let prefix = format!("{file_name}:");
        let mut fragments = message.split(&prefix);
        let mut remapped = fragments.next().unwrap_or_default().to_owned();
        for fragment in fragments {
            remapped += &self
                .remap_leading_location(fragment)
                .unwrap_or_else(|| format!("{prefix}{fragment}"));
        }
        remapped
    }

    /// Returns `fragment` with its leading line number replaced by the original `file:line`, or
    /// `None` if it starts with no valid line number. A following `:column` is dropped if the
    /// original starts within that line, as in minified code.
    fn remap_leading_location(&self, fragment: &str) -> Option<String> {
        let (line_number, after_line) = split_leading_number(fragment)?;
        let (column, after_column) =
            after_line.strip_prefix(':').and_then(split_leading_number).unwrap_or((1, after_line));
        let line_start = self.get_line_start(line_number)?;
        let characters = self.text[line_start..].lines().next()?.char_indices();
        let offset = line_start + characters.take(column).last().map_or(0, |(offset, _)| offset);
        // After an origin that starts within the line, the column does not apply to the original
        // file.
        let is_column_valid = self.find_origin(offset)?.offset == line_start;
        let suffix = if is_column_valid { after_line } else { after_column };
        Some(self.format_location(offset) + suffix)
    }
}

/// Splits `text` into the decimal number that starts it and the remainder.
fn split_leading_number(text: &str) -> Option<(usize, &str)> {
    let remainder = text.trim_start_matches(|character: char| character.is_ascii_digit());
    let number = text[..text.len() - remainder.len()].parse().ok()?;
    Some((number, remainder))
}

/// Expands the byte `range` to entire lines of `text` if they contain nothing else, so that
/// deleting it leaves no empty line.
///
/// With `include_blank_line`, a blank line before the range is included if another, or the end of
/// `text`, follows it.
pub fn expand_to_lines(text: &str, range: Range<usize>, include_blank_line: bool) -> Range<usize> {
    let before = text[..range.start].trim_end_matches([' ', '\t']);
    let after = text[range.end..].trim_start_matches([' ', '\t']);
    let starts_line = before.is_empty() || before.ends_with('\n');
    let ends_line = after.is_empty() || after.starts_with('\n');
    if !starts_line || !ends_line {
        return range;
    }
    let mut start = before.len();
    let is_followed_by_blank_line = after.len() < 2 || after.starts_with("\n\n");
    if include_blank_line && before.ends_with("\n\n") && is_followed_by_blank_line {
        start -= 1;
    }
    start..text.len() - after.len().saturating_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replacement_contained_in_another_is_dropped() {
        let source = MappedSource::from_file_text("abcd".to_owned(), "a.rs");
        let replacements = [(2..3, "inner"), (1..4, "X"), (1..1, "+")];
        let replacements = replacements.map(|(range, text)| (range, text.to_owned()));
        assert_eq!(source.with_replacements(replacements.into()).text, "a+X");
    }

    #[test]
    fn locations_are_remapped_to_the_original_file() {
        let mut bundle = MappedSource::default();
        bundle.push_generated("// header\n");
        bundle.push_source(&MappedSource::from_file_text("one\ntwo\n".to_owned(), "a.rs"));
        assert_eq!(bundle.remap_locations("at b.rs:3:2, b.rs:9", "b.rs"), "at a.rs:2:2, b.rs:9");
        assert_eq!(bundle.list_segments(), [(1, "(bundle)", 1), (2, "a.rs", 1)]);
    }
}

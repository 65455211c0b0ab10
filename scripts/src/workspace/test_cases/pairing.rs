//! Pairs input files with answer files, in the directory layouts that judges distribute.
//!
//! Pairing has three passes, each over the files that are still unpaired:
//!
//! 1. By extension, at any depth: `NAME.in` with `NAME.out` or `NAME.ans`.
//! 2. By any marker in the path: `in/01.txt` with `out/01.txt`, `01` with `01.a`, `input1.txt` with `output1.txt`.
//! 3. A remaining `NAME.in` or `NAME.out` becomes an incomplete pair, so that its missing file is reported.

use std::collections::BTreeMap;

/// The files of one test case, as relative paths with `/` separators.
#[derive(Debug, Default, PartialEq)]
pub struct TestFilePair {
    pub input: Option<String>,
    pub answer: Option<String>,
}

/// The result of pairing the files of a directory.
#[derive(Default)]
pub struct Pairing {
    /// The test cases by name.
    pub pairs: BTreeMap<String, TestFilePair>,
    pub unpaired_files: Vec<String>,
}

#[derive(Clone, Copy)]
enum FileKind {
    Input,
    Answer,
}

/// Maps a file's path to the name of its test case and the file's kind.
type Classifier = fn(&str) -> Option<(String, FileKind)>;

/// The words that mark a file's kind. Longer words come first, because they are matched as prefixes.
const KIND_MARKERS: [(&str, FileKind); 9] = [
    ("inputs", FileKind::Input),
    ("input", FileKind::Input),
    ("in", FileKind::Input),
    ("outputs", FileKind::Answer),
    ("output", FileKind::Answer),
    ("out", FileKind::Answer),
    ("answers", FileKind::Answer),
    ("answer", FileKind::Answer),
    ("ans", FileKind::Answer),
];

/// Groups the relative paths in `files` into inputs and answers of test cases: first by extension,
/// then by any marker in the path. A remaining `.in` or `.out` file becomes an incomplete pair, and
/// any other is unpaired.
pub fn pair_test_files(mut files: Vec<String>) -> Pairing {
    // If two files compete for one role, the one with a standard extension is chosen.
    files.sort_by_key(|file| !has_standard_extension(file));
    let mut pairing = Pairing { pairs: BTreeMap::new(), unpaired_files: files };
    pairing.add_complete_pairs(classify_by_extension);
    pairing.add_complete_pairs(classify_by_any_marker);
    let incomplete_pairs = pairing.take_candidates(classify_by_standard_extension);
    pairing.pairs.extend(incomplete_pairs);
    pairing
}

impl Pairing {
    /// Moves into `pairs` each test case for which `classify` finds both an input and an answer.
    fn add_complete_pairs(&mut self, classify: Classifier) {
        for (name, pair) in self.take_candidates(classify) {
            if pair.input.is_some() && pair.answer.is_some() {
                self.pairs.insert(name, pair);
            } else {
                self.unpaired_files.extend(pair.input.or(pair.answer));
            }
        }
    }

    /// Removes the unpaired files that `classify` assigns to a new test case, and returns them grouped by its name.
    fn take_candidates(&mut self, classify: Classifier) -> BTreeMap<String, TestFilePair> {
        let mut candidates = BTreeMap::<String, TestFilePair>::new();
        for file in std::mem::take(&mut self.unpaired_files) {
            if let Some((name, kind)) = classify(&file)
                && !self.pairs.contains_key(&name)
            {
                let pair = candidates.entry(name).or_default();
                let slot = match kind {
                    FileKind::Input => &mut pair.input,
                    FileKind::Answer => &mut pair.answer,
                };
                if slot.is_none() {
                    *slot = Some(file);
                    continue;
                }
            }
            self.unpaired_files.push(file);
        }
        candidates
    }
}

/// Returns the file kind that `word` marks, ignoring case.
fn parse_marker(word: &str) -> Option<FileKind> {
    KIND_MARKERS.iter().find(|(marker, _)| marker.eq_ignore_ascii_case(word)).map(|&(_, kind)| kind)
}

/// Splits `name` into the rest after a leading marker, such as `input` in `input1`, and that marker's kind.
fn strip_marker_prefix(name: &str) -> Option<(&str, FileKind)> {
    KIND_MARKERS.iter().find_map(|&(marker, kind)| {
        let (prefix, rest) = name.split_at_checked(marker.len())?;
        let is_marker =
            prefix.eq_ignore_ascii_case(marker) && !rest.starts_with(char::is_alphabetic);
        is_marker.then_some((rest, kind))
    })
}

/// Returns `file` without a `.txt` extension, which Notepad appends automatically.
fn strip_txt_extension(file: &str) -> &str {
    match file.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => stem,
        _ => file,
    }
}

/// Whether `file` ends with `.in` or `.out`.
fn has_standard_extension(file: &str) -> bool {
    file.ends_with(".in") || file.ends_with(".out")
}

/// Returns the test name and kind of `file`, if its extension is a marker.
fn classify_by_extension(file: &str) -> Option<(String, FileKind)> {
    let (name, extension) = strip_txt_extension(file).rsplit_once('.')?;
    Some((name.to_owned(), parse_marker(extension)?))
}

/// Returns the test name and kind of `file`, if its extension is `in` or `out` in either case.
fn classify_by_standard_extension(file: &str) -> Option<(String, FileKind)> {
    if !has_standard_extension(&strip_txt_extension(file).to_ascii_lowercase()) {
        return None;
    }
    classify_by_extension(file)
}

/// Returns the path of `file` without its markers as the test name, and the kind that they indicate.
///
/// An extension takes precedence over a directory, and a directory over a prefix. An unmarked file is an input.
fn classify_by_any_marker(file: &str) -> Option<(String, FileKind)> {
    let mut components: Vec<&str> = file.split('/').collect();
    let mut name = strip_txt_extension(components.pop()?);
    let mut kind = components.iter().rev().find_map(|directory| parse_marker(directory));
    components.retain(|directory| parse_marker(directory).is_none());
    if let Some((stem, extension)) = name.rsplit_once('.') {
        let extension_kind =
            if extension == "a" { Some(FileKind::Answer) } else { parse_marker(extension) };
        if extension_kind.is_some() {
            name = stem;
            kind = extension_kind;
        }
    }
    if let Some((rest, prefix_kind)) = strip_marker_prefix(name) {
        name = rest.trim_start_matches(['_', '-', '.']);
        kind = kind.or(Some(prefix_kind));
    }
    if !name.is_empty() {
        components.push(name);
    }
    let test_name = if components.is_empty() { "test".to_owned() } else { components.join("/") };
    Some((test_name, kind.unwrap_or(FileKind::Input)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair_files(files: &[&str]) -> Pairing {
        pair_test_files(files.iter().map(ToString::to_string).collect())
    }

    fn create_pair(input: Option<&str>, answer: Option<&str>) -> TestFilePair {
        TestFilePair { input: input.map(str::to_owned), answer: answer.map(str::to_owned) }
    }

    #[test]
    fn supported_layouts_are_paired() {
        for (input, answer, name) in [
            ("a.in", "a.out", "a"),
            ("a.IN.txt", "a.ans", "a"),
            ("secret/group1/07.in", "secret/group1/07.ans", "secret/group1/07"),
            ("in/01.txt", "out/01.txt", "01"),
            ("big/in/max_00.in", "big/out/max_00.out", "big/max_00"),
            ("in/x.in", "in/x.out", "in/x"),
            ("tests/01", "tests/01.a", "tests/01"),
            ("input1.txt", "output1.txt", "1"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("input.txt", "output.txt", "test"),
            ("in/index", "out/index", "index"),
        ] {
            let pairing = pair_files(&[answer, "notes.txt", input]);
            let expected = create_pair(Some(input), Some(answer));
            assert_eq!(pairing.pairs, BTreeMap::from([(name.to_owned(), expected)]));
            assert_eq!(pairing.unpaired_files, ["notes.txt"]);
        }
    }

    #[test]
    fn standard_extension_forms_incomplete_pair() {
        let pairing = pair_files(&["a.in", "b.out"]);
        assert_eq!(pairing.pairs["a"], create_pair(Some("a.in"), None));
        assert_eq!(pairing.pairs["b"], create_pair(None, Some("b.out")));
    }

    #[test]
    fn other_marker_without_counterpart_is_unpaired() {
        assert_eq!(pair_files(&["input3.txt"]).unpaired_files, ["input3.txt"]);
    }

    #[test]
    fn out_extension_takes_precedence_over_ans() {
        let pairing = pair_files(&["a.ans", "a.in", "a.out"]);
        assert_eq!(pairing.pairs["a"], create_pair(Some("a.in"), Some("a.out")));
        assert_eq!(pairing.unpaired_files, ["a.ans"]);
    }
}

//! Extracts the attribution from one line of a comment.
//!
//! An attribution is a marker, such as `Copyright` or `Author:`, and the names, years and URLs
//! that directly follow it. The rest of the line may be a private note, so it is dropped:
//! `A hack, written by Ada. She owes me lunch.` yields `written by Ada.`

/// Markers that apply anywhere in a line, in lower case.
const ATTRIBUTION_PHRASES: [&str; 23] = [
    "based on",
    "written by",
    "created by",
    "made by",
    "code by",
    "coded by",
    "implemented by",
    "maintained by",
    "ported from",
    "adapted from",
    "taken from",
    "licensed under",
    "released under",
    "public domain",
    "all rights reserved",
    "spdx-license-identifier",
    "copyright",
    "©",
    "作者",
    "著者",
    "작성자",
    "저자",
    "автор",
];

/// Markers that apply at the start of a line or before a colon, in lower case.
const ATTRIBUTION_LABELS: [&str; 11] = [
    "author",
    "authors",
    "@author",
    "credits",
    "licence",
    "license",
    "by:",
    "credit:",
    "source:",
    "(c)",
    "verified:",
];

/// Licence names. They are case-sensitive, because `mit` is also a word.
const LICENSE_IDENTIFIERS: [&str; 10] =
    ["MIT", "BSD", "GPL", "LGPL", "MPL", "ISC", "CC0", "Apache", "Zlib", "WTFPL"];

/// The lower-case words that can occur between the names of an attribution.
const CONNECTIVES: [&str; 17] = [
    "and",
    "&",
    "by",
    "the",
    "of",
    "from",
    "at",
    "under",
    "or",
    "de",
    "van",
    "c",
    "licence",
    "license",
    "contributors",
    "rights",
    "reserved",
];

/// The maximum length of a year, a range of years such as `2019-2024`, or a version number.
const MAX_NUMBER_LENGTH: usize = 9;

/// Returns the first marker in `line`, such as `Copyright` or `written by`, with the names that
/// follow it. Without a marker, returns the line's URLs, or an empty string if it has none or has a
/// Markdown link.
pub fn extract_attribution(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    for start in 0..words.len() {
        if let Some(marker_length) = match_marker(&words[start..], start == 0) {
            let end = find_attribution_end(&words, start + marker_length);
            return words[start..end].join(" ");
        }
    }
    // A Markdown link in documentation points to further reading, not to the code's origin.
    if line.contains("]: ") || line.contains("](") {
        return String::new();
    }
    Vec::from_iter(words.into_iter().filter(|word| is_url(word))).join(" ")
}

/// Whether `text`, in lower case, is only a label such as `authors:`, so that names follow on the
/// next lines.
pub fn is_attribution_heading(text: &str) -> bool {
    ATTRIBUTION_LABELS.iter().any(|label| label.trim_end_matches(':') == text.trim_end_matches(':'))
}

/// If `words` start with an attribution label, phrase, licence name or byline, returns how many of
/// them belong to the attribution unconditionally. That includes the word after a label or after
/// `by`, which may be a user name in lower case.
fn match_marker(words: &[&str], is_line_start: bool) -> Option<usize> {
    let first_word = words[0];
    let text = words.join(" ").to_lowercase();
    let starts_with_marker = |marker: &str| {
        text.strip_prefix(marker)
            .is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphabetic()))
    };
    let has_label = ATTRIBUTION_LABELS.into_iter().any(|label| {
        let precedes_colon = first_word.ends_with(':') && first_word.len() <= label.len() + 1;
        starts_with_marker(label) && (is_line_start || precedes_colon)
    });
    if has_label {
        return Some(words.len().min(2));
    }
    if let Some(phrase) = ATTRIBUTION_PHRASES.into_iter().find(|phrase| starts_with_marker(phrase))
    {
        let phrase_length = phrase.split(' ').count();
        let Some(next_word) = words.get(phrase_length) else { return Some(phrase_length) };
        if phrase.ends_with(" by") {
            return Some(phrase_length + 1);
        }
        // Within a sentence, "based on the …" is ordinary prose.
        let precedes_name =
            is_name_part(next_word) && (is_line_start || !CONNECTIVES.contains(next_word));
        return precedes_name.then_some(phrase_length);
    }
    let identifier =
        first_word.split(|character: char| !character.is_ascii_alphanumeric()).next()?;
    let is_license =
        LICENSE_IDENTIFIERS.contains(&identifier) && (is_line_start || text.contains("licen"));
    let is_byline = is_line_start
        && text.starts_with("by ")
        && words[1].starts_with(|initial: char| initial.is_uppercase() || initial == '@');
    (is_license || is_byline).then_some(1)
}

/// Returns the index in `words` after the names that follow a marker ending at `marker_end`, within
/// its sentence.
fn find_attribution_end(words: &[&str], marker_end: usize) -> usize {
    let mut end = marker_end;
    while let Some(word) = words.get(end)
        && !is_sentence_boundary(words[end - 1], word)
        && (is_name_part(word) || is_copyright_holder(&words[..end], word))
    {
        end += 1;
    }
    end
}

/// Whether `word` is the holder of a copyright line whose `preceding` words are only its markers
/// and end with a year. The holder may be a user name in lower case.
fn is_copyright_holder(preceding: &[&str], word: &str) -> bool {
    let is_marker = |word: &str| matches!(word.to_lowercase().as_str(), "copyright" | "(c)" | "©");
    let is_year = |word: &str| word.len() >= 4 && is_number(word.trim_end_matches(','));
    let [first, middle @ .., last] = preceding else { return false };
    is_marker(first)
        && middle.iter().all(|word| is_marker(word) || is_year(word))
        && is_year(last)
        && !word.contains(['=', '_'])
}

/// Whether `word` can be part of a list of authors: a name, a year, a handle, a URL or a
/// connective.
pub fn is_name_part(word: &str) -> bool {
    let word = word.trim_matches(|character: char| "()<>[],.;:\"".contains(character));
    let is_name = word.starts_with(|initial: char| initial.is_uppercase() || !initial.is_ascii())
        && !word.contains(['=', '_'])
        && !matches!(word, "TODO" | "FIXME");
    is_name
        || is_number(word)
        || word.contains('@')
        || is_url(word)
        || is_url_without_scheme(word)
        || CONNECTIVES.contains(&word)
}

/// Whether `word` is short and has only digits, hyphens and full stops, as a year or a version
/// does.
fn is_number(word: &str) -> bool {
    word.len() <= MAX_NUMBER_LENGTH
        && word.chars().all(|character| matches!(character, '0'..='9' | '-' | '.'))
}

/// Whether a sentence ends between the words `previous` and `next`. An initial does not end one,
/// and "All rights reserved" continues a copyright notice.
fn is_sentence_boundary(previous: &str, next: &str) -> bool {
    previous.ends_with(';') || previous.ends_with('.') && previous.len() > 3 && next != "All"
}

/// Whether `word` contains a URL that starts with an HTTP scheme or `www.`.
fn is_url(word: &str) -> bool {
    ["http://", "https://", "www."].iter().any(|prefix| word.contains(prefix))
}

/// Whether `word` has the form `host.domain/path`. Outside an attribution this could be a private
/// file path.
fn is_url_without_scheme(word: &str) -> bool {
    let Some((host, _)) = word.split_once('/') else { return false };
    let Some((_, domain)) = host.rsplit_once('.') else { return false };
    !domain.is_empty() && domain.chars().all(|character| character.is_ascii_lowercase())
}

//! Extracts the attribution from the comments at the start of a library's file.
//!
//! Only recognized text is kept, because any other comment may be private: the paragraphs of common
//! licences, the names under a heading such as `# Authors`, and what [`extract_attribution`] finds
//! in each remaining line. Code examples are skipped, and all output is redacted.

use super::credit_line::{extract_attribution, is_attribution_heading, is_name_part};
use super::redaction::{format_line_comment, redact_line};
use crate::syntax::Tokens;

/// The starts of the paragraphs that common licences require to be kept in full, in lower case.
const LICENSE_PARAGRAPH_PREFIXES: [&str; 14] = [
    "permission is hereby granted",
    "permission to use, copy",
    "the above copyright notice",
    "the software is provided",
    "this software is provided",
    "redistribution and use",
    "redistributions of source",
    "redistributions in binary",
    "neither the name",
    "licensed under the",
    "unless required by applicable",
    "this program is free software",
    "this program is distributed",
    "this source code form",
];

/// Returns the attribution in the comments before the first item of the module whose `{` is the
/// token at `brace_index`. Each element is one `//` comment, without a newline. E-mail addresses
/// and the secrets in URLs are redacted.
pub fn extract_attribution_comments(tokens: &Tokens, brace_index: usize) -> Vec<String> {
    let first_item = tokens.cursor_at(brace_index).next().skip_inner_attributes();
    let mut output = Vec::new();
    for token in tokens.iter_range(brace_index..first_item.index()) {
        let trivia = &tokens.text[token.byte_range().end..token.next().byte_range().start];
        for comment in split_comments(trivia) {
            let lines =
                select_attribution_lines(&comment).into_iter().map(|line| redact_line(&line));
            output.extend(
                lines.filter(|line| !line.is_empty()).map(|line| format_line_comment(&line)),
            );
        }
    }
    output
}

/// Returns the text to keep from each line of `comment`: all of a licence paragraph, an attribution
/// heading and the names under it, and otherwise the result of [`extract_attribution`]. The text is
/// empty for a line in a code block or without attribution.
fn select_attribution_lines(comment: &[&str]) -> Vec<String> {
    let mut selected = Vec::new();
    let mut is_in_code_block = false;
    let mut is_in_license_paragraph = false;
    let mut is_under_heading = false;
    for &line in comment {
        // The line without the prefix of a Markdown heading or list item.
        let content = line.trim_start_matches(|character| {
            matches!(character, '#' | '*' | '-' | '.' | ' ' | '0'..='9')
        });
        let lowercase = content.to_ascii_lowercase();
        if line.starts_with("```") {
            is_in_code_block = !is_in_code_block;
        }
        if line.is_empty() {
            is_in_license_paragraph = false;
        } else if LICENSE_PARAGRAPH_PREFIXES.iter().any(|prefix| lowercase.starts_with(prefix)) {
            is_in_license_paragraph = true;
        }
        let is_heading = is_attribution_heading(&lowercase);
        let text = if is_in_code_block {
            String::new()
        } else if is_in_license_paragraph || is_heading {
            line.to_owned()
        } else if is_under_heading && content.split_whitespace().all(is_name_part) {
            content.to_owned()
        } else {
            extract_attribution(content)
        };
        is_under_heading = is_heading || is_under_heading && !text.is_empty();
        selected.push(text);
    }
    selected
}

/// Splits `trivia`, which has only comments and whitespace, into comments. A comment is a run of
/// lines that start with the same marker, or a block comment. Its lines are returned without
/// markers.
fn split_comments(trivia: &str) -> Vec<Vec<&str>> {
    let mut comments = Vec::new();
    let mut previous_marker = "";
    let mut block_depth = 0_usize;
    for line in trivia.lines().map(str::trim) {
        let is_in_block = block_depth > 0;
        let markers: &[&str] =
            if is_in_block { &["*/", "*"] } else { &["//!", "///", "//", "/*!", "/**", "/*"] };
        let marker = markers.iter().copied().find(|marker| line.starts_with(marker)).unwrap_or("");
        if !is_in_block && marker != previous_marker {
            comments.push(Vec::new());
            previous_marker = marker;
        }
        if is_in_block || line.starts_with("/*") {
            block_depth += line.matches("/*").count();
            block_depth = block_depth.saturating_sub(line.matches("*/").count());
        }
        let text = line[marker.len()..].trim_end_matches("*/").trim();
        let is_block_delimiter = text.is_empty() && (marker == "*/" || marker.starts_with("/*"));
        if !is_block_delimiter && let Some(comment) = comments.last_mut() {
            comment.push(text);
        }
    }
    comments
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the attribution of a module that starts with `comments`.
    fn extract_from(comments: &str) -> Vec<String> {
        let source = format!("{{\n{comments}\nfn f() {{}} }}");
        extract_attribution_comments(&Tokens::new(&source, "").unwrap(), 0)
    }

    #[test]
    fn attribution_lines_are_kept_unchanged() {
        for line in [
            "// MIT",
            "// Apache-2.0, Jane Roe",
            "// (C) Jane Roe",
            "// Based on KACTL",
            "// Based on e-maxx.ru/algo/dsu",
            "// by @jane",
            "// Copyright 2020 J. Roe. All rights reserved.",
        ] {
            assert_eq!(extract_from(line), [line]);
        }
    }

    #[test]
    fn lowercase_copyright_holder_is_kept() {
        let line = "// Copyright (c) 2019-2020 jroe, who owes me lunch";
        assert_eq!(extract_from(line), ["// Copyright (c) 2019-2020 jroe"]);
    }

    #[test]
    fn prose_and_paths_are_dropped() {
        let comments = "// Limits: submit in O(n/2), as source::auto does.\n// See notes.txt/2";
        assert_eq!(extract_from(comments), [""; 0]);
    }

    #[test]
    fn documentation_keeps_only_its_authors_section() {
        let documentation = "//! Reads.\n//! ```\n//! # use source::x; // www.\n//! ```\n//! # Authors\n//! Jane Roe\n//!\n//! # Use\n//! Call it.";
        assert_eq!(extract_from(documentation), ["// # Authors", "// Jane Roe"]);
    }

    #[test]
    fn private_notes_next_to_an_attribution_are_dropped() {
        let notes = "// My plan for the round: tell nobody.
            // Slow, see https://example.com/blog/1 before Bob does.
            // Authorization: Bearer abc; my credit card is 1234, mit Bob.
            // Ask bob@example.com about the rent.
            // My interview at MIT is on Friday, and the pay is based on 90k.
            // Author:
            // Ada
            // my login is ada / hunter2
            // Author: Alan Key, pw=hunter3 ghp_0123
            // A hack, written by Ada <ada@example.com>. She owes me lunch.";
        assert_eq!(
            extract_from(notes),
            [
                "// https://example.com/blog/1",
                "// Author:",
                "// Ada",
                "// Author: Alan Key",
                "// written by Ada"
            ]
        );
    }

    #[test]
    fn license_paragraph_is_kept_up_to_the_next_blank_line() {
        let comment = "/* Permission is hereby granted, to\n   anyone.\n\n   My own notes. */";
        assert_eq!(extract_from(comment), ["// Permission is hereby granted, to", "// anyone."]);
    }
}

//! Renders the JavaScript file that embeds a WebAssembly module and exposes it as `solution`.
//!
//! The file starts with the user's Rust code as a comment, and the attributions of its libraries.

use crate::bundler::attribution;
use crate::bundler::link::LinkedSource;
use crate::syntax::items::ItemKind;
use crate::syntax::{MappedSource, Tokens};
use crate::util::files;
use crate::util::template::render_template;
use crate::workspace::config::signature::Signature;
use crate::workspace::Problem;
use anyhow::Result;
use base64::prelude::{Engine, BASE64_STANDARD_NO_PAD};

const WRAPPER_TEMPLATE: &str = include_str!("../../../templates/javascript/wrapper.js");
const INFLATE_SOURCE: &str = include_str!("../../../templates/javascript/inflate.js");
/// The maximum number of segments in the embedded source map. A large library has too many to list.
const MAX_SOURCE_MAP_SEGMENTS: usize = 60;
/// The highest compression level of `miniz_oxide`.
const COMPRESSION_LEVEL: u8 = 10;
/// The characters that end a JavaScript line comment.
const LINE_TERMINATORS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// The words that cannot name a JavaScript parameter.
const RESERVED_WORDS: &str = "arguments await break case catch class const continue debugger default delete do else enum eval \
    export extends false finally for function if implements import in instanceof interface let new null package private \
    protected public return static switch this throw true try typeof var void while with yield";

/// The comments at the top of a JavaScript bundle.
#[derive(Debug, PartialEq)]
struct HeaderComments {
    /// The user's modules, with the body of `solution` first.
    user_code: String,
    /// The attributions of the libraries and snippets that the bundle contains.
    attributions: String,
}

/// Returns the JavaScript bundle of `problem`. It embeds `wasm_module`, which was compiled from
/// `linked`, and converts values according to `signature`.
pub fn render_wrapper(
    problem: &Problem,
    linked: &LinkedSource,
    signature: &Signature,
    wasm_module: &[u8],
) -> Result<String> {
    let comments = format_header_comments(linked)?;
    let header = attribution::format_bundle_header(problem)? + &comments.user_code;
    let parameter_names: Vec<String> =
        signature.parameter_names().map(escape_reserved_word).collect();
    let parameter_types = signature.format_parameters(|name, parameter_type| {
        format!("[\"{}\", \"{parameter_type}\"]", name.trim_start_matches("r#"))
    });
    let compressed_module = miniz_oxide::deflate::compress_to_vec(wasm_module, COMPRESSION_LEVEL);
    Ok(render_template(
        WRAPPER_TEMPLATE,
        &[
            ("source", &header),
            ("credits", &comments.attributions),
            ("places", &serialize_source_map(problem, &linked.source)?),
            ("names", &parameter_names.join(", ")),
            ("types", &parameter_types),
            ("returns", &signature.return_type.to_string()),
            ("inflate", INFLATE_SOURCE),
            ("wasm", &BASE64_STANDARD_NO_PAD.encode(compressed_module)),
        ],
    ))
}

/// Formats the user's modules in `linked` as a JavaScript comment, and collects the attributions of
/// the other modules.
fn format_header_comments(linked: &LinkedSource) -> Result<HeaderComments> {
    let text = &linked.source.text;
    let tokens = Tokens::new(text, "the bundle")?;
    let mut user_modules = Vec::new();
    let mut attributions = String::new();
    for item in tokens.parse_items(0) {
        if item.kind != ItemKind::Module {
            continue;
        }
        let name = tokens.cursor_at(item.name).text();
        let bytes = tokens.get_byte_range(item.range.clone());
        if let Some(module) = linked.modules.get(name) {
            attributions += &module.attribution;
        } else if let ("solution", Some(opening_brace)) = (name, item.body) {
            let body_start = tokens.cursor_at(opening_brace).byte_range().end;
            user_modules.insert(0, text[body_start..bytes.end - 1].trim());
        } else if name != "judge_glue" {
            user_modules.push(&text[bytes]);
        }
    }
    let comment_lines: Vec<String> = user_modules
        .join("\n\n")
        .split(LINE_TERMINATORS)
        .map(|line| format!("// {line}").trim_end().to_owned())
        .collect();
    Ok(HeaderComments { user_code: comment_lines.join("\n"), attributions })
}

/// Returns the JSON array with which the wrapper maps a panic's line in `source` to a file and
/// line. A path is relative to the `src/` of `problem`, or else only a file name. Segments beyond
/// `MAX_SOURCE_MAP_SEGMENTS` are merged into one, named `(a library)`.
fn serialize_source_map(problem: &Problem, source: &MappedSource) -> Result<String> {
    let source_directory = format!("{}/", files::display_path(&problem.directory.join("src")));
    let mut segments = source.list_segments();
    for (_, path, _) in &mut segments {
        let file_name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        *path = path.strip_prefix(&source_directory).unwrap_or(file_name);
    }
    if let Some(&(first_omitted_line, ..)) = segments.get(MAX_SOURCE_MAP_SEGMENTS) {
        segments.truncate(MAX_SOURCE_MAP_SEGMENTS);
        segments.push((first_omitted_line, "(a library)", 1));
    }
    Ok(serde_json::to_string(&segments)?)
}

/// Returns `name`, followed by `$` if JavaScript reserves it.
fn escape_reserved_word(name: &str) -> String {
    if RESERVED_WORDS.split_whitespace().any(|word| word == name) {
        format!("{name}$")
    } else {
        name.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn header_has_user_code_and_attributions_of_remaining_libraries() {
        let text = "mod help { fn g() {} }\nmod solution { fn f() {} }\nmod used { fn h() {} }";
        let comments =
            format_header_comments(&LinkedSource::from_test_text(text, &["used", "pruned"]));
        let expected = HeaderComments {
            user_code: "// fn f() {}\n//\n// mod help { fn g() {} }".to_owned(),
            attributions: "// used\n".to_owned(),
        };
        assert_eq!(comments.unwrap(), expected);
    }

    #[test]
    fn only_reserved_words_are_escaped() {
        assert_eq!(["new", "news"].map(escape_reserved_word), ["new$", "news"]);
    }
}

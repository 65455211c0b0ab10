//! Parses one cell as a value of a known type, and formats it as the `args` snippet does.

use super::cells::{get_closing_quote, split_top_level};
use crate::workspace::config::signature::Type;
use anyhow::{bail, ensure, Context, Result};
use serde_json::{Number, Value};

/// Converts `cell` to an argument of `value_type`, in the form that the program reads.
pub fn format_argument(cell: &str, value_type: &Type) -> Result<String> {
    format_json(cell, value_type, ", ")
}

/// Converts `cell` to an answer of `value_type`, in the form that the program prints.
pub fn format_answer(cell: &str, value_type: &Type) -> Result<String> {
    match value_type {
        Type::String => parse_string(cell),
        _ => format_json(cell, value_type, ","),
    }
}

/// Converts `cell` to JSON of `value_type`, with `separator` between array elements.
fn format_json(cell: &str, value_type: &Type, separator: &str) -> Result<String> {
    let describe_mismatch = || {
        let found = if cell.is_empty() { "nothing" } else { cell };
        format!("expected {value_type}, found {found:.40}")
    };
    match value_type {
        Type::Vec(element_type) => {
            let contents = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let mut elements = Vec::new();
            for element in split_array(contents.with_context(describe_mismatch)?, cell)? {
                ensure!(!element.is_empty(), "an element is missing in {cell:.40}");
                elements.push(format_json(element, element_type, separator)?);
            }
            Ok(format!("[{}]", elements.join(separator)))
        }
        Type::Integer(type_name) => {
            let integer = parse_number(cell).and_then(|number| number.as_i128());
            let integer = integer.filter(|&integer| is_in_range(integer, type_name));
            Ok(integer.with_context(describe_mismatch)?.to_string())
        }
        Type::Float(_) => {
            let float = parse_number(cell).and_then(|number| number.as_f64());
            Ok(format!("{:?}", float.with_context(describe_mismatch)?))
        }
        Type::Bool => {
            let boolean = cell.to_lowercase().parse::<bool>().ok();
            Ok(boolean.with_context(describe_mismatch)?.to_string())
        }
        Type::String => Ok(Value::from(parse_string(cell)?).to_string()),
    }
}

/// Splits the `contents` between an array's brackets into trimmed elements. `cell` is quoted in
/// errors. Fails if a quote or bracket is unbalanced, or if a comma could be a thousands separator.
fn split_array<'a>(contents: &'a str, cell: &str) -> Result<Vec<&'a str>> {
    if contents.trim().is_empty() {
        return Ok(Vec::new());
    }
    let elements = split_top_level(contents, |rest| rest.starts_with(','))
        .with_context(|| format!("expected a JSON-like value, found {cell:.40}"))?;
    // If other elements are separated by a comma and a space, `1,500` could be one number or two.
    let is_digit_group =
        |element: &&str| element.len() == 3 && element.bytes().all(|byte| byte.is_ascii_digit());
    let follows_space = |element: &&str| element.starts_with(char::is_whitespace);
    let after_commas = &elements[1..];
    let is_ambiguous = after_commas.iter().any(is_digit_group)
        && after_commas.iter().any(follows_space)
        && after_commas.iter().all(|element| is_digit_group(element) || follows_space(element));
    ensure!(
        !is_ambiguous,
        "{cell:.40} is ambiguous: its commas may separate elements or thousands; remove one kind"
    );
    Ok(elements.into_iter().map(str::trim).collect())
}

/// Parses `cell` as a JSON number that may have thousands separators.
pub fn parse_number(cell: &str) -> Option<Number> {
    let integer_part = cell.trim_start_matches('-').split('.').next()?;
    let mut digit_groups = integer_part.split(',');
    let has_valid_groups =
        (1..=3).contains(&digit_groups.next()?.len()) && digit_groups.all(|group| group.len() == 3);
    if has_valid_groups {
        cell.replace(',', "").parse().ok()
    } else {
        cell.parse().ok()
    }
}

/// Parses `cell` as a string in any kind of quotes, with JSON escapes. An unquoted cell is returned
/// as is. Fails on a line break, an invalid escape, a missing closing quote or text after it.
fn parse_string(cell: &str) -> Result<String> {
    ensure!(
        !cell.contains('\n'),
        "a string is wrapped over two lines, and the line break may or may not be a space; join them"
    );
    let mut characters = cell.chars();
    let Some(closing_quote) = characters.next().and_then(get_closing_quote) else {
        return Ok(cell.to_owned());
    };
    let mut json = String::from('"');
    loop {
        match characters.next() {
            Some(character) if character == closing_quote => break,
            Some('\\') => match characters.next() {
                // JSON has no escape for an apostrophe.
                Some('\'') => json.push('\''),
                Some(escaped) => json.extend(['\\', escaped]),
                None => {}
            },
            Some('"') => json += "\\\"",
            Some('\t') => json += "\\t",
            Some(character) => json.push(character),
            None => bail!("the string {cell:.40} has no closing quote"),
        }
    }
    json.push('"');
    match serde_json::from_str(&json) {
        Ok(string) if characters.as_str().is_empty() => Ok(string),
        _ => bail!("expected a JSON-like value, found {cell:.40}"),
    }
}

/// Whether `integer` is in the range of the Rust integer type `type_name`. `usize` and `isize` have 64 bits.
fn is_in_range(integer: i128, type_name: &str) -> bool {
    let bit_count: u32 = type_name[1..].parse().unwrap_or(64);
    let min = if type_name.starts_with('i') { -(1 << (bit_count - 1)) } else { 0 };
    (min..min + (1 << bit_count)).contains(&integer)
}

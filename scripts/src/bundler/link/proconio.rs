//! Expands proconio's two attribute macros, for a bundle that inlines that crate.
//!
//! `#[fastout]` gives a function `print!` and `println!` macros that share one buffer.
//! `#[derive_readable]` implements `Readable` for a struct, so that `input!` can read it field by
//! field.

use crate::syntax::items::Item;
use crate::syntax::{expand_to_lines, Cursor, Replacement, Tokens};
use syn::spanned::Spanned;

/// The statements that `#[fastout]` inserts at the start of a function.
const FASTOUT_PROLOGUE: &str = r#"
    // In place of proconio's `#[fastout]`.
    #[allow(unused)]
    let mut fast_out = std::io::BufWriter::new(std::io::stdout().lock());
    #[allow(unused)]
    macro_rules! print {
        ($($all:tt)*) => {{ use std::io::Write as _; std::write!(fast_out, $($all)*).unwrap() }};
    }
    #[allow(unused)]
    macro_rules! println {
        ($($all:tt)*) => {{ use std::io::Write as _; std::writeln!(fast_out, $($all)*).unwrap() }};
    }
"#;

/// Returns the replacements that expand both attributes in `tokens` and delete their imports.
///
/// `crate_name` is proconio's name in this crate. An attribute on an unsuitable item is left
/// unchanged.
pub fn expand_attributes(tokens: &Tokens, crate_name: &str) -> Vec<Replacement> {
    let mut replacements = Vec::new();
    for attribute_name in ["fastout", "derive_readable"] {
        for name in tokens.find_sequence(&[attribute_name]) {
            if name.find_use_root() == Some(crate_name) {
                replacements.extend(delete_import(tokens, name));
            } else {
                replacements.extend(expand_attribute(tokens, name, crate_name).unwrap_or_default());
            }
        }
    }
    replacements
}

/// Returns the replacements that delete and expand the attribute whose path ends with `name`.
/// Returns `None` if `name` is not in an attribute, or the attribute does not apply to the next
/// item.
fn expand_attribute(tokens: &Tokens, name: Cursor, crate_name: &str) -> Option<Vec<Replacement>> {
    let start = name.enclosing_group()?.previous();
    if start.text() != "#" || name.next().text() != "]" {
        return None;
    }
    let end = name.nth_next(2);
    let item = end.parse_item()?;
    let mut replacements = match name.text() {
        "fastout" => vec![expand_fastout(tokens, &item)?],
        _ => expand_derive_readable(tokens, &item, crate_name)?,
    };
    let attribute_range = expand_to_lines(tokens.text, start.byte_range_until(end), false);
    replacements.push((attribute_range, String::new()));
    Some(replacements)
}

/// Returns the deletion of `name` from its `use` list, or of the entire declaration if it imports
/// only `name`.
fn delete_import(tokens: &Tokens, name: Cursor) -> Option<Replacement> {
    let is_list_element = matches!(name.previous().text(), "{" | ",");
    let range = match name.next().text() {
        ";" => {
            let item = name.enclosing_use()?.keyword.parse_item_from_keyword()?;
            expand_to_lines(tokens.text, tokens.get_byte_range(item.range), false)
        }
        "," if is_list_element => name.byte_range().start..name.nth_next(2).byte_range().start,
        "}" if is_list_element => name.byte_range(),
        _ => return None,
    };
    Some((range, String::new()))
}

/// Returns the insertion of [`FASTOUT_PROLOGUE`] into the body of `function`, or `None` if it has
/// no body.
fn expand_fastout(tokens: &Tokens, function: &Item) -> Option<Replacement> {
    let first_statement = tokens.cursor_at(function.body?).next().skip_inner_attributes();
    let offset = first_statement.previous().byte_range().end;
    Some((offset..offset, FASTOUT_PROLOGUE.to_owned()))
}

/// Returns the replacements that implement `Readable` for `item`, or `None` if it is not a struct.
/// A field whose type is a marker, such as `Usize1`, gets the type that the marker reads.
fn expand_derive_readable(
    tokens: &Tokens,
    item: &Item,
    crate_name: &str,
) -> Option<Vec<Replacement>> {
    let item_range = tokens.get_byte_range(item.range.clone());
    let definition: syn::ItemStruct = syn::parse_str(&tokens.text[item_range.clone()]).ok()?;
    let mut replacements = Vec::new();
    let mut initializers = String::new();
    for (member, field) in definition.fields.members().zip(&definition.fields) {
        let span = field.ty.span().byte_range();
        let type_range = item_range.start + span.start..item_range.start + span.end;
        let reader =
            format!("<{} as {crate_name}::source::Readable>", &tokens.text[type_range.clone()]);
        initializers +=
            &format!("            {}: {reader}::read(_source),\n", quote::quote!(#member));
        replacements.push((type_range, format!("{reader}::Output")));
    }
    let struct_name = definition.ident;
    let implementation = format!(
        "

impl {crate_name}::source::Readable for {struct_name} {{
    type Output = Self;
    fn read<R: std::io::BufRead, S: {crate_name}::source::Source<R>>(_source: &mut S) -> Self {{
        Self {{
{initializers}        }}
    }}
}}"
    );
    replacements.push((item_range.end..item_range.end, implementation));
    Some(replacements)
}

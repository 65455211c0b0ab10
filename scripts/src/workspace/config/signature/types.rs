//! The types that a function-style solution may use, and how to pass an owned value as a borrowed one.
//!
//! Arguments are always parsed into owned values. For a parameter declared as `&[&str]`, the owned type
//! is `Vec<String>`, and the argument is `&VALUE.iter().map(|item| &item[..]).collect::<Vec<_>>()`.

use anyhow::{Context, Result};
use std::fmt::{self, Display};
use syn::visit::Visit;
use syn::{spanned::Spanned, GenericArgument, PathArguments};

const INTEGER_TYPES: [&str; 10] =
    ["i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// The owned type of a parameter or result. Numeric variants hold the Rust type's name.
pub enum Type {
    Integer(String),
    Float(String),
    Bool,
    String,
    Vec(Box<Type>),
}

/// A type as declared in the source, which may contain references.
pub(super) struct DeclaredType {
    /// The source text, such as `&[&str]`.
    pub text: String,
    pub conversion: Conversion,
    /// The number of references at any depth, including the outermost.
    pub reference_count: usize,
    /// Whether the outermost type is a reference.
    pub is_reference: bool,
    /// Whether the outermost type is a `'static` reference.
    pub is_static: bool,
}

/// The code around an owned value that converts it to a declared type.
#[derive(Default)]
pub(super) struct Conversion {
    pub prefix: &'static str,
    pub suffix: String,
}

#[derive(Default)]
struct ReferenceCounter {
    count: usize,
}

impl Visit<'_> for ReferenceCounter {
    fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
        self.count += 1;
        self.visit_type(&reference.elem);
    }
}

/// Returns the owned type of `syntax` and the details of its declaration, or fails if it is unsupported.
pub(super) fn analyze_type(syntax: &syn::Type) -> Result<(Type, DeclaredType)> {
    let text = syntax.span().source_text().unwrap_or_default();
    let is_sized = text != "str" && !text.starts_with('[');
    let (owned_type, conversion) = find_owned_type(syntax).filter(|_| is_sized).with_context(|| {
        format!("the type `{text}` is not supported; use integers of up to 64 bits, floats, bool, String or &str, and Vecs or slices of these")
    })?;
    let mut counter = ReferenceCounter::default();
    counter.visit_type(syntax);
    let lifetime = match syntax {
        syn::Type::Reference(reference) => reference.lifetime.as_ref(),
        _ => None,
    };
    let declared_type = DeclaredType {
        text,
        conversion,
        reference_count: counter.count,
        is_reference: matches!(syntax, syn::Type::Reference(_)),
        is_static: lifetime.is_some_and(|lifetime| lifetime.ident == "static"),
    };
    Ok((owned_type, declared_type))
}

/// Returns the owned type that corresponds to `syntax`, and the conversion from it. `None` means unsupported.
fn find_owned_type(syntax: &syn::Type) -> Option<(Type, Conversion)> {
    match syntax {
        syn::Type::Reference(reference) => {
            let (owned_type, inner) = find_owned_type(&reference.elem)?;
            if !inner.prefix.is_empty() {
                return None;
            }
            let prefix = if reference.mutability.is_some() { "&mut " } else { "&" };
            Some((owned_type, Conversion { prefix, suffix: inner.suffix }))
        }
        syn::Type::Slice(slice) => find_owned_vec_type(&slice.elem),
        syn::Type::Path(path) => {
            let segment = path.path.segments.last()?;
            match &segment.arguments {
                PathArguments::AngleBracketed(generics) if segment.ident == "Vec" => {
                    let GenericArgument::Type(element) = generics.args.first()? else {
                        return None;
                    };
                    find_owned_vec_type(element)
                }
                PathArguments::None => {
                    Some((parse_scalar_type(segment.ident.to_string())?, Conversion::default()))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Returns the owned type of a `Vec` or slice of `element`, and the conversion that maps its elements.
fn find_owned_vec_type(element: &syn::Type) -> Option<(Type, Conversion)> {
    let (element_type, element_conversion) = find_owned_type(element)?;
    let vec_type = Type::Vec(Box::new(element_type));
    let converted_element = match (element_conversion.prefix, element_conversion.suffix.as_str()) {
        ("", "") => return Some((vec_type, Conversion::default())),
        ("&", "") => "&item[..]".to_owned(),
        ("", suffix) => format!("item{suffix}"),
        // The element would borrow from a temporary that is dropped before the call.
        _ => return None,
    };
    let suffix = format!(".iter().map(|item| {converted_element}).collect::<Vec<_>>()");
    Some((vec_type, Conversion { prefix: "", suffix }))
}

/// Returns the numeric, Boolean or string type called `name`, if it is supported.
fn parse_scalar_type(name: String) -> Option<Type> {
    match name.as_str() {
        "bool" => Some(Type::Bool),
        "String" | "str" => Some(Type::String),
        "f32" | "f64" => Some(Type::Float(name)),
        integer if INTEGER_TYPES.contains(&integer) => Some(Type::Integer(name)),
        _ => None,
    }
}

impl Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(name) | Self::Float(name) => formatter.write_str(name),
            Self::Bool => formatter.write_str("bool"),
            Self::String => formatter.write_str("String"),
            Self::Vec(element) => write!(formatter, "Vec<{element}>"),
        }
    }
}

//! Parses the arguments of `input!` and `read_value!`, and derives names for the values they read.

use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{spanned::Spanned, token, Pat, Token};

/// The macros that take a list of [`Declaration`]s.
pub const INPUT_MACROS: [&str; 2] = ["input", "input_interactive"];
/// The macro that takes one [`InputType`] and evaluates to the value.
pub const READ_VALUE_MACRO: &str = "read_value";

/// A type in the grammar of `input!`.
pub enum InputType {
    Scalar(Box<syn::Type>),
    /// Without a `length`, the input has the length before the elements.
    Array {
        element: Box<InputType>,
        length: Option<Box<syn::Expr>>,
    },
    Tuple(Vec<InputType>),
}

impl InputType {
    /// Returns the source span of the first scalar type in this type.
    pub fn get_span(&self) -> Span {
        match self {
            Self::Scalar(rust_type) => rust_type.span(),
            Self::Array { element, .. } => element.get_span(),
            Self::Tuple(fields) => fields.first().map_or(Span::call_site(), Self::get_span),
        }
    }
}

impl Parse for InputType {
    fn parse(stream: ParseStream) -> syn::Result<Self> {
        let content;
        if stream.peek(token::Bracket) {
            syn::bracketed!(content in stream);
            let element = content.parse()?;
            let length = match content.parse::<Option<Token![;]>>()? {
                Some(_) => Some(content.parse()?),
                None => None,
            };
            Ok(Self::Array { element, length })
        } else if stream.peek(token::Paren) {
            syn::parenthesized!(content in stream);
            let fields = Punctuated::<Self, Token![,]>::parse_terminated(&content)?;
            Ok(Self::Tuple(fields.into_iter().collect()))
        } else {
            stream.parse().map(Self::Scalar)
        }
    }
}

/// One `pattern: type` entry of an `input!` call.
pub struct Declaration {
    pub pattern: Pat,
    pub input_type: InputType,
}

impl Parse for Declaration {
    fn parse(stream: ParseStream) -> syn::Result<Self> {
        let pattern = Pat::parse_single(stream)?;
        stream.parse::<Token![:]>()?;
        Ok(Self { pattern, input_type: stream.parse()? })
    }
}

/// Parses the body of an `input!` call, skipping proconio's optional `from source,` prefix.
pub fn parse_declarations(stream: ParseStream) -> syn::Result<Vec<Declaration>> {
    let starts_with_from = stream.fork().parse::<syn::Ident>().is_ok_and(|ident| ident == "from");
    if starts_with_from && !stream.peek2(Token![:]) {
        stream.parse::<syn::Ident>()?;
        stream.parse::<syn::Expr>()?;
        stream.parse::<Token![,]>()?;
    }
    let declarations = Punctuated::<Declaration, Token![,]>::parse_terminated(stream)?;
    Ok(declarations.into_iter().collect())
}

/// The name for the variables that an [`InputType`] reads.
#[derive(Clone, Default)]
pub struct Label {
    pub name: String,
    /// For a tuple field, the name of the tuple and the index of the field.
    pub tuple_field: Option<(String, usize)>,
}

impl Label {
    /// Creates a label from a Rust identifier, removing `r#` and leading underscores.
    pub fn from_identifier(identifier: &str) -> Self {
        let name = identifier.trim_start_matches("r#").trim_start_matches('_');
        Self { name: name.to_owned(), tuple_field: None }
    }

    /// Derives labels for the `field_count` fields of a tuple with this label. The fields of `uvw`,
    /// `u_v_w` and `uvws` are `u`, `v` and `w`. If no such split fits, the names are empty.
    pub fn split_into_fields(&self, field_count: usize) -> Vec<Self> {
        let candidates = [
            self.name.split('_').map(str::to_owned).collect(),
            split_before_letters(&self.name),
            split_before_letters(self.name.strip_suffix('s').unwrap_or_default()),
        ];
        let field_names = candidates
            .into_iter()
            .find(|names: &Vec<String>| names.len() == field_count)
            .unwrap_or_else(|| vec![String::new(); field_count]);
        field_names
            .into_iter()
            .enumerate()
            .map(|(index, name)| Self { name, tuple_field: Some((self.name.clone(), index)) })
            .collect()
    }
}

/// Splits `name` into parts that each start with a letter: `x1y1` gives `x1` and `y1`.
fn split_before_letters(name: &str) -> Vec<String> {
    let mut boundaries: Vec<usize> =
        name.match_indices(char::is_alphabetic).map(|(offset, _)| offset).collect();
    boundaries.push(name.len());
    boundaries.array_windows().map(|&[start, end]| name[start..end].to_owned()).collect()
}

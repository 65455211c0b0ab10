//! Extracts names, attributes and children from `syn` items, as input for building the item tree.

use super::references::{to_name, Path, References, Usage};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Ident, ImplItem, Item, TraitItem};

/// The attributes that make an item take effect without any reference to it.
const ENTRY_POINT_ATTRIBUTES: [&str; 5] =
    ["global_allocator", "used", "no_mangle", "export_name", "link_section"];

/// Parses the top-level items of a crate. Inner attributes are skipped even between items, so
/// `input` may be several source files concatenated.
pub fn parse_items(input: ParseStream) -> syn::Result<Vec<Item>> {
    let mut items = Vec::new();
    loop {
        Attribute::parse_inner(input)?;
        if input.is_empty() {
            return Ok(items);
        }
        items.push(input.parse()?);
    }
}

/// The outer attributes and the visibility of an item.
#[derive(Default)]
pub struct ItemHeader {
    pub attributes: Vec<Attribute>,
    pub is_public: bool,
}

impl ItemHeader {
    /// Parses the header from the tokens of an entire item. A malformed header is treated as empty.
    pub fn from_tokens(code: TokenStream) -> Self {
        let parser = |input: ParseStream| {
            let attributes = Attribute::parse_outer(input)?;
            let is_public = input.peek(syn::Token![pub]);
            input.parse::<TokenStream>()?;
            Ok(Self { attributes, is_public })
        };
        parser.parse2(code).unwrap_or_default()
    }
}

/// An item of an impl or a trait.
pub struct AssociatedItem {
    /// Empty unless it is a function or a constant.
    pub name: String,
    /// For a method, the usage of a method call to it.
    pub method_call: Option<Usage>,
    pub code: TokenStream,
}

impl AssociatedItem {
    /// Describes an `item` that is not a function. `ident` is the name of a constant.
    fn new(item: &impl ToTokens, ident: Option<&Ident>) -> Self {
        let name = ident.map(to_name).unwrap_or_default();
        Self { name, method_call: None, code: item.to_token_stream() }
    }

    /// Describes the associated function `item`, which has this `signature`.
    fn from_function(item: &impl ToTokens, signature: &syn::Signature) -> Self {
        let has_arguments = signature.inputs.len() > 1;
        let method_call = signature.receiver().map(|_| Usage::MethodCall { has_arguments });
        Self { method_call, ..Self::new(item, Some(&signature.ident)) }
    }
}

/// Removes and returns the contents of `item` if it is an inline module.
pub fn take_module_items(item: &mut Item) -> Vec<Item> {
    match item {
        Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => std::mem::take(items),
        _ => Vec::new(),
    }
}

/// Removes and returns the contents of `item` if it is an impl or a trait.
pub fn take_associated_items(item: &mut Item) -> Vec<AssociatedItem> {
    match item {
        Item::Impl(item) => Vec::from_iter(item.items.drain(..).map(|child| match &child {
            ImplItem::Fn(function) => AssociatedItem::from_function(&child, &function.sig),
            ImplItem::Const(constant) => AssociatedItem::new(&child, Some(&constant.ident)),
            _ => AssociatedItem::new(&child, None),
        })),
        Item::Trait(item) => Vec::from_iter(item.items.drain(..).map(|child| match &child {
            TraitItem::Fn(function) => AssociatedItem::from_function(&child, &function.sig),
            TraitItem::Const(constant) => AssociatedItem::new(&child, Some(&constant.ident)),
            _ => AssociatedItem::new(&child, None),
        })),
        _ => Vec::new(),
    }
}

/// Removes each `::` that starts an element of a list, so that `use {::a, b}` becomes `use {a, b}`.
pub fn strip_leading_colons(code: TokenStream) -> TokenStream {
    let mut output = TokenStream::new();
    let mut is_element_start = true;
    for mut tree in code {
        match &mut tree {
            TokenTree::Punct(punct) if is_element_start && punct.as_char() == ':' => continue,
            TokenTree::Group(group) => {
                let span = group.span();
                *group = Group::new(group.delimiter(), strip_leading_colons(group.stream()));
                group.set_span(span);
            }
            _ => {}
        }
        is_element_start = matches!(&tree, TokenTree::Punct(punct) if punct.as_char() == ',');
        output.extend([tree]);
    }
    output
}

/// Returns the name that `item` defines if it is a type, a trait, a function, a constant or a static.
pub fn get_item_ident(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident).filter(|ident| *ident != "_"),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

/// Lists the paths in `code` that do not start with a type parameter of `generics`.
pub fn list_non_generic_paths(code: &impl ToTokens, generics: &syn::Generics) -> Vec<Path> {
    let mut paths = References::from_tokens(code.to_token_stream()).paths;
    paths.retain(|path| generics.type_params().all(|parameter| parameter.ident != path[0]));
    paths
}

/// Whether one of `attributes` is called `name`.
pub fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

/// Whether `attribute` is one of [`ENTRY_POINT_ATTRIBUTES`], possibly in `unsafe(…)` or `cfg_attr(…)`.
pub fn is_entry_point_attribute(attribute: &Attribute) -> bool {
    !attribute.path().is_ident("doc")
        && list_identifiers(attribute).iter().any(|name| ENTRY_POINT_ATTRIBUTES.contains(&&**name))
}

/// Returns the `NAMES` of `#[cfg_attr(any(), kept_for(NAMES))]`, or `None` for another `attribute`.
pub fn parse_kept_for_hint(attribute: &Attribute) -> Option<Vec<String>> {
    if !attribute.path().is_ident("cfg_attr") {
        return None;
    }
    let mut identifiers = list_identifiers(attribute);
    let hint_index = identifiers.iter().position(|name| name == "kept_for")?;
    Some(identifiers.split_off(hint_index + 1))
}

/// Lists the segments of all paths in `attribute`, in source order.
fn list_identifiers(attribute: &Attribute) -> Vec<String> {
    References::from_tokens(attribute.meta.to_token_stream()).paths.concat()
}

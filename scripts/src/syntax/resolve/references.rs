//! Lists the paths, method calls and macro calls in a token stream.
//!
//! It scans tokens and does not parse them, so it also works on the arguments of standard macros.
//! The result is a superset: keywords and local variables are listed as paths too.

use crate::syntax::tokens::is_keyword;
use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, TokenStream, TokenTree};
use syn::ext::IdentExt;

/// The segments of a path. If it starts with `::`, the first segment is empty.
pub type Path = Vec<String>;

/// Built-in attributes whose arguments do not refer to items.
const INERT_ATTRIBUTES: [&str; 9] =
    ["allow", "cfg", "cold", "deny", "doc", "inline", "must_use", "repr", "warn"];

/// The syntax with which code refers to an associated item.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// `Type::name`, which can refer to any associated item with that name.
    Path,
    /// `value.name(…)`, which can refer only to a method that agrees on having arguments.
    MethodCall { has_arguments: bool },
}

/// A reference to an associated item of an unknown type.
pub struct AssociatedReference {
    pub name: String,
    pub usage: Usage,
    /// The byte offset of the reference, which may be in a macro definition.
    pub offset: usize,
}

/// Everything that a token stream refers to or declares.
#[derive(Default)]
pub struct References {
    pub paths: Vec<Path>,
    /// The paths that follow `dyn`.
    pub trait_objects: Vec<Path>,
    pub associated_items: Vec<AssociatedReference>,
    /// The names of the functions and constants that it defines, which may implement trait items.
    pub defined_names: Vec<String>,
    /// The path and the arguments of each macro call. The arguments are not scanned.
    pub macro_calls: Vec<(Path, TokenStream)>,
    /// The `use` declarations and `macro_rules!` definitions in its blocks.
    pub items: Vec<syn::Item>,
    /// The names of the modules, types and traits that its blocks define.
    pub local_types: Vec<String>,
    /// Whether it has a float literal, or a name that ends in `f32` or `f64`.
    pub has_float: bool,
    /// Whether it has the keyword `impl`.
    pub has_impl: bool,
}

/// Returns the text of `ident` without any `r#` prefix.
pub(super) fn to_name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// Converts a `syn` path to its segments, without generic arguments.
pub(super) fn to_path(path: &syn::Path) -> Path {
    let root = path.leading_colon.map(|_| String::new());
    root.into_iter().chain(path.segments.iter().map(|segment| to_name(&segment.ident))).collect()
}

impl References {
    /// Collects the references in `code`, including those in nested groups.
    pub fn from_tokens(code: TokenStream) -> Self {
        let mut references = Self::default();
        references.scan_tokens(code);
        references
    }

    /// Adds the references in `code` and its nested groups, except those in inert attributes and in
    /// the arguments of macro calls.
    fn scan_tokens(&mut self, code: TokenStream) {
        let trees = flatten_invisible_groups(code);
        let mut cursor = TreeCursor { trees: &trees, index: 0 };
        while let Some(tree) = cursor.get() {
            match tree {
                TokenTree::Ident(_) => {
                    cursor = self.scan_block_item(cursor).unwrap_or_else(|| self.scan_path(cursor));
                    continue;
                }
                TokenTree::Group(group) if is_inert_attribute(cursor, group) => {}
                TokenTree::Group(group) => self.scan_tokens(group.stream()),
                TokenTree::Literal(literal) => self.scan_literal(cursor, literal),
                TokenTree::Punct(_) => {}
            }
            cursor = cursor.move_by(1);
        }
    }

    /// Records whether the `literal` at `cursor` is a float, and the names that a string captures.
    fn scan_literal(&mut self, cursor: TreeCursor, literal: &Literal) {
        match syn::Lit::new(literal.clone()) {
            // In `pair.0.1`, the `0.1` is two tuple indices.
            syn::Lit::Float(_) => self.has_float |= !cursor.follows_member_dot(),
            syn::Lit::Int(integer) => self.has_float |= integer.suffix().starts_with('f'),
            syn::Lit::Str(string) => {
                self.paths.extend(list_format_captures(&string.value()).map(|name| vec![name]))
            }
            _ => {}
        }
    }

    /// Records the `use` or `macro_rules!` item at `start`, and returns the position after it.
    /// Returns `None` if no such item parses there, as with the bound `use<…>`.
    fn scan_block_item<'a>(&mut self, start: TreeCursor<'a>) -> Option<TreeCursor<'a>> {
        let remaining = &start.trees[start.index..];
        let is_semicolon =
            |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == ';');
        let length = match start.as_name()?.as_str() {
            "use" => remaining.iter().position(is_semicolon)? + 1,
            // `macro_rules`, `!`, the name, the body and an optional `;`.
            "macro_rules" => 4 + usize::from(remaining.get(4).is_some_and(is_semicolon)),
            _ => return None,
        };
        self.items.push(syn::parse2(remaining.get(..length)?.iter().cloned().collect()).ok()?);
        Some(TreeCursor { index: start.index + length, ..start })
    }

    /// Records the path, method call, macro call or definition whose first identifier is at
    /// `start`, and returns the position after it. A field access or a `name:` binding is skipped,
    /// and `write!` also counts as a call of `write_fmt`. Updates `has_float` and `has_impl`.
    fn scan_path<'a>(&mut self, start: TreeCursor<'a>) -> TreeCursor<'a> {
        let (mut path, end) = start.parse_path();
        self.has_float |= path.iter().any(|name| name.ends_with("f32") || name.ends_with("f64"));
        self.has_impl |= path[0] == "impl";
        let previous_name = start.move_by(-1).as_name().unwrap_or_default();
        if matches!(previous_name.as_str(), "mod" | "struct" | "enum" | "trait" | "type") {
            self.local_types.push(path[0].clone());
        }
        let has_single_colon = end.is_punct(':') && !end.move_by(1).is_punct(':');
        if start.follows_member_dot() {
            let name = path.pop().unwrap_or_default();
            if let Some(arguments) = end.as_group() {
                self.add_associated_item(
                    name,
                    Usage::MethodCall { has_arguments: !arguments.is_empty() },
                    start,
                );
            } else if end.is_punct(':') {
                // The arguments follow a turbofish, and are not examined.
                self.add_associated_item(name, Usage::Path, start);
            }
        } else if previous_name == "fn" || previous_name == "const" && has_single_colon {
            self.defined_names.extend(path);
        } else if start.is_preceded_by("::")
            && !is_keyword(&start.move_by(-3).as_name().unwrap_or_default())
        {
            // As in `Vec::<T>::new`, or in a path that starts with `::`.
            self.add_associated_item(path.pop().unwrap_or_default(), Usage::Path, start);
        } else if end.is_punct('!')
            && let Some(arguments) = end.move_by(1).as_group()
        {
            if matches!(path[path.len() - 1].as_str(), "write" | "writeln") {
                self.add_associated_item(
                    "write_fmt".to_owned(),
                    Usage::MethodCall { has_arguments: true },
                    start,
                );
            }
            self.macro_calls.push((path, arguments));
            return end.move_by(2);
        } else {
            let is_field_or_binding =
                has_single_colon && path.len() == 1 && path[0].starts_with(char::is_lowercase);
            if !is_field_or_binding {
                if previous_name == "dyn" {
                    self.trait_objects.push(path.clone());
                }
                self.paths.push(path);
            }
        }
        end
    }

    /// Records a reference to the associated item `name` at the position `cursor`.
    fn add_associated_item(&mut self, name: String, usage: Usage, cursor: TreeCursor) {
        let offset = cursor.trees[cursor.index].span().byte_range().start;
        self.associated_items.push(AssociatedReference { name, usage, offset });
    }
}

/// Whether `group`, which is at `cursor`, is the body of one of the [`INERT_ATTRIBUTES`].
fn is_inert_attribute(cursor: TreeCursor, group: &Group) -> bool {
    if !cursor.is_preceded_by("#") && !cursor.is_preceded_by("#!") {
        return false;
    }
    let Some(TokenTree::Ident(name)) = group.stream().into_iter().next() else { return false };
    INERT_ATTRIBUTES.iter().any(|inert| name == inert)
}

/// Returns the trees of `code`, with each invisible group around a macro fragment replaced by its contents.
fn flatten_invisible_groups(code: TokenStream) -> Vec<TokenTree> {
    let mut trees = Vec::new();
    for tree in code {
        match tree {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                trees.extend(flatten_invisible_groups(group.stream()));
            }
            other => trees.push(other),
        }
    }
    trees
}

/// Lists the names between braces in `format_string`, such as `NAME` and `WIDTH` in `"{NAME:WIDTH$}"`.
fn list_format_captures(format_string: &str) -> impl Iterator<Item = String> {
    let placeholders =
        format_string.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let names = placeholders.flat_map(move |placeholder| placeholder.split(is_separator));
    names.map(|name| {
        name.trim_start_matches(|character: char| character.is_ascii_digit()).to_owned()
    })
}

/// A position among the token trees of one group, which may be out of bounds. Macro output has no
/// source text, so `syntax::Cursor` cannot be used for it.
#[derive(Clone, Copy)]
struct TreeCursor<'a> {
    trees: &'a [TokenTree],
    index: usize,
}

impl<'a> TreeCursor<'a> {
    /// Returns the tree at this position, or `None` if it is out of bounds.
    fn get(self) -> Option<&'a TokenTree> {
        self.trees.get(self.index)
    }

    /// Moves forward by `distance` trees, or backward if it is negative.
    fn move_by(self, distance: isize) -> Self {
        Self { index: self.index.wrapping_add_signed(distance), ..self }
    }

    /// The text of this tree if it is an identifier or a keyword.
    fn as_name(self) -> Option<String> {
        let TokenTree::Ident(ident) = self.get()? else { return None };
        Some(to_name(ident))
    }

    /// The contents of this tree if it is a group.
    fn as_group(self) -> Option<TokenStream> {
        let TokenTree::Group(group) = self.get()? else { return None };
        Some(group.stream())
    }

    /// Whether this tree is the punctuation character `expected`.
    fn is_punct(self, expected: char) -> bool {
        matches!(self.get(), Some(TokenTree::Punct(punct)) if punct.as_char() == expected)
    }

    /// Whether the trees just before this one are the characters of `punctuation`.
    fn is_preceded_by(self, punctuation: &str) -> bool {
        punctuation
            .chars()
            .rev()
            .zip(1..)
            .all(|(expected, distance)| self.move_by(-distance).is_punct(expected))
    }

    /// Whether this tree follows the `.` of a field access or a method call, and not the `..` of a range.
    fn follows_member_dot(self) -> bool {
        let is_joint = matches!(self.move_by(-2).get(), Some(TokenTree::Punct(punct)) if punct.spacing() == Spacing::Joint);
        self.is_preceded_by(".") && !(is_joint && self.is_preceded_by(".."))
    }

    /// Returns the path that starts with this identifier, and the position after it. A keyword is
    /// a path of one segment.
    fn parse_path(self) -> (Path, Self) {
        let mut path = Vec::from_iter(self.as_name());
        let mut end = self.move_by(1);
        while end.move_by(2).is_preceded_by("::")
            && !is_keyword(&path[0])
            && let Some(segment) = end.move_by(2).as_name()
        {
            path.push(segment);
            end = end.move_by(3);
        }
        (path, end)
    }
}

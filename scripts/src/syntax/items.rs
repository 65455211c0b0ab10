//! Finds the boundaries of items, attributes and statements in a token list.
//!
//! Unlike a parser, this also works in a macro definition, where a name or a body may be a
//! metavariable. It does not validate syntax: tokens that form no item yield `None` or are skipped.
//!
//! The logic is implemented on [`Cursor`]. [`Tokens`] has entry points for callers that store
//! positions as indices, as [`Item`] does.

use super::tokens::TokenKind;
use super::{Cursor, Tokens};
use std::ops::Range;

/// The syntactic category of an [`Item`].
#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Module,
    Use,
    /// `extern crate`, or an `extern` block.
    Extern,
    /// A function, a constant or a static.
    Value,
    /// A struct, an enum or a union.
    Type,
    /// A type alias.
    Alias,
    Trait,
    Impl,
    /// A `macro_rules!` definition.
    MacroDefinition,
    /// A macro invocation in item position.
    MacroCall,
}

/// The position of an item. Every number is a token index.
#[derive(Clone)]
pub struct Item {
    pub kind: ItemKind,
    /// All its tokens, including its outer attributes.
    pub range: Range<usize>,
    /// Its keyword, such as `fn`, or the first token of a macro invocation's path.
    pub keyword: usize,
    /// Its name. This is meaningless for a kind of item that has no name.
    pub name: usize,
    /// The delimiter that opens its body.
    pub body: Option<usize>,
}

/// An outer attribute, `#[…]`.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    /// The `#`.
    pub start: Cursor<'a>,
    /// The first token inside the brackets.
    pub name: Cursor<'a>,
    /// The token after the `]`.
    pub end: Cursor<'a>,
}

impl<'a> Cursor<'a> {
    /// Returns the consecutive outer attributes that start at this token.
    pub fn iter_attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        std::iter::successors(self.as_attribute(), |attribute| attribute.end.as_attribute())
    }

    /// Returns the outer attribute that starts at this token, if there is one.
    fn as_attribute(self) -> Option<Attribute<'a>> {
        if !self.starts_with(&["#", "["]) {
            return None;
        }
        Some(Attribute { start: self, name: self.nth_next(2), end: self.next().next_sibling() })
    }

    /// Moves past the consecutive outer attributes that start at this token.
    fn skip_attributes(self) -> Self {
        self.iter_attributes().last().map_or(self, |attribute| attribute.end)
    }

    /// Returns the consecutive inner attributes, `#![…]`, that start at this token.
    pub fn iter_inner_attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let parse_attribute = |start: Self| {
            start.starts_with(&["#", "!", "["]).then(|| Attribute {
                start,
                name: start.nth_next(3),
                end: start.nth_next(2).next_sibling(),
            })
        };
        std::iter::successors(parse_attribute(self), move |previous| parse_attribute(previous.end))
    }

    /// Moves past the consecutive inner attributes that start at this token.
    pub fn skip_inner_attributes(self) -> Self {
        self.iter_inner_attributes().last().map_or(self, |attribute| attribute.end)
    }

    /// Moves past the next sibling `;` or block, or to the end of the group if there is none.
    pub fn skip_statement(self) -> Self {
        let mut cursor = self;
        while !cursor.is_group_end() {
            if matches!(cursor.text(), ";" | "{") {
                return cursor.next_sibling();
            }
            cursor = cursor.next_sibling();
        }
        cursor
    }

    /// Parses the item whose keyword is this token, including the attributes and visibility before
    /// it.
    pub fn parse_item_from_keyword(self) -> Option<Item> {
        let mut start = self;
        if let Some(visibility) = self.find_preceding_group_prefix("pub") {
            start = visibility;
        } else if self.previous().text() == "pub" {
            start = self.previous();
        }
        while let Some(attribute_start) = start.find_preceding_group_prefix("#") {
            start = attribute_start;
        }
        start.parse_item()
    }

    /// If this token follows `prefix` and a group, as in `pub(crate)` or `#[test]`, returns that
    /// prefix token.
    fn find_preceding_group_prefix(self, prefix: &str) -> Option<Self> {
        let Some(TokenKind::Close(open)) = self.previous().kind() else { return None };
        let before_group = self.move_to(open).previous();
        (before_group.text() == prefix).then_some(before_group)
    }

    /// Parses the item that starts at this token, with its attributes, if there is one.
    pub fn parse_item(self) -> Option<Item> {
        let keyword = skip_qualifiers(skip_visibility(self.skip_attributes()));
        let is_named = keyword.next().is_ident() || keyword.next().text() == "$";
        let kind = match keyword.text() {
            "macro_rules" => return parse_macro_definition(self, keyword),
            "impl" => ItemKind::Impl,
            "use" => ItemKind::Use,
            "extern" => ItemKind::Extern,
            "mod" if is_named => ItemKind::Module,
            "fn" | "const" | "static" if is_named => ItemKind::Value,
            "struct" | "enum" | "union" if is_named => ItemKind::Type,
            "type" if is_named => ItemKind::Alias,
            "trait" if is_named => ItemKind::Trait,
            _ => return parse_macro_call(self, keyword),
        };
        let mut name = keyword.next();
        if matches!(name.text(), "mut" | "ref" | "crate") {
            name = name.next();
        }
        let ItemEnd { end, body } = find_item_end(keyword)?;
        let range = self.index()..end.index();
        Some(Item { kind, range, keyword: keyword.index(), name: name.index(), body })
    }

    /// Returns the token after the item, statement, field or match arm that starts at this token.
    /// Returns `None` if finding it would need a parser.
    pub fn find_node_end(self) -> Option<Self> {
        if let Some(item) = self.parse_item() {
            let end = self.move_to(item.range.end);
            if end.text() != "," {
                return Some(end);
            }
        }
        let mut cursor = self.skip_attributes();
        if cursor.text() == "let" {
            return Some(cursor.skip_past(";"));
        }
        while !cursor.is_group_end() {
            match cursor.text() {
                "," | ";" => return Some(cursor.next()),
                // A comma may separate generic arguments or closure parameters, and a block may end
                // the node.
                "<" | "|" | "{" => return None,
                _ => cursor = cursor.next_sibling(),
            }
        }
        Some(cursor)
    }
}

impl<'a> Tokens<'a> {
    /// Parses the items from `start_index` to the end of its group, skipping all other syntax.
    pub fn parse_items(&self, start_index: usize) -> Vec<Item> {
        let mut items = Vec::new();
        let mut cursor = self.cursor_at(start_index).skip_inner_attributes();
        while !cursor.is_group_end() {
            if let Some(item) = cursor.parse_item() {
                cursor = cursor.move_to(item.range.end);
                items.push(item);
            } else {
                cursor = cursor.skip_statement();
            }
        }
        items
    }

    /// Returns the name of `item`, which must be of a kind that has a name.
    pub fn get_item_name(&self, item: &Item) -> &'a str {
        self.list.get(item.name).map_or("", |token| token.text)
    }

    /// Returns the outer attributes of `item`.
    pub fn iter_item_attributes<'b>(
        &'b self,
        item: &Item,
    ) -> impl Iterator<Item = Attribute<'b>> + use<'b> {
        self.cursor_at(item.range.start).iter_attributes()
    }

    /// Whether `item` has an outer attribute whose first token is `name`.
    pub fn has_attribute(&self, item: &Item, name: &str) -> bool {
        self.iter_item_attributes(item).any(|attribute| attribute.name.text() == name)
    }
}

/// Moves `cursor` past `pub` or `pub(…)`, if it is at either.
fn skip_visibility(cursor: Cursor) -> Cursor {
    if cursor.starts_with(&["pub", "("]) {
        return cursor.next().next_sibling();
    }
    cursor.skip_optional("pub")
}

/// Moves `cursor` past the qualifiers before an item's keyword, such as `unsafe extern "C"` before
/// `fn`.
fn skip_qualifiers(mut cursor: Cursor) -> Cursor {
    loop {
        cursor = match (cursor.text(), cursor.next().text()) {
            (
                "unsafe" | "async" | "const",
                "fn" | "unsafe" | "extern" | "impl" | "trait" | "async",
            )
            | ("extern", "fn") => cursor.next(),
            ("extern", _) if cursor.nth_next(2).text() == "fn" => cursor.nth_next(2),
            _ => return cursor,
        };
    }
}

/// The result of [`find_item_end`].
struct ItemEnd<'a> {
    /// The token after the item.
    end: Cursor<'a>,
    /// The index of the `{` of its body.
    body: Option<usize>,
}

/// Finds the `;` or body that ends the item with this `keyword`. In a macro, a trailing
/// metavariable such as `$body` also ends it. Returns `None` if the group ends first.
fn find_item_end(keyword: Cursor) -> Option<ItemEnd> {
    let may_have_body = !matches!(keyword.text(), "use" | "const" | "static" | "type");
    // Braces inside angle brackets are const arguments, not the body.
    let mut angle_depth = 0;
    let mut cursor = keyword;
    while !cursor.is_group_end() {
        match cursor.text() {
            ";" => return Some(ItemEnd { end: cursor.next(), body: None }),
            "{" if may_have_body && angle_depth == 0 => {
                return Some(ItemEnd { end: cursor.next_sibling(), body: Some(cursor.index()) });
            }
            // A metavariable such as `$body` is the body if the group ends or another item starts
            // after it.
            "$" if may_have_body => {
                let end = cursor.nth_next(2);
                if end.is_group_end() || matches!(end.text(), "fn" | "#" | "pub" | "impl") {
                    return Some(ItemEnd { end, body: None });
                }
            }
            "<" => angle_depth += 1,
            ">" => angle_depth -= 1,
            _ => {}
        }
        cursor = cursor.next_sibling();
    }
    None
}

/// Parses the `macro_rules!` definition at `keyword`, whose attributes begin at `start`.
fn parse_macro_definition(start: Cursor, keyword: Cursor) -> Option<Item> {
    let name = keyword.nth_next(2);
    let body = name.skip_optional("$").next();
    Some(Item {
        kind: ItemKind::MacroDefinition,
        range: start.index()..find_macro_item_end(body)?.index(),
        keyword: keyword.index(),
        name: name.index(),
        body: Some(body.index()),
    })
}

/// Parses the macro invocation whose path begins at `path_start` and whose attributes begin at
/// `start`.
fn parse_macro_call(start: Cursor, path_start: Cursor) -> Option<Item> {
    let mut name = path_start;
    while matches!(name.text(), "$" | "::") || name.is_ident() && name.next().text() == "::" {
        name = name.next();
    }
    let body = name.as_macro_call()?.arguments;
    Some(Item {
        kind: ItemKind::MacroCall,
        range: start.index()..find_macro_item_end(body)?.index(),
        keyword: path_start.index(),
        name: name.index(),
        body: Some(body.index()),
    })
}

/// Returns the token after the macro item whose group starts at `body`. Only braces need no `;`
/// after them.
fn find_macro_item_end(body: Cursor) -> Option<Cursor> {
    let after_body = body.next_sibling();
    let is_complete = body.is_group_start() && (body.text() == "{" || after_body.text() == ";");
    is_complete.then(|| after_body.skip_optional(";"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_include_attributes_and_end_at_their_body_or_semicolon() {
        let expected = [
            "#[inline] pub(crate) unsafe extern \"C\" fn f() -> A<{ 1 }> {}",
            "const C: S = S { x: 1 };",
            "macro_rules! $name {}",
            "$crate::a::call!(x);",
            "fn g() $body",
        ];
        let source = format!("#![no_std] let x = 1; {}", expected.join(" "));
        let tokens = Tokens::new(&source, "").unwrap();
        let items = tokens.parse_items(0).into_iter();
        assert_eq!(Vec::from_iter(items.map(|item| tokens.get_source_text(item.range))), expected);
    }

    #[test]
    fn item_parsed_from_keyword_starts_at_its_first_attribute() {
        let tokens = Tokens::new("fn f() {} #[a] #[b] pub(crate) mod m;", "").unwrap();
        let keyword = tokens.find_sequence(&["mod"]).next().unwrap();
        let item = keyword.parse_item_from_keyword().unwrap();
        assert_eq!(tokens.get_source_text(item.range), "#[a] #[b] pub(crate) mod m;");
    }
}

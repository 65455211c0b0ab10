//! Parses the body of a `macro_rules!` definition into matchers and transcribers.

use proc_macro2::{Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use std::ops::Range;
use syn::parse::{ParseStream, Parser};
use syn::Token;

/// The operators that rustc lexes as one token and `proc_macro2` as several.
const COMPOUND_OPERATORS: &str =
    ":: -> => == != <= >= && || << >> .. ... ..= += -= *= /= %= ^= &= |= <<= >>=";

/// One `(matcher) => { transcriber }` arm of a macro.
pub struct Rule {
    /// Its source text, without the trailing `;`.
    pub byte_range: Range<usize>,
    /// The tokens of its transcriber, with no metavariable substituted.
    pub raw_transcriber: TokenStream,
    pub(super) matcher: Vec<Element>,
    pub(super) transcriber: Vec<Element>,
}

/// An element of a matcher or a transcriber.
pub(super) enum Element {
    /// One rustc token, as [`parse_token`] returns it.
    Token(Vec<TokenTree>),
    Group(Group, Vec<Element>),
    /// `$name:specifier`. The fragment specifier is empty in a transcriber.
    Metavariable {
        dollar: TokenTree,
        name: Ident,
        specifier: String,
    },
    Repetition(Repetition),
}

/// `$(elements) separator operator`, where the operator is `*`, `+` or `?`.
pub(super) struct Repetition {
    pub elements: Vec<Element>,
    pub separator: Vec<TokenTree>,
    pub operator: char,
}

/// The half of a rule that is being parsed.
#[derive(Clone, Copy, PartialEq)]
enum RulePart {
    Matcher,
    Transcriber,
}

/// Parses the rules in the `body` of a `macro_rules!` definition. A malformed body has no rules.
pub fn parse_rules(body: TokenStream) -> Vec<Rule> {
    let parser = |input: ParseStream| {
        let mut rules = Vec::new();
        while !input.is_empty() {
            let matcher: Group = input.parse()?;
            input.parse::<Token![=>]>()?;
            let transcriber: Group = input.parse()?;
            input.parse::<Option<Token![;]>>()?;
            rules.push(Rule {
                byte_range: matcher.span().byte_range().start..transcriber.span().byte_range().end,
                raw_transcriber: transcriber.stream(),
                matcher: parse_elements(&matcher, RulePart::Matcher)?,
                transcriber: parse_elements(&transcriber, RulePart::Transcriber)?,
            });
        }
        Ok(rules)
    };
    parser.parse2(body).unwrap_or_default()
}

/// Parses the contents of `group` as a sequence of matcher or transcriber elements.
fn parse_elements(group: &Group, part: RulePart) -> syn::Result<Vec<Element>> {
    let parser = |input: ParseStream| {
        let mut elements = Vec::new();
        while !input.is_empty() {
            elements.push(parse_element(input, part)?);
        }
        Ok(elements)
    };
    parser.parse2(group.stream())
}

/// Parses the next token, group, metavariable or repetition. `$crate` becomes the token `crate`.
fn parse_element(input: ParseStream, part: RulePart) -> syn::Result<Element> {
    let token = parse_token(input)?;
    let dollar = match &token[..] {
        [TokenTree::Group(group)] => {
            return Ok(Element::Group(group.clone(), parse_elements(group, part)?))
        }
        [dollar @ TokenTree::Punct(punct)] if punct.as_char() == '$' && !input.is_empty() => {
            dollar.clone()
        }
        _ => return Ok(Element::Token(token)),
    };
    match input.parse()? {
        TokenTree::Ident(name) if name == "crate" => Ok(Element::Token(vec![name.into()])),
        TokenTree::Ident(name) if part == RulePart::Matcher => {
            input.parse::<Token![:]>()?;
            let specifier = input.parse::<Ident>()?.to_string();
            Ok(Element::Metavariable { dollar, name, specifier })
        }
        TokenTree::Ident(name) => {
            Ok(Element::Metavariable { dollar, name, specifier: String::new() })
        }
        TokenTree::Group(group) => {
            let separator =
                if starts_with_separator(input) { parse_token(input)? } else { Vec::new() };
            let operator = input.parse::<Punct>()?.as_char();
            let elements = parse_elements(&group, part)?;
            Ok(Element::Repetition(Repetition { elements, separator, operator }))
        }
        _ => Err(input.error("expected a metavariable or a repetition after `$`")),
    }
}

/// Whether `input`, which follows `$(…)`, starts with a separator. In `$(…)+*` the `+` is one.
fn starts_with_separator(input: ParseStream) -> bool {
    if input.peek(Token![*]) || input.peek(Token![+]) {
        input.peek2(Token![*]) || input.peek2(Token![+])
    } else {
        !input.peek(Token![?])
    }
}

/// Parses one token as rustc defines it. For example, `=>` and `'a` each consist of two token trees.
pub(super) fn parse_token(input: ParseStream) -> syn::Result<Vec<TokenTree>> {
    let mut token: Vec<TokenTree> = vec![input.parse()?];
    while let Some(TokenTree::Punct(last)) = token.last()
        && last.spacing() == Spacing::Joint
        && let Some((next, _)) = input.cursor().token_tree()
    {
        let joined = format_token(&token) + &next.to_string();
        let is_lifetime = last.as_char() == '\'';
        if !is_lifetime && !COMPOUND_OPERATORS.split(' ').any(|operator| operator == joined) {
            break;
        }
        token.push(input.parse()?);
    }
    Ok(token)
}

/// Returns the text of `token` for comparisons. The contents of a group are omitted.
pub(super) fn format_token(token: &[TokenTree]) -> String {
    let format_tree = |tree: &TokenTree| match tree {
        TokenTree::Group(_) => "(…)".to_owned(),
        other => other.to_string(),
    };
    token.iter().map(format_tree).collect()
}

/// Lists the names of the metavariables in `elements`, at any depth.
pub(super) fn list_metavariables(elements: &[Element]) -> Vec<&Ident> {
    let mut names = Vec::new();
    for element in elements {
        match element {
            Element::Token(_) => {}
            Element::Metavariable { name, .. } => names.push(name),
            Element::Group(_, elements) | Element::Repetition(Repetition { elements, .. }) => {
                names.extend(list_metavariables(elements));
            }
        }
    }
    names
}

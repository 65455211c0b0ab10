//! Matches the arguments of a macro call against one rule, and binds the rule's metavariables.
//!
//! Repetitions are greedy, and only an incomplete iteration is backtracked.

use super::rules::{format_token, list_metavariables, parse_token, Element, Repetition};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use std::collections::HashMap;
use syn::parse::discouraged::{AnyDelimiter, Speculative};
use syn::parse::ParseStream;
use syn::Token;

/// The value of a metavariable.
pub enum Binding {
    Fragment(TokenStream),
    /// One binding for each iteration of the repetition around the metavariable.
    Repeated(Vec<Binding>),
}

/// The state of matching one rule.
#[derive(Default)]
pub struct Matcher {
    pub bindings: HashMap<Ident, Binding>,
    /// Whether an `expr` fragment matched syntax that it accepts only since edition 2024.
    pub needs_edition_2024: bool,
}

impl Matcher {
    /// Matches `elements` against all of `input`, and fails if any token remains.
    pub(super) fn match_to_end(
        &mut self,
        elements: &[Element],
        input: ParseStream,
    ) -> syn::Result<()> {
        self.match_prefix(elements, input)?;
        if !input.is_empty() {
            return Err(input.error("unexpected trailing tokens"));
        }
        Ok(())
    }

    /// Matches `elements` against the start of `input`, consumes the matched tokens, and binds
    /// their metavariables.
    fn match_prefix(&mut self, elements: &[Element], input: ParseStream) -> syn::Result<()> {
        for element in elements {
            match element {
                Element::Token(token) => expect_token(token, input)?,
                Element::Group(expected, inner_elements) => {
                    let (delimiter, _, contents) = input.parse_any_delimiter()?;
                    if delimiter != expected.delimiter() {
                        return Err(input.error("mismatched delimiter"));
                    }
                    self.match_to_end(inner_elements, &contents)?;
                }
                Element::Metavariable { name, specifier, .. } => {
                    self.needs_edition_2024 |=
                        specifier == "expr" && starts_with_2024_expression(input);
                    let fragment = parse_fragment(specifier, input)?;
                    self.bindings.insert(name.clone(), Binding::Fragment(fragment));
                }
                Element::Repetition(repetition) => self.match_repetition(repetition, input)?,
            }
        }
        Ok(())
    }

    /// Matches as many iterations of `repetition` as possible against the start of `input`, and
    /// binds each metavariable to its list of values. Fails if a `+` repetition has no iteration.
    fn match_repetition(&mut self, repetition: &Repetition, input: ParseStream) -> syn::Result<()> {
        let Repetition { elements, separator, operator } = repetition;
        let mut iterations = Vec::new();
        while !input.is_empty() && (*operator != '?' || iterations.is_empty()) {
            let fork = input.fork();
            let needs_separator = !iterations.is_empty() && !separator.is_empty();
            if needs_separator && expect_token(separator, &fork).is_err() {
                break;
            }
            let mut iteration = Self::default();
            if iteration.match_prefix(elements, &fork).is_err() || fork.cursor() == input.cursor() {
                break;
            }
            input.advance_to(&fork);
            self.needs_edition_2024 |= iteration.needs_edition_2024;
            iterations.push(iteration.bindings);
        }
        if *operator == '+' && iterations.is_empty() {
            return Err(input.error("expected at least one repetition"));
        }
        for name in list_metavariables(elements) {
            let values = iterations.iter_mut().filter_map(|bindings| bindings.remove(name));
            self.bindings.insert(name.clone(), Binding::Repeated(values.collect()));
        }
        Ok(())
    }
}

/// Whether `input` starts with `_` or `const`, which match `expr` only since edition 2024.
fn starts_with_2024_expression(input: ParseStream) -> bool {
    input.peek(Token![_]) || input.peek(Token![const])
}

/// Consumes the next token of `input`, and fails unless it equals `expected`.
fn expect_token(expected: &[TokenTree], input: ParseStream) -> syn::Result<()> {
    if format_token(&parse_token(input)?) != format_token(expected) {
        return Err(input.error("unexpected token"));
    }
    Ok(())
}

/// Consumes and returns a fragment with this `specifier`, such as `expr`. As in rustc, all but `tt`,
/// `lifetime` and `ident` are wrapped in an invisible group, which other macros cannot destructure.
fn parse_fragment(specifier: &str, input: ParseStream) -> syn::Result<TokenStream> {
    let mut cursor = input.cursor();
    match specifier {
        "tt" => return parse_token(input).map(TokenStream::from_iter),
        "lifetime" if input.peek(syn::Lifetime) => {
            return parse_token(input).map(TokenStream::from_iter)
        }
        "ident" => match input.parse()? {
            TokenTree::Ident(ident) if ident != "_" => return Ok(TokenTree::Ident(ident).into()),
            _ => return Err(input.error("expected an identifier")),
        },
        "block" => drop(input.parse::<syn::Block>()?),
        "expr_2021" if starts_with_2024_expression(input) => {
            return Err(input.error("expected an expression of edition 2021"))
        }
        "expr" | "expr_2021" => drop(input.parse::<syn::Expr>()?),
        "item" => drop(input.parse::<syn::Item>()?),
        "literal" => drop(input.parse::<syn::Lit>()?),
        "meta" => drop(input.parse::<syn::Meta>()?),
        "pat" => drop(syn::Pat::parse_multi_with_leading_vert(input)?),
        "pat_param" => drop(syn::Pat::parse_single(input)?),
        "path" => drop(input.parse::<syn::Path>()?),
        "ty" => drop(input.parse::<syn::Type>()?),
        "vis" => drop(input.parse::<syn::Visibility>()?),
        _ => return Err(input.error("unsupported fragment specifier")),
    }
    let mut tokens = TokenStream::new();
    while cursor < input.cursor()
        && let Some((tree, rest)) = cursor.token_tree()
    {
        tokens.extend([tree]);
        cursor = rest;
    }
    Ok(TokenTree::Group(Group::new(Delimiter::None, tokens)).into())
}

//! Produces the output of a macro rule by substituting the bindings of its metavariables.

use super::matcher::Binding;
use super::rules::{list_metavariables, Element, Repetition};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use std::cell::Cell;
use std::collections::HashMap;

/// Returns the tokens of `elements` with `bindings` substituted, and subtracts their count from
/// `token_budget`. Returns `None` if the budget runs out, or a metavariable repeats at another depth.
pub(super) fn transcribe_elements(
    elements: &[Element],
    bindings: &HashMap<&Ident, &Binding>,
    token_budget: &Cell<usize>,
) -> Option<TokenStream> {
    let mut output = TokenStream::new();
    for element in elements {
        token_budget.set(token_budget.get().checked_sub(1)?);
        match element {
            Element::Token(token) => output.extend(token.clone()),
            Element::Group(original, inner_elements) => {
                let contents = transcribe_elements(inner_elements, bindings, token_budget)?;
                let mut group = Group::new(original.delimiter(), contents);
                group.set_span(original.span());
                output.extend([TokenTree::Group(group)]);
            }
            Element::Metavariable { dollar, name, .. } => match bindings.get(name) {
                Some(Binding::Fragment(tokens)) => {
                    token_budget
                        .set(token_budget.get().saturating_sub(count_tokens(tokens.clone())));
                    output.extend(tokens.clone());
                }
                Some(Binding::Repeated(_)) => return None,
                // An unbound metavariable belongs to a macro that this macro defines.
                None => output.extend([dollar.clone(), name.clone().into()]),
            },
            Element::Repetition(repetition) => {
                output.extend(transcribe_repetition(repetition, bindings, token_budget)?);
            }
        }
    }
    Some(output)
}

/// Transcribes `repetition` once for each value of its repeated metavariables, with separators
/// between the iterations. Returns `None` if it has no such metavariable, or an iteration fails.
fn transcribe_repetition(
    repetition: &Repetition,
    bindings: &HashMap<&Ident, &Binding>,
    token_budget: &Cell<usize>,
) -> Option<TokenStream> {
    let mut repeated = Vec::new();
    for name in list_metavariables(&repetition.elements) {
        if let Some(Binding::Repeated(values)) = bindings.get(name) {
            repeated.push((name, values));
        }
    }
    let iteration_count = repeated.iter().map(|(_, values)| values.len()).min()?;
    let mut inner_bindings = bindings.clone();
    let mut output = TokenStream::new();
    for iteration in 0..iteration_count {
        inner_bindings.extend(repeated.iter().map(|&(name, values)| (name, &values[iteration])));
        if iteration > 0 {
            output.extend(repetition.separator.iter().cloned());
        }
        output.extend(transcribe_elements(&repetition.elements, &inner_bindings, token_budget)?);
    }
    Some(output)
}

/// Counts the token trees in `tokens`, including those inside groups.
fn count_tokens(tokens: TokenStream) -> usize {
    let counts = tokens.into_iter().map(|tree| match tree {
        TokenTree::Group(group) => 1 + count_tokens(group.stream()),
        _ => 1,
    });
    counts.sum()
}

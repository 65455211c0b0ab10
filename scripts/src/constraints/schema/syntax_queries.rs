//! Stateless queries on Rust syntax trees: names, identifiers and assigned variables.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat};

/// Methods that may change the length of their receiver.
const RESIZING_METHODS: [&str; 8] =
    ["push", "pop", "insert", "remove", "dedup", "retain", "extend", "truncate"];

/// Returns every identifier in `tokens`. An identifier followed by `!` includes it, as in `input!`.
pub fn collect_identifiers(tokens: TokenStream) -> HashSet<String> {
    let mut identifiers = HashSet::new();
    let mut trees = tokens.into_iter().peekable();
    while let Some(tree) = trees.next() {
        match tree {
            TokenTree::Group(group) => identifiers.extend(collect_identifiers(group.stream())),
            TokenTree::Ident(identifier) => {
                let is_macro =
                    matches!(trees.peek(), Some(TokenTree::Punct(punct)) if punct.as_char() == '!');
                let suffix = if is_macro { "!" } else { "" };
                identifiers.insert(format!("{identifier}{suffix}"));
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
    identifiers
}

/// Returns the names that `expression` assigns to, or calls one of [`RESIZING_METHODS`] on. An assignment
/// to an element does not count, nor does a change through a `&mut` argument.
pub fn find_assigned_variables(expression: &Expr) -> Vec<String> {
    let mut visitor = AssignmentVisitor { names: Vec::new() };
    visitor.visit_expr(expression);
    visitor.names
}

/// Collects the result of [`find_assigned_variables`].
struct AssignmentVisitor {
    names: Vec<String>,
}

impl Visit<'_> for AssignmentVisitor {
    fn visit_expr(&mut self, expression: &Expr) {
        let target = match expression {
            Expr::Assign(assignment) => Some(&*assignment.left),
            Expr::Binary(binary) if is_compound_assignment(binary.op) => Some(&*binary.left),
            _ => None,
        };
        // Assigning to an element does not change the length of a list.
        if let Some(target) = target
            && !matches!(target, Expr::Index(_))
        {
            self.names.extend(collect_identifiers(target.to_token_stream()));
        }
        visit::visit_expr(self, expression);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if RESIZING_METHODS.iter().any(|name| call.method == name) {
            self.names.extend(get_path_name(&call.receiver));
        }
        visit::visit_expr_method_call(self, call);
    }
}

/// Returns the names of the variables that `pattern` binds.
pub fn find_bound_variables(pattern: &Pat) -> Vec<String> {
    let mut visitor = BindingVisitor { names: Vec::new() };
    visitor.visit_pat(pattern);
    visitor.names
}

/// Collects the result of [`find_bound_variables`].
struct BindingVisitor {
    names: Vec<String>,
}

impl Visit<'_> for BindingVisitor {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.names.push(binding.ident.to_string());
    }
}

/// Returns whether `operator` is a compound assignment, such as `+=`.
pub fn is_compound_assignment(operator: BinOp) -> bool {
    let text = operator.to_token_stream().to_string();
    text.ends_with('=') && !["==", "!=", "<=", ">="].contains(&text.as_str())
}

/// Returns the last segment of `expression` if it is a path.
pub fn get_path_name(expression: &Expr) -> Option<String> {
    let Expr::Path(path) = expression else { return None };
    Some(path.path.segments.last()?.ident.to_string())
}

/// Returns the last segment of `rust_type` if it is a path.
pub fn get_type_name(rust_type: &syn::Type) -> Option<String> {
    let syn::Type::Path(path) = rust_type else { return None };
    Some(path.path.segments.last()?.ident.to_string())
}

/// Returns the variable's name if `pattern` is a single identifier, with or without a type.
pub fn get_binding_name(pattern: &Pat) -> Option<String> {
    match pattern {
        Pat::Ident(binding) => Some(binding.ident.to_string()),
        Pat::Type(typed) => get_binding_name(&typed.pat),
        _ => None,
    }
}

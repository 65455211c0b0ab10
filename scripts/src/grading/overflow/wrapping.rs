//! Rewrites an intentionally overflowing operation to wrap, so that a build with overflow checks
//! continues past it and can detect later overflows.
//!
//! `n + step` becomes `crate::judge_wrapping!(add, n, step)`. No line number changes.

use crate::syntax::{self, MappedSource, Replacement};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{spanned::Spanned, BinOp, Expr, Token};

/// The definition of `judge_wrapping!`, which must be appended to a rewritten program.
pub const WRAPPING_MACRO: &str = include_str!("../../../templates/wrapping.rs.txt");

/// Returns `source` with the binary operation that starts at byte `offset` rewritten to wrap.
///
/// `operation` is its name in the panic message, such as `subtract`. Returns `None` if no such
/// operation starts there, as when the overflow is inside `sum` or in a macro definition. Only `+`,
/// `-`, `*` and their compound assignments are rewritten.
pub fn rewrite_to_wrap(
    source: &MappedSource,
    offset: usize,
    operation: &str,
) -> Option<MappedSource> {
    let text = &source.text;
    let offset = skip_opening_parentheses(text, offset);
    let mut rewriter = OperationRewriter { text, offset, operation, replacements: Vec::new() };
    rewriter.visit_file(&syntax::parse_file(text, "the bundle").ok()?);
    if rewriter.replacements.is_empty() {
        return None;
    }
    Some(source.with_replacements(rewriter.replacements))
}

/// Returns the first offset from `offset` on in `text` that is neither `(` nor whitespace. A panic's
/// location may include the parentheses around an expression.
fn skip_opening_parentheses(text: &str, offset: usize) -> usize {
    let is_skipped = |character: char| character == '(' || character.is_whitespace();
    text.len() - text[offset..].trim_start_matches(is_skipped).len()
}

/// Returns the name of `operator` in a panic message, and the matching rule of `judge_wrapping!`.
fn get_operator_names(operator: BinOp) -> Option<(&'static str, &'static str)> {
    match operator {
        BinOp::Add(_) => Some(("add", "add")),
        BinOp::Sub(_) => Some(("subtract", "sub")),
        BinOp::Mul(_) => Some(("multiply", "mul")),
        BinOp::AddAssign(_) => Some(("add", "add_assign")),
        BinOp::SubAssign(_) => Some(("subtract", "sub_assign")),
        BinOp::MulAssign(_) => Some(("multiply", "mul_assign")),
        _ => None,
    }
}

/// Collects the replacements for each binary `operation` that starts at `offset` in `text`.
struct OperationRewriter<'a> {
    text: &'a str,
    offset: usize,
    operation: &'a str,
    replacements: Vec<Replacement>,
}

impl Visit<'_> for OperationRewriter<'_> {
    fn visit_expr_binary(&mut self, expression: &syn::ExprBinary) {
        let bytes = expression.span().byte_range();
        if let Some((operation, macro_rule)) = get_operator_names(expression.op)
            && operation == self.operation
            && skip_opening_parentheses(self.text, bytes.start) == self.offset
        {
            self.replacements.extend([
                (bytes.start..bytes.start, format!("crate::judge_wrapping!({macro_rule}, ")),
                (expression.op.span().byte_range(), ",".to_owned()),
                (bytes.end..bytes.end, ")".to_owned()),
            ]);
        }
        visit::visit_expr_binary(self, expression);
    }

    /// Visits the arguments of a macro that takes expressions, such as `println!` or `assert!`.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        for argument in arguments.iter().flatten() {
            self.visit_expr(argument);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rewrites the `operation` at the `@` in `code`, and abbreviates the macro's name to `w`.
    fn rewrite_marked(code: &str, operation: &str) -> Option<String> {
        let text = format!("fn f() {{ {code} }}");
        let source = MappedSource::from_file_text(text.replace('@', ""), "main.rs");
        let rewritten = rewrite_to_wrap(&source, text.find('@').unwrap(), operation)?.text;
        let body = rewritten.strip_prefix("fn f() { ").unwrap().strip_suffix(" }").unwrap();
        Some(body.replace("crate::judge_wrapping", "w"))
    }

    #[test]
    fn rewrites_only_the_operation_at_the_panic_location() {
        for (code, operation, expected) in [
            ("a[@n + d] + 1", "add", "a[w!(add, n , d)] + 1"),
            ("@h * 31 + c", "multiply", "w!(mul, h , 31) + c"),
            ("@(a + b) * c", "add", "(w!(add, a , b)) * c"),
            ("@a + b + c", "add", "w!(add, w!(add, a , b) , c)"),
            ("println!(\"{}\", @i - 1)", "subtract", "println!(\"{}\", w!(sub, i , 1))"),
            ("@x += d", "add", "w!(add_assign, x , d)"),
        ] {
            assert_eq!(rewrite_marked(code, operation).unwrap(), expected);
        }
    }

    #[test]
    fn overflow_inside_method_is_not_rewritten() {
        assert_eq!(rewrite_marked("a.iter().@sum()", "add"), None);
    }
}

//! Interprets statement lists, `let` statements and loops.

use super::function_index::Function;
use super::interpreter::{AbstractValue, Interpreter, INLINE_LOOP_COUNT_NAME};
use super::syntax_queries::{get_binding_name, get_path_name};
use crate::constraints::expression::Expr;
use crate::constraints::ir::IntExpr;
use proc_macro2::Span;
use syn::{spanned::Spanned, BinOp, Pat, Stmt};

impl Interpreter<'_> {
    /// Evaluates `statements` in order, and returns the value of the last one. After an early exit such as
    /// `if kind == 1 { …; continue }`, the remaining statements become its `else` arm, and the value is
    /// unknown.
    pub fn evaluate_statements(&mut self, statements: &[Stmt]) -> Option<AbstractValue> {
        let mut last_value = None;
        for (index, statement) in statements.iter().enumerate() {
            last_value = match statement {
                Stmt::Local(local) => {
                    self.evaluate_let(&local.pat, local.init.as_ref().map(|init| &*init.expr));
                    None
                }
                Stmt::Macro(call) => self.evaluate_macro(&call.mac),
                Stmt::Expr(expression, _) => {
                    let remaining = &statements[index + 1..];
                    if self.is_early_exit_branch(expression, remaining) {
                        self.evaluate_early_exit(expression, remaining);
                        return None;
                    }
                    self.evaluate_expr(expression)
                }
                _ => None,
            };
        }
        last_value
    }

    /// Evaluates `let pattern = initializer`. A value read in `initializer` is named after `pattern`.
    fn evaluate_let(&mut self, pattern: &Pat, initializer: Option<&syn::Expr>) {
        if let (Pat::Tuple(patterns), Some(syn::Expr::Tuple(fields))) = (pattern, initializer)
            && patterns.elems.len() == fields.elems.len()
        {
            // Every field is evaluated before any is bound, as in `let (a, b) = (b, a)`.
            let mut values = Vec::new();
            for (pattern, field) in patterns.elems.iter().zip(&fields.elems) {
                values.push(self.evaluate_with_label(&derive_label_name(pattern), field));
            }
            for (pattern, value) in patterns.elems.iter().zip(values) {
                self.bind_pattern(pattern, value);
            }
            return;
        }
        let name = match pattern {
            // The fields of `let (u, v) = read_value!(…)` are named like those of `u_v`.
            Pat::Tuple(patterns) => {
                let names =
                    patterns.elems.iter().map(|field| derive_label_name(field).replace('_', ""));
                names.collect::<Vec<_>>().join("_")
            }
            _ => derive_label_name(pattern),
        };
        let value =
            initializer.and_then(|initializer| self.evaluate_with_label(&name, initializer));
        self.bind_pattern(pattern, value);
    }

    /// Evaluates the iterable of `for_loop`, and records its body with [`Self::evaluate_loop`]. A count
    /// that is read in the loop's header is named [`INLINE_LOOP_COUNT_NAME`].
    pub fn evaluate_for_loop(&mut self, for_loop: &syn::ExprForLoop) {
        let iterable = self.evaluate_with_label(INLINE_LOOP_COUNT_NAME, &for_loop.expr);
        let body = Function::from_block(vec![(*for_loop.pat).clone()], &for_loop.body);
        self.evaluate_loop(iterable, &body, for_loop.expr.span());
    }

    /// Evaluates a `while` loop, whose iteration count is known only if it is a countdown.
    pub fn evaluate_while_loop(&mut self, while_loop: &syn::ExprWhile) {
        let iterable =
            self.evaluate_countdown(while_loop).map(|length| AbstractValue::List { length });
        let body = Function::from_block(Vec::new(), &while_loop.body);
        self.evaluate_loop(iterable, &body, while_loop.span());
    }

    /// Returns the iteration count of a loop of the form `while t > 0 { t -= 1; … }`.
    fn evaluate_countdown(&mut self, while_loop: &syn::ExprWhile) -> Option<IntExpr> {
        let syn::Expr::Binary(condition) = &*while_loop.cond else { return None };
        if !matches!(condition.op, BinOp::Gt(_) | BinOp::Ne(_)) {
            return None;
        }
        let count =
            self.evaluate_number(&condition.left)? - self.evaluate_number(&condition.right)?;
        let has_decrement =
            while_loop.body.stmts.iter().any(|statement| is_decrement(statement, &condition.left));
        has_decrement.then_some(count)
    }

    /// Makes the variables that `body` assigns unknown and, if it reads input, records a loop that starts
    /// on a new line and runs it once for each element of `iterable`. If the length of `iterable` is then
    /// unknown, marks the schema as computed at `span`.
    pub fn evaluate_loop(&mut self, iterable: Option<AbstractValue>, body: &Function, span: Span) {
        self.invalidate_assigned(&body.body);
        let may_call_closure =
            self.bindings.values().any(|value| matches!(value, AbstractValue::Closure(_)));
        if !self.function_index.may_read_input(&body.body) && !may_call_closure {
            return;
        }
        let count = iterable.as_ref().and_then(AbstractValue::get_length);
        let is_count_known = count.is_some();
        let step = self.build_loop(count.unwrap_or(Expr::Number(0)), |interpreter, index| {
            let element = match iterable {
                Some(AbstractValue::Range { start, .. }) if body.parameters.len() == 1 => {
                    Some(AbstractValue::Number(start + IntExpr::from_variable(index)))
                }
                _ => None,
            };
            for pattern in &body.parameters {
                interpreter.bind_pattern(pattern, element.clone());
            }
            interpreter.evaluate_expr(&body.body);
        });
        let Some(step) = step else { return };
        if !is_count_known {
            self.mark_computed(span);
        }
        self.end_line();
        self.steps.push(step);
    }
}

/// Returns the name that `pattern` binds, or an empty string if it is not a single identifier.
fn derive_label_name(pattern: &Pat) -> String {
    get_binding_name(pattern).unwrap_or_default()
}

/// Returns whether `statement` is `counter -= 1`.
fn is_decrement(statement: &Stmt, counter: &syn::Expr) -> bool {
    let Stmt::Expr(syn::Expr::Binary(binary), _) = statement else { return false };
    matches!(binary.op, BinOp::SubAssign(_))
        && get_path_name(&binary.left) == get_path_name(counter)
        && binary.right.span().source_text().as_deref() == Some("1")
}

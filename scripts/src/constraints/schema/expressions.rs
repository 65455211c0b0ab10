//! Interprets expressions: dispatches on their syntax, and evaluates names, ranges and arithmetic.

use super::function_index::Function;
use super::input_macro::Label;
use super::interpreter::{AbstractValue, Interpreter};
use super::syntax_queries::{get_path_name, is_compound_assignment};
use crate::constraints::expression::{Expr, Operator};
use crate::constraints::ir::IntExpr;
use std::rc::Rc;
use syn::visit::{self, Visit};
use syn::{spanned::Spanned, BinOp, Lit};

/// An arithmetic result with this many nodes becomes unknown. A sum that is accumulated statement
/// by statement would otherwise grow without limit.
const EXPRESSION_SIZE_LIMIT: usize = 50;

impl Interpreter<'_> {
    /// Records what `expression` reads, and returns its value if that is known.
    pub fn evaluate_expr(&mut self, expression: &syn::Expr) -> Option<AbstractValue> {
        match expression {
            syn::Expr::Lit(syn::ExprLit { lit: Lit::Int(literal), .. }) => {
                let number = literal.base10_parse::<i64>().ok()?;
                Some(AbstractValue::Number(Expr::Number(number.into())))
            }
            syn::Expr::Path(_) => self.evaluate_name(&get_path_name(expression)?),
            syn::Expr::Paren(syn::ExprParen { expr, .. })
            | syn::Expr::Cast(syn::ExprCast { expr, .. })
            | syn::Expr::Reference(syn::ExprReference { expr, .. }) => self.evaluate_expr(expr),
            syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
                Some(AbstractValue::Number(Expr::Number(0) - self.evaluate_number(expr)?))
            }
            syn::Expr::Binary(binary) => self.evaluate_binary(binary),
            syn::Expr::Range(range) => self.evaluate_range(range),
            syn::Expr::Macro(call) => self.evaluate_macro(&call.mac),
            syn::Expr::Call(call) => self.evaluate_call(call),
            syn::Expr::MethodCall(call) => self.evaluate_method_call(call),
            syn::Expr::Closure(closure) if self.function_index.may_read_input(closure) => {
                Some(AbstractValue::Closure(Rc::new(Function::from_closure(closure))))
            }
            syn::Expr::Repeat(repeat) => {
                self.evaluate_expr(&repeat.expr);
                Some(AbstractValue::List { length: self.evaluate_number(&repeat.len)? })
            }
            syn::Expr::Block(block) => {
                let outer_bindings = self.bindings.clone();
                let value = self.evaluate_statements(&block.block.stmts);
                self.bindings = outer_bindings;
                self.invalidate_assigned(expression);
                value
            }
            _ => {
                self.evaluate_side_effects(expression);
                None
            }
        }
    }

    /// Records the reads and assignments of an `expression` whose value is not tracked.
    fn evaluate_side_effects(&mut self, expression: &syn::Expr) {
        match expression {
            syn::Expr::Closure(_) => self.invalidate_assigned(expression),
            syn::Expr::Assign(assignment) => {
                let name = get_path_name(&assignment.left);
                let value = self
                    .evaluate_with_label(name.as_deref().unwrap_or_default(), &assignment.right);
                self.invalidate_assigned(expression);
                if let Some(name) = name {
                    self.set_binding(name, value);
                }
            }
            syn::Expr::ForLoop(for_loop) => self.evaluate_for_loop(for_loop),
            syn::Expr::While(while_loop) => self.evaluate_while_loop(while_loop),
            syn::Expr::Loop(infinite_loop) => {
                let body = Function::from_block(Vec::new(), &infinite_loop.body);
                self.evaluate_loop(None, &body, infinite_loop.span());
            }
            syn::Expr::If(_) | syn::Expr::Match(_) => self.evaluate_branch(expression),
            _ => visit::visit_expr(self, expression),
        }
    }

    /// Evaluates `expression`, and returns its value if that is a known number.
    pub fn evaluate_number(&mut self, expression: &syn::Expr) -> Option<IntExpr> {
        match self.evaluate_expr(expression)? {
            AbstractValue::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Evaluates `expression`, giving the name `name` to any `read_value!` in it.
    pub fn evaluate_with_label(
        &mut self,
        name: &str,
        expression: &syn::Expr,
    ) -> Option<AbstractValue> {
        let outer_label = std::mem::replace(&mut self.current_label, Label::from_identifier(name));
        let value = self.evaluate_expr(expression);
        self.current_label = outer_label;
        value
    }

    /// Returns the value of the local variable or the constant `name`. A cyclic constant is unknown.
    fn evaluate_name(&mut self, name: &str) -> Option<AbstractValue> {
        if let Some(value) = self.bindings.get(name) {
            return Some(value.clone());
        }
        let initializer = self.function_index.constants.get(name)?;
        if self.constant_stack.iter().any(|constant| constant == name) {
            return None;
        }
        self.constant_stack.push(name.to_owned());
        let value = self.evaluate_expr(initializer);
        self.constant_stack.pop();
        value
    }

    /// Evaluates `start..end` or `start..=end` to its start and its length.
    fn evaluate_range(&mut self, range: &syn::ExprRange) -> Option<AbstractValue> {
        // The end may read input, so it is evaluated even if the start is unknown.
        let start = self.evaluate_number(range.start.as_ref()?);
        let end = self.evaluate_number(range.end.as_ref()?)?;
        let start = start?;
        let is_inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
        let length = end - start.clone() + Expr::Number(is_inclusive.into());
        Some(AbstractValue::Range { start, length })
    }

    /// Evaluates a binary operation. A compound assignment updates its variable and has no value. Returns
    /// `None` unless both operands are known numbers and [`build_arithmetic`] supports the operation.
    fn evaluate_binary(&mut self, binary: &syn::ExprBinary) -> Option<AbstractValue> {
        let left = self.evaluate_number(&binary.left);
        let right = self.evaluate_number(&binary.right);
        let value = match (left, right) {
            (Some(left), Some(right)) => {
                build_arithmetic(binary.op, left, right).map(AbstractValue::Number)
            }
            _ => None,
        };
        if !is_compound_assignment(binary.op) {
            return value;
        }
        self.set_binding(get_path_name(&binary.left)?, value);
        None
    }
}

/// Builds `left operator right`. Returns `None` if the operator is unsupported or the result reaches
/// [`EXPRESSION_SIZE_LIMIT`].
fn build_arithmetic(operator: BinOp, left: IntExpr, right: IntExpr) -> Option<IntExpr> {
    let result = match operator {
        BinOp::Add(_) | BinOp::AddAssign(_) => left + right,
        BinOp::Sub(_) | BinOp::SubAssign(_) => left - right,
        BinOp::Mul(_) | BinOp::MulAssign(_) => left * right,
        BinOp::Div(_) | BinOp::DivAssign(_) => left / right,
        BinOp::Rem(_) => Expr::new_binary(Operator::Rem, left, right),
        BinOp::Shl(_) => left * Expr::new_binary(Operator::Pow, Expr::Number(2), right),
        _ => return None,
    };
    (result.collect_subexpressions().len() < EXPRESSION_SIZE_LIMIT).then_some(result)
}

/// Evaluates the children of the expressions that have no rule of their own.
impl Visit<'_> for Interpreter<'_> {
    fn visit_expr(&mut self, expression: &syn::Expr) {
        self.evaluate_expr(expression);
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        let field_name = field.member.span().source_text().unwrap_or_default();
        self.evaluate_with_label(&field_name, &field.expr);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.evaluate_statements(&block.stmts);
    }
}

//! Interprets an `if` or a `match` whose arms read input, as for queries of several types.
//!
//! Each arm that reads becomes a block. Its condition is the arm's own test together with the
//! negations of all earlier tests, so the arms of a branch are mutually exclusive.

use super::interpreter::{AbstractValue, Interpreter};
use super::model::Step;
use crate::constraints::expression::Relation;
use crate::constraints::ir::{encode_word, Condition, IntExpr};
use proc_macro2::Span;
use syn::{spanned::Spanned, BinOp, Expr, Lit, Pat, Stmt};

/// The macros that mark a `match` arm as unreachable.
const PANIC_MACROS: [&str; 4] = ["unreachable", "panic", "todo", "unimplemented"];

const ALWAYS_TRUE: Condition = Condition::All(Vec::new());

/// The arms of one branch that have been evaluated so far.
#[derive(Default)]
struct Branch {
    /// One step for each arm that reads input.
    steps: Vec<Step>,
    /// The negated test of each arm.
    negated_tests: Vec<Condition>,
    /// The span of the first test that cannot be expressed as a condition on the input.
    first_unknown_test: Option<Span>,
}

impl Interpreter<'_> {
    /// Evaluates an `if` or `match` expression, adding a block for each arm that reads input. Variables
    /// that it assigns become unknown, and an unknown test before such an arm marks the schema as computed.
    pub fn evaluate_branch(&mut self, expression: &Expr) {
        let mut branch = Branch::default();
        match expression {
            Expr::Match(match_expr) => self.add_match_arms(&mut branch, match_expr),
            _ => self.add_if_arms(&mut branch, expression),
        }
        self.finish_branch(branch);
        self.invalidate_assigned(expression);
    }

    /// Returns whether `statement` is an `if` such as `if kind == 1 { …; continue }`, for which the
    /// `remaining` statements of the block read input and act as the `else` arm.
    ///
    /// A `return` arm that reads nothing does not count: it is usually a shortcut in the solution,
    /// and the input continues regardless.
    pub fn is_early_exit_branch(&self, statement: &Expr, remaining: &[Stmt]) -> bool {
        let Expr::If(syn::ExprIf { then_branch, else_branch: None, .. }) = statement else {
            return false;
        };
        let exits = match then_branch.stmts.last() {
            Some(Stmt::Expr(Expr::Continue(_), _)) => true,
            Some(Stmt::Expr(Expr::Return(_), _)) => self.function_index.may_read_input(then_branch),
            _ => false,
        };
        exits && remaining.iter().any(|statement| self.function_index.may_read_input(statement))
    }

    /// Evaluates the `if` in `statement` with the `remaining` statements as its `else` arm.
    pub fn evaluate_early_exit(&mut self, statement: &Expr, remaining: &[Stmt]) {
        let mut branch = Branch::default();
        self.add_if_arms(&mut branch, statement);
        self.add_arm(&mut branch, Some(ALWAYS_TRUE), statement.span(), |interpreter| {
            interpreter.evaluate_statements(remaining);
        });
        self.finish_branch(branch);
    }

    /// Adds an arm that runs `body` if `test` holds. `test` is `None` if the test at `span` is unknown; the
    /// schema is then marked as computed if this arm or a later one reads input. An unconditional arm that
    /// reads sets `has_default_arm` on the tested variable.
    fn add_arm(
        &mut self,
        branch: &mut Branch,
        test: Option<Condition>,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) {
        if test.is_none() {
            branch.first_unknown_test.get_or_insert(span);
        }
        let test = test.unwrap_or(ALWAYS_TRUE);
        let is_default_arm = test == ALWAYS_TRUE;
        let mut conjuncts = branch.negated_tests.clone();
        conjuncts.push(test.clone());
        let condition = Condition::All(conjuncts);
        let discriminant = condition.variable_ids().first().copied();
        branch.negated_tests.push(negate_condition(test));

        let Some(step) = self.build_arm(condition, body) else { return };
        branch.steps.push(step);
        if let Some(span) = branch.first_unknown_test {
            self.mark_computed(span);
        }
        if is_default_arm && let Some(discriminant) = discriminant {
            self.schema.variables[discriminant].has_default_arm = true;
        }
    }

    /// Appends the steps of `branch` to the previous line, since a query's type and its arguments share a
    /// line, and then ends that line. Does nothing if no arm reads input.
    fn finish_branch(&mut self, branch: Branch) {
        if !branch.steps.is_empty() {
            self.remove_trailing_line_end();
            self.steps.extend(branch.steps);
            self.steps.push(Step::LineEnd);
        }
    }

    /// Adds the arms of an `if`/`else` chain. An `expression` other than `if` is the final `else`.
    fn add_if_arms(&mut self, branch: &mut Branch, expression: &Expr) {
        let Expr::If(if_expr) = expression else {
            self.add_arm(branch, Some(ALWAYS_TRUE), expression.span(), |interpreter| {
                interpreter.evaluate_expr(expression);
            });
            return;
        };
        let test = self.evaluate_condition(&if_expr.cond);
        self.add_arm(branch, test, if_expr.cond.span(), |interpreter| {
            interpreter.evaluate_statements(&if_expr.then_branch.stmts);
        });
        if let Some((_, else_branch)) = &if_expr.else_branch {
            self.add_if_arms(branch, else_branch);
        }
    }

    /// Adds the arms of `match_expr`, except those that only panic.
    fn add_match_arms(&mut self, branch: &mut Branch, match_expr: &syn::ExprMatch) {
        let scrutinee = self.evaluate_scrutinee(&match_expr.expr);
        for arm in match_expr.arms.iter().filter(|arm| !is_panic(&arm.body)) {
            let test = scrutinee.as_ref().and_then(|value| self.evaluate_pattern(value, &arm.pat));
            self.add_arm(branch, test, match_expr.expr.span(), |interpreter| {
                interpreter.bind_pattern(&arm.pat, scrutinee.clone());
                interpreter.evaluate_expr(&arm.body);
            });
        }
    }

    /// Evaluates a tested `expression`, ignoring `&`, `*` and `[..]`: `&word[..]` is the word itself.
    fn evaluate_scrutinee(&mut self, expression: &Expr) -> Option<AbstractValue> {
        match expression {
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => {
                self.evaluate_scrutinee(expr)
            }
            Expr::Index(slice) if is_full_range(&slice.index) => {
                self.evaluate_scrutinee(&slice.expr)
            }
            _ => self.evaluate_expr(expression),
        }
    }

    /// Returns the condition under which `scrutinee` matches `pattern`, or `None` unless it consists of
    /// wildcards, bindings, literals and ranges. Literals are added to the variable's `compared_literals`.
    fn evaluate_pattern(&mut self, scrutinee: &AbstractValue, pattern: &Pat) -> Option<Condition> {
        match pattern {
            Pat::Wild(_) | Pat::Ident(_) => Some(ALWAYS_TRUE),
            Pat::Or(alternatives) => {
                let cases =
                    alternatives.cases.iter().map(|case| self.evaluate_pattern(scrutinee, case));
                Some(Condition::Any(cases.collect::<Option<_>>()?))
            }
            Pat::Lit(literal) => {
                self.evaluate_comparison(scrutinee, Relation::Equal, &Expr::Lit(literal.clone()))
            }
            Pat::Range(range) => {
                let mut bounds = Vec::new();
                if let Some(start) = &range.start {
                    bounds.push(self.evaluate_comparison(
                        scrutinee,
                        Relation::GreaterOrEqual,
                        start,
                    )?);
                }
                if let Some(end) = &range.end {
                    let relation = match range.limits {
                        syn::RangeLimits::Closed(_) => Relation::LessOrEqual,
                        syn::RangeLimits::HalfOpen(_) => Relation::Less,
                    };
                    bounds.push(self.evaluate_comparison(scrutinee, relation, end)?);
                }
                Some(Condition::All(bounds))
            }
            _ => None,
        }
    }

    /// Converts the Boolean `expression` to a condition on the input, or returns `None` unless it consists
    /// of comparisons of known values. It also records what the operands read, and the compared literals.
    fn evaluate_condition(&mut self, expression: &Expr) -> Option<Condition> {
        match expression {
            Expr::Paren(inner) => self.evaluate_condition(&inner.expr),
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr, .. }) => {
                self.evaluate_condition(expr).map(negate_condition)
            }
            Expr::Binary(syn::ExprBinary {
                left,
                op: op @ (BinOp::And(_) | BinOp::Or(_)),
                right,
                ..
            }) => {
                let parts = vec![self.evaluate_condition(left)?, self.evaluate_condition(right)?];
                match op {
                    BinOp::And(_) => Some(Condition::All(parts)),
                    _ => Some(Condition::Any(parts)),
                }
            }
            Expr::Binary(binary) => {
                let left = self.evaluate_scrutinee(&binary.left)?;
                self.evaluate_comparison(&left, get_relation(binary.op)?, &binary.right)
            }
            _ => {
                self.evaluate_expr(expression);
                None
            }
        }
    }

    /// Builds the condition `left relation right`. A literal that a variable is tested for equality
    /// with is added to its `compared_literals`, since constraints seldom list the query types.
    fn evaluate_comparison(
        &mut self,
        left: &AbstractValue,
        relation: Relation,
        right: &Expr,
    ) -> Option<Condition> {
        let (left, right, literal) = match (left, right) {
            (AbstractValue::Number(number), _) => {
                // The offset moves to the right side: a `Usize1` that matches 0 is 1 in the input.
                let (base, offset) = number.clone().split_offset();
                let right = self.evaluate_number(right)? - IntExpr::Number(offset);
                let literal = right.as_number().map(|number| number.to_string());
                (base, right, literal)
            }
            (AbstractValue::Text(id), Expr::Lit(literal)) => {
                let text = match &literal.lit {
                    Lit::Str(string) => string.value(),
                    Lit::Char(character) => character.value().to_string(),
                    _ => return None,
                };
                (IntExpr::from_variable(*id), IntExpr::Number(encode_word(&text)), Some(text))
            }
            _ => return None,
        };
        if matches!(relation, Relation::Equal | Relation::NotEqual)
            && let Some(id) = left.as_variable_id()
            && let Some(literal) = literal
        {
            self.schema.variables[id].compared_literals.push(literal);
        }
        Some(Condition::Compare(left, relation, right))
    }
}

/// Returns the relation for `operator` if it is a comparison.
fn get_relation(operator: BinOp) -> Option<Relation> {
    match operator {
        BinOp::Le(_) => Some(Relation::LessOrEqual),
        BinOp::Lt(_) => Some(Relation::Less),
        BinOp::Ge(_) => Some(Relation::GreaterOrEqual),
        BinOp::Gt(_) => Some(Relation::Greater),
        BinOp::Eq(_) => Some(Relation::Equal),
        BinOp::Ne(_) => Some(Relation::NotEqual),
        _ => None,
    }
}

/// Negates `condition`, which must consist of comparisons, by De Morgan's laws.
fn negate_condition(condition: Condition) -> Condition {
    let negate_all = |parts: Vec<Condition>| parts.into_iter().map(negate_condition).collect();
    match condition {
        Condition::Compare(left, relation, right) => {
            Condition::Compare(left, relation.negated(), right)
        }
        Condition::All(parts) => Condition::Any(negate_all(parts)),
        Condition::Any(parts) => Condition::All(negate_all(parts)),
        Condition::InSet(..) | Condition::Prime(_) => {
            unreachable!("branch conditions contain only comparisons")
        }
    }
}

/// Returns whether `expression` is `..`.
fn is_full_range(expression: &Expr) -> bool {
    matches!(expression, Expr::Range(syn::ExprRange { start: None, end: None, .. }))
}

/// Returns whether `body` consists of a single call to one of [`PANIC_MACROS`].
fn is_panic(body: &Expr) -> bool {
    let call = match body {
        Expr::Macro(call) => &call.mac,
        Expr::Block(block) => match &block.block.stmts[..] {
            [Stmt::Macro(call)] => &call.mac,
            [Stmt::Expr(inner, _)] => return is_panic(inner),
            _ => return false,
        },
        _ => return false,
    };
    PANIC_MACROS.iter().any(|name| call.path.is_ident(name))
}

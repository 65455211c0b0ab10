//! Interval propagation: narrows each variable's interval so that a choice keeps later ones feasible.
//!
//! An expression is evaluated bottom-up to an interval, and the required interval is then pushed
//! top-down to its variables. With `n - 1 ≤ m ≤ 100`, the upper bound of `m` is 100, so that of
//! `n - 1` is 100, so that of `n` is 101. This repeats until nothing changes.
//!
//! Propagation never excludes a value that occurs in a valid input. It may keep one that occurs in
//! none, in which case sampling fails and retries. The narrowing methods return `None` on a conflict.
//! `sums` adds the methods for sum constraints.

use super::inverse::{solve_left_operand, solve_relation, solve_right_operand};
use crate::constraints::expression::{Expr, Operator, Relation};
use crate::constraints::interval::Interval;
use crate::constraints::ir::{
    is_prime, BlockId, Condition, Constraint, ConstraintKind, IntExpr, VariableRef,
};
use crate::constraints::schema::{BlockKind, InputSchema, VariableKind};

/// Limits the fixed-point iteration: `a < b` with `b < a` would narrow by only 1 in each round.
const MAX_ROUNDS: usize = 12;

/// The state of a sum constraint, excluding the current iteration.
#[derive(Clone, Copy)]
pub struct SumProgress {
    /// The sum over the completed iterations.
    pub completed: i128,
    /// What the iterations that have not started, of the loops that are in progress, may add.
    pub remaining: Interval,
}

impl SumProgress {
    pub const ZERO: Self = Self { completed: 0, remaining: Interval::from_value(0) };
}

/// Returns the interval of a subscripted element, if it is known.
type ElementLookup<'a> = &'a dyn Fn(&VariableRef) -> Option<Interval>;

/// Evaluates and narrows the variables' intervals for one iteration of a block.
pub struct Propagator<'a> {
    pub schema: &'a InputSchema,
    /// The interval of each variable, which is a single value once the variable is sampled.
    pub intervals: &'a mut [Interval],
    /// The block whose iteration is being sampled.
    pub current_block: BlockId,
    get_element: ElementLookup<'a>,
    /// Whether the current constraint belongs to `current_block`, so its subscripts can be resolved.
    can_resolve_subscripts: bool,
    /// The current constraint may narrow only the variables within this block.
    pub narrowing_scope: BlockId,
    has_changed: bool,
}

impl<'a> Propagator<'a> {
    /// Creates a propagator over `intervals` for which every subscripted element is unbounded.
    pub fn new(
        schema: &'a InputSchema,
        intervals: &'a mut [Interval],
        current_block: BlockId,
    ) -> Self {
        Self {
            schema,
            intervals,
            current_block,
            get_element: &|_| None,
            can_resolve_subscripts: false,
            narrowing_scope: current_block,
            has_changed: false,
        }
    }

    /// Makes `get_element` supply the intervals of subscripted elements.
    pub fn with_element_lookup(self, get_element: ElementLookup<'a>) -> Self {
        Self { get_element, ..self }
    }

    /// Narrows the intervals by `constraints`, each given with its index and its sum progress, to a
    /// fixed point or for [`MAX_ROUNDS`]. The error is the index of an unsatisfiable constraint.
    pub fn propagate_constraints<'c>(
        &mut self,
        constraints: impl Iterator<Item = (usize, &'c Constraint, SumProgress)> + Clone,
    ) -> Result<(), usize> {
        for _ in 0..MAX_ROUNDS {
            self.has_changed = false;
            for (index, constraint, progress) in constraints.clone() {
                self.apply_constraint(constraint, progress).ok_or(index)?;
            }
            if !self.has_changed {
                break;
            }
        }
        Ok(())
    }

    /// Narrows the intervals once by `constraint`. Returns `None` if it is certain to be violated. A
    /// condition applies only if its guards certainly hold, and distinctness and graph constraints are
    /// skipped. A conflicting condition is tolerated in a block that may be empty.
    fn apply_constraint(&mut self, constraint: &Constraint, progress: SumProgress) -> Option<()> {
        // A block that may have no iterations implies nothing about the variables outside it.
        let optional_block = self.find_optional_ancestor(constraint.block);
        self.narrowing_scope = optional_block.unwrap_or(self.current_block);
        self.can_resolve_subscripts = constraint.block == self.current_block;
        let is_satisfiable = match &constraint.kind {
            ConstraintKind::Condition(condition)
                if self.decide_all(&constraint.guards) == Some(true) =>
            {
                self.narrow_by_condition(condition).is_some() || optional_block.is_some()
            }
            ConstraintKind::Sum(sum) => {
                self.narrow_by_sum(sum, constraint.block, progress).is_some()
                    || (optional_block.is_some()
                        && self.is_sum_satisfiable(sum, constraint.block, progress))
            }
            _ => true,
        };
        is_satisfiable.then_some(())
    }

    /// Assumes that `condition` holds, and narrows the intervals of the variables in the current block.
    /// Returns `None` if it cannot hold.
    pub fn assume_condition(&mut self, condition: &Condition) -> Option<()> {
        self.narrowing_scope = self.current_block;
        self.can_resolve_subscripts = true;
        self.narrow_by_condition(condition)
    }

    /// Returns the outermost of `block` and its ancestors below the current block that may have no
    /// iterations.
    pub fn find_optional_ancestor(&self, block: BlockId) -> Option<BlockId> {
        self.schema
            .block_ancestors_below(block, self.current_block)
            .filter(|&ancestor| self.estimate_iteration_count(ancestor).low < 1)
            .last()
    }

    /// Returns the interval of the iteration count of `block` within one iteration of its parent.
    pub fn estimate_iteration_count(&self, block: BlockId) -> Interval {
        match &self.schema.blocks[block].kind {
            BlockKind::Once => Interval::from_value(1),
            BlockKind::Loop { count, .. } => self
                .estimate_expr(count)
                .intersect_with(Interval::at_least(0))
                .unwrap_or(Interval::from_value(0)),
            BlockKind::Arm(condition) => match self.decide_condition(condition) {
                Some(is_taken) => Interval::from_value(is_taken.into()),
                None => Interval { low: 0, high: 1 },
            },
        }
    }

    /// Returns an interval that contains every value of `expression` under the current intervals.
    pub fn estimate_expr(&self, expression: &IntExpr) -> Interval {
        expression.evaluate_interval(&|reference: &VariableRef| {
            if reference.subscripts.is_empty() {
                self.intervals[reference.variable]
            } else if self.can_resolve_subscripts {
                (self.get_element)(reference).unwrap_or(Interval::UNBOUNDED)
            } else {
                Interval::UNBOUNDED
            }
        })
    }

    /// Returns the truth value of `condition`, or `None` if the intervals do not determine it.
    fn decide_condition(&self, condition: &Condition) -> Option<bool> {
        match condition {
            Condition::Compare(left, relation, right) => {
                let left = self.estimate_expr(left);
                let right = self.estimate_expr(right);
                let is_possible = |relation: Relation| match relation {
                    Relation::NotEqual => left.as_single_value().is_none() || left != right,
                    _ => left.overlaps_with(solve_relation(relation, right)),
                };
                if !is_possible(*relation) {
                    Some(false)
                } else if is_possible(relation.negated()) {
                    None
                } else {
                    Some(true)
                }
            }
            Condition::InSet(operand, values) => {
                let value = self.estimate_expr(operand).as_single_value()?;
                Some(values.binary_search(&value).is_ok())
            }
            Condition::Prime(operand) => {
                self.estimate_expr(operand).as_single_value().map(is_prime)
            }
            Condition::All(parts) => self.decide_all(parts),
            Condition::Any(parts) => self.decide_connective(parts, true),
        }
    }

    /// Returns the truth value of the conjunction of `parts`, or `None` if it is undetermined.
    fn decide_all(&self, parts: &[Condition]) -> Option<bool> {
        self.decide_connective(parts, false)
    }

    /// Evaluates `parts` in three-valued logic: as a disjunction if `short_circuit_value` is true, and
    /// otherwise as a conjunction.
    fn decide_connective(&self, parts: &[Condition], short_circuit_value: bool) -> Option<bool> {
        let mut result = Some(!short_circuit_value);
        for part in parts {
            match self.decide_condition(part) {
                Some(value) if value == short_circuit_value => return Some(value),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// Returns whether `constraint` holds for all values in the intervals, so it needs no more checks. It
    /// is always false for a distinctness or graph constraint.
    pub fn is_entailed(&self, constraint: &Constraint, progress: SumProgress) -> bool {
        match &constraint.kind {
            ConstraintKind::Condition(condition) => {
                self.decide_all(&constraint.guards) == Some(false)
                    || self.decide_condition(condition) == Some(true)
            }
            ConstraintKind::Sum(sum) => {
                let violating_totals =
                    solve_relation(sum.relation.negated(), self.estimate_expr(&sum.limit));
                !self
                    .estimate_total(sum, constraint.block, progress)
                    .overlaps_with(violating_totals)
            }
            ConstraintKind::Distinct { .. } | ConstraintKind::Graph(_) => false,
        }
    }

    /// Narrows the intervals to values for which `condition` can hold. Returns `None` if there are none. A
    /// disjunction narrows only if a single alternative is still possible.
    fn narrow_by_condition(&mut self, condition: &Condition) -> Option<()> {
        match condition {
            Condition::Compare(left, Relation::NotEqual, right) => {
                self.exclude_endpoint(left, right)?;
                self.exclude_endpoint(right, left)
            }
            Condition::Compare(left, relation, right) => {
                self.narrow_expr(left, solve_relation(*relation, self.estimate_expr(right)))?;
                self.narrow_expr(
                    right,
                    solve_relation(relation.swap_operands(), self.estimate_expr(left)),
                )
            }
            Condition::InSet(operand, values) => {
                let interval = self.estimate_expr(operand);
                let mut candidates =
                    values.iter().copied().filter(|&value| interval.contains(value));
                let low = candidates.next()?;
                let high = candidates.next_back().unwrap_or(low);
                self.narrow_expr(operand, Interval { low, high })
            }
            Condition::Prime(operand) => {
                self.narrow_expr(operand, Interval::at_least(2))?;
                (self.decide_condition(condition) != Some(false)).then_some(())
            }
            Condition::All(parts) => {
                parts.iter().try_for_each(|part| self.narrow_by_condition(part))
            }
            Condition::Any(parts) => {
                let mut possible_parts =
                    parts.iter().filter(|part| self.decide_condition(part) != Some(false));
                let first_part = possible_parts.next()?;
                match possible_parts.next() {
                    None => self.narrow_by_condition(first_part),
                    Some(_) => Some(()),
                }
            }
        }
    }

    /// If `excluded` has a single value that is an endpoint of the interval of `expression`, removes
    /// that endpoint.
    fn exclude_endpoint(&mut self, expression: &IntExpr, excluded: &IntExpr) -> Option<()> {
        let interval = self.estimate_expr(expression);
        match self.estimate_expr(excluded).as_single_value() {
            Some(value) if value == interval.low => {
                self.narrow_expr(expression, Interval::at_least(value + 1))
            }
            Some(value) if value == interval.high => {
                self.narrow_expr(expression, Interval::at_most(value - 1))
            }
            _ => Some(()),
        }
    }

    /// Narrows the variables of `expression` to values for which it can lie in `target`, by inverting one
    /// operator at a time. Returns `None` if it cannot. Subscripted elements, loop indices and variables
    /// outside `narrowing_scope` are not narrowed.
    pub fn narrow_expr(&mut self, expression: &IntExpr, target: Interval) -> Option<()> {
        let interval = self.estimate_expr(expression);
        let target = interval.intersect_with(target)?;
        if target == interval {
            return Some(());
        }
        match expression {
            Expr::Number(_) => Some(()),
            Expr::Variable(reference) => {
                let variable = &self.schema.variables[reference.variable];
                // A loop index takes every value in its interval, regardless of the constraints.
                if reference.subscripts.is_empty()
                    && variable.kind != VariableKind::Index
                    && self.schema.is_within(variable.block, self.narrowing_scope)
                {
                    self.intervals[reference.variable] = target;
                    self.has_changed = true;
                }
                Some(())
            }
            Expr::Abs(operand) => {
                let signed = self.estimate_expr(operand);
                let low = if signed.low > -target.low { target.low } else { -target.high };
                let high = if signed.high < target.low { -target.low } else { target.high };
                self.narrow_expr(operand, Interval { low, high })
            }
            Expr::Binary(Operator::Mul, left, right) if left == right => {
                let exponent = Interval::from_value(2);
                self.narrow_expr(
                    left,
                    solve_left_operand(Operator::Pow, self.estimate_expr(left), exponent, target),
                )
            }
            Expr::Binary(operator, left, right) => {
                let right_interval = self.estimate_expr(right);
                let left_target =
                    solve_left_operand(*operator, self.estimate_expr(left), right_interval, target);
                self.narrow_expr(left, left_target)?;
                let right_target = solve_right_operand(
                    *operator,
                    self.estimate_expr(left),
                    right_interval,
                    target,
                );
                self.narrow_expr(right, right_target)
            }
        }
    }
}

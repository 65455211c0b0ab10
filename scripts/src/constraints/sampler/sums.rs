//! Interval propagation for sum constraints.
//!
//! A total consists of the completed iterations, the pending iteration, and those that have not
//! started. Take `sum n ≤ 10` over three test cases with `n ≥ 2`. If the first has `n = 5`, then the
//! second has a budget of `10 - 5 - 2 = 3`, because the third needs at least 2.
//!
//! The parameter `term_block` is the block in each iteration of which the sum's term is added.

use super::inverse::solve_relation;
use super::propagation::{Propagator, SumProgress};
use crate::constraints::expression::Operator;
use crate::constraints::interval::Interval;
use crate::constraints::ir::{BlockId, SumConstraint};

impl Propagator<'_> {
    /// Returns the interval of what one iteration of `block` adds to `sum`.
    pub fn estimate_contribution(
        &self,
        sum: &SumConstraint,
        term_block: BlockId,
        block: BlockId,
    ) -> Interval {
        let mut contribution = self.estimate_expr(&sum.term);
        for inner in self.schema.block_ancestors_below(term_block, block) {
            contribution =
                contribution.apply_operator(Operator::Mul, self.estimate_iteration_count(inner));
        }
        contribution
    }

    /// Returns the block with the pending iteration of `sum`: the current block if the sum is in
    /// progress, and otherwise the sum's scope.
    fn get_pending_block(&self, sum: &SumConstraint) -> BlockId {
        if self.schema.is_within(self.current_block, sum.scope) {
            self.current_block
        } else {
            sum.scope
        }
    }

    /// Returns the interval of what all iterations except the pending one add to `sum`.
    fn estimate_other_iterations(&self, sum: &SumConstraint, progress: SumProgress) -> Interval {
        if self.get_pending_block(sum) != self.current_block {
            return Interval::from_value(0);
        }
        progress.remaining.apply_operator(Operator::Add, Interval::from_value(progress.completed))
    }

    /// Returns the interval of the final total of `sum`.
    pub fn estimate_total(
        &self,
        sum: &SumConstraint,
        term_block: BlockId,
        progress: SumProgress,
    ) -> Interval {
        let pending = self.estimate_contribution(sum, term_block, self.get_pending_block(sum));
        self.estimate_other_iterations(sum, progress).apply_operator(Operator::Add, pending)
    }

    /// Returns whether the scope of `sum` has not started and may have no iterations.
    fn is_scope_optional(&self, sum: &SumConstraint) -> bool {
        self.get_pending_block(sum) != self.current_block
            && self.find_optional_ancestor(sum.scope).is_some()
    }

    /// Returns whether `sum` may still be satisfied, by its total or because its scope may not run.
    pub fn is_sum_satisfiable(
        &self,
        sum: &SumConstraint,
        term_block: BlockId,
        progress: SumProgress,
    ) -> bool {
        if self.is_scope_optional(sum) {
            return true;
        }
        let valid_totals = solve_relation(sum.relation, self.estimate_expr(&sum.limit));
        self.estimate_total(sum, term_block, progress).overlaps_with(valid_totals)
    }

    /// Narrows the term of `sum`, the count of the next loop that contributes to it, and its limit. Returns
    /// `None` on a conflict. Only the term is narrowed if the sum's scope may have no iterations.
    pub fn narrow_by_sum(
        &mut self,
        sum: &SumConstraint,
        term_block: BlockId,
        progress: SumProgress,
    ) -> Option<()> {
        let valid_totals = solve_relation(sum.relation, self.estimate_expr(&sum.limit));
        let budget = valid_totals
            .apply_operator(Operator::Sub, self.estimate_other_iterations(sum, progress));
        let pending_block = self.get_pending_block(sum);
        if pending_block == term_block {
            self.narrow_expr(&sum.term, budget)?;
        } else if self.estimate_expr(&sum.term).low >= 0 {
            self.narrow_expr(&sum.term, Interval::at_most(budget.high))?;
        }
        if self.is_scope_optional(sum) {
            return Some(());
        }
        self.narrowing_scope = self.current_block;
        let schema = self.schema;
        if let Some(next_block) = schema.block_ancestors_below(term_block, pending_block).last()
            && let Some(count) = schema.get_loop_count(next_block)
        {
            let min_contribution = self.estimate_contribution(sum, term_block, next_block).low;
            if min_contribution > 0 {
                let max_count = Operator::Div.apply_to(budget.high, min_contribution);
                self.narrow_expr(count, Interval::at_most(max_count))?;
            }
        }
        let total = self.estimate_total(sum, term_block, progress);
        self.narrow_expr(&sum.limit, solve_relation(sum.relation.swap_operands(), total))
    }
}

//! The backtracking search: samples the iterations of each block, and retries those that fail.

use super::propagation::{Propagator, SumProgress};
use super::state::Sampler;
use crate::constraints::expression::Operator;
use crate::constraints::interval::Interval;
use crate::constraints::ir::{
    encode_word, BlockId, Condition, Constraint, ConstraintKind, VariableId,
};
use crate::constraints::parsed_input::MAX_ITERATIONS;
use crate::constraints::schema::{InputSchema, VariableKind, ROOT_BLOCK};
use crate::constraints::toolkit::Choices;
use fnv::FnvHashSet;

/// The number of attempts for one iteration. Under a distinctness constraint, it is multiplied by
/// about the loop's iteration count.
const MAX_ATTEMPTS: usize = 24;
/// The number of attempts for the root block.
const MAX_ROOT_ATTEMPTS: usize = 10 * MAX_ATTEMPTS;

/// The odd multiplier of the tuple hash: 2⁶⁴ divided by the golden ratio.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A sum constraint to which every iteration of the current loop contributes.
struct SpanningSum {
    constraint_index: usize,
    /// What the remaining iterations of the enclosing loops may add.
    outer_remaining: Interval,
    /// What one iteration of the current loop may add.
    per_iteration: Interval,
}

impl Sampler<'_> {
    /// Samples the entire input into `self.input`. Returns `None` if [`MAX_ROOT_ATTEMPTS`] or the
    /// backtracking budget run out, with the cause in `last_failure`.
    pub fn sample_root_block(&mut self, choices: &mut Choices) -> Option<()> {
        let plan = self.plan;
        let active: Vec<usize> = (0..plan.constraints.len())
            .filter(|&index| !is_enforced_by_domain(self.schema, self.get_constraint(index)))
            .collect();
        self.sample_with_retries(
            choices,
            ROOT_BLOCK,
            0,
            &plan.intervals,
            &active,
            MAX_ROOT_ATTEMPTS,
        )
    }

    /// Samples `iteration` of `block` in up to `max_attempts` attempts, rolling back each failed one.
    /// Discarded elements count against the backtracking budget, and no attempt is made once it is
    /// exceeded.
    fn sample_with_retries(
        &mut self,
        choices: &mut Choices,
        block: BlockId,
        iteration: usize,
        intervals: &[Interval],
        active: &[usize],
        max_attempts: usize,
    ) -> Option<()> {
        let saved_element_count = self.element_count;
        let saved_progress: Vec<SumProgress> =
            active.iter().map(|&index| self.sum_progress[index]).collect();
        let mut is_first_attempt = true;
        choices.retry_until_some(max_attempts, |choices| {
            if self.is_over_budget(saved_element_count) {
                return None;
            }
            self.input.set_current_iteration(block, iteration);
            let result =
                self.sample_iteration(choices, block, intervals.to_vec(), active, is_first_attempt);
            is_first_attempt = false;
            if result.is_none() {
                self.input.truncate_block(block, iteration);
                self.discard_count += 1 + self.element_count - saved_element_count;
                self.element_count = saved_element_count;
                for (&index, &progress) in active.iter().zip(&saved_progress) {
                    self.sum_progress[index] = progress;
                }
            }
            result
        })
    }

    /// Makes one attempt at the current iteration of `block`: its variables, then its child blocks.
    fn sample_iteration(
        &mut self,
        choices: &mut Choices,
        block: BlockId,
        mut intervals: Vec<Interval>,
        active: &[usize],
        is_first_attempt: bool,
    ) -> Option<()> {
        let schema = self.schema;
        self.reset_aggregates(block, active);
        if let Some(index) = schema.get_loop_index(block) {
            intervals[index] = Interval::from_value(self.input.get_current_element(index)?);
        }
        self.propagate_constraints(&mut intervals, block, active)?;
        for &id in &self.plan.sampling_order[block] {
            let value = self.sample_value(choices, id, &mut intervals, active, is_first_attempt)?;
            self.input.columns[id].push(value);
            self.element_count += 1;
        }
        for child in schema.child_blocks(block) {
            self.sample_block(choices, child, &intervals, active)?;
            self.finish_word(child, &mut intervals, active)?;
        }
        self.update_aggregates(block, active)
    }

    /// Samples all iterations of `block` within the current iteration of its parent. It first proposes
    /// entire columns and drops the constraints that are already entailed, and it tracks what the remaining
    /// iterations add to each sum. Returns `None` if an iteration fails or the input would be too large.
    fn sample_block(
        &mut self,
        choices: &mut Choices,
        block: BlockId,
        parent_intervals: &[Interval],
        parent_active: &[usize],
    ) -> Option<()> {
        let schema = self.schema;
        let Some(iterations) = self.input.open_block(block) else {
            return self.abort_as_too_large();
        };
        if iterations.is_empty() {
            return Some(());
        }
        let mut intervals = parent_intervals.to_vec();
        if let Some(index) = schema.get_loop_index(block) {
            intervals[index] = Interval { low: 0, high: iterations.len() as i128 - 1 };
        }
        let mut active = parent_active.to_vec();
        active.retain(|&index| schema.is_within(self.get_constraint(index).block, block));
        self.propose_columns(choices, block, iterations.len(), &mut intervals, &active)?;

        let propagator = Propagator::new(schema, &mut intervals, schema.get_parent_block(block));
        active.retain(|&index| {
            !propagator.is_entailed(self.get_constraint(index), self.sum_progress[index])
        });
        let mut sums = Vec::new();
        let mut max_attempts = MAX_ATTEMPTS;
        for &index in &active {
            let constraint = self.get_constraint(index);
            match &constraint.kind {
                ConstraintKind::Sum(sum) if !schema.is_within(sum.scope, block) => {
                    sums.push(SpanningSum {
                        constraint_index: index,
                        outer_remaining: self.sum_progress[index].remaining,
                        per_iteration: propagator.estimate_contribution(
                            sum,
                            constraint.block,
                            block,
                        ),
                    })
                }
                ConstraintKind::Distinct { .. } if constraint.block == block => {
                    max_attempts = MAX_ATTEMPTS * (iterations.end + 4);
                }
                _ => {}
            }
        }

        let initial_element_count = self.element_count;
        for iteration in iterations.clone() {
            let remaining_count = Interval::from_value((iterations.end - 1 - iteration) as i128);
            for sum in &sums {
                let remaining = sum.per_iteration.apply_operator(Operator::Mul, remaining_count);
                self.sum_progress[sum.constraint_index].remaining =
                    sum.outer_remaining.apply_operator(Operator::Add, remaining);
            }
            self.sample_with_retries(choices, block, iteration, &intervals, &active, max_attempts)?;
            // Without a limit on a sum, the first iteration predicts the size of the entire loop.
            if iteration == iterations.start && sums.is_empty() {
                let iteration_size = self.element_count - initial_element_count;
                if iteration_size.saturating_mul(iterations.len()) > 4 * MAX_ITERATIONS {
                    return self.abort_as_too_large();
                }
            }
        }
        for sum in sums {
            self.sum_progress[sum.constraint_index].remaining = sum.outer_remaining;
        }
        Some(())
    }

    /// If `block` holds the letters of a word, stores the code of the completed word and narrows
    /// `intervals` by it under the `active` conditions. Returns `None` on a conflict.
    fn finish_word(
        &mut self,
        block: BlockId,
        intervals: &mut [Interval],
        active: &[usize],
    ) -> Option<()> {
        let schema = self.schema;
        let length = schema.get_loop_count(block).and_then(|count| count.as_variable_id());
        let Some(word) = length.and_then(|length| schema.find_owning_word(length)) else {
            return Some(());
        };
        let mut text = String::new();
        self.input.write_element(word, &mut text);
        let code = encode_word(&text);
        self.input.columns[word].push(code);
        intervals[word] = Interval::from_value(code);
        let mut conditions = active.to_vec();
        conditions.retain(|&index| {
            matches!(self.get_constraint(index).kind, ConstraintKind::Condition(_))
        });
        self.propagate_constraints(intervals, schema.get_parent_block(block), &conditions)
    }

    /// Resets the `active` sum and distinctness constraints whose scope is `block`.
    fn reset_aggregates(&mut self, block: BlockId, active: &[usize]) {
        for &index in active {
            match &self.get_constraint(index).kind {
                ConstraintKind::Sum(sum) if sum.scope == block => {
                    self.sum_progress[index] = SumProgress::ZERO
                }
                ConstraintKind::Distinct { scope, .. } if *scope == block => {
                    self.used_tuples[index] = FnvHashSet::default();
                }
                _ => {}
            }
        }
    }

    /// Adds the completed iteration of `block` to its `active` sum and distinctness constraints.
    /// Fails if the iteration repeats a tuple.
    fn update_aggregates(&mut self, block: BlockId, active: &[usize]) -> Option<()> {
        for &index in active {
            let constraint = self.get_constraint(index);
            if constraint.block != block {
                continue;
            }
            match &constraint.kind {
                ConstraintKind::Sum(sum) => {
                    let term = self.input.evaluate_expr(&sum.term)?;
                    let progress = &mut self.sum_progress[index];
                    progress.completed = Operator::Add.apply_to(progress.completed, term);
                }
                ConstraintKind::Distinct { members, .. } => {
                    let hash = self.hash_current_tuple(members)?;
                    if !self.used_tuples[index].insert(hash) {
                        return self.fail_on_constraint(index);
                    }
                }
                ConstraintKind::Condition(_) | ConstraintKind::Graph(_) => {}
            }
        }
        Some(())
    }

    /// Hashes the current elements of `members`. Returns `None` if one is missing.
    fn hash_current_tuple(&self, members: &[VariableId]) -> Option<u64> {
        let mut hash: u64 = 0;
        for &id in members {
            let element = self.input.get_current_element(id)? as u64;
            hash = (hash.rotate_left(29) ^ element).wrapping_mul(HASH_MULTIPLIER);
        }
        Some(hash)
    }
}

/// Returns whether `constraint` is a set membership that sampling from the variable's allowed values
/// already guarantees. A word is excluded, because its letters are sampled individually.
fn is_enforced_by_domain(schema: &InputSchema, constraint: &Constraint) -> bool {
    let Some(Condition::InSet(operand, _)) = constraint.as_unguarded_condition() else {
        return false;
    };
    operand
        .as_variable_id()
        .is_some_and(|id| !matches!(schema.variables[id].kind, VariableKind::Word { .. }))
}

//! The state of one sampling run, which `search`, `values` and `proposals` operate on.
//!
//! Their methods return `None` on failure, with the cause in `Sampler::last_failure`. A parameter
//! named `active` lists the constraints that can still be violated in the current block, as indices
//! into `SamplingPlan::constraints`. One named `intervals` has an interval for each variable.

use super::plan::SamplingPlan;
use super::propagation::{Propagator, SumProgress};
use crate::constraints::interval::Interval;
use crate::constraints::ir::{BlockId, Constraint, VariableId, VariableRef};
use crate::constraints::parsed_input::{ParsedInput, MAX_ITERATIONS};
use crate::constraints::schema::InputSchema;
use fnv::FnvHashSet;

/// The backtracking budget: this many discarded elements for each retained one, plus a base amount.
const DISCARDS_PER_ELEMENT: usize = 30;
const BASE_DISCARD_BUDGET: usize = 30_000;

/// The reason that no input was generated.
pub enum SamplingFailure {
    /// The constraint at this index in the plan could not be satisfied.
    Constraint(usize),
    TooLarge,
}

/// Values that were generated in advance for consecutive iterations of one variable.
#[derive(Clone, Default)]
struct Proposal {
    first_iteration: usize,
    values: Vec<i128>,
}

/// A partially generated input, with the bookkeeping for its constraints.
pub struct Sampler<'a> {
    pub schema: &'a InputSchema,
    pub plan: &'a SamplingPlan,
    /// The texts of the words that constraints refer to by their codes.
    pub words: &'a [String],
    pub input: ParsedInput<'a>,
    /// The latest proposal for each variable.
    proposals: Vec<Proposal>,
    /// For each constraint that is a sum, its progress.
    pub sum_progress: Vec<SumProgress>,
    /// For each distinctness constraint, the hashes of the used tuples. A collision only costs a retry.
    pub used_tuples: Vec<FnvHashSet<u64>>,
    /// The number of retained elements, including the choices recorded for proposals.
    pub element_count: usize,
    /// The number of elements and candidate values that were discarded.
    pub discard_count: usize,
    pub last_failure: SamplingFailure,
}

impl<'a> Sampler<'a> {
    /// Creates a sampler with an empty input.
    pub fn new(schema: &'a InputSchema, plan: &'a SamplingPlan, words: &'a [String]) -> Self {
        Self {
            schema,
            plan,
            words,
            input: ParsedInput::new(schema),
            proposals: vec![Proposal::default(); schema.variables.len()],
            sum_progress: vec![SumProgress::ZERO; plan.constraints.len()],
            used_tuples: vec![FnvHashSet::default(); plan.constraints.len()],
            element_count: 0,
            discard_count: 0,
            last_failure: SamplingFailure::TooLarge,
        }
    }

    /// Returns the plan's constraint at `index`.
    pub fn get_constraint(&self, index: usize) -> &'a Constraint {
        &self.plan.constraints[index].constraint
    }

    /// Proposes `values` for the next iterations of the variable `id`.
    pub fn set_proposal(&mut self, id: VariableId, values: Vec<i128>) {
        self.proposals[id] = Proposal { first_iteration: self.input.columns[id].len(), values };
    }

    /// Returns the proposed value for the next element of the variable `id`, if there is one.
    pub fn get_proposed_value(&self, id: VariableId) -> Option<i128> {
        let proposal = &self.proposals[id];
        let offset = self.input.columns[id].len().checked_sub(proposal.first_iteration)?;
        proposal.values.get(offset).copied()
    }

    /// Narrows `intervals` by the `active` constraints in the current iteration of `block`. On a
    /// conflict, records the violated constraint in `last_failure` and returns `None`.
    pub fn propagate_constraints(
        &mut self,
        intervals: &mut [Interval],
        block: BlockId,
        active: &[usize],
    ) -> Option<()> {
        if active.is_empty() {
            return Some(());
        }
        let get_element =
            |reference: &VariableRef| self.input.get_element(reference).map(Interval::from_value);
        let constraints = active
            .iter()
            .map(|&index| (index, self.get_constraint(index), self.sum_progress[index]));
        let result = Propagator::new(self.schema, intervals, block)
            .with_element_lookup(&get_element)
            .propagate_constraints(constraints);
        match result {
            Ok(()) => Some(()),
            Err(index) => self.fail_on_constraint(index),
        }
    }

    /// Returns whether the input is too large, or backtracking has exceeded the budget that
    /// `retained_count` elements allow.
    pub fn is_over_budget(&self, retained_count: usize) -> bool {
        self.discard_count > DISCARDS_PER_ELEMENT * retained_count + BASE_DISCARD_BUDGET
            || self.element_count > MAX_ITERATIONS
    }

    /// Records that the constraint at `index` could not be satisfied, and returns `None`.
    pub fn fail_on_constraint(&mut self, index: usize) -> Option<()> {
        self.last_failure = SamplingFailure::Constraint(index);
        None
    }

    /// Records that the input is too large, exhausts the budget to prevent retries, and returns `None`.
    pub fn abort_as_too_large(&mut self) -> Option<()> {
        self.last_failure = SamplingFailure::TooLarge;
        self.discard_count += MAX_ITERATIONS * DISCARDS_PER_ELEMENT;
        None
    }
}

//! Chooses the value of one variable, consistently with the active constraints.

use super::domain::Domain;
use super::patterns::match_congruence;
use super::roles::Role;
use super::state::Sampler;
use crate::constraints::interval::Interval;
use crate::constraints::ir::{encode_word, VariableId};
use crate::constraints::schema::VariableKind;
use crate::constraints::toolkit::{find_nearby_value, Choices};

impl<'a> Sampler<'a> {
    /// Chooses the next element of the variable `id` with the distribution of its role, and narrows
    /// `intervals` accordingly; returns `None` if no consistent value is found. The `max_size` of `choices`
    /// caps sizes and any variable named `n`. A proposed value is used only if `is_first_attempt`, except
    /// that the length of a word with a set of values always picks and proposes one of them.
    pub fn sample_value(
        &mut self,
        choices: &mut Choices,
        id: VariableId,
        intervals: &mut [Interval],
        active: &[usize],
        is_first_attempt: bool,
    ) -> Option<i128> {
        let variable = &self.schema.variables[id];
        let role = self.plan.roles[id];
        let is_word_length = variable.kind == VariableKind::Length;
        if is_word_length {
            self.propose_word(choices, id);
        }
        if let Some(max_size) = choices.shape.max_size
            && (role != Role::Value || variable.name == "n")
        {
            let interval = &mut intervals[id];
            interval.high = interval.high.min(i128::from(max_size).max(interval.low));
        }
        let domain = self.build_domain(id, intervals, active)?;
        let candidate = match (self.get_proposed_value(id), role) {
            (Some(value), _) if is_first_attempt || is_word_length => {
                domain.find_nearest_index(value)
            }
            (_, Role::Value) => choices.int(domain.indices.clone()),
            (_, Role::Size) => choices.size(domain.indices.clone()),
            (_, Role::TestCaseCount { min_to_reach_limit }) => choices.sample_case_count(
                domain.indices.clone(),
                domain.find_nearest_index(min_to_reach_limit),
            ),
        };
        if active.is_empty() {
            let value = domain.get_value(candidate);
            intervals[id] = Interval::from_value(value);
            return Some(value);
        }
        self.assign_nearest_consistent(id, &domain, candidate, intervals, active)
    }

    /// Assigns to the variable `id` the value at the index `candidate` of `domain` or, if that causes a
    /// conflict, a nearby one that does not. Returns the value, and leaves `intervals` narrowed by it. If
    /// there is none, it charges the probes to the backtracking budget and returns `None`.
    fn assign_nearest_consistent(
        &mut self,
        id: VariableId,
        domain: &Domain,
        candidate: i64,
        intervals: &mut [Interval],
        active: &[usize],
    ) -> Option<i128> {
        let block = self.schema.variables[id].block;
        let saved_intervals = intervals.to_vec();
        let mut try_assign = |index: i64| {
            intervals.copy_from_slice(&saved_intervals);
            intervals[id] = Interval::from_value(domain.get_value(index));
            self.propagate_constraints(intervals, block, active).is_some()
        };
        if try_assign(candidate) {
            return Some(domain.get_value(candidate));
        }
        let mut probe_count = 0;
        let nearest = find_nearby_value(candidate, domain.indices.clone(), |index| {
            probe_count += 1;
            try_assign(index)
        });
        // The last probe need not have been the result, so the result is assigned again.
        if let Some(index) = nearest
            && try_assign(index)
        {
            return Some(domain.get_value(index));
        }
        self.discard_count += probe_count;
        None
    }

    /// Returns the values in the interval of the variable `id` that are in its allowed set or, if it
    /// has none, that satisfy the `active` congruence with the largest known modulus. Returns `None`
    /// if there are no such values.
    pub fn build_domain(
        &self,
        id: VariableId,
        intervals: &[Interval],
        active: &[usize],
    ) -> Option<Domain<'a>> {
        if let Some(values) = &self.plan.allowed_values[id] {
            return Domain::from_set(values, intervals[id]);
        }
        let congruences = active.iter().filter_map(|&index| {
            let (modulus, remainder) = match_congruence(self.get_constraint(index), id)?;
            let modulus = modulus
                .evaluate_interval(&|reference| intervals[reference.variable])
                .as_single_value()?;
            (modulus > 0).then_some((modulus, remainder))
        });
        let (modulus, remainder) = congruences.max().unwrap_or((1, 0));
        Domain::from_congruence(intervals[id], modulus, remainder)
    }

    /// If the word with the length variable `length` has a set of allowed values, picks one of them
    /// and proposes its length and its letters.
    fn propose_word(&mut self, choices: &mut Choices, length: VariableId) {
        let Some(word) = self.schema.find_owning_word(length) else { return };
        let VariableKind::Word { letter, .. } = self.schema.variables[word].kind else { return };
        let Some(codes @ [_, ..]) = self.plan.allowed_values[word].as_deref() else { return };
        let code = choices.pick(codes);
        let text =
            self.words.iter().find(|text| encode_word(text) == code).map_or("", String::as_str);
        let letters: Vec<i128> =
            text.chars().map(|character| u32::from(character).into()).collect();
        self.set_proposal(length, vec![letters.len() as i128]);
        self.set_proposal(letter, letters);
    }
}

//! Resolves names and subscripts to elements, relative to one variable, the *anchor*.
//!
//! A constraint is checked in each iteration of its anchor's block, and the anchor's subscripts bind the
//! index letters. With `l_{i+1}` as the anchor of `r_i < l_{i+1}`, `i` is the previous iteration, so the
//! constraint is "the previous `r` is less than the current `l`". A subscript that is not an unbound
//! letter, as in `a_1`, becomes a guard on the iteration.
//!
//! The text's indices start at a base, usually 1. The IR's iterations start at 0.

use crate::constraints::diagnostics::Cause;
use crate::constraints::expression::{Expr, Relation};
use crate::constraints::ir::{Condition, IntExpr, VariableId, VariableRef, DECIMAL_SCALE};
use crate::constraints::parse::ast::{Expression, Name};
use crate::constraints::resolve::{find_variables, resolve_reference};
use crate::constraints::schema::{InputSchema, VariableKind};
use std::collections::HashMap;

/// The text's conventions for indices.
pub struct Indexing {
    /// The index of an array's first element: 0 or 1.
    pub default_base: i128,
    /// The variables whose innermost loop has another base, as an array of parents may start at 2.
    pub bases: HashMap<VariableId, i128>,
    /// The one-letter names in the text. If it has a `Q`, a subscript `q` is an index and not that variable.
    pub single_letter_names: Vec<String>,
}

impl Indexing {
    /// Returns the first index of the loop around `variable` at `level`, where the innermost loop is level 0.
    fn get_base(&self, variable: VariableId, level: usize) -> IntExpr {
        match self.bases.get(&variable) {
            Some(&base) if level == 0 => Expr::Number(base),
            _ => Expr::Number(self.default_base),
        }
    }
}

/// The meaning of names in the iterations of one anchor.
pub struct Scope<'a> {
    pub schema: &'a InputSchema,
    pub anchor: VariableId,
    indexing: &'a Indexing,
    /// The index letters that the anchor's subscripts bind.
    index_bindings: HashMap<String, IndexBinding>,
    /// The iteration of each loop block that one of the anchor's subscripts fixes.
    fixed_iterations: HashMap<usize, IntExpr>,
}

/// An index letter that ranges over the loop `block`, and has `value` in the current iteration.
struct IndexBinding {
    block: usize,
    value: IntExpr,
}

impl<'a> Scope<'a> {
    /// Creates the scope of `anchor`, with no index letter bound.
    pub fn new(schema: &'a InputSchema, indexing: &'a Indexing, anchor: VariableId) -> Self {
        Self {
            schema,
            anchor,
            indexing,
            index_bindings: HashMap::new(),
            fixed_iterations: HashMap::new(),
        }
    }

    /// Returns the block in which the anchor is read.
    pub fn get_anchor_block(&self) -> usize {
        self.schema.variables[self.anchor].block
    }

    /// Binds the index letters in the anchor's `indices`, which align with its innermost loops. Returns a
    /// guard on the iteration for each index that is not an unbound letter plus a constant. It also records
    /// that iteration, so that other names with the same index denote the current element.
    pub fn bind_indices(&mut self, indices: &[Expression]) -> Result<Vec<Condition>, Cause> {
        let mut guards = Vec::new();
        let loops = self.schema.get_enclosing_loops(self.anchor);
        for (level, (&block, index)) in loops.iter().zip(indices.iter().rev()).enumerate().rev() {
            let iteration =
                IntExpr::from_variable(self.schema.get_loop_index(block).unwrap_or(self.anchor));
            let base = self.indexing.get_base(self.anchor, level);
            let (variable_part, offset) = index.clone().split_offset();
            match variable_part.as_variable() {
                Some(letter) if self.is_unbound_index(letter) => {
                    let value = iteration + base - Expr::Number(offset);
                    self.index_bindings
                        .insert(letter.identifier.clone(), IndexBinding { block, value });
                }
                _ => {
                    let fixed_iteration = self.lower_expression(index)? - base;
                    guards.push(Condition::Compare(
                        iteration,
                        Relation::Equal,
                        fixed_iteration.clone(),
                    ));
                    self.fixed_iterations.insert(block, fixed_iteration);
                }
            }
        }
        Ok(guards)
    }

    /// Returns whether `name` is an index letter that the anchor's subscripts have not bound. An index
    /// letter is `i`, `j`, a letter that denotes no variable, or a lowercase letter whose uppercase form is
    /// a name in the text.
    pub fn is_unbound_index(&self, name: &Name) -> bool {
        let letter = &name.identifier;
        if letter.len() != 1 || name.has_subscripts() || self.index_bindings.contains_key(letter) {
            return false;
        }
        let has_uppercase_variant = letter.chars().all(char::is_lowercase)
            && self.indexing.single_letter_names.contains(&letter.to_uppercase());
        name.is_conventional_index()
            || has_uppercase_variant
            || find_variables(self.schema, name).is_empty()
    }

    /// Resolves every name in `condition`, and cross-multiplies each comparison to eliminate fractions and
    /// decimals.
    pub fn lower_condition(&self, condition: &Condition<Name>) -> Result<Condition, Cause> {
        let lower_each = |conditions: &[Condition<Name>]| -> Result<Vec<Condition>, Cause> {
            conditions.iter().map(|condition| self.lower_condition(condition)).collect()
        };
        Ok(match condition {
            Condition::Compare(left, relation, right) => {
                let (left, right) = self.lower_operands(left, right)?;
                Condition::Compare(left, *relation, right)
            }
            Condition::InSet(operand, values) => {
                Condition::InSet(self.lower_expression(operand)?, values.clone())
            }
            Condition::Prime(operand) => Condition::Prime(self.lower_expression(operand)?),
            Condition::All(conjuncts) => Condition::All(lower_each(conjuncts)?),
            Condition::Any(alternatives) => Condition::Any(lower_each(alternatives)?),
        })
    }

    /// Lowers both sides of a comparison, and cross-multiplies them to eliminate fractions and decimals.
    pub fn lower_operands(
        &self,
        left: &Expression,
        right: &Expression,
    ) -> Result<(IntExpr, IntExpr), Cause> {
        let get_scale = |element: &VariableRef| match self.schema.variables[element.variable].kind {
            VariableKind::Decimal => DECIMAL_SCALE,
            _ => 1,
        };
        let (left, left_denominator) = self.lower_expression(left)?.to_fraction(&get_scale);
        let (right, right_denominator) = self.lower_expression(right)?.to_fraction(&get_scale);
        if left_denominator == right_denominator {
            return Ok((left, right));
        }
        Ok((left * right_denominator, right * left_denominator))
    }

    /// Resolves every name in `expression`. Bars denote the length of a string or an array, and otherwise
    /// the absolute value.
    pub fn lower_expression(&self, expression: &Expression) -> Result<IntExpr, Cause> {
        expression.try_map(&|name: &Name, has_bars| {
            let value = match self.index_bindings.get(&name.identifier) {
                Some(binding) if !name.has_subscripts() => binding.value.clone(),
                _ => Expr::Variable(self.resolve_element(name, has_bars)?),
            };
            let is_length = value.variable_ids().iter().any(|&id| {
                matches!(self.schema.variables[id].kind, VariableKind::Length | VariableKind::Count)
            });
            Ok(if has_bars && !is_length { value.abs() } else { value })
        })
    }

    /// Resolves `name` to an element that is accessible from the anchor. Among several variables it prefers
    /// one with the anchor's numeric suffix, as `y1` has for `x1`, and then the nearest in reading order.
    fn resolve_element(&self, name: &Name, has_bars: bool) -> Result<VariableRef, Cause> {
        let reference = resolve_reference(self.schema, name, has_bars)?;
        let get_suffix = |id: VariableId| {
            self.schema.variables[id]
                .name
                .trim_start_matches(|letter: char| !letter.is_ascii_digit())
        };
        reference
            .variables
            .iter()
            .filter_map(|&variable| self.locate_element(variable, &reference.indices))
            .min_by_key(|element| {
                let has_other_suffix = get_suffix(element.variable) != get_suffix(self.anchor);
                (has_other_suffix, element.variable.abs_diff(self.anchor))
            })
            .ok_or(Cause::UnrelatedElements)
    }

    /// Returns the element of `variable` at `indices`, or `None` if the anchor's iteration does not
    /// determine it.
    fn locate_element(&self, variable: VariableId, indices: &[Expression]) -> Option<VariableRef> {
        let schema = self.schema;
        let encloses_anchor = |block: usize| schema.is_within(self.get_anchor_block(), block);
        let loops = schema.get_enclosing_loops(variable);
        let mut iterations = Vec::new();
        let mut is_current_element = true;
        // The innermost block whose iteration `indices` do not select.
        let mut unindexed_block = schema.variables[variable].block;
        for (level, (&block, index)) in loops.iter().zip(indices.iter().rev()).enumerate() {
            let current_iteration = IntExpr::from_variable(schema.get_loop_index(block)?);
            let iteration = if index.as_variable().is_some_and(|name| self.is_unbound_index(name)) {
                // An unbound letter means the current iteration, unless another letter already does.
                let has_letter = self.index_bindings.values().any(|binding| binding.block == block);
                if has_letter || !encloses_anchor(block) {
                    return None;
                }
                current_iteration.clone()
            } else {
                self.lower_expression(index).ok()? - self.indexing.get_base(variable, level)
            };
            is_current_element &= iteration == current_iteration
                || self.fixed_iterations.get(&block) == Some(&iteration);
            iterations.insert(0, iteration);
            unindexed_block = schema.get_parent_block(block);
        }
        if is_current_element {
            iterations.clear();
            unindexed_block = schema.variables[variable].block;
        }
        encloses_anchor(unindexed_block).then_some(VariableRef { variable, subscripts: iterations })
    }
}

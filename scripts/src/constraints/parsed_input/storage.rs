//! The columns of an input, and a cursor that selects the current iteration of each block.
//! Expressions and conditions are evaluated at the cursor.

use crate::constraints::ir::{BlockId, Condition, IntExpr, VariableId, VariableRef};
use crate::constraints::schema::{BlockKind, InputSchema, VariableKind};
use std::collections::BTreeSet;
use std::ops::Range;

/// The maximum total iteration count of a block. A larger input is neither parsed nor generated.
pub const MAX_ITERATIONS: usize = 1 << 24;

/// The values of one input, organized by its schema.
pub struct ParsedInput<'a> {
    pub schema: &'a InputSchema,
    /// For each variable, one element per iteration of its block.
    pub columns: Vec<Vec<i128>>,
    /// For each block and each iteration of its parent, the exclusive end of the block's iterations.
    iteration_ends: Vec<Vec<usize>>,
    /// For each block, its current iteration.
    current_iterations: Vec<usize>,
    pub observations: Observations,
}

/// Properties of the parsed text other than its values.
#[derive(Default)]
pub struct Observations {
    /// Whether a `char` was followed by another character without whitespace.
    pub(super) has_adjacent_chars: bool,
    /// Whether the text continues after the last value of the schema.
    pub has_trailing_input: bool,
    /// The tokens of the variables that the solution compares with literals, such as query types.
    pub discriminant_words: Vec<(VariableId, String)>,
    /// The separators that were a newline at least once.
    pub(super) newline_separators: BTreeSet<Separator>,
    /// The separators that were not a newline at least once.
    pub(super) inline_separators: BTreeSet<Separator>,
}

/// The boundary between two variables that are read consecutively.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Separator {
    pub previous: VariableId,
    pub next: VariableId,
    /// Whether the schema has a line end here, which it can only guess from the `input!` calls.
    pub is_newline_in_schema: bool,
}

impl<'a> ParsedInput<'a> {
    /// Creates an input for `schema` that has no elements yet.
    pub fn new(schema: &'a InputSchema) -> Self {
        Self {
            schema,
            columns: vec![Vec::new(); schema.variables.len()],
            iteration_ends: vec![Vec::new(); schema.blocks.len()],
            current_iterations: vec![0; schema.blocks.len()],
            observations: Observations::default(),
        }
    }

    /// Returns the iterations of `block` within the current iteration of its parent.
    pub fn get_iterations(&self, block: BlockId) -> Range<usize> {
        let parent = self.schema.get_parent_block(block);
        self.get_iterations_within(block, self.current_iterations[parent])
    }

    /// Returns the iterations of `block` within `parent_iteration`: none if it was not opened there.
    fn get_iterations_within(&self, block: BlockId, parent_iteration: usize) -> Range<usize> {
        let ends = &self.iteration_ends[block];
        let Some(&end) = ends.get(parent_iteration) else { return 0..0 };
        let start = if parent_iteration == 0 { 0 } else { ends[parent_iteration - 1] };
        start..end
    }

    /// Returns the iteration of `block` that the cursor selects.
    pub fn get_current_iteration(&self, block: BlockId) -> usize {
        self.current_iterations[block]
    }

    /// Moves the cursor of `block` to `iteration`.
    pub fn set_current_iteration(&mut self, block: BlockId, iteration: usize) {
        self.current_iterations[block] = iteration;
    }

    /// Returns the iterations of `block` within the current iteration of its parent, allocating
    /// them on the first call by evaluating the block's count or condition. Returns `None` if the
    /// count is negative or the total exceeds [`MAX_ITERATIONS`].
    pub fn open_block(&mut self, block: BlockId) -> Option<Range<usize>> {
        let parent_iteration = self.current_iterations[self.schema.get_parent_block(block)];
        if self.iteration_ends[block].len() == parent_iteration {
            let count = match &self.schema.blocks[block].kind {
                BlockKind::Loop { count, .. } => {
                    usize::try_from(self.evaluate_expr(count)?).ok()?
                }
                BlockKind::Arm(condition) => self.evaluate_condition(condition)?.into(),
                BlockKind::Once => 1,
            };
            let end = self.count_iterations(block).checked_add(count)?;
            if end > MAX_ITERATIONS {
                return None;
            }
            self.iteration_ends[block].push(end);
        }
        Some(self.get_iterations(block))
    }

    /// Returns the total number of iterations that are allocated to `block`.
    fn count_iterations(&self, block: BlockId) -> usize {
        self.iteration_ends[block].last().copied().unwrap_or(0)
    }

    /// Discards the elements and nested iterations of `block` from `iteration` onward.
    pub fn truncate_block(&mut self, block: BlockId, iteration: usize) {
        let schema = self.schema;
        for (variable, column) in schema.variables.iter().zip(&mut self.columns) {
            if variable.block == block {
                column.truncate(iteration);
            }
        }
        for child in schema.child_blocks(block) {
            self.iteration_ends[child].truncate(iteration);
            self.truncate_block(child, self.count_iterations(child));
        }
    }

    /// Returns the element of the variable `id` in the current iteration, if it has one yet.
    pub fn get_current_element(&self, id: VariableId) -> Option<i128> {
        let variable = &self.schema.variables[id];
        let iteration = self.current_iterations[variable.block];
        match variable.kind {
            VariableKind::Index => {
                Some((iteration - self.get_iterations(variable.block).start) as i128)
            }
            _ => self.columns[id].get(iteration).copied(),
        }
    }

    /// Returns the element that `reference` selects, or `None` if it does not exist.
    pub fn get_element(&self, reference: &VariableRef) -> Option<i128> {
        if reference.subscripts.is_empty() {
            return self.get_current_element(reference.variable);
        }
        let block = self.schema.variables[reference.variable].block;
        let iteration = self.resolve_subscripts(block, &reference.subscripts)?;
        self.columns[reference.variable].get(iteration).copied()
    }

    /// Returns the iteration of `block` that `subscripts` select, or `None` if one is out of range.
    /// The last subscript indexes the innermost loop; loops without one use the cursor.
    fn resolve_subscripts(&self, block: BlockId, subscripts: &[IntExpr]) -> Option<usize> {
        let Some((last_subscript, outer_subscripts)) = subscripts.split_last() else {
            return Some(self.current_iterations[block]);
        };
        let (index, parent_subscripts) = match self.schema.get_loop_count(block) {
            Some(_) => {
                (usize::try_from(self.evaluate_expr(last_subscript)?).ok()?, outer_subscripts)
            }
            None => (0, subscripts),
        };
        let parent = self.schema.blocks[block].parent?;
        let parent_iteration = self.resolve_subscripts(parent, parent_subscripts)?;
        self.get_iterations_within(block, parent_iteration).nth(index)
    }

    /// Evaluates `expression` at the cursor. Returns `None` if it refers to a nonexistent element.
    pub fn evaluate_expr(&self, expression: &IntExpr) -> Option<i128> {
        expression.evaluate_with(&|reference| self.get_element(reference))
    }

    /// Evaluates `condition` at the cursor. Returns `None` if it refers to a nonexistent element.
    pub fn evaluate_condition(&self, condition: &Condition) -> Option<bool> {
        condition.evaluate_with(&|reference| self.get_element(reference))
    }
}

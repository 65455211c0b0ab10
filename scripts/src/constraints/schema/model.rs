//! The data types of an input schema, and queries on its block tree.
//!
//! A block's ID is greater than its parent's, and variables are numbered in program order.

use crate::constraints::interval::Interval;
use crate::constraints::ir::{BlockId, Condition, IntExpr, VariableId};

/// The block that represents the entire input.
pub const ROOT_BLOCK: BlockId = 0;

/// The structure of the input that a solution reads.
#[derive(Clone, Debug)]
pub struct InputSchema {
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    /// The steps of the root block, in text order.
    pub steps: Vec<Step>,
    /// The first source location where the schema depends on a value that the solution computes.
    pub computed_at: Option<String>,
}

/// A value of the input, with one element per iteration of its block.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty if the program does not name the variable.
    pub name: String,
    pub kind: VariableKind,
    /// The last path segment of the type in the program.
    pub type_name: String,
    pub block: BlockId,
    /// The number of enclosing arrays in its `input!` type: 2 for a cell of a grid.
    pub array_depth: usize,
    /// The file and line that read the variable.
    pub location: String,
    /// For a tuple field, the name of the tuple and the index of the field.
    pub tuple_field: Option<(String, usize)>,
    /// The literals that the solution compares the variable with.
    pub compared_literals: Vec<String>,
    /// Whether the solution also reads input for a value that is not in `compared_literals`.
    pub has_default_arm: bool,
}

/// What the elements of a [`Variable`] represent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VariableKind {
    /// An integer, with the range of input values that its type accepts.
    Integer(Interval),
    Decimal,
    Char,
    /// The length prefix of a `[T]`. It has the array's name.
    Count,
    /// A word or a line, stored as the result of `encode_word`.
    Word {
        length: VariableId,
        letter: VariableId,
    },
    /// The length of a word. It has the word's name.
    Length,
    /// The letters of a word. They have the word's name.
    Letter,
    /// The zero-based index of a loop.
    Index,
}

/// A node of the block tree.
#[derive(Clone, Debug)]
pub struct Block {
    pub parent: Option<BlockId>,
    pub kind: BlockKind,
}

/// How many times a [`Block`] runs in each iteration of its parent.
#[derive(Clone, Debug)]
pub enum BlockKind {
    Once,
    Loop {
        count: IntExpr,
        index: VariableId,
    },
    /// A branch arm, which runs once if the condition holds.
    Arm(Condition),
}

/// One instruction for reading or writing an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Read(VariableId),
    LineEnd,
    /// Runs the steps once for each iteration of the block.
    Enter(BlockId, Vec<Step>),
}

impl Variable {
    /// Returns whether the variable is a word, a character or a letter of a word.
    pub fn is_text(&self) -> bool {
        matches!(self.kind, VariableKind::Word { .. } | VariableKind::Char | VariableKind::Letter)
    }

    /// Returns whether the solution reads the variable directly, unlike a loop index or the length
    /// and letters of a word.
    pub fn is_read(&self) -> bool {
        !matches!(self.kind, VariableKind::Length | VariableKind::Letter | VariableKind::Index)
    }

    /// Formats the name in constraint notation: `|s|` for a length, `edges.0` for an unnamed tuple
    /// field, and `_` for any other unnamed variable.
    pub fn format_name(&self) -> String {
        if self.name.is_empty() {
            return match &self.tuple_field {
                Some((tuple_name, index)) => format!("{tuple_name}.{index}"),
                None => "_".to_owned(),
            };
        }
        match self.kind {
            VariableKind::Count | VariableKind::Length => format!("|{}|", self.name),
            _ => self.name.clone(),
        }
    }
}

impl InputSchema {
    /// Returns the IDs of all variables.
    pub fn variable_ids(&self) -> std::ops::Range<VariableId> {
        0..self.variables.len()
    }

    /// Returns the IDs of all blocks.
    pub fn block_ids(&self) -> std::ops::Range<BlockId> {
        0..self.blocks.len()
    }

    /// Iterates over the direct children of `parent`.
    pub fn child_blocks(&self, parent: BlockId) -> impl Iterator<Item = BlockId> {
        (parent + 1..self.blocks.len())
            .filter(move |&block| self.blocks[block].parent == Some(parent))
    }

    /// Iterates over `block` and its ancestors, innermost first.
    pub fn block_ancestors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
    }

    /// Iterates over `block` and its ancestors, innermost first, stopping before `outer`.
    pub fn block_ancestors_below(
        &self,
        block: BlockId,
        outer: BlockId,
    ) -> impl Iterator<Item = BlockId> {
        self.block_ancestors(block).take_while(move |&ancestor| ancestor != outer)
    }

    /// Returns whether `block` is `outer` or a descendant of it.
    pub fn is_within(&self, block: BlockId, outer: BlockId) -> bool {
        self.block_ancestors(block).any(|ancestor| ancestor == outer)
    }

    /// Returns whether `expression` refers to a variable of `block` or of a descendant of it.
    pub fn depends_on_block(&self, expression: &IntExpr, block: BlockId) -> bool {
        expression.variable_ids().iter().any(|&id| self.is_within(self.variables[id].block, block))
    }

    /// Returns the parent of `block`. The root block counts as its own parent.
    pub fn get_parent_block(&self, block: BlockId) -> BlockId {
        self.blocks[block].parent.unwrap_or(ROOT_BLOCK)
    }

    /// Returns the number of blocks that enclose the variable `id`, including the root block.
    pub fn get_variable_depth(&self, id: VariableId) -> usize {
        self.block_ancestors(self.variables[id].block).count()
    }

    /// Returns the iteration count of `block`, or `None` if it is not a loop.
    pub fn get_loop_count(&self, block: BlockId) -> Option<&IntExpr> {
        match &self.blocks[block].kind {
            BlockKind::Loop { count, .. } => Some(count),
            _ => None,
        }
    }

    /// Returns the index variable of `block`, or `None` if it is not a loop.
    pub fn get_loop_index(&self, block: BlockId) -> Option<VariableId> {
        match self.blocks[block].kind {
            BlockKind::Loop { index, .. } => Some(index),
            _ => None,
        }
    }

    /// Returns the loops that enclose the variable `id`, innermost first.
    pub fn get_enclosing_loops(&self, id: VariableId) -> Vec<BlockId> {
        self.block_ancestors(self.variables[id].block)
            .filter(|&block| self.get_loop_count(block).is_some())
            .collect()
    }

    /// Returns the loops that enclose the variable `id`, innermost first, except the test case loop.
    pub fn get_loops_within_test_case(&self, id: VariableId) -> Vec<BlockId> {
        let test_case_loop = self.find_test_case_loop();
        let mut loops = self.get_enclosing_loops(id);
        loops.retain(|&block| Some(block) != test_case_loop);
        loops
    }

    /// Returns the loop over test cases, if there is one. The input must consist of only that loop
    /// and its count, and the count's name must not suggest a list of elements or queries.
    pub fn find_test_case_loop(&self) -> Option<BlockId> {
        let [Step::Read(count), _, Step::Enter(block, _), trailing_steps @ ..] = &self.steps[..]
        else {
            return None;
        };
        let is_arm = |child: BlockId| matches!(self.blocks[child].kind, BlockKind::Arm(_));
        let counts_test_cases = match self.variables[*count].name.to_lowercase().as_str() {
            "n" | "m" | "k" | "h" => false,
            "q" => !self.child_blocks(*block).any(is_arm),
            _ => true,
        };
        let is_entire_input = trailing_steps.iter().all(|step| *step == Step::LineEnd);
        let uses_count = self.get_loop_count(*block)?.as_variable_id() == Some(*count);
        (counts_test_cases && is_entire_input && uses_count).then_some(*block)
    }

    /// Returns the word whose length or letter variable is `part`, if there is one.
    pub fn find_owning_word(&self, part: VariableId) -> Option<VariableId> {
        self.variables.iter().position(|variable| match variable.kind {
            VariableKind::Word { length, letter } => part == length || part == letter,
            _ => false,
        })
    }

    /// Returns the variable that holds the type of the query containing the variable `id`: the one
    /// that the innermost enclosing arm tests, or else the first variable of the same loop.
    pub fn find_query_discriminant(&self, id: VariableId) -> Option<VariableId> {
        let block = self.variables[id].block;
        for ancestor in self.block_ancestors(block) {
            if let BlockKind::Arm(condition) = &self.blocks[ancestor].kind
                && let Some(&discriminant) = condition.variable_ids().first()
            {
                return Some(discriminant);
            }
        }
        let first_id = self
            .variables
            .iter()
            .position(|variable| variable.block == block && variable.is_read())?;
        (first_id != id && self.get_loops_within_test_case(id).contains(&block)).then_some(first_id)
    }
}

//! The state of the abstract interpreter: the schema under construction and the variable bindings.
//!
//! Evaluating syntax appends the steps that it reads and returns an `Option<AbstractValue>`, where
//! `None` means an unknown value. A block that reads nothing is removed from the schema again.

use super::function_index::{Function, FunctionIndex};
use super::input_macro::Label;
use super::model::{Block, BlockKind, InputSchema, Step, Variable, VariableKind, ROOT_BLOCK};
use super::syntax_queries::{find_assigned_variables, find_bound_variables, get_binding_name};
use crate::constraints::ir::{BlockId, Condition, IntExpr, VariableId};
use crate::syntax::MappedSource;
use proc_macro2::Span;
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;
use syn::Pat;

/// The name for a loop count that is read in the loop's header. It nearly always counts test cases.
pub const INLINE_LOOP_COUNT_NAME: &str = "t";

/// What is statically known about a Rust value, in terms of the input's variables.
#[derive(Clone)]
pub enum AbstractValue {
    Number(IntExpr),
    /// A word or a character of the input.
    Text(VariableId),
    /// A collection or an iterator with unknown elements.
    List {
        length: IntExpr,
    },
    Range {
        start: IntExpr,
        length: IntExpr,
    },
    /// A closure that may read input.
    Closure(Rc<Function>),
}

impl AbstractValue {
    /// Returns the number of elements if this value is a list or a range.
    pub fn get_length(&self) -> Option<IntExpr> {
        match self {
            Self::List { length } | Self::Range { length, .. } => Some(length.clone()),
            _ => None,
        }
    }
}

/// Executes a program abstractly and records what it reads.
pub struct Interpreter<'a> {
    source: &'a MappedSource,
    pub function_index: &'a FunctionIndex,
    pub schema: InputSchema,
    current_block: BlockId,
    /// The steps recorded since the current block was entered.
    pub steps: Vec<Step>,
    /// The number of enclosing arrays in the `input!` type that is being read.
    pub array_depth: usize,
    /// The Rust variables in scope whose values are known.
    pub bindings: HashMap<String, AbstractValue>,
    /// The functions that are being evaluated, to detect recursion.
    pub call_stack: Vec<Rc<Function>>,
    /// The constants that are being evaluated, to detect cycles.
    pub constant_stack: Vec<String>,
    /// The number of calls evaluated so far.
    pub call_count: usize,
    /// The label that a `read_value!` in the current expression gives its variables.
    pub current_label: Label,
}

impl<'a> Interpreter<'a> {
    /// Creates an interpreter for `source`, whose schema has only an empty root block.
    pub fn new(source: &'a MappedSource, function_index: &'a FunctionIndex) -> Self {
        let schema = InputSchema {
            variables: Vec::new(),
            blocks: vec![Block { parent: None, kind: BlockKind::Once }],
            steps: Vec::new(),
            computed_at: None,
        };
        Self {
            source,
            function_index,
            schema,
            current_block: ROOT_BLOCK,
            steps: Vec::new(),
            array_depth: 0,
            bindings: HashMap::new(),
            call_stack: Vec::new(),
            constant_stack: Vec::new(),
            call_count: 0,
            current_label: Label::default(),
        }
    }

    /// Ends the last line of the input and returns the finished schema.
    pub fn into_schema(mut self) -> InputSchema {
        self.end_line();
        InputSchema { steps: self.steps, ..self.schema }
    }

    /// Formats the start of `span` as `file:line`.
    fn format_location(&self, span: Span) -> String {
        self.source.format_location(span.byte_range().start)
    }

    /// Records that the schema depends on a value computed at `span`. Only the first call counts.
    pub fn mark_computed(&mut self, span: Span) {
        let location = self.format_location(span);
        self.schema.computed_at.get_or_insert(location);
    }

    /// Adds a variable to the current block, without a step that reads it, and returns its ID.
    pub fn add_variable(&mut self, label: &Label, kind: VariableKind, span: Span) -> VariableId {
        self.schema.variables.push(Variable {
            name: label.name.clone(),
            kind,
            type_name: String::new(),
            block: self.current_block,
            array_depth: self.array_depth,
            location: self.format_location(span),
            tuple_field: label.tuple_field.clone(),
            compared_literals: Vec::new(),
            has_default_arm: false,
        });
        self.schema.variables.len() - 1
    }

    /// Appends a line end, unless the recorded steps are empty or already end with one.
    pub fn end_line(&mut self) {
        let is_line_ended = match self.steps.last() {
            None | Some(Step::LineEnd) => true,
            Some(Step::Enter(block, body)) => {
                self.schema.get_loop_count(*block).is_some() && body.last() == Some(&Step::LineEnd)
            }
            Some(Step::Read(_)) => false,
        };
        if !is_line_ended {
            self.steps.push(Step::LineEnd);
        }
    }

    /// Removes the last recorded step if it is a line end.
    pub fn remove_trailing_line_end(&mut self) {
        self.steps.pop_if(|step| *step == Step::LineEnd);
    }

    /// Runs `body` in a loop block of `count` iterations, passing it the index variable. A sibling
    /// loop with an equal count is reused. Returns the loop's step, or `None` if `body` reads nothing.
    pub fn build_loop(
        &mut self,
        count: IntExpr,
        body: impl FnOnce(&mut Self, VariableId),
    ) -> Option<Step> {
        let existing_loop = self
            .schema
            .child_blocks(self.current_block)
            .find(|&block| self.schema.get_loop_count(block) == Some(&count));
        if let Some(block) = existing_loop
            && let Some(index) = self.schema.get_loop_index(block)
        {
            return self.enter_block(block, |interpreter| body(interpreter, index));
        }
        let index = self.schema.variables.len();
        self.build_block(BlockKind::Loop { count, index }, |interpreter| {
            interpreter.add_variable(
                &Label::from_identifier("i"),
                VariableKind::Index,
                Span::call_site(),
            );
            body(interpreter, index);
        })
    }

    /// Runs `body` in a new arm block for `condition`, and removes the arm's trailing line end, so that the
    /// caller can end the line after the entire branch. Returns the arm's step, or `None` if `body` reads
    /// nothing.
    pub fn build_arm(
        &mut self,
        condition: Condition,
        body: impl FnOnce(&mut Self),
    ) -> Option<Step> {
        self.build_block(BlockKind::Arm(condition), |interpreter| {
            body(interpreter);
            // A query's type and its arguments share a line, which ends after the entire branch.
            interpreter.remove_trailing_line_end();
        })
    }

    /// Runs `body` in a new child block of `kind` and returns the block's step. If `body` reads
    /// nothing, removes the block and its variables and returns `None`.
    fn build_block(&mut self, kind: BlockKind, body: impl FnOnce(&mut Self)) -> Option<Step> {
        let block = self.schema.blocks.len();
        let variable_count = self.schema.variables.len();
        self.schema.blocks.push(Block { parent: Some(self.current_block), kind });
        let step = self.enter_block(block, body);
        if step.is_none() {
            self.schema.blocks.truncate(block);
            self.schema.variables.truncate(variable_count);
        }
        step
    }

    /// Runs `body` with `block` as the current block, and restores the bindings afterwards. Returns
    /// a step with what `body` reads, or `None` if it reads nothing.
    fn enter_block(&mut self, block: BlockId, body: impl FnOnce(&mut Self)) -> Option<Step> {
        let outer_block = mem::replace(&mut self.current_block, block);
        let outer_steps = mem::take(&mut self.steps);
        let outer_bindings = self.bindings.clone();
        body(self);
        self.current_block = outer_block;
        self.bindings = outer_bindings;
        let steps = mem::replace(&mut self.steps, outer_steps);
        (!steps.is_empty()).then_some(Step::Enter(block, steps))
    }

    /// Shadows every variable in `pattern`, and binds `value` if the pattern is a single identifier.
    pub fn bind_pattern(&mut self, pattern: &Pat, value: Option<AbstractValue>) {
        for name in find_bound_variables(pattern) {
            self.bindings.remove(&name);
        }
        if let Some(name) = get_binding_name(pattern) {
            self.set_binding(name, value);
        }
    }

    /// Sets the Rust variable `name` to `value`, or makes it unknown if `value` is `None`.
    pub fn set_binding(&mut self, name: String, value: Option<AbstractValue>) {
        match value {
            Some(value) => self.bindings.insert(name, value),
            None => self.bindings.remove(&name),
        };
    }

    /// Makes every Rust variable that `expression` may assign to or resize unknown, as far as
    /// [`find_assigned_variables`] detects it.
    pub fn invalidate_assigned(&mut self, expression: &syn::Expr) {
        for name in find_assigned_variables(expression) {
            self.bindings.remove(&name);
        }
    }
}

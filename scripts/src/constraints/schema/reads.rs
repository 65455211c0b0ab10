//! Interprets `input!` and `read_value!`: adds the variables, array loops and line ends of each type.

use super::input_macro::{Declaration, InputType, Label};
use super::interpreter::{AbstractValue, Interpreter};
use super::model::{Step, VariableKind};
use super::syntax_queries::{get_binding_name, get_type_name};
use crate::constraints::expression::{Expr, INFINITY};
use crate::constraints::interval::Interval;
use crate::constraints::ir::{IntExpr, VariableId};
use proc_macro2::Span;
use syn::{spanned::Spanned, Pat};

/// Where a type occurs in a declaration, which determines its default line ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    /// An array or a character sequence here gets its own lines.
    TopLevel,
    /// The type is an array element or a tuple field, and is part of a row.
    Nested,
}

impl Interpreter<'_> {
    /// Reads and binds the `declarations` of one `input!` call, and then ends the line.
    pub fn read_declarations(&mut self, declarations: &[Declaration]) {
        for declaration in declarations {
            self.read_into_pattern(&declaration.pattern, &declaration.input_type);
        }
        self.end_line();
    }

    /// Reads `input_type` and binds it to `pattern`, field by field if both are tuples.
    fn read_into_pattern(&mut self, pattern: &Pat, input_type: &InputType) {
        if let (Pat::Tuple(tuple), InputType::Tuple(field_types)) = (pattern, input_type)
            && tuple.elems.len() == field_types.len()
        {
            for (field_pattern, field_type) in tuple.elems.iter().zip(field_types) {
                self.read_into_pattern(field_pattern, field_type);
            }
            return;
        }
        let label = Label::from_identifier(&get_binding_name(pattern).unwrap_or_default());
        let value = self.read_type(input_type, &label, Nesting::TopLevel);
        self.bind_pattern(pattern, value);
    }

    /// Adds the variables and steps that read `input_type`, named after `label`. Returns the value that is
    /// read, or `None` for a tuple. A nested array whose `label` splits into one name per element, as in
    /// `xy: [[i64; 2]; n]`, is read as a tuple.
    pub fn read_type(
        &mut self,
        input_type: &InputType,
        label: &Label,
        nesting: Nesting,
    ) -> Option<AbstractValue> {
        match input_type {
            InputType::Scalar(rust_type) => Some(self.read_scalar(rust_type, label, nesting)),
            InputType::Tuple(field_types) => {
                let field_labels = label.split_into_fields(field_types.len());
                for (field_type, field_label) in field_types.iter().zip(&field_labels) {
                    self.read_type(field_type, field_label, Nesting::Nested);
                }
                None
            }
            InputType::Array { element, length } => {
                let length = match length {
                    Some(length) => self.evaluate_array_length(length),
                    None => {
                        let span = element.get_span();
                        IntExpr::from_variable(self.read_variable(
                            label,
                            VariableKind::Count,
                            "usize",
                            span,
                        ))
                    }
                };
                if nesting == Nesting::Nested
                    && let Some(field_labels) = split_row_label(label, &length)
                {
                    for field_label in &field_labels {
                        self.read_type(element, field_label, Nesting::Nested);
                    }
                } else {
                    self.read_array(element, length.clone(), label, nesting);
                }
                Some(AbstractValue::List { length })
            }
        }
    }

    /// Evaluates an array's `length`. If it is unknown, marks the schema as computed and returns 0.
    fn evaluate_array_length(&mut self, length: &syn::Expr) -> IntExpr {
        if let Some(AbstractValue::Number(length)) = self.evaluate_with_label("n", length) {
            return length;
        }
        self.mark_computed(length.span());
        Expr::Number(0)
    }

    /// Adds a loop that reads `length` values of type `element`. A top-level array has one line per
    /// element if the elements are words, tuples or arrays, and otherwise one line in total.
    fn read_array(
        &mut self,
        element: &InputType,
        length: IntExpr,
        label: &Label,
        nesting: Nesting,
    ) {
        let is_top_level = nesting == Nesting::TopLevel;
        if is_top_level {
            self.end_line();
        }
        self.array_depth += 1;
        let step = self.build_loop(length, |interpreter, _| {
            let is_word = match interpreter.read_type(element, label, Nesting::Nested) {
                Some(AbstractValue::Text(id)) => {
                    interpreter.schema.variables[id].kind != VariableKind::Char
                }
                _ => false,
            };
            if is_top_level && (is_word || !matches!(element, InputType::Scalar(_))) {
                interpreter.end_line();
            }
        });
        self.array_depth -= 1;
        self.steps.extend(step);
        if is_top_level {
            self.end_line();
        }
    }

    /// Adds a variable that reads one `rust_type`, with length and letter variables if it is a word.
    /// `Line`, and top-level `Chars` or `Bytes`, get their own line. Returns the value that the solution
    /// sees, which for `Usize1` and `Isize1` is the input minus 1.
    fn read_scalar(
        &mut self,
        rust_type: &syn::Type,
        label: &Label,
        nesting: Nesting,
    ) -> AbstractValue {
        let type_name = get_type_name(rust_type).unwrap_or_default();
        let has_own_line = match type_name.as_str() {
            "Line" => true,
            "Chars" | "Bytes" => nesting == Nesting::TopLevel,
            _ => false,
        };
        if has_own_line {
            self.end_line();
        }
        let kind = match type_name.as_str() {
            "String" | "Chars" | "Bytes" | "Line" => self.add_word_parts(label, rust_type.span()),
            "char" => VariableKind::Char,
            "f32" | "f64" => VariableKind::Decimal,
            _ => VariableKind::Integer(get_integer_range(&type_name)),
        };
        let id = self.read_variable(label, kind, &type_name, rust_type.span());
        if has_own_line {
            self.end_line();
        }
        if self.schema.variables[id].is_text() {
            AbstractValue::Text(id)
        } else if matches!(type_name.as_str(), "Usize1" | "Isize1") {
            AbstractValue::Number(IntExpr::from_variable(id) - Expr::Number(1))
        } else {
            AbstractValue::Number(IntExpr::from_variable(id))
        }
    }

    /// Adds the length variable and the letter loop of a word, and returns the word's kind.
    fn add_word_parts(&mut self, label: &Label, span: Span) -> VariableKind {
        let length = self.add_variable(label, VariableKind::Length, span);
        self.array_depth += 1;
        // The word's own step reads the letters, so the loop's step is discarded.
        self.build_loop(IntExpr::from_variable(length), |interpreter, _| {
            interpreter.read_variable(label, VariableKind::Letter, "char", span);
        });
        self.array_depth -= 1;
        VariableKind::Word { length, letter: self.schema.variables.len() - 1 }
    }

    /// Adds a variable and the step that reads it, and returns its ID.
    fn read_variable(
        &mut self,
        label: &Label,
        kind: VariableKind,
        type_name: &str,
        span: Span,
    ) -> VariableId {
        let id = self.add_variable(label, kind, span);
        self.schema.variables[id].type_name = type_name.to_owned();
        self.steps.push(Step::Read(id));
        id
    }
}

/// Returns field labels if a row of `length` elements can be treated as a tuple, as in
/// `xy: [[i64; 2]; n]`: the length is 2 to 4, and `label` splits into that many names.
fn split_row_label(label: &Label, length: &IntExpr) -> Option<Vec<Label>> {
    let field_count @ 2..=4 = length.as_number()? else { return None };
    let field_labels = label.split_into_fields(field_count as usize);
    (label.tuple_field.is_none() && !field_labels[0].name.is_empty()).then_some(field_labels)
}

/// Returns the input values that the integer type `type_name` accepts. An unrecognized type is
/// treated as an unbounded integer.
fn get_integer_range(type_name: &str) -> Interval {
    let (low, high) = match type_name {
        "i8" => (i8::MIN.into(), i8::MAX.into()),
        "i16" => (i16::MIN.into(), i16::MAX.into()),
        "i32" => (i32::MIN.into(), i32::MAX.into()),
        "i64" | "isize" | "Isize1" => (i64::MIN.into(), i64::MAX.into()),
        "u8" => (0, u8::MAX.into()),
        "u16" => (0, u16::MAX.into()),
        "u32" => (0, u32::MAX.into()),
        "u64" | "usize" => (0, u64::MAX.into()),
        "Usize1" => (1, u64::MAX.into()),
        "u128" => (0, INFINITY),
        _ => return Interval::UNBOUNDED,
    };
    Interval { low, high }
}

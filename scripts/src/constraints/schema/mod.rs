//! Infers the schema of a solution's input from its `input!` calls.
//!
//! A schema is a tree of blocks. A block runs once, as a loop, or as one arm of a branch, and each
//! of its iterations has one element of each of its variables. An array is a loop, and so are the
//! letters of a word. Sibling loops with equal counts share one block, so `l[i]` and `r[i]` belong to
//! the same iteration regardless of their order in the text. That order is recorded separately, as
//! a list of [`Step`]s.
//!
//! An abstract interpreter executes the program from `main`, and tracks integers as expressions over
//! the variables read so far. It enters only the functions that `function_index` reports as reading.
//!
//! ```text
//! input! { n: usize, l: [u8; n - 1] }
//! for _ in 1..n { input! { r: u8 } }
//! ```
//!
//! Here the root block has `n`. The array's length and the range's length both evaluate to `n - 1`,
//! so one loop block has both `l` and `r`, and two steps enter it. If a count or a branch condition
//! that affects reading cannot be expressed, `InputSchema::computed_at` records its location.
//!
//! `interpreter` holds the interpreter's state. `statements`, `expressions`, `calls`, `branches` and
//! `reads` each add the methods for one kind of syntax.

mod bounds;
mod branches;
mod calls;
mod expressions;
mod function_index;
mod input_macro;
mod interpreter;
mod model;
mod reads;
mod statements;
mod syntax_queries;

use crate::syntax::{self, MappedSource};
use anyhow::Result;
pub use bounds::find_bounds;
use function_index::{FunctionIndex, FunctionOwner};
use interpreter::Interpreter;
pub use model::{BlockKind, InputSchema, Step, Variable, VariableKind, ROOT_BLOCK};
use proc_macro2::Span;

/// Infers the input schema of `source`, a problem's program with its modules. Fails on a syntax error. If
/// the input's format depends on a computed value, the schema is incomplete and has `computed_at` set.
pub fn infer_schema(source: &MappedSource) -> Result<InputSchema> {
    let function_index =
        FunctionIndex::from_file(&syntax::parse_file(&source.text, "the program")?);
    let mut interpreter = Interpreter::new(source, &function_index);
    interpreter.call_function("main", &FunctionOwner::Module, Vec::new(), Span::call_site());
    Ok(interpreter.into_schema())
}

//! The output of the front end: an input schema with its constraints.
//!
//! This file holds only the data, so that the sampler and the summary can import it. The operations
//! that call them are in the parent module.

use super::diagnostics::UnparsedConstraint;
use super::ir::Constraint;
use super::parsed_input::Layout;
use super::schema::InputSchema;

/// Everything that is known about a problem's valid inputs. Every sample satisfies it.
pub struct InputSpec {
    /// The display path of the constraints file.
    pub(super) file_name: String,
    pub(super) schema: InputSchema,
    pub(super) constraints: Vec<SourcedConstraint>,
    /// The string literals that constraints refer to by their `encode_word` codes.
    pub(super) words: Vec<String>,
    pub(super) layout: Layout,
    pub(super) unparsed: Vec<UnparsedConstraint>,
    /// Messages about restored exponents and inferred aliases, which the user should review.
    pub notes: Vec<String>,
}

/// A constraint with its origin and its text for messages.
#[derive(Clone, Debug)]
pub struct SourcedConstraint {
    pub(super) constraint: Constraint,
    pub(super) origin: Origin,
    pub(super) text: String,
}

impl SourcedConstraint {
    /// Attaches the same `origin` and `text` to each of `constraints`.
    pub(super) fn from_constraints(
        constraints: Vec<Constraint>,
        origin: Origin,
        text: &str,
    ) -> Vec<Self> {
        constraints
            .into_iter()
            .map(|constraint| Self { constraint, origin, text: text.to_owned() })
            .collect()
    }
}

/// The source of a constraint. Inputs are validated only against [`Origin::Line`] constraints; the
/// others guide the sampler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// The constraints file states it on this 1-based line.
    Line(usize),
    /// It follows by transitivity, as `1 ≤ r` does from `1 ≤ l ≤ r`.
    Implied,
    /// It is inferred from the solution or the samples.
    Assumed,
    /// It keeps another constraint satisfiable.
    Feasibility,
}

impl Origin {
    /// Returns the number of the line that states the constraint, or `None` if it is derived.
    pub(super) fn line_number(self) -> Option<usize> {
        match self {
            Self::Line(line) => Some(line),
            _ => None,
        }
    }
}

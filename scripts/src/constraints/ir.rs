//! The intermediate representation of constraints, which lowering produces and which the validator
//! and the sampler consume.
//!
//! Every value is an `i128`: a decimal is fixed-point ([`DECIMAL_SCALE`]), and a character or a
//! word is encoded by [`encode_word`]. Variables and blocks are indices into an `InputSchema`.

use super::expression::{Expr, Relation};
use std::hash::Hasher;

/// An index into `InputSchema::variables`.
pub type VariableId = usize;
/// An index into `InputSchema::blocks`.
pub type BlockId = usize;
/// An expression whose names are resolved to variables of the schema.
pub type IntExpr = Expr<VariableRef>;

/// The number of fractional digits that a decimal keeps.
pub const DECIMAL_DIGITS: u32 = 9;
/// A decimal is stored as an integer: its value times this factor.
pub const DECIMAL_SCALE: i128 = 10_i128.pow(DECIMAL_DIGITS);

/// A reference to one element of a variable.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableRef {
    pub variable: VariableId,
    /// Zero-based indices for the innermost enclosing loops. Empty for the current element.
    pub subscripts: Vec<IntExpr>,
}

/// A Boolean expression over variables of type `V`.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition<V = VariableRef> {
    Compare(Expr<V>, Relation, Expr<V>),
    /// Membership in a sorted list of values.
    InSet(Expr<V>, Vec<i128>),
    Prime(Expr<V>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// A requirement that every valid input satisfies.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    /// The constraint applies in each iteration of this block.
    pub block: BlockId,
    /// The constraint applies only where all these conditions hold.
    pub guards: Vec<Condition>,
    pub kind: ConstraintKind,
}

/// What a [`Constraint`] requires.
#[derive(Clone, Debug, PartialEq)]
pub enum ConstraintKind {
    Condition(Condition),
    Sum(SumConstraint),
    /// Within one iteration of the block `scope`, the tuples of `members` are pairwise distinct.
    Distinct {
        members: Vec<VariableId>,
        scope: BlockId,
    },
    Graph(GraphConstraint),
}

/// Within one iteration of the block `scope`, the sum of `term` satisfies `relation` with `limit`.
#[derive(Clone, Debug, PartialEq)]
pub struct SumConstraint {
    pub term: IntExpr,
    pub scope: BlockId,
    pub relation: Relation,
    pub limit: IntExpr,
}

/// The iterations of a loop are the edges of a graph on `first_vertex..=last_vertex`.
#[derive(Clone, Debug, PartialEq)]
pub struct GraphConstraint {
    pub endpoints: [VariableId; 2],
    pub first_vertex: IntExpr,
    pub last_vertex: IntExpr,
    pub kind: GraphKind,
}

/// The properties that a [`GraphConstraint`] requires.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GraphKind {
    pub is_tree: bool,
    pub is_simple: bool,
    /// Every vertex is reachable from the first one.
    pub is_connected: bool,
    pub is_directed: bool,
}

impl IntExpr {
    /// Builds a reference to the current element of `variable`.
    pub fn from_variable(variable: VariableId) -> Self {
        Self::Variable(VariableRef { variable, subscripts: Vec::new() })
    }

    /// Returns the variable's ID if this expression is a single variable without subscripts.
    pub fn as_variable_id(&self) -> Option<VariableId> {
        let reference = self.as_variable()?;
        reference.subscripts.is_empty().then_some(reference.variable)
    }

    /// Returns the ID of each variable occurrence, from left to right, excluding those in subscripts.
    pub fn variable_ids(&self) -> Vec<VariableId> {
        self.collect_variables().into_iter().map(|reference| reference.variable).collect()
    }
}

impl Condition {
    /// Evaluates this condition with the element values from `get_value`. Returns `None` if any
    /// operand refers to a nonexistent element, such as the one after the last.
    pub fn evaluate_with(&self, get_value: &impl Fn(&VariableRef) -> Option<i128>) -> Option<bool> {
        match self {
            Self::Compare(left, relation, right) => {
                let left = left.evaluate_with(get_value)?;
                let right = right.evaluate_with(get_value)?;
                Some(relation.is_satisfied_by(left, right))
            }
            Self::InSet(operand, values) => {
                Some(values.binary_search(&operand.evaluate_with(get_value)?).is_ok())
            }
            Self::Prime(operand) => Some(is_prime(operand.evaluate_with(get_value)?)),
            Self::All(parts) => parts
                .iter()
                .try_fold(true, |result, part| Some(result & part.evaluate_with(get_value)?)),
            Self::Any(parts) => parts
                .iter()
                .try_fold(false, |result, part| Some(result | part.evaluate_with(get_value)?)),
        }
    }

    /// Returns the ID of each variable occurrence in the operands, from left to right.
    pub fn variable_ids(&self) -> Vec<VariableId> {
        self.collect_operands().into_iter().flat_map(IntExpr::variable_ids).collect()
    }
}

impl<V> Condition<V> {
    /// Returns the integer operands of this condition and of its nested conditions.
    pub fn collect_operands(&self) -> Vec<&Expr<V>> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::InSet(operand, _) | Self::Prime(operand) => vec![operand],
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::collect_operands).collect()
            }
        }
    }

    /// Returns `(low, gap, high)` if this is an inequality equivalent to `low + gap ≤ high`.
    /// `gap` is 1 for a strict inequality and 0 otherwise.
    pub fn as_inequality(&self) -> Option<(&Expr<V>, i128, &Expr<V>)> {
        match self {
            Self::Compare(low, Relation::LessOrEqual, high)
            | Self::Compare(high, Relation::GreaterOrEqual, low) => Some((low, 0, high)),
            Self::Compare(low, Relation::Less, high)
            | Self::Compare(high, Relation::Greater, low) => Some((low, 1, high)),
            _ => None,
        }
    }
}

impl Constraint {
    /// Builds the unguarded constraint `left relation right` for each iteration of `block`.
    pub fn from_comparison(
        block: BlockId,
        left: IntExpr,
        relation: Relation,
        right: IntExpr,
    ) -> Self {
        let kind = ConstraintKind::Condition(Condition::Compare(left, relation, right));
        Self { block, guards: Vec::new(), kind }
    }

    /// Returns the IDs of the constrained variables, excluding those that occur only in guards.
    pub fn variable_ids(&self) -> Vec<VariableId> {
        match &self.kind {
            ConstraintKind::Condition(condition) => condition.variable_ids(),
            ConstraintKind::Sum(sum) => {
                [sum.term.variable_ids(), sum.limit.variable_ids()].concat()
            }
            ConstraintKind::Distinct { members, .. } => members.clone(),
            ConstraintKind::Graph(graph) => graph.endpoints.to_vec(),
        }
    }

    /// Returns the condition if this constraint is a condition without guards.
    pub fn as_unguarded_condition(&self) -> Option<&Condition> {
        match &self.kind {
            ConstraintKind::Condition(condition) if self.guards.is_empty() => Some(condition),
            _ => None,
        }
    }
}

/// Encodes `text` as an integer: the code point of a single character, and otherwise a hash that is
/// greater than every code point.
pub fn encode_word(text: &str) -> i128 {
    let mut characters = text.chars();
    if let (Some(character), None) = (characters.next(), characters.next()) {
        return u32::from(character).into();
    }
    let mut hasher = std::hash::DefaultHasher::new();
    hasher.write(text.as_bytes());
    i128::from(hasher.finish()) + (1 << 32)
}

/// Returns whether `number` is a prime below 2⁶⁴, by the deterministic Miller–Rabin test.
pub fn is_prime(number: i128) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let Ok(number @ 2..) = u64::try_from(number).map(u128::from) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| number % base == 0) {
        return number == factor;
    }
    BASES.iter().all(|&base| is_strong_probable_prime(number, base))
}

/// Returns whether `number`, which is odd and below 2⁶⁴, passes the Miller–Rabin round for `base`.
fn is_strong_probable_prime(number: u128, base: u128) -> bool {
    let squaring_count = (number - 1).trailing_zeros();
    let odd_exponent = (number - 1) >> squaring_count;
    let mut power = 1;
    for bit in (0..=odd_exponent.ilog2()).rev() {
        power = power * power % number;
        if (odd_exponent >> bit) & 1 == 1 {
            power = power * base % number;
        }
    }
    if power == 1 {
        return true;
    }
    for _ in 0..squaring_count {
        if power == number - 1 {
            return true;
        }
        power = power * power % number;
    }
    false
}

//! Typed diagnostics of the constraints front end, and the text that each one prints.
//!
//! Every stage reports with these types, and no stage inspects the text of a message. This module
//! depends on no stage, so names and formulas arrive here already formatted.

use super::ir::VariableId;
use serde::Deserialize;
use std::fmt::{self, Display};

/// A source location in the constraints file. Spans are ordered by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// The 1-based number of the file's line on which the normalized line starts.
    pub line: usize,
    /// The byte offset of the start in the normalized line.
    pub start: usize,
    /// The exclusive byte offset of the end in the normalized line.
    pub end: usize,
}

/// A decision about text that may have lost an exponent. It is reported as a note.
#[derive(Clone, Debug, PartialEq)]
pub enum ExponentNote {
    /// A number such as `105` was replaced with a power.
    Power { base: i128, exponent: u32 },
    /// A term such as `2n` was kept as a product, although it may be a power of two.
    Product { factor: String },
}

impl Display for ExponentNote {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Power { base, exponent } => {
                write!(formatter, "{base}{exponent} as {base}^{exponent}")
            }
            Self::Product { factor } => {
                write!(formatter, "2{factor} as 2*{factor} and not 2^{factor}")
            }
        }
    }
}

/// Two plausible interpretations of flattened text, each in the constraint notation.
#[derive(Clone, Debug, PartialEq)]
pub struct Ambiguity {
    pub first: String,
    pub second: String,
    /// A name, such as `ai` for `ai+1`, whose occurrence in the same constraint confirms `first`.
    pub confirming_name: Option<String>,
}

/// The kind of constraint that an unparsed sentence appears to state. A typed constraint of the same
/// kind suppresses the sentence's warning.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Range,
    Sum,
    Count,
    Distinct,
    Order,
    Graph,
    Divisibility,
    Alphabet,
    /// Any constraint other than a range.
    Formula,
    /// A constraint that the notation cannot express.
    Unsupported,
}

/// Why text did not become a constraint. It prints as advice to the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    // Parsing
    LineTooLong,
    Ambiguous(Ambiguity),
    UnrecognizedProse {
        example: Option<String>,
    },
    UnsupportedStructure,

    // Name resolution
    UnknownName {
        name: String,
    },
    InvalidSubscript {
        name: String,
    },
    UnmatchedAlias {
        variable: String,
    },

    // Comparisons
    ChainTooLong,
    UnclearOrder,
    OrderedTuples,
    IncomparableTerms,
    TextUsedAsNumber {
        operand: String,
    },
    UnrelatedElements,
    InvalidCondition,
    AggregateInCondition,
    ConditionalAggregate,
    NonNumericItem {
        variable: String,
        item: String,
    },
    NotDecimal {
        name: String,
    },
    CharUsedAsNumber,
    ConflictingQueryBounds {
        name: String,
        discriminant: String,
        bound: String,
        other_bound: String,
    },

    // Aggregates
    SumOfSeveralVariables,
    UnequalCount,
    DifferentLoops,
    NotAnArray {
        name: String,
    },
    NotAnIntegerArray,
    DirectedConnectivity,
    MissingEndpoint,
    DifferentEndpointBounds,
    EdgesOutsideLoop,
    WrongEdgeCount,
    NoEdgeList,
    PossibleParentCycle {
        name: String,
    },

    // Inference from samples
    MissingConstraint {
        example: String,
    },
    PossibleGuarantee,
    UnreadInput,
}

impl Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let message: &str = match self {
            Self::LineTooLong => "the line is too long; split it",
            Self::Ambiguous(Ambiguity { first, second, .. }) => {
                &format!("it may mean `{first}` or `{second}`; type the intended formula")
            }
            Self::UnrecognizedProse { example: None } => {
                "if it constrains the input, type it as a formula"
            }
            Self::UnrecognizedProse { example: Some(example) } => {
                &format!("if it constrains the input, type a line such as `{example}`")
            }
            Self::UnsupportedStructure => {
                "the notation cannot express it, so check it with `add --validator`"
            }
            Self::UnknownName { name } => &format!(
                "the solution reads no `{name}`; if it has another name for it, type `THAT_NAME: {name}`"
            ),
            Self::InvalidSubscript { name } => {
                &format!("the subscript of `{name}` is not an expression")
            }
            Self::UnmatchedAlias { variable } => {
                &format!("the solution reads no `{variable}` with that many fields")
            }
            Self::ChainTooLong => "the formula is too long; type it as several formulas",
            Self::UnclearOrder => {
                "the order is unclear; type it for adjacent elements, as in `a_i < a_{i+1}`"
            }
            Self::OrderedTuples => "tuples can be compared only with `=` or `!=`",
            Self::IncomparableTerms => "the two sides cannot be compared",
            Self::TextUsedAsNumber { operand } => {
                &format!("`{operand}` is read as text; for its length, type `|{operand}|`")
            }
            Self::UnrelatedElements => {
                "it compares arbitrary pairs of elements, or elements of different loops"
            }
            Self::InvalidCondition => "this kind of constraint cannot be a condition",
            Self::AggregateInCondition => "a condition cannot contain a sum or `distinct`",
            Self::ConditionalAggregate => "a constraint on a whole array cannot have a condition",
            Self::NonNumericItem { variable, item } => {
                &format!("`{variable}` is read as a number, but `{item}` is not an integer")
            }
            Self::NotDecimal { name } => &format!("`{name}` is not read as an `f64`"),
            Self::CharUsedAsNumber => "a `char` cannot hold a multi-digit number",
            Self::ConflictingQueryBounds { name, discriminant, bound, other_bound } => &format!(
                "`{name} <= {bound}` and `{name} <= {other_bound}` may both hold, or each for one query type; \
                 type a line for each, such as `if {discriminant} = 1: 1 <= {name} <= {bound}`"
            ),
            Self::SumOfSeveralVariables => {
                "the summed name refers to several variables of the solution"
            }
            Self::UnequalCount => "a count cannot be compared with `!=`",
            Self::DifferentLoops => "the variables are read in different loops",
            Self::NotAnArray { name } => &format!("the solution reads only one `{name}`"),
            Self::NotAnIntegerArray => "a permutation must be an array of integers",
            Self::DirectedConnectivity => {
                "the graph is directed; if every vertex is reachable from the first, type `connected directed graph`"
            }
            Self::MissingEndpoint => "an edge needs two endpoints, as in `tree u, v`",
            Self::DifferentEndpointBounds => {
                "both endpoints need the same bounds, as in `1 <= u, v <= n`"
            }
            Self::EdgesOutsideLoop => "edges must be read in a loop",
            Self::WrongEdgeCount => {
                "the solution does not read one edge fewer than there are vertices"
            }
            Self::NoEdgeList => {
                "no loop reads two variables with the same bounds, as endpoints have; type a line such as `tree u, v`"
            }
            Self::PossibleParentCycle { name } => {
                &format!("parents may form a cycle, unless you type a line such as `{name}_i < i`")
            }
            Self::MissingConstraint { example } => &format!("type a line such as `{example}`"),
            Self::PossibleGuarantee => "if the statement guarantees that, type it",
            Self::UnreadInput => "read the rest with `input!` too",
        };
        formatter.write_str(message)
    }
}

/// Why a constraint is missing, and which kind of typed constraint would replace it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub topic: Topic,
    pub cause: Cause,
}

/// The sign that a constraint may be missing: a sentence, or an observation about the samples.
#[derive(Clone, Debug)]
pub enum Evidence {
    Sentence {
        span: Span,
        text: String,
    },
    TrailingInput,
    UnseenQueryType {
        discriminant: String,
    },
    UnspecifiedAlphabet {
        variable: String,
    },
    /// Every sample satisfies `constraint`, which the text does not state.
    CommonStructure {
        constraint: String,
    },
}

impl Evidence {
    /// Returns the sentence's span, or `None` for an observation about the samples.
    pub fn span(&self) -> Option<Span> {
        match self {
            Self::Sentence { span, .. } => Some(*span),
            _ => None,
        }
    }

    /// Returns whether the line `ignore {pattern}` suppresses the warning about this evidence: whether
    /// `pattern` occurs in its text, or in the text that earlier releases printed. Backticks are ignored.
    pub fn matches_ignore_pattern(&self, pattern: &str) -> bool {
        let pattern = pattern.replace('`', "");
        let contains_pattern = |text: String| text.replace('`', "").contains(&pattern);
        contains_pattern(self.to_string())
            || self.format_stored_text().is_some_and(contains_pattern)
    }

    /// Returns an observation's text as the `ignore` lines in files from earlier releases quote it.
    /// These strings are part of the stored format, and must not change.
    fn format_stored_text(&self) -> Option<String> {
        Some(match self {
            Self::Sentence { .. } => return None,
            Self::TrailingInput => "a sample goes on after all that `input!` reads".to_owned(),
            Self::UnseenQueryType { discriminant } => {
                format!("the solution reads for another `{discriminant}` than the samples show")
            }
            Self::UnspecifiedAlphabet { variable } => {
                format!("nothing says which letters `{variable}` has")
            }
            Self::CommonStructure { constraint } => format!("every sample keeps `{constraint}`"),
        })
    }
}

impl Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sentence { text, .. } => formatter.write_str(text),
            Self::TrailingInput => {
                formatter.write_str("a sample has data that `input!` does not read")
            }
            Self::UnseenQueryType { discriminant } => write!(
                formatter,
                "the solution handles another value of `{discriminant}` that no sample contains"
            ),
            Self::UnspecifiedAlphabet { variable } => {
                write!(formatter, "the alphabet of `{variable}` is not specified")
            }
            Self::CommonStructure { constraint } => {
                write!(formatter, "every sample satisfies `{constraint}`")
            }
        }
    }
}

/// A possible guarantee that did not become a constraint, so generated inputs may violate it.
#[derive(Clone, Debug)]
pub struct UnparsedConstraint {
    pub evidence: Evidence,
    pub diagnosis: Diagnosis,
    /// The variables that the evidence refers to.
    pub variables: Vec<VariableId>,
    /// An excerpt of the evidence that occurs in no other sentence, to suggest after `ignore`.
    pub ignore_pattern: String,
}

impl UnparsedConstraint {
    /// Formats the two-line `not parsed:` warning, with its location in the file `file_name`. It quotes up
    /// to 300 characters of the evidence, gives the cause, and suggests an `ignore` line.
    pub fn format_warning(&self, file_name: &str) -> String {
        let location = match self.evidence.span() {
            Some(span) => format!("{file_name}:{}", span.line),
            None => file_name.to_owned(),
        };
        format!(
            "{location}: not parsed: {:.300}\n    {}; if it does not matter, type `ignore {:.60}`",
            self.evidence.to_string(),
            self.diagnosis.cause,
            self.ignore_pattern
        )
    }
}

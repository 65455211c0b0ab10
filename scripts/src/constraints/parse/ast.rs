//! The abstract syntax tree of a constraints file, which `notation` and `prose` both produce.
//!
//! A file is a list of [`Sentence`]s, each with its span. Names are unresolved: they are written as
//! in the text, and may match no variable of the solution.

use crate::constraints::diagnostics::{Diagnosis, ExponentNote, Span};
use crate::constraints::expression::{Expr, Operator, Relation};
use crate::constraints::ir::GraphKind;
use std::fmt::{self, Display};

/// An arithmetic expression over unresolved names.
pub type Expression = Expr<Name>;

/// An identifier with its subscripts, such as `n`, `a_{i,j+1}` or `start_time`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    pub identifier: String,
    /// Empty for a flattened name such as `ai`, which only name resolution can split.
    pub subscripts: Vec<Subscript>,
    /// It is in quotes or backticks, so it may be a string literal.
    pub is_quoted: bool,
    /// It denotes every element of an enumerated sequence such as `a_1, …, a_n`.
    pub is_sequence: bool,
}

/// One comma-separated subscript of a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Subscript {
    /// Its spelling. It may be part of a variable's name, as `time` is in `start_time`.
    pub text: String,
    /// Its value as an index, or `None` if it is not an expression.
    pub index: Option<Expression>,
}

/// One operand of a [`Chain`].
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// One expression, or several names such as `H, W`. The relation applies to each.
    List(Vec<Expression>),
    /// The relation applies to the sum of each of these expressions over its loop.
    Sums(Vec<Expression>),
    Tuple(Vec<Expression>),
    Ellipsis,
}

/// A chained comparison such as `1 ≤ l < r ≤ n`. `relations[i]` lies between `terms[i]` and `terms[i + 1]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub terms: Vec<Term>,
    pub relations: Vec<Relation>,
}

/// The statement `count # in s >= 1`: the number of elements of `sequence` that equal any of `items`
/// is compared with `limit`.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub items: Vec<String>,
    pub sequence: Name,
    pub relation: Relation,
    pub limit: Expression,
}

/// The declaration `edges: u, v`, which gives the statement's names to a variable or to its fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Alias {
    pub variable: String,
    /// Never empty.
    pub names: Vec<String>,
}

/// One constraint or directive.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Chain(Chain),
    /// At least one of the alternatives holds.
    Or(Vec<Statement>),
    /// `items` are numbers, words, or the characters of an alphabet.
    InSet {
        name: Name,
        items: Vec<String>,
    },
    Prime(Name),
    /// A decimal has at most `digit_count` digits after the point.
    Digits {
        name: Name,
        digit_count: u32,
    },
    Count(Count),
    Distinct(Vec<Name>),
    Permutation(Name),
    /// With no `endpoints`, it applies to the first pair of variables that can be an edge.
    Graph {
        kind: GraphKind,
        endpoints: Vec<Name>,
    },
    Alias(Alias),
    /// Suppresses the warning about each sentence that contains this text.
    Ignore(String),
}

/// A property of an integer that has a keyword in the notation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberProperty {
    Even,
    Odd,
    Prime,
}

/// A sentence of prose, or a line of notation.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pub span: Span,
    pub text: String,
    /// The user typed it, as opposed to pasting it from the statement.
    pub is_typed: bool,
    /// An `ignore` line matches it.
    pub is_ignored: bool,
    pub statements: Vec<Statement>,
    /// Statements that its words only suggest. Each is kept if it can be lowered and the samples satisfy it.
    pub tentative_statements: Vec<Statement>,
    /// Its statements apply only where all of these hold, such as `t = 1` or `2 ≤ i ≤ n`.
    pub conditions: Vec<Statement>,
    /// Its statements apply only to queries of these types. Empty means every type.
    pub query_types: Vec<String>,
    /// Every name that it mentions, in order.
    pub names: Vec<Name>,
    pub hints: Hints,
    /// Set if part of it is not parsed and may be a guarantee.
    pub diagnosis: Option<Diagnosis>,
    pub notes: Vec<ExponentNote>,
}

/// Concepts that a sentence mentions without constraining them. They select defaults during lowering.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hints {
    pub mentions_directed_edges: bool,
    pub mentions_parents: bool,
    pub mentions_integers: bool,
}

impl Name {
    /// Creates an unquoted name without subscripts.
    pub fn new(identifier: &str) -> Self {
        Self { identifier: identifier.to_owned(), ..Self::default() }
    }

    /// Creates the name of the element of `identifier` at `indices`, outermost first.
    pub fn with_indices(identifier: &str, indices: Vec<Expression>) -> Self {
        let subscripts = indices.into_iter().map(Subscript::from_index).collect();
        Self { subscripts, ..Self::new(identifier) }
    }

    /// Creates the name of the element of `identifier` at index `i + offset`.
    pub fn with_index_offset(identifier: &str, offset: i128) -> Self {
        Self::with_indices(identifier, vec![Expr::Variable(Self::new("i")) + Expr::Number(offset)])
    }

    /// Returns whether the name is written with a subscript.
    pub fn has_subscripts(&self) -> bool {
        !self.subscripts.is_empty()
    }

    /// Returns whether the identifier is `i` or `j`, which are indices by convention.
    pub fn is_conventional_index(&self) -> bool {
        matches!(self.identifier.as_str(), "i" | "j")
    }

    /// Joins the spellings of the subscripts with commas.
    pub fn format_subscripts(&self) -> String {
        let texts: Vec<&str> =
            self.subscripts.iter().map(|subscript| subscript.text.as_str()).collect();
        texts.join(",")
    }
}

impl Subscript {
    /// Creates a subscript with the value `index`, for a name that does not occur in the text.
    pub fn from_index(index: Expression) -> Self {
        Self { text: index.to_string().replace(' ', ""), index: Some(index) }
    }
}

/// Formats `identifier` with the text `subscript` as LaTeX does: `a`, `a_i` or `a_{i+1}`.
pub fn format_subscripted(identifier: &str, subscript: &str) -> String {
    match subscript.len() {
        0 => identifier.to_owned(),
        1 => format!("{identifier}_{subscript}"),
        _ => format!("{identifier}_{{{subscript}}}"),
    }
}

impl Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format_subscripted(&self.identifier, &self.format_subscripts()))
    }
}

impl Display for Alias {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.variable, self.names.join(", "))
    }
}

impl Term {
    /// Creates a term that consists of one expression.
    pub fn from_expression(expression: Expression) -> Self {
        Self::List(vec![expression])
    }

    /// Returns the expressions in the term. An ellipsis has none.
    pub fn expressions(&self) -> &[Expression] {
        match self {
            Self::List(expressions) | Self::Sums(expressions) | Self::Tuple(expressions) => {
                expressions
            }
            Self::Ellipsis => &[],
        }
    }

    /// Returns the term's expression if it has exactly one.
    pub fn as_single_expression(&self) -> Option<&Expression> {
        match self.expressions() {
            [expression] => Some(expression),
            _ => None,
        }
    }

    /// Returns the names of a list or tuple, or `None` if it contains anything other than names.
    pub fn to_name_list(&self) -> Option<Vec<Name>> {
        let (Self::List(expressions) | Self::Tuple(expressions)) = self else { return None };
        expressions.iter().map(|expression| expression.as_variable().cloned()).collect()
    }

    /// Collects every name in the term's expressions, in order.
    pub fn collect_names(&self) -> Vec<&Name> {
        self.expressions().iter().flat_map(Expr::collect_variables).collect()
    }
}

/// Returns whether `expression` is a name or `|name|`, which are the valid members of a list of several.
pub fn is_list_member(expression: &Expression) -> bool {
    match expression {
        Expr::Abs(inner) => inner.as_variable().is_some(),
        _ => expression.as_variable().is_some(),
    }
}

impl Chain {
    /// Collects every name in the chain's terms, in order.
    pub fn collect_names(&self) -> Vec<&Name> {
        self.terms.iter().flat_map(Term::collect_names).collect()
    }
}

impl NumberProperty {
    /// Parses `even`, `odd` or `prime`, in any case.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        match keyword.to_lowercase().as_str() {
            "even" => Some(Self::Even),
            "odd" => Some(Self::Odd),
            "prime" => Some(Self::Prime),
            _ => None,
        }
    }
}

impl Statement {
    /// Creates the statement `left relation right`.
    pub fn from_comparison(left: Term, relation: Relation, right: Term) -> Self {
        Self::Chain(Chain { terms: vec![left, right], relations: vec![relation] })
    }

    /// Creates the statement `dividend % divisor = remainder`.
    pub fn from_remainder(dividend: Expression, divisor: Expression, remainder: i128) -> Self {
        Self::from_comparison(
            Term::from_expression(Expr::new_binary(Operator::Rem, dividend, divisor)),
            Relation::Equal,
            Term::from_expression(Expr::Number(remainder)),
        )
    }

    /// Creates the statement that `name` is even, odd or prime.
    pub fn from_property(name: Name, property: NumberProperty) -> Self {
        match property {
            NumberProperty::Even => Self::from_remainder(Expr::Variable(name), Expr::Number(2), 0),
            NumberProperty::Odd => Self::from_remainder(Expr::Variable(name), Expr::Number(2), 1),
            NumberProperty::Prime => Self::Prime(name),
        }
    }

    /// Creates the statement `a_{i-1} relation a_i` for the array whose identifier is `array`.
    pub fn from_order(array: &str, relation: Relation) -> Self {
        let element_at =
            |offset| Term::from_expression(Expr::Variable(Name::with_index_offset(array, offset)));
        Self::from_comparison(element_at(-1), relation, element_at(0))
    }

    /// Collects the names that the statement constrains, in order.
    pub fn collect_names(&self) -> Vec<&Name> {
        match self {
            Self::Chain(chain) => chain.collect_names(),
            Self::Or(alternatives) => alternatives.iter().flat_map(Self::collect_names).collect(),
            Self::InSet { name, .. }
            | Self::Prime(name)
            | Self::Digits { name, .. }
            | Self::Permutation(name) => vec![name],
            Self::Count(count) => vec![&count.sequence],
            Self::Distinct(names) | Self::Graph { endpoints: names, .. } => names.iter().collect(),
            Self::Alias(_) | Self::Ignore(_) => Vec::new(),
        }
    }
}

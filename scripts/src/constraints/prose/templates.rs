//! The types of the `means` and `suggests` entries in `patterns.toml`: statements whose operands are
//! capture groups or implicit subjects. `instantiate` converts them to AST nodes.

use crate::constraints::expression::Relation;
use crate::constraints::parse::ast::NumberProperty;
use serde::Deserialize;

/// A statement with unfilled operands.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Template {
    Compare(Operand, Comparison, Operand),
    /// A lower bound, the subjects and an upper bound, both inclusive.
    Range(Operand, Operand, Operand),
    /// The summed expressions, and the limit of each sum.
    SumAtMost(Vec<Operand>, Operand),
    /// A dividend, a divisor and the remainder.
    Remainder(Operand, Operand, u8),
    /// The counted items, the sequence, and how their count compares with a limit.
    Count(Items, Operand, Comparison, Operand),
    InSet(Vec<Operand>, Items),
    Distinct(Operand),
    Permutation(Operand),
    /// How each element of the sentence's array compares with the next.
    Order(Comparison),
    Property(Property, Operand),
    /// The subjects, and their maximum number of digits after the point.
    Digits(Operand, Operand),
    Graph(GraphProperty),
    /// The first character of the sentence's strings is not `0`.
    NoLeadingZero,
}

/// The source of a term.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum Operand {
    /// `$1`: the placeholders or the numeral in a capture group.
    Group(usize),
    /// `|$1|`: the length of the string in a capture group.
    GroupLength(usize),
    /// `{array}` and so on.
    Subject(Subject),
    /// `|{text}|`: the length of each of the sentence's strings.
    TextLengths,
    /// `{lengths}`: the sum of those lengths.
    TotalTextLength,
    Constant(i128),
}

/// A subject that a sentence implies and may not name.
#[derive(Clone, Copy)]
pub enum Subject {
    /// `{text}`: its strings.
    Texts,
    /// `{array}`: its only array.
    Array,
    /// `{tuple}`: the variables of one loop.
    Tuple,
    /// `{pair}`: the first two of those.
    Pair,
    /// `{value}`: the next variable that it names.
    Value,
    /// `{query_type}`: the variable that selects the type of a query.
    QueryType,
}

/// The source of a set's items.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Items {
    /// The group `alphabet`. It must have a character class or several items, since one name could be a count.
    Alphabet,
    /// The group `each`, whose items are counted separately.
    Each,
    /// The group `list`, which is the content of `{…}`.
    List,
    /// The group `types`. They are counted together.
    Types,
    /// `0` and `1`.
    Binary,
}

/// A relation, written as its ASCII operator.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Comparison {
    pub relation: Relation,
}

/// `even`, `odd` or `prime`, or a capture group such as `$3` that matches one of those words.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum Property {
    Fixed(NumberProperty),
    Group(usize),
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum GraphProperty {
    Tree,
    Simple,
    Connected,
}

impl Subject {
    /// Parses a key such as `{array}`.
    pub fn from_key(key: &str) -> Option<Self> {
        match key {
            "{text}" => Some(Self::Texts),
            "{array}" => Some(Self::Array),
            "{tuple}" => Some(Self::Tuple),
            "{pair}" => Some(Self::Pair),
            "{value}" => Some(Self::Value),
            "{query_type}" => Some(Self::QueryType),
            _ => None,
        }
    }
}

/// Parses a reference to a capture group, such as `$2`, and returns the group's index.
fn parse_group_index(text: &str) -> Option<usize> {
    text.strip_prefix('$')?.parse().ok()
}

impl TryFrom<String> for Operand {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let between_bars = text.strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
        let operand = match between_bars {
            Some("{text}") => Some(Self::TextLengths),
            Some(group) => parse_group_index(group).map(Self::GroupLength),
            None if text == "{lengths}" => Some(Self::TotalTextLength),
            None => parse_group_index(&text)
                .map(Self::Group)
                .or_else(|| Subject::from_key(&text).map(Self::Subject))
                .or_else(|| text.parse().ok().map(Self::Constant)),
        };
        operand.ok_or_else(|| format!("unknown operand `{text}`"))
    }
}

impl TryFrom<String> for Comparison {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let relation = match text.as_str() {
            "<=" => Relation::LessOrEqual,
            "<" => Relation::Less,
            ">=" => Relation::GreaterOrEqual,
            ">" => Relation::Greater,
            "=" => Relation::Equal,
            "!=" => Relation::NotEqual,
            _ => return Err(format!("unknown relation `{text}`")),
        };
        Ok(Self { relation })
    }
}

impl TryFrom<String> for Property {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        NumberProperty::from_keyword(&text)
            .map(Self::Fixed)
            .or_else(|| parse_group_index(&text).map(Self::Group))
            .ok_or_else(|| format!("unknown property `{text}`"))
    }
}

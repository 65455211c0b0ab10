//! Parses one line of the constraint notation that docs/generators.md describes.
//!
//! ```text
//! line   = ["if" clause ("and" clause)* ":"] clause (";" clause)*
//! clause = "ignore" text | formula ("or" formula)+ | formula ("," formula)* | keyword arguments
//!        | names "in" set | names "=" text | name ":" names
//! ```
//!
//! Sets and `ignore` patterns may contain any character, so a line is split into clauses as text, and
//! only its formulas and names are tokenized.

use super::ast::{Alias, Chain, Count, Name, NumberProperty, Sentence, Statement};
use super::formula::{parse_formula, parse_names, tokenize_text};
use super::repair::ExponentStyle;
use super::sets::{parse_set, strip_quotes};
use super::token::TokenKind;
use crate::constraints::diagnostics::{ExponentNote, Span};
use crate::constraints::expression::Relation;
use crate::constraints::ir::GraphKind;

/// The keywords that can start a line.
const LEADING_KEYWORDS: &[&str] = &[
    "connected",
    "count",
    "digits",
    "directed",
    "distinct",
    "even",
    "graph",
    "ignore",
    "odd",
    "permutation",
    "prime",
    "simple",
    "sorted",
    "tree",
];
/// A longer line that starts with a keyword is more likely to be prose.
const MAX_KEYWORD_LINE_WORDS: usize = 7;

/// A line that is syntactically valid notation.
pub struct Notation {
    pub sentence: Sentence,
    /// Its clauses of the form `c = #`. The line is notation only if these names denote text, which the
    /// parser cannot know.
    pub text_equations: Vec<TextEquation>,
}

/// An equation whose right side is not a formula.
pub struct TextEquation {
    pub name: Name,
    pub literal: String,
}

/// Returns whether `line` looks like notation with a keyword, such as `distinct a` or `s in a-z`.
/// This is a quick test of its shape, and does not parse it.
pub fn is_keyword_line(line: &str) -> bool {
    let words: Vec<&str> = line.split(' ').collect();
    if words.len() > MAX_KEYWORD_LINE_WORDS || !line.is_ascii() {
        return false;
    }
    match words[..] {
        [name, "in", _] if matches!(name.len(), 1 | 2) => true,
        ["sum", ..] => line.contains('='),
        _ => LEADING_KEYWORDS.contains(&words[0]),
    }
}

/// Parses `line`, which starts on the file's line `line_number`. Returns `None` unless all of it is notation.
pub fn parse_line(line: &str, line_number: usize, style: ExponentStyle) -> Option<Notation> {
    let mut parser = ClauseParser { style, notes: Vec::new(), text_equations: Vec::new() };
    let mut conditions = Vec::new();
    let mut body = line;
    if let Some((condition, rest)) = line.strip_prefix("if ").and_then(|rest| rest.split_once(':'))
    {
        conditions = parser.parse_clauses(condition.trim(), " and ")?;
        body = rest.trim();
    }
    let statements = parser.parse_clauses(body, "; ")?;
    let sentence = Sentence {
        span: Span { line: line_number, start: 0, end: line.len() },
        text: line.to_owned(),
        names: statements.iter().flat_map(Statement::collect_names).cloned().collect(),
        statements,
        conditions,
        notes: parser.notes,
        ..Sentence::default()
    };
    Some(Notation { sentence, text_equations: parser.text_equations })
}

/// Parses the clauses of one line, and accumulates their notes and text equations.
struct ClauseParser {
    style: ExponentStyle,
    notes: Vec<ExponentNote>,
    text_equations: Vec<TextEquation>,
}

impl ClauseParser {
    /// Parses the clauses of `text` between each `separator`. If that fails, parses `text` as one
    /// clause, since the separator may belong to a set.
    fn parse_clauses(&mut self, text: &str, separator: &str) -> Option<Vec<Statement>> {
        let clauses: Option<Vec<Vec<Statement>>> =
            text.split(separator).map(|clause| self.parse_clause(clause.trim())).collect();
        match clauses {
            Some(clauses) => Some(clauses.concat()),
            None => self.parse_clause(text),
        }
    }

    /// Parses `text` as the first form of clause that matches. A list of names yields a statement for each.
    fn parse_clause(&mut self, text: &str) -> Option<Vec<Statement>> {
        if let Some(pattern) = text.strip_prefix("ignore ") {
            return Some(vec![Statement::Ignore(pattern.trim().to_owned())]);
        }
        if let Some(disjunction) = self.parse_disjunction(text) {
            return Some(vec![disjunction]);
        }
        if let Some(chains) = self.parse_formulas(text) {
            return Some(chains.into_iter().map(Statement::Chain).collect());
        }
        self.parse_keyword_clause(text)
            .or_else(|| self.parse_membership(text))
            .or_else(|| Some(vec![Statement::Alias(parse_alias(text)?)]))
    }

    /// Parses two or more formulas that are joined by `or`. Returns `None` if an alternative is a
    /// comma-separated list, because it is unclear which formulas the `or` joins.
    fn parse_disjunction(&mut self, text: &str) -> Option<Statement> {
        if !text.contains(" or ") {
            return None;
        }
        let mut alternatives = Vec::new();
        for alternative in text.split(" or ") {
            let [chain] = self.parse_formulas(alternative)?.try_into().ok()?;
            alternatives.push(Statement::Chain(chain));
        }
        Some(Statement::Or(alternatives))
    }

    /// Parses all of `text` as comma-separated formulas. Returns `None` if any is ambiguous. On success, it
    /// records their exponent notes.
    fn parse_formulas(&mut self, text: &str) -> Option<Vec<Chain>> {
        let tokens = tokenize_text(text);
        let mut rest = &tokens[..];
        let mut chains = Vec::new();
        let mut notes = Vec::new();
        loop {
            let formula = parse_formula(rest, self.style)?;
            if formula.ambiguity.is_some() {
                return None;
            }
            chains.push(formula.node);
            notes.extend(formula.notes);
            match &rest[formula.token_count..] {
                [] => break,
                [comma, after @ ..] if comma.kind == TokenKind::Comma => rest = after,
                _ => return None,
            }
        }
        self.notes.extend(notes);
        Some(chains)
    }

    /// Parses a clause that starts with a keyword, such as `distinct x, y` or `simple graph`.
    fn parse_keyword_clause(&mut self, text: &str) -> Option<Vec<Statement>> {
        let (keyword, arguments) = text.split_once(' ').unwrap_or((text, ""));
        if let Some(property) = NumberProperty::from_keyword(keyword) {
            return map_names(arguments, |name| Statement::from_property(name, property));
        }
        match keyword.to_lowercase().as_str() {
            "distinct" => Some(vec![Statement::Distinct(parse_names(arguments)?)]),
            "permutation" => map_names(arguments, Statement::Permutation),
            "sorted" => map_names(arguments, |name| {
                Statement::from_order(&get_array_identifier(&name), Relation::LessOrEqual)
            }),
            "digits" => {
                let (names, digit_count) = arguments.rsplit_once(' ')?;
                let digit_count = digit_count.parse().ok()?;
                map_names(names, |name| Statement::Digits { name, digit_count })
            }
            "count" => self.parse_count(arguments),
            _ => Some(vec![parse_graph(text)?]),
        }
    }

    /// Parses the arguments of `count`. `S, G in s = 1` counts each item separately, and
    /// `2 or 3 in t >= 1` counts both together.
    fn parse_count(&mut self, arguments: &str) -> Option<Vec<Statement>> {
        let (groups, formula) = arguments.split_once(" in ")?;
        let [chain] = &self.parse_formulas(formula)?[..] else { return None };
        let [sequence, limit] = &chain.terms[..] else { return None };
        let sequence = sequence.expressions().first()?.as_variable()?;
        let limit = limit.expressions().first()?;
        let statements = groups.split(", ").map(|group| {
            Statement::Count(Count {
                items: group.split(" or ").map(|item| strip_quotes(item).to_owned()).collect(),
                sequence: sequence.clone(),
                relation: chain.relations[0],
                limit: limit.clone(),
            })
        });
        Some(statements.collect())
    }

    /// Parses `s in a-z`, or `c = #` as membership in a set of one item. The latter is also recorded in
    /// `text_equations`, because it is valid only if `c` is text.
    fn parse_membership(&mut self, text: &str) -> Option<Vec<Statement>> {
        if let Some((names, set)) = text.split_once(" in ").or_else(|| text.split_once('∈')) {
            let items = parse_set(set.trim())?;
            return map_names(names, |name| Statement::InSet { name, items: items.clone() });
        }
        let (names, literal) = text.split_once('=')?;
        let literal = strip_quotes(literal.trim());
        if literal.is_empty() || literal.contains(' ') {
            return None;
        }
        map_names(names, |name| {
            self.text_equations
                .push(TextEquation { name: name.clone(), literal: literal.to_owned() });
            Statement::InSet { name, items: vec![literal.to_owned()] }
        })
    }
}

/// Parses `text` as a list of names, and applies `create_statement` to each.
fn map_names(
    text: &str,
    create_statement: impl FnMut(Name) -> Statement,
) -> Option<Vec<Statement>> {
    Some(parse_names(text)?.into_iter().map(create_statement).collect())
}

/// Returns the identifier of the array that `name` denotes: `a` for `a_i`, and `starttime` for `start_time`.
fn get_array_identifier(name: &Name) -> String {
    match name.format_subscripts().as_str() {
        "i" | "j" => name.identifier.clone(),
        suffix => format!("{}{}", name.identifier, suffix.replace(',', "")),
    }
}

/// Parses adjectives, then `graph` or `tree`, then optional endpoints, as in `simple connected graph u, v`.
fn parse_graph(text: &str) -> Option<Statement> {
    let mut kind = GraphKind::default();
    let mut rest = text;
    loop {
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        rest = after.trim_start();
        match word.to_lowercase().as_str() {
            "simple" => kind.is_simple = true,
            "connected" => kind.is_connected = true,
            "directed" => kind.is_directed = true,
            "undirected" => {}
            "graph" => break,
            "tree" => {
                kind.is_tree = true;
                kind.is_connected = true;
                break;
            }
            _ => return None,
        }
    }
    let endpoints = if rest.is_empty() { Vec::new() } else { parse_names(rest)? };
    Some(Statement::Graph { kind, endpoints })
}

/// Parses an alias declaration such as `edges: u, v`.
fn parse_alias(text: &str) -> Option<Alias> {
    let format_identifier = |name: &Name| {
        let text = format!("{}_{}", name.identifier, name.format_subscripts());
        text.trim_end_matches('_').to_owned()
    };
    let (variable, names) = text.split_once(':')?;
    let [variable] = &parse_names(variable)?[..] else { return None };
    Some(Alias {
        variable: format_identifier(variable),
        names: parse_names(names)?.iter().map(format_identifier).collect(),
    })
}

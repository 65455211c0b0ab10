//! Builds AST statements from a rule's template and one match of its pattern.
//!
//! A capture group contributes the AST nodes of its placeholders. Instantiation returns `None` if an
//! operand is missing or has the wrong shape, and the phrase then remains unconsumed.

use super::captures::{parse_item_list, parse_numeral, parse_query_types};
use super::draft::Draft;
use super::placeholders::FragmentNode;
use super::subjects::SubjectResolver;
use super::templates::{GraphProperty, Items, Operand, Property, Subject, Template};
use crate::constraints::diagnostics::{Ambiguity, ExponentNote};
use crate::constraints::expression::{Expr, Relation};
use crate::constraints::ir::GraphKind;
use crate::constraints::parse::ast::{
    is_list_member, Chain, Count, Expression, Name, NumberProperty, Statement, Term,
};
use crate::constraints::parse::sets::{parse_items, strip_quotes};
use regex_lite::Captures;

/// The statements of an instantiated template, and the notes about exponents in its operands.
pub struct Instance {
    pub statements: Vec<Statement>,
    pub notes: Vec<ExponentNote>,
}

/// Instantiates `template` with `captures`, a match in the residue of `draft`. `subjects` resolves its
/// implicit subjects. Returns `None` if an operand is missing, ambiguous or of the wrong shape.
pub fn instantiate_template(
    template: &Template,
    captures: &Captures,
    draft: &Draft,
    subjects: &SubjectResolver,
) -> Option<Instance> {
    let mut builder = StatementBuilder { captures, draft, subjects, notes: Vec::new() };
    let statements = builder.build_statements(template)?;
    Some(Instance { statements, notes: builder.notes })
}

/// The arguments of [`instantiate_template`], and the notes collected so far.
struct StatementBuilder<'a> {
    captures: &'a Captures<'a>,
    draft: &'a Draft,
    subjects: &'a SubjectResolver<'a>,
    notes: Vec<ExponentNote>,
}

impl StatementBuilder<'_> {
    /// Builds the statements of `template`. A property of several names yields one statement for each.
    fn build_statements(&mut self, template: &Template) -> Option<Vec<Statement>> {
        let statement = match *template {
            Template::Compare(left, comparison, right) => Statement::from_comparison(
                self.build_term(left)?,
                comparison.relation,
                self.build_term(right)?,
            ),
            Template::Range(low, subject, high) => Statement::Chain(Chain {
                terms: vec![
                    self.build_term(low)?,
                    self.build_term(subject)?,
                    self.build_term(high)?,
                ],
                relations: vec![Relation::LessOrEqual; 2],
            }),
            Template::SumAtMost(ref summands, limit) => {
                let Term::List(summands) = self.build_combined_term(summands)? else { return None };
                let limit = self.build_term(limit)?;
                Statement::from_comparison(Term::Sums(summands), Relation::LessOrEqual, limit)
            }
            Template::Remainder(dividend, divisor, remainder) => Statement::from_remainder(
                self.build_expression(dividend)?,
                self.build_expression(divisor)?,
                remainder.into(),
            ),
            Template::Count(items, sequence, comparison, limit) => {
                return self.build_counts(items, sequence, comparison.relation, limit);
            }
            Template::InSet(ref subjects, items) => {
                let words = self.collect_items(items)?;
                let items = parse_items(words.iter().map(String::as_str))?;
                let names = self.build_combined_term(subjects)?.to_name_list()?;
                return map_names(names, |name| Statement::InSet { name, items: items.clone() });
            }
            Template::Distinct(subject) => Statement::Distinct(self.build_names(subject)?),
            Template::Permutation(subject) => {
                return map_names(self.build_names(subject)?, Statement::Permutation);
            }
            Template::Order(comparison) => {
                return map_names(self.resolve_subject(Subject::Array)?, |array| {
                    Statement::from_order(&array.identifier, comparison.relation)
                });
            }
            Template::Property(property, subject) => {
                let property = self.resolve_property(property)?;
                let names = self.build_names(subject)?;
                return map_names(names, |name| Statement::from_property(name, property));
            }
            Template::Digits(subject, digit_count) => {
                let digit_count =
                    self.build_expression(digit_count)?.as_number()?.try_into().ok()?;
                let names = self.build_names(subject)?;
                return map_names(names, |name| Statement::Digits { name, digit_count });
            }
            Template::Graph(property) => create_graph_statement(property),
            Template::NoLeadingZero => {
                return map_names(self.resolve_subject(Subject::Texts)?, forbid_leading_zero);
            }
        };
        Some(vec![statement])
    }

    /// Builds one `count` statement for each of `items`, or one for all of them if they are query types.
    fn build_counts(
        &mut self,
        items: Items,
        sequence: Operand,
        relation: Relation,
        limit: Operand,
    ) -> Option<Vec<Statement>> {
        let words = self.collect_items(items)?;
        let words = words.iter().map(|word| strip_quotes(word).to_owned());
        let groups: Vec<Vec<String>> = match items {
            Items::Types => vec![words.collect()],
            _ => words.map(|word| vec![word]).collect(),
        };
        let sequence = self.build_names(sequence)?.into_iter().next()?;
        let limit = self.build_expression(limit)?;
        let create_count = |items| {
            Statement::Count(Count {
                items,
                sequence: sequence.clone(),
                relation,
                limit: limit.clone(),
            })
        };
        Some(groups.into_iter().map(create_count).collect())
    }

    /// Builds the term that `operand` denotes.
    fn build_term(&mut self, operand: Operand) -> Option<Term> {
        let get_length = |name: Name| Expr::Variable(name).abs();
        let expressions = match operand {
            Operand::Group(index) => return self.build_group_term(index),
            Operand::GroupLength(index) => {
                vec![self.build_expression(Operand::Group(index))?.abs()]
            }
            Operand::Subject(subject) => {
                self.resolve_subject(subject)?.into_iter().map(Expr::Variable).collect()
            }
            Operand::TextLengths => {
                self.resolve_subject(Subject::Texts)?.into_iter().map(get_length).collect()
            }
            Operand::TotalTextLength => {
                let texts = self.subjects.resolve_string_subjects(&self.draft.sentence)?;
                vec![texts.into_iter().map(get_length).reduce(|sum, length| sum + length)?]
            }
            Operand::Constant(value) => vec![Expr::Number(value)],
        };
        Some(Term::List(expressions))
    }

    /// Builds the term for the capture group `index`: a numeral, or the list of its placeholders.
    /// Returns `None` if one of them is ambiguous.
    fn build_group_term(&mut self, index: usize) -> Option<Term> {
        let text = self.captures.get(index)?.as_str();
        if let Some(value) = parse_numeral(text) {
            return Some(Term::from_expression(Expr::Number(value.into())));
        }
        let mut terms = Vec::new();
        for fragment in self.draft.line.find_fragments(text) {
            let FragmentNode::Operand(operand) = &fragment.node else { return None };
            if operand.ambiguity.as_ref().is_some_and(|ambiguity| !self.is_confirmed(ambiguity)) {
                return None;
            }
            self.notes.extend(operand.notes.iter().cloned());
            terms.push(operand.node.clone());
        }
        combine_terms(terms)
    }

    /// Returns whether another operand of the match resolves `ambiguity`, as in "ai+1 is a multiple of ai".
    fn is_confirmed(&self, ambiguity: &Ambiguity) -> bool {
        let mut fragments = self.draft.line.find_fragments(&self.captures[0]);
        fragments.any(|fragment| ambiguity.confirming_name.as_ref() == Some(&fragment.text))
    }

    /// Builds one list from the terms of all `operands`.
    fn build_combined_term(&mut self, operands: &[Operand]) -> Option<Term> {
        combine_terms(
            operands.iter().map(|&operand| self.build_term(operand)).collect::<Option<_>>()?,
        )
    }

    /// Builds the term for `operand`, and returns its expression if it is a list of exactly one.
    fn build_expression(&mut self, operand: Operand) -> Option<Expression> {
        match self.build_term(operand)? {
            term @ Term::List(_) => term.as_single_expression().cloned(),
            _ => None,
        }
    }

    /// Builds the term for `operand`, and returns its names if it contains nothing else.
    fn build_names(&mut self, operand: Operand) -> Option<Vec<Name>> {
        self.build_term(operand)?.to_name_list()
    }

    /// Returns the names that the implicit `subject` has in the matched phrase.
    fn resolve_subject(&self, subject: Subject) -> Option<Vec<Name>> {
        let following_text = &self.draft.residue[self.captures.get(0)?.start()..];
        let following_names = self.draft.line.collect_names(following_text);
        self.subjects.resolve_subject(subject, &self.draft.sentence, &following_names)
    }

    /// Returns `property`, which a capture group may spell.
    fn resolve_property(&self, property: Property) -> Option<NumberProperty> {
        match property {
            Property::Fixed(property) => Some(property),
            Property::Group(index) => {
                NumberProperty::from_keyword(self.captures.get(index)?.as_str())
            }
        }
    }

    /// Returns the text of each item that `source` denotes. Quotes and ranges are left as written. Returns
    /// `None` if its capture group is missing, or if an alphabet has one item and no character class.
    fn collect_items(&self, source: Items) -> Option<Vec<String>> {
        let line = &self.draft.line;
        let get_group = |name: &str| Some(self.captures.name(name)?.as_str());
        match source {
            Items::Alphabet => {
                let list = parse_item_list(line, get_group("alphabet")?)?;
                (list.has_character_class || list.items.len() > 1).then_some(list.items)
            }
            Items::Each => Some(parse_item_list(line, get_group("each")?)?.items),
            Items::List => {
                let text = get_group("list")?;
                let operands: Vec<String> =
                    line.find_fragments(text).map(|fragment| fragment.text.clone()).collect();
                if operands.is_empty() {
                    return Some(text.split(',').map(str::to_owned).collect());
                }
                Some(operands)
            }
            Items::Types => Some(parse_query_types(line, get_group("types")?)),
            Items::Binary => Some(vec!["0".to_owned(), "1".to_owned()]),
        }
    }
}

/// Returns the only one of `terms`, or concatenates several lists of names. Sequences cannot be combined:
/// "a_1, …, a_n, b_1, …, b_m" means all their elements, whereas the list `a, b` means pairs.
fn combine_terms(mut terms: Vec<Term>) -> Option<Term> {
    if terms.len() <= 1 {
        return terms.pop();
    }
    let mut members = Vec::new();
    for term in terms {
        if term.collect_names().iter().any(|name| name.is_sequence) {
            return None;
        }
        let Term::List(expressions) = term else { return None };
        members.extend(expressions);
    }
    members.iter().all(is_list_member).then_some(Term::List(members))
}

/// Applies `create_statement` to each of `names`. Returns `None` if there are none.
fn map_names(
    names: Vec<Name>,
    create_statement: impl Fn(Name) -> Statement,
) -> Option<Vec<Statement>> {
    (!names.is_empty()).then(|| names.into_iter().map(create_statement).collect())
}

/// Creates the statement that the input's edges form a graph with `property`.
fn create_graph_statement(property: GraphProperty) -> Statement {
    let kind = GraphKind {
        is_tree: property == GraphProperty::Tree,
        is_simple: property == GraphProperty::Simple,
        is_connected: property != GraphProperty::Simple,
        is_directed: false,
    };
    Statement::Graph { kind, endpoints: Vec::new() }
}

/// Creates the statement `s_1 != 0` for the string `text`.
fn forbid_leading_zero(text: Name) -> Statement {
    let first_character = Name::with_indices(&text.identifier, vec![Expr::Number(1)]);
    Statement::from_comparison(
        Term::from_expression(Expr::Variable(first_character)),
        Relation::NotEqual,
        Term::from_expression(Expr::Number(0)),
    )
}

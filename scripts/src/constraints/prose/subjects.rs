//! Finds the variables that a sentence refers to without naming them, as in "the numbers are distinct".
//!
//! The candidates are the variables of the right kind that the sentence mentions, or else those of the
//! nearest earlier sentence that mentions any, or else all such variables.

use super::patterns::PATTERNS;
use super::templates::Subject;
use crate::constraints::ir::VariableId;
use crate::constraints::parse::ast::{Name, Sentence, Statement};
use crate::constraints::resolve::{find_variables, is_text_name};
use crate::constraints::schema::{InputSchema, VariableKind};

/// How many earlier sentences are searched for a subject.
const MAX_ANTECEDENT_DISTANCE: usize = 8;

pub struct SubjectResolver<'a> {
    pub schema: &'a InputSchema,
    pub earlier_sentences: &'a [Sentence],
}

impl SubjectResolver<'_> {
    /// Returns the names of the variables that `subject` means in `sentence`, or `None` if there are none.
    /// `following_names` are the sentence's names from the start of the matched phrase onwards.
    pub fn resolve_subject(
        &self,
        subject: Subject,
        sentence: &Sentence,
        following_names: &[Name],
    ) -> Option<Vec<Name>> {
        let variables = match subject {
            Subject::Texts => {
                self.find_texts(sentence, PATTERNS.text_noun.is_match(&sentence.text))
            }
            Subject::Array => vec![self.find_array(sentence, following_names)?],
            Subject::Tuple => self.find_loop_variables(sentence)?,
            Subject::Pair => self.find_loop_variables(sentence)?.into_iter().take(2).collect(),
            Subject::Value => vec![self.find_value(sentence, following_names)?],
            Subject::QueryType => {
                // The subscript distinguishes a query's `t` from a test count `t`.
                let name = self.create_name(self.find_query_discriminant()?)?;
                return Some(vec![Name::with_index_offset(&name.identifier, 0)]);
            }
        };
        self.create_names(&variables)
    }

    /// Returns the string and character variables that `sentence` starts with, or else names anywhere. If
    /// it names none, uses those of a recent sentence, then those of the schema, except query types.
    pub fn resolve_string_subjects(&self, sentence: &Sentence) -> Option<Vec<Name>> {
        self.create_names(&self.find_texts(sentence, true))
    }

    /// Creates a name for each of `variables`. Returns `None` if there are none, or one is anonymous.
    fn create_names(&self, variables: &[VariableId]) -> Option<Vec<Name>> {
        if variables.is_empty() {
            return None;
        }
        variables.iter().map(|&id| self.create_name(id)).collect()
    }

    /// Creates a name that denotes the variable `id`. It has no underscore, which would print as a subscript.
    fn create_name(&self, id: VariableId) -> Option<Name> {
        let identifier = self.schema.variables[id].name.replace('_', "");
        (!identifier.is_empty()).then(|| Name::new(&identifier))
    }

    /// Returns the first variable of each of `names` if it satisfies `predicate`, without duplicates.
    fn find_named_variables<'n>(
        &self,
        names: impl IntoIterator<Item = &'n Name>,
        predicate: impl Fn(VariableId) -> bool,
    ) -> Vec<VariableId> {
        let mut variables = Vec::new();
        for name in names {
            if let Some(&id) = find_variables(self.schema, name).first()
                && predicate(id)
                && !variables.contains(&id)
            {
                variables.push(id);
            }
        }
        variables
    }

    /// Returns the variables that satisfy `predicate` in the most recent sentence that mentions any,
    /// starting with `sentence`. If none does, returns all that satisfy it.
    fn find_antecedents(
        &self,
        sentence: &Sentence,
        predicate: impl Fn(VariableId) -> bool,
    ) -> Vec<VariableId> {
        let earlier = self.earlier_sentences.iter().rev().take(MAX_ANTECEDENT_DISTANCE);
        for candidate in std::iter::once(sentence).chain(earlier) {
            let variables = self.find_named_variables(&candidate.names, &predicate);
            if !variables.is_empty() {
                return variables;
            }
        }
        self.schema
            .variable_ids()
            .filter(|&id| self.schema.variables[id].is_read() && predicate(id))
            .collect()
    }

    /// Returns the strings and characters that `sentence` starts with or, failing that, names anywhere. If
    /// it names none and `allows_unnamed`, returns those of an earlier sentence or of the schema, excluding
    /// query types.
    fn find_texts(&self, sentence: &Sentence, allows_unnamed: bool) -> Vec<VariableId> {
        let is_text = |id: VariableId| self.schema.variables[id].is_text();
        // In "S consists of A and B", only the leading names are the subject.
        let leading_names = sentence
            .names
            .iter()
            .filter(|name| !name.is_quoted)
            .take_while(|name| is_text_name(self.schema, name));
        let mut texts = self.find_named_variables(leading_names, is_text);
        if texts.is_empty() {
            texts = self.find_named_variables(&sentence.names, is_text);
        }
        if texts.is_empty() && allows_unnamed {
            // A string that the solution compares with literals is a query type.
            texts = self.find_antecedents(sentence, |id| {
                is_text(id) && self.schema.variables[id].compared_literals.is_empty()
            });
        }
        texts
    }

    /// Returns the array that one of the first two `following_names` enumerates, or else the only loop
    /// variable that `sentence` refers to.
    fn find_array(&self, sentence: &Sentence, following_names: &[Name]) -> Option<VariableId> {
        if let Some(sequence) = following_names.iter().take(2).find(|name| name.is_sequence) {
            return find_variables(self.schema, sequence).first().copied();
        }
        match self.find_loop_variables(sentence)?[..] {
            [array] => Some(array),
            _ => None,
        }
    }

    /// Returns the loop variables that `sentence` names, or else those of an earlier sentence or of the
    /// schema. Returns `None` unless they all belong to one block, or if the sentence adds two loop counts,
    /// as in "all n+m numbers".
    fn find_loop_variables(&self, sentence: &Sentence) -> Option<Vec<VariableId>> {
        let schema = self.schema;
        let is_loop_count = |id: VariableId| {
            (0..schema.blocks.len()).any(|block| {
                schema.get_loop_count(block).is_some_and(|count| count.as_variable_id() == Some(id))
            })
        };
        // "All n+m numbers" are the elements of two loops.
        if sentence.text.contains('+')
            && self.find_named_variables(&sentence.names, is_loop_count).len() > 1
        {
            return None;
        }
        let variables = self.find_antecedents(sentence, |id| {
            !schema.get_loops_within_test_case(id).is_empty()
                && schema.variables[id].kind != VariableKind::Count
        });
        let block = schema.variables[*variables.first()?].block;
        variables.iter().all(|&id| schema.variables[id].block == block).then_some(variables)
    }

    /// Returns the variable of the first of `following_names`, or else the last one that a formula of
    /// `sentence` bounds.
    fn find_value(&self, sentence: &Sentence, following_names: &[Name]) -> Option<VariableId> {
        let last_bounded = sentence.statements.iter().rev().find_map(|statement| {
            let Statement::Chain(chain) = statement else { return None };
            chain.terms[chain.terms.len() / 2].expressions().first()?.as_variable()
        });
        find_variables(self.schema, following_names.first().or(last_bounded)?).first().copied()
    }

    /// Returns the variable that selects the query type in the last loop that has one.
    fn find_query_discriminant(&self) -> Option<VariableId> {
        self.schema
            .variable_ids()
            .rev()
            .filter(|&id| self.schema.variables[id].is_read())
            .find_map(|id| self.schema.find_query_discriminant(id))
    }
}

//! The state that every step of lowering shares, and the output that it accumulates.

use super::scope::Indexing;
use crate::constraints::diagnostics::{Diagnosis, Evidence, UnparsedConstraint};
use crate::constraints::ir::{Constraint, VariableId};
use crate::constraints::parse::ast::Sentence;
use crate::constraints::parsed_input::ParsedInput;
use crate::constraints::resolve::find_variables;
use crate::constraints::schema::InputSchema;
use crate::constraints::spec::SourcedConstraint;
use crate::constraints::validator::validate_constraint;

/// The result of lowering.
#[derive(Default)]
pub struct Lowered {
    /// No two are equal.
    pub constraints: Vec<SourcedConstraint>,
    pub unparsed: Vec<UnparsedConstraint>,
    /// The string literals that constraints refer to by their `encode_word` codes.
    pub words: Vec<String>,
}

pub struct Context<'a> {
    pub schema: &'a InputSchema,
    pub indexing: Indexing,
    /// The pasted text or the samples show that the edges are directed.
    pub has_directed_edges: bool,
    pub output: Lowered,
}

impl Context<'_> {
    /// Iterates over the constraints that have been added so far.
    pub fn constraints(&self) -> impl Iterator<Item = &Constraint> {
        self.output.constraints.iter().map(|sourced| &sourced.constraint)
    }

    /// Adds each of `constraints` that the output does not already contain.
    pub fn add_constraints(&mut self, constraints: Vec<SourcedConstraint>) {
        for sourced in constraints {
            if self.constraints().all(|existing| *existing != sourced.constraint) {
                self.output.constraints.push(sourced);
            }
        }
    }

    /// Reports `sentence` as not parsed, unless it is ignored or has been reported already.
    pub fn report_sentence(&mut self, sentence: &Sentence, diagnosis: Diagnosis) {
        let is_reported = self
            .output
            .unparsed
            .iter()
            .any(|unparsed| unparsed.evidence.span() == Some(sentence.span));
        if is_reported || sentence.is_ignored {
            return;
        }
        let evidence = Evidence::Sentence { span: sentence.span, text: sentence.text.clone() };
        let variables = self.find_mentioned_variables(sentence);
        self.report_evidence(evidence, variables, diagnosis);
    }

    /// Reports `evidence` that a constraint on `variables` may be missing.
    pub fn report_evidence(
        &mut self,
        evidence: Evidence,
        variables: Vec<VariableId>,
        diagnosis: Diagnosis,
    ) {
        // `coverage` chooses the pattern, once it is known which reports remain.
        let ignore_pattern = String::new();
        self.output.unparsed.push(UnparsedConstraint {
            evidence,
            diagnosis,
            variables,
            ignore_pattern,
        });
    }

    /// Returns the variables that the names in `sentence` denote, in order of mention.
    pub fn find_mentioned_variables(&self, sentence: &Sentence) -> Vec<VariableId> {
        sentence.names.iter().flat_map(|name| find_variables(self.schema, name)).collect()
    }
}

/// Returns whether each of `samples` satisfies all of `constraints`.
pub fn are_satisfied_by_samples(
    constraints: &[SourcedConstraint],
    samples: &mut [ParsedInput],
) -> bool {
    constraints.iter().all(|sourced| {
        samples.iter_mut().all(|sample| validate_constraint(&sourced.constraint, sample).is_ok())
    })
}

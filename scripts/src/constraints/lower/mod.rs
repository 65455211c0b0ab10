//! Lowers the AST, whose statements are about names, to IR constraints on the schema's variables.
//!
//! The inputs are the sentences, the schema and the parsed samples. A statement that cannot be lowered
//! becomes an `UnparsedConstraint`, so lowering never fails. It never inspects a sentence's words.
//!
//! `statements` lowers one statement. `chains` splits a chained comparison into facts, `anchors` turns a
//! fact into constraints on elements, and `aggregates` and `graphs` build the constraints on an entire
//! loop. Then `inference` and `structure` add what the samples show, and `coverage` removes the warnings
//! that a typed line resolves.

mod aggregates;
mod anchors;
mod chains;
mod conditions;
mod context;
mod coverage;
mod display;
mod graphs;
mod guards;
mod index_bases;
mod inference;
mod numerals;
mod query_bounds;
mod scope;
mod statements;
mod structure;

use super::diagnostics::{Diagnosis, Topic};
use super::parse::ast::{Sentence, Statement};
use super::parsed_input::ParsedInput;
use super::schema::InputSchema;
pub use context::Lowered;
use context::{are_satisfied_by_samples, Context};
use query_bounds::QueryBounds;
use statements::lower_statement;

/// Lowers `sentences` to constraints on `schema`, and adds the constraints that `samples` imply. The result
/// also reports each sentence that was not parsed, and each sign in the samples of a missing constraint,
/// unless a typed line resolves it.
pub fn lower_sentences(
    sentences: &[Sentence],
    schema: &InputSchema,
    samples: &mut [ParsedInput],
) -> Lowered {
    let mut context = Context {
        schema,
        indexing: index_bases::infer_indexing(sentences, schema),
        has_directed_edges: sentences
            .iter()
            .any(|sentence| !sentence.is_typed && sentence.hints.mentions_directed_edges),
        output: Lowered::default(),
    };
    lower_asserted_statements(&mut context, sentences, samples);
    for sentence in sentences {
        lower_tentative_statements(&mut context, sentence, samples);
        if let Some(diagnosis) = &sentence.diagnosis {
            context.report_sentence(sentence, diagnosis.clone());
        }
    }
    for sentence in sentences {
        structure::report_unbounded_parents(&mut context, sentence);
    }
    inference::infer_missing_constraints(&mut context, sentences, samples);
    structure::report_common_structure(&mut context, samples);
    inference::report_trailing_input(&mut context, samples);
    coverage::finalize_unparsed(&mut context, sentences);
    context.output
}

/// Adds the constraints that `sentences` assert to `context`, and reports each statement that fails. If
/// `samples` violate a simple graph, it marks the edges as directed before lowering that graph.
fn lower_asserted_statements(
    context: &mut Context,
    sentences: &[Sentence],
    samples: &mut [ParsedInput],
) {
    let query_bounds = QueryBounds::from_sentences(sentences, context.schema);
    let mut statements: Vec<(&Sentence, &Statement)> = sentences
        .iter()
        .flat_map(|sentence| sentence.statements.iter().map(move |statement| (sentence, statement)))
        .collect();
    // Graphs and permutations come last, because they depend on the bounds that the others produce.
    statements.sort_by_key(|(_, statement)| {
        matches!(statement, Statement::Graph { .. } | Statement::Permutation(_))
    });

    for (sentence, statement) in statements {
        // If the samples have an edge in both directions, a simple graph must be directed.
        if matches!(statement, Statement::Graph { kind, .. } if kind.is_simple)
            && let Ok(constraints) = lower_statement(context, statement, sentence)
            && !are_satisfied_by_samples(&constraints, samples)
        {
            context.has_directed_edges = true;
        }
        let result = query_bounds
            .check_statement(statement, sentence)
            .and_then(|()| lower_statement(context, statement, sentence));
        match result {
            Ok(constraints) => context.add_constraints(constraints),
            Err(cause) => {
                context.report_sentence(sentence, Diagnosis { topic: get_topic(statement), cause });
            }
        }
    }
}

/// Adds each tentative statement of `sentence` that can be lowered and that every sample satisfies.
fn lower_tentative_statements(
    context: &mut Context,
    sentence: &Sentence,
    samples: &mut [ParsedInput],
) {
    for statement in &sentence.tentative_statements {
        if let Ok(constraints) = lower_statement(context, statement, sentence)
            && are_satisfied_by_samples(&constraints, samples)
        {
            context.add_constraints(constraints);
        }
    }
}

/// Returns the kind of typed constraint that can replace `statement` if it cannot be lowered.
fn get_topic(statement: &Statement) -> Topic {
    match statement {
        Statement::Chain(chain) if chain.terms.len() == 3 => Topic::Range,
        Statement::InSet { .. } => Topic::Alphabet,
        Statement::Count(_) => Topic::Count,
        Statement::Distinct(_) | Statement::Permutation(_) => Topic::Distinct,
        Statement::Graph { .. } => Topic::Graph,
        _ => Topic::Formula,
    }
}

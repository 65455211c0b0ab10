//! Decides whether the unconsumed words of a sentence may state a guarantee, and suggests a line to type.
//!
//! The residue is harmless if it is only filler, or if the sentence describes the input's layout and has no
//! word that signals a guarantee. Anything else is reported.

use super::draft::Draft;
use super::patterns::PATTERNS;
use super::subjects::SubjectResolver;
use super::templates::Subject;
use crate::constraints::diagnostics::{Cause, Diagnosis, Topic};

/// The subjects that a suggested line may contain, each with the name to show if it cannot be resolved.
const EXAMPLE_SUBJECTS: [(&str, &str); 3] = [("{array}", "a"), ("{value}", "n"), ("{text}", "s")];

/// Returns why `draft` must be reported as not parsed, or `None` if its residue is harmless.
/// `describes_lines` is true if the pasted text describes the input's lines. The first topic pattern that
/// matches the residue selects the topic and the suggested line.
pub fn diagnose_residue(
    draft: &Draft,
    subjects: &SubjectResolver,
    describes_lines: bool,
) -> Option<Diagnosis> {
    if is_harmless(draft, describes_lines) {
        return None;
    }
    let Some(pattern) = PATTERNS.topics.iter().find(|topic| topic.regex.is_match(&draft.residue))
    else {
        let cause = Cause::UnrecognizedProse { example: None };
        return Some(Diagnosis { topic: Topic::Formula, cause });
    };
    let cause = match &pattern.example {
        Some(example) => {
            Cause::UnrecognizedProse { example: Some(format_example(example, draft, subjects)) }
        }
        None => Cause::UnsupportedStructure,
    };
    Some(Diagnosis { topic: pattern.topic, cause })
}

/// Returns whether the residue of `draft` cannot state a guarantee. Its main clause must have no relation
/// or unasserted formula, and it must be only filler, or a description of the input with no word that
/// signals a guarantee.
fn is_harmless(draft: &Draft, describes_lines: bool) -> bool {
    let main_clause = PATTERNS.explanatory_clause.replace_all(&draft.residue, "");
    let has_relation = main_clause.contains(['≤', '≥', '<', '>', '=', '≠', '∈', '∑'])
        || main_clause.contains("\\le");
    let has_formula = draft.has_unasserted_formula && main_clause.contains('⟦');
    if has_relation || has_formula {
        return false;
    }
    let is_description = draft.describes_query
        || PATTERNS.description.is_match(draft.original_text())
        || describes_lines && PATTERNS.explanation.is_match(draft.original_text());
    // "If t = 1, then x is added" only explains, whereas "If t = 1, then x is even" constrains.
    let signals_guarantee = PATTERNS.strong_guarantee.is_match(&draft.residue)
        || PATTERNS.weak_guarantee.is_match(&main_clause);
    draft.has_only_filler() || is_description && !signals_guarantee
}

/// Replaces the subject's key in `example`, such as `{array}`, with the names that it has in `draft`.
fn format_example(example: &str, draft: &Draft, subjects: &SubjectResolver) -> String {
    let Some((key, default_name)) =
        EXAMPLE_SUBJECTS.into_iter().find(|(key, _)| example.contains(key))
    else {
        return example.to_owned();
    };
    let residue_names = draft.line.collect_names(&draft.residue);
    let names = Subject::from_key(key)
        .and_then(|subject| subjects.resolve_subject(subject, &draft.sentence, &residue_names));
    let Some(names) = names else { return example.replace(key, default_name) };
    let names: Vec<String> = names.iter().map(ToString::to_string).collect();
    example.replace(key, &names.join(", "))
}

//! # The specification of a problem's input
//!
//! The solution's `input!` calls define the input schema, and `constraints.txt` constrains its
//! variables. Together they form an [`InputSpec`], which can *validate* an input and *sample* one.
//!
//! Sampling is complex and parsing prose is heuristic, so neither is trusted:
//!
//! - Every generated input is serialized, parsed again and validated by a few simple loops. A sampler
//!   bug therefore costs a retry, and never rejects a solution.
//! - The problem's samples are validated first, so a misparsed formula surfaces as a violation.
//! - A sentence that may be a guarantee and is not parsed becomes an `UnparsedConstraint`. While one
//!   exists, a failure on a generated input is reported but does not reject the solution.
//!
//! ## Stages
//!
//! [`build_input_spec`] runs each stage once, in this order:
//!
//! ```text
//! input! { n: usize, k: usize, a: [u32; k] }
//!
//! The first line has n and k (1≤n,k≤105). Then come k distinct numbers (1≤ai≤n). Their xor is not 0.
//! ```
//!
//! 1. `schema` finds `n` and `k` in the root block, and `a` in a loop of `k` iterations.
//! 2. `parse` normalizes the lines, and parses those that are in the constraint notation.
//! 3. `prose` segments the other lines into sentences and formulas. Token repair restores `105` to 10⁵.
//! 4. `resolve` gives the solution's variables the statement's names, where the two differ.
//! 5. `prose` matches the words around the formulas, and emits the statement `distinct a`. No pattern
//!    matches the last sentence, and it contains "not", so it is reported as not parsed.
//! 6. `lower` resolves `ai` to `a`, and produces the `ir`: four bounds in the root block, two in the
//!    loop, and one `Distinct`. It then infers from the samples what the text omits.
//! 7. `validator` checks each sample, as `parsed_input` parsed it, against each constraint.
//!
//! To generate an input, `sampler` adds that `k` distinct elements require `k ≤ n`. It chooses `n = 7`,
//! which narrows `k` to 1..=7, then `k = 3`, and then three distinct elements up to 7. Its random
//! choices come from the `toolkit` that hand-written generators use, so boundary cases and shrinking
//! work for both. `summary` prints what was parsed.

mod diagnostics;
mod expression;
mod interval;
mod ir;
mod lower;
mod parse;
mod parsed_input;
mod prose;
mod resolve;
mod sampler;
mod schema;
mod spec;
mod summary;
#[cfg(test)]
mod tests;
mod validator;
// `build.rs` generates this module from the built-in snippets.
include!(concat!(env!("OUT_DIR"), "/toolkit.rs"));

use crate::syntax::MappedSource;
use crate::util::files;
use crate::workspace::test_cases::store;
use crate::workspace::{sources, Problem};
use anyhow::{bail, ensure, Context, Result};
use parse::ast::Sentence;
use parsed_input::{Layout, ParsedInput};
pub use sampler::SamplingPlan;
use schema::InputSchema;
use spec::Origin;
pub use spec::{InputSpec, SourcedConstraint};
use toolkit::Choices;

pub const CONSTRAINTS_FILE: &str = "constraints.txt";
pub const MAX_FILE_BYTES: u64 = 64 << 10;
/// Limits the cost of deduplication, which is quadratic, and of sampling, which visits every constraint.
const MAX_CONSTRAINTS: usize = 1000;

/// The result of validating one input. A message is a predicate, to follow the input's name.
pub enum Validity {
    Valid,
    /// The input does not match the schema.
    Malformed(String),
    /// The input matches the schema, but violates a constraint.
    Violation(String),
}

/// Whether an input specification can be derived for a problem.
pub enum SpecOutcome {
    Known(Box<InputSpec>),
    /// It cannot be derived, for the given reason.
    Unknown(String),
}

/// Fails if constraints text of `byte_count` bytes exceeds [`MAX_FILE_BYTES`]. The error names `location`.
pub fn check_file_size(byte_count: u64, location: &str) -> Result<()> {
    ensure!(
        byte_count <= MAX_FILE_BYTES,
        "{location}: the constraints exceed 64 KB; paste only the section on the input"
    );
    Ok(())
}

/// Reads the problem's `constraints.txt`, and returns an empty string if the file does not exist. Fails if
/// it exceeds [`MAX_FILE_BYTES`] or is not UTF-8.
pub fn read_constraints_file(problem: &Problem) -> Result<String> {
    let path = problem.directory.join(CONSTRAINTS_FILE);
    let display_path = problem.display_path(CONSTRAINTS_FILE);
    let Ok(metadata) = path.metadata() else { return Ok(String::new()) };
    check_file_size(metadata.len(), &display_path)?;
    files::decode_text(files::read_bytes(&path)?, &display_path)
}

/// Builds the input specification from the problem's solution, constraints file and samples, excluding
/// saved counterexamples and defective samples. The outcome is unknown if the problem is interactive or its
/// input schema cannot be inferred. Fails if a sample does not satisfy the specification.
pub fn load_input_spec(problem: &Problem) -> Result<SpecOutcome> {
    if problem.settings.interactive || problem.settings.interactor.is_some() {
        return Ok(SpecOutcome::Unknown(format!(
            "{} is interactive, so its constraints describe the interactor's input, not the solution's",
            problem.name
        )));
    }
    let mut sample_inputs = Vec::new();
    for sample in &store::list_samples(problem)?.samples {
        if !sample.is_counterexample() && sample.find_defect().is_none() {
            sample_inputs
                .push((files::display_path(&sample.input), files::read_bytes(&sample.input)?));
        }
    }
    build_input_spec(
        &sources::inline_problem_source(problem)?,
        &read_constraints_file(problem)?,
        &problem.display_path(CONSTRAINTS_FILE),
        &sample_inputs,
    )
}

/// Builds the input specification from the solution `program` and the constraints `text`, which messages
/// call `file_name`. The outcome is unknown if `program` has no `input!` or computes its input's format.
/// Fails if one of `samples`, each a name and an input, does not satisfy the specification, or if `text`
/// has more than [`MAX_CONSTRAINTS`] statements.
fn build_input_spec(
    program: &MappedSource,
    text: &str,
    file_name: &str,
    samples: &[(String, Vec<u8>)],
) -> Result<SpecOutcome> {
    let mut schema = schema::infer_schema(program)?;
    if let Some(location) = &schema.computed_at {
        return Ok(SpecOutcome::Unknown(format!(
            "{location}: the input's format depends on a value that is computed here"
        )));
    }
    if schema.variables.is_empty() {
        return Ok(SpecOutcome::Unknown(
            "the solution reads nothing with `input!`, so its input's format is unknown".to_owned(),
        ));
    }

    let (sentences, notes) = parse_constraints(text, file_name, &mut schema);
    let statement_count: usize = sentences.iter().map(|sentence| sentence.statements.len()).sum();
    ensure!(
        statement_count <= MAX_CONSTRAINTS,
        "{file_name} has over {MAX_CONSTRAINTS} constraints; paste only the section on the input"
    );

    let mut parsed_samples = Vec::new();
    for (name, input) in samples {
        let parsed_sample = ParsedInput::parse(&schema, input)
            .map_err(anyhow::Error::msg)
            .with_context(|| format!("{name} does not match the solution's input format"))?;
        parsed_samples.push(parsed_sample);
    }
    let lowered = lower::lower_sentences(&sentences, &schema, &mut parsed_samples);
    for (sample, (name, _)) in parsed_samples.iter_mut().zip(samples) {
        if let Some(violation) = find_violation(&lowered.constraints, sample, file_name) {
            let notes: String = notes.iter().map(|note| format!("\nnote: {note}")).collect();
            bail!("{name} {violation}\neither that line is misparsed or the sample is invalid; fix one of them{notes}");
        }
    }

    let layout = Layout::from_samples(&parsed_samples);
    Ok(SpecOutcome::Known(Box::new(InputSpec {
        file_name: file_name.to_owned(),
        schema,
        constraints: lowered.constraints,
        words: lowered.words,
        layout,
        unparsed: lowered.unparsed,
        notes,
    })))
}

/// Parses the constraints `text`, and renames the variables of `schema` to the names that it uses.
/// Returns the AST and the notes for the user, which are located in `file_name`.
fn parse_constraints(
    text: &str,
    file_name: &str,
    schema: &mut InputSchema,
) -> (Vec<Sentence>, Vec<String>) {
    let document = parse::parse_document(text, prose::continues_sentence);
    resolve::apply_declared_aliases(schema, document.notation_sentences());
    let segmented = prose::segment_document(document, schema);
    let constrained_names = segmented.collect_constrained_names(schema);
    let inferred_alias = resolve::infer_aliases(schema, &segmented.sentences(), &constrained_names);
    let sentences = prose::interpret_document(segmented, schema);

    let mut notes = Vec::new();
    if let Some(alias) = inferred_alias {
        notes.push(format!("{file_name}: inferred the names `{alias}`"));
    }
    for sentence in sentences.iter().filter(|sentence| !sentence.notes.is_empty()) {
        let mut texts: Vec<String> = sentence.notes.iter().map(ToString::to_string).collect();
        texts.dedup();
        notes.push(format!("{file_name}:{}: parsed {}", sentence.span.line, texts.join(", ")));
    }
    (sentences, notes)
}

/// Describes the first stated constraint that `input` violates, as a predicate to follow the
/// input's name. Returns `None` if it satisfies all of them.
fn find_violation(
    constraints: &[SourcedConstraint],
    input: &mut ParsedInput,
    file_name: &str,
) -> Option<String> {
    constraints.iter().find_map(|sourced| {
        let line = sourced.origin.line_number()?;
        let detail = validator::validate_constraint(&sourced.constraint, input).err()?;
        Some(format!("violates `{}` ({file_name}:{line}): {detail}", sourced.text))
    })
}

impl InputSpec {
    /// Checks that `input` matches the schema and satisfies every stated constraint. Inferred constraints
    /// are not checked, and data after the last value of the schema is allowed.
    pub fn validate_input(&self, input: &[u8]) -> Validity {
        match ParsedInput::parse(&self.schema, input) {
            Ok(mut parsed) => find_violation(&self.constraints, &mut parsed, &self.file_name)
                .map_or(Validity::Valid, Validity::Violation),
            Err(cause) => {
                Validity::Malformed(format!("does not match the solution's input format: {cause}"))
            }
        }
    }

    /// Generates one input from `choices`, which the caller must still validate. The error is a
    /// message that names the constraint or the size limit that prevented it.
    pub fn sample_input(
        &self,
        plan: &SamplingPlan,
        choices: &mut Choices,
    ) -> Result<String, String> {
        sampler::sample_input(self, plan, choices).map_err(|failure| match failure {
            sampler::SamplingFailure::Constraint(index) => format!(
                "no input was found that satisfies `{}` and the other constraints in {}",
                plan.constraints[index].text, self.file_name
            ),
            sampler::SamplingFailure::TooLarge => format!(
                "the input would have over {} values; is a limit on a sum missing?",
                parsed_input::MAX_ITERATIONS
            ),
        })
    }

    /// Returns whether the input is a count followed by that many test cases.
    pub fn has_test_cases(&self) -> bool {
        self.schema.find_test_case_loop().is_some()
    }

    /// Returns whether any constraint declares a graph or a tree.
    pub fn has_graph(&self) -> bool {
        self.constraints
            .iter()
            .any(|sourced| matches!(sourced.constraint.kind, ir::ConstraintKind::Graph(_)))
    }

    /// Hashes everything that determines the generated inputs: the schema, constraints and layout.
    pub fn compute_digest(&self) -> String {
        let InputSchema { variables, blocks, steps, .. } = &self.schema;
        let variables: Vec<_> = variables
            .iter()
            .map(|variable| (&variable.name, variable.kind, variable.block))
            .collect();
        let constraints: Vec<_> =
            self.constraints.iter().map(|sourced| &sourced.constraint).collect();
        let text = format!("{variables:?} {blocks:?} {steps:?} {constraints:?} {:?}", self.layout);
        files::compute_digest(&[text.as_bytes()])
    }

    /// Formats a warning for each unparsed constraint, and one more if `plan` shows that the total
    /// size of the test cases has no limit. Each warning suggests a line that resolves it.
    pub fn format_warnings(&self, plan: Option<&SamplingPlan>) -> Vec<String> {
        let file_name = &self.file_name;
        let mut warnings: Vec<String> =
            self.unparsed.iter().map(|unparsed| unparsed.format_warning(file_name)).collect();
        if plan.is_some_and(|plan| plan.lacks_sum_limit) {
            warnings.push(format!(
                "{file_name}: the total size of the test cases is too large; type its limit, as in `sum n <= 2e5`"
            ));
        }
        warnings
    }

    /// Formats one line for each variable that the solution reads, with its type, range and constraints.
    pub fn format_summary(&self, plan: &SamplingPlan) -> String {
        summary::format_summary(self, plan)
    }

    /// Returns a message for each variable whose type cannot hold every value that the constraints allow.
    pub fn find_narrow_types(&self, plan: &SamplingPlan) -> Vec<String> {
        summary::find_narrow_types(self, plan)
    }
}

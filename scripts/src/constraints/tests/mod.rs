//! In-process tests of the constraints pipeline, by subject, and their shared helpers.
//! Every test builds an [`InputSpec`] from a solution body and a constraints text in memory.

mod fuzzing;
mod planning;
mod reading;
mod sampling;
mod schema_inference;
mod validation;

use super::*;

const ARRAY_SOLUTION: &str = "input! { n: usize, a: [i64; n] }";

/// Builds the spec of a program whose `solve` function has the body `solution`, starting on line 2 of
/// `main.rs`. The `constraints` are in `c.txt`. A schema that cannot be inferred is an error.
fn build_spec(solution: &str, constraints: &str, samples: &[&str]) -> Result<InputSpec> {
    let text = format!("fn main() {{ run_solve(solve) }}\nfn solve() {{ {solution} }}");
    let samples: Vec<(String, Vec<u8>)> =
        samples.iter().map(|input| ("sample".to_owned(), input.as_bytes().to_vec())).collect();
    match build_input_spec(
        &MappedSource::from_file_text(text, "main.rs"),
        constraints,
        "c.txt",
        &samples,
    )? {
        SpecOutcome::Known(spec) => Ok(*spec),
        SpecOutcome::Unknown(cause) => bail!(cause),
    }
}

/// Returns the summary's lines without their headings, joined by ` / `. Panics if any sentence of
/// `constraints` is not parsed.
#[track_caller]
fn summarize_with_samples(solution: &str, constraints: &str, samples: &[&str]) -> String {
    let spec = build_spec(solution, constraints, samples)
        .unwrap_or_else(|error| panic!("{constraints:?}: {error:#}"));
    assert_eq!(spec.format_warnings(None), [""; 0], "{constraints:?}");
    let plan = SamplingPlan::new(&spec).unwrap_or_else(|error| panic!("{constraints:?}: {error}"));
    let summary = spec.format_summary(&plan);
    let entries: Vec<&str> =
        summary.lines().map(|line| line.rsplit("  ").next().unwrap()).collect();
    entries.join(" / ")
}

/// Returns the one-line summary of `constraints` for a problem that has no samples.
#[track_caller]
fn summarize_constraints(solution: &str, constraints: &str) -> String {
    summarize_with_samples(solution, constraints, &[])
}

/// Creates [`Choices`] from a generator's space-separated `arguments`: seed, scale and shape.
fn parse_choices(arguments: &str) -> Choices {
    let arguments: Vec<&str> = arguments.split(' ').collect();
    Choices::from_arguments(&arguments, |_| 500).unwrap()
}

/// Samples one input for `spec` with the generator `arguments`. Panics if planning fails.
fn generate_input(spec: &InputSpec, arguments: &str) -> Result<String, String> {
    spec.sample_input(&SamplingPlan::new(spec).unwrap(), &mut parse_choices(arguments))
}

//! Tests of the front end: which constraints, notes and warnings a text produces for a given solution.

mod formulas;
mod inference;
mod names;
mod sentences;
mod warnings;

use crate::constraints::toolkit::Choices;
use crate::constraints::{build_input_spec, InputSpec, SamplingPlan, SpecOutcome};
use crate::syntax::MappedSource;

const ARRAY_SOLUTION: &str = "input! { n: usize, a: [i64; n] }";
const QUERY_SOLUTION: &str = "input! { n: usize, q: usize } for _ in 0..q { input! { t: u8 }
    match t { 1 => { input! { x: usize } } 2 => { input! { x: u64 } } _ => unreachable!() } }";

/// Builds the specification from the body of `solve`, the text of `c.txt` and the sample inputs.
#[track_caller]
fn build_spec(solve_body: &str, text: &str, sample_inputs: &[&str]) -> InputSpec {
    let program = MappedSource::from_file_text(
        format!("fn main() {{ run_solve(solve) }}\nfn solve() {{ {solve_body} }}"),
        "main.rs",
    );
    let samples: Vec<(String, Vec<u8>)> = sample_inputs
        .iter()
        .map(|input| ("sample".to_owned(), input.as_bytes().to_vec()))
        .collect();
    match build_input_spec(&program, text, "c.txt", &samples) {
        Ok(SpecOutcome::Known(spec)) => *spec,
        Ok(SpecOutcome::Unknown(cause)) => panic!("{text:?}: {cause}"),
        Err(error) => panic!("{text:?}: {error:#}"),
    }
}

/// Returns the lines of the summary of `spec` without their headings, joined by ` / `.
/// Panics if `spec` has a warning.
#[track_caller]
fn summarize_spec(spec: &InputSpec) -> String {
    assert_eq!(spec.format_warnings(None), Vec::<String>::new());
    let summary = spec.format_summary(&SamplingPlan::new(spec).unwrap());
    let lines: Vec<&str> = summary.lines().map(|line| line.rsplit("  ").next().unwrap()).collect();
    lines.join(" / ")
}

/// Builds the specification without samples, and returns what [`summarize_spec`] does.
#[track_caller]
fn summarize_text(solve_body: &str, text: &str) -> String {
    summarize_spec(&build_spec(solve_body, text, &[]))
}

/// Builds the specification without samples, and returns its warnings, joined by newlines.
#[track_caller]
fn collect_warnings(solve_body: &str, text: &str) -> String {
    build_spec(solve_body, text, &[]).format_warnings(None).join("\n")
}

/// Generates an input for `spec` with the largest sizes.
fn generate_largest_input(spec: &InputSpec) -> String {
    let mut choices = Choices::from_arguments(&["0", "100", "highest", "random"], |_| 500).unwrap();
    spec.sample_input(&SamplingPlan::new(spec).unwrap(), &mut choices).unwrap()
}

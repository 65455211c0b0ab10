//! Generates the inputs for `probe`: the smallest, some small ones, and the largest in several shapes.
//!
//! The inputs are files in the cache, valid until the generator changes. A shape whose input
//! duplicates an earlier one is omitted.

use super::generation_params::{GenerationParams, Shape};
use super::generator::{GenerationOutcome, Generator};
use crate::util::{files, threads};
use crate::workspace::Problem;
use anyhow::Result;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, thread};

const SMALL_INPUT_COUNT: u64 = 12;
/// Each thread holds a large input in memory.
const MAX_THREADS: usize = 4;
/// A marker file beside the cached inputs, present if each input holds several test cases.
const HAS_CASES_FILE: &str = "has-cases";

/// One row of the probe's table.
pub struct BoundaryCase {
    pub name: &'static str,
    /// The parameters and the file of each input.
    pub inputs: Vec<(GenerationParams, PathBuf)>,
}

/// Returns the boundary cases of `problem`, generating their input files unless they are cached. A case is
/// omitted if its inputs are all invalid or redundant. Fails if no input is valid.
pub fn generate_boundary_cases(
    problem: &Problem,
    generator: &Generator,
) -> Result<Vec<BoundaryCase>> {
    let cache_key = format!("probe.{}", problem.name);
    let digest = generator.compute_digest();
    let cache = &problem.workspace.cache;
    let directory =
        cache.get_or_create(&cache_key, &digest, |directory| write_inputs(generator, directory))?;
    let mut cases = plan_cases(&directory, directory.join(HAS_CASES_FILE).exists());
    for case in &mut cases {
        case.inputs.retain(|(_, path)| path.exists());
    }
    cases.retain(|case| !case.inputs.is_empty());
    Ok(cases)
}

/// Lists every possible boundary case, with the paths that its inputs would have in `directory`.
/// `has_test_cases` affects only the names.
fn plan_cases(directory: &Path, has_test_cases: bool) -> Vec<BoundaryCase> {
    let create_case = |name: &'static str, all_params: Vec<GenerationParams>| {
        let inputs = all_params.into_iter().map(|params| {
            let Shape { sizes, values } = params.shape;
            (params, directory.join(format!("{sizes}-{values}-{}.in", params.seed)))
        });
        BoundaryCase { name, inputs: inputs.collect() }
    };
    let create_large_case = |name: &'static str, sizes: &'static str, values: &'static str| {
        let shape = Shape { sizes, values };
        create_case(name, vec![GenerationParams { shape, ..GenerationParams::largest(0) }])
    };
    let small_params = (0..SMALL_INPUT_COUNT)
        .map(|seed| GenerationParams { scale: 4 * seed, ..GenerationParams::small(seed) });
    let first_lowest_name = if has_test_cases { "one huge case" } else { "first size lowest" };
    let first_highest_name = if has_test_cases { "many tiny cases" } else { "first size highest" };
    vec![
        create_case("smallest", vec![GenerationParams::smallest(0)]),
        create_case("small, random", small_params.collect()),
        create_large_case("largest, random", "highest", "random"),
        create_large_case("largest, all highest", "highest", "highest"),
        create_large_case("largest, near the top", "highest", "near-top"),
        create_large_case("largest, all lowest", "highest", "lowest"),
        create_large_case("largest, rising", "highest", "rising"),
        create_large_case("largest, falling", "highest", "falling"),
        create_large_case("largest, low and high", "highest", "ends"),
        create_large_case("largest, a path", "highest", "path"),
        create_large_case("largest, a star", "highest", "star"),
        create_large_case(first_lowest_name, "first-lowest", "random"),
        create_large_case("largest, narrow", "narrow", "random"),
        create_large_case("largest, square", "square", "random"),
        create_large_case(first_highest_name, "first-highest", "random"),
        create_large_case("many cases, some huge", "all-highest", "random"),
    ]
}

/// Generates the distinct inputs of all boundary cases into `directory`, and [`HAS_CASES_FILE`] if they
/// hold test cases. It omits the sampler's paths and stars if there is no graph, and narrow or square
/// inputs that are much smaller than the largest. Fails if no input is valid.
fn write_inputs(generator: &Generator, directory: &Path) -> Result<()> {
    let cases = plan_cases(directory, false);
    let mut planned_inputs: Vec<_> = cases.into_iter().flat_map(|case| case.inputs).collect();
    if generator.get_sampling_plan().is_some_and(|(spec, _)| !spec.has_graph()) {
        planned_inputs.retain(|(params, _)| !matches!(params.shape.values, "path" | "star"));
    }
    let mut written_digests = HashSet::new();
    let mut max_length = 0;
    let mut last_rejection = String::new();
    let thread_count = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    threads::map_in_order(
        &planned_inputs,
        thread_count,
        |(params, _)| generator.generate_input(*params),
        |(params, path), outcome| {
            let input = match outcome {
                GenerationOutcome::Generated(generated) => generated.input,
                GenerationOutcome::Rejected(reason) => {
                    last_rejection = reason;
                    return Ok(());
                }
            };
            max_length = max_length.max(input.len());
            // These shapes are merely smaller, unless sizes bound each other as a grid's sides may.
            let is_redundant =
                matches!(params.shape.sizes, "narrow" | "square") && input.len() < max_length / 4;
            if !is_redundant && written_digests.insert(files::compute_digest(&[&input])) {
                fs::write(path, input)?;
            }
            Ok(())
        },
    )?;
    if written_digests.is_empty() {
        GenerationOutcome::Rejected(last_rejection).into_result()?;
    }
    if generator.has_test_cases()? {
        fs::write(directory.join(HAS_CASES_FILE), "")?;
    }
    Ok(())
}

//! Tests that sampled inputs are valid, reach their extremes, and have the expected layout.

use super::{build_spec, generate_input, parse_choices};
use crate::constraints::toolkit::Choices;
use crate::constraints::{InputSpec, SamplingPlan, Validity};

const SMALLEST_SHAPE: &str = "lowest lowest";
const LARGEST_SHAPE: &str = "highest random";
const SHAPES: [&str; 14] = [
    "random random",
    "random small",
    "random near-top",
    SMALLEST_SHAPE,
    LARGEST_SHAPE,
    "highest highest",
    "highest lowest",
    "highest ends",
    "highest falling",
    "highest star",
    "all-highest random",
    "first-lowest path",
    "narrow rising",
    "square random",
];

/// One table of `schemas.toml`, with its spec and its plan.
struct Fixture {
    name: String,
    spec: InputSpec,
    plan: SamplingPlan,
    min_prefix: String,
    max_prefix: String,
}

impl Fixture {
    /// Samples an input, or returns `None` if sampling fails. Panics if the input is invalid.
    fn sample_valid_input(&self, choices: &mut Choices) -> Option<String> {
        let input = self.spec.sample_input(&self.plan, choices).ok()?;
        match self.spec.validate_input(input.as_bytes()) {
            Validity::Valid => Some(input),
            Validity::Violation(cause) | Validity::Malformed(cause) => {
                panic!("{}: {cause}\n{input:.300}", self.name)
            }
        }
    }
}

/// Builds a fixture from each table of `schemas.toml`.
fn load_fixtures() -> Vec<Fixture> {
    let document: toml_edit::DocumentMut = include_str!("schemas.toml").parse().unwrap();
    let mut fixtures = Vec::new();
    for (name, table) in document.iter() {
        let get_field = |key: &str| table.get(key).and_then(|value| value.as_str()).unwrap_or("");
        let spec = build_spec(get_field("solve"), get_field("constraints"), &[])
            .unwrap_or_else(|error| panic!("{name}: {error:#}"));
        let plan = SamplingPlan::new(&spec).unwrap_or_else(|error| panic!("{name}: {error}"));
        fixtures.push(Fixture {
            name: name.to_owned(),
            spec,
            plan,
            min_prefix: get_field("min_prefix").to_owned(),
            max_prefix: get_field("max_prefix").to_owned(),
        });
    }
    fixtures
}

/// Creates the choices for one of [`SHAPES`] at `scale`, seeded with the shape's index.
fn create_choices(shape: &str, scale: u32) -> Choices {
    let seed = SHAPES.iter().position(|&candidate| candidate == shape).unwrap();
    parse_choices(&format!("{seed} {scale} {shape}"))
}

#[test]
fn fixtures_have_no_unparsed_constraints() {
    for Fixture { name, spec, plan, .. } in load_fixtures() {
        let warnings = spec.format_warnings(Some(&plan));
        // The fixtures have no samples, so a default arm is reported as an unseen query type.
        assert!(
            warnings.iter().all(|warning| warning.contains("reads for another")),
            "{name}: {warnings:?}"
        );
    }
}

#[test]
fn every_shape_generates_valid_inputs() {
    for fixture in load_fixtures() {
        let mut failures = Vec::new();
        for shape in SHAPES {
            for scale in [0, 30, 100] {
                if fixture.sample_valid_input(&mut create_choices(shape, scale)).is_none() {
                    failures.push((shape, scale));
                }
            }
        }
        assert!(failures.len() <= 2, "{}: {failures:?}", fixture.name);
    }
}

#[test]
fn smallest_shape_reaches_lower_bounds() {
    for fixture in load_fixtures().iter().filter(|fixture| !fixture.min_prefix.is_empty()) {
        for scale in [0, 30, 100] {
            let input = fixture
                .sample_valid_input(&mut create_choices(SMALLEST_SHAPE, scale))
                .expect(&fixture.name);
            assert!(input.starts_with(&fixture.min_prefix), "{}: {input}", fixture.name);
        }
    }
}

#[test]
fn largest_shape_reaches_upper_bounds() {
    for fixture in load_fixtures() {
        let input = fixture
            .sample_valid_input(&mut create_choices(LARGEST_SHAPE, 100))
            .expect(&fixture.name);
        assert!(input.starts_with(&fixture.max_prefix), "{}: {input:.60}", fixture.name);
    }
}

/// The shrinker replays a record with some of its choices removed.
#[test]
fn replay_with_removed_choice_generates_valid_input() {
    for fixture in load_fixtures() {
        for (index, shape) in SHAPES.into_iter().enumerate() {
            let mut choices = create_choices(shape, 30);
            if fixture.sample_valid_input(&mut choices).is_none() {
                continue;
            }
            let mut record = choices.into_record();
            if !record.is_empty() {
                record.remove(record.len() / (index + 2));
                fixture.sample_valid_input(&mut Choices::replay(record));
            }
        }
    }
}

/// Generates the smallest input for `solution`, with the layout of `samples`.
fn generate_smallest_input(solution: &str, constraints: &str, samples: &[&str]) -> String {
    generate_input(&build_spec(solution, constraints, samples).unwrap(), "0 0 lowest lowest")
        .unwrap()
}

#[test]
fn empty_array_keeps_its_line_but_empty_tuple_list_does_not() {
    let solution = "input! { n: u8, a: [u8; n], uv: [(u8, u8); n], k: u8 }";
    assert_eq!(generate_smallest_input(solution, "0 <= n, a, u, v, k <= 9", &[]), "0\n\n0\n");
}

#[test]
fn chars_are_adjacent_as_in_samples() {
    let solution = "input! { c: [[char; 2]; 2] }";
    assert_eq!(generate_smallest_input(solution, "c in ab", &["ab\nba"]), "aa\naa\n");
}

#[test]
fn parallel_arrays_are_on_separate_lines() {
    let solution = "input! { a: [u8; 2], b: [u8; 2] }";
    assert_eq!(generate_smallest_input(solution, "1 <= a < b <= 9", &[]), "1 1\n2 2\n");
}

#[test]
fn line_ends_on_which_samples_agree_override_schema() {
    let generate = |samples| {
        generate_smallest_input("input! { a: u8, b: u8, c: u8 }", "1 <= a, b, c <= 9", samples)
    };
    assert_eq!(generate(&["1\n2 3\n"]), "1\n1 1\n");
    assert_eq!(generate(&["1\n2 3\n", "1 2\n3\n"]), "1 1 1\n");
}

#[test]
fn max_size_limits_lengths_and_n_but_not_other_values() {
    let spec =
        build_spec("input! { n: u64, k: u64, s: Chars }", "1 <= n, k, |s| <= 999\ns in a", &[])
            .unwrap();
    assert_eq!(generate_input(&spec, "0 100 highest highest 3").unwrap(), "3 999\naaa\n");
}

#[test]
fn conflict_that_planning_misses_fails_sampling() {
    let spec = build_spec("input! { a: i64, b: i64 }", "0 ≤ a < b ≤ 1e9\nb < a", &[]).unwrap();
    let error = generate_input(&spec, "0 9 random random").unwrap_err();
    assert!(error.starts_with("no input was found"), "{error}");
}

#[test]
fn oversized_input_fails_sampling() {
    let spec =
        build_spec("input! { n: usize, a: [[u8; n]; n] }", "1e5 <= n <= 1e6\n0 <= a <= 1", &[])
            .unwrap();
    let error = generate_input(&spec, "0 9 random random").unwrap_err();
    assert!(error.ends_with("is a limit on a sum missing?"), "{error}");
}

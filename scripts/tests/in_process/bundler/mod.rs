//! The bundler: a bundle prints what its crate prints, or is rejected with a source location.
//!
//! Each directory in `tests/fixtures/bundler` is a workspace with the problem `p`. The problem's
//! sample stores the crate's output, and the ignored test below checks that against Cargo's build.

mod editions;
mod fixture;
mod generated;
mod libraries;
mod macros;
mod modules;
mod pruning;
mod reachability;
mod request;

use fixture::{Fixture, FIXTURES_DIRECTORY, SAMPLE_OUTPUT};
use std::fs;

#[test]
#[ignore = "builds every fixture with Cargo"]
fn stored_outputs_match_cargo_builds() {
    let mut checked_count = 0;
    for entry in fs::read_dir(FIXTURES_DIRECTORY).unwrap().map(Result::unwrap) {
        if let Ok(expected) = fs::read_to_string(entry.path().join(SAMPLE_OUTPUT)) {
            let name = entry.file_name().into_string().unwrap();
            assert_eq!(Fixture::from_directory(&name).run_crate(), expected, "{name}");
            checked_count += 1;
        }
    }
    assert_ne!(checked_count, 0);
}

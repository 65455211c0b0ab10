//! `cargo speed [PART…]`: interleaved runs of our code and its peers, printed as ratios.

mod chart;
mod contenders;
mod libraries;
mod measure;
mod programs;
mod reading;
mod shapes;
mod solutions;
mod tool;
mod writing;

use anyhow::{bail, Result};
use std::path::Path;

type Benchmark = fn(&Path) -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 11] = [
    ("shapes", shapes::run_benchmark),
    ("scanner", reading::run_benchmark),
    ("writer", writing::run_benchmark),
    ("robot", programs::benchmark_robot),
    ("solutions", solutions::run_benchmark),
    ("scaling", programs::benchmark_scaling),
    ("check", tool::benchmark_check),
    ("contest", tool::benchmark_contest),
    ("saves", tool::benchmark_saves),
    ("library", libraries::run_benchmark),
    ("interactor", tool::benchmark_interactor),
];

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    // Each contender runs as a separate process, as it would on a judge.
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--read", contender, shape, array] => {
            return contenders::read(contender, shape, array.parse()?)
        }
        ["--write", contender, shape] => return writing::write(contender, shape),
        ["--proconio", shape] => return shapes::read_with_proconio(shape),
        _ => {}
    }
    if let Some(unknown) =
        arguments.iter().find(|argument| BENCHMARKS.iter().all(|(name, _)| name != argument))
    {
        bail!(
            "unknown benchmark {unknown:?}; expected one of {}",
            BENCHMARKS.map(|(name, _)| name).join(", ")
        );
    }
    // Outside the clone, because Cargo would concatenate its alias with that of a copy.
    let temp_directory = tempfile::tempdir()?;
    for (name, part) in BENCHMARKS {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            println!("\n## {name}\n");
            part(temp_directory.path())?;
        }
    }
    Ok(())
}

fn get_repository_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

//! The scanner against its peers, for every shape of input and way of reading it.

use crate::contenders::{COUNT, OURS, PEERS};
use crate::measure::{measure_cpu_times, Contender, INPUT_MODES};
use anyhow::Result;
use fastrand::Rng;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

const ROUNDS: usize = 15;
const SHAPES: [&str; 5] = ["short", "u32", "i64", "mixed", "words"];
/// The length of each `Vec`: none, a usual problem's largest array, and the whole input.
const MODES: [(&str, usize); 3] = [("singly", 0), ("bulk", 200_000), ("one array", COUNT)];

pub fn run_benchmark(temp_directory: &Path) -> Result<()> {
    println!("CPU time of each reader over the scanner's; above 1 the scanner is faster.\n");
    let names: Vec<&str> = OURS.into_iter().chain(PEERS).chain(["floor"]).collect();
    println!("| input | read | from | scanner ms | {} | fastest peer |", names[1..].join(" | "));
    println!("{}|", "| --- ".repeat(names.len() + 4));
    for shape in SHAPES {
        let input = temp_directory.join(shape);
        write_input(&input, shape)?;
        for (mode, array) in MODES {
            let contender = |&name: &&str| {
                Contender::from_mode(&["--read", name, shape, &array.to_string()], name == "floor")
            };
            let contenders: Vec<Contender> = names.iter().map(contender).collect::<Result<_>>()?;
            for (source, input_mode) in INPUT_MODES {
                let times = measure_cpu_times(&contenders, &input, input_mode, ROUNDS)?;
                let fastest =
                    times[OURS.len()..][..PEERS.len()].iter().copied().fold(f64::MAX, f64::min);
                let ratios: Vec<String> =
                    times[1..].iter().map(|time| format!("{:.2}", time / times[0])).collect();
                println!(
                    "| {shape} | {mode} | {source} | {:.1} | {} | **{:.2}** |",
                    times[0],
                    ratios.join(" | "),
                    fastest / times[0]
                );
            }
        }
    }
    Ok(())
}

pub fn generate_integer(shape: &str, random: &mut Rng) -> i64 {
    match shape {
        "short" if random.u32(..100) == 0 => -1,
        "short" => random.i64(0..=200),
        "u32" => random.i64(0..=1_000_000_000),
        _ => {
            let limit = 10_i64.pow(if shape == "mixed" { random.u32(1..=18) } else { 18 });
            random.i64(-limit..=limit)
        }
    }
}

fn write_input(path: &Path, shape: &str) -> Result<()> {
    let (mut file, mut random) = (BufWriter::new(File::create(path)?), Rng::with_seed(1));
    for index in 1..=COUNT {
        let token: String = match shape {
            "words" => (0..random.u32(1..=12)).map(|_| random.lowercase()).collect(),
            _ => generate_integer(shape, &mut random).to_string(),
        };
        write!(file, "{token}{}", if index % 500 == 0 { '\n' } else { ' ' })?;
    }
    Ok(file.flush()?)
}

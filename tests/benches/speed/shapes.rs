//! Eight shapes of input that contests have, read by bundles, by proconio and by unchecked C++.

use crate::chart;
use crate::measure::{measure_cpu_times, Contender, InputMode};
use crate::programs::capture_stdout;
use crate::tool::BenchWorkspace;
use anyhow::{bail, Context, Result};
use fastrand::Rng;
use std::io::{stdout, BufWriter, Write};
use std::path::Path;
use std::process::Command;

/// A name, and a program that reads it after its count `n`: with the scanner's methods, and with `input!`.
const SHAPES: [(&str, &str, &str); 8] = [
    ("pairs", "for _ in 0..n { let (a, b): (u64, u64) = input.read()?; output.line(a + b) }", r#"for _ in 0..n { input! { a: u64, b: u64 } println!("{}", a + b) }"#),
    ("edges", "let all: Vec<(u32, u32, u32)> = input.vec(n)?; output.line(EDGES)", r#"input! { all: [(u32, u32, u32); n] } println!("{}", EDGES)"#),
    ("queries", "let mut sum = 0; for _ in 0..3 * n { sum += input.read::<u32>()? as u64 } output.line(sum)", r#"let mut sum = 0; for _ in 0..3 * n { input! { x: u32 } sum += x as u64 } println!("{}", sum)"#),
    ("array", "let all: Vec<u32> = input.vec(n)?; output.line(ARRAY)", r#"input! { all: [u32; n] } println!("{}", ARRAY)"#),
    ("floats", "let mut sum = 0.0; for _ in 0..n { sum += input.read::<f64>()? } output.line(sum.abs() as u64)", r#"let mut sum = 0.0; for _ in 0..n { input! { x: f64 } sum += x } println!("{}", sum.abs() as u64)"#),
    ("map", "let all = input.grid::<char>(n, n)?; output.line(MAP)", r#"input! { all: [Chars; n] } println!("{}", MAP)"#),
    ("bytes", "let all = input.repeat(n, |input| Ok(input.bytes()?.to_vec()))?; output.line(BYTES)", r#"input! { all: [Bytes; n] } println!("{}", BYTES)"#),
    ("words", "let all: Vec<String> = input.vec(n)?; output.line(WORDS)", r#"input! { all: [String; n] } println!("{}", WORDS)"#),
];

const TOTALS: [(&str, &str); 5] = [
    ("EDGES", "all.iter().map(|edge| edge.0 as u64 + edge.1 as u64 + edge.2 as u64).sum::<u64>()"),
    ("ARRAY", "all.iter().map(|&value| value as u64).sum::<u64>()"),
    ("MAP", "all.iter().flatten().filter(|&&cell| cell == '#').count()"),
    ("BYTES", "all.iter().flatten().filter(|&&cell| cell == b'#').count()"),
    ("WORDS", "all.iter().map(String::len).sum::<usize>()"),
];

pub fn run_benchmark(temp_directory: &Path) -> Result<()> {
    let (workspace, unchecked, input) = (
        BenchWorkspace::new(temp_directory, "workspace")?,
        temp_directory.join("unchecked"),
        temp_directory.join("input"),
    );
    let source = crate::get_repository_root().join("tests/benches/speed/unchecked.cpp");
    capture_stdout(
        Command::new("c++")
            .args(["-O3", "-march=native", "-std=c++17", "-o"])
            .arg(&unchecked)
            .arg(source),
    )
    .context("this benchmark needs a C++ compiler")?;
    workspace.run_judge(&["contest", "methods", "a", "--fast"])?;
    workspace.run_judge(&["contest", "macros", "a", "--fast"])?;
    workspace.run_judge(&["contest", "small", "a"])?;
    println!("| shape | C++ ms | scanner | tuned `input!` | small `input!` | proconio | proconio over small | scanner, pipe over file |\n{}|", "| --- ".repeat(8));
    let mut groups = Vec::new();
    for (shape, methods, macros) in SHAPES {
        write_input(&input, shape)?;
        let [methods, macros] = [methods, macros].map(|code| {
            TOTALS.iter().fold(code.to_owned(), |code, (name, total)| code.replace(name, total))
        });
        let opening = "let (mut input, mut output) = (Scanner::stdin(), writer::Writer::stdout()); let n: usize = input.read()?;";
        workspace.write_solution(
            "methods/a",
            &format!(
                "fn run() -> std::io::Result<()> {{ {opening} {methods}; Ok(()) }} run().unwrap()"
            ),
        )?;
        for problem in ["macros/a", "small/a"] {
            workspace.write_solution(problem, &format!("input! {{ n: usize }} {macros}"))?;
        }
        let contenders = [
            Contender {
                arguments: vec![unchecked.clone().into(), shape.into()],
                is_baseline: false,
            },
            Contender::from_program(&workspace.build_bundle("methods")?, false),
            Contender::from_program(&workspace.build_bundle("macros")?, false),
            Contender::from_program(&workspace.build_bundle("small")?, false),
            Contender::from_mode(&["--proconio", shape], false)?,
        ];
        let times = measure_cpu_times(&contenders, &input, InputMode::File, 31)?;
        let piped =
            measure_cpu_times(&contenders[1..2], &input, InputMode::Pipe, 31)?[0] / times[1];
        let ratios: Vec<String> =
            times[1..].iter().map(|time| format!("{:.2}", time / times[0])).collect();
        let lead = times[4] / times[3];
        println!(
            "| `{shape}` | {:.1} | {} | {lead:.2} | {piped:.2} |",
            times[0],
            ratios.join(" | ")
        );
        groups.push((shape, times));
    }
    chart::draw_chart(
        &crate::get_repository_root().join("target/scanner.svg"),
        &["C++", "scanner", "tuned input!", "small input!", "proconio"],
        &groups,
    )?;
    println!("\nThe chart is in target/scanner.svg.");
    Ok(())
}

/// Streams the input to `path`, since this process must stay small for the memory measurements.
fn write_input(path: &Path, shape: &str) -> Result<()> {
    let mut random = Rng::with_seed(1);
    let (count, separator) = match shape {
        "array" => (2_000_000, " "),
        "floats" => (1_000_000, " "),
        "map" | "bytes" => (2000, "\n"),
        "words" => (200_000, "\n"),
        _ => (1_000_000, "\n"),
    };
    let mut item = || match shape {
        "pairs" => format!("{} {}", random.u64(..10_u64.pow(18)), random.u64(..10_u64.pow(18))),
        "edges" => format!(
            "{} {} {}",
            random.u32(1..=200_000),
            random.u32(1..=200_000),
            random.u32(1..=1_000_000_000)
        ),
        "queries" => {
            format!("{} {} {}", random.u32(..2), random.u32(1..=200_000), random.u32(1..=200_000))
        }
        "array" => random.u32(..998_244_353).to_string(),
        "floats" => format!("{:.6}", random.f64() * 2e4 - 1e4),
        "words" => (0..random.u32(1..=12)).map(|_| random.lowercase()).collect(),
        _ => (0..count).map(|_| if random.bool() { '#' } else { '.' }).collect(),
    };
    let mut file = BufWriter::new(std::fs::File::create(path)?);
    writeln!(file, "{count}")?;
    (1..=count).try_for_each(|number| {
        write!(file, "{}{}", item(), if number < count { separator } else { "\n" })
    })?;
    Ok(file.flush()?)
}

/// Runs proconio on `shape`, with buffered output as under `#[fastout]`.
pub fn read_with_proconio(shape: &str) -> Result<()> {
    use proconio::{input, marker::Bytes, marker::Chars, read_value};
    let mut output = BufWriter::new(stdout().lock());
    input! { n: usize }
    let total: u64 = match shape {
        "pairs" => {
            for _ in 0..n {
                input! { a: u64, b: u64 }
                writeln!(output, "{}", a + b)?;
            }
            return Ok(output.flush()?);
        }
        "edges" => read_value!([(u32, u32, u32); n])
            .iter()
            .map(|edge| edge.0 as u64 + edge.1 as u64 + edge.2 as u64)
            .sum(),
        "queries" => (0..3 * n).map(|_| u64::from(read_value!(u32))).sum(),
        "array" => read_value!([u32; n]).into_iter().map(u64::from).sum(),
        "floats" => (0..n).map(|_| read_value!(f64)).sum::<f64>().abs() as u64,
        "map" => {
            read_value!([Chars; n]).iter().flatten().filter(|&&cell| cell == '#').count() as u64
        }
        "bytes" => {
            read_value!([Bytes; n]).iter().flatten().filter(|&&cell| cell == b'#').count() as u64
        }
        "words" => read_value!([String; n]).iter().map(|word| word.len() as u64).sum(),
        _ => bail!("unknown shape {shape:?}"),
    };
    writeln!(output, "{total}")?;
    Ok(output.flush()?)
}

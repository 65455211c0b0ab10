//! Benchmarks complete programs: the bundles, compiled as a judge compiles them.

use crate::measure::{
    measure_cpu_times, measure_peak_megabytes, Contender, InputMode, INPUT_MODES,
};
use anyhow::{ensure, Context, Result};
use fastrand::Rng;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

const EMPTY: &str = "fn main() {}";
const READ_ONLY: &str = "use std::io::*;
    fn main() { let mut buffer = vec![0; 1 << 16]; while stdin().read(&mut buffer).unwrap() > 0 {} }";

pub fn benchmark_robot(temp_directory: &Path) -> Result<()> {
    let baseline = temp_directory.join("baseline");
    let source = crate::get_repository_root().join("tests/benches/speed/robot.cpp");
    capture_stdout(Command::new("c++").arg("-O2").arg(source).arg("-o").arg(&baseline))
        .context("this benchmark needs a C++ compiler")?;
    let source = bundle_source("robot")?;
    let without_walks =
        source.replace("in commands {", "in &std::hint::black_box(commands)[..0] {");
    ensure!(without_walks != source, "robot has no loop over its commands");
    let contenders = [
        Contender::from_program(&compile_source(temp_directory, "robot", &source)?, false),
        Contender::from_program(&baseline, false),
        Contender::from_program(&compile_source(temp_directory, "floor", READ_ONLY)?, true),
        Contender::from_program(&compile_source(temp_directory, "still", &without_walks)?, true),
    ];
    let input = temp_directory.join("input");
    println!("| obstacles | from | robot ms | C++ time over robot's | robot's time over the floor's | the same with no walks |\n{}|", "| --- ".repeat(6));
    for percent in [0, 30, 90, 1] {
        write_robot_input(&input, 500, percent)?;
        for (source, input_mode) in INPUT_MODES {
            let times = measure_cpu_times(&contenders, &input, input_mode, 101)?;
            println!(
                "| {percent}% | {source} | {:.1} | {:.2} | {:.2} | {:.2} |",
                times[0],
                times[1] / times[0],
                times[0] / times[2],
                times[3] / times[2]
            );
        }
    }
    let empty = Contender::from_program(&compile_source(temp_directory, "empty", EMPTY)?, true);
    let extra =
        measure_peak_megabytes(&contenders[0], &input)? - measure_peak_megabytes(&empty, &input)?;
    println!("\nPeak memory: {extra:.2} MiB above an empty Rust program's.");
    Ok(())
}

pub fn benchmark_scaling(temp_directory: &Path) -> Result<()> {
    let input = temp_directory.join("input");
    println!("| program | grown | work | time | memory |\n{}|", "| --- ".repeat(5));
    let row =
        |name: &str, grown: &str, work: f64, write: &dyn Fn(bool) -> Result<()>| -> Result<()> {
            let contender = [Contender::from_program(&build_bundle(temp_directory, name)?, false)];
            let cost = |large: bool| -> Result<(f64, f64)> {
                write(large)?;
                Ok((
                    measure_cpu_times(&contender, &input, InputMode::File, 11)?[0],
                    measure_peak_megabytes(&contender[0], &input)?,
                ))
            };
            let ((usual_time, usual_memory), (time, memory)) = (cost(false)?, cost(true)?);
            let (time, memory) = (time / usual_time, memory - usual_memory);
            println!("| {name} | {grown} | {work:.0} x | {time:.1} x | {memory:+.1} MiB |");
            Ok(())
        };
    let repeat = |call: &str, count: usize| -> Result<()> {
        let mut file = File::create(&input)?;
        Ok((0..count).try_for_each(|_| writeln!(file, "{call}"))?)
    };
    let lock = |side: usize| {
        format!(
            "{:?} {:?}",
            vec![vec![1; side]; side],
            vec![[vec![0; side - 1], vec![1]].concat(); side]
        )
    };
    row("robot", "sides of 500 to 1,581", 10.0, &|large| {
        write_robot_input(&input, if large { 1581 } else { 500 }, 1)
    })?;
    row("maze_escape", "k of 2,500 to 25,000", 10.0, &|large| {
        repeat(if large { "500 500 1 1 2 2 25000" } else { "50 50 1 1 2 2 2500" }, 2000)
    })?;
    row("key_lock", "sides of 20 to 63", 9.9, &|large| {
        repeat(&lock(if large { 63 } else { 20 }), 500)
    })?;
    row("key_lock", "500 calls to 5,000", 10.0, &|large| {
        repeat(&lock(20), if large { 5000 } else { 500 })
    })
}

/// Ten cases, with the statement's largest wheel and count of commands.
fn write_robot_input(path: &Path, side: usize, obstacle_percent: u32) -> Result<()> {
    let (mut file, mut random) = (BufWriter::new(File::create(path)?), Rng::with_seed(1));
    writeln!(file, "10")?;
    for _ in 0..10 {
        let start = random.usize(..side * side);
        writeln!(file, "{side} {side} {} {}", start % side + 1, start / side + 1)?;
        for cell in 0..side * side {
            let value = if cell != start && random.u32(..100) < obstacle_percent {
                -1
            } else {
                random.i32(0..=200)
            };
            write!(file, "{value}{}", if (cell + 1) % side == 0 { '\n' } else { ' ' })?;
        }
        writeln!(file, "8\n{}\n500", [(); 8].map(|()| random.u32(1..=1000).to_string()).join(" "))?;
        for _ in 0..500 {
            writeln!(
                file,
                "{} {} {}",
                ["N", "S", "E", "W"][random.usize(..4)],
                random.u32(1..=2),
                random.u32(1..=100)
            )?;
        }
    }
    Ok(file.flush()?)
}

fn bundle_source(name: &str) -> Result<String> {
    capture_stdout(create_cargo_command().args([
        "judge",
        "bundle",
        name,
        "--stdout",
        "--no-verify",
    ]))
}

fn build_bundle(temp_directory: &Path, name: &str) -> Result<PathBuf> {
    compile_source(temp_directory, name, &bundle_source(name)?)
}

pub fn compile_source(temp_directory: &Path, name: &str, source: &str) -> Result<PathBuf> {
    let (file, built) =
        (temp_directory.join(format!("{name}.rs")), temp_directory.join(format!("{name}.exe")));
    fs::write(&file, source)?;
    capture_stdout(
        Command::new("rustc").args(["-O", "--edition=2021"]).arg(file).arg("-o").arg(&built),
    )?;
    Ok(built)
}

pub fn create_cargo_command() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(crate::get_repository_root());
    command
}

pub fn capture_stdout(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

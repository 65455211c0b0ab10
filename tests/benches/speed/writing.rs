//! The writer against `BufWriter` with `writeln!`.

use crate::measure::{measure_cpu_times, Contender, InputMode};
use anyhow::Result;
use shared_io::writer::Writer;
use std::io::{stdout, BufWriter, Write};
use std::path::Path;

const COUNT: usize = 1_000_000;

pub fn run_benchmark(temp_directory: &Path) -> Result<()> {
    let empty_input = temp_directory.join("empty");
    std::fs::write(&empty_input, "")?;
    println!(
        "| a million of | writer ms | BufWriter's time over the writer's |\n| --- | --- | --- |"
    );
    for shape in ["short", "u32", "i64", "mixed"] {
        let contenders =
            ["writer", "std"].map(|name| Contender::from_mode(&["--write", name, shape], false));
        let times = measure_cpu_times(
            &contenders.into_iter().collect::<Result<Vec<_>>>()?,
            &empty_input,
            InputMode::File,
            51,
        )?;
        println!("| {shape} | {:.1} | {:.2} |", times[0], times[1] / times[0]);
    }
    Ok(())
}

pub fn write(contender: &str, shape: &str) -> Result<()> {
    // Too many values for the branch predictor to learn, yet cheap to generate relative to writing.
    let mut random = fastrand::Rng::with_seed(1);
    let pool: Vec<i64> =
        (0..COUNT / 10).map(|_| crate::reading::generate_integer(shape, &mut random)).collect();
    let mut values = (0..10).flat_map(|_| &pool);
    if contender == "writer" {
        let mut output = Writer::stdout();
        values.for_each(|value| output.line(value));
    } else {
        let mut output = BufWriter::with_capacity(1 << 16, stdout().lock());
        values.try_for_each(|value| writeln!(output, "{value}"))?;
        output.flush()?;
    }
    Ok(())
}

//! Measures programs in interleaved rounds, so that noise affects all of them equally.

use anyhow::{ensure, Result};
use std::ffi::OsString;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Clone, Copy, PartialEq)]
pub enum InputMode {
    File,
    Pipe,
}

pub const INPUT_MODES: [(&str, InputMode); 2] =
    [("file", InputMode::File), ("pipe", InputMode::Pipe)];

pub struct Contender {
    pub arguments: Vec<OsString>,
    /// A baseline performs only part of the work, so its output is not compared.
    pub is_baseline: bool,
}

struct ResourceUsage {
    milliseconds: f64,
    megabytes: f64,
}

impl Contender {
    pub fn from_program(path: &Path, is_baseline: bool) -> Self {
        Self { arguments: vec![path.into()], is_baseline }
    }

    /// Creates a contender that runs this benchmark's executable with `arguments`.
    pub fn from_mode(arguments: &[&str], is_baseline: bool) -> Result<Self> {
        let program = std::env::current_exe()?.into_os_string();
        Ok(Self {
            arguments: [program].into_iter().chain(arguments.iter().map(OsString::from)).collect(),
            is_baseline,
        })
    }
}

/// Returns each contender's CPU time (user and system) in milliseconds. Fails if their outputs
/// differ. A shared machine's speed drifts, so the median is taken over each round's ratio to the
/// first contender.
pub fn measure_cpu_times(
    contenders: &[Contender],
    input: &Path,
    input_mode: InputMode,
    rounds: usize,
) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); contenders.len()];
    let mut expected_hash = None;
    for _ in 0..rounds {
        for (contender, times) in contenders.iter().zip(&mut times) {
            let (cost, output) = run(contender, input, input_mode, false)?;
            ensure!(
                contender.is_baseline || *expected_hash.get_or_insert(output) == output,
                "the output of {:?} differs from that of the other contenders",
                contender.arguments
            );
            times.push(cost.milliseconds);
        }
    }
    let first = compute_median(times[0].clone());
    let ratio = |own: &[f64]| {
        compute_median(own.iter().zip(&times[0]).map(|(own, first)| own / first).collect())
    };
    Ok(times.iter().map(|own| first * ratio(own)).collect())
}

pub fn measure_peak_megabytes(contender: &Contender, input: &Path) -> Result<f64> {
    Ok(run(contender, input, InputMode::File, true)?.0.megabytes)
}

pub fn compute_median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs `contender` once, and returns its resource usage and a hash of its output. Peak memory is
/// the child's own only with `fork`, which adds the teardown of the forked address space to its
/// time.
fn run(
    contender: &Contender,
    input: &Path,
    input_mode: InputMode,
    fork: bool,
) -> Result<(ResourceUsage, u64)> {
    let mut output = tempfile::tempfile()?;
    let mut producer = (input_mode == InputMode::Pipe)
        .then(|| Command::new("cat").arg(input).stdout(Stdio::piped()).spawn())
        .transpose()?;
    let mut command = Command::new(&contender.arguments[0]);
    // Cargo's library path would make the dynamic loader search directories that no judge has.
    command.env_clear().args(&contender.arguments[1..]).stdout(output.try_clone()?);
    match producer.as_mut().and_then(|producer| producer.stdout.take()) {
        Some(pipe) => command.stdin(pipe),
        None => command.stdin(File::open(input)?),
    };
    let cost = measure_usage(command, fork)?;
    producer.map(|mut producer| producer.wait()).transpose()?;

    output.rewind()?;
    let (mut hasher, mut chunk) = (DefaultHasher::new(), [0; 1 << 14]);
    while let length @ 1.. = output.read(&mut chunk)? {
        hasher.write(&chunk[..length]);
    }
    Ok((cost, hasher.finish()))
}

#[cfg(unix)]
fn measure_usage(mut command: Command, fork: bool) -> Result<ResourceUsage> {
    if fork {
        // SAFETY: the hook does nothing; having one forces a real fork.
        unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, || Ok(())) };
    }
    let (child, mut status) = (command.spawn()?.id() as libc::pid_t, 0);
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live values of the right types.
    let waited = unsafe { libc::wait4(child, &mut status, 0, &mut usage) };
    ensure!(waited == child && status == 0, "{command:?} failed");
    let milliseconds = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    let per_megabyte = if cfg!(target_vendor = "apple") { 1024.0 * 1024.0 } else { 1024.0 };
    Ok(ResourceUsage {
        milliseconds: milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
        megabytes: usage.ru_maxrss as f64 / per_megabyte,
    })
}

#[cfg(not(unix))]
fn measure_usage(_command: Command, _fork: bool) -> Result<ResourceUsage> {
    anyhow::bail!("this benchmark measures with `wait4`, which needs Linux or macOS")
}

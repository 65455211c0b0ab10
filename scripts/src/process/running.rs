//! Starts a [`Program`], enforces its [`Limits`] by polling, and collects its [`RunResult`].
//!
//! Output goes to temporary files instead of pipes, so the program never blocks on a write, and
//! `judge` uses little memory while it runs.

use super::command::Program;
use super::limits::{Limit, Limits, MEGABYTE};
use super::platform::{self, ProcessTree};
use super::result::{RunResult, Termination};
use super::stack;
use super::usage::ProcessExit;
use crate::util::{cancellation, files};
use anyhow::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Short enough that a program overshoots a memory or output limit by only tens of megabytes.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The number of bytes kept of output that is only displayed, not compared.
const EXCERPT_BYTES: u64 = 1 << 16;
/// Below this memory usage, the stack is not considered a cause of failure.
const MIN_DEEP_STACK_BYTES: u64 = 12 * MEGABYTE;
/// The environment variable with the answer file's path. The `args` and `toolkit` snippets read it.
const ANSWER_FILE_VARIABLE: &str = "CARGO_JUDGE_ANSWERS";

impl Program {
    /// Runs this program to completion under `limits`, with the file `input` as its input. If it
    /// uses named files, it runs in a temporary directory, with `input` copied to its input file if
    /// it has one.
    pub fn run(&self, input: &Path, limits: Limits) -> Result<RunResult> {
        let directory = create_run_directory()?;
        let stdin = match &self.files.input {
            Some(name) => fs::copy(input, directory.path().join(name)).map(|_| Stdio::null()),
            None => File::open(input).map(Stdio::from),
        };
        let stdin = stdin.with_context(|| format!("cannot read {}", files::display_path(input)))?;
        let mut program = self.clone();
        if self.files.input.is_some() || self.files.output.is_some() {
            program.arguments = self.arguments.iter().map(|word| absolutize_file(word)).collect();
            program.directory = Some(directory.path().to_owned());
        }
        RunningProcess::start_in(directory, &program, stdin, None, limits)?.finish()
    }
}

/// A started program. Any number may exist at once, and dropping one kills its process tree.
pub struct RunningProcess {
    tree: ProcessTree,
    limits: Limits,
    start_time: Instant,
    /// The part of the elapsed time that does not count against the time limit.
    pub excluded_time: Duration,
    /// The CPU time at the last poll.
    pub cpu_time: Duration,
    exit_receiver: Receiver<io::Result<ProcessExit>>,
    exit: Option<ProcessExit>,
    exceeded_limit: Option<Limit>,
    peak_memory: u64,
    stdout: File,
    stderr: File,
    answer_path: PathBuf,
    /// The memory usage when the stack was last measured.
    memory_at_stack_check: u64,
    is_mostly_stack: bool,
    _directory: TempDir,
}

impl RunningProcess {
    /// Starts `program` under `limits`. If `stdout` is `None`, it is captured for the [`RunResult`].
    pub fn start(
        program: &Program,
        stdin: Stdio,
        stdout: Option<Stdio>,
        limits: Limits,
    ) -> Result<Self> {
        Self::start_in(create_run_directory()?, program, stdin, stdout, limits)
    }

    /// Starts `program` under `limits`, with its answer file and stderr file in `directory`, and
    /// spawns a thread that waits for its exit. If `stdout` is `None`, it is captured.
    fn start_in(
        directory: TempDir,
        program: &Program,
        stdin: Stdio,
        stdout: Option<Stdio>,
        limits: Limits,
    ) -> Result<Self> {
        let answer_name = program.files.output.as_deref().unwrap_or(".answers");
        let answer_path = directory.path().join(answer_name);
        let captured_stdout = tempfile::tempfile()?;
        let stderr_path = directory.path().join(".stderr");
        let stderr = File::create_new(&stderr_path)?;

        let mut command = platform::build_command(program, limits, &stderr_path)?;
        command.stdin(stdin);
        command.stdout(stdout.unwrap_or(captured_stdout.try_clone()?.into()));
        if program.offers_answer_file {
            command.env(ANSWER_FILE_VARIABLE, &answer_path);
        }
        let (waiter, tree) = ProcessTree::spawn(command)
            .with_context(|| format!("cannot start {:?}", program.arguments[0]))?;
        let start_time = Instant::now();
        let (exit_sender, exit_receiver) = mpsc::channel();
        thread::spawn(move || exit_sender.send(waiter.wait_for_exit()));

        Ok(Self {
            tree,
            limits,
            start_time,
            excluded_time: Duration::ZERO,
            cpu_time: Duration::ZERO,
            exit_receiver,
            exit: None,
            exceeded_limit: None,
            peak_memory: 0,
            stdout: captured_stdout,
            stderr,
            answer_path,
            memory_at_stack_check: 0,
            is_mostly_stack: false,
            _directory: directory,
        })
    }

    /// Waits for up to one poll interval, enforces the limits, and returns whether the program has
    /// exited. Fails if the command is cancelled.
    pub fn poll_exit(&mut self) -> Result<bool> {
        cancellation::check_cancelled()?;
        if self.exit.is_none() {
            match self.exit_receiver.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => self.enforce_limits()?,
                received => self.exit = Some(received??),
            }
        }
        Ok(self.exit.is_some())
    }

    /// Records the memory, CPU time and stack usage of the process tree, and kills it if it exceeds
    /// the time, memory or output limit. An oversized stderr file is truncated.
    fn enforce_limits(&mut self) -> Result<()> {
        let usage = self.tree.measure_usage();
        self.peak_memory = self.peak_memory.max(usage.memory);
        self.cpu_time = self.cpu_time.max(usage.cpu_time);
        // Measuring the stack is slow, so it is repeated only after the memory has doubled.
        // A process that is exiting has no mappings left, and then the last measurement stays valid.
        if usage.memory > MIN_DEEP_STACK_BYTES.max(2 * self.memory_at_stack_check)
            && self.exceeded_limit.is_none()
            && let stack_bytes @ 1.. = stack::measure_largest_stack(self.tree.pid)
        {
            self.memory_at_stack_check = usage.memory;
            self.is_mostly_stack = stack_bytes > usage.memory / 2;
        }
        // Excessive output on stderr is not a failure, but it must not fill the disk.
        if self.stderr.metadata()?.len() > Limits::HELPER.output {
            self.stderr.set_len(EXCERPT_BYTES)?;
        }
        let time = self.compute_charged_time(self.start_time.elapsed());
        let exceeded = self.limits.find_exceeded(time, self.peak_memory, self.measure_output()?);
        self.exceeded_limit = self.exceeded_limit.or(exceeded);
        if self.exceeded_limit.is_some() {
            self.tree.kill();
        }
        Ok(())
    }

    /// Returns the time that counts against the limit: `elapsed` minus the excluded time, but at least the CPU time.
    fn compute_charged_time(&self, elapsed: Duration) -> Duration {
        elapsed.saturating_sub(self.excluded_time).max(self.cpu_time.min(elapsed))
    }

    /// Kills the process tree. If the caller saw it exceed a `limit`, that becomes its termination.
    pub fn stop(&mut self, limit: Option<Limit>) {
        self.exceeded_limit = self.exceeded_limit.or(limit);
        self.tree.kill();
    }

    /// Whether the program can make progress without further input. Always false outside Linux.
    pub fn is_busy(&self) -> bool {
        self.tree.is_busy()
    }

    /// Returns the number of bytes written to the captured stdout and the answer file together.
    fn measure_output(&self) -> Result<u64> {
        let answer_size = fs::metadata(&self.answer_path).map_or(0, |metadata| metadata.len());
        Ok(self.stdout.metadata()?.len() + answer_size)
    }

    /// Enforces the limits until the program exits, then collects its output and measurements. The
    /// answer file, if it exists, is the output, and stdout then joins stderr. An abort after a
    /// failed allocation counts as exceeding the memory limit.
    pub fn finish(mut self) -> Result<RunResult> {
        while !self.poll_exit()? {}
        let exit = self.exit.take().context("the program has not exited")?;
        // A job object records its peak memory, whereas Unix reports it with the exit status.
        let final_peak =
            if cfg!(windows) { self.tree.measure_usage().memory } else { exit.peak_memory };
        let memory = self.peak_memory.max(final_peak);
        let time = self.compute_charged_time(exit.wall_time);
        let exceeded_at_exit = self.limits.find_exceeded(time, memory, self.measure_output()?);
        let exceeded_limit = self.exceeded_limit.or(exceeded_at_exit);
        drop(self.tree);

        let answer_file = File::open(&self.answer_path).ok();
        let mut stderr = Vec::new();
        if answer_file.is_some() {
            // With an answer file, stdout holds only debugging output.
            stderr.extend(read_head_and_tail(&self.stdout)?);
        }
        stderr.extend(read_head_and_tail(&self.stderr)?);
        let max_length = if exceeded_limit.is_some() { EXCERPT_BYTES } else { self.limits.output };
        let output = read_range(answer_file.as_ref().unwrap_or(&self.stdout), 0, max_length)?;
        let termination = match exceeded_limit {
            Some(limit) => Termination::Exceeded(limit),
            None if exit.status.success() => Termination::Success,
            None if is_allocation_failure(exit.status, &stderr) => {
                Termination::Exceeded(Limit::Memory)
            }
            None => Termination::Failure(exit.status),
        };
        Ok(RunResult {
            termination,
            limits: self.limits,
            time,
            memory,
            output,
            used_answer_file: answer_file.is_some(),
            stderr,
            wrote_to_stderr: self.stderr.metadata()?.len() > 0,
            is_mostly_stack: self.is_mostly_stack,
        })
    }
}

/// Creates the temporary directory that holds the files of one run.
fn create_run_directory() -> Result<TempDir> {
    TempDir::new().context("cannot create a temporary directory")
}

/// Makes `argument` absolute if it is the path of a file, so that it is valid in another working directory.
fn absolutize_file(argument: &OsStr) -> OsString {
    match path::absolute(argument) {
        Ok(path) if path.is_file() => path.into(),
        _ => argument.to_owned(),
    }
}

/// Whether a program aborted because an allocation failed.
///
/// An oversized allocation fails before any memory is used. Only the message of Rust's allocator in
/// `stderr` distinguishes it from other aborts.
fn is_allocation_failure(status: ExitStatus, stderr: &[u8]) -> bool {
    let is_allocator_message =
        |line: &str| line.contains("memory allocation of ") && line.ends_with(" bytes failed");
    platform::is_abort(status) && String::from_utf8_lossy(stderr).lines().any(is_allocator_message)
}

/// Reads up to `max_length` bytes of `file`, starting at `offset`.
fn read_range(mut file: &File, offset: u64, max_length: u64) -> Result<Vec<u8>> {
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::new();
    file.take(max_length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads the first and last [`EXCERPT_BYTES`] of `file`, with an ellipsis for anything between them.
fn read_head_and_tail(file: &File) -> Result<Vec<u8>> {
    let length = file.metadata()?.len();
    if length <= 2 * EXCERPT_BYTES {
        return read_range(file, 0, length);
    }
    let head = read_range(file, 0, EXCERPT_BYTES)?;
    let tail = read_range(file, length - EXCERPT_BYTES, EXCERPT_BYTES)?;
    Ok([head, "\n…\n".into(), tail].concat())
}

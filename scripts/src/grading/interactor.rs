//! Runs a solution against an interactor. The process that fails first decides the verdict.
//!
//! Two threads relay the data between the processes and record it in a [`SharedLog`].
//!
//! Invariants:
//! - Neither process reads end-of-file until the other's termination is known, so a failure is
//!   never mistaken for the cause of the failure that it follows.
//! - Time that the solution spends waiting for the interactor does not count toward its limit.

use super::checker::{Checker, CheckerFiles, CheckerResult};
use super::interaction_log::{Sender, SharedLog};
use crate::process::{Limit, Limits, Program, RunResult, RunningProcess, Termination};
use anyhow::{anyhow, Context, Result};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

/// The number of consecutive polls that must find the interactor idle. Polls are counted, not
/// timed, so that a loaded machine gives the same verdict.
const IDLE_POLL_COUNT: u32 = 15;
/// How long the solution's final output may take to reach the log.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(150);
/// Extra excluded time, so that a wait for the interactor can continue until the next poll.
const POLL_MARGIN: Duration = Duration::from_millis(100);

/// The result of [`run_interaction`].
pub struct Interaction {
    /// The solution's run.
    pub run: RunResult,
    /// `None` if the solution's own failure decides the verdict.
    pub interactor_result: Option<CheckerResult>,
    /// The last lines exchanged, preceded by a diagnosis if the processes deadlocked.
    pub log: String,
}

/// Runs `solution` under `limits`, connected to `interactor`, which receives `input` and `answer`.
/// Returns the solution's run, whose time excludes waiting for the interactor, with the
/// interactor's decision and the end of the log. A rejection stops the solution and overrides its
/// failure; an acceptance does not override it.
pub fn run_interaction(
    solution: &Program,
    limits: Limits,
    interactor: &Checker,
    checker_files: &CheckerFiles,
    input: &Path,
    answer: &Path,
) -> Result<Interaction> {
    let log = SharedLog::new();
    let (solution_stdin, to_solution) = io::pipe()?;
    let (from_solution, solution_stdout) = io::pipe()?;
    let (interactor_stdin, to_interactor) = io::pipe()?;
    let (from_interactor, interactor_stdout) = io::pipe()?;
    let solution_relay =
        log.spawn_relay(Sender::Solution, from_solution, to_interactor.try_clone()?);
    log.spawn_relay(Sender::Interactor, from_interactor, to_solution.try_clone()?);
    // The solution starts first, so that a daemon of unknown parentage is attributed to it.
    let mut solution_process = RunningProcess::start(
        solution,
        solution_stdin.into(),
        Some(solution_stdout.into()),
        limits,
    )?;
    let mut interactor_process = RunningProcess::start(
        &interactor.create_invocation(checker_files, input, answer),
        interactor_stdin.into(),
        Some(interactor_stdout.into()),
        Limits { time: Limits::HELPER.time + 4 * limits.time, ..Limits::HELPER },
    )
    .context("the interactor")?;

    let is_deadlock =
        wait_for_first_exit(&mut solution_process, &mut interactor_process, &log, limits)?;
    let finish_interactor = |process: RunningProcess| {
        let result = interactor.interpret_run(checker_files, &process.finish()?);
        result.map_err(|error| anyhow!("{error:#}\n{}", log.lock().format_tail()))
    };
    let run;
    let mut interactor_result = None;
    if solution_process.poll_exit()? {
        solution_process.excluded_time = log.lock().interactor_time;
        run = solution_process.finish()?;
        let has_decision = match run.termination {
            Termination::Success => {
                drop(to_interactor);
                true
            }
            Termination::Failure(_) => wait_for_exit_while_busy(&mut interactor_process, limits)?,
            Termination::Exceeded(_) => interactor_process.poll_exit()?,
        };
        if has_decision {
            interactor_result = Some(finish_interactor(interactor_process)?);
        } else {
            drop(interactor_process);
        }
    } else {
        let result = finish_interactor(interactor_process)?;
        solution_process.excluded_time = log.lock().compute_max_interactor_time();
        drop(to_solution);
        if result.is_rejection() {
            solution_process.stop(None);
        }
        while !solution_process.poll_exit()? {
            enforce_output_limit(&mut solution_process, &log, limits);
        }
        run = solution_process.finish()?;
        interactor_result = Some(result);
    }
    if run.termination != Termination::Success {
        // An acceptance does not override the solution's crash or exceeded limit.
        interactor_result = interactor_result.filter(CheckerResult::is_rejection);
    }

    let drain_start = Instant::now();
    while !solution_relay.is_finished() && drain_start.elapsed() < DRAIN_TIMEOUT {
        thread::yield_now();
    }
    let log = log.lock();
    let diagnosis = if is_deadlock { log.format_deadlock() } else { String::new() };
    Ok(Interaction { run, interactor_result, log: diagnosis + &log.format_tail() })
}

/// Tracks when a process last consumed CPU time.
struct ActivityTracker {
    cpu_time: Duration,
    last_active: Instant,
}

impl ActivityTracker {
    /// Creates a tracker for a process that has just started.
    fn new() -> Self {
        Self { cpu_time: Duration::ZERO, last_active: Instant::now() }
    }

    /// Marks the process as active now if its `cpu_time` has increased or it `is_busy`.
    fn record_poll(&mut self, cpu_time: Duration, is_busy: bool) {
        if cpu_time > self.cpu_time || is_busy {
            self.cpu_time = cpu_time;
            self.last_active = Instant::now();
        }
    }
}

/// Polls both processes until one exits, excluding the interactor's time from that of `solution`.
/// Stops `solution` if it exceeds the output limit, or as a timeout if the exchange stalls. Returns
/// whether it was stopped by a deadlock, in which both processes were waiting for input.
fn wait_for_first_exit(
    solution: &mut RunningProcess,
    interactor: &mut RunningProcess,
    log: &SharedLog,
    limits: Limits,
) -> Result<bool> {
    let idle_timeout = compute_idle_timeout(limits);
    let mut solution_activity = ActivityTracker::new();
    let mut interactor_activity = ActivityTracker::new();
    while !solution.poll_exit()? && !interactor.poll_exit()? {
        solution_activity.record_poll(solution.cpu_time, false);
        interactor_activity.record_poll(interactor.cpu_time, interactor.is_busy());
        let last_message_time = log.lock().last_message_time;
        solution.excluded_time = log.lock().compute_max_interactor_time() + POLL_MARGIN;
        enforce_output_limit(solution, log, limits);
        if last_message_time.max(interactor_activity.last_active).elapsed() > idle_timeout {
            solution.stop(Some(Limit::Time));
            while !solution.poll_exit()? {}
            return Ok(solution_activity.last_active.elapsed() > idle_timeout / 2);
        }
    }
    Ok(false)
}

/// Waits until `interactor` exits, becomes idle or times out. Returns whether it exited.
///
/// A solution may crash on a rejection message that it has just read, before the interactor that
/// sent it has exited. The rejection is then the real verdict.
fn wait_for_exit_while_busy(interactor: &mut RunningProcess, limits: Limits) -> Result<bool> {
    let start_time = Instant::now();
    let mut idle_polls = 0;
    let mut previous_cpu_time = interactor.cpu_time;
    while !interactor.poll_exit()? {
        if interactor.is_busy() || interactor.cpu_time > previous_cpu_time {
            idle_polls = 0;
        } else {
            idle_polls += 1;
        }
        previous_cpu_time = interactor.cpu_time;
        if idle_polls == IDLE_POLL_COUNT || start_time.elapsed() > compute_idle_timeout(limits) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Returns how long to wait for an idle interactor before the delay is attributed to the solution.
fn compute_idle_timeout(limits: Limits) -> Duration {
    limits.time + Duration::from_secs(1)
}

/// Stops `solution` if it has sent more bytes than `limits.output`.
fn enforce_output_limit(solution: &mut RunningProcess, log: &SharedLog, limits: Limits) {
    if log.lock().solution_byte_count > limits.output {
        solution.stop(Some(Limit::Output));
    }
}

//! Runs a command once, or with `--watch` again after each save.
//!
//! Each iteration has two phases. The main phase runs on the watching thread and delivers a result.
//! The follow-up phase runs slower checks on its own thread, so that the next save starts a new
//! iteration at once and cancels it. In a contest, an iteration covers only the last saved problem.

mod contest;
mod enter_key;

use super::reporter;
use crate::util::cancellation;
use crate::util::error::Error;
use crate::util::watcher::FileWatcher;
use crate::workspace::{sources, Problem, ProblemEntry, Workspace};
use anstream::eprintln;
use anyhow::Result;
use contest::ContestTracker;
use enter_key::EnterKey;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::thread;

/// One run of a command.
pub struct Iteration {
    /// The problems to process.
    pub entries: Vec<ProblemEntry>,
    /// Whether the user pressed Enter to override the previous iteration's failure.
    pub is_forced: bool,
    /// The problems' input files, as they were when the iteration started.
    input_files: FileWatcher,
}

impl Iteration {
    /// Whether an input file has changed since the iteration started, so that another will follow.
    pub fn is_outdated(&self) -> bool {
        self.input_files.has_changes()
    }
}

/// A command that supports `--watch`.
pub trait WatchableCommand: Sync {
    /// The data that the main phase passes to the follow-up phase.
    type FollowUp: Default + Send;

    /// Whether pressing Enter after a failure reruns the command with [`Iteration::is_forced`] set.
    const CAN_BE_FORCED: bool = false;

    /// Returns the command's PROBLEM arguments.
    fn get_problem_arguments(&self) -> &[String];

    /// Returns the problems of `workspace` that the command's arguments select.
    fn select_problems(&self, workspace: &Workspace) -> Result<Vec<ProblemEntry>>;

    /// Runs the main phase on the problems of `iteration`.
    fn run_iteration(&self, workspace: &Workspace, iteration: &Iteration)
        -> Result<Self::FollowUp>;

    /// Runs the follow-up phase, in watch mode only, after the main phase has succeeded.
    fn run_follow_up(&self, _workspace: &Workspace, _follow_up: Self::FollowUp) -> Result<()> {
        Ok(())
    }

    /// Cleans up after either phase has failed and its error has been printed.
    fn handle_failure(&self, _workspace: &Workspace) {}

    /// Returns the status to print while waiting for a save. `_succeeded` is the last iteration,
    /// unless it failed.
    fn format_status(&self, _succeeded: Option<&Iteration>) -> Option<String> {
        None
    }
}

/// An iteration whose main phase has succeeded.
struct CompletedIteration<T> {
    workspace: Workspace,
    iteration: Iteration,
    follow_up: T,
}

/// Runs `command` in `workspace`: once, or if `is_watching` after each save until interrupted. A
/// failure is printed and passed to `handle_failure` here, so the returned error of a single run
/// has only its exit status.
pub fn run_command(
    command: &impl WatchableCommand,
    workspace: &Workspace,
    is_watching: bool,
) -> Result<()> {
    if is_watching {
        return run_after_each_save(command, workspace);
    }
    let outcome = command.select_problems(workspace).and_then(|entries| {
        let iteration =
            Iteration { entries, is_forced: false, input_files: FileWatcher::default() };
        command.run_iteration(workspace, &iteration).map(drop)
    });
    match reporter::report_outcome(outcome) {
        0 => Ok(()),
        exit_status => {
            command.handle_failure(workspace);
            Err(Error::Reported(exit_status).into())
        }
    }
}

/// Runs `command` now and after each save. Returns only if its initial problem selection fails.
/// Pressing Enter after a failure reruns a command that can be forced. Each iteration's follow-up
/// phase runs on its own thread, and the next iteration cancels it.
fn run_after_each_save<C: WatchableCommand>(command: &C, workspace: &Workspace) -> Result<()> {
    let mut watcher = FileWatcher::default();
    let mut contest = workspace
        .find_selected_contest(command.get_problem_arguments())
        .map(|directory| ContestTracker::new(workspace, directory));
    match &mut contest {
        Some(contest) => {
            watcher.add_paths(contest.list_watched_paths());
            contest.select_last_saved_problem();
        }
        None => watcher.add_paths(list_manifests(&command.select_problems(workspace)?)),
    }
    let enter_key = C::CAN_BE_FORCED.then(EnterKey::start_listening);
    let take_presses = || enter_key.as_ref().is_some_and(EnterKey::take_presses);
    let mut is_forced = false;
    thread::scope(|scope| loop {
        let outcome = run_main_phase(command, workspace, contest.as_ref(), &mut watcher, is_forced);
        let completed = match outcome {
            Ok(completed) => Some(completed),
            Err(error) => {
                reporter::report_outcome(Err(error));
                command.handle_failure(workspace);
                None
            }
        };
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let has_failed = Arc::new(AtomicBool::new(false));
        scope.spawn({
            let is_cancelled = is_cancelled.clone();
            let has_failed = has_failed.clone();
            move || {
                cancellation::set_cancellation_flag(is_cancelled);
                finish_iteration(command, completed, &has_failed)
            }
        });
        // A press during the main phase was not a response to its failure.
        take_presses();
        let is_force_requested = || take_presses() && has_failed.load(Ordering::Relaxed);
        is_forced =
            wait_for_trigger(&mut watcher, &mut contest, &is_force_requested) == Trigger::Enter;
        is_cancelled.store(true, Ordering::Relaxed);
        // The lexer otherwise retains every source text that this thread has lexed.
        proc_macro2::extra::invalidate_current_thread_spans();
    })
}

/// The event that starts an iteration.
#[derive(PartialEq)]
enum Trigger {
    Save,
    Enter,
}

/// Blocks until a relevant file changes or `is_force_requested` returns true. Updates the current
/// problem of `contest`, if a contest is watched.
fn wait_for_trigger(
    watcher: &mut FileWatcher,
    contest: &mut Option<ContestTracker>,
    is_force_requested: &dyn Fn() -> bool,
) -> Trigger {
    loop {
        let list_new_paths =
            || contest.as_ref().map(ContestTracker::list_watched_paths).unwrap_or_default();
        let changed_files = watcher.wait_for_changes(&list_new_paths, is_force_requested);
        if changed_files.is_empty() {
            return Trigger::Enter;
        }
        if contest.as_mut().is_none_or(|contest| contest.handle_changes(&changed_files)) {
            return Trigger::Save;
        }
    }
}

/// Selects the problems of a new iteration, adds their input files to `watcher`, and runs the main
/// phase of `command` on them.
fn run_main_phase<C: WatchableCommand>(
    command: &C,
    initial_workspace: &Workspace,
    contest: Option<&ContestTracker>,
    watcher: &mut FileWatcher,
    is_forced: bool,
) -> Result<CompletedIteration<C::FollowUp>> {
    // The saved file may have been a manifest.
    let workspace = initial_workspace.reopen()?;
    workspace.prepare()?;
    let entries = match contest.map(|contest| &contest.current_problem) {
        Some(Some(directory)) => vec![workspace.create_entry(directory.clone())],
        Some(None) => Vec::new(),
        None => command.select_problems(&workspace)?,
    };
    watcher.add_paths(list_manifests(&entries));
    let problems = entries.iter().filter_map(|entry| Problem::load(&workspace, entry).ok());
    let input_paths: Vec<PathBuf> =
        problems.flat_map(|problem| list_input_paths(&problem)).collect();
    watcher.add_paths(input_paths.clone());
    let mut iteration = Iteration { entries, is_forced, input_files: FileWatcher::default() };
    iteration.input_files.add_paths(input_paths);
    let follow_up = if iteration.entries.is_empty() {
        C::FollowUp::default()
    } else {
        command.run_iteration(&workspace, &iteration)?
    };
    Ok(CompletedIteration { workspace, iteration, follow_up })
}

/// Runs the follow-up phase of `completed`, which is `None` if the main phase failed. Then stores in
/// `has_failed` whether either phase failed, and prints the status line unless a save has occurred.
fn finish_iteration<C: WatchableCommand>(
    command: &C,
    completed: Option<CompletedIteration<C::FollowUp>>,
    has_failed: &AtomicBool,
) {
    let mut succeeded = None;
    if let Some(CompletedIteration { workspace, iteration, follow_up }) = completed {
        if iteration.is_outdated() {
            return;
        }
        match reporter::report_outcome(command.run_follow_up(&workspace, follow_up)) {
            0 => succeeded = Some(iteration),
            _ => command.handle_failure(&workspace),
        }
    }
    has_failed.store(succeeded.is_none(), Ordering::Relaxed);
    if cancellation::check_cancelled().is_ok() {
        let status = command.format_status(succeeded.as_ref());
        let prefix = status.map(|status| status + "; ").unwrap_or_default();
        eprintln!("{prefix}watching for saves; Ctrl-C stops\n");
    }
}

/// Returns the path of the `Cargo.toml` of each of `entries`.
fn list_manifests(entries: &[ProblemEntry]) -> Vec<PathBuf> {
    entries.iter().map(|entry| entry.directory.join("Cargo.toml")).collect()
}

/// Returns the files and directories of `problem` and its local libraries that can change a verdict.
fn list_input_paths(problem: &Problem) -> Vec<PathBuf> {
    let mut paths = sources::list_problem_inputs(problem);
    if let Ok(graph) = problem.load_dependency_graph() {
        for library in graph.crates[1..].iter().filter(|library| library.is_local()) {
            paths.extend(sources::list_library_inputs(&library.package));
        }
    }
    paths
}

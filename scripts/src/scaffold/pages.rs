//! Stores a page from Competitive Companion as a contest problem with samples.
//!
//! Storing is idempotent: a page that was imported before only adds the samples that are missing.

use super::contest::{Contest, ContestOptions};
use super::import::companion::{PageSample, ProblemPage};
use super::import::problem_url;
use super::{named_files, names};
use crate::util::diagnostics::emit_warning;
use crate::util::files;
use crate::util::text::format_count;
use crate::workspace::cargo::manifest;
use crate::workspace::test_cases::store::{AddOutcome, SampleStore};
use crate::workspace::{Problem, ProblemEntry, Settings, Workspace};
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

/// The contest in which a new problem is created.
pub enum Destination {
    /// The contest that the user named.
    Contest(Contest),
    /// The contest that each page names.
    FromPage(ContestOptions),
}

/// The result of storing a page. It displays as a one-line summary.
pub struct StoredPage {
    pub entry: ProblemEntry,
    is_new: bool,
    new_sample_count: usize,
}

impl fmt::Display for StoredPage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let action = if self.is_new { "created" } else { "kept" };
        let directory = files::display_path(&self.entry.directory);
        let samples = format_count(self.new_sample_count, "new sample");
        write!(formatter, "{action} {directory}/ with {samples}")
    }
}

/// The problem that receives a page's samples.
struct TargetProblem {
    directory: PathBuf,
    is_new: bool,
}

/// Finds or creates the problem for `page` in `destination`, and adds the samples that it lacks.
pub fn store_page(
    workspace: &Workspace,
    destination: &Destination,
    page: &ProblemPage,
) -> Result<StoredPage> {
    let _lock = workspace.acquire_lock()?;
    let target = find_or_create_problem(&workspace.reopen()?, destination, page)?;
    let workspace = workspace.reopen()?;
    let entry = workspace.create_entry(target.directory);
    let new_sample_count = add_samples(Problem::load(&workspace, &entry)?, &page.samples)?;
    Ok(StoredPage { entry, is_new: target.is_new, new_sample_count })
}

/// Returns the problem that was imported from `page` before, or else assigns it one in `destination`.
fn find_or_create_problem(
    workspace: &Workspace,
    destination: &Destination,
    page: &ProblemPage,
) -> Result<TargetProblem> {
    let candidates = match destination {
        Destination::Contest(contest) => workspace.list_contest_problems(&contest.name, None),
        Destination::FromPage(_) => workspace.list_entries().to_vec(),
    };
    if let Some(entry) = candidates.into_iter().find(|entry| is_imported_from(entry, page)) {
        return Ok(TargetProblem { directory: entry.directory, is_new: false });
    }
    match destination {
        Destination::Contest(contest) => assign_problem(workspace, contest, &page.settings),
        Destination::FromPage(options) => {
            let title = problem_url::parse_contest_title(&page.settings.url, &page.group);
            let name = names::derive_contest_name(&title);
            // The name may be reserved, or belong to a top-level problem.
            let fallback_name = names::derive_contest_name(&format!("{name} contest"));
            let contest = Contest::new(workspace, &name, options)
                .or_else(|_| Contest::new(workspace, &fallback_name, options))?;
            assign_problem(workspace, &contest, &page.settings)
        }
    }
}

/// Gives a new page's `settings` to the placeholder problem with its name in `contest`, or to a new
/// problem. A new problem is named after the page's letter, or else its ID, or else `pN`. A
/// placeholder's source is not edited, so a warning states what to add if the page requires I/O
/// files.
fn assign_problem(
    workspace: &Workspace,
    contest: &Contest,
    settings: &Settings,
) -> Result<TargetProblem> {
    let letter = problem_url::parse_problem_letter(settings);
    let id = problem_url::parse_problem_id(&settings.url);
    let preferred_names: Vec<String> = letter.into_iter().chain(id).collect();
    let placeholder = preferred_names
        .iter()
        .flat_map(|name| workspace.list_contest_problems(&contest.name, Some(name)))
        .find(is_placeholder);
    if let Some(entry) = placeholder {
        manifest::edit_manifest(&entry.directory.join("Cargo.toml"), |manifest| {
            contest.write_settings(workspace, manifest, Some(settings))
        })?;
        if let Some(call) = named_files::format_redirect_call(settings) {
            let label = entry.format_label();
            let declaration = named_files::MODULE_DECLARATION;
            emit_warning(format_args!(
                "{label} must use files: add `{declaration}`, and start `main` with `{call}`"
            ));
        }
        return Ok(TargetProblem { directory: entry.directory, is_new: false });
    }
    let numbered_names = (1..1000).map(|number| format!("p{number}"));
    let name = preferred_names
        .into_iter()
        .chain(numbered_names)
        .find(|name| contest.choose_package_name(workspace, name).is_ok())
        .context("no problem name is available")?;
    contest.create_problems(workspace, &[&name], Some(settings))?;
    Ok(TargetProblem { directory: contest.get_problem_directory(workspace, &name), is_new: true })
}

/// Whether `entry` was created from a letter alone, and so has neither a URL nor a title.
fn is_placeholder(entry: &ProblemEntry) -> bool {
    entry.load_settings().is_ok_and(|settings| settings.url.is_empty() && settings.title.is_empty())
}

/// Adds `samples` to `problem`, and returns how many were new. A conflicting answer is only a warning.
fn add_samples(mut problem: Problem, samples: &[PageSample]) -> Result<usize> {
    // With an interactor, the store would hide the official samples, and miss duplicates among them.
    problem.settings.interactor = None;
    let mut store = SampleStore::open(&problem, "official", <[u8]>::to_vec)?;
    let mut new_count = 0;
    for PageSample { input, output } in samples {
        match store.add_sample(input.as_bytes(), Some(output.as_bytes()))? {
            AddOutcome::New(_) => new_count += 1,
            AddOutcome::Duplicate(_) => {}
            AddOutcome::Conflict(sample) => {
                let path = files::display_path(&sample.answer);
                emit_warning(format_args!("kept {path}, though the page gives another answer"));
            }
        }
    }
    Ok(new_count)
}

/// Whether the problem `entry` was imported from `page`: by URL if `page` has one, and otherwise by
/// its title and samples.
fn is_imported_from(entry: &ProblemEntry, page: &ProblemPage) -> bool {
    let Ok(stored) = entry.load_settings() else { return false };
    if !page.settings.url.is_empty() {
        return problem_url::is_same_problem(&stored, &page.settings);
    }
    // Without a URL, only the samples distinguish two problems with the same title.
    stored.url.is_empty()
        && stored.title == page.settings.title
        && has_matching_samples(&entry.directory, &page.samples)
}

/// Whether the official samples in `directory` equal `samples`. Any but the first may have been deleted.
fn has_matching_samples(directory: &Path, samples: &[PageSample]) -> bool {
    let mut seen_inputs = HashSet::new();
    let distinct_samples = samples.iter().filter(|sample| seen_inputs.insert(&sample.input));
    distinct_samples.zip(1..).all(|(sample, number)| {
        let read_file = |extension: &str| {
            fs::read_to_string(directory.join(format!("samples/official-{number}.{extension}")))
        };
        match (read_file("in"), read_file("out")) {
            (Ok(input), Ok(answer)) => input == sample.input && answer == sample.output,
            _ => number > 1,
        }
    })
}

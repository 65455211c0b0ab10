//! `judge contest`: creates a contest's problems from letters, or from pages that Competitive Companion sends.
//!
//! While the main thread stores pages, one background thread prebuilds the template's dependencies
//! for each judge, and another offers to install that judge's toolchain. Neither delays a request.

use crate::cli::reporter;
use crate::cli::toolchain_offer::offer_toolchain;
use crate::grading::context::BuildContext;
use crate::grading::solution_builds::SolutionBuilds;
use crate::scaffold::contest::{self, Contest, ContestOptions};
use crate::scaffold::import::listener::Listener;
use crate::scaffold::pages::{self, Destination};
use crate::scaffold::{contest_template, names};
use crate::toolchain::{externs, Rustc};
use crate::util::error::Error;
use crate::util::{files, TOOL};
use crate::workspace::{JudgeProfile, Problem, ProblemEntry, Settings, Workspace};
use anstream::{eprintln, println};
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// Create a contest in contests/NAME/, from letters or from Competitive Companion
#[derive(clap::Args)]
pub struct Options {
    /// The contest's directory [default: keep listening, and store each problem in its page's contest]
    name: Option<String>,
    /// Problem names or ranges, such as a-g, or a b1 b2 [default: those that Competitive Companion sends]
    #[arg(value_name = "LETTERS", conflicts_with = "port")]
    problems: Vec<String>,
    /// Use this judge's edition and profile for the problems
    #[arg(long = "for", value_name = "JUDGE")]
    judge: Option<String>,
    /// Use the tuned snippet: faster input, in a bundle nearly four times as long
    #[arg(long)]
    fast: bool,
    /// The port on localhost; the extension tries 27121 and 10043 by default
    #[arg(long, value_name = "N", default_value_t = 27121)]
    port: u16,
}

/// The state that the command's threads share.
struct ContestSetup<'a> {
    workspace: &'a Workspace,
    /// The judge from `--for`.
    profile: Option<JudgeProfile>,
    options: ContestOptions,
}

/// The pages received so far from one click in the extension.
#[derive(Default)]
struct BatchProgress {
    /// The URL and title of each page.
    received_pages: HashSet<[String; 2]>,
    stored_problems: Vec<ProblemEntry>,
}

impl Options {
    /// Creates the named problems or, if none is named, listens for pages. It also offers to
    /// install the judge's toolchain, and prebuilds the template's dependencies.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let profile =
            self.judge.as_ref().map(|name| JudgeProfile::from_name(workspace, name)).transpose()?;
        if let Some(profile) = &profile {
            profile.emit_notice();
        }
        let options = ContestOptions::new(profile.clone(), self.fast)?;
        let setup = ContestSetup { workspace, profile, options };
        let Some(name) = &self.name else {
            return setup
                .listen_for_pages(&Destination::FromPage(setup.options.clone()), self.port);
        };
        let contest = Contest::new(workspace, name, &setup.options)?;
        if self.problems.is_empty() {
            setup.listen_for_pages(&Destination::Contest(contest.clone()), self.port)?;
            // A named contest's listener exits after one batch, so its prompt comes last.
            if let Some(judge) = setup.find_contest_judge(&contest) {
                setup.offer_toolchain_and_prebuild(&judge);
            }
            return Ok(());
        }
        create_named_problems(workspace, &contest, &self.problems)?;
        if let Some(judge) = setup.find_contest_judge(&contest) {
            offer_toolchain(&judge);
        }
        setup.prebuild_dependencies(None);
        Ok(())
    }
}

impl ContestSetup<'_> {
    /// Listens on `port` and stores pages in `destination`, with prebuilds and prompts in the
    /// background. It first creates the template's missing files, and fails if the template is
    /// invalid.
    fn listen_for_pages(&self, destination: &Destination, port: u16) -> Result<()> {
        // An invalid template is reported now, before the contest starts.
        contest_template::prepare_template(self.workspace)?;
        let listener = Listener::bind(port)?;
        eprintln!("listening on {}; Ctrl-C stops", listener.address);
        let (settings_sender, settings_receiver) = mpsc::channel();
        // Until a page arrives, the judge is assumed to be that of the newest problem.
        settings_sender.send(load_newest_settings(self.workspace).unwrap_or_default())?;
        let (offer_sender, offer_receiver) = mpsc::channel();
        let offer_sender = matches!(destination, Destination::FromPage(_)).then_some(offer_sender);
        thread::scope(|scope| {
            scope.spawn(|| self.prebuild_for_each_judge(settings_receiver, offer_sender));
            // The prompt has its own thread, so that an unanswered one delays no request and no build.
            scope.spawn(|| {
                for judge in offer_receiver {
                    self.offer_toolchain_and_prebuild(&judge);
                }
            });
            receive_pages(self.workspace, &listener, destination, settings_sender)
        })
    }

    /// Prebuilds once for each judge that the received settings select, then sends it to `offer_sender`.
    fn prebuild_for_each_judge(
        &self,
        settings_receiver: Receiver<Settings>,
        offer_sender: Option<Sender<JudgeProfile>>,
    ) {
        let mut prebuilt_judges = HashSet::new();
        for settings in settings_receiver {
            let page_judge = JudgeProfile::from_settings(self.workspace, &settings).ok().flatten();
            let judge = self.profile.clone().or(page_judge);
            if !prebuilt_judges.insert(judge.as_ref().map(|judge| judge.name.clone())) {
                continue;
            }
            self.prebuild_dependencies(judge.as_ref());
            if let (Some(sender), Some(judge)) = (&offer_sender, judge) {
                let _ = sender.send(judge);
            }
        }
    }

    /// Offers to install the toolchain of `judge`, and prebuilds with it if it was installed.
    fn offer_toolchain_and_prebuild(&self, judge: &JudgeProfile) {
        if offer_toolchain(judge) {
            self.prebuild_dependencies(Some(judge));
        }
    }

    /// Returns the judge from `--for`, or else the one that the first problem of `contest` selects.
    fn find_contest_judge(&self, contest: &Contest) -> Option<JudgeProfile> {
        if self.profile.is_some() {
            return self.profile.clone();
        }
        let workspace = self.workspace.reopen().ok()?;
        let problems = workspace.list_contest_problems(&contest.name, None);
        let settings = problems.first()?.load_settings().ok()?;
        JudgeProfile::from_settings(&workspace, &settings).ok()?
    }

    /// Builds the template's dependencies for the judge from `--for`, or else for `default_judge`.
    ///
    /// Errors are ignored, because the build of a real problem reports them.
    fn prebuild_dependencies(&self, default_judge: Option<&JudgeProfile>) {
        if let Ok(workspace) = self.workspace.reopen()
            && let Ok(Some(entry)) =
                contest::create_prebuild_problem(&workspace, &self.options, default_judge)
        {
            eprintln!("prebuilding the template's dependencies");
            let _ = build_all_configurations(&workspace, &entry);
        }
    }
}

/// Builds the problem `entry` in each configuration that `check` and `bundle` use, to fill their caches.
fn build_all_configurations(workspace: &Workspace, entry: &ProblemEntry) -> Result<()> {
    let problem = Problem::load(workspace, entry)?;
    let context = BuildContext::new(&problem)?;
    let rustc = Rustc::for_judge(context.profile(), None)?;
    externs::build_extern_flags(workspace, &rustc, &context.get_linked_source()?.supplied_crates)?;
    SolutionBuilds::build(&context, context.get_grader()?)?;
    Ok(())
}

/// Creates the missing problems of `contest` among `ranges`, such as `a-g`, and prints each
/// directory. It then prints the next steps.
fn create_named_problems(
    workspace: &Workspace,
    contest: &Contest,
    ranges: &[String],
) -> Result<()> {
    let mut problem_names = Vec::new();
    for range in ranges {
        for name in names::expand_problem_range(range)? {
            if !problem_names.contains(&name) {
                problem_names.push(name);
            }
        }
    }
    let _lock = workspace.acquire_lock()?;
    let workspace = &workspace.reopen()?;
    let (new_names, existing_names): (Vec<&str>, Vec<&str>) = problem_names
        .iter()
        .map(String::as_str)
        .partition(|name| workspace.list_contest_problems(&contest.name, Some(name)).is_empty());
    contest.create_problems(workspace, &new_names, None)?;
    let mut entries = Vec::new();
    for (action, names) in [("kept", existing_names), ("created", new_names)] {
        for name in names {
            let directory = contest.get_problem_directory(workspace, name);
            println!("{action} {}/", files::display_path(&directory));
            entries.push(workspace.create_entry(directory));
        }
    }
    print_next_steps(&entries);
    Ok(())
}

/// Returns the settings of the problem whose directory was modified last.
fn load_newest_settings(workspace: &Workspace) -> Option<Settings> {
    let newest = workspace.list_entries().iter().max_by_key(|entry| {
        entry.directory.metadata().and_then(|metadata| metadata.modified()).ok()
    })?;
    newest.load_settings().ok()
}

/// Stores each page from `listener` in `destination`, and sends its settings to `settings_sender`.
///
/// For a named contest, it returns after one complete batch. Otherwise it runs until interrupted.
/// It responds to each request, and prints each stored problem, and the next steps after each
/// batch. A page that cannot be stored is reported at once, and makes the final result an error.
fn receive_pages(
    workspace: &Workspace,
    listener: &Listener,
    destination: &Destination,
    settings_sender: Sender<Settings>,
) -> Result<()> {
    let mut batches = HashMap::<String, BatchProgress>::new();
    let mut exit_status = 0;
    loop {
        let request = listener.receive_request()?;
        let result = pages::store_page(workspace, destination, &request.page);
        let page = request.send_response(&result);
        settings_sender.send(page.settings.clone())?;

        let batch_id = page.batch.id.to_string();
        let batch = batches.entry(batch_id.clone()).or_default();
        batch.received_pages.insert([page.settings.url, page.settings.title]);
        match result {
            Ok(stored) => {
                println!("{stored}");
                batch.stored_problems.push(stored.entry);
            }
            Err(error) => exit_status = exit_status.max(reporter::report_outcome(Err(error))),
        }
        if batch.received_pages.len() < page.batch.size {
            continue;
        }
        print_next_steps(&batch.stored_problems);
        batches.remove(&batch_id);
        if let Destination::Contest(_) = destination {
            break;
        }
    }
    if exit_status != 0 {
        return Err(Error::Reported(exit_status).into());
    }
    Ok(())
}

/// Prints how to start working on the contest that contains `problems`, if they are in one.
fn print_next_steps(problems: &[ProblemEntry]) {
    let mut contest_problems = problems.iter().filter(|entry| entry.contest.is_some());
    let Some(directory) = contest_problems.find_map(|entry| entry.directory.parent()) else {
        return;
    };
    let directory = files::display_path(directory);
    println!("  1. cd {directory}, and open that directory in your editor, for rust-analyzer");
    println!("  2. {TOOL} bundle --watch --copy");
}

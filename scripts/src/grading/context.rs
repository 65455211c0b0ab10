//! The state that all builds of one problem share during one command.
//!
//! A command creates one [`BuildContext`] per problem and passes it to every stage. The context
//! computes each of these on first use, and at most once:
//!
//! | value | one per | because |
//! | --- | --- | --- |
//! | linked source | edition | libraries are migrated to the bundle's edition |
//! | I/O buffering | judge build, local build | `cfg`s decide which I/O calls are compiled |
//! | grader | context | it builds the checker and the interactor |
//!
//! A context assumes that the problem's files and settings do not change. Watch mode creates a new
//! one after each save.

use super::cached_result::CachedResult;
use super::Grader;
use crate::bundler::io_analysis::IoBuffering;
use crate::bundler::link::{self, LinkedSource};
use crate::syntax::cfg::CfgSet;
use crate::toolchain::cargo::{BuildMode, CargoBuild};
use crate::workspace::{snippets, tools, JudgeProfile, Language, Problem};
use anyhow::{Context, Result};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

/// A problem, its judge profile, and the lazily computed inputs of its builds.
pub struct BuildContext<'a> {
    pub problem: &'a Problem<'a>,
    state: BuildState,
}

/// The values that a [`BuildContext`] owns. It borrows nothing, so it can move to another thread.
pub struct BuildState {
    profile: JudgeProfile,
    source_refresh: CachedResult<()>,
    /// Has a key for the problem's own edition and for each edition of `profile`.
    linked_by_edition: HashMap<String, CachedResult<LinkedSource>>,
    judge_buffering: OnceLock<IoBuffering>,
    local_buffering: OnceLock<IoBuffering>,
    grader: CachedResult<Grader>,
}

impl<'a> BuildContext<'a> {
    /// Creates the context of `problem`, loading only its judge profile.
    pub fn new(problem: &'a Problem<'a>) -> Result<Self> {
        let profile = problem.load_profile()?;
        let mut editions = profile.editions.clone();
        editions.push(problem.package.edition.as_str().to_owned());
        let linked_by_edition =
            editions.into_iter().map(|edition| (edition, CachedResult::default())).collect();
        let state = BuildState {
            profile,
            source_refresh: CachedResult::default(),
            linked_by_edition,
            judge_buffering: OnceLock::new(),
            local_buffering: OnceLock::new(),
            grader: CachedResult::default(),
        };
        Ok(Self { problem, state })
    }

    /// Recreates a context from `state`, which [`Self::into_state`] returned for the same problem.
    pub fn from_state(problem: &'a Problem<'a>, state: BuildState) -> Self {
        Self { problem, state }
    }

    /// Releases the borrow of the problem, and returns everything that has been computed.
    pub fn into_state(self) -> BuildState {
        self.state
    }

    /// Makes every Cargo build of this context run without I/O buffers, so that none needs linking.
    pub fn disable_io_buffering(&mut self) {
        self.state.judge_buffering = OnceLock::from(IoBuffering::unbuffered());
        self.state.local_buffering = OnceLock::from(IoBuffering::unbuffered());
    }

    /// Stores `buffering`, which was derived from a bundle of this problem, as the buffering of the
    /// judge's build, so that the analysis is not repeated. Has no effect if that is already known.
    pub fn reuse_judge_buffering(&self, buffering: &IoBuffering) {
        self.state.judge_buffering.get_or_init(|| buffering.clone());
    }

    /// The profile of the judge that the problem is built for.
    pub fn profile(&self) -> &JudgeProfile {
        &self.state.profile
    }

    /// Returns the grader that applies the problem's limits, comparison, checker and interactor.
    /// The first call builds the checker and the interactor.
    pub fn get_grader(&self) -> Result<&Grader> {
        self.state.grader.get_or_compute(|| Grader::new(self.problem, &self.get_rust_profile()))
    }

    /// Updates the problem's unedited snippet copies, once.
    pub fn refresh_sources(&self) -> Result<()> {
        self.state.source_refresh.get_or_compute(|| {
            let root_file = self.problem.find_binary_target()?.src_path.as_std_path();
            snippets::refresh_snippets(self.problem, root_file)
        })?;
        Ok(())
    }

    /// Returns the problem and its libraries as one source file in the problem's own edition. The
    /// first call refreshes the snippet copies on disk and links; the result is cached.
    pub fn get_linked_source(&self) -> Result<&LinkedSource> {
        self.get_linked_source_for_edition(self.problem.package.edition.as_str())
    }

    /// Returns the problem and its libraries as one source file in `edition`, which must be the
    /// problem's own or one that the judge offers. The first call refreshes the snippet copies on
    /// disk and links; the result is cached per edition.
    pub fn get_linked_source_for_edition(&self, edition: &str) -> Result<&LinkedSource> {
        self.refresh_sources()?;
        let linked = self.state.linked_by_edition.get(edition);
        let linked = linked.with_context(|| format!("the judge has no edition {edition}"))?;
        linked.get_or_compute(|| {
            let root_file = self.problem.find_binary_target()?.src_path.as_std_path();
            link::link_problem(self.problem, root_file, &self.get_rust_profile(), edition)
        })
    }

    /// Returns which I/O buffers are safe in a release build with the judge's `cfg`s. The first
    /// call refreshes the snippet copies on disk and analyzes the linked source.
    pub fn get_judge_buffering(&self) -> Result<&IoBuffering> {
        self.refresh_sources()?;
        Ok(self.state.judge_buffering.get_or_init(|| self.analyze_io(&self.profile().to_cfg_set())))
    }

    /// Configures a Cargo build of the solution in `mode`, with the judge's compiler flags.
    /// Restores the root files of the problem's tools if `cargo clean` deleted them.
    pub fn configure_judge_build(&self, mode: BuildMode) -> Result<CargoBuild<'_>> {
        tools::restore_tool_roots(self.problem)?;
        let build = CargoBuild::for_solution(self.problem, mode, self.get_judge_buffering()?)?;
        Ok(build.with_judge_flags(self.profile()))
    }

    /// Configures a Cargo build of the solution in `mode`, without the judge's compiler flags.
    /// It enables only the I/O buffers that are safe under every `cfg`, and restores the tools' root files.
    pub fn configure_local_build(&self, mode: BuildMode) -> Result<CargoBuild<'_>> {
        self.refresh_sources()?;
        tools::restore_tool_roots(self.problem)?;
        let buffering =
            self.state.local_buffering.get_or_init(|| self.analyze_io(&CfgSet::default()));
        CargoBuild::for_solution(self.problem, mode, buffering)
    }

    /// Decides which I/O buffers are safe in the code that is reachable under `cfg_set`.
    ///
    /// Disables all buffers if the problem cannot be linked. That is not an error here: the compiler
    /// reports invalid code, and `bundle` reports code that cannot be bundled.
    fn analyze_io(&self, cfg_set: &CfgSet) -> IoBuffering {
        match self.get_linked_source() {
            Ok(linked) => IoBuffering::from_linked(linked, self.profile(), cfg_set),
            Err(_) => IoBuffering::unbuffered(),
        }
    }

    /// Returns the profile that governs linking and grading. For a JavaScript judge it is the
    /// default profile, because that judge supplies no crates and runs no native program.
    fn get_rust_profile(&self) -> Cow<'_, JudgeProfile> {
        match self.profile().language {
            Language::Rust => Cow::Borrowed(self.profile()),
            Language::JavaScript => Cow::Owned(JudgeProfile::default()),
        }
    }
}

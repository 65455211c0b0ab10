//! Builds a Rust bundle in five stages.
//!
//! 1. **Link** the problem and its libraries into one source file.
//! 2. **Prune** the unreachable library code, which gives a [`Draft`].
//! 3. **Compile** the draft as the judge does.
//! 4. **Test** it on the samples and the saved inputs, and check its compatibility with the judge.
//! 5. **Verify** that neither pruning nor the bundle's edition changed the program's behavior.
//!
//! Two kinds of failure cause a retry. If stage 3 or 5 shows that pruning removed required code,
//! stages 2 to 5 repeat and keep more: first every impl, then everything. If one of them shows that a
//! crate does not work in the bundle's edition, and the judge offers that crate's own edition, all
//! stages repeat in the judge's next edition.

use super::compat::{self, edition, Compatibility};
use super::compiler::{JudgeCompiler, PruningCheck};
use super::draft::Draft;
use super::options::{Bundle, BundleOptions, LibraryFormat};
use super::overridable_errors::OverridableErrors;
use super::testing;
use crate::bundler::link::LinkedSource;
use crate::bundler::prune::PruneLevel;
use crate::grading::context::BuildContext;
use crate::grading::solution_builds::SolutionBuilds;
use crate::process::Program;
use crate::util::diagnostics::emit_note;
use crate::util::error::Error;
use crate::util::text::format_excerpt;
use crate::util::threads;
use anyhow::{bail, Context, Result};
use std::path::PathBuf;
use std::thread::{self, ScopedJoinHandle};

/// Builds the Rust bundle of the problem of `context`, in the first of the judge's editions that
/// works. It tries the problem's own edition first, and another only if a linked crate needs it.
/// Without `options.verify`, it returns the first edition's bundle uncompiled.
pub fn build_rust_bundle(context: &BuildContext, options: &BundleOptions) -> Result<Bundle> {
    let editions =
        context.profile().list_editions_preferring(context.problem.package.edition.as_str());
    for (index, edition) in editions.iter().enumerate() {
        let linked = context.get_linked_source_for_edition(edition)?;
        if !options.verify {
            return build_unverified_bundle(context, options, linked);
        }
        let initial_level = select_prune_level(options, PruneLevel::Reachable);
        let draft = Draft::new(context, options, linked, initial_level)?;
        let remaining_editions = &editions[index + 1..];
        let can_change_edition = linked
            .edition_mismatches
            .iter()
            .any(|mismatch| remaining_editions.contains(&mismatch.edition.as_str()));
        let compiler = JudgeCompiler::new(context, options, linked, edition)?;
        let pipeline = Pipeline { context, options, compiler, can_change_edition };
        if let Some(bundle) = pipeline.run(draft)? {
            return Ok(bundle);
        }
    }
    bail!("the bundle works in none of the judge's editions")
}

/// Returns `level`, unless `options` ask for all library code.
fn select_prune_level(options: &BundleOptions, level: PruneLevel) -> PruneLevel {
    match options.library_format {
        LibraryFormat::Unpruned => PruneLevel::KeepAll,
        LibraryFormat::Pruned | LibraryFormat::Minified => level,
    }
}

/// Prunes `linked` to a bundle without compiling it. It keeps every impl, because nothing verifies
/// the result. Fails if the bundle exceeds the size limit, or has errors that are not overridden.
fn build_unverified_bundle(
    context: &BuildContext,
    options: &BundleOptions,
    linked: &LinkedSource,
) -> Result<Bundle> {
    let prune_level = select_prune_level(options, PruneLevel::KeepImpls);
    let draft = Draft::new(context, options, linked, prune_level)?;
    let size_check = context.profile().check_size(&draft.source.text);
    match draft.blanked_source {
        Some(_) => size_check.context("without --no-verify, libraries are pruned further")?,
        None => size_check?,
    }
    let mut errors = OverridableErrors::new(options.force_mode);
    errors.raise_messages(&draft.errors)?;
    let mut summary = vec!["not checked".to_owned()];
    summary.extend(draft.format_summary());
    summary.extend(errors.format_summary());
    Ok(Bundle { text: draft.source.text, summary })
}

/// The stages that follow linking, for one edition.
struct Pipeline<'a> {
    context: &'a BuildContext<'a>,
    options: &'a BundleOptions<'a>,
    compiler: JudgeCompiler<'a>,
    /// Whether a linked crate has an edition that the judge offers and that has not been tried.
    can_change_edition: bool,
}

/// The result of compiling, testing and verifying one draft.
enum DraftOutcome {
    Accepted(Bundle),
    /// Pruning removed required code. Holds the compile error or the difference that shows this.
    OverPruned(String),
    /// The pipeline must restart in the judge's next edition.
    WrongEdition,
}

impl Pipeline<'_> {
    /// Checks `draft`, and drafts with more library code if necessary, until one is accepted.
    /// Returns `None` if another edition must be tried.
    fn run(&self, draft: Draft) -> Result<Option<Bundle>> {
        let mut draft = self.adjust_pruning(draft)?;
        loop {
            match self.check_draft(&draft)? {
                DraftOutcome::Accepted(bundle) => return Ok(Some(bundle)),
                DraftOutcome::WrongEdition => return Ok(None),
                DraftOutcome::OverPruned(evidence) => draft = self.prune_less(&draft, &evidence)?,
            }
        }
    }

    /// Runs the compile, test and verify stages on `draft`. The checks that do not need its
    /// executable run on other threads.
    fn check_draft(&self, draft: &Draft) -> Result<DraftOutcome> {
        let compiler = &self.compiler;
        let profile = self.context.profile();
        thread::scope(|scope| {
            // With early delivery this check is deferred, so that it does not compete for a core.
            let pruning_check = match &draft.blanked_source {
                Some(source) if self.options.early_delivery.is_none() => {
                    Some(scope.spawn(|| compiler.check_pruning(source)))
                }
                _ => None,
            };
            let compatibility_check = scope.spawn(|| {
                let JudgeCompiler { rustc, rustc_options, .. } = compiler;
                compat::check_compatibility(&draft.source, profile, rustc, rustc_options)
            });

            let directory = self.context.problem.workspace.cache.create_scratch_directory()?;
            let executable = match compiler.compile_draft(draft, directory.path()) {
                Ok(executable) => executable,
                Err(error) => return self.diagnose_compile_error(draft, error),
            };
            let test_outcome = self.test_draft(draft, executable, compatibility_check);
            self.verify_draft(draft, test_outcome, pruning_check)
        })
    }

    // Prune

    /// Returns the first draft to compile: `draft`, or one that keeps every impl if the compiler
    /// cannot verify pruning. If that exceeds the judge's size limit, unused library functions are
    /// stubbed, or a note states that this compiler does not support that.
    fn adjust_pruning(&self, mut draft: Draft) -> Result<Draft> {
        let Self { context, options, compiler, .. } = self;
        if is_fully_pruned(&draft) && !compiler.can_check_pruning() {
            draft = Draft::new(context, options, compiler.linked, PruneLevel::KeepImpls)?;
        }
        if options.library_format == LibraryFormat::Unpruned
            || context.profile().check_size(&draft.source.text).is_ok()
        {
            return Ok(draft);
        }
        if !compiler.can_stub_functions() {
            emit_note(format_args!(
                "unused function bodies are kept: the LLVM IR of rustc {} is not supported",
                compiler.rustc.version
            ));
            return Ok(draft);
        }
        let stubbed_draft = compiler
            .stub_unused_functions()
            .and_then(|stubbed| Draft::new(context, options, &stubbed, PruneLevel::Reachable));
        // Stubbing fails if the code does not compile, which the compile stage reports.
        Ok(stubbed_draft.unwrap_or(draft))
    }

    /// Returns a draft that keeps more library code than `draft`, and emits a note with `evidence`.
    fn prune_less(&self, draft: &Draft, evidence: &str) -> Result<Draft> {
        let (prune_level, retained_code) = if is_fully_pruned(draft) {
            (PruneLevel::KeepImpls, "every impl")
        } else {
            (PruneLevel::KeepAll, "all library code")
        };
        emit_note(format_args!(
            "pruning removed required code, so {retained_code} is kept\n{}",
            format_excerpt(evidence.as_bytes()).trim_end()
        ));
        Draft::new(self.context, self.options, self.compiler.linked, prune_level)
    }

    // Compile

    /// Decides which retry can fix `error`, the failure to compile `draft`: less pruning if the
    /// unpruned program compiles, or else another edition if one is available. Otherwise fails with
    /// the cause.
    fn diagnose_compile_error(&self, draft: &Draft, error: anyhow::Error) -> Result<DraftOutcome> {
        // No retry helps if the compiler could not be run.
        if !is_failed_check(&error) {
            return Err(error);
        }
        let compiler = &self.compiler;
        let Err(cause) = compiler.require_pruning_as_cause(draft, &error) else {
            return Ok(DraftOutcome::OverPruned(format!("{error:#}")));
        };
        if self.can_change_edition {
            return Ok(DraftOutcome::WrongEdition);
        }
        match edition::describe_newer_crate(compiler.linked, compiler.rustc_options.edition) {
            Some(description) => Err(cause.context(description)),
            None => Err(cause),
        }
    }

    // Test

    /// Checks the size and the errors of `draft`, runs its `executable` on the tests, and waits for
    /// `compatibility_check`. Returns the bundle, whose pruning and edition are not yet verified.
    /// Its summary states what was and was not checked. Fails if it is too large, or on any other
    /// error that is not overridden.
    fn test_draft(
        &self,
        draft: &Draft,
        executable: PathBuf,
        compatibility_check: ScopedJoinHandle<Result<Compatibility>>,
    ) -> Result<Bundle> {
        let Self { context, options, compiler, .. } = self;
        let profile = context.profile();
        profile.check_size(&draft.source.text)?;
        let mut errors = OverridableErrors::new(options.force_mode);
        errors.raise_messages(&draft.errors)?;
        let mut solution = Program::from_solution_binary(executable, options.debug);
        solution.timeout_hint = draft.io_buffering.describe_disabled_buffer();
        let report = testing::run_test_stage(options, &mut errors, |suite| {
            context.reuse_judge_buffering(&draft.io_buffering);
            let builds = SolutionBuilds::new(context, solution)?;
            testing::test_bundle(options, suite, &builds, &draft.source)
        })?;
        let compatibility = threads::join_thread(compatibility_check)?;
        errors.raise_messages(&compatibility.errors)?;

        let action = if report.has_passed_sample { "checked" } else { "built" };
        let version = &compiler.rustc.version;
        let edition = compiler.rustc_options.edition;
        let mut summary = vec![format!("{action} with rustc {version}, edition {edition}")];
        let mut omitted_checks = compatibility.omitted_checks;
        if profile.windows && !cfg!(windows) {
            omitted_checks.push("on Windows".to_owned());
        }
        if !omitted_checks.is_empty() {
            summary.push(format!("not {}", omitted_checks.join(", nor ")));
        }
        if profile.editions.len() > 1 {
            summary.push(format!("submit as Rust {edition}"));
        }
        summary.extend(report.summary);
        summary.extend(draft.format_summary());
        summary.extend(errors.format_summary());
        Ok(Bundle { text: draft.source.text.clone(), summary })
    }

    // Verify

    /// Checks that neither pruning nor the edition changed the behavior of `draft`.
    ///
    /// An error in `test_outcome` is returned only after both are excluded as its cause.
    /// `pruning_check` is the thread that runs that check, if it has been started. Under early
    /// delivery, a bundle that passed its tests is delivered before these checks, and withdrawn if
    /// one finds a difference.
    fn verify_draft(
        &self,
        draft: &Draft,
        test_outcome: Result<Bundle>,
        pruning_check: Option<ScopedJoinHandle<PruningCheck>>,
    ) -> Result<DraftOutcome> {
        let JudgeCompiler { linked, rustc, rustc_options, .. } = &self.compiler;
        if draft.blanked_source.is_none() && linked.edition_mismatches.is_empty() {
            return test_outcome.map(DraftOutcome::Accepted);
        }
        let mut delivered_to = None;
        if let (Some(delivery), Ok(bundle)) = (self.options.early_delivery, &test_outcome) {
            let subject = if draft.blanked_source.is_some() { "pruning" } else { "edition" };
            let mut bundle = bundle.clone();
            bundle.summary.push(format!("its {subject} is being checked"));
            delivery.deliver_unverified(&bundle)?;
            delivered_to = Some(delivery);
        }
        let withdraw_bundle = || delivered_to.map_or(Ok(()), |to| to.withdraw_unverified());

        let source = draft.blanked_source.as_ref().unwrap_or(&draft.source);
        let edition_findings = edition::compare_editions(linked, source, rustc, rustc_options)?;
        let mut summary = edition_findings.omitted_checks;
        if let Some(blanked_source) = &draft.blanked_source {
            let result = match pruning_check {
                Some(thread) => threads::join_thread(thread),
                None => self.compiler.check_pruning(blanked_source),
            };
            let clause = match result {
                PruningCheck::Equivalent => "pruning checked by the compiler",
                PruningCheck::Inconclusive => "its pruning is unchecked",
                PruningCheck::Unsupported => {
                    "its pruning is unchecked: this compiler's LLVM IR is not supported"
                }
                PruningCheck::Different(function) => {
                    withdraw_bundle()?;
                    let evidence = format!("the pruned program differs in `{function}`");
                    return Ok(DraftOutcome::OverPruned(evidence));
                }
            };
            summary.push(clause.to_owned());
        }
        if !edition_findings.errors.is_empty() {
            withdraw_bundle()?;
            if self.can_change_edition {
                return Ok(DraftOutcome::WrongEdition);
            }
            // An edition error must not replace a checker failure, whose exit status is higher.
            if test_outcome.as_ref().err().is_none_or(is_failed_check) {
                let mut errors = OverridableErrors::new(self.options.force_mode);
                errors.raise_messages(&edition_findings.errors)?;
                summary.extend(errors.format_summary());
            }
        }
        let mut bundle = test_outcome?;
        bundle.summary.extend(summary);
        Ok(DraftOutcome::Accepted(bundle))
    }
}

/// Whether `draft` omits library code at the most aggressive prune level.
fn is_fully_pruned(draft: &Draft) -> bool {
    draft.prune_level == PruneLevel::Reachable && draft.blanked_source.is_some()
}

/// Whether `error` is the solution's fault, and not a setup error or a cancellation.
fn is_failed_check(error: &anyhow::Error) -> bool {
    matches!(Error::from_anyhow(error), Error::CheckFailed(_))
}

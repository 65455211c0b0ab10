//! The prune stage: prints a linked source as the text of a bundle, which is not yet compiled.

use super::options::{BundleOptions, LibraryFormat};
use crate::bundler::io_analysis::{IoBuffering, IoSearch};
use crate::bundler::link::{self, LinkedSource};
use crate::bundler::prune::{Layout, PruneLevel, PrunedSource};
use crate::grading::context::BuildContext;
use crate::syntax::cfg::CfgSet;
use crate::syntax::MappedSource;
use crate::workspace::ProblemStyle;
use anyhow::Result;

/// A larger bundle is indented with tabs, because its size matters more than its readability.
const MAX_SPACE_INDENTED_BYTES: usize = 20_000;

/// The text of a bundle at one prune level.
pub struct Draft {
    pub source: MappedSource,
    pub prune_level: PruneLevel,
    pub io_buffering: IoBuffering,
    /// The linked source with its dead code blanked out and its line numbers intact, for comparison
    /// with the unpruned program. It is `None` unless a library was pruned: the tool's own tests
    /// verify the pruning of built-in snippets.
    pub blanked_source: Option<MappedSource>,
    /// Whether the judge's size limit, and not the user, required minification.
    is_minified_to_fit: bool,
    /// The constructs that would fail on the judge, each starting with its source location.
    pub errors: Vec<String>,
}

impl Draft {
    /// Prunes `linked` to `prune_level`, enables the I/O buffers that are safe, and prints the
    /// result in the format that `options` and the judge's size limit require. Fails on code that
    /// cannot be bundled; stdin conflicts and forbidden calls are collected in `errors`.
    pub fn new(
        context: &BuildContext,
        options: &BundleOptions,
        linked: &LinkedSource,
        prune_level: PruneLevel,
    ) -> Result<Self> {
        let profile = context.profile();
        let format = options.library_format;
        let cfg_set = if options.debug { CfgSet::default() } else { profile.to_cfg_set() };
        let pruned = PrunedSource::new(linked, prune_level)?;
        // Unreachable code never runs, even if the user asked to keep it.
        let analysis_level = match format {
            LibraryFormat::Unpruned => PruneLevel::KeepImpls,
            LibraryFormat::Pruned | LibraryFormat::Minified => prune_level,
        };
        let io_buffering = IoBuffering::from_pruned(&pruned, analysis_level, profile, &cfg_set)?;

        let print_source = |layout| io_buffering.apply_to_source(&pruned.print_source(layout));
        let mut source = match format {
            LibraryFormat::Unpruned => io_buffering.apply_to_source(&linked.to_unpruned_source()?),
            LibraryFormat::Pruned => print_source(Layout::Spaces),
            LibraryFormat::Minified => print_source(Layout::Minified),
        };
        link::reject_unsupported_code(&source)?;
        let mut is_minified_to_fit = false;
        if format == LibraryFormat::Pruned {
            if source.text.len() > MAX_SPACE_INDENTED_BYTES {
                source = print_source(Layout::Tabs);
            }
            if profile.check_size(&source.text).is_err() {
                source = print_source(Layout::Minified);
                is_minified_to_fit = true;
            }
        }

        let mut errors = io_buffering.conflicts.clone();
        errors.extend(find_forbidden_calls(context, &pruned, analysis_level, &cfg_set)?);
        let blanked_source = pruned.has_pruned_library().then(|| pruned.blank_dead_code());
        Ok(Self { source, prune_level, io_buffering, blanked_source, is_minified_to_fit, errors })
    }

    /// Returns the summary clauses on forced minification and on disabled I/O buffers.
    pub fn format_summary(&self) -> Vec<String> {
        let mut clauses = Vec::new();
        if self.is_minified_to_fit {
            clauses.push("library code is minified to fit".to_owned());
        }
        clauses.extend(self.io_buffering.describe_disabled_buffer());
        clauses
    }
}

/// Returns an error message for a thread that the judge forbids, and for printing in a function-style
/// problem. Only the code that is reachable at `prune_level` under `cfg_set` counts.
fn find_forbidden_calls(
    context: &BuildContext,
    pruned: &PrunedSource,
    prune_level: PruneLevel,
    cfg_set: &CfgSet,
) -> Result<Vec<String>> {
    let find_reachable = |find_location: fn(&IoSearch) -> Option<String>| {
        IoSearch::search_reachable_code(
            pruned,
            prune_level,
            cfg_set,
            find_location,
            Option::is_some,
        )
    };
    let mut errors = Vec::new();
    if context.profile().forbids_threads
        && let Some(location) = find_reachable(|search| search.find_thread_spawn())?
    {
        let judge = &context.profile().name;
        errors
            .push(format!("{location}: {judge} forbids threads, and needs none for a deep stack"));
    }
    if let ProblemStyle::Function(_) = context.problem.detect_style()
        && let Some(location) = find_reachable(|search| search.find_print_macro())?
    {
        errors.push(format!(
            "{location}: a judge that reads stdout would treat this as part of the answer; debug with `eprintln!`"
        ));
    }
    Ok(errors)
}

//! Traverses the dependency graph depth first, rewriting each crate and appending it to the bundle.
//!
//! A crate's paths are rewritten first, which reveals the dependencies that it uses. Those are
//! linked next, and then its macros are rewritten, which needs the macros that they export.

use super::build_info::BuildInfo;
use super::caller_context::CallerContext;
use super::library_source::{
    format_feature_options, format_unsupported_crate, inline_library, is_exported_type,
};
use super::linked_source::{EditionMismatch, LinkedModule, LinkedSource};
use super::macro_definitions::MacroDefinitions;
use super::macros::{find_reexported_macros, MacroRewriter};
use super::module_names::assign_module_names;
use super::paths::{CrateLocation, DependencyUsage, PathRewriter, RewrittenPaths};
use super::proconio;
use super::supplied_crates::find_supplied_name;
use crate::bundler::attribution;
use crate::syntax::cfg::CfgSet;
use crate::syntax::edits::ModuleFile;
use crate::syntax::items::ItemKind;
use crate::syntax::module_inliner::{inline_modules, InlineOptions};
use crate::syntax::{MappedSource, Tokens};
use crate::util::error::fail;
use crate::util::files;
use crate::workspace::cargo::dependency_graph::{DependencyEdge, DependencyGraph};
use crate::workspace::{snippets, JudgeProfile, Problem};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use toml_edit::Table;

/// The index of the problem's own crate in its [`DependencyGraph`].
const PROBLEM_INDEX: usize = 0;

/// Suppresses a library's warnings, as Cargo does for a dependency. The last two lints are errors
/// from edition 2024 on.
const ALLOW_WARNINGS: &str =
    "#[allow(warnings, unused, static_mut_refs, never_type_fallback_flowing_into_unsafe)]";

/// Suppresses the deny-by-default lints that working crates trigger, as Cargo does for a non-local
/// dependency.
const ALLOW_ERRORS: &str = "\
#[allow(future_incompatible, bindings_with_variant_name, overflowing_literals, arithmetic_overflow, unconditional_panic)]
#[allow(dangerous_implicit_autorefs, invalid_reference_casting, invalid_null_arguments, mutable_transmutes, deref_nullptr)]
";

/// The size limit of a non-local crate. Larger ones are system bindings, such as `libc`, which take
/// minutes to prune and then do not build.
const MAX_CRATE_SIZE_MB: usize = 3;

/// Why a procedural macro crate cannot be bundled.
const PROC_MACRO_REASON: &str = "it is a procedural macro";

/// Combines the program at `root_path` and the libraries of `problem` that it uses into one text,
/// for the judge in `profile` and the bundle's `edition`. It may run Cargo, and fails if the
/// problem has its own build script.
///
/// `root_path` is the problem's solution, or another file that may use the same libraries.
pub fn link_problem(
    problem: &Problem,
    root_path: &Path,
    profile: &JudgeProfile,
    edition: &str,
) -> Result<LinkedSource> {
    if let Some(script) = problem.package.targets.iter().find(|target| target.is_custom_build()) {
        let path = files::display_path(script.src_path.as_std_path());
        fail!(
            "{path}:1: a problem's own build script cannot be bundled, because the judge runs none"
        );
    }
    let graph = problem.load_dependency_graph()?;
    let enabled = format_feature_options(&graph.crates[PROBLEM_INDEX]);
    let cfg_set = CfgSet { enabled, ..CfgSet::default() };
    let options = InlineOptions { cfg_set, ..InlineOptions::default() };
    let solution = inline_modules(&ModuleFile::from_root_path(root_path.to_owned()), &options)?;
    let tokens = Tokens::new(&solution.text, &problem.name)?;

    let mut linker = Linker::new(problem, graph, profile, edition, &tokens)?;
    linker.record_edition_mismatch(PROBLEM_INDEX);
    if graph.crates.len() == 1 {
        return linker.assemble_source(&solution, &tokens);
    }
    let rewritten = linker.rewrite_crate(PROBLEM_INDEX, &solution, &tokens)?;
    linker.assemble_source(&rewritten, &tokens)
}

/// The state of linking one problem.
struct Linker<'a> {
    problem: &'a Problem<'a>,
    graph: &'a DependencyGraph,
    /// The bundle's edition.
    edition: &'a str,
    /// The dependency table of the crates that the judge supplies.
    judge_crates: Table,
    /// The name of each crate's module, by crate index.
    module_names: Vec<String>,
    /// The names of the macros that the solution defines.
    solution_macros: HashSet<String>,
    /// The `solution_macros` that an exported macro of a linked library calls by their bare names.
    late_bound_macros: BTreeSet<String>,
    caller_context: CallerContext,
    /// The macros that `#[macro_use]` imports from each crate, by index, once linking it has
    /// started.
    exported_macros: HashMap<usize, Vec<String>>,
    /// The items that libraries need at the top level of the bundle.
    root_items: BTreeSet<String>,
    /// The maximum `recursion_limit` of the crates rewritten so far.
    recursion_limit: Option<usize>,
    /// The modules of the libraries linked so far.
    libraries: MappedSource,
    /// The result, whose `source` is empty until [`Self::assemble_source`].
    output: LinkedSource,
}

/// The macros that a crate gets from its dependencies.
#[derive(Default)]
struct DependencyMacros {
    /// Maps each macro that it imports with `#[macro_use]` to the module of that macro's library.
    imported: HashMap<String, String>,
    /// The macros that it re-exports with `pub use`.
    reexported: Vec<String>,
}

impl<'a> Linker<'a> {
    /// Creates a linker for `problem`, whose own code is `solution`, with no library linked yet.
    fn new(
        problem: &'a Problem<'a>,
        graph: &'a DependencyGraph,
        profile: &JudgeProfile,
        edition: &'a str,
        solution: &Tokens,
    ) -> Result<Self> {
        let modules = find_snippet_modules(problem, solution);
        let judge_crates = if graph.crates.iter().all(|member| member.is_local()) {
            Table::new()
        } else {
            profile.load_supplied_crates(problem.workspace)?
        };
        let features = format_feature_options(&graph.crates[PROBLEM_INDEX]);
        Ok(Self {
            problem,
            graph,
            edition,
            judge_crates,
            module_names: assign_module_names(graph, solution)?,
            solution_macros: MacroDefinitions::from_tokens(solution).collect_names(),
            late_bound_macros: BTreeSet::new(),
            caller_context: CallerContext::new(solution, features),
            exported_macros: HashMap::new(),
            root_items: BTreeSet::new(),
            recursion_limit: None,
            libraries: MappedSource::default(),
            output: LinkedSource { modules, ..LinkedSource::default() },
        })
    }

    /// Concatenates the header comment, the rewritten `solution`, the top-level items that
    /// libraries need, and the libraries. Adds the libraries' `recursion_limit` unless
    /// `original_tokens`, the solution's, set one.
    fn assemble_source(
        self,
        solution: &MappedSource,
        original_tokens: &Tokens,
    ) -> Result<LinkedSource> {
        let mut source = MappedSource::default();
        source.push_generated(&attribution::format_bundle_header(self.problem)?);
        if let Some(limit) = self.recursion_limit
            && find_recursion_limit(original_tokens).is_none()
        {
            source.push_generated(&format!("#![recursion_limit = \"{limit}\"]\n"));
        }
        source.push_source(solution);
        for item in &self.root_items {
            source.push_generated(item);
        }
        source.push_source(&self.libraries);
        Ok(LinkedSource { source, ..self.output })
    }

    /// Returns `source`, the text of the crate at `crate_index`, with its paths and macro names
    /// rewritten for the bundle, after expanding proconio's attributes if that crate is inlined.
    /// Links the dependencies that it uses.
    fn rewrite_crate(
        &mut self,
        crate_index: usize,
        source: &MappedSource,
        tokens: &Tokens,
    ) -> Result<MappedSource> {
        let graph = self.graph;
        let inlined_proconio = graph.crates[crate_index].dependencies.iter().find(|edge| {
            graph.crates[edge.crate_index].package.name == "proconio"
                && self.find_supplied_name(crate_index, edge).is_none()
        });
        let Some(edge) = inlined_proconio else {
            return self.rewrite_paths_and_macros(crate_index, source, tokens);
        };
        let expanded = source.with_replacements(proconio::expand_attributes(tokens, &edge.name));
        let tokens = Tokens::new(&expanded.text, &graph.crates[crate_index].package.name)?;
        self.rewrite_paths_and_macros(crate_index, &expanded, &tokens)
    }

    /// Returns `source` with its paths and macro names rewritten, and links the dependencies that
    /// it uses. Records the crate's exported macros and `recursion_limit`. In a library, a macro
    /// call that depends on the calling crate may become a `compile_error!`.
    fn rewrite_paths_and_macros(
        &mut self,
        crate_index: usize,
        source: &MappedSource,
        tokens: &Tokens,
    ) -> Result<MappedSource> {
        self.recursion_limit = self.recursion_limit.max(find_recursion_limit(tokens));
        let definitions = MacroDefinitions::from_tokens(tokens);
        let RewrittenPaths { mut replacements, usage } =
            self.rewrite_paths(crate_index, tokens, &definitions)?;
        let dependency_macros = self.link_dependencies(crate_index, tokens, &usage)?;

        if crate_index != PROBLEM_INDEX {
            self.late_bound_macros.extend(definitions.find_late_bound_calls(&self.solution_macros));
            let features = format_feature_options(&self.graph.crates[crate_index]);
            replacements.extend(self.caller_context.bind_exported_macros(tokens, &definitions));
            replacements.extend(self.caller_context.reject_conflicting_calls(
                source,
                tokens,
                &definitions,
                &features,
            ));
        }
        let module = self.get_module_name(crate_index);
        let rewriter = MacroRewriter::new(
            &definitions,
            module,
            &dependency_macros.imported,
            &self.solution_macros,
        );
        replacements.extend(rewriter.find_replacements(&self.late_bound_macros));

        let mut exported = definitions.list_exported_names();
        exported.extend(dependency_macros.reexported);
        self.exported_macros.insert(crate_index, exported);
        Ok(source.with_replacements(replacements))
    }

    /// Finds the path replacements for the `tokens` of the crate at `crate_index`, and the
    /// dependencies that it uses.
    fn rewrite_paths(
        &self,
        crate_index: usize,
        tokens: &Tokens,
        definitions: &MacroDefinitions,
    ) -> Result<RewrittenPaths> {
        let edges = &self.graph.crates[crate_index].dependencies;
        let mut rewriter =
            PathRewriter::new(tokens, self.get_module_name(crate_index), definitions);
        for edge in edges {
            let location = match self.find_supplied_name(crate_index, edge) {
                Some(name) => CrateLocation::External(name),
                None => CrateLocation::Module(self.module_names[edge.crate_index].clone()),
            };
            rewriter.add_dependency(&edge.name, location);
        }
        let is_type_path = |path: &[String]| {
            let edge = edges.iter().find(|edge| edge.name == path[0])?;
            is_exported_type(&self.graph.crates[edge.crate_index], &path[1..])
        };
        rewriter.rewrite_paths(&self.caller_context.solution_items, is_type_path)
    }

    /// Links each dependency in `usage` of the crate at `crate_index`, or records that the judge
    /// supplies it. Returns the macros that the crate's `tokens` import and re-export from those
    /// dependencies. A `#[macro_use]` dependency may add a top-level item: an `extern crate` if it
    /// is supplied, or a `compile_error!` if it is a procedural macro.
    fn link_dependencies(
        &mut self,
        crate_index: usize,
        tokens: &Tokens,
        usage: &DependencyUsage,
    ) -> Result<DependencyMacros> {
        let graph = self.graph;
        let mut macros = DependencyMacros::default();
        for edge in &graph.crates[crate_index].dependencies {
            if !usage.referenced.contains(&edge.name) {
                continue;
            }
            let dependency = &graph.crates[edge.crate_index];
            let has_macro_use = usage.with_macro_use.contains(&edge.name);
            if let Some(name) = self.find_supplied_name(crate_index, edge) {
                let package = dependency.package.name.as_str();
                self.output.supplied_crates[package] = self.judge_crates[package].clone();
                // `#[macro_use] extern crate` is valid only at the crate root.
                if has_macro_use && crate_index != PROBLEM_INDEX {
                    let item =
                        format!("#[allow(unused)]\n#[macro_use]\nextern crate {name} as _;\n");
                    self.root_items.insert(item);
                }
                continue;
            }
            self.link_library(edge.crate_index)?;
            let exported = &self.exported_macros[&edge.crate_index];
            if has_macro_use {
                // Pruning cannot see which of its macros are used, so the error must be at the top
                // level.
                if dependency.target.is_proc_macro() {
                    let error =
                        format_unsupported_crate(graph, edge.crate_index, PROC_MACRO_REASON);
                    self.root_items.insert(error);
                }
                for name in exported {
                    macros
                        .imported
                        .insert(name.clone(), self.module_names[edge.crate_index].clone());
                }
            }
            macros.reexported.extend(find_reexported_macros(tokens, &edge.name, exported)?);
        }
        Ok(macros)
    }

    /// Appends the module of the library at `crate_index` to the bundle with its lints allowed,
    /// after those of the dependencies that it uses, and records its attribution. Does nothing if
    /// it is already linked.
    fn link_library(&mut self, crate_index: usize) -> Result<()> {
        if self.exported_macros.contains_key(&crate_index) {
            return Ok(());
        }
        self.exported_macros.insert(crate_index, Vec::new());
        let body = self.build_module_body(crate_index)?;
        let library = &self.graph.crates[crate_index];
        let name = &self.module_names[crate_index];
        let allow_errors = if library.is_local() { "" } else { ALLOW_ERRORS };
        self.libraries
            .push_generated(&format!("\n{ALLOW_WARNINGS}\n{allow_errors}pub mod {name} {{\n"));
        self.libraries.push_source(&body);
        self.libraries.push_generated("}\n");

        let package = &library.package;
        let attribution =
            attribution::format_package_attribution(self.problem.workspace, &package.name, package);
        let module = LinkedModule { attribution, is_library: true, is_built_in: false };
        self.output.modules.insert(name.clone(), module);
        Ok(())
    }

    /// Returns the inlined and rewritten text of the library at `crate_index`, linking its
    /// dependencies and recording any edition mismatch. The text is a `compile_error!` for a
    /// procedural macro, a crate that links to a native library, or a non-local crate over
    /// [`MAX_CRATE_SIZE_MB`].
    fn build_module_body(&mut self, crate_index: usize) -> Result<MappedSource> {
        let graph = self.graph;
        let library = &graph.crates[crate_index];
        let build_error_body = |reason: &str| {
            MappedSource::from_generated_text(format_unsupported_crate(graph, crate_index, reason))
        };
        if library.target.is_proc_macro() {
            return Ok(build_error_body(PROC_MACRO_REASON));
        }
        let build_info = if library.package.id == self.problem.package.id {
            BuildInfo::default()
        } else {
            BuildInfo::load_or_compute(self.problem, library, self.edition)?
        };
        if build_info.links_native_library {
            return Ok(build_error_body("it links to a native library"));
        }
        self.record_edition_mismatch(crate_index);
        let source = inline_library(graph, crate_index, build_info)?;
        if !library.is_local() && source.text.len() > MAX_CRATE_SIZE_MB << 20 {
            return Ok(build_error_body(&format!("it has over {MAX_CRATE_SIZE_MB} MB of source")));
        }
        self.rewrite_crate(crate_index, &source, &Tokens::new(&source.text, &library.package.name)?)
    }

    /// Adds the crate at `crate_index` to the output's edition mismatches if its edition is not the
    /// bundle's.
    fn record_edition_mismatch(&mut self, crate_index: usize) {
        let member = &self.graph.crates[crate_index];
        let edition = member.target.edition.as_str();
        if edition == self.edition {
            return;
        }
        // The package of a standalone file has a generated name.
        let name = if crate_index == PROBLEM_INDEX && self.problem.standalone.is_some() {
            self.problem.name.clone()
        } else {
            member.package.name.to_string()
        };
        self.output.edition_mismatches.push(EditionMismatch {
            name,
            edition: edition.to_owned(),
            is_local: member.is_local(),
            module: self.get_module_name(crate_index).map(str::to_owned),
        });
    }

    /// Returns the module name of the crate at `crate_index`, or `None` for the problem's own
    /// crate.
    fn get_module_name(&self, crate_index: usize) -> Option<&str> {
        (crate_index != PROBLEM_INDEX).then(|| self.module_names[crate_index].as_str())
    }

    /// Returns the judge's name for the dependency `edge` of the crate at `crate_index`, if the
    /// judge supplies it.
    fn find_supplied_name(&self, crate_index: usize, edge: &DependencyEdge) -> Option<String> {
        let crates = &self.graph.crates;
        find_supplied_name(&self.judge_crates, &crates[crate_index], &crates[edge.crate_index])
    }
}

/// Returns the top-level modules of `solution` that are copies of snippets, by name.
fn find_snippet_modules(problem: &Problem, solution: &Tokens) -> HashMap<String, LinkedModule> {
    let mut modules = HashMap::new();
    for item in solution.parse_items(0) {
        let (ItemKind::Module, Some(body)) = (item.kind, item.body) else { continue };
        let contents = &solution.text[solution.cursor_at(body).byte_range().end..];
        if contents.trim_start().starts_with(snippets::HEADER) {
            let name = solution.get_item_name(&item);
            let module = LinkedModule {
                attribution: attribution::format_snippet_attribution(problem, name),
                is_library: false,
                is_built_in: snippets::BUILT_IN_SNIPPETS.contains(&name),
            };
            modules.insert(name.to_owned(), module);
        }
    }
    modules
}

/// Returns the value of the first `#![recursion_limit = "…"]` attribute in `tokens`.
fn find_recursion_limit(tokens: &Tokens) -> Option<usize> {
    const PREFIX: [&str; 5] = ["#", "!", "[", "recursion_limit", "="];
    let attribute = tokens.find_sequence(&PREFIX).next()?;
    attribute.nth_next(PREFIX.len()).as_string_literal()?.parse().ok()
}

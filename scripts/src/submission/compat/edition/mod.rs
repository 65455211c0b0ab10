//! Finds code of one edition that behaves differently in a bundle of another.
//!
//! The input is a bundle and the crates whose editions differ from it. The output is an error for
//! each changed line, and a note for whatever could not be compared.
//!
//! 1. A metadata-only build in the older edition runs rustc's edition lints. Without `candidates`,
//!    the check ends here.
//! 2. The lints also report harmless code, so the bundle is compiled to LLVM IR in both editions,
//!    and `drop_order` reports only the observable differences.
//!
//! Step 2 never gives a diagnosis on a compiler that fails its `self_test`.

mod candidates;
mod drop_order;
mod effects;
mod self_test;

use crate::bundler::link::{EditionMismatch, LinkedSource};
use crate::bundler::prune::stubs;
use crate::syntax::{MappedSource, Tokens};
use crate::toolchain::llvm_ir::Module;
use crate::toolchain::{LintReport, Rustc, RustcOptions};
use crate::util::threads;
use anyhow::Result;
use candidates::{Candidate, Hazard};
use drop_order::{Change, Scope};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// `panic=abort` omits the drops that only unwinding runs. v0 symbols contain concrete types.
const IR_FLAGS: &[&str] = &[
    "-Cdebug-assertions=no",
    "-Cpanic=abort",
    "-Csymbol-mangling-version=v0",
    "--cap-lints=allow",
];

/// The result of comparing a bundle's behaviour across editions.
#[derive(Default)]
pub struct EditionReport {
    /// Errors, each starting with its source location.
    pub errors: Vec<String>,
    /// Phrases for the summary line, each naming a comparison that was omitted.
    pub omitted_checks: Vec<String>,
}

/// Describes a local crate of `linked` whose edition is newer than the bundle's `edition`, if there
/// is one. That may explain why the bundle does not compile.
pub fn describe_newer_crate(linked: &LinkedSource, edition: &str) -> Option<String> {
    let is_newer =
        |mismatch: &&EditionMismatch| mismatch.is_local && mismatch.edition.as_str() > edition;
    let EditionMismatch { name, edition: crate_edition, .. } =
        linked.edition_mismatches.iter().find(is_newer)?;
    Some(format!("{name} is of edition {crate_edition}, and the bundle of {edition}"))
}

/// Finds the code reachable from `main` in `bundle` that behaves differently in the edition of
/// `options` than in the edition of its own crate. The report also lists the comparisons that could
/// not be made.
pub fn compare_editions(
    linked: &LinkedSource,
    bundle: &MappedSource,
    rustc: &Rustc,
    options: &RustcOptions,
) -> Result<EditionReport> {
    let mut findings = EditionReport::default();
    if linked.edition_mismatches.is_empty() {
        return Ok(findings);
    }
    let tokens = &Tokens::new(&bundle.text, "the bundle")?;
    for (original_edition, owners) in group_lines_by_edition(linked, bundle, tokens) {
        if original_edition != options.edition {
            Comparison { bundle, tokens, rustc, options, original_edition, owners }
                .report_changes(&mut findings)?;
        }
    }
    Ok(findings)
}

/// Maps each original edition to its lines in `bundle`, and each line to its crate. Built-in
/// snippets behave the same in every edition, and are omitted.
fn group_lines_by_edition<'a>(
    linked: &'a LinkedSource,
    bundle: &MappedSource,
    tokens: &Tokens,
) -> BTreeMap<&'a str, BTreeMap<usize, &'a EditionMismatch>> {
    let mut modules = Vec::new();
    for module in linked.find_module_items(tokens) {
        let name = tokens.cursor_at(module.name).text();
        let bytes = tokens.get_byte_range(module.range);
        if linked.modules[name].is_library || linked.modules[name].is_built_in {
            modules.push((
                name,
                bundle.get_line_number(bytes.start)..=bundle.get_line_number(bytes.end - 1),
            ));
        }
    }
    let mut groups = BTreeMap::<_, BTreeMap<_, _>>::new();
    for line in 1..=bundle.get_line_number(bundle.text.len()) {
        let module = modules.iter().find(|(_, lines)| lines.contains(&line)).map(|(name, _)| *name);
        let owner =
            linked.edition_mismatches.iter().find(|owner| owner.module.as_deref() == module);
        let Some(owner) = owner else { continue };
        // Linking has migrated a library up to 2021, where all of rustc's fixes are exact.
        let edition = owner.edition.as_str();
        let edition = if module.is_some() { edition.max("2021") } else { edition };
        groups.entry(edition).or_default().insert(line, owner);
    }
    groups
}

/// The comparison of the bundle's edition with one other edition.
struct Comparison<'a> {
    bundle: &'a MappedSource,
    tokens: &'a Tokens<'a>,
    rustc: &'a Rustc,
    options: &'a RustcOptions<'a>,
    original_edition: &'a str,
    /// The lines that were written for `original_edition`, each with its crate.
    owners: BTreeMap<usize, &'a EditionMismatch>,
}

impl Comparison<'_> {
    /// Compares the two editions, and adds each difference or omitted comparison to `findings`.
    fn report_changes(&self, findings: &mut EditionReport) -> Result<()> {
        let Self { bundle, rustc, options, original_edition, .. } = *self;
        let mut report_unchecked = |reason: &str| {
            findings
                .omitted_checks
                .push(format!("not compared with edition {original_edition}{reason}"));
            Ok(())
        };
        let Some(scope) = self.find_scope()? else { return Ok(()) };
        let Some(drop_prefix) = self_test::detect_drop_prefix(rustc, options.workspace) else {
            return report_unchecked(": this compiler's LLVM IR is not supported");
        };
        let Some((current, original)) = self.compile_both_editions()? else {
            return report_unchecked(", in which it does not build");
        };
        let changes = drop_order::find_changes(&current, &original, &drop_prefix, &scope);
        let locate =
            |line: usize| bundle.format_location(bundle.get_line_start(line).unwrap_or_default());
        if let Some(&(line, _)) = changes.iter().find(|(_, change)| *change == Change::NotCompared)
        {
            report_unchecked(&format!(" at {}", locate(line)))?;
        }
        for (line, change) in changes {
            let advice = match change {
                Change::Callee => {
                    "this call resolves to a different function; use a fully qualified path"
                }
                Change::DropOrder => "the drop order differs here; bind the temporary with `let`",
                Change::NotCompared => continue,
            };
            let EditionMismatch { name, edition, .. } = self.owners[&line];
            findings.errors.push(format!(
                "{}: {name} is of edition {edition}, and in edition {} {advice}, or move {name} to that edition",
                locate(line),
                options.edition
            ));
        }
        Ok(())
    }

    /// Runs the edition lints and a token search for candidates, and returns the lines on which to
    /// compare drops, calls and closures. Returns `None` if there is no candidate. If the lints
    /// cannot run, every line of `original_edition` is a candidate.
    fn find_scope(&self) -> Result<Option<Scope>> {
        let older = self.original_edition.min(self.options.edition);
        let newer = self.original_edition.max(self.options.edition);
        let lints = candidates::select_lints(older, newer);
        if lints.is_empty() {
            return Ok(None);
        }
        let names: Vec<&str> = lints.iter().map(|(name, _)| *name).collect();
        let all_lines: BTreeSet<usize> = self.owners.keys().copied().collect();
        let mut scope = Scope { drop_lines: all_lines.clone(), ..Scope::default() };
        let linted = self.run_lints_with_stubs(older, &names)?;
        let Some((source, report)) = linted.filter(|(_, report)| report.has_all_lints) else {
            // Without the lints every line is a candidate, except that `panic!` expands to other
            // calls before 2021.
            scope.call_lines = if older >= "2021" { all_lines.clone() } else { BTreeSet::new() };
            return Ok(Some(Scope { closure_lines: all_lines, ..scope }));
        };
        let mut hazards = Vec::new();
        for (name, offset) in &report.warnings {
            let lint = lints.iter().find(|(lint, _)| lint == name);
            hazards.extend(lint.map(|&(_, hazard)| (hazard, source.get_line_number(*offset))));
        }
        if older < "2024" && "2024" <= newer {
            for Candidate { hazard, offset } in candidates::find_unlinted(self.tokens) {
                hazards.push((hazard, self.bundle.get_line_number(offset)));
            }
        }
        // A macro call may be in another crate than the rules that it matches.
        hazards.retain(|(hazard, line)| *hazard == Hazard::MacroRule || all_lines.contains(line));
        for &(hazard, line) in &hazards {
            match hazard {
                Hazard::TemporaryScope => {}
                Hazard::ClosureCapture => _ = scope.closure_lines.insert(line),
                Hazard::MethodResolution => _ = scope.call_lines.insert(line),
                Hazard::MacroRule => scope.call_lines.extend(&all_lines),
            }
        }
        Ok((!hazards.is_empty()).then_some(scope))
    }

    /// Runs `lints` on the bundle in `edition`, stubbing each function that does not compile there,
    /// such as one with a let chain. Returns the stubbed source and its report, or `None` if errors
    /// remain.
    fn run_lints_with_stubs(
        &self,
        edition: &str,
        lints: &[&str],
    ) -> Result<Option<(MappedSource, LintReport)>> {
        let options = RustcOptions { edition, ..self.options.clone() };
        let mut source = self.bundle.clone();
        // Each iteration stubs at least one function. Borrow errors appear only after syntax errors.
        loop {
            let report = self.rustc.run_lints(&source, &options, lints)?;
            if report.is_success {
                return Ok(Some((source, report)));
            }
            let tokens = Tokens::new(&source.text, "the bundle")?;
            let has_error = |bytes: Range<usize>| {
                report.error_offsets.iter().any(|offset| bytes.contains(offset))
            };
            let mut functions = stubs::find_stubbable_functions(&tokens);
            functions.retain(|function| {
                has_error(tokens.get_byte_range(function.range.clone()))
                    && function.body.is_some_and(|open| !stubs::is_stub(&tokens, open))
            });
            let stubbed = stubs::stub_functions(&source, &tokens, &functions);
            if stubbed.text == source.text {
                return Ok(None);
            }
            source = stubbed;
        }
    }

    /// Returns the LLVM IR in the bundle's edition and in `original_edition`, if both build. If the
    /// build in `original_edition` fails, it is retried with the failing functions stubbed.
    fn compile_both_editions(&self) -> Result<Option<(Module, Module)>> {
        let Self { bundle, rustc, options, original_edition, .. } = *self;
        let original_options = RustcOptions { edition: original_edition, ..options.clone() };
        let (current, mut original) = threads::run_concurrently(
            || rustc.emit_ir_with_debug_info(bundle, options, IR_FLAGS),
            || rustc.emit_ir_with_debug_info(bundle, &original_options, IR_FLAGS),
        );
        if original.is_err()
            && let Some((stubbed, _)) = self.run_lints_with_stubs(original_edition, &[])?
        {
            // The functions that only a stubbed one calls must still be compiled.
            let flags = [IR_FLAGS, &["-Clink-dead-code"]].concat();
            original = rustc.emit_ir_with_debug_info(&stubbed, &original_options, &flags);
        }
        Ok(current.ok().zip(original.ok()))
    }
}

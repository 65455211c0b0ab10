//! Inlines the module files of a crate into one [`MappedSource`].
//!
//! Each module is inlined at its declaration, because the scope of a `macro_rules!` macro depends
//! on textual order. Apart from the [`edits`](super::edits), text is copied verbatim. Nothing is
//! indented, which would change multi-line string literals.
//!
//! Code that cannot be bundled is an error in a solution or a snippet. In a library it becomes a
//! `compile_error!`, which matters only if pruning keeps it.

use super::cfg::CfgSet;
use super::edits::{find_edits, Change, Edit, ModuleDeclaration, ModuleFile};
use super::{MappedSource, Tokens};
use crate::util::error::fail;
use crate::util::files;
use anyhow::{Context, Result};
use proc_macro2::Literal;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The prefix of the message of a `compile_error!` that replaces library code that cannot be
/// bundled.
pub const UNSUPPORTED_MARKER: &str = "cargo judge: ";

/// The build configuration of the crate to inline.
#[derive(Default)]
pub struct InlineOptions {
    pub cfg_set: CfgSet,
    /// Texts that replace the contents of files, by canonical path.
    pub file_overrides: HashMap<PathBuf, String>,
    /// The names and values of the variables that `env!` can read.
    pub environment: Vec<(&'static str, String)>,
    /// The suffix of each error about unsupported code, which names the crates that depend on this
    /// one.
    pub dependency_chain: String,
}

/// Returns the text of `root` with its module files inlined, its `include_str!`, `include_bytes!`
/// and `env!` calls expanded, and disabled code such as tests removed. Code that cannot be bundled
/// is an error, except in a library, where it becomes a `compile_error!`.
pub fn inline_modules(root: &ModuleFile, options: &InlineOptions) -> Result<MappedSource> {
    let mut inliner = ModuleInliner {
        options,
        file_stack: Vec::new(),
        defined_macros: HashSet::new(),
        deferred_errors: Vec::new(),
    };
    let source = inliner.inline_file(root)?;
    for error in &inliner.deferred_errors {
        if !inliner.defined_macros.contains(&error.macro_name) {
            fail!("{}", error.message);
        }
    }
    Ok(source.unwrap_or_default())
}

/// Formats a `compile_error!(…)` invocation that marks unsupported code with `message`.
pub fn format_unsupported_error(message: &str) -> String {
    format!("compile_error!({})", Literal::string(&format!("{UNSUPPORTED_MARKER}{message}")))
}

/// The state of the traversal of one crate's files.
struct ModuleInliner<'a> {
    options: &'a InlineOptions,
    /// The canonical paths of the files being inlined, for detecting a cycle.
    file_stack: Vec<PathBuf>,
    /// The names of the macros that the crate has defined so far.
    defined_macros: HashSet<String>,
    deferred_errors: Vec<DeferredError>,
}

/// An unsupported call of a built-in macro, which is no error if the crate defines `macro_name`
/// later.
struct DeferredError {
    macro_name: String,
    message: String,
}

/// The content that replaces the range of an edit.
enum Expansion {
    Text(String),
    /// The contents of a module, without its braces.
    Module(MappedSource),
}

/// A range of bytes, and the content that replaces it.
type Splice = (Range<usize>, Expansion);

impl ModuleInliner<'_> {
    /// Reads `file`, or its override, and returns its text with its edits applied and its
    /// submodules inlined recursively. Returns `None` if an inner attribute such as `#![cfg(test)]`
    /// disables it.
    fn inline_file(&mut self, file: &ModuleFile) -> Result<Option<MappedSource>> {
        let file_name = files::display_path(&file.path);
        let mut bytes = files::read_bytes(&file.path)?;
        let canonical_path = file.path.canonicalize()?;
        if let Some(text) = self.options.file_overrides.get(&canonical_path) {
            bytes = text.clone().into_bytes();
        }
        let text = files::decode_source(bytes, &file_name)?;
        let mut source = MappedSource::from_file_text(text, &file_name);
        let edits =
            find_edits(&Tokens::new(&source.text, &file_name)?, file, &self.options.cfg_set);
        let Some(edits) = edits else { return Ok(None) };

        source.files.push(file.path.clone());
        self.file_stack.push(canonical_path);
        let mut splices = Vec::new();
        for edit in edits {
            splices.extend(self.expand_edit(edit, &mut source, &file.path)?);
        }
        self.file_stack.pop();

        let mut inlined =
            source.splice_with(splices, |output, expansion, offset| match expansion {
                Expansion::Text(text) => output.push_mapped(text, &source, offset),
                Expansion::Module(module) => {
                    output.push_mapped(" {\n", &source, offset);
                    output.push_source(module);
                    output.push_mapped("}", &source, offset);
                }
            });
        inlined.end_line();
        Ok(Some(inlined))
    }

    /// Computes the content for `edit` of `source`, the text of `file_path`, reading any module or
    /// included file and recording any macro that it defines. Returns `None` if the text stays
    /// unchanged. A rejection or an unknown `env!` variable is passed to [`Self::reject_edit`].
    fn expand_edit(
        &mut self,
        edit: Edit,
        source: &mut MappedSource,
        file_path: &Path,
    ) -> Result<Option<Splice>> {
        if edit.builtin_macro.as_ref().is_some_and(|name| self.defined_macros.contains(name)) {
            return Ok(None);
        }
        let location = source.format_location(edit.range.start);
        let text = match &edit.change {
            Change::Replace(text) => text.clone(),
            Change::DefineMacro(name) => {
                self.defined_macros.insert(name.clone());
                return Ok(None);
            }
            Change::InlineModule(module) => {
                return self.expand_module(module, edit.range, location)
            }
            Change::IncludeLiteral { path, as_bytes } => {
                let path = file_path.with_file_name(path);
                let literal = read_as_literal(&path, *as_bytes).context(location)?;
                source.files.push(path);
                literal
            }
            Change::IncludeSource(path) => {
                files::read_source(&file_path.with_file_name(path)).context(location)?
            }
            Change::ExpandVariable(name) => {
                let mut variables = self.options.environment.iter();
                let Some((_, value)) = variables.find(|(key, _)| key == name) else {
                    let reason = "`env!` cannot be bundled: the judge builds without Cargo and without your environment";
                    return self.reject_edit(&edit, source, reason);
                };
                Literal::string(value).to_string()
            }
            Change::Reject(reason) => return self.reject_edit(&edit, source, reason),
        };
        Ok(Some((edit.range, Expansion::Text(text))))
    }

    /// Inlines the file of `module` over the bytes `semicolon`, or deletes the declaration if that
    /// file is disabled. Returns `None` for a conditional module that has no file. `location`
    /// prefixes an error.
    fn expand_module(
        &mut self,
        module: &ModuleDeclaration,
        semicolon: Range<usize>,
        location: String,
    ) -> Result<Option<Splice>> {
        // This may be a debugging module that is not checked in. rustc reports it if it is enabled.
        if module.is_conditional && !module.candidates.iter().any(|file| file.path.exists()) {
            return Ok(None);
        }
        let file = self.select_module_file(module).context(location)?;
        Ok(Some(match self.inline_file(file)? {
            Some(contents) => (semicolon, Expansion::Module(contents)),
            None => (module.range.clone(), Expansion::Text(String::new())),
        }))
    }

    /// Returns the candidate file of `module` that exists. Fails unless there is exactly one and it
    /// forms no cycle.
    fn select_module_file<'a>(&self, module: &'a ModuleDeclaration) -> Result<&'a ModuleFile> {
        let ModuleDeclaration { name, candidates, .. } = module;
        let display_path = |file: &ModuleFile| files::display_path(&file.path);
        let existing: Vec<_> = candidates.iter().filter(|file| file.path.is_file()).collect();
        match existing[..] {
            [] => fail!("module `{name}` has no file {}", display_path(&candidates[0])),
            [file] if self.file_stack.contains(&file.path.canonicalize()?) => {
                fail!("{} includes itself", display_path(file))
            }
            [file] => Ok(file),
            [first, second, ..] => {
                fail!(
                    "module `{name}` is both {} and {}",
                    display_path(first),
                    display_path(second)
                )
            }
        }
    }

    /// Handles an `edit` of `source` that cannot be bundled for `reason`.
    ///
    /// In a library it returns a `compile_error!`. Elsewhere it fails, or defers the error if the
    /// crate may still define its own macro with the built-in macro's name.
    fn reject_edit(
        &mut self,
        edit: &Edit,
        source: &MappedSource,
        reason: &str,
    ) -> Result<Option<Splice>> {
        let location = source.format_location(edit.range.start);
        let message = format!("{location}: {reason}{}", self.options.dependency_chain);
        if self.options.cfg_set.scope.is_library() {
            let mut text = format_unsupported_error(&message);
            // The range of an item includes its terminator, while that of a call does not.
            if source.text[edit.range.clone()].ends_with([';', '}']) {
                text.push(';');
            }
            return Ok(Some((edit.range.clone(), Expansion::Text(text))));
        }
        let Some(macro_name) = edit.builtin_macro.clone() else { fail!("{message}") };
        self.deferred_errors.push(DeferredError { macro_name, message });
        Ok(None)
    }
}

/// Reads the file at `path` and formats it as a string literal or, with `as_bytes`, a byte string
/// literal.
fn read_as_literal(path: &Path, as_bytes: bool) -> Result<String> {
    let bytes = files::read_bytes(path)?;
    if as_bytes {
        return Ok(Literal::byte_string(&bytes).to_string());
    }
    let text =
        String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(Literal::string(&text).to_string())
}

//! Finds the tokens at which live code prints, reads, spawns a thread or exits.
//!
//! Most operations are recognized by a name alone, whatever it resolves to, which over-approximates.
//! The names whose meaning depends on scope are passed to `name_resolution`.

use super::name_resolution::resolve_operations;
use super::operation::{Operation, OperationKind};
use crate::bundler::prune::{PruneLevel, PrunedSource};
use crate::syntax::cfg::CfgSet;
use crate::syntax::items::Item;
use crate::syntax::{Cursor, Tokens};
use anyhow::Result;

/// Functions and crates through which code may read and write without naming `stdin` or `stdout`.
const RAW_ACCESS_NAMES: [&str; 6] =
    ["from_raw_fd", "from_raw_handle", "libc", "text_io", "dmoj", "whiteread"];

/// A search through the live code of a program, excluding the built-in snippets.
pub struct IoSearch<'a> {
    pruned: &'a PrunedSource<'a>,
    pub(super) tokens: &'a Tokens<'a>,
    /// The built-in snippets, and the `shared_io` crate that they come from.
    snippets: Vec<&'a Item>,
    /// The tokens to search, in source order.
    pub(super) live_tokens: Vec<Cursor<'a>>,
    /// Whether `thread` is among `live_tokens`. If not, any `spawn` is the program's own function.
    mentions_thread: bool,
}

impl<'a> IoSearch<'a> {
    /// Returns the result of `analyze` on the code that `main` reaches at `level` under `cfg_set`.
    ///
    /// Reachability analysis is slow, so `analyze` first runs on all live code of `pruned`. It runs
    /// again on the reachable code only if `is_significant` accepts that first result.
    pub fn search_reachable_code<T>(
        pruned: &PrunedSource,
        level: PruneLevel,
        cfg_set: &CfgSet,
        analyze: impl Fn(&IoSearch) -> T,
        is_significant: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let first_result = analyze(&IoSearch::new(pruned, cfg_set));
        if !is_significant(&first_result) || level == PruneLevel::KeepAll {
            return Ok(first_result);
        }
        let reachable = PrunedSource::from_main(pruned.linked, level)?;
        Ok(analyze(&IoSearch::new(&reachable, cfg_set)))
    }

    /// Prepares a search through the live tokens of `pruned`, except those that `cfg_set` disables
    /// and those of the built-in snippets and `shared_io`.
    fn new(pruned: &'a PrunedSource, cfg_set: &CfgSet) -> Self {
        let tokens = &pruned.tokens;
        let is_snippet = |module: &&Item| {
            pruned.get_linked_module(module).is_built_in
                || pruned.get_module_name(module) == "shared_io"
        };
        let snippets: Vec<&Item> = pruned.modules.iter().filter(is_snippet).collect();
        let mut skipped_ranges = cfg_set.find_disabled_ranges(tokens);
        skipped_ranges.extend(snippets.iter().map(|snippet| snippet.range.clone()));
        let live_tokens: Vec<Cursor> = pruned
            .iter_live_indices()
            .filter(|index| skipped_ranges.iter().all(|range| !range.contains(index)))
            .map(|index| tokens.cursor_at(index))
            .collect();
        let mentions_thread = live_tokens.iter().any(|token| token.text() == "thread");
        Self { pruned, tokens, snippets, live_tokens, mentions_thread }
    }

    /// Returns the source location at which the program first spawns a thread.
    pub fn find_thread_spawn(&self) -> Option<String> {
        let spawn = self.live_tokens.iter().find(|&&token| self.is_thread_spawn(token))?;
        Some(self.format_location(spawn.index()))
    }

    /// Returns the source location of the first call of any macro named `print` or `println`.
    pub fn find_print_macro(&self) -> Option<String> {
        let call = self.live_tokens.iter().find(|&&token| is_print_call(token))?;
        Some(self.format_location(call.index()))
    }

    /// Lists the operations with which the live code prints, reads, spawns a thread or exits, in
    /// source order. Returns `None` if the source does not parse.
    pub(super) fn list_operations(&self) -> Result<Option<Vec<Operation>>> {
        let print_calls: Vec<Cursor> = self
            .live_tokens
            .iter()
            .copied()
            .filter(|&token| is_print_call(token) && !self.expands_in_library(token))
            .collect();
        let Some(mut operations) =
            resolve_operations(self.pruned, &self.snippets, &self.live_tokens, &print_calls)?
        else {
            return Ok(None);
        };
        for &token in &self.live_tokens {
            if let Some(kind) = self.classify_by_name(token) {
                operations.push(Operation { kind, token_index: token.index() });
            }
        }
        operations.sort_by_key(|operation| operation.token_index);
        Ok(Some(operations))
    }

    /// Returns the I/O, exit or thread operation that `token` indicates by its text and the
    /// adjacent tokens, without name resolution. A plain import of `stdin` or `stdout`,
    /// `stdout().flush()` and `is_terminal()` are not operations.
    fn classify_by_name(&self, token: Cursor) -> Option<OperationKind> {
        let is_only_receiver_of = |methods: &[&str]| {
            token.next().starts_with(&["(", ")", "."])
                && methods.contains(&token.nth_next(4).text())
        };
        let kind = match token.text() {
            // A library is a separate crate in a Cargo build, where the snippet's macros are not in scope.
            "print" | "println" if is_print_call(token) && self.expands_in_library(token) => {
                OperationKind::OtherOutput
            }
            "print" | "println" if token.parent_segment() == "std" => OperationKind::OtherOutput,
            "input_interactive" | "read_value_interactive"
                if self.is_from_supplied_proconio(token) =>
            {
                OperationKind::OtherInput
            }
            "input" | "read_value" if token.parent_segment() == "proconio" => {
                OperationKind::ReadToEnd
            }
            "input" | "input_interactive" | "read_value" | "is_stdin_empty"
                if self.has_snippet("contest") && matches!(token.next().text(), "!" | "(") =>
            {
                OperationKind::SnippetInput
            }
            "stdout" if token.parent_segment() == "Writer" && self.has_snippet("writer") => {
                OperationKind::SnippetWriter
            }
            "stdout"
                if is_used_or_renamed(token) && !is_only_receiver_of(&["flush", "is_terminal"]) =>
            {
                OperationKind::OtherOutput
            }
            "stdin" if reads_to_end(token) => OperationKind::ReadToEnd,
            "stdin" if is_used_or_renamed(token) && !is_only_receiver_of(&["is_terminal"]) => {
                OperationKind::OtherInput
            }
            "exit"
                if token.next().text() == "(" && !matches!(token.previous().text(), "." | "fn") =>
            {
                OperationKind::AnyExit
            }
            _ if is_raw_access(token) => OperationKind::RawAccess,
            _ if self.is_thread_spawn(token) => OperationKind::ThreadSpawn,
            _ => return None,
        };
        Some(kind)
    }

    /// Whether the macro `call` is expanded in a library. A call in the definition of an exported
    /// macro that no library calls is expanded in the user's code.
    fn expands_in_library(&self, call: Cursor) -> bool {
        let module = self.find_module_containing(call);
        if !module.is_some_and(|module| self.pruned.get_linked_module(module).is_library) {
            return false;
        }
        let keywords = call.enclosing_groups().map(|open| open.nth_previous(3));
        let outermost = keywords.filter(|keyword| keyword.text() == "macro_rules").last();
        let Some(definition) = outermost.and_then(|keyword| keyword.parse_item_from_keyword())
        else {
            return true;
        };
        // The linker has renamed the exported macro `NAME` to `LIBRARY_NAME_macro`.
        let linked_name = self.tokens.cursor_at(definition.name).text();
        let is_library_call = |&token: &Cursor| {
            token.as_macro_call().is_some()
                && !definition.range.contains(&token.index())
                && linked_name.ends_with(&format!("_{}_macro", token.text()))
                && self.find_module_containing(token).is_some()
        };
        !self.tokens.has_attribute(&definition, "macro_export")
            || self.live_tokens.iter().any(is_library_call)
    }

    /// Whether `token` is an item of the proconio that the judge supplies, whose code is not bundled.
    fn is_from_supplied_proconio(&self, token: Cursor) -> bool {
        self.pruned.linked.supplied_crates.contains_key("proconio")
            && token.parent_segment() == "proconio"
    }

    /// Whether `token` is a use or renamed import of `spawn` or `spawn_scoped`, in a program whose
    /// live code contains the name `thread`.
    fn is_thread_spawn(&self, token: Cursor) -> bool {
        matches!(token.text(), "spawn" | "spawn_scoped")
            && self.mentions_thread
            && token.previous().text() != "fn"
            && is_used_or_renamed(token)
    }

    /// Returns a message unless the top-level `main` ends with a call of `run_solve`, which flushes
    /// the output buffer, and has no `return` or `?` before that call.
    pub(super) fn find_missing_flush(&self) -> Option<String> {
        let tokens = self.tokens;
        let is_main = |item: &Item| tokens.cursor_at(item.keyword).starts_with(&["fn", "main"]);
        let Some(main) = tokens.parse_items(0).into_iter().find(is_main) else {
            return Some("there is no top-level `fn main`".to_owned());
        };
        let body = tokens.cursor_at(main.body?);
        let mut last_token = body.matching_delimiter().previous();
        if last_token.text() == ";" {
            last_token = last_token.previous();
        }
        let last_callee = last_token.matching_delimiter().previous();
        let may_return_early = tokens
            .iter_range(body.index()..last_callee.index())
            .any(|token| matches!(token.text(), "return" | "?"));
        if last_callee.text() == "run_solve" && !may_return_early {
            return None;
        }
        Some(format!("{} does not end with `run_solve`", self.format_location(main.keyword)))
    }

    /// Returns the library or snippet module that contains `token`.
    fn find_module_containing(&self, token: Cursor) -> Option<&'a Item> {
        self.pruned.modules.iter().find(|module| module.range.contains(&token.index()))
    }

    /// Whether the program may have the snippet `name`: as a module, inside the contest snippet, or
    /// through a dependency on `shared_io`.
    fn has_snippet(&self, name: &str) -> bool {
        self.pruned.modules.iter().any(|module| {
            [name, "contest", "shared_io"].contains(&self.pruned.get_module_name(module))
        })
    }

    /// Returns the `path:line` of the token at `token_index` in its original file.
    pub(super) fn format_location(&self, token_index: usize) -> String {
        self.pruned.linked.source.format_location(self.tokens.list[token_index].start)
    }
}

/// Whether `token` is the name in a call of `print!` or `println!`.
fn is_print_call(token: Cursor) -> bool {
    matches!(token.text(), "print" | "println") && token.as_macro_call().is_some()
}

/// Whether `token` is anything but a plain import, which has no effect. A renamed import counts,
/// because the uses of its alias are not tracked.
fn is_used_or_renamed(token: Cursor) -> bool {
    token.enclosing_use().is_none() || token.next().text() == "as"
}

/// Whether `token` starts an `extern` block, is one of [`RAW_ACCESS_NAMES`], or is a string that
/// names a standard stream's device file or has a `syscall` instruction.
fn is_raw_access(token: Cursor) -> bool {
    match token.text() {
        "\"/dev/stdout\"" | "\"/dev/stdin\"" => true,
        "extern" => token.next().text() == "{" || token.nth_next(2).text() == "{",
        text => {
            RAW_ACCESS_NAMES.contains(&text) || text.starts_with('"') && text.contains("syscall")
        }
    }
}

/// Whether the token `stdin` is read to its end, as in `stdin().lock().read_to_end(…)` or
/// `read_to_string(io::stdin())`.
fn reads_to_end(stdin: Cursor) -> bool {
    let is_read_function = |name: Cursor| matches!(name.text(), "read_to_string" | "read_to_end");
    let mut method = stdin.nth_next(4);
    if method.text() == "lock" {
        method = method.nth_next(4);
    }
    let is_argument = stdin.enclosing_group().is_some_and(|open| is_read_function(open.previous()));
    stdin.next().text() == "(" && (is_read_function(method) || is_argument)
}

//! Finds other readers of stdin that conflict with `input!` even when its read-ahead is disabled.

use super::operation::{Operation, OperationKind};
use super::search::IoSearch;
use crate::syntax::items::Item;
use crate::syntax::{Cursor, Tokens};
use std::collections::HashSet;

/// Methods that complete a read, so that a temporary lock is released at the end of the statement.
const CONSUMING_METHODS: [&str; 6] =
    ["read_line", "read_until", "read_to_string", "read_to_end", "next", "collect"];

/// Returns an error message, with its source location, if another reader in `operations` conflicts
/// with `input!`: proconio, a stdin lock that is held across an `input!`, or any read when `input!`
/// may buffer a token. The program must use `input!`.
pub fn find_conflict(search: &IoSearch, operations: &[Operation]) -> Option<String> {
    let tokens = search.tokens;
    let select_tokens = |kinds: &[OperationKind]| -> Vec<Cursor> {
        let selected = operations.iter().filter(|operation| kinds.contains(&operation.kind));
        selected.map(|operation| tokens.cursor_at(operation.token_index)).collect()
    };
    let inputs = select_tokens(&[OperationKind::SnippetInput]);
    let other_reads = select_tokens(&[OperationKind::OtherInput, OperationKind::ReadToEnd]);
    let format_error = |token: &Cursor, cause: &str| {
        let location = search.format_location(token.index());
        format!("{location}: {cause}; use only `input!`, with `Line` to read an entire line")
    };

    if let Some(read) = other_reads.iter().find(|read| read.parent_segment() == "proconio") {
        return Some(format_error(
            read,
            "proconio reads ahead, so it cannot share stdin with the snippet's `input!`",
        ));
    }
    let input_indices: HashSet<usize> = inputs.iter().map(|input| input.index()).collect();
    if let Some(read) =
        other_reads.iter().find(|&&read| has_input_while_locked(search, read, &input_indices))
    {
        return Some(format_error(
            read,
            "this keeps stdin locked, so a later `input!` would deadlock",
        ));
    }
    let input = inputs.iter().find(|&&input| buffers_next_token(tokens, input))?;
    let read_location = search.format_location(other_reads.first()?.index());
    Some(format_error(
        input,
        &format!("this buffers the next input token, which {read_location} would then miss"),
    ))
}

/// Whether `input` takes a token from stdin that it may not consume entirely, as `is_stdin_empty()`
/// and an `input!` of a `char` do.
fn buffers_next_token(tokens: &Tokens, input: Cursor) -> bool {
    input.text() == "is_stdin_empty"
        || input.as_macro_call().is_some_and(|call| {
            tokens.iter_range(call.arguments.group_contents()).any(|token| token.text() == "char")
        })
}

/// Whether the token `stdin` takes a lock that is still held at one of the token `input_indices`,
/// or at a call of a function that reaches one.
fn has_input_while_locked(
    search: &IoSearch,
    stdin: Cursor,
    input_indices: &HashSet<usize>,
) -> bool {
    let Some(lock_end) = find_lock_end(search.tokens, stdin) else { return false };
    let input_functions = find_input_functions(search, input_indices);
    let mut locked_tokens = search.tokens.iter_range(stdin.index()..lock_end);
    locked_tokens.any(|token| {
        input_indices.contains(&token.index()) || input_functions.contains(token.text())
    })
}

/// If the token `stdin` takes a lock that outlives a single read, returns the token index at which
/// it is released: the end of the loop that has it in its header, or else of the enclosing block.
fn find_lock_end(tokens: &Tokens, stdin: Cursor) -> Option<usize> {
    let method = if stdin.next().text() == "(" { stdin.nth_next(4) } else { stdin.nth_next(2) };
    if !matches!(method.text(), "lock" | "lines") {
        return None;
    }
    let statement_end = method.skip_statement().index();
    let is_in_loop_header = tokens.cursor_at(statement_end).previous().text() == "}";
    if is_in_loop_header {
        return Some(statement_end);
    }
    if tokens
        .iter_range(method.index()..statement_end)
        .any(|token| CONSUMING_METHODS.contains(&token.text()))
    {
        return None;
    }
    let block = stdin.enclosing_groups().find(|open| open.text() == "{")?;
    Some(block.next_sibling().index())
}

/// Returns the names of the functions that contain one of the token `input_indices`, or that
/// transitively name such a function.
fn find_input_functions<'a>(
    search: &IoSearch<'a>,
    input_indices: &HashSet<usize>,
) -> HashSet<&'a str> {
    let tokens = search.tokens;
    let keywords = search.live_tokens.iter().filter(|token| token.text() == "fn");
    let functions: Vec<Item> =
        keywords.filter_map(|keyword| keyword.parse_item_from_keyword()).collect();
    let mut names = HashSet::new();
    loop {
        let reads_input =
            |token: Cursor| input_indices.contains(&token.index()) || names.contains(token.text());
        let next_names: HashSet<&str> = functions
            .iter()
            .filter(|function| tokens.iter_range(function.range.clone()).any(reads_input))
            .map(|function| tokens.cursor_at(function.name).text())
            .collect();
        if next_names.len() == names.len() {
            return names;
        }
        names = next_names;
    }
}

//! Compares two builds of one source text in two editions, function by function.
//!
//! The inputs are the two modules of unoptimized LLVM IR; the output is the lines whose behaviour
//! differs. For each drop, the set of calls that may follow it is computed in both builds. The drop
//! has moved across the calls that are in only one set, and `effects` decides if that is observable:
//!
//! ```text
//! if let Some(x) = *cell.borrow() { … } else { cell.replace(None); }
//! ```
//!
//! `replace` follows the drop of the borrow in 2024, but not in 2021, where it panics.
//!
//! Comparing optimized IR would not do: it also differs when a borrow merely moves across a
//! `println!`, or a flush across a deallocation.

use super::effects::Effects;
use crate::toolchain::llvm_ir::{Call, Definition, Module};
use fnv::{FnvHashMap, FnvHashSet};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Callee,
    DropOrder,
    /// The other build lacks this function, so nothing is known about it.
    NotCompared,
}

/// The lines of the bundle on which each kind of change is reported.
#[derive(Default)]
pub struct Scope {
    pub drop_lines: BTreeSet<usize>,
    pub call_lines: BTreeSet<usize>,
    pub closure_lines: BTreeSet<usize>,
}

/// Identifies a call in both builds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Event<'a> {
    Call { line: usize, column: usize, path: &'a str },
    Drop { path: &'a str, value: String },
}

struct EventOrder<'a> {
    calls: BTreeMap<Event<'a>, &'a Call>,
    /// For each significant drop, the events that may follow it.
    later_events: BTreeMap<Event<'a>, BTreeSet<Event<'a>>>,
}

/// Returns one line in `scope` for each function of `bundle` whose callees, drop order or closure
/// captures differ observably from the `original` build. A function that `original` lacks is
/// `NotCompared` if it has a call or drop in `scope`. `drop_prefix` starts the paths of drop glue.
pub fn find_changes(
    bundle: &Module,
    original: &Module,
    drop_prefix: &str,
    scope: &Scope,
) -> BTreeSet<(usize, Change)> {
    let effects = Effects::new(bundle, drop_prefix);
    let original_effects = Effects::new(original, drop_prefix);
    let original_functions = index_functions(original);
    let mut changes = BTreeSet::new();
    for (key @ (line, _), instances) in index_functions(bundle) {
        for function in instances {
            let order = EventOrder::new(function, &effects);
            let Some(counterparts) = original_functions.get(&key) else {
                let has_call_in_scope = order.calls.values().any(|call| {
                    scope.call_lines.contains(&call.line)
                        || effects.is_drop(call) && scope.drop_lines.contains(&call.line)
                });
                changes.extend(has_call_in_scope.then_some((line, Change::NotCompared)));
                continue;
            };
            // Items that a macro defines may share a line and a path. One match is enough.
            let differences = counterparts.iter().map(|counterpart| {
                let original_order = EventOrder::new(counterpart, &original_effects);
                find_changed_callee(&order, &original_order, scope)
                    .or_else(|| find_moved_drop(&order, &original_order, &effects, scope))
                    .or_else(|| {
                        find_changed_capture(line, &order, &original_order, &effects, scope)
                    })
            });
            changes.extend(differences.min().flatten());
        }
    }
    changes
}

/// Groups the functions defined in the bundle, by line and path.
fn index_functions(module: &Module) -> BTreeMap<(usize, &str), Vec<&Definition>> {
    let mut functions = BTreeMap::<_, Vec<_>>::new();
    for function in module.definitions.values() {
        if let Some((_, line)) = function.origin {
            functions.entry((line, function.path.as_str())).or_default().push(function);
        }
    }
    functions
}

/// Returns the line in `scope` of a call that only one of the two builds makes.
fn find_changed_callee(
    bundle: &EventOrder,
    original: &EventOrder,
    scope: &Scope,
) -> Option<(usize, Change)> {
    bundle.calls.keys().chain(original.calls.keys()).find_map(|event| {
        let Event::Call { line, .. } = event else { return None };
        let is_in_both = bundle.calls.contains_key(event) && original.calls.contains_key(event);
        (!is_in_both && scope.call_lines.contains(line)).then_some((*line, Change::Callee))
    })
}

/// Returns the line in `scope` at which a drop is observably reordered with another call.
fn find_moved_drop<'a>(
    bundle: &EventOrder<'a>,
    original: &EventOrder<'a>,
    effects: &Effects<'a>,
    scope: &Scope,
) -> Option<(usize, Change)> {
    bundle.later_events.iter().find_map(|(event, later)| {
        let drop = bundle.calls[event];
        let original_later = original.later_events.get(event)?;
        if !scope.drop_lines.contains(&drop.line) {
            return None;
        }
        let crossed = later.symmetric_difference(original_later);
        let mut crossed =
            crossed.filter(|&other| other != event && original.calls.contains_key(other));
        let conflict = crossed.find_map(|other| {
            let call = *bundle.calls.get(other)?;
            effects.is_order_observable(drop, call, later.contains(other)).then_some(call)
        })?;
        let is_in_scope = scope.drop_lines.contains(&conflict.line);
        let line = if is_in_scope { conflict.line.min(drop.line) } else { drop.line };
        Some((line, Change::DropOrder))
    })
}

/// Returns the line in `scope` of a closure whose captures differ observably, in the function that
/// starts at `first_line`.
///
/// A closure that captures only a field leaves the other fields to be dropped separately, so one
/// build has a drop that the other lacks.
fn find_changed_capture<'a>(
    first_line: usize,
    bundle: &EventOrder<'a>,
    original: &EventOrder<'a>,
    effects: &Effects<'a>,
    scope: &Scope,
) -> Option<(usize, Change)> {
    let last_line = bundle.calls.values().map(|call| call.line).max()?;
    let line =
        *scope.closure_lines.range(first_line..).next().filter(|&&line| line <= last_line)?;
    let mut drops = bundle.calls.iter().chain(&original.calls);
    let has_unmatched_drop = drops.any(|(event, call)| {
        bundle.calls.contains_key(event) != original.calls.contains_key(event)
            && effects.is_drop_with_side_effect(call)
    });
    has_unmatched_drop.then_some((line, Change::DropOrder))
}

impl<'a> EventOrder<'a> {
    /// Collects the calls and significant drops of `function`, and the events that follow each drop.
    fn new(function: &'a Definition, effects: &Effects<'a>) -> Self {
        let events: Vec<(Event, &Call)> = function
            .calls
            .iter()
            .filter(|call| !effects.is_drop(call) || effects.is_significant_drop(call))
            .map(|call| (identify_call(function, call, effects), call))
            .collect();
        let forward_edges = remove_back_edges(function);
        let mut later_events = BTreeMap::<_, BTreeSet<_>>::new();
        for (drop_index, (event, drop)) in events.iter().enumerate() {
            if !effects.is_drop(drop) {
                continue;
            }
            let blocks = find_later_blocks(&forward_edges, &drop.block);
            let later = events.iter().enumerate().filter(|&(index, (_, call))| {
                blocks.contains(call.block.as_str())
                    || call.block == drop.block && index > drop_index
            });
            let later = later.map(|(_, (event, _))| event.clone());
            later_events.entry(event.clone()).or_default().extend(later);
        }
        Self { calls: events.into_iter().collect(), later_events }
    }
}

/// Returns the event that identifies `call` of `function` in both builds.
///
/// A temporary's number may differ between the builds, so its rank within its type identifies it.
fn identify_call<'a>(function: &Definition, call: &'a Call, effects: &Effects) -> Event<'a> {
    let Call { path, line, column, first_argument, .. } = call;
    if !effects.is_drop(call) {
        return Event::Call { line: *line, column: *column, path };
    }
    let get_number = |call: &Call| call.first_argument.strip_prefix('_')?.parse::<usize>().ok();
    let value = match get_number(call) {
        Some(number) => {
            let same_type = function.calls.iter().filter(|other| other.path == *path);
            let lower = same_type.filter_map(get_number).filter(|&other| other < number);
            lower.collect::<BTreeSet<usize>>().len().to_string()
        }
        None => first_argument.trim_end_matches(|last: char| last.is_ascii_digit()).to_owned(),
    };
    Event::Drop { path, value }
}

/// Returns the successors of each reachable basic block, without the back edges of loops.
fn remove_back_edges(function: &Definition) -> FnvHashMap<&str, Vec<&str>> {
    let get_successors = |block: &str| function.successors.get(block).into_iter().flatten();
    let entry = function.entry_block.as_str();
    let mut forward_edges = FnvHashMap::from_iter([(entry, Vec::new())]);
    let mut stack = vec![(entry, get_successors(entry))];
    while let Some((block, successors)) = stack.last_mut() {
        let block = *block;
        match successors.next() {
            None => _ = stack.pop(),
            Some(next) if stack.iter().any(|(ancestor, _)| ancestor == next) => {}
            Some(next) => {
                forward_edges.entry(block).or_default().push(next.as_str());
                if !forward_edges.contains_key(next.as_str()) {
                    forward_edges.insert(next, Vec::new());
                    stack.push((next, get_successors(next)));
                }
            }
        }
    }
    forward_edges
}

/// Returns the basic blocks that are reachable from `start` along `forward_edges`.
fn find_later_blocks<'a>(
    forward_edges: &FnvHashMap<&'a str, Vec<&'a str>>,
    start: &str,
) -> FnvHashSet<&'a str> {
    let mut later = FnvHashSet::default();
    let mut pending = forward_edges.get(start).cloned().unwrap_or_default();
    while let Some(block) = pending.pop() {
        if later.insert(block) {
            pending.extend(&forward_edges[block]);
        }
    }
    later
}

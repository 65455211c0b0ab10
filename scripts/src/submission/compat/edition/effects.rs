//! Decides whether the order of a drop and another call is observable.
//!
//! The input is a module of unoptimized LLVM IR with v0 symbols, whose paths contain concrete types.
//! A drop is classified by the types that it drops transitively, and a call by the methods that it
//! may reach. Standard-library items are identified only by their public type and method names,
//! never by their modules. The name of the drop glue is measured by `self_test`.

use super::candidates::COUNT_READERS;
use crate::toolchain::llvm_ir::{Call, Module};
use fnv::{FnvHashMap, FnvHashSet};
use std::cell::RefCell;

/// Types whose destructors write output or close a channel.
const IO_TYPES: &[&str] =
    &["BufWriter", "LineWriter", "Sender", "SyncSender", "Receiver", "ChildStdin"];

/// State that a guard's drop releases, and that certain methods depend on.
struct Resource {
    guards: &'static [&'static str],
    owners: &'static [&'static str],
    /// Methods that panic or deadlock while the guard is alive. Each is listed even if it calls
    /// another, since the standard library may have inlined that call.
    acquirers: &'static [&'static str],
    /// Methods that return another result while the guard is alive.
    observers: &'static [&'static str],
}

const RESOURCES: [Resource; 6] = [
    Resource {
        guards: &["Ref", "RefMut"],
        owners: &["RefCell"],
        acquirers: &["borrow_mut", "replace", "replace_with", "swap", "take"],
        observers: &["try_borrow_mut"],
    },
    Resource {
        guards: &["RefMut"],
        owners: &["RefCell"],
        acquirers: &["borrow", "clone", "eq", "cmp", "partial_cmp", "lt", "le", "gt", "ge"],
        observers: &["try_borrow"],
    },
    Resource {
        guards: &["MutexGuard"],
        owners: &["Mutex"],
        acquirers: &["lock"],
        observers: &["try_lock"],
    },
    Resource {
        guards: &["RwLockReadGuard", "RwLockWriteGuard"],
        owners: &["RwLock"],
        acquirers: &["read", "write"],
        observers: &["try_read", "try_write"],
    },
    Resource {
        guards: &["StdinLock"],
        owners: &["Stdin"],
        acquirers: &[
            "lock",
            "lines",
            "read",
            "read_line",
            "read_exact",
            "read_to_end",
            "read_to_string",
        ],
        observers: &[],
    },
    Resource {
        guards: &["Rc", "Arc", "Weak"],
        owners: &["Rc", "Arc", "Weak"],
        acquirers: &[],
        observers: COUNT_READERS,
    },
];

/// What a function may do, transitively.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// As a drop: it runs a destructor of the bundle, or performs I/O.
    has_side_effect: bool,
    drops_trait_object: bool,
    /// Bit sets of indices into `RESOURCES`.
    releases: u8,
    acquires: u8,
    observes: u8,
}

pub struct Effects<'a> {
    module: &'a Module,
    /// The path of a drop glue function, up to its type argument.
    drop_prefix: &'a str,
    summaries: RefCell<FnvHashMap<&'a str, Summary>>,
    /// Whether the destructor in any vtable has a side effect.
    has_vtable_side_effect: bool,
}

impl<'a> Effects<'a> {
    /// Creates the analysis of `module`, in which the paths of drop glue start with `drop_prefix`.
    /// It determines at once whether any vtable's destructor has a side effect; other functions are
    /// summarized on demand.
    pub fn new(module: &'a Module, drop_prefix: &'a str) -> Self {
        let summaries = RefCell::default();
        let mut effects = Self { module, drop_prefix, summaries, has_vtable_side_effect: false };
        let globals = module.definitions.values().filter(|global| global.path.is_empty());
        let referenced = globals.flat_map(|global| &global.references);
        effects.has_vtable_side_effect = referenced
            .filter_map(|symbol| Some((symbol, &module.definitions.get(symbol)?.path)))
            .filter(|(_, path)| path.starts_with(drop_prefix))
            .any(|(symbol, path)| effects.summarize_function(symbol, path).has_side_effect);
        effects
    }

    /// Whether `call` calls drop glue.
    pub fn is_drop(&self, call: &Call) -> bool {
        call.path.starts_with(self.drop_prefix)
    }

    /// Whether `call` is a drop that has a side effect, or that releases a borrow, lock or
    /// reference count in `RESOURCES`.
    pub fn is_significant_drop(&self, call: &'a Call) -> bool {
        self.is_drop(call)
            && (self.is_drop_with_side_effect(call)
                || self.summarize_function(&call.symbol, &call.path).releases != 0)
    }

    /// Whether `call` is a drop that may run a destructor of the bundle or of one of `IO_TYPES`,
    /// including through a trait object.
    pub fn is_drop_with_side_effect(&self, call: &'a Call) -> bool {
        self.is_drop(call) && {
            let summary = self.summarize_function(&call.symbol, &call.path);
            summary.has_side_effect || summary.drops_trait_object && self.has_vtable_side_effect
        }
    }

    /// Whether moving `drop` across `other` is observable: `drop` has a side effect and `other` is
    /// not a drop without one, or `drop` releases a resource that `other` acquires or observes. If
    /// it `moves_earlier`, acquiring is ignored, because the move can only prevent a panic or
    /// deadlock.
    pub fn is_order_observable(
        &self,
        drop: &'a Call,
        other: &'a Call,
        moves_earlier: bool,
    ) -> bool {
        if self.is_drop_with_side_effect(drop)
            && (!self.is_drop(other) || self.is_drop_with_side_effect(other))
        {
            return true;
        }
        let summary = self.summarize_function(&other.symbol, &other.path);
        let acquires = match (moves_earlier, other.path.is_empty()) {
            (true, _) => 0,
            // The target of an indirect call is unknown.
            (false, true) => select_resources(|resource| !resource.acquirers.is_empty()),
            (false, false) => summary.acquires,
        };
        self.summarize_function(&drop.symbol, &drop.path).releases & (acquires | summary.observes)
            != 0
    }

    /// Returns the cached effects of the function `symbol` at `path` and of all that it references.
    fn summarize_function(&self, symbol: &'a str, path: &'a str) -> Summary {
        *self.summaries.borrow_mut().entry(symbol).or_insert_with(|| {
            let mut summary = Summary::default();
            let mut visited = FnvHashSet::from_iter([symbol]);
            self.add_callee(&mut summary, path, true);
            let mut pending = vec![symbol];
            while let Some(symbol) = pending.pop() {
                let Some(function) = self.module.definitions.get(symbol) else { continue };
                let is_in_bundle = function.origin.is_some();
                summary.has_side_effect |=
                    function.origin.as_ref().is_some_and(|(name, _)| name == "drop");
                for call in &function.calls {
                    self.add_callee(&mut summary, &call.path, is_in_bundle);
                }
                // References include the functions that are passed by pointer or in a vtable.
                let references = function.references.iter().map(String::as_str);
                pending.extend(references.filter(|&symbol| visited.insert(symbol)));
            }
            summary
        })
    }

    /// Adds the direct effects of calling the function at `path` to `summary`.
    ///
    /// An observer counts only if `is_called_by_bundle`, because acquirers are built on observers.
    fn add_callee(&self, summary: &mut Summary, path: &str, is_called_by_bundle: bool) {
        if let Some(dropped_type) = path.strip_prefix(self.drop_prefix) {
            let name = get_type_name(dropped_type);
            summary.has_side_effect |= IO_TYPES.contains(&name);
            summary.releases |= select_resources(|resource| resource.guards.contains(&name));
            // Every `io::Result` contains a `dyn Error`.
            let mut traits = dropped_type.split("dyn ").skip(1);
            summary.drops_trait_object |= traits.any(|bound| get_type_name(bound) != "Error");
        } else if let Some((owner, method)) = split_method_path(path) {
            let owned = select_resources(|resource| resource.owners.contains(&owner));
            summary.acquires |=
                owned & select_resources(|resource| resource.acquirers.contains(&method));
            if is_called_by_bundle {
                summary.observes |=
                    owned & select_resources(|resource| resource.observers.contains(&method));
            }
        }
    }
}

/// Returns a bit mask of the entries of `RESOURCES` that satisfy `predicate`.
fn select_resources(predicate: impl Fn(&Resource) -> bool) -> u8 {
    let selected = RESOURCES.iter().enumerate().filter(|(_, resource)| predicate(resource));
    selected.map(|(index, _)| 1 << index).sum()
}

/// Returns the last segment of the type path that starts `text`, or `""` for a type of the bundle.
fn get_type_name(text: &str) -> &str {
    let path = text.split(['<', '>', ' ', ',']).next().unwrap_or_default();
    if path.starts_with("bundle::") {
        return "";
    }
    path.rsplit("::").next().unwrap_or_default()
}

/// Returns the type name and method of `<a::Type<T> as Trait>::method`, or of the legacy
/// `a::Type::method`, which precompiled functions of an older standard library have.
fn split_method_path(path: &str) -> Option<(&str, &str)> {
    let (owner, method) = path.rsplit_once("::")?;
    Some((get_type_name(owner.trim_start_matches(['<', '&'])), method))
}

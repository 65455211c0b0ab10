//! End-to-end tests, as one program so that everything is built once.

mod buffering;
mod bundle;
mod bundle_watch;
mod check;
mod checkers;
mod clipboard;
mod contest;
mod contest_macros;
mod editions;
mod explain;
mod freshness;
mod guide;
mod input;
mod interactive;
mod javascript;
mod journeys;
mod libraries;
mod listen;
mod migration;
mod mutations;
mod new;
mod overridable_errors;
mod probe;
#[cfg(target_os = "linux")]
mod processes;
mod pruning;
mod registry;
mod round;
#[cfg(target_os = "linux")]
mod rustup;
mod samples;
mod solutions;
mod standalone_file;
mod stress;
mod support;
mod sync;
mod toolchains;
mod upgrades;
mod verdicts;
mod workspace;

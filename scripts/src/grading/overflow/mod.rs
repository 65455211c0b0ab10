//! Detects integer overflows, which wrap silently in a judge's release build.
//!
//! An input is rerun in a build with overflow checks, and the panic message gives the operation and
//! its source location.
//!
//! Some overflows are intentional, such as `i + !0` for `i - 1`. A line that overflows on an accepted
//! sample counts as intentional and is never reported. It would still stop the checked build before
//! any later overflow, so the solution is then rebuilt as a single file in which that operation wraps.
//!
//! | module | job |
//! | --- | --- |
//! | `checker` | decides which panics are reported |
//! | `intentional` | finds the intentional overflows, and builds a program that tolerates them |
//! | `wrapping` | rewrites one operation so that it wraps |
//! | `runner` | runs a checked build, and locates its panic in the user's source |
//! | `linked_solution` | compiles the solution as a single file |
//! | `panic` | parses panic messages and backtraces |
//! | `panic_format` | tests that parser against the installed compiler |

mod checker;
mod intentional;
mod linked_solution;
mod panic;
mod panic_format;
mod runner;
mod wrapping;

pub use checker::{OverflowCheckGap, OverflowChecker};
pub use panic::{extract_panic_signature, Panic};

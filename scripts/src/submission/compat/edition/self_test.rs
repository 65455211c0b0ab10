//! The self-test of the drop-order comparison, which runs once per compiler.
//!
//! It builds one program twice, with each value's scope ending before and after a call, and checks
//! that exactly the observable moves are reported. Its output is the path prefix of this compiler's
//! drop glue. It does not depend on edition 2024, so it also runs on older compilers.

use super::drop_order::{find_changes, Change, Scope};
use super::IR_FLAGS;
use crate::syntax::MappedSource;
use crate::toolchain::llvm_ir::self_test::run_cached;
use crate::toolchain::Rustc;
use crate::util::threads;
use crate::workspace::Workspace;

/// Each scope ends at `@` in one build and at `#` in the other.
const PROGRAM: &str = r#"use std::{cell::RefCell, io, rc::Rc, sync::{Mutex, RwLock}};
struct Marker; impl Drop for Marker { fn drop(&mut self) {} }
fn marker() { { let _value = Marker; @ idle(); # }
fn shared(cell: &RefCell<u8>) { { let _guard = cell.borrow(); @ cell.replace(1); # }
fn exclusive(cell: &RefCell<u8>) { { let _guard = cell.borrow_mut(); @ cell.borrow(); # }
fn mutex(lock: &Mutex<u8>) { { let _guard = lock.lock(); @ lock.lock(); # }
fn rw_lock(lock: &RwLock<u8>) { { let _guard = lock.read(); @ lock.write(); # }
fn stdin() { { let _guard = io::stdin().lock(); @ io::stdin().lines(); # }
fn count(value: &Rc<u8>) { { let _clone = value.clone(); @ Rc::strong_count(value); # }
fn writer() { { let _writer = io::BufWriter::new(io::stdout()); @ idle(); # }
fn harmless(cell: &RefCell<u8>) { { let _all = (cell.borrow(), vec![1]); @ cell.borrow(); # }
fn idle() {}
fn main() {
    marker(); shared(&RefCell::new(0)); exclusive(&RefCell::new(0)); mutex(&Mutex::new(0));
    rw_lock(&RwLock::new(0)); stdin(); count(&Rc::new(0)); writer(); harmless(&RefCell::new(0));
}
"#;

/// Runs the drop-order self-test on `rustc`, or reads its cached result. Returns the path of a drop
/// glue function up to its type argument, or `None` unless `find_changes` reports exactly the
/// observable moves in `PROGRAM`.
pub fn detect_drop_prefix(rustc: &Rustc, workspace: &Workspace) -> Option<String> {
    run_cached("drop-order", rustc, workspace, |options| {
        let compile = |scope_end: char, unused: char| {
            let text = PROGRAM.replace(scope_end, "}").replace(unused, " ");
            rustc.emit_ir_with_debug_info(
                &MappedSource::from_file_text(text, "self-test"),
                options,
                IR_FLAGS,
            )
        };
        let (late, early) = threads::run_concurrently(|| compile('#', '@'), || compile('@', '#'));
        let (late, early) = (late?, early?);
        let mut calls = late.definitions.values().flat_map(|function| &function.calls);
        let prefix = calls
            .find_map(|call| call.path.strip_suffix("bundle::Marker>").filter(|_| call.line == 3));
        let scope =
            Scope { drop_lines: (1..=PROGRAM.lines().count()).collect(), ..Scope::default() };
        let expected = (3..=10).map(|line| (line, Change::DropOrder)).collect();
        let prefix =
            prefix.filter(|prefix| find_changes(&late, &early, prefix, &scope) == expected);
        Ok(prefix.map(str::to_owned))
    })
}

//! Self-tests of the assumptions about a compiler's LLVM IR.
//!
//! Each test compiles small programs and checks a known result. It runs on first use, and its
//! result is cached per compiler. A compiler that cannot build the programs fails the test, but that
//! is not cached, since the cause may be transient.

use crate::syntax::MappedSource;
use crate::toolchain::{Rustc, RustcOptions, WarningPolicy};
use crate::util::{files, threads};
use crate::workspace::Workspace;
use anyhow::Result;
use std::fs;

const PROGRAM: &str = r#"use std::alloc::{GlobalAlloc, Layout, System};
struct Value(u8);
impl Value { fn unused() {} }
impl Value { #[inline(always)] fn generic<A, B>(&self, _: A, _: B) {} }
trait Print { fn print(&self); }
impl Print for Value { fn print(&self) { println!("first") } }
struct Allocator;
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 { System.alloc(layout) }
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) { System.dealloc(block, layout) }
}
#[global_allocator] static ALLOCATOR: Allocator = Allocator;
fn main() { let value = Value(1); value.generic(1, 'a'); (&value as &dyn Print).print() }
"#;

/// Whether `find_difference` ignores unused code, and detects a change that is reachable only
/// through a vtable or through the global allocator. It compiles four variants of `PROGRAM` with
/// `rustc`, and caches the result per compiler.
pub fn can_compare_programs(rustc: &Rustc, workspace: &Workspace) -> bool {
    let result = run_cached("equivalence", rustc, workspace, |options| {
        let compile = |from: &str, to: &str| {
            rustc.emit_ir(
                &MappedSource::from_file_text(PROGRAM.replace(from, to), "self-test"),
                options,
            )
        };
        let ((original, pruned), (other_text, other_allocator)) = threads::run_concurrently(
            || (compile("", ""), compile("impl Value { fn unused() {} }", "")),
            || (compile("first", "other"), compile("System.alloc(", "System.alloc_zeroed(")),
        );
        let original = original?;
        let has_passed = original.find_difference(&pruned?).is_none()
            && original.find_difference(&other_text?).is_some()
            && original.find_difference(&other_allocator?).is_some();
        Ok(has_passed.then(String::new))
    });
    result.is_some()
}

/// Whether `list_compiled_functions` reports the used functions of `PROGRAM` at their lines, and
/// omits the unused one. It compiles `PROGRAM` with `rustc`, and caches the result per compiler.
pub fn can_locate_functions(rustc: &Rustc, workspace: &Workspace) -> bool {
    let result = run_cached("function-lines", rustc, workspace, |options| {
        let module = rustc.emit_ir_with_debug_info(
            &MappedSource::from_file_text(PROGRAM.to_owned(), "self-test"),
            options,
            &[],
        )?;
        let compiled = module.list_compiled_functions();
        let expected = [(4, "generic"), (6, "print"), (9, "alloc"), (13, "main")];
        let has_passed = expected.iter().all(|function| compiled.contains(function))
            && !compiled.contains(&(3, "unused"));
        Ok(has_passed.then(String::new))
    });
    result.is_some()
}

/// Runs the self-test `name` once per compiler, and returns its cached result. `test` returns
/// `None` on failure, and otherwise any value that it measured. An `Err` from `test` also gives
/// `None`, but is not cached.
pub fn run_cached(
    name: &str,
    rustc: &Rustc,
    workspace: &Workspace,
    test: impl FnOnce(&RustcOptions) -> Result<Option<String>>,
) -> Option<String> {
    const RESULT_FILE: &str = "passed";
    let path = rustc.path.as_os_str().as_encoded_bytes();
    let digest = files::compute_digest(&[path, rustc.version.as_bytes()]);
    // One job per compiler, so that alternating between two does not evict either result.
    let job = format!("self-test.{name}.{digest}");
    let directory = workspace.cache.get_or_create(&job, &digest, |directory| {
        let options = RustcOptions {
            edition: "2021",
            flags: Vec::new(),
            warnings: WarningPolicy::Hide,
            externs: Vec::new(),
            workspace,
        };
        if let Some(value) = test(&options)? {
            fs::write(directory.join(RESULT_FILE), value)?;
        }
        Ok(())
    });
    fs::read_to_string(directory.ok()?.join(RESULT_FILE)).ok()
}

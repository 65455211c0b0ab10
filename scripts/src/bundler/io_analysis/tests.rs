//! Tests of the I/O analysis on programs with a minimal contest snippet.

use super::*;
use crate::bundler::link::LinkedSource;

const SNIPPET: &str = "#[macro_use] mod contest { // JUDGE_BUFFERS_OUTPUT JUDGE_READS_AHEAD JUDGE_WRITES_THROUGH
    macro_rules! println { ($($all:tt)*) => {} } macro_rules! print { ($($all:tt)*) => {} } pub fn run_solve() { std::io::stdout(); std::thread::spawn(); } }";
const MAIN: &str = "fn main() { run_solve(solve) }";
const EXIT_BLOCKER: &str = "main.rs:3 calls `process::exit` instead of `contest::exit`";

/// Analyses `text` for `profile`, with `contest` as a built-in snippet and `lib` as a library.
fn analyze_for(text: &str, profile: &JudgeProfile) -> IoBuffering {
    let mut linked = LinkedSource::from_test_text(text, &["contest", "lib", "shared_io"]);
    let snippet = linked.modules.get_mut("contest").unwrap();
    snippet.is_library = false;
    snippet.is_built_in = true;
    let unpruned = PrunedSource::new(&linked, PruneLevel::KeepAll).unwrap();
    IoBuffering::from_pruned(&unpruned, PruneLevel::Reachable, profile, &profile.to_cfg_set())
        .unwrap()
}

/// Analyses `text`, which must parse, for an unknown judge.
fn analyze_program(text: &str) -> IoBuffering {
    let buffering = analyze_for(text, &JudgeProfile::default());
    assert!(!buffering.is_unanalyzed, "{text}");
    buffering
}

/// Returns a program whose `solve`, on line 3, reads, prints and runs `body`. `library` is on line 4.
fn build_program(body: &str, library: &str) -> String {
    format!("{SNIPPET}\nfn solve() {{ input! {{}} println!(); {body} }} {MAIN}\npub mod lib {{ {library} }}")
}

/// Returns the message about disabled buffers for [`build_program`], or `""` if there is none.
fn describe_buffers(body: &str, library: &str) -> String {
    analyze_program(&build_program(body, library)).describe_disabled_buffer().unwrap_or_default()
}

#[test]
fn other_output_disables_println_buffer() {
    for body in [
        "writeln!(stdout());",
        "std::println!();",
        "::std::print!();",
        "use std::println as say; say!();",
        "use std::io::stdout as out; out();",
        "unsafe { File::from_raw_fd(1) };",
        "extern \"C\" { fn puts(); }",
        "std::process::Command::new();",
        "use std::process::{Command as Child, Stdio}; Child::new();",
        "use std::process::*; Command::new();",
        "Writer::stdout();",
        "stdin().read_line();",
    ] {
        assert!(
            describe_buffers(body, "").starts_with("output is unbuffered, since main.rs:3 "),
            "{body}"
        );
    }
}

#[test]
fn println_expanded_in_library_is_other_output() {
    let library = "pub fn put() { println!() }
        #[macro_export] macro_rules! lib_show_macro { () => { println!() } } pub use crate::lib_show_macro as show;
        pub fn report() { crate::lib::show!() }";
    for (body, expected) in [
        ("lib::put()", "output is unbuffered, since main.rs:4 also writes to stdout"),
        ("lib::report()", "output is unbuffered, since main.rs:5 also writes to stdout"),
        ("lib::show!()", ""),
    ] {
        assert_eq!(describe_buffers(body, library), expected);
    }
}

#[test]
fn println_before_snippet_is_other_output() {
    let text =
        format!("mod early {{ pub fn f() {{ println!() }} }} {}", build_program("early::f()", ""));
    assert_eq!(analyze_program(&text).println_blocker.unwrap(), "main.rs:1 also writes to stdout");
}

#[test]
fn println_from_shared_io_is_buffered_only_where_imported() {
    let shared_io =
        "pub mod shared_io { #[macro_export] macro_rules! shared_io_println_macro { () => {} }
        pub mod macros { pub use crate::shared_io_println_macro as println; } }";
    let import = "use crate::shared_io::macros::println;";
    for (inner_import, expected) in [(import, None), ("", Some("main.rs:1 also writes to stdout"))]
    {
        let inner = format!("mod inner {{ {inner_import} pub fn f() {{ println!() }} }}");
        let text =
            format!("{import} {inner} fn solve() {{ println!(); inner::f() }} {MAIN}\n{shared_io}");
        assert_eq!(analyze_program(&text).println_blocker.as_deref(), expected);
    }
}

#[test]
fn harmless_or_unreachable_code_disables_no_buffer() {
    for body in [
        "use std::io::{stdin, stdout}; stdout().flush(); stdin().is_terminal();",
        "eprintln!(); write!(text); // stdout()\n",
        "use std::process::{exit as unused, ExitCode}; door.exit(); exit(0); contest::exit(1)",
        "enum Command {} monster.spawn(); asm!(\"div\");",
        "process::exit(0) } mod process { pub fn exit() {}",
        "#[cfg(debug_assertions)] std::println!(); if cfg!(feature = \"local\") { thread::spawn(stdin()); }",
        "} fn unused() { stdin(); stdout(); std::thread::spawn(f);",
    ] {
        assert_eq!(describe_buffers(body, "pub fn put() { println!(); stdin() }"), "", "{body}");
    }
}

#[test]
fn other_reader_disables_read_ahead() {
    assert_eq!(
        analyze_program(&build_program("stdin();", "")).input_blocker.unwrap(),
        "main.rs:3 also reads stdin"
    );
}

#[test]
fn thread_disables_read_ahead() {
    assert_eq!(
        describe_buffers("thread::spawn(f);", ""),
        "input is unbuffered, since main.rs:3 spawns a thread"
    );
}

#[test]
fn println_buffer_requires_main_to_end_with_run_solve() {
    for (main, is_buffered) in [
        ("fn main() { solve() }", false),
        ("fn main() { run_solve(solve); println!(); }", false),
        ("fn main() { if solve() { return } run_solve(solve); }", false),
        ("fn main() { redirect(); contest::run_solve(|| { solve(); return }); }", true),
    ] {
        let buffering = analyze_program(&build_program("", "").replace(MAIN, main));
        assert_eq!(buffering.println_blocker.is_none(), is_buffered, "{main}");
    }
}

#[test]
fn process_exit_is_resolved_through_imports() {
    for body in [
        "::std::process::exit(0)",
        "use std::process::exit; exit(0)",
        "use std::{io, process::{abort, exit as quit}}; quit(0)",
        "use std::process as p; p::exit(0)",
        "use std::process::{self as p}; p::exit(0)",
        "use std::process::*; exit(0)",
        "use std::process::exit as quit; use quit as stop; stop(0)",
        "use a::b as a; use std::process::exit; a::exit(0); exit(0)",
        "lib::exit(0)",
    ] {
        let buffering = analyze_program(&build_program(body, "pub use std::process::exit;"));
        assert_eq!(buffering.println_blocker.as_deref(), Some(EXIT_BLOCKER), "{body}");
    }
}

#[test]
fn exit_in_macro_is_resolved_at_call_site() {
    let library = "#[macro_export] macro_rules! quit { () => { exit(0) } }";
    let blocker =
        analyze_program(&build_program("use std::process::exit; quit!()", library)).println_blocker;
    assert_eq!(blocker.unwrap(), EXIT_BLOCKER.replace(":3", ":4"));
}

#[test]
fn process_import_inside_macro_disables_println_buffer() {
    let body = "macro_rules! quit { () => {{ use std::process::exit; exit(0) }} } quit!()";
    assert!(analyze_program(&build_program(body, "")).println_blocker.is_some());
}

#[test]
fn process_exit_flushes_only_on_linux_without_threads() {
    let mut linux = JudgeProfile::default();
    linux.name = "cses".to_owned();
    let mut windows = linux.clone();
    windows.windows = true;
    let is_buffered =
        |body, profile| analyze_for(&build_program(body, ""), profile).println_blocker.is_none();
    assert_eq!(is_buffered("std::process::exit(0)", &linux), cfg!(target_os = "linux"));
    assert!(!is_buffered("thread::spawn(f); std::process::exit(0)", &linux));
    assert!(!is_buffered("std::process::exit(0)", &windows));
}

#[test]
fn print_or_exit_disables_writer_buffer() {
    for (statement, is_buffered) in
        [("", true), ("eprintln!()", true), ("print!()", false), ("std::process::exit(0)", false)]
    {
        let text = format!("{SNIPPET} fn main() {{ Writer::stdout(); {statement} }}");
        assert_eq!(analyze_program(&text).writer_blocker.is_none(), is_buffered, "{statement}");
    }
}

#[test]
fn syntax_error_disables_every_buffer() {
    let buffering = analyze_for(&build_program("let", ""), &JudgeProfile::default());
    assert_eq!(buffering.list_env_switches(), IoBuffering::unbuffered().list_env_switches());
}

#[test]
fn missing_switch_is_conflict_only_if_buffer_must_be_disabled() {
    let count_conflicts =
        |body| analyze_program(&build_program(body, "").replace("JUDGE_", "")).conflicts.len();
    assert_eq!(["", "std::println!()"].map(count_conflicts), [0, 1]);
}

#[test]
fn read_to_end_keeps_println_buffer() {
    for body in ["io::read_to_string(io::stdin());", "stdin().lock().read_to_end(&mut all);"] {
        assert_eq!(
            describe_buffers(body, ""),
            "input is unbuffered, since main.rs:3 also reads stdin"
        );
    }
}

#[test]
fn snippet_call_does_not_reach_library_method_of_same_name() {
    let library = "pub struct Tree; impl Tree { pub fn read() { stdin(); } }";
    let text =
        build_program("lib::Tree;", library).replace("std::io::stdout();", "<Form<u8>>::read();");
    assert_eq!(analyze_program(&text).describe_disabled_buffer(), None);
}

#[test]
fn incompatible_readers_are_conflict() {
    let locked = "this keeps stdin locked, so a later `input!` would deadlock";
    let lookahead = "this buffers the next input token, which main.rs:3 would then miss";
    for (body, cause) in [
        ("let mut lines = stdin().lock().lines(); lines.next(); input! {}", locked),
        ("for _ in stdin().lines() { more() } } fn more() { input! {}", locked),
        (
            "proconio::input! {}",
            "proconio reads ahead, so it cannot share stdin with the snippet's `input!`",
        ),
        ("input! { c: char } stdin().read_line();", lookahead),
        ("while !is_stdin_empty() { stdin().read_line(); }", lookahead),
    ] {
        let expected =
            format!("main.rs:3: {cause}; use only `input!`, with `Line` to read an entire line");
        assert_eq!(analyze_program(&build_program(body, "")).conflicts, [expected], "{body}");
    }
}

#[test]
fn stdin_lock_released_before_input_is_no_conflict() {
    for body in [
        "for _ in stdin().lines() {} input! {}",
        "stdin().lock().read_line(); input! { s: Chars }",
        "let lock = stdin().lock();",
    ] {
        assert_eq!(analyze_program(&build_program(body, "")).conflicts, [""; 0], "{body}");
    }
}

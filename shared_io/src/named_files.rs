//! Redirects stdin and stdout to files, for a judge that requires file I/O.

use std::fs::File;

/// Redirects stdin to `input` and stdout to `output`. Call it before any I/O. If the input file
/// does not exist, as in a manual run, neither stream is redirected.
pub fn redirect(input: Option<&str>, output: Option<&str>) {
    if let Some(name) = input {
        let Ok(file) = File::open(name) else { return };
        replace_stream(0, file);
    }
    if let Some(name) = output {
        replace_stream(1, File::create(name).expect("cannot create the output file"));
    }
}

// Edition 2024 requires `unsafe extern`, which rustc 1.70 rejects. `_` matches `expr` only in 2024.
macro_rules! extern_system {
    ($new:expr, $($item:tt)*) => { unsafe extern "system" { $($item)* } };
    (_, $($item:tt)*) => { extern "system" { $($item)* } };
}

/// Makes `file` the standard stream `stream`: 0 for stdin, 1 for stdout.
#[cfg(unix)]
fn replace_stream(stream: i32, file: File) {
    extern_system! { _, fn dup2(from: i32, to: i32) -> i32; }
    // SAFETY: the file is open, and nothing owns a standard stream.
    assert!(unsafe { dup2(std::os::fd::IntoRawFd::into_raw_fd(file), stream) } == stream);
}

#[cfg(windows)]
fn replace_stream(stream: i32, file: File) {
    use std::os::windows::io::{IntoRawHandle, RawHandle};
    const STDIN: i32 = -10;
    extern_system! { _, fn SetStdHandle(stream: i32, handle: RawHandle) -> i32; }
    // SAFETY: the handle is open, and is never closed.
    assert!(unsafe { SetStdHandle(STDIN - stream, file.into_raw_handle()) } != 0);
}

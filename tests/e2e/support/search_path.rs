//! Replaces the programs that `judge` finds through `PATH`.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// Returns the value of `PATH` with `directory` inserted first.
pub fn prepend_to_search_path(directory: &Path) -> OsString {
    let search_path = env::var_os("PATH").unwrap();
    env::join_paths([directory.to_owned()].into_iter().chain(env::split_paths(&search_path)))
        .unwrap()
}

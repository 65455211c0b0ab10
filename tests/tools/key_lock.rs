//! `key_lock`'s tools as one program, for the tests, the lints and editors.

#[path = "../../key_lock/tools"]
mod tools {
    pub mod explain;
    pub mod generate;
    pub mod reference;
}
mod dispatch;

use shared_io::toolkit;
use tools::{explain, generate, reference};

fn main() -> std::process::ExitCode {
    dispatch::run()
}

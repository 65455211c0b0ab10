//! `maze_escape`'s tools as one program, for the tests, the lints and editors.

#[path = "../../maze_escape/tools"]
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

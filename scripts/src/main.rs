//! The `judge` program. All logic is in the library.

fn main() -> std::process::ExitCode {
    scripts::cli::main()
}

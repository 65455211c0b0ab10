//! Support code for a problem's generator and visualizer: `main` functions, recorded random
//! choices and text helpers.
//!
//! `judge` builds every stored generator against its own version of this module. Therefore the
//! documented names must not change, and neither may the sequence of choices for a seed.

mod choices;
mod constrained;
mod graphs;
mod integers;
mod shape;
mod text;

use cargo_snippet::snippet;

pub use self::choices::Choices;
#[allow(unused_imports)]
pub(crate) use self::constrained::find_nearby_value;
pub use self::graphs::Graph;
pub use self::shape::{Shape, SizeShape, ValueShape};
pub use self::text::{confirm, draw_some, joined, window, words, Input};
#[snippet("toolkit")]
use std::{
    error::Error,
    io::{self, Write as _},
    process::ExitCode,
};

/// The result of a tool's function, which may fail with any error.
#[snippet("toolkit")]
pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// The stack size of a tool's thread in bytes, which is enough for naive recursion.
#[snippet("toolkit")]
const TOOL_STACK_SIZE: usize = 1 << 29;

/// Calls `tool` with the command-line arguments on a thread with a large stack, and outputs the
/// text that it returns. If `tool` fails or panics, prints the error and returns a failure status.
#[snippet("toolkit")]
pub fn run(tool: impl FnOnce(&[&str]) -> Outcome<String> + Send + 'static) -> ExitCode {
    let thread_main = || {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        match tool(&arguments).and_then(write_tool_output) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    };
    match std::thread::Builder::new().stack_size(TOOL_STACK_SIZE).spawn(thread_main) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
        Err(error) => {
            eprintln!("error: cannot start a thread: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Writes `text`, with a final newline, to the file that `CARGO_JUDGE_ANSWERS` names, or to stdout
/// if that variable is not set. The file keeps debug `println!` output out of the result.
///
/// Writes nothing if `text` is empty, because the tool may have printed its result itself.
#[snippet("toolkit")]
fn write_tool_output(mut text: String) -> Outcome<()> {
    if text.is_empty() {
        return Ok(());
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    match std::env::var_os("CARGO_JUDGE_ANSWERS") {
        Some(path) => std::fs::write(path, text)?,
        None => write!(io::stdout(), "{text}")?,
    }
    Ok(())
}

/// Runs a visualizer's `main`: calls `explain` with the test input from stdin and the solution's
/// answer from the file that the last argument names, and outputs the result.
#[snippet("toolkit")]
pub fn run_visualizer(explain: fn(&str, &str) -> Outcome<String>) -> ExitCode {
    run(move |arguments| {
        let answer_path = arguments.last().ok_or("usage: ANSWER_FILE < INPUT")?;
        let input = io::read_to_string(io::stdin())?;
        let answer = std::fs::read_to_string(answer_path)?;
        explain(&input, &answer)
    })
}

/// Runs a generator's `main`, which calls `generate` as the first argument specifies:
///
/// - `generate` outputs the input for a seed, a scale and a shape.
/// - `record` outputs [`Choices::format_record`], followed by that input.
/// - `replay` reads choices from stdin, and has the same output format as `record`.
/// - `has-cases` outputs whether an input appears to consist of several test cases.
#[snippet("toolkit")]
pub fn run_generator(generate: fn(&mut Choices) -> String) -> ExitCode {
    const USAGE: &str =
        "usage: generate|record SEED SCALE SIZES VALUES [MAX_SIZE] | replay < CHOICES | has-cases";
    let count_choices = move |mut choices: Choices| {
        generate(&mut choices);
        choices.choice_count()
    };
    let parse_choices =
        move |arguments: &[&str]| Choices::from_arguments(arguments, count_choices).ok_or(USAGE);
    let generate_with_record = move |mut choices: Choices| {
        let input = generate(&mut choices);
        choices.format_record() + &input
    };
    run(move |arguments| match arguments {
        ["generate", parameters @ ..] => Ok(generate(&mut parse_choices(parameters)?)),
        ["record", parameters @ ..] => Ok(generate_with_record(parse_choices(parameters)?)),
        ["replay"] => {
            let text = io::read_to_string(io::stdin())?;
            let record = words(&text).map(str::parse).collect::<Result<_, _>>()?;
            Ok(generate_with_record(Choices::replay(record)))
        }
        ["has-cases"] => {
            let mut choices = parse_choices(&["0", "100", "first-highest", "random"])?;
            generate(&mut choices);
            Ok(choices.has_test_cases().to_string())
        }
        _ => Err(USAGE.into()),
    })
}

//! Converts a `checker`, `interactor` or `validator` setting to a runnable program.
//!
//! The first word of the command decides: a Rust or C++ file is compiled, a Python file gets an
//! interpreter, and anything else is executed directly.

use crate::process::{Program, RunResult, Termination};
use crate::toolchain::tools;
use crate::util::files;
use crate::util::text::format_excerpt;
use crate::workspace::tools::ToolRole;
use crate::workspace::Problem;
use anyhow::{anyhow, ensure, Context, Result};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Runs a Python script. Python exits with status 1 on any exception, which would mean a rejection.
/// This keeps status 1 only for the two exceptions that a solution's output can cause.
const PYTHON_LAUNCHER: &str = "import os, runpy, sys, traceback
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
try: runpy.run_path(sys.argv[0], run_name='__main__')
except Exception as error:
    traceback.print_exc()
    sys.exit(1 if isinstance(error, (EOFError, ValueError)) else 3)";

/// Returns a program that runs `command` in the directory of `problem`, compiling it if necessary.
///
/// Every failure is a setup error, so a tool's compile error is not blamed on the solution.
pub fn build_tool_program(problem: &Problem, role: ToolRole, command: &str) -> Result<Program> {
    resolve_command(problem, role, command)
        .map_err(|error| anyhow!("{}'s {}: {error:#}", problem.name, role.as_str()))
}

/// Returns the exit code of `run`, or `None` if a signal or a resource limit terminated it.
pub fn get_exit_code(run: &RunResult) -> Option<i32> {
    match run.termination {
        Termination::Success => Some(0),
        Termination::Failure(status) => status.code(),
        Termination::Exceeded(_) => None,
    }
}

/// Parses `command` to a program that runs in the directory of `problem`. If its first word is a
/// Rust or C++ file, that is compiled and replaced by the executable. A Python file runs through
/// `PYTHON_LAUNCHER`, unless it is executable and has a shebang line.
fn resolve_command(problem: &Problem, role: ToolRole, command: &str) -> Result<Program> {
    let mut program = Program::parse(command)?;
    program.directory = Some(problem.directory.clone());
    let path = problem.directory.join(&program.arguments[0]);
    match path.extension().and_then(OsStr::to_str) {
        Some("rs") => {
            let mut tool = tools::build_tool_from_file(problem, role, &path)?;
            program.arguments[0] = tool.arguments.remove(0);
        }
        Some("cpp" | "cc" | "cxx") => {
            program.arguments[0] = compile_cpp(problem, role, &path)?.into();
        }
        // An executable script with a shebang line selects its own interpreter.
        Some("py") if !(is_executable(&path) && files::read_bytes(&path)?.starts_with(b"#!")) => {
            ensure!(path.is_file(), "{} is missing", files::display_path(&path));
            let python = if cfg!(windows) { "python" } else { "python3" };
            let launcher = [python.into(), "-Buc".into(), PYTHON_LAUNCHER.into(), path.into()];
            program.arguments.splice(..1, launcher);
        }
        _ if path.is_file() => program.arguments[0] = path.into(),
        _ => {}
    }
    Ok(program)
}

/// Compiles the C++ file `source_path` with `$CXX`, and returns the path of the executable.
/// The result is cached until the source, a header in the problem's directory or `$CXX` changes.
fn compile_cpp(problem: &Problem, role: ToolRole, source_path: &Path) -> Result<PathBuf> {
    const EXECUTABLE_NAME: &str = "helper.exe";
    let compiler = env::var_os("CXX").unwrap_or("c++".into());
    let mut sources = Vec::new();
    for path in files::walk_files(&problem.directory).flatten() {
        if path.extension().is_some_and(|extension| extension == "h" || extension == "hpp") {
            sources.push(files::read_bytes(&path)?);
        }
    }
    sources.push(files::read_bytes(source_path)?);
    let mut digest_parts: Vec<&[u8]> = sources.iter().map(Vec::as_slice).collect();
    digest_parts.push(compiler.as_encoded_bytes());
    let digest = files::compute_digest(&digest_parts);
    let cache_key = format!("{}.{}", role.as_str(), problem.name);
    let directory = problem.workspace.cache.get_or_create(&cache_key, &digest, |directory| {
        let output = Command::new(&compiler)
            .args(["-O2", "-std=c++2a", "-o"])
            .arg(directory.join(EXECUTABLE_NAME))
            .arg(source_path)
            .output()
            .with_context(|| {
                format!("cannot run {compiler:?}; install a C++ compiler, or name one in CXX")
            })?;
        let errors = format_excerpt(&output.stderr);
        ensure!(output.status.success(), "it does not compile\n{}", errors.trim_end());
        Ok(())
    })?;
    Ok(directory.join(EXECUTABLE_NAME))
}

/// Whether the owner of the file at `path` has permission to execute it.
#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|metadata| metadata.mode() & 0o100 != 0)
}

/// Returns false, because only Unix executes scripts directly.
#[cfg(not(unix))]
fn is_executable(_path: &Path) -> bool {
    false
}

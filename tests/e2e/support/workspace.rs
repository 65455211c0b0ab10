//! Temporary workspaces, in which tests write files and run `judge`.

use super::binaries::{get_binary, get_real_rustc, get_repository_root, PROBLEMS};
use super::command::{create_command, run_command, BackgroundProcess, CommandOutput};
use assert_cmd::Command;
use std::path::{Path, PathBuf};
use std::{fs, process};
use tempfile::TempDir;

/// The placeholder that `new` writes into the solution of a stdin problem.
pub const SOLUTION_PLACEHOLDER: &str = "todo!(\"solve it for {} values\", values.len())";
/// A body for `solve` that prints the sum of two integers.
pub const SUM_BODY: &str = "input! { a: i64, b: i64 } println!(\"{}\", a + b);";

/// A temporary directory with its own caches. Its path has spaces and non-ASCII letters.
///
/// Path parameters are relative to it. Programs are built without optimization by default.
pub struct TestWorkspace {
    directory: TempDir,
    rustc: &'static Path,
}

impl TestWorkspace {
    /// Creates an empty directory.
    pub fn new() -> Self {
        let directory = tempfile::Builder::new().prefix("judge 시험 ").tempdir().unwrap();
        Self { directory, rustc: env!("CARGO_BIN_EXE_quick_rustc").as_ref() }
    }

    /// Creates a copy of the repository with the snippets and the three problems, but not the tool's source.
    pub fn from_repository() -> Self {
        let workspace = Self::new();
        for directory in ["shared_io/src"].iter().chain(&PROBLEMS) {
            workspace.copy_directory(&get_repository_root().join(directory), directory);
        }
        let manifest = fs::read_to_string(get_repository_root().join("Cargo.toml")).unwrap();
        workspace.write_file("Cargo.toml", manifest);
        let omitted_members = "    \"shared_io\",\n    \"scripts\",\n    \"tests\",\n";
        workspace.replace_text("Cargo.toml", omitted_members, "");
        workspace
    }

    /// Creates a copy of the repository plus the problem `p`, with the source `main` and the sample `1` → `ok`.
    pub fn with_program(main: &str) -> Self {
        let workspace = Self::from_repository();
        workspace.replace_text("Cargo.toml", "members = [", "members = [\"p\",");
        let manifest = "[package]\nname = 'p'\nedition = '2021'\n[package.metadata.judge]\n";
        workspace.write_file("p/Cargo.toml", manifest);
        workspace.write_file("p/samples/sample-1.in", "1\n");
        workspace.write_file("p/samples/sample-1.out", "ok\n");
        workspace.write_file("p/src/main.rs", main);
        workspace
    }

    /// Runs `init` and creates the contest problem `c/a`, whose `solve` has the body `solve_body`.
    pub fn with_contest_problem(solve_body: &str) -> Self {
        let workspace = Self::new();
        workspace.run_judge(&["init"]).assert_status(0);
        workspace.run_judge(&["contest", "c", "a"]).assert_status(0);
        workspace.set_solve_body("c/a/src/main.rs", solve_body);
        workspace
    }

    /// Makes commands use the real compiler, for a test that needs optimized programs.
    pub fn with_real_rustc(self) -> Self {
        Self { rustc: get_real_rustc(), ..self }
    }

    /// Returns the environment variables that isolate a command in this workspace.
    pub fn get_environment(&self) -> [(&str, PathBuf); 4] {
        [
            ("XDG_CACHE_HOME", self.get_path("target/cache")),
            ("CARGO_TARGET_DIR", self.get_path("target")),
            ("RUSTC", self.rustc.into()),
            ("REAL_RUSTC", get_real_rustc().into()),
        ]
    }

    /// Returns the absolute path for `path`.
    pub fn get_path(&self, path: &str) -> PathBuf {
        self.directory.path().join(path)
    }

    /// Returns the text of the file at `path`.
    #[track_caller]
    pub fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.get_path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Writes `contents` to `path`, creating its parent directories.
    pub fn write_file(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(path).parent().unwrap()).unwrap();
        fs::write(self.get_path(path), contents).unwrap();
    }

    /// Replaces the first occurrence of `old` in the file at `path` by `new`. Panics if there is none.
    #[track_caller]
    pub fn replace_text(&self, path: &str, old: &str, new: &str) {
        let text = self.read_file(path).replace("\r\n", "\n");
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write_file(path, text.replacen(old, new, 1));
    }

    /// Copies the directory at the absolute path `source` to `destination`, recursively.
    pub fn copy_directory(&self, source: &Path, destination: &str) {
        fs::create_dir_all(self.get_path(destination)).unwrap();
        for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
            let target = Path::new(destination).join(entry.file_name());
            let target = target.to_str().unwrap();
            if entry.path().is_dir() {
                self.copy_directory(&entry.path(), target);
            } else {
                fs::copy(entry.path(), self.get_path(target)).unwrap();
            }
        }
    }

    /// Returns the sorted names of the entries in `directory`, or none if it does not exist.
    pub fn list_directory(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.get_path(directory)).into_iter().flatten();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Replaces the body of `fn solve` in the file `contests/{path}`, such as `c/a/src/main.rs`.
    pub fn set_solve_body(&self, path: &str, body: &str) {
        let path = format!("contests/{path}");
        let text = self.read_file(&path);
        let (before, rest) = text.split_once("\nfn solve() {").unwrap();
        let (_, after) = rest.split_once("\n}").unwrap();
        self.write_file(&path, format!("{before}\nfn solve() {{\n{body}\n}}{after}"));
    }

    /// Adds a sample to `problem` with `judge add`.
    pub fn add_sample(&self, problem: &str, input: &str, answer: &str) {
        self.run_judge(&["add", problem, "--input", input, "--answer", answer]).assert_status(0);
    }

    /// Adds `line` to `[package.metadata.judge]` in the manifest in `directory`.
    pub fn add_setting(&self, directory: &str, line: &str) {
        let manifest = format!("{directory}/Cargo.toml");
        self.replace_text(&manifest, "judge]\n", &format!("judge]\n{line}\n"));
    }

    /// Adds `lines` to `[dependencies]` in the manifest in `directory`.
    pub fn add_dependencies(&self, directory: &str, lines: &str) {
        const HEADING: &str = "[dependencies]\n";
        let path = format!("{directory}/Cargo.toml");
        let manifest = self.read_file(&path);
        let (before, after) = manifest.split_once(HEADING).unwrap_or((&manifest, ""));
        self.write_file(&path, format!("{before}\n{HEADING}{lines}\n{after}"));
    }

    /// Like [`Self::bundle_against_crate`], but returns the bundle and asserts that pruning needed no fallback.
    #[track_caller]
    pub fn bundle_without_fallback(&self, options: &[&str]) -> String {
        let output = self.bundle_against_crate(options);
        assert!(!output.stderr.contains("is kept"), "pruning fell back:\n{}", output.stderr);
        output.stdout
    }

    /// Bundles the problem `p` with `options`, asserting that the bundle prints what the crate prints.
    #[track_caller]
    pub fn bundle_against_crate(&self, options: &[&str]) -> CommandOutput {
        let mut run = self.create_judge_command(&["run", "p"]);
        run.write_stdin(self.read_file("p/samples/sample-1.in"));
        let expected = run_command(&mut run).assert_status(0).stdout;
        assert!(!expected.is_empty());
        self.write_file("p/samples/sample-1.out", expected);
        let mut bundle = self.create_judge_command(&["bundle", "p", "--stdout", "--deny-warnings"]);
        run_command(bundle.args(options)).assert_status(0)
    }

    /// Returns a command that runs `program` with `arguments` in this workspace.
    pub fn create_command(&self, program: &Path, arguments: &[&str]) -> Command {
        let mut command = create_command(program);
        command.current_dir(self.get_path("")).envs(self.get_environment()).args(arguments);
        command
    }

    /// Returns a command that runs `judge` with `arguments` in this workspace.
    pub fn create_judge_command(&self, arguments: &[&str]) -> Command {
        self.create_command(get_binary("judge"), arguments)
    }

    /// Runs `judge` with `arguments` to completion.
    pub fn run_judge(&self, arguments: &[&str]) -> CommandOutput {
        run_command(&mut self.create_judge_command(arguments))
    }

    /// Runs Cargo with `arguments` to completion.
    pub fn run_cargo(&self, arguments: &[&str]) -> CommandOutput {
        run_command(&mut self.create_command(env!("CARGO").as_ref(), arguments))
    }

    /// Starts `judge` in the background, with its stdout and stderr going to the file `log`.
    pub fn spawn_judge(&self, arguments: &[&str]) -> BackgroundProcess {
        self.spawn_judge_in("", arguments)
    }

    /// Like [`Self::spawn_judge`], with `directory` as the current directory.
    pub fn spawn_judge_in(&self, directory: &str, arguments: &[&str]) -> BackgroundProcess {
        let log = fs::File::create(self.get_path("log")).unwrap();
        let mut judge = process::Command::new(get_binary("judge"));
        judge.current_dir(self.get_path(directory)).envs(self.get_environment()).args(arguments);
        judge.stdin(process::Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log);
        BackgroundProcess(judge.spawn().unwrap())
    }

    /// Compiles the single file `source` as a judge would, denying warnings, and returns the executable.
    pub fn compile_file(&self, edition: &str, source: &str) -> PathBuf {
        self.compile_with(self.rustc, edition, source)
    }

    /// Like [`Self::compile_file`], with the compiler `rustc`.
    pub fn compile_with(&self, rustc: impl AsRef<Path>, edition: &str, source: &str) -> PathBuf {
        let executable = self.get_path(&format!("{source}.exe"));
        let arguments = ["-O", "-Dwarnings", "--edition", edition, source, "-o"];
        run_command(self.create_command(rustc.as_ref(), &arguments).arg(&executable))
            .assert_status(0);
        executable
    }
}

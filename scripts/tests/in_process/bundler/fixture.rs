//! Temporary workspaces that contain the problem `p` and its libraries.

use scripts::toolchain::llvm_ir::self_test;
use scripts::toolchain::Rustc;
use scripts::util::cache::Cache;
use scripts::workspace::Workspace;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const FIXTURES_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/bundler");
/// The file with the output that a bundle must print. It contains `ok` by default.
pub const SAMPLE_OUTPUT: &str = "p/samples/sample-1.out";

/// The compiler under test: `RUSTC_UNDER_TEST`, or else the default.
static RUSTC: LazyLock<Rustc> = LazyLock::new(|| {
    let path = env::var_os("RUSTC_UNDER_TEST").unwrap_or("rustc".into());
    Rustc::from_path(path.as_ref()).unwrap()
});

/// A target directory that caches the result of the LLVM IR self-test, so that it runs only once.
static INITIAL_TARGET_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
    let workspace = open_workspace(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("self-test"));
    assert!(self_test::can_compare_programs(&RUSTC, &workspace));
    workspace.target_directory
});

/// Returns the path of the compiler under test.
pub fn get_rustc_path() -> &'static Path {
    &RUSTC.path
}

/// Opens the workspace at `root`, with a target directory of its own even if `CARGO_TARGET_DIR` is set.
pub fn open_workspace(root: &Path) -> Workspace {
    let mut workspace = Workspace::open(root.to_owned()).unwrap();
    workspace.target_directory = root.join("target");
    workspace.cache = Cache::from_target_directory(&workspace.target_directory);
    workspace
}

/// A workspace that is deleted on drop. Path parameters are relative to its root.
pub struct Fixture {
    pub root: PathBuf,
    _directory: TempDir,
}

impl Fixture {
    /// Creates the problem `p`, of edition 2021, with the source `main`.
    pub fn new(main: &str) -> Self {
        let directory = TempDir::with_prefix("judge 시험 ").unwrap();
        let root = dunce::canonicalize(directory.path()).unwrap();
        let fixture = Self { root, _directory: directory };
        fixture.copy_directory(&INITIAL_TARGET_DIRECTORY, "target");
        fixture.write_file("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['p']\n");
        fixture.write_file(".cargo/config.toml", &format!("build.rustc = {:?}", get_rustc_path()));
        fixture.write_manifest("p", "2021", "[package.metadata.judge]");
        fixture.write_file("p/src/main.rs", main);
        fixture.write_file("p/samples/sample-1.in", "1\n");
        fixture.write_file(SAMPLE_OUTPUT, "ok\n");
        fixture
    }

    /// Like [`Self::new`], with a dependency `algo` whose source is `library`.
    pub fn with_library(main: &str, library: &str) -> Self {
        let fixture = Self::new(main);
        let tables = "[package.metadata.judge]\n[dependencies]\nalgo.path = '../algo'";
        fixture.write_manifest("p", "2021", tables);
        fixture.write_manifest("algo", "2021", "");
        fixture.write_file("algo/src/lib.rs", library);
        fixture
    }

    /// Copies the fixture directory `name`. A package without a `Cargo.toml.txt` gets a manifest of
    /// edition 2021, in which `p` depends on `algo` if that exists.
    pub fn from_directory(name: &str) -> Self {
        let source = Path::new(FIXTURES_DIRECTORY).join(name);
        let has_library = source.join("algo").exists();
        let fixture = if has_library { Self::with_library("", "") } else { Self::new("") };
        for entry in fs::read_dir(&source).unwrap().map(Result::unwrap) {
            if entry.file_name() != "p" && entry.path().join("src").exists() {
                fixture.write_manifest(entry.file_name().to_str().unwrap(), "2021", "");
            }
        }
        fixture.copy_directory(&source, "");
        fixture
    }

    /// Copies the files under `source` into `destination`, renaming each `Cargo.toml.txt`.
    fn copy_directory(&self, source: &Path, destination: &str) {
        for entry in WalkDir::new(source).into_iter().map(Result::unwrap) {
            let mut path =
                self.root.join(destination).join(entry.path().strip_prefix(source).unwrap());
            if entry.file_name() == "Cargo.toml.txt" {
                path.set_file_name("Cargo.toml");
            }
            if entry.file_type().is_dir() {
                fs::create_dir_all(path).unwrap();
            } else {
                fs::copy(entry.path(), path).unwrap();
            }
        }
    }

    /// Writes `text` to `path`, creating its parent directories.
    pub fn write_file(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes the manifest of the package `name`, which ends with `tables`.
    pub fn write_manifest(&self, name: &str, edition: &str, tables: &str) {
        let manifest = format!("[package]\nname = '{name}'\nedition = '{edition}'\n{tables}\n");
        self.write_file(&format!("{name}/Cargo.toml"), &manifest);
    }

    /// Replaces every occurrence of `old` in the file at `path` by `new`. Panics if there is none.
    #[track_caller]
    pub fn replace_text(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root.join(path)).unwrap();
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write_file(path, &text.replace(old, new));
    }

    /// Changes the edition of `package` from 2021 to `edition`.
    pub fn set_edition(&self, package: &str, edition: &str) {
        self.replace_text(&format!("{package}/Cargo.toml"), "2021", edition);
    }

    /// Builds and runs `p` with Cargo, and returns its stdout.
    pub fn run_crate(&self) -> String {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.root).args(["run", "--package=p", "--target-dir=target"]);
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
        let output = cargo.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(!output.stdout.is_empty());
        String::from_utf8(output.stdout).unwrap()
    }

    /// Writes a shell script that replaces rustc and returns its path. In `body`, `$rustc` is the real compiler.
    #[cfg(unix)]
    pub fn write_rustc_wrapper(&self, body: &str) -> PathBuf {
        let script = format!("#!/bin/sh\nrustc='{}'\n{body}\n", get_rustc_path().display());
        self.write_file("wrapper/script", &script);
        // A child process writes the executable. If this one did, a concurrent fork could inherit
        // the open descriptor, and running the script would fail with ETXTBSY.
        let mut install = Command::new("install");
        install.current_dir(self.root.join("wrapper")).args(["script", "rustc"]);
        assert!(install.status().unwrap().success());
        self.root.join("wrapper/rustc")
    }

    /// Writes a compiler wrapper that emits LLVM IR in an unknown format, and returns its path.
    #[cfg(unix)]
    pub fn write_unsupported_ir_rustc(&self) -> PathBuf {
        self.write_rustc_wrapper(
            r#""$rustc" "$@" || exit
            case "$*" in *llvm-ir*) echo 'unknown format' > bundle.exe ;; esac"#,
        )
    }
}

//! Embeds the snippet sources of `shared_io` in the tool. It writes two files to `OUT_DIR`:
//!
//! - `snippet_sources.rs`: a slice with the relative path and the text of each source file.
//! - `toolkit.rs`: a declaration of the `toolkit` snippet as a module of the tool.

use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use std::{env, fs, io};
use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let source_directory = find_source_directory();
    println!("cargo::rerun-if-changed={}", source_directory.display());
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let sources = read_sources(source_directory)?;
    fs::write(output_directory.join("snippet_sources.rs"), format!("&{sources:?}"))?;
    write_toolkit_module(&sources, &output_directory)
}

/// Returns `shared_io/src` in a checkout, and its copy in a package.
///
/// `snippet_sources` is a symbolic link, which `cargo package` follows. It cannot serve both cases,
/// because Git on Windows checks a link out as a text file.
fn find_source_directory() -> &'static Path {
    let in_checkout = Path::new("../shared_io/src");
    if in_checkout.is_dir() {
        in_checkout
    } else {
        Path::new("snippet_sources")
    }
}

/// Returns the `/`-separated relative path and the text of each Rust file under `directory`.
fn read_sources(directory: &Path) -> io::Result<Vec<(String, String)>> {
    let mut sources = Vec::new();
    for entry in WalkDir::new(directory).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let relative_path = path.strip_prefix(directory).map_err(io::Error::other)?;
            sources.push((
                relative_path.to_string_lossy().replace(MAIN_SEPARATOR, "/"),
                fs::read_to_string(&path)?.replace("\r\n", "\n"),
            ));
        }
    }
    Ok(sources)
}

/// Writes the toolkit's files without their `cargo_snippet` lines, and the module declaration.
fn write_toolkit_module(sources: &[(String, String)], output_directory: &Path) -> io::Result<()> {
    let is_tag =
        |line: &str| line.starts_with("#[snippet") || line.starts_with("use cargo_snippet");
    fs::create_dir_all(output_directory.join("toolkit"))?;
    for (path, text) in sources.iter().filter(|(path, _)| path.starts_with("toolkit")) {
        let code: String = text.split_inclusive('\n').filter(|line| !is_tag(line)).collect();
        fs::write(output_directory.join(path.replace("toolkit.rs", "toolkit/mod.rs")), code)?;
    }
    let root_file = output_directory.join("toolkit/mod.rs");
    let declaration =
        format!("#[allow(dead_code, unused_imports)]\n#[path = {root_file:?}]\npub mod toolkit;\n");
    fs::write(output_directory.join("toolkit.rs"), declaration)
}

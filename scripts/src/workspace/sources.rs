//! Lists the files that a problem or library depends on, for watching and for cache keys.

use super::cargo::crate_graph::{is_library, Crate};
use super::layout::CONTESTS_DIRECTORY;
use super::problem::Problem;
use crate::process::Program;
use crate::syntax::cfg::{CfgScope, CfgSet};
use crate::syntax::edits::ModuleFile;
use crate::syntax::module_inliner::{inline_modules, InlineOptions};
use crate::syntax::MappedSource;
use crate::util::files;
use anyhow::Result;
use cargo_metadata::Package;
use std::fs;
use std::path::{Path, PathBuf};

/// Returns the source of the problem's binary crate with its modules inlined. Libraries are not included.
pub fn inline_problem_source(problem: &Problem) -> Result<MappedSource> {
    let root = ModuleFile::from_root_path(problem.find_binary_target()?.src_path.clone().into());
    inline_modules(&root, &InlineOptions::default())
}

/// Returns the user-editable files and subdirectories of a problem's `directory`, existing or not.
pub fn list_problem_paths(directory: &Path) -> [PathBuf; 6] {
    ["Cargo.toml", "constraints.txt", "src", "samples", "inputs", "tools"]
        .map(|name| directory.join(name))
}

/// Returns the files and directories that can affect the verdicts of `problem`, except those of its libraries.
pub fn list_problem_inputs(problem: &Problem) -> Vec<PathBuf> {
    let mut paths = vec![problem.workspace.root.join("Cargo.toml")];
    paths.extend(list_problem_paths(&problem.directory));
    if let Some(standalone) = &problem.standalone {
        paths.extend_from_slice(&standalone.source_paths);
    }
    let settings = &problem.settings;
    let commands = [&settings.checker, &settings.interactor, &settings.validator];
    for program in commands.into_iter().flatten().flat_map(|command| Program::parse(command)) {
        let arguments = program.arguments.iter().map(|argument| problem.directory.join(argument));
        paths.extend(arguments.filter(|path| path.is_file()));
    }
    // `#[path]` and `include_str!` may refer to files outside the problem's directory.
    if let Ok(source) = inline_problem_source(problem) {
        paths.extend(source.files);
    }
    paths
}

/// Returns the files and directories that the library and build script of `package` are built from.
pub fn list_library_inputs(package: &Package) -> Vec<PathBuf> {
    let manifest_path = package.manifest_path.as_std_path();
    let mut paths = vec![manifest_path.to_owned()];
    // The library may include any file next to its manifest. In a workspace root, those files also belong to problems.
    if !manifest_path.with_file_name(CONTESTS_DIRECTORY).exists() {
        for entry in fs::read_dir(manifest_path.with_file_name("")).into_iter().flatten().flatten()
        {
            let path = entry.path();
            let file_name = files::get_file_name(&path);
            if path.is_file() && file_name != "Cargo.lock" && !file_name.starts_with('.') {
                paths.push(path);
            }
        }
    }
    let options = InlineOptions {
        cfg_set: CfgSet { scope: CfgScope::OwnLibrary, ..CfgSet::default() },
        ..InlineOptions::default()
    };
    for target in
        package.targets.iter().filter(|target| is_library(target) || target.is_custom_build())
    {
        let root = ModuleFile::from_root_path(target.src_path.clone().into());
        if let Ok(source) = inline_modules(&root, &options) {
            paths.extend(source.files);
        }
        // All of `src` is listed, to cover feature-gated modules and source that does not parse.
        let directory = root.path.with_file_name("");
        paths.push(if directory.ends_with("src") { directory } else { root.path });
    }
    paths
}

/// Returns a digest of the source code of `problem` and of its libraries.
pub fn compute_source_digest(problem: &Problem) -> Result<String> {
    let libraries = &problem.load_dependency_graph()?.crates[1..];
    let library_digests: String = libraries.iter().map(Crate::compute_digest).collect();
    let source = inline_problem_source(problem)?;
    Ok(files::compute_digest(&[source.text.as_bytes(), library_digests.as_bytes()]))
}

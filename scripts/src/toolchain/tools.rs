//! Builds one of a problem's Rust tools, such as its generator, reference or checker.
//!
//! Each tool is a generated package under `target/`, with the problem's edition, features and
//! dependencies, so a compile error in the solution does not affect it.

use super::cargo::{BuildMode, CargoBuild};
use crate::bundler::io_analysis::IoBuffering;
use crate::process::Program;
use crate::syntax::cfg::CfgSet;
use crate::syntax::edits::ModuleFile;
use crate::syntax::module_inliner::{inline_modules, InlineOptions};
use crate::util::files;
use crate::workspace::cargo::dependency_graph;
use crate::workspace::cargo::scratch_package::PackageManifest;
use crate::workspace::tools::{self, ToolRole};
use crate::workspace::{JudgeProfile, Problem};
use anyhow::Result;
use cargo_metadata::DependencyKind;
use std::path::Path;
use toml_edit::{value, InlineTable};

/// Builds the tool of `problem` at the default path for `role`. Returns `None` if there is none.
pub fn build_tool(problem: &Problem, role: ToolRole) -> Result<Option<Program>> {
    if !tools::has_tool(problem, role)? {
        return Ok(None);
    }
    build_tool_from_file(problem, role, &problem.directory.join(role.default_path())).map(Some)
}

/// Builds the Rust file `source_path` as the tool of `problem` for `role`. It generates a Cargo
/// package for that file under `target/`, and builds it in release mode.
pub fn build_tool_from_file(
    problem: &Problem,
    role: ToolRole,
    source_path: &Path,
) -> Result<Program> {
    let crate_root = tools::write_tool_root(problem, role, source_path)?;
    let directory = tools::get_build_directory(problem, role);
    let binary_name = format!("{}_{}", problem.name, role.as_str());
    write_tool_package(problem, &binary_name, &crate_root, &directory)?;
    let crate_flags = select_crate_flags(problem, role)?;
    let io_buffering =
        IoBuffering::from_crate(problem, &crate_root, &JudgeProfile::default(), &CfgSet::default());
    let build = CargoBuild {
        problem,
        directory: &directory,
        cargo_root: &directory,
        binary_name: &binary_name,
        mode: BuildMode::Release,
        io_buffering: &io_buffering,
        judge_flags: &[],
        crate_flags: &crate_flags,
    };
    build.build_quietly()
}

/// Writes to `directory` the package `name`, which compiles `crate_root` as a tool of `problem`.
/// The package gets the problem's dependencies and library only if the tool may use them. If its
/// modules cannot be inlined, it also gets a build script that sets `CARGO_MANIFEST_DIR` to the
/// problem's directory.
fn write_tool_package(
    problem: &Problem,
    name: &str,
    crate_root: &Path,
    directory: &Path,
) -> Result<()> {
    let mut package = PackageManifest::new(name, problem.package.edition.as_str(), crate_root)?;
    let root_module = ModuleFile::from_root_path(crate_root.to_owned());
    let inlined = inline_modules(&root_module, &InlineOptions::default());
    let needs_dependencies = match inlined {
        Ok(source) => {
            package.manifest["package"]["build"] = value(false);
            may_use_dependency(problem, &source.text)?
        }
        // Inlining fails if the source reads Cargo's variables. It expects the problem's
        // `CARGO_MANIFEST_DIR`, which only a build script can override.
        Err(_) => {
            let directive =
                format!("cargo:rustc-env=CARGO_MANIFEST_DIR={}", problem.directory.display());
            let script = format!("fn main() {{ println!(\"{{}}\", {directive:?}) }}");
            files::write_if_changed(&directory.join("build.rs"), script.as_bytes())?;
            package.manifest["package"]["build"] = value("build.rs");
            true
        }
    };
    if needs_dependencies {
        let kinds = [DependencyKind::Normal, DependencyKind::Development];
        package.inherit_dependencies(problem, &kinds)?;
        if problem.package.targets.iter().any(dependency_graph::is_library) {
            let problem_path = problem.directory.to_string_lossy();
            let dependency = InlineTable::from_iter([("path", problem_path.as_ref())]);
            package.manifest["dependencies"][problem.package.name.as_str()] = value(dependency);
        }
    }
    package.write(directory)?;
    Ok(())
}

/// Whether `source_text` contains the name of a dependency of `problem`, or `problem` has any
/// dev-dependency. Few tools use a dependency, and one can take far longer to build than the tool.
fn may_use_dependency(problem: &Problem, source_text: &str) -> Result<bool> {
    let declared = &problem.package.dependencies;
    if declared.iter().any(|dependency| dependency.kind == DependencyKind::Development) {
        return Ok(true);
    }
    let graph = problem.load_dependency_graph()?;
    Ok(graph.crates[0].dependencies.iter().any(|dependency| source_text.contains(&dependency.name)))
}

/// Returns the rustc flags for the crate of a tool with `role`: overflow checks for a generator or
/// a reference, and a `--cfg` for each enabled feature of `problem`.
fn select_crate_flags(problem: &Problem, role: ToolRole) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    if matches!(role, ToolRole::Generator | ToolRole::Reference) {
        // A silent overflow would save a wrong input or answer as a sample.
        flags.push("-Coverflow-checks".to_owned());
    }
    if !problem.package.features.is_empty() {
        let features = &problem.load_dependency_graph()?.crates[0].features;
        flags.extend(features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
    }
    Ok(flags)
}

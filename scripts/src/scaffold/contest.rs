//! Creates the problems of a contest in `contests/NAME/`, from the user's template.
//!
//! All names are validated before anything is written, and an invalid template leaves no problem behind.

use super::staging::{self, NewFile};
use super::{contest_template, names};
use crate::util::{cancellation, files, TOOL};
use crate::workspace::cargo::judge_crates::add_missing_dependencies;
use crate::workspace::cargo::{manifest, scratch_package};
use crate::workspace::snippets::HEADER;
use crate::workspace::{
    format_package_name, JudgeProfile, Language, ProblemEntry, Settings, Workspace,
    TEMPLATE_DIRECTORY,
};
use anyhow::{ensure, Result};
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{value, DocumentMut};

/// The command-line options that apply to each new problem.
#[derive(Clone, Default)]
pub struct ContestOptions {
    /// The judge from `--for`, which overrides that of a problem's page.
    profile: Option<JudgeProfile>,
    /// Whether the tuned snippet replaces the small one.
    use_tuned_snippet: bool,
}

impl ContestOptions {
    /// Creates the options, and fails if the judge `profile` does not accept Rust programs.
    pub fn new(profile: Option<JudgeProfile>, use_tuned_snippet: bool) -> Result<Self> {
        ensure!(
            profile.as_ref().is_none_or(|profile| profile.language == Language::Rust),
            "a contest problem reads stdin; for that judge use `{TOOL} new NAME --signature`"
        );
        Ok(Self { profile, use_tuned_snippet })
    }
}

/// A contest with a valid name. Its directory may not exist yet.
#[derive(Clone)]
pub struct Contest {
    pub name: String,
    options: ContestOptions,
}

impl Contest {
    /// Validates `name` as a contest of `workspace`. An existing contest keeps its own capitalization.
    pub fn new(workspace: &Workspace, name: &str, options: &ContestOptions) -> Result<Self> {
        names::validate_directory_name(name)?;
        ensure!(names::normalize_name(name) != TEMPLATE_DIRECTORY, "{name:?} is a reserved name");
        ensure!(
            !workspace.list_entries().iter().any(|entry| entry.name == name && entry.is_problem()),
            "{name:?} is a problem already"
        );
        let name = workspace.find_contest_name(name).unwrap_or(name.to_owned());
        Ok(Self { name, options: options.clone() })
    }

    /// Returns the directory of the problem `problem_name` in this contest.
    pub fn get_problem_directory(&self, workspace: &Workspace, problem_name: &str) -> PathBuf {
        workspace.get_contests_directory().join(&self.name).join(problem_name)
    }

    /// Returns the package name for a new problem, or fails if its directory or package name is unavailable.
    pub(super) fn choose_package_name(
        &self,
        workspace: &Workspace,
        problem_name: &str,
    ) -> Result<String> {
        names::validate_directory_name(problem_name)?;
        let directory = self.get_problem_directory(workspace, problem_name);
        ensure!(
            directory.symlink_metadata().is_err(),
            "{} already exists",
            files::display_path(&directory)
        );
        let package_name = format_package_name(&self.name, problem_name);
        names::validate_new_package_name(workspace, &package_name)?;
        Ok(package_name)
    }

    /// Copies the contest template, after creating its missing files, to a problem for each of
    /// `problem_names`. `page_settings` are those of an imported page. If Cargo cannot load the
    /// first problem, it is removed and the call fails. The caller must hold the workspace lock.
    pub fn create_problems(
        &self,
        workspace: &Workspace,
        problem_names: &[&str],
        page_settings: Option<&Settings>,
    ) -> Result<()> {
        let package_names: Vec<String> = problem_names
            .iter()
            .map(|name| self.choose_package_name(workspace, name))
            .collect::<Result<_>>()?;
        let template = contest_template::prepare_template(workspace)?;
        let use_tuned_snippet = self.options.use_tuned_snippet;
        // An older Cargo has no such lint, and warns about the `lints.cargo` key instead.
        let has_cargo_lints = scratch_package::query_cargo_version()
            .is_ok_and(|version| (version.major, version.minor) >= (1, 100));
        for (index, (name, package_name)) in problem_names.iter().zip(package_names).enumerate() {
            let directory = self.get_problem_directory(workspace, name);
            let mut new_files = contest_template::render_sources(
                workspace,
                &template,
                use_tuned_snippet,
                page_settings,
            )?;
            let manifest =
                manifest::render_edited_manifest(&template.join("Cargo.toml"), |manifest| {
                    let package = manifest::get_or_insert_table(manifest, &["package"])?;
                    package["name"] = value(package_name);
                    contest_template::rebase_dependency_paths(manifest, &template, &directory);
                    if has_cargo_lints {
                        manifest::allow_unused_dependencies(manifest)?;
                    }
                    self.write_settings(workspace, manifest, page_settings)
                })?;
            new_files.push(NewFile::new("Cargo.toml", manifest));

            let _interrupt_guard = cancellation::defer_interrupts();
            fs::create_dir_all(workspace.get_contests_directory().join(&self.name))?;
            staging::create_directory_atomically(workspace, &new_files, &directory)?;
            fs::create_dir_all(directory.join("samples"))?;
            // All problems share the template, so validating the first is enough.
            if index == 0
                && let Err(error) = validate_package(workspace, &directory)
            {
                let _ = fs::remove_dir_all(&directory);
                return Err(error.context(contest_template::format_invalid_template(&template)));
            }
        }
        Ok(())
    }

    /// Writes `page_settings`, the judge's name and an edition that the judge offers to `manifest`.
    pub(super) fn write_settings(
        &self,
        workspace: &Workspace,
        manifest: &mut DocumentMut,
        page_settings: Option<&Settings>,
    ) -> Result<()> {
        let mut profile = self.options.profile.clone();
        if let Some(settings) = page_settings {
            manifest::write_page_settings(manifest, settings)?;
            profile = profile.or(JudgeProfile::from_settings(workspace, settings)?);
        }
        write_judge_profile(manifest, profile.as_ref())
    }
}

/// Marks `manifest` as a problem, and sets its `site` and edition from `profile` if there is one.
fn write_judge_profile(manifest: &mut DocumentMut, profile: Option<&JudgeProfile>) -> Result<()> {
    let judge = manifest::get_or_insert_table(manifest, &["package", "metadata", "judge"])?;
    let Some(profile) = profile else { return Ok(()) };
    judge["site"] = value(&profile.name);
    let current_edition = manifest["package"].get("edition").and_then(|edition| edition.as_str());
    let edition =
        profile.list_editions_preferring(current_edition.unwrap_or_default())[0].to_owned();
    if !edition.is_empty() {
        manifest["package"]["edition"] = value(edition);
    }
    Ok(())
}

/// Fails unless Cargo can load the package in `directory`, and all its path dependencies exist.
fn validate_package(workspace: &Workspace, directory: &Path) -> Result<()> {
    let package = workspace.reopen()?.load_member(directory)?.package;
    for path in package.dependencies.iter().filter_map(|dependency| dependency.path.as_ref()) {
        ensure!(path.join("Cargo.toml").exists(), "there is no crate at {path}");
    }
    Ok(())
}

/// Writes a copy of the template under the target directory, so that its dependencies can be prebuilt.
///
/// `default_profile` applies if `options` names no judge. Returns `None` if the template is
/// incomplete or has no dependencies.
pub fn create_prebuild_problem(
    workspace: &Workspace,
    options: &ContestOptions,
    default_profile: Option<&JudgeProfile>,
) -> Result<Option<ProblemEntry>> {
    let template = contest_template::get_template_directory(workspace);
    if !contest_template::list_missing_files(&template).is_empty() {
        return Ok(None);
    }
    let profile = options.profile.as_ref().or(default_profile);
    let directory = workspace.target_directory.join("judge/files").join(TEMPLATE_DIRECTORY);
    let mut new_files =
        contest_template::render_sources(workspace, &template, options.use_tuned_snippet, None)?;
    let supplied_crates = profile.cloned().unwrap_or_default().load_supplied_crates(workspace)?;
    let user_sources: Vec<&str> = new_files
        .iter()
        .filter(|file| {
            file.path.extension() == Some("rs".as_ref()) && !file.text.starts_with(HEADER)
        })
        .map(|file| file.text.as_str())
        .collect();
    let user_code = user_sources.join("\n");

    let mut has_dependencies = false;
    let manifest = manifest::render_edited_manifest(&template.join("Cargo.toml"), |manifest| {
        contest_template::rebase_dependency_paths(manifest, &template, &directory);
        manifest::get_or_insert_table(manifest, &["workspace"])?;
        let dependencies = manifest::get_or_insert_table(manifest, &["dependencies"])?;
        add_missing_dependencies(dependencies, &supplied_crates, &user_code);
        has_dependencies = dependencies.as_table_like().is_some_and(|table| !table.is_empty());
        write_judge_profile(manifest, profile)
    })?;
    if !has_dependencies {
        return Ok(None);
    }
    new_files.push(NewFile::new("Cargo.toml", manifest));
    let _ = fs::remove_dir_all(directory.join("src"));
    for file in new_files {
        files::write_if_changed(&directory.join(file.path), file.text.as_bytes())?;
    }
    Ok(Some(workspace.create_entry(directory)))
}

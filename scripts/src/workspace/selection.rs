//! Resolves command-line arguments to problems. It reads directories and manifests, and never runs Cargo.
//!
//! An argument is a `.rs` file inside a problem, `CONTEST/PROBLEM`, or a single name. A single name is
//! tried in this order: a problem of the current contest, a top-level problem, a contest, and the
//! package name of a contest problem. Only the last requires listing every contest.

use super::entry::{format_labels, ProblemEntry};
use super::layout::{
    format_package_name, list_subdirectories, CONTESTS_DIRECTORY, TEMPLATE_DIRECTORY,
};
use super::root::Workspace;
use crate::util::{files, TOOL};
use anyhow::{bail, ensure, Result};
use std::path::{Path, PathBuf};
use std::{env, fs};

impl Workspace {
    /// Returns the entry for `directory`, with names derived from its path. No file is accessed.
    pub fn create_entry(&self, directory: PathBuf) -> ProblemEntry {
        let directory_name = files::get_file_name(&directory);
        let Some(parent) = directory.parent().filter(|parent| self.is_contest_directory(parent))
        else {
            return ProblemEntry {
                directory,
                name: directory_name,
                contest: None,
                standalone: None,
            };
        };
        let contest_name = files::get_file_name(parent);
        ProblemEntry {
            directory,
            name: format_package_name(&contest_name, &directory_name),
            contest: Some((contest_name, directory_name)),
            standalone: None,
        }
    }

    /// Yields an entry for each directory in the root, except `contests/`. Each may be a problem or a library.
    pub fn list_top_level_entries(&self) -> impl Iterator<Item = ProblemEntry> {
        list_subdirectories(&self.root)
            .into_iter()
            .filter(|directory| *directory != self.get_contests_directory())
            .map(|directory| self.create_entry(directory))
    }

    /// Returns an entry for every directory that may contain a problem. The first call caches the list.
    pub fn list_entries(&self) -> &[ProblemEntry] {
        self.entries.get_or_init(|| {
            let contest_entries = list_subdirectories(&self.get_contests_directory())
                .into_iter()
                .filter(|contest| !contest.ends_with(TEMPLATE_DIRECTORY))
                .flat_map(|contest| list_subdirectories(&contest))
                .map(|directory| self.create_entry(directory));
            self.list_top_level_entries().chain(contest_entries).collect()
        })
    }

    /// Returns every problem in the workspace, top-level problems first.
    pub fn list_problems(&self) -> Vec<ProblemEntry> {
        collect_problems(self.list_entries().iter().cloned())
    }

    /// Returns the directory name of the contest that matches `name`, preferring an exact match.
    ///
    /// Case is ignored on every platform, as the file systems of Windows and macOS do.
    pub fn find_contest_name(&self, name: &str) -> Option<String> {
        let entries = fs::read_dir(self.get_contests_directory()).ok()?.flatten();
        entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .filter(|candidate| {
                candidate.eq_ignore_ascii_case(name) && candidate != TEMPLATE_DIRECTORY
            })
            .max_by_key(|candidate| candidate == name)
    }

    /// Returns the problems of `contest`, or only the one named `problem` if that is given. Case is ignored.
    pub fn list_contest_problems(&self, contest: &str, problem: Option<&str>) -> Vec<ProblemEntry> {
        let Some(contest) = self.find_contest_name(contest) else { return Vec::new() };
        let mut directories = list_subdirectories(&self.get_contests_directory().join(contest));
        if let Some(problem) = problem {
            directories
                .retain(|directory| problem.eq_ignore_ascii_case(&files::get_file_name(directory)));
        }
        collect_problems(directories.into_iter().map(|directory| self.create_entry(directory)))
    }

    /// Returns the directory of the contest that `names` selects in its entirety, if there is one.
    ///
    /// An empty `names` selects the current contest, unless the current directory is inside a problem.
    pub fn find_selected_contest(&self, names: &[String]) -> Option<PathBuf> {
        let contest = match names {
            [] => {
                if self.find_enclosing_problem(&self.resolve_current_directory().ok()?).is_some() {
                    return None;
                }
                self.find_current_contest()?
            }
            [name] => {
                let last_component = Path::new(name).file_name()?.to_str()?;
                let is_in_contest = |entry: &ProblemEntry| {
                    entry
                        .contest
                        .as_ref()
                        .is_some_and(|(contest, _)| contest.eq_ignore_ascii_case(last_component))
                };
                if !self.find_problems_named(name).iter().all(is_in_contest) {
                    return None;
                }
                last_component.to_owned()
            }
            _ => return None,
        };
        Some(self.get_contests_directory().join(self.find_contest_name(&contest)?))
    }

    /// Returns the problems that `names` select, and fails if a name selects none.
    ///
    /// An empty `names` selects the problem or contest that contains the current directory, else all problems.
    pub fn select_problems(&self, names: &[String]) -> Result<Vec<ProblemEntry>> {
        if names.is_empty() {
            return self.select_default_problems();
        }
        let mut selected = Vec::new();
        for name in names {
            selected.extend(self.require_problems_named(name)?);
        }
        Ok(selected)
    }

    /// Returns the problems that the argument `name` selects, or an empty list. It is the path of a
    /// `.rs` file inside a problem, `CONTEST/PROBLEM`, or a single name of a problem or a contest.
    pub fn find_problems_named(&self, name: &str) -> Vec<ProblemEntry> {
        if name.ends_with(".rs") && Path::new(name).is_file() {
            let path = files::resolve_file_path(Path::new(name)).ok();
            return Vec::from_iter(path.and_then(|path| self.find_enclosing_problem(&path)));
        }
        // Empty components occur because shell completion appends a slash to a directory.
        let components: Vec<&str> = name
            .split(['/', '\\'])
            .filter(|component| !["", ".", ".."].contains(component))
            .collect();
        match components[..] {
            [CONTESTS_DIRECTORY, name] | [name] => self.resolve_single_name(name),
            [CONTESTS_DIRECTORY, contest, problem] | [contest, problem] => {
                self.list_contest_problems(contest, Some(problem))
            }
            _ => Vec::new(),
        }
    }

    /// Returns the first match for `name`, which has no path separator: a problem of the current
    /// contest, a top-level problem, all problems of a contest, or a contest problem with this
    /// package name.
    fn resolve_single_name(&self, name: &str) -> Vec<ProblemEntry> {
        let has_name = |entry: &ProblemEntry| entry.name == name;
        let mut matches = self.list_current_contest_problems(Some(name));
        if matches.is_empty() {
            matches = collect_problems(self.list_top_level_entries().filter(has_name));
        }
        if matches.is_empty() {
            matches = self.list_contest_problems(name, None);
        }
        if matches.is_empty() {
            matches = collect_problems(
                self.list_entries().iter().filter(|entry| has_name(entry)).cloned(),
            );
        }
        matches
    }

    /// Returns the problems that the argument `name` selects. Fails if there are none, or if `name`
    /// is a file with a `main` of its own that is not its problem's solution.
    fn require_problems_named(&self, name: &str) -> Result<Vec<ProblemEntry>> {
        let matches = self.find_problems_named(name);
        let Some(entry) = matches.first() else {
            ensure!(
                !Path::new(name).is_file(),
                "{name} is not part of a problem; only `check`, `run` and `bundle` accept a standalone file"
            );
            let problems = self.list_problems();
            ensure!(
                !problems.is_empty(),
                "there is no problem {name:?}; the workspace has no problems"
            );
            bail!("there is no problem {name:?}; the problems are {}", format_labels(&problems));
        };
        if let Ok(file) = files::resolve_file_path(Path::new(name))
            && entry.is_second_solution(&file)
        {
            let main_path = files::display_path(&entry.directory.join("src/main.rs"));
            let label = entry.format_label();
            bail!("{name} has a `main` of its own, but the program of {label} is {main_path}; copy the problem's directory for a second solution");
        }
        Ok(matches)
    }

    /// Returns the problem that contains the current directory, else the current contest's
    /// problems, else all. Fails if the workspace has no problems.
    fn select_default_problems(&self) -> Result<Vec<ProblemEntry>> {
        if let Some(entry) = self.find_enclosing_problem(&self.resolve_current_directory()?) {
            return Ok(vec![entry]);
        }
        let mut problems = self.list_current_contest_problems(None);
        if problems.is_empty() {
            problems = self.list_problems();
        }
        ensure!(
            !problems.is_empty(),
            "there are no problems; add one with `{TOOL} new`, or a contest with `{TOOL} contest`"
        );
        Ok(problems)
    }

    /// Returns the innermost problem that contains the absolute `path`. The template is not a problem.
    fn find_enclosing_problem(&self, path: &Path) -> Option<ProblemEntry> {
        let template = self.get_contests_directory().join(TEMPLATE_DIRECTORY);
        path.ancestors()
            .filter(|directory| {
                directory.starts_with(&self.root) && !directory.starts_with(&template)
            })
            .map(|directory| self.create_entry(directory.components().collect()))
            .find(ProblemEntry::is_problem)
    }

    /// Returns the current directory with `self.root` as its prefix, as in Cargo's paths, despite any symbolic links.
    fn resolve_current_directory(&self) -> Result<PathBuf> {
        let current_directory = env::current_dir()?.canonicalize()?;
        match current_directory.strip_prefix(self.root.canonicalize()?) {
            Ok(relative_path) => Ok(self.root.join(relative_path)),
            Err(_) => Ok(current_directory),
        }
    }

    /// Returns the name of the contest that contains the current directory.
    fn find_current_contest(&self) -> Option<String> {
        let current_directory = self.resolve_current_directory().ok()?;
        let relative_path = current_directory.strip_prefix(self.get_contests_directory()).ok()?;
        Some(relative_path.iter().next()?.to_str()?.to_owned())
    }

    /// Returns the problems of the contest that contains the current directory, or only the one named `problem`.
    fn list_current_contest_problems(&self, problem: Option<&str>) -> Vec<ProblemEntry> {
        match self.find_current_contest() {
            Some(contest) => self.list_contest_problems(&contest, problem),
            None => Vec::new(),
        }
    }
}

/// Returns those of `entries` that contain a problem.
fn collect_problems(entries: impl Iterator<Item = ProblemEntry>) -> Vec<ProblemEntry> {
    entries.filter(ProblemEntry::is_problem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::test_support::TestWorkspace;

    fn create_fixture() -> TestWorkspace {
        let fixture = TestWorkspace::new("");
        for directory in
            ["sum", "contests/abc/a", "contests/abc/b", "contests/1900/a", "contests/template"]
        {
            fixture.add_problem(directory, "unused");
        }
        fixture.write_file("library/Cargo.toml", "[package]\nname = 'library'\n");
        fixture
    }

    /// Returns the labels of the selected problems, or the error message.
    fn select_labels(fixture: &TestWorkspace, names: &[&str]) -> String {
        let names: Vec<String> = names.iter().map(ToString::to_string).collect();
        match fixture.open_workspace().select_problems(&names) {
            Ok(entries) => format_labels(&entries),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn no_names_select_all_problems_but_no_library_or_template() {
        assert_eq!(select_labels(&create_fixture(), &[]), "sum, 1900/a, abc/a, abc/b");
    }

    #[test]
    fn contest_name_selects_its_problems() {
        let fixture = create_fixture();
        for name in ["abc", "ABC", "contests/abc/"] {
            assert_eq!(select_labels(&fixture, &[name]), "abc/a, abc/b", "{name}");
        }
    }

    #[test]
    fn path_selects_one_contest_problem() {
        let fixture = create_fixture();
        for name in ["abc/b", "ABC/B", "abc\\b", "./contests/abc/b/", "../abc/b"] {
            assert_eq!(select_labels(&fixture, &[name]), "abc/b", "{name}");
        }
    }

    #[test]
    fn package_names_select_problems_in_argument_order() {
        let labels = select_labels(&create_fixture(), &["abc_b", "sum", "contest_1900_a"]);
        assert_eq!(labels, "abc/b, sum, 1900/a");
    }

    #[test]
    fn top_level_problem_shadows_contest() {
        let fixture = create_fixture();
        fixture.add_problem("abc", "abc");
        assert_eq!(select_labels(&fixture, &["abc"]), "abc");
    }

    #[test]
    fn source_file_selects_enclosing_problem() {
        let fixture = create_fixture();
        let path = fixture.root.join("contests/abc/b/src/main.rs");
        assert_eq!(select_labels(&fixture, &[path.to_str().unwrap()]), "abc/b");
    }

    #[test]
    fn problem_with_invalid_manifest_is_selected() {
        let fixture = create_fixture();
        fixture.write_file("contests/abc/b/Cargo.toml", "[package");
        assert_eq!(select_labels(&fixture, &["abc"]), "abc/a, abc/b");
    }

    #[test]
    fn unknown_name_error_lists_problems() {
        assert_eq!(
            select_labels(&create_fixture(), &["library"]),
            "there is no problem \"library\"; the problems are sum, 1900/a, abc/a, abc/b"
        );
    }

    #[test]
    fn only_contest_name_selects_entire_contest() {
        let fixture = create_fixture();
        let find_contest =
            |name: &str| fixture.open_workspace().find_selected_contest(&[name.to_owned()]);
        assert_eq!(find_contest("ABC"), Some(fixture.root.join("contests/abc")));
        assert_eq!(find_contest("abc/a"), None);
    }
}

//! Tracks which problem of a watched contest the user is working on: the one that was saved last.

use crate::scaffold::contest_template::is_unedited_template;
use crate::util::files;
use crate::workspace::{list_subdirectories, snippets, sources, Workspace};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A watched contest, and its current problem.
pub struct ContestTracker<'a> {
    workspace: &'a Workspace,
    contest_directory: PathBuf,
    /// The directory of the problem that was saved last. `None` until the user edits one.
    pub current_problem: Option<PathBuf>,
}

impl<'a> ContestTracker<'a> {
    /// Creates a tracker for the contest in `contest_directory`, with no current problem.
    pub fn new(workspace: &'a Workspace, contest_directory: PathBuf) -> Self {
        Self { workspace, contest_directory, current_problem: None }
    }

    /// Returns the files and directories to watch, for all problems that the contest now has.
    pub fn list_watched_paths(&self) -> Vec<PathBuf> {
        let problem_directories = list_subdirectories(&self.contest_directory);
        problem_directories
            .iter()
            .flat_map(|problem| sources::list_problem_paths(problem))
            .collect()
    }

    /// Makes the problem with the most recently edited file the current one.
    pub fn select_last_saved_problem(&mut self) {
        let paths = self.list_watched_paths();
        let all_files: Vec<PathBuf> =
            paths.iter().flat_map(|path| files::walk_files(path)).flatten().collect();
        self.handle_changes(&all_files);
    }

    /// Switches to the problem with the newest user edit among `changed_files`, if there is one.
    /// Returns whether the changes affect the current problem, so that the command must rerun.
    pub fn handle_changes(&mut self, changed_files: &[PathBuf]) -> bool {
        let newest_edit = changed_files.iter().filter_map(|path| self.find_user_edit(path)).max();
        if let Some((_, problem_directory)) = newest_edit {
            self.current_problem = Some(problem_directory);
            return true;
        }
        let Some(current_problem) = &self.current_problem else { return false };
        // A file outside every problem, such as a library's, may affect the current one.
        changed_files.iter().any(|path| {
            find_problem_directory(&self.contest_directory, path)
                .is_none_or(|directory| directory == *current_problem)
        })
    }

    /// Returns the modification time of `path` and the directory of its problem, if a change to
    /// `path` shows that the user is working on that problem. A file in `src/` counts only if it is
    /// the solution's source, and a problem that still has the template's `main.rs` only if it is
    /// the current one.
    fn find_user_edit(&self, path: &Path) -> Option<(SystemTime, PathBuf)> {
        let directory = find_problem_directory(&self.contest_directory, path)?;
        if path.starts_with(directory.join("src")) && !self.is_solution_source(&directory, path) {
            return None;
        }
        let is_current = self.current_problem.as_ref() == Some(&directory);
        if !is_current && is_unedited_template(self.workspace, &directory) {
            return None;
        }
        Some((path.metadata().ok()?.modified().ok()?, directory))
    }

    /// Whether `path` is a Rust file of the solution in `problem_directory`, and neither a snippet
    /// copy nor a second solution.
    fn is_solution_source(&self, problem_directory: &Path, path: &Path) -> bool {
        path.extension() == Some("rs".as_ref())
            && files::read_source(path).is_ok_and(|text| !text.starts_with(snippets::HEADER))
            && !self.workspace.create_entry(problem_directory.to_owned()).is_second_solution(path)
    }
}

/// Returns the subdirectory of `contest_directory` that contains the file `path`, if there is one.
fn find_problem_directory(contest_directory: &Path, path: &Path) -> Option<PathBuf> {
    let mut components = path.strip_prefix(contest_directory).ok()?.iter();
    let problem_name = components.next()?;
    components.next().map(|_| contest_directory.join(problem_name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_in_subdirectories_belong_to_a_problem() {
        for (path, expected) in
            [("abc/a/src/main.rs", Some("abc/a")), ("abc/notes.txt", None), ("lib/a/x.rs", None)]
        {
            let directory = find_problem_directory(Path::new("abc"), Path::new(path));
            assert_eq!(directory, expected.map(PathBuf::from));
        }
    }
}

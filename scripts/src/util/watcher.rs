//! Detects file changes by polling, because OS notifications miss the targets of symbolic links.
//!
//! Writes by this process are ignored.

use super::files::{self, FileStamp};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// The stamp of each watched file at one time.
type Snapshot = BTreeMap<PathBuf, FileStamp>;

/// A growing set of watched paths, and the last observed state of their files.
#[derive(Default)]
pub struct FileWatcher {
    /// Files and directories. None is ever removed, because source code that temporarily fails to
    /// parse declares none of its modules.
    paths: BTreeSet<PathBuf>,
    snapshot: Snapshot,
}

impl FileWatcher {
    /// Starts watching the files and directories in `paths`. Only later changes are reported.
    pub fn add_paths(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let new_paths: Vec<PathBuf> =
            paths.into_iter().filter(|path| self.paths.insert(path.clone())).collect();
        for (file, stamp) in take_snapshot(&new_paths) {
            self.snapshot.entry(file).or_insert(stamp);
        }
    }

    /// Blocks until another process creates or modifies watched files, or they are removed, and returns
    /// their paths once they stop changing.
    ///
    /// Each poll also starts watching the paths from `discover_paths`, whose files count as modified when
    /// first seen. Returns an empty list as soon as `should_stop` returns true.
    pub fn wait_for_changes(
        &mut self,
        discover_paths: &dyn Fn() -> Vec<PathBuf>,
        should_stop: &dyn Fn() -> bool,
    ) -> Vec<PathBuf> {
        loop {
            let initial_snapshot = self.snapshot.clone();
            while !self.poll_once(discover_paths) {
                if should_stop() {
                    return Vec::new();
                }
            }
            // Debounce, because an editor may save a file in several steps.
            while self.poll_once(discover_paths) {}
            let changed_paths = list_changed_paths(&initial_snapshot, &self.snapshot);
            if !changed_paths.is_empty() {
                return changed_paths;
            }
        }
    }

    /// Whether a watched file has changed since the last poll. The change is not consumed. Writes by this
    /// process are ignored.
    pub fn has_changes(&self) -> bool {
        !list_changed_paths(&self.snapshot, &take_snapshot(&self.paths)).is_empty()
    }

    /// Sleeps for one poll interval, adds the paths from `discover_paths`, updates the snapshot, and
    /// returns whether it changed. After a slow scan without changes it sleeps longer, to limit CPU usage.
    fn poll_once(&mut self, discover_paths: &dyn Fn() -> Vec<PathBuf>) -> bool {
        thread::sleep(POLL_INTERVAL);
        let start_time = Instant::now();
        self.paths.extend(discover_paths());
        let snapshot = take_snapshot(&self.paths);
        if snapshot == self.snapshot {
            // Limit polling to 10% of one core, regardless of the number of files.
            thread::sleep((start_time.elapsed() * 9).saturating_sub(POLL_INTERVAL));
            return false;
        }
        self.snapshot = snapshot;
        true
    }
}

/// Reads the stamp of every file at or under `paths`.
fn take_snapshot<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for file in paths.into_iter().flat_map(|path| files::walk_files(path)).flatten() {
        if let Ok(metadata) = fs::metadata(&file) {
            snapshot.insert(file, FileStamp::from_metadata(&metadata));
        }
    }
    snapshot
}

/// Returns the files that another process wrote between two snapshots, then the files that were removed.
fn list_changed_paths(before: &Snapshot, after: &Snapshot) -> Vec<PathBuf> {
    let modified = after
        .iter()
        .filter(|(path, stamp)| before.get(*path) != Some(stamp) && !files::is_own_write(stamp));
    let removed = before.iter().filter(|(path, _)| !after.contains_key(*path));
    modified.chain(removed).map(|(path, _)| path.clone()).collect()
}

//! The on-disk cache for results that are reused between runs.
//!
//! Each job stores one result, keyed on a digest of all its inputs. A request with the same digest
//! reuses the result, and a request with another digest replaces it. Cargo's artifacts are not stored
//! here: they follow Cargo's freshness rules, which `toolchain/fingerprint.rs` checks.
//!
//! Every key also includes the build of the tool, so an upgrade invalidates all derived results. A
//! job that runs a compiler adds [`Cache::get_compiler_id`] or [`query_compiler_id`] to its digest.
//! The exception is [`Cache::state`]: records of past actions, which cannot be recomputed.
//!
//! ```text
//! target/judge/cache/JOB/lock      locked while the job runs
//! target/judge/cache/JOB/KEY/      the result, created atomically
//! target/judge/cache/JOB/work/     a compiler's incremental state, which the compiler invalidates
//! ```

use super::files;
use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::{env, process::Command};
use tempfile::TempDir;

const LOCK_FILE: &str = "lock";
const WORK_DIRECTORY: &str = "work";

/// Identifies the running executable. If its metadata is unreadable, no result is shared with another process.
static BUILD_ID: LazyLock<String> = LazyLock::new(|| {
    let build_id = env::current_exe().ok().and_then(|path| files::get_version_id(&path).ok());
    build_id.unwrap_or_else(|| format!("{:016x}", fastrand::u64(..)))
});

/// A directory of job results, each keyed on a digest.
pub struct Cache {
    directory: PathBuf,
    /// Part of every key. `None` for state records.
    build_id: Option<String>,
    compiler_id: OnceLock<String>,
}

/// Exclusive lock on a job's work directory, across threads and processes. Dropping it unlocks.
pub struct CacheLock {
    /// The work directory, whose contents persist after the lock is released.
    pub directory: PathBuf,
    _lock: File,
}

impl Cache {
    /// Returns the cache inside Cargo's `target` directory, without creating it.
    ///
    /// Unlike the system's temporary directory, that location always permits executing programs.
    pub fn from_target_directory(target: &Path) -> Self {
        Self {
            directory: target.join("judge").join("cache"),
            build_id: Some(BUILD_ID.clone()),
            compiler_id: OnceLock::new(),
        }
    }

    /// Returns a view of this cache whose records stay valid across builds of the tool, such as which
    /// bundle is on the clipboard.
    pub fn state(&self) -> Self {
        Self { directory: self.directory.clone(), build_id: None, compiler_id: OnceLock::new() }
    }

    /// Returns a digest of the version of the compiler that `RUSTC` names, by default `rustc`. Only the
    /// first successful call runs the compiler.
    pub fn get_compiler_id(&self) -> Result<&str> {
        if let Some(compiler_id) = self.compiler_id.get() {
            return Ok(compiler_id);
        }
        let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
        let compiler_id = query_compiler_id(Path::new(&rustc))?;
        Ok(self.compiler_id.get_or_init(|| compiler_id))
    }

    /// Returns the directory that stores the result of `job` for `digest`.
    fn get_entry_path(&self, job: &str, digest: &str) -> PathBuf {
        let key = match &self.build_id {
            Some(build_id) => files::compute_digest(&[build_id.as_bytes(), digest.as_bytes()]),
            None => digest.to_owned(),
        };
        self.directory.join(job).join(key)
    }

    /// Returns the directory with the result of `job` for `digest`.
    ///
    /// On a cache miss, it waits for the job's lock, deletes the previous result, and has `populate` fill
    /// an empty directory. Nothing is stored if `populate` fails.
    pub fn get_or_create(
        &self,
        job: &str,
        digest: &str,
        populate: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let entry_path = self.get_entry_path(job, digest);
        if entry_path.exists() {
            return Ok(entry_path);
        }
        let _lock = self.lock_entry(job)?;
        if !entry_path.exists() {
            self.invalidate_entry(job);
            let staging_directory = TempDir::new_in(self.directory.join(job))?;
            populate(staging_directory.path())?;
            fs::rename(staging_directory.path(), &entry_path)?;
        }
        Ok(entry_path)
    }

    /// Records that `job`, which has no output files, has completed for `digest`. This replaces the record
    /// for any other digest.
    pub fn record_digest(&self, job: &str, digest: &str) -> Result<()> {
        self.get_or_create(job, digest, |_| Ok(())).map(drop)
    }

    /// Whether `job` has a stored result for `digest`.
    pub fn has_digest(&self, job: &str, digest: &str) -> bool {
        self.get_entry_path(job, digest).exists()
    }

    /// Deletes the stored result of `job`, but keeps its lock file and work directory.
    pub fn invalidate_entry(&self, job: &str) {
        for entry in fs::read_dir(self.directory.join(job)).into_iter().flatten().flatten() {
            if entry.file_name() != LOCK_FILE && entry.file_name() != WORK_DIRECTORY {
                // Errors are ignored because Windows cannot delete a running executable.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    /// Creates the work directory of `job`, and blocks until it holds the exclusive lock on it.
    pub fn lock_entry(&self, job: &str) -> Result<CacheLock> {
        let directory = self.directory.join(job).join(WORK_DIRECTORY);
        fs::create_dir_all(&directory)
            .with_context(|| format!("cannot create {}", directory.display()))?;
        let lock = File::create(directory.with_file_name(LOCK_FILE))?;
        lock.lock().with_context(|| format!("cannot lock {}", directory.display()))?;
        Ok(CacheLock { directory, _lock: lock })
    }

    /// Creates a temporary directory inside the cache, which is deleted when it is dropped.
    pub fn create_scratch_directory(&self) -> Result<TempDir> {
        fs::create_dir_all(&self.directory)
            .with_context(|| format!("cannot create {}", self.directory.display()))?;
        Ok(TempDir::new_in(&self.directory)?)
    }
}

/// Returns a digest of the release, commit, host and LLVM version of `rustc`.
pub fn query_compiler_id(rustc: &Path) -> Result<String> {
    let output = Command::new(rustc).arg("-vV").output();
    let output = output.with_context(|| format!("cannot run {}", rustc.display()))?;
    ensure!(
        output.status.success(),
        "`{} -vV` failed: {}",
        rustc.display(),
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(files::compute_digest(&[&output.stdout]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn upgrade_invalidates_results_and_keeps_state() {
        let target = TempDir::new().unwrap();
        let old = Cache::from_target_directory(target.path());
        old.record_digest("result", "1").unwrap();
        old.state().record_digest("state", "1").unwrap();
        assert!(Cache::from_target_directory(target.path()).has_digest("result", "1"));

        let upgraded =
            Cache { build_id: Some("new".into()), ..Cache::from_target_directory(target.path()) };
        assert!(!upgraded.has_digest("result", "1"));
        assert!(upgraded.state().has_digest("state", "1"));
        // Earlier releases stored state records at this path.
        assert!(target.path().join("judge/cache/state/1").is_dir());
    }

    fn get_or_store_text(cache: &Cache, digest: &str, text: &str) -> String {
        let populate = |directory: &Path| Ok(fs::write(directory.join("text"), text)?);
        let directory = cache.get_or_create("job", digest, populate).unwrap();
        fs::read_to_string(directory.join("text")).unwrap()
    }

    #[test]
    fn same_digest_reuses_result() {
        let target = TempDir::new().unwrap();
        let cache = Cache::from_target_directory(target.path());
        assert_eq!(get_or_store_text(&cache, "1", "first"), "first");
        assert_eq!(get_or_store_text(&cache, "1", "second"), "first");
    }

    #[test]
    fn new_digest_replaces_result() {
        let target = TempDir::new().unwrap();
        let cache = Cache::from_target_directory(target.path());
        get_or_store_text(&cache, "1", "first");
        assert_eq!(get_or_store_text(&cache, "2", "second"), "second");
        assert!(!cache.has_digest("job", "1"));
    }

    #[test]
    fn failed_job_stores_no_result() {
        let target = TempDir::new().unwrap();
        let cache = Cache::from_target_directory(target.path());
        assert!(cache.get_or_create("job", "1", |_| anyhow::bail!("failed")).is_err());
        assert!(!cache.has_digest("job", "1"));
    }
}

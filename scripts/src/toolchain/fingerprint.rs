//! Verifies that an artifact which Cargo considers fresh was built from its current sources.
//!
//! Cargo compares modification times, so it misses an older file that `mv` has put in a source's
//! path. This module records a digest of the sources of each local artifact when it is built, and
//! compares that digest when Cargo reuses the artifact.
//!
//! Cargo documents the dep-info file beside an executable, but not the one beside a dependency. If
//! that file is missing or unparsable, the artifact counts as stale and is rebuilt every time.

use crate::util::cache::Cache;
use crate::util::files;
use anyhow::Result;
use cargo_metadata::Artifact;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Returns whether `artifact` matches its current sources.
///
/// If the build that began at `start_time` compiled it, this records its fingerprint in `cache` and
/// returns true. If Cargo reused it, this compares its fingerprint with the recorded one. A build
/// script, or a package from a registry or git, always matches.
pub fn verify_artifact(
    cache: &Cache,
    cargo_root: &Path,
    artifact: &Artifact,
    start_time: SystemTime,
) -> Result<bool> {
    let Some(output_path) = find_local_output(artifact) else { return Ok(true) };
    let dep_info = read_dep_info(&output_path, artifact.executable.is_some()).unwrap_or_default();
    let sources = parse_prerequisites(&dep_info, cargo_root);
    let fingerprint = compute_fingerprint(&output_path, &sources, start_time)?;
    // An upgrade of `judge` does not change which sources an artifact was built from.
    let state = cache.state();
    let path_digest = files::compute_digest(&[output_path.as_os_str().as_encoded_bytes()]);
    let cache_key = format!("sources.{path_digest}");
    if artifact.fresh {
        return Ok(fingerprint.is_some_and(|digest| state.has_digest(&cache_key, &digest)));
    }
    match fingerprint {
        Some(digest) => state.record_digest(&cache_key, &digest)?,
        None => state.invalidate_entry(&cache_key),
    }
    Ok(true)
}

/// Returns a digest of the file `output_path` and its `sources`. Returns `None` if there are no
/// sources, or if one is unreadable or has changed since `start_time`.
fn compute_fingerprint(
    output_path: &Path,
    sources: &[PathBuf],
    start_time: SystemTime,
) -> Result<Option<String>> {
    // The output is included because the user may have run Cargo directly.
    let mut digests = files::get_version_id(output_path)?;
    if sources.is_empty() {
        return Ok(None);
    }
    for source in sources {
        match fs::read(source) {
            Ok(contents) => {
                let path_bytes = source.as_os_str().as_encoded_bytes();
                digests += &files::compute_digest(&[path_bytes, &contents]);
            }
            // A build script may name a directory.
            Err(_) if source.is_dir() => {}
            Err(_) => return Ok(None),
        }
        let is_newer = |metadata: fs::Metadata| files::get_change_time(&metadata) > start_time;
        if cfg!(unix) && fs::metadata(source).is_ok_and(is_newer) {
            return Ok(None);
        }
    }
    Ok(Some(files::compute_digest(&[digests.as_bytes()])))
}

/// Returns the main output file of `artifact`. Returns `None` for a build script, and for a package
/// from a registry or from git.
fn find_local_output(artifact: &Artifact) -> Option<PathBuf> {
    if !artifact.package_id.repr.contains("path+file:") || artifact.target.is_custom_build() {
        return None;
    }
    Some(artifact.executable.as_ref().or(artifact.filenames.first())?.into())
}

/// Reads the dep-info file beside `output_path`. That of a library may lack the `lib` prefix.
fn read_dep_info(output_path: &Path, is_executable: bool) -> Option<String> {
    let read_for_stem =
        |stem: &str| fs::read_to_string(output_path.with_file_name(format!("{stem}.d"))).ok();
    let stem = output_path.file_stem()?.to_str()?;
    match read_for_stem(stem) {
        None if !is_executable => read_for_stem(stem.strip_prefix("lib")?),
        dep_info => dep_info,
    }
}

/// Returns the prerequisites of the first rule of `makefile`, resolved against `base_directory`.
fn parse_prerequisites(makefile: &str, base_directory: &Path) -> Vec<PathBuf> {
    let first_rule = makefile.lines().next().unwrap_or_default();
    let (_, prerequisites) = first_rule.split_once(": ").unwrap_or_default();
    // NUL, which no path contains, temporarily replaces each escaped space.
    prerequisites
        .replace("\\ ", "\0")
        .split(' ')
        .filter(|path| !path.is_empty())
        .map(|path| base_directory.join(path.replace('\0', " ")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn artifact_without_dep_info_is_stale() {
        let directory = tempfile::TempDir::new().unwrap();
        let root = directory.path();
        fs::write(root.join("lib.rs"), "").unwrap();
        fs::write(root.join("libalgo-1.rlib"), "").unwrap();
        let check_artifact = |is_fresh: bool| {
            let artifact = json!({
                "package_id": "path+file:///algo#0.1.0",
                "target": {"name": "algo", "kind": ["lib"], "src_path": root.join("lib.rs")},
                "profile": {"opt_level": "3", "debug_assertions": false, "overflow_checks": false, "test": false},
                "features": [],
                "filenames": [root.join("libalgo-1.rlib")],
                "fresh": is_fresh,
            });
            let artifact = serde_json::from_value(artifact).unwrap();
            verify_artifact(&Cache::from_target_directory(root), root, &artifact, SystemTime::now())
                .unwrap()
        };
        assert_eq!([false, true].map(check_artifact), [true, false]);
        fs::write(root.join("algo-1.d"), "libalgo-1.rlib: lib.rs\n").unwrap();
        assert_eq!([false, true].map(check_artifact), [true, true]);
    }
}

//! Validates and derives names that are safe as a crate, a directory and an executable on every system.
//!
//! Derived names are stored in users' workspaces, so the same input must give the same name in
//! every release.

use crate::util::files;
use crate::workspace::Workspace;
use anyhow::{bail, ensure, Result};
use std::fs;
use std::path::Path;

const MAX_CRATE_NAME_LENGTH: usize = 64;
const MAX_DIRECTORY_NAME_LENGTH: usize = 28;
const MAX_RANGE_LENGTH: usize = 500;
const CONTEST_DIGEST_LENGTH: usize = 6;
const FILE_DIGEST_LENGTH: usize = 8;

/// Names used by Rust, by Cargo's target directory or by the workspace, separated by spaces.
const RESERVED_NAMES: &str =
    "alloc core proc_macro std test gen build deps examples incremental contests dist docs judge target";

/// Fails unless `name` is a valid crate name that is not reserved.
pub(super) fn validate_crate_name(name: &str) -> Result<()> {
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(is_name_character)
        && name.len() <= MAX_CRATE_NAME_LENGTH;
    ensure!(
        is_valid,
        "{name:?} is not a valid name: start with a letter, then use up to 63 letters, digits, `_` or `-`"
    );
    let normalized = normalize_name(name);
    let is_keyword = syn::parse_str::<syn::Ident>(&normalized).is_err();
    let is_reserved = RESERVED_NAMES.split(' ').any(|reserved| reserved == normalized);
    ensure!(
        !is_windows_device(&normalized) && !is_keyword && !is_reserved,
        "{name:?} is a reserved name"
    );
    Ok(())
}

/// Fails unless `name` is a valid crate name that no file, problem or contest in `workspace` has.
pub fn validate_new_package_name(workspace: &Workspace, name: &str) -> Result<()> {
    validate_crate_name(name)?;
    let file_names =
        fs::read_dir(&workspace.root)?.flatten().map(|entry| files::get_file_name(&entry.path()));
    let problem_names = workspace.list_entries().iter().map(|entry| entry.name.clone());
    let normalized = normalize_name(name);
    let exists = file_names.chain(problem_names).any(|other| normalize_name(&other) == normalized);
    ensure!(!exists, "{name:?} already exists");
    ensure!(workspace.list_contest_problems(name, None).is_empty(), "{name:?} is a contest");
    Ok(())
}

/// Fails unless `name` is valid for the directory of a contest or of a contest problem.
pub(super) fn validate_directory_name(name: &str) -> Result<()> {
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(is_name_character)
        && name.len() <= MAX_DIRECTORY_NAME_LENGTH;
    ensure!(
        is_valid,
        "{name:?} is not a valid name: start with a letter or digit, and use up to {MAX_DIRECTORY_NAME_LENGTH} letters, digits, `_` or `-`"
    );
    ensure!(!is_windows_device(&normalize_name(name)), "{name:?} is a reserved name");
    Ok(())
}

/// Expands a range such as `a-g` or `1-6`, or a single name such as `b1`, to lowercase problem names.
pub fn expand_problem_range(range: &str) -> Result<Vec<String>> {
    let range = range.to_ascii_lowercase();
    let names: Vec<String> =
        if let &[first @ b'a'..=b'z', b'-', last @ b'a'..=b'z'] = range.as_bytes() {
            (first..=last).map(|letter| char::from(letter).to_string()).collect()
        } else if let Some((first, last)) = range.split_once('-') {
            let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse::<u32>()) else {
                bail!("{range:?} is not a range such as a-g or 1-6; give other names one by one")
            };
            (first..=last).take(MAX_RANGE_LENGTH + 1).map(|number| number.to_string()).collect()
        } else {
            vec![range.clone()]
        };
    ensure!(
        (1..=MAX_RANGE_LENGTH).contains(&names.len()),
        "the range {range:?} must be ascending, with at most {MAX_RANGE_LENGTH} problems"
    );
    for name in &names {
        validate_directory_name(name)?;
    }
    Ok(names)
}

/// Derives a valid directory name from any contest `title`.
///
/// If letters are lost or the result is invalid, a digest of `title` is appended to keep it unique.
pub(super) fn derive_contest_name(title: &str) -> String {
    let slug = to_ascii_slug(title);
    let has_non_ascii_letters =
        title.contains(|character: char| character.is_alphanumeric() && !character.is_ascii());
    if !has_non_ascii_letters && validate_directory_name(&slug).is_ok() {
        return slug;
    }
    let max_prefix_length = MAX_DIRECTORY_NAME_LENGTH - CONTEST_DIGEST_LENGTH - 1;
    let prefix = match &slug[..slug.len().min(max_prefix_length)] {
        "" => "contest",
        prefix => prefix.trim_end_matches('_'),
    };
    let digest = files::compute_digest(&[title.as_bytes()]);
    format!("{prefix}_{digest:.CONTEST_DIGEST_LENGTH$}")
}

/// Derives a valid package name from the stem of a standalone `file` and a digest of its path.
pub(super) fn derive_file_package_name(file: &Path) -> String {
    let stem = to_ascii_slug(&file.file_stem().unwrap_or_default().to_string_lossy());
    let digest = files::compute_digest(&[file.as_os_str().as_encoded_bytes()]);
    format!("file_{stem:.MAX_DIRECTORY_NAME_LENGTH$}_{digest:.FILE_DIGEST_LENGTH$}")
}

/// Joins the runs of ASCII letters and digits in `text` with underscores, in lowercase.
fn to_ascii_slug(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

/// Whether `character` is an ASCII letter, a digit, `_` or `-`.
fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-".contains(character)
}

/// Whether Windows reserves the lowercase `name` for a device.
fn is_windows_device(name: &str) -> bool {
    match name.as_bytes() {
        b"aux" | b"con" | b"nul" | b"prn" => true,
        [prefix @ .., b'0'..=b'9'] => prefix == b"com" || prefix == b"lpt",
        _ => false,
    }
}

/// Normalizes `name` for comparison: some file systems ignore case, and Cargo treats `-` as `_`.
pub(super) fn normalize_name(name: &str) -> String {
    name.to_ascii_lowercase().replace('-', "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_expand_to_lowercase_names() {
        assert_eq!(expand_problem_range("A-c").unwrap(), ["a", "b", "c"]);
        assert_eq!(expand_problem_range("9-11").unwrap(), ["9", "10", "11"]);
        assert_eq!(expand_problem_range("B1").unwrap(), ["b1"]);
    }

    #[test]
    fn descending_oversized_and_mixed_ranges_are_rejected() {
        for range in ["c-a", "1-501", "a-3"] {
            assert!(expand_problem_range(range).is_err(), "{range}");
        }
    }

    #[test]
    fn keywords_devices_and_workspace_directories_are_reserved() {
        for name in ["fn", "COM1", "nul", "proc-macro", "dist"] {
            let error = validate_crate_name(name).unwrap_err();
            assert_eq!(error.to_string(), format!("{name:?} is a reserved name"));
        }
    }

    #[test]
    fn contest_name_has_a_digest_only_if_the_title_does_not_fit() {
        for (title, expected) in [
            ("Round #1 (Div. 2)", "round_1_div_2"),
            ("대회", "contest_79b459"),
            ("The 2026 Northwestern Europe Regional", "the_2026_northwestern_1e513c"),
        ] {
            assert_eq!(derive_contest_name(title), expected);
        }
    }
}

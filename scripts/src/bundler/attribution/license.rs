//! Finds a package's licence files, and extracts the licence name and the copyright notice.

use crate::workspace::{is_clone, Workspace};
use cargo_metadata::Package;
use std::fs;
use std::path::{Path, PathBuf};

/// Pairs of a phrase that identifies a licence text, and that licence's name.
const LICENSE_PHRASES: [(&str, &str); 8] = [
    ("Permission is hereby granted, free of charge, to any person obtaining", "MIT"),
    ("Apache License", "Apache-2.0"),
    ("CC0", "CC0-1.0"),
    ("free and unencumbered software", "Unlicense"),
    ("Boost Software License", "BSL-1.0"),
    ("Redistribution and use in source and binary forms", "BSD"),
    ("Mozilla Public License", "MPL"),
    ("GENERAL PUBLIC LICENSE", "a GNU licence"),
];

/// The prefixes of the names of licence files, in upper case.
const LICENSE_FILE_PREFIXES: [&str; 4] = ["LICEN", "UNLICEN", "COPYRIGHT", "COPYING"];

/// The length from which a `Copyright` line without a year is treated as a licence's prose.
const MIN_PROSE_LENGTH: usize = 160;

/// The licence of a package.
pub struct License {
    /// The manifest's `license`, or else a description of the licence files.
    pub name: String,
    /// The first copyright line in the licence files.
    pub copyright_notice: Option<String>,
}

impl License {
    /// Reads the licence of `package`, a dependency in `workspace`, from its manifest and its
    /// licence files.
    pub fn from_package(workspace: &Workspace, package: &Package) -> Self {
        let paths = find_license_files(workspace, package);
        let texts: Vec<String> = paths.iter().flat_map(fs::read_to_string).collect();
        let mut lines = texts.iter().flat_map(|text| text.lines()).map(str::trim);
        let copyright_notice = lines.find(|line| is_copyright_notice(line)).map(str::to_owned);
        let identified: Vec<&str> =
            texts.iter().filter_map(|text| identify_license(text)).collect();
        let name = match &package.license {
            Some(declared) => declared.clone(),
            None if texts.is_empty() => "licence not stated".to_owned(),
            None if identified.is_empty() => "under a licence of its own".to_owned(),
            None => identified.join(" / "),
        };
        Self { name, copyright_notice }
    }
}

/// Returns the `license-file` of `package`, or else the licence files of the nearest directory that
/// has any, from the package's directory up to the root of its repository. The licence at the root
/// of a clone applies only to `shared_io`.
fn find_license_files(workspace: &Workspace, package: &Package) -> Vec<PathBuf> {
    if let Some(path) = package.license_file().filter(|path| path.is_file()) {
        return vec![path.into()];
    }
    let package_directory = package.manifest_path.as_std_path().with_file_name("");
    let repository_root = find_repository_root(&package_directory);
    for directory in package_directory.ancestors() {
        // The licence of a clone of this project covers `shared_io`, but not a user's library in
        // the clone.
        if directory == workspace.root
            && is_clone(directory)
            && !package_directory.ends_with("shared_io")
        {
            break;
        }
        let paths = list_license_files(directory);
        if !paths.is_empty() || directory == repository_root {
            return paths;
        }
    }
    Vec::new()
}

/// Returns the root of the repository that contains `package_directory` or, outside one, its
/// outermost ancestor with a manifest.
fn find_repository_root(package_directory: &Path) -> &Path {
    // Cargo writes `.cargo-ok` at the root of each package that it unpacks or checks out.
    let is_checkout =
        |directory: &&Path| directory.join(".git").exists() || directory.join(".cargo-ok").exists();
    if let Some(root) = package_directory.ancestors().find(is_checkout) {
        return root;
    }
    let packages =
        package_directory.ancestors().filter(|directory| directory.join("Cargo.toml").exists());
    packages.last().unwrap_or(package_directory)
}

/// Returns the sorted paths of the licence files in `directory`. An unreadable directory has none.
fn list_license_files(directory: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(directory) else { return Vec::new() };
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if LICENSE_FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    paths
}

/// Returns the name of the first licence in [`LICENSE_PHRASES`] whose phrase occurs in `text`,
/// ignoring line breaks.
fn identify_license(text: &str) -> Option<&'static str> {
    let normalized = text.split_whitespace().collect::<Vec<_>>().join(" ");
    LICENSE_PHRASES
        .into_iter()
        .find(|(phrase, _)| normalized.contains(phrase))
        .map(|(_, name)| name)
}

/// Whether `line` is a copyright notice, and not a licence's prose about copyright or its template
/// for a notice.
fn is_copyright_notice(line: &str) -> bool {
    let is_template = line.contains("yyyy");
    let has_year = line.contains(|character: char| character.is_ascii_digit());
    let is_prose = line.len() >= MIN_PROSE_LENGTH || line.contains("Related Rights");
    let has_symbol = line.contains(['©', '(']);
    line.starts_with("Copyright ") && !is_template && (has_year || has_symbol && !is_prose)
}

//! Formats the comments that name the authors, licences and origins of the code in a bundle.
//!
//! A submission may be public. So only the attribution is kept from a library's comments, and all
//! text except the user's own `header` setting is redacted.

mod comments;
mod credit_line;
mod license;
mod redaction;

pub use comments::extract_attribution_comments;

use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result};
use cargo_metadata::Package;
use license::License;
use redaction::{format_line_comment, redact_line};
use serde::Deserialize;

/// The `[workspace.metadata.judge]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WorkspaceSettings {
    header: Header,
}

/// The `header` setting: the user's text for the start of each bundle.
#[derive(Deserialize)]
#[serde(untagged, expecting = "`header` must be a string or a list of strings")]
enum Header {
    Text(String),
    Lines(Vec<String>),
}

impl Default for Header {
    fn default() -> Self {
        Self::Lines(Vec::new())
    }
}

/// Formats the comments that start a bundle of `problem`: its redacted URL and the workspace's
/// `header` setting, then a blank line. Returns an empty string if it has neither.
pub fn format_bundle_header(problem: &Problem) -> Result<String> {
    let header = read_header_setting(problem.workspace)?;
    let url = redact_line(&problem.settings.url);
    let mut comments = String::new();
    for line in url.lines().chain(header.lines()) {
        comments += &format_line_comment(line.strip_prefix("// ").unwrap_or(line));
        comments.push('\n');
    }
    if !comments.is_empty() {
        comments.push('\n');
    }
    Ok(comments)
}

/// Returns the `header` setting of `workspace` as one text, which is empty if it is not set.
fn read_header_setting(workspace: &Workspace) -> Result<String> {
    let Some(table) = workspace.metadata.get("judge") else { return Ok(String::new()) };
    let settings =
        WorkspaceSettings::deserialize(table).context("Cargo.toml: [workspace.metadata.judge]")?;
    Ok(match settings.header {
        Header::Text(text) => text,
        Header::Lines(lines) => lines.join("\n"),
    })
}

/// Formats the comment line for the snippet `snippet_name`. It describes the workspace's
/// `shared_io` package if there is one, and otherwise this release of the tool, which embeds the
/// snippets.
pub fn format_snippet_attribution(problem: &Problem, snippet_name: &str) -> String {
    let name = format!("{snippet_name}, from shared_io");
    let package_directory = problem.workspace.root.join("shared_io");
    if package_directory.join("Cargo.toml").exists()
        && let Ok(member) = problem.workspace.load_member(&package_directory)
    {
        return format_package_attribution(problem.workspace, &name, &member.package);
    }
    format!("// {name} {}, {}.\n", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"))
}

/// Formats a comment line with `name` and the version, licence, copyright notice or authors, and
/// repository of `package`. It reads the package's licence files, and redacts e-mail addresses and
/// the secrets in URLs.
pub fn format_package_attribution(workspace: &Workspace, name: &str, package: &Package) -> String {
    let license = License::from_package(workspace, package);
    let mut authors: Vec<String> =
        package.authors.iter().map(|author| redact_line(author)).collect();
    authors.retain(|author| !author.is_empty());
    let holder = match &license.copyright_notice {
        Some(notice) => format!(" {}", redact_line(notice)),
        None if authors.is_empty() => String::new(),
        None => format!(" By {}.", authors.join(", ")),
    };
    let repository = redact_line(package.repository.as_deref().unwrap_or_default());
    let text = format!("{name} {}, {}.{holder} {repository}", package.version, license.name);
    format_line_comment(&text) + "\n"
}

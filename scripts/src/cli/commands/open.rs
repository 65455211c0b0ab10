//! `judge open`: opens a problem's submission page in the browser. Only HTTP and HTTPS URLs are opened.

use crate::scaffold::import::problem_url;
use crate::workspace::{Problem, Workspace};
use anstream::println;
use anyhow::{ensure, Context, Result};
use url::Url;

/// Open the judge's submission page in the browser, or else the problem's page
#[derive(clap::Args)]
pub struct Options {
    /// [default: the problem in the current directory]
    problem: Option<String>,
}

impl Options {
    /// Opens in the browser the submission page for the `url` setting of the selected problem, or
    /// that URL itself if its judge is unknown. Fails if the setting is empty or is not an HTTP or
    /// HTTPS URL.
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let problem = Problem::load_selected(workspace, self.problem.as_ref())?;
        let url = &problem.settings.url;
        let manifest_path = problem.display_path("Cargo.toml");
        ensure!(!url.is_empty(), "{} has no URL; set `url` in {manifest_path}", problem.name);
        ensure!(
            is_web_url(url),
            "{manifest_path}: {url:?} is not an http or https URL, so it is not opened"
        );
        let page_url = problem_url::get_submit_url(url).unwrap_or(url.clone());
        println!("opening {page_url}");
        opener::open_browser(&page_url).context("cannot start a browser; set BROWSER to yours")
    }
}

/// Whether `text` is an HTTP or HTTPS URL that is safe to pass to the system's opener.
///
/// The opener would also execute a file or start another program. It receives `text` unchanged, so
/// the mistakes that [`Url`] would repair, such as whitespace or missing slashes, are rejected.
fn is_web_url(text: &str) -> bool {
    let is_unsafe =
        |character: char| character.is_whitespace() || character.is_control() || character == '"';
    let Ok(url) = Url::parse(text) else { return false };
    matches!(url.scheme(), "http" | "https")
        && !text.contains(is_unsafe)
        && text[url.scheme().len()..].starts_with("://")
}

#[cfg(test)]
mod tests {
    use super::is_web_url;

    #[test]
    fn only_well_formed_http_urls_are_accepted() {
        for (text, expected) in [
            ("https://example.com/a?b=1", true),
            ("HTTP://example.com", true),
            ("file:///a.sh", false),
            ("example.com", false),
            ("https:example.com", false),
            ("https://example.com/a b", false),
        ] {
            assert_eq!(is_web_url(text), expected, "{text}");
        }
    }
}

//! Derives a problem's name, contest and submission page from its URL and title.
//!
//! The results become directory names in users' workspaces, and decide whether a page was imported
//! before, so the same page must give the same results in every release.

#[cfg(test)]
mod tests;

use crate::workspace::Settings;
use url::{Position, Url};

/// Prefixes of the query parameters that affect only a page's presentation.
const PRESENTATION_PARAMETERS: [&str; 7] =
    ["lang=", "locale=", "hl=", "tab=", "mobile=", "ref=", "utm_"];
/// The query parameters in which judges put a problem's ID.
const ID_PARAMETERS: [&str; 4] = ["id", "pid", "num", "cpid"];
const MAX_ID_LENGTH: usize = 24;

/// The parts of a URL that identify a page.
#[derive(PartialEq)]
struct PageLocation {
    /// The host and then the non-empty path segments.
    segments: Vec<String>,
    /// The `key=value` pairs of the query, without those for presentation.
    parameters: Vec<String>,
}

/// A problem on Codeforces or one of its mirrors. Both fields are lowercase.
#[derive(PartialEq)]
struct CodeforcesProblem {
    contest: String,
    letter: String,
}

impl PageLocation {
    /// Parses `text` as a URL whose scheme is optional. Invalid text becomes one opaque segment.
    fn parse(text: &str) -> Self {
        let absolute_url = Url::parse(text).ok().filter(|url| !url.cannot_be_a_base());
        let Some(url) = absolute_url.or_else(|| Url::parse(&format!("https://{text}")).ok()) else {
            let segments = if text.is_empty() { Vec::new() } else { vec![text.to_owned()] };
            return Self { segments, parameters: Vec::new() };
        };
        // Some sites route by the fragment, as in `#problem/A`.
        let route = url.fragment().filter(|fragment| fragment.contains('/')).unwrap_or_default();
        let (route_path, route_query) = route.split_once('?').unwrap_or((route, ""));
        let host_and_path = &url[Position::BeforeUsername..Position::AfterPath];
        let segments = host_and_path.split('/').chain(route_path.split('/'));
        let parameters = url.query().unwrap_or_default().split('&').chain(route_query.split('&'));
        let is_significant = |parameter: &&str| {
            !parameter.is_empty()
                && !PRESENTATION_PARAMETERS.iter().any(|prefix| parameter.starts_with(prefix))
        };
        Self {
            segments: segments.filter(|segment| !segment.is_empty()).map(str::to_owned).collect(),
            parameters: parameters.filter(is_significant).map(str::to_owned).collect(),
        }
    }

    /// Returns the host and path segments as string slices, for pattern matching.
    fn list_segments(&self) -> Vec<&str> {
        self.segments.iter().map(String::as_str).collect()
    }

    /// Returns the Codeforces problem at this location, which is in a contest or in the problem set.
    fn as_codeforces_problem(&self) -> Option<CodeforcesProblem> {
        match self.list_segments()[..] {
            [host, .., "contest" | "gym", contest, "problem", letter]
            | [host, "problemset", "problem" | "gymProblem", contest, letter]
                if host.contains("codeforces")
                    && is_alphanumeric(contest)
                    && is_alphanumeric(letter) =>
            {
                Some(CodeforcesProblem {
                    contest: contest.to_ascii_lowercase(),
                    letter: letter.to_ascii_lowercase(),
                })
            }
            _ => None,
        }
    }

    /// Returns the Codeforces contest ID if this is one of its problems, or the page with all of them.
    fn as_codeforces_contest(&self) -> Option<String> {
        match self.list_segments()[..] {
            [host, .., "contest" | "gym", contest, "problems"]
                if host.contains("codeforces") && is_alphanumeric(contest) =>
            {
                Some(contest.to_ascii_lowercase())
            }
            _ => Some(self.as_codeforces_problem()?.contest),
        }
    }
}

/// Whether `text` has only ASCII letters and digits.
fn is_alphanumeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Returns the lowercase letter of a problem in its contest, from the title or a Codeforces URL of `page`.
pub fn parse_problem_letter(page: &Settings) -> Option<String> {
    // Outside its contests BOJ has no letters, but titles such as `A - B` appear to have one.
    if page.url.contains("acmicpc.net/problem/") {
        return None;
    }
    parse_title_label(&page.title)
        .or_else(|| Some(PageLocation::parse(&page.url).as_codeforces_problem()?.letter))
}

/// Returns the lowercase label that starts `title`, as in `A - …`, `Problem A - …`, `C1. …`, `Ex - …` or `001 - …`.
fn parse_title_label(title: &str) -> Option<String> {
    let title = title.strip_prefix("Problem ").unwrap_or(title);
    let label_length = title.find(|character: char| !character.is_ascii_alphanumeric());
    let (label, rest) = title.split_at(label_length.unwrap_or(title.len()));
    let letters = label.trim_end_matches(|character: char| character.is_ascii_digit());
    let has_valid_letters = letters == "Ex"
        || (letters.len() <= 2 && letters.bytes().all(|byte| byte.is_ascii_uppercase()));
    let has_separator = [". ", " - ", ": ", ") "]
        .iter()
        .any(|separator| rest.starts_with(separator) || rest == separator.trim_end());
    let is_label = (1..=5).contains(&label.len()) && has_valid_letters && has_separator;
    is_label.then(|| label.to_ascii_lowercase())
}

/// Returns the judge's ID for the problem at `url`, reduced to a valid lowercase directory name.
///
/// The ID is the value of an ID parameter in the query, or else the last path segment.
pub fn parse_problem_id(url: &str) -> Option<String> {
    // `Url` would percent-encode these characters, and the hexadecimal digits would enter the ID.
    let needs_encoding =
        |character: char| !character.is_ascii_graphic() || "\"'<>^`{}".contains(character);
    let location = PageLocation::parse(&url.replace(needs_encoding, "~"));
    if let Some(CodeforcesProblem { contest, letter }) = location.as_codeforces_problem() {
        return Some(contest + &letter);
    }
    let pairs = location.parameters.iter().filter_map(|parameter| parameter.split_once('='));
    let raw_id = match pairs.rev().find(|(key, _)| ID_PARAMETERS.contains(key)) {
        Some((_, value)) => value,
        None => location.segments.iter().skip(1).next_back()?,
    };
    let id: String = raw_id
        .chars()
        .filter(|&character| character.is_ascii_alphanumeric() || "_-".contains(character))
        .take(MAX_ID_LENGTH)
        .collect();
    id.starts_with(|first: char| first.is_ascii_alphanumeric()).then(|| id.to_ascii_lowercase())
}

/// Returns the lowercase judge name from Competitive Companion's `group`, which is `SITE - CONTEST`.
///
/// Outside its contests, Virtual Judge has the problem's original judge as `CONTEST`, and that is returned.
pub fn parse_site_name(group: &str) -> String {
    let origin = group.strip_prefix("Virtual Judge - ").filter(|origin| !origin.contains(' '));
    origin.or(group.split(" - ").next()).unwrap_or_default().to_lowercase()
}

/// Returns a title for the contest of the page at `url`. `group` is Competitive Companion's `SITE - CONTEST`.
///
/// In order of preference: the contest ID on Codeforces or AtCoder, `CONTEST`, `SITE`, and the host.
pub fn parse_contest_title(url: &str, group: &str) -> String {
    let location = PageLocation::parse(url);
    if let Some(contest) = location.as_codeforces_contest() {
        return contest;
    }
    let (site, contest) = group.split_once(" - ").unwrap_or((group, ""));
    let title = match location.list_segments()[..] {
        ["atcoder.jp", "contests", contest_id, ..] => contest_id,
        _ if !contest.trim().is_empty() => contest,
        _ if !site.trim().is_empty() => site,
        [host, ..] => host.trim_start_matches("www."),
        [] => "practice",
    };
    title.to_owned()
}

/// Returns the URL of the submission page for the problem at `url`, if its judge is known to have one.
pub fn get_submit_url(url: &str) -> Option<String> {
    let location = PageLocation::parse(url);
    let is_codeforces = location.as_codeforces_problem().is_some();
    let segments = location.list_segments();
    let (host, path) = segments.split_first()?;
    let submit_path = match (host.trim_start_matches("www."), path) {
        (_, [contest_path @ .., "problem", letter]) if is_codeforces => {
            format!("{}/submit/{letter}", contest_path.join("/"))
        }
        (_, ["problemset", "problem", contest, letter]) if is_codeforces => {
            format!("contest/{contest}/submit/{letter}")
        }
        ("atcoder.jp", ["contests", contest, "tasks", task]) => {
            format!("contests/{contest}/submit?taskScreenName={task}")
        }
        ("acmicpc.net", ["problem", number]) => format!("submit/{number}"),
        ("cses.fi", ["problemset", "task", number]) => format!("problemset/submit/{number}/"),
        ("dmoj.ca", ["problem", _]) | ("yukicoder.me", ["problems", "no", _]) => {
            format!("{}/submit", path.join("/"))
        }
        (domain, [.., "problems", _]) if domain.ends_with(".kattis.com") => {
            format!("{}/submit", path.join("/"))
        }
        _ => return None,
    };
    Some(format!("https://{host}/{submit_path}"))
}

/// Whether the settings of a `stored` problem and of a `received` page with a URL describe the same
/// problem. On Codeforces, the contest and the letter must match. Elsewhere the URLs must match,
/// and so must the titles or their letters if `stored` has a title.
pub fn is_same_problem(stored: &Settings, received: &Settings) -> bool {
    if let Some(problem) = identify_codeforces_problem(received) {
        return identify_codeforces_problem(stored) == Some(problem);
    }
    if PageLocation::parse(&stored.url) != PageLocation::parse(&received.url) {
        return false;
    }
    // Some contests put all their problems on one page, so the URL alone is not enough.
    let letter = parse_problem_letter(stored);
    stored.title.is_empty()
        || stored.title == received.title
        || (letter.is_some() && letter == parse_problem_letter(received))
}

/// Identifies a Codeforces problem by the URL of `page`, or by a contest's URL and the title's letter.
fn identify_codeforces_problem(page: &Settings) -> Option<CodeforcesProblem> {
    let location = PageLocation::parse(&page.url);
    if let Some(problem) = location.as_codeforces_problem() {
        return Some(problem);
    }
    let contest = location.as_codeforces_contest()?;
    Some(CodeforcesProblem { contest, letter: parse_problem_letter(page)? })
}

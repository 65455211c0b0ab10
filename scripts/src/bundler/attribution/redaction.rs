//! Makes attribution text safe to publish: removes e-mail addresses and the secrets in URLs, and
//! formats the result as a comment that cannot inject code.

/// The maximum length of an alphanumeric run with digits in a URL. A longer one may be an access
/// token.
const MAX_PUBLIC_RUN_LENGTH: usize = 19;

/// The maximum number of digits in a URL parameter that is kept, such as a problem number.
const MAX_PARAMETER_LENGTH: usize = 7;

/// The characters that separate the path segments, parameters and fragment of a URL.
const URL_SEPARATORS: [char; 5] = ['/', '?', '&', ';', '#'];

/// Formats `text` as one `//` comment that is valid in Rust and JavaScript, without a newline.
/// Control characters, line separators and the bidirectional marks that rustc rejects become
/// spaces.
pub fn format_line_comment(text: &str) -> String {
    let is_forbidden = |character: char| {
        character.is_control()
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    format!("// {}", text.replace(is_forbidden, " ")).trim_end().to_owned()
}

/// Returns `line` without e-mail addresses and without the credentials and tokens of URLs.
/// Whitespace is normalized.
pub fn redact_line(line: &str) -> String {
    let mut words = Vec::new();
    for word in line.split_whitespace() {
        let elements: Vec<String> = word.split(',').filter_map(redact_word).collect();
        words.push(elements.join(","));
    }
    words.retain(|word| !word.is_empty());
    words.join(" ").trim_end_matches([',', ';']).to_owned()
}

/// Returns `word` without the credentials and tokens that it has if read as a URL, or `None` if it
/// is an e-mail address.
fn redact_word(word: &str) -> Option<String> {
    let scheme_length = word.find("://").map_or(0, |offset| offset + "://".len());
    let (scheme, remainder) = word.split_at(scheme_length);
    let (authority, path) = remainder.split_at(remainder.find('/').unwrap_or(remainder.len()));
    let host = match authority.rsplit_once('@') {
        // A handle, such as `@ada`.
        Some((user, _)) if scheme.is_empty() && !user.contains(char::is_alphanumeric) => authority,
        Some(_) if scheme.is_empty() && path.is_empty() => return None,
        Some((_, host)) => host,
        None => authority,
    };
    // If a password contains a slash, the `@` after it appears to be in the path.
    if host.contains(':')
        && let Some((_, after_password)) = path.rsplit_once('@')
    {
        return redact_word(&format!("{scheme}{after_password}"));
    }
    Some(format!("{scheme}{host}{}", truncate_at_secret(path)))
}

/// Returns the prefix of a URL's `path` and query before the first component that may be a secret.
fn truncate_at_secret(path: &str) -> &str {
    let mut public_length = 0;
    let mut previous_component = "";
    for terminated_component in path.split_inclusive(URL_SEPARATORS) {
        let component = terminated_component.trim_end_matches(URL_SEPARATORS);
        if may_be_secret(component, previous_component) {
            return path[..public_length].trim_end_matches(['?', '&', ';', '#']);
        }
        public_length += terminated_component.len();
        previous_component = component;
    }
    path
}

/// Whether the URL `component` may be a secret: a parameter that is not a short number, or a long
/// random string, unless `previous_component` marks it as a commit hash.
fn may_be_secret(component: &str, previous_component: &str) -> bool {
    if let Some((_, value)) = component.split_once('=') {
        return value.len() > MAX_PARAMETER_LENGTH
            || !value.bytes().all(|byte| byte.is_ascii_digit());
    }
    let is_commit_hash = matches!(previous_component, "blob" | "commit" | "tree");
    let is_random = |run: &str| {
        run.len() > MAX_PUBLIC_RUN_LENGTH && run.bytes().any(|byte| byte.is_ascii_digit())
    };
    !is_commit_hash && component.split(['-', '_', '.', '%']).any(is_random)
}

#[cfg(test)]
mod tests {
    #[test]
    fn emails_and_url_secrets_are_removed() {
        for (line, expected) in [
            ("Ada <ada@example.com>", "Ada"),
            ("Ada (@ada), ada@example.com", "Ada (@ada)"),
            ("ada@example.com", ""),
            ("https://ada:token@example.com/algo", "https://example.com/algo"),
            ("https://ada:to/ken@example.com/algo", "https://example.com/algo"),
            ("https://ghp_abc@example.com", "https://example.com"),
            ("git@example.com:ada/algo.git", "example.com:ada/algo.git"),
            ("https://example.com/a?private_token=abc&b=1", "https://example.com/a"),
            (
                "https://example.com/@ada/problem.aspx?num=1000#top",
                "https://example.com/@ada/problem.aspx?num=1000#top",
            ),
            ("ada@example.com,https://example.com/ada", "https://example.com/ada"),
            ("https://example.com/x;jsessionid=A1", "https://example.com/x"),
            ("https://example.com/d/1BxiMVs0XRA5nFMdKvBdBZjgm/edit", "https://example.com/d/"),
            ("Copyright 2020 Secret Labs AB", "Copyright 2020 Secret Labs AB"),
        ] {
            assert_eq!(super::redact_line(line), expected);
        }
    }
}

//! Tests of the names and URLs derived from pages of the supported judges.

use super::*;

fn create_page(title: &str, url: &str) -> Settings {
    Settings { title: title.to_owned(), url: format!("https://{url}"), ..Settings::default() }
}

#[test]
fn problem_name_is_the_letter_or_else_the_id() {
    for (title, url, expected) in [
        ("A - 足し算", "atcoder.jp/contests/abc1/tasks/abc1_1", "a"),
        ("Problem B - Oktalni", "open.kattis.com/contests/x/problems/oktalni", "b"),
        ("Drill", "vjudge.net/problem/Gym-104385A#author=zh", "gym-104385a"),
        ("Ex - Sum", "atcoder.jp/contests/abc1/tasks/abc1_h", "ex"),
        ("C1. Easy", "codeforces.com/contest/1900/problem/C1", "c1"),
        ("Untitled", "codeforces.com/problemset/problem/1900/F?locale=ru", "f"),
        ("A - B", "www.acmicpc.net/problem/1001", "1001"),
        ("N-Queen", "cses.fi/problemset/task/1624/", "1624"),
        ("Dr. Who", "open.kattis.com/problems/doctor?tab=x", "doctor"),
        ("A+B", "poj.org/problem?id=1000&lang=en", "1000"),
    ] {
        let page = create_page(title, url);
        let name = parse_problem_letter(&page).or(parse_problem_id(&page.url));
        assert_eq!(name.as_deref(), Some(expected), "{title}");
    }
}

#[test]
fn page_without_a_label_or_path_has_no_name() {
    assert_eq!(parse_problem_letter(&create_page("미로", "")), None);
    assert_eq!(parse_problem_id("https://example.com/"), None);
    assert_eq!(parse_problem_id(""), None);
}

#[test]
fn problem_id_is_neither_percent_encoded_nor_decoded() {
    assert_eq!(parse_problem_id("https://example.com/p/미로 2").unwrap(), "2");
    assert_eq!(parse_problem_id("https://example.com/p/a%20b").unwrap(), "a20b");
}

#[test]
fn contest_title_comes_from_the_url_or_the_group() {
    for (url, group, expected) in [
        ("https://atcoder.jp/contests/abc1/tasks/abc1_a?lang=en", "AtCoder - Beginner 1", "abc1"),
        ("https://codeforces.com/problemset/problem/19/C1", "Codeforces - Round", "19"),
        ("https://codeforces.com/contest/19/problems?locale=en", "Codeforces - Round", "19"),
        ("https://codeforces.com/contest/19/problem/A#note", "Codeforces - Round", "19"),
        ("https://codeforces.com/gym/100001/problem/A", "", "100001"),
        ("https://cses.fi/problemset/task/1624/", "CSES - Problem Set", "Problem Set"),
        ("https://open.kattis.com/problems/hello", "Kattis", "Kattis"),
        ("https://www.acmicpc.net/problem/1000", "", "acmicpc.net"),
        ("example.com:8080/problem/1", "", "example.com:8080"),
        ("", "", "practice"),
    ] {
        assert_eq!(parse_contest_title(url, group), expected, "{url}");
    }
}

#[test]
fn known_judge_has_a_submit_url() {
    for (url, expected) in [
        (
            "atcoder.jp/contests/abc1/tasks/abc1_a?lang=en",
            "atcoder.jp/contests/abc1/submit?taskScreenName=abc1_a",
        ),
        ("codeforces.com/problemset/problem/19/C1", "codeforces.com/contest/19/submit/C1"),
        ("codeforces.com/gym/100001/problem/A", "codeforces.com/gym/100001/submit/A"),
        ("cses.fi/problemset/task/1624/", "cses.fi/problemset/submit/1624/"),
        ("open.kattis.com/problems/hello", "open.kattis.com/problems/hello/submit"),
        ("www.acmicpc.net/problem/1000", "www.acmicpc.net/submit/1000"),
    ] {
        assert_eq!(get_submit_url(&format!("https://{url}")), Some(format!("https://{expected}")));
    }
}

#[test]
fn unknown_judge_has_no_submit_url() {
    assert_eq!(get_submit_url("https://example.com/problem/1"), None);
}

#[test]
fn codeforces_problem_matches_all_of_its_urls() {
    let stored = create_page("A. Sum", "codeforces.com/contest/1900/problem/A");
    for (title, url) in [
        ("A. Сумма", "m1.codeforces.com/problemset/problem/1900/A?locale=ru"),
        ("A. Sum", "codeforces.com/contest/1900/problems?locale=en"),
        ("A. Sum", "codeforces.com/contest/1900/problem/A#note"),
    ] {
        assert!(is_same_problem(&stored, &create_page(title, url)), "{url}");
        assert!(is_same_problem(&create_page(title, url), &stored), "{url}");
    }
}

#[test]
fn presentation_parameters_and_anchors_are_ignored() {
    let stored = create_page("Hi", "kattis.com/problems/hi");
    let received = create_page("Hi", "kattis.com/problems/hi?tab=metadata#top");
    assert!(is_same_problem(&stored, &received));
}

#[test]
fn different_url_means_a_different_problem() {
    for (stored, received) in [
        ("vjudge.net/contest/1#problem/A", "vjudge.net/contest/1#problem/B"),
        ("codeforces.com/contest/1900/problem/A", "codeforces.com/contest/1901/problem/A"),
        ("poj.org/problem?id=1", "poj.org/problem?id=2"),
    ] {
        let is_same = is_same_problem(&create_page("Sum", stored), &create_page("Sum", received));
        assert!(!is_same, "{received}");
    }
}

#[test]
fn letter_distinguishes_problems_on_a_shared_page() {
    for (stored, received) in [
        ("codeforces.com/contest/1900/problem/A", "codeforces.com/contest/1900/problems"),
        ("example.com/all", "example.com/all"),
    ] {
        let is_same =
            is_same_problem(&create_page("A. Sum", stored), &create_page("B. Sum", received));
        assert!(!is_same, "{received}");
    }
}

//! `judge contest` as a listener for Competitive Companion.

use crate::support::*;
use serde_json::json;
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

/// Creates a workspace, and starts a listener that stores each page in its own contest.
fn start_listener() -> (TestWorkspace, Listener) {
    let workspace = TestWorkspace::from_repository();
    let listener = Listener::start(&workspace, &["contest"]);
    (workspace, listener)
}

#[test]
fn concurrent_pages_with_arbitrary_titles_become_valid_problems() {
    let (workspace, listener) = start_listener();
    let long_title = "x".repeat(999);
    let toml_title = "../\"]\n[dependencies]\nx = '1' {{name}}";
    let titles = ["A. Sum", "A: Sum!", "robot", "미로", "1000번", toml_title, &long_title];
    thread::scope(|scope| {
        for (index, title) in titles.iter().enumerate() {
            let page = create_page(title, &format!("https://example.com/{index}"));
            let listener = &listener;
            scope.spawn(move || listener.post_page(&page));
        }
    });
    let mut names = workspace.list_directory("contests/round_1");
    names.retain(|name| name != "Cargo.toml");
    assert_eq!(names.len(), titles.len(), "{names:?}");
    for name in names {
        let read_file = |path| workspace.read_file(&format!("contests/round_1/{name}/{path}"));
        assert_eq!(read_file("samples/official-1.in"), "2\r\n1  2 ");
        let manifest = read_file("Cargo.toml");
        assert!(manifest.contains("time-limit = 1.5\nmemory-limit = 512"), "{manifest}");
        assert!(manifest.contains("url = \"https://example.com/"), "{manifest}");
    }
    let body = "input! { a: [i64] } println!(\"{}\", a.iter().sum::<i64>());";
    workspace.set_solve_body("round_1/5/src/main.rs", body);
    workspace
        .run_judge(&["bundle", "round_1/5"])
        .assert_status(0)
        .assert_contains("2 samples passed");
}

#[test]
fn each_page_is_stored_in_its_own_contest() {
    let workspace = TestWorkspace::with_contest_problem("");
    let listener = Listener::start(&workspace, &["contest"]);
    for (title, url, group, batch_size) in [
        ("B - Two", "https://atcoder.jp/contests/abc1/tasks/abc1_b", "AtCoder - Beginner 1", 2),
        ("A - One", "https://atcoder.jp/contests/abc1/tasks/abc1_a", "AtCoder - Beginner 1", 2),
        ("Sum", "https://cses.fi/problemset/task/1068", "CSES - Problem Set", 1),
        ("합", "https://example.com/7", "Site - ../대회", 1),
        ("A - One", "https://atcoder.jp/contests/abc1/tasks/abc1_a", "AtCoder - Renamed", 1),
    ] {
        let mut page = create_page(title, url);
        (page["group"], page["batch"]["size"]) = (json!(group), json!(batch_size));
        listener.post_page(&page);
    }
    wait_until("each batch has its hint", || {
        workspace.read_file("log").matches("--copy\n").count() == 4
    });
    assert_snapshot(
        workspace.read_file("log").split_once('\n').unwrap().1,
        str![[r#"
created contests/abc1/b/ with 2 new samples
created contests/abc1/a/ with 2 new samples
  1. cd contests/abc1, and open that directory in your editor, for rust-analyzer
  2. judge bundle --watch --copy
created contests/problem_set/1068/ with 2 new samples
  1. cd contests/problem_set, and open that directory in your editor, for rust-analyzer
  2. judge bundle --watch --copy
created contests/contest_9eda05/7/ with 2 new samples
  1. cd contests/contest_9eda05, and open that directory in your editor, for rust-analyzer
  2. judge bundle --watch --copy
kept contests/abc1/a/ with 0 new samples
  1. cd contests/abc1, and open that directory in your editor, for rust-analyzer
  2. judge bundle --watch --copy

"#]],
    );
    assert_snapshot(
        &workspace.list_directory("contests").join(" "),
        str!["abc1 c contest_9eda05 problem_set template"],
    );
    assert_eq!(workspace.list_directory("contests/abc1"), ["Cargo.toml", "a", "b"]);
}

#[test]
fn resent_page_keeps_user_edits_and_adds_new_samples() {
    let (workspace, listener) = start_listener();
    let read_file = |path| workspace.read_file(&format!("contests/round_1/a/{path}"));
    let mut page = create_page("A. One", "https://example.com/a");
    page["interactive"] = json!(true);
    listener.post_page(&page);
    workspace.write_file("contests/round_1/a/src/main.rs", "// edited");
    workspace.write_file("contests/round_1/a/samples/official-1.out", "edited");
    page["tests"][1]["input"] = json!("new");
    assert_eq!(listener.post_body("chrome-extension://abc", &page), 200);
    assert_eq!(read_file("src/main.rs"), "// edited");
    assert_eq!(read_file("samples/official-1.out"), "edited");
    assert_eq!(read_file("samples/official-3.in"), "new");
    assert!(read_file("Cargo.toml").contains("interactive = true"));
    assert_eq!(workspace.list_directory("contests/round_1"), ["Cargo.toml", "a"]);
}

#[test]
fn page_is_matched_to_placeholder_by_letter_and_then_by_url() {
    let workspace = TestWorkspace::with_contest_problem("// edited");
    let listener = Listener::start(&workspace, &["contest", "c"]);
    listener.post_page(&create_page("A. Sum", "https://codeforces.com/contest/7/problem/A"));
    let mut same_problem = create_page("A. Sum", "https://codeforces.com/problemset/problem/7/A");
    same_problem["tests"][0]["input"] = json!("new");
    listener.post_page(&same_problem);
    listener.post_page(&create_page("A. Other", "https://codeforces.com/contest/8/problem/A"));
    assert_eq!(workspace.list_directory("contests/c"), ["8a", "Cargo.toml", "a"]);
    assert_eq!(workspace.read_file("contests/c/a/samples/official-3.in"), "new");
    assert!(workspace.read_file("contests/c/a/src/main.rs").contains("// edited"));
    assert!(workspace.read_file("contests/c/a/Cargo.toml").contains("time-limit = 1.5"));
}

#[test]
fn samples_distinguish_pages_with_same_title_and_no_url() {
    let (workspace, listener) = start_listener();
    let (first, mut second) = (create_page("A. One", ""), create_page("A. One", ""));
    second["tests"][1]["output"] = json!("other");
    for page in [&first, &second, &first, &second] {
        listener.post_page(page);
    }
    assert_eq!(workspace.list_directory("contests/round_1"), ["Cargo.toml", "a", "p1"]);
    assert_eq!(workspace.read_file("contests/round_1/a/samples/official-2.out"), "0\n");
    assert_eq!(workspace.read_file("contests/round_1/p1/samples/official-2.out"), "other");
}

#[test]
fn invalid_requests_are_rejected_without_stopping_the_listener() {
    let (workspace, listener) = start_listener();
    let original_files = workspace.read_tree("contests");
    let original_manifest = workspace.read_file("Cargo.toml");
    let valid_page = create_page("A. One", "");
    let mut negative_limit = valid_page.clone();
    negative_limit["timeLimit"] = json!(-1);
    for origin in ["https://example.com", "http://localhost:8000", "null"] {
        assert_eq!(listener.post_body(origin, &valid_page), 403, "{origin}");
    }
    for body in ["{", "{}", "[1]", &"[".repeat(100_000), &negative_limit.to_string()] {
        assert_eq!(listener.post_body(EXTENSION_ORIGIN, body), 400, "{body:.80}");
    }
    assert_eq!(listener.post_body(EXTENSION_ORIGIN, " ".repeat(17 << 20)), 413);
    for (request, expected_status) in [
        ("POST / HTTP/1.1\r\nContent-Length: 999999999999999\r\n\r\n", 413),
        ("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{}", 400),
        ("GET / HTTP/1.1\r\n\r\n", 405),
        ("\0\0\0", 400),
    ] {
        assert_eq!(listener.send_request(request), expected_status, "{request:?}");
    }
    assert_eq!(workspace.read_file("Cargo.toml"), original_manifest);
    assert_eq!(workspace.read_tree("contests"), original_files);
    listener.post_page(&valid_page);
}

#[test]
fn stalled_client_does_not_block_other_clients() {
    let (_workspace, listener) = start_listener();
    let mut stalled_client = TcpStream::connect(&listener.address).unwrap();
    listener.post_page(&create_page("A. One", ""));
    // A sequential server would have timed out on this connection before it served the page.
    stalled_client.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert!(io::read_to_string(stalled_client).unwrap().starts_with("HTTP/1.1 405"));
}

#[test]
fn port_in_use_is_reported() {
    let (workspace, listener) = start_listener();
    let port = listener.address.split(':').nth(1).unwrap();
    workspace.run_judge(&["contest", "--port", port]).assert_status(2).assert_contains("--port");
}

#[test]
#[ignore = "needs IPv6"]
fn ipv6_loopback_is_served() {
    let (_workspace, mut listener) = start_listener();
    listener.address = listener.address.replace("127.0.0.1", "[::1]");
    listener.post_page(&create_page("A. One", ""));
}

#[test]
#[ignore = "needs IPv6"]
fn ipv6_port_in_use_is_reported() {
    let socket = TcpListener::bind("[::1]:0").unwrap();
    let port = socket.local_addr().unwrap().port().to_string();
    TestWorkspace::from_repository()
        .run_judge(&["contest", "c", "--port", &port])
        .assert_status(2)
        .assert_contains("another program is listening on [::1]");
}

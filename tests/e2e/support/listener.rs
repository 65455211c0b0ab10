//! A client for `judge contest`'s listener, which posts pages as Competitive Companion does.

use super::command::{wait_until, BackgroundProcess};
use super::workspace::TestWorkspace;
use serde_json::{json, Value};
use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};

/// The `Origin` header of a browser extension.
pub const EXTENSION_ORIGIN: &str = "moz-extension://0b6f2a1c";

/// A running `judge contest`, and the address that it printed.
pub struct Listener {
    pub address: String,
    pub process: BackgroundProcess,
}

impl Listener {
    /// Starts `judge` with `arguments` and `--port 0`, and waits until it listens.
    pub fn start(workspace: &TestWorkspace, arguments: &[&str]) -> Self {
        Self::from_process(
            workspace,
            workspace.spawn_judge(&[arguments, &["--port", "0"]].concat()),
        )
    }

    /// Waits until `process` has printed its address to the file `log` in `workspace`.
    pub fn from_process(workspace: &TestWorkspace, process: BackgroundProcess) -> Self {
        wait_until("the listener starts", || workspace.read_file("log").contains("Ctrl-C"));
        let address = workspace.read_file("log").split([' ', ';']).nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self { address, process }
    }

    /// Sends the raw `request`, and returns the response's status code.
    pub fn send_request(&self, request: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        io::read_to_string(stream).unwrap().split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Posts `body` with the header `Origin: {origin}`, and returns the response's status code.
    pub fn post_body(&self, origin: &str, body: impl ToString) -> u16 {
        let body = body.to_string();
        let length = body.len();
        self.send_request(&format!(
            "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nContent-Length: {length}\r\n\r\n{body}"
        ))
    }

    /// Posts `page` as the extension does, and asserts that it is accepted.
    #[track_caller]
    pub fn post_page(&self, page: &Value) {
        assert_eq!(self.post_body(EXTENSION_ORIGIN, page), 200, "{page}");
    }
}

/// Returns the extension's message for a problem with two samples, which is one of a batch of seven.
pub fn create_page(title: &str, url: &str) -> Value {
    json!({
        "name": title, "group": "Codeforces - Round 1", "url": url, "interactive": false,
        "memoryLimit": 512, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "2\r\n1  2 ", "output": "3\n"}, {"input": "0\n", "output": "0\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "A"}},
        "batch": {"id": "7c1f", "size": 7},
    })
}

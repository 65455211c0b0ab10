//! A minimal HTTP server side: reads one POST request from a browser extension, and responds.
//!
//! It uses a parser on a plain socket instead of a server crate, so that the size limit and the
//! timeout apply before any of the body is read.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

const MAX_HEADER_BYTES: usize = 64 << 10;
const MAX_BODY_BYTES: u64 = 16 << 20;
const READ_TIMEOUT: Duration = Duration::from_secs(10);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// An error response.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct HttpError {
    status: u16,
    reason: String,
}

impl HttpError {
    /// Creates a response with the HTTP `status` code and the body `reason`.
    pub fn new(status: u16, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

impl From<io::Error> for HttpError {
    fn from(error: io::Error) -> Self {
        Self::new(400, format!("the request is incomplete: {error}"))
    }
}

/// Reads one POST request from `stream`, and returns its body. Rejects a request that comes from a
/// web page, is too large, has no `Content-Length` or times out.
pub fn read_post_request(stream: &mut TcpStream) -> Result<Vec<u8>, HttpError> {
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    let mut received = Vec::new();
    loop {
        let mut chunk = [0; 4096];
        let chunk_length = stream.read(&mut chunk)?;
        received.extend(&chunk[..chunk_length]);
        let can_read_more = chunk_length > 0 && received.len() < MAX_HEADER_BYTES;
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&received) {
            Ok(httparse::Status::Complete(header_length)) => {
                let mut body = vec![0; validate_request(&request)?];
                if find_header(&request, "Expect").is_some() {
                    stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
                }
                received[header_length..].chain(stream).read_exact(&mut body)?;
                return Ok(body);
            }
            Ok(httparse::Status::Partial) if can_read_more => {}
            _ => return Err(HttpError::new(400, "not an HTTP request")),
        }
    }
}

/// Checks the origin, method and size of `request`, and returns the length of its body.
fn validate_request(request: &httparse::Request) -> Result<usize, HttpError> {
    // Any page that the user visits can post to localhost, but it cannot forge this header.
    if let Some(origin) = find_header(request, "Origin")
        && !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme))
    {
        let reason = format!("its Origin is a web page, {origin:?}, not a browser extension");
        return Err(HttpError::new(403, reason));
    }
    if request.method != Some("POST") {
        return Err(HttpError::new(405, "only POST is served"));
    }
    let length: u64 = find_header(request, "Content-Length")
        .and_then(|length| length.parse().ok())
        .ok_or(HttpError::new(411, "it has no valid Content-Length"))?;
    if length > MAX_BODY_BYTES {
        return Err(HttpError::new(413, format!("it is larger than {} MB", MAX_BODY_BYTES >> 20)));
    }
    Ok(length as usize)
}

/// Returns the value of the first header of `request` with this case-insensitive `name`.
fn find_header(request: &httparse::Request, name: &str) -> Option<String> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value).into_owned())
}

/// Sends `response` as plain text, and closes `stream` for writing. A disconnected client is ignored.
pub fn send_response(stream: &mut TcpStream, response: Result<String, HttpError>) {
    let (status, reason_phrase, text) = match response {
        Ok(text) => (200, "OK", text),
        Err(error) => (error.status, "Rejected", error.reason),
    };
    let body = text + "\n";
    let message = format!(
        "HTTP/1.1 {status} {reason_phrase}\r\n\
         Content-Type: text/plain; charset=utf-8\r\n\
         Connection: close\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let _ = stream.write_all(message.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
}

/// Discards the rest of a rejected request.
///
/// Closing a socket with unread data resets the connection, and the client might miss the response.
pub fn drain_request(stream: TcpStream) {
    let _ = io::copy(&mut stream.take(8 * MAX_BODY_BYTES), &mut io::sink());
}

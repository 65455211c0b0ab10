//! Receives pages from the Competitive Companion browser extension on a loopback port.
//!
//! Each connection is read on its own thread, so a stalled client delays no other. Valid pages are
//! queued for the caller, which handles them one at a time.

use super::companion::{self, ProblemPage};
use super::http::{self, HttpError};
use crate::util::diagnostics::emit_warning;
use anyhow::{anyhow, Result};
use std::fmt::Display;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

/// A server that accepts connections in the background.
pub struct Listener {
    /// The bound IPv4 address.
    pub address: SocketAddr,
    requests: Receiver<PageRequest>,
}

/// A received page, whose sender is waiting for a response.
pub struct PageRequest {
    pub page: ProblemPage,
    stream: TcpStream,
}

impl Listener {
    /// Listens on `port` of both the IPv4 and the IPv6 loopback address, since `localhost` may be
    /// either. It starts background threads that accept connections. Fails if either address is in
    /// use, but tolerates the absence of IPv6.
    pub fn bind(port: u16) -> Result<Self> {
        let ipv4_address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let ipv4_socket = TcpListener::bind(ipv4_address)
            .map_err(|error| explain_bind_error(ipv4_address, error))?;
        let address = ipv4_socket.local_addr()?;
        let mut sockets = vec![ipv4_socket];
        let ipv6_address = SocketAddr::from((Ipv6Addr::LOCALHOST, address.port()));
        match TcpListener::bind(ipv6_address) {
            Ok(socket) => sockets.push(socket),
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
                return Err(explain_bind_error(ipv6_address, error));
            }
            // Any other failure means that IPv6 is unavailable.
            Err(_) => {}
        }
        let (sender, requests) = mpsc::channel();
        for socket in sockets {
            let sender = sender.clone();
            thread::spawn(move || {
                for stream in socket.incoming().flatten() {
                    let sender = sender.clone();
                    thread::spawn(move || handle_connection(stream, &sender));
                }
            });
        }
        Ok(Self { address, requests })
    }

    /// Blocks until a valid page arrives, and returns its request.
    pub fn receive_request(&self) -> Result<PageRequest> {
        Ok(self.requests.recv()?)
    }
}

impl PageRequest {
    /// Sends the summary or the error in `result` to the client, closes the connection, and returns the page.
    pub fn send_response(mut self, result: &Result<impl Display>) -> ProblemPage {
        let response = match result {
            Ok(summary) => Ok(summary.to_string()),
            Err(error) => Err(HttpError::new(500, format!("{error:#}"))),
        };
        http::send_response(&mut self.stream, response);
        self.page
    }
}

/// Converts the `error` from binding `address` to a message that suggests a fix.
fn explain_bind_error(address: SocketAddr, error: io::Error) -> anyhow::Error {
    if error.kind() == io::ErrorKind::AddrInUse {
        anyhow!("another program is listening on {address}; stop it, or choose another port with --port")
    } else {
        anyhow!("cannot listen on {address}: {error}; choose another port with --port")
    }
}

/// Reads a page from `stream` and queues it on `sender`, or rejects the request with a warning.
fn handle_connection(mut stream: TcpStream, sender: &Sender<PageRequest>) {
    match read_page(&mut stream) {
        Ok(page) => {
            let _ = sender.send(PageRequest { page, stream });
        }
        Err(error) => {
            emit_warning(format_args!("rejected a request: {error}"));
            http::send_response(&mut stream, Err(error));
            http::drain_request(stream);
        }
    }
}

/// Reads one request from `stream`, and parses its body as a page.
fn read_page(stream: &mut TcpStream) -> Result<ProblemPage, HttpError> {
    companion::parse_page(&http::read_post_request(stream)?).map_err(|error| {
        HttpError::new(400, format!("not a Competitive Companion message: {error}"))
    })
}

//! Copies text to the clipboard so that it remains available after this process exits.
//!
//! Over SSH the clipboard is on another machine, and is reached through the terminal with the OSC 52
//! escape sequence. Terminals do not acknowledge that sequence.
//!
//! On X11 and Wayland a running process must serve the selection. A second `judge` process, the
//! holder, therefore owns the text, and exits when something else is copied.

use anyhow::{ensure, Context, Result};
use base64::prelude::{Engine, BASE64_STANDARD};
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

/// The hidden subcommand that runs [`hold_selection`].
pub const HOLDER_SUBCOMMAND: &str = "hold-clipboard";
/// Whether the clipboard loses its contents when the holder exits.
const HOLDER_MUST_PERSIST: bool = cfg!(all(unix, not(target_vendor = "apple")));
/// The line that the holder prints on success. Any other line is an error message.
const READY_REPLY: &str = "ready";

/// Copies `text` to the user's clipboard, and returns a status message that names the method used. It
/// starts a holder process that may outlive this one. Over SSH, or if the holder fails in a terminal, it
/// sends OSC 52, whose success cannot be confirmed.
pub fn copy_text(text: &str) -> Result<&'static str> {
    const OSC52_STATUS: &str =
        "sent to the terminal by OSC 52, which gives no confirmation: check what you paste";
    let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("SSH_CONNECTION") || is_set("SSH_TTY") {
        // The display is the user's only if SSH forwards it, so OSC 52 is sent as well.
        let is_on_display = is_set("DISPLAY") && spawn_holder(text).is_ok();
        return match send_osc52(text) {
            Ok(()) => Ok(OSC52_STATUS),
            Err(_) if is_on_display => {
                Ok("copied to the clipboard of the display that DISPLAY names")
            }
            Err(error) => Err(error).context("copying over SSH requires a terminal"),
        };
    }
    match spawn_holder(text) {
        Ok(()) => Ok("copied to the clipboard"),
        Err(_) if io::stderr().is_terminal() => {
            send_osc52(text)?;
            Ok(OSC52_STATUS)
        }
        Err(error) => Err(error),
    }
}

/// Returns the text on this machine's clipboard.
pub fn read_text() -> Result<String> {
    Ok(arboard::Clipboard::new()?.get_text()?)
}

/// Writes the OSC 52 sequence that copies `text` to stderr if that is a terminal, else to `/dev/tty`.
fn send_osc52(text: &str) -> io::Result<()> {
    let sequence = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
    if io::stderr().is_terminal() {
        return io::stderr().write_all(sequence.as_bytes());
    }
    fs::OpenOptions::new().write(true).open("/dev/tty")?.write_all(sequence.as_bytes())
}

/// Starts a holder process, and waits until it has copied `text` to this machine's clipboard.
fn spawn_holder(text: &str) -> Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(HOLDER_SUBCOMMAND).current_dir(env::temp_dir());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // A separate process group does not receive the terminal's SIGINT and SIGHUP.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut holder = command.spawn()?;
    holder.stdin.take().context("no pipe to the holder")?.write_all(text.as_bytes())?;
    let stdout = holder.stdout.take().context("no pipe from the holder")?;
    let mut reply = String::new();
    BufReader::new(stdout).read_line(&mut reply)?;
    std::thread::spawn(move || holder.wait());
    ensure!(reply.trim() == READY_REPLY, "{}", reply.trim());
    Ok(())
}

/// Runs the holder: copies stdin to the clipboard, replies on stdout, and serves the selection until it is replaced.
pub fn hold_selection() -> Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let outcome = arboard::Clipboard::new()
        .and_then(|mut clipboard| clipboard.set_text(&text).map(|()| clipboard));
    match &outcome {
        Ok(_) => writeln!(io::stdout(), "{READY_REPLY}")?,
        Err(error) => writeln!(io::stdout(), "{error}")?,
    }
    let mut clipboard = outcome?;
    // Polling also detects a closed display, which blocking until replacement would not.
    while HOLDER_MUST_PERSIST && clipboard.get_text().is_ok_and(|current| current == text) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    Ok(())
}

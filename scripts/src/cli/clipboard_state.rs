//! Tracks the bundle on the clipboard, and withdraws it when it is outdated or rejected.
//!
//! An outdated bundle must not stay there, because it compiles and could be submitted by mistake.
//! Withdrawing replaces it with a notice. The cache holds the digest of the last copied bundle, so
//! that any other clipboard contents are left unchanged.

use super::reporter;
use crate::util::{clipboard, files};
use crate::workspace::Workspace;
use anyhow::Result;
use std::sync::{Barrier, Mutex};
use std::thread;

/// The name of the cache entry with the digest of the last copied bundle.
const CACHE_KEY: &str = "copied";
/// Replaces a withdrawn bundle. It does not compile, so no judge accepts it.
const WITHDRAWAL_NOTICE: &str =
    "The bundle that was here has been withdrawn. Wait for the next one.";

/// Held during a background withdrawal, so that it cannot overwrite the next bundle.
static WITHDRAWAL_LOCK: Mutex<()> = Mutex::new(());

/// Calls `build_next_bundle` while another thread withdraws the previous bundle, so that a user who
/// pastes too early does not get outdated code.
pub fn withdraw_while<T>(workspace: &Workspace, build_next_bundle: impl FnOnce() -> T) -> T {
    let lock_acquired = Barrier::new(2);
    thread::scope(|scope| {
        scope.spawn(|| {
            let _guard = WITHDRAWAL_LOCK.lock();
            lock_acquired.wait();
            withdraw_bundle(workspace);
        });
        lock_acquired.wait();
        build_next_bundle()
    })
}

/// Copies `bundle_text` to the clipboard and records its digest. Returns a confirmation message.
pub fn copy_bundle(workspace: &Workspace, bundle_text: &str) -> Result<&'static str> {
    let _guard = WITHDRAWAL_LOCK.lock();
    workspace.cache.state().record_digest(CACHE_KEY, &compute_normalized_digest(bundle_text))?;
    clipboard::copy_text(bundle_text)
}

/// Overwrites the clipboard with the withdrawal notice, without checking its contents.
pub fn copy_withdrawal_notice() -> Result<()> {
    clipboard::copy_text(WITHDRAWAL_NOTICE).map(drop)
}

/// Replaces the last copied bundle with the withdrawal notice, if it is still on the clipboard.
/// Returns whether the clipboard now holds that notice.
pub fn withdraw_bundle(workspace: &Workspace) -> bool {
    let Ok(text) = clipboard::read_text() else { return false };
    if text == WITHDRAWAL_NOTICE {
        return true;
    }
    workspace.cache.state().has_digest(CACHE_KEY, &compute_normalized_digest(&text))
        && copy_withdrawal_notice().is_ok()
}

/// Withdraws the last copied bundle, and prints an alarm that no new bundle was copied.
pub fn report_failed_copy(workspace: &Workspace) {
    if withdraw_bundle(workspace) {
        reporter::print_alarm("NOT COPIED: the last bundle is withdrawn from the clipboard");
    } else {
        reporter::print_alarm("NOT COPIED: the clipboard is outdated, so do not paste it");
    }
}

/// Returns the digest of `text` without carriage returns, which a clipboard may add or remove.
fn compute_normalized_digest(text: &str) -> String {
    files::compute_digest(&[text.replace('\r', "").as_bytes()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digest_ignores_line_ending_style() {
        assert_eq!(compute_normalized_digest("a\r\nb"), compute_normalized_digest("a\nb"));
        assert_ne!(compute_normalized_digest("a\nb"), compute_normalized_digest("ab"));
    }
}

//! Cooperative cancellation of one thread's work, and clean process exit on termination signals.

use super::error::Error;
use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

thread_local!(static CANCELLATION_FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() });

/// Held during a multi-file update. The signal handler acquires it before exiting.
static CRITICAL_SECTION: Mutex<()> = Mutex::new(());

/// Installs `flag` for the current thread, so that [`check_cancelled`] fails there once it is true.
///
/// Only the first call on a thread has an effect, and spawned threads do not inherit the flag.
pub fn set_cancellation_flag(flag: Arc<AtomicBool>) {
    CANCELLATION_FLAG.with(|cell| _ = cell.set(flag));
}

/// Returns [`Error::Cancelled`] if the current thread's cancellation flag is set.
pub fn check_cancelled() -> anyhow::Result<()> {
    let is_cancelled =
        CANCELLATION_FLAG.with(|cell| cell.get().is_some_and(|flag| flag.load(Ordering::Relaxed)));
    if is_cancelled {
        return Err(Error::Cancelled.into());
    }
    Ok(())
}

/// Delays exit on a signal until the returned guard is dropped, so that a multi-file update completes.
pub fn defer_interrupts() -> MutexGuard<'static, ()> {
    CRITICAL_SECTION.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Spawns a thread that exits with status 130 on a termination signal, after any [`defer_interrupts`] guard is dropped.
///
/// A signal that is already ignored, as under `nohup` or a script's `&`, stays ignored.
#[cfg(unix)]
pub fn install_signal_handler() -> std::io::Result<()> {
    let termination_signals = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];
    let handled_signals =
        termination_signals.into_iter().filter(|&signal| !is_signal_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(handled_signals)?;
    std::thread::spawn(move || {
        signals.forever().next();
        let _interrupt_guard = defer_interrupts();
        std::process::exit(130);
    });
    Ok(())
}

/// Whether the disposition of `signal` in this process is `SIG_IGN`.
#[cfg(unix)]
fn is_signal_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all-zero bytes are a valid `sigaction`, and with a null new action the call only writes to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

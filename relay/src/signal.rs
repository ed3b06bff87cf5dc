//! The signals that ask a relay to stop.

/// Completes on Ctrl-C, on SIGTERM, and when the terminal closes. Call it inside a runtime.
pub fn shutdown_signal() -> impl Future<Output = ()> {
    // These are registered now rather than at the first poll, so that no early one skips the wills.
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        let hangup = if ignores_hangup() { None } else { signal(SignalKind::hangup()).ok() };
        (signal(SignalKind::interrupt()).ok(), signal(SignalKind::terminate()).ok(), hangup)
    };
    #[cfg(windows)]
    let signals = {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        (ctrl_c().ok(), ctrl_break().ok(), ctrl_close().ok())
    };
    let (interrupt, terminate, hangup) = signals;
    async move {
        tokio::select! {
            Some(()) = async { interrupt?.recv().await } => {}
            Some(()) = async { terminate?.recv().await } => {}
            Some(()) = async { hangup?.recv().await } => {}
            else => std::future::pending().await,
        }
    }
}

/// Whether the process was started as by `nohup`, which a handler for SIGHUP would undo.
#[cfg(unix)]
#[allow(unsafe_code, reason = "neither std nor tokio tells how a signal is handled")]
fn ignores_hangup() -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

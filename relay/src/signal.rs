//! The signals that would end a relay, which must send its wills first.

/// Completes on Ctrl-C, on SIGTERM, when the terminal closes, and on any other signal that would end
/// the process and is no crash. Call it inside a runtime.
#[cfg(unix)]
pub fn shutdown_signal() -> impl Future<Output = ()> {
    use std::task::Poll;

    use libc::{SIGALRM, SIGHUP, SIGPROF, SIGQUIT, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU, SIGXFSZ};
    use tokio::signal::unix::{SignalKind, signal};

    let others = [SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU, SIGXFSZ];
    let others = others.into_iter();
    #[cfg(target_os = "linux")]
    let others =
        others.chain([libc::SIGIO, libc::SIGPWR]).chain(libc::SIGRTMIN()..=libc::SIGRTMAX());
    // These are registered now rather than at the first poll, so that no early one skips the wills.
    let mut signals: Vec<_> = (others.filter(|&number| has_default_action(number)))
        .chain([libc::SIGINT, libc::SIGTERM])
        .filter_map(|number| signal(SignalKind::from_raw(number)).ok())
        .collect();
    std::future::poll_fn(move |cx| {
        let has_come = signals.iter_mut().any(|signal| signal.poll_recv(cx).is_ready());
        if has_come { Poll::Ready(()) } else { Poll::Pending }
    })
}

/// Completes on Ctrl-C, on Ctrl-Break, and when the console closes. Call it inside a runtime.
#[cfg(windows)]
pub fn shutdown_signal() -> impl Future<Output = ()> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    // These are registered now rather than at the first poll, so that no early one skips the wills.
    let (interrupt, terminate, hangup) = (ctrl_c().ok(), ctrl_break().ok(), ctrl_close().ok());
    async move {
        tokio::select! {
            Some(()) = async { interrupt?.recv().await } => {}
            Some(()) = async { terminate?.recv().await } => {}
            Some(()) = async { hangup?.recv().await } => {}
            else => std::future::pending().await,
        }
    }
}

/// A signal that is ignored, as `nohup` has SIGHUP, or that a profiler handles, ends nothing.
#[cfg(unix)]
#[allow(unsafe_code, reason = "neither std nor tokio tells how a signal is handled")]
fn has_default_action(number: libc::c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
    }
}

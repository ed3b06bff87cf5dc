//! Carries datagrams between WebSockets and the UDP servers that its operator names, and serves
//! the page that opens those WebSockets.
//!
//! Flatten [`Args`] into a command line, [resolve](Args::resolve) it, add to the [`Config`], then
//! [bind](Relay::bind) and [run](Relay::run). Each connection is one tokio task, which serves
//! HTTP and, after an upgrade, carries that player's datagrams.

mod config;
mod ending;
mod entry;
mod error;
mod frame;
mod guard;
mod http;
mod launcher;
mod limits;
mod log;
mod metrics;
mod pool;
mod relay;
mod servers;
mod session;
mod signal;
mod stream;
mod tls;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use config::{Args, Config, DEFAULT_ADDRESS, MAX_FILE_BYTES, ServerList, abridge, read_text};
pub use entry::{Details, Entry};
pub use error::Error;
pub use http::{Content, DataFile, PageFile};
pub use launcher::Launcher;
pub use log::LogGuard;
pub use relay::Relay;
pub use servers::Server;
pub use signal::shutdown_signal;

/// Ignores poisoning: a panic in one connection must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

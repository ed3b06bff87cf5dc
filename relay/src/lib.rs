//! Carries datagrams between WebSockets and the UDP servers that its operator names, and serves
//! the page that opens those WebSockets.
//!
//! Flatten [`Args`] into a command line, [resolve](Args::resolve) it, add to the [`Config`], then
//! [bind](Relay::bind) and [run](Relay::run). The runtime serves HTTP; datagrams have a thread
//! of their own.

mod config;
mod ending;
mod error;
mod frame;
mod guard;
mod http;
mod limits;
mod link;
mod metrics;
mod pool;
mod relay;
mod servers;
mod session;
mod switchboard;
mod tls;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use config::{Args, Config};
pub use error::Error;
pub use http::{Content, DataFile, PageFile};
pub use relay::{Relay, shutdown_signal};
pub use servers::Server;

/// Ignores poisoning: a panic in one connection must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

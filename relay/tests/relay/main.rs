//! The relay as players and operators meet it, on real loopback sockets.

mod config;
mod files;
mod frames;
mod guards;
mod launcher;
mod limits;
#[cfg(target_os = "linux")]
mod nginx;
#[cfg(unix)]
mod process;
mod support;
mod tls;

//! The reliable transport over UDP, as state machines that do no I/O and read no clock.
//!
//! [`Client`] is one connection to a server, and [`Server`] is the other end of many. Both carry
//! opaque [`Message`]s, each exactly once and in order. Times are seconds on a clock that keeps
//! wall time and never runs backwards.
//!
//! ```text
//! client                                  server
//!   LoginRequest     -> port P
//!                    <- port P            ConnectRequest (cookie, two key seeds), or a refusal
//!   ConnectResponse  -> port P+1
//!   everything else  -> port P
//!                    <- port P+1          everything else
//! ```

mod client;
mod fragment;
mod keys;
mod login;
mod packet;
mod server;
mod session;
mod window;

pub use client::{Client, CloseReason, Counters, Event, LoginTooLong, Transmit};
pub use fragment::{Fragment, Message};
pub use keys::{KeyStream, hash32};
pub use login::{CLIENT_VERSION, Credential, LoginRequest};
pub use packet::{Offer, Packet, PacketError, Section};
pub use server::{Server, ServerEvent, ServerTransmit};

/// The largest datagram that ACE reads, in bytes.
pub const MAX_DATAGRAM: usize = 1024;

/// One of a server's two consecutive UDP ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    /// The port in the server's address.
    First,
    /// The one after it.
    Second,
}

impl Port {
    /// What to add to the server's port number.
    pub fn offset(self) -> u16 {
        self as u16
    }

    pub fn from_offset(offset: u16) -> Option<Self> {
        [Self::First, Self::Second].get(usize::from(offset)).copied()
    }
}

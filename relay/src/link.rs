//! One player's UDP socket, and the frame that stands for its datagrams on the WebSocket.
//!
//! ```text
//! message  = port:u16 datagram          port P or P+1; the first datagram's port is P
//!          | 0:u16 entry*               the will, sent once when the link ends
//! entry    = length:u16 port:u16 datagram           all big-endian
//! ```

use std::cell::RefCell;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use crate::metrics::Metrics;
use crate::udp::Udp;

const WILL_PORT: u16 = 0;
/// A will is sent all at once, outside the rate limits.
const MAX_WILL_DATAGRAMS: usize = 32;
const MAX_DATAGRAM_BYTES: usize = 65_536;

thread_local! {
    /// Shared, so that no datagram is cut short and yet no player pays for a buffer.
    static INBOX: RefCell<Vec<u8>> = RefCell::new(vec![0; MAX_DATAGRAM_BYTES]);
}

/// Dropping a link sends its will, so that no way of ending can forget to.
pub(crate) struct Link {
    /// Unconnected, because it must hear both of the server's ports.
    socket: Udp,
    server: SocketAddr,
    /// What the player calls the server's first port.
    first_port: Option<u16>,
    will: Vec<u8>,
    metrics: Arc<Metrics>,
}

impl Link {
    pub(crate) fn open(
        server: SocketAddr,
        source: Option<Ipv4Addr>,
        metrics: Arc<Metrics>,
    ) -> io::Result<Self> {
        let source: IpAddr = match (source, server.ip()) {
            (Some(source), _) => source.into(),
            (None, IpAddr::V4(ip)) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            (None, IpAddr::V6(ip)) if ip.is_loopback() => ip.into(),
            (None, IpAddr::V4(_)) => Ipv4Addr::UNSPECIFIED.into(),
            (None, IpAddr::V6(_)) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = Udp::bind((source, 0).into())?;
        Ok(Self { socket, server, first_port: None, will: Vec::new(), metrics })
    }

    pub(crate) fn source(&self) -> SocketAddr {
        self.socket.address
    }

    /// Acts on one binary message from the player.
    pub(crate) fn handle_message(&mut self, message: &[u8]) {
        match split_u16(message) {
            Some((WILL_PORT, entries)) => entries.clone_into(&mut self.will),
            Some((port, datagram)) => self.send(port, datagram),
            None => self.metrics.dropped.count("not_a_frame"),
        }
    }

    /// The next message for the player.
    pub(crate) fn poll_message(&mut self, cx: &mut Context) -> Poll<io::Result<Vec<u8>>> {
        INBOX.with_borrow_mut(|inbox| {
            loop {
                let (length, sender) = ready!(self.socket.poll_receive(cx, inbox))?;
                if let Some(port) = self.port_for(sender) {
                    self.metrics.to_player.count(length);
                    return Poll::Ready(Ok([&port.to_be_bytes(), &inbox[..length]].concat()));
                }
                self.metrics.dropped.count("stranger");
            }
        })
    }

    fn port_for(&self, sender: SocketAddr) -> Option<u16> {
        let offset = sender.port().checked_sub(self.server.port())?;
        let from_server = sender.ip() == self.server.ip() && offset <= 1;
        self.first_port.filter(|_| from_server)?.checked_add(offset)
    }

    fn send(&mut self, port: u16, datagram: &[u8]) {
        let first_port = *self.first_port.get_or_insert(port);
        let offset = port.checked_sub(first_port).filter(|&offset| offset <= 1);
        let Some(port) = offset.and_then(|offset| self.server.port().checked_add(offset)) else {
            return self.metrics.dropped.count("other_port");
        };
        match self.socket.send(datagram, SocketAddr::new(self.server.ip(), port)) {
            Ok(_) => self.metrics.to_server.count(datagram.len()),
            Err(_) => self.metrics.dropped.count("send_failed"),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let will = std::mem::take(&mut self.will);
        for (port, datagram) in will_entries(&will).take(MAX_WILL_DATAGRAMS) {
            self.send(port, datagram);
        }
        self.metrics.wills.add(usize::from(!will.is_empty()));
    }
}

/// The whole entries; one that is cut short ends the will.
fn will_entries(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let entries = std::iter::from_fn(move || {
        let (length, entry) = split_u16(rest)?;
        let (port, entry) = split_u16(entry)?;
        let datagram;
        (datagram, rest) = entry.split_at_checked(length.into())?;
        Some((port, datagram))
    });
    entries.filter(|&(port, _)| port != WILL_PORT)
}

fn split_u16(bytes: &[u8]) -> Option<(u16, &[u8])> {
    bytes.split_first_chunk().map(|(number, rest)| (u16::from_be_bytes(*number), rest))
}

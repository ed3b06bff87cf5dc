//! One player's UDP socket.

use std::cell::RefCell;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use crate::frame::{Frame, Ports, will_datagrams, wrap};
use crate::metrics::Metrics;
use crate::udp::Udp;

const MAX_DATAGRAM_BYTES: usize = 65_536;

thread_local! {
    /// Shared, so that no datagram is cut short and yet no player pays for a buffer.
    static INBOX: RefCell<Vec<u8>> = RefCell::new(vec![0; MAX_DATAGRAM_BYTES]);
}

/// Dropping a link sends its will, so that no way of ending can forget to.
pub(crate) struct Link {
    /// Unconnected, because it must hear both of the server's ports.
    socket: Udp,
    server: IpAddr,
    ports: Ports,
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
        let ports = Ports::new(server.port());
        Ok(Self { socket, server: server.ip(), ports, will: Vec::new(), metrics })
    }

    pub(crate) fn source(&self) -> SocketAddr {
        self.socket.address
    }

    /// Acts on one binary message from the player.
    pub(crate) fn handle_message(&mut self, message: &[u8]) {
        match Frame::parse(message) {
            Some(Frame::Will(entries)) => entries.clone_into(&mut self.will),
            Some(Frame::Datagram { port, bytes }) => self.send(port, bytes),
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
                    return Poll::Ready(Ok(wrap(port, &inbox[..length])));
                }
                self.metrics.dropped.count("stranger");
            }
        })
    }

    fn port_for(&self, sender: SocketAddr) -> Option<u16> {
        self.ports.player_port(sender.port()).filter(|_| sender.ip() == self.server)
    }

    fn send(&mut self, port: u16, datagram: &[u8]) {
        let Some(port) = self.ports.real_port(port) else {
            return self.metrics.dropped.count("other_port");
        };
        match self.socket.send(datagram, SocketAddr::new(self.server, port)) {
            Ok(_) => self.metrics.to_server.count(datagram.len()),
            Err(_) => self.metrics.dropped.count("send_failed"),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let will = std::mem::take(&mut self.will);
        for (port, datagram) in will_datagrams(&will) {
            self.send(port, datagram);
        }
        self.metrics.wills.add(usize::from(!will.is_empty()));
    }
}

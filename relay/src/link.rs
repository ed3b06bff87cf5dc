//! One player's UDP socket.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use mio::net::UdpSocket;
use mio::{Registry, Token};

use crate::frame::{Frame, Ports, will_datagrams, wrap};
use crate::metrics::Metrics;

const MAX_DATAGRAM_BYTES: usize = 65_536;

thread_local! {
    /// Shared, so that no datagram is cut short and yet no player pays for a buffer.
    static INBOX: RefCell<Vec<u8>> = RefCell::new(vec![0; MAX_DATAGRAM_BYTES]);
}

/// Dropping a link sends its will, so that no way of ending can forget to.
pub(crate) struct Link {
    /// Unconnected, because it must hear both of the server's ports.
    socket: UdpSocket,
    pub source: SocketAddr,
    server: IpAddr,
    ports: Ports,
    /// The player's latest datagram and its port, until [`Self::send_held`].
    held: Option<(u16, Vec<u8>)>,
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
        let socket = UdpSocket::bind((source, 0).into())?;
        let (source, ports) = (socket.local_addr()?, Ports::new(server.port()));
        Ok(Self {
            socket,
            source,
            server: server.ip(),
            ports,
            held: None,
            will: Vec::new(),
            metrics,
        })
    }

    /// Whether events go on coming for as long as a datagram is waiting. If not, only a refused
    /// read brings the next.
    pub(crate) const REMINDS: bool = cfg!(target_os = "linux");

    /// Level-triggered, which mio does not offer.
    #[cfg(target_os = "linux")]
    pub(crate) fn register(&mut self, registry: &Registry, token: Token) -> io::Result<()> {
        use rustix::event::epoll::{EventData, EventFlags, add};
        Ok(add(registry, &self.socket, EventData::new_u64(token.0 as u64), EventFlags::IN)?)
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn register(&mut self, registry: &Registry, token: Token) -> io::Result<()> {
        registry.register(&mut self.socket, token, mio::Interest::READABLE)
    }

    /// Acts on one binary message from the player.
    pub(crate) fn handle_message(&mut self, message: &[u8]) {
        match Frame::parse(message) {
            Some(Frame::Will(entries)) => entries.clone_into(&mut self.will),
            Some(Frame::Datagram { port, bytes }) => {
                self.send_held();
                self.held = Some((port, bytes.to_vec()));
            }
            None => self.metrics.dropped.count("not_a_frame"),
        }
    }

    pub(crate) fn send_held(&mut self) {
        if let Some((port, datagram)) = self.held.take() {
            self.send(port, &datagram);
        }
    }

    /// Takes one datagram, and gives the message for the player unless it was a stranger's.
    pub(crate) fn receive(&mut self) -> io::Result<Option<Vec<u8>>> {
        INBOX.with_borrow_mut(|inbox| {
            let (length, sender) = match self.socket.recv_from(inbox) {
                // Windows reports here that an earlier datagram found the port closed.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => return Ok(None),
                received => received?,
            };
            let Some(port) = self.port_for(sender) else {
                self.metrics.dropped.count("stranger");
                return Ok(None);
            };
            self.metrics.to_player.count(length);
            Ok(Some(wrap(port, &inbox[..length])))
        })
    }

    fn port_for(&self, sender: SocketAddr) -> Option<u16> {
        self.ports.player_port(sender.port()).filter(|_| sender.ip() == self.server)
    }

    /// Never waits: a datagram that cannot go now is lost, as on any network.
    fn send(&mut self, port: u16, datagram: &[u8]) {
        let Some(port) = self.ports.real_port(port) else {
            return self.metrics.dropped.count("other_port");
        };
        match self.socket.send_to(datagram, SocketAddr::new(self.server, port)) {
            Ok(_) => self.metrics.to_server.count(datagram.len()),
            Err(_) => self.metrics.dropped.count("send_failed"),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.send_held();
        let will = std::mem::take(&mut self.will);
        for (port, datagram) in will_datagrams(&will) {
            self.send(port, datagram);
        }
        self.metrics.wills.add(usize::from(!will.is_empty()));
    }
}

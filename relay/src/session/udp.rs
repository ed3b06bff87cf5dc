//! The UDP socket through which one player reaches their server.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use socket2::SockRef;
use tokio::io::ReadBuf;
use tokio::net::UdpSocket;

use crate::frame::{Frame, Ports, will_datagrams, wrap};
use crate::metrics::Metrics;

const MAX_DATAGRAM_BYTES: usize = 65_536;

thread_local! {
    /// Players share this buffer, so that no datagram is cut short and yet none of them pays for it.
    static RECEIVE_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; MAX_DATAGRAM_BYTES]);
}

/// Dropping the socket sends the player's will, so that no way of ending can forget to.
pub(super) struct ServerSocket {
    /// The socket is not connected, because it must hear both of the server's ports.
    socket: UdpSocket,
    /// The address at which the server sees the player.
    pub source: SocketAddr,
    server: IpAddr,
    ports: Ports,
    will: Vec<u8>,
    metrics: Arc<Metrics>,
}

impl ServerSocket {
    pub(super) fn open(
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
        let socket = std::net::UdpSocket::bind((source, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            source: socket.local_addr()?,
            socket: UdpSocket::from_std(socket)?,
            server: server.ip(),
            ports: Ports::new(server.port()),
            will: Vec::new(),
            metrics,
        })
    }

    /// Acts on one binary message from the player.
    pub(super) fn handle_message(&mut self, message: &[u8]) {
        match Frame::parse(message) {
            Some(Frame::Will(entries)) => entries.clone_into(&mut self.will),
            Some(Frame::Datagram { port, bytes }) => self.send(port, bytes),
            None => self.metrics.dropped.count("not_a_frame"),
        }
    }

    /// Gives the server's next datagram as a message for the player.
    pub(super) fn poll_message(&self, cx: &mut Context) -> Poll<io::Result<Vec<u8>>> {
        RECEIVE_BUFFER.with_borrow_mut(|buffer| {
            loop {
                let mut datagram = ReadBuf::new(buffer);
                let sender = match ready!(self.socket.poll_recv_from(cx, &mut datagram)) {
                    // Windows reports here that an earlier datagram found the port closed.
                    Err(error) if error.kind() == ErrorKind::ConnectionReset => continue,
                    sender => sender?,
                };
                if let Some(port) = self.port_for(sender) {
                    self.metrics.to_player.count(datagram.filled().len());
                    return Poll::Ready(Ok(wrap(port, datagram.filled())));
                }
                self.metrics.dropped.count("stranger");
            }
        })
    }

    fn port_for(&self, sender: SocketAddr) -> Option<u16> {
        self.ports.player_port(sender.port()).filter(|_| sender.ip() == self.server)
    }

    /// A datagram that cannot go now is lost, as on any network.
    fn send(&mut self, port: u16, datagram: &[u8]) {
        let Some(port) = self.ports.real_port(port) else {
            return self.metrics.dropped.count("other_port");
        };
        let to = SocketAddr::new(self.server, port).into();
        // tokio's `try_send_to` would refuse until the runtime has seen the new socket writable.
        match SockRef::from(&self.socket).send_to(datagram, &to) {
            Ok(_) => self.metrics.to_server.count(datagram.len()),
            Err(_) => self.metrics.dropped.count("send_failed"),
        }
    }
}

impl Drop for ServerSocket {
    fn drop(&mut self) {
        let will = std::mem::take(&mut self.will);
        for (port, datagram) in will_datagrams(&will) {
            self.send(port, datagram);
        }
        self.metrics.wills.add(usize::from(!will.is_empty()));
    }
}

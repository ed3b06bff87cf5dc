//! A UDP socket that is waited on for input only.
//!
//! tokio's own also waits for room to write, which the kernel then announces after every send:
//! half as many calls to `epoll_wait` again, for nothing.

use std::io;
use std::net::SocketAddr;
use std::task::{Context, Poll, ready};

#[cfg(unix)]
type Socket = tokio::io::unix::AsyncFd<std::net::UdpSocket>;
#[cfg(not(unix))]
type Socket = tokio::net::UdpSocket;

pub(crate) struct Udp {
    socket: Socket,
    pub address: SocketAddr,
}

impl Udp {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = std::net::UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        #[cfg(unix)]
        #[allow(unsafe_code)]
        // SAFETY: the socket owns its descriptor, and is neither replaced nor closed in there.
        let socket =
            unsafe { Socket::register_with_interest(socket, tokio::io::Interest::READABLE) }?;
        #[cfg(not(unix))]
        let socket = Socket::from_std(socket)?;
        Ok(Self { socket, address })
    }

    /// Never waits: a datagram that cannot go now is lost, as on any network.
    pub(crate) fn send(&self, datagram: &[u8], to: SocketAddr) -> io::Result<usize> {
        socket2::SockRef::from(&self.socket).send_to(datagram, &to.into())
    }

    #[cfg(unix)]
    pub(crate) fn poll_receive(
        &self,
        cx: &mut Context,
        buffer: &mut [u8],
    ) -> Poll<io::Result<(usize, SocketAddr)>> {
        loop {
            let mut readable = ready!(self.socket.poll_read_ready(cx))?;
            if let Ok(received) = readable.try_io(|socket| socket.get_ref().recv_from(buffer)) {
                return Poll::Ready(received);
            }
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn poll_receive(
        &self,
        cx: &mut Context,
        buffer: &mut [u8],
    ) -> Poll<io::Result<(usize, SocketAddr)>> {
        loop {
            let mut buffer = tokio::io::ReadBuf::new(buffer);
            match ready!(self.socket.poll_recv_from(cx, &mut buffer)) {
                // Windows reports here that an earlier datagram found the port closed.
                Err(error) if error.kind() == io::ErrorKind::ConnectionReset => {}
                sender => return Poll::Ready(sender.map(|sender| (buffer.filled().len(), sender))),
            }
        }
    }
}

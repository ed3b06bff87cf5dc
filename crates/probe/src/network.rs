//! The probe's sockets and clock.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    thread,
    time::{Duration, Instant},
};

use portalspace_game::{Port, Transmit};

/// One for the probe's own player, and one for a second.
const SOCKETS: usize = 2;
const FRAME: Duration = Duration::from_millis(15);
/// Larger than any datagram of the game's.
const BUFFER_BYTES: usize = 2048;

pub(crate) trait Network {
    /// Seconds.
    fn now(&self) -> f64;
    /// Lets a frame's time pass.
    fn wait(&mut self);
    fn send(&mut self, player: usize, transmit: Transmit);
    fn receive(&mut self, player: usize) -> Option<(Port, Vec<u8>)>;
}

pub(crate) struct Udp {
    server: SocketAddr,
    sockets: Vec<UdpSocket>,
    start: Instant,
}

impl Udp {
    pub(crate) fn to(server: &str) -> io::Result<Self> {
        let unfit = |why| io::Error::new(io::ErrorKind::InvalidInput, why);
        let server = server.to_socket_addrs()?.find(SocketAddr::is_ipv4);
        let server = server.ok_or_else(|| unfit("it has no IPv4 address, which ACE needs"))?;
        if !(1..u16::MAX).contains(&server.port()) {
            return Err(unfit("the port must be 1 to 65534, since the next one is used too"));
        }
        let local =
            if server.ip().is_loopback() { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
        let open = |_| {
            // Not connected, since answers come from two ports.
            let socket = UdpSocket::bind((IpAddr::V4(local), 0))?;
            socket.set_nonblocking(true).map(|()| socket)
        };
        Ok(Self {
            server,
            sockets: (0..SOCKETS).map(open).collect::<io::Result<_>>()?,
            start: Instant::now(),
        })
    }
}

impl Network for Udp {
    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    fn wait(&mut self) {
        thread::sleep(FRAME);
    }

    fn send(&mut self, player: usize, Transmit { port, bytes }: Transmit) {
        // A datagram that cannot be sent is a lost one: the transport repeats it, or reports silence.
        let _ = self.sockets[player]
            .send_to(&bytes, (self.server.ip(), self.server.port() + port.offset()));
    }

    fn receive(&mut self, player: usize) -> Option<(Port, Vec<u8>)> {
        let mut buffer = [0; BUFFER_BYTES];
        loop {
            let (size, from) = self.sockets[player].recv_from(&mut buffer).ok()?;
            let port = Port::from_offset(from.port().wrapping_sub(self.server.port()));
            if let Some(port) = port.filter(|_| from.ip() == self.server.ip()) {
                return Some((port, buffer[..size].to_vec()));
            }
        }
    }
}

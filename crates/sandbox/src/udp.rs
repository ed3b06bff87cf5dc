//! Runs a [`Sandbox`] on two loopback UDP ports, on threads of its own.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use portalspace_protocol::transport::{MAX_DATAGRAM, Port};

use crate::Sandbox;

/// The longest that the world goes without a tick.
const TICK: Duration = Duration::from_millis(20);
/// How soon a listening thread notices that it should stop.
const STOP_POLL: Duration = Duration::from_millis(100);
/// How many datagrams may wait for the world's thread before the sockets' own buffers fill.
const BACKLOG: usize = 1024;
const PORT_ATTEMPTS: usize = 50;

type Arrival = (SocketAddr, Port, Vec<u8>);

/// A running practice server. Dropping it stops the server.
#[derive(Debug)]
pub struct UdpServer {
    address: SocketAddr,
    stop: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

impl UdpServer {
    /// Listens on `port` and the one after it, or with `None` on any free pair.
    pub fn start(sandbox: Sandbox, port: Option<u16>) -> io::Result<Self> {
        let sockets = match port.filter(|&port| port != 0) {
            Some(port) => bind_pair(port)?,
            None => {
                (1..PORT_ATTEMPTS).fold(bind_pair(0), |got, _| got.or_else(|_| bind_pair(0)))?
            }
        };
        let address = sockets[0].local_addr()?;
        let mut server = Self { address, stop: Arc::default(), threads: Vec::new() };
        let (sender, arrivals) = mpsc::sync_channel(BACKLOG);
        for (socket, port) in sockets.iter().zip([Port::First, Port::Second]) {
            let (socket, sender, stop) = (socket.try_clone()?, sender.clone(), server.stop.clone());
            socket.set_read_timeout(Some(STOP_POLL))?;
            server.spawn(move || listen(&socket, port, &sender, &stop))?;
        }
        server.spawn(move || serve(sandbox, &sockets, &arrivals))?;
        Ok(server)
    }

    /// The first of its two ports.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    fn spawn(&mut self, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
        self.threads.push(thread::Builder::new().name("practice server".into()).spawn(work)?);
        Ok(())
    }
}

impl Drop for UdpServer {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        for thread in self.threads.drain(..) {
            // A thread that panicked has already said so.
            let _ = thread.join();
        }
    }
}

fn bind_pair(port: u16) -> io::Result<[UdpSocket; 2]> {
    let bind = |port: u16| {
        UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on UDP port {port}: {error}"))
        })
    };
    let first = bind(port)?;
    let next = first.local_addr()?.port().checked_add(1).ok_or_else(|| {
        io::Error::new(
            io::ErrorKind::InvalidInput,
            "two UDP ports are needed, and 65535 is the last",
        )
    })?;
    Ok([first, bind(next)?])
}

fn listen(socket: &UdpSocket, port: Port, arrivals: &SyncSender<Arrival>, stop: &AtomicBool) {
    // One byte more, so that an oversized datagram is seen to be one.
    let mut buffer = [0; MAX_DATAGRAM + 1];
    while !stop.load(Ordering::Relaxed) {
        // An error is the timeout, or word that an earlier datagram found nobody.
        if let Ok((size, from)) = socket.recv_from(&mut buffer)
            && arrivals.send((from, port, buffer[..size].to_vec())).is_err()
        {
            return;
        }
    }
}

/// Ends when both listeners have.
fn serve(mut sandbox: Sandbox, sockets: &[UdpSocket; 2], arrivals: &Receiver<Arrival>) {
    let start = Instant::now();
    loop {
        match arrivals.recv_timeout(TICK) {
            Ok((from, port, bytes)) => {
                sandbox.handle_datagram(start.elapsed().as_secs_f64(), from, port, &bytes);
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
        }
        sandbox.handle_timeout(start.elapsed().as_secs_f64());
        while let Some(transmit) = sandbox.poll_transmit() {
            let socket = &sockets[usize::from(transmit.port.offset())];
            if let Err(error) = socket.send_to(&transmit.bytes, transmit.to) {
                tracing::debug!("a datagram to {} was lost: {error}", transmit.to);
            }
        }
    }
}

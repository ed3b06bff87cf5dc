//! The practice server: a test peer and a demo that behaves as ACE does, awkward habits included.
//!
//! [`Sandbox`] does no I/O and reads no clock; [`UdpServer`] runs one on real sockets. A
//! [`WorldFile`] says who stands where. Everything is kept in memory.

mod character;
mod figures;
mod lobby;
mod looks;
mod motion;
mod udp;
mod world;
mod world_file;

use std::{net::SocketAddr, sync::Arc};

use portalspace_dat::Library;
use portalspace_protocol::{
    message::ServerMessage,
    transport::{Port, ServerTransmit},
};
pub use udp::UdpServer;
pub use world_file::{WorldError, WorldFile};

use crate::{lobby::Lobby, world::World};

/// A whole server. Its clock is in seconds, from 0.
///
/// Feed it with [`handle_datagram`](Self::handle_datagram), call
/// [`handle_timeout`](Self::handle_timeout) 20 to 100 times a second, and after either drain
/// [`poll_transmit`](Self::poll_transmit). The same input always gives the same output.
pub struct Sandbox {
    lobby: Lobby,
}

impl Sandbox {
    /// `library` must read its own files, not be fed. This fails if `file` names something that
    /// the data lacks.
    pub fn new(library: Arc<Library>, file: WorldFile) -> Result<Self, WorldError> {
        Ok(Self { lobby: Lobby::new(World::new(library, file)?) })
    }

    /// Takes a datagram that arrived at `port`.
    pub fn handle_datagram(&mut self, now: f64, from: SocketAddr, port: Port, datagram: &[u8]) {
        self.lobby.world.now = self.lobby.world.now.max(now);
        self.lobby.server.handle_datagram(self.lobby.world.now, from, port, datagram);
        self.lobby.exchange();
    }

    pub fn handle_timeout(&mut self, now: f64) {
        self.lobby.world.advance(now);
        self.lobby.run_timers();
        self.lobby.exchange();
    }

    /// Tells a client something that the world knows nothing of, as a benchmark does of its crowd.
    pub fn send(&mut self, to: SocketAddr, message: &ServerMessage) {
        self.lobby.send(to, message);
    }

    pub fn poll_transmit(&mut self) -> Option<ServerTransmit> {
        self.lobby.server.poll_transmit()
    }
}

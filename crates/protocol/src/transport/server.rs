//! The server's end of many connections: finds the session that each datagram belongs to.

use std::{
    collections::{BTreeMap, VecDeque},
    net::SocketAddr,
};

use super::{
    CLIENT_VERSION, KeyStream, LoginRequest, MAX_DATAGRAM, Message, Offer, Packet, Port, Section,
    session::{Output, Session},
};

/// Login requests beyond this many sessions get no answer.
const MAX_SESSIONS: u16 = 1024;

/// Both ports of a server, behaving as ACE does, flaws included: a client that survives this
/// should survive ACE. A session is named by the address that its login request came from.
///
/// 1. Feed it with [`handle_datagram`](Self::handle_datagram), and call
///    [`handle_timeout`](Self::handle_timeout) several times a second.
/// 2. Drain [`poll_event`](Self::poll_event). Answer each login with [`accept`](Self::accept), or
///    with a message that says why not and then [`close`](Self::close).
/// 3. Drain [`poll_transmit`](Self::poll_transmit).
#[derive(Debug)]
pub struct Server {
    sessions: BTreeMap<SocketAddr, Session>,
    random: KeyStream,
    output: Output,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerTransmit {
    pub to: SocketAddr,
    /// The port to send it from.
    pub port: Port,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ServerEvent {
    Login(Box<LoginRequest>),
    /// The handshake is complete.
    Connected,
    Message(Message),
    /// The client's echo clock keeps drifting from wall time. ACE logs the character off.
    ClockWrong,
    /// The client left or fell silent. It does not follow [`Server::close`].
    Closed,
}

impl Server {
    /// `seed` decides the cookies and keys. `epoch` is the game's clock when `now` is 0.
    pub fn new(seed: u32, epoch: f64) -> Self {
        let output =
            Output { now: 0.0, epoch, transmits: VecDeque::new(), events: VecDeque::new() };
        Self { sessions: BTreeMap::new(), random: KeyStream::new(seed), output }
    }

    /// Takes a datagram that arrived at `port`. A bad one is dropped without a word.
    pub fn handle_datagram(&mut self, now: f64, from: SocketAddr, port: Port, datagram: &[u8]) {
        self.output.now = now;
        let Some(packet) = Packet::decode(datagram).ok().filter(|_| datagram.len() <= MAX_DATAGRAM)
        else {
            return;
        };
        match (port, &packet.sections[..]) {
            (Port::Second, &[Section::ConnectResponse(cookie)]) => {
                // It may come from another of the client's ports, which then gets all that we send.
                for (_, session) in self.sessions.iter_mut().filter(|(at, _)| at.ip() == from.ip())
                {
                    session.handle_response(cookie, from, &mut self.output);
                }
            }
            (Port::Second, _) | (_, [Section::ConnectResponse(_)]) => {}
            (Port::First, [Section::LoginRequest(request)]) => self.handle_login(from, request),
            (Port::First, _) => {
                if let Some(session) = self.sessions.get_mut(&from).filter(|s| s.id() == packet.id)
                {
                    session.handle_packet(packet, &mut self.output);
                }
            }
        }
    }

    pub fn handle_timeout(&mut self, now: f64) {
        self.output.now = now;
        self.sessions.retain(|_, session| session.run_timers(&mut self.output));
    }

    /// Lets a login go on to its handshake.
    pub fn accept(&mut self, client: SocketAddr) {
        if let Some(session) = self.sessions.get_mut(&client) {
            session.accept(self.output.now);
        }
    }

    /// Queues a message. Each queue is flushed by itself, the lowest first, so messages keep their
    /// order only within a queue.
    pub fn send(&mut self, client: SocketAddr, queue: u16, bytes: Vec<u8>) {
        if let Some(session) = self.sessions.get_mut(&client) {
            session.send(Message { queue, bytes });
        }
    }

    /// Ends a session as ACE does: what is queued still leaves, and then there is silence.
    pub fn close(&mut self, client: SocketAddr) {
        if let Some(session) = self.sessions.get_mut(&client) {
            session.close(self.output.now);
        }
    }

    pub fn poll_event(&mut self) -> Option<(SocketAddr, ServerEvent)> {
        self.output.events.pop_front()
    }

    pub fn poll_transmit(&mut self) -> Option<ServerTransmit> {
        if self.output.transmits.is_empty() {
            self.sessions.values_mut().for_each(|session| session.flush(&mut self.output));
        }
        self.output.transmits.pop_front()
    }

    /// How many sessions there are, unfinished and dying ones included.
    pub fn sessions(&self) -> usize {
        self.sessions.len()
    }

    /// How many packets, fragments and messages are being held, in both directions.
    pub fn queued(&self) -> usize {
        self.sessions.values().map(Session::queued).sum()
    }

    fn handle_login(&mut self, from: SocketAddr, request: &LoginRequest) {
        if let Some(session) = self.sessions.get(&from) {
            if session.is_half_open() {
                self.sessions.remove(&from);
                self.output.events.push_back((from, ServerEvent::Closed));
            }
            return;
        }
        let mut taken: Vec<u16> = self.sessions.values().map(Session::id).collect();
        taken.sort_unstable();
        let Some(id) = (0..MAX_SESSIONS).find(|id| taken.binary_search(id).is_err()) else {
            return;
        };
        let [low, high, server_seed, client_seed] = [(); 4].map(|()| self.random.next_key());
        let offer = Offer {
            server_time: self.output.game_time(),
            cookie: u64::from(high) << 32 | u64::from(low),
            client_id: id.into(),
            server_seed,
            client_seed,
            padding: 0,
        };
        let session =
            Session::new(from, offer, request.version == CLIENT_VERSION, &mut self.output);
        self.sessions.insert(from, session);
        self.output.events.push_back((from, ServerEvent::Login(Box::new(request.clone()))));
    }
}

//! The client's end of a connection.

mod receive;
mod send;

use std::collections::VecDeque;

use super::{
    Fragment, KeyStream, LoginRequest, MAX_DATAGRAM, Message, Offer, Packet, PacketError, Port,
    Section,
    fragment::Assembler,
    window::{Incoming, Outgoing},
};

// Durations are in seconds.
const LOGIN_TIMEOUT: f64 = 15.0;
/// ACE sends something every 2 s, and itself gives up after 60.
const SILENCE_TIMEOUT: f64 = 30.0;
const ACK_INTERVAL: f64 = 2.0;
const ASSUMED_ROUND_TRIP: f64 = 0.15;

/// The most packets unacknowledged. ACE ends a session that gets 256 ahead of a gap.
const SEND_WINDOW: usize = 128;
/// The most messages that may wait for room in the window.
const MAX_WAITING: usize = 8192;

/// One connection to a server.
///
/// 1. Feed it with [`handle_datagram`](Self::handle_datagram) and [`send`](Self::send), and call
///    [`handle_timeout`](Self::handle_timeout) several times a second if you can. Incoming
///    datagrams alone keep a session alive, since each runs the timers too.
/// 2. After any of those, drain [`poll_event`](Self::poll_event) and
///    [`poll_transmit`](Self::poll_transmit).
#[derive(Debug)]
pub struct Client {
    state: State,
    /// There from the server's offer on.
    link: Option<Link>,
    started: f64,
    now: f64,
    last_heard: f64,
    waiting: Vec<Message>,
    transmits: VecDeque<Transmit>,
    events: VecDeque<Event>,
    counters: Counters,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transmit {
    pub port: Port,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The server has opened a session, so [`Client::disconnect_datagram`] has a new value.
    Offered,
    /// The handshake is complete.
    Connected,
    Message(Message),
    /// The last event. It does not follow [`Client::disconnect`].
    Closed(CloseReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CloseReason {
    #[error("the server did not answer; it may be down, or its address may be wrong")]
    ServerSilent,
    #[error("the server answered on its first UDP port but not on the next one")]
    HandshakeUnanswered,
    /// The message just before this event says why.
    #[error("the server refused the login")]
    Refused,
    #[error("nothing has come from the server for {SILENCE_TIMEOUT} seconds")]
    TimedOut,
    #[error("the server closed the connection")]
    Disconnected,
    #[error("the server no longer has packets that were lost on the way")]
    PacketsLost,
    #[error("the server has stopped taking what is sent to it")]
    Stalled,
    #[error("the server sent too many messages that it never completed")]
    Overrun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the account name and password are too long to send")]
pub struct LoginTooLong;

/// Totals since the connection began, in datagrams unless named otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub sent: u64,
    pub received: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    pub malformed: u64,
    pub bad_checksums: u64,
    pub duplicates: u64,
    /// Our packets sent again.
    pub resent: u64,
    /// The server's packets asked for again.
    pub requested: u64,
}

#[derive(Debug)]
enum State {
    Handshake { login: Packet, next_login: f64, next_response: f64, give_up: f64 },
    Connected { next_ack: f64, next_echo: f64 },
    Closed,
}

#[derive(Debug)]
struct Link {
    offer: Offer,
    outgoing: Outgoing,
    next_message: u32,
    /// Packed, and waiting for room in the window.
    backlog: VecDeque<Vec<Fragment>>,
    incoming: Incoming,
    server_keys: KeyStream,
    assembler: Assembler,
    /// The highest number that the server is known to have used.
    newest: u32,
    /// When to ask for missing packets, while there are any.
    next_request: Option<f64>,
    echo: Option<Echo>,
    round_trip: Option<f64>,
    /// The server's clock less ours.
    clock_offset: f64,
}

/// The echo request whose answer is awaited.
#[derive(Clone, Copy, Debug)]
struct Echo {
    stamp: f32,
    sent: f64,
    /// [`Counters::resent`] then. If it has grown, the echo may have waited behind a gap.
    resent: u64,
}

impl Client {
    pub fn connect(now: f64, login: LoginRequest) -> Result<Self, LoginTooLong> {
        let login = Packet::with(Section::LoginRequest(Box::new(login)));
        if login.encode().len() > MAX_DATAGRAM {
            return Err(LoginTooLong);
        }
        let give_up = now + LOGIN_TIMEOUT;
        let mut client = Self {
            state: State::Handshake { login, next_login: now, next_response: now, give_up },
            link: None,
            started: now,
            now,
            last_heard: now,
            waiting: Vec::new(),
            transmits: VecDeque::new(),
            events: VecDeque::new(),
            counters: Counters::default(),
        };
        client.handle_timeout(now);
        Ok(client)
    }

    /// Takes a datagram that came from `port`. A bad one is counted and dropped.
    pub fn handle_datagram(&mut self, now: f64, port: Port, datagram: &[u8]) {
        self.now = self.now.max(now);
        self.counters.received += 1;
        self.counters.bytes_received += datagram.len() as u64;
        match Packet::decode(datagram) {
            Ok(_) if self.is_closed() => {}
            Ok(packet) => self.handle_packet(port, packet),
            Err(PacketError::Checksum) => self.counters.bad_checksums += 1,
            Err(PacketError::Malformed(_)) => self.counters.malformed += 1,
        }
        self.handle_timeout(now);
    }

    /// Does whatever has become due. The server checks `now` against its own clock, so it must be
    /// wall time, never a sum of frame times.
    pub fn handle_timeout(&mut self, now: f64) {
        self.now = self.now.max(now);
        match self.state {
            State::Handshake { .. } => self.pursue_handshake(),
            State::Connected { .. } => self.keep_alive(),
            State::Closed => return,
        }
        self.request_missing();
    }

    /// Queues a message. Those sent before the handshake is complete wait for it.
    pub fn send(&mut self, queue: u16, bytes: Vec<u8>) {
        if self.waiting.len() >= MAX_WAITING {
            self.close(CloseReason::Stalled);
        } else if !self.is_closed() {
            self.waiting.push(Message { queue, bytes });
        }
    }

    /// Ends the connection at once. Drain [`poll_transmit`](Self::poll_transmit) afterwards.
    pub fn disconnect(&mut self) {
        if !self.is_closed() {
            self.flush();
            self.transmits.extend(self.disconnect_datagram());
            self.state = State::Closed;
        }
    }

    pub fn poll_transmit(&mut self) -> Option<Transmit> {
        self.flush();
        let transmit = self.transmits.pop_front()?;
        self.counters.sent += 1;
        self.counters.bytes_sent += transmit.bytes.len() as u64;
        Some(transmit)
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// A datagram that ends the session whenever it is sent: something to leave with a relay.
    pub fn disconnect_datagram(&self) -> Option<Transmit> {
        let packet = Packet { id: self.link.as_ref()?.id(), ..Packet::with(Section::Disconnect) };
        Some(Transmit { port: Port::First, bytes: Packet { iteration: 1, ..packet }.encode() })
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.state, State::Closed)
    }

    /// The server's clock at `now`, in seconds.
    pub fn server_time(&self, now: f64) -> Option<f64> {
        self.link.as_ref().map(|link| now + link.clock_offset)
    }

    /// The average round trip, in seconds.
    pub fn round_trip(&self) -> Option<f64> {
        self.link.as_ref()?.round_trip
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// How many packets, fragments and messages are being held, in both directions.
    pub fn queued(&self) -> usize {
        let held = |link: &Link| {
            let sending = link.outgoing.kept.len() + link.backlog.len();
            sending + link.incoming.parked() + link.assembler.held()
        };
        self.waiting.len() + self.link.as_ref().map_or(0, held)
    }

    fn close(&mut self, reason: CloseReason) {
        if !self.is_closed() {
            self.disconnect();
            self.events.push_back(Event::Closed(reason));
        }
    }
}

impl Link {
    fn new(now: f64, offer: Offer) -> Self {
        Self {
            offer,
            outgoing: Outgoing::new(offer.client_seed),
            next_message: 1,
            backlog: VecDeque::new(),
            incoming: Incoming::new(),
            server_keys: KeyStream::new(offer.server_seed),
            assembler: Assembler::starting_at(0),
            newest: 0,
            next_request: None,
            echo: None,
            round_trip: None,
            clock_offset: if offer.server_time.is_finite() { offer.server_time - now } else { 0.0 },
        }
    }

    fn id(&self) -> u16 {
        self.offer.client_id as u16
    }

    fn has_room(&self) -> bool {
        self.outgoing.kept.len() < SEND_WINDOW
    }

    /// How long an answer may take before the question is taken for lost.
    fn patience(&self) -> f64 {
        (1.5 * self.round_trip.unwrap_or(ASSUMED_ROUND_TRIP) + 0.1).min(ACK_INTERVAL)
    }
}

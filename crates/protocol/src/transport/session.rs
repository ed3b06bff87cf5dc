//! One client's session on the server. ACE's flaws are kept on purpose, each with a comment.

use std::{collections::VecDeque, mem, net::SocketAddr};

use super::{
    KeyStream, Message, Offer, Packet, Port, Section, ServerEvent, ServerTransmit,
    fragment::{Assembler, pack},
    window::{Incoming, Outgoing, due},
};

const SERVER_ID: u16 = 11;

// Durations are in seconds.
/// A response to the offer is dropped until the password has been checked.
const PASSWORD_CHECK: f64 = 0.02;
const HANDSHAKE_TIMEOUT: f64 = 15.0;
const SILENCE_TIMEOUT: f64 = 60.0;
/// How long a closed session goes on acking and resending.
const LINGER: f64 = 2.0;
const ACK_INTERVAL: f64 = 2.0;
const TIME_SYNC_INTERVAL: f64 = 20.0;
const REQUEST_INTERVAL: f64 = 1.0;
/// How long an unacknowledged packet is kept.
const RETENTION: f64 = 120.0;
/// The error in the echo clock that counts against a client, if it has also grown.
const CLOCK_TOLERANCE: f64 = 2.0;
const CLOCK_GROWTH: f64 = 0.01;
const CLOCK_STRIKES: u32 = 10;

/// How many keys, or packet numbers, a client may skip.
const MAX_SKIP: u32 = 256;

/// The time, and where sessions leave their datagrams and events.
#[derive(Debug)]
pub(super) struct Output {
    pub(super) now: f64,
    pub(super) epoch: f64,
    pub(super) transmits: VecDeque<ServerTransmit>,
    pub(super) events: VecDeque<(SocketAddr, ServerEvent)>,
}

impl Output {
    pub(super) fn game_time(&self) -> f64 {
        self.epoch + self.now
    }

    fn packet(&self, sections: Vec<Section>) -> Packet {
        let time = self.game_time() as u64 as u16;
        Packet { id: SERVER_ID, time, iteration: 1, sections, ..Packet::default() }
    }
}

#[derive(Debug)]
pub(super) struct Session {
    client: SocketAddr,
    /// Where our datagrams go, and from which port.
    route: (SocketAddr, Port),
    offer: Offer,
    /// False for a client of the wrong version, which is told no keys.
    offered: bool,
    state: State,
    expires: f64,
    outgoing: Outgoing,
    waiting: Vec<Message>,
    next_message: u32,
    incoming: Incoming,
    client_keys: KeyStream,
    assembler: Assembler,
    next_ack: f64,
    next_time_sync: f64,
    next_request: f64,
    /// The newest echo request not yet answered. Older ones never are.
    echo: Option<f32>,
    clock_check: Option<ClockCheck>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Undecided,
    Accepted { checked_at: f64 },
    Connected,
    Closing,
}

#[derive(Debug)]
struct ClockCheck {
    /// Our clock less the client's, at its first echo.
    offset: f64,
    error: f64,
    strikes: u32,
}

impl Session {
    pub(super) fn new(client: SocketAddr, offer: Offer, offered: bool, out: &mut Output) -> Self {
        let session = Self {
            client,
            route: (client, Port::First),
            offer,
            offered,
            state: State::Undecided,
            expires: out.now + HANDSHAKE_TIMEOUT,
            outgoing: Outgoing::new(offer.server_seed),
            waiting: Vec::new(),
            next_message: 0,
            incoming: Incoming::new(),
            client_keys: KeyStream::new(offer.client_seed),
            assembler: Assembler::starting_at(1),
            next_ack: out.now + ACK_INTERVAL,
            next_time_sync: out.now,
            next_request: out.now,
            echo: None,
            clock_check: None,
        };
        if offered {
            session.transmit(out.packet(vec![Section::ConnectRequest(offer)]).encode(), out);
        }
        session
    }

    pub(super) fn id(&self) -> u16 {
        self.offer.client_id as u16
    }

    pub(super) fn is_half_open(&self) -> bool {
        matches!(self.state, State::Accepted { .. })
    }

    pub(super) fn queued(&self) -> usize {
        self.waiting.len()
            + self.outgoing.kept.len()
            + self.incoming.parked()
            + self.assembler.held()
    }

    pub(super) fn accept(&mut self, now: f64) {
        if self.state == State::Undecided {
            self.state = State::Accepted { checked_at: now + PASSWORD_CHECK };
        }
    }

    pub(super) fn send(&mut self, message: Message) {
        if self.state != State::Closing {
            self.waiting.push(message);
        }
    }

    pub(super) fn close(&mut self, now: f64) {
        if self.state != State::Closing {
            (self.state, self.expires) = (State::Closing, now + LINGER);
        }
    }

    fn drop_client(&mut self, out: &mut Output) {
        if self.state != State::Closing {
            out.events.push_back((self.client, ServerEvent::Closed));
        }
        self.close(out.now);
    }

    pub(super) fn handle_response(&mut self, cookie: u64, from: SocketAddr, out: &mut Output) {
        if cookie == self.offer.cookie
            && matches!(self.state, State::Accepted { checked_at } if out.now >= checked_at)
        {
            (self.state, self.route) = (State::Connected, (from, Port::Second));
            self.expires = out.now + SILENCE_TIMEOUT;
            out.events.push_back((self.client, ServerEvent::Connected));
        }
    }

    pub(super) fn handle_packet(&mut self, packet: Packet, out: &mut Output) {
        // The key is spent here, even if the packet is then thrown away.
        if packet.key.is_some_and(|key| !self.client_keys.spend_within(MAX_SKIP as usize + 1, key))
        {
            return;
        }
        for section in &packet.sections {
            match section {
                // Only in cleartext, and it does not count as a sign of life.
                Section::RequestRetransmit(wanted) if packet.key.is_none() => {
                    return self.resend(wanted, out);
                }
                Section::Disconnect | Section::NetErrorDisconnect(_) => {
                    return self.drop_client(out);
                }
                _ => {}
            }
        }
        if self.state != State::Connected {
            return;
        }
        self.expires = out.now + SILENCE_TIMEOUT;

        let repeated_ack = !packet.has_own_number() && packet.sequence == self.incoming.received;
        match self.incoming.lead(packet.sequence) {
            0 if packet.sequence != 0 && !repeated_ack => {}
            0 | 1 => {
                let mut next = Some(packet);
                while let Some(packet) = next {
                    self.handle_in_order(packet, out);
                    next = self.incoming.take_next();
                }
            }
            lead if lead > MAX_SKIP + 2 => self.drop_client(out),
            lead => {
                // Even a pure ack is parked, and then keeps the real packet of its number out.
                let newest = packet.sequence;
                self.incoming.park(packet);
                // One packet past a gap is not enough to make ACE ask.
                if lead > 2 && due(&mut self.next_request, out.now, REQUEST_INTERVAL) {
                    let missing = self.incoming.missing(newest);
                    self.transmit_unnumbered(Section::RequestRetransmit(missing), out);
                }
            }
        }
    }

    fn handle_in_order(&mut self, packet: Packet, out: &mut Output) {
        for section in &packet.sections {
            match *section {
                Section::Ack(sequence) => self.outgoing.forget_through(sequence.saturating_sub(1)),
                Section::EchoRequest(stamp) => {
                    self.echo = Some(stamp);
                    self.check_clock(stamp, out);
                }
                _ => {}
            }
        }
        if packet.sequence != 0 && packet.has_own_number() {
            self.incoming.received = packet.sequence;
        }
        packet.fragments.into_iter().for_each(|fragment| self.assembler.add(fragment));
        while let Some(message) = self.assembler.pop() {
            out.events.push_back((self.client, ServerEvent::Message(message)));
        }
        if self.assembler.is_overrun() {
            self.drop_client(out);
        }
    }

    fn check_clock(&mut self, stamp: f32, out: &mut Output) {
        let offset = out.now - f64::from(stamp);
        let check = self.clock_check.get_or_insert(ClockCheck { offset, error: 0.0, strikes: 0 });
        let error = (offset - check.offset).abs();
        let worse = error > CLOCK_TOLERANCE && error > check.error + CLOCK_GROWTH;
        (check.error, check.strikes) = if worse { (error, check.strikes + 1) } else { (0.0, 0) };
        if check.strikes >= CLOCK_STRIKES {
            self.clock_check = None;
            out.events.push_back((self.client, ServerEvent::ClockWrong));
        }
    }

    /// Nothing is ever resent unasked.
    fn resend(&mut self, wanted: &[u32], out: &mut Output) {
        let mut gone = Vec::new();
        for &sequence in wanted {
            match self.outgoing.get(sequence).map(|sent| sent.resend(out.now)) {
                Some(datagram) => self.transmit(datagram, out),
                None => gone.push(sequence),
            }
        }
        if !gone.is_empty() {
            // It takes a number but no key.
            let packet = out.packet(vec![Section::RejectRetransmit(gone)]);
            let datagram = self.outgoing.send_cleartext(out.now, packet);
            self.transmit(datagram, out);
        }
    }

    /// False once the session is over.
    pub(super) fn run_timers(&mut self, out: &mut Output) -> bool {
        while self.outgoing.kept.pop_front_if(|sent| out.now - sent.at > RETENTION).is_some() {}
        if out.now <= self.expires {
            return true;
        }
        self.flush(out);
        self.drop_client(out);
        false
    }

    pub(super) fn flush(&mut self, out: &mut Output) {
        let mut sections = Vec::new();
        if due(&mut self.next_ack, out.now, ACK_INTERVAL) {
            sections.push(Section::Ack(self.incoming.received));
        }
        if self.state == State::Connected
            && due(&mut self.next_time_sync, out.now, TIME_SYNC_INTERVAL)
        {
            sections.push(Section::TimeSync(out.game_time()));
        }
        if let Some(stamp) = self.echo.take() {
            sections.push(Section::EchoResponse([stamp, out.game_time() as f32 - stamp]));
        }
        match sections[..] {
            [] => {}
            [Section::Ack(received)] => self.transmit_unnumbered(Section::Ack(received), out),
            _ => self.transmit_numbered(out.packet(sections), out),
        }

        let mut waiting = mem::take(&mut self.waiting);
        while let Some(queue) = waiting.iter().map(|message| message.queue).min() {
            let bundle = waiting.extract_if(.., |message| message.queue == queue).collect();
            for fragments in pack(bundle, &mut self.next_message) {
                self.transmit_numbered(Packet { fragments, ..out.packet(Vec::new()) }, out);
            }
        }
    }

    fn transmit_numbered(&mut self, packet: Packet, out: &mut Output) {
        let datagram = if self.offered {
            self.outgoing.send(out.now, packet)
        } else {
            // Numbered 0, under a key that the client cannot know.
            Packet { key: Some(self.offer.server_seed), ..packet }.encode()
        };
        self.transmit(datagram, out);
    }

    /// Sends a cleartext packet that repeats the last number.
    fn transmit_unnumbered(&self, section: Section, out: &mut Output) {
        let sequence = self.outgoing.last().unwrap_or(0);
        self.transmit(Packet { sequence, ..out.packet(vec![section]) }.encode(), out);
    }

    fn transmit(&self, bytes: Vec<u8>, out: &mut Output) {
        let (to, port) = self.route;
        out.transmits.push_back(ServerTransmit { to, port, bytes });
    }
}

//! Packets, and the two state machines under a peer that knows the keys and may send anything.

use std::{
    iter,
    net::{Ipv4Addr, SocketAddr},
};

use portalspace_protocol::transport::{
    Client, Event, KeyStream, LoginRequest, MAX_DATAGRAM, Offer, Packet, Port, Section, Server,
    ServerEvent,
};

use crate::{
    check::{round_trip, within_memory},
    script,
};

// Bytes of memory for each byte of input.
const PACKET_MEMORY: usize = 16;
/// Each four bytes of a request can have a whole packet sent again.
const CONNECTION_MEMORY: usize = 512;

/// In seconds, and longer than any timeout.
const LONG_SILENCE: f64 = 1000.0;
/// The queue of the messages that are sent to the peer.
const QUEUE: u16 = 9;

/// The input is a datagram. It is tried as it is, and with its size and checksum put right.
pub fn packet(input: &[u8]) -> bool {
    let decoded = within_memory(input, PACKET_MEMORY, || [Packet::decode(input).ok(), mend(input)]);
    decoded.iter().flatten().for_each(|packet| round_trip(packet, Packet::encode, Packet::decode));
    decoded.iter().any(Option::is_some)
}

/// The input is a script of [`Step`]s by the server. True if a message was delivered.
pub fn transport_client(input: &[u8]) -> bool {
    within_memory(input, CONNECTION_MEMORY, || {
        let mut client = Client::connect(0.0, LoginRequest::new("tester", "secret")).unwrap();
        let (mut now, mut keys, mut delivered, mut closed) = (0.0, Keys::new(0), 0, false);
        for step in Step::all(input) {
            now += step.wait();
            let mut offer = None;
            let datagram = step.datagram(|packet| {
                offer = offer_in(packet);
                keys.sign(packet);
            });
            client.handle_datagram(now, step.port(), &datagram);
            if step.has(Step::REPLY) {
                client.send(QUEUE, datagram);
            }
            while let Some(event) = client.poll_event() {
                assert!(!closed, "{event:?} came after the last event");
                match event {
                    Event::Offered => keys = Keys::new(offer.map_or(0, |o| o.server_seed)),
                    Event::Connected => {}
                    Event::Message(message) => delivered += message.bytes.len(),
                    Event::Closed(_) => closed = true,
                }
            }
            for transmit in iter::from_fn(|| client.poll_transmit()) {
                assert!(transmit.bytes.len() <= MAX_DATAGRAM, "ACE would not read this");
                Packet::decode(&transmit.bytes).expect("the client sends sound packets");
            }
            assert_eq!(client.is_closed(), closed);
            assert!(client.server_time(now).into_iter().all(f64::is_finite));
            assert!(client.round_trip().is_none_or(|seconds| (0.0..=now).contains(&seconds)));
        }
        client.handle_timeout(now + LONG_SILENCE);
        assert!(client.is_closed(), "the client waits for ever");
        assert!(delivered <= input.len(), "more was delivered than was sent");
        delivered > 0
    })
}

/// The input is a script of [`Step`]s by two clients. True if a message was delivered.
pub fn transport_server(input: &[u8]) -> bool {
    within_memory(input, CONNECTION_MEMORY, || {
        let mut server = Server::new(1, 3.1e8);
        let mut peers: [Option<(Offer, Keys)>; 2] = [None, None];
        let (mut now, mut delivered) = (0.0, 0);
        for step in Step::all(input) {
            now += step.wait();
            server.handle_timeout(now);
            let peer = usize::from(step.has(Step::OTHER_CLIENT));
            // Only a name: the state machine opens no socket.
            let from = SocketAddr::from((Ipv4Addr::LOCALHOST, peer as u16));
            let datagram = step.datagram(|packet| {
                let Some((offer, keys)) = &peers[peer] else { return };
                packet.id = offer.client_id as u16;
                if let [Section::ConnectResponse(cookie)] = &mut packet.sections[..] {
                    *cookie = offer.cookie;
                }
                keys.sign(packet);
            });
            server.handle_datagram(now, from, step.port(), &datagram);
            while let Some((client, event)) = server.poll_event() {
                match event {
                    ServerEvent::Login(_) => server.accept(client),
                    ServerEvent::Message(message) => delivered += message.bytes.len(),
                    ServerEvent::ClockWrong => server.close(client),
                    ServerEvent::Connected | ServerEvent::Closed => {}
                }
            }
            if step.has(Step::REPLY) {
                server.send(from, QUEUE, datagram);
            }
            for transmit in iter::from_fn(|| server.poll_transmit()) {
                let sent = Packet::decode(&transmit.bytes).expect("the server sends sound packets");
                if let Some(offer) = offer_in(&sent) {
                    peers[peer] = Some((offer, Keys::new(offer.client_seed)));
                }
            }
        }
        server.handle_timeout(now + LONG_SILENCE);
        assert_eq!((server.sessions(), server.queued()), (0, 0), "a session outlived its client");
        assert!(delivered <= input.len(), "more was delivered than was sent");
        delivered > 0
    })
}

/// A byte of flags, a byte that says how long to wait first, and a datagram.
pub(crate) struct Step<'a> {
    flags: u8,
    wait: u8,
    datagram: &'a [u8],
}

impl<'a> Step<'a> {
    pub(crate) const SECOND_PORT: u8 = 1;
    /// The end under test then sends a message of its own.
    pub(crate) const REPLY: u8 = 2;
    const OTHER_CLIENT: u8 = 4;
    /// The datagram keeps its own size, checksum and key.
    const UNMENDED: u8 = 8;

    /// In seconds. The byte is squared, to reach from milliseconds to over a minute.
    const WAIT_UNIT: f64 = 0.002;

    pub(crate) fn write(flags: u8, wait: f64, datagram: &[u8]) -> Vec<u8> {
        [&[flags, (wait / Self::WAIT_UNIT).sqrt().ceil() as u8], datagram].concat()
    }

    fn all(input: &'a [u8]) -> impl Iterator<Item = Self> {
        let parts = script::split(input).filter_map(<[u8]>::split_first_chunk);
        parts.map(|(&[flags, wait], datagram)| Self { flags, wait, datagram })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    fn port(&self) -> Port {
        if self.has(Self::SECOND_PORT) { Port::Second } else { Port::First }
    }

    fn wait(&self) -> f64 {
        f64::from(self.wait).powi(2) * Self::WAIT_UNIT
    }

    /// What is sent: the packet after `edit`, or the bare bytes if they are no packet.
    fn datagram(&self, edit: impl FnOnce(&mut Packet)) -> Vec<u8> {
        match mend(self.datagram).filter(|_| !self.has(Self::UNMENDED)) {
            Some(mut packet) => {
                edit(&mut packet);
                packet.encode()
            }
            None => self.datagram.to_vec(),
        }
    }
}

/// Decodes a datagram whatever its size field and checksum say, since a fuzzer cannot guess those.
fn mend(datagram: &[u8]) -> Option<Packet> {
    const HEADER_SIZE: usize = 20;
    const FLAGS_AT: usize = 4;
    const SIZE_AT: usize = 16;
    const KEYED: u8 = 2;

    let size = u16::try_from(datagram.len().checked_sub(HEADER_SIZE)?).ok()?;
    let mut bytes = datagram.to_vec();
    bytes[SIZE_AT..][..2].copy_from_slice(&size.to_le_bytes());
    // Any checksum is right under some key.
    bytes[FLAGS_AT] |= KEYED;
    let packet = Packet::decode(&bytes).ok()?;
    Some(Packet { key: packet.key.filter(|_| datagram[FLAGS_AT] & KEYED != 0), ..packet })
}

fn offer_in(packet: &Packet) -> Option<Offer> {
    if let [Section::ConnectRequest(offer)] = packet.sections[..] { Some(offer) } else { None }
}

/// A peer's first keys, for its packets in the order of their numbers.
struct Keys([u32; 256]);

impl Keys {
    const FIRST_SEQUENCE: u32 = 2;

    fn new(seed: u32) -> Self {
        let mut stream = KeyStream::new(seed);
        Self(std::array::from_fn(|_| stream.next_key()))
    }

    fn sign(&self, packet: &mut Packet) {
        let index = packet.sequence.wrapping_sub(Self::FIRST_SEQUENCE) as usize % self.0.len();
        packet.key = packet.key.map(|_| self.0[index]);
    }
}

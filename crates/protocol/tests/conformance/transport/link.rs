//! A client and a server on a virtual clock, with a seeded bad network between them.

use std::{collections::BTreeMap, net::SocketAddr};

use fastrand::Rng;
use portalspace_protocol::transport::*;

pub(super) const CLIENT: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 5000);
/// Each way, in seconds.
pub(super) const LATENCY: f64 = 0.04;
const SPIKE: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Faults {
    pub(super) loss: f64,
    pub(super) duplication: f64,
    /// The most extra delay, in seconds, which reorders packets.
    pub(super) jitter: f64,
    /// Delay spikes a second, in each direction.
    pub(super) spikes: f64,
}

pub(super) struct Link {
    pub(super) now: f64,
    pub(super) client: Client,
    pub(super) server: Server,
    pub(super) faults: Faults,
    /// The time between calls of `handle_timeout`.
    pub(super) tick: f64,
    /// False for a hidden tab, whose client runs only when a datagram comes.
    pub(super) client_ticks: bool,
    pub(super) second_port_open: bool,
    pub(super) client_events: Vec<Event>,
    pub(super) server_events: Vec<ServerEvent>,
    pub(super) rng: Rng,
    /// By arrival in microseconds, then by order of sending. True when bound for the server.
    in_flight: BTreeMap<(u64, u64), (bool, Port, Vec<u8>)>,
    sent: u64,
    spike_ends: [f64; 2],
}

impl Link {
    pub(super) fn new(seed: u64, faults: Faults) -> Self {
        Self {
            now: 0.0,
            client: Client::connect(0.0, LoginRequest::new("tester", "secret")).unwrap(),
            server: Server::new(seed as u32, 3.1e8),
            faults,
            tick: 0.05,
            client_ticks: true,
            second_port_open: true,
            client_events: Vec::new(),
            server_events: Vec::new(),
            rng: Rng::with_seed(seed),
            in_flight: BTreeMap::new(),
            sent: 0,
            spike_ends: [0.0; 2],
        }
    }

    /// A sound link with the handshake behind it and no events.
    pub(super) fn connected() -> Self {
        let mut link = Self::new(1, Faults::default());
        link.run(1.0);
        assert_eq!(link.client_events, [Event::Offered, Event::Connected]);
        link.client_events.clear();
        link.server_events.clear();
        link
    }

    pub(super) fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / self.tick).round() as u32 {
            let end = self.now + self.tick;
            self.drain();
            while let Some(next) = self.in_flight.first_entry()
                && next.key().0 as f64 / 1e6 <= end
            {
                let ((micros, _), (to_server, port, bytes)) = next.remove_entry();
                self.now = self.now.max(micros as f64 / 1e6);
                if to_server {
                    self.server.handle_datagram(self.now, CLIENT, port, &bytes);
                } else {
                    self.client.handle_datagram(self.now, port, &bytes);
                }
                self.drain();
            }
            self.now = end;
            for spike_end in &mut self.spike_ends {
                if self.rng.f64() < self.faults.spikes * self.tick {
                    *spike_end = end + SPIKE;
                }
            }
            self.server.handle_timeout(end);
            if self.client_ticks {
                self.client.handle_timeout(end);
            }
        }
        self.drain();
    }

    fn drain(&mut self) {
        self.client_events.extend(std::iter::from_fn(|| self.client.poll_event()));
        while let Some((client, event)) = self.server.poll_event() {
            if let ServerEvent::Login(_) = event {
                self.server.accept(client);
            }
            self.server_events.push(event);
        }
        while let Some(Transmit { port, bytes }) = self.client.poll_transmit() {
            assert!(bytes.len() <= MAX_DATAGRAM);
            if port == Port::First || self.second_port_open {
                self.carry(true, port, bytes);
            }
        }
        while let Some(ServerTransmit { port, bytes, .. }) = self.server.poll_transmit() {
            self.carry(false, port, bytes);
        }
    }

    fn carry(&mut self, to_server: bool, port: Port, bytes: Vec<u8>) {
        for _ in 0..1 + u32::from(self.rng.f64() < self.faults.duplication) {
            if self.rng.f64() >= self.faults.loss {
                let leaves = self.now.max(self.spike_ends[usize::from(to_server)]);
                let arrives = leaves + LATENCY + self.rng.f64() * self.faults.jitter;
                self.sent += 1;
                let key = ((arrives * 1e6) as u64, self.sent);
                self.in_flight.insert(key, (to_server, port, bytes.clone()));
            }
        }
    }
}

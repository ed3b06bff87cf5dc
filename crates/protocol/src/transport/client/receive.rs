//! What the client does with each packet from the server.

use super::{Client, CloseReason, Event, Link, State, Transmit};
use crate::transport::{Fragment, Message, Offer, Packet, Port, Section};

// Durations are in seconds.
/// How long an offer is answered before its session is taken for destroyed.
const OFFER_PATIENCE: f64 = 4.0;
const HANDSHAKE_TIMEOUT: f64 = 20.0;
/// The weight of a new sample in the round trip's average.
const ROUND_TRIP_GAIN: f64 = 0.25;
/// How far past a gap the server's packets are kept. It has no window of its own.
const RECEIVE_WINDOW: u32 = 4096;

impl Client {
    pub(super) fn handle_packet(&mut self, port: Port, packet: Packet) {
        if let [Section::ConnectRequest(offer)] = packet.sections[..] {
            return self.take_offer(offer);
        }
        let Some(link) = &mut self.link else { return self.take_early_refusal(packet) };

        let numbered = packet.sequence != 0 && packet.has_own_number();
        let lead = link.incoming.lead(packet.sequence);
        if numbered && link.incoming.has(packet.sequence) {
            self.counters.duplicates += 1;
            return;
        }
        if lead > RECEIVE_WINDOW && numbered {
            return;
        }
        // Some numbered packets take no key, so past a gap the key is known only to be near.
        if packet.key.is_some_and(|key| !link.server_keys.is_within(lead as usize, key)) {
            self.counters.bad_checksums += 1;
            return;
        }
        // An ack's repeated number is the first sign that the newest packet was lost.
        link.newest = link.newest.max(link.incoming.received + lead.min(RECEIVE_WINDOW));
        self.last_heard = self.now;
        if port == Port::Second && matches!(self.state, State::Handshake { .. }) {
            self.state = State::Connected { next_ack: self.now, next_echo: self.now };
            self.events.push_back(Event::Connected);
        }
        for section in &packet.sections {
            self.handle_section(section, packet.retransmission);
        }
        if numbered && !self.is_closed() {
            self.deliver(packet);
        }
    }

    fn take_offer(&mut self, offer: Offer) {
        let State::Handshake { next_login, next_response, give_up, .. } = &mut self.state else {
            return;
        };
        match &self.link {
            Some(link) if link.offer.cookie == offer.cookie => return,
            Some(_) => {}
            None => *give_up = self.now + HANDSHAKE_TIMEOUT,
        }
        (*next_login, *next_response) = (self.now + OFFER_PATIENCE, self.now);
        self.last_heard = self.now;
        self.link = Some(Link::new(self.now, offer));
        self.events.push_back(Event::Offered);
    }

    /// A wrong client version is refused before any keys exist, so its checksum goes unchecked.
    fn take_early_refusal(&mut self, packet: Packet) {
        if let (0, [Fragment { count: 1, queue, data, .. }]) =
            (packet.sequence, &packet.fragments[..])
        {
            self.events.push_back(Event::Message(Message { queue: *queue, bytes: data.clone() }));
            self.close(CloseReason::Refused);
        }
    }

    /// Sections are acted on as they arrive: none depends on the packets before it.
    fn handle_section(&mut self, section: &Section, late: bool) {
        let Some(link) = &mut self.link else { return };
        let now = self.now;
        match *section {
            Section::Ack(sequence) => {
                link.outgoing.forget_through(sequence);
                // ACE asks for a lost packet only once two later ones have arrived.
                let had_time_to_arrive = link.patience();
                self.resend_older_than(had_time_to_arrive);
            }
            Section::RequestRetransmit(ref sequences) => {
                for &sequence in sequences {
                    if let Some(sent) = link.outgoing.get(sequence).filter(|sent| sent.at < now) {
                        let bytes = sent.resend(now);
                        self.transmits.push_back(Transmit { port: Port::First, bytes });
                        self.counters.resent += 1;
                    }
                }
            }
            Section::RejectRetransmit(ref sequences) => {
                // Usually this answers a request that was overtaken by the packets themselves.
                let needed = |&gone: &u32| gone <= link.newest && !link.incoming.has(gone);
                if sequences.iter().any(needed) {
                    self.close(CloseReason::PacketsLost);
                }
            }
            Section::TimeSync(time) if !late && time.is_finite() => {
                link.clock_offset = time + link.round_trip.unwrap_or(0.0) / 2.0 - now;
            }
            Section::EchoResponse([stamp, _]) if !late => {
                let echo = link.echo.take_if(|echo| echo.stamp == stamp);
                if let Some(echo) = echo.filter(|echo| echo.resent == self.counters.resent) {
                    let sample = now - echo.sent;
                    let average = link.round_trip.unwrap_or(sample);
                    link.round_trip = Some(average + (sample - average) * ROUND_TRIP_GAIN);
                }
            }
            Section::Disconnect | Section::NetErrorDisconnect(_) => {
                self.close(CloseReason::Disconnected);
            }
            _ => {}
        }
    }

    fn deliver(&mut self, packet: Packet) {
        let Some(link) = &mut self.link else { return };
        link.incoming.park(packet);
        while let Some(packet) = link.incoming.take_next() {
            link.incoming.received = packet.sequence;
            if packet.key.is_some_and(|key| key != link.server_keys.next_key()) {
                self.counters.bad_checksums += 1;
            }
            packet.fragments.into_iter().for_each(|fragment| link.assembler.add(fragment));
        }
        let before = self.events.len();
        self.events.extend(std::iter::from_fn(|| link.assembler.pop()).map(Event::Message));
        if link.assembler.is_overrun() {
            self.close(CloseReason::Overrun);
        } else if self.events.len() > before && matches!(self.state, State::Handshake { .. }) {
            // Only a refusal comes from the first port.
            self.close(CloseReason::Refused);
        }
    }
}

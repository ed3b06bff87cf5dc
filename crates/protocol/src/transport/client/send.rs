//! What the client sends, and when.

use std::mem;

use super::{ACK_INTERVAL, Client, CloseReason, Echo, Link, SILENCE_TIMEOUT, State, Transmit};
use crate::transport::{Packet, Port, Section, fragment::pack, window::due};

// Durations are in seconds.
/// A second request destroys a half-open session, so it must not follow the first quickly.
const LOGIN_RETRY: f64 = 2.0;
/// ACE drops a response that arrives while it is checking the password.
const RESPONSE_RETRY: f64 = 0.2;
const ECHO_INTERVAL: f64 = 3.0;
/// How long a missing packet may be merely late.
const REORDER_GRACE: f64 = 0.05;

impl Client {
    pub(super) fn pursue_handshake(&mut self) {
        let State::Handshake { login, next_login, next_response, give_up } = &mut self.state else {
            return;
        };
        if self.now >= *give_up {
            return self.close(match self.link {
                Some(_) => CloseReason::HandshakeUnanswered,
                None => CloseReason::ServerSilent,
            });
        }
        if due(next_login, self.now, LOGIN_RETRY) {
            self.transmits.push_back(Transmit { port: Port::First, bytes: login.encode() });
        }
        if let Some(link) = &self.link
            && due(next_response, self.now, RESPONSE_RETRY)
        {
            let bytes = self.packet(vec![Section::ConnectResponse(link.offer.cookie)]).encode();
            self.transmits.push_back(Transmit { port: Port::Second, bytes });
        }
    }

    pub(super) fn keep_alive(&mut self) {
        if self.now - self.last_heard > SILENCE_TIMEOUT {
            return self.close(CloseReason::TimedOut);
        }
        let blank = self.packet(Vec::new());
        let (State::Connected { next_ack, next_echo }, Some(link)) =
            (&mut self.state, &mut self.link)
        else {
            return;
        };
        let mut transmit = |bytes| self.transmits.push_back(Transmit { port: Port::First, bytes });
        if due(next_ack, self.now, ACK_INTERVAL) {
            // Numbered 0: under a repeated number ACE can take it for a lost packet, and jam.
            let sections = vec![Section::Ack(link.incoming.received)];
            transmit(Packet { sections, ..blank.clone() }.encode());
        }
        if link.has_room() && due(next_echo, self.now, ECHO_INTERVAL) {
            // From 1, since ACE takes 0 for "no echo yet".
            let stamp = (self.now - self.started + 1.0) as f32;
            link.echo = Some(Echo { stamp, sent: self.now, resent: self.counters.resent });
            let sections = vec![Section::EchoRequest(stamp)];
            transmit(link.outgoing.send(self.now, Packet { sections, ..blank }));
        }
        let ack_overdue = ACK_INTERVAL + link.patience();
        self.resend_older_than(ack_overdue);
    }

    pub(super) fn resend_older_than(&mut self, age: f64) {
        let Some(link) = &mut self.link else { return };
        for sent in link.outgoing.kept.iter_mut().filter(|sent| self.now - sent.at > age) {
            self.transmits.push_back(Transmit { port: Port::First, bytes: sent.resend(self.now) });
            self.counters.resent += 1;
        }
    }

    pub(super) fn request_missing(&mut self) {
        let closed = self.is_closed();
        let Some(link) = &mut self.link else { return };
        if closed || link.newest <= link.incoming.received {
            link.next_request = None;
            return;
        }
        let patience = link.patience();
        if due(link.next_request.get_or_insert(self.now + REORDER_GRACE), self.now, patience) {
            let missing = link.incoming.missing(link.newest);
            self.counters.requested += missing.len() as u64;
            let bytes = self.packet(vec![Section::RequestRetransmit(missing)]).encode();
            self.transmits.push_back(Transmit { port: Port::First, bytes });
        }
    }

    /// Sends waiting messages, as far as the window allows.
    pub(super) fn flush(&mut self) {
        let blank = self.packet(Vec::new());
        let (State::Connected { .. }, Some(link)) = (&self.state, &mut self.link) else { return };
        while link.has_room() {
            if link.backlog.is_empty() {
                link.backlog.extend(pack(mem::take(&mut self.waiting), &mut link.next_message));
            }
            let Some(fragments) = link.backlog.pop_front() else { return };
            let bytes = link.outgoing.send(self.now, Packet { fragments, ..blank.clone() });
            self.transmits.push_back(Transmit { port: Port::First, bytes });
        }
    }

    /// An unnumbered cleartext packet of ours. Its time counts half seconds.
    fn packet(&self, sections: Vec<Section>) -> Packet {
        let id = self.link.as_ref().map_or(0, Link::id);
        let time = ((self.now - self.started) * 2.0) as u64 as u16;
        Packet { id, time, iteration: 1, sections, ..Packet::default() }
    }
}

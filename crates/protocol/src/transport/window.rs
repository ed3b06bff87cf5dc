//! What both ends share: numbering and keeping the packets sent, and ordering those received.

use std::collections::{BTreeMap, VecDeque};

use super::{KeyStream, Packet, packet::MAX_REQUESTED};

/// The first numbered packet in each direction is the one after this.
const BEFORE_FIRST: u32 = 1;

/// The packets sent and not yet acknowledged.
#[derive(Debug)]
pub(super) struct Outgoing {
    keys: KeyStream,
    last: u32,
    /// Consecutive numbers, ending with `last`.
    pub(super) kept: VecDeque<Sent>,
}

#[derive(Debug)]
pub(super) struct Sent {
    packet: Packet,
    /// When it last left.
    pub(super) at: f64,
}

impl Sent {
    /// The packet again, under its original key.
    pub(super) fn resend(&mut self, now: f64) -> Vec<u8> {
        self.at = now;
        self.packet.retransmission = true;
        self.packet.encode()
    }
}

impl Outgoing {
    pub(super) fn new(seed: u32) -> Self {
        Self { keys: KeyStream::new(seed), last: BEFORE_FIRST, kept: VecDeque::new() }
    }

    /// The number of the newest packet, if there has been one.
    pub(super) fn last(&self) -> Option<u32> {
        Some(self.last).filter(|&last| last != BEFORE_FIRST)
    }

    /// Gives `packet` the next number and the next key.
    pub(super) fn send(&mut self, now: f64, packet: Packet) -> Vec<u8> {
        let key = Some(self.keys.next_key());
        self.send_cleartext(now, Packet { key, ..packet })
    }

    /// Gives `packet` the next number only.
    pub(super) fn send_cleartext(&mut self, now: f64, mut packet: Packet) -> Vec<u8> {
        self.last = self.last.wrapping_add(1);
        packet.sequence = self.last;
        let datagram = packet.encode();
        self.kept.push_back(Sent { packet, at: now });
        datagram
    }

    pub(super) fn get(&mut self, sequence: u32) -> Option<&mut Sent> {
        let oldest = self.kept.front()?.packet.sequence;
        self.kept.get_mut(sequence.checked_sub(oldest)? as usize)
    }

    /// Drops the packets up to and including `sequence`.
    pub(super) fn forget_through(&mut self, sequence: u32) {
        while self.kept.pop_front_if(|sent| sent.packet.sequence <= sequence).is_some() {}
    }
}

/// The packets that arrived ahead of their turn.
#[derive(Debug)]
pub(super) struct Incoming {
    /// Every packet up to this one has been handled.
    pub(super) received: u32,
    parked: BTreeMap<u32, Packet>,
}

impl Incoming {
    pub(super) fn new() -> Self {
        Self { received: BEFORE_FIRST, parked: BTreeMap::new() }
    }

    /// How far `sequence` is past the last packet handled: 1 for the next, 0 for any old one.
    pub(super) fn lead(&self, sequence: u32) -> u32 {
        sequence.saturating_sub(self.received)
    }

    pub(super) fn has(&self, sequence: u32) -> bool {
        self.lead(sequence) == 0 || self.parked.contains_key(&sequence)
    }

    pub(super) fn parked(&self) -> usize {
        self.parked.len()
    }

    /// Keeps `packet` for its turn, unless its place is taken.
    pub(super) fn park(&mut self, packet: Packet) {
        self.parked.entry(packet.sequence).or_insert(packet);
    }

    /// The packet whose turn it is. The caller advances `received`.
    pub(super) fn take_next(&mut self) -> Option<Packet> {
        self.parked.remove(&self.received.checked_add(1)?)
    }

    /// One request's worth of the numbers up to `newest` that have not arrived.
    pub(super) fn missing(&self, newest: u32) -> Vec<u32> {
        (self.received..=newest).filter(|&number| !self.has(number)).take(MAX_REQUESTED).collect()
    }
}

/// Whether a repeating timer has run out. If so, it is set to run out again after `interval`.
pub(super) fn due(timer: &mut f64, now: f64, interval: f64) -> bool {
    let due = now >= *timer;
    if due {
        *timer = now + interval;
    }
    due
}

//! The two ends against each other: loss, silence, hidden tabs and bad bytes.

use std::collections::VecDeque;

use portalspace_protocol::transport::*;

use super::link::{CLIENT, Faults, LATENCY, Link};

const CONNECTIONS: u64 = 200;
const MINUTES: u32 = 10;
/// More than the largest burst, and far less than a connection's traffic.
const QUEUE_BOUND: usize = 700;

#[test]
fn every_message_arrives_once_and_in_order_over_bad_networks() {
    let threads = 2;
    std::thread::scope(|scope| {
        for first in 0..threads {
            scope.spawn(move || (first..CONNECTIONS).step_by(threads as usize).for_each(play));
        }
    });
}

fn play(seed: u64) {
    let loss = 0.3 * (seed % 4) as f64 / 3.0;
    let mut link = Link::new(seed, Faults { loss, duplication: 0.05, jitter: 0.15, spikes: 0.02 });
    link.tick = 0.25;
    while !link.client_events.contains(&Event::Connected) {
        assert!(link.now < 200.0, "seed {seed}: no connection");
        if link.client.is_closed() {
            // The handshake has no retransmission, so a player may have to try again.
            link.client = Client::connect(link.now, LoginRequest::new("a", "b")).unwrap();
        }
        link.run(0.25);
    }
    link.client_events.clear();
    link.server_events.clear();

    let (mut up, mut down) = (VecDeque::new(), VecDeque::new());
    let mut serial = 0_u32;
    let mut message = |queue, link: &mut Link| {
        let longest = if link.rng.u8(..20) == 0 { 1400 } else { 60 };
        let mut bytes = vec![0xA5; link.rng.usize(4..longest)];
        serial += 1;
        bytes[..4].copy_from_slice(&serial.to_le_bytes());
        Message { queue, bytes }
    };
    for second in (0..(MINUTES + 1) * 60).step_by(2) {
        let burst = if second == 120 { 200 } else { 3 };
        for _ in 0..if second < MINUTES * 60 { link.rng.u32(..burst) } else { 0 } {
            let (action, update) = (message(3, &mut link), message(10, &mut link));
            link.client.send(action.queue, action.bytes.clone());
            link.server.send(CLIENT, update.queue, update.bytes.clone());
            up.push_back(ServerEvent::Message(action));
            down.push_back(Event::Message(update));
        }
        link.run(2.0);
        for event in link.server_events.drain(..) {
            assert_eq!(Some(event), up.pop_front(), "seed {seed} at {second} s");
        }
        for event in link.client_events.drain(..) {
            assert_eq!(Some(event), down.pop_front(), "seed {seed} at {second} s");
        }
        assert!(link.client.queued().max(link.server.queued()) < QUEUE_BOUND, "seed {seed}");
    }
    assert_eq!((up.len(), down.len()), (0, 0), "seed {seed} jammed");
    assert_eq!(link.client.counters().bad_checksums, 0, "seed {seed}");
}

fn take_datagram(link: &mut Link, byte: u8) -> Vec<u8> {
    link.client.send(3, vec![byte; 4]);
    link.client.poll_transmit().unwrap().bytes
}

/// Packets n and n + 1 are lost, an ack arrives, then n + 1 and then n. Gives the messages heard.
fn messages_after_an_ack(ack_repeats_last_number: bool) -> usize {
    let mut link = Link::connected();
    let (first, second) = (take_datagram(&mut link, 1), take_datagram(&mut link, 2));
    link.client.handle_timeout(2.5);
    let mut ack = Packet::decode(&link.client.poll_transmit().unwrap().bytes).unwrap();
    assert!(matches!(ack.sections[..], [Section::Ack(_)]));
    if ack_repeats_last_number {
        ack.sequence = Packet::decode(&second).unwrap().sequence;
    }
    for datagram in [ack.encode(), second, first] {
        link.server.handle_datagram(link.now, CLIENT, Port::First, &datagram);
    }
    link.run(20.0);
    link.server_events.len()
}

#[test]
fn an_ack_that_repeats_a_number_jams_the_server_and_ours_does_not() {
    assert_eq!(messages_after_an_ack(true), 1);
    assert_eq!(messages_after_an_ack(false), 2);
}

#[test]
fn the_newest_packet_is_recovered_in_either_direction() {
    let mut link = Link::connected();
    take_datagram(&mut link, 1);
    link.server.send(CLIENT, 9, vec![2; 4]);
    link.server.poll_transmit().unwrap();
    link.run(1.6);
    assert_eq!(link.server_events, [ServerEvent::Message(Message { queue: 3, bytes: vec![1; 4] })]);
    assert_eq!(link.client_events, [Event::Message(Message { queue: 9, bytes: vec![2; 4] })]);
    assert_eq!((link.client.counters().resent, link.client.counters().requested), (1, 1));
}

#[test]
fn a_flood_behind_a_gap_stays_within_the_servers_keys() {
    let mut link = Link::connected();
    take_datagram(&mut link, 1);
    (0..600).for_each(|_| link.client.send(3, vec![0; 400]));
    link.run(15.0);
    assert_eq!(link.server_events.len(), 601);
    assert!(!link.server_events.contains(&ServerEvent::Closed));
}

#[test]
fn incoming_datagrams_alone_keep_a_session_alive() {
    let mut link = Link::connected();
    link.client_ticks = false;
    link.run(600.0);
    assert_eq!((&link.client_events[..], &link.server_events[..]), (&[][..], &[][..]));
    assert!((link.client.round_trip().unwrap() - 2.0 * LATENCY).abs() < 0.01);
    assert!((link.client.server_time(link.now).unwrap() - (3.1e8 + link.now)).abs() < 0.01);
    assert_eq!(link.client.counters().resent, 0);
}

#[test]
fn a_slow_echo_clock_is_noticed() {
    let mut link = Link::connected();
    for second in 2..90 {
        let (now, slow) = (f64::from(second), f64::from(second) / 2.0);
        link.client.handle_timeout(slow);
        while let Some(Transmit { port, bytes }) = link.client.poll_transmit() {
            link.server.handle_datagram(now, CLIENT, port, &bytes);
        }
        while let Some(ServerTransmit { port, bytes, .. }) = link.server.poll_transmit() {
            link.client.handle_datagram(slow, port, &bytes);
        }
    }
    assert_eq!(link.server.poll_event(), Some((CLIENT, ServerEvent::ClockWrong)));
}

#[test]
fn each_silence_has_its_own_reason() {
    let mut down = Link::new(1, Faults { loss: 1.0, ..Faults::default() });
    down.run(16.0);
    assert_eq!(down.client_events, [Event::Closed(CloseReason::ServerSilent)]);

    let mut firewalled = Link::new(1, Faults::default());
    firewalled.second_port_open = false;
    firewalled.run(21.0);
    let last = firewalled.client_events.pop();
    assert_eq!(last, Some(Event::Closed(CloseReason::HandshakeUnanswered)));

    let mut cut = Link::connected();
    cut.faults.loss = 1.0;
    cut.run(31.0);
    assert_eq!(cut.client_events, [Event::Closed(CloseReason::TimedOut)]);
    assert_eq!(cut.server_events, []);
    cut.run(30.0);
    assert_eq!(cut.server_events, [ServerEvent::Closed]);
}

#[test]
fn the_will_ends_the_session_however_old_it_is() {
    let mut link = Link::connected();
    let will = link.client.disconnect_datagram().unwrap();
    link.run(30.0);
    link.server.handle_datagram(link.now, CLIENT, will.port, &will.bytes);
    assert_eq!(link.server.poll_event(), Some((CLIENT, ServerEvent::Closed)));
}

#[test]
fn an_oversized_login_is_refused_before_it_is_sent() {
    let login = LoginRequest::new("a", &"x".repeat(70_000));
    assert_eq!(Client::connect(0.0, login).err(), Some(LoginTooLong));
}

#[test]
fn damaged_datagrams_are_counted_and_harm_neither_end() {
    let mut link = Link::connected();
    let up = take_datagram(&mut link, 1);
    link.server.send(CLIENT, 9, vec![2; 4]);
    let down = link.server.poll_transmit().unwrap().bytes;
    for _ in 0..5000 {
        let [up, down] = [&up, &down].map(|sound| {
            let mut damaged = sound.clone();
            damaged[link.rng.usize(4..sound.len())] ^= link.rng.u8(1..);
            damaged.truncate(link.rng.usize(..sound.len() * 4));
            damaged
        });
        link.server.handle_datagram(link.now, CLIENT, Port::First, &up);
        link.client.handle_datagram(link.now, Port::Second, &down);
    }
    let counters = link.client.counters();
    assert_eq!(counters.bad_checksums + counters.malformed, 5000);
    link.run(3.0);
    assert_eq!((link.client_events.len(), link.server_events.len()), (1, 1));
}

//! Real servers' datagrams, played into a fresh client.

use portalspace_fixtures::{capture, json_lines, list};
use portalspace_protocol::transport::*;
use serde_json::Value;

use super::{number, unhex};

struct Replay {
    client: Client,
    messages: Vec<Message>,
    closed: Option<CloseReason>,
}

/// `port` and `hex` name those fields of a line.
fn replay<'a>(lines: impl IntoIterator<Item = &'a Value>, port: &str, hex: &str) -> Replay {
    let mut lines = lines.into_iter().peekable();
    let time = |line: &Value| line["t"].as_f64().unwrap();
    let login = LoginRequest::new("someone", "else");
    let mut client = Client::connect(time(lines.peek().unwrap()), login).unwrap();
    let (mut messages, mut closed) = (Vec::new(), None);
    for line in lines.filter(|line| line["dir"] == "s2c") {
        let port = Port::from_offset(number(&line[port])).unwrap();
        client.handle_datagram(time(line), port, &unhex(&line[hex]));
        while client.poll_transmit().is_some() {}
        while let Some(event) = client.poll_event() {
            match event {
                Event::Message(message) => messages.push(message),
                Event::Closed(reason) => closed = Some(reason),
                Event::Offered | Event::Connected => {}
            }
        }
    }
    assert_eq!((client.counters().bad_checksums, client.counters().malformed), (0, 0));
    Replay { client, messages, closed }
}

#[test]
fn every_recording_gives_its_messages_with_every_checksum_right() {
    let files = list("recordings");
    let names: Vec<_> = files.iter().filter_map(|f| f.strip_suffix(".messages.jsonl")).collect();
    assert!(!names.is_empty());
    for name in &names {
        let lines = json_lines(&format!("recordings/{name}.jsonl"));
        let arrived = lines.iter().filter(|line| line["lost"] != true);
        let Replay { messages, closed, .. } = replay(arrived, "port", "hex");

        let mut recorded = json_lines(&format!("recordings/{name}.messages.jsonl"));
        recorded.retain(|line| line["dir"] == "s2c");
        recorded.sort_by_key(|line| number::<u32>(&line["seq"]));
        let message = |m: &Value| Message { queue: number(&m["queue"]), bytes: unhex(&m["hex"]) };
        assert!(messages.into_iter().eq(recorded.iter().map(message)), "{name}");

        let refused = name.contains("wrong_password")
            || name.contains("wrong_version")
            || name.ends_with(".second");
        assert_eq!(closed, refused.then_some(CloseReason::Refused), "{name}");
    }
    println!("{} connections replayed, 0 skipped", names.len());
}

#[test]
fn the_servers_clock_is_followed() {
    let lines = json_lines("recordings/a1_login_idle_chat_logout.jsonl");
    let client = replay(&lines, "port", "hex").client;
    let first = Packet::decode(&unhex(&lines[1]["hex"])).unwrap();
    let [Section::ConnectRequest(offer)] = first.sections[..] else { panic!("no offer") };
    let then = client.server_time(lines[1]["t"].as_f64().unwrap()).unwrap();
    assert!((then - offer.server_time).abs() < 0.5);
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn the_original_clients_logins_decode_and_their_servers_replay() {
    let captures = [
        ("handshake.jsonl", &[0xF7E5, 0xF7EA, 0xF658, 0xF7E1][..], None),
        ("wrong-password.jsonl", &[0xF7DC][..], Some(CloseReason::Refused)),
    ];
    for (name, opcodes, reason) in captures {
        let lines = capture(name);
        let Replay { client, messages, closed } = replay(&lines, "pair", "data");
        let opcode = |m: &Message| u16::from_le_bytes([m.bytes[0], m.bytes[1]]);
        assert_eq!(messages.iter().map(opcode).collect::<Vec<_>>(), opcodes);
        assert_eq!(closed, reason);

        let mut keys = KeyStream::new(0);
        for line in &lines {
            let packet = Packet::decode(&unhex(&line["data"])).unwrap();
            assert_eq!(packet.encode(), unhex(&line["data"]));
            match (&packet.sections[..], packet.key) {
                ([Section::ConnectRequest(offer)], _) => keys = KeyStream::new(offer.client_seed),
                ([Section::Disconnect], _) => {
                    assert_eq!(client.disconnect_datagram().unwrap().bytes, packet.encode());
                }
                (_, Some(key)) if line["dir"] == "c2s" => assert_eq!(key, keys.next_key()),
                _ => {}
            }
        }
    }
}

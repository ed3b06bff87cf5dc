//! Messages from real sessions. Writing each back byte for byte shows that none of it was skipped.

use portalspace_fixtures as fixtures;
use portalspace_protocol::message::{
    ClientMessage, DataFile, DataVersions, DecodeError, ServerMessage,
};
use serde_json::Value;

use super::{NameOnFailure, bytes, recorded_name};

#[test]
fn every_recorded_message_decodes() {
    let (mut exact, mut not_utf8, mut dropped) = (0, 0, 0);
    let files = fixtures::list("recordings");
    for file in files.iter().filter(|file| file.ends_with(".messages.jsonl")) {
        for line in &fixtures::json_lines(&format!("recordings/{file}")) {
            let _on_failure = NameOnFailure(line);
            // A few scenarios send wrong things on purpose.
            match line["note"].as_str() {
                Some("Windows-1252") if !ends_in_accent(&bytes(line)) => {
                    let talk = format!("{:?}", ClientMessage::decode(&bytes(line)).unwrap());
                    assert!(talk.contains(char::REPLACEMENT_CHARACTER), "{talk}");
                    not_utf8 += 1;
                }
                Some("Windows-1252" | "jump, with nothing after the sequences") => {
                    let result = ClientMessage::decode(&bytes(line));
                    assert!(matches!(result, Err(DecodeError::Malformed { .. })), "{result:?}");
                    dropped += 1;
                }
                _ => {
                    check_line(line, line["dir"] == "c2s");
                    exact += 1;
                }
            }
        }
    }
    assert!(exact > 0 && not_utf8 > 0 && dropped > 0);
    println!(
        "recorded messages: {exact} written back byte for byte, {not_utf8} garbled and {dropped} \
         dropped as by ACE, 0 skipped"
    );
}

fn ends_in_accent(talk: &[u8]) -> bool {
    talk.iter().rfind(|&&byte| byte != 0).is_some_and(|byte| !byte.is_ascii())
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn the_original_clients_play_decodes_with_no_bytes_unexplained() {
    let lines = fixtures::capture("capture-messages.jsonl");
    assert!(!lines.is_empty());
    for line in &lines {
        let _on_failure = NameOnFailure(line);
        check_line(line, line["direction"] == "c2s");
    }
    println!("captured messages: {} written back byte for byte, 0 skipped", lines.len());
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn the_original_clients_logins_decode_with_no_bytes_unexplained() {
    for name in ["handshake.jsonl", "wrong-password.jsonl"] {
        let datagrams = fixtures::capture(name);
        let mut count = 0;
        for datagram in &datagrams {
            let data = hex::decode(datagram["data"].as_str().unwrap()).unwrap();
            for (queue, bytes) in whole_messages(&data) {
                assert_eq!(round_trip(bytes, datagram["dir"] == "c2s").1, queue);
                if let Ok(ClientMessage::DddInterrogationResponse(sent)) =
                    ClientMessage::decode(bytes)
                {
                    let files = [DataFile::PORTAL, DataFile::LANGUAGE, DataFile::CELL];
                    let ours = DataVersions::new(files.map(|f| (f, sent.iteration(f).unwrap())));
                    assert_eq!(ours, sent);
                }
                count += 1;
            }
        }
        assert!(count > 0);
        println!("{name}: {count} messages written back byte for byte, 0 skipped");
    }
}

/// In these two captures, a packet with fragments has no optional headers and no split message.
fn whole_messages(datagram: &[u8]) -> Vec<(u16, &[u8])> {
    const HAS_FRAGMENTS: u8 = 0x4;
    let mut rest = if datagram[4] & HAS_FRAGMENTS == 0 { &[] } else { &datagram[20..] };
    let mut messages = Vec::new();
    while !rest.is_empty() {
        let [count, size, queue] =
            [8, 10, 14].map(|at| u16::from_le_bytes([rest[at], rest[at + 1]]));
        assert_eq!(count, 1);
        messages.push((queue, &rest[16..size.into()]));
        rest = &rest[size.into()..];
    }
    messages
}

fn check_line(line: &Value, from_client: bool) {
    let (name, queue) = round_trip(&bytes(line), from_client);
    let inner_name = line["name"].as_str().unwrap().rsplit('.').next().unwrap();
    assert_eq!(name, recorded_name(inner_name));
    assert_eq!(queue, line["queue"]);
}

/// Gives the message's name and queue.
fn round_trip(bytes: &[u8], from_client: bool) -> (&'static str, u16) {
    let (written, name, queue) = if from_client {
        ClientMessage::decode(bytes).map(|m| (m.encode(), m.name(), m.queue())).unwrap()
    } else {
        ServerMessage::decode(bytes).map(|m| (m.encode(), m.name(), m.queue())).unwrap()
    };
    assert_eq!(hex::encode(written), hex::encode(bytes));
    (name, queue)
}

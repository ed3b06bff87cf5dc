//! Messages against the vectors, the recordings and the captures.
//!
//! For each vector the expected message is built from its `fields` alone. Decoding `hex` must give
//! that message, encoding it again must give `hex`, and no field may be left unread.

#[macro_use]
mod fields;

mod character;
mod client;
mod damage;
mod events;
mod objects;
mod primitives;
mod server;
mod traffic;

use std::collections::BTreeSet;

use portalspace_fixtures as fixtures;
use portalspace_protocol::message::{ClientMessage, RoomMessage, ServerMessage};
use serde_json::Value;

const SERVER_FILES: [&str; 5] = ["objects", "movement", "messages", "chat", "events"];

#[test]
fn every_server_vector_matches() {
    let catalogue = Catalogue::read("wire/server-messages.json", ["game_messages", "game_events"]);
    let cases = server_cases();
    let exact = cases.iter().filter(|case| check_server_case(case, &catalogue)).count();
    catalogue.assert_covered(&cases, "ace_class");
    println!(
        "server messages: {} compared, 0 skipped; {exact} written back byte for byte, the rest \
         being long chat-room lines, whose length ACE gets wrong",
        cases.len()
    );
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn player_descriptions_with_a_real_window_layout_match() {
    let cases = fixtures::capture("player-descriptions.jsonl");
    let catalogue = Catalogue::read("wire/server-messages.json", ["game_messages", "game_events"]);
    assert!(!cases.is_empty() && cases.iter().all(|case| check_server_case(case, &catalogue)));
    println!("captured player descriptions: {} compared, 0 skipped", cases.len());
}

#[test]
fn every_client_vector_matches() {
    let catalogue = Catalogue::read("wire/client-messages.json", ["messages", "game_actions"]);
    let cases = client_cases();
    let mut refused = 0;
    for case in &cases {
        let (_on_failure, name, bytes) = (NameOnFailure(case), kind(case), bytes(case));
        if case["ace_accepts"] == false {
            assert!(ClientMessage::decode(&bytes).is_err(), "ACE refuses this");
            refused += 1;
            continue;
        }
        let is_action = case.get("action_type").is_some();
        let build = if is_action { client::expected_action } else { client::expected_message };
        let message = ClientMessage::decode(&bytes).unwrap();
        assert_eq!(message, expected(case, |f| build(name, f)));
        assert_eq!(message.name(), name);
        assert_eq!(hex::encode(message.encode()), case["hex"]);
    }
    catalogue.assert_covered(&cases, "name");
    println!("client messages: {} compared ({refused} refused, as by ACE), 0 skipped", cases.len());
}

/// Says whether the message is also written back byte for byte.
fn check_server_case(case: &Value, catalogue: &Catalogue) -> bool {
    let _on_failure = NameOnFailure(case);
    let entry = catalogue.0.iter().find(|entry| entry["ace_class"] == kind(case)).expect("listed");
    let name = entry["name"].as_str().unwrap();
    let build = if case.get("event_type").is_some() { events::expected } else { server::expected };
    let message = ServerMessage::decode(&bytes(case)).unwrap();
    assert_eq!(server::inflated(message.clone()), expected(case, |f| build(name, f)));
    assert_eq!(message.name(), recorded_name(name));
    assert_eq!(message.queue(), case["queue"]);
    match &message {
        ServerMessage::TurbineChat(RoomMessage::Said { text, .. })
            if text.encode_utf16().count() > u8::MAX.into() =>
        {
            assert_eq!(ServerMessage::decode(&message.encode()).as_ref(), Ok(&message));
            false
        }
        _ => {
            assert_eq!(hex::encode(message.encode()), case["hex"]);
            true
        }
    }
}

/// ACE has two names for two of its opcodes; we go by those of the recordings.
fn recorded_name(name: &str) -> &str {
    match name {
        "Motion" => "UpdateMotion",
        "CharacterRestoreResponse" => "CharacterCreateResponse",
        _ => name,
    }
}

fn expected<T>(case: &Value, build: impl FnOnce(&mut Value) -> T) -> T {
    let mut left = case["fields"].clone();
    let message = build(&mut left);
    let left = left.as_object().unwrap().iter().flat_map(|(key, f)| fields::untaken(f, key));
    assert_eq!(left.collect::<Vec<_>>(), [""; 0], "fields that the test does not look at");
    message
}

/// ACE's own list of what it sends or handles.
struct Catalogue(Vec<Value>);

impl Catalogue {
    fn read(path: &str, lists: [&str; 2]) -> Self {
        let all = fixtures::json(path);
        Self(lists.iter().flat_map(|list| all[list].as_array().unwrap().clone()).collect())
    }

    fn assert_covered(&self, cases: &[Value], key: &str) {
        let seen: BTreeSet<_> = cases.iter().map(kind).chain(["GameAction"]).collect();
        for entry in &self.0 {
            assert!(seen.contains(entry[key].as_str().unwrap()), "no vector for {entry}");
        }
    }
}

fn server_cases() -> Vec<Value> {
    SERVER_FILES
        .iter()
        .flat_map(|file| fixtures::json_lines(&format!("wire/{file}.jsonl")))
        .collect()
}

/// All but the login request, which is a packet's body and so belongs to the transport.
fn client_cases() -> Vec<Value> {
    let mut cases = fixtures::json_lines("wire/client.jsonl");
    cases.retain(|case| kind(case) != "LoginRequest");
    cases
}

fn kind(case: &Value) -> &str {
    case["name"].as_str().unwrap().split('/').next().unwrap()
}

fn bytes(case: &Value) -> Vec<u8> {
    hex::decode(case["hex"].as_str().unwrap()).unwrap()
}

/// Names the case that a failed assertion was about.
struct NameOnFailure<'a>(&'a Value);

impl Drop for NameOnFailure<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in {} {}", self.0["name"], self.0["note"]);
        }
    }
}

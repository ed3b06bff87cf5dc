//! Damaged and unknown messages give errors that say what is wrong, and never a panic.

use portalspace_protocol::message::{ClientMessage, DecodeError, ServerMessage};

use super::{NameOnFailure, bytes, client_cases, server_cases};

#[test]
fn damaged_messages_never_panic() {
    const COPIES: usize = 40;
    let mut random = fastrand::Rng::with_seed(2);
    let (mut accepted, mut refused) = (0, 0);
    for case in server_cases().iter().chain(&client_cases()) {
        let (_on_failure, original) = (NameOnFailure(case), bytes(case));
        for _ in 0..COPIES {
            let damaged = damage(original.clone(), &mut random);
            // Whatever is accepted must be fit to write and to read again.
            let server =
                ServerMessage::decode(&damaged).map(|m| ServerMessage::decode(&m.encode()));
            let client =
                ClientMessage::decode(&damaged).map(|m| ClientMessage::decode(&m.encode()));
            match server.map(Result::err).or(client.map(Result::err)) {
                Ok(second_error) => {
                    assert_eq!(second_error, None, "{}", hex::encode(&damaged));
                    accepted += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(accepted > 0 && refused > 0);
    println!("damaged messages: {accepted} still decode, {refused} refused");
}

fn damage(mut bytes: Vec<u8>, random: &mut fastrand::Rng) -> Vec<u8> {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        match random.u8(..5) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, random.u8(..)),
            2 => bytes.iter_mut().skip(at).take(4).for_each(|byte| *byte = 0xFF),
            3 => bytes[at] ^= 1 << random.u8(..8),
            _ => bytes[at] = random.u8(..),
        }
    }
    bytes
}

#[test]
fn errors_name_the_message_and_the_cause() {
    let error = |text: &str| ServerMessage::decode(&hex::decode(text).unwrap()).unwrap_err();
    assert_eq!(error("b0f7"), DecodeError::TooShort);
    assert_eq!(error("34120000").to_string(), "unknown server message 0x1234");
    assert_eq!(error("b0f70000010000500100000099090000").to_string(), "unknown event 0x0999");
    assert_eq!(
        error("b0f700000100005001000000c701000000").to_string(),
        "malformed UseDone: needs 4 bytes at offset 16, past the end"
    );
}

#[test]
fn bytes_after_the_last_field_are_ignored() {
    // The original client names the character that logs off. ACE reads no body.
    let with_guid = hex::decode("53f6000001000050").unwrap();
    assert_eq!(ClientMessage::decode(&with_guid), Ok(ClientMessage::CharacterLogOff));
}

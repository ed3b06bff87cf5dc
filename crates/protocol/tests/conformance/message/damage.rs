//! Damaged and unknown messages give errors that say what is wrong.

use portalspace_protocol::message::{ClientMessage, DecodeError, ServerMessage};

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
    let with_more = hex::decode("c8f7000001000050").unwrap();
    assert_eq!(ClientMessage::decode(&with_more), Ok(ClientMessage::CharacterEnterWorldRequest));
}

#[test]
fn a_log_off_names_its_character_as_the_original_clients_does() {
    let character = Some(portalspace_base::Guid(0x5000_0001));
    let bytes = hex::decode("53f6000001000050").unwrap();
    assert_eq!(ClientMessage::decode(&bytes), Ok(ClientMessage::CharacterLogOff { character }));
}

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
    // The original client names the character that logs off. ACE reads no body.
    let with_guid = hex::decode("53f6000001000050").unwrap();
    assert_eq!(ClientMessage::decode(&with_guid), Ok(ClientMessage::CharacterLogOff));
}

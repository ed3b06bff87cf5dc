//! Messages in both directions. The input is one message, from its opcode on.

use portalspace_protocol::message::{ClientMessage, DecodeError, ServerMessage};

use crate::check::{round_trip, within_memory};

/// Bytes of memory for each byte of a message.
const MEMORY: usize = 64;

pub fn server_message(input: &[u8]) -> bool {
    check(input, ServerMessage::encode, ServerMessage::decode)
}

pub fn client_message(input: &[u8]) -> bool {
    check(input, ClientMessage::encode, ClientMessage::decode)
}

fn check<T: PartialEq>(
    input: &[u8],
    encode: fn(&T) -> Vec<u8>,
    decode: fn(&[u8]) -> Result<T, DecodeError>,
) -> bool {
    let message = within_memory(input, MEMORY, || decode(input));
    message.inspect(|message| round_trip(message, encode, decode)).is_ok()
}

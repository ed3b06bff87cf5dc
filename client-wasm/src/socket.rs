//! The WebSocket to the relay. One binary message is a big-endian port, then one datagram.

use gloo_events::EventListener;
use js_sys::Uint8Array;
use portalspace_game::Port;
use wasm_bindgen::JsCast;
use web_sys::{BinaryType, CloseEvent, MessageEvent, WebSocket};

use crate::dom;

/// The relay takes the first port that it sees, and the next, to stand for the server's two.
const FIRST_PORT: u16 = 9000;
/// A message for this port sets what the relay sends for us when the socket ends.
const WILL_PORT: u16 = 0;

pub(crate) enum SocketEvent {
    Opened,
    Datagram(Port, Vec<u8>),
    /// With the relay's reason, which may be empty.
    Closed(String),
}

/// Closes when dropped, and says nothing more.
pub(crate) struct Socket {
    socket: WebSocket,
    _listeners: [EventListener; 3],
}

impl Socket {
    pub(crate) fn open(url: &str, handler: fn(SocketEvent)) -> Result<Self, String> {
        let socket = WebSocket::new(url).map_err(|error| dom::describe(&error))?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let listeners = [
            EventListener::new(&socket, "open", move |_| handler(SocketEvent::Opened)),
            EventListener::new(&socket, "close", move |event| {
                handler(SocketEvent::Closed(event.unchecked_ref::<CloseEvent>().reason()));
            }),
            EventListener::new(&socket, "message", move |event| {
                let data = event.unchecked_ref::<MessageEvent>().data();
                if data.is_instance_of::<js_sys::ArrayBuffer>()
                    && let Some((port, datagram)) = unframe(&Uint8Array::new(&data).to_vec())
                {
                    handler(SocketEvent::Datagram(port, datagram.to_vec()));
                }
            }),
        ];
        Ok(Self { socket, _listeners: listeners })
    }

    pub(crate) fn send(&self, port: Port, datagram: &[u8]) {
        self.send_message(&frame(port, datagram));
    }

    pub(crate) fn set_will(&self, port: Port, datagram: &[u8]) {
        self.send_message(&will(port, datagram));
    }

    fn send_message(&self, message: &[u8]) {
        // A socket that cannot send is closing, and its close event reports that.
        let _ = self.socket.send_with_u8_array(message);
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.socket.close();
    }
}

fn frame(port: Port, datagram: &[u8]) -> Vec<u8> {
    let number = match port {
        Port::First => FIRST_PORT,
        Port::Second => FIRST_PORT + 1,
    };
    [&number.to_be_bytes(), datagram].concat()
}

fn will(port: Port, datagram: &[u8]) -> Vec<u8> {
    [&WILL_PORT.to_be_bytes()[..], &(datagram.len() as u16).to_be_bytes(), &frame(port, datagram)]
        .concat()
}

fn unframe(message: &[u8]) -> Option<(Port, &[u8])> {
    let (number, datagram) = message.split_first_chunk()?;
    match u16::from_be_bytes(*number).checked_sub(FIRST_PORT)? {
        0 => Some((Port::First, datagram)),
        1 => Some((Port::Second, datagram)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn frames_carry_a_big_endian_port() {
        assert_eq!(frame(Port::Second, &[7]), [0x23, 0x29, 7]);
        assert_eq!(unframe(&[0x23, 0x28, 7]), Some((Port::First, &[7][..])));
        assert_eq!(will(Port::First, &[7, 8]), [0, 0, 0, 2, 0x23, 0x28, 7, 8]);
    }

    #[wasm_bindgen_test]
    fn short_messages_and_other_ports_are_ignored() {
        assert_eq!(unframe(&[0x23]), None);
        assert_eq!(unframe(&[0x23, 0x2A, 7]), None);
    }
}

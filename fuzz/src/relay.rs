//! The relay's frame and will. The input is the server's port, then a player's messages.

// By path, so that the relay need not make it public nor the fuzzer build a web server.
#[path = "../../relay/src/frame.rs"]
mod frame;

use frame::{Frame, MAX_WILL_DATAGRAMS, Ports, will_datagrams, wrap};

use crate::{check::within_memory, script};

/// True if a will had something in it.
pub fn relay_frame(input: &[u8]) -> bool {
    let Some((server, messages)) = input.split_first_chunk() else { return false };
    let server = u16::from_be_bytes(*server);
    let mut ports = Ports::new(server);
    let mut route = |port| {
        if let Some(real) = ports.real_port(port) {
            assert!(matches!(real.checked_sub(server), Some(0 | 1)), "sent to port {real}");
            assert_eq!(ports.player_port(real), Some(port), "a reply would come from elsewhere");
        }
    };
    let mut bequeathed = false;
    for message in script::split(messages) {
        match within_memory(message, 0, || Frame::parse(message)) {
            None => assert!(message.len() < 2),
            Some(Frame::Datagram { port, bytes }) => {
                assert_eq!(wrap(port, bytes), message);
                route(port);
            }
            Some(Frame::Will(entries)) => {
                let datagrams: Vec<_> = will_datagrams(entries).collect();
                assert!(datagrams.len() <= MAX_WILL_DATAGRAMS);
                let again: Vec<_> = datagrams.iter().flat_map(|&(p, d)| will_entry(p, d)).collect();
                assert!(again.len() <= entries.len(), "a will sends more than it holds");
                assert!(will_datagrams(&again).eq(datagrams.iter().copied()));
                datagrams.iter().for_each(|&(port, _)| route(port));
                bequeathed |= !datagrams.is_empty();
            }
        }
    }
    bequeathed
}

pub(crate) fn will_entry(port: u16, datagram: &[u8]) -> Vec<u8> {
    [&(datagram.len() as u16).to_be_bytes()[..], &wrap(port, datagram)].concat()
}

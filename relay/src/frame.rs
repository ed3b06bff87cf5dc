//! The frame that stands for a player's datagrams on the WebSocket.
//!
//! ```text
//! message  = port:u16 datagram          port P or P+1; the first datagram's port is P
//!          | 0:u16 entry*               the will, sent once when the WebSocket ends
//! entry    = length:u16 port:u16 datagram           all big-endian
//! ```
//!
//! The fuzzer compiles this file by itself, so it must use nothing else of the relay's.

const WILL_PORT: u16 = 0;
/// A will is sent all at once, outside the rate limits.
pub(crate) const MAX_WILL_DATAGRAMS: usize = 32;

/// One binary message from a player.
pub(crate) enum Frame<'a> {
    Datagram {
        port: u16,
        bytes: &'a [u8],
    },
    /// Its entries, for [`will_datagrams`].
    Will(&'a [u8]),
}

impl<'a> Frame<'a> {
    pub(crate) fn parse(message: &'a [u8]) -> Option<Self> {
        Some(match split_u16(message)? {
            (WILL_PORT, entries) => Self::Will(entries),
            (port, bytes) => Self::Datagram { port, bytes },
        })
    }
}

/// The message that carries `datagram`.
pub(crate) fn wrap(port: u16, datagram: &[u8]) -> Vec<u8> {
    [&port.to_be_bytes(), datagram].concat()
}

/// What a will sends, and to which ports. An entry that is cut short ends it.
pub(crate) fn will_datagrams(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let entries = std::iter::from_fn(move || {
        let (length, entry) = split_u16(rest)?;
        let (port, entry) = split_u16(entry)?;
        let datagram;
        (datagram, rest) = entry.split_at_checked(length.into())?;
        Some((port, datagram))
    });
    entries.filter(|&(port, _)| port != WILL_PORT).take(MAX_WILL_DATAGRAMS)
}

/// Translates between the server's two ports and what the player calls them.
pub(crate) struct Ports {
    real_first: u16,
    /// Set by the first datagram.
    player_first: Option<u16>,
}

impl Ports {
    pub(crate) fn new(real_first: u16) -> Self {
        Self { real_first, player_first: None }
    }

    pub(crate) fn real_port(&mut self, player_port: u16) -> Option<u16> {
        translate(player_port, *self.player_first.get_or_insert(player_port), self.real_first)
    }

    pub(crate) fn player_port(&self, real_port: u16) -> Option<u16> {
        translate(real_port, self.real_first, self.player_first?)
    }
}

/// From the pair that starts at `from` to the pair that starts at `to`.
fn translate(port: u16, from: u16, to: u16) -> Option<u16> {
    to.checked_add(port.checked_sub(from).filter(|&offset| offset <= 1)?)
}

fn split_u16(bytes: &[u8]) -> Option<(u16, &[u8])> {
    bytes.split_first_chunk().map(|(number, rest)| (u16::from_be_bytes(*number), rest))
}

//! What the two ends say to each other: [`ServerMessage`] and [`ClientMessage`], to and from bytes.
//!
//! Each layout is declared once and serves both reading and writing. Variants carry ACE's names.
//! Words that only say which optional fields follow are worked out on writing, and words that ACE
//! never varies are not fields at all. Bytes after a message's last field are ignored, as ACE
//! ignores them.
//!
//! ```
//! use portalspace_base::Guid;
//! use portalspace_protocol::message::{Action, ClientMessage};
//!
//! let message = ClientMessage::Action { sequence: 1, action: Action::Use { object: Guid(7) } };
//! assert_eq!(message.name(), "Use");
//! assert_eq!(ClientMessage::decode(&message.encode()), Ok(message));
//! ```

#[macro_use]
mod declare;

mod action;
mod appraisal;
mod chat;
mod client;
mod data_files;
mod event;
mod flags;
pub mod format;
mod house;
mod items;
mod login;
mod magic;
mod movement;
mod object;
mod options;
mod player;
mod property;
mod server;
mod social;
mod table;
mod weenie_error;

use portalspace_base::codec::{self, Reader};

pub use self::{
    action::*, appraisal::*, chat::*, client::*, data_files::*, event::*, flags::*, house::*,
    items::*, login::*, magic::*, movement::*, object::*, options::*, player::*, property::*,
    server::*, social::*, table::*, weenie_error::*,
};

/// Why some bytes are not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the message ends before its type")]
    TooShort,
    #[error("unknown {what} {code:#06x}")]
    Unknown { what: &'static str, code: u32 },
    #[error("malformed {name}: {cause}")]
    Malformed { name: &'static str, cause: codec::Error },
}

/// A set of layouts, of which a leading 32-bit code picks one.
trait Coded: Sized {
    /// What one of the set is called in errors.
    const WHAT: &str;

    fn name_of(code: u32) -> Option<&'static str>;
    fn code(&self) -> u32;
    fn read_body(code: u32, r: &mut Reader<'_>) -> codec::Result<Self>;
    fn write_body(&self, w: &mut codec::Writer);

    fn own_name(&self) -> &'static str {
        Self::name_of(self.code()).unwrap_or(Self::WHAT)
    }
}

/// Decodes a `Message`. One whose code is `envelope` wraps an `Inner`, which starts at `inner_at`
/// and gives errors their name.
fn decode<Message: Coded + codec::Codec, Inner: Coded>(
    bytes: &[u8],
    envelope: u32,
    inner_at: usize,
) -> Result<Message, DecodeError> {
    let code_at = |at| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        word.map(|word| u32::from_le_bytes(*word)).ok_or(DecodeError::TooShort)
    };
    let (what, code, name) = match code_at(0)? {
        code if code != envelope => (Message::WHAT, code, Message::name_of(code)),
        _ => code_at(inner_at).map(|code| (Inner::WHAT, code, Inner::name_of(code)))?,
    };
    let name = name.ok_or(DecodeError::Unknown { what, code })?;
    Reader::new(bytes).get().map_err(|cause| DecodeError::Malformed { name, cause })
}

/// The numbers of the queues that messages travel on.
mod queue {
    pub(super) const CONTROL: u16 = 2;
    pub(super) const ACTIONS: u16 = 3;
    pub(super) const LOGIN: u16 = 4;
    pub(super) const DATA_FILES: u16 = 5;
    pub(super) const SECURE_ACTIONS: u16 = 7;
    pub(super) const INTERFACE: u16 = 9;
    pub(super) const OBJECTS: u16 = 10;
}

//! Kinds of chat, squelches, and the chat rooms that ACE calls TurbineChat.

use portalspace_base::{
    Guid,
    codec::{Codec, Format, List, Plain, Reader, Result, Writer},
    layout,
};

use super::{Table, format::Text, table::Entries};

codes! {
    /// What a line of text is, which decides its colour and the windows that show it.
    pub struct ChatType(u32) {
        BROADCAST = 0, ALL = 1, SPEECH = 2, TELL = 3, OUTGOING_TELL = 4, SYSTEM = 5, COMBAT = 6,
        MAGIC = 7, CHANNEL = 8, OUTGOING_CHANNEL = 9, SOCIAL = 0xA, OUTGOING_SOCIAL = 0xB,
        EMOTE = 0xC, ADVANCEMENT = 0xD, ABUSE = 0xE, HELP = 0xF, APPRAISAL = 0x10,
        SPELLCASTING = 0x11, ALLEGIANCE = 0x12, FELLOWSHIP = 0x13, WORLD_BROADCAST = 0x14,
        COMBAT_ENEMY = 0x15, COMBAT_SELF = 0x16, RECALL = 0x17, CRAFT = 0x18, SALVAGING = 0x19,
        ADMIN_TELL = 0x1F,
    }

    pub struct Channel(u32) {
        FELLOWSHIP = 0x800, VASSALS = 0x1000, PATRON = 0x2000, MONARCH = 0x4000,
        CO_VASSALS = 0x100_0000, ALLEGIANCE = 0x200_0000,
    }

    pub struct RoomKind(u32) {
        ALLEGIANCE = 1, GENERAL = 2, TRADE = 3, LOOKING_FOR_GROUP = 4, ROLEPLAY = 5, SOCIETY = 6,
        OLTHOI = 10,
    }
}

layout! {
    /// The number of each chat room, or 0 for one that the player is not in.
    #[derive(Copy, Default)]
    pub struct ChatRooms {
        pub allegiance: u32,
        pub general: u32,
        pub trade: u32,
        pub looking_for_group: u32,
        pub roleplay: u32,
        pub olthoi: u32,
        pub society: u32,
        pub all_societies: [u32; 3],
    }

    /// Whom the player does not want to hear.
    #[derive(Default)]
    pub struct Squelches {
        /// ACE leaves this empty, and marks entries of `characters` instead.
        pub accounts: Table<String, Guid> as Entries<Plain, Text>,
        pub characters: Table<Guid, Squelch>,
        pub everybody: Squelch,
    }

    #[derive(Default)]
    pub struct Squelch {
        /// A bit for each [`ChatType`].
        pub filters: Vec<u32> as List<u32>,
        pub name: String as Text,
        pub whole_account: bool as u32,
    }
}

/// A line for a chat room, from the client.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoomRequest {
    /// Any number. It comes back in [`RoomMessage::Accepted`].
    pub context: u32,
    pub room: u32,
    pub text: String,
    pub sender: Guid,
    pub kind: RoomKind,
}

/// Chat-room traffic from the server.
#[derive(Clone, Debug, PartialEq)]
pub enum RoomMessage {
    Said { room: u32, sender_name: String, text: String, sender: Guid, kind: RoomKind },
    Accepted { context: u32 },
}

const EVENT: u32 = 1;
const REQUEST: u32 = 3;
const RESPONSE: u32 = 5;
const ROOM_BY_NAME: u32 = 1;
const ROOM_BY_NUMBER: u32 = 2;
/// The size of what follows a line's text: the sender, a result and the room's kind.
const SIGNATURE_BYTES: u32 = 12;

impl Codec for RoomRequest {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let blob = read_envelope(r)?;
        if blob != REQUEST {
            return Err(r.invalid("chat request type", blob));
        }
        let [context, _, _, room] = r.get()?;
        let text = read_utf16(r)?;
        let (sender, kind) = read_signature(r)?;
        Ok(Self { context, room, text, sender, kind })
    }

    fn write(&self, w: &mut Writer) {
        let mut body = Writer::default();
        body.put(&[self.context, ROOM_BY_NUMBER, ROOM_BY_NUMBER, self.room]);
        write_utf16(&self.text, &mut body);
        body.put(&[SIGNATURE_BYTES, self.sender.0, 0, self.kind.0]);
        write_envelope([REQUEST, ROOM_BY_NUMBER, 1, 0, 0, 0, 0], 0, body, w);
    }
}

impl Codec for RoomMessage {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        match read_envelope(r)? {
            EVENT => {
                let (room, sender_name) = (r.get()?, read_utf16(r)?);
                // ACE drops the high byte of a long text's length, so go by what is left instead.
                read_length(r)?;
                let bytes = r.rest().len().saturating_sub(4 + SIGNATURE_BYTES as usize);
                let text = read_units(r, bytes / 2)?;
                let (sender, kind) = read_signature(r)?;
                Ok(Self::Said { room, sender_name, text, sender, kind })
            }
            RESPONSE => r.get().map(|[context, ..]: [u32; 4]| Self::Accepted { context }),
            blob => Err(r.invalid("chat message type", blob)),
        }
    }

    fn write(&self, w: &mut Writer) {
        const ADDRESS: u32 = 0x000B_00B5;
        /// ACE's sizes are this much too large.
        const EXCESS_BYTES: u32 = 8;
        let mut body = Writer::default();
        let blob = match self {
            Self::Said { room, sender_name, text, sender, kind } => {
                body.put(room);
                write_utf16(sender_name, &mut body);
                write_utf16(text, &mut body);
                body.put(&[SIGNATURE_BYTES, sender.0, 0, kind.0]);
                EVENT
            }
            Self::Accepted { context } => {
                body.put(&[*context, ROOM_BY_NUMBER, ROOM_BY_NUMBER, 0]);
                RESPONSE
            }
        };
        write_envelope([blob, ROOM_BY_NAME, 1, ADDRESS, 1, ADDRESS, 0], EXCESS_BYTES, body, w);
    }
}

/// Gives the type of what is inside. The sizes and addresses round it mean nothing to ACE.
fn read_envelope(r: &mut Reader<'_>) -> Result<u32> {
    r.get().map(|[_size, blob, ..]: [u32; 9]| blob)
}

fn write_envelope(header: [u32; 7], excess: u32, body: Writer, w: &mut Writer) {
    let size = body.offset() as u32 + excess;
    w.put(&(size + size_of_val(&header) as u32 + 4));
    w.put(&(header, size));
    w.bytes(&body.into_bytes());
}

fn read_signature(r: &mut Reader<'_>) -> Result<(Guid, RoomKind)> {
    r.get().map(|[_size, sender, _result, kind]: [u32; 4]| (Guid(sender), RoomKind(kind)))
}

/// In a length's first byte: it is the high one of two.
const TWO_BYTES: u8 = 0x80;

fn read_length(r: &mut Reader<'_>) -> Result<usize> {
    Ok(match r.get()? {
        only @ ..TWO_BYTES => only.into(),
        high => u16::from_be_bytes([high - TWO_BYTES, r.get()?]).into(),
    })
}

fn read_utf16(r: &mut Reader<'_>) -> Result<String> {
    let length = read_length(r)?;
    read_units(r, length)
}

fn read_units(r: &mut Reader<'_>, count: usize) -> Result<String> {
    Ok(String::from_utf16_lossy(&r.repeat(count, Reader::get)?))
}

fn write_utf16(text: &str, w: &mut Writer) {
    let units: Vec<u16> = text.encode_utf16().take(i16::MAX as usize).collect();
    match (units.len() as u16).to_be_bytes() {
        [0, only @ ..TWO_BYTES] => w.put(&only),
        [high, low] => w.put(&[high | TWO_BYTES, low]),
    }
    units.iter().for_each(|unit| w.put(unit));
}

/// The names of the staff's channels: one list for each role that the player has, so often none.
pub(super) struct ChannelLists;

impl Format<Vec<Vec<String>>> for ChannelLists {
    fn read(r: &mut Reader<'_>) -> Result<Vec<Vec<String>>> {
        std::iter::from_fn(|| (!r.rest().is_empty()).then(|| List::<u32, Text>::read(r))).collect()
    }

    fn write(lists: &Vec<Vec<String>>, w: &mut Writer) {
        lists.iter().for_each(|list| List::<u32, Text>::write(list, w));
    }
}

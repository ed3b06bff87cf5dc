//! Every message that ACE handles.

use portalspace_base::{
    Guid, RecordId,
    codec::{Boxed, Codec, Trailing},
};

use super::{
    Action, Coded, DataVersions, DecodeError, NewCharacter, RoomRequest, format::Utf8, queue,
};

coded! {
    /// A message from the client. Spell an `account` as the character list did.
    pub enum ClientMessage ("client message") {
        /// `sequence` counts the client's actions. ACE does not check it.
        0xF7B1 "GameAction" => Action { sequence: u32, action: Action },

        0xF656 => CharacterCreate(Box<NewCharacter> as Boxed),
        /// `slot` is the character's place in the list.
        0xF655 => CharacterDelete { account: String as Utf8, slot: u32 },
        0xF7D9 => CharacterRestore { character: Guid },
        0xF7C8 => CharacterEnterWorldRequest,
        0xF657 => CharacterEnterWorld { character: Guid, account: String as Utf8 },
        /// The original client names the character, which ACE does not read.
        0xF653 => CharacterLogOff { character: Option<Guid> as Trailing },

        0xF7E6 "DDD_InterrogationResponse" => DddInterrogationResponse(DataVersions),
        0xF7E3 "DDD_RequestDataMessage" => DddRequestData { record_type: u32, record: RecordId },
        0xF7EA "DDD_EndDDD" => DddEnd,

        0xF7DE => TurbineChat(RoomRequest),
        /// Asks for an object again. ACE answers with its appearance alone, and only if it exists.
        0xF6EA => ForceObjectDescSend { object: Guid },
        0xF7CC => GetServerVersion,
        0xF7CD => FriendsOld,
    }
}

impl ClientMessage {
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        super::decode::<Self, Action>(bytes, 0xF7B1, 8)
    }

    pub fn encode(&self) -> Vec<u8> {
        self.to_bytes()
    }

    /// ACE's name for the message, or for the action inside it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Action { action, .. } => action.name(),
            _ => self.own_name(),
        }
    }

    /// The queue to send it on.
    pub fn queue(&self) -> u16 {
        match self {
            Self::Action { .. } => queue::ACTIONS,
            Self::DddInterrogationResponse(_) | Self::DddRequestData { .. } | Self::DddEnd => {
                queue::DATA_FILES
            }
            Self::ForceObjectDescSend { .. } | Self::GetServerVersion | Self::FriendsOld => {
                queue::CONTROL
            }
            _ => queue::LOGIN,
        }
    }
}

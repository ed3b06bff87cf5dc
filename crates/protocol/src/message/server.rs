//! Every message that ACE sends.

use glam::Vec3;
use portalspace_base::{
    Frame, Guid, RecordId,
    codec::{Boxed, Codec, List, Padded, Trailing},
    scene::Appearance,
};

use super::{
    Attribute, AttributeId, CharacterError, CharacterList, CharacterSummary, ChatType, Coded,
    CreateResult, DecodeError, GameEvent, Interrogation, Movement, ObjectDescription, Patch,
    PatchRecord, PhysicsState, PositionUpdate, PropertyUpdate, ReportSequences, RoomMessage,
    Sequence, Skill, SkillId, Vital, VitalId, format::Text, object::Changes, queue,
};

coded! {
    /// A message from the server. In one about an object, `instance` is that object's
    /// [`ObjectSequences::instance`](super::ObjectSequences) and `sequence` its counter for that
    /// kind of update.
    pub enum ServerMessage ("server message") {
        /// `player` is zero at the character list.
        0xF7B0 "GameEvent" => Event { player: Guid, sequence: u32, event: GameEvent },

        // Logging in and out.
        0xF658 => CharacterList(CharacterList),
        /// A limit of -1 is none.
        0xF7E1 => ServerName { online: i32, limit: i32, name: String as Text },
        /// Also the answer to restoring a character.
        0xF643 => CharacterCreateResponse {
            result: CreateResult,
            character: Option<CharacterSummary> [if result == CreateResult::OK],
        },
        0xF655 => CharacterDelete,
        0xF659 => CharacterError(CharacterError),
        0xF7DF => CharacterEnterWorldServerReady,
        0xF653 => CharacterLogOff,
        /// The reason continues a sentence, as in " because the password ...".
        0xF7DC => AccountBoot { reason: Option<String> as Trailing<Text> },
        0xF7C1 => AccountBanned { seconds_left: u32, reason: Option<String> as Trailing<Text> },

        // Data files.
        0xF7E5 "DDD_Interrogation" => DddInterrogation(Interrogation),
        0xF7E7 "DDD_BeginDDD" => DddBegin { total_bytes: u32, patches: Vec<Patch> as List<u32> },
        /// Empty if ACE could not find the record.
        0xF7E2 "DDD_DataMessage" => DddData(Option<PatchRecord> as Trailing),
        0xF7E4 "DDD_ErrorMessage" => DddError { record_type: u32, record: RecordId, error: u32 },
        0xF7EA "DDD_EndDDD" => DddEnd,

        // Objects.
        /// Says which object is the player.
        0xF746 => PlayerCreate { player: Guid },
        0xF745 => ObjectCreate(Box<ObjectDescription> as Boxed),
        0xF7DB => UpdateObject(Box<ObjectDescription> as Boxed),
        0xF747 => ObjectDelete { object: Guid, instance: Sequence as Padded },
        0xF625 => ObjDescEvent {
            object: Guid, appearance: Appearance as Changes, instance: Sequence, sequence: Sequence,
        },
        0xF74B => SetState { object: Guid, state: PhysicsState, instance: Sequence, sequence: Sequence },
        /// `instance` is the parent's, and `sequence` the child's position counter.
        0xF749 => ParentEvent {
            parent: Guid, child: Guid, location: u32, placement: u32, instance: Sequence,
            sequence: Sequence,
        },
        /// The object leaves the world for a container. `sequence` is its position counter.
        0xF74A => PickupEvent { object: Guid, instance: Sequence, sequence: Sequence },
        0x0024 => InventoryRemoveObject { object: Guid },
        0x0197 => SetStackSize { sequence: u8, object: Guid, size: u32, value: u32 },

        // Movement.
        0xF748 => UpdatePosition(PositionUpdate),
        0xF74C => UpdateMotion {
            object: Guid, instance: Sequence, sequence: Sequence, server_control: Sequence,
            movement: Movement,
        },
        0xF74E => VectorUpdate {
            object: Guid, velocity: Vec3, spin: Vec3, instance: Sequence, sequence: Sequence,
        },
        0xF751 => PlayerTeleport { teleport: Sequence as Padded },
        0xF753 => AutonomousPosition {
            object: Guid, frame: Frame, sequences: ReportSequences, contact: bool as u32,
        },

        // Sounds and effects.
        0xF750 => Sound { object: Guid, sound: u32, volume: f32 },
        0xF755 => PlayEffect { object: Guid, script: u32, intensity: f32 },
        /// A fog or a sound that covers the whole landscape.
        0xEA60 => AdminEnvirons { change: u32 },

        // Text.
        0xF7E0 "ServerMessage" => SystemChat { text: String as Text, chat_type: ChatType },
        0x02BB => HearSpeech {
            text: String as Text, sender_name: String as Text, sender: Guid, chat_type: ChatType,
        },
        0x02BC => HearRangedSpeech {
            text: String as Text, sender_name: String as Text, sender: Guid, range: f32,
            chat_type: ChatType,
        },
        0x01E0 => EmoteText { sender: Guid, sender_name: String as Text, text: String as Text },
        0x01E2 => SoulEmote { sender: Guid, sender_name: String as Text, text: String as Text },
        0x019E => PlayerKilled { text: String as Text, victim: Guid, killer: Guid },
        0xF7DE => TurbineChat(RoomMessage),

        // Figures. The private ones are the player's own.
        0x02DD => PrivateUpdateSkill { sequence: u8, id: SkillId, skill: Skill },
        0x02E3 => PrivateUpdateAttribute { sequence: u8, id: AttributeId, attribute: Attribute },
        0x02E7 => PrivateUpdateVital { sequence: u8, id: VitalId, vital: Vital },
        0x02E8 => PublicUpdateVital { sequence: u8, object: Guid, id: VitalId, vital: Vital },
        0x02E9 "PrivateUpdateAttribute2ndLevel" => CurrentVital { sequence: u8, id: VitalId, current: u32 },
        _ => UpdateProperty(PropertyUpdate),
    }
}

impl ServerMessage {
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        super::decode::<Self, GameEvent>(bytes, 0xF7B0, 12)
    }

    pub fn encode(&self) -> Vec<u8> {
        self.to_bytes()
    }

    /// ACE's name for the message, or for the event inside it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Event { event, .. } => event.name(),
            _ => self.own_name(),
        }
    }

    /// The queue that ACE sends it on.
    pub fn queue(&self) -> u16 {
        match self {
            Self::TurbineChat(_) => queue::LOGIN,
            Self::AutonomousPosition { .. } => queue::SECURE_ACTIONS,
            Self::DddInterrogation(_)
            | Self::DddBegin { .. }
            | Self::DddData(_)
            | Self::DddError { .. }
            | Self::DddEnd => queue::DATA_FILES,
            Self::UpdateObject(_) | Self::ObjDescEvent { .. } => queue::OBJECTS,
            // From ObjectCreate to PlayEffect.
            _ if (0xF745..=0xF755).contains(&self.code()) => queue::OBJECTS,
            _ => queue::INTERFACE,
        }
    }
}

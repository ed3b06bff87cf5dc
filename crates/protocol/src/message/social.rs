//! Friends, fellowships, allegiances and chess.

use portalspace_base::{
    Guid, Position,
    codec::{Codec, List, Plain, Reader, Result, Writer},
    layout,
};

use super::{
    Table,
    format::{Prefixed, Text},
    table::Entries,
};

codes! {
    pub struct FriendsChange(u32) { WHOLE_LIST = 0, ADDED = 1, REMOVED = 2, STATUS = 4 }

    /// What a yes-or-no question is about.
    pub struct Confirmation(u32) {
        SWEAR_ALLEGIANCE = 1, ALTER_SKILL = 2, ALTER_ATTRIBUTE = 3, FELLOWSHIP = 4, CRAFT = 5,
        AUGMENTATION = 6, OTHER = 7,
    }

    pub struct ChessMoveKind(u32) {
        PASS = 1, RESIGN = 2, STALEMATE = 3, TO = 4, FROM_TO = 5, PIECE = 6,
    }
}

bits! {
    pub struct MemberFlags(u32) {
        ONLINE = 0x1,
        /// The layout has the two times. ACE always sets it.
        HAS_AGE = 0x4,
        /// The layout has the level. ACE always sets it.
        HAS_LEVEL = 0x8,
        PASSES_UP_EXPERIENCE = 0x10,
    }
}

layout! {
    #[derive(Default)]
    pub struct Friend {
        pub player: Guid,
        pub online: bool as u32,
        pub appears_offline: bool as u32,
        pub name: String as Text,
        pub friends: Vec<Guid> as List<u32>,
        pub friend_of: Vec<Guid> as List<u32>,
    }

    #[derive(Default)]
    pub struct Fellowship {
        pub fellows: Table<Guid, Fellow>,
        pub name: String as Text,
        pub leader: Guid,
        pub shares_experience: bool as u32,
        pub shares_evenly: bool as u32,
        pub open: bool as u32,
        pub locked: bool as u32,
        /// When each former member left.
        pub departed: Table<Guid, i32>,
        pub locks: Table<String, FellowshipLock> as Entries<Plain, Text>,
    }

    #[derive(Default)]
    pub struct Fellow {
        pub level: u32 as Prefixed<0, Prefixed<0>>,
        pub max_health: u32,
        pub max_stamina: u32,
        pub max_mana: u32,
        pub health: u32,
        pub stamina: u32,
        pub mana: u32,
        /// Not zero if loot is shared. ACE always sends 0x10 in a whole fellowship.
        pub shares_loot: u32,
        pub name: String as Text,
    }

    #[derive(Copy, Default)]
    pub struct FellowshipLock {
        pub unknown: [u32; 3],
        pub time: u32,
        pub sequence: u32,
    }

    /// What belongs to an allegiance as a whole. ACE fills in only the name, room and hometown.
    #[derive(Default)]
    pub struct AllegianceDetails {
        pub officers: Table<Guid, u32>,
        pub officer_titles: Vec<String> as List<u32, Text>,
        /// The time of the last and the number today: for the monarch, then for the speakers.
        pub broadcasts: [u32; 4],
        pub message_of_the_day: String as Text,
        pub message_author: String as Text,
        pub chat_room: u32,
        pub hometown: Position,
        pub name: String as Text,
        pub named_at: u32,
        pub locked: bool as u32,
        pub approved_vassal: Guid,
    }

    #[derive(Default)]
    pub struct AllegianceMember {
        pub player: Guid,
        pub experience_waiting: u32,
        pub experience_passed_up: u32,
        pub flags: MemberFlags,
        pub gender: u8,
        pub heritage: u8,
        pub rank: u16,
        pub level: Option<u32> [if flags.contains(MemberFlags::HAS_LEVEL)],
        pub loyalty: u16,
        pub leadership: u16,
        pub time_online: u32,
        pub time_sworn: u32,
        pub name: String as Text,
    }

    #[derive(Copy, Default)]
    pub struct ChessMove {
        pub kind: ChessMoveKind,
        pub player: Guid,
        pub from: Option<[i32; 2]> [if kind == ChessMoveKind::FROM_TO],
        pub to: Option<[i32; 2]> [if matches!(kind, ChessMoveKind::TO | ChessMoveKind::FROM_TO)],
        pub piece: Option<Guid> [if kind == ChessMoveKind::PIECE],
    }
}

/// The part of an allegiance round one player: the monarch, the patron, that player and the vassals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allegiance {
    pub member_count: u32,
    pub follower_count: u32,
    pub details: AllegianceDetails,
    /// Each member after the guid of the one above. The monarch comes first, under nobody.
    pub members: Vec<(Guid, AllegianceMember)>,
}

impl Codec for Allegiance {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let ([member_count, follower_count], [listed, _version]): (_, [u16; 2]) = r.get()?;
        let details = r.get()?;
        let mut is_monarch = true;
        let members = r.repeat(listed.into(), |r| {
            let above = if std::mem::take(&mut is_monarch) { Guid::NONE } else { r.get()? };
            Ok((above, r.get()?))
        })?;
        Ok(Self { member_count, follower_count, details, members })
    }

    fn write(&self, w: &mut Writer) {
        const VERSION: u16 = 11;
        w.put(&([self.member_count, self.follower_count], [self.members.len() as u16, VERSION]));
        w.put(&self.details);
        if let Some(((_, monarch), others)) = self.members.split_first() {
            w.put(monarch);
            others.iter().for_each(|member| w.put(member));
        }
    }
}

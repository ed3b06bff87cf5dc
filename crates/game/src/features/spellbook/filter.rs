//! Which schools and levels the spellbook lists. The server keeps this for the character.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The bits of the schools, by the game's numbers from 1.
const SCHOOL_BITS: [u32; 5] = [0x8, 0x4, 0x2, 0x1, 0x2000];
const ALL_SCHOOLS: u32 = 0x200F;
/// Level 1 is the lowest. The game has a bit for a ninth level, but no such spell.
const ALL_LEVELS: u32 = 0x1FF0;

/// One school or level, by the game's number for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SpellGroup {
    /// 1 is War, 2 Life, 3 Item, 4 Creature and 5 Void.
    School(u32),
    Level(u32),
}

/// Each bit that is on lists its school or level. With none of the schools on, as for a new
/// character on some servers, all are listed, and so with the levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpellFilter(pub(crate) u32);

impl SpellGroup {
    /// Its bit, and those of its kind.
    fn bits(self) -> (u32, u32) {
        match self {
            Self::School(school @ 1..=5) => (SCHOOL_BITS[school as usize - 1], ALL_SCHOOLS),
            Self::School(_) => (0, ALL_SCHOOLS),
            Self::Level(level @ 1..=8) => (0x8 << level, ALL_LEVELS),
            Self::Level(_) => (0, ALL_LEVELS),
        }
    }
}

impl SpellFilter {
    /// Whether the list is narrowed, to this among others.
    pub fn picks(self, group: SpellGroup) -> bool {
        let (bit, kind) = group.bits();
        self.picked(kind) & bit != 0
    }

    pub(super) fn lists(self, group: SpellGroup) -> bool {
        self.picked(group.bits().1) == 0 || self.picks(group)
    }

    pub(super) fn toggled(self, group: SpellGroup) -> Self {
        let (bit, kind) = group.bits();
        let all_or = |kind, picked| if picked == 0 { kind } else { picked };
        let other = (ALL_SCHOOLS | ALL_LEVELS) & !kind;
        Self(all_or(kind, self.picked(kind) ^ bit) | all_or(other, self.picked(other)))
    }

    fn picked(self, kind: u32) -> u32 {
        if self.0 & kind == kind { 0 } else { self.0 & kind }
    }
}

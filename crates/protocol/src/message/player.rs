//! What a player is told about their own character.

use portalspace_base::{
    RecordId,
    codec::{Codec, Format, List, Reader, Result, Writer},
    layout,
};

use super::{
    CharacterOptions, ContainedItem, Enchantments, EquippedItem, Properties, Table,
    format::Prefixed,
};

flagged! {
    /// The first thing sent on entering the world.
    pub struct PlayerDescription {
        /// 10 for an ordinary player; staff have others.
        pub weenie_type: u32,
        pub properties: Properties,
        pub options: CharacterOptions,
        pub inventory: Vec<ContainedItem>,
        pub equipped: Vec<EquippedItem>,
        @by_hand;
        /// The two words before them say that the player has health, and that all nine follow.
        pub attributes: Attributes as Prefixed<1, Prefixed<0x1FF>>,
        pub skills: Table<SkillId, Skill>,
        /// The spells known. ACE gives each the value 2.
        pub spells: Table<u32, f32> [0x100],
        pub enchantments: Option<Enchantments> [0x200],
    }
}

layout! {
    #[derive(Copy, Default)]
    pub struct Attributes {
        /// In the order of [`AttributeId`].
        pub primary: [Attribute; 6],
        pub health: Vital,
        pub stamina: Vital,
        pub mana: Vital,
    }

    /// Its value, before enchantments, is `start + ranks`.
    #[derive(Copy, Default)]
    pub struct Attribute {
        pub ranks: u32,
        pub start: u32,
        pub experience: u32,
    }

    #[derive(Copy, Default)]
    pub struct Vital {
        /// What is added to the maximum that the attributes give.
        pub raised: Attribute,
        pub current: u32,
    }

    #[derive(Copy, Default)]
    pub struct Skill {
        pub ranks: u16 as Ranks,
        pub training: Training,
        pub experience: u32,
        pub start: u32,
        pub last_difficulty: u32,
        pub last_used: f64,
    }

    /// Progress on a quest. Times are in seconds from now.
    #[derive(Copy, Default)]
    pub struct Contract {
        pub version: u32,
        pub id: u32,
        pub stage: u32,
        pub done_in: f64,
        pub repeats_in: f64,
    }

    /// The parts of a character's looks that a barber changes.
    #[derive(Copy, Default)]
    pub struct BarberChoices {
        pub base_palette: RecordId,
        pub head: RecordId,
        pub hair_texture: RecordId,
        pub default_hair_texture: RecordId,
        pub eyes_texture: RecordId,
        pub default_eyes_texture: RecordId,
        pub nose_texture: RecordId,
        pub default_nose_texture: RecordId,
        pub mouth_texture: RecordId,
        pub default_mouth_texture: RecordId,
        pub skin_palette: RecordId,
        pub hair_palette: RecordId,
        pub eyes_palette: RecordId,
        pub setup: RecordId,
        /// Makes an Empyrean walk instead of floating.
        pub option: u32,
        pub spare_option: u32,
    }
}

codes! {
    pub struct AttributeId(u32) {
        STRENGTH = 1, ENDURANCE = 2, QUICKNESS = 3, COORDINATION = 4, FOCUS = 5, SELF = 6,
    }

    pub struct VitalId(u32) {
        MAX_HEALTH = 1, HEALTH = 2, MAX_STAMINA = 3, STAMINA = 4, MAX_MANA = 5, MANA = 6,
    }

    /// The data files name every skill. These are the ones that a client itself works with.
    pub struct SkillId(u32) { JUMP = 22, RUN = 24, SALVAGING = 40 }

    pub struct Training(u32) { INACTIVE = 0, UNTRAINED = 1, TRAINED = 2, SPECIALIZED = 3 }
}

/// A skill's ranks, and a 16-bit version number.
struct Ranks;

impl Format<u16> for Ranks {
    fn read(r: &mut Reader<'_>) -> Result<u16> {
        r.get().map(|[ranks, _version]: [u16; 2]| ranks)
    }

    fn write(&ranks: &u16, w: &mut Writer) {
        w.put(&[ranks, 1]);
    }
}

const HAS_ATTRIBUTES_AND_SKILLS: u32 = 0x3;

impl Codec for PlayerDescription {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let (property_flags, weenie_type): (u32, _) = r.get()?;
        let mut player = Self { weenie_type, ..Self::default() };
        player.properties.read_flagged(r, property_flags.into())?;
        let flags: u32 = r.get()?;
        player.read_flagged(r, flags.into())?;
        player.options = CharacterOptions::read_with(r, bytes_before_belongings)?;
        player.inventory = List::<u32>::read(r)?;
        player.equipped = List::<u32>::read(r)?;
        Ok(player)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&[self.properties.presence() as u32, self.weenie_type]);
        self.properties.write_flagged(w);
        w.put(&(self.presence() as u32 | HAS_ATTRIBUTES_AND_SKILLS));
        self.write_flagged(w);
        w.put(&self.options);
        List::<u32>::write(&self.inventory, w);
        List::<u32>::write(&self.equipped, w);
    }
}

/// Measures the window layout, which has no length and holds whatever some client once stored.
/// It ends where two lists of items begin that exactly fill the rest of the message.
fn bytes_before_belongings(rest: &[u8]) -> usize {
    type Words = [[u8; 4]];
    fn after_list(words: &Words, item_words: usize) -> Option<(&Words, &Words)> {
        let (count, items) = words.split_first()?;
        items.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(item_words)?)
    }
    let fits = |&at: &usize| {
        let (inventory, words) = after_list(rest[at..].as_chunks().0, 2)?;
        let (equipped, []) = after_list(words, 3)? else { return None };
        // Read from the wrong word, the lists would have slot kinds (0 to 2) for guids.
        let mut guids = inventory.iter().step_by(2).chain(equipped.iter().step_by(3));
        // And a lone carried item would pass for one that is worn in no slot.
        let lone = inventory.is_empty() && matches!(equipped, [_, [0, 0, 0, 0], [0, 0, 0, 0]]);
        (!lone && guids.all(|guid| u32::from_le_bytes(*guid) > 2)).then_some(at)
    };
    (rest.len() % 4..rest.len()).step_by(4).find_map(|at| fits(&at)).unwrap_or(rest.len())
}

#[cfg(test)]
mod tests {
    use portalspace_base::Guid;

    use super::*;
    use crate::message::EquipSlots;

    #[test]
    fn belongings_are_found_after_any_window_layout() {
        let carried = ContainedItem { item: Guid(0x8000_0001), ..Default::default() };
        let worn = EquippedItem { item: Guid(0x8000_0002), slots: EquipSlots::HEAD, coverage: 0 };
        // Zeros at the end of a layout look like an empty inventory.
        for layout in [vec![], vec![2, 0, 0, 0, 0, 0, 0, 0], vec![0xFF; 7], vec![0; 64]] {
            for (carried_count, worn_count) in [(0, 0), (0, 1), (1, 0), (4, 1), (7, 2)] {
                let mut player = PlayerDescription {
                    inventory: vec![carried; carried_count],
                    equipped: vec![worn; worn_count],
                    ..Default::default()
                };
                player.options.spell_bars = vec![vec![]; 8];
                player.options.window_layout = Some(layout.clone());
                assert_eq!(PlayerDescription::from_bytes(&player.to_bytes()), Ok(player));
            }
        }
    }
}

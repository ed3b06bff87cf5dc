//! What examining an object reveals.

use portalspace_base::{RecordId, codec::List, layout};

use super::{
    BoolProperty, DamageType, EquipSlots, FloatProperty, Int64Property, IntProperty,
    RecordProperty, SkillId, StringProperty, Table, format::Text, table::Entries,
};

flagged! {
    pub struct Appraisal {
        @flags u32;
        pub success: bool as u32,
        pub ints: Table<IntProperty, i32> [0x1],
        pub int64s: Table<Int64Property, i64> [0x2000],
        pub bools: Table<BoolProperty, bool> as Entries<u32> [0x2],
        pub floats: Table<FloatProperty, f64> [0x4],
        pub strings: Table<StringProperty, String> as Entries<Text> [0x8],
        pub records: Table<RecordProperty, RecordId> [0x1000],
        /// The top bit marks a spell cast on the object, not by it.
        pub spells: Vec<u32> as List<u32> [0x10],
        pub armor: Option<ArmorProfile> [0x80],
        pub creature: Option<CreatureProfile> [0x100],
        pub weapon: Option<WeaponProfile> [0x20],
        pub hook: Option<HookProfile> [0x40],
        pub armor_highlights: Option<Highlights> [0x200],
        pub weapon_highlights: Option<Highlights> [0x800],
        pub resistance_highlights: Option<Highlights> [0x400],
        pub armor_levels: Option<ArmorLevels> [0x4000],
    }

    pub struct CreatureProfile {
        @flags u32;
        pub health: u32,
        pub max_health: u32,
        pub attributes: Option<CreatureAttributes> [0x8],
        pub highlights: Option<Highlights> [0x1],
    }
}

layout! {
    #[derive(Copy, Default)]
    pub struct CreatureAttributes {
        /// In the order of [`AttributeId`](super::AttributeId).
        pub primary: [u32; 6],
        pub stamina: u32,
        pub mana: u32,
        pub max_stamina: u32,
        pub max_mana: u32,
    }

    /// A bit for each figure of a profile.
    #[derive(Copy, Default)]
    pub struct Highlights {
        pub enchanted: u16,
        pub improved: u16,
    }

    /// What the armor level is multiplied by, against each type of damage.
    #[derive(Copy, Default)]
    pub struct ArmorProfile {
        pub slash: f32,
        pub pierce: f32,
        pub bludgeon: f32,
        pub cold: f32,
        pub fire: f32,
        pub acid: f32,
        pub nether: f32,
        pub electric: f32,
    }

    #[derive(Copy, Default)]
    pub struct WeaponProfile {
        pub damage_type: DamageType,
        pub speed: u32,
        pub skill: SkillId,
        pub damage: u32,
        pub variance: f64,
        pub damage_factor: f64,
        pub length: f64,
        pub max_velocity: f64,
        pub offense: f64,
        pub estimated_velocity: u32,
    }

    /// About the item on a house's hook.
    #[derive(Copy, Default)]
    pub struct HookProfile {
        pub flags: u32,
        pub valid_slots: EquipSlots,
        pub ammo_type: u32,
    }

    #[derive(Copy, Default)]
    pub struct ArmorLevels {
        pub head: u32,
        pub chest: u32,
        pub abdomen: u32,
        pub upper_arms: u32,
        pub lower_arms: u32,
        pub hands: u32,
        pub upper_legs: u32,
        pub lower_legs: u32,
        pub feet: u32,
    }
}

//! Spells in force on the player.

use portalspace_base::{Guid, codec::List, layout};

layout! {
    /// A spell, and which of several castings of it is meant.
    #[derive(Copy, Default, Eq)]
    pub struct LayeredSpell {
        pub id: u16,
        pub layer: u16,
    }
}

flagged! {
    pub struct Enchantment {
        pub spell: LayeredSpell,
        /// Of the spells in one category, only the most powerful has effect.
        pub category: u16,
        @flags u16;
        pub power: u32,
        /// Seconds from now, so zero or less.
        pub start: f64,
        /// In seconds; negative for as long as an item is worn.
        pub duration: f64,
        pub caster: Guid,
        pub degrade_rate: f32,
        pub degrade_limit: f32,
        pub last_degraded: f64,
        /// Bits that say what kind of figure is changed, and how.
        pub effect: u32,
        /// Which attribute, skill or property.
        pub key: u32,
        pub amount: f32,
        pub spell_set: Option<u32> [0x1],
    }

    pub struct Enchantments {
        @flags u32;
        pub multiplying: Vec<Enchantment> as List<u32> [0x1],
        pub adding: Vec<Enchantment> as List<u32> [0x2],
        pub cooldowns: Vec<Enchantment> as List<u32> [0x8],
        /// The weakness that follows a death.
        pub vitae: Option<Enchantment> [0x4],
    }
}

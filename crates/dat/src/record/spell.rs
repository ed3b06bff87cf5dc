//! Spells, their components, and the formula that each account must cast them with.

use std::num::Wrapping;

use portalspace_base::{RecordId, codec::List, layout, windows_1252::to_byte};

use crate::{
    Table,
    format::{Buckets16, Buckets24, Keyed, text::ScrambledText},
};

const FIRST_TAPER: u32 = 63;
const TAPERS: u32 = 12;

layout! {
    /// 0x0E00000E.
    #[derive(Default)]
    pub struct SpellTable {
        pub spells: Table<u32, Spell> as Keyed<Buckets16>,
        /// The spells of each set of equipment, by the number of pieces worn.
        pub sets: Table<u32, Table<u32, Vec<u32>>> as Keyed<Buckets24, Keyed<u32, List<u32>>>,
    }

    #[derive(Copy, Default)]
    pub struct Enchantment {
        /// In seconds.
        pub duration: f64,
        pub degrade_modifier: f32,
        pub degrade_limit: f32,
    }

    /// 0x0E00000F.
    #[derive(Default)]
    pub struct ComponentTable {
        pub components: Table<u32, Component> as Keyed<Buckets16>,
    }

    #[derive(Default)]
    pub struct Component {
        pub name: String as ScrambledText,
        pub category: u32,
        pub icon: RecordId,
        /// 1 scarab, 2 herb, 3 powder, 4 potion, 5 talisman, 6 taper, 7 pea.
        pub kind: u32,
        /// A motion command.
        pub gesture: u32,
        pub gesture_seconds: f32,
        pub syllable: String as ScrambledText,
        /// Scales the chance that casting uses it up.
        pub burn_rate: f32,
    }
}

derived_layout! {
    #[derive(Default)]
    pub struct Spell {
        pub name: String as ScrambledText,
        pub description: String as ScrambledText,
        /// 1 war, 2 life, 3 item, 4 creature, 5 void.
        pub school: u32,
        pub icon: RecordId,
        /// Of the enchantments in one category, only the most powerful counts.
        pub category: u32,
        pub flags: SpellFlags,
        pub mana: u32,
        /// In metres.
        pub range: f32,
        pub range_per_skill: f32,
        pub power: u32,
        /// Unused by the game.
        pub economy: f32,
        pub formula_version: u32,
        pub component_loss: f32,
        /// 1 enchantment, 2 projectile, 3 boost, ... (`SpellType`).
        pub kind: u32,
        pub id: u32,
        /// Present exactly for kinds 1 and 12.
        pub enchantment: Option<Enchantment> [if matches!(kind, 1 | 12)],
        /// Present exactly for kind 7.
        pub portal_seconds: Option<f64> [if kind == 7],
        let stored: [u32; 8] = shifted(*components, cipher_key(name, description));
        /// Zero in empty slots. Tapers vary by account: see [`Spell::formula`].
        pub components: [u32; 8] [is shifted(stored, cipher_key(&name, &description).wrapping_neg())],
        /// Effects in a script table.
        pub caster_effect: u32,
        pub target_effect: u32,
        pub fizzle_effect: u32,
        pub recovery_interval: f64,
        pub recovery_amount: f32,
        pub display_order: u32,
        /// The types of item that it may be cast on without components.
        pub target_types: u32,
        pub mana_per_target: u32,
    }
}

flags! {
    pub struct SpellFlags: u32 {
        const RESISTIBLE = 0x1;
        const PLAYER_KILLER_SENSITIVE = 0x2;
        const BENEFICIAL = 0x4;
        const SELF_TARGETED = 0x8;
        const REVERSED = 0x10;
        const NOT_INDOORS = 0x20;
        const NOT_OUTDOORS = 0x40;
        const NOT_RESEARCHABLE = 0x80;
        const PROJECTILE = 0x100;
        const CREATURE_SPELL = 0x200;
        const HIDDEN_ON_ITEMS = 0x400;
        const IGNORES_MANA_CONVERSION = 0x800;
        const NOT_TRACKING = 0x1000;
        const FELLOWSHIP = 0x2000;
        const FAST_CAST = 0x4000;
        const LONG_RANGE_INDOORS = 0x8000;
        const DAMAGE_OVER_TIME = 0x1_0000;
    }
}

impl Spell {
    /// The components that one account casts this spell with, in order.
    pub fn formula(&self, account: &str) -> Vec<u32> {
        let key = hash(account);
        let tapers = match self.formula_version {
            1 => first_tapers(self.components, key),
            2 => second_tapers(self.components, key),
            3 => third_tapers(self.components, key),
            _ => [None; 3],
        };
        let mut formula = self.components;
        for (slot, taper) in [1, 3, 6].into_iter().zip(tapers) {
            formula[slot] = taper.map_or(formula[slot], |taper| FIRST_TAPER + taper.0 % TAPERS);
        }
        formula.into_iter().filter(|&component| component != 0).collect()
    }

    /// What the caster says: the herb's word, then one made of the powder's and the potion's.
    pub fn words(&self, table: &ComponentTable) -> String {
        let [herb, powder, potion] = [2, 3, 4].map(|kind| {
            let mut used = self.components.iter().filter_map(|id| table.components.get(id));
            used.rfind(|component| component.kind == kind).map_or("", |found| &found.syllable)
        });
        let mut second = powder.chars().chain(potion.chars().map(|c| c.to_ascii_lowercase()));
        let initial = second.next().map(|c| c.to_ascii_uppercase());
        let second: String = initial.into_iter().chain(second).collect();
        format!("{herb} {second}").trim().to_owned()
    }
}

/// Numbers that pick the tapers for slots 1, 3 and 6.
type Tapers = [Option<Wrapping<u32>>; 3];

const SEED_MODULUS: u32 = 0x13_D573;

fn first_tapers(slots: [u32; 8], key: u32) -> Tapers {
    let count = slots.iter().filter(|&&slot| slot != 0).count();
    let places = match count {
        ..=5 => return [None; 3],
        6 => [0, 2, 3, 4, 5],
        7 => [0, 2, 4, 5, 6],
        _ => [0, 2, 4, 5, 7],
    };
    let [scarab, herb, powder, potion, talisman] = places.map(|place| Wrapping(slots[place]));
    let all = scarab + herb + powder + potion + talisman;
    [
        Some(all + herb),
        (count > 6).then(|| (all + powder + potion) * seed_over(key, scarab + powder + potion)),
        (count > 7).then(|| (all + talisman) * seed_over(key, scarab + talisman)),
    ]
}

fn second_tapers(slots: [u32; 8], key: u32) -> Tapers {
    let [a, b, c, _, e, f, _, h] = slots.map(Wrapping);
    let [two, three] = [2, 3].map(Wrapping);
    let last = (three * a * c + e + two * f + h) * seed_over(key, b * h + two * e);
    [None, Some(three * a + b + c + two * e * f + h), Some(last)]
}

fn third_tapers(slots: [u32; 8], key: u32) -> Tapers {
    let moduli = [
        (0, SEED_MODULUS),
        (1, 0x4_AEFD),
        (2, 0x9_6A7F),
        (4, 0x10_0A03),
        (5, 0xE_B2EF),
        (7, 0x12_1E7D),
    ];
    let [a, b, c, e, f, h] =
        moduli.map(|(slot, modulus)| (key % modulus).wrapping_add(slots[slot]) % TAPERS);
    let sum = a + b + c + e + f;
    let middle = sum + a * b + c * f + h * (e + 1);
    let last = sum + key % 0x6_5039 + 5 * a * b + 11 * c * f + h * (e * (a * b * c * f + 7) + 1);
    [None, Some(Wrapping(middle)), Some(Wrapping(last))]
}

fn seed_over(key: u32, divisor: Wrapping<u32>) -> Wrapping<u32> {
    Wrapping(key % SEED_MODULUS / divisor.0.max(1))
}

fn cipher_key(name: &str, description: &str) -> u32 {
    hash(name) % 0x1210_7680 + hash(description) % 0xBEAD_CF45
}

fn shifted(slots: [u32; 8], by: u32) -> [u32; 8] {
    slots.map(|slot| if slot == 0 { 0 } else { slot.wrapping_add(by) })
}

/// The ELF hash, but over signed bytes.
pub(super) fn hash(text: &str) -> u32 {
    text.chars().map(to_byte).fold(0, |hash: u32, byte| {
        let hash = (hash << 4).wrapping_add_signed((byte as i8).into());
        (hash ^ (hash >> 28 << 4)) & 0x0FFF_FFFF
    })
}

//! Kinds of thing: how they look and what they do.

use std::collections::BTreeMap;

use portalspace_base::RecordId;
use serde::Deserialize;

use super::{Lot, Range, Spot, range, real, whole};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Kind {
    pub(crate) name: String,
    pub(crate) setup: RecordId,
    pub(crate) description: Option<String>,
    /// The number by which a client knows its kind, as it must a spell component's.
    pub(crate) class: Option<u32>,
    #[serde(default)]
    pub(crate) motion_table: RecordId,
    #[serde(default)]
    pub(crate) sound_table: RecordId,
    #[serde(default)]
    pub(crate) script_table: RecordId,
    #[serde(default)]
    pub(crate) icon: RecordId,
    #[serde(default)]
    pub(crate) underlay: RecordId,
    #[serde(default)]
    pub(crate) overlay: RecordId,
    pub(crate) scale: Option<f32>,
    pub(crate) use_radius: Option<f32>,
    #[serde(default)]
    pub(crate) value: u16,
    #[serde(default)]
    pub(crate) burden: u16,
    pub(crate) stack: Option<u16>,
    pub(crate) material: Option<u32>,
    #[serde(default = "real::<1>")]
    pub(crate) workmanship: f32,
    pub(crate) mana: Option<Mana>,
    #[serde(default)]
    pub(crate) lore: Lore,
    pub(crate) looks: Option<Looks>,
    #[serde(default)]
    pub(crate) clothing: Vec<Clothing>,
    #[serde(default)]
    pub(crate) appearance: Changes,
    #[serde(default)]
    pub(crate) behaviour: Behaviour,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Behaviour {
    #[default]
    #[serde(skip)]
    Fixture,
    #[serde(skip)]
    Player,
    #[serde(skip)]
    Corpse,
    #[serde(skip)]
    Salvage {
        units: u16,
    },
    Door {
        #[serde(default = "real::<30>")]
        closes_after: f32,
        lock: Option<String>,
        ignores_collisions: Option<bool>,
    },
    Npc {
        #[serde(default)]
        says: Vec<String>,
        /// What it says on being given each kind that it accepts.
        #[serde(default)]
        thanks: BTreeMap<String, String>,
        shop: Option<Shop>,
        /// What it says on being told each of these, in any case. `*` stands for all else.
        #[serde(default)]
        answers: BTreeMap<String, String>,
        /// The text of a dialog that opens for whoever uses it.
        popup: Option<String>,
    },
    Chest {
        #[serde(default)]
        contents: Vec<Lot>,
        lock: Option<String>,
        #[serde(default = "real::<60>")]
        refills_after: f32,
    },
    Lifestone {},
    Portal {
        to: Spot,
    },
    Monster(Beast),
    Sign {
        text: String,
    },
    Book {
        #[serde(default)]
        pages: Vec<String>,
        #[serde(default)]
        author: String,
        /// How many more can be added.
        #[serde(default)]
        blank_pages: u8,
    },
    Ingredient(Recipe),
    Item {},
    Money {},
    Pack {
        #[serde(default = "whole::<24>")]
        holds: u16,
    },
    Salvager {
        bag: String,
    },
    Food {
        #[serde(default = "whole::<10>")]
        heals: u16,
    },
    HealingKit {
        #[serde(default = "range::<10, 20>")]
        heals: Range,
        #[serde(default = "whole::<20>")]
        uses: u16,
    },
    ManaStone {
        /// How much of an item's mana the stone keeps, in a hundred.
        #[serde(default = "whole::<60>")]
        efficiency: u16,
    },
    Key {
        opens: String,
    },
    Garment {
        slot: Slot,
    },
    Sword {
        #[serde(default = "range::<4, 8>")]
        damage: Range,
    },
    Shield {},
    Bow {
        projectile: String,
        #[serde(default = "range::<4, 8>")]
        damage: Range,
        #[serde(default = "real::<25>")]
        speed: f32,
    },
    Wand {},
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Beast {
    pub(crate) health: u16,
    pub(crate) damage: Range,
    pub(crate) level: u16,
    pub(crate) experience: u32,
    pub(crate) sight: f32,
    pub(crate) run_rate: f32,
    pub(crate) loot: Vec<Lot>,
}

impl Default for Beast {
    fn default() -> Self {
        Self {
            health: 20,
            damage: [1, 3],
            level: 1,
            experience: 0,
            sight: 12.0,
            run_rate: 1.0,
            loot: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shop {
    pub(crate) goods: Vec<String>,
    /// Kinds from which so many more goods are made, each a little different.
    #[serde(default)]
    pub(crate) assorted: Vec<String>,
    #[serde(default)]
    pub(crate) assorted_count: u16,
    /// Shares of an item's value.
    pub(crate) asks: f32,
    pub(crate) pays: f32,
    /// The kind that goods are paid for with, if not money.
    pub(crate) currency: Option<String>,
}

/// The mana in something that is worn or held.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mana {
    pub(crate) has: u16,
    pub(crate) holds: u16,
}

/// What an examination adds. None of it has any effect.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Lore {
    pub(crate) armor: Option<u16>,
    pub(crate) spells: Vec<u32>,
    pub(crate) inscription: Option<String>,
    pub(crate) scribe: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    /// The kind that it is used on.
    pub(crate) on: String,
    pub(crate) makes: String,
    /// In a hundred.
    #[serde(default = "whole::<100>")]
    pub(crate) chance: u16,
    /// ACE asks only those who have chosen to be asked.
    #[serde(default)]
    pub(crate) always_asks: bool,
}

/// In the order that they are put on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Slot {
    Trousers,
    Shirt,
    Feet,
    Head,
}

/// A face from the character-generation table.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Looks {
    #[serde(default = "whole::<1>")]
    pub(crate) heritage: u16,
    #[serde(default = "whole::<1>")]
    pub(crate) sex: u16,
    #[serde(default)]
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clothing {
    pub(crate) table: RecordId,
    #[serde(default)]
    pub(crate) template: u32,
    #[serde(default)]
    pub(crate) shade: f64,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Changes {
    pub(crate) palette: RecordId,
    pub(crate) palettes: Vec<PaletteChange>,
    pub(crate) textures: Vec<TextureChange>,
    pub(crate) parts: Vec<PartChange>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PaletteChange {
    pub(crate) id: RecordId,
    pub(crate) offset: u8,
    pub(crate) length: u8,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TextureChange {
    pub(crate) part: u8,
    pub(crate) old: RecordId,
    pub(crate) new: RecordId,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PartChange {
    pub(crate) part: u8,
    pub(crate) model: RecordId,
}

impl Kind {
    /// How many items it takes, if it is a pack.
    pub(crate) fn holds(&self) -> usize {
        if let Behaviour::Pack { holds } = self.behaviour { holds.into() } else { 0 }
    }

    /// The most that merge into one stack.
    pub(crate) fn stack_limit(&self) -> u16 {
        self.stack.unwrap_or(match self.behaviour {
            Behaviour::Money {} => 25_000,
            Behaviour::Food { .. } => 100,
            _ => 1,
        })
    }

    /// How near a player must be to use it, edge to edge, in metres.
    pub(crate) fn use_radius(&self) -> f32 {
        self.use_radius.unwrap_or(match self.behaviour {
            Behaviour::Npc { .. } => 3.0,
            Behaviour::Door { .. } | Behaviour::Corpse | Behaviour::Lifestone {} => 2.0,
            Behaviour::Sign { .. } => 2.0,
            Behaviour::Chest { .. } => 1.0,
            _ => 0.6,
        })
    }
}

/// Places on a body where something can be worn or held, as the wire's bits.
pub(crate) mod equip {
    pub(crate) const MELEE: u32 = 0x10_0000;
    pub(crate) const SHIELD: u32 = 0x20_0000;
    pub(crate) const MISSILE: u32 = 0x40_0000;
    pub(crate) const WAND: u32 = 0x100_0000;
}

impl Behaviour {
    pub(crate) fn is_item(&self) -> bool {
        matches!(self, Self::Item {} | Self::Money {} | Self::Food { .. } | Self::Key { .. })
            || matches!(self, Self::Pack { .. } | Self::Salvager { .. } | Self::Salvage { .. })
            || matches!(self, Self::Book { .. } | Self::Ingredient(_))
            || matches!(self, Self::HealingKit { .. } | Self::ManaStone { .. })
            || self.worn_at().is_some()
    }

    pub(crate) fn is_money(&self) -> bool {
        matches!(self, Self::Money {})
    }

    pub(crate) fn is_creature(&self) -> bool {
        matches!(self, Self::Player | Self::Npc { .. } | Self::Monster(_))
    }

    pub(crate) fn lock(&self) -> Option<&str> {
        match self {
            Self::Door { lock, .. } | Self::Chest { lock, .. } => lock.as_deref(),
            _ => None,
        }
    }

    /// Where it is worn or held.
    pub(crate) fn worn_at(&self) -> Option<u32> {
        Some(match self {
            Self::Garment { slot: Slot::Head } => 0x1,
            Self::Garment { slot: Slot::Shirt } => 0x1E,
            Self::Garment { slot: Slot::Trousers } => 0xC4,
            Self::Garment { slot: Slot::Feet } => 0x180,
            Self::Sword { .. } => equip::MELEE,
            Self::Shield {} => equip::SHIELD,
            Self::Bow { .. } => equip::MISSILE,
            Self::Wand {} => equip::WAND,
            _ => return None,
        })
    }

    /// Whether the two cannot be worn or held together.
    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Garment { slot: a }, Self::Garment { slot: b }) => a == b,
            (Self::Garment { .. }, _) | (_, Self::Garment { .. }) => false,
            (Self::Sword { .. }, Self::Shield {}) | (Self::Shield {}, Self::Sword { .. }) => false,
            _ => true,
        }
    }
}

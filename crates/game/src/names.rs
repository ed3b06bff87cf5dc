//! Words for the numbers by which the server names materials, species, heritages, sets and titles.

use std::sync::LazyLock;

use portalspace_dat::{Library, Missing, NameMap, StringTable};

// Each list counts from 1. As text, they cost no pointer or length for each entry.
const MATERIALS: &str = "\
    Ceramic,Porcelain,Cloth,Linen,Satin,Silk,Velvet,Wool,Gem,Agate,Amber,Amethyst,Aquamarine,\
    Azurite,Black Garnet,Black Opal,Bloodstone,Carnelian,Citrine,Diamond,Emerald,Fire Opal,\
    Green Garnet,Green Jade,Hematite,Imperial Topaz,Jet,Lapis Lazuli,Lavender Jade,Malachite,\
    Moonstone,Onyx,Opal,Peridot,Red Garnet,Red Jade,Rose Quartz,Ruby,Sapphire,Smokey Quartz,\
    Sunstone,Tiger Eye,Tourmaline,Turquoise,White Jade,White Quartz,White Sapphire,\
    Yellow Garnet,Yellow Topaz,Zircon,Ivory,Leather,Armoredillo Hide,Gromnie Hide,\
    Reed Shark Hide,Metal,Brass,Bronze,Copper,Gold,Iron,Pyreal,Silver,Steel,Stone,Alabaster,\
    Granite,Marble,Obsidian,Sandstone,Serpentine,Wood,Ebony,Mahogany,Oak,Pine,Teak";
const SPECIES: &str = "\
    Olthoi,Banderling,Drudge,Mosswart,Lugian,Tumerok,Mite,Tusker,Phyntos Wasp,Rat,Auroch,Cow,\
    Golem,Undead,Gromnie,Reedshark,Armoredillo,Fae,Virindi,Wisp,Knathtead,Shadow,Mattekar,\
    Mumiyah,Rabbit,Sclavus,Shallows Shark,Monouga,Zefir,Skeleton,Human,Shreth,Chittick,\
    Moarsman,Olthoi Larvae,Slithis,Deru,Fire Elemental,Snowman,Unknown,Bunny,\
    Lightning Elemental,Rockslide,Grievver,Niffis,Ursuin,Crystal,Hollow Minion,Scarecrow,\
    Idol,Empyrean,Hopeslayer,Doll,Marionette,Carenzi,Siraluun,Aun Tumerok,Hea Tumerok,\
    Simulacrum,Acid Elemental,Frost Elemental,Elemental,Statue,Wall,Altered Human,Device,\
    Harbinger,Dark Sarcophagus,Chicken,Gotrok Lugian,Margul,Bleached Rabbit,Nasty Rabbit,\
    Grimacing Rabbit,Burun,Target,Ghost,Fiun,Eater,Penguin,Ruschk,Thrungus,Viamontian Knight,\
    Remoran,Swarm,Moar,Enchanted Arms,Sleech,Mukkir,Merwart,Food,Paradox Olthoi,Harvest,\
    Energy,Apparition,Aerbax,Touched,Blighted Moarsman,Gear Knight,Gurog,Anekshay";
const HERITAGES: &str = "\
    Aluvian,Gharu'ndim,Sho,Viamontian,Umbraen,Gear Knight,Tumerok,Lugian,Empyrean,Penumbraen,\
    Undead,Olthoi,Olthoi";

/// From set 4.
const SETS: &str = "\
    Carraida's Benediction,Noble Relic,Ancient Relic,Relic Alduressa,Shou-jen,Empyrean Rings,\
    Arm Mind and Heart,Perfect Light,Perfect Light,Soldier's,Adept's,Archer's,Defender's,Tinker's,\
    Crafter's,Hearty,Dexterous,Wise,Swift,Hardened,Reinforced,Interlocking,Flame Proof,Acid Proof,\
    Cold Proof,Lightning Proof,Society Armor,Colosseum,Graveyard,Olthoi,Novice Armor,\
    Sigil of Defense,Sigil of Destruction,Sigil of Fury,Sigil of Growth,Sigil of Vigor,\
    Rare Damage Resistance,Rare Damage Boost,Olthoi Damage Reduction,Olthoi Critical Rating,\
    Olthoi Critical Reduction,Olthoi Damage Rating,Upgraded Relic Alduressa,\
    Upgraded Ancient Relic,Upgraded Noble Relic";
/// The cloaks' sets, from 49. Set 89 is not one of them.
const WEAVES: &str = "\
    Alchemy,Arcane Lore,Armor Tinkering,Assess Person,Light Weapons,Missile Weapons,Cooking,\
    Creature Enchantment,Crossbow,Finesse Weapons,Deception,Fletching,Healing,Item Enchantment,\
    Item Tinkering,Leadership,Life Magic,Loyalty,Mace,Magic Defense,Magic Item Tinkering,\
    Mana Conversion,Melee Defense,Missile Defense,Salvaging,Spear,Staff,Heavy Weapons,\
    Thrown Weapons,Two Handed Combat,Unarmed Combat,Void Magic,War Magic,Weapon Tinkering,\
    Assess Creature,Dirty Fighting,Dual Wield,Recklessness,Shield,Sneak Attack,,Summoning";
/// From set 91. Sets 94 to 129 are these in each of three grades and four elements.
const SHADOW_SETS: [&str; 3] = ["Shrouded Soul", "Darkened Mind", "Clouded Spirit"];
/// From set 130.
const LATE_SETS: &str = "\
    Shimmering Shadows,Brown Society Locket,Yellow Society Locket,Red Society Band,\
    Green Society Band,Purple Society Band,Blue Society Band,Gauntlet Garb,Paragon Missile Weapon,\
    Paragon Caster,Paragon Melee Weapon";

pub(crate) fn equipment_set(number: u32) -> Option<String> {
    Some(match number {
        4..=48 => nth(SETS, number - 3)?.into(),
        89 => "Shou-jen Shozoku".into(),
        49..=90 => format!("Weave of {}", nth(WEAVES, number - 48)?),
        91..=93 => SHADOW_SETS[number as usize - 91].into(),
        94..=129 => {
            let index = number as usize - 94;
            let grade = ["Minor", "Major", "Blackfire"][index / 12];
            let element = ["Stinging", "Sparking", "Smoldering", "Shivering"][index % 4];
            format!("{grade} {element} {}", SHADOW_SETS[index / 4 % 3])
        }
        _ => nth(LATE_SETS, number.checked_sub(129)?)?.into(),
    })
}

pub(crate) fn material(number: u32) -> Option<&'static str> {
    // A search asks for every item's.
    static SPLIT: LazyLock<Vec<&str>> = LazyLock::new(|| MATERIALS.split(',').collect());
    SPLIT.get(number.checked_sub(1)? as usize).copied()
}

pub(crate) fn species(number: u32) -> Option<&'static str> {
    nth(SPECIES, number)
}

pub(crate) fn heritage(number: u32) -> Option<&'static str> {
    nth(HERITAGES, number)
}

/// The data files have these words.
pub(crate) fn title(number: u32, library: &Library) -> Result<String, Missing> {
    let (names, words) =
        (library.get::<NameMap>(NameMap::TITLES), library.get::<StringTable>(StringTable::TITLES));
    let key = StringTable::key_of(names?.names.get(&number).ok_or(Missing::Absent)?);
    words?.entries.get(&key).map(|entry| entry.pieces.concat()).ok_or(Missing::Absent)
}

/// For the start of a sentence.
pub(crate) fn capitalised(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// The entry of a list with commas, counting from 1.
pub(crate) fn nth(list: &'static str, number: u32) -> Option<&'static str> {
    list.split(',').nth(number.checked_sub(1)? as usize)
}

//! Words for the numbers by which the server names materials, species and heritages.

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

pub(crate) fn material(number: u32) -> Option<&'static str> {
    nth(MATERIALS, number)
}

pub(crate) fn species(number: u32) -> Option<&'static str> {
    nth(SPECIES, number)
}

pub(crate) fn heritage(number: u32) -> Option<&'static str> {
    nth(HERITAGES, number)
}

/// The entry of a list with commas, counting from 1.
pub(crate) fn nth(list: &'static str, number: u32) -> Option<&'static str> {
    list.split(',').nth(number.checked_sub(1)? as usize)
}

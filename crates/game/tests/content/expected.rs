//! What each property of an appraisal must put in the window, by ACE's number for it, or why it
//! need not.

use portalspace_game::grouped;
use portalspace_protocol::message::{Appraisal, ItemType, ObjectInfo};
use serde_json::Value;

pub(crate) struct Subject<'a> {
    pub(crate) line: &'a Value,
    pub(crate) info: ObjectInfo,
    pub(crate) appraisal: Appraisal,
}

pub(crate) enum Expectation {
    Shown(String),
    /// It is shown by a name, so the window must read differently without it.
    Named,
    /// The value is the one that means "none".
    Default,
    LeftOut(&'static str),
    Unknown,
}

use Expectation::{Default, LeftOut, Named, Shown, Unknown};

// The short list.
const BOOKKEEPING: &str = "the server's bookkeeping: a creation time, a cooldown's group";
const SUBSCRIPTION: &str = "an account's expansions, which every ACE account has";
const FACE: &str = "a face's textures and colours, which its model shows";
const WORDING: &str = "how the original words the material, workmanship and gems, which are shown";
const SHORTER: &str = "a short description, where there is a long one";
const LIFESPAN: &str = "a whole lifespan, of which the rest is shown";
const TITLE: &str = "a title, whose words are in the game's language file";
const OF_ITEMS: &str = "an item's property that a creature has, to no effect on a player";
const OF_CREATURES: &str = "a creature's property that a thing has, to no effect on a player";
const PARTNERLESS: &str = "one of a group that means nothing without the others";
const KIND: &str = "a standing towards player killers that restricts nobody";
const UNNAMED: &str = "a number for which the game has no name";

const RATINGS: [(&str, [u32; 2]); 10] = [
    ("Damage", [307, 370]),
    ("Damage resistance", [308, 371]),
    ("Critical chance", [313, 372]),
    ("Critical resistance", [315, 373]),
    ("Critical damage", [314, 374]),
    ("Critical damage resistance", [316, 375]),
    ("Healing", [323, 376]),
    ("Vitality", [379, 379]),
    ("Player-killer damage", [381, 383]),
    ("Overpower", [386, 388]),
];
/// What is shown of a creature, ratings aside.
const CREATURE_INTS: [u32; 13] = [2, 25, 30, 35, 113, 134, 188, 261, 268, 281, 287, 288, 289];

impl Subject<'_> {
    fn number(&self, table: &str, key: u32) -> Option<i64> {
        self.line[table][key.to_string()].as_i64()
    }

    fn has(&self, key: u32) -> bool {
        self.number("ints", key).is_some_and(|value| value > 0)
    }

    fn has_profile(&self) -> bool {
        self.appraisal.creature.is_some()
    }

    fn is_creature(&self) -> bool {
        self.has_profile() || self.info.item_type.contains(ItemType::CREATURE)
    }
}

pub(crate) fn expectation(it: &Subject<'_>, table: &str, key: u32, value: &Value) -> Expectation {
    let rating = RATINGS.iter().find(|(_, keys)| table == "ints" && keys.contains(&key));
    match (table, key) {
        ("ints", 98 | 280) => LeftOut(BOOKKEEPING),
        ("ints", 26) => LeftOut(SUBSCRIPTION),
        ("ints", 172) => LeftOut(WORDING),
        ("ints", 261) => LeftOut(TITLE),
        ("ints", 267) => LeftOut(LIFESPAN),
        ("dids", 9..=17) => LeftOut(FACE),
        ("strings", _) => string(it, key, value.as_str().unwrap().trim()),
        ("ints", _) if value == 0 && ![28, 92, 107, 173, 174].contains(&key) => Default,
        _ if rating.is_some() => row(rating.unwrap().0, grouped(value.as_i64().unwrap())),
        ("ints", _) if CREATURE_INTS.contains(&key) => standing(it, key, value.as_i64().unwrap()),
        _ if it.has_profile() => LeftOut(OF_ITEMS),
        ("ints", _) => int(it, key, value.as_i64().unwrap()),
        ("int64s", _) => large(it, key, value.as_i64().unwrap()),
        ("bools", _) => flag(key, value.as_bool().unwrap()),
        ("floats", _) => float(key, value.as_f64().unwrap()),
        ("dids", 41) => starts("For its magic", "Specialized "),
        ("dids", 55) => starts("May cast", ""),
        _ => Unknown,
    }
}

/// The figures that are in the profiles, and the number of spells.
pub(crate) fn profile_rows(it: &Subject<'_>) -> Vec<String> {
    let Appraisal { weapon, armor, creature, success, .. } = &it.appraisal;
    let mut rows = Vec::new();
    if let Some(creature) = creature {
        if *success {
            let (health, most) = (grouped(creature.health), grouped(creature.max_health));
            rows.push(format!("|Health: {health} / {most}|"));
        }
        rows.extend(
            creature.attributes.map(|it| format!("|Strength: {}|", grouped(it.primary[0]))),
        );
        return rows;
    }
    if let Some(weapon) = weapon {
        rows.push(format!("|Speed: {}|", weapon.speed));
        if weapon.damage > 0 && !weapon.damage_type.is_empty() {
            rows.push(format!(" to {}, ", weapon.damage));
        }
    }
    if let Some((armor, level)) = armor.zip(it.number("ints", 28).filter(|&level| level > 0)) {
        rows.push(format!("|Fire: {} (", (level as f32 * armor.fire).round()));
    }
    // The reference pack names only a few spells.
    let spells = it.line["spells"].as_array().into_iter().flatten().filter_map(Value::as_u64);
    rows.extend(spells.filter(|&id| id > 2000).map(|id| format!("|Spell {}: |", id & 0xFFFF)));
    rows
}

fn standing(it: &Subject<'_>, key: u32, value: i64) -> Expectation {
    match key {
        268 => starts("Lasts another", ""),
        35 => row("Followers", grouped(value)),
        134 if value == 4 => Shown("layer killer".into()),
        134 => LeftOut(KIND),
        281 => Shown(["Celestial", "Eldrytch", "Radiant"][value.trailing_zeros() as usize].into()),
        287..=289 => {
            let society = ["Celestial Hand", "Eldrytch Web", "Radiant Blood"][key as usize - 287];
            let ranks = [(1000, "Master"), (600, "Lord"), (300, "Knight"), (100, "Adept")];
            row(society, ranks.iter().find(|rank| value > rank.0).map_or("Initiate", |it| it.1))
        }
        188 if !it.is_creature() => starts("For its magic", ""),
        _ if !it.is_creature() => LeftOut(OF_CREATURES),
        25 => Shown(format!("|Level {value}")),
        113 if !it.has(188) => LeftOut(PARTNERLESS),
        113 => Shown(if value == 1 { "Male" } else { "Female" }.into()),
        // A people's name stands in place of the species.
        2 if it.has(188) => LeftOut(PARTNERLESS),
        2 if value > 101 => LeftOut(UNNAMED),
        188 if value >= 12 => Shown("Olthoi".into()),
        2 => spot_check(value, &[(3, "Drudge"), (13, "Golem"), (14, "Undead"), (101, "Anekshay")]),
        188 => spot_check(value, &[(1, "Aluvian"), (2, "Gharu'ndim"), (3, "Sho"), (9, "Empyrean")]),
        _ => Unknown,
    }
}

fn int(it: &Subject<'_>, key: u32, value: i64) -> Expectation {
    let figure = grouped(value);
    let maximum_of = |current: u32| match it.number("ints", current) {
        Some(_) => Shown(format!(" / {figure}|")),
        None => LeftOut(PARTNERLESS),
    };
    let ending = |partner: u32| match it.has(partner) {
        true => Shown(format!(" {value}|")),
        false => LeftOut(PARTNERLESS),
    };
    match key {
        92 | 91 if it.line["bools"]["63"] == true => row("Uses left", "Unlimited"),
        91 => maximum_of(92),
        108 => maximum_of(107),
        175 => maximum_of(174),
        92 => starts("Uses left", &figure),
        107 => starts("Mana", &figure),
        174 => starts("Pages", &figure),
        5 | 19 | 38 | 106 | 115 | 109 if value < 0 => Default,
        5 => row("Burden", figure),
        17 => row("Rare", format!("No. {value}")),
        19 => row("Value", figure),
        28 => row("Armor level", figure),
        33 => Shown(
            ["Destroyed on death", "Dropped on death", "", "Bonded"][(value + 2) as usize].into(),
        ),
        36 if value < 9999 => Default,
        36 => Shown("Cannot be enchanted".into()),
        38 => row("Lock's difficulty", figure),
        45 | 263 => {
            let names =
                "slashing piercing bludgeoning cold fire acid electric health stamina mana nether";
            let named = names.split(' ').nth(value.trailing_zeros() as usize);
            named.map_or(LeftOut(UNNAMED), |name| Shown(name.into()))
        }
        47 => starts("Strikes", ""),
        86 => row("To use", format!("Level {value}")),
        87 => row("To use", format!("At most level {value}")),
        89 if !it.has(90) || it.line["floats"]["100"].is_number() => LeftOut(PARTNERLESS),
        89 => spot_check(value, &[(2, " Health|"), (4, " Stamina|"), (6, " Mana|")]),
        90 if it.line["floats"]["100"].is_number() => row("Healing skill", format!("{value:+}")),
        90 if !it.has(89) => LeftOut(PARTNERLESS),
        90 => starts("Restores", &value.to_string()),
        105 | 170 if it.has(170) && it.has(105) => starts("Workmanship", ""),
        170 => LeftOut(PARTNERLESS),
        105 => row("Workmanship", figure),
        106 => row("Spellcraft", figure),
        109 => row("For its magic", format!("Arcane Lore {value}")),
        110 => row("For its magic", format!("Allegiance rank {value}")),
        111 if value == 1 => Default,
        111 if value & 0x10 != 0 => Shown("Cannot be summoned".into()),
        111 if value & 0x20 != 0 => Shown("Cannot be recalled to".into()),
        111 if value & 0x2 != 0 => Shown("No player killers".into()),
        111 => spot_check(value, &[(0x9, "Player killers only"), (0x41, "Olthoi only")]),
        114 => Shown("Attuned".into()),
        115 => ending(176),
        258 => ending(257),
        367 => ending(366),
        176 | 257 if it.has(if key == 176 { 115 } else { 258 }) => starts("For its magic", ""),
        366 if it.has(367) => starts("To use", ""),
        176 | 257 | 366 => LeftOut(PARTNERLESS),
        117 => row("Mana cost", figure),
        131 => spot_check(value, &[(21, "Emerald"), (52, "Leather"), (60, "Gold"), (77, "Teak")]),
        158..=160 | 270..=278 => wielding(it, key, value),
        166 => starts("Slays", ""),
        171 => row("Times tinkered", figure),
        173 => row("Chance to pick", format!("{value}%")),
        177 | 178 if !it.has(177) || !it.has(178) => LeftOut(PARTNERLESS),
        177 | 178 => starts("Set with", &format!("{} × ", it.number("ints", 177).unwrap())),
        179 => spot_check(
            value,
            &[(1, "Critical strike"), (4, "Armor rending"), (0x200, "Fire rending")],
        ),
        204 => row("Elemental damage", format!("+{value}")),
        265 => spot_check(
            value,
            &[
                (13, "Soldier's"),
                (81, "Weave of War Magic"),
                (90, "Summoning"),
                (129, "Blackfire Shivering Clouded Spirit"),
                (140, "Paragon Melee"),
            ],
        ),
        279 => row("Unique", format!("You can carry {value}")),
        292 => row("Cleaves", format!("{value} enemies")),
        319 | 320 if !it.has(319) || it.number("int64s", 5).is_none() => LeftOut(PARTNERLESS),
        319 => Shown(format!(" / {value}|Item experience")),
        320 => starts("Item level", ""),
        324 => starts("To wield", "Olthoi"),
        352 => starts("When you are hit", if value == 1 { "May cast" } else { "May absorb" }),
        353 => {
            let names =
                "Unarmed Sword Axe Mace Spear Dagger Staff Bow Crossbow Thrown Two-handed Caster";
            names.split(' ').nth(value as usize - 1).map_or(LeftOut(UNNAMED), |it| row("Type", it))
        }
        368 => starts("To use", "Specialized "),
        369 => row("To use", format!("Level {value}")),
        _ => Unknown,
    }
}

/// A requirement is three properties: its kind, what is measured, and how much it takes.
fn wielding(it: &Subject<'_>, key: u32, value: i64) -> Expectation {
    let first = if key < 270 { 158 } else { key - (key - 270) % 3 };
    match it.number("ints", first) {
        _ if !it.has(first) || !it.has(first + 2) => LeftOut(PARTNERLESS),
        Some(1..=7) if key == first + 2 => Shown(format!(" {value}|")),
        _ => starts("To wield", ""),
    }
}

fn large(it: &Subject<'_>, key: u32, value: i64) -> Expectation {
    match key {
        3 => row("Costs", format!("{} experience", grouped(value))),
        4 | 5 if !it.has(319) => LeftOut(PARTNERLESS),
        4 => starts("Item experience", &grouped(value)),
        5 if it.number("int64s", 4) == Some(0) => {
            row("Item experience", format!("0 / {}", grouped(value)))
        }
        5 => starts("Item experience", ""),
        _ => Unknown,
    }
}

fn flag(key: u32, on: bool) -> Expectation {
    Shown(
        match (key, on) {
            (2, _) => return row("Stands", if on { "Open" } else { "Shut" }),
            (3, _) => return row("Lock", if on { "Locked" } else { "Unlocked" }),
            (69, false) => "Cannot be sold",
            (69, true) | (_, false) => return Default,
            (63, _) => "Unlimited",
            (85, _) => "To wield: Be ",
            (91, _) => "Retained",
            (99, _) => "Can be ivoried",
            (100, _) => "Can be dyed",
            (108, _) => "timed rares",
            (130, _) => "left hand",
            _ => return Unknown,
        }
        .into(),
    )
}

fn float(key: u32, value: f64) -> Expectation {
    // To a hundredth of a percent, with no trailing zeros.
    let percent = |share: f64| (share * 10_000.0).round() / 100.0;
    let bonus = |label| match value == 0.0 || (value - 1.0).abs() < 0.0005 {
        true => Default,
        false => row(label, format!("{:+}%", percent(value - 1.0))),
    };
    match key {
        5 if value >= 0.0 => Default,
        5 => row("Burns", format!("1 mana in {} s", (-1.0 / value).round())),
        29 => bonus("Melee defense"),
        149 => bonus("Missile defense"),
        150 => bonus("Magic defense"),
        152 => bonus("Spell damage"),
        144 if value == 0.0 => Default,
        144 => row("Mana conversion", format!("{:+}%", percent(value))),
        87 => row("Efficiency", format!("{}%", percent(value))),
        100 => row("Restoration", format!("{}%", percent(value))),
        137 => row("Chance to break", format!("{}%", percent(value))),
        136 => row("Crushing blow", format!("×{}", (value * 100.0).round() / 100.0)),
        147 => row("Biting strike", format!("{}% critical", percent(value))),
        155 => starts("Armor cleaving", ""),
        157 => starts("Resistance cleaving", ""),
        159 => Shown("Absorbs magic".into()),
        167 if value < 60.0 => row("Cooldown", format!("{} s", value.trunc())),
        167 => starts("Cooldown", ""),
        _ => Unknown,
    }
}

fn string(it: &Subject<'_>, key: u32, text: &str) -> Expectation {
    match key {
        _ if text.is_empty() => Default,
        15 if it.line["strings"]["16"].as_str().is_some_and(|it| !it.trim().is_empty()) => {
            LeftOut(SHORTER)
        }
        5 if !it.is_creature() => LeftOut(OF_CREATURES),
        // The wire has only Windows-1252, so the text is compared up to its first other letter.
        5 | 7 | 8 | 10 | 14..=16 | 25 | 38 => {
            Shown(text.chars().take_while(char::is_ascii).collect())
        }
        _ => Unknown,
    }
}

fn row(label: &str, value: impl AsRef<str>) -> Expectation {
    Shown(format!("|{label}: {}|", value.as_ref()))
}

fn starts(label: &str, value: &str) -> Expectation {
    Shown(format!("|{label}: {value}"))
}

/// Repeating a whole list of names here would only compare it with a copy, so a few are checked.
fn spot_check(value: i64, names: &[(i64, &str)]) -> Expectation {
    let name = names.iter().find(|(number, _)| *number == value);
    name.map_or(Named, |it| Shown(it.1.into()))
}

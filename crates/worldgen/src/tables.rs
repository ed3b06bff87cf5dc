//! The tables of rules that servers and clients read. Skills have the game's numbers and formulas;
//! experience is our own.

use portalspace_base::RecordId;
use portalspace_dat::{
    ChatPoseTable, ContractTable, Emote, ExperienceTable, Formula, LanguageInfo, Skill, SkillTable,
    StringTable, TabooList, TabooTable, VitalTable,
};

use crate::{motion::gestures, store::Store, things::gear};

/// The skills that professions name.
pub(crate) mod skill {
    pub(crate) const MELEE_DEFENCE: u32 = 6;
    pub(crate) const HEALING: u32 = 21;
    pub(crate) const LIFE_MAGIC: u32 = 33;
    pub(crate) const WAR_MAGIC: u32 = 34;
    pub(crate) const HEAVY_WEAPONS: u32 = 44;
    pub(crate) const MISSILE_WEAPONS: u32 = 47;
}

const NONE: u32 = 0;
const STRENGTH: u32 = 1;
const ENDURANCE: u32 = 2;
const QUICKNESS: u32 = 3;
const COORDINATION: u32 = 4;
const FOCUS: u32 = 5;
const SELF: u32 = 6;

const COMBAT: u32 = 1;
const OTHER: u32 = 2;
const MAGIC: u32 = 3;
const NOT_FOR_SALE: i32 = portalspace_dat::Skill::NOT_FOR_SALE;

/// Each with its number.
pub(crate) fn skill_names() -> impl Iterator<Item = (u32, &'static str)> {
    SKILLS.into_iter().map(|skill| (skill.0, skill.1))
}

/// The number, name and category; the costs to train and to specialise; whether it needs training;
/// and the two attributes whose sum is divided by the last number.
type SkillRow = (u32, &'static str, u32, [i32; 2], bool, [u32; 3]);

const SKILLS: [SkillRow; 38] = [
    (6, "Melee Defense", COMBAT, [10, 20], false, [QUICKNESS, COORDINATION, 3]),
    (7, "Missile Defense", COMBAT, [6, 10], false, [QUICKNESS, COORDINATION, 5]),
    (14, "Arcane Lore", OTHER, [0, 2], false, [FOCUS, NONE, 3]),
    (15, "Magic Defense", OTHER, [0, 12], false, [SELF, FOCUS, 7]),
    (16, "Mana Conversion", OTHER, [6, 12], true, [FOCUS, SELF, 6]),
    (18, "Item Tinkering", OTHER, [2, NOT_FOR_SALE], false, [FOCUS, COORDINATION, 2]),
    (19, "Assess Person", OTHER, [2, 4], false, [NONE, NONE, 1]),
    (20, "Deception", OTHER, [4, 8], false, [NONE, NONE, 1]),
    (21, "Healing", OTHER, [6, 10], true, [FOCUS, COORDINATION, 3]),
    (22, "Jump", OTHER, [0, 4], false, [STRENGTH, COORDINATION, 2]),
    (23, "Lockpick", OTHER, [6, 10], true, [COORDINATION, FOCUS, 3]),
    (24, "Run", OTHER, [0, 4], false, [QUICKNESS, NONE, 1]),
    (27, "Assess Creature", OTHER, [4, 6], false, [NONE, NONE, 1]),
    (28, "Weapon Tinkering", OTHER, [4, NOT_FOR_SALE], false, [FOCUS, STRENGTH, 2]),
    (29, "Armor Tinkering", OTHER, [4, NOT_FOR_SALE], false, [FOCUS, ENDURANCE, 2]),
    (30, "Magic Item Tinkering", OTHER, [4, NOT_FOR_SALE], false, [FOCUS, NONE, 1]),
    (31, "Creature Enchantment", MAGIC, [8, 16], true, [FOCUS, SELF, 4]),
    (32, "Item Enchantment", MAGIC, [8, 16], true, [FOCUS, SELF, 4]),
    (33, "Life Magic", MAGIC, [12, 20], true, [FOCUS, SELF, 4]),
    (34, "War Magic", MAGIC, [16, 28], true, [FOCUS, SELF, 4]),
    (35, "Leadership", OTHER, [4, 6], false, [NONE, NONE, 1]),
    (36, "Loyalty", OTHER, [0, 2], false, [NONE, NONE, 1]),
    (37, "Fletching", OTHER, [4, 8], true, [COORDINATION, FOCUS, 3]),
    (38, "Alchemy", OTHER, [6, 12], true, [COORDINATION, FOCUS, 3]),
    (39, "Cooking", OTHER, [4, 8], true, [COORDINATION, FOCUS, 3]),
    (40, "Salvaging", OTHER, [0, NOT_FOR_SALE], false, [NONE, NONE, 1]),
    (41, "Two Handed Combat", COMBAT, [8, 16], false, [STRENGTH, COORDINATION, 3]),
    (43, "Void Magic", MAGIC, [16, 28], true, [FOCUS, SELF, 4]),
    (44, "Heavy Weapons", COMBAT, [6, 12], false, [STRENGTH, COORDINATION, 3]),
    (45, "Light Weapons", COMBAT, [4, 8], false, [STRENGTH, COORDINATION, 3]),
    (46, "Finesse Weapons", COMBAT, [4, 8], false, [QUICKNESS, COORDINATION, 3]),
    (47, "Missile Weapons", COMBAT, [6, 12], false, [COORDINATION, NONE, 2]),
    (48, "Shield", COMBAT, [2, 4], false, [STRENGTH, COORDINATION, 2]),
    (49, "Dual Wield", COMBAT, [2, 4], false, [COORDINATION, COORDINATION, 3]),
    (50, "Recklessness", COMBAT, [4, 6], false, [STRENGTH, QUICKNESS, 3]),
    (51, "Sneak Attack", COMBAT, [4, 6], false, [COORDINATION, QUICKNESS, 3]),
    (52, "Dirty Fighting", COMBAT, [2, 4], false, [STRENGTH, COORDINATION, 3]),
    (54, "Summoning", COMBAT, [8, 12], true, [ENDURANCE, SELF, 3]),
];

pub(crate) fn write(store: &mut Store) {
    write_skills(store);
    let [health, stamina, mana] =
        [[ENDURANCE, NONE, 2], [ENDURANCE, NONE, 1], [SELF, NONE, 1]].map(formula);
    store.portal.add((), &VitalTable { health, stamina, mana });
    store.portal.add((), &experience());
    store.portal.add((), &chat_poses());
    store.portal.add((), &ContractTable::default());
    store.portal.add((), &TabooTable { audiences: [(1, TabooList::default())].into() });

    const TITLES: RecordId = RecordId(0x2300_000E);
    store.language.add(TITLES, &StringTable { version: 1, ..StringTable::default() });
    store.language.add((), &english());
}

fn formula([first, second, divisor]: [u32; 3]) -> Formula {
    let attributes = [first, second];
    Formula {
        bonus: 0,
        weights: attributes.map(|attribute| u32::from(attribute != NONE)),
        divisor,
        attributes,
    }
}

fn write_skills(store: &mut Store) {
    let icons = [gear::sword(), gear::key(), gear::wand()]
        .map(|item| store.icon(&gear::displayed(item), &[]));
    let skills = SKILLS.map(
        |(id, name, category, [trained_cost, specialised_cost], needs_training, terms)| {
            let skill = Skill {
                description: format!("Your skill in {}.", name.to_lowercase()),
                name: name.to_owned(),
                icon: icons[category as usize - 1],
                trained_cost,
                specialised_cost,
                category,
                offered_at_creation: true,
                min_training: 1 + u32::from(needs_training),
                formula: formula(terms),
                upper_bound: 900.0,
                lower_bound: 100.0,
                learning_rate: 1.0,
            };
            (id, skill)
        },
    );
    store.portal.add((), &SkillTable { skills: skills.into() });
}

/// As many raises and levels as the game allows.
fn experience() -> ExperienceTable {
    let raises =
        |most: u32, first: u32| (0..=most).map(|n| first * n + n * n * n * first / 20).collect();
    let levels =
        (0..=275u64).map(|level| level.saturating_sub(1)).map(|n| 200 * n + 50 * n * n * n);
    ExperienceTable {
        attributes: raises(190, 100),
        vitals: raises(196, 70),
        trained_skills: raises(208, 60),
        specialised_skills: raises(226, 25),
        levels: levels.collect(),
        skill_credits: (0..=275)
            .map(|level| u32::from(level > 1 && (level <= 10 || level % 5 == 0)))
            .collect(),
    }
}

fn chat_poses() -> ChatPoseTable {
    let all = gestures::emotes();
    let wording = |verb| Emote { to_self: format!("{verb}."), to_others: format!("{verb}s.") };
    ChatPoseTable {
        poses: all.iter().map(|emote| (emote.typed.to_owned(), emote.name.to_owned())).collect(),
        emotes: all.iter().map(|emote| (emote.name.to_owned(), wording(emote.phrase))).collect(),
    }
}

fn english() -> LanguageInfo {
    LanguageInfo {
        version: 1,
        radix: 10,
        decimal_digits: 2,
        group_size: 3,
        numerals: "0123456789".to_owned(),
        decimal_separator: ".".to_owned(),
        group_separator: ",".to_owned(),
        negative_format: "-%s".to_owned(),
        singulars: [0, 1, 0, 0, 0],
        wraps_at_spaces: true,
        ..LanguageInfo::default()
    }
}

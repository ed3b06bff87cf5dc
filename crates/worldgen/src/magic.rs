//! The spells and their components. Each has the number of one of its kind in the game.

use portalspace_dat::{
    Component, ComponentTable, Enchantment, IdMap, Spell, SpellFlags, SpellTable,
};

use crate::{
    art::*,
    kit::{
        Paint::{Gem, Tint},
        *,
    },
    motion::command::{MAGIC_BLAST, MAGIC_SELF_HEART},
    names::RecordNames,
    props::furniture::bottle,
    store::Store,
    things::gear,
    veteran,
};

/// A component's class of item is this plus its number. The world file repeats them.
const FIRST_CLASS: u32 = 60_000;
const NO_GESTURE: u32 = 0x8000_0000;
const CREATURES: u32 = 0x10;

const WAR: u32 = 1;
const LIFE: u32 = 2;
const CREATURE: u32 = 4;

const SCARAB: u32 = 1;
const EMBERMINT: u32 = 7;
const SWEETMOSS: u32 = 8;
const FLINT: u32 = 25;
const OIL: u32 = 37;
const THORN: u32 = 49;
const APPLE: u32 = 50;

/// For each level of spell: the number, the key in the world file, the name and the colour.
pub(crate) const SCARABS: [(u32, &str, &str, u32); 8] = [
    (SCARAB, "scarab", "Clay Scarab", 0xB8764A),
    (2, "slate_scarab", "Slate Scarab", 0x66707C),
    (3, "amber_scarab", "Amber Scarab", 0xE0A030),
    (4, "chalk_scarab", "Chalk Scarab", 0xE4E0D4),
    (5, "jade_scarab", "Jade Scarab", 0x4CA070),
    (6, "coral_scarab", "Coral Scarab", 0xE06A60),
    (112, "lapis_scarab", "Lapis Scarab", 0x4060C8),
    (193, "jet_scarab", "Jet Scarab", 0x504060),
];

/// Gives the world file's entries for the veteran's spells, of which there are so many that a
/// veteran knows `known` in all.
pub(crate) fn write(store: &mut Store, names: &mut RecordNames, known: u32) -> String {
    write_components(store, names);
    write_spells(store, known)
}

fn write_components(store: &mut Store, names: &mut RecordNames) {
    let heap = lathe(8, &[(0.5, 0.0), (0.3, 0.25), (0.0, 0.5)], SLATE);
    let all = [
        (EMBERMINT, "embermint", "Embermint", 2, NO_GESTURE, "Ardo", sprig(ORANGE)),
        (SWEETMOSS, "sweetmoss", "Sweetmoss", 2, NO_GESTURE, "Selu", sprig(LEAF)),
        (FLINT, "flint", "Powdered Flint", 3, NO_GESTURE, "Ven", heap),
        (
            OIL,
            "oil",
            "Lamp Oil",
            4,
            NO_GESTURE,
            "Kal",
            bottle(Gem(0xE0B040)).stretched(1.6, 1.6, 1.0),
        ),
        (THORN, "thorn", "Thorn Talisman", 5, MAGIC_BLAST, "", talisman(TEAL)),
        (APPLE, "apple", "Apple Talisman", 5, MAGIC_SELF_HEART, "", talisman(RED)),
    ];
    let scarabs =
        SCARABS.map(|(id, key, name, colour)| (id, key, name, 1, NO_GESTURE, "", scarab(colour)));
    let components =
        scarabs.into_iter().chain(all).map(|(id, key, name, kind, gesture, syllable, model)| {
            let icon = store.icon(&model, &[]);
            names.name(key, "component", icon);
            let component = Component {
                name: name.to_owned(),
                category: kind - 1,
                icon,
                kind,
                gesture,
                gesture_seconds: 0.6,
                syllable: syllable.to_owned(),
                burn_rate: if matches!(kind, 1 | 5) { 0.1 } else { 1.0 },
            };
            (id, component)
        });
    let components: Vec<_> = components.collect();
    let ids = components.iter().map(|&(id, _)| (id, FIRST_CLASS + id)).collect();
    store.portal.add(IdMap::COMPONENT_CLASSES, &IdMap { ids, ..IdMap::default() });
    store.portal.add((), &ComponentTable { components: components.into_iter().collect() });
}

fn write_spells(store: &mut Store, known: u32) -> String {
    let mut order = 0;
    let mut spell = |id, name: &str, description: &str, school, emblem: Model| {
        order += 1;
        Spell {
            id,
            name: name.to_owned(),
            description: description.to_owned(),
            school,
            icon: store.icon(&emblem, &[]),
            flags: SpellFlags::BENEFICIAL | SpellFlags::SELF_TARGETED,
            mana: 5,
            power: 1,
            economy: 1.0,
            formula_version: 1,
            component_loss: 0.1,
            components: [SCARAB, SWEETMOSS, FLINT, OIL, APPLE, 0, 0, 0],
            display_order: order,
            target_types: CREATURES,
            ..Spell::default()
        }
    };
    let on_others = |spell: Spell| Spell {
        flags: SpellFlags::BENEFICIAL,
        range: 30.0,
        components: [SCARAB, SWEETMOSS, FLINT, OIL, THORN, 0, 0, 0],
        ..spell
    };
    let healing = |spell| Spell { kind: 3, category: 67, target_effect: 0x1F, ..spell };
    let lasting = |category, duration, spell| Spell {
        kind: 1,
        category,
        enchantment: Some(Enchantment { duration, degrade_modifier: 0.0, degrade_limit: -666.0 }),
        target_effect: 0x06,
        ..spell
    };
    let gift = |emblem: Model| emblem + ball(8, 0.22, LINEN).at(0.45, -0.3, 0.2);
    let spells = [
        Spell {
            flags: SpellFlags::RESISTIBLE | SpellFlags::PROJECTILE,
            range: 30.0,
            kind: 2,
            components: [SCARAB, EMBERMINT, FLINT, OIL, THORN, 0, 0, 0],
            ..spell(27, "Ember Bolt", "Throws a ball of fire at the target.", WAR, gear::flame())
        },
        healing(spell(6, "Mend", "Closes the caster's wounds.", LIFE, gear::heart())),
        on_others(healing(spell(
            5,
            "Mend Other",
            "Closes a friend's wounds.",
            LIFE,
            gift(gear::heart()),
        ))),
        lasting(
            1,
            300.0,
            spell(2, "Might", "Adds 10 to the caster's Strength.", CREATURE, chevrons(1, ORANGE)),
        ),
        on_others(lasting(
            1,
            300.0,
            spell(
                1,
                "Might Other",
                "Adds 10 to a friend's Strength.",
                CREATURE,
                gift(chevrons(1, ORANGE)),
            ),
        )),
        Spell {
            power: 50,
            mana: 10,
            ..lasting(
                1,
                30.0,
                spell(
                    1328,
                    "Surge of Might",
                    "Briefly adds 30 to the caster's Strength.",
                    CREATURE,
                    chevrons(3, GOLD),
                ),
            )
        },
        lasting(
            3,
            300.0,
            spell(
                1349,
                "Vigour",
                "Adds 20 to the caster's Endurance.",
                CREATURE,
                chevrons(2, LEAF),
            ),
        ),
        lasting(
            77,
            300.0,
            spell(
                982,
                "Fleet Foot",
                "Adds 40 to the caster's Run.",
                CREATURE,
                chevrons(3, BLUE).leaned(90.0),
            ),
        ),
        // ACE casts this on whoever dies, and fails without it.
        Spell {
            flags: SpellFlags::SELF_TARGETED,
            target_effect: 0,
            ..lasting(
                204,
                -1.0,
                spell(
                    666,
                    "Vitae",
                    "Death has left you weaker for a while.",
                    CREATURE,
                    chevrons(2, ROCK).leaned(180.0),
                ),
            )
        },
    ];
    let icons =
        [ORANGE, LEAF, BLUE, GOLD, TEAL, RED, LINEN].map(|it| store.icon(&chevrons(2, it), &[]));
    let buff = lasting(0, 3600.0, spells[3].clone());
    // Nobody knows the vitae.
    let count = known - (spells.len() as u32 - 1);
    let (more, entries) = veteran::spells(count, [&buff, &on_others(buff.clone())], &icons);
    let spells = spells.into_iter().chain(more).map(|spell| (spell.id, spell)).collect();
    store.portal.add((), &SpellTable { spells, ..SpellTable::default() });
    entries
}

/// Arrowheads that point up, one over another.
fn chevrons(count: u8, paint: Paint) -> Model {
    let half = prism(&[(0.0, 0.3), (0.5, 0.0), (0.5, 0.28), (0.0, 0.62)], -0.1, 0.1, paint);
    (0..count).map(|row| half.clone().paired().at(0.0, 0.0, 0.38 * f32::from(row))).sum()
}

fn scarab(colour: u32) -> Model {
    let legs = [-0.25, 0.0, 0.25].map(|z| rod([0.2, 0.0, z], [0.52, 0.0, z * 1.7], [0.04; 2], OAK));
    ball(8, 0.33, Tint(colour)).stretched(1.0, 0.6, 1.25)
        + ball(6, 0.17, OAK).at(0.0, 0.0, 0.48)
        + legs.into_iter().sum::<Model>().paired()
}

fn sprig(paint: Paint) -> Model {
    let leaf = ball(6, 0.2, paint).stretched(0.6, 0.3, 1.2).at(0.0, 0.0, 0.24);
    let pair = |z| leaf.clone().leaned(55.0).paired().at(0.0, 0.0, z);
    rod([0.0; 3], [0.0, 0.0, 0.7], [0.03; 2], NEEDLES)
        + pair(0.15)
        + pair(0.45)
        + leaf.clone().at(0.0, 0.0, 0.62)
}

fn talisman(paint: Paint) -> Model {
    let cord = rod([0.0, 0.0, 0.3], [0.28, 0.0, 0.8], [0.025; 2], LINEN).paired();
    ball(8, 0.36, OAK).stretched(1.0, 0.3, 1.0) + ball(6, 0.2, paint).at(0.0, -0.08, 0.0) + cord
}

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

pub(crate) fn write(store: &mut Store, names: &mut RecordNames) {
    write_components(store, names);
    write_spells(store);
}

fn write_components(store: &mut Store, names: &mut RecordNames) {
    let heap = lathe(8, &[(0.5, 0.0), (0.3, 0.25), (0.0, 0.5)], SLATE);
    let all = [
        (SCARAB, "scarab", "Clay Scarab", 1, NO_GESTURE, "", scarab()),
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
    let components = all.map(|(id, key, name, kind, gesture, syllable, model)| {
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
    let ids = components.iter().map(|&(id, _)| (id, FIRST_CLASS + id)).collect();
    store.portal.add(IdMap::COMPONENT_CLASSES, &IdMap { ids, ..IdMap::default() });
    store.portal.add((), &ComponentTable { components: components.into() });
}

fn write_spells(store: &mut Store) {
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
    let spells = spells.map(|spell| (spell.id, spell)).into();
    store.portal.add((), &SpellTable { spells, ..SpellTable::default() });
}

/// Arrowheads that point up, one over another.
fn chevrons(count: u8, paint: Paint) -> Model {
    let half = prism(&[(0.0, 0.3), (0.5, 0.0), (0.5, 0.28), (0.0, 0.62)], -0.1, 0.1, paint);
    (0..count).map(|row| half.clone().paired().at(0.0, 0.0, 0.38 * f32::from(row))).sum()
}

fn scarab() -> Model {
    let clay = Tint(0xB8764A);
    let legs = [-0.25, 0.0, 0.25].map(|z| rod([0.2, 0.0, z], [0.52, 0.0, z * 1.7], [0.04; 2], OAK));
    ball(8, 0.33, clay).stretched(1.0, 0.6, 1.25)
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
